/* Solves in a graph of Sinter's, and on a GPU in the caller's own capture. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

#include <math.h>
#include <stdlib.h>

#if SINTER_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

typedef struct recording {
    sinter_context *ctx;
    bool is_capture;
    sinter_graph *graph;
    void *executable;
} recording;

#define FOR_EACH_WAY(tape)                                                      \
    for (int way = 0; way < 1 + (is_gpu(ctx) && replays_callbacks(ctx)); ++way) \
        for (recording tape = {.ctx = ctx, .is_capture = way}; (tape).ctx; forget(&(tape)))

#if SINTER_HAS_CUDA
#define ON_CUDA(call) cr_assert_eq(call, cudaSuccess)
#else
#define ON_CUDA(call) cr_assert_fail("built without CUDA")
typedef void *cudaGraph_t;
#endif

static void begin(recording *tape) {
    if (tape->is_capture)
        ON_CUDA(cudaStreamBeginCapture(sinter_get_stream(tape->ctx), cudaStreamCaptureModeGlobal));
    else
        OK(sinter_graph_begin(tape->ctx, NULL));
}

static void end(recording *tape) {
    if (!tape->is_capture) {
        OK(sinter_graph_end(tape->ctx, &tape->graph));
        return;
    }
    cudaGraph_t captured = NULL;
    (void)captured;
    ON_CUDA(cudaStreamEndCapture(sinter_get_stream(tape->ctx), &captured));
    ON_CUDA(cudaGraphInstantiate((cudaGraphExec_t *)&tape->executable, captured, 0));
    ON_CUDA(cudaGraphDestroy(captured));
}

static void launch(const recording *tape) {
    if (tape->is_capture)
        ON_CUDA(cudaGraphLaunch(tape->executable, sinter_get_stream(tape->ctx)));
    else
        OK(sinter_graph_launch(tape->ctx, tape->graph));
}

static void forget(recording *tape) {
    if (tape->executable)
        ON_CUDA(cudaGraphExecDestroy(tape->executable));
    sinter_graph_destroy(tape->graph);
    *tape = (recording){0};
}

static sinter_status add_solve(linear_system *system) {
    return sinter_solve(system->ctx, system->solver, &system->options, &system->b.view,
                        &system->x.view, NULL);
}

static void record_solve(recording *tape, linear_system *system) {
    begin(tape);
    OK(add_solve(system));
    end(tape);
}

/* Checks the report against the true residual, and returns a hash of x. */
static uint64_t launch_solve(const recording *tape, linear_system *system, sinter_reason expected) {
    system->report = (sinter_solve_report)SINTER_SOLVE_REPORT_INIT;
    launch(tape);
    const uint64_t hash = system_judge(
        system, sinter_solver_get_report(system->ctx, system->solver, &system->report));
    cr_assert_eq(system->report.reason, expected, "%s with %s: %s",
                 sinter_method_name(system->report.method),
                 sinter_preconditioner_name(system->report.preconditioner),
                 sinter_reason_name(system->report.reason));
    return hash;
}

static void assert_equals_plain_solve(sinter_context *ctx, const host_matrix *a,
                                      sinter_solver_setup setup) {
    linear_system plain = system_open_with(ctx, a, NULL, setup);
    const uint64_t hash = system_solve(&plain, SINTER_CONVERGED);
    FOR_EACH_WAY(tape) {
        linear_system own = system_open_with(ctx, a, NULL, setup);
        record_solve(&tape, &own);
        for (int round = 0; round < 2; ++round) {
            OK(sinter_fill(ctx, sinter_real(NAN), &own.x.view));
            cr_assert_eq(launch_solve(&tape, &own, SINTER_CONVERGED), hash);
            cr_assert_eq(own.report.iterations, plain.report.iterations);
            cr_assert_eq(own.report.factors.entries, plain.report.factors.entries);
            cr_assert_eq(own.report.hierarchy.levels, plain.report.hierarchy.levels);
        }
        cr_assert_eq(system_solve(&own, SINTER_CONVERGED), hash);
        system_close(&own);
    }
    system_close(&plain);
}

static const sinter_preconditioner kinds[] = {
    SINTER_PRECONDITIONER_NONE, SINTER_PRECONDITIONER_JACOBI,
    SINTER_PRECONDITIONER_AMG,  SINTER_PRECONDITIONER_BLOCK_JACOBI,
    SINTER_PRECONDITIONER_ILU,  SINTER_PRECONDITIONER_ILUT,
    SINTER_PRECONDITIONER_LU};

static sinter_solver_setup named_setup(sinter_method method, sinter_preconditioner kind) {
    sinter_solver_setup setup = setup_for(method, false);
    setup.preconditioner = kind;
    setup.block_size = kind == SINTER_PRECONDITIONER_BLOCK_JACOBI ? 4 : 0;
    return setup;
}

