/* The weights of a BERT model, in a context's memory. */
#ifndef ENCODER_MODEL_H
#define ENCODER_MODEL_H

#include <sinter/sinter.h>

#include <stdio.h>

typedef struct encoder_linear {
    sinter_qgemm_weights *weights; /* I8 [inputs, outputs] */
    sinter_tensor scales, bias;    /* F32 [outputs] */
} encoder_linear;

typedef struct encoder_norm {
    sinter_tensor weight, bias; /* F32 [width] */
    sinter_tensor balance;      /* the same: it multiplies the output before that is quantized */
} encoder_norm;

typedef struct encoder_layer {
    encoder_linear qkv; /* its outputs are [heads, 3, width / heads] */
    encoder_linear attention_output;
    encoder_norm attention_norm;
    encoder_linear up, down;
    encoder_norm output_norm;
} encoder_layer;

typedef struct encoder_sizes {
    int32_t vocabulary, positions, width, heads, inner_width, layers;
    float epsilon; /* of the layer norms */
} encoder_sizes;

typedef struct encoder_model {
    encoder_sizes sizes;
    sinter_tensor words;       /* I8 [vocabulary, width] */
    sinter_tensor word_scales; /* F32 [width] */
    sinter_tensor positions;   /* F32 [positions, width] */
    encoder_norm embedding_norm;
    encoder_layer layers[];
} encoder_model;

/* Reads a file from encoder_export.py, which messages call `name`. The caller frees the struct, and
   the weights last as long as the context. */
encoder_model *encoder_model_read(sinter_context *ctx, FILE *stream, const char *name);

#endif
