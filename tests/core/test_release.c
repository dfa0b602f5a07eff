/* sinter_context_release: handles may be freed in any order, and the context goes with the last. */
#include "tests/support/lone_rank.h"
#include "tests/support/matrices.h"

enum { CONTEXT, TENSOR, BYTES, MATRIX, SOLVER, PRECOND, PLAN, EINSUM, WEIGHTS, GRAPH, HANDLES };

typedef struct handles {
    sinter_context *ctx;
    sinter_tensor tensor, bytes;
    sinter_csr *matrix;
    sinter_solver *solver;
    sinter_precond *precond;
    sinter_contraction *plan;
    sinter_einsum_plan *einsum;
    sinter_qgemm_weights *weights;
    sinter_graph *graph;
    int64_t buffers; /* that the context holds */
} handles;

static void count_buffers(void *user, const sinter_event *event) {
    handles *all = user;
    all->buffers +=
        (event->kind == SINTER_EVENT_BUFFER_ALLOCATED) - (event->kind == SINTER_EVENT_BUFFER_FREED);
}

static void make_all(const char *device, handles *all) {
    sinter_context *ctx = all->ctx = open_backend(device);
    OK(sinter_set_listener(ctx, count_buffers, all));
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, (int64_t[]){6}, &all->tensor));
    OK(sinter_tensor_alloc(ctx, SINTER_I8, 2, (int64_t[]){4, 4}, &all->bytes));
    OK(sinter_upload(ctx, (int8_t[16]){1}, &all->bytes));
    const sinter_tensor x = sinter_vector(all->tensor.data, SINTER_F64, 3), *inputs[] = {&x, &x};
    sinter_tensor y = sinter_vector((double *)x.data + 3, SINTER_F64, 3);
    host_matrix a = diagonal_matrix(SINTER_F64, 3, (double[]){1, 2, 3});
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = all->matrix = matrix_upload(ctx, &a, SINTER_I32);
    setup.method = SINTER_CG;
    setup.preconditioner = SINTER_PRECONDITIONER_ILU;
    matrix_free(&a);
    OK(sinter_solver_create(ctx, &setup, &all->solver));
    OK(sinter_precond_create(ctx, &setup, &all->precond));
    OK(sinter_contraction_create(ctx, NULL, "i,i->i", &x, &x, &y, &all->plan));
    OK(sinter_einsum_create(ctx, NULL, "i,i->i", 2, inputs, &y, &all->einsum));
    OK(sinter_qgemm_pack(ctx, &all->bytes, &all->weights));
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_fill(ctx, sinter_real(1), &all->tensor));
    OK(sinter_einsum(ctx, "i,i->i", sinter_real(1), 2, inputs, sinter_real(0), &y));
    OK(sinter_precond_apply(ctx, all->precond, &x, &y));
    OK(sinter_solve(ctx, all->solver, NULL, &x, &y, NULL));
    OK(sinter_graph_end(ctx, &all->graph));
    /* What fails counts for nothing. */
    REFUSED(sinter_csr_create(ctx, NULL, &setup.matrix), "NULL");
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_graph_end(ctx, NULL));
}

static void free_one(handles *all, int which) {
    switch (which) {
    case CONTEXT:
        sinter_context_release(all->ctx);
        break;
    case TENSOR:
    case BYTES:
        OK(sinter_tensor_free(all->ctx, which == TENSOR ? &all->tensor : &all->bytes));
        break;
    case MATRIX:
        sinter_csr_destroy(all->matrix);
        break;
    case SOLVER:
        sinter_solver_destroy(all->solver);
        break;
    case PRECOND:
        sinter_precond_destroy(all->precond);
        break;
    case PLAN:
        sinter_contraction_destroy(all->plan);
        break;
    case EINSUM:
        sinter_einsum_destroy(all->einsum);
        break;
    case WEIGHTS:
        sinter_qgemm_weights_destroy(all->weights);
        break;
    default:
        OK(sinter_graph_launch(all->ctx, all->graph));
        sinter_graph_destroy(all->graph);
    }
}

/* Each handle is the last in turn. The sanitizers see a context that goes too soon, or never. */
BACKEND_TEST(release, in_any_order) {
    random_source random = {23};
    for (int last = 0; last < HANDLES; ++last) {
        handles all = {0};
        int order[HANDLES];
        for (int i = 0; i < HANDLES; ++i) {
            const int64_t at = i < HANDLES - 1 ? random_below(&random, i + 1) : i;
            order[i] = at < i ? order[at] : 0;
            order[at] = (last + 1 + i) % HANDLES;
        }
        make_all(sinter_context_device(ctx), &all);
        for (int i = 0; i < HANDLES; ++i) {
            OK(sinter_synchronize(all.ctx));
            free_one(&all, order[i]);
        }
        cr_assert_eq(all.buffers, 0);
    }
    sinter_context_release(NULL);
}

static void count_release(void *user) {
    ++*(int *)user;
}

typedef struct collector {
    sinter_context *ctx;
    sinter_tensor tensor;
    int releases;
} collector;

static int collect(void *user, void *stream) {
    collector *garbage = user;
    (void)stream;
    return sinter_tensor_free(garbage->ctx, &garbage->tensor) != SINTER_OK || garbage->releases;
}

/* The ranks' hook tells when the context goes. */
BACKEND_TEST(release, waits_for_the_last_handle_and_the_call_in_progress) {
    collector garbage = {0};
    sinter_ranks ranks = SINTER_RANKS_INIT;
    ranks.user = ranks.communicator = &garbage.releases;
    set_lone_gather(&ranks);
    ranks.release = count_release;
    OK(sinter_context_create_rank(sinter_context_device(ctx), &ranks, &garbage.ctx));
    cr_assert_eq(sinter_context_communicator(garbage.ctx), &garbage.releases);
    cr_assert_null(sinter_context_communicator(ctx));
    OK(sinter_tensor_alloc(garbage.ctx, SINTER_F32, 0, NULL, &garbage.tensor));
    sinter_context_release(garbage.ctx);
    cr_assert_eq(garbage.releases, 0);
    OK(sinter_enqueue(garbage.ctx, collect, &garbage));
    cr_assert_eq(garbage.releases, 1);

    OK(sinter_context_create_rank(sinter_context_device(ctx), &ranks, &garbage.ctx));
    sinter_context_release(garbage.ctx);
    cr_assert_eq(garbage.releases, 2);
}

BACKEND_TEST(release, waits_for_a_recording) {
    sinter_context *own = open_backend(sinter_context_device(ctx));
    sinter_graph *graph;
    OK(sinter_graph_begin(own, NULL));
    sinter_context_release(own);
    OK(sinter_graph_end(own, &graph));
    OK(sinter_graph_launch(own, graph));
    sinter_graph_destroy(graph);
}
