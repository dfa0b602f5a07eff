/* Public structs that begin with their own size. A later release may add fields at the end, so a
   caller's struct may be shorter than the library's. */
#ifndef HOST_CORE_SIZED_H
#define HOST_CORE_SIZED_H

#include "host/core/error.h"

typedef struct sized_layout {
    size_t oldest, current; /* sizes */
    const char *init;       /* the name of its _INIT macro, for messages */
} sized_layout;

/* `last` is the last field of the release that introduced the type. It never changes. */
#define SIZED_LAYOUT(type, last, init)                                                          \
    ((sized_layout){offsetof(type, last) + sizeof(__typeof__(((type *)0)->last)), sizeof(type), \
                    #init})

#define CSR_ARRAYS_LAYOUT SIZED_LAYOUT(sinter_csr_arrays, values, SINTER_CSR_ARRAYS_INIT)

sinter_status sized_check(const char *name, const void *given, sized_layout layout);

/* Checks the caller's struct, and copies its fields over `whole`, which holds the defaults. */
sinter_status sized_read(const char *name, const void *given, sized_layout layout, void *whole);

/* Copies as many fields of `whole` as the caller's struct has, once that has been checked. */
void sized_write(const void *whole, void *given);

#endif
