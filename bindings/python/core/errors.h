/* Sinter's failures as Python's exceptions. Each function returns false once it has raised one. */
#ifndef BINDINGS_PYTHON_ERRORS_H
#define BINDINGS_PYTHON_ERRORS_H

#include <Python.h>

#include <sinter/sinter.h>

#include <stdbool.h>

/* Raises the exception for a status other than SINTER_OK, with this thread's latest message. */
bool succeeded(sinter_status status);

/* Raises InvalidArgument. The format is that of PyUnicode_FromFormat. */
void raise_invalid_argument(const char *format, ...);
#define REFUSE(...) (raise_invalid_argument(__VA_ARGS__), false)

/* Whether an entry point of the module got as many arguments as it takes. */
bool has_arguments(Py_ssize_t count, Py_ssize_t wanted);

#endif
