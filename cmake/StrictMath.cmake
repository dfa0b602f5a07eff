# Takes fast math out of the options that Sinter inherits, in this folder only. A later option cannot
# undo all of it: nvcc has no opposite of --use_fast_math, and warns of a second -ftz. And gcc 12
# links a library under -Ofast with code that flushes subnormals in every program that loads it.

# Host options are replaced, not removed, because one may be the argument of an -Xcompiler.
function(sinter_without_fast_math result options)
  string(REGEX REPLACE "--?use_fast_math|--?(ftz|prec-div|prec-sqrt|fmad)[= ;]+(true|false|0|1)" ""
         options "${options}")
  string(REGEX REPLACE "-f(fast-math|unsafe-math-optimizations)" "-fno-\\1" options "${options}")
  string(REGEX REPLACE "-Ofast([^-]|$)" "-O3\\1" options "${options}")
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

function(sinter_drop_fast_math)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^CMAKE_(C|CUDA|EXE_LINKER|SHARED_LINKER)_FLAGS")
  foreach(name IN LISTS names)
    sinter_without_fast_math(options "${${name}}")
    set(${name} "${options}" PARENT_SCOPE)
  endforeach()
  foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    sinter_without_fast_math(options "${options}")
    set_property(DIRECTORY PROPERTY ${property} "${options}")
  endforeach()
endfunction()

sinter_drop_fast_math()
