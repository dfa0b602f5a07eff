/* A network of two layers in 8 bits, recorded as one graph and compared with the same network in
   floats. The weights have a scale for each column, and are packed once.

   cc quantized_network.c $(pkg-config --cflags --libs sinter) -o quantized_network */
#include <sinter/sinter.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 32, INPUTS = 96, HIDDEN = 128, OUTPUTS = 10 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

/* In [-1, 1). */
static void randomize(float *values, int count) {
    static uint32_t state = 1;
    for (int i = 0; i < count; ++i) {
        state = state * 1664525 + 1013904223;
        values[i] = (float)(state >> 8) / (1 << 23) - 1;
    }
}

/* y = max(x w, least). Returns the largest magnitude in y. */
static float float_layer(const float *x, const float *w, int k, int n, float least, float *y) {
    float largest = 0;
    for (int i = 0; i < BATCH * n; ++i) {
        float sum = 0;
        for (int j = 0; j < k; ++j)
            sum += x[i / n * k + j] * w[j * n + i % n];
        y[i] = fmaxf(sum, least);
        largest = fmaxf(largest, fabsf(y[i]));
    }
    return largest;
}

static sinter_tensor new_matrix(sinter_context *ctx, sinter_dtype dtype, int rows, int columns) {
    sinter_tensor matrix;
    check(sinter_tensor_alloc(ctx, dtype, 2, (int64_t[]){rows, columns}, &matrix));
    return matrix;
}

typedef struct layer {
    sinter_qgemm_weights *weights;
    sinter_tensor scales;
} layer;

static layer quantized_layer(sinter_context *ctx, const float *w, int k, int n) {
    sinter_tensor floats = new_matrix(ctx, SINTER_F32, k, n), q = new_matrix(ctx, SINTER_I8, k, n);
    layer result;
    check(sinter_tensor_alloc(ctx, SINTER_F32, 1, (int64_t[]){n}, &result.scales));
    check(sinter_upload(ctx, w, &floats));
    /* The rows of the transposes are the columns. */
    sinter_tensor float_columns = sinter_matrix(floats.data, SINTER_F32, n, k, 1, n),
                  q_columns = sinter_matrix(q.data, SINTER_I8, n, k, 1, n);
    check(sinter_quantize_rows(ctx, &float_columns, &q_columns, &result.scales, NULL));
    check(sinter_qgemm_pack(ctx, &q, &result.weights));
    check(sinter_tensor_free(ctx, &floats));
    check(sinter_tensor_free(ctx, &q));
    return result;
}

int main(void) {
    static float x[BATCH * INPUTS], w1[INPUTS * HIDDEN], w2[HIDDEN * OUTPUTS];
    static float hidden[BATCH * HIDDEN], wanted[BATCH * OUTPUTS], got[BATCH * OUTPUTS];
    randomize(x, BATCH * INPUTS);
    randomize(w1, INPUTS * HIDDEN);
    randomize(w2, HIDDEN * OUTPUTS);
    /* The run in floats also calibrates the hidden layer's scale. */
    const float hidden_scale = float_layer(x, w1, INPUTS, HIDDEN, 0, hidden) / 255;
    const float largest = float_layer(hidden, w2, HIDDEN, OUTPUTS, -INFINITY, wanted);

    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    const layer first = quantized_layer(ctx, w1, INPUTS, HIDDEN),
                second = quantized_layer(ctx, w2, HIDDEN, OUTPUTS);
    sinter_tensor input = new_matrix(ctx, SINTER_F32, BATCH, INPUTS),
                  q_input = new_matrix(ctx, SINTER_U8, BATCH, INPUTS),
                  q_hidden = new_matrix(ctx, SINTER_I8, BATCH, HIDDEN),
                  output = new_matrix(ctx, SINTER_F32, BATCH, OUTPUTS);
    const float input_scale = 1.0F / 127;
    const int32_t input_zero_point = 128, hidden_zero_point = -128;

    sinter_qgemm_options to_hidden = SINTER_QGEMM_OPTIONS_INIT;
    to_hidden.stage = SINTER_STAGE_FLOAT;
    to_hidden.a_zero_point = input_zero_point;
    to_hidden.a_scale = input_scale / hidden_scale;
    to_hidden.scales = &first.scales;
    to_hidden.c_zero_point = hidden_zero_point;
    to_hidden.min = hidden_zero_point; /* ReLU: in the units of c, this stands for 0 */

    sinter_qgemm_options to_output = SINTER_QGEMM_OPTIONS_INIT;
    to_output.stage = SINTER_STAGE_DEQUANTIZE;
    to_output.a_zero_point = hidden_zero_point;
    to_output.a_scale = hidden_scale;
    to_output.scales = &second.scales;

    sinter_graph *network;
    check(sinter_graph_begin(ctx, "network"));
    check(sinter_quantize(ctx, input_scale, input_zero_point, &input, &q_input));
    check(sinter_qgemm_packed(ctx, &to_hidden, &q_input, first.weights, &q_hidden));
    check(sinter_qgemm_packed(ctx, &to_output, &q_hidden, second.weights, &output));
    check(sinter_graph_end(ctx, &network));

    check(sinter_upload(ctx, x, &input));
    check(sinter_graph_launch(ctx, network));
    check(sinter_download(ctx, &output, got));
    float error = 0;
    for (int i = 0; i < BATCH * OUTPUTS; ++i)
        error = fmaxf(error, fabsf(got[i] - wanted[i]));
    printf("the worst error against floats is %.2f%% of the largest output\n",
           100 * error / largest);
    sinter_context_destroy(ctx);
    return EXIT_SUCCESS;
}
