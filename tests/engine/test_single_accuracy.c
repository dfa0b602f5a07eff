/* F32 and C64 on Hopper's tensor cores, against sums in F64 and beside cuBLAS. */
#include "tests/engine/forced_plans.h"
#include "tests/support/layouts.h"

#include <math.h>
#include <stdlib.h>

/* c[i][j] is the sum of a[i][k] b[j][k]. With two `parts` the numbers are complex, and `depth`
   counts their parts. */
typedef struct product {
    int rows, columns, depth, parts;
    float *of[TENSORS];
    sinter_tensor tensors[TENSORS];
} product;

typedef float (*generator)(random_source *random, int input, int line, int k);

static product product_open(sinter_context *ctx, int rows, int columns, int depth, int parts,
                            generator draw) {
    product p = {rows, columns, depth, parts, {NULL}, {{0}}};
    const int64_t shapes[TENSORS][2] = {
        {rows, depth / parts}, {columns, depth / parts}, {rows, columns}};
    random_source random = {(uint64_t)depth};
    for (int t = 0; t < TENSORS; ++t) {
        const int64_t count = shapes[t][0] * shapes[t][1] * parts;
        p.of[t] = calloc((size_t)count, sizeof(float));
        for (int64_t i = 0; i < count && t != TENSOR_C; ++i)
            p.of[t][i] = draw(&random, t, (int)(i / depth), (int)(i % depth / parts));
        OK(sinter_tensor_alloc(ctx, parts > 1 ? SINTER_C64 : SINTER_F32, 2, shapes[t],
                               &p.tensors[t]));
        OK(sinter_upload(ctx, p.of[t], &p.tensors[t]));
    }
    return p;
}

static void product_close(sinter_context *ctx, product *p) {
    for (int t = 0; t < TENSORS; ++t) {
        free(p->of[t]);
        OK(sinter_tensor_free(ctx, &p->tensors[t]));
    }
}

static bool multiply(sinter_context *ctx, product *p, strategy_kind kind) {
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction *plan;
    sinter_tensor *t = p->tensors;
    options.workspace_limit = 64 << 20;
    OK(sinter_contraction_create(ctx, &options, "ik,jk->ij", &t[0], &t[1], &t[2], &plan));
    bool can_run;
    OK(strategy_load(ctx, kind, &can_run));
    can_run = can_run && force(ctx, plan, kind);
    if (can_run) {
        OK(sinter_contraction_run(ctx, plan, sinter_real(1), &t[0], &t[1], sinter_real(0), &t[2]));
        OK(sinter_download(ctx, &t[2], p->of[TENSOR_C]));
    }
    sinter_contraction_destroy(plan);
    return can_run;
}

/* One part of an element, and the sum of its terms' magnitudes. */
static double exact_part(const product *p, int64_t index, double *magnitude) {
    const int part = (int)(index % p->parts);
    const float *a = p->of[TENSOR_A] + index / p->parts / p->columns * p->depth;
    const float *b = p->of[TENSOR_B] + index / p->parts % p->columns * p->depth;
    double sum = 0;
    *magnitude = 0;
    for (int k = 0; k < p->depth; ++k) {
        const double term = (double)a[k] * b[k ^ part] * (k % p->parts > part ? -1 : 1);
        sum += term;
        *magnitude += fabs(term);
    }
    return sum;
}

static int64_t part_count(const product *p) {
    return (int64_t)p->rows * p->columns * p->parts;
}

/* The root mean square, in units of the magnitudes. */
static double error_of(const product *p) {
    enum { SAMPLES = 4000 };
    random_source random = {90};
    double squares = 0, magnitude;
    for (int s = 0; s < SAMPLES; ++s) {
        const int64_t index = random_below(&random, part_count(p));
        const double error = p->of[TENSOR_C][index] - exact_part(p, index, &magnitude);
        squares += pow(error / magnitude, 2);
    }
    return sqrt(squares / SAMPLES);
}

static float of_one_sign(random_source *random, int input, int line, int k) {
    (void)input, (void)line, (void)k;
    return (float)ldexp((double)random_below(random, INT64_C(1) << 40), -40);
}

static float of_both_signs(random_source *random, int input, int line, int k) {
    return of_one_sign(random, input, line, k) * (random_below(random, 2) ? 1.0F : -1.0F);
}

/* Sums climb for 40 steps, and then fall back to nearly nothing. */
static float cancelling(random_source *random, int input, int line, int k) {
    return (1 + of_one_sign(random, input, line, k) / 1024) * (input && k / 40 % 2 ? -1.0F : 1.0F);
}

static float scattered_widely(random_source *random, int input, int line, int k) {
    return ldexpf(of_both_signs(random, input, line, k), (int)random_below(random, 60) - 30);
}

