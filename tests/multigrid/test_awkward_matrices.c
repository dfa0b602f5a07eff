/* Matrices as users' programs really write them. */
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"

#include <math.h>

enum { SIDE = 48, ROWS = SIDE * SIDE };

static host_matrix plane(sinter_dtype dtype) {
    return model_matrix(dtype, PLANE, SIDE);
}

static void expect_like(sinter_solve_report got, sinter_solve_report plain, const char *about) {
    cr_expect(got.iterations <= plain.iterations + 3 &&
                  got.hierarchy.rows[1] <= 2 * plain.hierarchy.rows[1],
              "%s: %d iterations and %d coarse rows, against %d and %d", about, (int)got.iterations,
              (int)got.hierarchy.rows[1], (int)plain.iterations, (int)plain.hierarchy.rows[1]);
}

BACKEND_TEST(awkward, unsorted_repeated_and_zero_entries_cost_nothing) {
    const sinter_solve_report plain = expect_easy(ctx, plane(SINTER_F64), "plain");
    for (int ways = 1; ways < 8; ++ways) {
        char about[64];
        snprintf(about, sizeof about, "zeros %d, repeated %d, unsorted %d", ways & 1, ways >> 1 & 1,
                 ways >> 2);
        host_matrix a = plane(SINTER_F64);
        if (ways & 1)
            add_explicit_zeros(&a, 3);
        if (ways & 2)
            repeat_entries(&a);
        if (ways & 4)
            shuffle_rows_entries(&a);
        expect_like(expect_easy(ctx, a, about), plain, about);
    }
}

BACKEND_TEST(awkward, wide_indices_change_no_bit) {
    host_matrix a = plane(SINTER_F64);
    shuffle_rows_entries(&a);
    uint64_t hashes[2];
    for (int is_wide = 0; is_wide < 2; ++is_wide) {
        sinter_solver_setup setup = multigrid_setup(SINTER_CG);
        setup.matrix = matrix_upload(ctx, &a, is_wide ? SINTER_I64 : SINTER_I32);
        linear_system system = open_system(ctx, &a, NULL, setup);
        hashes[is_wide] = system_solve(&system, SINTER_CONVERGED);
        system_close(&system);
    }
    cr_expect_eq(hashes[0], hashes[1]);
    matrix_free(&a);
}

static bool is_on_the_edge_or_scattered(int64_t row) {
    return grid_is_edge(SIDE, row) || row % 97 == 0;
}

BACKEND_TEST(awkward, identity_rows) {
    for (int ways = 0; ways < 8; ++ways) {
        host_matrix a = plane(SINTER_F64);
        scale_matrix(&a, ways & 4 ? -1e6 : 1); /* the identity's rows then differ in sign too */
        pin_rows(&a, is_on_the_edge_or_scattered, ways & 1);
        if (ways & 2)
            drop_zeros(&a);
        char about[64];
        snprintf(about, sizeof about, "columns cleared %d, zeros dropped %d, scaled %d", ways & 1,
                 ways >> 1 & 1, ways >> 2);
        solve_within(ctx, &a, NULL, multigrid_setup(SINTER_METHOD_AUTO), MOST_ITERATIONS, about);
        matrix_free(&a);
    }
}

BACKEND_TEST(awkward, penalty_rows) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        expect_easy(ctx, grid_matrix(dtype, (grid){SIDE, .penalty = 1e30}), "a penalty");
    }
    /* The edge is held at 1, so b is as uneven as A. */
    host_matrix a = grid_matrix(SINTER_F64, (grid){SIDE, .penalty = 1e30});
    linear_system system = system_open_with(ctx, &a, NULL, multigrid_setup(SINTER_CG));
    expect_solved(&system, MOST_ITERATIONS, "a penalty with a load");
    cr_expect_lt(system_error(&system, NULL), 1e-5);
    system_close(&system);
    matrix_free(&a);
}

static bool is_unused(int64_t row) {
    return row % 41 == 0 || row == ROWS - 1;
}

BACKEND_TEST(awkward, empty_rows) {
    host_matrix a = plane(SINTER_F64);
    pin_rows(&a, is_unused, true);
    for (int64_t row = 0; row < ROWS; ++row)
        scale_row(&a, row, !is_unused(row));
    number *b = reachable_rhs(&a);
    solve_within(ctx, &a, b, multigrid_setup(SINTER_CG), MOST_ITERATIONS, "rows of zeros");
    drop_zeros(&a);
    solve_within(ctx, &a, b, multigrid_setup(SINTER_CG), MOST_ITERATIONS, "empty rows");
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(awkward, the_smallest_matrices) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (int64_t rows = 0; rows <= 2; ++rows) {
            host_matrix a = tridiagonal_matrix(dtype, rows, (stencil){-1, 3, -1, 0});
            linear_system system = open_system(ctx, &a, NULL, multigrid_setup(SINTER_METHOD_AUTO));
            system_solve(&system, SINTER_CONVERGED);
            cr_expect_leq(system.report.iterations, 2 * rows);
            system_close(&system);
            matrix_free(&a);
        }
    }
}

BACKEND_TEST(awkward, a_matrix_of_zeros_is_not_solved) {
    host_matrix a = plane(SINTER_F64);
    scale_matrix(&a, 0);
    for (int is_empty = 0; is_empty < 2; ++is_empty, drop_zeros(&a)) {
        linear_system system = open_system(ctx, &a, NULL, multigrid_setup(SINTER_CG));
        system_try(&system);
        cr_expect_neq(system.report.reason, SINTER_CONVERGED);
        system_close(&system);
    }
    matrix_free(&a);
}

