/* Matrix-free operators and the caller's preconditioners. The stencil has the bits of its matrix,
   and its preconditioner those of Jacobi, so a solve must equal the one with a matrix until it
   restarts. */
#include "tests/solvers/system.h"

#include <math.h>

enum { ROWS = 3000 };

typedef struct callbacks {
    stencil a, m;
} callbacks;

static callbacks callbacks_for(sinter_method method, double centre) {
    const double drift = needs_hermitian(method) ? 0 : 0.25;
    return (callbacks){{-1 - drift, centre, -1 + drift, 0}, {0, 1 / centre, 0, 0}};
}

static sinter_solver_setup matrix_free_setup(sinter_method method, sinter_dtype dtype,
                                             callbacks *user) {
    sinter_solver_setup setup = setup_for(method, false);
    setup.dtype = dtype;
    setup.rows = ROWS;
    setup.restart = 8;
    setup.apply = stencil_apply;
    setup.apply_user = &user->a;
    return setup;
}

static int carry_on(void *user, int64_t iterations, double relative_residual) {
    (void)user, (void)iterations, (void)relative_residual;
    return 0;
}

static void assert_equals_matrix(sinter_context *ctx, sinter_method method, sinter_dtype dtype,
                                 bool preconditioned, bool recordable) {
    callbacks user = callbacks_for(method, 4);
    host_matrix a = tridiagonal_matrix(dtype, ROWS, user.a);
    number *b = random_numbers(&(random_source){34}, dtype, 0, ROWS);
    sinter_solver_setup setup = matrix_free_setup(method, dtype, &user),
                        plain = setup_for(method, preconditioned);
    plain.restart = setup.restart;
    setup.callbacks_are_recordable = recordable;
    if (preconditioned) {
        setup.preconditioner = SINTER_PRECONDITIONER_CALLBACK;
        setup.precondition = stencil_apply;
        setup.precondition_user = &user.m;
    }
    /* GMRES restarts from a residual that only a matrix gives exactly, so its rival calls back too.
     */
    sinter_context *rival = open_backend("cpu:1");
    callbacks on_host = user;
    if (is_a_gmres(method)) {
        plain = setup;
        plain.apply_user = &on_host.a;
        plain.precondition_user = &on_host.m;
    }
    linear_system own = system_open_with(ctx, &a, b, setup),
                  other = system_open_with(rival, &a, b, plain);
    own.options.tolerance = other.options.tolerance = 100 * epsilon_of(dtype);
    const uint64_t hash = system_solve(&other, SINTER_CONVERGED);
    user.a.calls = 0;
    cr_assert_eq(system_solve(&own, SINTER_CONVERGED), hash, "method %d, %s", method,
                 sinter_dtype_name(dtype));
    const int64_t iterations = own.report.iterations, each = method == SINTER_BICGSTAB ? 2 : 1;
    const int64_t starts = is_a_gmres(method) ? iterations / setup.restart + 1 : 1;
    /* Beside the residual, pipelined CG multiplies once at each start and once at each end. A GPU
       cannot skip the callback in the step that ends a cycle of GMRES. */
    const int64_t to_start = method == SINTER_PIPELINED_CG;
    const int64_t between = 1 + 2 * to_start + (is_a_gmres(method) && is_gpu(ctx));
    cr_assert_eq(iterations, other.report.iterations);
    if (recordable && replays_callbacks(ctx))
        cr_assert_eq(user.a.calls, to_start); /* the first start is outside the graph */
    else
        cr_assert(user.a.calls > each * iterations &&
                      user.a.calls <=
                          to_start + each * iterations + (starts + 1) * (each + between),
                  "method %d made %d calls", method, (int)user.a.calls);

    own.options.monitor = carry_on;
    own.options.monitor_every = 2;
    cr_assert_eq(system_solve(&own, SINTER_CONVERGED), hash, "a callback's extra run did harm");
    system_close(&own);
    sinter_context_destroy(rival);
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(callbacks, give_the_bits_of_the_matrix) {
    FOR_EACH_METHOD(method) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            assert_equals_matrix(ctx, method, dtype, dtype % 2, dtype >= SINTER_C64);
            assert_equals_matrix(ctx, method, dtype, !(dtype % 2), dtype < SINTER_C64);
        }
    }
}

/* A GPU's host enqueues an iteration before it knows that none is needed. */
BACKEND_TEST(callbacks, do_no_harm_if_the_first_check_ends_the_solve) {
    FOR_EACH_METHOD(method) {
        callbacks user = callbacks_for(method, 4);
        host_matrix a = tridiagonal_matrix(SINTER_F64, ROWS, user.a);
        sinter_solver_setup setup = matrix_free_setup(method, SINTER_F64, &user);
        setup.preconditioner = SINTER_PRECONDITIONER_CALLBACK;
        setup.precondition = stencil_apply;
        setup.precondition_user = &user.m;
        linear_system system = system_open_with(ctx, &a, NULL, setup);
        OK(sinter_fill(ctx, sinter_real(1), &system.x.view));
        system.options.use_guess = true;
        system_solve(&system, SINTER_CONVERGED);
        cr_assert_eq(system_error(&system, NULL), 0);
        system.options.use_guess = false;
        system.options.max_iterations = 0;
        system_solve(&system, SINTER_ITERATION_LIMIT);
        system.options.max_iterations = 100;
        OK(sinter_fill(ctx, sinter_real(0), &system.b.view));
        system_solve(&system, SINTER_CONVERGED);
        OK(sinter_fill(ctx, sinter_real(NAN), &system.b.view));
        system_solve(&system, SINTER_NOT_FINITE);
        cr_assert_eq(system.report.iterations, 0);
        system_close(&system);
        matrix_free(&a);
    }
}

