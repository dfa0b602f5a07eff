/* What CG and MINRES need of M, checked on M as a dense matrix. */
#include "tests/factor/applying.h"
#include "tests/factor/oracle.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/rewrites.h"

#include <math.h>
#include <stdio.h>

static void check_m(sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup,
                    bool is_definite, const char *name) {
    const int64_t n = a->rows;
    sinter_precond *m = precond_for(ctx, a, setup);
    number *identity = must_allocate(n * n, sizeof(number)),
           *adjoint = must_allocate(n * n, sizeof(number));
    for (int64_t j = 0; j < n; ++j)
        identity[j * n + j] = 1;
    placed units = place(ctx, a->dtype, dense(n * n), identity),
           images = place(ctx, a->dtype, dense(n * n), NULL);
    for (int64_t j = 0; j < n; ++j) {
        const size_t offset = (size_t)(j * n) * sinter_dtype_size(a->dtype);
        const sinter_tensor x = sinter_vector((char *)units.view.data + offset, a->dtype, n);
        sinter_tensor y = sinter_vector((char *)images.view.data + offset, a->dtype, n);
        OK(sinter_precond_apply(ctx, m, &x, &y));
    }
    number *columns = fetch(&images);
    for (int64_t at = 0; at < n * n; ++at)
        adjoint[at] = conj(columns[at % n * n + at / n]);
    char about[128];
    snprintf(about, sizeof about, "%s for %s on %s",
             sinter_preconditioner_name(setup.preconditioner), sinter_method_name(setup.method),
             name);
    expect_near(&(host_matrix){a->dtype, .rows = n * n}, columns, adjoint, 256, about);
    cr_expect(!is_definite || oracle_is_positive_definite(n, columns), "%s is not definite in %s",
              about, sinter_dtype_name(a->dtype));
    free(identity), free(adjoint), free(columns);
    discard(&units), discard(&images);
    sinter_precond_destroy(m);
}

/* Frees `a`. Threshold ILU drops much here, and is Hermitian only for a method that needs it. */
static void check_all(sinter_context *ctx, host_matrix a, bool is_positive, const char *name) {
    static const sinter_method methods[] = {SINTER_METHOD_AUTO, SINTER_CG, SINTER_MINRES};
    FOR_EACH_KIND(kind) {
        for (size_t k = kind == ILUT; k < COUNT_OF(methods); ++k) {
            sinter_solver_setup setup = setup_with(kind, methods[k]);
            setup.drop_tolerance = 0.05;
            setup.block_size *= 2;
            check_m(ctx, &a, setup, is_positive || methods[k] == SINTER_MINRES, name);
        }
    }
    matrix_free(&a);
}

static host_matrix definite(sinter_dtype dtype, double scale) {
    return definite_matrix(&(random_source){1}, dtype, 48, scale);
}

BACKEND_TEST(hermitian, for_a_definite_matrix) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        check_all(ctx, definite(dtype, 1), true, "a positive matrix");
        check_all(ctx, definite(dtype, -1), false, "a negative matrix");
        check_all(ctx, kershaw_matrix(dtype), true, "Kershaw's matrix");
    }
}

BACKEND_TEST(hermitian, with_zeros_stored_on_one_side_only) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = definite(dtype, 1);
        add_explicit_zeros(&a, 5);
        check_all(ctx, a, true, "lone zeros");
    }
}

BACKEND_TEST(hermitian, with_rows_of_different_scales) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = definite(dtype, 1);
        number factors[48];
        for (int row = 0; row < 48; ++row)
            factors[row] = ldexp(1, row * 5 % 7);
        scale_both_sides(&a, factors);
        check_all(ctx, a, true, "scaled rows");
    }
}

BACKEND_TEST(hermitian, for_an_indefinite_matrix) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = definite(dtype, 1);
        for (int64_t row = 0; row < a.rows; row += 3) /* each row ends with its diagonal entry */
            a.values[a.offsets[row + 1] - 1] *= -1;
        check_all(ctx, a, false, "both signs");
        check_all(ctx, saddle_matrix(dtype, 32), false, "a saddle point");
        check_all(ctx, helmholtz_matrix(dtype, 4, 2), false, "a shifted grid");
    }
}

/* No pivot can be taken on the diagonal. */
BACKEND_TEST(hermitian, with_nothing_on_the_diagonal) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        check_all(
            ctx, dense_matrix(dtype, 4, (number[]){0, 1, 0, 0, 1, 0, 2, 0, 0, 2, 0, 3, 0, 0, 3, 0}),
            false, "a hollow matrix");
    }
}
