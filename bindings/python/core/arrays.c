/* From Python's arrays to Sinter's views, through DLPack. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

/* A capsule is not consumed but held, so its own destructor ends the loan. A library with a table
   lends the array itself. */
static bool open_loan(const library *lender, PyObject *loan, dlpack_view *view, bool *is_writable) {
    *is_writable = true;
    if (lender->table && !PyCapsule_CheckExact(loan))
        return lender->table->view_of(loan, view) == 0;
    if (PyCapsule_IsValid(loan, DLPACK_OLD_CAPSULE)) {
        *view = ((dlpack_old_loan *)PyCapsule_GetPointer(loan, DLPACK_OLD_CAPSULE))->view;
        *is_writable = lender->has_current_stream; /* PyTorch and CuPy have no read-only arrays */
        return true;
    }
    const dlpack_loan *lent = PyCapsule_GetPointer(loan, DLPACK_CAPSULE);
    if (!lent)
        return false;
    if (lent->major != DLPACK_MAJOR) {
        PyErr_Format(PyExc_BufferError, "Sinter knows version 1 of DLPack, not %u", lent->major);
        return false;
    }
    *view = lent->view;
    *is_writable = !(lent->flags & (DLPACK_IS_READ_ONLY | DLPACK_IS_A_COPY));
    return true;
}

static void *first_element(const dlpack_view *view) {
    return view->data ? (char *)view->data + view->byte_offset : NULL;
}

/* CuPy divides a negative stride in bytes by the element's size as an unsigned number. Multiplying
   it back undoes that, and leaves a right stride as it is. */
static int64_t signed_stride(int64_t stride, dlpack_type type) {
    const int64_t bytes = type.bits / 8;
    return stride < INT64_MAX / bytes ? stride
                                      : (int64_t)((uint64_t)stride * (uint64_t)bytes) / bytes;
}

static element_type translate(const dlpack_view *from, const char *name, sinter_tensor *to) {
    const element_type type = type_from_dlpack(from->type);
    if (!type) {
        PyErr_Format(PyExc_TypeError,
                     "%s has a type that Sinter lacks: DLPack's code %d in %d bits", name,
                     from->type.family, from->type.bits);
        return 0;
    }
    if (from->rank > SINTER_MAX_RANK)
        return REFUSE("%s has %d axes, but the most is %d", name, from->rank, SINTER_MAX_RANK);
    to->data = first_element(from);
    to->dtype = stored_as(type);
    to->rank = from->rank;
    uint64_t dense_stride = 1;
    for (int axis = from->rank - 1; axis >= 0; --axis) {
        to->shape[axis] = from->shape[axis];
        to->strides[axis] =
            from->strides ? signed_stride(from->strides[axis], from->type) : (int64_t)dense_stride;
        dense_stride *= (uint64_t)from->shape[axis];
    }
    return type;
}

static bool find_gpu(const dlpack_view *view, const char *name, int *gpu) {
    const int kind = view->device_kind;
    *gpu = kind == DLPACK_CUDA || kind == DLPACK_MANAGED ? view->device_index : ON_HOST;
    return *gpu != ON_HOST || kind == DLPACK_CPU || kind == DLPACK_PINNED ||
           REFUSE("%s is on a device of DLPack's type %d, which is not the CPU or a CUDA GPU", name,
                  kind);
}

static bool ask_address(PyObject *function, PyObject *object, void **address) {
    PyObject *number = PyObject_CallFunctionObjArgs(function, object, NULL);
    *address = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    return !PyErr_Occurred();
}

/* A library without a current stream has ordered its work before CUDA's default stream. */
static bool find_stream(call *self) {
    place *own = &self->place;
    if (own->gpu == ON_HOST || !own->library->has_current_stream)
        return true;
    if (own->library->table)
        return own->library->table->current_stream(DLPACK_CUDA, own->gpu, &own->stream) == 0;
    PyObject *gpu = PyLong_FromLong(own->gpu);
    own->stream_owner =
        gpu ? call_hold(self, PyObject_CallFunctionObjArgs(own->library->current_stream, gpu, NULL))
            : NULL;
    Py_XDECREF(gpu);
    return own->stream_owner &&
           ask_address(own->library->stream_address, own->stream_owner, &own->stream);
}

static bool is_guest(const call *self, const library *lender) {
    return self->place.library && self->place.library->object != lender->object;
}

