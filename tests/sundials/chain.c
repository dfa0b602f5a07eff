#include "tests/sundials/chain.h"

#include <stdlib.h>
#include <sunmatrix/sunmatrix_sparse.h>

static N_Vector random_vector(sinter_context *ctx, sunindextype length, uint64_t seed, double least,
                              double most) {
    random_source random = {seed};
    sunrealtype *values = must_allocate(length, sizeof *values);
    for (sunindextype i = 0; i < length; ++i)
        values[i] =
            (sunrealtype)(least + (most - least) * (double)random_below(&random, 1000) / 1000);
    N_Vector v = new_vector(ctx, length, values);
    free(values);
    return v;
}

chain open_chain(sinter_context *ctx, sunindextype order, bool is_symmetric) {
    return (chain){order,
                   -1,
                   is_symmetric ? -1 : SUN_RCONST(-0.5),
                   .b = random_vector(ctx, order, 1, -1, 1),
                   .x = random_vector(ctx, order, 2, 0, 0),
                   .left_scale = random_vector(ctx, order, 3, 10, 40),
                   .right_scale = random_vector(ctx, order, 4, 1, 2)};
}

void close_chain(chain *a) {
    N_VDestroy(a->b);
    DESTROY(a->x, a->left_scale, a->right_scale);
}

static sunrealtype entry(const chain *a, sunindextype row, sunindextype column) {
    return column < row   ? a->below
           : column > row ? a->above
                          : a->shift + 2 + (sunrealtype)(row % 4);
}

static double row_times(const chain *a, sunindextype row, const sunrealtype *x) {
    double sum = 0;
    for (sunindextype column = row > 0 ? row - 1 : 0; column <= row + 1 && column < a->order;
         ++column)
        sum += (double)entry(a, row, column) * x[column];
    return sum;
}

static int count_call(chain *a, int *count) {
    return ++*count >= a->fails_at && count == a->failing_count ? a->answer : 0;
}

static sunrealtype *read_input(N_Vector v) {
    const sunrealtype norm = N_VL1Norm(v);
    REQUIRE(norm > 0 && isfinite(norm), "a callback was given a vector of norm %g", norm);
    return read_vector(v);
}

int chain_multiply(void *user, N_Vector x, N_Vector y) {
    chain *a = user;
    sunrealtype *in = read_input(x), *out = must_allocate(a->order, sizeof *out);
    for (sunindextype row = 0; row < a->order; ++row)
        out[row] = (sunrealtype)row_times(a, row, in);
    write_vector(y, out);
    free(in);
    free(out);
    return count_call(a, &a->products);
}

int chain_set_up(void *user) {
    chain *a = user;
    return count_call(a, &a->set_ups);
}

int chain_precondition(void *user, N_Vector r, N_Vector z, sunrealtype tol, int side) {
    chain *a = user;
    (void)tol;
    REQUIRE(r != z, "the preconditioner was asked to work in place");
    sunrealtype *values = read_input(r);
    for (sunindextype row = 0; row < a->order; ++row)
        values[row] /= (sunrealtype)sqrt(entry(a, row, row));
    write_vector(z, values);
    free(values);
    a->sides |= side;
    return count_call(a, &a->preconditionings);
}

SUNMatrix chain_matrix(const chain *a, int layout) {
    SUNMatrix matrix = SUNSparseMatrix(a->order, a->order, 3 * a->order, layout, sundials());
    sunindextype count = 0;
    for (sunindextype line = 0; line < a->order; ++line) {
        for (sunindextype at = line > 0 ? line - 1 : 0; at <= line + 1 && at < a->order; ++at) {
            const sunrealtype value = layout == CSR_MAT ? entry(a, line, at) : entry(a, at, line);
            if (value == 0 && at != line)
                continue;
            SM_INDEXVALS_S(matrix)[count] = at;
            SM_DATA_S(matrix)[count++] = value;
        }
        SM_INDEXPTRS_S(matrix)[line + 1] = count;
    }
    return matrix;
}

double chain_residual(const chain *a, bool is_scaled, bool is_preconditioned) {
    sunrealtype *x = read_vector(a->x), *b = read_vector(a->b), *scale = read_vector(a->left_scale);
    double sum = 0;
    for (sunindextype row = 0; row < a->order; ++row) {
        const double term = (b[row] - row_times(a, row, x)) * (is_scaled ? scale[row] : 1) /
                            (is_preconditioned ? sqrt(entry(a, row, row)) : 1);
        sum += term * term;
    }
    free(x);
    free(b);
    free(scale);
    return sqrt(sum);
}
