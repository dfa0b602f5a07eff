/* The way back to the host: a kernel writes to mapped memory, which the host polls. That saves a
   copy and most of a stream wait. */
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

sinter_status mailbox_await(const cuda_state *gpu, int slots) {
    for (unsigned polls = 1; !mailbox_is_full(gpu, slots); ++polls) {
#ifdef __x86_64__
        __builtin_ia32_pause(); /* leaves the loop sooner, and spares the core's other thread */
#endif
        const cudaError_t state =
            polls % POLLS_BETWEEN_QUERIES ? cudaErrorNotReady : cudaStreamQuery(gpu->queue.stream);
        if (state != cudaErrorNotReady)
            return cuda_check(state, "work on the stream");
    }
    return SINTER_OK;
}
