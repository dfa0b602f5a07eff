# Gives Sinter::sinter to a build whose root is this folder.
option(SINTER_USE_INSTALLED "Take an installed libsinter, and do not build one" OFF)
if(SINTER_USE_INSTALLED)
  find_package(Sinter REQUIRED)
else()
  set(SINTER_MPI OFF)
  # Only what the module links to is built.
  add_subdirectory(../.. sinter EXCLUDE_FROM_ALL)
endif()
