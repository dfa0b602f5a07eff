cmake_minimum_required(VERSION 3.25...4.1)

project(Sinter LANGUAGES C DESCRIPTION "Fused, reproducible linear algebra for CUDA, with a C API")

# The public header is the one place that states the version. project() would also give it to a
# parent project that has none.
file(STRINGS include/sinter/status.h version_lines REGEX "^#define SINTER_VERSION_")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/sinter/status.h)
list(TRANSFORM version_lines REPLACE ".* " "")
list(JOIN version_lines . PROJECT_VERSION)

option(SINTER_INSTALL "Add Sinter's files to what cmake --install installs" ${PROJECT_IS_TOP_LEVEL})
option(SINTER_WERROR "Treat warnings as errors" OFF)

include(cmake/Ccache.cmake)
include(cmake/Cuda.cmake)
include(cmake/BuildType.cmake)
include(cmake/StrictMath.cmake)
find_package(Threads REQUIRED)
find_package(ZLIB)
if(NOT ZLIB_FOUND)
  message(STATUS "Sinter: no zlib (zlib1g-dev on Debian), so gzip files are refused")
endif()
include(cmake/Amd.cmake)

# What all of the project's own targets compile with.
add_library(sinter_settings INTERFACE)
target_include_directories(sinter_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sinter_settings INTERFACE _GNU_SOURCE
  SINTER_HAS_CUDA=$<BOOL:${SINTER_CUDA}> SINTER_VERSION_TEXT="${PROJECT_VERSION}"
  $<$<COMPILE_LANGUAGE:C>:SINTER_HAS_ZLIB=$<BOOL:${ZLIB_FOUND}>>
  $<$<COMPILE_LANGUAGE:CUDA>:SINTER_DEVICE_CODE>)
# The same bits everywhere: no compiler may fuse or reorder arithmetic. gcc 12's SLP pass drops
# roundings and fuses complex products whatever it is told.
target_compile_options(sinter_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wconversion;-fno-fast-math;-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  $<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-slp-vectorize>
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xfatbin=-compress-all;-Xcompiler=-Wall,-Wextra,-fno-exceptions,-fno-threadsafe-statics>")
# nvcc's defaults, against a --use_fast_math that StrictMath.cmake cannot see, as in NVCC_APPEND_FLAGS.
target_compile_options(sinter_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-ftz=false;-prec-div=true;-prec-sqrt=true>")
# One file holds many functors' loops. At gcc's usual limit it stops inlining, and then they are
# not vectorized. clang warns of each loop that branches too much to vectorize, which is no fault.
target_compile_options(sinter_settings INTERFACE
  $<$<COMPILE_LANG_AND_ID:C,GNU>:--param=inline-unit-growth=400>
  $<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>)
if(SINTER_WERROR)
  target_compile_options(sinter_settings INTERFACE
    $<$<COMPILE_LANGUAGE:C>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_UNITY_BUILD OFF) # whatever a parent project says: static names repeat across files

# The soname does not follow the version, because programs keep working with every later release.
# Each library has its own map, since some linkers refuse one that names a missing function.
function(sinter_export_only_the_api library map)
  target_link_options(${library} PRIVATE
    LINKER:--as-needed LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/${map})
  set_target_properties(${library} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE C
    C_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
    LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/${map})
endfunction()

# A new file or folder needs no line here. host/cli and host/mpi are built further down.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  host/*.c device/*.c device/*.cu reductions/*.c)
list(FILTER sources EXCLUDE REGEX "^host/(cli|mpi)/")
if(NOT SINTER_CUDA)
  list(FILTER sources EXCLUDE REGEX "^(host/(cuda|jit)|device/[a-z]+)/[^/]+$|\\.cu$")
endif()
# A spill there triples the time of F32 products, and no test would notice.
set_source_files_properties(device/contract/hopper/streamed.cu PROPERTIES
  COMPILE_OPTIONS -Xptxas=--warn-on-spills)
add_library(sinter SHARED ${sources})
add_library(Sinter::sinter ALIAS sinter)
target_include_directories(sinter PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(sinter PRIVATE SINTER_OPTIONS_ARE_STRICT)
# Users' functors call fma and sqrt.
target_link_libraries(sinter PUBLIC m PRIVATE
  $<BUILD_INTERFACE:sinter_settings> Threads::Threads
  $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB> $<BUILD_INTERFACE:sinter_amd> ${CMAKE_DL_LIBS})
sinter_export_only_the_api(sinter exports.map)

include(cmake/Functors.cmake)
file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} reductions/*.def device/*.def)
foreach(list IN LISTS lists)
  sinter_add_functors(${list})
endforeach()

if(SINTER_CUDA)
  target_sources(sinter PRIVATE ${PROJECT_BINARY_DIR}/embedded_headers.c)
  target_link_libraries(sinter PRIVATE CUDA::cudart_static)
  target_compile_definitions(sinter PRIVATE SINTER_NVRTC_MAJOR="${CUDAToolkit_VERSION_MAJOR}")

  # NVRTC makes users' kernels from the headers that the built-in ones come from.
  file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    include/sinter/functor/*.h reductions/*.h reductions/gpu/*.cuh reductions/gpu/*.h)
  add_custom_command(OUTPUT embedded_headers.c DEPENDS ${embedded} cmake/Embed.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DHEADERS=${embedded}"
            -DOUTPUT=embedded_headers.c -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS host/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "one_rank.c$")
add_library(sinter_cli STATIC ${cli_sources})
target_link_libraries(sinter_cli PUBLIC sinter sinter_settings)
add_executable(sinter-solve host/cli/one_rank.c)
target_link_libraries(sinter-solve PRIVATE sinter_cli)

include(cmake/Mpi.cmake)
if(SINTER_INSTALL)
  include(cmake/Install.cmake)
endif()

# Each is built if what it needs is found, and within a parent project only if that asks for it.
foreach(binding fortran sundials)
  string(TOUPPER SINTER_${binding} option)
  if(PROJECT_IS_TOP_LEVEL OR ${option})
    add_subdirectory(bindings/${binding})
  endif()
endforeach()

# A parent project gets none of the rest.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(SINTER_INSTALL)
  include(cmake/Archive.cmake)
endif()

option(SINTER_TESTS "Build the tests, which need Criterion" OFF)
option(SINTER_PERF "Build sinter-perf, which needs OpenBLAS and Eigen" OFF)
if(SINTER_TESTS OR SINTER_PERF)
  add_subdirectory(tests/reference)
  add_subdirectory(bindings/python) # users get it from pip
endif()
if(SINTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SINTER_PERF)
  add_subdirectory(perf)
endif()
