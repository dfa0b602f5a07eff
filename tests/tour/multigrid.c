/* The errands on multigrid. The sweeps of faults repeat each for every call that it makes, so the
   matrices are as small as three levels allow. */
#include "tests/tour/small_matrix.h"

enum { WIDTH = 40 };

/* Five points on a grid, unsorted, and with the diagonal in two parts. */
static void fill_grid(small_matrix *a, double shift) {
    a->entries = a->offsets[0] = 0;
    for (int32_t row = 0; row < UNKNOWNS; a->offsets[++row] = a->entries) {
        const int32_t others[] = {row + WIDTH, row % WIDTH > 0 ? row - 1 : -1, row - WIDTH,
                                  row % WIDTH < WIDTH - 1 ? row + 1 : -1};
        append(a, row, 4);
        for (size_t n = 0; n < COUNT_OF(others); ++n)
            if (others[n] >= 0 && others[n] < UNKNOWNS)
                append(a, others[n], -1);
        append(a, row, shift);
    }
}

/* A chain of nodes, each with two unknowns that are coupled. */
static void fill_chain(small_matrix *a) {
    a->entries = a->offsets[0] = 0;
    for (int32_t row = 0; row < UNKNOWNS; a->offsets[++row] = a->entries)
        for (int32_t column = row / 2 * 2 - 2; column < row / 2 * 2 + 4; ++column)
            if (column >= 0 && column < UNKNOWNS)
                append(a, column,
                       (column / 2 == row / 2 ? 2.125 : -1) * (column % 2 == row % 2 ? 3 : 1));
}

static sinter_status create_matrix(kit *k, const small_matrix *a, sinter_solver_setup *setup) {
    DO(create_small(k, a, UNKNOWNS));
    *setup = (sinter_solver_setup)SINTER_SOLVER_SETUP_INIT;
    setup->matrix = k->matrix;
    setup->method = SINTER_CG;
    setup->preconditioner = SINTER_PRECONDITIONER_AMG;
    return SINTER_OK;
}

/* Neither the time nor the memory is the same on every back end. */
static void see_levels(kit *k, const sinter_hierarchy *hierarchy) {
    see(k, hierarchy->rows, sizeof hierarchy->rows);
    see(k, hierarchy->entries, sizeof hierarchy->entries);
}

static sinter_status solve(kit *k) {
    const sinter_tensor b = doubles(k->device->x, UNKNOWNS);
    sinter_tensor x = doubles(k->device->out, UNKNOWNS);
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    options.tolerance = 1e-2;
    DO(sinter_solve(k->ctx, k->solver, &options, &b, &x, &report));
    see(k, &report.iterations, sizeof report.iterations);
    see_levels(k, &report.hierarchy);
    return look_at(k, &x);
}

sinter_status errand_multigrid(kit *k) {
    small_matrix a;
    sinter_solver_setup setup;
    fill_grid(&a, 0.125);
    DO(create_matrix(k, &a, &setup));
    DO(sinter_solver_create(k->ctx, &setup, &k->solver));
    DO(solve(k));
    fill_grid(&a, 0.25);
    DO(sinter_csr_update(k->ctx, k->matrix, a.values));
    DO(sinter_solver_refresh(k->ctx, k->solver));
    return solve(k);
}

/* It has coordinates, and a graph that applies it after a refresh. */
sinter_status errand_multigrid_alone(kit *k) {
    const sinter_tensor x = doubles(k->device->x, UNKNOWNS),
                        points = sinter_matrix(k->device->y, SINTER_F64, UNKNOWNS / 2, 2, 2, 1);
    sinter_tensor y = doubles(k->device->out, UNKNOWNS);
    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    small_matrix a;
    sinter_solver_setup setup;
    fill_chain(&a);
    DO(create_matrix(k, &a, &setup));
    setup.coordinates = &points;
    DO(sinter_precond_create(k->ctx, &setup, &k->precond));
    DO(sinter_precond_get_info(k->precond, &info));
    see_levels(k, &info.hierarchy);
    DO(sinter_precond_apply(k->ctx, k->precond, &x, &y));
    DO(look_at(k, &y));
    DO(sinter_graph_begin(k->ctx, "multigrid"));
    k->is_recording = true;
    DO(sinter_precond_apply(k->ctx, k->precond, &x, &y));
    DO(sinter_graph_end(k->ctx, &k->graph));
    k->is_recording = false;
    for (int32_t entry = 0; entry < a.entries; ++entry)
        a.values[entry] *= 3;
    DO(sinter_csr_update(k->ctx, k->matrix, a.values));
    DO(sinter_precond_refresh(k->ctx, k->precond));
    DO(sinter_graph_launch(k->ctx, k->graph));
    return look_at(k, &y);
}
