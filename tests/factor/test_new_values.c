/* Refreshes, wrapped matrices that change, and graphs that outlive the factors they were recorded
 * with. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"
#include "tests/multigrid/rewrites.h"

#include <math.h>

/* Threshold ILU is then exact, so that the oracle applies. */
static sinter_solver_setup exact_setup(sinter_preconditioner kind, sinter_csr *matrix) {
    sinter_solver_setup setup = setup_of(kind);
    setup.matrix = matrix;
    setup.drop_tolerance = 0, setup.fill_ratio = INFINITY;
    return setup;
}

BACKEND_TEST(new_values, reach_m_at_its_refresh_and_not_before) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        host_matrix old = dominant_model(dtype, PLANE, 8),
                    fresh = dominant(dominant_model(dtype, PLANE, 8), 77);
        FOR_EACH_KIND(kind) {
            const sinter_solver_setup setup =
                exact_setup(kind, matrix_upload(ctx, &old, SINTER_I32));
            sinter_precond *m = precond_for(ctx, &old, setup);
            update_values(ctx, setup.matrix, &fresh);
            expect_oracle(ctx, m, &old, 2, "before the refresh");
            OK(sinter_precond_refresh(ctx, m));
            expect_oracle(ctx, m, &fresh, 2, "after the refresh");
        }
        matrix_free(&old), matrix_free(&fresh);
    }
}

BACKEND_TEST(new_values, reach_a_solver_with_or_without_a_refresh) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        FOR_EACH_KIND(kind) {
            host_matrix a = dominant_model(dtype, PLANE, 8);
            sinter_solver_setup setup = setup_of(kind);
            setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
            linear_system system = open_system(ctx, &a, NULL, setup);
            system_solve(&system, SINTER_CONVERGED);
            for (int refreshes = 0; refreshes < 2; ++refreshes) {
                a = dominant(a, 70 + (uint64_t)refreshes);
                update_values(ctx, setup.matrix, &a);
                if (refreshes)
                    OK(sinter_solver_refresh(ctx, system.solver));
                linear_system anew = open_system(ctx, &a, NULL, setup);
                system_solve(&anew, SINTER_CONVERGED);
                system_solve(&system, SINTER_CONVERGED);
                cr_expect(system.report.iterations <= anew.report.iterations + 1 &&
                          system.report.setup_seconds > 0);
                system_close(&anew);
            }
            system_solve(&system, SINTER_CONVERGED);
            cr_expect_eq(system.report.setup_seconds, 0, "the same values were factored again");
            system_close(&system);
            matrix_free(&a);
        }
    }
}

/* Its values start as zeros. */
static sinter_csr *wrap_pattern(sinter_context *ctx, const host_matrix *a, placed *values) {
    number *zeros = constant_vector(a->entries, 0);
    *values = place(ctx, a->dtype, dense(a->entries), zeros);
    const sinter_csr_arrays arrays = {
        sizeof arrays,
        a->dtype,
        SINTER_I64,
        a->rows,
        a->rows,
        a->entries,
        place_raw(ctx, SINTER_I64, dense(a->rows + 1), a->offsets).view.data,
        place_raw(ctx, SINTER_I64, dense(a->entries), a->columns).view.data,
        values->view.data,
        0};
    sinter_csr *matrix = NULL;
    OK(sinter_csr_wrap(ctx, &arrays, &matrix));
    free(zeros);
    return matrix;
}

static void follow_wrapped(sinter_context *ctx, host_matrix a, sinter_preconditioner kind) {
    placed values;
    sinter_solver_setup setup = setup_of(kind);
    setup.matrix = wrap_pattern(ctx, &a, &values);
    linear_system system = open_system(ctx, &a, NULL, setup);
    for (int step = 0; step < 2; ++step) {
        sinter_csr_arrays arrays = matrix_arrays(&a, SINTER_I64);
        OK(sinter_upload(ctx, arrays.values, &values.view));
        arrays_free(&arrays);
        system_solve(&system, SINTER_CONVERGED);
        const sinter_solve_report *report = &system.report;
        cr_expect(report->singular_row == -1 && report->factors.failed_pivots == 0);
        cr_expect(report->factors.preconditioner ==
                  (kind == SINTER_PRECONDITIONER_AUTO ? LU : kind));
        cr_expect(report->preconditioner != LU || report->iterations <= 2);
        scale_matrix(&a, -1e6);
    }
    system_close(&system);
    matrix_free(&a);
}