BACKEND_TEST(recorded, has_the_bits_of_a_plain_solve) {
    FOR_EACH_METHOD(method) {
        for (size_t k = 0; k < COUNT_OF(kinds); ++k) {
            const sinter_dtype dtype = (method + k) % 3 ? SINTER_F64 : SINTER_C128;
            host_matrix a =
                grid_matrix(dtype, (grid){.side = 26, .drift = needs_hermitian(method) ? 0 : 0.1});
            assert_equals_plain_solve(ctx, &a, named_setup(method, kinds[k]));
            matrix_free(&a);
        }
    }
}

BACKEND_TEST(recorded, takes_recordable_callbacks) {
    stencil weights = {-1, 4, -1, 0}, inverse = {0, 0.25, 0, 0};
    host_matrix a = tridiagonal_matrix(SINTER_F64, 3000, weights);
    sinter_solver_setup setup = named_setup(SINTER_CG, SINTER_PRECONDITIONER_CALLBACK);
    setup.rows = a.rows;
    setup.apply = setup.precondition = stencil_apply;
    setup.apply_user = &weights;
    setup.precondition_user = &inverse;
    setup.callbacks_are_recordable = true;
    assert_equals_plain_solve(ctx, &a, setup);

    /* At the limit CG gives its last iterate, although that one's residual is far above b. */
    weights.centre = 2;
    matrix_free(&a);
    a = tridiagonal_matrix(SINTER_F64, 3000, weights);
    linear_system system = system_open_with(ctx, &a, NULL, setup);
    recording tape = {.ctx = ctx};
    OK(sinter_fill(ctx, sinter_real(1), &system.b.view));
    system.options.max_iterations = 5;
    record_solve(&tape, &system);
    const uint64_t hash = launch_solve(&tape, &system, SINTER_ITERATION_LIMIT);
    cr_assert_gt(system.report.relative_residual, 2);
    cr_assert_eq(system_solve(&system, SINTER_ITERATION_LIMIT), hash);
    matrix_free(&a);
}

static void update_values(sinter_context *ctx, sinter_csr *matrix, const host_matrix *a) {
    sinter_csr_arrays arrays = matrix_arrays(a, SINTER_I32);
    OK(sinter_csr_update(ctx, matrix, arrays.values));
    arrays_free(&arrays);
}

/* The last values are far larger, and unsymmetric, for which multigrid would be built anew. */
BACKEND_TEST(recorded, follows_new_values) {
    for (size_t k = 0; k < COUNT_OF(kinds); ++k)
        FOR_EACH_WAY(tape) {
            host_matrix a = grid_matrix(SINTER_F64, (grid){.side = 26});
            host_matrix shifted = grid_matrix(SINTER_F64, (grid){.side = 26, .shift = 0.01});
            host_matrix large = grid_matrix(SINTER_F64, (grid){.side = 26, .drift = 0.2});
            for (int64_t row = 0; row < large.rows; ++row)
                scale_row(&large, row, 0x1p100);
            sinter_solver_setup setup = named_setup(SINTER_GMRES, kinds[k]);
            setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
            linear_system system = system_open_with(ctx, &a, NULL, setup);
            record_solve(&tape, &system);

            update_values(ctx, setup.matrix, system.a = &shifted);
            launch_solve(&tape, &system, SINTER_CONVERGED);
            update_values(ctx, setup.matrix, system.a = &large);
            OK(sinter_solver_refresh(ctx, system.solver));
            const uint64_t hash = launch_solve(&tape, &system, SINTER_CONVERGED);
            cr_assert(kinds[k] != SINTER_PRECONDITIONER_LU || system.report.iterations <= 2);
            cr_assert_eq(system_solve(&system, SINTER_CONVERGED), hash);
            cr_assert_eq(launch_solve(&tape, &system, SINTER_CONVERGED), hash);
            system_close(&system);
            matrix_free(&a);
            matrix_free(&shifted);
            matrix_free(&large);
        }
}

BACKEND_TEST(recorded, a_miss_is_never_silent) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){.side = 20});
    FOR_EACH_WAY(tape) {
        linear_system system = system_open(ctx, &a, NULL, true);
        system.options.max_iterations = 3;
        record_solve(&tape, &system);
        REFUSED(sinter_solver_get_report(ctx, system.solver, &system.report), "launch the graph");
        launch_solve(&tape, &system, SINTER_ITERATION_LIMIT);
        OK(sinter_synchronize(ctx));

        launch(&tape);
        assert_refusal(sinter_synchronize(ctx), SINTER_NOT_CONVERGED, "recorded solve", "a wait");
        OK(sinter_synchronize(ctx));

        launch(&tape); /* and a later solve that converges does not hide it */
        OK(sinter_fill(ctx, sinter_real(0), &system.b.view));
        launch(&tape);
        assert_refusal(sinter_solver_get_report(ctx, system.solver, &system.report),
                       SINTER_NOT_CONVERGED, "an earlier recorded solve", "the report");
        cr_assert_eq(system.report.reason, SINTER_CONVERGED);
        system_close(&system);
    }
    matrix_free(&a);
}

