/* Block calls have the bits of cdot and axpy, pair by pair, which test_oracle.c holds against exact
   sums. Those run on the CPU here, whatever the back end under test. */
#include "tests/support/placed.h"

#include <inttypes.h>
#include <string.h>

enum { MOST = 40 };

typedef struct block_case {
    sinter_dtype dtype;
    int nx, ny, parts;
    arrangement where;
    bool on_device;
} block_case;

typedef struct block {
    placed data[MOST];
    sinter_tensor views[MOST];
} block;

/* Dots of an x with a y cancel down to rounding noise, so the order of additions shows. */
static void place_block(sinter_context *ctx, const block_case *c, block *vectors) {
    const int64_t length = c->where.view.shape[0];
    random_source random = {(uint64_t)length};
    for (int v = 0; v < c->nx + c->ny; ++v) {
        number *values = random_numbers(&random, c->dtype, 25, length);
        for (int64_t i = 0; i < length / 2; ++i)
            values[length - 1 - i] = v < c->nx ? values[i] : -values[i];
        if (length % 2)
            values[length / 2] = 0x1p-60;
        vectors->data[v] = place(ctx, c->dtype, c->where, values);
        vectors->views[v] = vectors->data[v].view;
        free(values);
    }
}

#define REQUIRE_IN(c, condition, what)                                     \
    REQUIRE(condition, "%s: %s, %d x %d, %d parts, length %" PRId64, what, \
            sinter_dtype_name((c)->dtype), (c)->nx, (c)->ny, (c)->parts, (c)->where.view.shape[0])

static void assert_dots(sinter_context *ctx, sinter_context *cpu, const block_case *c,
                        const block *own, const block *plain) {
    const int count = c->nx * c->ny * c->parts;
    double got[MOST * MOST], expected[MOST * MOST];
    placed result = place_doubles(ctx, count, NULL);
    OK((c->parts == 2 ? sinter_block_cdot : sinter_block_dot)(
        ctx, c->nx, c->ny, own->views, own->views + c->nx, c->on_device ? result.view.data : got));
    if (c->on_device)
        fetch_raw(&result, got);
    for (int pair = 0; pair < c->nx * c->ny; ++pair)
        OK(sinter_cdot(cpu, &plain->views[pair / c->ny], &plain->views[c->nx + pair % c->ny],
                       expected + pair * c->parts));
    REQUIRE_IN(c,
               hash_bytes(0, got, (size_t)count * 8) == hash_bytes(0, expected, (size_t)count * 8),
               "dot");
    discard(&result);
}

static void assert_updates(sinter_context *ctx, sinter_context *cpu, const block_case *c,
                           block *own, block *plain) {
    const bool is_complex = c->parts == 2 && is_complex_type(c->dtype);
    const int count = c->nx * c->ny * (1 + is_complex);
    double a[MOST * MOST] = {0};
    random_source random = {9};
    for (int k = 0; k <= count; ++k) /* the last is alpha */
        a[k] = creal(random_number(&random, SINTER_F64, 1));
    placed stored = place_doubles(ctx, count + 1, a);
    const double *given = c->on_device ? stored.view.data : a;
    OK((is_complex ? sinter_block_caxpy : sinter_block_axpy)(
        ctx, c->nx, c->ny,
        c->on_device ? sinter_neg(sinter_real_at(given + count)) : sinter_real(-a[count]), given,
        own->views, own->views + c->nx));
    for (int pair = 0; pair < c->nx * c->ny; ++pair) {
        const sinter_scalar factor =
            is_complex ? sinter_complex(-a[count] * a[2 * pair], -a[count] * a[2 * pair + 1])
                       : sinter_real(-a[count] * a[pair]);
        OK(sinter_axpy(cpu, factor, &plain->views[pair / c->ny],
                       &plain->views[c->nx + pair % c->ny]));
    }
    for (int v = 0; v < c->nx + c->ny; ++v) {
        number *got = fetch(&own->data[v]), *expected = fetch(&plain->data[v]);
        for (int64_t i = 0; i < own->data[v].count; ++i)
            REQUIRE_IN(c, got[i] == expected[i], "axpy");
        free(got);
        free(expected);
        discard(&own->data[v]);
        discard(&plain->data[v]);
    }
    discard(&stored);
}

static void assert_block(sinter_context *ctx, sinter_context *cpu, block_case c) {
    static block own, plain;
    place_block(ctx, &c, &own);
    place_block(cpu, &c, &plain);
    assert_dots(ctx, cpu, &c, &own, &plain);
    assert_updates(ctx, cpu, &c, &own, &plain);
}