BACKEND_TEST(callbacks, cost_no_wait) {
    FOR_EACH_METHOD(method) {
        for (int recordable = 0; recordable < 2; ++recordable) {
            callbacks user = callbacks_for(SINTER_CG, 2);
            host_matrix a = tridiagonal_matrix(SINTER_F64, ROWS, user.a);
            sinter_solver_setup setup = matrix_free_setup(method, SINTER_F64, &user);
            setup.callbacks_are_recordable = recordable;
            linear_system system = system_open_with(ctx, &a, NULL, setup);
            system.options.max_iterations = 200;
            const tally events = tally_solve(&system);
            cr_assert_eq(system.report.iterations, 200);
            cr_assert_eq(events.heard[SINTER_EVENT_WAIT_BEGUN], is_gpu(ctx));
            if (is_gpu(ctx) && !(recordable && replays_callbacks(ctx)))
                cr_assert_geq(events.heard[SINTER_EVENT_HOST_PACED], 200);
            else
                cr_assert_eq(events.heard[SINTER_EVENT_HOST_PACED], 0);
            matrix_free(&a);
        }
    }
}

typedef struct inner_solve {
    linear_system *system;
    int fails_after;
} inner_solve;

static int solve_inside(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    inner_solve *inner = user;
    linear_system *system = inner->system;
    (void)stream;
    if (inner->fails_after-- == 0)
        return -3;
    return sinter_solve(system->ctx, system->solver, &system->options, x, y, &system->report) !=
           SINTER_OK;
}

BACKEND_TEST(callbacks, may_solve_and_may_fail) {
    callbacks user = callbacks_for(SINTER_CG, 4);
    host_matrix a = tridiagonal_matrix(SINTER_F64, ROWS, user.a);
    linear_system helper =
        system_open_with(ctx, &a, NULL, matrix_free_setup(SINTER_CG, SINTER_F64, &user));
    helper.options.tolerance = 1e-13;
    inner_solve inner = {&helper, 1};
    sinter_solver_setup setup = setup_for(SINTER_BICGSTAB, false);
    setup.preconditioner = SINTER_PRECONDITIONER_CALLBACK;
    setup.precondition = solve_inside;
    setup.precondition_user = &inner;
    linear_system system = system_open_with(ctx, &a, NULL, setup);

    OK(sinter_fill(ctx, sinter_real(7), &system.x.view));
    assert_refusal(
        sinter_solve(ctx, system.solver, NULL, &system.b.view, &system.x.view, &system.report),
        SINTER_CALLBACK_ERROR, "sinter_solve: the preconditioner returned -3", "solve");
    double sum;
    OK(sinter_asum(ctx, &system.x.view, &sum));
    cr_assert_eq(sum, 7 * ROWS);
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_eq(system.report.iterations, 1);

    inner.system = &system;
    assert_refusal(
        sinter_solve(ctx, system.solver, NULL, &system.b.view, &system.x.view, &system.report),
        SINTER_CALLBACK_ERROR, "solver is in use", "solve");
    matrix_free(&a);
}

VALIDATION_TEST(callbacks, a_bad_setup_is_refused_by_name) {
    callbacks user = callbacks_for(SINTER_CG, 4);
    host_matrix a = diagonal_matrix(SINTER_F64, 3, (double[]){1, 2, 3});
    const sinter_solver_setup good = matrix_free_setup(SINTER_GMRES, SINTER_F32, &user);
    sinter_solver_setup setup;
    sinter_solver *solver;
#define CREATE_WITH(change) sinter_solver_create(ctx, (setup = good, setup.change, &setup), &solver)
    REFUSED(CREATE_WITH(matrix = matrix_upload(ctx, &a, SINTER_I32)), "both a matrix and an apply");
    REFUSED(CREATE_WITH(rows = 0), "setup->rows is 0");
    REFUSED(CREATE_WITH(rows = INT64_MAX), "too large");
    REFUSED(CREATE_WITH(dtype = SINTER_I8), "setup->dtype is I8");
    REFUSED(CREATE_WITH(restart = 0), "setup->restart is 0, but must be 1 to 1024");
    REFUSED(CREATE_WITH(restart = 1025), "setup->restart is 1025");
    REFUSED(CREATE_WITH(preconditioner = SINTER_PRECONDITIONER_JACOBI), "Jacobi needs a matrix");
    REFUSED(CREATE_WITH(preconditioner = SINTER_PRECONDITIONER_CALLBACK), "precondition is NULL");
    REFUSED(CREATE_WITH(precondition = stencil_apply), "precondition is set");
    OK(CREATE_WITH(restart = 1024));
    placed b = place_doubles(ctx, ROWS, NULL);
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    REFUSED(sinter_solve(ctx, solver, NULL, &b.view, &b.view, &report),
            "b is F64 but the operator is F32");
    matrix_free(&a);
}
