/* Vectors with types of their own, the element's index, and inputs that broadcast. */
#include "tests/support/operand.h"

#include <math.h>
#include <string.h>

// clang-format off
SINTER_FUNCTOR(to_narrow, reads((F32) x),
    writes((F16) f16, (BF16) bf16, (I8) i8, (U8) u8, (I16) i16, (U16) u16),
    op(f16 = bf16 = i8 = u8 = i16 = u16 = x;))

SINTER_FUNCTOR(from_narrow, reads((F16) f16, (BF16) bf16, (I8) i8, (U8) u8, (I16) i16, (U16) u16),
    writes((F32) a, (F32) b, (F32) c, (F32) d, (F32) e, (F32) f),
    op(a = f16; b = bf16; c = i8; d = u8; e = i16; f = u16;))

SINTER_FUNCTOR(accumulate, types(F16, F32), reads(x, (I32) mask), updates((F64) total_),
    writes((I64) place), index(i), sums(taken),
    op(place = mask & 4 ? i : -i;
       if (mask & 4) { total_ += x; add_value(taken, 1); }))

SINTER_FUNCTOR(number_sites, types(F32), sites(n), index(i), reads(x), writes((U8) q), sums(places),
    op(q = x; add_value(places, (double)i);))

SINTER_FUNCTOR(number_plain_sites, types(F32), sites(n), index(i), writes(y), op(y = (real)i;))

SINTER_FUNCTOR(shift_and_scale, types(F16, F32), reads(x, bias, scale), writes(y),
    op(y = (x + bias) * scale;))
// clang-format on

enum { NARROW_TYPES = 6, PATTERNS = 1 << 16 };
static const sinter_dtype narrow_types[NARROW_TYPES] = {SINTER_F16, SINTER_BF16, SINTER_I8,
                                                        SINTER_U8,  SINTER_I16,  SINTER_U16};

static double value_of(sinter_dtype dtype, const void *elements, int64_t i) {
    const char *element = (const char *)elements + (size_t)i * sinter_dtype_size(dtype);
    return dtype == SINTER_U16 ? *(const uint16_t *)element : load_value(dtype, element);
}

static double rounded_to(sinter_dtype dtype, double value) {
    uint16_t element;
    if (dtype >= SINTER_F16) {
        store_float(dtype, value, &element);
        return load_float(dtype, &element);
    }
    const bool is_u16 = dtype == SINTER_U16;
    const double low = is_u16 ? 0 : lowest_of(dtype),
                 high = is_u16 ? UINT16_MAX : highest_of(dtype);
    return isnan(value) ? 0 : (double)(int)fmin(fmax(nearbyint(value), low), high);
}

static bool same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

BACKEND_TEST(formats, every_narrow_value_is_read_exactly) {
    uint16_t *patterns = must_allocate(PATTERNS, sizeof *patterns);
    float *got = must_allocate(PATTERNS, sizeof *got);
    for (int i = 0; i < PATTERNS; ++i)
        patterns[i] = (uint16_t)i;
    placed in[NARROW_TYPES], out[NARROW_TYPES];
    const sinter_tensor *vectors[2 * NARROW_TYPES];
    for (int t = 0; t < NARROW_TYPES; ++t) {
        in[t] = place_raw(ctx, narrow_types[t], dense(PATTERNS), patterns);
        out[t] = place_raw(ctx, SINTER_F32, dense(PATTERNS), NULL);
        vectors[t] = &in[t].view;
        vectors[NARROW_TYPES + t] = &out[t].view;
    }
    OK(sinter_functor_run(ctx, &from_narrow_functor, 1, NULL, vectors, NULL));
    for (int t = 0; t < NARROW_TYPES; ++t) {
        fetch_raw(&out[t], got);
        for (int i = 0; i < PATTERNS; ++i)
            REQUIRE(same(got[i], value_of(narrow_types[t], patterns, i)), "%s %#x is read as %a",
                    sinter_dtype_name(narrow_types[t]), i, got[i]);
    }
    free(patterns);
    free(got);
}

