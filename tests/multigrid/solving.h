/* Solves with multigrid, and what every hierarchy must satisfy. */
#ifndef TESTS_MULTIGRID_SOLVING_H
#define TESTS_MULTIGRID_SOLVING_H

#include "tests/multigrid/problems.h"
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

#include <stdlib.h>

/* On any problem that multigrid suits. */
enum { MOST_ITERATIONS = 40 };

sinter_solver_setup multigrid_setup(sinter_method method);

/* system_open_with, where a NULL `b` is random. A times ones would be solved by the coarse levels
   alone, and b = 1 has a solution too large for single precision's tolerance. */
linear_system open_system(sinter_context *ctx, const host_matrix *a, const number *b,
                          sinter_solver_setup setup);

/* Solves, and expects convergence within `most` iterations and a sound hierarchy. Returns the
   iterations. */
int64_t expect_solved(linear_system *system, int64_t most, const char *about);

/* The same with a solver of its own. */
sinter_solve_report solve_within(sinter_context *ctx, const host_matrix *a, const number *b,
                                 sinter_solver_setup setup, int64_t most, const char *about);

/* With CG and a random b, in MOST_ITERATIONS. Frees `a`. */
sinter_solve_report expect_easy(sinter_context *ctx, host_matrix a, const char *about);

/* A times a random vector. The caller frees it. */
number *reachable_rhs(const host_matrix *a);

bool have_same_levels(const sinter_hierarchy *a, const sinter_hierarchy *b);

/* sinter_csr_update, from host memory. */
void update_values(sinter_context *ctx, sinter_csr *matrix, const host_matrix *a);

#endif