BACKEND_TEST(new_values, of_a_wrapped_matrix_that_was_all_zeros_are_followed) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        FOR_EACH_KIND(kind) {
            follow_wrapped(ctx, dominant_model(dtype, PLANE, 8), kind);
        }
        follow_wrapped(ctx, with_rows_rotated(dominant_model(dtype, PLANE, 8), 20),
                       SINTER_PRECONDITIONER_AUTO);
    }
}

static void expect_graph_follows(sinter_context *ctx, const host_matrix stages[2],
                                 sinter_preconditioner kind) {
    const host_matrix *a = stages;
    const sinter_solver_setup setup = exact_setup(kind, matrix_upload(ctx, a, SINTER_I32));
    sinter_precond *m = precond_for(ctx, a, setup);
    number *x = random_vector(a);
    placed input = place(ctx, a->dtype, dense(a->rows), x),
           output = place(ctx, a->dtype, dense(a->rows), NULL);
    sinter_graph *graph = NULL;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_precond_apply(ctx, m, &input.view, &output.view));
    OK(sinter_graph_end(ctx, &graph));
    for (int step = 1; step <= 3; ++step) {
        const int64_t entries = factors_of(m).entries;
        a = &stages[step % 2];
        update_values(ctx, setup.matrix, a);
        OK(sinter_precond_refresh(ctx, m));
        cr_expect(kind < ILUT || factors_of(m).entries != entries,
                  "the factors have kept their size");
        number *wanted = apply(ctx, m, a, x),
               *anew = apply_once(ctx, a, exact_setup(kind, NULL), x);
        /* Pivots that are chosen within an ordering for other values let rounding errors grow. */
        expect_near(a, wanted, anew, kind < ILUT ? 0 : 1e5, sinter_preconditioner_name(kind));
        if (step == 3) /* the graph keeps it alive */
            sinter_precond_destroy(m);
        OK(sinter_graph_launch(ctx, graph));
        number *got = fetch(&output);
        expect_near(a, got, wanted, 0, "the graph");
        free(got), free(wanted), free(anew);
    }
    sinter_graph_destroy(graph);
    free(x);
}

/* The values go from a diagonal to a grid, whose large entries lie elsewhere for those that pivot.
 */
BACKEND_TEST(new_values, that_change_the_pivots_and_the_fill_leave_graphs_valid) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        FOR_EACH_KIND(kind) {
            host_matrix diagonal = band_matrix(dtype, (band){100, 0, 0, 0}),
                        plane = with_rows_rotated(dominant_model(dtype, PLANE, 10),
                                                  kind < ILUT ? 0 : 37);
            host_matrix stages[] = {in_pattern_of(&plane, &diagonal),
                                    in_pattern_of(&diagonal, &plane)};
            expect_graph_follows(ctx, stages, kind);
            matrix_free(&diagonal), matrix_free(&plane), matrix_free(&stages[0]),
                matrix_free(&stages[1]);
        }
    }
}

BACKEND_TEST(new_values, that_are_singular_put_m_out_of_use_until_better_ones_come) {
    host_matrix a = dominant_model(SINTER_F64, PLANE, 6),
                singular = dominant_model(SINTER_F64, PLANE, 6);
    placed x = place(ctx, a.dtype, dense(a.rows), NULL),
           y = place(ctx, a.dtype, dense(a.rows), NULL);
    scale_row(&singular, 11, 0);
    FOR_EACH_PIVOTED_KIND(kind) {
        const sinter_solver_setup setup = exact_setup(kind, matrix_upload(ctx, &a, SINTER_I32));
        sinter_precond *m = precond_for(ctx, &a, setup);
        update_values(ctx, setup.matrix, &singular);
        REFUSED(sinter_precond_refresh(ctx, m), "in row 11");
        REFUSED(sinter_precond_refresh(ctx, m), "in row 11");
        REFUSED(sinter_precond_apply(ctx, m, &x.view, &y.view), "needs another");
        update_values(ctx, setup.matrix, &a);
        OK(sinter_precond_refresh(ctx, m));
        expect_oracle(ctx, m, &a, 0, "mended");
    }
    matrix_free(&a), matrix_free(&singular);
}
