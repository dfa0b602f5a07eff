/* The errands on block Jacobi and the factorizations. The sweeps of faults repeat each for every
   call that it makes, so the matrices are small. */
#include "tests/tour/small_matrix.h"

enum {
    WIDTH = 8,
    GRID_ROWS = WIDTH * WIDTH,
    LAYER = 40,
    LAYERED_ROWS = 4 * LAYER,
    CHAIN_ROWS = 300
};

/* Five points on a grid that convects, unsorted. */
static void fill_grid(small_matrix *a, double diagonal) {
    a->entries = a->offsets[0] = 0;
    for (int32_t row = 0; row < GRID_ROWS; a->offsets[++row] = a->entries) {
        const int32_t others[] = {row + WIDTH, row % WIDTH > 0 ? row - 1 : -1, row - WIDTH,
                                  row % WIDTH < WIDTH - 1 ? row + 1 : -1};
        append(a, row, diagonal);
        for (size_t n = 0; n < COUNT_OF(others); ++n)
            if (others[n] >= 0 && others[n] < GRID_ROWS)
                append(a, others[n], others[n] < row ? -1.25 : -0.75);
    }
}

/* Four layers, which are the levels of both triangles. A row links to every `step`th row of each
   other layer. One links to them all, which is more than a GPU stages in shared memory. */
static void fill_layers(small_matrix *a, int32_t step) {
    a->entries = a->offsets[0] = 0;
    for (int32_t row = 0; row < LAYERED_ROWS; a->offsets[++row] = a->entries)
        for (int32_t column = 0; column < LAYERED_ROWS; ++column)
            if (column == row)
                append(a, column, 200 + row % 3);
            else if (column / LAYER != row / LAYER &&
                     (row == 2 * LAYER || (row + column) % step == 0))
                append(a, column, 1 - column % 3 * 0.75);
}

/* Bidiagonal triangles in the first half, and wider ones in the second. */
static void fill_chain(small_matrix *a) {
    a->entries = a->offsets[0] = 0;
    for (int32_t row = 0; row < CHAIN_ROWS; a->offsets[++row] = a->entries)
        for (int32_t reach = row < CHAIN_ROWS / 2 ? 1 : 3, column = row - reach;
             column <= row + reach; ++column)
            if (column >= 0 && column < CHAIN_ROWS)
                append(a, column, column == row ? 7 : -1);
}

static sinter_solver_setup setup_for(const kit *k, sinter_preconditioner kind) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = k->matrix;
    setup.preconditioner = kind;
    setup.block_size = kind == SINTER_PRECONDITIONER_BLOCK_JACOBI ? WIDTH : 0;
    return setup;
}

/* Neither the time nor the memory is the same on every back end. */
static void see_factors(kit *k, const sinter_factors *factors) {
    const int64_t facts[] = {factors->preconditioner, factors->entries, factors->failed_pivots};
    see(k, facts, sizeof facts);
}

static sinter_status solve(kit *k, const small_matrix *a, int32_t rows,
                           sinter_preconditioner kind) {
    const sinter_tensor b = doubles(k->device->x, rows);
    sinter_tensor x = doubles(k->device->out, rows);
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    options.tolerance = 1e-3;
    DO(create_small(k, a, rows));
    const sinter_solver_setup setup = setup_for(k, kind);
    DO(sinter_solver_create(k->ctx, &setup, &k->solver));
    DO(sinter_solve(k->ctx, k->solver, &options, &b, &x, &report));
    see(k, &report.iterations, sizeof report.iterations);
    see_factors(k, &report.factors);
    return look_at(k, &x);
}

static sinter_status create_alone(kit *k, const small_matrix *a, int32_t rows,
                                  sinter_preconditioner kind) {
    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    DO(create_small(k, a, rows));
    const sinter_solver_setup setup = setup_for(k, kind);
    DO(sinter_precond_create(k->ctx, &setup, &k->precond));
    DO(sinter_precond_get_info(k->precond, &info));
    see_factors(k, &info.factors);
    return SINTER_OK;
}

static sinter_status apply_ilu(kit *k, const small_matrix *a, int32_t rows) {
    const sinter_tensor x = doubles(k->device->x, rows);
    sinter_tensor y = doubles(k->device->out, rows);
    DO(create_alone(k, a, rows, SINTER_PRECONDITIONER_ILU));
    DO(sinter_precond_apply(k->ctx, k->precond, &x, &y));
    return look_at(k, &y);
}

sinter_status errand_block_jacobi(kit *k) {
    small_matrix a;
    fill_grid(&a, 8);
    return solve(k, &a, GRID_ROWS, SINTER_PRECONDITIONER_BLOCK_JACOBI);
}

sinter_status errand_ilu_short_rows(kit *k) {
    small_matrix a;
    fill_layers(&a, LAYER);
    return solve(k, &a, LAYERED_ROWS, SINTER_PRECONDITIONER_ILU);
}

sinter_status errand_ilu_long_rows(kit *k) {
    small_matrix a;
    fill_layers(&a, 5);
    return apply_ilu(k, &a, LAYERED_ROWS);
}

sinter_status errand_ilu_chain(kit *k) {
    small_matrix a;
    fill_chain(&a);
    return apply_ilu(k, &a, CHAIN_ROWS);
}

sinter_status errand_threshold_ilu(kit *k) {
    small_matrix a;
    fill_grid(&a, 4);
    return solve(k, &a, GRID_ROWS, SINTER_PRECONDITIONER_ILUT);
}

/* A graph applies it after a refresh, whose weak diagonal makes it pivot. */
sinter_status errand_complete_lu(kit *k) {
    const sinter_tensor x = doubles(k->device->x, GRID_ROWS);
    sinter_tensor y = doubles(k->device->out, GRID_ROWS);
    small_matrix a;
    fill_grid(&a, 4);
    DO(create_alone(k, &a, GRID_ROWS, SINTER_PRECONDITIONER_LU));
    DO(sinter_graph_begin(k->ctx, "complete LU"));
    k->is_recording = true;
    DO(sinter_precond_apply(k->ctx, k->precond, &x, &y));
    DO(sinter_graph_end(k->ctx, &k->graph));
    k->is_recording = false;
    fill_grid(&a, 0x1p-10);
    DO(sinter_csr_update(k->ctx, k->matrix, a.values));
    DO(sinter_precond_refresh(k->ctx, k->precond));
    DO(sinter_graph_launch(k->ctx, k->graph));
    return look_at(k, &y);
}

/* Made symmetric, the grid is indefinite, so CG fails at once and gives way to complete LU. */
sinter_status errand_climb(kit *k) {
    small_matrix a;
    fill_grid(&a, 1.5);
    for (int32_t entry = 0; entry < a.entries; ++entry)
        a.values[entry] = a.values[entry] < 0 ? -1 : a.values[entry];
    return solve(k, &a, GRID_ROWS, SINTER_PRECONDITIONER_AUTO);
}
