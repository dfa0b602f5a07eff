/* Sinter's callbacks, which take the GIL to run Python's. They come on the thread of the call, so
   an exception simply stays set until call_end finds it. */
#include "bindings/python/core/system.h"

#include <math.h>
#include <time.h>

static const double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1;

/* Returns false if the solve must end. Either way, leave_python follows. */
static bool enter_python(callbacks *own) {
    PyEval_RestoreThread(own->outer->thread);
    return !own->has_raised && PyErr_CheckSignals() == 0;
}

static int leave_python(callbacks *own, bool goes_on) {
    own->has_raised = PyErr_Occurred() != NULL;
    PyEval_SaveThread();
    return !goes_on;
}

/* The function gets a copy, since it may keep or change its argument. */
static PyObject *argument_for(const linear_system *self, call *c, const sinter_tensor *x) {
    sinter_tensor copy;
    PyObject *array = call_allocate(c, x->dtype, 1, x->shape, &copy);
    if (!array || !RUN_ON(c, self->home,
                          is_remote(self, c) ? sinter_download(c->ctx, x, copy.data)
                                             : sinter_copy(c->ctx, x, &copy)))
        return NULL;
    return call_hold(
        c, PyObject_CallFunctionObjArgs(c->place.library->finish, c->place.first, array, NULL));
}

static bool take_product(const linear_system *self, call *c, PyObject *array, const char *name,
                         sinter_tensor *y) {
    sinter_tensor product;
    if (!call_read(c, array, name, &product))
        return false;
    if (product.rank == 2 && product.shape[1] == 1)
        product.rank = 1;
    if (!require_shape(name, &product, 1, y->shape))
        return false;
    if (is_complex(product.dtype) && !is_complex(y->dtype))
        return REFUSE("%s is complex, but the system is real: make b complex", name);
    if (!is_remote(self, c))
        return RUN_ON(c, self->home, sinter_copy(c->ctx, &product, y));
    return call_make_dense(c, &product, y->dtype) &&
           RUN_ON(c, self->home, sinter_upload(c->ctx, product.data, y));
}

static int apply(linear_system *self, PyObject *function, const char *name, const sinter_tensor *x,
                 sinter_tensor *y) {
    callbacks *own = self->callbacks;
    call c = {.place = own->outer->place};
    c.must_wait = c.place.gpu != ON_HOST && !c.place.library->has_current_stream;
    PyObject *argument = enter_python(own) ? argument_for(self, &c, x) : NULL;
    PyObject *product =
        argument ? call_hold(&c, PyObject_CallFunctionObjArgs(function, argument, NULL)) : NULL;
    const bool is_ok = product && take_product(self, &c, product, name, y);
    call_drop(&c);
    return leave_python(own, is_ok);
}

int call_operator(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    linear_system *self = user;
    (void)stream; /* it is the call's own */
    return apply(self, self->callbacks->apply, "the result of A", x, y);
}

int call_preconditioner(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    linear_system *self = user;
    (void)stream;
    return apply(self, self->callbacks->precondition, "the result of M", x, y);
}

int call_progress(void *user, const char *stage, double fraction) {
    callbacks *own = ((linear_system *)user)->callbacks;
    bool goes_on = enter_python(own);
    if (goes_on && own->progress != Py_None) {
        PyObject *answer = PyObject_CallFunction(own->progress, "sd", stage, fraction);
        goes_on = answer != NULL;
        Py_XDECREF(answer);
    }
    return leave_python(own, goes_on);
}

/* Taking the GIL from a busy thread takes milliseconds, so signals are checked by the clock. */
static bool is_time_for_signals(callbacks *own) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now < own->next_signal_check)
        return false;
    own->next_signal_check = now + SECONDS_BETWEEN_SIGNAL_CHECKS;
    return true;
}

int call_monitor(void *user, int64_t iterations, double relative_residual) {
    callbacks *own = ((linear_system *)user)->callbacks;
    const bool is_due = own->monitor != Py_None && iterations % own->monitor_every == 0 &&
                        iterations != own->last_monitored;
    if (!is_due && !is_time_for_signals(own))
        return 0;
    bool goes_on = enter_python(own);
    if (goes_on && is_due) {
        own->last_monitored = iterations;
        PyObject *answer =
            PyObject_CallFunction(own->monitor, "Ld", (long long)iterations, relative_residual);
        goes_on = answer && PyObject_IsTrue(answer) == 0;
        Py_XDECREF(answer);
    }
    return leave_python(own, goes_on);
}

/* On a GPU each call of the monitor is a wait, so it comes after about 20 ms of plain iterations.
   With multigrid that is still a fraction of a second. Factors can take much longer. */
static int64_t iterations_between_signal_checks(const linear_system *self) {
    enum { MOST = 256, VECTORS_MOVED = 10, SLOWNESS_OF_FACTORS = 16 };
    const double bytes_in_20_ms = self->home->device.gpu == ON_HOST ? 2e8 : 2e10;
    const double bytes = (double)(2 * self->entries + VECTORS_MOVED * self->rows + 1) *
                         (double)sinter_dtype_size(self->dtype);
    sinter_solver_info info = SINTER_SOLVER_INFO_INIT;
    (void)sinter_solver_get_info(self->solver, &info);
    const bool has_factors = info.preconditioner >= SINTER_PRECONDITIONER_ILU;
    return 1 +
           (int64_t)fmin(bytes_in_20_ms / bytes, MOST) / (has_factors ? SLOWNESS_OF_FACTORS : 1);
}

int64_t monitor_interval(const linear_system *self, const callbacks *own) {
    int64_t interval = iterations_between_signal_checks(self);
    while (own->monitor != Py_None && own->monitor_every % interval != 0)
        --interval;
    return interval;
}
