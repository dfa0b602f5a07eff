/* hypre has no public call for its residuals or its levels, so this reads its own headers. In a
   build for the CPU, HYPRE_MEMORY_DEVICE is the host's memory. */
#include "perf/hypre/module.h"

#include "perf/hypre/platform.h"
#include "perf/hypre/settings.h"

#include <HYPRE.h>
#include <HYPRE_IJ_mv.h>
#include <_hypre_parcsr_ls.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(sizeof(HYPRE_BigInt) == sizeof(int32_t) && sizeof(HYPRE_Complex) == sizeof(double),
               "hypre must have 32-bit indices and real values in double precision");

struct peer_system {
    problem *host;
    HYPRE_IJMatrix matrix_owner;
    HYPRE_IJVector b_owner, x_owner;
    HYPRE_ParCSRMatrix matrix;
    HYPRE_ParVector b, x;
};

/* hypre has the same calls for each method, under other names. */
typedef struct krylov_calls {
    HYPRE_Int (*create)(MPI_Comm, HYPRE_Solver *);
    HYPRE_Int (*set_tolerance)(HYPRE_Solver, HYPRE_Real);
    HYPRE_Int (*set_limit)(HYPRE_Solver, HYPRE_Int);
    HYPRE_Int (*set_preconditioner)(HYPRE_Solver, HYPRE_PtrToParSolverFcn, HYPRE_PtrToParSolverFcn,
                                    HYPRE_Solver);
    HYPRE_PtrToParSolverFcn set_up, solve;
    HYPRE_Int (*get_iterations)(HYPRE_Solver, HYPRE_Int *);
    HYPRE_Int (*destroy)(HYPRE_Solver);
} krylov_calls;

#define KRYLOV_CALLS(prefix)                                                                   \
    {                                                                                          \
        prefix##Create, prefix##SetTol, prefix##SetMaxIter, prefix##SetPrecond, prefix##Setup, \
            prefix##Solve, prefix##GetNumIterations, prefix##Destroy                           \
    }

static const krylov_calls cg = KRYLOV_CALLS(HYPRE_ParCSRPCG),
                          bicgstab = KRYLOV_CALLS(HYPRE_ParCSRBiCGSTAB);

static void *copy_to_device(const void *host, int64_t count, size_t element_bytes) {
    const size_t bytes = (size_t)count * element_bytes;
    void *copy = hypre_MAlloc(bytes, HYPRE_MEMORY_DEVICE);
    hypre_Memcpy(copy, (void *)host, bytes, HYPRE_MEMORY_DEVICE, HYPRE_MEMORY_HOST);
    return copy;
}

static void set_entries(HYPRE_IJMatrix matrix, const problem *p) {
    HYPRE_Int *list = hypre_MAlloc((size_t)p->rows * sizeof *list, HYPRE_MEMORY_HOST);
    for (HYPRE_Int i = 0; i < p->rows; ++i)
        list[i] = p->row_offsets[i + 1] - p->row_offsets[i];
    void *lengths = copy_to_device(list, p->rows, sizeof *list);
    for (HYPRE_Int i = 0; i < p->rows; ++i)
        list[i] = (HYPRE_Int)p->rows_before + i;
    void *rows = copy_to_device(list, p->rows, sizeof *list),
         *columns = copy_to_device(p->columns, p->entries, sizeof *p->columns),
         *values = copy_to_device(p->values, p->entries, sizeof *p->values);
    HYPRE_IJMatrixSetValues(matrix, (HYPRE_Int)p->rows, lengths, rows, columns, values);
    hypre_Free(list, HYPRE_MEMORY_HOST);
    hypre_Free(lengths, HYPRE_MEMORY_DEVICE);
    hypre_Free(rows, HYPRE_MEMORY_DEVICE);
    hypre_Free(columns, HYPRE_MEMORY_DEVICE);
    hypre_Free(values, HYPRE_MEMORY_DEVICE);
}

static HYPRE_ParCSRMatrix make_matrix(const problem *p, HYPRE_IJMatrix *owner) {
    const HYPRE_BigInt first = (HYPRE_BigInt)p->rows_before,
                       last = first + (HYPRE_BigInt)p->rows - 1;
    void *matrix;
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, owner);
    HYPRE_IJMatrixSetObjectType(*owner, HYPRE_PARCSR);
    HYPRE_IJMatrixInitialize(*owner);
    set_entries(*owner, p);
    HYPRE_IJMatrixAssemble(*owner);
    HYPRE_IJMatrixGetObject(*owner, &matrix);
    return matrix;
}

static HYPRE_ParVector make_vector(const problem *p, HYPRE_IJVector *owner) {
    const HYPRE_BigInt first = (HYPRE_BigInt)p->rows_before;
    void *vector;
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, first + (HYPRE_BigInt)p->rows - 1, owner);
    HYPRE_IJVectorSetObjectType(*owner, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(*owner);
    HYPRE_IJVectorGetObject(*owner, &vector);
    return vector;
}

