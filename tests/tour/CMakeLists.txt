# It links no library, because the tests of faults bring a copy of their own.
add_library(sinter_tour STATIC factors.c kit.c multigrid.c solvers.c tensors.c vectors.c)
target_link_libraries(sinter_tour PUBLIC sinter_settings)

add_executable(soak soak.c)
target_link_libraries(soak PRIVATE sinter_tour sinter_reference Threads::Threads
  $<$<BOOL:${SINTER_CUDA}>:CUDA::cudart_static>)

add_test(NAME soak.cpu COMMAND soak cpu:1 8 40000)
add_test(NAME soak.gpu COMMAND soak cuda 8 1000000)
set_tests_properties(soak.cpu soak.gpu PROPERTIES
  TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED: " ENVIRONMENT "OMP_NUM_THREADS=1;${kernel_cache}")
set_tests_properties(soak.cpu PROPERTIES LABELS cpu)
# It measures all of the GPU's memory.
set_tests_properties(soak.gpu PROPERTIES LABELS gpu RUN_SERIAL ON)

foreach(tool memcheck racecheck initcheck synccheck)
  add_test(NAME tour.${tool} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_sanitizer.sh $<TARGET_FILE:soak> ${tool})
  set_tests_properties(tour.${tool} PROPERTIES LABELS gpu TIMEOUT 600 RUN_SERIAL ON
    SKIP_REGULAR_EXPRESSION "SKIPPED: " ENVIRONMENT "${kernel_cache}")
endforeach()
