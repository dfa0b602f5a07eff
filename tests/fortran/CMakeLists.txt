if(NOT TARGET sinter_fortran)
  return()
endif()

enable_language(Fortran)
set(CMAKE_Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
set(CMAKE_Fortran_PREPROCESS OFF)

function(add_fortran_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 120
    SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()

add_library(fortran_test_support STATIC checks.f90 callbacks.f90 systems.f90)
target_link_libraries(fortran_test_support PUBLIC Sinter::fortran sinter_fortran_settings)
# Optimizing the tests would double the time of their build.
target_compile_options(fortran_test_support PUBLIC
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-O0;-fcheck=bounds>")

foreach(topic contractions matrices operators reducers reductions solvers tensors)
  add_executable(test_fortran_${topic} test_${topic}.f90)
  target_link_libraries(test_fortran_${topic} PRIVATE fortran_test_support)
  add_fortran_test(fortran.${topic}.cpu cpu test_fortran_${topic} cpu)
  add_fortran_test(fortran.${topic}.gpu gpu test_fortran_${topic} cuda)
endforeach()

add_executable(fortran_unchecked unchecked.f90)
target_link_libraries(fortran_unchecked PRIVATE fortran_test_support)
add_fortran_test(fortran.unchecked cpu
  ${CMAKE_CURRENT_SOURCE_DIR}/check_unchecked.sh $<TARGET_FILE:fortran_unchecked>)

if(TARGET Sinter::fortran_mpi)
  find_package(MPI QUIET COMPONENTS Fortran)
endif()
if(MPI_Fortran_HAVE_F08_MODULE)
  add_executable(test_fortran_mpi test_mpi.f90)
  target_link_libraries(test_fortran_mpi PRIVATE fortran_test_support Sinter::fortran_mpi MPI::MPI_Fortran)
  set(launch ${mpi_launcher} -n 3 $<TARGET_FILE:test_fortran_mpi>)
  add_fortran_test(fortran.mpi.cpu cpu ${launch} cpu)
  add_fortran_test(fortran.mpi.gpu gpu ${launch} cuda)
  set_tests_properties(fortran.mpi.cpu fortran.mpi.gpu PROPERTIES RESOURCE_LOCK mpirun)
  set(mpi_tools ${MPI_Fortran_COMPILER} ${mpi_launcher})
endif()

get_target_property(binding_dir sinter_fortran BINARY_DIR)
add_fortran_test(abi.fortran cpu python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check_abi.py
  ${binding_dir}/generated ${binding_dir}/modules ${CMAKE_Fortran_COMPILER})

set(check_package ${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh
  ${CMAKE_COMMAND} ${CMAKE_CURRENT_SOURCE_DIR}/../.. ${PROJECT_BINARY_DIR})
add_fortran_test(package.fortran.cpu cpu ${check_package} cpu ${CMAKE_Fortran_COMPILER} ${mpi_tools})
add_fortran_test(package.fortran.gpu gpu ${check_package} cuda ${CMAKE_Fortran_COMPILER})
set_tests_properties(package.fortran.cpu PROPERTIES RESOURCE_LOCK mpirun)
