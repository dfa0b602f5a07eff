# The oracles and problems that both the tests and sinter-perf use.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sinter_reference STATIC ${sources} ${PROJECT_SOURCE_DIR}/host/cli/poisson.c)
target_link_libraries(sinter_reference PUBLIC sinter sinter_settings m)
# Under the sanitizers, these oracles would take most of a run's time.
set_source_files_properties(contraction.c functors.c numbers.c quantized.c reducers.c
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")
