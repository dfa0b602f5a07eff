/* A matrix or an operator with its solver or its preconditioner, in a context of their own. Nothing
   else uses that context, so a finalizer may free them on any thread and at any time. */
#ifndef BINDINGS_PYTHON_SYSTEM_H
#define BINDINGS_PYTHON_SYSTEM_H

#include "bindings/python/core/call.h"

/* The Python side of one call on a system. Each callable may be None. */
typedef struct callbacks {
    call *outer;
    PyObject *apply, *precondition, *monitor, *progress;
    int64_t monitor_every, last_monitored;
    double next_signal_check;
    bool has_raised;
} callbacks;

typedef struct linear_system {
    context *home;
    sinter_dtype dtype;
    int64_t rows, entries;
    sinter_csr *matrix; /* NULL for an operator */
    bool wraps;         /* Python's arrays, or else it has its own copy of them */
    holdings arrays;
    sinter_tensor values; /* the wrapped ones */
    sinter_solver *solver;
    sinter_precond *precond; /* one of these two */
    callbacks *callbacks;    /* of the call that has locked the context, or NULL */
    _Atomic unsigned long running_thread;
} linear_system;

/* ---- system.c ---- */

/* A handle for Python, which frees whatever `self` holds by then. NULL after an exception. */
PyObject *system_create_empty(linear_system **self);

/* Refuses a callback's use of the system that is calling it. NULL after an exception. */
linear_system *system_from(PyObject *handle);

/* Refuses arrays that are neither on the system's device nor on the host. */
bool system_reaches(const linear_system *self, const call *c);

/* Whether the call's arrays are on the host, but the system is on a GPU. */
static inline bool is_remote(const linear_system *self, const call *c) {
    return c->place.gpu != self->home->device.gpu;
}

/* The rest of this part runs in the system's context, without the GIL. */

/* Puts the call's callbacks in force, until it is called with NULL. */
void system_listen(linear_system *self, callbacks *own);

/* A view of `array` in the context's memory. A remote array must be dense, and gets a twin there,
   which has its values if `is_read`. system_unstage frees that, also after a failure. */
sinter_status system_stage(const linear_system *self, const call *c, const sinter_tensor *array,
                           bool is_read, sinter_tensor *staged);
void system_unstage(const linear_system *self, const call *c, sinter_tensor *staged);

/* ---- callbacks.c. Sinter calls these with the linear_system as `user`. ---- */

int call_operator(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream);
int call_preconditioner(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream);
int call_monitor(void *user, int64_t iterations, double relative_residual);
int call_progress(void *user, const char *stage, double fraction);

/* How often Sinter must call call_monitor, for the caller's monitor and for Ctrl-C. */
int64_t monitor_interval(const linear_system *self, const callbacks *own);

#endif
