/* Attention against its formula in double, with all the scores of a query at once. */
#include "tests/support/operand.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum { Q, K, V, MASK, INPUTS };
static const sinter_dtype floats[] = {SINTER_F16, SINTER_BF16, SINTER_F32};

/* Each input is [groups, heads, rows, columns], where an extent of 1 may stand for any. */
typedef struct attention_case {
    sinter_attention_options options;
    operand of[INPUTS];
} attention_case;

static const int64_t *shape_of(const attention_case *c, int input) {
    return c->of[input].at.view.shape;
}

static double value_at(const attention_case *c, int input, int64_t batch, int64_t row,
                       int64_t column) {
    const int64_t *shape = shape_of(c, input), heads = shape_of(c, Q)[1];
    const int64_t index[] = {batch / heads, batch % heads, row, column};
    int64_t at = 0;
    for (int axis = 0; axis < 4; ++axis)
        at = at * shape[axis] + (shape[axis] > 1 ? index[axis] : 0);
    return c->of[input].values[at];
}

/* *size is what the rounding of the score is relative to. */
static double score_of(const attention_case *c, int64_t batch, int64_t m, int64_t n, double *size) {
    const int64_t depth = shape_of(c, Q)[3];
    const double scale =
        c->options.scale != 0 ? c->options.scale : 1 / sqrt(fmax((double)depth, 1));
    double score = 0;
    *size = 0;
    if (c->options.is_causal && n > m + shape_of(c, K)[2] - shape_of(c, Q)[2])
        return -INFINITY;
    if (c->of[MASK].values) {
        score = value_at(c, MASK, batch, m, n);
        if (c->of[MASK].at.view.dtype < SINTER_F16)
            score = score != 0 ? 0 : -INFINITY;
    }
    if (isinf(score))
        return score;
    *size = fabs(score);
    for (int64_t d = 0; d < depth; ++d) {
        const double term = scale * value_at(c, Q, batch, m, d) * value_at(c, K, batch, n, d);
        score += term;
        *size += fabs(term);
    }
    return score;
}

/* The weights and the result may each be rounded to the tensors' type. */
static void require_result(const attention_case *c, int64_t batch, int64_t m, const char *got) {
    const sinter_dtype dtype = c->of[Q].at.view.dtype;
    const double stored = dtype == SINTER_F16 ? 0x1p-11 : dtype == SINTER_BF16 ? 0x1p-8 : 0;
    const int64_t keys = shape_of(c, K)[2];
    double *weights = must_allocate(keys + 1, sizeof *weights);
    double top = -INFINITY, total = 0, largest_size = 0;
    for (int64_t n = 0; n < keys; ++n) {
        double size;
        weights[n] = score_of(c, batch, m, n, &size);
        top = fmax(top, weights[n]);
        largest_size = fmax(largest_size, size);
    }
    for (int64_t n = 0; n < keys; ++n)
        total += weights[n] = isinf(top) ? 0 : exp(weights[n] - top);
    for (int64_t e = 0; e < shape_of(c, V)[3]; ++e) {
        double wanted = 0, size = 0;
        for (int64_t n = 0; n < keys && total > 0; ++n) {
            const double term = weights[n] / total * value_at(c, V, batch, n, e);
            wanted += term;
            size += fabs(term);
        }
        const double is = load_value(dtype, got + (size_t)e * sinter_dtype_size(dtype));
        const double allowed = (2 * stored + 4 * FLT_EPSILON * (largest_size + 8)) * size;
        REQUIRE(fabs(is - wanted) <= allowed + (total > 0 && dtype == SINTER_F16) * 0x1p-20,
                "%s, %" PRId64 " keys of %" PRId64 ": y[%" PRId64 ", %" PRId64 ", %" PRId64
                "] is %.9g, not %.9g",
                sinter_dtype_name(dtype), keys, shape_of(c, K)[3], batch, m, e, is, wanted);
    }
    free(weights);
}

static sinter_status call(sinter_context *ctx, attention_case *c, sinter_tensor *y) {
    c->options.mask = view_of(&c->of[MASK]);
    return sinter_attention(ctx, &c->options, &c->of[Q].at.view, &c->of[K].at.view,
                            &c->of[V].at.view, y);
}

/* Frees the case and y. A second call, from a graph, must give the same bits. */
static void check(sinter_context *ctx, attention_case *c, placed y) {
    const int64_t *shape = y.view.shape;
    const size_t size = sinter_dtype_size(y.view.dtype);
    char *got = must_allocate(y.count, size);
    OK(call(ctx, c, &y.view));
    fetch_raw(&y, got);
    for (int64_t row = 0; row < shape[0] * shape[1] * shape[2]; ++row)
        require_result(c, row / shape[2], row % shape[2], got + (size_t)(row * shape[3]) * size);

    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_fill(ctx, sinter_real(7), &y.view));
    OK(call(ctx, c, &y.view));
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    require_elements(&y, got, "the second call");
    sinter_graph_destroy(graph);
    free(got);
    for (int input = 0; input < INPUTS; ++input)
        operand_free(&c->of[input]);
}

