/* News of a long set-up, and the ways to stop one. News comes after 10^9 units of work, which
   threshold ILU spends soonest when it drops nothing. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/rewrites.h"

#include <math.h>
#include <string.h>

typedef struct listener {
    int answer, calls;
    double fraction;
} listener;

static int hear(void *user, const char *stage, double fraction) {
    listener *self = user;
    cr_expect(strcmp(stage, "factoring") == 0 && fraction > 0 && fraction <= 1, "%s, %g", stage,
              fraction);
    ++self->calls;
    self->fraction = fraction;
    return self->answer;
}

static sinter_solver_setup long_setup(sinter_context *ctx, const host_matrix *a,
                                      sinter_preconditioner kind, listener *heard) {
    sinter_solver_setup setup = setup_of(kind);
    setup.matrix = matrix_upload(ctx, a, SINTER_I32);
    setup.drop_tolerance = 0, setup.fill_ratio = INFINITY;
    setup.progress = hear, setup.progress_user = heard;
    return setup;
}

static void expect_stopped_with_x_unchanged(linear_system *system) {
    OK(sinter_fill(system->ctx, sinter_real(1), &system->x.view));
    assert_refusal(sinter_solve(system->ctx, system->solver, &system->options, &system->b.view,
                                &system->x.view, &system->report),
                   SINTER_CALLBACK_ERROR, "progress callback returned 7", "sinter_solve");
    cr_expect_eq(system_error(system, NULL), 0);
}

BACKEND_TEST(progress, is_heard_and_changes_no_bit) {
    host_matrix a = model_matrix(SINTER_F64, POISSON, 16);
    listener heard = {0};
    sinter_solver_setup setup = long_setup(ctx, &a, ILUT, &heard);
    number *x = random_vector(&a), *watched = apply_once(ctx, &a, setup, x);
    cr_expect(heard.calls >= 1 && heard.calls <= 10 && heard.fraction > 0.4, "%d calls, up to %g",
              heard.calls, heard.fraction);
    setup.progress = NULL;
    number *plain = apply_once(ctx, &a, setup, x);
    expect_near(&a, watched, plain, 0, "with a listener");
    free(x), free(watched), free(plain);
    matrix_free(&a);
}

BACKEND_TEST(progress, can_stop_the_making_of_a_solver_or_an_m) {
    host_matrix a = model_matrix(SINTER_F64, POISSON, 16);
    listener heard = {.answer = 7};
    const sinter_solver_setup setup = long_setup(ctx, &a, ILUT, &heard);
    const int64_t before = usage_of(ctx).bytes_in_use;
    sinter_solver *solver = NULL;
    sinter_precond *m = NULL;
    assert_refusal(sinter_solver_create(ctx, &setup, &solver), SINTER_CALLBACK_ERROR, "returned 7",
                   "sinter_solver_create");
    assert_refusal(sinter_precond_create(ctx, &setup, &m), SINTER_CALLBACK_ERROR, "returned 7",
                   "sinter_precond_create");
    cr_expect(heard.calls == 2 && !solver && !m && usage_of(ctx).bytes_in_use == before);
    matrix_free(&a);
}

BACKEND_TEST(progress, can_stop_a_solve_that_follows_new_values) {
    host_matrix a = model_matrix(SINTER_F64, POISSON, 16);
    listener heard = {0};
    const sinter_solver_setup setup = long_setup(ctx, &a, ILUT, &heard);
    linear_system system = open_system(ctx, &a, NULL, setup);
    shift_diagonal(&a, 1);
    update_values(ctx, setup.matrix, &a);
    heard.answer = 7;
    expect_stopped_with_x_unchanged(&system);
    heard.answer = 0;
    system_solve(&system, SINTER_CONVERGED);
    cr_expect_eq(system.report.iterations, 1);
    system_close(&system);
    matrix_free(&a);
}

static int stop_after_news(void *user, int64_t iterations, double relative_residual) {
    const listener *heard = user;
    cr_expect(iterations > 0 && relative_residual > 0);
    return heard->calls > 0;
}

/* With so few iterations allowed, the climb soon comes to complete LU. */
BACKEND_TEST(progress, or_the_monitor_can_stop_a_solve_between_two_attempts) {
    host_matrix a = helmholtz_matrix(SINTER_F64, 25, 2.25);
    listener heard = {.answer = 7};
    linear_system system =
        open_system(ctx, &a, NULL, long_setup(ctx, &a, SINTER_PRECONDITIONER_AUTO, &heard));
    system.options.max_iterations = 120;
    expect_stopped_with_x_unchanged(&system);

    heard = (listener){0};
    system.options.monitor = stop_after_news, system.options.monitor_user = &heard;
    system_solve(&system, SINTER_STOPPED);
    cr_expect(heard.calls == 1 && system.report.iterations > 0 &&
              system.report.factors.entries == 0);

    system.options.monitor = NULL;
    system_solve(&system, SINTER_CONVERGED);
    cr_expect_eq(system.report.preconditioner, LU);
    system_close(&system);
    matrix_free(&a);
}
