/* Element types: Sinter's own, and bool, which Sinter sees as U8. */
#ifndef BINDINGS_PYTHON_TYPES_H
#define BINDINGS_PYTHON_TYPES_H

#include "bindings/python/core/dlpack.h"
#include "bindings/python/core/errors.h"

/* A sinter_dtype, TYPE_BOOL, or 0 for none. _dtypes.py has the same numbers. */
typedef unsigned element_type;
enum { TYPE_BOOL = SINTER_C128 + 1 };

static inline sinter_dtype stored_as(element_type type) {
    return type == TYPE_BOOL ? SINTER_U8 : (sinter_dtype)type;
}

bool is_floating(element_type type); /* complex types too */
bool is_complex(element_type type);

/* 0 if Sinter has no such type. */
element_type type_from_dlpack(dlpack_type type);
dlpack_type type_to_dlpack(element_type type);

/* Reads a type's number. None leaves `type` as it is. */
bool type_from_python(PyObject *number, element_type *type);

/* Collects the types of operands. Start with all zeros. */
typedef struct promotion {
    unsigned seen; /* a bit for each type */
} promotion;

static inline void promotion_add(promotion *self, element_type type) {
    self->seen |= 1U << type;
}

/* The type that NumPy would compute in, or F64 where that is not a floating type. */
element_type promoted(promotion self);

#endif