/* The products are all about 1. */
static float over_the_whole_range(random_source *random, int input, int line, int k) {
    return ldexpf(of_both_signs(random, input, line, k), (k * 37 % 253 - 126) * (input ? -1 : 1));
}

/* The sums run from the subnormals to 2^120. */
static float scaled_by_line(random_source *random, int input, int line, int k) {
    return ldexpf(of_both_signs(random, input, line, k), line * 130 / 1024 - 70);
}

/* Where the rounding of subnormal results decides, the two errors are equal but for chance. */
GPU_TEST(singles, are_no_less_accurate_than_cublas) {
    static const generator generators[] = {of_one_sign,      of_both_signs,        cancelling,
                                           scattered_widely, over_the_whole_range, scaled_by_line};
    static const int depths[] = {80, 320, 4000};
    NEEDS_HOPPER(ctx);
    for (size_t g = 0; g < COUNT_OF(generators); ++g)
        for (size_t d = 0; d < 2 * COUNT_OF(depths); ++d) {
            product p =
                product_open(ctx, 1024, 1024, depths[d / 2], 1 + (int)(d % 2), generators[g]);
            cr_assert(multiply(ctx, &p, STRATEGY_BLAS));
            const double of_cublas = error_of(&p);
            for (strategy_kind kind = STRATEGY_SQUARE_STREAM; kind <= STRATEGY_DIRECT; ++kind)
                if (multiply(ctx, &p, kind)) {
                    cr_expect(error_of(&p) <= 1.01 * of_cublas,
                              "data %zu, depth %d, %d parts, kind %d: %g against %g", g, p.depth,
                              p.parts, kind, error_of(&p), of_cublas);
                }
            product_close(ctx, &p);
        }
}

/* Where each sum is a float, or is not finite, every kernel must give just that. */
static void check_exactly(sinter_context *ctx, generator draw) {
    for (int parts = 1; parts <= 2; ++parts) {
        product p = product_open(ctx, 272, 160, 160 * parts, parts, draw);
        for (strategy_kind kind = STRATEGY_TALL_STREAM; kind <= STRATEGY_DIRECT; ++kind) {
            const bool has_run = multiply(ctx, &p, kind);
            REQUIRE(has_run || kind == STRATEGY_DIRECT, "kind %d is refused", kind);
            for (int64_t i = 0; i < part_count(&p) && has_run; ++i) {
                double magnitude;
                const float wanted = (float)exact_part(&p, i, &magnitude), got = p.of[TENSOR_C][i];
                /* alpha's imaginary 0 turns a complex infinity into NaN, as in any kernel. */
                const bool is_lost =
                    parts > 1
                        ? !isfinite(wanted) || !isfinite((float)exact_part(&p, i ^ 1, &magnitude))
                        : isnan(wanted);
                REQUIRE(got == wanted || (is_lost && isnan(got)), "kind %d: part %ld is %a, not %a",
                        kind, (long)i, got, wanted);
            }
        }
        product_close(ctx, &p);
    }
}

/* Each row has one product of 12 bits by 11, and the others have 6 by 6. */
static float integers(random_source *random, int input, int line, int k) {
    const int64_t most = input ? (k < 8 ? 2047 : 63) : k >= 8 ? 63 : k == line % 8 ? 3071 : 0;
    return (float)(random_below(random, 2 * most + 1) - most);
}

GPU_TEST(singles, keep_integers_exact) {
    NEEDS_HOPPER(ctx);
    check_exactly(ctx, integers);
}

/* Each sum has one term: a float of all 24 bits and of any size, times a power of two. A complex
   number has one part that is 0, so that this holds for it too. */
static float shifted(random_source *random, int input, int line, int k) {
    static bool is_second_part;
    is_second_part = !is_second_part;
    if (input)
        return k == line && is_second_part == line % 2 ? ldexpf(1, line % 5 - 2) : 0;
    const int exponent = line < 128 ? line % 100 - 50 : (line - 128) * 279 / 143 - 151;
    return ldexpf(of_both_signs(random, input, line, k), exponent);
}

GPU_TEST(singles, keep_every_bit_of_any_float) {
    NEEDS_HOPPER(ctx);
    check_exactly(ctx, shifted);
}

static float with_infinities(random_source *random, int input, int line, int k) {
    static const float specials[] = {INFINITY, -INFINITY, NAN};
    return line % 50 == input && k == line % 97 ? specials[line / 50 % 3]
                                                : (float)(random_below(random, 9) - 4);
}

GPU_TEST(singles, pass_on_infinities_and_nan) {
    NEEDS_HOPPER(ctx);
    check_exactly(ctx, with_infinities);
}
