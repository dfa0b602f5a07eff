/* Device loops, the caller's own work, and DOT. */
#include "tests/support/placed.h"
#include "tests/support/stencil.h"

#include <string.h>

static double fetch_one(const placed *data) {
    double value;
    fetch_raw(data, &value);
    return value;
}

BACKEND_TEST(loops, run_while_the_value_exceeds_the_limit) {
    placed x = place_doubles(ctx, 1, NULL), limit = place_doubles(ctx, 1, NULL);
    int64_t trips = -1;
    double last = -1;
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real_at(x.view.data),
                         sinter_mul(sinter_real(2), sinter_real_at(limit.view.data)), 20, &trips));
    OK(sinter_scale(ctx, sinter_real(0.5), &x.view));
    OK(sinter_asum(ctx, &x.view, &last));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    static const struct {
        double start, limit, end, last;
        int64_t trips;
    } runs[] = {{1, 0.5, 1, -1, 0},
                {64, 0.5, 1, 1, 6},
                {65, 0.5, 65 / 128.0, 65 / 128.0, 7},
                {1, 0, 0x1p-20, 0x1p-20, 20},
                {3, NAN, 3, 0x1p-20, 0}};
    for (size_t i = 0; i < COUNT_OF(runs); ++i) {
        OK(sinter_fill(ctx, sinter_real(runs[i].start), &x.view));
        OK(sinter_fill(ctx, sinter_real(runs[i].limit), &limit.view));
        OK(sinter_graph_launch(ctx, graph));
        OK(sinter_synchronize(ctx));
        cr_assert(trips == runs[i].trips && last == runs[i].last && fetch_one(&x) == runs[i].end,
                  "run %zu", i);
    }
}

BACKEND_TEST(loops, without_a_trip_leave_host_results_as_they_are) {
    placed x = place_doubles(ctx, 1, (double[]){3});
    double before_and_within[2] = {-1, -1}, within = -1;
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_dot_sqnorm(ctx, &x.view, &x.view, before_and_within));
    OK(sinter_loop_begin(ctx, sinter_real_at(x.view.data), sinter_real(2), 9, NULL));
    OK(sinter_scale(ctx, sinter_real(0.5), &x.view));
    OK(sinter_asum(ctx, &x.view, &before_and_within[1]));
    OK(sinter_asum(ctx, &x.view, &within));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    for (int launch = 0; launch < 2; ++launch) {
        within = 7;
        OK(sinter_graph_launch(ctx, graph));
        OK(sinter_synchronize(ctx));
        cr_assert(before_and_within[1] == (launch ? 2.25 : 1.5) && within == (launch ? 7 : 1.5));
    }
}

BACKEND_TEST(loops, nest_to_the_limit_and_may_be_empty) {
    enum { DEPTH = 8 };
    placed x = place_doubles(ctx, 1, (double[]){0}), one = place_doubles(ctx, 1, (double[]){1});
    placed trips = place_raw(ctx, SINTER_I64, dense(1), NULL);
    const sinter_scalar yes = sinter_real(1), no = sinter_real(0);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, yes, no, 5, trips.view.data));
    OK(sinter_loop_end(ctx));
    for (int depth = 0; depth < DEPTH; ++depth)
        OK(sinter_loop_begin(ctx, yes, no, 2, NULL));
    REFUSED(sinter_loop_begin(ctx, yes, no, 2, NULL), "at most 8 deep");
    for (int depth = 0; depth < DEPTH; ++depth) {
        OK(sinter_axpy(ctx, yes, &one.view, &x.view));
        OK(sinter_loop_end(ctx));
    }
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    cr_assert_eq(fetch_one(&x), 510);
    int64_t count;
    fetch_raw(&trips, &count);
    cr_assert_eq(count, 5);
}

VALIDATION_TEST(loops, bad_input) {
    const sinter_scalar one = sinter_real(1);
    sinter_graph *graph = NULL;
    REFUSED(sinter_loop_begin(ctx, one, one, 1, NULL), "not recording");
    OK(sinter_graph_begin(ctx, NULL));
    REFUSED(sinter_loop_end(ctx), "no loop is open");
    REFUSED(sinter_loop_begin(ctx, one, sinter_complex(1, 0), 1, NULL), "limit is complex");
    REFUSED(sinter_loop_begin(ctx, one, one, -1, NULL), "max_trips is -1");
    OK(sinter_loop_begin(ctx, one, one, 1, NULL));
    REFUSED(sinter_graph_end(ctx, &graph), "the loop at node 0 has no sinter_loop_end");
    cr_assert(graph == NULL && usage_of(ctx).bytes_in_use == 0);
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
}

