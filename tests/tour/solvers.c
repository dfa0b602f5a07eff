/* The errands on sparse matrices, graphs and solvers. */
#include "tests/tour/tour.h"

sinter_status errand_sparse_products(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = doubles(d->x, UNKNOWNS);
    sinter_tensor y = doubles(d->out, UNKNOWNS), two = doubles(d->out, 2);
    sinter_csr_arrays arrays = rod_of(k->host);
    double got[2];
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    DO(sinter_csr_multiply_dot(k->ctx, k->matrix, &x, &y, got));
    see(k, got, sizeof got);
    DO(kit_tidy(k));
    arrays = (sinter_csr_arrays){arrays.size, SINTER_F64,  SINTER_I64,      2,         UNKNOWNS,
                                 ENTRIES,     d->two_rows, d->wide_columns, d->values, 0};
    DO(sinter_csr_wrap(k->ctx, &arrays, &k->matrix));
    DO(sinter_csr_multiply(k->ctx, k->matrix, &x, &two));
    return look_at(k, &two);
}

static int halve_out(void *user, void *stream) {
    const kit *k = user;
    sinter_tensor out = doubles(k->device->out, UNKNOWNS);
    (void)stream;
    return (int)sinter_scale(k->ctx, sinter_real(0.5), &out);
}

sinter_status errand_graph(kit *k) {
    stock *d = k->device;
    const sinter_csr_arrays arrays = rod_of(k->host);
    const sinter_tensor backwards = {d->spare + UNKNOWNS - 1, SINTER_F64, 1, {UNKNOWNS}, {-1}},
                        few = doubles(d->out, 4);
    sinter_tensor in = doubles(d->spare, UNKNOWNS), out = doubles(d->out, UNKNOWNS);
    double *got = k->host->results;
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    DO(sinter_graph_begin(k->ctx, "tour"));
    k->is_recording = true;
    DO(sinter_upload(k->ctx, k->host->x, &in));
    DO(sinter_copy(k->ctx, &backwards, &in));
    DO(sinter_csr_multiply(k->ctx, k->matrix, &in, &out));
    DO(sinter_max_abs(k->ctx, &out, d->results));
    DO(sinter_loop_begin(k->ctx, sinter_real_at(d->results), sinter_real(20), 10, (int64_t *)got));
    DO(sinter_enqueue(k->ctx, halve_out, k));
    DO(sinter_max_abs(k->ctx, &out, d->results));
    DO(sinter_loop_end(k->ctx));
    DO(sinter_asum(k->ctx, &out, got + 1));
    DO(sinter_download(k->ctx, &few, got + 2));
    DO(sinter_graph_end(k->ctx, &k->graph));
    k->is_recording = false;
    DO(sinter_graph_launch(k->ctx, k->graph));
    DO(sinter_synchronize(k->ctx));
    see(k, got, 6 * sizeof *got);
    return SINTER_OK;
}

static int carry_on(void *user, int64_t iterations, double relative_residual) {
    (void)user, (void)iterations, (void)relative_residual;
    return 0;
}

static sinter_status solve(kit *k, sinter_solver_setup setup) {
    const sinter_tensor b = doubles(k->device->x, UNKNOWNS);
    sinter_tensor x = doubles(k->device->out, UNKNOWNS);
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    options.tolerance = 1e-3;
    options.history = k->host->results;
    options.history_capacity = 1;
    options.monitor = carry_on;
    options.monitor_every = 3;
    DO(sinter_solver_create(k->ctx, &setup, &k->solver));
    DO(sinter_solve(k->ctx, k->solver, &options, &b, &x, &report));
    see(k, &report.reason, sizeof report.reason);
    see(k, &report.iterations, sizeof report.iterations);
    see(k, options.history, sizeof(double));
    return look_at(k, &x);
}

static sinter_status solve_with_matrix(kit *k, sinter_method method) {
    const sinter_csr_arrays arrays = rod_of(k->host);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    setup.matrix = k->matrix;
    setup.method = method;
    setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    setup.restart = 2;
    return solve(k, setup);
}

