/* NVRTC and the kernel cache. With NVRTC out of reach, a call that works shows a hit. */
#include "tests/support/files.h"
#include "tests/support/placed.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

SINTER_FUNCTOR(twice, types(F64), updates(x), sums(s), op(x *= 2; add_value(s, x);))

#if SINTER_HAS_CUDA

/* For contiguous and for strided vectors, each with and without ranks. */
enum { KERNELS_OF_TWICE = 4 };

static double on_the_host(double value) {
    return value;
}

static double max(double a, double b) {
    return a > b ? a : b;
}

// clang-format off
SINTER_FUNCTOR(calls_its_own_max, types(F64), updates(x), op(x = max(x, 0);))
SINTER_FUNCTOR(thrice, types(F64), updates(x), sums(s), op(x *= 3; add_value(s, x);))
SINTER_FUNCTOR(calls_the_host, types(F64), updates(x), sums(s),
    op(for (int i = 0; i < 2; ++i) x += 1; add_value(s, on_the_host(x));))
SINTER_FUNCTOR(too_wide, types(F64), updates(x), op(const long double wide = x; x = (real)(wide / 3);))
// clang-format on

static void use_own_cache(void) {
    enter_scratch_directory();
    setenv("SINTER_CACHE_DIR", "made/on demand", 1);
}

TestSuite(cpu_compiler, .init = use_own_cache, .fini = remove_scratch_directory);
TestSuite(gpu_compiler, .init = use_own_cache, .fini = remove_scratch_directory);

static void hide_nvrtc(bool hidden) {
    setenv("SINTER_NVRTC", hidden ? "/no/such/libnvrtc.so" : "", 1);
}

static bool is_cached(const sinter_functor *functor, int capability) {
    hide_nvrtc(true);
    const sinter_status status = sinter_functor_compile(functor, capability);
    hide_nvrtc(false);
    cr_assert(status == SINTER_OK || status == SINTER_NO_COMPILER, "%s", sinter_last_error());
    return status == SINTER_OK;
}

typedef enum damage { EMPTIED, CUT_SHORT, BYTE_IN_KEY, BYTE_IN_CODE, PIPE, DAMAGES } damage;

