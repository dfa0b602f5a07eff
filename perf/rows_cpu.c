/* rows.cpu: operations on F32 rows and the whole encoder, on one thread against ONNX Runtime. */
#include "perf/encoder.h"
#include "perf/rows.h"
#include "tests/reference/numbers.h"

enum { ROWS = 1024, COLUMNS = 1536, CALLS = 20, ENCODER_BATCH = 8 };

static sinter_tensor random_host_bytes(sinter_context *ctx, int64_t bytes) {
    static random_source random = {29};
    sinter_tensor buffer;
    must(sinter_tensor_alloc(ctx, SINTER_U8, 1, &bytes, &buffer));
    for (int64_t i = 0; i < bytes; ++i)
        ((uint8_t *)buffer.data)[i] = (uint8_t)random_bits(&random);
    return buffer;
}

/* The peer's results take the place of Sinter's, and face the same check. */
static void check_peer(row_problem *problem, python_peer *peer, const char *request) {
    const sinter_tensor inputs[] = {problem->x, problem->weight, problem->bias},
                        outputs[] = {problem->y, problem->scales, problem->zero_points};
    peer_request(peer, "%s %d %d", request, ROWS, COLUMNS);
    for (size_t i = 0; i < COUNT_OF(inputs) && inputs[i].data; ++i)
        peer_send(peer, inputs[i].data, dense_bytes(&inputs[i]));
    for (int ways = peer_count_ways(peer); ways > 0; --ways) {
        for (size_t i = 0; i < COUNT_OF(outputs) && outputs[i].data; ++i)
            peer_receive(peer, outputs[i].data, dense_bytes(&outputs[i]));
        row_problem_check(problem);
    }
}

static void measure(sinter_context *ctx, python_peer *peer, row_operation operation,
                    const char *request) {
    row_problem problem =
        row_problem_open(ctx, operation, SINTER_F32, ROWS, COLUMNS, random_host_bytes);
    row_problem_call(&problem, 0);
    row_problem_check(&problem);
    check_peer(&problem, peer, request);
    measurement result = time_against_peer(peer, ctx, row_problem_call, &problem, CALLS);
    result.bytes = row_problem_bytes(&problem);
    report_case(result);
    row_problem_close(&problem);
}

void bench_rows_cpu(sinter_context *ctx) {
    static const struct {
        const char *name, *request;
        row_operation operation;
    } cases[] = {{"softmax", "softmax", ROW_SOFTMAX},
                 {"layer norm", "layer_norm", ROW_LAYER_NORM},
                 {"GELU", "gelu", ROW_GELU},
                 {"quantization by tensor", "quantize", ROW_QUANTIZE_BY_TENSOR}};
    must(sinter_context_create("cpu:1", &ctx)); /* in place of the one with all cores */
    python_peer peer = {.script = "onnxruntime_peer.py", .name = "ONNX Runtime"};
    for (size_t c = 0; c < COUNT_OF(cases); ++c)
        if (begin_case("%s", cases[c].name) && peer_takes_case(&peer))
            measure(ctx, &peer, cases[c].operation, cases[c].request);
    if (begin_case("encoder, %d x %d tokens", ENCODER_BATCH, ENCODER_LENGTH) &&
        peer_takes_case(&peer))
        measure_encoder(ctx, &peer, ENCODER_BATCH, 1);
    peer_stop(&peer);
    sinter_context_destroy(ctx);
}
