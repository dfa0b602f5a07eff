/* Changes to a matrix, in place. */
#ifndef TESTS_MULTIGRID_REWRITES_H
#define TESTS_MULTIGRID_REWRITES_H

#include "tests/support/matrices.h"

/* These keep the operator, and store it in another way. */
void shuffle_rows_entries(host_matrix *a);
/* Each entry becomes twice itself, and later in its row, minus itself. */
void repeat_entries(host_matrix *a);
/* At random places, whose mirror images are not stored. */
void add_explicit_zeros(host_matrix *a, int for_each_row);
void drop_zeros(host_matrix *a);

/* These keep the pattern. */
void scale_matrix(host_matrix *a, number factor);
void shift_diagonal(host_matrix *a, number shift);
/* A becomes D A D', with the given diagonal of D. */
void scale_both_sides(host_matrix *a, const number *factors);
/* Multiplies each link by a factor from 1 to `contrast`, which is the same both ways and varies
   smoothly with the row. Each row keeps its sum. */
void vary_links(host_matrix *a, double contrast);
/* The row becomes one of the identity, with explicit zeros, and so does the column if asked. */
void pin_rows(host_matrix *a, bool (*is_pinned)(int64_t row), bool clears_columns);

#endif