/* Any bits, or a tie of one of the formats, or a neighbour of that. */
static float telling_float(random_source *random) {
    static const int kept_bits[] = {16, 13, 14, 15, 18, 22};
    uint32_t bits = (uint32_t)random_bits(random);
    float value =
        (float)integer_between(random, -70000, 70000) / (one_in(random, 2) ? 2.0F : 512.0F);
    if (one_in(random, 3))
        return value;
    if (one_in(random, 2)) /* within F16's range, or just outside */
        bits = (bits & 0x807fffff) | (uint32_t)integer_between(random, 100, 144) << 23;
    const int dropped = ONE_OF(random, kept_bits);
    bits =
        (bits >> dropped << dropped | 1U << (dropped - 1)) + (uint32_t)random_below(random, 3) - 1;
    memcpy(&value, &bits, sizeof value);
    return value;
}

BACKEND_TEST(formats, narrow_outputs_round_to_even_and_integers_saturate) {
    enum { COUNT = 30001 };
    static float x[COUNT] = {0,          -0.0F,  NAN,      INFINITY,        -INFINITY,
                             65519.996F, 65520,  0x1p-25F, 0x1.000002p-25F, 0x1.ffcp-15F,
                             3.4e38F,    127.5F, -128.5F,  255.5F};
    static uint16_t got[COUNT];
    random_source random = {3};
    for (int i = 14; i < COUNT; ++i)
        x[i] = telling_float(&random);
    const placed in = place_raw(ctx, SINTER_F32, dense(COUNT), x);
    for (int layout = 0; layout < 3; ++layout) {
        placed out[NARROW_TYPES];
        const sinter_tensor *vectors[1 + NARROW_TYPES] = {&in.view};
        for (int t = 0; t < NARROW_TYPES; ++t) {
            out[t] =
                place_raw(ctx, narrow_types[t], spaced(COUNT, layout < 2 ? 1 : -2, layout), NULL);
            vectors[1 + t] = &out[t].view;
        }
        OK(sinter_functor_run(ctx, &to_narrow_functor, 1, NULL, vectors, NULL));
        for (int t = 0; t < NARROW_TYPES; ++t) {
            const sinter_dtype dtype = narrow_types[t];
            fetch_raw(&out[t], got);
            for (int i = 0; i < COUNT; ++i)
                REQUIRE(same(value_of(dtype, got, i), rounded_to(dtype, x[i])), "%a is %a in %s",
                        x[i], value_of(dtype, got, i), sinter_dtype_name(dtype));
            cr_assert(dtype < SINTER_F16 || got[2] == 0x7fff, "NaN has one pattern");
        }
    }
}

static operand integers(sinter_context *ctx, random_source *random, sinter_dtype dtype, int rank,
                        const int64_t *shape, bool is_source) {
    const arrangement where = any_layout(random, dtype, rank, shape, rank - 1, is_source);
    double *values = values_for(&where);
    for (int64_t i = 0; i < element_count(&where.view); ++i)
        values[i] = integer_between(random, -20, 20);
    return operand_of(ctx, dtype, where, values);
}

