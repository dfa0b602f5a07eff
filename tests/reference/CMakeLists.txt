# The oracles and problems that both the tests and sinter-perf use.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sinter_reference STATIC ${sources} ${PROJECT_SOURCE_DIR}/host/cli/poisson.c)
target_link_libraries(sinter_reference PUBLIC sinter sinter_settings m)
