#include "bindings/python/core/contexts.h"

#include "bindings/python/core/module.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_RETIRED = 4, NANOSECONDS_BETWEEN_SIGNAL_CHECKS = 100000000, SECOND = 1000000000 };

static context *idle, *shared;
static unsigned forks;

static void count_fork(void) {
    ++forks;
}

bool contexts_start(void) {
    return pthread_atfork(NULL, NULL, count_fork) == 0 || PyErr_NoMemory();
}

device_text device_name(device self) {
    device_text name = {"cpu"};
    if (self.gpu != ON_HOST)
        snprintf(name.text, sizeof name.text, "cuda:%d", self.gpu);
    else if (self.threads > 0)
        snprintf(name.text, sizeof name.text, "cpu:%d", self.threads);
    return name;
}

static bool open_named(const char *name, sinter_context **ctx) {
    PyThreadState *thread = PyEval_SaveThread();
    const sinter_status status = sinter_context_create(name, ctx);
    PyEval_RestoreThread(thread);
    return succeeded(status);
}

static context *open_context(device wanted) {
    context *self = calloc(1, sizeof *self);
    if (!self)
        return (context *)PyErr_NoMemory();
    if (!open_named(device_name(wanted).text, &self->ctx)) {
        free(self);
        return NULL;
    }
    self->device = wanted;
    /* A solve's callback copies its vectors in the solve's own context. */
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&self->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    return self;
}

static void close_context(context *self) {
    PyThreadState *thread = PyEval_SaveThread();
    sinter_context_release(self->ctx);
    PyEval_RestoreThread(thread);
    Py_XDECREF(self->stream_owner);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static bool runs_on(const context *self, device wanted) {
    return self->device.gpu == wanted.gpu && self->device.threads == wanted.threads;
}

context *context_borrow(device wanted, const void *stream) {
    context **best = NULL;
    for (context **link = &idle; *link; link = &(*link)->next) {
        if (!runs_on(*link, wanted))
            continue;
        const bool has_stream = sinter_get_stream((*link)->ctx) == stream;
        if (has_stream || !best)
            best = link;
        if (has_stream)
            break;
    }
    if (!best)
        return open_context(wanted);
    context *found = *best;
    *best = found->next;
    return found;
}

void context_return(context *self) {
    self->next = idle;
    idle = self;
}

void context_retire(context *self) {
    int alike = 0;
    for (const context *other = idle; other; other = other->next)
        alike += runs_on(other, self->device);
    if (alike < MOST_RETIRED)
        context_return(self);
    else
        close_context(self);
}

context *context_shared(int gpu) {
    for (context *self = shared; self; self = self->next)
        if (self->device.gpu == gpu)
            return self;
    context *self = open_context((device){gpu, 0});
    if (self) {
        self->next = shared;
        shared = self;
    }
    return self;
}

static bool lock_within_a_while(pthread_mutex_t *lock) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += NANOSECONDS_BETWEEN_SIGNAL_CHECKS;
    deadline.tv_sec += deadline.tv_nsec / SECOND;
    deadline.tv_nsec %= SECOND;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
}

static bool is_interrupted(PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    const bool has_raised = PyErr_CheckSignals() != 0;
    PyEval_SaveThread();
    return has_raised;
}

sinter_status context_lock(context *self, PyThreadState *thread) {
    if (pthread_mutex_trylock(&self->lock) != 0) {
        while (!lock_within_a_while(&self->lock)) {
            if (self->forks_when_locked != forks)
                return sinter_fail(SINTER_INVALID_ARGUMENT,
                                   "this object was inside a call when the process forked, so the "
                                   "child cannot use it");
            if (thread && is_interrupted(thread))
                return SINTER_CALLBACK_ERROR;
        }
    }
    self->forks_when_locked = forks;
    return SINTER_OK;
}

void context_unlock(context *self) {
    pthread_mutex_unlock(&self->lock);
}

ENTRY_POINT(release_memory) {
    if (!has_arguments(count, 0))
        return NULL;
    while (idle) {
        context *first = idle;
        idle = first->next;
        close_context(first);
    }
    return Py_NewRef(Py_None);
}

ENTRY_POINT(describe_device) {
    const char *name = has_arguments(count, 1) ? PyUnicode_AsUTF8AndSize(args[0], NULL) : NULL;
    sinter_context *ctx;
    if (!name || !open_named(name, &ctx))
        return NULL;
    PyObject *facts =
        Py_BuildValue("sssN", sinter_context_device(ctx), sinter_context_name(ctx),
                      sinter_context_reason(ctx), PyBool_FromLong(sinter_context_missed_gpu(ctx)));
    sinter_context_destroy(ctx);
    return facts;
}
