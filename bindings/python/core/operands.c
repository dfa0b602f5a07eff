/* Inputs in the form that Sinter takes: converted copies, scalars, numbers and axes. */
#include "bindings/python/core/call.h"

bool call_assign(call *self, const sinter_tensor *from, sinter_tensor *to) {
    sinter_tensor repeated;
    return succeeded(sinter_broadcast_view(from, to->rank, to->shape, &repeated)) &&
           RUN(self, sinter_copy(self->ctx, &repeated, to));
}

static bool replace_by_copy(call *self, sinter_tensor *view, element_type type) {
    const sinter_tensor original = *view;
    return call_allocate(self, type, original.rank, original.shape, view) &&
           RUN(self, sinter_copy(self->ctx, &original, view));
}

bool call_convert(call *self, sinter_tensor *view, element_type type) {
    return view->dtype == stored_as(type) || replace_by_copy(self, view, type);
}

static bool is_dense(const sinter_tensor *view) {
    uint64_t stride = 1;
    for (int axis = view->rank - 1; axis >= 0; --axis) {
        if (view->shape[axis] > 1 && view->strides[axis] != (int64_t)stride)
            return false;
        stride *= (uint64_t)view->shape[axis];
    }
    return true;
}

bool call_make_dense(call *self, sinter_tensor *view, element_type type) {
    return is_dense(view) ? call_convert(self, view, type) : replace_by_copy(self, view, type);
}

element_type call_read_floating(call *self, PyObject *array, const char *name,
                                sinter_tensor *view) {
    const element_type type = call_read(self, array, name, view);
    if (!type || is_floating(type))
        return type;
    return call_convert(self, view, SINTER_F64) ? SINTER_F64 : 0;
}

static bool read_host_scalar(PyObject *value, promotion *types, sinter_scalar *scalar) {
    if (!PyNumber_Check(value)) {
        PyErr_Format(PyExc_TypeError, "a scalar must be a number, but is %R", value);
        return false;
    }
    PyObject *number = PyObject_CallFunctionObjArgs((PyObject *)&PyComplex_Type, value, NULL);
    if (!number)
        return false;
    const double re = PyComplex_RealAsDouble(number), im = PyComplex_ImagAsDouble(number);
    Py_DECREF(number);
    if (im != 0 || PyComplex_Check(value))
        promotion_add(types, SINTER_C64);
    *scalar = im != 0 ? sinter_complex(re, im) : sinter_real(re);
    return true;
}

static bool read_device_scalar(call *self, PyObject *value, promotion *types,
                               sinter_scalar *scalar) {
    sinter_tensor view;
    const element_type type = call_read(self, value, "a scalar", &view);
    if (!type || !require_shape("a scalar", &view, 0, NULL) ||
        !call_convert(self, &view, is_complex(type) ? SINTER_C128 : SINTER_F64))
        return false;
    if (is_complex(type))
        promotion_add(types, SINTER_C64);
    *scalar = is_complex(type) ? sinter_complex_at(view.data) : sinter_real_at(view.data);
    return true;
}

bool call_read_scalar(call *self, PyObject *value, promotion *types, sinter_scalar *scalar) {
    if (PyFloat_Check(value) || PyLong_Check(value)) {
        *scalar = sinter_real(PyFloat_AsDouble(value));
        return !PyErr_Occurred();
    }
    const library *owner = library_of(value);
    if (!owner)
        return false;
    return owner->is_numpy || self->place.gpu == ON_HOST
               ? read_host_scalar(value, types, scalar)
               : read_device_scalar(self, value, types, scalar);
}

bool read_int(PyObject *number, int *value) {
    const long wide = PyLong_AsLong(number);
    *value = (int)wide;
    return !PyErr_Occurred() && (*value == wide || REFUSE("%ld does not fit in 32 bits", wide));
}

bool read_double(PyObject *number, double *value) {
    *value = PyFloat_AsDouble(number);
    return !PyErr_Occurred();
}

static bool add_axis(PyObject *number, int rank, int *count, int axes[SINTER_MAX_RANK]) {
    int axis;
    if (!read_int(number, &axis))
        return false;
    if (axis < -rank || axis >= rank)
        return REFUSE("axis %d is out of range for an array of %d axes", axis, rank);
    axis += axis < 0 ? rank : 0;
    for (int i = 0; i < *count; ++i)
        if (axes[i] == axis)
            return REFUSE("axis %d is named twice", axis);
    axes[(*count)++] = axis;
    return true;
}

bool read_axes(PyObject *given, int rank, int *count, int axes[SINTER_MAX_RANK]) {
    *count = 0;
    if (!PyTuple_Check(given) && !PyList_Check(given))
        return add_axis(given, rank, count, axes);
    PyObject *all = PySequence_Tuple(given);
    bool is_ok = all != NULL;
    for (Py_ssize_t i = 0; is_ok && i < PyTuple_Size(all); ++i)
        is_ok = add_axis(PyTuple_GetItem(all, i), rank, count, axes);
    Py_XDECREF(all);
    return is_ok;
}
