/* The same bits on every back end, thread count, alignment and stride. A compensated sum of tame
   data comes out the same in any order, so all data here cancels until only rounding is left. */
#include "tests/reduce/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TILE_BYTES = 4096, SITE_TILE = 128, RIVALS = 3 };

/* What the back end under test is held against. */
static void open_rivals(sinter_context *rivals[RIVALS]) {
    rivals[0] = open_backend("cpu:7");
    rivals[1] = open_backend("cpu:2");
    rivals[2] = open_backend("cpu:1");
}

static void close_rivals(sinter_context *rivals[RIVALS]) {
    for (int i = 0; i < RIVALS; ++i)
        sinter_context_destroy(rivals[i]);
}

static uint64_t hash_of(sinter_context *ctx, trial run, uint64_t hash) {
    run.cancels = true;
    trial_run(ctx, &run);
    hash = trial_hash(&run, hash);
    trial_free(&run);
    return hash;
}

/* Every layout here, against dense vectors on each rival. */
static void assert_same_bits(sinter_context *ctx, sinter_context *rivals[RIVALS], trial run) {
    const uint64_t expected = hash_of(rivals[0], run, 0);
    for (int i = 1; i < RIVALS; ++i)
        REQUIRE(hash_of(rivals[i], run, 0) == expected, "%s on %s", trial_name(&run),
                sinter_context_device(rivals[i]));
    for (run.layout = DENSE; run.layout < TRIAL_LAYOUTS; ++run.layout) {
        run.on_device = run.layout % 2;
        REQUIRE(hash_of(ctx, run, 0) == expected, "%s", trial_name(&run));
    }
}

BACKEND_TEST(same_bits, for_every_functor_and_layout) {
    sinter_context *rivals[RIVALS];
    open_rivals(rivals);
    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            assert_same_bits(ctx, rivals,
                             (trial){.row = row, .dtype = dtype, .length = 6006, .site = 1});
        }
    }
    close_rivals(rivals);
}

BACKEND_TEST(same_bits, for_every_layout_around_the_first_tiles) {
    sinter_context *rivals[RIVALS];
    open_rivals(rivals);
    const functor_row *update = functor_named("axpy_cdot"),
                      *quark = functor_named("xpy_heavy_quark_residual");
    FOR_EACH_FLOAT_TYPE(dtype) {
        const int64_t tile = TILE_BYTES / (int64_t)sinter_dtype_size(dtype);
        for (int64_t off = -1; off <= 1; ++off) {
            for (int64_t eighths = 1; eighths <= 80; eighths += eighths < 8 ? eighths : 8)
                assert_same_bits(ctx, rivals,
                                 (trial){.row = update,
                                         .dtype = dtype,
                                         .length = eighths * tile / 8 + off,
                                         .site = 1});
            assert_same_bits(
                ctx, rivals,
                (trial){.row = update, .dtype = dtype, .length = 64 * tile + off, .site = 1});
            for (int64_t site = 3; site <= 12; site *= 2)
                for (int64_t tiles = 1; tiles <= 16; tiles *= 2)
                    assert_same_bits(ctx, rivals,
                                     (trial){.row = quark,
                                             .dtype = dtype,
                                             .length = (tiles * SITE_TILE + off) * site,
                                             .site = site});
        }
    }
    close_rivals(rivals);
}

/* Long vectors that repeat a random stretch, in the test's context and in host memory. */
typedef struct long_vector {
    sinter_tensor own, host;
} long_vector;

static long_vector make_long_vector(sinter_context *ctx, sinter_dtype dtype, int64_t length,
                                    int64_t period) {
    const size_t size = sinter_dtype_size(dtype), stretch = (size_t)period * size,
                 bytes = (size_t)length * size;
    char *data = must_allocate(length + period, size);
    random_source random = {(uint64_t)period};
    for (size_t at = 0; at < stretch; at += size)
        store_number(dtype, random_number(&random, dtype, 25), data + at);
    for (size_t at = stretch; at < bytes; at += stretch)
        memcpy(data + at, data, stretch);
    long_vector vector = {.host = sinter_vector(data, dtype, length)};
    vector.own = vector.host;
    if (is_gpu(ctx)) {
        OK(sinter_tensor_alloc(ctx, dtype, 1, &length, &vector.own));
        OK(sinter_upload(ctx, data, &vector.own));
    }
    return vector;
}

static void set_element(sinter_context *ctx, long_vector *vector, int index, double value) {
    const sinter_dtype dtype = vector->host.dtype;
    const size_t at = (size_t)index * sinter_dtype_size(dtype);
    store_number(dtype, value, (char *)vector->host.data + at);
    sinter_tensor element = sinter_vector((char *)vector->own.data + at, dtype, 1);
    OK(sinter_fill(ctx, sinter_real(value), &element));
}

/* Sets x's first elements against the dot, until the result is made of the error term's
   last bits. */
static uint64_t assert_same_dot(sinter_context *ctx, sinter_context *rivals[RIVALS], long_vector *x,
                                long_vector *y, int64_t length, uint64_t hash) {
    const int rounds = epsilon_of(x->own.dtype) > 1e-10 ? 3 : 1;
    x->own.shape[0] = x->host.shape[0] = y->own.shape[0] = y->host.shape[0] = length;
    for (int i = 0; i < rounds; ++i) {
        set_element(ctx, x, i, 0);
        set_element(ctx, y, i, 1);
    }
    double got, expected;
    for (int i = 0; i < rounds; ++i) {
        OK(sinter_dot(ctx, &x->own, &y->own, &got));
        set_element(ctx, x, i, -got);
    }
    OK(sinter_dot(ctx, &x->own, &y->own, &got));
    for (int i = 0; i < RIVALS; ++i) {
        OK(sinter_dot(rivals[i], &x->host, &y->host, &expected));
        REQUIRE(got == expected, "%s, length %" PRId64 ": %a, but %a on %s",
                sinter_dtype_name(x->own.dtype), length, got, expected,
                sinter_context_device(rivals[i]));
    }
    return hash_bytes(hash, &got, sizeof got);
}

/* The dealing of tiles changes only where their count passes a power of two. */
BACKEND_TEST(same_bits, around_every_change_of_dealing) {
    sinter_context *rivals[RIVALS];
    open_rivals(rivals);
    uint64_t hash = 0;
    FOR_EACH_FLOAT_TYPE(dtype) {
        const int64_t tile = TILE_BYTES / (int64_t)sinter_dtype_size(dtype);
        const int64_t most = dtype == SINTER_F64 ? 1 << 17 : 1 << 12;
        long_vector x = make_long_vector(ctx, dtype, most * tile + 1, 10007);
        long_vector y = make_long_vector(ctx, dtype, most * tile + 1, 9973);
        for (int64_t tiles = 1; tiles <= most; tiles *= 2)
            for (int64_t off = -1; off <= 1; ++off)
                hash = assert_same_dot(ctx, rivals, &x, &y, tiles * tile + off, hash);
        free(x.host.data);
        free(y.host.data);
    }
    close_rivals(rivals);
    cr_assert_eq(hash, UINT64_C(0xa368417cb3ac11f7), "the order of additions changed: %#" PRIx64,
                 hash);
}

/* The oracle tests say that these results are right. This says that they have not moved. */
BACKEND_TEST(same_bits, as_recorded) {
    uint64_t hash = 0;
    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            hash = hash_of(ctx, (trial){.row = row, .dtype = dtype, .length = 12012, .site = 12},
                           hash);
        }
    }
    cr_assert_eq(hash, UINT64_C(0x1bcab3487761e748), "results changed: %#" PRIx64, hash);
}
