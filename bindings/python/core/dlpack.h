/* The layouts that version 1 of the DLPack protocol prescribes. */
#ifndef BINDINGS_PYTHON_DLPACK_H
#define BINDINGS_PYTHON_DLPACK_H

#include <stdint.h>

#define DLPACK_CAPSULE "dltensor_versioned"
#define DLPACK_OLD_CAPSULE "dltensor"
#define DLPACK_TABLE_CAPSULE "dlpack_exchange_api"

enum { DLPACK_MAJOR = 1 };
enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_PINNED = 3, DLPACK_MANAGED = 13 };
enum { DLPACK_INT, DLPACK_UINT, DLPACK_FLOAT, DLPACK_BFLOAT = 4, DLPACK_COMPLEX, DLPACK_BOOL };
enum { DLPACK_IS_READ_ONLY = 1, DLPACK_IS_A_COPY = 2 };

typedef struct dlpack_type {
    uint8_t family, bits;
    uint16_t lanes;
} dlpack_type;

typedef struct dlpack_view {
    void *data;
    int32_t device_kind, device_index;
    int32_t rank;
    dlpack_type type;
    int64_t *shape;
    int64_t *strides; /* in elements; NULL means dense and row-major */
    uint64_t byte_offset;
} dlpack_view;

/* What a DLPACK_CAPSULE holds. */
typedef struct dlpack_loan {
    uint32_t major, minor;
    void *lender;
    void (*end)(struct dlpack_loan *self);
    uint64_t flags;
    dlpack_view view;
} dlpack_loan;

/* What a DLPACK_OLD_CAPSULE holds. It cannot say that its memory is read-only. */
typedef struct dlpack_old_loan {
    dlpack_view view;
    void *lender;
    void (*end)(struct dlpack_old_loan *self);
} dlpack_old_loan;

/* A library's C functions, since DLPack 1.2. They return 0, or else set a Python exception. */
typedef struct dlpack_table {
    uint32_t major, minor;
    const void *older_table;
    void (*unused[3])(void);
    int (*view_of)(void *array, dlpack_view *view); /* may be NULL */
    int (*current_stream)(int32_t device_kind, int32_t device_index, void **stream);
} dlpack_table;

#endif
