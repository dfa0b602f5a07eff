/* Matrices with patterns that matter to a factorization. Unless they say otherwise, they have
   random values that do not depend on libm, and a diagonal that dominates each row. */
#ifndef TESTS_FACTOR_SHAPES_H
#define TESTS_FACTOR_SHAPES_H

#include "tests/multigrid/problems.h"

/* Gives a pattern such values. It must hold each diagonal entry once. */
host_matrix dominant(host_matrix pattern, uint64_t seed);

host_matrix dominant_model(sinter_dtype dtype, model kind, int64_t side);

/* No entry links rows on both sides of a multiple of `piece`. With 0, nothing breaks the band. */
typedef struct band {
    int64_t rows, below, above, piece;
} band;

host_matrix band_matrix(sinter_dtype dtype, band shape);

/* Each triangle has at most `depth` levels of `width` rows. In each, a row has from `least` to
   `most` entries, fewer if some coincide, at random places in the other levels. */
typedef struct layers {
    int64_t width, depth, least, most;
} layers;

host_matrix layered_matrix(sinter_dtype dtype, layers shape);

/* Links row and column `hub` to every `step`th other. Frees `a`. */
host_matrix with_hub(host_matrix a, int64_t hub, int64_t step);

/* Each row moves down by `distance`, and the last ones come first. Frees `a`. */
host_matrix with_rows_rotated(host_matrix a, int64_t distance);

/* `b`, with stored zeros where only `a` has entries, so that one handle can hold either. */
host_matrix in_pattern_of(const host_matrix *a, const host_matrix *b);

/* Poisson's matrix in a cube, less `shift` on its diagonal, which makes it indefinite. */
host_matrix helmholtz_matrix(sinter_dtype dtype, int64_t side, double shift);

/* Hermitian: a definite block with `rows` rows, and half as many constraints with no diagonal. */
host_matrix saddle_matrix(sinter_dtype dtype, int64_t rows);

/* Kershaw's matrix is positive definite, but the last pivot of its ILU is negative. */
host_matrix kershaw_matrix(sinter_dtype dtype);

#endif
