#include "host/solvers/history.h"

#include "host/transfer/transfer.h"
#include "reductions/counts.h"

sinter_status history_place(executor *run, history_buffer *own, bool on_host, solve_call *call) {
    const sinter_solve_options *options = call->options;
    if (!options->history)
        return SINTER_OK;
    const int64_t capacity = options->history_capacity <= options->max_iterations
                                 ? options->history_capacity
                                 : options->max_iterations + 1;
    const bool is_in_reach = !context_is_gpu(run->ctx) || on_host == run->table->is_steered;
    if (!is_in_reach && capacity > own->capacity) {
        void *grown;
        TRY(run->table->take_state(run, capacity, sizeof(double), &grown));
        run->table->free_state(run, own->entries);
        own->entries = grown;
        own->capacity = capacity;
    }
    call->history = is_in_reach ? options->history : own->entries;
    call->history_capacity = capacity;
    return SINTER_OK;
}

sinter_status history_deliver(const executor *run, const solve_call *call, int64_t iterations) {
    double *history = call->options->history;
    const size_t bytes = (size_t)least_of(iterations + 1, call->history_capacity) * sizeof *history;
    if (call->history == history)
        return SINTER_OK;
    return run->table->is_steered ? upload_bytes(run->ctx, call->history, history, bytes)
                                  : download_bytes(run->ctx, call->history, history, bytes);
}

void history_release(executor *run, history_buffer *own) {
    if (own->entries)
        run->table->free_state(run, own->entries);
}