BACKEND_TEST(formats, mix_in_one_call_that_knows_its_index) {
    random_source random = {8};
    for (int round = 0; round < 60; ++round) {
        int64_t shape[SINTER_MAX_RANK];
        const int rank = random_shape(&random, 3, 1 + random_below(&random, 5000), shape);
        operand x = integers(ctx, &random, round % 2 ? SINTER_F16 : SINTER_F32, rank, shape, true);
        operand mask = integers(ctx, &random, SINTER_I32, rank, shape, true);
        operand total = integers(ctx, &random, SINTER_F64, rank, shape, false);
        placed places = any_output(ctx, &random, SINTER_I64, rank, shape);
        int64_t *wanted = must_allocate(places.count, sizeof *wanted);
        double taken, count = 0;
        OK(accumulate(ctx, view_of(&x), view_of(&mask), &total.at.view, &places.view, &taken));
        for (int64_t i = 0; i < places.count; ++i) {
            const bool is_taken = (int)mask.values[i] & 4;
            wanted[i] = is_taken ? i : -i;
            total.values[i] += is_taken ? x.values[i] : 0;
            count += is_taken;
        }
        cr_assert_eq(taken, count);
        require_elements(&places, wanted, "place");
        require_values(&total.at, total.values, "total");
        free(wanted);
        free(total.values);
        operand_free(&x);
        operand_free(&mask);
    }
}

BACKEND_TEST(formats, sites_have_them_and_the_index_too) {
    enum { COUNT = 3 * 1500 };
    static double wanted[COUNT];
    for (int64_t site = 1; site <= 1500; site = site < 3 ? 3 : site * 500) {
        placed y = place_raw(ctx, SINTER_F32, dense(COUNT), NULL);
        placed q = place_raw(ctx, SINTER_U8, dense(COUNT), NULL);
        double places;
        OK(number_plain_sites(ctx, site, &y.view));
        OK(number_sites(ctx, site, &y.view, &q.view, &places));
        cr_assert_eq(places, COUNT * (COUNT - 1.0) / 2);
        for (int i = 0; i < COUNT; ++i)
            wanted[i] = i;
        require_values(&y, wanted, "y");
        for (int i = 255; i < COUNT; ++i)
            wanted[i] = 255;
        require_values(&q, wanted, "q");
    }
}

BACKEND_TEST(formats, inputs_broadcast_as_in_numpy) {
    static const int64_t widths[] = {1, 3, 4, 6, 64, 131, 1536};
    random_source random = {11};
    for (int round = 0; round < 6 * (int)COUNT_OF(widths); ++round) {
        const sinter_dtype dtype = round % 2 ? SINTER_F16 : SINTER_F32;
        const int64_t m = 1 + random_below(&random, 9), n = widths[round / 6], shape[] = {2, m, n};
        operand x = integers(ctx, &random, dtype, 3, shape, true);
        operand bias = integers(ctx, &random, dtype, 1, &n, true);
        operand scale = integers(ctx, &random, dtype, 2, (int64_t[]){m, 1}, true);
        placed y = any_output(ctx, &random, dtype, 3, shape);
        OK(shift_and_scale(ctx, view_of(&x), view_of(&bias), view_of(&scale), &y.view));
        for (int64_t i = 0; i < y.count; ++i)
            x.values[i] = (x.values[i] + bias.values[i % n]) * scale.values[i / n % m];
        require_values(&y, x.values, "y");
        operand_free(&x);
        operand_free(&bias);
        operand_free(&scale);
    }
}

VALIDATION_TEST(formats, a_wrong_type_or_shape_is_named) {
    sinter_tensor x, y, q;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){3, 4}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){3, 4}, &y));
    OK(sinter_tensor_alloc(ctx, SINTER_I8, 2, (int64_t[]){3, 4}, &q));
    const sinter_tensor three = sinter_vector(x.data, SINTER_F32, 3),
                        own_row = sinter_vector(y.data, SINTER_F32, 4);
    sinter_tensor over_x = sinter_matrix(x.data, SINTER_U8, 3, 4, 4, 1);
    double result;
    REFUSED(number_sites(ctx, 1, &x, &q, &result), "q is I8, but the functor declares it as U8");
    REFUSED(number_sites(ctx, 1, &x, &over_x, &result), "q is written, but overlaps x");
    REFUSED(shift_and_scale(ctx, &x, &three, &x, &y), "bias is [3] but y is [3, 4]");
    REFUSED(shift_and_scale(ctx, &x, &own_row, &x, &y), "y is written, but overlaps bias");
}
