/* A freed tensor's memory stays until the last graph, matrix or solve that uses it has gone. */
#include "tests/support/tally.h"

static sinter_tensor filled(sinter_context *ctx, sinter_dtype dtype, int64_t count,
                            const void *values) {
    sinter_tensor tensor;
    OK(sinter_tensor_alloc(ctx, dtype, 1, &count, &tensor));
    OK(sinter_upload(ctx, values, &tensor));
    return tensor;
}

#define DOUBLES(...)                                                          \
    filled(ctx, SINTER_F64, sizeof((double[]){__VA_ARGS__}) / sizeof(double), \
           (double[]){__VA_ARGS__})

static int64_t bytes_in_use(const sinter_context *ctx) {
    return usage_of(ctx).bytes_in_use;
}

/* Then spoils whatever memory the pool has got back. */
static void free_but_find_kept(sinter_context *ctx, sinter_tensor *tensor) {
    const int64_t before = bytes_in_use(ctx);
    OK(sinter_tensor_free(ctx, tensor));
    cr_assert_null(tensor->data);
    cr_assert_eq(bytes_in_use(ctx), before);
    sinter_tensor spoiler = DOUBLES(-99, -99);
    OK(sinter_tensor_free(ctx, &spoiler));
}

BACKEND_TEST(lifetimes, a_graph_keeps_every_kind_of_operand) {
    enum { X, Y, SCALE, SUM, COEFFICIENT, LIMIT, TRIPS, COPY, DOT, BYTES, MOST, TENSORS };
    sinter_tensor t[TENSORS] = {
        [X] = DOUBLES(1, 2),         [Y] = DOUBLES(0, 0),
        [SCALE] = DOUBLES(3),        [SUM] = DOUBLES(0),
        [COEFFICIENT] = DOUBLES(10), [LIMIT] = DOUBLES(0),
        [TRIPS] = DOUBLES(0),        [COPY] = DOUBLES(0, 0),
        [DOT] = DOUBLES(0),          [BYTES] = filled(ctx, SINTER_I8, 2, (int8_t[]){5, 7}),
        [MOST] = DOUBLES(0)};
    sinter_tensor reals = filled(ctx, SINTER_F32, 2, (float[]){0, 0}), dot = t[DOT];
    dot.rank = 0;
    struct {
        double sum, dot, most;
        float reals[2];
    } got;
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real_at(t[LIMIT].data), 2, t[TRIPS].data));
    OK(sinter_axpy_sqnorm(ctx, sinter_real_at(t[SCALE].data), &t[X], &t[Y], t[SUM].data));
    OK(sinter_loop_end(ctx));
    OK(sinter_block_axpy(ctx, 1, 1, sinter_real(1), t[COEFFICIENT].data, &t[X], &t[Y]));
    OK(sinter_copy(ctx, &t[Y], &t[COPY]));
    OK(sinter_contract(ctx, "i,i->", sinter_real(1), &t[X], &t[COPY], sinter_real(0), &dot));
    OK(sinter_dequantize(ctx, 2, 1, &t[BYTES], &reals));
    OK(sinter_max_loc(ctx, &t[COPY], t[MOST].data, NULL));
    OK(sinter_download(ctx, &t[SUM], &got.sum));
    OK(sinter_download(ctx, &dot, &got.dot));
    OK(sinter_download(ctx, &t[MOST], &got.most));
    OK(sinter_download(ctx, &reals, got.reals));
    OK(sinter_graph_end(ctx, &graph));
    for (int i = 0; i < TENSORS; ++i)
        free_but_find_kept(ctx, &t[i]);
    free_but_find_kept(ctx, &reals);
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
    cr_assert(got.sum == 180 && got.dot == 80 && got.most == 32);
    cr_assert(got.reals[0] == 8 && got.reals[1] == 12);
    sinter_graph_destroy(graph);
    cr_assert_eq(bytes_in_use(ctx), 0);
}

static sinter_graph *graph_that_doubles(sinter_context *ctx, sinter_tensor *x) {
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_scale(ctx, sinter_real(2), x));
    OK(sinter_graph_end(ctx, &graph));
    return graph;
}

VALIDATION_TEST(lifetimes, memory_goes_with_its_last_user) {
    sinter_tensor x = DOUBLES(1, 2), stale = x;
    sinter_graph *first = graph_that_doubles(ctx, &x), *second = graph_that_doubles(ctx, &x);
    sinter_graph_destroy(second);
    second = graph_that_doubles(ctx, &x); /* perhaps at the address of the one before */
    free_but_find_kept(ctx, &x);
    REFUSED(sinter_tensor_free(ctx, &stale), "freed already");
    tally events;
    tally_start(ctx, &events);
    sinter_graph_destroy(first);
    cr_assert_eq(events.heard[SINTER_EVENT_BUFFER_FREED], 0);
    OK(sinter_graph_launch(ctx, second));
    sinter_graph_destroy(second);
    cr_assert_eq(events.heard[SINTER_EVENT_BUFFER_FREED], 1);
    cr_assert_eq(bytes_in_use(ctx), 0);
    OK(sinter_set_listener(ctx, NULL, NULL));

    x = DOUBLES(1, 2); /* which is left for the context to free */
    graph_that_doubles(ctx, &x);
    free_but_find_kept(ctx, &x);
}

