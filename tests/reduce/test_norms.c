/* The normalizations against their formulas in long double. */
#include "tests/support/operand.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef enum norm_kind { SOFTMAX, LAYER_NORM, RMS_NORM, NORM_KINDS } norm_kind;
static const sinter_dtype reals[] = {SINTER_F16, SINTER_BF16, SINTER_F32, SINTER_F64};

typedef struct norm_case {
    norm_kind kind;
    double epsilon;
    operand x, weight, bias; /* the last two are [N], or missing */
} norm_case;

static sinter_status call(sinter_context *ctx, const norm_case *c, sinter_tensor *y) {
    const sinter_tensor *x = view_of(&c->x), *weight = view_of(&c->weight);
    return c->kind == SOFTMAX ? sinter_softmax(ctx, x, y)
           : c->kind == RMS_NORM
               ? sinter_rms_norm(ctx, c->epsilon, x, weight, y)
               : sinter_layer_norm(ctx, c->epsilon, x, weight, view_of(&c->bias), y);
}

/* y = (x - shift) gain, or for a softmax exp(x - shift) gain. */
typedef struct row_facts {
    long double shift, residue, gain;
} row_facts;

static row_facts facts_of(const norm_case *c, const double *x, int64_t n) {
    row_facts facts = {c->kind == SOFTMAX ? -INFINITY : c->kind == LAYER_NORM ? x[0] : 0, 0, 0};
    for (int64_t i = 0; i < n && c->kind == SOFTMAX; ++i)
        facts.shift = x[i] > facts.shift ? x[i] : facts.shift;
    for (int64_t i = 0; i < n && c->kind == LAYER_NORM; ++i)
        facts.residue += (x[i] - facts.shift) / n;
    long double sum = 0;
    for (int64_t i = 0; i < n; ++i) {
        const long double centred = x[i] - facts.shift - facts.residue;
        sum += c->kind == SOFTMAX ? exp((double)centred) : centred * centred;
    }
    facts.gain = c->kind == SOFTMAX ? 1 / sum : 1 / sqrtl(sum / n + c->epsilon);
    facts.gain = isinf(facts.gain) ? 0 : facts.gain;
    return facts;
}

/* A few roundings in the type that computes, and half a place of the one that stores. */
static void require_row(const norm_case *c, const double *x, const char *got, int64_t n) {
    const sinter_dtype dtype = c->x.at.view.dtype;
    const double computed = dtype == SINTER_F64 ? DBL_EPSILON : FLT_EPSILON;
    const double stored = dtype == SINTER_F16 ? 0x1p-11 : dtype == SINTER_BF16 ? 0x1p-8 : 0;
    const double least = dtype == SINTER_F16 ? 0x1p-25 : dtype == SINTER_F64 ? DBL_MIN : FLT_MIN;
    const row_facts facts = facts_of(c, x, n);
    for (int64_t i = 0; i < n; ++i) {
        const long double centred = x[i] - facts.shift - facts.residue;
        const double weight = c->weight.values ? c->weight.values[i] : 1;
        const double bias = c->bias.values ? c->bias.values[i] : 0;
        const double plain =
            (double)((c->kind == SOFTMAX ? exp((double)centred) : centred) * facts.gain);
        const double wanted = plain * weight + bias;
        const double size =
            c->kind == SOFTMAX && plain > 0
                ? plain * (1 - (double)centred / 4)
                : (fabs(plain) + (c->kind == LAYER_NORM) / 2.0) * fabs(weight) + fabs(bias);
        const double is = load_value(dtype, got + (size_t)i * sinter_dtype_size(dtype));
        REQUIRE(fabs(is - wanted) <= 6 * computed * size + stored * fabs(wanted) + least,
                "norm %d of %" PRId64 " %s: column %" PRId64 " is %.17g, not %.17g", c->kind, n,
                sinter_dtype_name(dtype), i, is, wanted);
    }
}

/* Frees the case, and returns the hash with y's bits added. */
static uint64_t check(sinter_context *ctx, norm_case *c, placed *y, uint64_t hash) {
    const int64_t n = y->view.shape[y->view.rank - 1];
    const size_t size = sinter_dtype_size(y->view.dtype);
    char *got = must_allocate(y->count, size);
    OK(call(ctx, c, &y->view));
    fetch_raw(y, got);
    for (int64_t first = 0; first < y->count; first += n)
        require_row(c, c->x.values + first, got + (size_t)first * size, n);
    hash = hash_bytes(hash, got, (size_t)y->count * size);
    free(got);
    if (y != &c->x.at)
        discard(y);
    operand_free(&c->x);
    operand_free(&c->weight);
    operand_free(&c->bias);
    return hash;
}

