/* Every back end and thread count builds the hierarchy that one CPU thread does. */
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"
#include "tests/support/layouts.h"

#include <inttypes.h>

typedef struct trial {
    host_matrix a;
    sinter_solver_setup setup;
    const solid *body; /* gives coordinates, or is NULL */
    bool is_wide;
} trial;

typedef struct result {
    uint64_t hash;
    sinter_solve_report report;
} result;

static result run_solve(linear_system *system) {
    tally_solve(system);
    number *x = fetch(&system->x);
    const result got = {hash_bytes(0, x, (size_t)system->a->rows * sizeof *x), system->report};
    REQUIRE(got.report.relative_residual < 1 && got.report.hierarchy.levels > 1,
            "multigrid had no part in it");
    free(x);
    return got;
}

/* Before a refresh and after it. A few iterations show every bit of the hierarchy. */
static void run_trial(sinter_context *ctx, const trial *task, result results[2]) {
    const host_matrix *a = &task->a;
    sinter_solver_setup setup = task->setup;
    setup.matrix = matrix_upload(ctx, a, task->is_wide ? SINTER_I64 : SINTER_I32);
    placed table;
    if (task->body) {
        number *points = solid_coordinates(*task->body);
        for (int64_t i = 0; i < a->rows; ++i) /* so that their sums are rounded */
            points[i] = 0.1 * points[i] + 1.0 / 3;
        const int64_t shape[] = {solid_nodes(*task->body), task->body->dimension};
        table = place(ctx, SINTER_F64, row_major(2, shape), points);
        setup.coordinates = &table.view;
        free(points);
    }
    linear_system system = open_system(ctx, a, NULL, setup);
    if (setup.preconditioner == SINTER_PRECONDITIONER_AMG)
        system.options.max_iterations = 8;
    results[0] = run_solve(&system);

    host_matrix changed = *a;
    number *factors = constant_vector(a->rows, 1);
    changed.values = must_allocate(a->entries, sizeof *changed.values);
    for (int64_t k = 0; k < a->entries; ++k)
        changed.values[k] = a->values[k];
    for (int64_t row = 0; row < a->rows; ++row)
        factors[row] += 0.3 * (double)row / (double)a->rows;
    scale_both_sides(&changed, factors);
    update_values(ctx, setup.matrix, &changed);
    results[1] = run_solve(&system);
    free(changed.values), free(factors);
    system_close(&system);
}

/* Frees the trial's matrix. */
static void expect_same_bits(sinter_context *ctx, trial task) {
    sinter_context *one = open_backend("cpu:1"), *many = open_backend("cpu:5");
    sinter_context *const others[] = {ctx, many};
    result wanted[2], got[2];
    run_trial(one, &task, wanted);
    for (size_t o = 0; o < (is_gpu(ctx) ? 1 : 2); ++o) {
        run_trial(others[o], &task, got);
        for (int step = 0; step < 2; ++step) {
            const char *device = sinter_context_device(others[o]),
                       *when = step ? "after a refresh" : "at first";
            cr_expect(have_same_levels(&got[step].report.hierarchy, &wanted[step].report.hierarchy),
                      "%s has other levels %s, for %d rows", device, when, (int)task.a.rows);
            cr_expect(got[step].hash == wanted[step].hash &&
                          got[step].report.iterations == wanted[step].report.iterations,
                      "%s has other bits %s, for %d rows", device, when, (int)task.a.rows);
        }
    }
    sinter_context_destroy(one);
    sinter_context_destroy(many);
    matrix_free(&task.a);
}

static trial with_cg(host_matrix a) {
    return (trial){a, .setup = multigrid_setup(SINTER_CG)};
}

static host_matrix varied(host_matrix a) {
    vary_links(&a, 30);
    return a;
}

