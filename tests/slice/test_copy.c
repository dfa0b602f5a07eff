#include "tests/reference/slices.h"
#include "tests/support/layouts.h"
#include "tests/support/operand.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The source is read back first, because it may repeat elements. */
static void assert_copy(sinter_context *ctx, placed from, placed to, int round) {
    const size_t size = sinter_dtype_size(to.view.dtype);
    char *source = must_allocate(from.count, sinter_dtype_size(from.view.dtype));
    char *wanted = must_allocate(to.count, size), *got = must_allocate(to.count, size);
    const sinter_memory_usage before = usage_of(ctx);
    fetch_raw(&from, source);
    for (size_t i = 0; i < (size_t)to.count; ++i)
        convert_element(from.view.dtype, source + i * sinter_dtype_size(from.view.dtype),
                        to.view.dtype, wanted + i * size);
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

/* Two matrices, whose sides lie on and around the edges of a GPU's tiles. Each side has its own
   padding and its own shift, so rows and columns begin anywhere in a word and in a sector. */
static void copy_transposed(sinter_context *ctx, random_source *random, sinter_dtype from,
                            sinter_dtype to, int round) {
    static const int64_t sides[] = {225, 256, 321, 353, 373, 449};
    const int64_t shape[] = {2, ONE_OF(random, sides), ONE_OF(random, sides)};
    arrangement views[2];
    for (int side = 0; side < 2; ++side) {
        const bool is_aligned = round >> side & 1;
        const int64_t length = shape[1 + side], sign = one_in(random, 4) ? -1 : 1;
        const int64_t pitch =
            is_aligned ? (length + 31) / 32 * 32 : length + random_below(random, 3);
        views[side] = row_major(3, shape);
        views[side].view.strides[0] = pitch * shape[2 - side];
        views[side].view.strides[1 + side] = 1;
        views[side].view.strides[2 - side] = sign * pitch;
        views[side].shift = is_aligned ? 0 : (int)random_below(random, 4);
    }
    assert_copy(ctx, place_noise(ctx, random, from, views[0]), place_raw(ctx, to, views[1], NULL),
                round);
}

BACKEND_TEST(copy, transposes_at_any_alignment) {
    static const sinter_dtype types[] = {SINTER_U8, SINTER_I16, SINTER_F32, SINTER_F64};
    random_source random = {61};
    for (int round = 0; round < 32; ++round)
        copy_transposed(ctx, &random, types[round / 8], types[round / 8], round);
}

BACKEND_TEST(copy, transposes_and_converts) {
    random_source random = {62};
    for (sinter_dtype from = SINTER_F16; from <= SINTER_F64; ++from)
        for (sinter_dtype to = SINTER_F16; to <= SINTER_F64; ++to)
            for (int round = 0; round < 4 && to != from; round += 3)
                copy_transposed(ctx, &random, from, to, round);
}

/* Rows and columns of several axes each. */
BACKEND_TEST(copy, transposes_short_axes_together) {
    static const sinter_dtype types[] = {SINTER_U8, SINTER_F16, SINTER_F32};
    random_source random = {63};
    for (int round = 0; round < 6; ++round) {
        const arrangement target = row_major(6, (int64_t[]){7, 5, 7 + round % 2, 3, 9, 13});
        arrangement source = target;
        for (int64_t axis = 0, stride = 1; axis < 6; stride *= source.view.shape[axis++])
            source.view.strides[axis] = stride;
        assert_copy(ctx, place_noise(ctx, &random, types[round / 2], source),
                    place_raw(ctx, types[round / 2], target, NULL), round);
    }
}

/* There are no guard bytes, so a memory checker sees a word that reaches past the source. */
BACKEND_TEST(copy, transposes_to_the_end_of_an_allocation) {
    enum { ROWS = 223, COLUMNS = 247 };
    random_source random = {64};
    uint8_t *bytes = random_bytes(&random, ROWS * COLUMNS), *got = must_allocate(ROWS * COLUMNS, 1);
    sinter_tensor from, to;
    OK(sinter_tensor_alloc(ctx, SINTER_U8, 2, (int64_t[]){ROWS, COLUMNS}, &from));
    OK(sinter_tensor_alloc(ctx, SINTER_U8, 2, (int64_t[]){COLUMNS, ROWS}, &to));
    OK(sinter_upload(ctx, bytes, &from));
    const sinter_tensor turned = sinter_matrix(from.data, SINTER_U8, COLUMNS, ROWS, 1, COLUMNS);
    OK(sinter_copy(ctx, &turned, &to));
    OK(sinter_download(ctx, &to, got));
    for (int i = 0; i < ROWS * COLUMNS; ++i)
        REQUIRE(got[i] == bytes[i % ROWS * COLUMNS + i / ROWS], "element %d", i);
    OK(sinter_tensor_free(ctx, &from));
    OK(sinter_tensor_free(ctx, &to));
    free(bytes);
    free(got);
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

static bool is_promotion(sinter_dtype from, sinter_dtype to) {
    return from < SINTER_F16 ? to >= SINTER_F16 : !is_complex_type(from) && is_complex_type(to);
}

/* The dense views take each alignment that changes a GPU's loads or stores. */
BACKEND_TEST(copy, promotes_any_view) {
    random_source random = {58};
    for (sinter_dtype from = SINTER_I8; from <= SINTER_F64; ++from)
        for (sinter_dtype to = SINTER_F16; to <= SINTER_C128; ++to)
            for (int round = 0; round < 4 && is_promotion(from, to); ++round) {
                copy_random_views(ctx, &random, from, to, 1 + random_below(&random, 3000), round);
                assert_copy(ctx, place_noise(ctx, &random, from, spaced(1100, 1, round % 2)),
                            place_raw(ctx, to, spaced(1100, 1, round / 2), NULL), round);
            }
}

/* Integers of every length that are ties of each type, or miss one by a single bit anywhere below.
   A conversion that rounds twice loses that bit. */
BACKEND_TEST(copy, promotes_integers_with_one_rounding) {
    enum { COUNT = 1 << 14 };
    static const int digits[] = {11, 8, 24, 53, 24, 53};
    random_source random = {59};
    char *integers = must_allocate(COUNT, sizeof(uint64_t));
    for (sinter_dtype from = SINTER_I8; from <= SINTER_U64; ++from)
        for (sinter_dtype to = SINTER_F16; to <= SINTER_C128; ++to) {
            const size_t size = sinter_dtype_size(from);
            for (size_t i = 0; i < COUNT; ++i) {
                const int length = 1 + (int)random_below(&random, 8 * (int64_t)size);
                const int half = length - digits[to - SINTER_F16] - 1;
                const uint64_t noise = i % 5 ? random_bits(&random) : i % 2 ? UINT64_MAX : 0;
                uint64_t bits = (noise | UINT64_C(1) << 63) >> (64 - length);
                if (half >= 0 && i % 7 != 0)
                    bits = ((bits >> half | 1) << half) +
                           (uint64_t)(random_below(&random, 3) - 1) *
                               (UINT64_C(1) << random_below(&random, half + 1));
                bits = random_below(&random, 2) ? bits : 0 - bits;
                memcpy(integers + i * size, &bits, size);
            }
            assert_copy(ctx, place_raw(ctx, from, dense(COUNT), integers),
                        place_raw(ctx, to, dense(COUNT), NULL), 0);
        }
    free(integers);
}

BACKEND_TEST(copy, promotes_every_16_bit_pattern) {
    enum { PATTERNS = 1 << 16 };
    static const sinter_dtype types[] = {SINTER_I16, SINTER_U16, SINTER_F16, SINTER_BF16};
    uint16_t *patterns = must_allocate(PATTERNS, sizeof *patterns);
    for (int i = 0; i < PATTERNS; ++i)
        patterns[i] = (uint16_t)i;
    for (size_t t = 0; t < COUNT_OF(types); ++t)
        for (sinter_dtype to = SINTER_F16; to <= SINTER_C128; ++to)
            if (is_promotion(types[t], to))
                assert_copy(ctx, place_raw(ctx, types[t], dense(PATTERNS), patterns),
                            place_raw(ctx, to, dense(PATTERNS), NULL), 0);
    free(patterns);
}

BACKEND_TEST(copy, converts_the_end_of_a_long_row) {
    static const sinter_dtype pairs[][2] = {{SINTER_U8, SINTER_F32}, {SINTER_F64, SINTER_F32}};
    random_source random = {60};
    for (int p = 0; p < (int)COUNT_OF(pairs); ++p) {
        const arrangement where = row_major(2, (int64_t[]){1025 + 2 * p, 1025});
        assert_copy(ctx, place_noise(ctx, &random, pairs[p][0], where),
                    place_raw(ctx, pairs[p][1], where, NULL), p);
    }
}

VALIDATION_TEST(copy, refuses_only_to_make_integers_or_to_drop_imaginary_parts) {
    sinter_tensor from, to;
    OK(sinter_tensor_alloc(ctx, SINTER_C128, 1, (int64_t[]){0}, &from));
    OK(sinter_tensor_alloc(ctx, SINTER_C128, 1, (int64_t[]){0}, &to));
    for (from.dtype = SINTER_I8; from.dtype <= SINTER_C128; ++from.dtype)
        for (to.dtype = SINTER_I8; to.dtype <= SINTER_C128; ++to.dtype)
            if (to.dtype != from.dtype && to.dtype <= SINTER_U64)
                REFUSED(sinter_copy(ctx, &from, &to), "does not convert to an integer type");
            else if (is_complex_type(from.dtype) && !is_complex_type(to.dtype))
                REFUSED(sinter_copy(ctx, &from, &to), "does not drop an imaginary part");
            else
                OK(sinter_copy(ctx, &from, &to));
}
