# A user's project. check_install.sh builds it outside the tree, against the installed library.
cmake_minimum_required(VERSION 3.25)
project(First LANGUAGES C)
find_package(Sinter 0.1 REQUIRED)
add_executable(first first.c)
target_link_libraries(first PRIVATE Sinter::sinter)

if(USES_MPI)
  find_package(Sinter 0.1 REQUIRED COMPONENTS mpi)
  add_executable(mpi_heat mpi_heat.c)
  target_link_libraries(mpi_heat PRIVATE Sinter::mpi)
endif()
