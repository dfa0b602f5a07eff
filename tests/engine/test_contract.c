/* The functor contract itself. This program links the library's objects, to reach the engine. */
#include "host/ops/fused.h"
#include "reductions/cpu/loop.h"
#include "tests/support/placed.h"

#include <inttypes.h>
#include <stdlib.h>

#if SINTER_HAS_CUDA
#include "host/cuda/state.h"
extern const reduce_kernels kernels_widest[];
#else
#define kernels_widest NULL
#endif

#define SINTER_FUNCTOR(name, ...)           \
    SINTER_FUNCTOR_HOOKS(name, __VA_ARGS__) \
    SINTER_FUNCTOR_LOOPS(name)              \
    static const sinter_functor name = SINTER_DESCRIPTOR(name, kernels_widest, __VA_ARGS__);
#include "tests/engine/widest.def"

enum { Y = 10, PREFIX = 11 };
enum { COUNT, DOT_RE, DOT_IM, LEAST, MOST, ODD, ENDS, LEAST_END };

static sinter_status run(sinter_context *ctx, const fused_call *call, const int *skip) {
    reduce_plan plan;
    TRY(fused_plan(ctx, call, &plan));
    plan.job.io.skip = skip;
#if SINTER_HAS_CUDA
    if (is_gpu(ctx)) {
        const cuda_state *gpu = ctx->state;
        cr_assert_eq(gpu_preload(kernels_widest[plan.type].staged, gpu->queue.shared_bytes_limit),
                     cudaSuccess);
    }
#endif
    return ctx->backend->reduce(ctx, &plan);
}

static sinter_status call_widest(sinter_context *ctx, const fused_call *call, const int *skip) {
    RETURN_CALL(ctx, run(ctx, call, skip));
}

/* Scalar s is s + 1. */
static void expect(number *const v[SINTER_MAX_VECTORS], int64_t length, int64_t site,
                   double *results) {
    results[LEAST] = results[LEAST_END] = INFINITY;
    results[MOST] = -INFINITY;
    for (int64_t i = 0; i < length; ++i) {
        for (int s = 0; s < SINTER_MAX_SCALARS; ++s)
            v[Y][i] += (s + 1) * v[s][i];
        const number y = v[Y][i] += 8 * v[8][i];
        const number running = v[PREFIX][i] = y + (i % site ? v[PREFIX][i - 1] : 0);
        results[DOT_RE] += creal(conj(v[9][i]) * y);
        results[DOT_IM] += cimag(conj(v[9][i]) * y);
        results[LEAST] = fmin(results[LEAST], creal(y));
        results[MOST] = creal(v[0][i]) > 0 ? fmax(results[MOST], creal(y)) : results[MOST];
        results[ODD] += i % site % 2 ? creal(y) : 0;
        if (i % site == site - 1) {
            results[COUNT] += 1;
            results[ENDS] += 3 * creal(running);
            results[LEAST_END] = fmin(results[LEAST_END], creal(running));
        }
    }
}

static void assert_contract(sinter_context *ctx, sinter_dtype dtype, int64_t site,
                            arrangement where) {
    const int64_t length = where.view.shape[0];
    random_source random = {(uint64_t)length};
    number *values[SINTER_MAX_VECTORS];
    placed data[SINTER_MAX_VECTORS];
    const sinter_tensor *vectors[SINTER_MAX_VECTORS];
    for (int v = 0; v < SINTER_MAX_VECTORS; ++v) {
        values[v] = random_numbers(&random, dtype, 0, length);
        for (int64_t i = 0; i < length; ++i)
            values[v][i] =
                make_number(round(50 * creal(values[v][i])), round(50 * cimag(values[v][i])));
        data[v] = place(ctx, dtype, where, v == PREFIX ? NULL : values[v]);
        vectors[v] = &data[v].view;
    }
    sinter_scalar scalars[SINTER_MAX_SCALARS];
    for (int s = 0; s < SINTER_MAX_SCALARS; ++s)
        scalars[s] = sinter_real(s + 1);

    double got[SINTER_MAX_RESULTS] = {-1}, expected[SINTER_MAX_RESULTS] = {0};
    const fused_call call = {&widest, site, scalars, vectors, got};
    placed flags = place_raw(ctx, SINTER_I32, dense(2), (int[]){1, 0});
    OK(call_widest(ctx, &call, flags.view.data));
    cr_assert_eq(got[0], -1, "a skipped launch gave a result");
    OK(call_widest(ctx, &call, (int *)flags.view.data + 1));

    expect(values, length, site, expected);
    for (int r = 0; r < SINTER_MAX_RESULTS; ++r)
        REQUIRE(got[r] == expected[r], "%s, site %" PRId64 ": result %d is %g, not %g",
                sinter_dtype_name(dtype), site, r, got[r], expected[r]);
    for (int v = 0; v < SINTER_MAX_VECTORS; ++v) {
        number *after = fetch(&data[v]);
        for (int64_t i = 0; i < length; ++i)
            REQUIRE(after[i] == values[v][i], "%s, site %" PRId64 ": vector %d, element %" PRId64,
                    sinter_dtype_name(dtype), site, v, i);
        free(after);
        free(values[v]);
        discard(&data[v]);
    }
}

BACKEND_TEST(contract, holds_at_every_limit) {
    static const int64_t sites[] = {1, 2, 3, 8, 12, 301};
    cr_assert(widest.signature.vectors == 12 && widest.signature.scalars == 8 &&
              widest.signature.results == 8);
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t s = 0; s < COUNT_OF(sites); ++s) {
            const int64_t length = (9000 / sites[s] + 1) * sites[s];
            assert_contract(ctx, dtype, sites[s], dense(length));
            assert_contract(ctx, dtype, sites[s], spaced(length, 1, 1));
            assert_contract(ctx, dtype, sites[s], spaced(length, -2, 0));
        }
    }
}