/* Returns the number of files in the cache. DAMAGES leaves them as they are. */
static size_t damage_cache(damage kind) {
    glob_t found = {0};
    glob("made/on demand/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && kind != DAMAGES; ++i) {
        const char *path = found.gl_pathv[i];
        FILE *file = fopen(path, "r+");
        cr_assert(file && fseek(file, kind == BYTE_IN_KEY ? 5 : -3000,
                                kind == BYTE_IN_KEY ? SEEK_SET : SEEK_END) == 0);
        const long at = ftell(file);
        const int byte = fgetc(file);
        cr_assert(fseek(file, at, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF &&
                  fclose(file) == 0);
        if (kind == EMPTIED || kind == CUT_SHORT)
            cr_assert_eq(truncate(path, kind == EMPTIED ? 0 : at), 0);
        if (kind == PIPE)
            cr_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0);
    }
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

Test(cpu_compiler, the_log_points_at_the_statement) {
    assert_refusal(sinter_functor_compile(&calls_the_host_functor, 90), SINTER_COMPILE_ERROR,
                   "the functor calls_the_host does not compile for the GPU in F64", "compile");
    cr_assert(strstr(sinter_last_error(), "op(2): error: identifier \"on_the_host\" is undefined"),
              "%s", sinter_last_error());
    assert_refusal(sinter_functor_compile(&calls_its_own_max_functor, 90), SINTER_COMPILE_ERROR,
                   "sinter_not_in_c::max", "compile");
    assert_refusal(sinter_functor_compile(&too_wide_functor, 90), SINTER_COMPILE_ERROR,
                   "a GPU has no long double", "compile");
    assert_refusal(sinter_functor_compile(&twice_functor, 999), SINTER_NO_COMPILER,
                   "compute capability 999", "compile");
    cr_assert_eq(damage_cache(DAMAGES), 0);
}

Test(cpu_compiler, a_missing_nvrtc_is_named) {
    hide_nvrtc(true);
    assert_refusal(sinter_functor_compile(&twice_functor, 90), SINTER_NO_COMPILER,
                   "needs NVRTC to run on a GPU, and it cannot be loaded (/no/such/", "compile");
    setenv("SINTER_NVRTC", "libm.so.6", 1);
    assert_refusal(sinter_functor_compile(&twice_functor, 90), SINTER_NO_COMPILER,
                   "nvrtcCreateProgram", "compile");
}

Test(cpu_compiler, the_cache_tells_texts_and_gpus_apart) {
    cr_assert_not(is_cached(&twice_functor, 90));
    OK(sinter_functor_compile(&twice_functor, 90));
    cr_assert(is_cached(&twice_functor, 90));
    cr_assert_not(is_cached(&twice_functor, 80));
    cr_assert_not(is_cached(&thrice_functor, 90));
}

Test(cpu_compiler, a_damaged_cache_is_mended) {
    OK(sinter_functor_compile(&twice_functor, 90));
    for (damage kind = EMPTIED; kind < DAMAGES; ++kind) {
        cr_assert_eq(damage_cache(kind), KERNELS_OF_TWICE);
        cr_assert_not(is_cached(&twice_functor, 90), "damage %d went unseen", kind);
        OK(sinter_functor_compile(&twice_functor, 90));
        cr_assert(is_cached(&twice_functor, 90));
    }
}

Test(cpu_compiler, a_read_only_cache_is_read_and_left_alone) {
    enum { NOBODY = 65534 };
    OK(sinter_functor_compile(&twice_functor, 90));
    const bool is_root = geteuid() == 0; /* whom no permission stops */
    cr_assert(chmod(".", 0755) == 0 && chmod("made", 0755) == 0 &&
              chmod("made/on demand", 0555) == 0);
    cr_assert(!is_root || seteuid(NOBODY) == 0);
    const bool was_read = is_cached(&twice_functor, 90);
    const sinter_status status = sinter_functor_compile(&thrice_functor, 90);
    cr_assert((!is_root || seteuid(0) == 0) && chmod("made/on demand", 0755) == 0);
    cr_assert(was_read && status == SINTER_OK);
    cr_assert_eq(damage_cache(DAMAGES), KERNELS_OF_TWICE);

    setenv("SINTER_CACHE_DIR", write_text("a file", ""), 1);
    OK(sinter_functor_compile(&twice_functor, 90));
}

Test(cpu_compiler, the_default_cache_follows_xdg) {
    unsetenv("SINTER_CACHE_DIR");
    setenv("XDG_CACHE_HOME", "", 1);
    setenv("HOME", "home", 1);
    OK(sinter_functor_compile(&twice_functor, 90));
    setenv("XDG_CACHE_HOME", "elsewhere", 1);
    cr_assert_not(is_cached(&twice_functor, 90));
    setenv("XDG_CACHE_HOME", "home/.cache", 1);
    cr_assert(is_cached(&twice_functor, 90));
    cr_assert_eq(access("home/.cache/sinter", F_OK), 0);
}

Test(cpu_compiler, processes_share_the_cache) {
    enum { PROCESSES = 4 };
    for (int p = 0; p < PROCESSES; ++p)
        if (fork() == 0)
            _exit((int)sinter_functor_compile(&twice_functor, 90));
    for (int p = 0, status = -1; p < PROCESSES; ++p)
        cr_assert(wait(&status) > 0 && status == 0);
    cr_assert_eq(damage_cache(DAMAGES), KERNELS_OF_TWICE, "temporary files were left");
    cr_assert(is_cached(&twice_functor, 90));
}

static void assert_doubles_on_a_new_context(void) {
    sinter_context *ctx = open_backend("cuda");
    placed x = place_doubles(ctx, 2, (double[]){1, 2});
    double sum;
    OK(twice(ctx, &x.view, &sum));
    cr_assert_eq(sum, 6);
    sinter_context_destroy(ctx);
}

GPU_TEST(compiler, failures_change_nothing_and_the_cache_serves_later_contexts) {
    placed x = place_doubles(ctx, 2, (double[]){1, 2});
    double sum = -1;
    assert_refusal(calls_the_host(ctx, &x.view, &sum), SINTER_COMPILE_ERROR, "on_the_host", "call");
    hide_nvrtc(true);
    assert_refusal(twice(ctx, &x.view, &sum), SINTER_NO_COMPILER, "twice: a functor needs NVRTC",
                   "call");
    cr_assert_eq(sum, -1);
    hide_nvrtc(false);
    OK(twice(ctx, &x.view, &sum));
    cr_assert_eq(sum, 6);

    hide_nvrtc(true);
    assert_doubles_on_a_new_context();
    cr_assert_eq(damage_cache(BYTE_IN_CODE), 1);
    OK(twice(ctx, &x.view, &sum)); /* from memory */
    cr_assert_eq(sum, 12);
    hide_nvrtc(false);
    assert_doubles_on_a_new_context();
}

#else

Test(cpu_compiler, a_build_without_cuda_says_so) {
    assert_refusal(sinter_functor_compile(&twice_functor, 90), SINTER_NO_COMPILER, "has no CUDA",
                   "compile");
}

#endif
