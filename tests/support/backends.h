/* Runs one test body on each back end. ctest picks the suites by their cpu_ and gpu_ prefixes. */
#ifndef TESTS_SUPPORT_BACKENDS_H
#define TESTS_SUPPORT_BACKENDS_H

#include <sinter/sinter.h>

#include <criterion/criterion.h>
#include <stdbool.h>

/* Skips the test if `device` is a GPU and there is none, unless SINTER_REQUIRE_GPU=1. */
sinter_context *open_backend(const char *device);

bool is_gpu(const sinter_context *ctx);
/* Whether recorded callbacks in a loop are called once, not at each trip. */
bool replays_callbacks(const sinter_context *ctx);
sinter_memory_usage usage_of(const sinter_context *ctx);

void assert_refusal(sinter_status got, sinter_status wanted, const char *words, const char *call);

/* Criterion reports every assertion that passes to its runner, so test first. */
#define REQUIRE(condition, ...)          \
    do {                                 \
        if (!(condition))                \
            cr_assert_fail(__VA_ARGS__); \
    } while (0)

#define OK(call) REQUIRE((call) == SINTER_OK, "%s: %s", #call, sinter_last_error())

/* The call is refused with a message that holds `words`. */
#define REFUSED(call, words) assert_refusal(call, SINTER_INVALID_ARGUMENT, words, #call)

#define RUN_ON(prefix, device, suite, name)         \
    Test(prefix##suite, name) {                     \
        sinter_context *ctx = open_backend(device); \
        suite##_##name(ctx);                        \
        sinter_context_destroy(ctx);                \
    }

#define BACKEND_TEST(suite, name)                    \
    static void suite##_##name(sinter_context *ctx); \
    RUN_ON(cpu_, "cpu:2", suite, name)               \
    RUN_ON(gpu_, "cuda", suite, name)                \
    static void suite##_##name(sinter_context *ctx)

#define GPU_TEST(suite, name)                        \
    static void suite##_##name(sinter_context *ctx); \
    RUN_ON(gpu_, "cuda", suite, name)                \
    static void suite##_##name(sinter_context *ctx)

/* Also on "check", which must accept and refuse what the others do. */
#define VALIDATION_TEST(suite, name)                 \
    static void suite##_##name(sinter_context *ctx); \
    RUN_ON(cpu_check_, "check", suite, name)         \
    BACKEND_TEST(suite, name)

#endif
