/* libsinter_sundials: an N_Vector and a SUNLinearSolver for SUNDIALS 6.4 and 7.
   sinter.h does not include this header, because it needs those of SUNDIALS.

   A constructor that fails returns NULL, and sinter_last_error() says why. Vectors and solvers may
   be destroyed in any order, and after sinter_context_release, but not after
   sinter_context_destroy. One thread at a time uses those that share a context. */
#ifndef SINTER_SUNDIALS_H
#define SINTER_SUNDIALS_H

#include <sinter/sinter.h>
#include <sinter/sundials_build.h>

#include <sundials/sundials_iterative.h>
#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_nvector.h>

/* ---- The vector ---- */

/* An uninitialized vector in the context's memory, with every operation, the fused ones too. On
   ranks, `local_length` is this rank's part, which may be 0, and the call is collective. Waits. */
SINTER_API N_Vector N_VNew_Sinter(sinter_context *ctx, sunindextype local_length,
                                  SUNContext sunctx);

/* The same without data. N_VSetArrayPointer or N_VSetDeviceArrayPointer_Sinter gives it some. */
SINTER_API N_Vector N_VNewEmpty_Sinter(sinter_context *ctx, sunindextype local_length,
                                       SUNContext sunctx);

/* The same on your own array in the context's memory, which the vector never frees. */
SINTER_API N_Vector N_VMake_Sinter(sinter_context *ctx, sunindextype local_length,
                                   sunrealtype *data, SUNContext sunctx);

/* The context, and a view of this rank's part for Sinter's own calls. The view lives as long as v.
   Both are NULL if v is not a Sinter vector. */
SINTER_API sinter_context *N_VGetContext_Sinter(N_Vector v);
SINTER_API sinter_tensor *N_VGetTensor_Sinter(N_Vector v);

/* On a GPU, points v at your own device array, as N_VSetArrayPointer does on the CPU. */
SINTER_API sinter_status N_VSetDeviceArrayPointer_Sinter(sunrealtype *data, N_Vector v);

/* Copy this rank's part from or to an array in host memory. Both wait. */
SINTER_API sinter_status N_VCopyFromHost_Sinter(N_Vector v, const sunrealtype *host);
SINTER_API sinter_status N_VCopyToHost_Sinter(N_Vector v, sunrealtype *host);

/* Switches the fused and vector-array operations of v, and of its later clones. They start on. */
SINTER_API sinter_status N_VEnableFusedOps_Sinter(N_Vector v, sunbooleantype is_on);

/* Most operations cannot return an error. One that fails fills its output with NaN, or returns NaN
   or SUNFALSE, and under SUNDIALS 7 it calls the SUNContext's error handlers.

   This returns the first failure since it was last called, among the vectors and solvers that stem
   from the same constructor's call as v. Its message becomes sinter_last_error(). */
SINTER_API sinter_status N_VGetFailure_Sinter(N_Vector v);

/* ---- The linear solvers. `y` is a Sinter vector, which they clone. On ranks, making one and
   setting it up are collective, as a solve is. ---- */

/* A matrix-free solver, with `pretype` and `maxl` as in SUNLinSol_SPGMR: it takes at most `maxl`
   iterations, or 5 if that is not positive. It stops when |S1 inv(P1) (b - A x)| <= tol.

   SINTER_METHOD_AUTO stands for GMRES. As in SUNDIALS, flexible GMRES has any preconditioner on the
   right, and CG, pipelined CG and MINRES have it on both sides and stop on |S1 (b - A x)|. */
SINTER_API SUNLinearSolver SUNLinSol_Sinter(N_Vector y, sinter_method method, int pretype, int maxl,
                                            SUNContext sunctx);

/* A solver for a square SUNSparseMatrix by rows or by columns, which on ranks is this rank's
   diagonal block. It stops when |S1 (b - A x)| <= tol.

   `setup` may be NULL for Sinter's automatic choice. It has no matrix and no operator, and what it
   points to must outlive the solver. SUNLinSolSetup copies the matrix to the context. While the
   pattern stays, multigrid keeps its aggregates and a factorization its ordering. */
SINTER_API SUNLinearSolver SUNLinSol_SinterSparse(N_Vector y, SUNMatrix A,
                                                  const sinter_solver_setup *setup,
                                                  SUNContext sunctx);

/* The most iterations of a solve, at least 1. It starts as `maxl`, after which a GMRES restarts, or
   as 10000 with a matrix. */
SINTER_API sinter_status SUNLinSol_SinterSetMaxIters(SUNLinearSolver S, int max_iterations);

/* The report of the last sinter_solve that S made, which lives as long as S. NULL if S is not one
   of these solvers. */
SINTER_API const sinter_solve_report *SUNLinSol_SinterGetReport(SUNLinearSolver S);

#endif
