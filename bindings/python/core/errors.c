#include "bindings/python/core/errors.h"

/* Takes the reference to `message`, which is NULL after an earlier failure. */
static bool raise_error(sinter_status status, PyObject *message) {
    PyObject *module = message ? PyImport_ImportModule("sinter_linalg._errors") : NULL;
    PyObject *type =
        module ? PyObject_CallMethod(module, "class_for", "s", sinter_status_name(status)) : NULL;
    if (type)
        PyErr_SetObject(type, message);
    Py_XDECREF(type);
    Py_XDECREF(module);
    Py_XDECREF(message);
    return false;
}

bool succeeded(sinter_status status) {
    return status == SINTER_OK ||
           raise_error(status, PyUnicode_FromFormat("%s", sinter_last_error()));
}

void raise_invalid_argument(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PyObject *message = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    raise_error(SINTER_INVALID_ARGUMENT, message);
}

bool has_arguments(Py_ssize_t count, Py_ssize_t wanted) {
    if (count != wanted)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, but got %zd", wanted, count);
    return count == wanted;
}
