# A module that sinter-perf loads as it runs.
find_path(superlu_headers slu_ddefs.h PATH_SUFFIXES superlu NO_CACHE)
find_library(superlu_library superlu NO_CACHE)
if(NOT superlu_headers OR NOT superlu_library)
  message(STATUS "Sinter: found no SuperLU, so sinter-perf skips its cases")
  return()
endif()

add_library(sinter-perf-superlu MODULE module.c)
target_include_directories(sinter-perf-superlu SYSTEM PRIVATE ${superlu_headers})
target_link_libraries(sinter-perf-superlu PRIVATE sinter_settings ${superlu_library})
set_target_properties(sinter-perf-superlu PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} C_VISIBILITY_PRESET hidden)
add_dependencies(sinter-perf sinter-perf-superlu)
