/* Preconditioners on their own, and comparisons of what they give. The caller frees all numbers. */
#ifndef TESTS_FACTOR_APPLYING_H
#define TESTS_FACTOR_APPLYING_H

#include "tests/multigrid/solving.h"

#define BLOCK_JACOBI SINTER_PRECONDITIONER_BLOCK_JACOBI
#define ILU SINTER_PRECONDITIONER_ILU
#define ILUT SINTER_PRECONDITIONER_ILUT
#define LU SINTER_PRECONDITIONER_LU

#define FOR_KINDS_FROM(first, kind) for (sinter_preconditioner kind = first; (kind) <= LU; ++(kind))
#define FOR_EACH_KIND(kind) FOR_KINDS_FROM(BLOCK_JACOBI, kind)
#define FOR_EACH_PIVOTED_KIND(kind) FOR_KINDS_FROM(ILUT, kind)

/* Block Jacobi gets blocks of 2 rows. */
sinter_solver_setup setup_with(sinter_preconditioner kind, sinter_method method);
/* With the automatic method. */
sinter_solver_setup setup_of(sinter_preconditioner kind);

/* The same for any matrix of that type and size. */
number *random_vector(const host_matrix *a);

/* A setup without a matrix gets a copy of `a`. */
sinter_precond *precond_for(sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup);
sinter_factors factors_of(const sinter_precond *m);

/* M x, through views with guards, one of which runs backward. */
number *apply(sinter_context *ctx, sinter_precond *m, const host_matrix *a, const number *x);
/* The same with an M of its own. */
number *apply_once(sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup,
                   const number *x);

/* They differ by at most `epsilons` of the largest finite element, and are not finite in the same
 * places. */
void expect_near(const host_matrix *a, const number *got, const number *wanted, double epsilons,
                 const char *about);

/* Of the bits, except that all NaNs count as one. */
uint64_t hash_of(const host_matrix *a, const number *values);

/* Other CPU contexts give the same bits as `y`, which is M x from `ctx`. */
void expect_same_bits(const sinter_context *ctx, const host_matrix *a, sinter_solver_setup setup,
                      const number *x, const number *y, const char *about);

/* M is what the oracle makes of a well-conditioned A, for which threshold ILU must drop nothing. */
void expect_oracle(sinter_context *ctx, sinter_precond *m, const host_matrix *a, int64_t block,
                   const char *about);

#endif
