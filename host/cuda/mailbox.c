/* The way back to the host: a kernel writes to mapped memory, which the host polls. That saves a
   copy and most of a stream wait. */
#include "host/core/events.h"
#include "host/cuda/state.h"

#include <stdatomic.h>

/* Asking the stream is slow, and short calls should be over before it. */
enum { POLLS_BETWEEN_QUERIES = 1 << 12 };

void mailbox_clear(const cuda_state *gpu, int slots) {
    for (int slot = 0; slot < slots; ++slot)
        gpu->mailbox[slot] = REDUCE_EMPTY_SLOT;
}

bool mailbox_is_full(const cuda_state *gpu, int slots) {
    for (int slot = 0; slot < slots; ++slot)
        if (gpu->mailbox[slot] == REDUCE_EMPTY_SLOT)
            return false;
    atomic_thread_fence(memory_order_acquire);
    return true;
}

/* cudaErrorNotReady while it is worth polling again. */
static cudaError_t pause_polling(const cuda_state *gpu, unsigned polls) {
#ifdef __x86_64__
    __builtin_ia32_pause(); /* leaves the loop sooner, and spares the core's other thread */
#endif
    return polls % POLLS_BETWEEN_QUERIES ? cudaErrorNotReady : cudaStreamQuery(gpu->queue.stream);
}

static sinter_status end_polling(const cuda_state *gpu, cudaError_t state) {
    if (state == cudaErrorNotReady || state == cudaSuccess)
        return SINTER_OK;
    /* If the kernel still runs, its result must not pass for the next call's. */
    (void)cudaStreamSynchronize(gpu->queue.stream);
    return cuda_check(state, "work on the stream");
}

sinter_status mailbox_await(const sinter_context *ctx, int slots) {
    cudaError_t state = cudaErrorNotReady;
    if (slots > 0)
        announce(ctx, SINTER_EVENT_WAIT_BEGUN);
    for (unsigned polls = 1; state == cudaErrorNotReady && !mailbox_is_full(ctx->state, slots);
         ++polls)
        state = pause_polling(ctx->state, polls);
    return end_polling(ctx->state, state);
}

sinter_status mailbox_await_value(const cuda_state *gpu, const volatile int64_t *slot,
                                  int64_t least) {
    cudaError_t state = cudaErrorNotReady;
    for (unsigned polls = 1; state == cudaErrorNotReady && *slot < least; ++polls)
        state = pause_polling(gpu, polls);
    return end_polling(gpu, state);
}
