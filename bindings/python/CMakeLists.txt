# The package sinter_linalg. This is a folder of the main build, and also the root of the wheel's.
cmake_minimum_required(VERSION 3.25...4.1)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(SinterPython LANGUAGES C)
  set(SINTER_PYTHON ON)
  include(OwnBuild.cmake)
endif()

if(NOT DEFINED SINTER_PYTHON OR SINTER_PYTHON)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module GLOBAL)
endif()
if(NOT DEFINED SINTER_PYTHON AND NOT Python_FOUND)
  message(STATUS "Sinter: found no headers of Python 3.11 or later (python3-dev on Debian), "
                 "so this build has no sinter_linalg")
  return() # undecided, so that a later configuration looks again
endif()
option(SINTER_PYTHON "Build the Python package sinter_linalg" ON)
if(NOT SINTER_PYTHON)
  return()
elseif(NOT Python_FOUND)
  message(FATAL_ERROR "sinter_linalg needs the headers of Python 3.11 or later, and none were found. "
                      "Install python3-dev, set Python_EXECUTABLE, or pass -DSINTER_PYTHON=OFF.")
endif()

# With the stable ABI, one module serves Python 3.11 and every later version.
file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(sinter_python MODULE ${sources})
target_include_directories(sinter_python PRIVATE ../..)
target_compile_definitions(sinter_python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_link_libraries(sinter_python PRIVATE
  Sinter::sinter Python::Module $<TARGET_NAME_IF_EXISTS:sinter_settings>)
set(package ${CMAKE_CURRENT_BINARY_DIR}/sinter_linalg)
set_target_properties(sinter_python PROPERTIES
  OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
  C_STANDARD 11 C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)

# With this folder on PYTHONPATH, the package runs from the build.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sinter_linalg
  sinter_linalg/*.py sinter_linalg/*.pyi sinter_linalg/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sinter_linalg/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD AND CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(Wheel.cmake)
endif()
