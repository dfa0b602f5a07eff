/* Memory for the results of a library that cannot lend writable arrays, such as JAX. The library
   takes it over through DLPack, and may end that loan on any thread, with or without the GIL. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <stdatomic.h>
#include <stdlib.h>

#define BUFFER_CAPSULE "sinter_linalg.buffer"

typedef struct buffer {
    atomic_int holders;
    context *home;
    sinter_tensor tensor;
    element_type type;
} buffer;

static void let_go(buffer *self) {
    if (atomic_fetch_sub(&self->holders, 1) > 1)
        return;
    if (context_lock(self->home, NULL) == SINTER_OK) {
        (void)sinter_tensor_free(self->home->ctx, &self->tensor);
        context_unlock(self->home);
    }
    free(self);
}

static void drop_handle(PyObject *capsule) {
    let_go(PyCapsule_GetPointer(capsule, BUFFER_CAPSULE));
}

static bool read_shape(PyObject *tuple, int *rank, int64_t shape[SINTER_MAX_RANK]) {
    const Py_ssize_t length = PyTuple_Size(tuple);
    if (length > SINTER_MAX_RANK)
        return REFUSE("the shape has %zd axes, but the most is %d", length, SINTER_MAX_RANK);
    for (*rank = 0; *rank < length; ++*rank)
        shape[*rank] = PyLong_AsLongLong(PyTuple_GetItem(tuple, *rank));
    return !PyErr_Occurred();
}

/* On CUDA's default stream, where the calls of such a library run. */
ENTRY_POINT(create_buffer) {
    call c = {0};
    int rank = 0;
    int64_t shape[SINTER_MAX_RANK];
    element_type type = 0;
    context *home;
    if (!has_arguments(count, 3) || !read_shape(args[0], &rank, shape) ||
        !type_from_python(args[1], &type) || !read_int(args[2], &c.place.gpu) ||
        !(home = context_shared(c.place.gpu)))
        return NULL;
    buffer *self = malloc(sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    *self = (buffer){.holders = 1, .home = home, .type = type};
    if (!RUN_ON(&c, home,
                sinter_tensor_alloc(c.ctx, stored_as(type), rank, shape, &self->tensor))) {
        free(self);
        return NULL;
    }
    PyObject *handle = PyCapsule_New(self, BUFFER_CAPSULE, drop_handle);
    if (!handle)
        let_go(self);
    return handle;
}

static void end_loan(dlpack_loan *loan) {
    let_go(loan->lender);
    free(loan);
}

static void end_old_loan(dlpack_old_loan *loan) {
    let_go(loan->lender);
    free(loan);
}

/* A borrower renames the capsule, and then ends the loan itself. */
static void end_unclaimed_loan(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, DLPACK_CAPSULE))
        end_loan(PyCapsule_GetPointer(capsule, DLPACK_CAPSULE));
    else if (PyCapsule_IsValid(capsule, DLPACK_OLD_CAPSULE))
        end_old_loan(PyCapsule_GetPointer(capsule, DLPACK_OLD_CAPSULE));
}

static dlpack_view view_of(buffer *self) {
    const int gpu = self->home->device.gpu;
    return (dlpack_view){.data = self->tensor.data,
                         .device_kind = gpu == ON_HOST ? DLPACK_CPU : DLPACK_CUDA,
                         .device_index = gpu == ON_HOST ? 0 : gpu,
                         .rank = self->tensor.rank,
                         .type = type_to_dlpack(self->type),
                         .shape = self->tensor.shape,
                         .strides = self->tensor.strides};
}

ENTRY_POINT(lend_buffer) {
    buffer *self = has_arguments(count, 2) ? PyCapsule_GetPointer(args[0], BUFFER_CAPSULE) : NULL;
    if (!self)
        return NULL;
    const bool is_versioned = args[1] == Py_True;
    void *loan = malloc(is_versioned ? sizeof(dlpack_loan) : sizeof(dlpack_old_loan));
    if (!loan)
        return PyErr_NoMemory();
    if (is_versioned)
        *(dlpack_loan *)loan = (dlpack_loan){DLPACK_MAJOR, 0, self, end_loan, 0, view_of(self)};
    else
        *(dlpack_old_loan *)loan = (dlpack_old_loan){view_of(self), self, end_old_loan};
    PyObject *capsule =
        PyCapsule_New(loan, is_versioned ? DLPACK_CAPSULE : DLPACK_OLD_CAPSULE, end_unclaimed_loan);
    if (capsule)
        atomic_fetch_add(&self->holders, 1);
    else
        free(loan);
    return capsule;
}