sinter_status errand_cg(kit *k) {
    return solve_with_matrix(k, SINTER_CG);
}

sinter_status errand_pipelined_cg(kit *k) {
    return solve_with_matrix(k, SINTER_PIPELINED_CG);
}

sinter_status errand_bicgstab(kit *k) {
    return solve_with_matrix(k, SINTER_BICGSTAB);
}

sinter_status errand_gmres(kit *k) {
    return solve_with_matrix(k, SINTER_GMRES);
}

sinter_status errand_minres(kit *k) {
    return solve_with_matrix(k, SINTER_MINRES);
}

/* Its matrix is one-based. */
sinter_status errand_recorded_solve(kit *k) {
    const sinter_csr_arrays arrays = {sizeof arrays,
                                      SINTER_F64,
                                      SINTER_I32,
                                      2,
                                      2,
                                      4,
                                      (int32_t[]){1, 3, 5},
                                      (int32_t[]){1, 2, 1, 2},
                                      (double[]){4, 1, 1, 3},
                                      1};
    const sinter_tensor b = doubles(k->device->x, 2);
    sinter_tensor x = doubles(k->device->out, 2);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    setup.matrix = k->matrix;
    setup.method = SINTER_CG;
    setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    DO(sinter_solver_create(k->ctx, &setup, &k->solver));
    DO(sinter_graph_begin(k->ctx, "solve"));
    k->is_recording = true;
    DO(sinter_solve(k->ctx, k->solver, NULL, &b, &x, NULL));
    DO(sinter_abs(k->ctx, &x, &x));
    DO(sinter_graph_end(k->ctx, &k->graph));
    k->is_recording = false;
    DO(sinter_graph_launch(k->ctx, k->graph));
    return look_at(k, &x);
}

static int halve(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    const kit *k = user;
    (void)stream;
    return (int)sinter_axpby(k->ctx, sinter_real(0.5), sinter_real(0), x, y);
}

sinter_status errand_flexible_gmres(kit *k) {
    const sinter_csr_arrays arrays = rod_of(k->host);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    setup.matrix = k->matrix;
    setup.method = SINTER_FGMRES;
    setup.restart = 2;
    setup.precondition = halve;
    setup.precondition_user = k;
    return solve(k, setup);
}

/* Pairs of unknowns with the eigenvalues 3 and -1, so CG gives way to MINRES if no factors are
 * allowed. */
sinter_status errand_change_of_method(kit *k) {
    enum { ROWS = UNKNOWNS };
    int32_t offsets[ROWS + 1] = {0}, columns[2 * ROWS], count = 0;
    double values[2 * ROWS];
    for (int32_t row = 0; row < ROWS; offsets[++row] = count)
        for (int32_t column = row - row % 2; column <= (row | 1) && column < ROWS; ++column) {
            columns[count] = column;
            values[count++] = column == row ? 1 : 2;
        }
    const sinter_csr_arrays arrays = {sizeof arrays, SINTER_F64, SINTER_I32, ROWS,   ROWS,
                                      count,         offsets,    columns,    values, 0};
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    setup.matrix = k->matrix;
    setup.max_factor_entries = 0;
    return solve(k, setup);
}

static int multiply(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    const kit *k = user;
    (void)stream;
    return (int)sinter_csr_multiply(k->ctx, k->matrix, x, y);
}

static sinter_status solve_with_callbacks(kit *k, bool are_recordable) {
    const sinter_csr_arrays arrays = rod_of(k->host);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    DO(sinter_csr_create(k->ctx, &arrays, &k->matrix));
    setup.rows = UNKNOWNS;
    setup.apply = multiply;
    setup.apply_user = k;
    setup.callbacks_are_recordable = are_recordable;
    return solve(k, setup);
}

sinter_status errand_paced_callbacks(kit *k) {
    return solve_with_callbacks(k, false);
}

sinter_status errand_recorded_callbacks(kit *k) {
    return solve_with_callbacks(k, true);
}
