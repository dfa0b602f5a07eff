find_package(SUNDIALS CONFIG QUIET) # the one that the binding has found
set(modules arkode cvode ida kinsol nvecmanyvector nvecserial sunlinsolpcg sunlinsolspgmr
            sunmatrixdense sunmatrixsparse)
list(TRANSFORM modules REPLACE ".+" "SUNDIALS::\\0_shared")
foreach(module IN LISTS modules)
  if(NOT TARGET ${module})
    message(STATUS "Sinter: found no ${module}, so libsinter_sundials has no tests")
    return()
  endif()
endforeach()

function(add_sundials_test name label)
  add_test(NAME sundials.${name} COMMAND ${ARGN})
  set_tests_properties(sundials.${name} PROPERTIES LABELS ${label} TIMEOUT 300
    SKIP_REGULAR_EXPRESSION "SKIPPED: " FAIL_REGULAR_EXPRESSION "Tested: 0 "
    ENVIRONMENT "${kernel_cache}")
endfunction()

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
file(GLOB helpers CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM helpers ${tests})
add_library(sundials_test_support STATIC ${helpers})
target_link_libraries(sundials_test_support PUBLIC sinter_test_support Sinter::sundials ${modules})
add_executable(test_sundials ${tests})
target_link_libraries(test_sundials PRIVATE sundials_test_support)

set(arguments ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
foreach(label cpu gpu)
  add_sundials_test(${label} ${label} test_sundials --filter ${label}_*/*)
endforeach()
# Named as the others that install the build, which the sanitizers leave out.
foreach(label_and_device "cpu;cpu" "gpu;cuda")
  list(POP_FRONT label_and_device label device)
  add_test(NAME package.sundials.${label}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh ${arguments} ${device} ${SUNDIALS_DIR})
  set_tests_properties(package.sundials.${label} PROPERTIES LABELS ${label} TIMEOUT 300
    SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endforeach()

if(NOT TARGET sinter_mpi)
  return()
endif()
add_executable(test_sundials_ranks ranks/test_ranks.c)
target_link_libraries(test_sundials_ranks PRIVATE sundials_test_support sinter_mpi)
# One program cannot have two MPIs, and Debian builds this module for Open MPI alone.
if(TARGET SUNDIALS::nvecmpimanyvector_shared)
  get_target_property(library SUNDIALS::nvecmpimanyvector_shared LOCATION)
  file(STRINGS ${library} is_for_open_mpi REGEX "^ompi_" LIMIT_COUNT 1)
  if((is_for_open_mpi AND SINTER_MPI_IS_OPEN_MPI) OR NOT (is_for_open_mpi OR SINTER_MPI_IS_OPEN_MPI))
    target_link_libraries(test_sundials_ranks PRIVATE SUNDIALS::nvecmpimanyvector_shared)
    target_compile_definitions(test_sundials_ranks PRIVATE HAS_MPI_MANY_VECTOR)
  endif()
endif()
foreach(label cpu gpu)
  foreach(ranks 1 3)
    add_sundials_test(ranks.${label}.${ranks} ${label}
      ${mpi_launcher} -n ${ranks} $<TARGET_FILE:test_sundials_ranks> --filter ${label}_ranks/*)
    set_tests_properties(sundials.ranks.${label}.${ranks} PROPERTIES RESOURCE_LOCK mpirun)
  endforeach()
endforeach()
