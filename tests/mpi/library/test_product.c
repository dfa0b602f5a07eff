/* Products with a partitioned matrix have the bits of the whole matrix in one context. */
#include "tests/mpi/library/system.h"

#include <stdlib.h>
#include <string.h>

typedef enum pattern { SCATTERED, BANDED, LOWER, LONG_ROWS, PATTERNS } pattern;

enum { LONGEST_ROW = 2500 };

/* Columns come in any order, and repeat. Under LOWER, messages go only one way. */
static host_matrix random_matrix(random_source *random, sinter_dtype dtype, int64_t rows,
                                 pattern shape) {
    host_matrix a = matrix_begin(dtype, rows, rows, rows * 8 + (rows / 50 + 1) * LONGEST_ROW);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries) {
        const bool is_long = shape == LONG_ROWS && row % 50 == 0;
        for (int64_t k = random_below(random, is_long ? LONGEST_ROW : 9); k > 0; --k) {
            const bool is_near = shape == BANDED || (shape == LONG_ROWS && row % 100 != 0);
            const int64_t column = is_near ? (row + 5 * rows + random_below(random, 11) - 5) % rows
                                           : random_below(random, shape == LOWER ? row + 1 : rows);
            matrix_append(&a, column, random_number(random, dtype, 8));
        }
    }
    return a;
}

static number *product_alone(const host_matrix *a, const number *values) {
    sinter_csr *matrix = matrix_upload(launch.alone, a, SINTER_I64);
    placed x = place(launch.alone, a->dtype, dense(a->rows), values),
           y = place(launch.alone, a->dtype, dense(a->rows), NULL);
    OK(sinter_csr_multiply(launch.alone, matrix, &x.view, &y.view));
    number *product = fetch(&y);
    sinter_csr_destroy(matrix);
    discard(&x);
    discard(&y);
    return product;
}

static void require_rows(const host_matrix *a, part rows, const number *x, const placed *y) {
    number *got = fetch(y), *alone = product_alone(a, x);
    for (int64_t i = 0; i < rows.count; ++i) {
        const int64_t row = rows.first + i, terms = a->offsets[row + 1] - a->offsets[row];
        double magnitude;
        const long double complex exact = exact_row(a, row, x, &magnitude);
        REQUIRE(cabsl(got[i] - exact) <= (double)(terms + 2) * epsilon_of(a->dtype) * magnitude &&
                    hash_bytes(0, got + i, sizeof *got) == hash_bytes(0, alone + row, sizeof *got),
                "row %" PRId64 " is %a%+ai; one context gives %a%+ai, and the oracle %La%+Lai", row,
                creal(got[i]), cimag(got[i]), creal(alone[row]), cimag(alone[row]), creall(exact),
                cimagl(exact));
    }
    free(got);
    free(alone);
}

/* The second product has another x, so a stale halo shows. */
static void require_products(sinter_context *ctx, const host_matrix *a, part rows,
                             sinter_dtype index_dtype, random_source *random) {
    static const int64_t strides[] = {1, 3, 1, -1, -2};
    sinter_csr *matrix = spread_matrix(ctx, a, rows, index_dtype);
    for (int with_dot = 0; with_dot < 2; ++with_dot) {
        number *values = random_numbers(random, a->dtype, 8, a->rows);
        const int64_t x_stride = strides[(random_below(random, 5) + launch.rank) % 5],
                      y_stride = strides[(random_below(random, 5) + launch.rank) % 5];
        placed x = place(ctx, a->dtype, spaced(rows.count, x_stride, with_dot),
                         values + rows.first),
               y = place(ctx, a->dtype, spaced(rows.count, y_stride, 0), NULL);
        double fused[2] = {0}, apart[2] = {0};
        if (with_dot) {
            OK(sinter_csr_multiply_dot(ctx, matrix, &x.view, &y.view, fused));
            OK(sinter_cdot(ctx, &x.view, &y.view, apart));
            REQUIRE(fused[0] == apart[0] && fused[1] == apart[1], "the dot is %a%+ai, not %a%+ai",
                    fused[0], fused[1], apart[0], apart[1]);
            record_bits(fused, sizeof fused);
        } else {
            OK(sinter_csr_multiply(ctx, matrix, &x.view, &y.view));
        }
        require_rows(a, rows, values, &y);
        discard(&x);
        discard(&y);
        free(values);
    }
    sinter_csr_destroy(matrix);
}

REPRODUCIBLE_CASE(a_partitioned_product_has_the_bits_of_one_context) {
    random_source random = {5};
    int variant = 0;
    for (pattern shape = SCATTERED; shape < PATTERNS; ++shape) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            FOR_EACH_SPLIT(kind) {
                if (!is_sampled(variant++, 3))
                    continue;
                const int64_t rows = 1 + random_below(&random, variant % 4 ? 400 : 5000);
                describe("pattern %d, %s, %" PRId64 " rows, split %d", shape,
                         sinter_dtype_name(dtype), rows, kind);
                host_matrix a = random_matrix(&random, dtype, rows, shape);
                require_products(ctx, &a, own_part(kind, rows),
                                 random_below(&random, 2) ? SINTER_I32 : SINTER_I64, &random);
                matrix_free(&a);
            }
        }
    }
}

RANK_CASE(a_product_may_have_fewer_rows_than_ranks) {
    random_source random = {6};
    for (int64_t rows = 0; rows < MOST_RANKS; ++rows) {
        describe("%" PRId64 " rows", rows);
        host_matrix a = random_matrix(&random, SINTER_F64, rows, SCATTERED);
        require_products(ctx, &a, own_part(EVEN, rows), SINTER_I32, &random);
        matrix_free(&a);
    }
}
