/* When the defaults turn to multigrid. */
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"

static bool tried_multigrid(const sinter_solve_report *report) {
    bool tried = report->hierarchy.levels > 0 || report->setup_seconds > 0;
    for (int a = 0; a < report->attempt_count; ++a)
        tried |= report->attempts[a].preconditioner == SINTER_PRECONDITIONER_AMG;
    return tried;
}

static sinter_preconditioner next_preconditioner(const linear_system *system) {
    sinter_solver_info info = SINTER_SOLVER_INFO_INIT;
    OK(sinter_solver_get_info(system->solver, &info));
    return info.preconditioner;
}

BACKEND_TEST(automatic, stays_with_jacobi_on_easy_or_small_systems) {
    host_matrix matrices[] = {
        model_matrix(SINTER_F64, POISSON, 24), model_matrix(SINTER_F64, PLANE, 24),
        grid_matrix(SINTER_F64, (grid){128, .shift = 1}), expander(SINTER_F64, 10000, 3, 0.1)};
    for (size_t i = 0; i < COUNT_OF(matrices); ++i) {
        linear_system system = open_system(ctx, &matrices[i], NULL, DEFAULT_SETUP);
        system_solve(&system, SINTER_CONVERGED);
        cr_expect(system.report.attempt_count == 1 && !tried_multigrid(&system.report), "%zu", i);
        cr_expect_eq(next_preconditioner(&system), SINTER_PRECONDITIONER_JACOBI, "%zu", i);
        system_close(&system);
        matrix_free(&matrices[i]);
    }
}

static void expect_a_switch(sinter_context *ctx, model kind, int64_t side, int64_t most) {
    enum { ROOM = 1000 };
    host_matrix a = model_matrix(SINTER_F64, kind, side);
    linear_system system = open_system(ctx, &a, NULL, DEFAULT_SETUP);
    const sinter_solve_report *report = &system.report;
    double history[ROOM] = {0};
    system.options.history = history;
    system.options.history_capacity = ROOM;
    cr_expect_eq(next_preconditioner(&system), SINTER_PRECONDITIONER_JACOBI);
    expect_solved(&system, most, "a hard system");
    cr_assert_eq(report->attempt_count, 2);
    const sinter_attempt *first = &report->attempts[0], *second = &report->attempts[1];
    cr_expect(first->preconditioner == SINTER_PRECONDITIONER_JACOBI &&
              first->reason == SINTER_TOO_SLOW && first->iterations > 0);
    cr_expect(second->method == first->method && second->iterations <= MOST_ITERATIONS &&
              second->why);
    cr_expect_eq(first->iterations + second->iterations, report->iterations);
    cr_expect_gt(report->setup_seconds, 0);
    for (int64_t i = 0; i < ROOM; ++i)
        REQUIRE((history[i] > 0) == (i <= report->iterations), "history[%d] is %g", (int)i,
                history[i]);

    cr_expect_eq(next_preconditioner(&system), SINTER_PRECONDITIONER_AMG);
    const int64_t allocations = usage_of(ctx).allocations;
    expect_solved(&system, MOST_ITERATIONS, "the next solve");
    cr_expect(report->attempt_count == 1 && report->setup_seconds == 0);
    cr_expect_eq(usage_of(ctx).allocations, allocations);
    system_close(&system);
    matrix_free(&a);
}

BACKEND_TEST(automatic, switches_on_a_hard_system_and_stays) {
    expect_a_switch(ctx, PLANE, 256, 250); /* Jacobi alone takes 750 */
    expect_a_switch(ctx, JUMPS, 32, 150);  /* and here 230 */
}

/* x is too large here for single precision to meet the tolerance, which is no fault of multigrid.
 */
BACKEND_TEST(automatic, keeps_a_hierarchy_that_has_reached_the_rounding_level) {
    host_matrix a = model_matrix(SINTER_F32, PLANE, 256);
    number *b = constant_vector(a.rows, 1);
    linear_system system = open_system(ctx, &a, b, DEFAULT_SETUP);
    system_solve(&system, SINTER_ROUNDING_LEVEL);
    cr_assert_eq(system.report.preconditioner, SINTER_PRECONDITIONER_AMG);
    tally_solve(&system);
    cr_expect(system.report.attempt_count == 1 && system.report.setup_seconds == 0,
              "the next solve built it again");
    system_close(&system);
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(automatic, counts_earlier_solves) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 128);
    linear_system system = open_system(ctx, &a, NULL, DEFAULT_SETUP);
    system.options.tolerance = 1e-4;
    int solves = 0;
    for (; solves < 50 && !tried_multigrid(&system.report); ++solves)
        tally_solve(&system);
    cr_expect(solves > 1 && solves < 50, "after %d solves", solves);
    expect_solved(&system, MOST_ITERATIONS, "after many cheap solves");
    system_close(&system);
    matrix_free(&a);
}

