/* Block Jacobi and the factorizations on partitioned matrices. A small one is gathered, so a
   context without ranks is the oracle for the bits of M. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/spread.h"
#include "tests/solvers/models.h"

#include <string.h>

BACKEND_TEST(ranks, have_the_same_factors_of_a_small_matrix) {
    host_matrix a = dominant_model(SINTER_C128, POISSON, 6),
                later = dominant_model(SINTER_C128, POISSON, 6);
    shift_diagonal(&later, 3);
    FOR_EACH_KIND(kind)
    expect_preconditioners_alike(ctx, &(spread_job){&a, setup_of(kind), .later = &later},
                                 sinter_preconditioner_name(kind));
    matrix_free(&a);
    matrix_free(&later);
}

BACKEND_TEST(ranks, solve_alike_with_weights_on_the_rows) {
    host_matrix a = dominant_model(SINTER_F64, POISSON, 6);
    for (int64_t row = 0; row < a.rows; ++row)
        scale_row(&a, row, ldexp(1, (int)(row % 5) * 4));
    FOR_EACH_KIND(kind) {
        const sinter_solve_report report = expect_solves_alike(
            ctx, &(spread_job){&a, .setup = setup_of(kind)}, sinter_preconditioner_name(kind));
        cr_expect(report.factors.preconditioner == kind && report.iterations < 30);
    }
    matrix_free(&a);
}

BACKEND_TEST(ranks, choose_complete_lu_for_a_saddle_point) {
    host_matrix a = saddle_matrix(SINTER_F64, 24);
    const sinter_solve_report report =
        expect_solves_alike(ctx, &(spread_job){&a, .setup = DEFAULT_SETUP}, "a saddle point");
    cr_expect(report.preconditioner == SINTER_PRECONDITIONER_LU && report.iterations <= 2);
    matrix_free(&a);
}

BACKEND_TEST(ranks, all_name_the_row_that_has_no_pivot) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, 50, (stencil){-1, 4, -1, 0});
    scale_row(&a, 41, 0);
    const sinter_solve_report report = expect_solves_alike(
        ctx, &(spread_job){&a, DEFAULT_SETUP, .expected = SINTER_NOT_CONVERGED}, "a row of zeros");
    cr_expect(report.looks_singular && report.singular_row == 41);
    matrix_free(&a);
}

/* Over 2^21 entries. Only the few links between the ranks' blocks are lost, so it takes few steps.
 */
BACKEND_TEST(ranks, factor_their_own_blocks_of_a_large_matrix) {
    host_matrix a = band_matrix(SINTER_F64, (band){.rows = 66000, .below = 16, .above = 16});
    const sinter_preconditioner kinds[] = {SINTER_PRECONDITIONER_ILU, SINTER_PRECONDITIONER_LU};
    for (size_t k = 0; k < COUNT_OF(kinds); ++k) {
        const sinter_solve_report report =
            solve_spread(ctx, &(spread_job){&a, .setup = setup_of(kinds[k])},
                         (layout){3, .kind = SECOND_EMPTY})
                .report;
        cr_expect(report.depends_on_partition && report.iterations > 1 && report.iterations < 20,
                  "%ld iterations", (long)report.iterations);
        if (kinds[k] ==
            SINTER_PRECONDITIONER_ILU) /* the one cut takes a triangle of links each way */
            cr_expect_eq(report.factors.entries, a.entries - 16 * 17);
    }
    matrix_free(&a);
}

static sinter_status create_over_budget(member *self, void *user) {
    const host_matrix *a = user;
    sinter_solver_setup setup = setup_of(SINTER_PRECONDITIONER_LU);
    sinter_solver *solver;
    setup.max_factor_entries = (double)a->entries;
    const sinter_status status = create_rows(
        self->ctx, a, part_for(UNEVEN, a->rows, self->rank, TEAM_SIZE), SINTER_I32, &setup.matrix);
    return status ? status : sinter_solver_create(self->ctx, &setup, &solver);
}

BACKEND_TEST(ranks, all_hear_that_the_budget_is_too_small) {
    host_matrix a = dominant_model(SINTER_F64, POISSON, 8);
    team crew;
    team_open(&crew, is_gpu(ctx) ? "cuda:0" : "cpu:1");
    team_work(&crew, create_over_budget, &a, SINTER_INVALID_ARGUMENT);
    FOR_EACH_MEMBER(self, &crew) {
        cr_expect(strstr(self->error, "complete LU would take about"), "%s", self->error);
    }
    team_close(&crew);
    matrix_free(&a);
}
