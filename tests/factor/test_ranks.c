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

/* A row's largest entry sets its scale, and here it often lies on another rank. */
BACKEND_TEST(ranks, have_the_same_blocks_beside_large_links) {
    host_matrix a = dominant_model(SINTER_F64, POISSON, 6);
    for (int64_t row = 0; row < a.rows; ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            a.values[k] *= a.columns[k] / 2 == row / 2 ? 1 : 1 + (double)(row % 2 * 1000);
    for (int64_t row = 0; row < a.rows; row += 4) /* so that pivots fail, and take that scale */
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            a.values[k] *= a.columns[k] / 2 != row / 2;
    expect_preconditioners_alike(ctx, &(spread_job){&a, .setup = setup_of(BLOCK_JACOBI)},
                                 "large links");
    matrix_free(&a);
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

/* The first unknowns and the last have changed places, so each rank's block has empty columns. */
BACKEND_TEST(ranks, lose_no_unknown_to_a_singular_block) {
    enum { SWAPPED = 8 };
    host_matrix a = band_matrix(SINTER_F64, (band){.rows = 66000, .below = 16, .above = 16});
    for (int64_t k = 0; k < a.entries; ++k)
        a.columns[k] += a.columns[k] < SWAPPED             ? a.rows - SWAPPED
                        : a.columns[k] >= a.rows - SWAPPED ? SWAPPED - a.rows
                                                           : 0;
    const sinter_solve_report report =
        solve_spread(ctx, &(spread_job){&a, .setup = setup_of(LU)}, (layout){2, .kind = EVEN})
            .report;
    cr_expect(report.factors.failed_pivots > 0 && report.singular_row < 0 &&
              !report.looks_singular);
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

typedef struct watched {
    host_matrix a;
    int calls[TEAM_SIZE];
} watched;

static int count_call(void *calls, int64_t iteration, double residual) {
    (void)iteration, (void)residual;
    ++*(int *)calls;
    return 0;
}

static sinter_status solve_watched(member *self, void *user) {
    watched *all = user;
    const part rows = part_for(EVEN, all->a.rows, self->rank, TEAM_SIZE);
    sinter_solver_setup setup = DEFAULT_SETUP;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver;
    sinter_tensor b, x;
    options.monitor = count_call;
    options.monitor_user = &all->calls[self->rank];
    options.monitor_every = 1000;
    options.max_iterations = 900;
    sinter_status status = create_rows(self->ctx, &all->a, rows, SINTER_I32, &setup.matrix);
    status = status ? status : sinter_solver_create(self->ctx, &setup, &solver);
    status = status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &rows.count, &b);
    status = status ? status : sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &rows.count, &x);
    status = status ? status : sinter_fill(self->ctx, sinter_real(1), &b);
    status = status ? status : sinter_solve(self->ctx, solver, &options, &b, &x, &report);
    return status || report.preconditioner == LU
               ? status
               : sinter_fail(SINTER_CALLBACK_ERROR, "LU was not taken");
}

/* Rank 0 factors for long enough to have news, which a monitor that communicates must not hear. */
Test(cpu_ranks, call_their_monitors_alike) {
    watched all = {.a = helmholtz_matrix(SINTER_F64, 28, 3.01)};
    team crew;
    team_open(&crew, "cpu:1");
    team_work(&crew, solve_watched, &all, SINTER_OK);
    for (int rank = 1; rank < TEAM_SIZE; ++rank)
        cr_expect_eq(all.calls[rank], all.calls[0]);
    team_close(&crew);
    matrix_free(&all.a);
}
