# One at a time: two mpiruns that start together race for their temporary directory.
function(add_mpi_test name label)
  add_test(NAME mpi.${name} COMMAND ${ARGN})
  set_tests_properties(mpi.${name} PROPERTIES LABELS ${label} TIMEOUT 180 RESOURCE_LOCK mpirun
    SKIP_REGULAR_EXPRESSION "SKIPPED: " FAIL_REGULAR_EXPRESSION "Tested: 0 "
    ENVIRONMENT "${mpi_environment}")
endfunction()
list(APPEND mpi_environment ${kernel_cache})

file(GLOB library_tests CONFIGURE_DEPENDS library/*.c)
list(APPEND library_tests
  ../multigrid/problems.c ../ranks/partition.c ../reducers/inputs.c ../reduce/trial.c)
add_executable(test_mpi ${library_tests})
target_link_libraries(test_mpi PRIVATE sinter_mpi sinter_test_support)
add_dependencies(test_mpi mpi_yield)

file(GLOB sources CONFIGURE_DEPENDS mocked/*.c)
add_executable(test_mpi_mocked ${sources})
target_link_libraries(test_mpi_mocked PRIVATE sinter_mpi sinter_test_support ${CMAKE_DL_LIBS})
add_mpi_test(mocked cpu test_mpi_mocked --jobs 1)

# Only libsinter_mpi's own sources know MPI, so a second MPI needs no second build of the library.
# Its launcher preloads a library, which a sanitizer does not allow.
find_program(SINTER_MPICH_MPIEXEC mpiexec.mpich)
find_package(PkgConfig QUIET)
if(SINTER_MPICH_MPIEXEC AND PKG_CONFIG_FOUND AND NOT mpi_family STREQUAL MPICH
   AND NOT CMAKE_C_FLAGS MATCHES sanitize)
  pkg_check_modules(mpich QUIET IMPORTED_TARGET mpich)
endif()
if(TARGET PkgConfig::mpich)
  get_target_property(sources sinter_mpi SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(test_mpich ${library_tests} ${sources})
  target_link_libraries(test_mpich PRIVATE PkgConfig::mpich sinter_test_support)
  set_target_properties(test_mpich PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # linted as test_mpi
  add_dependencies(test_mpich mpi_yield)
  write_launcher(${mpi_launcher}.mpich ${SINTER_MPICH_MPIEXEC} MPICH)
  add_mpi_test(mpich.cpu.3 cpu ${mpi_launcher}.mpich -n 3 $<TARGET_FILE:test_mpich> --filter cpu_mpi/*)
endif()

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(test_mpi_cli ${sources} ../cli/command.c ../cli/system_files.c
  ../multigrid/elasticity.c)
target_link_libraries(test_mpi_cli PRIVATE sinter_test_support)
add_dependencies(test_mpi_cli sinter-solve sinter-solve-mpi mpi_yield)
list(APPEND mpi_environment SINTER_SOLVE=$<TARGET_FILE:sinter-solve>
     SINTER_SOLVE_MPI=$<TARGET_FILE:sinter-solve-mpi> SINTER_MPIRUN=${mpi_launcher})

foreach(label cpu gpu)
  foreach(ranks 1 2 3 4)
    add_mpi_test(${label}.${ranks} ${label}
      ${mpi_launcher} -n ${ranks} $<TARGET_FILE:test_mpi> --filter ${label}_mpi/*)
  endforeach()
  add_mpi_test(cli.${label} ${label} test_mpi_cli --jobs 1 --filter "${label}_!(data)/*")
  add_mpi_test(cli.${label}.public_matrices ${label} test_mpi_cli --jobs 1 --filter ${label}_data/*)
endforeach()

# Beside a busy program, ranks that yield wait a slice of time for each message, and take ten times
# as long.
set(crowded mpi.cpu.3 mpi.cpu.4)
if(TARGET test_mpich)
  list(APPEND crowded mpi.mpich.cpu.3)
endif()
set_tests_properties(${crowded} PROPERTIES RUN_SERIAL ON)
