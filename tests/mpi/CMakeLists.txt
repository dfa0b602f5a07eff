# Without binding, the ranks of a launch share whatever cores there are, so they must not spin.
set(mpi_flags --oversubscribe --bind-to none)
set(mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_mpi_yield_when_idle=1 ${kernel_cache})
# Open MPI never frees some of its own memory.
list(APPEND mpi_environment LSAN_OPTIONS=detect_leaks=0)

# One at a time: two mpiruns that start together race for their temporary directory.
function(add_mpi_test name label)
  add_test(NAME mpi.${name} COMMAND ${ARGN})
  set_tests_properties(mpi.${name} PROPERTIES LABELS ${label} TIMEOUT 180 RESOURCE_LOCK mpirun
    SKIP_REGULAR_EXPRESSION "SKIPPED: " FAIL_REGULAR_EXPRESSION "Tested: 0 "
    ENVIRONMENT "${mpi_environment}")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS library/*.c)
add_executable(test_mpi ${sources} ../ranks/partition.c ../reducers/inputs.c ../reduce/trial.c)
target_link_libraries(test_mpi PRIVATE sinter_mpi sinter_test_support)

file(GLOB sources CONFIGURE_DEPENDS mocked/*.c)
add_executable(test_mpi_mocked ${sources})
target_link_libraries(test_mpi_mocked PRIVATE sinter_mpi sinter_test_support ${CMAKE_DL_LIBS})
add_mpi_test(mocked cpu test_mpi_mocked --jobs 1)

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(test_mpi_cli ${sources} ../cli/command.c)
target_link_libraries(test_mpi_cli PRIVATE sinter_test_support)
add_dependencies(test_mpi_cli sinter-solve sinter-solve-mpi)
# After a nonzero exit, mpirun would wait for seconds before it does.
list(APPEND mpi_environment OMPI_MCA_odls_base_sigkill_timeout=0 PRTE_MCA_odls_base_sigkill_timeout=0)
list(JOIN mpi_flags " " flags_text)
list(APPEND mpi_environment SINTER_SOLVE=$<TARGET_FILE:sinter-solve>
     SINTER_SOLVE_MPI=$<TARGET_FILE:sinter-solve-mpi> "SINTER_MPIRUN=${MPIEXEC_EXECUTABLE} ${flags_text}")

foreach(label cpu gpu)
  foreach(ranks 1 2 3 4)
    add_mpi_test(${label}.${ranks} ${label}
      ${MPIEXEC_EXECUTABLE} ${mpi_flags} -n ${ranks} $<TARGET_FILE:test_mpi> --filter ${label}_mpi/*)
  endforeach()
  add_mpi_test(cli.${label} ${label} test_mpi_cli --jobs 1 --filter "${label}_!(data)/*")
  add_mpi_test(cli.${label}.public_matrices ${label} test_mpi_cli --jobs 1 --filter ${label}_data/*)
endforeach()
