/* Recording and replay. What a graph computes is held against the same calls made at once. */
#include "tests/reference/functors.h"
#include "tests/support/matrices.h"
#include "tests/support/tally.h"

#include <string.h>

SINTER_FUNCTOR(shift, types(F64), scalars(by), updates(x), maxima(most),
               op(x += by; keep_max(most, x);))

BACKEND_TEST(record, the_acceptance_case) {
    int32_t source[] = {42, -5, 6, 56, -6}, value = 0;
    int64_t index = -7;
    placed x = place_raw(ctx, SINTER_I32, dense(5), NULL);
    sinter_graph *graph;
    tally events;
    tally_start(ctx, &events);
    OK(sinter_graph_begin(ctx, "largest"));
    OK(sinter_set_label(ctx, "set"));
    OK(sinter_upload(ctx, source, &x.view));
    OK(sinter_set_label(ctx, NULL));
    OK(sinter_max_loc(ctx, &x.view, &value, &index));
    OK(sinter_graph_end(ctx, &graph));
    memset(source, 0, sizeof source);
    cr_assert(value == 0 && index == -7);
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
    cr_assert(value == 56 && index == 3);
    cr_assert_str_eq(events.story, "created largest; added set 0<-1; added sinter_max_loc 1<0; "
                                   "submitted largest; wait sinter_synchronize; ");
    OK(sinter_set_listener(ctx, NULL, NULL));
}

enum { LENGTH = 1200, MOST_CALLS = 64 };

/* All the state that a run of every operation reads and writes. */
typedef struct world {
    placed vectors[ROW_VECTORS], slots;
    sinter_csr *even, *uneven;
    struct {
        double results[MOST_CALLS][ROW_RESULTS], block[2][24], dots[2][2], stored, most, sum, top,
            last[LENGTH];
        int64_t where;
    } host;
} world;

static void call_everything(sinter_context *ctx, world *w) {
    static const double coefficients[] = {0.5, -0.25, 0.125, 1};
    static double ramp[LENGTH];
    sinter_tensor v[ROW_VECTORS];
    for (int i = 0; i < ROW_VECTORS; ++i)
        v[i] = w->vectors[i].view;
    double *slots = w->slots.view.data;
    const sinter_scalar a = sinter_div(sinter_real_at(slots), sinter_real(4));
    FOR_EACH_FUNCTOR(row) {
        OK(row->call(ctx, 12, (sinter_scalar[]){a, sinter_real(-0.5), a}, v,
                     w->host.results[row - functor_rows]));
    }
    OK(shift(ctx, a, &v[0], &w->host.most));
    OK(sinter_block_cdot(ctx, 6, 2, v, v + 6, w->host.block[0]));
    OK(sinter_block_dot(ctx, 2, 2, v + 8, v + 8, w->host.block[1])); /* the last is strided */
    OK(sinter_block_axpy(ctx, 2, 2, a, coefficients, v, v + 2));
    OK(sinter_csr_multiply_dot(ctx, w->even, &v[3], &v[4], w->host.dots[0]));
    OK(sinter_csr_multiply_dot(ctx, w->uneven, &v[4], &v[5], w->host.dots[1]));
    OK(sinter_minmax_loc(ctx, &v[5], slots + 1, NULL, &w->host.top, &w->host.where));
    sinter_tensor folded = sinter_matrix(v[6].data, SINTER_F64, 2, LENGTH / 2, LENGTH / 2, 1);
    sinter_tensor two = sinter_vector(slots + 2, SINTER_F64, 2);
    OK(sinter_sum_along(ctx, 1, (int[]){1}, &folded, &two));
    OK(sinter_sum(ctx, &two, &w->host.sum));
    OK(sinter_scalar_store(ctx, sinter_neg(sinter_real_at(slots + 1)), &w->host.stored));
    OK(sinter_download(ctx, &v[9], w->host.last));
    for (int i = 0; i < LENGTH; ++i)
        ramp[i] = 1.0 / (1 + i);
    OK(sinter_upload(ctx, ramp, &v[9]));
}

static void make_world(sinter_context *ctx, world *w) {
    random_source random = {41};
    memset(w, 0, sizeof *w);
    for (int i = 0; i < ROW_VECTORS; ++i) {
        number *values = random_numbers(&random, SINTER_F64, 0, LENGTH);
        w->vectors[i] = place(ctx, SINTER_F64, spaced(LENGTH, i == 9 ? -2 : 1, 0), values);
        free(values);
    }
    w->slots = place_doubles(ctx, 4, (double[]){1, 0, 0, 0});
    host_matrix even = definite_matrix(&random, SINTER_F64, LENGTH, 0.1);
    host_matrix uneven = matrix_begin(SINTER_F64, LENGTH, LENGTH, 5000);
    for (int k = 0; k < 5000; ++k)
        matrix_append(&uneven, k % LENGTH, 0.01);
    for (int row = 7; row <= LENGTH; ++row)
        uneven.offsets[row] = 5000;
    w->even = matrix_upload(ctx, &even, SINTER_I32);
    w->uneven = matrix_upload(ctx, &uneven, SINTER_I64);
    matrix_free(&even);
    matrix_free(&uneven);
}

static uint64_t hash_world(const world *w) {
    uint64_t hash = hash_bytes(0, &w->host, sizeof w->host);
    for (int i = 0; i < ROW_VECTORS; ++i) {
        double values[LENGTH];
        fetch_raw(&w->vectors[i], values);
        hash = hash_bytes(hash, values, sizeof values);
    }
    return hash;
}

