/* encoder: six layers as one graph on a GPU, against PyTorch. */
#include "perf/encoder.h"

#include "examples/encoder.h"
#include "tests/reference/numbers.h"

#include <stdlib.h>

static encoder_model *receive_model(sinter_context *ctx, python_peer *peer) {
    int64_t bytes;
    peer_request(peer, "model");
    peer_receive(peer, &bytes, sizeof bytes);
    void *contents = must_allocate(bytes, 1);
    peer_receive(peer, contents, (size_t)bytes);
    FILE *file = fmemopen(contents, (size_t)bytes, "rb");
    if (!file)
        give_up("out of memory");
    encoder_model *model = encoder_model_read(ctx, file, "the peer's model");
    fclose(file);
    free(contents);
    return model;
}

static int32_t *random_tokens(int count, int vocabulary) {
    random_source random = {23};
    int32_t *tokens = must_allocate(count, sizeof *tokens);
    for (int i = 0; i < count; ++i)
        tokens[i] = ENCODER_PADDING + 1 + (int32_t)random_below(&random, vocabulary - 1);
    return tokens;
}

/* Both have unit length, so their dot product is their cosine. */
static void check_embedding(const float *own, const float *peers, int width) {
    double cosine = 0;
    for (int i = 0; i < width; ++i)
        cosine += (double)own[i] * peers[i];
    must_agree(cosine, 1, 0.005);
}

static void check(encoder *self, const encoder_sizes *sizes, python_peer *peer, int batch) {
    const int width = sizes->width;
    int32_t *tokens = random_tokens(batch * ENCODER_LENGTH, sizes->vocabulary);
    float *own = must_allocate(batch * width, sizeof *own),
          *peers = must_allocate(width, sizeof *peers);
    encoder_run(self, tokens, own);
    peer_request(peer, "encoder %d %d", batch, ENCODER_LENGTH);
    peer_send(peer, tokens, (size_t)batch * ENCODER_LENGTH * sizeof *tokens);
    for (int ways = peer_count_ways(peer); ways > 0; --ways)
        for (int sentence = 0; sentence < batch; ++sentence) {
            peer_receive(peer, peers, (size_t)width * sizeof *peers);
            check_embedding(own + sentence * width, peers, width);
        }
    free(peers);
    free(own);
    free(tokens);
}

static void launch(void *argument, int index) {
    encoder *self = argument;
    (void)index;
    must(sinter_graph_launch(self->ctx, self->graph));
}

void measure_encoder(sinter_context *ctx, python_peer *peer, int batch, int launches) {
    encoder_model *model = receive_model(ctx, peer);
    const encoder_sizes *sizes = &model->sizes;
    encoder self = encoder_create(ctx, model, batch, ENCODER_LENGTH);
    check(&self, sizes, peer, batch);
    measurement result = time_against_peer(peer, ctx, launch, &self, launches);
    /* Only the layers' weights must move. */
    result.bytes = sizes->layers * sizes->width * (4.0 * sizes->width + 2.0 * sizes->inner_width);
    report_case(result);
    encoder_destroy(&self);
    free(model);
}

void bench_encoder(sinter_context *ctx) {
    enum { LAUNCHES = 50 };
    static const int batches[] = {1, 8, 64};
    python_peer pytorch = {.script = "pytorch_peer.py", .name = "PyTorch in F16, in a graph"};
    for (size_t b = 0; b < COUNT_OF(batches); ++b)
        if (begin_case("%d x %d tokens", batches[b], ENCODER_LENGTH) && peer_takes_case(&pytorch))
            measure_encoder(ctx, &pytorch, batches[b], LAUNCHES);
    peer_stop(&pytorch);
}
