/* Textbook eliminations in long double. The caller frees what they return. */
#ifndef TESTS_FACTOR_ORACLE_H
#define TESTS_FACTOR_ORACLE_H

#include "tests/support/matrices.h"

/* M x for ILU(0) of A with its diagonal times 1 + shift. The diagonal counts as stored. */
number *oracle_ilu(const host_matrix *a, double shift, const number *x);

/* Solves with each diagonal block of A. A block of all the rows solves with A itself. */
number *oracle_blocks(const host_matrix *a, int64_t block, const number *x);

/* In the infinity norm. */
double oracle_condition(const host_matrix *a);

/* Whether Cholesky's factorization of a row-major Hermitian matrix exists. */
bool oracle_is_positive_definite(int64_t rows, const number *matrix);

#endif
