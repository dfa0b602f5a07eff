/* Systems of equations: block sizes, near-null vectors and coordinates. */
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"
#include "tests/support/layouts.h"

#include <string.h>

/* Slender, so that bending matters, which only the rotations capture. */
static const solid STRIP = {2, {64, 8, 0}}, BEAM = {3, {24, 4, 4}};

enum { WITHOUT_ROTATIONS = 4 * MOST_ITERATIONS };

static placed place_table(sinter_context *ctx, sinter_dtype dtype, int64_t rows, int64_t columns,
                          number *values) {
    const placed table = place(ctx, dtype, row_major(2, (int64_t[]){rows, columns}), values);
    free(values);
    return table;
}

/* Both take over their table. */
static sinter_solve_report solve_with_coordinates(sinter_context *ctx, const host_matrix *a,
                                                  placed table, int64_t most, const char *about) {
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.coordinates = &table.view;
    const sinter_solve_report report = solve_within(ctx, a, NULL, setup, most, about);
    discard(&table);
    return report;
}

static sinter_solve_report solve_with_modes(sinter_context *ctx, const host_matrix *a,
                                            int block_size, placed table, const char *about) {
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.block_size = block_size;
    setup.near_null = &table.view;
    const sinter_solve_report report = solve_within(ctx, a, NULL, setup, MOST_ITERATIONS, about);
    discard(&table);
    return report;
}

static sinter_solve_report solve_in_place(sinter_context *ctx, const host_matrix *a, solid body,
                                          sinter_dtype dtype, double unit, double origin) {
    char about[64];
    snprintf(about, sizeof about, "%d-D, times %g plus %g", body.dimension, unit, origin);
    number *points = solid_coordinates(body);
    for (int64_t i = 0; i < a->rows; ++i)
        points[i] = points[i] * unit + origin;
    return solve_with_coordinates(
        ctx, a, place_table(ctx, dtype, solid_nodes(body), body.dimension, points), MOST_ITERATIONS,
        about);
}

BACKEND_TEST(systems, the_block_size_is_found_or_obeyed) {
    const solid bodies[] = {{2, {20, 20, 0}}, {3, {6, 6, 6}}};
    for (size_t s = 0; s < COUNT_OF(bodies); ++s) {
        host_matrix a = elasticity_matrix(SINTER_F64, bodies[s]);
        sinter_solver_setup setup = multigrid_setup(SINTER_CG);
        for (int way = 0; way < 3; ++way) {
            static const char *const ways[] = {"whole blocks", "without zeros", "unsorted"};
            cr_expect_eq(solve_within(ctx, &a, NULL, setup, WITHOUT_ROTATIONS, ways[way])
                             .hierarchy.block_size,
                         bodies[s].dimension, "%s", ways[way]);
            (way == 0 ? drop_zeros : shuffle_rows_entries)(&a);
        }
        setup.block_size = 1;
        cr_expect_eq(
            solve_within(ctx, &a, NULL, setup, WITHOUT_ROTATIONS, "as 1").hierarchy.block_size, 1);
        matrix_free(&a);
    }
}

BACKEND_TEST(systems, a_scalar_problem_has_no_blocks_but_bears_any) {
    cr_expect_eq(expect_easy(ctx, model_matrix(SINTER_F64, BOX, 12), "box").hierarchy.block_size,
                 1);
    host_matrix a = model_matrix(SINTER_F64, PLANE, 24);
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    for (; setup.block_size <= SINTER_MAX_MODES; ++setup.block_size)
        if (setup.block_size == 0 || a.rows % setup.block_size == 0)
            cr_expect_eq(solve_within(ctx, &a, NULL, setup, 2 * MOST_ITERATIONS, "plane")
                             .hierarchy.block_size,
                         setup.block_size ? setup.block_size : 1);
    matrix_free(&a);
}

BACKEND_TEST(systems, coordinates_pay_wherever_the_body_is) {
    const solid bodies[] = {STRIP, BEAM};
    const double places[][2] = {{1, 1e9}, {1e-100, 0}, {-1e100, 0}};
    for (size_t s = 0; s < COUNT_OF(bodies); ++s) {
        host_matrix a = elasticity_matrix(SINTER_F64, bodies[s]);
        const sinter_solve_report without = solve_within(ctx, &a, NULL, multigrid_setup(SINTER_CG),
                                                         WITHOUT_ROTATIONS, "no coordinates"),
                                  with = solve_in_place(ctx, &a, bodies[s], SINTER_F32, 1, 0);
        cr_expect_eq(with.hierarchy.block_size, bodies[s].dimension);
        cr_expect_lt(3 * with.iterations, 2 * without.iterations, "%d and %d", (int)with.iterations,
                     (int)without.iterations);
        for (size_t p = 0; p < COUNT_OF(places); ++p)
            cr_expect_leq(solve_in_place(ctx, &a, bodies[s], SINTER_F64, places[p][0], places[p][1])
                              .iterations,
                          with.iterations + 2, "times %g plus %g", places[p][0], places[p][1]);
        matrix_free(&a);
    }
}