static operand noise(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                     arrangement where, double spread) {
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = spread * creal(random_number(random, SINTER_F64, 0));
    return operand_of(ctx, dtype, where, values);
}

/* It hides from none of the keys to nearly all, so that some queries see nothing in a tile. */
static operand random_mask(sinter_context *ctx, random_source *random, const int64_t *whole) {
    static const sinter_dtype dtypes[] = {SINTER_U8, SINTER_I8, SINTER_F16, SINTER_BF16,
                                          SINTER_F32};
    static const int64_t odds[] = {1, 2, 100};
    const sinter_dtype dtype = ONE_OF(random, dtypes);
    const int64_t odds_to_show = ONE_OF(random, odds);
    int64_t shape[4];
    for (int axis = 0; axis < 4; ++axis)
        shape[axis] = one_in(random, axis < 3 ? 2 : 8) ? 1 : whole[axis];
    const arrangement where = random_layout(random, 4, shape, true);
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = one_in(random, odds_to_show) ? integer_between(random, 1, 5)
                    : dtype < SINTER_F16         ? 0
                                                 : -INFINITY;
    return operand_of(ctx, dtype, where, values);
}

static void check_at_random(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                            bool is_aligned, int64_t depth) {
    static const int64_t lengths[] = {1, 2, 15, 33, 64, 65, 128, 133, 200, 270};
    const int64_t groups = 1 + random_below(random, 2), heads = depth > 32 ? 1 : 2;
    const int64_t m = ONE_OF(random, lengths), n = ONE_OF(random, lengths);
    const int64_t key_heads = one_in(random, 3) ? 1 : heads;
    const int64_t value_depth = one_in(random, 4) ? 8 * (1 + random_below(random, 9)) : depth;
    const int64_t shapes[][4] = {{groups, heads, m, depth},
                                 {groups, key_heads, n, depth},
                                 {groups, key_heads, n, value_depth},
                                 {groups, heads, m, value_depth}};
    attention_case c = {SINTER_ATTENTION_OPTIONS_INIT, .of = {{.values = NULL}}};
    c.options.is_causal = one_in(random, 3);
    c.options.scale = one_in(random, 2) ? 0 : one_in(random, 4) ? -0.125 : 0.75;
    for (int input = Q; input <= V; ++input)
        c.of[input] = noise(ctx, random, dtype,
                            is_aligned ? aligned_layout(random, dtype, 4, shapes[input], 3, true)
                                       : any_layout(random, dtype, 4, shapes[input], 3, true),
                            2);
    if (!one_in(random, 3))
        c.of[MASK] = random_mask(ctx, random, (int64_t[]){groups, heads, m, n});
    check(ctx, &c,
          is_aligned
              ? place_raw(ctx, dtype, aligned_layout(random, dtype, 4, shapes[3], 3, false), NULL)
              : any_output(ctx, random, dtype, 4, shapes[3]));
}

BACKEND_TEST(attention, matches_its_formula_in_aligned_rows) {
    static const int64_t depths[] = {8, 24, 32, 40, 64, 128};
    random_source random = {7};
    for (int round = 0; round < 8 * (int)COUNT_OF(depths); ++round)
        check_at_random(ctx, &random, floats[round % 2], true, depths[round / 8]);
}

BACKEND_TEST(attention, matches_its_formula_in_any_layout) {
    static const int64_t depths[] = {1, 3, 13, 32, 33, 100, SINTER_MAX_HEAD_DEPTH};
    random_source random = {8};
    for (int round = 0; round < 6 * (int)COUNT_OF(depths); ++round)
        check_at_random(ctx, &random, floats[round % 3], false, depths[round / 6]);
}

static void check_dense(sinter_context *ctx, sinter_dtype dtype, int64_t keys, int64_t depth,
                        double spread) {
    random_source random = {9};
    const int64_t shapes[][4] = {
        {1, 1, 3, depth}, {1, 1, keys, depth}, {1, 1, keys, 8}, {1, 1, 3, 8}};
    attention_case c = {SINTER_ATTENTION_OPTIONS_INIT, .of = {{.values = NULL}}};
    for (int input = Q; input <= V; ++input)
        c.of[input] = noise(ctx, &random, dtype, row_major(4, shapes[input]), spread);
    check(ctx, &c, place_raw(ctx, dtype, row_major(4, shapes[3]), NULL));
}

BACKEND_TEST(attention, takes_scores_past_the_range_of_halves_and_many_keys_and_none) {
    for (size_t d = 0; d < COUNT_OF(floats); ++d) {
        check_dense(ctx, floats[d], 300, 8, 400);
        check_dense(ctx, floats[d], 20000, 8, 1);
        check_dense(ctx, floats[d], 0, 8, 1);
        check_dense(ctx, floats[d], 5, 0, 1);
    }
}