VALIDATION_TEST(lifetimes, a_refused_call_or_a_dropped_recording_keeps_nothing) {
    sinter_tensor x = DOUBLES(1, 2), longer = DOUBLES(1, 2, 3), late = DOUBLES(1);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_scale(ctx, sinter_real(2), &longer));
    OK(sinter_graph_end(ctx, NULL));
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_scale(ctx, sinter_real(2), &x));
    REFUSED(sinter_axpy(ctx, sinter_real(2), &x, &longer), "x is [2] but y is [3]");
    REFUSED(sinter_axpy(ctx, sinter_real(2), &x, &late), "x is [2] but y is [1]");
    OK(sinter_scale(ctx, sinter_real(2), &late));
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_tensor_free(ctx, &longer));
    free_but_find_kept(ctx, &x);
    free_but_find_kept(ctx, &late);
    cr_assert_eq(bytes_in_use(ctx), 3 * sizeof(double));
}

/* [2 1; 1 3], on tensors that have been freed. */
static sinter_csr *wrapped_matrix(sinter_context *ctx) {
    sinter_tensor offsets = filled(ctx, SINTER_I32, 3, (int32_t[]){0, 2, 4}),
                  columns = filled(ctx, SINTER_I32, 4, (int32_t[]){0, 1, 0, 1}),
                  values = DOUBLES(2, 1, 1, 3);
    const sinter_csr_arrays arrays = {sizeof arrays, SINTER_F64,   SINTER_I32,  2, 2, 4,
                                      offsets.data,  columns.data, values.data, 0};
    sinter_csr *matrix;
    OK(sinter_csr_wrap(ctx, &arrays, &matrix));
    free_but_find_kept(ctx, &offsets);
    free_but_find_kept(ctx, &columns);
    free_but_find_kept(ctx, &values);
    return matrix;
}

BACKEND_TEST(lifetimes, a_wrapped_matrix_keeps_its_arrays_for_a_graph) {
    sinter_csr *matrix = wrapped_matrix(ctx);
    sinter_tensor x = DOUBLES(1, 2), y = DOUBLES(0, 0);
    sinter_graph *graph;
    double got[2];
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_csr_multiply(ctx, matrix, &x, &y));
    OK(sinter_graph_end(ctx, &graph));
    sinter_csr_destroy(matrix);
    free_but_find_kept(ctx, &x);
    OK(sinter_graph_launch(ctx, graph));
    sinter_graph_destroy(graph);
    OK(sinter_download(ctx, &y, got));
    cr_assert(got[0] == 4 && got[1] == 7);
    cr_assert_eq(bytes_in_use(ctx), sizeof got);
}

BACKEND_TEST(lifetimes, a_refused_matrix_keeps_nothing) {
    sinter_tensor indices = filled(ctx, SINTER_I32, 2, (int32_t[]){1, 1}), values = DOUBLES(1);
    const sinter_csr_arrays arrays = {sizeof arrays, SINTER_F64,   SINTER_I32,  1, 1, 1,
                                      indices.data,  indices.data, values.data, 0};
    REFUSED(sinter_csr_wrap(ctx, &arrays, &(sinter_csr *){NULL}), "row 0");
    OK(sinter_tensor_free(ctx, &indices));
    OK(sinter_tensor_free(ctx, &values));
    cr_assert_eq(bytes_in_use(ctx), 0);
}

typedef struct doomed {
    sinter_context *ctx;
    sinter_tensor b;
} doomed;

static int free_b(void *user, int64_t iterations, double residual) {
    doomed *self = user;
    (void)iterations, (void)residual;
    if (self->b.data)
        free_but_find_kept(self->ctx, &self->b);
    return 0;
}

BACKEND_TEST(lifetimes, a_solve_keeps_what_its_monitor_frees) {
    sinter_csr *matrix = wrapped_matrix(ctx);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solver *solver;
    setup.matrix = matrix;
    OK(sinter_solver_create(ctx, &setup, &solver));
    sinter_csr_destroy(matrix);
    doomed given = {ctx, DOUBLES(4, 7)};
    sinter_tensor x = DOUBLES(0, 0);
    options.monitor = free_b;
    options.monitor_user = &given;
    options.monitor_every = 1;
    OK(sinter_solve(ctx, solver, &options, &given.b, &x,
                    &(sinter_solve_report)SINTER_SOLVE_REPORT_INIT));
    double got[2];
    OK(sinter_download(ctx, &x, got));
    cr_assert_null(given.b.data);
    cr_assert_float_eq(got[0], 1, 1e-7);
    cr_assert_float_eq(got[1], 2, 1e-7);
    sinter_solver_destroy(solver);
    cr_assert_eq(bytes_in_use(ctx), sizeof got);
}

static void note_buffer(void *user, const sinter_event *event) {
    if (event->kind == SINTER_EVENT_BUFFER_ALLOCATED)
        *(const void **)user = event->data;
}

/* As a stale copy of a freed tensor would try, once the pool has reused its address. */
VALIDATION_TEST(lifetimes, a_matrixs_own_buffer_is_no_tensor) {
    const sinter_csr_arrays arrays = {sizeof arrays,     SINTER_F64,     SINTER_I32,    1, 1, 1,
                                      (int32_t[]){0, 1}, (int32_t[]){0}, (double[]){1}, 0};
    sinter_tensor stale = sinter_vector(NULL, SINTER_F64, 1);
    OK(sinter_set_listener(ctx, note_buffer, &stale.data));
    OK(sinter_csr_create(ctx, &arrays, &(sinter_csr *){NULL}));
    OK(sinter_set_listener(ctx, NULL, NULL));
    REFUSED(sinter_tensor_free(ctx, &stale), "was freed already, or was not allocated");
}
