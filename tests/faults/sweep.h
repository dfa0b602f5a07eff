/* Fails each call of some work in turn. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "tests/faults/faults.h"
#include "tests/support/backends.h"

#include <inttypes.h>

/* One try. `victim` is NULL if the work ended before the fault was due. */
typedef struct attempt {
    fault_kind kind;
    int64_t after;
    const char *victim;
} attempt;

#define EXPECT(tried, condition, what)                                                        \
    REQUIRE(condition, "with a fault in call %" PRId64 ", %s: %s (the last error is \"%s\")", \
            (tried)->after, (tried)->victim ? (tried)->victim : "none", what, sinter_last_error())

/* Calls `try_once` with a later fault each time, until none is reached. It must give back all that
   the library took. A pretended GPU is then lost at each call too. */
void sweep(const char *device, void (*try_once)(const char *device, attempt *tried, void *user),
           void *user);

/* Disarms, and checks that a failure has a status and a message that a fault can explain. */
void judge(attempt *tried, sinter_status status);

/* `body` takes the device. */
#if SINTER_HAS_CUDA
#define ON_GPUS(suite, name, body)    \
    Test(cpu_pretend_##suite, name) { \
        pretend_to_have_a_gpu();      \
        body("cuda");                 \
    }                                 \
    Test(gpu_##suite, name) {         \
        body("cuda");                 \
    }
#else
#define ON_GPUS(suite, name, body)
#endif

#define FAULT_TEST(suite, name)                     \
    static void suite##_##name(const char *device); \
    ON_GPUS(suite, name, suite##_##name)            \
    Test(cpu_##suite, name) {                       \
        suite##_##name("cpu:2");                    \
    }                                               \
    static void suite##_##name(const char *device)

#endif
