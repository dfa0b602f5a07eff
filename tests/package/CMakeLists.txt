# A user's project, which the scripts here build outside the tree. Its only language is LANGUAGE, C
# or CXX. It fetches Sinter from REPOSITORY if that is set, and else finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES ${LANGUAGE})

if(REPOSITORY)
  include(FetchContent)
  include(GuestChecks.cmake)
  FetchContent_Declare(Sinter GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  note_settings()
  FetchContent_MakeAvailable(Sinter)
  check_guest(${sinter_SOURCE_DIR})
else()
  find_package(Sinter 0.1 REQUIRED)
endif()

function(add_program name library)
  add_executable(${name} ${name}.c)
  set_source_files_properties(${name}.c PROPERTIES LANGUAGE ${LANGUAGE})
  target_compile_options(${name} PRIVATE -Wall -Wextra -Werror)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_program(solve Sinter::sinter)
add_program(functor Sinter::sinter)
install(TARGETS solve)

if(USES_MPI)
  find_package(Sinter 0.1 REQUIRED COMPONENTS mpi)
  add_program(mpi_heat Sinter::mpi)
endif()
