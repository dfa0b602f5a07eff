/* Seeded products, packed and not, against the oracle. */
#include "tests/quantized/trial.h"

#include <stdlib.h>

static void check_both_forms(trial *t, output_kind output) {
    trial_multiply(t);
    trial_stage(t, output);
    placed c = trial_output(t);
    OK(sinter_qgemm(t->ctx, &t->options, view_of(&t->a), view_of(&t->b), &c.view));
    trial_check(t, &c, "the product");

    sinter_qgemm_weights *weights;
    OK(sinter_qgemm_pack(t->ctx, view_of(&t->b), &weights));
    void *zeros = must_allocate(t->b.at.buffer.shape[0], 1); /* the weights are a copy */
    OK(sinter_upload(t->ctx, zeros, &t->b.at.buffer));
    free(zeros);
    c = trial_output(t);
    OK(sinter_qgemm_packed(t->ctx, &t->options, view_of(&t->a), weights, &c.view));
    trial_check(t, &c, "the packed product");
    sinter_qgemm_weights_destroy(weights);
    trial_close(t);
}

/* Each cycle meets every mix of types with every kind of output. */
static void check_random(sinter_context *ctx, value_range range, int cycles) {
    random_source random = {80 + range};
    for (int round = 0; round < cycles * 4 * OUTPUT_KINDS; ++round)
        check_both_forms(trial_open(ctx, &random, random_extents(&random), round % 4, range),
                         output_kind_of(round));
}

BACKEND_TEST(oracle, products_agree) {
    check_random(ctx, TYPICAL, 3);
}

/* Hopper's two larger tiles, several for an SM, in little enough work for a race checker. */
BACKEND_TEST(oracle, products_agree_on_each_tile) {
    random_source random = {86};
    for (int64_t m = 33; m <= 65; m += 32) {
        trial *t = trial_open(ctx, &random, (extents){m, 65, 130, {270}, 1, .batches_b = true}, 2,
                              TYPICAL);
        t->is_aligned = true;
        check_both_forms(t, (output_kind){SINTER_STAGE_FLOAT, SINTER_I8});
    }
}

BACKEND_TEST(oracle, products_agree_on_extreme_and_bad_values) {
    check_random(ctx, EXTREME, 1);
    check_random(ctx, BAD, 1);
}

/* Two parts and three, with a last one that is short, whole or ragged. Extreme data and zero points
   take x far out of I32. */
BACKEND_TEST(oracle, long_products_agree) {
    static const extents sizes[] = {{.m = 1, .n = 3, .k = 65537},
                                    {.m = 17, .n = 2, .k = 65536},
                                    {2, 2, 70001, {2}, 1, .batches_b = true},
                                    {1, 2, 98304, {2}, 1, .batches_b = false},
                                    {.m = 2, .n = 5, .k = 140001}};
    random_source random = {88};
    for (int round = 0; round < OUTPUT_KINDS; ++round)
        check_both_forms(trial_open(ctx, &random, sizes[(size_t)round % COUNT_OF(sizes)], round % 4,
                                    round % 3 ? EXTREME : TYPICAL),
                         output_kind_of(round));
    /* Zero points in a tensor may be any, so this is cut too. It has two of the CPU's panels. */
    for (;;) {
        trial *t = trial_open(ctx, &random, (extents){.m = 2, .n = 66, .k = 33030}, 0, TYPICAL);
        if (t->options.a_zero_points && t->options.b_zero_points) {
            check_both_forms(t, (output_kind){SINTER_STAGE_DEQUANTIZE, SINTER_F32});
            return;
        }
        trial_close(t);
    }
}

BACKEND_TEST(oracle, large_1000_by_1000_by_1001) {
    random_source random = {83};
    for (int is_aligned = 0; is_aligned < 2; ++is_aligned) {
        trial *t = trial_open(ctx, &random, (extents){.m = 1000, .n = 1000, .k = 1001},
                              2 * is_aligned, TYPICAL);
        t->is_aligned = is_aligned;
        check_both_forms(t, is_aligned ? (output_kind){SINTER_STAGE_DOUBLE_ROUNDING, SINTER_U8}
                                       : (output_kind){SINTER_STAGE_NONE, SINTER_I32});
    }
}

typedef struct large_case {
    extents size;
    output_kind output;
} large_case;

