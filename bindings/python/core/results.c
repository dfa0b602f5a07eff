/* What a call returns. */
#include "bindings/python/core/call.h"

PyObject *shape_to_python(int rank, const int64_t *shape) {
    PyObject *tuple = PyTuple_New(rank);
    for (int axis = 0; tuple && axis < rank; ++axis) {
        PyObject *extent = PyLong_FromLongLong(shape[axis]);
        if (!extent || PyTuple_SetItem(tuple, axis, extent) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

bool has_shape(const sinter_tensor *view, int rank, const int64_t *shape) {
    bool is_same = view->rank == rank;
    for (int axis = 0; is_same && axis < rank; ++axis)
        is_same = view->shape[axis] == shape[axis];
    return is_same;
}

bool require_shape(const char *name, const sinter_tensor *view, int rank, const int64_t *shape) {
    if (has_shape(view, rank, shape))
        return true;
    PyObject *found = shape_to_python(view->rank, view->shape);
    PyObject *wanted = found ? shape_to_python(rank, shape) : NULL;
    if (wanted)
        raise_invalid_argument("%s has the shape %R, but must have %R", name, found, wanted);
    Py_XDECREF(found);
    Py_XDECREF(wanted);
    return false;
}

bool split_outputs(PyObject *out, int count, PyObject *outs[]) {
    const bool is_tuple = PyTuple_Check(out);
    const Py_ssize_t given = is_tuple ? PyTuple_Size(out) : 1;
    for (int i = 0; i < count; ++i)
        outs[i] = i >= given ? Py_None : is_tuple ? PyTuple_GetItem(out, i) : out;
    return given <= count ||
           REFUSE("out has %zd entries, but the call has %d results", given, count);
}

void call_add_result(call *self, PyObject *array, bool is_new) {
    self->results[self->result_count].array = array;
    self->results[self->result_count++].is_new = is_new;
}

bool call_result(call *self, PyObject *out, element_type type, int rank, const int64_t *shape,
                 sinter_tensor *view) {
    if (out == Py_None) {
        PyObject *array = call_allocate(self, type, rank, shape, view);
        call_add_result(self, array, true);
        return array != NULL;
    }
    call_add_result(self, out, false);
    const element_type found = call_write(self, out, view);
    if (found == TYPE_BOOL && type != TYPE_BOOL)
        return REFUSE("out is boolean, but the result is %s", sinter_dtype_name(stored_as(type)));
    return found && require_shape("out", view, rank, shape);
}

static PyObject *finished(const call *self, int i) {
    PyObject *array = self->results[i].array;
    if (!self->results[i].is_new || self->place.library->has_current_stream)
        return Py_NewRef(array);
    return PyObject_CallFunctionObjArgs(self->place.library->finish, self->place.first, array,
                                        NULL);
}

static PyObject *all_finished(const call *self) {
    if (self->result_count == 1)
        return finished(self, 0);
    PyObject *tuple = PyTuple_New(self->result_count);
    for (int i = 0; tuple && i < self->result_count; ++i) {
        PyObject *array = finished(self, i);
        if (!array || PyTuple_SetItem(tuple, i, array) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *call_finish(call *self, bool is_ok) {
    PyObject *result = is_ok ? all_finished(self) : NULL;
    call_drop(self);
    return result;
}
