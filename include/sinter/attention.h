/* Scaled dot-product attention, in one kernel that never stores the scores. */
#ifndef SINTER_ATTENTION_H
#define SINTER_ATTENTION_H

#include <sinter/tensor.h>

enum { SINTER_MAX_HEAD_DEPTH = 256 };

typedef struct sinter_attention_options {
    size_t size;  /* set by SINTER_ATTENTION_OPTIONS_INIT */
    double scale; /* of the scores; 0 means 1 / sqrt(D) */
    /* Query m sees only the keys up to m + N - M, so the last query sees them all. */
    int is_causal;
    /* Broadcasts to [batch..., M, N], or is NULL. A U8 or I8 mask hides a key where it is 0. One of
       F16, BF16 or F32 is added to the scaled scores, so there -Inf hides a key. */
    const sinter_tensor *mask;
} sinter_attention_options;

#define SINTER_ATTENTION_OPTIONS_INIT \
    { sizeof(sinter_attention_options), 0.0, 0, NULL }

/* y = softmax(scale q k^T + mask) v. q is [batch..., M, D], k is [batch..., N, D], v is
   [batch..., N, E] and y is [batch..., M, E]. The batch axes of k and v broadcast to those of q.
   All four are any views of one type, which is F16, BF16 or F32, and y overlaps no input. D and E
   are at most SINTER_MAX_HEAD_DEPTH, and M and N at most 2^30. A query that sees no key gives
   zeros. The bits are the same on every run, but may differ between devices. `options` may be NULL.
   Never waits. */
SINTER_API sinter_status sinter_attention(sinter_context *ctx,
                                          const sinter_attention_options *options,
                                          const sinter_tensor *q, const sinter_tensor *k,
                                          const sinter_tensor *v, sinter_tensor *y);

#endif
