/* A rank can call MPI_Init once, and Criterion starts a process for each test. So one test for each
   back end runs all the checks:  mpirun -n 3 test_sundials_ranks --filter 'cpu_ranks/all' */
#include "tests/sundials/integration.h"
#include "tests/sundials/operations.h"

#include <sinter/mpi.h>

#ifdef HAS_MPI_MANY_VECTOR
#include <nvector/nvector_mpimanyvector.h>
#endif

static int rank, ranks;

/* Rank 1 has nothing. */
static sunindextype length_of(int owner) {
    return owner == 1 ? 0 : 5 + 3 * owner;
}

static sunindextype length_before(int owner) {
    sunindextype sum = 0;
    for (int earlier = 0; earlier < owner; ++earlier)
        sum += length_of(earlier);
    return sum;
}

static void check_operations(sinter_context *ctx) {
    compare_with_serial(ctx, (comparison){length_before(ranks), length_before(rank),
                                          length_of(rank), .trials = is_gpu(ctx) ? 3 : 20});
    N_Vector v = new_vector(ctx, length_of(rank), NULL);
    cr_assert(N_VGetLength(v) == length_before(ranks) && part_length(v) == length_of(rank));
    if (rank == 1) { /* no other rank takes part in these */
        cr_assert(N_VMinLocal(v) == SUN_BIG_REAL && N_VMinQuotientLocal(v, v) == SUN_BIG_REAL);
        cr_assert(N_VMaxNormLocal(v) == 0 && N_VWSqrSumLocal(v, v) == 0 && N_VInvTestLocal(v, v));
        N_VDestroy(N_VClone(v));
    }
    N_VDestroy(v);
}

static void check_that_failures_reach_all(sinter_context *ctx) {
    const bool is_last = rank == ranks - 1;
    MAKES_NOTHING(N_VNew_Sinter(ctx, is_last ? -4 : 4, sundials()), "local_length is -4");

    N_Vector x = new_vector(ctx, 2, (sunrealtype[]){1, 2}), misfit = new_vector(NULL, 2, NULL);
    SUNLinearSolver S = SUNLinSol_Sinter(x, SINTER_GMRES, SUN_PREC_NONE, 0, sundials());
    cr_assert(isnan(N_VDotProd(is_last ? misfit : x, x)));
    cr_assert_eq(N_VGetFailure_Sinter(x), SINTER_INVALID_ARGUMENT);
    cr_assert_eq(SUNLinSolSolve(S, NULL, x, is_last ? misfit : x, 1), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(x), "not a Sinter vector");
    N_VScale(1, is_last ? misfit : x, x);
    cr_assert(isnan(N_VWrmsNorm(x, x)));
    cr_assert_eq(N_VGetFailure_Sinter(x) != SINTER_OK, is_last);
    SUNLinSolFree(S);
    DESTROY(misfit, x);
}

#ifdef HAS_MPI_MANY_VECTOR
/* It finds the communicator and the global length through its subvectors. */
static void check_many_vector(sinter_context *ctx, sinter_context *alone) {
    N_Vector parts[] = {new_vector(ctx, length_of(rank), NULL), new_vector(alone, 2, NULL)};
    N_VConst(-1, parts[0]);
    N_VConst(3, parts[1]);
    N_Vector many = N_VNew_MPIManyVector(2, parts, sundials());
    const double ones = (double)length_before(ranks), threes = 2 * ranks;
    cr_assert(many && (double)N_VGetLength(many) == ones + threes);
    cr_assert(N_VDotProd(many, many) == ones + 9 * threes && N_VMin(many) == -1);
    cr_assert(is_close(N_VWrmsNorm(many, many), sqrt((ones + 81 * threes) / (ones + threes)),
                       8 * SUN_UNIT_ROUNDOFF));
    DESTROY(many, parts[0], parts[1]);
}
#endif

/* The ranks' grids do not touch, but the steps and the Krylov spaces are common to all. */
static void check_cvode(sinter_context *ctx, solver_choice choice) {
    /* A SUNSparseMatrix cannot be empty. */
    const brusselator grid = {rank == 1 && choice != SPARSE_AUTO ? 0 : 4 + rank, 3, 100};
    const sunrealtype rtol = is_gpu(ctx) ? SUN_RCONST(1e-3) : RTOL; /* sharing a GPU is slow */
    integration run = open_integration(ctx, grid, choice, SUN_PREC_NONE);
    integrate_with_cvode(&run, rtol, true);
    if (grid.width > 0) {
        integration serial = open_integration(NULL, grid, SPGMR, SUN_PREC_NONE);
        integrate_with_cvode(&serial, RTOL, true);
        require_near(run.y, serial.y, 50 * rtol);
        close_integration(&serial);
    }
    close_integration(&run);
}

static void check_all(const char *device) {
    sinter_context *alone = open_backend(device), *ctx;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    OK(sinter_mpi_context_create(device, MPI_COMM_WORLD, &ctx));
    check_operations(ctx);
#ifdef HAS_MPI_MANY_VECTOR
    check_many_vector(ctx, alone);
#endif
    for (solver_choice choice = SPGMR; choice <= SPARSE_AUTO; ++choice)
        check_cvode(ctx, choice);
    check_that_failures_reach_all(ctx);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    sinter_context_destroy(ctx);
    sinter_context_destroy(alone);
    MPI_Finalize();
}

Test(cpu_ranks, all) {
    check_all("cpu:1");
}

Test(gpu_ranks, all) {
    check_all("cuda");
}
