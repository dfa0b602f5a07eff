# A user's project, in which check_package.sh builds the example.
cmake_minimum_required(VERSION 3.25)
project(Front LANGUAGES C)
find_package(Sinter REQUIRED COMPONENTS sundials)
add_executable(front ${EXAMPLE})
target_link_libraries(front PRIVATE Sinter::sundials SUNDIALS::cvode)
