/* A solve on all ranks has the bits of the same solve on one, whatever the partition. */
#include "tests/mpi/library/launch.h"
#include "tests/multigrid/problems.h"

#include <stdlib.h>
#include <string.h>

enum { HISTORY_ROOM = 400 };

typedef struct solution {
    number *x; /* of the rank's rows */
    sinter_solve_report report;
    double history[HISTORY_ROOM];
} solution;

static solution solve_rows(sinter_context *ctx, const host_matrix *a, part rows,
                           sinter_preconditioner preconditioner) {
    solution found = {.report = SINTER_SOLVE_REPORT_INIT};
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solver *solver = NULL;
    number *whole_b = random_numbers(&(random_source){9}, a->dtype, 0, a->rows);
    placed b = place(ctx, a->dtype, dense(rows.count), whole_b + rows.first),
           x = place(ctx, a->dtype, dense(rows.count), NULL);
    setup.method = SINTER_CG;
    setup.preconditioner = preconditioner;
    options.history = found.history;
    options.history_capacity = HISTORY_ROOM;
    OK(create_rows(ctx, a, rows, SINTER_I32, &setup.matrix));
    OK(sinter_solver_create(ctx, &setup, &solver));
    OK(sinter_solve(ctx, solver, &options, &b.view, &x.view, &found.report));
    found.x = fetch(&x);
    sinter_solver_destroy(solver);
    sinter_csr_destroy(setup.matrix);
    discard(&b);
    discard(&x);
    free(whole_b);
    return found;
}

static uint64_t hash_of_course(const solution *found) {
    const sinter_hierarchy *levels = &found->report.hierarchy;
    uint64_t hash = hash_bytes(0, &found->report.iterations, sizeof found->report.iterations);
    hash = hash_bytes(hash, found->history, sizeof found->history);
    return hash_bytes(hash, levels->entries, (size_t)levels->levels * sizeof *levels->entries);
}

static void require_the_bits_of_one_rank(sinter_context *ctx, sinter_preconditioner kind) {
    host_matrix a = model_matrix(SINTER_F64, POISSON, 20);
    sinter_context *lone = NULL;
    OK(sinter_mpi_context_create("cpu:1", MPI_COMM_SELF, &lone));
    const solution alone = solve_rows(lone, &a, (part){0, a.rows}, kind);
    FOR_EACH_SPLIT(how) {
        if (!is_sampled(how, 4))
            continue;
        describe("split %d", how);
        const part rows = own_part(how, a.rows);
        const solution spread = solve_rows(ctx, &a, rows, kind);
        REQUIRE(hash_of_course(&spread) == hash_of_course(&alone), "the iterations differ");
        REQUIRE(memcmp(spread.x, alone.x + rows.first, (size_t)rows.count * sizeof(number)) == 0,
                "x differs");
        free(spread.x);
    }
    free(alone.x);
    sinter_context_destroy(lone);
    matrix_free(&a);
}

RANK_CASE(a_solve_with_jacobi_has_the_bits_of_one_rank) {
    require_the_bits_of_one_rank(ctx, SINTER_PRECONDITIONER_JACOBI);
}

RANK_CASE(a_solve_with_multigrid_has_the_bits_of_one_rank) {
    require_the_bits_of_one_rank(ctx, SINTER_PRECONDITIONER_AMG);
}