static double *elements_of(HYPRE_ParVector vector) {
    return hypre_VectorData(hypre_ParVectorLocalVector(vector));
}

static peer_system *open_system(problem *p) {
    enum { MATRICES_OF_WORKSPACE = 12 };
    peer_system *system = hypre_CAlloc(1, sizeof *system, HYPRE_MEMORY_HOST);
    system->host = p;
    platform_reserve(MATRICES_OF_WORKSPACE * 12.0 * (double)p->entries);
    system->matrix = make_matrix(p, &system->matrix_owner);
    system->b = make_vector(p, &system->b_owner);
    system->x = make_vector(p, &system->x_owner);
    hypre_Memcpy(elements_of(system->b), p->b, (size_t)p->rows * sizeof *p->b, HYPRE_MEMORY_DEVICE,
                 HYPRE_MEMORY_HOST);
    return system;
}

static void close_system(peer_system *system) {
    HYPRE_IJMatrixDestroy(system->matrix_owner);
    HYPRE_IJVectorDestroy(system->b_owner);
    HYPRE_IJVectorDestroy(system->x_owner);
    hypre_Free(system, HYPRE_MEMORY_HOST);
    platform_release();
}

static void describe_hierarchy(HYPRE_Solver multigrid, const problem *p, solve_run *run) {
    const hypre_ParAMGData *data = (const hypre_ParAMGData *)multigrid;
    run->levels = hypre_ParAMGDataNumLevels(data);
    double entries = 0;
    for (int level = 0; level < run->levels; ++level) {
        const hypre_ParCSRMatrix *a = hypre_ParAMGDataAArray(data)[level];
        entries += hypre_CSRMatrixNumNonzeros(hypre_ParCSRMatrixDiag(a)) +
                   hypre_CSRMatrixNumNonzeros(hypre_ParCSRMatrixOffd(a));
    }
    run->complexity = problem_total(p, entries) / problem_total(p, (double)p->entries);
}

static void copy_residuals(HYPRE_Solver solver, int64_t iterations, double *residuals) {
    const double *norms = ((const hypre_PCGData *)solver)->norms;
    for (int64_t i = 0; i <= iterations; ++i)
        residuals[i] = norms[i] / norms[0];
}

static HYPRE_Solver create_krylov(const krylov_calls *method, HYPRE_Solver multigrid, bool logs) {
    HYPRE_Solver solver;
    method->create(MPI_COMM_WORLD, &solver);
    method->set_tolerance(solver, SOLVE_TOLERANCE);
    method->set_limit(solver, PEER_ITERATION_LIMIT);
    method->set_preconditioner(solver, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, multigrid);
    if (method == &cg) {
        HYPRE_ParCSRPCGSetTwoNorm(solver, 1);
        HYPRE_ParCSRPCGSetLogging(solver, logs);
    }
    return solver;
}

static bool solve(peer_system *system, int setting, int kernel, solve_run *run, double *residuals) {
    problem *p = system->host;
    const krylov_calls *method = p->kind->is_symmetric ? &cg : &bicgstab;
    HYPRE_ClearAllErrors();
    HYPRE_Solver multigrid = multigrid_create(setting, kernel, p->kind->unknowns),
                 solver = create_krylov(method, multigrid, residuals);
    HYPRE_ParVectorSetConstantValues(system->x, 0);

    const double start = platform_microseconds_when_idle();
    method->set_up(solver, system->matrix, system->b, system->x);
    const double ready = platform_microseconds_when_idle();
    method->solve(solver, system->matrix, system->b, system->x);
    run->solve_us = platform_microseconds_when_idle() - ready;
    run->setup_us = ready - start;

    /* Its flags of error are not asked, because the caller checks the solution itself. */
    HYPRE_Int iterations;
    method->get_iterations(solver, &iterations);
    run->iterations = iterations;
    describe_hierarchy(multigrid, p, run);
    describe_setting(setting, kernel, run->settings, sizeof run->settings);
    if (residuals && method == &cg)
        copy_residuals(solver, iterations, residuals);
    hypre_Memcpy(p->x, elements_of(system->x), (size_t)p->rows * sizeof *p->x, HYPRE_MEMORY_HOST,
                 HYPRE_MEMORY_DEVICE);
    method->destroy(solver);
    HYPRE_BoomerAMGDestroy(multigrid);
    HYPRE_ClearAllErrors();
    return iterations < PEER_ITERATION_LIMIT;
}

__attribute__((visibility("default"))) const peer_module sinter_perf_peer = {
    SETTINGS, KERNELS, platform_start, open_system, solve, close_system};
