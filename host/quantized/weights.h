/* Packed weights. */
#ifndef HOST_QUANTIZED_WEIGHTS_H
#define HOST_QUANTIZED_WEIGHTS_H

#include "host/quantized/lines.h"

struct sinter_qgemm_weights {
    context_child child;
    int references;         /* the caller's, and each recorded call's */
    sinter_tensor shape;    /* b's type and extents, with no data */
    byte_matrix matrix;     /* lines on a GPU, and panels on a CPU */
    sinter_tensor col_sums; /* if K is past SAFE_DEPTH, those of each part follow them */
};

/* Checks b's limits. */
sinter_status weights_check_extents(const sinter_tensor *b);

/* The weights of the part that begins at step k, for reading only. K is past SAFE_DEPTH. */
void weights_part(const sinter_context *ctx, const sinter_qgemm_weights *weights, int64_t k,
                  byte_matrix *matrix, sinter_tensor *col_sums);

/* If a graph is being recorded, it keeps the weights alive. */
sinter_status weights_keep_if_recorded(sinter_context *ctx, const sinter_qgemm_weights *weights);

#endif
