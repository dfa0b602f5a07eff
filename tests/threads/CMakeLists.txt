add_library(sinter_thread_jobs STATIC jobs.c)
target_link_libraries(sinter_thread_jobs PUBLIC sinter_reference)
add_executable(guest guest.c)
target_link_libraries(guest PRIVATE sinter_thread_jobs)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
add_executable(test_threads ${sources} ../contract/trial.c)
target_link_libraries(test_threads PRIVATE sinter_thread_jobs sinter_test_support)
target_compile_definitions(test_threads PRIVATE GUEST="$<TARGET_FILE:guest>")
set_target_properties(test_threads PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)
add_dependencies(test_threads guest)
add_run(threads cpu cpu "cpu_*/*")

add_executable(crowd crowd.c)
target_link_libraries(crowd PRIVATE sinter_thread_jobs Threads::Threads)
add_test(NAME threads.crowd COMMAND crowd)
set_tests_properties(threads.crowd PROPERTIES LABELS cpu TIMEOUT 600)

# Sinter does not use OpenMP, but follows the settings of a program that does.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(guest_with_openmp guest.c)
  target_link_libraries(guest_with_openmp PRIVATE sinter_thread_jobs OpenMP::OpenMP_C)
  target_compile_definitions(guest_with_openmp PRIVATE GUEST_OPENMP_THREADS=3)
  target_compile_definitions(test_threads PRIVATE
    GUEST_OPENMP_THREADS=3 GUEST_WITH_OPENMP="$<TARGET_FILE:guest_with_openmp>")
  add_dependencies(test_threads guest_with_openmp)
endif()
