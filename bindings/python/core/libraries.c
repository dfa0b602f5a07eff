#include "libraries.h"

#include <stdlib.h>

/* From an array's class to the address of its library. */
static PyObject *by_class;

bool libraries_start(void) {
    by_class = PyDict_New();
    return by_class != NULL;
}

static bool read_flag(PyObject *object, const char *name, bool *flag) {
    PyObject *value = PyObject_GetAttrString(object, name);
    *flag = value == Py_True;
    Py_XDECREF(value);
    return value != NULL;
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

static bool read_library(PyObject *class, library *self) {
    PyObject *module = PyImport_ImportModule("sinter_linalg._libraries");
    self->object = module ? PyObject_CallMethod(module, "library_for", "O", class) : NULL;
    Py_XDECREF(module);
    return self->object && (self->lend = PyObject_GetAttrString(self->object, "lend")) &&
           (self->lend_writable = PyObject_GetAttrString(self->object, "lend_writable")) &&
           (self->current_stream = PyObject_GetAttrString(self->object, "current_stream")) &&
           (self->empty = PyObject_GetAttrString(self->object, "empty")) &&
           (self->finish = PyObject_GetAttrString(self->object, "finish")) &&
           (self->address_of = PyObject_GetAttrString(self->object, "address_of")) &&
           read_flag(self->object, "has_current_stream", &self->has_current_stream) &&
           read_flag(self->object, "is_numpy", &self->is_numpy) && read_table(self);
}

static const library *add_class(PyObject *class) {
    library *self = calloc(1, sizeof *self);
    if (!self)
        return (library *)PyErr_NoMemory();
    PyObject *address = read_library(class, self) ? PyLong_FromVoidPtr(self) : NULL;
    const bool is_added = address && PyDict_SetItem(by_class, class, address) == 0;
    Py_XDECREF(address);
    if (is_added)
        return self;
    PyObject *const held[] = {self->object, self->lend,   self->lend_writable, self->current_stream,
                              self->empty,  self->finish, self->address_of};
    for (size_t i = 0; i < sizeof held / sizeof(PyObject *); ++i)
        Py_XDECREF(held[i]);
    free(self);
    return NULL;
}

const library *library_of(PyObject *array) {
    PyObject *class = (PyObject *)Py_TYPE(array);
    PyObject *address = PyDict_GetItem(by_class, class);
    return address ? PyLong_AsVoidPtr(address) : add_class(class);
}
