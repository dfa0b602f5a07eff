#include "tests/multigrid/solving.h"

#include <string.h>

sinter_solver_setup multigrid_setup(sinter_method method) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = method;
    setup.preconditioner = SINTER_PRECONDITIONER_AMG;
    return setup;
}

linear_system open_system(sinter_context *ctx, const host_matrix *a, const number *b,
                          sinter_solver_setup setup) {
    number *random = b ? NULL : random_numbers(&(random_source){1}, a->dtype, 0, a->rows);
    const linear_system system = system_open_with(ctx, a, b ? b : random, setup);
    free(random);
    return system;
}

static void expect_sound(const sinter_hierarchy *found, const host_matrix *a, const char *about) {
    REQUIRE(found->levels >= 1 && found->levels <= SINTER_MAX_LEVELS, "%s has %d levels", about,
            found->levels);
    REQUIRE(found->rows[0] == a->rows && found->entries[0] <= a->entries,
            "%s: the first level is not A", about);
    REQUIRE(found->block_size >= 1 && a->rows % found->block_size == 0 && found->bytes > 0,
            "%s: the block size is %d, or there is no memory", about, found->block_size);
    for (int level = 1; level < SINTER_MAX_LEVELS; ++level) {
        const int64_t rows = found->rows[level], entries = found->entries[level];
        REQUIRE(level < found->levels
                    ? rows > 0 && rows < found->rows[level - 1] && entries <= rows * rows
                    : rows == 0 && entries == 0,
                "%s: level %d of %d has %d rows and %d entries", about, level, found->levels,
                (int)rows, (int)entries);
    }
}

int64_t expect_solved(linear_system *system, int64_t most, const char *about) {
    const sinter_solve_report *report = &system->report;
    system_try(system);
    cr_expect(report->reason == SINTER_CONVERGED && report->iterations <= most,
              "%s, with %s in %s: %s after %d iterations, of which %d are allowed", about,
              sinter_method_name(report->method), sinter_dtype_name(system->a->dtype),
              sinter_reason_name(report->reason), (int)report->iterations, (int)most);
    REQUIRE(report->preconditioner == SINTER_PRECONDITIONER_AMG, "%s ended without multigrid",
            about);
    expect_sound(&report->hierarchy, system->a, about);
    return report->iterations;
}

sinter_solve_report solve_within(sinter_context *ctx, const host_matrix *a, const number *b,
                                 sinter_solver_setup setup, int64_t most, const char *about) {
    linear_system system = open_system(ctx, a, b, setup);
    system.options.max_iterations = 5 * most; /* enough to show by how much it misses */
    expect_solved(&system, most, about);
    system_close(&system);
    return system.report;
}

sinter_solve_report expect_easy(sinter_context *ctx, host_matrix a, const char *about) {
    const sinter_solve_report report =
        solve_within(ctx, &a, NULL, multigrid_setup(SINTER_CG), MOST_ITERATIONS, about);
    matrix_free(&a);
    return report;
}

number *reachable_rhs(const host_matrix *a) {
    number *x = random_numbers(&(random_source){2}, a->dtype, 0, a->rows), *b = product_of(a, x);
    free(x);
    return b;
}

bool have_same_levels(const sinter_hierarchy *a, const sinter_hierarchy *b) {
    return a->levels == b->levels && a->block_size == b->block_size &&
           memcmp(a->rows, b->rows, sizeof a->rows) == 0 &&
           memcmp(a->entries, b->entries, sizeof a->entries) == 0;
}

void update_values(sinter_context *ctx, sinter_csr *matrix, const host_matrix *a) {
    sinter_csr_arrays arrays = matrix_arrays(a, SINTER_I32);
    OK(sinter_csr_update(ctx, matrix, arrays.values));
    arrays_free(&arrays);
}
