file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/encoder*.c)
add_executable(encoder ${sources})
target_link_libraries(encoder PRIVATE sinter sinter_settings)
add_test(NAME encoder.program
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_program.py $<TARGET_FILE:encoder>)
set_tests_properties(encoder.program PROPERTIES LABELS cpu TIMEOUT 120 ENVIRONMENT SINTER_DEVICE=cpu)

set(folder ${CMAKE_CURRENT_BINARY_DIR}/minilm)
add_test(NAME encoder.minilm.prepare
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/prepare.sh ${folder} ${CMAKE_CURRENT_BINARY_DIR}/python)
set_tests_properties(encoder.minilm.prepare PROPERTIES FIXTURES_SETUP minilm TIMEOUT 600
  SKIP_REGULAR_EXPRESSION "SKIPPED: ")

function(add_minilm_test label device)
  add_test(NAME encoder.minilm.${label} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh
           ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${device} ${folder})
  set_tests_properties(encoder.minilm.${label} PROPERTIES LABELS ${label} FIXTURES_REQUIRED minilm
    TIMEOUT 300 SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()
add_minilm_test(cpu cpu)
add_minilm_test(gpu cuda)