static operand noise(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                     arrangement where, double mean, double spread) {
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = mean + spread * creal(random_number(random, SINTER_F64, 0));
    return operand_of(ctx, dtype, where, values);
}

static uint64_t check_at_random(sinter_context *ctx, random_source *random, int round, int64_t n,
                                uint64_t hash) {
    const sinter_dtype dtype = reals[round / NORM_KINDS % 4];
    const sinter_dtype of_parameters = dtype < SINTER_F32 && one_in(random, 3) ? SINTER_F32 : dtype;
    const bool in_place = one_in(random, 4), is_plain = one_in(random, 2);
    int64_t shape[SINTER_MAX_RANK];
    int rank = random_shape(random, 3, 1 + random_below(random, 1 + 6000 / (n + 10)), shape);
    shape[rank++] = n;
    norm_case c = {(norm_kind)(round % NORM_KINDS), .epsilon = one_in(random, 2) ? 1e-5 : 0.5};
    c.x = noise(ctx, random, dtype,
                is_plain ? row_major(rank, shape) : random_layout(random, rank, shape, !in_place),
                1, 8);
    if (c.kind != SOFTMAX && !one_in(random, 4))
        c.weight = noise(ctx, random, of_parameters,
                         is_plain ? dense(n) : random_layout(random, 1, &n, true), 0, 2);
    if (c.kind == LAYER_NORM && !one_in(random, 4))
        c.bias = noise(ctx, random, of_parameters, dense(n), 0, 1);
    if (in_place)
        return check(ctx, &c, &c.x.at, hash);
    placed y = is_plain ? place_raw(ctx, dtype, row_major(rank, shape), NULL)
                        : any_output(ctx, random, dtype, rank, shape);
    return check(ctx, &c, &y, hash);
}

BACKEND_TEST(norms, match_their_formulas_with_the_same_bits) {
    static const int64_t lengths[] = {1,    2,    7,    8,    64,    197,   384,   1000,
                                      1536, 4096, 8192, 8200, 16385, 24584, 32768, 40000};
    random_source random = {19};
    uint64_t hash = 0;
    for (int round = 0; round < 12 * (int)COUNT_OF(lengths); ++round)
        hash = check_at_random(ctx, &random, round, lengths[round / 12], hash);
    for (int round = 0; round < 120; ++round)
        hash = check_at_random(ctx, &random, round, 1 + random_below(&random, 3000), hash);
    cr_assert_eq(hash, UINT64_C(0x4769d1ccc534e48f), "the hash is %#" PRIx64, hash);
}

static void check_dense(sinter_context *ctx, norm_case c) {
    placed y = place_raw(ctx, c.x.at.view.dtype, (arrangement){c.x.at.view, 0}, NULL);
    check(ctx, &c, &y, 0);
}

BACKEND_TEST(norms, take_values_of_any_size_and_any_mean) {
    static const struct {
        sinter_dtype dtype;
        double mean, spread, epsilon;
    } rows[] = {{SINTER_F16, 0, 65000, 1e-5},    {SINTER_F16, 60000, 100, 1e-5},
                {SINTER_BF16, 0, 3e38, 1e-5},    {SINTER_F32, 0, 3.4e38, 1e-5},
                {SINTER_F32, 3e38, 1e33, 1e-5},  {SINTER_F32, 1e6, 0.2, 1e-12},
                {SINTER_F32, -1e4, 1, 1e-5},     {SINTER_F32, 0, 1e-30, 0},
                {SINTER_F32, 0, 1e-42, 0},       {SINTER_F32, 0, 1e-30, 1e-5},
                {SINTER_F32, 1e30, 0, 1e-5},     {SINTER_F32, FLT_MAX, 0, 0},
                {SINTER_F32, 0, 0, 0},           {SINTER_F64, 0, 1.7e308, 1e-5},
                {SINTER_F64, 1e15, 1, 1e-12},    {SINTER_F64, 0, 1e-300, 0},
                {SINTER_F64, 0, 1e-300, 1e-5},   {SINTER_F64, 0.1, 0, 0},
                {SINTER_F32, 3e-38, 1e-44, 0},   {SINTER_F32, -6e-38, 0, 0},
                {SINTER_F64, -5e-308, 2e-323, 0}};
    static const int64_t lengths[] = {3, 768, 9001};
    random_source random = {5};
    for (size_t r = 0; r < COUNT_OF(rows); ++r)
        for (int round = 0; round < NORM_KINDS * (int)COUNT_OF(lengths); ++round)
            check_dense(ctx, (norm_case){(norm_kind)(round % NORM_KINDS), rows[r].epsilon,
                                         .x = noise(ctx, &random, rows[r].dtype,
                                                    dense(lengths[round / NORM_KINDS]),
                                                    rows[r].mean, rows[r].spread)});
}

