/* A BERT-style encoder as one graph, with nine calls for each layer. The weights are I8 with a
   scale for each column, and each input of a linear layer is U8 with a scale and a zero point for
   each row. encoder_main.c makes a program of it. */
#include "encoder.h"

#include "encoder_errors.h"
#include "encoder_functors.h"

#include <string.h>

enum { MOST_ACTIVATIONS = 16 };

typedef struct quantized {
    sinter_tensor values, scales, zero_points;
} quantized;

/* The activations, which all layers share. Most are [batch, length, ...]. */
typedef struct network {
    sinter_context *ctx;
    const encoder_model *model;
    int64_t length, batch;
    sinter_tensor words, hidden, qkv, attended, inner, pooled;
    sinter_tensor mask, share; /* 0 for padding, and else 1: as U8, and as floats */
    sinter_tensor change;      /* what attention or the feed-forward network adds to `hidden` */
    quantized narrow, wide;    /* the next linear layer's input, of the width or the inner width */
    sinter_tensor owned[MOST_ACTIVATIONS];
    int owned_count;
} network;

/* The rank and the extents, as two arguments. */
#define SHAPE(...) (int)(sizeof EXTENTS(__VA_ARGS__) / sizeof(int64_t)), EXTENTS(__VA_ARGS__)
#define EXTENTS(...) ((int64_t[]){__VA_ARGS__})

static sinter_tensor sliced(const sinter_tensor *x, const char *indices) {
    sinter_slice_spec spec;
    sinter_tensor view;
    check(sinter_slice_parse(indices, &spec));
    check(sinter_slice_view(x, &spec, &view));
    return view;
}

/* y = x weights + bias */
static void linear(network *net, const encoder_linear *layer, const quantized *x,
                   sinter_tensor *y) {
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_DEQUANTIZE;
    options.a_scales = &x->scales;
    options.a_zero_points = &x->zero_points;
    options.scales = &layer->scales;
    options.bias = &layer->bias;
    check(sinter_qgemm_packed(net->ctx, &options, &x->values, layer->weights, y));
}

/* hidden = norm(hidden + change), which also goes to `narrow`. */
static void add_and_norm(network *net, const encoder_norm *norm) {
    check(add_norm_quantize(net->ctx, sinter_real(net->model->sizes.epsilon), &net->change,
                            &norm->weight, &norm->bias, &norm->balance, &net->hidden,
                            &net->narrow.values, &net->narrow.scales, &net->narrow.zero_points));
}

static void embed(network *net, const sinter_tensor *tokens) {
    const encoder_model *model = net->model;
    const encoder_norm *norm = &model->embedding_norm;
    sinter_tensor positions = model->positions;
    positions.shape[0] = net->length;

    check(find_padding(net->ctx, tokens, &net->mask, &net->share));
    check(sinter_gather(net->ctx, 0, &model->words, tokens, &net->words));
    check(embed_norm_quantize(net->ctx, sinter_real(model->sizes.epsilon), &net->words, &positions,
                              &model->word_scales, &norm->weight, &norm->bias, &norm->balance,
                              &net->hidden, &net->narrow.values, &net->narrow.scales,
                              &net->narrow.zero_points));
}

/* Views [batch, length, heads x parts x depth] as [batch, heads, length, parts, depth]. */
static sinter_tensor by_head(const network *net, const sinter_tensor *x, int64_t parts) {
    const int64_t heads = net->model->sizes.heads, depth = net->model->sizes.width / heads;
    sinter_tensor split, view;
    check(sinter_reshape_view(x, SHAPE(net->batch, net->length, heads, parts, depth), &split));
    check(sinter_permute_view(&split, (int[]){0, 2, 1, 3, 4}, &view));
    return view;
}

static void attend(network *net, const encoder_layer *layer) {
    const sinter_tensor qkv = by_head(net, &net->qkv, 3), all = by_head(net, &net->attended, 1);
    const sinter_tensor queries = sliced(&qkv, "..., 0, :"), keys = sliced(&qkv, "..., 1, :"),
                        values = sliced(&qkv, "..., 2, :");
    const sinter_tensor key_mask = sliced(&net->mask, ":, None, None");
    sinter_tensor attended = sliced(&all, "..., 0, :");
    sinter_attention_options options = SINTER_ATTENTION_OPTIONS_INIT;
    options.mask = &key_mask;

    linear(net, &layer->qkv, &net->narrow, &net->qkv);
    check(sinter_attention(net->ctx, &options, &queries, &keys, &values, &attended));
    check(sinter_quantize_rows(net->ctx, &net->attended, &net->narrow.values, &net->narrow.scales,
                               &net->narrow.zero_points));
    linear(net, &layer->attention_output, &net->narrow, &net->change);
    add_and_norm(net, &layer->attention_norm);
}

