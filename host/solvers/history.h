/* A caller's history that the finish hooks cannot reach goes to a buffer, which later solves reuse.
 */
#ifndef HOST_SOLVERS_HISTORY_H
#define HOST_SOLVERS_HISTORY_H

#include "host/solvers/attempt.h"

/* Starts zeroed. */
typedef struct history_buffer {
    double *entries; /* in the executor's state */
    int64_t capacity;
} history_buffer;

/* Fills in the call's history from its options. */
sinter_status history_place(executor *run, history_buffer *own, bool on_host, solve_call *call);
/* Copies it to the caller's, if that is another. */
sinter_status history_deliver(const executor *run, const solve_call *call, int64_t iterations);
void history_release(executor *run, history_buffer *own);

#endif
