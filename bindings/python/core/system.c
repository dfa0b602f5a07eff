#include "bindings/python/core/system.h"

#include "bindings/python/core/module.h"

#include <stdlib.h>

#define SYSTEM_CAPSULE "sinter_linalg.system"

linear_system *system_from(PyObject *handle) {
    linear_system *self = PyCapsule_GetPointer(handle, SYSTEM_CAPSULE);
    if (!self || self->running_thread != PyThread_get_thread_ident())
        return self;
    raise_invalid_argument(
        "a callback must not use the solver or the preconditioner that calls it");
    return NULL;
}

bool system_reaches(const linear_system *self, const call *c) {
    const device_text there = device_name((device){c->place.gpu, 0});
    return c->place.gpu == ON_HOST || !is_remote(self, c) ||
           REFUSE("%s is on %s, but the set-up is on %s: give it device=\"%s\"",
                  c->place.first_name, there.text, device_name(self->home->device).text,
                  there.text);
}

void system_listen(linear_system *self, callbacks *own) {
    self->callbacks = own;
    self->running_thread = own ? PyThread_get_thread_ident() : 0;
}

sinter_status system_stage(const linear_system *self, const call *c, const sinter_tensor *array,
                           bool is_read, sinter_tensor *staged) {
    *staged = *array;
    if (!is_remote(self, c))
        return SINTER_OK;
    staged->data = NULL;
    sinter_context *ctx = self->home->ctx;
    const sinter_status status =
        sinter_tensor_alloc(ctx, array->dtype, array->rank, array->shape, staged);
    return status == SINTER_OK && is_read ? sinter_upload(ctx, array->data, staged) : status;
}

void system_unstage(const linear_system *self, const call *c, sinter_tensor *staged) {
    if (is_remote(self, c) && staged->data)
        (void)sinter_tensor_free(self->home->ctx, staged);
}

static void free_system(linear_system *self) {
    PyThreadState *thread = PyEval_SaveThread();
    /* A preconditioner's work may still be reading arrays that their library will reuse. */
    if (self->precond && self->wraps)
        (void)sinter_synchronize(self->home->ctx);
    sinter_solver_destroy(self->solver);
    sinter_precond_destroy(self->precond);
    sinter_csr_destroy(self->matrix);
    PyEval_RestoreThread(thread);
    holdings_drop(&self->arrays);
    if (self->home)
        context_retire(self->home);
    free(self);
}

static void drop_system(PyObject *capsule) {
    free_system(PyCapsule_GetPointer(capsule, SYSTEM_CAPSULE));
}

PyObject *system_create_empty(linear_system **self) {
    *self = calloc(1, sizeof **self);
    PyObject *handle = *self ? PyCapsule_New(*self, SYSTEM_CAPSULE, drop_system) : PyErr_NoMemory();
    if (!handle)
        free(*self);
    return handle;
}

static sinter_status follow(linear_system *self, callbacks *own, const sinter_tensor *values) {
    sinter_context *ctx = self->home->ctx;
    sinter_status status = !self->wraps ? sinter_csr_update(ctx, self->matrix, values->data)
                           : is_remote(self, own->outer)
                               ? sinter_upload(ctx, values->data, &self->values)
                               : sinter_copy(ctx, values, &self->values);
    system_listen(self, own);
    if (status == SINTER_OK)
        status = self->solver ? sinter_solver_refresh(ctx, self->solver)
                              : sinter_precond_refresh(ctx, self->precond);
    system_listen(self, NULL);
    return status;
}

/* It writes to the arrays that the matrix wraps, so those must be the package's own. */
ENTRY_POINT(update_system) {
    linear_system *self = has_arguments(count, 3) ? system_from(args[0]) : NULL;
    if (!self)
        return NULL;
    call c = {.must_wait = true};
    callbacks own = {.outer = &c, .progress = args[2]};
    sinter_tensor values;
    const bool is_ok = call_read(&c, args[1], "the array of values", &values) &&
                       system_reaches(self, &c) &&
                       require_shape("the array of values", &values, 1, &self->entries) &&
                       call_make_dense(&c, &values, self->dtype) &&
                       RUN_ON(&c, self->home, follow(self, &own, &values));
    call_drop(&c);
    return is_ok ? Py_NewRef(Py_None) : NULL;
}
