/* A product's inputs as lines along K: [batch..., M, K] for a, and [batch..., N, K] for b. */
#ifndef HOST_QUANTIZED_LINES_H
#define HOST_QUANTIZED_LINES_H

#include "host/quantized/operands.h"

enum {
    SAFE_DEPTH = INT32_MAX / (255 * 255), /* I32 holds a sum of this many products */
    PART_DEPTH = 32768,                   /* a round number below that, to cut longer ones by */
};

/* The part of the lines that begins at step k. */
sinter_tensor lines_part(const sinter_tensor *lines, int64_t k);

sinter_tensor lines_of_b(const sinter_tensor *b);

/* Whether the back end's product reads these lines where they lie, as *matrix. With `as_one_batch`,
   the lines of all batches count as one batch. They are not empty. */
bool lines_as_matrix(const sinter_context *ctx, const sinter_tensor *lines, bool as_one_batch,
                     byte_matrix *matrix);

/* A copy that any back end reads has this many bytes for each line. */
int64_t lines_pitch(const sinter_tensor *lines);
/* Makes that copy, and moves the view there. */
sinter_status lines_move(sinter_context *ctx, sinter_tensor *lines, void *to);

/* Gives *sums the dense layout of the lines' sums, and fills it. */
sinter_status lines_sum_into(sinter_context *ctx, const sinter_tensor *lines, void *data,
                             sinter_tensor *sums);

/* Refuses an extent that a product's kernels cannot count. */
sinter_status extent_check(const char *what, int64_t extent);

#endif
