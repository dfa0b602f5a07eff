/* The calls of sinter/slice.h. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

/* The result is a copy of the view, which has the type `own`. */
static bool deliver(call *c, const sinter_tensor *view, element_type own, PyObject *dtype,
                    PyObject *out) {
    element_type type = own;
    sinter_tensor y;
    if (!type_from_python(dtype, &type))
        return false;
    if (type == TYPE_BOOL && own != TYPE_BOOL)
        return REFUSE("a copy cannot convert %s to bool", sinter_dtype_name(view->dtype));
    return call_result(c, out, type, view->rank, view->shape, &y) &&
           (dtype == Py_None || y.dtype == stored_as(type) || REFUSE("out and dtype differ")) &&
           RUN(c, sinter_copy(c->ctx, view, &y));
}

ENTRY_POINT(copy) {
    call c = {0};
    sinter_tensor x;
    const element_type type = has_arguments(count, 3) ? call_read(&c, args[0], "x", &x) : 0;
    return call_finish(&c, type && deliver(&c, &x, type, args[1], args[2]));
}

static bool read_entry(PyObject *entry, sinter_slice_spec *spec) {
    if (spec->count == SINTER_MAX_RANK)
        return REFUSE("the index has more than %d entries", SINTER_MAX_RANK);
    const int i = spec->count++;
    spec->step[i] = 1;
    if (entry == Py_None) {
        spec->new_axis_mask |= 1U << i;
    } else if (entry == Py_Ellipsis) {
        spec->ellipsis_mask |= 1U << i;
    } else if (PySlice_Check(entry)) {
        /* An omitted bound comes as one beyond all others, which Sinter clamps. */
        Py_ssize_t begin, end, step;
        if (PySlice_Unpack(entry, &begin, &end, &step) != 0)
            return false;
        spec->begin[i] = begin;
        spec->end[i] = end;
        spec->step[i] = step;
    } else if (PyIndex_Check(entry) && !PyBool_Check(entry)) {
        spec->shrink_mask |= 1U << i;
        spec->begin[i] = PyLong_AsLongLong(entry);
    } else {
        PyErr_Format(PyExc_TypeError,
                     "an index holds integers, slices, None and ..., but not %R: see gather",
                     entry);
    }
    return !PyErr_Occurred();
}

static bool read_index(PyObject *index, sinter_slice_spec *spec) {
    *spec = (sinter_slice_spec){0};
    if (PyUnicode_Check(index)) {
        const char *text;
        return PyArg_Parse(index, "s", &text) && succeeded(sinter_slice_parse(text, spec));
    }
    if (!PyTuple_Check(index))
        return read_entry(index, spec);
    bool is_ok = true;
    for (Py_ssize_t i = 0; is_ok && i < PyTuple_Size(index); ++i)
        is_ok = read_entry(PyTuple_GetItem(index, i), spec);
    return is_ok;
}

ENTRY_POINT(slice) {
    call c = {0};
    sinter_tensor x;
    sinter_slice_spec spec;
    const element_type type = has_arguments(count, 4) ? call_read(&c, args[0], "x", &x) : 0;
    return call_finish(&c, type && read_index(args[1], &spec) &&
                               succeeded(sinter_slice_view(&x, &spec, &x)) &&
                               deliver(&c, &x, type, args[2], args[3]));
}

static bool permute(PyObject *given, sinter_tensor *x) {
    int count = x->rank, axes[SINTER_MAX_RANK];
    for (int axis = 0; axis < x->rank; ++axis)
        axes[axis] = x->rank - 1 - axis;
    return (given == Py_None || read_axes(given, x->rank, &count, axes)) &&
           (count == x->rank || REFUSE("axes names %d of the %d axes of x", count, x->rank)) &&
           succeeded(sinter_permute_view(x, axes, x));
}

ENTRY_POINT(transpose) {
    call c = {0};
    sinter_tensor x;
    const element_type type = has_arguments(count, 4) ? call_read(&c, args[0], "x", &x) : 0;
    return call_finish(&c, type && permute(args[1], &x) && deliver(&c, &x, type, args[2], args[3]));
}

static bool gather(call *c, PyObject *const *args) {
    sinter_tensor x, indices, y;
    int one, axes[SINTER_MAX_RANK];
    const element_type type = call_read(c, args[0], "x", &x);
    if (!type || !call_read(c, args[1], "indices", &indices) ||
        !read_axes(args[2], x.rank, &one, axes) ||
        !(one == 1 || REFUSE("axis must be one integer")))
        return false;
    if (x.rank - 1 + indices.rank > SINTER_MAX_RANK)
        return REFUSE("the result would have more than %d axes", SINTER_MAX_RANK);
    int64_t shape[SINTER_MAX_RANK];
    int rank = 0;
    for (int axis = 0; axis < x.rank; ++axis) {
        for (int i = 0; axis == axes[0] && i < indices.rank; ++i)
            shape[rank++] = indices.shape[i];
        if (axis != axes[0])
            shape[rank++] = x.shape[axis];
    }
    /* Only a wait reports a bad index, which would otherwise fail some later call. */
    c->must_wait = true;
    return call_result(c, args[3], type, rank, shape, &y) &&
           RUN(c, sinter_gather(c->ctx, axes[0], &x, &indices, &y));
}

ENTRY_POINT(gather) {
    call c = {0};
    return call_finish(&c, has_arguments(count, 4) && gather(&c, args));
}