BACKEND_TEST(norms, softmax_takes_masks_and_keeps_nan_to_its_row) {
    const float off = -INFINITY, x[][4] = {{off, 1e30F, off, 1e30F},
                                           {off, off, off, off},
                                           {1, NAN, 2, 3},
                                           {off, -1e4F, off, off}};
    const placed rows = place_raw(ctx, SINTER_F32, row_major(2, (int64_t[]){4, 4}), x);
    sinter_tensor same = rows.view;
    float y[4][4];
    OK(sinter_softmax(ctx, &rows.view, &same));
    fetch_raw(&rows, y);
    for (int i = 0; i < 4; ++i)
        cr_assert(y[0][i] == (float)(i % 2) / 2 && y[1][i] == 0 && isnan(y[2][i]) &&
                  y[3][i] == (float)(i == 1));
}

BACKEND_TEST(norms, take_a_row_of_over_2_to_the_24) {
    random_source random = {24};
    uint64_t hash = 0;
    for (int kind = SOFTMAX; kind <= LAYER_NORM; ++kind) {
        const int64_t n = (1 << 24) + (kind == SOFTMAX ? 8200 : 3);
        norm_case c = {(norm_kind)kind, 1e-5,
                       .x = noise(ctx, &random, SINTER_F32, dense(n), 1000, 3)};
        hash = check(ctx, &c, &c.x.at, hash);
    }
    cr_assert_eq(hash, UINT64_C(0xcb882f0426254167), "the hash is %#" PRIx64, hash);
}

VALIDATION_TEST(norms, refuse_what_does_not_fit) {
    sinter_tensor x, y, weight;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){3, 4}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){3, 4}, &y));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, (int64_t[]){4}, &weight));
    sinter_tensor short_weight = sinter_vector(weight.data, SINTER_F32, 3),
                  halves = sinter_vector(weight.data, SINTER_F16, 4),
                  pairs = sinter_vector(x.data, SINTER_C64, 4),
                  one = {.data = x.data, .dtype = SINTER_F32},
                  first_row = sinter_vector(y.data, SINTER_F32, 4),
                  turned = sinter_matrix(x.data, SINTER_F32, 3, 4, 1, 3),
                  empty = sinter_matrix(NULL, SINTER_F32, 3, 0, 0, 1);
    REFUSED(sinter_layer_norm(ctx, 0, &x, &short_weight, NULL, &y),
            "weight is [3] but y is [3, 4]");
    REFUSED(sinter_layer_norm(ctx, 0, &x, NULL, &halves, &y), "x is F32 but bias is F16");
    REFUSED(sinter_layer_norm(ctx, 0, &x, &weight, &halves, &y), "weight is F32 but bias is F16");
    REFUSED(sinter_layer_norm(ctx, -1, &x, NULL, NULL, &y), "epsilon is -1");
    REFUSED(sinter_rms_norm(ctx, NAN, &x, NULL, &y), "epsilon is nan");
    REFUSED(sinter_rms_norm(ctx, 0, &x, &first_row, &y), "y is written, but overlaps weight");
    REFUSED(sinter_softmax(ctx, &weight, &y), "[3, 4]");
    REFUSED(sinter_softmax(ctx, &pairs, &pairs), "x is C64, but must be F16, BF16, F32 or F64");
    REFUSED(sinter_softmax(ctx, &one, &one), "needs a last axis");
    REFUSED(sinter_softmax(ctx, &x, &turned), "y is written, but overlaps x");
    REFUSED(sinter_softmax(ctx, NULL, &y), "x is NULL");
    OK(sinter_softmax(ctx, &empty, &empty));
}

Test(cpu_check_norms, a_row_has_up_to_2_to_the_43_elements) {
    sinter_context *ctx = open_backend("check");
    sinter_tensor x = sinter_vector(NULL, SINTER_F16, (INT64_C(1) << 43) + 1);
    REFUSED(sinter_softmax(ctx, &x, &x), "a row has at most 2^43 elements");
    --x.shape[0];
    OK(sinter_softmax(ctx, &x, &x));
    sinter_context_destroy(ctx);
}