typedef struct work {
    sinter_context *ctx;
    stencil weights;
    sinter_tensor x, y;
    sinter_graph *graph;
} work;

/* y = the stencil of x, by its own kernel; then x = y, by Sinter's. */
static int smooth(void *user, void *stream) {
    work *job = user;
    return stream != sinter_get_stream(job->ctx) ||
           stencil_apply(&job->weights, &job->x, &job->y, stream) ||
           sinter_axpby(job->ctx, sinter_real(1), sinter_real(0), &job->y, &job->x);
}

BACKEND_TEST(work, runs_at_once_or_as_a_node) {
    placed x = place_doubles(ctx, 4, (double[]){1, 0, 0, 0}), y = place_doubles(ctx, 4, NULL);
    work job = {ctx, {1, 1, 0, 0}, x.view, y.view, NULL};
    void *stream = sinter_get_stream(ctx);
    OK(sinter_enqueue(ctx, smooth, &job));
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), 2, NULL));
    OK(sinter_enqueue(ctx, smooth, &job));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &job.graph));
    OK(sinter_graph_launch(ctx, job.graph));
    OK(sinter_graph_launch(ctx, job.graph));
    double row[4];
    fetch_raw(&x, row);
    cr_assert(row[0] == 1 && row[1] == 5 && row[2] == 10 && row[3] == 10, "not Pascal's triangle");
    cr_assert_eq(job.weights.calls, replays_callbacks(ctx) ? 2 : 5);
    cr_assert_eq(sinter_get_stream(ctx), stream);
}

static int misbehave(void *user, void *stream) {
    work *job = user;
    (void)stream;
    return sinter_graph_begin(job->ctx, NULL) == SINTER_OK ? 0 : 17;
}

BACKEND_TEST(work, a_failure_comes_back_with_its_cause) {
    placed x = place_doubles(ctx, 1, (double[]){3});
    work job = {.ctx = ctx};
    assert_refusal(
        sinter_enqueue(ctx, misbehave, &job), SINTER_CALLBACK_ERROR,
        "sinter_enqueue: the work returned 17, after sinter_graph_begin: a callback cannot",
        "enqueue");
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), 2, NULL));
    OK(sinter_enqueue(ctx, misbehave, &job));
    OK(sinter_loop_end(ctx));
    sinter_status status = sinter_graph_end(ctx, &job.graph);
    if (!replays_callbacks(ctx))
        status = sinter_graph_launch(ctx, job.graph);
    assert_refusal(status, SINTER_CALLBACK_ERROR, "the work returned 17", "the graph");
    OK(sinter_scale(ctx, sinter_real(2), &x.view));
    cr_assert_eq(fetch_one(&x), 6);
}

VALIDATION_TEST(dot, shows_labels_as_text_and_loops_as_clusters) {
    placed x = place_doubles(ctx, 1, (double[]){3});
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, "a \"graph\""));
    OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), 2, NULL));
    OK(sinter_set_label(ctx, "x\\N &lt; \xce\xb1\n\"];\t}\\"));
    OK(sinter_scale(ctx, sinter_real(2), &x.view));
    OK(sinter_set_label(ctx, NULL));
    OK(sinter_loop_end(ctx));
    OK(sinter_fill(ctx, sinter_real(2), &x.view));
    OK(sinter_graph_end(ctx, &graph));
    char text[1024] = "";
    FILE *out = fmemopen(text, sizeof text, "w"), *full = fopen("/dev/full", "w");
    OK(sinter_graph_print_dot(graph, out));
    cr_assert_str_eq(text, "digraph {\n"
                           "  label=\"a \\\"graph\\\"\";\n"
                           "  node [shape=box];\n"
                           "  n0 [shape=diamond, label=\"sinter_loop_begin\"];\n"
                           "  subgraph cluster_0 {\n"
                           "    label=\"\";\n"
                           "    n1 [label=\"x\\\\N &amp;lt; \xce\xb1\\n\\\"]; }\\\\\"];\n"
                           "  }\n"
                           "  n2 [label=\"sinter_fill\"];\n"
                           "  n0 -> n1;\n"
                           "  n1 -> n0 [style=dashed];\n"
                           "  n0 -> n2;\n"
                           "}\n");
    assert_refusal(sinter_graph_print_dot(graph, full), SINTER_IO_ERROR, "No space", "print");
    REFUSED(sinter_graph_print_dot(graph, NULL), "stream is NULL");
    fclose(out);
    fclose(full);
}