BACKEND_TEST(awkward, negative_definite) {
    const sinter_solve_report plain = expect_easy(ctx, plane(SINTER_F64), "positive");
    host_matrix a = plane(SINTER_F64);
    scale_matrix(&a, -1);
    FOR_EACH_METHOD(method) {
        expect_like(
            solve_within(ctx, &a, NULL, multigrid_setup(method), MOST_ITERATIONS, "negative"),
            plain, "negative");
    }
    matrix_free(&a);
}

static void expect_singular_solved(sinter_context *ctx, host_matrix a, const char *about) {
    static const sinter_method methods[] = {SINTER_CG, SINTER_MINRES, SINTER_GMRES};
    number *b = reachable_rhs(&a);
    for (size_t m = 0; m < COUNT_OF(methods); ++m)
        solve_within(ctx, &a, b, multigrid_setup(methods[m]), MOST_ITERATIONS, about);
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(awkward, singular_and_consistent) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        expect_singular_solved(ctx, grid_matrix(dtype, (grid){SIDE, .floats = true}), "Neumann");
    }
    expect_singular_solved(ctx, grid_matrix(SINTER_F64, (grid){8, .floats = true}), "one level");
    expect_singular_solved(ctx, network_with_hubs(SINTER_F64, 3000, 5, 0), "five networks");
    expect_singular_solved(ctx, network_with_hubs(SINTER_F64, 3000, 500, 0), "500 networks");
}

BACKEND_TEST(awkward, singular_and_inconsistent_is_not_solved) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){24, .floats = true});
    number *b = constant_vector(a.rows, 1);
    linear_system system = open_system(ctx, &a, b, multigrid_setup(SINTER_METHOD_AUTO));
    system.options.max_iterations = 300;
    system_try(&system);
    cr_expect_neq(system.report.reason, SINTER_CONVERGED);
    system_close(&system);
    matrix_free(&a);
    free(b);
}

BACKEND_TEST(awkward, extreme_units) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const double large = epsilon_of(dtype) > 1e-10 ? 1e30 : 1e200, small = 1 / large;
        const double units[][2] = {{large, 1}, {small, 1},     {1, large},
                                   {1, small}, {large, large}, {small, small}};
        const sinter_solve_report plain = expect_easy(ctx, model_matrix(dtype, PLANE, 32), "plain");
        for (size_t u = 0; u < COUNT_OF(units); ++u) {
            char about[64];
            snprintf(about, sizeof about, "A times %g, b times %g", units[u][0], units[u][1]);
            host_matrix a = model_matrix(dtype, PLANE, 32);
            number *b = random_numbers(&(random_source){1}, dtype, 0, a.rows);
            for (int64_t row = 0; row < a.rows; ++row)
                b[row] *= units[u][1];
            scale_matrix(&a, units[u][0]);
            const sinter_method method = (sinter_method)((u + dtype) % SINTER_METHOD_AUTO);
            expect_like(solve_within(ctx, &a, b, multigrid_setup(method), MOST_ITERATIONS, about),
                        plain, about);
            matrix_free(&a);
            free(b);
        }
    }
}

BACKEND_TEST(awkward, a_power_of_two_changes_no_digit) {
    static const double units[] = {1, 2, 0x1p-301, 0x1p600};
    uint64_t hashes[COUNT_OF(units)];
    for (size_t u = 0; u < COUNT_OF(units); ++u) {
        host_matrix a = plane(SINTER_F64);
        vary_links(&a, 10);
        scale_matrix(&a, units[u]);
        number *b = reachable_rhs(&a);
        linear_system system = open_system(ctx, &a, b, multigrid_setup(SINTER_CG));
        hashes[u] = system_solve(&system, SINTER_CONVERGED);
        cr_expect_eq(hashes[u], hashes[0], "A and b times %a", units[u]);
        system_close(&system);
        matrix_free(&a);
        free(b);
    }
}

/* Each equation in units of its own changes neither x nor which vectors A nearly annihilates. */
BACKEND_TEST(awkward, badly_scaled_rows) {
    random_source random = {5};
    for (int spread = 3; spread <= 30; spread *= 10) {
        host_matrix a = plane(SINTER_F64);
        for (int64_t row = 0; row < ROWS; ++row)
            scale_row(&a, row, pow(10, spread * creal(random_number(&random, SINTER_F64, 0))));
        number *b = reachable_rhs(&a);
        const char *about = spread == 3 ? "rows times up to 1e3" : "rows times up to 1e30";
        solve_within(ctx, &a, b, multigrid_setup(SINTER_BICGSTAB), MOST_ITERATIONS, about);
        solve_within(ctx, &a, b, multigrid_setup(SINTER_GMRES), MOST_ITERATIONS, about);
        matrix_free(&a);
        free(b);
    }
}

BACKEND_TEST(awkward, nan_and_inf_are_reported) {
    const double values[] = {NAN, INFINITY};
    for (int ways = 0; ways < 4; ++ways) {
        host_matrix a = plane(SINTER_F64);
        a.values[a.offsets[ROWS / 2 + 5] + 1 + ways % 2] = values[ways / 2]; /* 2 is the diagonal */
        linear_system system = open_system(ctx, &a, NULL, multigrid_setup(SINTER_METHOD_AUTO));
        system_solve(&system, SINTER_NOT_FINITE);
        system_close(&system);
        matrix_free(&a);
    }
}
