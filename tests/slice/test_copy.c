#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A complex element is two reals. */
static void convert(sinter_dtype from, const char *source, sinter_dtype to, char *target,
                    int64_t count) {
    const bool is_complex = is_complex_type(from);
    from = is_complex ? from - SINTER_C64 + SINTER_F32 : from;
    to = is_complex ? to - SINTER_C64 + SINTER_F32 : to;
    for (size_t i = 0; i < (size_t)count << is_complex; ++i)
        if (from == to)
            memcpy(target + i * sinter_dtype_size(to), source + i * sinter_dtype_size(to),
                   sinter_dtype_size(to));
        else
            store_float(to, load_float(from, source + i * sinter_dtype_size(from)),
                        target + i * sinter_dtype_size(to));
}

/* The source is read back first, because it may repeat elements. */
static void assert_copy(sinter_context *ctx, placed from, placed to, int round) {
    const size_t size = sinter_dtype_size(to.view.dtype);
    char *source = must_allocate(from.count, sinter_dtype_size(from.view.dtype));
    char *wanted = must_allocate(to.count, size), *got = must_allocate(to.count, size);
    const sinter_memory_usage before = usage_of(ctx);
    fetch_raw(&from, source);
    convert(from.view.dtype, source, to.view.dtype, wanted, to.count);
    OK(sinter_copy(ctx, &from.view, &to.view));
    fetch_raw(&to, got);
    for (int64_t i = 0; i < to.count; ++i)
        REQUIRE(!memcmp(got + (size_t)i * size, wanted + (size_t)i * size, size),
                "round %d, %s to %s: element %" PRId64 " of %" PRId64, round,
                sinter_dtype_name(from.view.dtype), sinter_dtype_name(to.view.dtype), i, to.count);
    REQUIRE(usage_of(ctx).allocations == before.allocations, "it took scratch memory");
    free(source);
    free(wanted);
    free(got);
    discard(&from);
    discard(&to);
}

static placed place_noise(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                          arrangement where) {
    void *noise =
        random_bytes(random, element_count(&where.view) * (int64_t)sinter_dtype_size(dtype));
    const placed data = place_raw(ctx, dtype, where, noise);
    free(noise);
    return data;
}

static void copy_random_views(sinter_context *ctx, random_source *random, sinter_dtype from,
                              sinter_dtype to, int64_t count, int round) {
    int64_t shape[SINTER_MAX_RANK];
    const int rank = random_shape(random, round % 9 ? 4 : SINTER_MAX_RANK, count, shape);
    const placed source = place_noise(ctx, random, from, random_layout(random, rank, shape, true));
    assert_copy(ctx, source, place_raw(ctx, to, random_layout(random, rank, shape, false), NULL),
                round);
}

BACKEND_TEST(copy, moves_any_view_to_any_other) {
    random_source random = {54};
    for (int round = 0; round < 420; ++round) {
        const sinter_dtype dtype =
            round % 3 ? (sinter_dtype)(SINTER_I8 + round % SINTER_C128) : SINTER_U8;
        copy_random_views(ctx, &random, dtype, dtype, 1 + random_below(&random, 40000), round);
    }
}

/* Large enough for the GPU's largest tiles. */
BACKEND_TEST(copy, moves_images_and_matrices) {
    static const struct {
        sinter_dtype dtype;
        int64_t shape[3], strides[3];
    } cases[] = {{SINTER_U8, {1, 1024, 2048}, {0, 1, 1024}},
                 {SINTER_U8, {1, 1021, 1031}, {0, 1, 1021}},
                 {SINTER_U8, {3, 512, 1024}, {1, 3072, 3}},
                 {SINTER_U8, {512, 1024, 3}, {1024, 1, 524288}},
                 {SINTER_U8, {512, 1024, 3}, {3072, 3, -1}},
                 {SINTER_U8, {500, 1010, 3}, {3072, 3, 1}},
                 {SINTER_F16, {4, 2048, 128}, {262144, 1, 2048}},
                 {SINTER_F32, {1, 2048, 256}, {0, 256, -1}},
                 {SINTER_F64, {1, 512, 512}, {0, 1, 512}},
                 {SINTER_C128, {1, 300, 500}, {0, 1, 300}}};
    random_source random = {55};
    for (int c = 0; c < (int)COUNT_OF(cases); ++c) {
        const arrangement target = row_major(3, cases[c].shape);
        arrangement source = target;
        memcpy(source.view.strides, cases[c].strides, sizeof cases[c].strides);
        assert_copy(ctx, place_noise(ctx, &random, cases[c].dtype, source),
                    place_raw(ctx, cases[c].dtype, target, NULL), c);
    }
}

BACKEND_TEST(copy, converts_any_view) {
    random_source random = {56};
    for (int round = 0; round < 120; ++round) {
        const int pair = round % 20;
        const sinter_dtype from =
            (sinter_dtype)(pair < 16 ? SINTER_F16 + pair / 4 : SINTER_C64 + pair / 18);
        const sinter_dtype to =
            (sinter_dtype)(pair < 16 ? SINTER_F16 + pair % 4 : SINTER_C64 + pair % 2);
        copy_random_views(ctx, &random, from, to, 4096, round);
    }
}

/* Every 16-bit value, each tie between two of them, and the doubles and floats on both sides. */
BACKEND_TEST(copy, rounds_once_and_to_even) {
    enum { PATTERNS = 1 << 16, NEARBY = 5 };
    uint16_t *patterns = must_allocate(PATTERNS + 1, sizeof *patterns);
    double *ties = must_allocate(NEARBY * PATTERNS, sizeof *ties);
    float *singles = must_allocate(NEARBY * PATTERNS, sizeof *singles);
    for (int i = 0; i < PATTERNS; ++i)
        patterns[i] = (uint16_t)i;
    for (sinter_dtype half = SINTER_F16; half <= SINTER_BF16; ++half) {
        for (int i = 0; i < NEARBY * PATTERNS; ++i) {
            const uint16_t *below = patterns + i / NEARBY;
            const double low = load_float(half, below), high = load_float(half, below + 1);
            const double tie =
                low + (isinf(high) ? low - load_float(half, below - 1) : high - low) / 2;
            ties[i] =
                tie * (1 + (double[NEARBY]){0, 0x1p-52, -0x1p-52, 0x1p-23, -0x1p-23}[i % NEARBY]);
            singles[i] = (float)ties[i];
        }
        for (sinter_dtype other = SINTER_F16; other <= SINTER_F64; ++other) {
            assert_copy(ctx, place_raw(ctx, half, dense(PATTERNS), patterns),
                        place_raw(ctx, other, dense(PATTERNS), NULL), 0);
            if (other >= SINTER_F32)
                assert_copy(ctx,
                            place_raw(ctx, other, dense(NEARBY * PATTERNS),
                                      other == SINTER_F32 ? (void *)singles : ties),
                            place_raw(ctx, half, dense(NEARBY * PATTERNS), NULL), 1);
        }
    }
    free(patterns);
    free(ties);
    free(singles);
}