static void feed_forward(network *net, const encoder_layer *layer) {
    linear(net, &layer->up, &net->narrow, &net->inner);
    check(gelu_quantize(net->ctx, &net->inner, &net->wide.values, &net->wide.scales,
                        &net->wide.zero_points));
    linear(net, &layer->down, &net->wide, &net->change);
    add_and_norm(net, &layer->output_norm);
}

/* The mean over a sentence's tokens, at unit length. Normalizing the sum gives the same. */
static void pool(network *net, sinter_tensor *embeddings) {
    check(sinter_contract(net->ctx, "bp,bpw->bw", sinter_real(1), &net->share, &net->hidden,
                          sinter_real(0), &net->pooled));
    check(normalize(net->ctx, &net->pooled, embeddings));
}

static sinter_tensor activation(network *net, sinter_dtype dtype, int rank, const int64_t *shape) {
    sinter_tensor *tensor = &net->owned[net->owned_count++];
    check(sinter_tensor_alloc(net->ctx, dtype, rank, shape, tensor));
    return *tensor;
}

static quantized quantized_activation(network *net, int64_t width) {
    return (quantized){activation(net, SINTER_U8, SHAPE(net->batch, net->length, width)),
                       activation(net, SINTER_F32, SHAPE(net->batch, net->length)),
                       activation(net, SINTER_U8, SHAPE(net->batch, net->length))};
}

static void allocate_activations(network *net) {
    const int is_on_gpu = strncmp(sinter_context_device(net->ctx), "cuda", 4) == 0;
    const sinter_dtype floats = is_on_gpu ? SINTER_F16 : SINTER_F32;
    const encoder_sizes *sizes = &net->model->sizes;
    const int64_t length = net->length, batch = net->batch, width = sizes->width;
    net->mask = activation(net, SINTER_U8, SHAPE(batch, length));
    net->share = activation(net, floats, SHAPE(batch, length));
    net->pooled = activation(net, floats, SHAPE(batch, width));
    net->words = activation(net, SINTER_I8, SHAPE(batch, length, width));
    net->hidden = activation(net, floats, SHAPE(batch, length, width));
    net->qkv = activation(net, floats, SHAPE(batch, length, 3 * width));
    net->attended = activation(net, floats, SHAPE(batch, length, width));
    net->inner = activation(net, floats, SHAPE(batch, length, sizes->inner_width));
    net->change = activation(net, floats, SHAPE(batch, length, width));
    net->narrow = quantized_activation(net, width);
    net->wide = quantized_activation(net, sizes->inner_width);
}

encoder encoder_create(sinter_context *ctx, const encoder_model *model, int batch, int length) {
    if (length > model->sizes.positions)
        fail("the model has %d positions, and not %d", model->sizes.positions, length);
    encoder self = {.ctx = ctx};
    check(sinter_tensor_alloc(ctx, SINTER_I32, SHAPE(batch, length), &self.tokens));
    check(sinter_tensor_alloc(ctx, SINTER_F32, SHAPE(batch, model->sizes.width), &self.embeddings));
    network net = {.ctx = ctx, .model = model, .length = length, .batch = batch};
    allocate_activations(&net);

    check(sinter_graph_begin(ctx, "encoder"));
    embed(&net, &self.tokens);
    for (int i = 0; i < model->sizes.layers; ++i) {
        attend(&net, &model->layers[i]);
        feed_forward(&net, &model->layers[i]);
    }
    pool(&net, &self.embeddings);
    check(sinter_graph_end(ctx, &self.graph));

    /* The graph keeps them for as long as it lives. */
    for (int i = 0; i < net.owned_count; ++i)
        check(sinter_tensor_free(ctx, &net.owned[i]));
    return self;
}

void encoder_run(encoder *self, const int32_t *tokens, float *embeddings) {
    check(sinter_upload(self->ctx, tokens, &self->tokens));
    check(sinter_graph_launch(self->ctx, self->graph));
    check(sinter_download(self->ctx, &self->embeddings, embeddings));
}

void encoder_destroy(encoder *self) {
    sinter_graph_destroy(self->graph);
    check(sinter_tensor_free(self->ctx, &self->tokens));
    check(sinter_tensor_free(self->ctx, &self->embeddings));
}
