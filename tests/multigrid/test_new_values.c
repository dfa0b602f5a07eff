/* sinter_csr_update, refreshes, and wrapped matrices that change. */
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"
#include "tests/support/layouts.h"

#include <math.h>
#include <string.h>

static uint64_t hash_of_product(sinter_context *ctx, const sinter_csr *matrix, const placed *x) {
    placed y = place(ctx, x->view.dtype, dense(x->count), NULL);
    OK(sinter_csr_multiply(ctx, matrix, &x->view, &y.view));
    number *values = fetch(&y);
    const uint64_t hash = hash_bytes(0, values, (size_t)x->count * sizeof *values);
    free(values);
    discard(&y);
    return hash;
}

BACKEND_TEST(new_values, come_from_host_or_device_memory_in_the_first_order) {
    random_source random = {4};
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = model_matrix(dtype, PLANE, 12);
        repeat_entries(&a);
        shuffle_rows_entries(&a);
        sinter_csr *matrix = matrix_upload(ctx, &a, dtype % 2 ? SINTER_I32 : SINTER_I64);
        const placed x = place(ctx, dtype, dense(a.rows), a.values);
        for (int is_on_device = 0; is_on_device < 2; ++is_on_device) {
            free(a.values);
            a.values = random_numbers(&random, dtype, 3, a.entries);
            placed values = place(ctx, dtype, dense(a.entries), a.values);
            if (is_on_device)
                OK(sinter_csr_update(ctx, matrix, values.view.data));
            else
                update_values(ctx, matrix, &a);
            OK(sinter_fill(ctx, sinter_real(NAN), &values.view)); /* they were copied */
            cr_expect_eq(hash_of_product(ctx, matrix, &x),
                         hash_of_product(ctx, matrix_upload(ctx, &a, SINTER_I32), &x));
        }
        matrix_free(&a);
    }
}

static linear_system open_updatable(sinter_context *ctx, const host_matrix *a,
                                    sinter_solver_setup setup, sinter_csr **matrix) {
    *matrix = setup.matrix = matrix_upload(ctx, a, SINTER_I32);
    return open_system(ctx, a, NULL, setup);
}

/* Frees `a`. */
static void expect_refresh_as_good(sinter_context *ctx, host_matrix a, sinter_solver_setup setup,
                                   void (*change)(host_matrix *), const char *about) {
    sinter_csr *matrix;
    linear_system system = open_updatable(ctx, &a, setup, &matrix);
    expect_solved(&system, MOST_ITERATIONS, about);
    const sinter_hierarchy first = system.report.hierarchy;
    const int64_t held = usage_of(ctx).bytes_in_use;
    change(&a);
    update_values(ctx, matrix, &a);
    const int64_t fresh = solve_within(ctx, &a, NULL, setup, MOST_ITERATIONS, about).iterations;
    expect_solved(&system, fresh + 2 + fresh / 4, about);
    cr_expect(have_same_levels(&system.report.hierarchy, &first), "%s", about);
    cr_expect_gt(system.report.setup_seconds, 0, "%s", about);
    cr_expect_eq(usage_of(ctx).bytes_in_use, held, "%s", about);
    system_close(&system);
    matrix_free(&a);
}

static void vary(host_matrix *a) {
    vary_links(a, 30);
}

static void change_units_and_sign(host_matrix *a) {
    scale_matrix(a, -1e25);
}

static void shorten_the_time_step(host_matrix *a) {
    shift_diagonal(a, 0.5);
}

BACKEND_TEST(new_values, keep_the_levels_and_converge_as_a_fresh_hierarchy_does) {
    const sinter_solver_setup cg = multigrid_setup(SINTER_CG);
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = model_matrix(dtype, PLANE, 48);
        shuffle_rows_entries(&a);
        expect_refresh_as_good(ctx, a, cg, vary, "coefficients");
    }
    host_matrix repeated = model_matrix(SINTER_F64, PLANE, 48);
    repeat_entries(&repeated);
    expect_refresh_as_good(ctx, repeated, cg, change_units_and_sign, "units");
    expect_refresh_as_good(ctx, model_matrix(SINTER_F64, CONVECTION, 12),
                           multigrid_setup(SINTER_GMRES), vary, "convection");

    const solid beam = {3, {12, 4, 4}};
    number *points = solid_coordinates(beam);
    const placed table =
        place(ctx, SINTER_F64, row_major(2, (int64_t[]){solid_nodes(beam), 3}), points);
    sinter_solver_setup elastic = cg;
    elastic.coordinates = &table.view;
    expect_refresh_as_good(ctx, elasticity_matrix(SINTER_F64, beam), elastic, shorten_the_time_step,
                           "elasticity");
    free(points);
}

BACKEND_TEST(new_values, the_first_ones_give_the_first_bits_again_even_after_nan) {
    host_matrix a = model_matrix(SINTER_F64, JUMPS, 16);
    sinter_csr *matrix;
    linear_system system = open_updatable(ctx, &a, multigrid_setup(SINTER_CG), &matrix);
    const uint64_t first = system_solve(&system, SINTER_CONVERGED);
    const number kept = a.values[100];
    a.values[100] = NAN;
    update_values(ctx, matrix, &a);
    system_solve(&system, SINTER_NOT_FINITE);
    a.values[100] = kept;
    update_values(ctx, matrix, &a);
    cr_expect_eq(system_solve(&system, SINTER_CONVERGED), first);
    system_close(&system);
    matrix_free(&a);
}

