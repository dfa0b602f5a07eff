# A user's project whose only language is Fortran. check_package.sh builds it outside the tree.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES Fortran)

find_package(Sinter 0.2 REQUIRED COMPONENTS fortran)
add_executable(poisson ../poisson.f90)
target_link_libraries(poisson PRIVATE Sinter::fortran)

if(USES_MPI)
  find_package(Sinter 0.2 REQUIRED COMPONENTS fortran_mpi)
  add_executable(ranks ranks.f90)
  target_link_libraries(ranks PRIVATE Sinter::fortran_mpi)
endif()
