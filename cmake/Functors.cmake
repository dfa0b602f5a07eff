# Compiles a list of built-in functors (see reductions/builtin/list.h). Each list becomes three
# small files in the build folder, so that an edit rebuilds only what it touches.

function(sinter_add_unit name)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"\n")
  string(CONCAT text ${ARGN})
  file(CONFIGURE OUTPUT functors/${name} CONTENT "${text}")
  target_sources(sinter PRIVATE ${PROJECT_BINARY_DIR}/functors/${name})
endfunction()

# The header of the same name, if there is one, has what the list's finish hooks call.
function(sinter_add_functors list)
  string(REGEX REPLACE "\\.def$" "" stem ${list})
  string(REPLACE / _ name ${stem})
  file(GLOB header CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${stem}.h)
  sinter_add_unit(${name}_loops.c reductions/builtin/make_loops.h ${list})
  # A hook that gcc finds too long to inline leaves its loop scalar.
  set_source_files_properties(${PROJECT_BINARY_DIR}/functors/${name}_loops.c PROPERTIES
    COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:--param=max-inline-insns-single=1000>)
  sinter_add_unit(${name}_finish.c reductions/builtin/make_finish.h ${header} ${list})
  if(SINTER_CUDA)
    sinter_add_unit(${name}_kernels.cu device/reduce/make_kernels.cuh ${header} ${list})
    # These kernels are half of the library, and this takes a fifth off them.
    set_source_files_properties(${PROJECT_BINARY_DIR}/functors/${name}_kernels.cu PROPERTIES
      COMPILE_OPTIONS --compress-mode=size)
  endif()
endfunction()
