/* Every quantized call in one chain, for tests that record them or hold the stream. */
#ifndef TESTS_QUANTIZED_CHAIN_H
#define TESTS_QUANTIZED_CHAIN_H

#include "tests/support/layouts.h"

enum { CHAIN_TENSORS = 17 };

typedef struct chain {
    sinter_context *ctx;
    placed tensors[CHAIN_TENSORS];
} chain;

/* The context frees it. */
chain chain_open(sinter_context *ctx, int64_t m, int64_t n, int64_t k);
sinter_qgemm_weights *chain_pack(const chain *c);

/* Uploads an input made from `seed`, and wipes the results. */
void chain_reset(chain *c, uint64_t seed);
/* Only enqueues. */
void chain_run(chain *c, const sinter_qgemm_weights *weights);
uint64_t chain_hash(const chain *c);

#endif
