# Decides SINTER_FORTRAN in Sinter's own build. A parent project gets Fortran only if it asks.
if(DEFINED SINTER_FORTRAN AND NOT SINTER_FORTRAN OR NOT DEFINED SINTER_FORTRAN AND NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  option(SINTER_FORTRAN "Build the Fortran modules" ON)
  return()
endif()

unset(CMAKE_Fortran_COMPILER CACHE) # so that a later configuration looks again
if(SINTER_FORTRAN)
  message(FATAL_ERROR "SINTER_FORTRAN is on, but no Fortran compiler was found. "
                      "Install one (gfortran on Debian), set FC, or pass -DSINTER_FORTRAN=OFF.")
endif()
message(STATUS "Sinter: no Fortran compiler (gfortran on Debian), so this build has no Fortran modules")