BACKEND_TEST(same_bits, scalar) {
    expect_same_bits(ctx, with_cg(varied(model_matrix(SINTER_F64, PLANE, 200))));
    expect_same_bits(ctx, with_cg(varied(model_matrix(SINTER_F32, BOX, 16))));
    expect_same_bits(ctx, with_cg(model_matrix(SINTER_F64, LAYERS, 20)));
}

BACKEND_TEST(same_bits, blocks) {
    const solid cube = {3, {10, 10, 10}}, square = {2, {40, 40, 0}};
    trial task = with_cg(elasticity_matrix(SINTER_F64, cube));
    task.body = &cube;
    expect_same_bits(ctx, task);
    task = with_cg(elasticity_matrix(SINTER_C64, square));
    task.body = &square;
    expect_same_bits(ctx, task);
    task = with_cg(elasticity_matrix(SINTER_F32, (solid){3, {6, 6, 6}}));
    drop_zeros(&task.a);
    expect_same_bits(ctx, task);
}

BACKEND_TEST(same_bits, complex_values) {
    expect_same_bits(ctx, (trial){magnetic_matrix(SINTER_C128, 90, 0.01),
                                  .setup = multigrid_setup(SINTER_MINRES)});
    host_matrix shifted = model_matrix(SINTER_C64, POISSON, 16);
    shift_diagonal(&shifted, 0.1 * I);
    expect_same_bits(ctx, (trial){shifted, .setup = multigrid_setup(SINTER_GMRES)});
}

BACKEND_TEST(same_bits, unsymmetric) {
    expect_same_bits(ctx, (trial){model_matrix(SINTER_F64, CONVECTION, 24),
                                  .setup = multigrid_setup(SINTER_BICGSTAB)});
}

BACKEND_TEST(same_bits, unsorted_and_repeated) {
    trial task = with_cg(varied(model_matrix(SINTER_F64, POISSON, 18)));
    add_explicit_zeros(&task.a, 1);
    repeat_entries(&task.a);
    repeat_entries(&task.a); /* so that the order of their sum matters */
    shuffle_rows_entries(&task.a);
    task.is_wide = true;
    expect_same_bits(ctx, task);
}

BACKEND_TEST(same_bits, hubs_and_long_rows) {
    expect_same_bits(ctx, with_cg(network_with_hubs(SINTER_F64, 10000, 2, 0.01)));
    trial task = with_cg(varied(plane_with_long_rows(SINTER_F64, 80, 2, 0.01)));
    shuffle_rows_entries(&task.a);
    expect_same_bits(ctx, task);
}

BACKEND_TEST(same_bits, through_an_automatic_switch) {
    expect_same_bits(ctx, (trial){model_matrix(SINTER_F64, JUMPS, 32), .setup = DEFAULT_SETUP});
}

/* This compares runs with SINTER_PORTABLE=1 too, and shows a change where there is no GPU. Its
   inputs are exact, so they do not depend on libm. A change to the algorithm needs a new value. */
BACKEND_TEST(same_bits, as_recorded) {
    const solid cube = {3, {6, 6, 6}};
    trial tasks[] = {
        with_cg(model_matrix(SINTER_F64, JUMPS, 16)),
        with_cg(network_with_hubs(SINTER_F32, 2000, 1, 0.125)),
        {elasticity_matrix(SINTER_F64, cube), multigrid_setup(SINTER_CG), &cube, false},
        {model_matrix(SINTER_C128, CONVECTION, 12), .setup = multigrid_setup(SINTER_GMRES)}};
    uint64_t hash = 0;
    for (size_t t = 0; t < COUNT_OF(tasks); ++t) {
        result got[2];
        run_trial(ctx, &tasks[t], got);
        hash = hash_bytes(hash, (uint64_t[]){got[0].hash, got[1].hash}, 2 * sizeof hash);
        matrix_free(&tasks[t].a);
    }
    cr_expect_eq(hash, UINT64_C(0xd9ae6697eff63916), "the hash is now %#" PRIx64, hash);
}
