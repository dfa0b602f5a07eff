/* Ranks that make different calls get an error, and do not hang. */
#include "tests/mpi/library/errors.h"
#include "tests/mpi/library/system.h"

enum { ROWS = 12 };

#define MISMATCHED(odd_call, usual_call)                                                          \
    do {                                                                                          \
        describe("%s against %s", #odd_call, #usual_call);                                        \
        require_same_error(ctx, launch.rank == 1 ? (odd_call) : (usual_call), SINTER_RANK_ERROR); \
    } while (0)

RANK_CASE(different_calls_fail_on_all) {
    if (launch.ranks == 1)
        return;
    spread_system s = system_open(ctx, example_for(SINTER_CG, SINTER_F64, ROWS), EVEN, SINTER_CG);
    system_solve(&s, SINTER_CONVERGED);
    sinter_tensor *b = &s.b.view, *x = &s.x.view;
    const sinter_tensor floats = sinter_vector(NULL, SINTER_F32, 0),
                        block[9] = {*b, *b, *b, *b, *b, *b, *b, *b, *b};
    double out[81];
    MISMATCHED(sinter_asum(ctx, b, out), sinter_sqnorm(ctx, b, out));
    MISMATCHED(sinter_asum(ctx, &floats, out), sinter_asum(ctx, b, out));
    MISMATCHED(sinter_sum(ctx, &floats, out), sinter_sum(ctx, b, out));
    MISMATCHED(sinter_min(ctx, b, out), sinter_max(ctx, b, out));
    MISMATCHED(sinter_agree(ctx, SINTER_OK), sinter_sum(ctx, b, out));
    MISMATCHED(sinter_block_dot(ctx, 9, 9, block, block, out),
               sinter_block_dot(ctx, 2, 2, block, block, out));
    MISMATCHED(sinter_block_dot(ctx, 2, 3, block, block, out),
               sinter_block_dot(ctx, 3, 2, block, block, out));
    MISMATCHED(sinter_csr_multiply(ctx, s.matrix, b, x), sinter_dot(ctx, b, b, out));
    MISMATCHED(try_solve(&s), sinter_csr_multiply(ctx, s.matrix, b, x));

    sinter_solver_setup other_method = s.setup;
    sinter_solver *solver = NULL;
    other_method.method = SINTER_GMRES;
    MISMATCHED(sinter_solver_create(ctx, &other_method, &solver),
               sinter_solver_create(ctx, &s.setup, &solver));
    sinter_solve_options looser = s.options, shorter = s.options;
    looser.tolerance = 0.1;
    shorter.max_iterations = 2;
    MISMATCHED(sinter_solve(ctx, s.solver, &looser, b, x, &s.report), try_solve(&s));
    MISMATCHED(sinter_solve(ctx, s.solver, &shorter, b, x, &s.report), try_solve(&s));
    system_solve(&s, SINTER_CONVERGED);
    system_close(&s);
}

/* Their shapes and methods are alike, but one has a halo and the other none. */
RANK_CASE(different_matrices_or_solvers_fail_on_all) {
    if (launch.ranks == 1)
        return;
    spread_system s = system_open(ctx, example_for(SINTER_CG, SINTER_F64, ROWS), EVEN, SINTER_CG),
                  odd = system_open(ctx, graded_diagonal(ROWS), EVEN, SINTER_CG);
    system_solve(&s, SINTER_CONVERGED);
    system_solve(&odd, SINTER_CONVERGED);
    sinter_solver *solver = NULL;
    MISMATCHED(sinter_csr_multiply(ctx, odd.matrix, &s.b.view, &s.x.view),
               sinter_csr_multiply(ctx, s.matrix, &s.b.view, &s.x.view));
    MISMATCHED(sinter_solver_create(ctx, &odd.setup, &solver),
               sinter_solver_create(ctx, &s.setup, &solver));
    MISMATCHED(try_solve(&odd), try_solve(&s));
    system_solve(&s, SINTER_CONVERGED);
    system_close(&s);
    system_close(&odd);
}

RANK_CASE(only_all_ranks_may_have_the_check_device) {
    sinter_context *made = NULL;
    if (launch.ranks == 1)
        return;
    MISMATCHED(sinter_mpi_context_create("check", MPI_COMM_WORLD, &made),
               sinter_mpi_context_create("cpu:1", MPI_COMM_WORLD, &made));
    OK(sinter_mpi_context_create("check", MPI_COMM_WORLD, &made));
    sinter_context_destroy(made);
}