BACKEND_TEST(record, every_operation_replays_with_the_same_bits) {
    static world at_once, recorded;
    make_world(ctx, &at_once);
    make_world(ctx, &recorded);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    call_everything(ctx, &recorded);
    OK(sinter_graph_end(ctx, &graph));
    sinter_csr_destroy(recorded.even); /* the graph keeps them alive */
    sinter_csr_destroy(recorded.uneven);
    cr_assert_eq(hash_world(&recorded), hash_world(&at_once), "recording ran something");
    for (int launch = 0; launch < 3; ++launch) {
        call_everything(ctx, &at_once);
        const int64_t allocations = usage_of(ctx).allocations;
        OK(sinter_graph_launch(ctx, graph));
        OK(sinter_synchronize(ctx));
        cr_assert_eq(usage_of(ctx).allocations, allocations);
        cr_assert(isfinite(recorded.host.sum) && recorded.host.dots[1][0] != 0);
        cr_assert_eq(hash_world(&recorded), hash_world(&at_once), "launch %d", launch);
        OK(sinter_fill(ctx, sinter_real(0.5 - launch), &at_once.slots.view));
        OK(sinter_fill(ctx, sinter_real(0.5 - launch), &recorded.slots.view));
    }
    const int64_t before = usage_of(ctx).bytes_in_use;
    sinter_graph_destroy(graph);
    cr_assert_lt(usage_of(ctx).bytes_in_use, before, "the matrices were not freed");
}

static sinter_graph *record_store(sinter_context *ctx, double value, double *result) {
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_scalar_store(ctx, sinter_real(value), result));
    OK(sinter_graph_end(ctx, &graph));
    return graph;
}

BACKEND_TEST(record, host_results_arrive_once_and_in_launch_order) {
    double result = 0;
    sinter_graph *first = record_store(ctx, 1, &result), *second = record_store(ctx, 2, &result);
    OK(sinter_graph_launch(ctx, first));
    OK(sinter_graph_launch(ctx, second));
    OK(sinter_graph_launch(ctx, first));
    OK(sinter_synchronize(ctx));
    cr_assert_eq(result, 1);
    result = 7;
    OK(sinter_synchronize(ctx));
    cr_assert_eq(result, 7);
    OK(sinter_graph_launch(ctx, second));
    OK(sinter_scalar_store(ctx, sinter_real(3), &result));
    OK(sinter_synchronize(ctx));
    cr_assert_eq(result, 3, "an older result overwrote a newer one");
    OK(sinter_graph_launch(ctx, second));
    sinter_graph_destroy(second);
    cr_assert_eq(result, 2);
    OK(sinter_graph_launch(ctx, first)); /* left for the context to free */
}

VALIDATION_TEST(record, refusals_leave_the_recording_usable) {
    placed x = place_doubles(ctx, 2, (double[]){3, 4});
    host_matrix a = diagonal_matrix(SINTER_F64, 2, (double[]){1, 2});
    sinter_csr_arrays arrays = matrix_arrays(&a, SINTER_I32);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver;
    sinter_tensor spare;
    double norm = 0, never = 0;
    OK(sinter_csr_create(ctx, &arrays, &setup.matrix));
    OK(sinter_solver_create(ctx, &setup, &solver));
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &spare));
    sinter_graph *earlier = record_store(ctx, 1, &never), *graph;
    REFUSED(sinter_graph_end(ctx, &graph), "the context is not recording");
    REFUSED(sinter_graph_launch(ctx, NULL), "graph is NULL");

    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_scale(ctx, sinter_real(2), &x.view));
    REFUSED(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &spare),
            "sinter_tensor_alloc: allocating cannot be recorded");
    REFUSED(sinter_tensor_free(ctx, &spare), "freeing cannot be recorded");
    REFUSED(sinter_synchronize(ctx), "a wait cannot be recorded");
    REFUSED(sinter_csr_create(ctx, &arrays, &setup.matrix), "making a matrix cannot");
    REFUSED(sinter_solver_create(ctx, &setup, &solver), "making a solver cannot");
    REFUSED(sinter_solve(ctx, solver, NULL, &x.view, &spare, &report), "only if its setup names");
    REFUSED(sinter_graph_launch(ctx, earlier), "a graph launch cannot");
    REFUSED(sinter_graph_begin(ctx, NULL), "beginning a graph cannot");
    REFUSED(sinter_max_loc(ctx, &x.view, &never, (int64_t *)&never), "overlaps");
    REFUSED(sinter_enqueue(ctx, NULL, NULL), "work is NULL");
    OK(sinter_norm2(ctx, &x.view, &norm));
    OK(sinter_graph_end(ctx, &graph));

    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_scale(ctx, sinter_real(100), &x.view));
    OK(sinter_graph_end(ctx, NULL));
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
    cr_assert(never == 0 && norm == (strcmp(sinter_context_device(ctx), "check") ? 10 : 0));
    sinter_context *other = open_backend("cpu:1");
    REFUSED(sinter_graph_launch(other, graph), "belongs to another context");
    sinter_context_destroy(other);
    arrays_free(&arrays);
    matrix_free(&a);
    OK(sinter_graph_begin(ctx, NULL)); /* left for the context to free */
}

VALIDATION_TEST(record, the_listener_hears_buffers_and_operations) {
    tally events;
    sinter_tensor x;
    tally_start(ctx, &events);
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, &(int64_t){5}, &x));
    OK(sinter_fill(ctx, sinter_real(1), &x));
    char label[] = "mine";
    OK(sinter_set_label(ctx, label));
    label[0] = '?';
    OK(sinter_tensor_free(ctx, &x));
    OK(sinter_set_listener(ctx, NULL, NULL));
    OK(sinter_synchronize(ctx));
    cr_assert_str_eq(events.story,
                     "allocated sinter_tensor_alloc 20; enqueued sinter_fill; freed mine 20; ");
}