BACKEND_TEST(recorded, one_report_hides_no_other_solvers_miss) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){.side = 20});
    linear_system systems[2];
    recording tapes[] = {{.ctx = ctx}, {.ctx = ctx}};
    for (int s = 0; s < 2; ++s) {
        systems[s] = system_open(ctx, &a, NULL, true);
        systems[s].options.max_iterations = 3;
        record_solve(&tapes[s], &systems[s]);
    }
    for (int both_run = 1; both_run >= 0; --both_run) {
        if (both_run)
            launch(&tapes[0]);
        launch(&tapes[1]);
        assert_refusal(sinter_solver_get_report(ctx, systems[0].solver, &systems[0].report),
                       SINTER_NOT_CONVERGED, "iteration_limit", "the report");
        assert_refusal(sinter_synchronize(ctx), SINTER_NOT_CONVERGED, "recorded solve", "a wait");
    }
    matrix_free(&a);
}

/* With the weights of an even matrix, x = 0 inside would pass. */
BACKEND_TEST(recorded, judges_by_the_present_rows) {
    enum { SIDE = 16 };
    host_matrix even = grid_matrix(SINTER_F64, (grid){.side = SIDE});
    host_matrix penalized = grid_matrix(SINTER_F64, (grid){.side = SIDE, .penalty = 1e20});
    host_matrix hollow = grid_matrix(SINTER_F64, (grid){.side = SIDE});
    for (int64_t k = hollow.offsets[40]; k < hollow.offsets[41]; ++k)
        hollow.values[k] *= hollow.columns[k] != 40;
    FOR_EACH_METHOD(method) {
        for (int starts_even = 0; starts_even < 2; ++starts_even) {
            sinter_solver_setup setup = setup_for(method, true);
            setup.matrix = matrix_upload(ctx, starts_even ? &even : &penalized, SINTER_I32);
            linear_system system = system_open_with(ctx, &penalized, NULL, setup);
            recording tape = {.ctx = ctx};
            system.options.max_iterations = 400;
            record_solve(&tape, &system);
            if (!starts_even && method != SINTER_MINRES) { /* a refresh that fails halfway */
                update_values(ctx, setup.matrix, &hollow);
                REFUSED(sinter_solver_refresh(ctx, system.solver), "zero in row 40");
            }
            update_values(ctx, setup.matrix, &penalized);
            launch(&tape);
            system_judge(&system, sinter_solver_get_report(ctx, system.solver, &system.report));
            cr_assert(starts_even || system.report.reason == SINTER_CONVERGED);
            cr_assert(system.report.reason != SINTER_CONVERGED ||
                      system_error(&system, NULL) < 1e-6);

            if (starts_even)
                REFUSED(sinter_solver_refresh(ctx, system.solver), "destroy the graphs");
            forget(&tape);
            system_solve(&system, SINTER_CONVERGED);
            cr_assert_lt(system_error(&system, NULL), 1e-6);
            system_close(&system);
        }
    }
    matrix_free(&even);
    matrix_free(&penalized);
    matrix_free(&hollow);
}

typedef struct intruder {
    linear_system *system;
    sinter_graph *graph;
    int refusals;
} intruder;

static int launch_again(void *user, int64_t iterations, double relative_residual) {
    intruder *self = user;
    (void)iterations, (void)relative_residual;
    REFUSED(sinter_graph_launch(self->system->ctx, self->graph), "is in use");
    return !++self->refusals;
}

static int solve_again(void *user, void *stream) {
    intruder *self = user;
    (void)stream;
    REFUSED(add_solve(self->system), stream ? "cannot solve" : "is in use");
    return !++self->refusals;
}

BACKEND_TEST(recorded, is_not_entered_twice) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){.side = 10});
    linear_system system = system_open(ctx, &a, NULL, true);
    intruder own = {.system = &system};
    OK(sinter_graph_begin(ctx, NULL));
    OK(add_solve(&system));
    if (replays_callbacks(ctx) || !is_gpu(ctx))
        OK(sinter_enqueue(ctx, solve_again, &own));
    OK(sinter_graph_end(ctx, &own.graph));
    OK(sinter_graph_launch(ctx, own.graph));
    cr_assert_eq(own.refusals, replays_callbacks(ctx) || !is_gpu(ctx));
    system.options.monitor = launch_again;
    system.options.monitor_user = &own;
    system.options.monitor_every = 1;
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_gt(own.refusals, 2);
    matrix_free(&a);
}