BACKEND_TEST(automatic, never_switches_in_a_fixed_count_or_against_a_name) {
    host_matrix a = model_matrix(SINTER_F64, JUMPS, 32);
    sinter_solver_setup setups[] = {DEFAULT_SETUP, DEFAULT_SETUP,
                                    setup_for(SINTER_METHOD_AUTO, true)};
    setups[1].method = SINTER_CG;
    for (size_t s = 0; s < COUNT_OF(setups); ++s) {
        linear_system system = open_system(ctx, &a, NULL, setups[s]);
        if (s == 0) {
            system.options.tolerance = 0;
            system.options.max_iterations = 500;
        }
        tally_solve(&system);
        cr_expect(system.report.attempt_count == 1 && system.report.iterations > 200 &&
                      !tried_multigrid(&system.report),
                  "setup %zu: %d iterations", s, (int)system.report.iterations);
        system_close(&system);
    }
    matrix_free(&a);
}

static int listen(void *user, int64_t iterations, double relative_residual) {
    (void)user, (void)iterations, (void)relative_residual;
    return 0;
}

BACKEND_TEST(automatic, a_monitor_changes_no_bit_of_a_switch) {
    host_matrix a = model_matrix(SINTER_F64, JUMPS, 32);
    linear_system quiet = open_system(ctx, &a, NULL, DEFAULT_SETUP),
                  watched = open_system(ctx, &a, NULL, DEFAULT_SETUP);
    watched.options.monitor = listen;
    watched.options.monitor_every = 7;
    cr_expect_eq(system_solve(&quiet, SINTER_CONVERGED), system_solve(&watched, SINTER_CONVERGED));
    cr_expect(tried_multigrid(&watched.report));
    system_close(&quiet);
    system_close(&watched);
    matrix_free(&a);
}

/* Random signs at the nodes leave Jacobi's rate as it was, and make a constant near-null vector
   useless. */
BACKEND_TEST(automatic, falls_back_where_multigrid_does_not_help) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 256);
    number *signs = random_numbers(&(random_source){7}, SINTER_F64, 0, a.rows),
           *ones = constant_vector(a.rows, 1);
    for (int64_t row = 0; row < a.rows; ++row)
        signs[row] /= cabs(signs[row]);
    scale_both_sides(&a, signs);
    const placed misleading = place(ctx, SINTER_F64, dense(a.rows), ones);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.near_null = &misleading.view;
    linear_system system = open_system(ctx, &a, NULL, setup);
    system_solve(&system, SINTER_CONVERGED);
    cr_expect(tried_multigrid(&system.report));
    cr_expect_eq(system.report.preconditioner, SINTER_PRECONDITIONER_JACOBI, "after %d iterations",
                 (int)system.report.iterations);
    tally_solve(&system);
    cr_expect(system.report.attempt_count == 1 && !tried_multigrid(&system.report),
              "the next solve tried it again");
    system_close(&system);
    matrix_free(&a);
    free(signs), free(ones);
}

/* Random signs hide the mode, so multigrid converges, but at more cost than Jacobi. */
BACKEND_TEST(automatic, gives_up_a_hierarchy_that_jacobi_beats) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 200);
    number *signs = constant_vector(a.rows, 1);
    random_source random = {7};
    number *draws = random_numbers(&random, SINTER_F64, 3, a.rows);
    for (int64_t row = 0; row < a.rows; ++row)
        signs[row] = creal(draws[row]) < 0 ? -1 : 1;
    scale_both_sides(&a, signs);
    linear_system system = open_system(ctx, &a, signs, DEFAULT_SETUP);
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_eq(system.report.preconditioner, SINTER_PRECONDITIONER_AMG);
    cr_expect_eq(system.report.hierarchy.block_size, 1);
    for (int later = 0; later < 2; ++later) {
        system_solve(&system, SINTER_CONVERGED);
        cr_expect(system.report.attempt_count == 1 && !tried_multigrid(&system.report));
    }
    system_close(&system);
    free(signs), free(draws);
    matrix_free(&a);
}
