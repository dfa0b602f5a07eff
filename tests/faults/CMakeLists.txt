# The library's objects become one, in which alone the calls that can fail go to wrappers.
file(STRINGS wrap_libc.c names REGEX "^WRAP\\(")
list(TRANSFORM names REPLACE "^[^,]*, ([a-z_]+),.*" "\\1")
set(sources faults.c sweep.c wrap_libc.c test_errands.c test_files.c test_ranks.c test_rank_setups.c
    ../ranks/hooks.c ../ranks/partition.c ../ranks/team.c test_threads.c ../threads/jobs.c)
if(SINTER_CUDA)
  file(STRINGS cuda_calls.def cuda_names REGEX "^LINKED\\(")
  list(TRANSFORM cuda_names REPLACE "^LINKED\\(([A-Za-z0-9]+),.*" "\\1")
  list(APPEND names ${cuda_names} dlopen dlsym)
  list(APPEND sources pretend.c wrap_cuda.c test_blas_calls.c test_halo_memory.c)
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wrap_libc.c cuda_calls.def)
list(TRANSFORM names PREPEND --wrap=)
add_custom_command(OUTPUT wrapped.o DEPENDS $<TARGET_OBJECTS:sinter> wrap_libc.c cuda_calls.def
  COMMAND ${CMAKE_LINKER} -r ${names} $<TARGET_OBJECTS:sinter> -o wrapped.o
  COMMAND_EXPAND_LISTS VERBATIM)

add_executable(test_faults ${sources} ${CMAKE_CURRENT_BINARY_DIR}/wrapped.o)
target_link_libraries(test_faults PRIVATE sinter_tour sinter_test_support
  $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB> sinter_amd ${CMAKE_DL_LIBS})
set_target_properties(test_faults PROPERTIES
  LINKER_LANGUAGE C RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)

add_run(faults cpu cpu "cpu_*/*")
if(SINTER_CUDA)
  add_run(faults gpu gpu "gpu_*/*")
endif()
add_test(NAME faults.all_are_wrapped COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_wrapped.sh wrapped.o)
set_tests_properties(faults.all_are_wrapped PROPERTIES LABELS cpu)