BACKEND_TEST(blocks, every_shape_of_tile) {
    static const int shapes[][2] = {{1, 1},  {3, 1},  {7, 1}, {16, 1}, {33, 1}, {1, 3},
                                    {1, 16}, {1, 19}, {4, 4}, {2, 3},  {9, 6}};
    sinter_context *cpu = open_backend("cpu:1");
    random_source random = {5};
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t s = 0; s < COUNT_OF(shapes); ++s)
            for (int parts = 1; parts <= 2; ++parts) {
                const int64_t length = random_below(&random, random_below(&random, 3) ? 9000 : 600);
                assert_block(ctx, cpu,
                             (block_case){dtype, shapes[s][0], shapes[s][1], parts,
                                          spaced(length, 1, !random_below(&random, 3)),
                                          random_below(&random, 2)});
            }
    }
    sinter_context_destroy(cpu);
}

BACKEND_TEST(blocks, empty_strided_and_long_vectors) {
    sinter_context *cpu = open_backend("cpu:2");
    FOR_EACH_FLOAT_TYPE(dtype) {
        const int64_t tile = 4096 / (int64_t)sinter_dtype_size(dtype);
        assert_block(ctx, cpu, (block_case){dtype, 2, 3, 2, dense(0), dtype % 2});
        assert_block(ctx, cpu, (block_case){dtype, 3, 2, 2, spaced(3001, -2, 0), dtype % 2});
        assert_block(ctx, cpu, (block_case){dtype, 2, 1, 1, spaced(3001, 3, 0), !(dtype % 2)});
        assert_block(ctx, cpu, (block_case){dtype, 2, 1, 2, dense(300 * tile + 1), true});
    }
    /* Each of a GPU's blocks runs three of the order's, of eight tiles each. */
    assert_block(ctx, cpu, (block_case){SINTER_C128, 2, 2, 2, dense(4200 * 256 + 1), false});
    sinter_context_destroy(cpu);
}

BACKEND_TEST(blocks, worked_values) {
    placed data = place_doubles(ctx, 6, (double[]){1, 0, 1, 1, 3, INFINITY});
    sinter_tensor v[3];
    for (int i = 0; i < 3; ++i)
        v[i] = sinter_vector((double *)data.view.data + 2 * i, SINTER_F64, 2);
    double gram[6], after[6];
    OK(sinter_block_dot(ctx, 2, 3, v, v, gram));
    cr_assert(gram[0] == 1 && gram[1] == 1 && isnan(gram[2]));
    cr_assert(gram[3] == 1 && gram[4] == 2 && gram[5] == INFINITY);
    OK(sinter_block_axpy(ctx, 1, 2, sinter_real(-1), (double[]){1, 2}, v, v + 1));
    fetch_raw(&data, after);
    cr_assert(after[2] == 0 && after[3] == 1 && after[4] == 1 && after[5] == INFINITY);
}

VALIDATION_TEST(blocks, bad_input) {
    placed data = place_doubles(ctx, 40, NULL);
    double *base = data.view.data, out[24];
    sinter_tensor v[12];
    for (int i = 0; i < 12; ++i)
        v[i] = sinter_vector(base + 3 * i, SINTER_F64, 3);
    const sinter_scalar one = sinter_real(1), at = sinter_real_at(base + 39),
                        square = sinter_mul(at, at);
    REFUSED(sinter_block_dot(ctx, -1, 1, v, v, out), "sinter_block_dot: nx is -1");
    REFUSED(sinter_block_dot(ctx, 1, SINTER_MAX_BLOCK + 1, v, v, out),
            "ny is 1025, but must be 0 to 1024");
    REFUSED(sinter_block_dot(ctx, 1, 1, v, NULL, out), "y is NULL");
    REFUSED(sinter_block_cdot(ctx, 1, 2, v + 1, v + 2, base), "result overlaps x[0]");
    sinter_tensor shifted = sinter_vector(base + 4, SINTER_F64, 3);
    REFUSED(sinter_block_axpy(ctx, 2, 1, one, out, v, &shifted),
            "y[0] is written, but overlaps x[1]");
    REFUSED(sinter_block_axpy(ctx, 2, 1, one, base + 8, v, v + 3),
            "y[0] is written, but overlaps a");
    REFUSED(sinter_block_axpy(ctx, 1, 1, sinter_real_at(base), out, v + 1, v), "the scalar alpha");
    REFUSED(sinter_block_axpy(ctx, 1, 1, sinter_mul(square, square), out, v, v + 1), "more than 3");
    REFUSED(sinter_block_caxpy(ctx, 1, 1, one, out, v, v + 1), "a is complex but x[0] is F64");
    v[11].shape[0] = 2;
    REFUSED(sinter_block_dot(ctx, 1, 12, v, v, out), "x[0] is [3] but y[11] is [2]");
    v[2] = v[1];
    REFUSED(sinter_block_axpy(ctx, 1, 2, one, out, v, v + 1), "y[1] is written, but overlaps y[0]");
    OK(sinter_block_dot(ctx, 0, 3, NULL, v, NULL));
    OK(sinter_block_axpy(ctx, 0, 1, one, NULL, NULL, v));
}
