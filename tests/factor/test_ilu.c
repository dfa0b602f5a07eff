/* ILU with no fill: its values, however A is stored, and pivots that fail. */
#include "tests/factor/applying.h"
#include "tests/factor/oracle.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/rewrites.h"

#include <math.h>

/* Frees `a`. */
static sinter_factors check_ilu(sinter_context *ctx, host_matrix a, const char *about) {
    sinter_precond *m = precond_for(ctx, &a, setup_of(ILU));
    const sinter_factors found = factors_of(m);
    cr_assert_eq(found.preconditioner, ILU);
    expect_oracle(ctx, m, &a, 0, about);
    sinter_precond_destroy(m);
    matrix_free(&a);
    return found;
}

BACKEND_TEST(ilu, matches_the_textbook_and_has_no_fill) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const host_matrix a = layered_matrix(dtype, (layers){1, 90, 0, 6});
        const sinter_factors found = check_ilu(ctx, a, "a random pattern");
        cr_expect_eq(found.entries, a.entries);
        cr_expect_geq(found.bytes, a.entries * (int64_t)sinter_dtype_size(dtype));
        cr_expect(found.failed_pivots == 0 && found.failed_row == -1 && found.shift == 0);
        check_ilu(ctx, definite_matrix(&(random_source){1}, dtype, 70, 1), "a definite matrix");
        check_ilu(ctx, definite_matrix(&(random_source){1}, dtype, 70, -1), "a negative one");
    }
}

BACKEND_TEST(ilu, counts_a_missing_diagonal_entry_as_stored) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const host_matrix a = saddle_matrix(dtype, 40);
        const sinter_factors found = check_ilu(ctx, a, "a saddle point");
        cr_expect(found.entries == a.entries + 20 && found.failed_pivots == 0);
    }
}

/* With small integers and a diagonal of powers of two, nothing is rounded. */
BACKEND_TEST(ilu, solves_a_triangular_matrix_exactly) {
    static const band triangles[] = {
        {100, 5, 0, 0}, {100, 0, 5, 0}, {100, 70, 0, 0}, {100, 0, 70, 0}};
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t t = 0; t < COUNT_OF(triangles); ++t) {
            host_matrix a = band_matrix(dtype, triangles[t]);
            number x[100];
            for (int64_t row = 0; row < a.rows; ++row) {
                x[row] = round_to(dtype, make_number((double)(row % 7 - 3), (double)(row % 2)));
                for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
                    a.values[k] =
                        a.columns[k] == row
                            ? 1 << row % 4
                            : round_to(dtype, make_number((double)(k % 5 - 2), (double)(k % 3)));
            }
            number *b = product_of(&a, x), *y = apply_once(ctx, &a, setup_of(ILU), b);
            expect_near(&a, y, x, 0, "a triangle");
            free(b), free(y);
            matrix_free(&a);
        }
    }
}

BACKEND_TEST(ilu, takes_stored_zeros_as_room_for_fill) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = dominant_model(dtype, PLANE, 7);
        add_explicit_zeros(&a, 4);
        check_ilu(ctx, a, "stored zeros");
    }
}

/* The pivots are 3, 5/3, 3/5 and -5. With the diagonal times 9/8 the last is still negative. */
BACKEND_TEST(ilu, shifts_a_definite_matrix_whose_pivot_changes_sign) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int sign = -1; sign <= 1; sign += 2) {
            host_matrix a = kershaw_matrix(dtype);
            scale_matrix(&a, sign);
            linear_system system = open_system(ctx, &a, NULL, setup_with(ILU, SINTER_CG));
            system_solve(&system, SINTER_CONVERGED);
            system_close(&system);
            const sinter_factors found = check_ilu(ctx, a, "Kershaw's matrix");
            cr_expect(found.failed_pivots == 1 && found.failed_row == 3);
            cr_expect(found.shift > 0.125 && found.shift <= 1, "the shift is %g", found.shift);
            cr_expect(system.report.factors.failed_row == 3 &&
                      system.report.factors.shift == found.shift);
        }
    }
}

BACKEND_TEST(ilu, reports_a_zero_pivot_and_gets_past_it) {
    static const struct {
        number values[9];
        int64_t row;
    } cases[] = {{{0, 1, 0, 2, 1, 1, 0, 1, 3}, 0}, {{1, 2, 0, 1, 2, 1, 0, 3, 1}, 1}};
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t c = 0; c < COUNT_OF(cases); ++c) {
            host_matrix a = dense_matrix(dtype, 3, cases[c].values);
            linear_system system = system_open_with(ctx, &a, NULL, setup_with(ILU, SINTER_GMRES));
            system_solve(&system, SINTER_CONVERGED);
            const sinter_factors *found = &system.report.factors;
            cr_expect(found->failed_pivots == 1 && found->failed_row == cases[c].row &&
                      found->shift == 0);
            system_close(&system);
            matrix_free(&a);
        }
    }
}

/* A GPU factors this one itself, and gathers the failures from many blocks. */
BACKEND_TEST(ilu, counts_failed_pivots_in_wide_levels) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = layered_matrix(dtype, (layers){1000, 2, 2, 2});
        for (int64_t row = 77; row < 1000;
             row += 100) /* in the first level, the diagonal comes first */
            a.values[a.offsets[row]] = 0;
        sinter_precond *m = precond_for(ctx, &a, setup_of(ILU));
        number *x = random_vector(&a), *y = apply(ctx, m, &a, x);
        cr_expect(factors_of(m).failed_pivots == 10 && factors_of(m).failed_row == 77);
        for (int64_t row = 0; row < a.rows; ++row)
            REQUIRE(isfinite(cabs(y[row])), "element %d is not finite", (int)row);
        expect_same_bits(ctx, &a, setup_of(ILU), x, y, "failed pivots");
        free(x), free(y);
        matrix_free(&a);
    }
}
