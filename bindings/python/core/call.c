#include "bindings/python/core/call.h"

PyObject *call_hold(call *self, PyObject *object) {
    holdings *own = &self->held;
    if (object && own->count < FIRST_HOLDINGS)
        return own->first[own->count++] = object;
    if (object && !own->rest)
        own->rest = PyList_New(0);
    const bool is_held = object && own->rest && PyList_Append(own->rest, object) == 0;
    Py_XDECREF(object);
    return is_held ? object : NULL;
}

/* The end of a loan runs its library's code, which must not meet an exception under way. */
void holdings_drop(holdings *self) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    while (self->count > 0)
        Py_DECREF(self->first[--self->count]);
    Py_CLEAR(self->rest);
    PyErr_Restore(type, value, traceback);
}

/* The context's stream must outlive its use there, so the context keeps the stream's owner. Without
   the GIL the two references can only trade places, and call_end drops the loose one. */
static sinter_status enter(call *self) {
    context *own = self->running_on;
    sinter_status status = context_lock(own, self->thread);
    self->has_locked = status == SINTER_OK;
    if (status != SINTER_OK || sinter_get_stream(own->ctx) == self->place.stream)
        return status;
    status = sinter_set_stream(own->ctx, self->place.stream);
    if (status == SINTER_OK) {
        self->loose_owner = own->stream_owner;
        own->stream_owner = self->place.stream_owner;
    }
    return status;
}

bool call_begin(call *self, context *own) {
    self->has_borrowed = !own;
    self->running_on = own ? own : context_borrow((device){self->place.gpu, 0}, self->place.stream);
    if (!self->running_on)
        return false;
    self->ctx = self->running_on->ctx;
    self->loose_owner = Py_XNewRef(self->place.stream_owner);
    self->thread = PyEval_SaveThread();
    self->entry = enter(self);
    return true;
}

bool call_end(call *self, sinter_status status) {
    if (self->must_wait && self->entry == SINTER_OK) {
        const sinter_status waited = sinter_synchronize(self->ctx);
        status = waited == SINTER_OK ? status : waited;
    }
    /* Before the GIL is taken: a finalizer that has it may be waiting for this lock. */
    if (self->has_locked)
        context_unlock(self->running_on);
    PyEval_RestoreThread(self->thread);
    if (self->has_borrowed)
        context_return(self->running_on);
    /* A callback's exception stays as it is. */
    const bool is_ok = !PyErr_Occurred() && succeeded(status);
    Py_CLEAR(self->loose_owner);
    return is_ok;
}
