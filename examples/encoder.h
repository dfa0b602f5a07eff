/* A BERT-style encoder, which turns sentences of tokens into vectors of unit length. */
#ifndef ENCODER_H
#define ENCODER_H

#include "encoder_model.h"

/* The token that fills a sentence up to the encoder's length. It does not affect the result. */
#define ENCODER_PADDING 0

typedef struct encoder {
    sinter_context *ctx;
    sinter_graph *graph;
    sinter_tensor tokens;     /* I32 [batch, length], which the graph reads */
    sinter_tensor embeddings; /* F32 [batch, width], which it writes */
} encoder;

/* Records the model as one graph, for `batch` sentences of `length` tokens. */
encoder encoder_create(sinter_context *ctx, const encoder_model *model, int batch, int length);

/* Launches the graph on tokens from the host, and waits for their embeddings. */
void encoder_run(encoder *self, const int32_t *tokens, float *embeddings);

void encoder_destroy(encoder *self);

#endif
