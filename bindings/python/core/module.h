/* The functions of sinter_linalg._core. sinter_linalg/_core.pyi gives their arguments. */
#ifndef BINDINGS_PYTHON_MODULE_H
#define BINDINGS_PYTHON_MODULE_H

#include <Python.h>

#define ENTRY_POINTS(X)      \
    X(describe_device)       \
    X(release_memory)        \
    X(describe_array)        \
    X(create_buffer)         \
    X(lend_buffer)           \
    X(fused)                 \
    X(block_dot)             \
    X(block_axpy)            \
    X(reduce)                \
    X(softmax)               \
    X(layer_norm)            \
    X(rms_norm)              \
    X(attention)             \
    X(copy)                  \
    X(slice)                 \
    X(transpose)             \
    X(gather)                \
    X(einsum)                \
    X(quantize)              \
    X(dequantize)            \
    X(quantize_rows)         \
    X(pack_weights)          \
    X(qgemm)                 \
    X(multiplier_from_scale) \
    X(create_system)         \
    X(describe_system)       \
    X(update_system)         \
    X(solve)                 \
    X(read_report)           \
    X(precondition)

#define MAYBE_UNUSED __attribute__((unused))
#define ENTRY_POINT(name)                                                                    \
    PyObject *core_##name(PyObject *module MAYBE_UNUSED, PyObject *const *args MAYBE_UNUSED, \
                          Py_ssize_t count MAYBE_UNUSED)

#define DECLARE(name) ENTRY_POINT(name);
ENTRY_POINTS(DECLARE)
#undef DECLARE

#endif
