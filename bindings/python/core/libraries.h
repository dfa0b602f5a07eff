/* The array libraries. What differs between them is in the classes of _libraries.py. */
#ifndef CORE_LIBRARIES_H
#define CORE_LIBRARIES_H

#include "dlpack.h"
#include "errors.h"

/* A Library's attributes, looked up once. It is never freed. */
typedef struct library {
    PyObject *object;
    PyObject *lend, *lend_writable, *current_stream, *empty, *finish; /* bound methods */
    PyObject *address_of;                                             /* a function, or None */
    const dlpack_table *table;                                        /* may be NULL */
    bool has_current_stream, is_numpy;
} library;

bool libraries_start(void);

/* NumPy for anything that does not speak DLPack. NULL after an exception. */
const library *library_of(PyObject *array);

#endif
