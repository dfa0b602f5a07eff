if(NOT TARGET sinter_python)
  return()
endif()

function(add_python_test name label script)
  add_test(NAME python.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}
           $<TARGET_FILE:Python::Interpreter> ${CMAKE_CURRENT_BINARY_DIR}/environment ${ARGN})
  set_tests_properties(python.${name} PROPERTIES LABELS ${label} TIMEOUT 600
    RESOURCE_LOCK python-environment SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()
add_python_test(cpu cpu run_pytest.sh $<TARGET_FILE_DIR:sinter_python> --device=cpu)
add_python_test(gpu gpu run_pytest.sh $<TARGET_FILE_DIR:sinter_python> --device=cuda)
add_python_test(wheel cpu check_wheel.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
