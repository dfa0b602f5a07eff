/* functor.user: users' functors against the built-in ones with the same text. functor.start: the
   wall time of a first call, against its limit. */
#include "perf/gpu/timing.h"
#include "perf/workload.h"
#include "tests/reference/folders.h"
#include "tests/reference/twins.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, COMPILE_LIMIT_US = 1000000, CACHED_LIMIT_US = 20000 };

static const char *const names[] = {"axpy_sqnorm", "heavy_quark_residual"};

static void compare(sinter_context *ctx, const char *name, int power) {
    const functor_row twin = twin_of(name), *built_in = functor_named(name);
    const int64_t period = takes_site(built_in) ? 1020 : 1024; /* whole sites */
    const int64_t length = (INT64_C(1) << power) / period * period;
    if (!begin_case("%s f64 %" PRId64, name, length))
        return;
    workload work;
    workload_open(&work, ctx, &twin, SINTER_F64, length, period, rotation_slots(length * 8), false);
    workload_check(&work, workload_call, &work, 0);
    double own[ROUNDS], theirs[ROUNDS];
    for (int round = 0; round < ROUNDS; ++round) {
        work.row = &twin;
        own[round] = rotated_microseconds(ctx, workload_call, &work, work.slots);
        work.row = built_in;
        theirs[round] = rotated_microseconds(ctx, workload_call, &work, work.slots);
    }
    report_case((measurement){median(own, ROUNDS), median(theirs, ROUNDS), "the built-in functor",
                              workload_bytes(&work)});
    workload_close(&work);
}

void bench_functor_user(sinter_context *ctx) {
    static const int powers[] = {10, 20, 26};
    for (size_t n = 0; n < COUNT_OF(names); ++n)
        for (size_t p = 0; p < COUNT_OF(powers); ++p)
            compare(ctx, names[n], powers[p]);
}

/* On a new context, which has no kernel in memory. */
static void time_first_call(const char *device, const char *name, bool is_cached) {
    if (!begin_case("%s, %s", name, is_cached ? "cached" : "compiled"))
        return;
    const functor_row twin = twin_of(name);
    sinter_context *ctx;
    workload work;
    must(sinter_context_create(device, &ctx));
    workload_open(&work, ctx, &twin, SINTER_F64, 1020, 1020, 2, true);
    must(sinter_synchronize(ctx));
    const double start = now_microseconds();
    workload_call(&work, 0);
    const double elapsed = now_microseconds() - start;
    workload_check(&work, workload_call, &work, 1);
    report_case(
        (measurement){elapsed, is_cached ? CACHED_LIMIT_US : COMPILE_LIMIT_US, "the limit", 0});
    sinter_context_destroy(ctx);
}

/* With an empty cache of its own. It runs before functor.user, so its first case loads NVRTC. */
void bench_functor_start(sinter_context *ctx) {
    char cache[] = P_tmpdir "/sinter-perf-XXXXXX";
    if (!mkdtemp(cache))
        give_up("cannot make %s", cache);
    const char *given = getenv("SINTER_CACHE_DIR");
    char *previous = strdup(given ? given : "");
    setenv("SINTER_CACHE_DIR", cache, 1);
    for (size_t n = 0; n < COUNT_OF(names); ++n) {
        time_first_call(sinter_context_device(ctx), names[n], false);
        time_first_call(sinter_context_device(ctx), names[n], true);
    }
    setenv("SINTER_CACHE_DIR", previous ? previous : "", 1);
    free(previous);
    remove_folder(cache);
}
