#include "bindings/python/core/libraries.h"

#include <stdlib.h>

/* From an array's class to the address of its library. */
static PyObject *by_class;
static PyObject *requires_grad, *is_neg; /* these names */

bool libraries_start(void) {
    return (by_class = PyDict_New()) &&
           (requires_grad = PyUnicode_InternFromString("requires_grad")) &&
           (is_neg = PyUnicode_InternFromString("is_neg"));
}

/* A table of another major version, or without the quick function, is of no use. */
static bool read_table(library *self) {
    PyObject *capsule = PyObject_GetAttrString(self->object, "exchange_table");
    if (capsule && PyCapsule_IsValid(capsule, DLPACK_TABLE_CAPSULE)) {
        const dlpack_table *table = PyCapsule_GetPointer(capsule, DLPACK_TABLE_CAPSULE);
        self->table = table->major == DLPACK_MAJOR && table->view_of ? table : NULL;
    }
    Py_XDECREF(capsule);
    return capsule != NULL &&
           (self->table || PyObject_SetAttrString(self->object, "exchange_table", Py_None) == 0);
}

/* The library's object lives for good, and so may what is taken from it. */
static bool read_library(PyObject *class, library *self) {
    PyObject *module = PyImport_ImportModule("sinter_linalg._libraries");
    self->object = module ? PyObject_CallMethod(module, "library_for", "O", class) : NULL;
    Py_XDECREF(module);
    PyObject *is_numpy = NULL;
    const struct {
        const char *name;
        PyObject **value;
    } attributes[] = {{"lend", &self->lend},
                      {"lend_writable", &self->lend_writable},
                      {"empty", &self->empty},
                      {"finish", &self->finish},
                      {"current_stream", &self->current_stream},
                      {"stream_address", &self->stream_address},
                      {"array_address", &self->array_address},
                      {"is_numpy", &is_numpy}};
    bool is_ok = self->object != NULL;
    for (size_t i = 0; is_ok && i < sizeof attributes / sizeof *attributes; ++i)
        is_ok = (*attributes[i].value = PyObject_GetAttrString(self->object, attributes[i].name));
    self->is_numpy = is_numpy == Py_True;
    self->has_current_stream = self->current_stream != Py_None;
    return is_ok && read_table(self);
}

static const library *add_class(PyObject *class) {
    library *self = calloc(1, sizeof *self);
    if (!self)
        return (library *)PyErr_NoMemory();
    PyObject *address = read_library(class, self) ? PyLong_FromVoidPtr(self) : NULL;
    const bool is_added = address && PyDict_SetItem(by_class, class, address) == 0;
    Py_XDECREF(address);
    if (!is_added)
        free(self);
    return is_added ? self : NULL;
}

const library *library_of(PyObject *array) {
    PyObject *class = (PyObject *)Py_TYPE(array);
    PyObject *address = PyDict_GetItem(by_class, class);
    return address ? PyLong_AsVoidPtr(address) : add_class(class);
}

/* Takes the reference. */
static bool is_false(PyObject *answer) {
    Py_XDECREF(answer);
    return answer == Py_False;
}

bool view_quickly(const library *self, PyObject *array, dlpack_view *view) {
    return self->table && is_false(PyObject_GetAttr(array, requires_grad)) &&
           is_false(PyObject_CallMethodObjArgs(array, is_neg, NULL)) &&
           self->table->view_of(array, view) == 0 && view->type.family != DLPACK_COMPLEX;
}
