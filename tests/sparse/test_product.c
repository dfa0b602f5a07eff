#include "tests/support/matrices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum row_lengths { SHORT_ROWS, AROUND_THE_LIMIT, UNEVEN_ROWS, ROW_KINDS } row_lengths;

static host_matrix matrix_with_lengths(random_source *random, sinter_dtype dtype, int64_t rows,
                                       int64_t cols, const int64_t *lengths) {
    int64_t entries = 0;
    for (int64_t row = 0; row < rows; ++row)
        entries += lengths[row];
    host_matrix a = matrix_begin(dtype, rows, cols, entries);
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t k = 0; k < lengths[row]; ++k) {
            const int64_t column = random_below(random, cols);
            matrix_append(&a, column, random_number(random, dtype, 8));
        }
        a.offsets[row + 1] = a.entries;
    }
    return a;
}

static host_matrix random_matrix(random_source *random, sinter_dtype dtype, int64_t rows,
                                 int64_t cols, row_lengths kind) {
    int64_t *lengths = must_allocate(rows, sizeof *lengths);
    for (int64_t row = 0; row < rows; ++row)
        lengths[row] = kind == SHORT_ROWS ? random_below(random, 9)
                       : kind == AROUND_THE_LIMIT
                           ? 62 + random_below(random, 5)
                           : 1500 / (1 + random_below(random, 400)) * random_below(random, 2);
    const host_matrix a = matrix_with_lengths(random, dtype, rows, cols, lengths);
    free(lengths);
    return a;
}

static void assert_rows(const host_matrix *a, const number *x, const number *y) {
    for (int64_t row = 0; row < a->rows; ++row) {
        double magnitude;
        const long double complex expected = exact_row(a, row, x, &magnitude);
        REQUIRE(cabsl(y[row] - expected) <= 40 * epsilon_of(a->dtype) * magnitude,
                "%s, row %" PRId64 " of %" PRId64, sinter_dtype_name(a->dtype), row, a->rows);
    }
}

/* Returns a hash of y, and for a square matrix of the fused dot too. */
static uint64_t checked_product(sinter_context *ctx, const host_matrix *a, const number *input,
                                sinter_dtype index_dtype, bool strided) {
    sinter_csr *matrix = matrix_upload(ctx, a, index_dtype);
    placed x = place(ctx, a->dtype, strided ? spaced(a->cols, -2, 1) : dense(a->cols), input);
    placed y =
        place(ctx, a->dtype, strided ? spaced(a->rows, 1 + a->rows % 2, 1) : dense(a->rows), NULL);
    OK(sinter_csr_multiply(ctx, matrix, &x.view, &y.view));
    number *output = fetch(&y);
    assert_rows(a, input, output);
    const size_t bytes = (size_t)a->rows * sizeof(number);
    uint64_t hash = hash_bytes(0, output, bytes);
    if (a->rows == a->cols) {
        double apart[2], fused[2];
        OK(sinter_cdot(ctx, &x.view, &y.view, apart));
        OK(sinter_fill(ctx, sinter_real(7), &y.view));
        OK(sinter_csr_multiply_dot(ctx, matrix, &x.view, &y.view, fused));
        number *again = fetch(&y);
        cr_assert(memcmp(output, again, bytes) == 0 && fused[0] == apart[0] &&
                  fused[1] == apart[1]);
        hash = hash_bytes(hash, fused, sizeof fused);
        free(again);
    }
    free(output);
    discard(&x);
    discard(&y);
    sinter_csr_destroy(matrix);
    return hash;
}

/* The rival's hash of a product with a random x, which both index types must give on `ctx` too.
   One of the two takes strided vectors. */
static uint64_t agreed_product(sinter_context *ctx, sinter_context *rival, random_source *random,
                               const host_matrix *a, bool strides_i32) {
    number *x = random_numbers(random, a->dtype, 8, a->cols);
    const uint64_t hash = checked_product(rival, a, x, SINTER_I32, false);
    cr_assert_eq(checked_product(ctx, a, x, SINTER_I32, strides_i32), hash);
    cr_assert_eq(checked_product(ctx, a, x, SINTER_I64, !strides_i32), hash);
    free(x);
    return hash;
}

BACKEND_TEST(product, matches_the_oracle_with_the_same_bits_everywhere) {
    static const int64_t sizes[][2] = {{0, 0},     {1, 1},      {33, 5},
                                       {257, 257}, {700, 3000}, {3073, 3073}};
    sinter_context *rival = open_backend("cpu:7");
    random_source random = {21};
    uint64_t all = 0;
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t s = 0; s < COUNT_OF(sizes); ++s)
            for (row_lengths kind = SHORT_ROWS; kind < ROW_KINDS; ++kind) {
                host_matrix a = random_matrix(&random, dtype, sizes[s][0], sizes[s][1], kind);
                const uint64_t hash = agreed_product(ctx, rival, &random, &a, s % 2);
                all = hash_bytes(all, &hash, sizeof hash);
                matrix_free(&a);
            }
    }
    sinter_context_destroy(rival);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    cr_assert_eq(all, UINT64_C(0xdc0b5bdeea963041), "results changed: %#" PRIx64, all);
}

BACKEND_TEST(product, of_a_matrix_with_many_tiles) {
    sinter_context *rival = open_backend("cpu:1");
    random_source random = {22};
    host_matrix a = random_matrix(&random, SINTER_F64, 600001, 600001, SHORT_ROWS);
    number *x = random_numbers(&random, SINTER_F64, 8, a.cols);
    cr_assert_eq(checked_product(ctx, &a, x, SINTER_I32, false),
                 checked_product(rival, &a, x, SINTER_I32, false));
    free(x);
    matrix_free(&a);
    sinter_context_destroy(rival);
}

/* Rows around a segment's length, one of more than 32 segments, and more empty ones than a task
 * has. */
BACKEND_TEST(product, of_wildly_uneven_rows) {
    enum { ROWS = 4000 };
    static const int64_t lengths[ROWS] = {2049,
                                          2048,
                                          2047,
                                          1,
                                          1,
                                          4096,
                                          0,
                                          4097,
                                          65,
                                          64,
                                          70001,
                                          3,
                                          [2600] = 1000,
                                          1048,
                                          1,
                                          [ROWS - 1] = 2500};
    sinter_context *rival = open_backend("cpu:3");
    random_source random = {23};
    uint64_t all = 0;
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = matrix_with_lengths(&random, dtype, ROWS, ROWS, lengths);
        const uint64_t hash = agreed_product(ctx, rival, &random, &a, dtype % 2);
        all = hash_bytes(all, &hash, sizeof hash);
        matrix_free(&a);
    }
    sinter_context_destroy(rival);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    cr_assert_eq(all, UINT64_C(0x3b77640296a4b60c), "results changed: %#" PRIx64, all);
}
