#include "tests/sundials/operations.h"

#include <stdlib.h>

/* The pool of each kind is the rows of one array, so that a trial takes one copy each way. */
typedef struct pools {
    comparison plan;
    sinter_context *ctx;
    sunrealtype *whole, *part; /* the serial vectors' elements, and room for Sinter's */
    sinter_tensor block;
    trial own, serial, serial_part;
} pools;

static void open_pools(pools *all) {
    const comparison plan = all->plan;
    all->whole = must_allocate(POOL * plan.length, sizeof *all->whole);
    all->part = must_allocate(POOL * plan.count, sizeof *all->part);
    OK(sinter_tensor_alloc(all->ctx, SINTER_SUNREAL, 1, &(int64_t){POOL * plan.count},
                           &all->block));
    for (int v = 0; v < POOL; ++v) {
        sunrealtype *row = all->whole + v * plan.length,
                    *own_row = plan.count ? (sunrealtype *)all->block.data + v * plan.count : NULL;
        all->serial.v[v] = N_VMake_Serial(plan.length, row, sundials());
        all->serial_part.v[v] = N_VMake_Serial(plan.count, row + plan.first, sundials());
        all->own.v[v] = N_VMake_Sinter(all->ctx, plan.count, own_row, sundials());
        REQUIRE(all->own.v[v], "%s", sinter_last_error());
        if (plan.is_unfused)
            OK(N_VEnableFusedOps_Sinter(all->own.v[v], SUNFALSE));
    }
}

static void close_pools(pools *all) {
    for (int v = 0; v < POOL; ++v) {
        N_VDestroy(all->own.v[v]);
        DESTROY(all->serial.v[v], all->serial_part.v[v]);
    }
    OK(sinter_tensor_free(all->ctx, &all->block));
    free(all->whole);
    free(all->part);
}

static sunrealtype serial_element(const pools *all, int64_t at) {
    const comparison plan = all->plan;
    return all->whole[at / plan.count * plan.length + plan.first + at % plan.count];
}

static void fill_pools(pools *all, uint64_t seed) {
    random_source random = {seed};
    for (int64_t at = 0; at < POOL * all->plan.length; ++at)
        all->whole[at] = draw_real(&random);
    for (int64_t at = 0; at < POOL * all->plan.count; ++at)
        all->part[at] = serial_element(all, at);
    OK(sinter_upload(all->ctx, all->part, &all->block));
}

static void run_from(trial *t, const operation *op, uint64_t seed) {
    t->random = (random_source){seed};
    for (int i = 0; i < LONGEST_LIST; ++i)
        t->results[i] = -1234;
    op->run(t);
}

static void compare_once(pools *all, const operation *op, uint64_t seed) {
    trial *oracle = op->is_local ? &all->serial_part : &all->serial;
    fill_pools(all, seed);
    run_from(&all->own, op, ~seed);
    run_from(oracle, op, ~seed);
    OK(sinter_download(all->ctx, &all->block, all->part));
    for (int64_t at = 0; at < POOL * all->plan.count; ++at)
        REQUIRE(is_close(all->part[at], serial_element(all, at), 0),
                "%s, seed %d: element %d of vector %d is %g, not %g", op->name, (int)seed,
                (int)(at % all->plan.count), (int)(at / all->plan.count), all->part[at],
                serial_element(all, at));
    /* Only roots round, and the serial vector's sums of squares in single precision. */
    for (int i = 0; i < LONGEST_LIST; ++i)
        REQUIRE(is_close(all->own.results[i], oracle->results[i], 8 * SUN_UNIT_ROUNDOFF),
                "%s, seed %d: result %d is %.17g, not %.17g", op->name, (int)seed, i,
                all->own.results[i], oracle->results[i]);
}

void compare_with_serial(sinter_context *ctx, comparison plan) {
    pools all = {.plan = plan, .ctx = ctx};
    open_pools(&all);
    uint64_t seed = (uint64_t)plan.length;
    for (const operation *op = operations; op->name; ++op)
        for (int t = 0; t < plan.trials; ++t, ++seed)
            if (!op->is_local || plan.count > 0) /* a serial vector must not be empty */
                compare_once(&all, op, seed);
    for (int v = 0; v < POOL; ++v)
        OK(N_VGetFailure_Sinter(all.own.v[v]));
    close_pools(&all);
}
