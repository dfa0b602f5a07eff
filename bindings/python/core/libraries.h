/* The array libraries. What differs between them is in the classes of _libraries.py. */
#ifndef BINDINGS_PYTHON_LIBRARIES_H
#define BINDINGS_PYTHON_LIBRARIES_H

#include "bindings/python/core/dlpack.h"
#include "bindings/python/core/errors.h"

/* A Library's attributes, looked up once. It is never freed. */
typedef struct library {
    PyObject *object;
    PyObject *lend, *lend_writable, *empty, *finish;           /* bound methods */
    PyObject *current_stream, *stream_address, *array_address; /* functions, or None */
    const dlpack_table *table;                                 /* may be NULL */
    bool has_current_stream, is_numpy;
} library;

bool libraries_start(void);

/* NumPy for anything that does not speak DLPack. NULL after an exception. */
const library *library_of(PyObject *array);

/* Whether this is a real tensor of PyTorch, which needs no gradient and is not lazily negated. Its
   table alone then gives its view, sooner than `lend` would. A false may come with an exception. */
bool view_quickly(const library *self, PyObject *array, dlpack_view *view);

#endif
