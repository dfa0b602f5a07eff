/* Sinter's contexts, which Python never sees. A call borrows one that is idle, so threads and
   callbacks never meet in one. A solver keeps the one that it borrowed until it is freed. The GIL
   guards the list of idle contexts, and every function here needs it unless it says otherwise. */
#ifndef BINDINGS_PYTHON_CONTEXTS_H
#define BINDINGS_PYTHON_CONTEXTS_H

#include "bindings/python/core/errors.h"

#include <pthread.h>

enum { ON_HOST = -1 };

typedef struct device {
    int gpu;     /* its index, or ON_HOST */
    int threads; /* 0 leaves their count to Sinter */
} device;

typedef struct context {
    sinter_context *ctx;
    device device;
    PyObject *stream_owner; /* keeps the stream of ctx alive; may be NULL */
    pthread_mutex_t lock;
    unsigned forks_when_locked;
    struct context *next;
} context;

bool contexts_start(void);

/* Prefers one that is on this stream already. NULL after an exception. */
context *context_borrow(device wanted, const void *stream);
void context_return(context *self);

/* Returns it, unless enough are idle. For what may have been borrowed in great numbers. */
void context_retire(context *self);

/* The context that the packed weights and the buffers of a device share. It is never freed. */
context *context_shared(int gpu);

/* Waits for any other thread that uses the context. Call it without the GIL, giving the state that
   PyEval_SaveThread returned, so that a signal's handler can end the wait with an exception. With
   NULL for that, nothing ends the wait. */
sinter_status context_lock(context *self, PyThreadState *thread);
void context_unlock(context *self);

/* "cpu" or "cuda:N". */
typedef struct device_text {
    char text[32];
} device_text;
device_text device_name(device self);

#endif
