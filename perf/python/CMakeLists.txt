# `cmake --build BUILD --target perf-python` runs the benchmark of the Python package.
if(NOT TARGET sinter_python)
  return()
endif()

add_library(python_calls_from_c MODULE from_c.c)
target_link_libraries(python_calls_from_c PRIVATE Sinter::sinter sinter_settings)

add_custom_target(perf-python USES_TERMINAL VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:Python::Interpreter>
          ${CMAKE_CURRENT_BINARY_DIR}/environment $<TARGET_FILE_DIR:sinter_python>
          $<TARGET_FILE:python_calls_from_c>)
add_dependencies(perf-python sinter_python)
