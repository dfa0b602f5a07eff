# A parent project that asks for fast math in each way that CMake has. It is only configured.
cmake_minimum_required(VERSION 3.25)
project(FastParent LANGUAGES C CUDA)

string(APPEND CMAKE_C_FLAGS " -ffast-math")
string(APPEND CMAKE_C_FLAGS_RELEASE " -Ofast")
string(APPEND CMAKE_CUDA_FLAGS " --use_fast_math -Xcompiler -ffast-math")
string(APPEND CMAKE_CUDA_FLAGS_RELEASE " -ftz=true --prec-div false")
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-use_fast_math;--prec-sqrt=false;--fmad=true>")
add_link_options(-funsafe-math-optimizations)

add_subdirectory(${SINTER_SOURCE} sinter)
add_library(own OBJECT arithmetic.cu)