static void check_large(sinter_context *ctx, const large_case *cases, size_t count) {
    random_source random = {84};
    for (size_t i = 0; i < count; ++i) {
        trial *t = trial_open(ctx, &random, cases[i].size, (int)(i + 2) % 4, TYPICAL);
        t->is_aligned = true;
        check_both_forms(t, cases[i].output);
    }
}

/* Only these fill a GPU, so only they take its larger tiles. They have ragged edges, odd and even
   counts of tiles for an SM, and more steps along K than a pipeline holds. */
BACKEND_TEST(oracle, large_tiles) {
    static const large_case cases[] = {
        {{.m = 2100, .n = 4200, .k = 160}, {SINTER_STAGE_DOUBLE_ROUNDING, SINTER_I8}},
        {{.m = 1100, .n = 2000, .k = 1200}, {SINTER_STAGE_NONE, SINTER_I32}},
        {{.m = 500, .n = 3000, .k = 300}, {SINTER_STAGE_DEQUANTIZE, SINTER_BF16}},
        {{.m = 130, .n = 4100, .k = 2100}, {SINTER_STAGE_SINGLE_ROUNDING, SINTER_I16}},
        {{.m = 1490, .n = 2701, .k = 1030}, {SINTER_STAGE_DEQUANTIZE, SINTER_F32}},
        {{300, 500, 270, {4, 6}, 2, .batches_b = true}, {SINTER_STAGE_FLOAT, SINTER_U8}},
        {{333, 1000, 140, {7}, 1, .batches_b = false}, {SINTER_STAGE_INTEGER_ROUNDED, SINTER_I16}},
        {{20, 40, 50, {700}, 1, .batches_b = true}, {SINTER_STAGE_INTEGER, SINTER_U8}}};
    check_large(ctx, cases, COUNT_OF(cases));
}

/* Many batches of tiles that are mostly empty reach them with little work, so each of Hopper's
   three meets every mix of types, with slabs of both depths. */
BACKEND_TEST(oracle, large_batches_reach_every_kernel) {
    static const int64_t sides[][2] = {{65, 66}, {33, 68}, {17, 9}};
    random_source random = {85};
    for (int round = 0; round < 3 * 2 * 4; ++round) {
        const int64_t *side = sides[round / 8], k = round / 4 % 2 ? 37 : 150;
        const extents size = {side[0], side[1], k, {round % 4 ? 140 : 540}, 1, .batches_b = true};
        trial *t = trial_open(ctx, &random, size, round % 4, TYPICAL);
        t->is_aligned = true;
        check_both_forms(t, output_kind_of(round));
    }
}

/* Hopper has a way of its own to aligned rows of halves. These reach it from each size of tile. */
BACKEND_TEST(oracle, aligned_halves) {
    static const int64_t sides[][2] = {{129, 72}, {33, 136}, {17, 24}};
    random_source random = {86};
    for (int round = 0; round < 36; ++round) {
        const int64_t *side = sides[round % 3];
        const extents size = {side[0], side[1], 20, {90}, 1, .batches_b = round % 5 == 0};
        trial *t = trial_open(ctx, &random, size, round % 4, round / 6 % 3 ? TYPICAL : EXTREME);
        t->is_aligned = true;
        check_both_forms(
            t, (output_kind){SINTER_STAGE_DEQUANTIZE, round / 3 % 2 ? SINTER_F16 : SINTER_BF16});
    }
}

/* Each width of block in the kernel for few rows, and several trips along K for each warp. */
BACKEND_TEST(oracle, large_weights_with_few_rows) {
    static const large_case cases[] = {
        {{.m = 1, .n = 530, .k = 8300}, {SINTER_STAGE_NONE, SINTER_I32}},
        {{.m = 16, .n = 2203, .k = 2100}, {SINTER_STAGE_DEQUANTIZE, SINTER_F32}},
        {{.m = 7, .n = 4500, .k = 700}, {SINTER_STAGE_DOUBLE_ROUNDING, SINTER_I16}},
        {{.m = 9, .n = 9001, .k = 270}, {SINTER_STAGE_DEQUANTIZE, SINTER_F16}},
        {{.m = 3, .n = 1500, .k = 2300}, {SINTER_STAGE_FLOAT, SINTER_I8}},
        {{1, 3, 5, {260, 260}, 2, .batches_b = true}, {SINTER_STAGE_NONE, SINTER_I32}}};
    check_large(ctx, cases, COUNT_OF(cases));
}