BACKEND_TEST(systems, coordinates_suit_every_type) {
    const solid cube = {3, {5, 5, 5}};
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix a = elasticity_matrix(dtype, cube);
        cr_expect_geq(solve_in_place(ctx, &a, cube, SINTER_F64, 1, 0).hierarchy.levels, 2);
        matrix_free(&a);
    }
}

/* Some of the rotations then vanish, or repeat the translations. */
BACKEND_TEST(systems, coordinates_on_a_line_or_at_one_point) {
    host_matrix a = elasticity_matrix(SINTER_F64, BEAM);
    const double directions[][3] = {{1, 0, 0}, {0.3, 0.7, -0.1}, {0, 0, 0}};
    for (size_t d = 0; d < COUNT_OF(directions); ++d) {
        number *points = solid_coordinates(BEAM);
        for (int64_t i = a.rows - 1; i >= 0; --i)
            points[i] = 5 + points[i - i % 3] * directions[d][i % 3];
        solve_with_coordinates(ctx, &a, place_table(ctx, SINTER_F64, a.rows / 3, 3, points),
                               WITHOUT_ROTATIONS, d < 2 ? "a line" : "a point");
    }
    matrix_free(&a);
}

BACKEND_TEST(systems, near_null_vectors_do_as_well_even_if_dependent) {
    enum { MODES = 6 };
    host_matrix a = elasticity_matrix(SINTER_F64, BEAM);
    const int64_t most = solve_in_place(ctx, &a, BEAM, SINTER_F64, 1, 0).iterations + 3;
    number *modes = rigid_body_modes(BEAM),
           *more = must_allocate(a.rows * SINTER_MAX_MODES, sizeof *more);
    for (int64_t row = 0; row < a.rows; ++row) { /* the first is 0, and the second a mix */
        const number *own = modes + row * MODES;
        more[row * SINTER_MAX_MODES + 1] = 0.3 * own[0] - 0.7 * own[4];
        memcpy(more + row * SINTER_MAX_MODES + 2, own, MODES * sizeof *own);
    }
    cr_expect_leq(
        solve_with_modes(ctx, &a, 0, place_table(ctx, SINTER_F64, a.rows, MODES, modes), "modes")
            .iterations,
        most);
    cr_expect_leq(solve_with_modes(ctx, &a, 3,
                                   place_table(ctx, SINTER_F64, a.rows, SINTER_MAX_MODES, more),
                                   "dependent modes")
                      .iterations,
                  most);
    matrix_free(&a);
}

/* Random signs or phases at the nodes hide the constant vector from anyone who is not told. */
BACKEND_TEST(systems, one_near_null_vector_of_any_phases) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const int64_t most =
            expect_easy(ctx, model_matrix(dtype, PLANE, 48), "plain").iterations + 3;
        host_matrix a = model_matrix(dtype, PLANE, 48);
        number *phases = random_numbers(&(random_source){7}, dtype, 0, a.rows);
        for (int64_t row = 0; row < a.rows; ++row)
            phases[row] /= cabs(phases[row]);
        scale_both_sides(&a, phases);
        const placed vector = place(ctx, dtype, spaced(a.rows, -3, 1), phases);
        const sinter_solve_report report = solve_with_modes(ctx, &a, 0, vector, "phases");
        cr_expect(report.iterations <= most && report.hierarchy.block_size == 1,
                  "%s: %d iterations, with blocks of %d", sinter_dtype_name(dtype),
                  (int)report.iterations, report.hierarchy.block_size);
        matrix_free(&a);
        free(phases);
    }
}

/* The table is gone before the solve, and before a refresh. */
BACKEND_TEST(systems, tables_are_copied_from_any_strides) {
    random_source random = {8};
    host_matrix a = elasticity_matrix(SINTER_F64, STRIP);
    for (int are_modes = 0; are_modes < 2; ++are_modes) {
        number *values = are_modes ? rigid_body_modes(STRIP) : solid_coordinates(STRIP);
        const int64_t shape[] = {are_modes ? a.rows : a.rows / 2, 2 + are_modes};
        uint64_t hashes[4];
        for (size_t layout = 0; layout < COUNT_OF(hashes); ++layout) {
            placed table =
                place(ctx, SINTER_F64, layout ? scattered(&random, 2, shape) : row_major(2, shape),
                      values);
            sinter_solver_setup setup = multigrid_setup(SINTER_CG);
            *(are_modes ? &setup.near_null : &setup.coordinates) = &table.view;
            linear_system system = open_system(ctx, &a, NULL, setup);
            OK(sinter_fill(ctx, sinter_real(0), &table.view));
            discard(&table);
            table.view = (sinter_tensor){0};
            OK(sinter_solver_refresh(ctx, system.solver));
            hashes[layout] = system_solve(&system, SINTER_CONVERGED);
            cr_expect(hashes[layout] == hashes[0] && system.report.iterations <= MOST_ITERATIONS);
            system_close(&system);
        }
        free(values);
    }
    matrix_free(&a);
}