BACKEND_TEST(recorded, keeps_its_options) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){.side = 20});
    FOR_EACH_WAY(tape) {
        linear_system system = system_open(ctx, &a, NULL, true);
        placed history = place_doubles(ctx, 6, NULL);
        double wanted[6], got[6];
        system.options.tolerance = 0;
        system.options.max_iterations = 5;
        system.options.use_guess = true;
        system.options.history = wanted;
        system.options.history_capacity = 6;
        OK(sinter_fill(ctx, sinter_real(0.5), &system.x.view));
        const uint64_t hash = system_solve(&system, SINTER_ITERATION_LIMIT);

        system.options.history = history.view.data;
        begin(&tape);
        OK(sinter_fill(ctx, sinter_real(0.5), &system.x.view));
        OK(add_solve(&system));
        end(&tape);
        system.options.max_iterations = 1;
        cr_assert_eq(launch_solve(&tape, &system, SINTER_ITERATION_LIMIT), hash);
        fetch_raw(&history, got);
        cr_assert_arr_eq(got, wanted, sizeof got);
        system_close(&system);
    }
    matrix_free(&a);
}

static int advance(void *user, void *stream) {
    linear_system *system = user;
    (void)stream;
    return (int)sinter_copy(system->ctx, &system->x.view, &system->b.view);
}

/* Implicit steps of u' = -u, which halve u until it is small. On a GPU, the caller's work moves
   the graph to another context, where CG's resident kernel must run too. */
BACKEND_TEST(recorded, in_a_loop_outlives_its_handles) {
    host_matrix a = diagonal_matrix(SINTER_F64, 3, (double[]){2, 2, 2});
    linear_system system = system_open(ctx, &a, (number[]){64, 32, 16}, false);
    placed size = place_doubles(ctx, 1, (double[]){64});
    int64_t trips;
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    cr_assert(sinter_context_is_recording(ctx));
    OK(sinter_loop_begin(ctx, sinter_real_at(size.view.data), sinter_real(3), 100, &trips));
    OK(add_solve(&system));
    OK(sinter_enqueue(ctx, advance, &system));
    OK(sinter_max_abs(ctx, &system.b.view, size.view.data));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    cr_assert_not(sinter_context_is_recording(ctx));
    sinter_solver_destroy(system.solver);
    discard(&system.b);

    const int64_t allocations = usage_of(ctx).allocations;
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
    cr_assert_eq(usage_of(ctx).allocations, allocations);
    cr_assert_eq(trips, 5);
    cr_assert_lt(system_error(&system, (number[]){2, 1, 0.5}), 1e-14);
    sinter_graph_destroy(graph);
    discard(&system.x);
    discard(&size);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    matrix_free(&a);
}

static int carry_on(void *user, int64_t iterations, double relative_residual) {
    (void)user, (void)iterations, (void)relative_residual;
    return 0;
}

VALIDATION_TEST(recorded, refuses_what_needs_the_host) {
    stencil weights = {-1, 4, -1, 0};
    host_matrix a = tridiagonal_matrix(SINTER_F64, 10, weights);
    sinter_solver_setup calling = setup_for(SINTER_CG, false);
    calling.rows = a.rows;
    calling.apply = stencil_apply;
    calling.apply_user = &weights;
    FOR_EACH_WAY(tape) {
        linear_system named = system_open(ctx, &a, NULL, true), watched = named;
        linear_system open = system_open_with(ctx, &a, NULL, setup_for(SINTER_METHOD_AUTO, true));
        linear_system paced = system_open_with(ctx, &a, NULL, calling);
        REFUSED(sinter_solver_get_report(ctx, open.solver, &open.report), "can have been recorded");
        begin(&tape);
        REFUSED(add_solve(&open), "names both the method and the preconditioner");
        REFUSED(add_solve(&paced), "callbacks_are_recordable");
        REFUSED(sinter_solve(ctx, named.solver, NULL, &named.b.view, &named.x.view, &named.report),
                "report must be NULL");
        watched.options.monitor = carry_on;
        REFUSED(add_solve(&watched), "monitor");
        watched.options.monitor = NULL;
        watched.options.history = &(double){0};
        watched.options.history_capacity = 1;
        if (is_gpu(ctx))
            REFUSED(add_solve(&watched), "history is in host memory");
        OK(add_solve(&named));
        REFUSED(sinter_solver_get_report(ctx, named.solver, &named.report), "reading a report");
        end(&tape);
        launch(&tape);
        OK(sinter_solver_get_report(ctx, named.solver, &named.report));
    }
    matrix_free(&a);
}