static bool join(call *self, const library *lender, PyObject *array, const char *name, int gpu) {
    place *own = &self->place;
    self->must_wait |= gpu != ON_HOST && (!lender->has_current_stream || is_guest(self, lender));
    if (!own->library) {
        *own = (place){.library = lender, .first = array, .first_name = name, .gpu = gpu};
        return find_stream(self);
    }
    return gpu == own->gpu ||
           REFUSE("%s is on %s, but %s is on %s", name, device_name((device){gpu, 0}).text,
                  own->first_name, device_name((device){own->gpu, 0}).text);
}

/* The stream that a guest must order its work before, as DLPack numbers it. None for others. */
static PyObject *stream_for(call *self, const library *lender) {
    if (!is_guest(self, lender) || self->place.gpu == ON_HOST)
        return Py_None;
    void *stream = self->place.stream;
    return call_hold(self, stream ? PyLong_FromVoidPtr(stream) : PyLong_FromLong(1));
}

static element_type borrow(call *self, PyObject *array, const char *name, bool writes,
                           sinter_tensor *view) {
    const library *lender = library_of(array);
    PyObject *stream = lender ? stream_for(self, lender) : NULL;
    if (!stream)
        return 0;
    dlpack_view lent;
    bool is_writable = true;
    if (!writes && stream == Py_None && view_quickly(lender, array, &lent)) {
        if (!call_hold(self, Py_NewRef(array)))
            return 0;
    } else {
        PyObject *lend = writes ? lender->lend_writable : lender->lend;
        PyObject *loan =
            PyErr_Occurred() ? NULL : PyObject_CallFunctionObjArgs(lend, array, stream, NULL);
        if (!loan || !call_hold(self, loan) || !open_loan(lender, loan, &lent, &is_writable))
            return 0;
    }
    int gpu;
    if (!find_gpu(&lent, name, &gpu))
        return 0;
    if (writes && !is_writable)
        return REFUSE("%s is read-only", name);
    const element_type type = translate(&lent, name, view);
    return type && join(self, lender, array, name, gpu) ? type : 0;
}

element_type call_read(call *self, PyObject *array, const char *name, sinter_tensor *view) {
    return borrow(self, array, name, false, view);
}

bool call_read_optional(call *self, PyObject *array, const char *name, sinter_tensor *view,
                        const sinter_tensor **pointer) {
    *pointer = array == Py_None ? NULL : view;
    return array == Py_None || call_read(self, array, name, view);
}

element_type call_write(call *self, PyObject *out, sinter_tensor *view) {
    return borrow(self, out, "out", true, view);
}

static PyObject *new_array(call *self, element_type type, int rank, const int64_t *shape) {
    const place *own = &self->place;
    PyObject *extents = shape_to_python(rank, shape);
    PyObject *number = PyLong_FromUnsignedLong(type), *gpu = PyLong_FromLong(own->gpu);
    PyObject *array = extents && number && gpu
                          ? PyObject_CallFunctionObjArgs(own->library->empty, own->first, extents,
                                                         number, gpu, NULL)
                          : NULL;
    Py_XDECREF(extents);
    Py_XDECREF(number);
    Py_XDECREF(gpu);
    return call_hold(self, array);
}

/* Of a new array only the address is unknown, and a library may have a quicker way to that. */
static bool find_address(call *self, PyObject *array, void **address) {
    const library *own = self->place.library;
    if (own->array_address != Py_None)
        return ask_address(own->array_address, array, address);
    PyObject *loan =
        own->table ? array
                   : call_hold(self, PyObject_CallFunctionObjArgs(own->lend, array, Py_None, NULL));
    dlpack_view lent;
    if (!loan || !open_loan(own, loan, &lent, &(bool){false}))
        return false;
    *address = first_element(&lent);
    return true;
}

PyObject *call_allocate(call *self, element_type type, int rank, const int64_t *shape,
                        sinter_tensor *view) {
    dlpack_view dense = {.rank = rank, .type = type_to_dlpack(type), .shape = (int64_t *)shape};
    PyObject *array = new_array(self, type, rank, shape);
    return array && find_address(self, array, &dense.data) && translate(&dense, "the result", view)
               ? array
               : NULL;
}

ENTRY_POINT(describe_array) {
    call c = {0};
    sinter_tensor x;
    const element_type type = has_arguments(count, 1) ? call_read(&c, args[0], "an array", &x) : 0;
    PyObject *facts =
        type ? Py_BuildValue("INi", type, shape_to_python(x.rank, x.shape), c.place.gpu) : NULL;
    call_drop(&c);
    return facts;
}
