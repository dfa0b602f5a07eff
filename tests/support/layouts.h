/* Layouts of the kinds that programs copy between. */
#ifndef TESTS_SUPPORT_LAYOUTS_H
#define TESTS_SUPPORT_LAYOUTS_H

#include "tests/support/placed.h"

arrangement row_major(int rank, const int64_t *shape);

sinter_slice_spec parsed(const char *text);
sinter_tensor part_of(const sinter_tensor *x, const char *text);

/* About `count` elements, with a mix of tiny, odd and round extents. Returns the rank. */
int random_shape(random_source *random, int most_rank, int64_t count, int64_t *shape);

/* Dense more often than not, else with its axes permuted, padded, reversed or stepped. A source may
   repeat elements too. */
arrangement random_layout(random_source *random, int rank, const int64_t *shape, bool is_source);

/* The caller frees them. */
void *random_bytes(random_source *random, int64_t count);

#endif