BACKEND_TEST(new_values, an_early_refresh_leaves_the_solve_nothing_to_do) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 48);
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    linear_system early = open_system(ctx, &a, NULL, setup),
                  late = open_system(ctx, &a, NULL, setup);
    vary(&a);
    update_values(ctx, setup.matrix, &a);
    OK(sinter_solver_refresh(ctx, early.solver));
    const tally events = tally_solve(&early);
    cr_expect(events.heard[SINTER_EVENT_WAIT_BEGUN] == is_gpu(ctx) &&
                  events.heard[SINTER_EVENT_BUFFER_ALLOCATED] == 0,
              "%s", events.story);
    cr_expect_eq(system_solve(&early, SINTER_CONVERGED), system_solve(&late, SINTER_CONVERGED));
    system_close(&early);
    system_close(&late);
    matrix_free(&a);
}

BACKEND_TEST(new_values, reach_jacobi_and_the_choice_of_method) {
    const sinter_solver_setup setups[] = {DEFAULT_SETUP, multigrid_setup(SINTER_METHOD_AUTO)};
    for (size_t s = 0; s < COUNT_OF(setups); ++s) {
        host_matrix a = model_matrix(SINTER_F64, POISSON, 10),
                    unsymmetric = model_matrix(SINTER_F64, CONVECTION, 10);
        sinter_csr *matrix;
        linear_system system = open_updatable(ctx, &a, setups[s], &matrix);
        system_solve(&system, SINTER_CONVERGED);
        cr_expect_eq(system.report.method, SINTER_CG);
        system.a = &unsymmetric;
        update_values(ctx, matrix, &unsymmetric);
        system_solve(&system, SINTER_CONVERGED);
        cr_expect(system.report.attempt_count == 1 && !needs_hermitian(system.report.method));
        system_close(&system);
        matrix_free(&a);
        matrix_free(&unsymmetric);
    }
}

static sinter_csr *wrap(sinter_context *ctx, const host_matrix *a, placed *values) {
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    *values = place(ctx, a->dtype, dense(a->entries), a->values);
    arrays.dtype = a->dtype;
    arrays.index_dtype = SINTER_I64;
    arrays.rows = arrays.cols = a->rows;
    arrays.entries = a->entries;
    arrays.row_offsets = place_raw(ctx, SINTER_I64, dense(a->rows + 1), a->offsets).view.data;
    arrays.columns = place_raw(ctx, SINTER_I64, dense(a->entries), a->columns).view.data;
    arrays.values = values->view.data;
    sinter_csr *matrix;
    OK(sinter_csr_wrap(ctx, &arrays, &matrix));
    return matrix;
}

/* The aggregates then follow the wrong axis. */
static void turn_anisotropic(host_matrix *a) {
    host_matrix layers = model_matrix(a->dtype, LAYERS, 14);
    memcpy(a->values, layers.values, (size_t)a->entries * sizeof *a->values);
    matrix_free(&layers);
}

/* system_solve measures the residual against the new values. */
BACKEND_TEST(new_values, of_a_wrapped_matrix_never_give_a_wrong_answer) {
    void (*const changes[])(host_matrix *) = {vary, change_units_and_sign, turn_anisotropic};
    host_matrix a = model_matrix(SINTER_F64, POISSON, 14);
    placed values;
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.matrix = wrap(ctx, &a, &values);
    linear_system system = open_system(ctx, &a, NULL, setup);
    expect_solved(&system, MOST_ITERATIONS, "wrapped");
    for (size_t c = 0; c < COUNT_OF(changes); ++c) {
        changes[c](&a);
        sinter_csr_arrays arrays = matrix_arrays(&a, SINTER_I64);
        OK(sinter_upload(ctx, arrays.values, &values.view));
        arrays_free(&arrays);
        system_solve(&system, SINTER_CONVERGED);
        OK(sinter_solver_refresh(ctx, system.solver));
        expect_solved(&system, changes[c] == turn_anisotropic ? 200 : MOST_ITERATIONS, "refreshed");
    }
    REFUSED(sinter_csr_update(ctx, setup.matrix, values.view.data), "wrap");
    system_close(&system);
    matrix_free(&a);
}

/* As when a time step grows. At first the diagonal rules every row but a few. */
BACKEND_TEST(new_values, that_need_other_aggregates_get_them_after_one_slow_solve) {
    host_matrix easy = model_matrix(SINTER_F64, PLANE, 100),
                hard = model_matrix(SINTER_F64, PLANE, 100);
    for (int64_t row = 3; row < easy.rows; ++row)
        for (int64_t k = easy.offsets[row]; k < easy.offsets[row + 1]; ++k)
            easy.values[k] *= easy.columns[k] == row ? 1020 : 1;
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.matrix = matrix_upload(ctx, &easy, SINTER_I32);
    linear_system system = open_system(ctx, &hard, NULL, setup);
    update_values(ctx, setup.matrix, &hard);
    system_solve(&system, SINTER_CONVERGED);
    cr_expect_gt(system.report.iterations, MOST_ITERATIONS);
    expect_solved(&system, MOST_ITERATIONS, "the next solve");
    system_close(&system);
    matrix_free(&easy);
    matrix_free(&hard);
}
