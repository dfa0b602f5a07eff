/* Multigrid on partitioned matrices. A cycle has no sum over a whole vector, so a context without
   ranks is the oracle for its bits. */
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/graphs.h"
#include "tests/multigrid/rewrites.h"
#include "tests/multigrid/solving.h"
#include "tests/multigrid/spread.h"

/* Frees `a`. */
static void expect_the_same_cycle(sinter_context *ctx, host_matrix a, const char *about) {
    expect_preconditioners_alike(ctx, &(spread_job){&a, .setup = multigrid_setup(SINTER_GMRES)},
                                 about);
    matrix_free(&a);
}

BACKEND_TEST(ranks, have_the_same_cycle_on_grids) {
    expect_the_same_cycle(ctx, model_matrix(SINTER_F64, JUMPS, 24), "jumps");
    expect_the_same_cycle(ctx, model_matrix(SINTER_F32, PLANE, 100), "a plane in F32");
    expect_the_same_cycle(ctx, model_matrix(SINTER_F64, CONVECTION, 20), "convection");
    expect_the_same_cycle(ctx, magnetic_matrix(SINTER_C128, 48, 0.01), "a magnetic field");
}

BACKEND_TEST(ranks, have_the_same_cycle_on_graphs) {
    expect_the_same_cycle(ctx, network_with_hubs(SINTER_F64, 4000, 2, 0.01), "hubs");
    expect_the_same_cycle(ctx, expander(SINTER_F64, 3000, 4, 0.01), "an expander");
    expect_the_same_cycle(ctx, star(SINTER_C64, 1000, 0.1), "a star");
    expect_the_same_cycle(ctx, plane_with_long_rows(SINTER_F64, 40, 2, 0.01), "long rows");
}

BACKEND_TEST(ranks, have_the_same_cycle_on_awkward_matrices) {
    host_matrix a = model_matrix(SINTER_F64, CONVECTION, 12);
    add_explicit_zeros(&a, 2);
    repeat_entries(&a);
    shuffle_rows_entries(&a);
    expect_the_same_cycle(ctx, a, "unsorted, with a lopsided pattern");

    a = model_matrix(SINTER_F64, CONVECTION, 12);
    for (int64_t row = 0; row < a.rows; ++row)
        scale_row(&a, row, -ldexp(1, (int)(row * 7 % 40)));
    expect_the_same_cycle(ctx, a, "negative, with equations in their own units");

    expect_the_same_cycle(ctx, model_matrix(SINTER_F64, PLANE, 11), "small enough to invert");
    expect_the_same_cycle(ctx, model_matrix(SINTER_F64, PLANE, 2), "fewer rows than ranks");
    expect_the_same_cycle(ctx, tridiagonal_matrix(SINTER_F64, 500, (stencil){0, 4, 0, 0}),
                          "nothing to coarsen");
}

/* Only with coordinates do the ranks start at whole nodes. */
BACKEND_TEST(ranks, have_the_same_cycle_on_solids) {
    const solid beam = {3, {20, 4, 4}};
    host_matrix a = elasticity_matrix(SINTER_F64, beam);
    number *points = solid_coordinates(beam), *modes = rigid_body_modes(beam);
    spread_job job = {&a, .setup = multigrid_setup(SINTER_CG)};
    expect_preconditioners_alike(ctx, &job, "with blocks that are found");
    expect_preconditioners_alike(ctx, &(spread_job){&a, job.setup, .coordinates = points, 3},
                                 "with coordinates");
    job.setup.block_size = 3;
    expect_preconditioners_alike(ctx, &(spread_job){&a, job.setup, modes, .table_columns = 6},
                                 "with modes");
    free(points);
    free(modes);
    matrix_free(&a);
}

BACKEND_TEST(ranks, have_the_same_cycle_after_a_refresh) {
    const solid strip = {2, {40, 8, 0}};
    host_matrix before[] = {model_matrix(SINTER_F64, POISSON, 20),
                            elasticity_matrix(SINTER_F64, strip)};
    host_matrix after[] = {model_matrix(SINTER_F64, POISSON, 20),
                           elasticity_matrix(SINTER_F64, strip)};
    vary_links(&after[0], 100);
    shift_diagonal(&after[1], 0.01);
    scale_matrix(&after[1], -1e20);
    for (size_t m = 0; m < COUNT_OF(before); ++m) {
        expect_preconditioners_alike(
            ctx, &(spread_job){&before[m], multigrid_setup(SINTER_CG), .later = &after[m]},
            "new values");
        matrix_free(&before[m]);
        matrix_free(&after[m]);
    }
}

/* Rows of very different sizes have the method weigh them, and the cycle take the weights off. */
BACKEND_TEST(ranks, solve_alike_with_weights_and_new_values) {
    const solid strip = {2, {30, 6, 0}};
    host_matrix a = elasticity_matrix(SINTER_F64, strip),
                later = elasticity_matrix(SINTER_F64, strip);
    for (int64_t row = 0; row < a.rows; ++row)
        scale_row(&later, row, row < a.rows / 2 ? 1 : 1e4);
    const sinter_solve_report report = expect_solves_alike(
        ctx, &(spread_job){&a, multigrid_setup(SINTER_GMRES), .later = &later}, "a strip");
    cr_expect(report.hierarchy.block_size == 2 && report.setup_seconds > 0);
    matrix_free(&a);
    matrix_free(&later);
}

BACKEND_TEST(ranks, choose_multigrid_when_it_pays) {
    host_matrix a = model_matrix(SINTER_F64, JUMPS, 32);
    const sinter_solve_report report =
        expect_solves_alike(ctx, &(spread_job){&a, .setup = DEFAULT_SETUP}, "the defaults");
    cr_expect(report.attempts[0].reason == SINTER_TOO_SLOW &&
              report.preconditioner == SINTER_PRECONDITIONER_AMG);
    cr_expect_leq(report.attempts[1].iterations, MOST_ITERATIONS);
    matrix_free(&a);
}

typedef struct memory_trial {
    host_matrix a;
    int64_t peaks[16];
} memory_trial;

static sinter_status measure_peak(member *self, void *user) {
    memory_trial *trial = user;
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    sinter_memory_usage usage = SINTER_MEMORY_USAGE_INIT;
    sinter_solver *solver;
    sinter_status status = create_rows(self->ctx, &trial->a,
                                       part_for(EVEN, trial->a.rows, self->rank, self->team->size),
                                       SINTER_I32, &setup.matrix);
    status = status ? status : sinter_solver_create(self->ctx, &setup, &solver);
    status = status ? status : sinter_get_memory_usage(self->ctx, &usage);
    trial->peaks[self->rank] = usage.peak_bytes;
    return status;
}

BACKEND_TEST(ranks, never_hold_the_whole_fine_matrix) {
    memory_trial trial = {.a = model_matrix(SINTER_F64, PLANE, 400)};
    const int64_t whole = trial.a.entries * (int64_t)(sizeof(double) + sizeof(int32_t));
    team crew;
    team_open_of(&crew, is_gpu(ctx) ? "cuda:0" : "cpu:1", COUNT_OF(trial.peaks));
    team_work(&crew, measure_peak, &trial, SINTER_OK);
    for (size_t rank = 0; rank < COUNT_OF(trial.peaks); ++rank)
        cr_expect_lt(trial.peaks[rank], whole * 3 / 4, "rank %zu took %ld bytes", rank,
                     (long)trial.peaks[rank]);
    team_close(&crew);
    matrix_free(&trial.a);
}
