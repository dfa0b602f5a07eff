/* Where a GPU's messages lie. MPI can share memory from cudaMalloc, but not a pool's. */
#include "tests/faults/faults.h"
#include "tests/ranks/team.h"

enum { OWN_ROWS = 40 };

static const char *outbox_sources[TEAM_SIZE];
static bool inbox_follows[TEAM_SIZE];

static int note_and_start(void *user, int receive_count, const sinter_message *receives,
                          int send_count, const sinter_message *sends) {
    member *self = user;
    const sinter_message *last = &sends[send_count - 1];
    outbox_sources[self->rank] = ledger_source((uintptr_t)sends[0].data);
    inbox_follows[self->rank] = receives[0].data == (char *)last->data + last->bytes;
    return hooks_for(self).start_exchange(user, receive_count, receives, send_count, sends);
}

/* The product's exchange is the last. The context frees what this leaves. */
static sinter_status multiply(member *self, void *whole) {
    sinter_csr *matrix;
    sinter_tensor x, y;
    sinter_status status =
        create_rows(self->ctx, whole, (part){self->rank * OWN_ROWS, OWN_ROWS}, SINTER_I32, &matrix);
    if (status == SINTER_OK)
        status = sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &(int64_t){OWN_ROWS}, &x);
    if (status == SINTER_OK)
        status = sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &(int64_t){OWN_ROWS}, &y);
    return status == SINTER_OK ? sinter_csr_multiply(self->ctx, matrix, &x, &y) : status;
}

static void assert_messages_come_from(const char *source, bool exchanges_device_memory) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, TEAM_SIZE * OWN_ROWS, (stencil){-1, 4, -1, 0});
    team crew;
    team_prepare(&crew, "cuda");
    FOR_EACH_MEMBER(self, &crew) {
        self->hooks.exchanges_device_memory = exchanges_device_memory;
        self->hooks.start_exchange = note_and_start;
    }
    team_work(&crew, create_context, NULL, SINTER_OK);
    team_work(&crew, multiply, &a, SINTER_OK);
    for (int rank = 0; rank < TEAM_SIZE; ++rank) {
        cr_assert_str_eq(outbox_sources[rank], source);
        cr_assert(inbox_follows[rank]);
    }
    team_close(&crew);
    cr_assert_eq(ledger_size(), 0, "what %s gave has leaked", ledger_latest());
    matrix_free(&a);
}

Test(cpu_pretend_halo, is_pinned_or_from_cudaMalloc) {
    pretend_to_have_a_gpu();
    assert_messages_come_from("cudaHostAlloc", false);
    assert_messages_come_from("cudaMalloc", true);
}
