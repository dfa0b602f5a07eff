/* Memory, allocations and waits. */
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/solving.h"

/* The most memory that a solve takes, over the matrix's own. It counts the matrix, the set-up and
   the work vectors, but not the caller's b and x. A new context knows no earlier peak. Frees `a`.
 */
static double peak_over_matrix(const sinter_context *like, host_matrix a, const char *about) {
    sinter_context *ctx = open_backend(sinter_context_device(like));
    const int64_t matrix_bytes = (4 + (int64_t)sinter_dtype_size(a.dtype)) * a.entries + 4 * a.rows;
    linear_system system = open_system(ctx, &a, NULL, multigrid_setup(SINTER_CG));
    const int64_t callers_bytes = system.b.buffer.shape[0] + system.x.buffer.shape[0];
    expect_solved(&system, MOST_ITERATIONS, about);
    system_close(&system);
    matrix_free(&a);
    const sinter_memory_usage usage = usage_of(ctx);
    cr_expect_eq(usage.bytes_in_use, 0, "%s left memory behind", about);
    sinter_context_destroy(ctx);
    return (double)(usage.peak_bytes - callers_bytes) / (double)matrix_bytes;
}

static void expect_peak(const sinter_context *like, host_matrix a, double most, const char *about) {
    const double peak = peak_over_matrix(like, a, about);
    cr_expect_leq(peak, most, "%s takes %.2f times its matrix", about, peak);
}

BACKEND_TEST(resources, the_peak_is_five_matrices_at_most_and_grows_linearly) {
    const double small = peak_over_matrix(ctx, model_matrix(SINTER_F64, POISSON, 20), "poisson"),
                 large = peak_over_matrix(ctx, model_matrix(SINTER_F64, POISSON, 40), "poisson");
    cr_expect(large <= 5 && large <= 1.1 * small, "%.2f times the matrix, after %.2f", large,
              small);
    expect_peak(ctx, model_matrix(SINTER_F64, PLANE, 160), 5, "plane");
    expect_peak(ctx, model_matrix(SINTER_F64, LAYERS, 28), 5, "layers");
    expect_peak(ctx, model_matrix(SINTER_F64, JUMPS, 28), 5, "jumps");
    expect_peak(ctx, model_matrix(SINTER_F64, BOX, 20), 5, "box");
    expect_peak(ctx, elasticity_matrix(SINTER_F64, (solid){3, {8, 8, 8}}), 5, "elasticity");
}

/* A dense level would take hundreds of times these matrices. The vectors alone take six times a
   diagonal one. */
BACKEND_TEST(resources, stay_bounded_where_a_matrix_does_not_coarsen) {
    enum { ROWS = 20000 };
    double *diagonal = must_allocate(ROWS, sizeof *diagonal);
    for (int row = 0; row < ROWS; ++row)
        diagonal[row] = 1 + row;
    expect_peak(ctx, diagonal_matrix(SINTER_F64, ROWS, diagonal), 16, "a diagonal");
    free(diagonal);
    expect_peak(ctx, full_matrix(SINTER_F64, 300), 8, "a full matrix");
    expect_peak(ctx, star(SINTER_F64, 6000, 1e-3), 8, "a star");
    expect_peak(ctx, expander(SINTER_F64, ROWS, 2, 1e-3), 8, "a thin expander");
    expect_peak(ctx, expander(SINTER_F64, ROWS / 4, 10, 1e-3), 8, "a thick expander");
    expect_peak(ctx, network_with_hubs(SINTER_F64, ROWS, 1, 1e-3), 8, "a network");
    expect_peak(ctx, plane_with_long_rows(SINTER_F64, 80, 1, 1), 8, "a long row");
}

BACKEND_TEST(resources, a_named_solve_allocates_nothing_and_waits_once) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 48);
    FOR_EACH_METHOD(method) {
        linear_system system = open_system(ctx, &a, NULL, multigrid_setup(method));
        const int64_t allocations = usage_of(ctx).allocations;
        for (int solve = 0; solve < 2; ++solve) {
            const tally events = tally_solve(&system);
            cr_expect_eq(system.report.reason, SINTER_CONVERGED);
            cr_expect_eq(events.heard[SINTER_EVENT_WAIT_BEGUN], is_gpu(ctx), "%s", events.story);
        }
        cr_expect_eq(usage_of(ctx).allocations, allocations, "%s", sinter_method_name(method));
        system_close(&system);
    }
    matrix_free(&a);
}