BACKEND_TEST(attention, keeps_nan_to_its_query) {
    for (size_t d = 0; d < COUNT_OF(floats); ++d) {
        sinter_tensor q, ones, y, wide;
        float got[2][8];
        OK(sinter_tensor_alloc(ctx, floats[d], 2, (int64_t[]){2, 8}, &q));
        OK(sinter_tensor_alloc(ctx, floats[d], 2, (int64_t[]){2, 8}, &ones));
        OK(sinter_tensor_alloc(ctx, floats[d], 2, (int64_t[]){2, 8}, &y));
        OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){2, 8}, &wide));
        sinter_tensor one_element = part_of(&q, "0, 3");
        OK(sinter_fill(ctx, sinter_real(1), &ones));
        OK(sinter_fill(ctx, sinter_real(1), &q));
        OK(sinter_fill(ctx, sinter_real(NAN), &one_element));
        OK(sinter_attention(ctx, NULL, &q, &ones, &ones, &y));
        OK(sinter_copy(ctx, &y, &wide));
        OK(sinter_download(ctx, &wide, got));
        for (int e = 0; e < 8; ++e)
            cr_assert(isnan(got[0][e]) && got[1][e] == 1);
    }
}

static sinter_tensor matrices(sinter_context *ctx, sinter_dtype dtype, int64_t batches,
                              int64_t rows, int64_t columns) {
    sinter_tensor x;
    OK(sinter_tensor_alloc(ctx, dtype, 3, (int64_t[]){batches, rows, columns}, &x));
    return x;
}

VALIDATION_TEST(attention, refuses_what_does_not_fit) {
    sinter_tensor q = matrices(ctx, SINTER_F32, 2, 3, 4), k = matrices(ctx, SINTER_F32, 2, 5, 4),
                  v = matrices(ctx, SINTER_F32, 2, 5, 6), y = matrices(ctx, SINTER_F32, 2, 3, 6),
                  halves = matrices(ctx, SINTER_F16, 2, 5, 4),
                  doubles = matrices(ctx, SINTER_F64, 2, 3, 5),
                  more = matrices(ctx, SINTER_F32, 3, 5, 4),
                  deep = matrices(ctx, SINTER_F32, 2, 5, SINTER_MAX_HEAD_DEPTH + 1),
                  line = part_of(&k, "0, 0"), endless = k;
    endless.shape[1] = (1 << 30) + 1;
    endless.strides[1] = 0;
    REFUSED(sinter_attention(ctx, NULL, NULL, &k, &v, &y), "q is NULL");
    REFUSED(sinter_attention(ctx, NULL, &doubles, &k, &v, &y),
            "q is F64, but must be F16, BF16 or F32");
    REFUSED(sinter_attention(ctx, NULL, &q, &halves, &v, &y), "q is F32 but k is F16");
    REFUSED(sinter_attention(ctx, NULL, &q, &line, &v, &y), "k is [4], but needs two axes");
    REFUSED(sinter_attention(ctx, NULL, &q, &k, &deep, &y), "at most 2^30 and 256");
    REFUSED(sinter_attention(ctx, NULL, &q, &endless, &v, &y), "at most 2^30 and 256");
    REFUSED(sinter_attention(ctx, NULL, &q, &v, &v, &y), "k is [2, 5, 6] and q is [2, 3, 4]");
    REFUSED(sinter_attention(ctx, NULL, &q, &more, &v, &y), "k is [3, 5, 4] and q is [2, 3, 4]");
    REFUSED(sinter_attention(ctx, NULL, &q, &k, &more, &y), "v is [3, 5, 4] and q is [2, 3, 4]");
    REFUSED(sinter_attention(ctx, NULL, &q, &k, &q, &y), "v is [2, 3, 4] and k is [2, 5, 4]");
    REFUSED(sinter_attention(ctx, NULL, &q, &k, &k, &v), "y is [2, 5, 6] and q is [2, 3, 4]");
    REFUSED(sinter_attention(ctx, NULL, &q, &k, &k, &y), "y is [2, 3, 6] and v is [2, 5, 4]");
    REFUSED(sinter_attention(ctx, NULL, &q, &k, &k, &q), "y is written, but overlaps q");

    sinter_attention_options options = SINTER_ATTENTION_OPTIONS_INIT;
    options.mask = &doubles;
    REFUSED(sinter_attention(ctx, &options, &q, &k, &v, &y), "mask is F64");
    options.mask = &line;
    REFUSED(sinter_attention(ctx, &options, &q, &k, &v, &y), "mask is [4], but must broadcast");
    options.scale = NAN;
    REFUSED(sinter_attention(ctx, &options, &q, &k, &v, &y), "options.scale is nan");
    options.size = 0;
    REFUSED(sinter_attention(ctx, &options, &q, &k, &v, &y), "SINTER_ATTENTION_OPTIONS_INIT");
}
