/* Offsets and columns of CSR arrays on the host, at either width. Header only, so that sinter-solve
   can share it without reaching into the library. */
#ifndef HOST_COMMON_INDICES_H
#define HOST_COMMON_INDICES_H

#include <sinter/sparse.h>

#include <stdbool.h>

/* Element `at` of the offsets or columns of `arrays`. */
static inline int64_t index_at(const sinter_csr_arrays *arrays, const void *indices, int64_t at) {
    return arrays->index_dtype == SINTER_I64 ? ((const int64_t *)indices)[at]
                                             : ((const int32_t *)indices)[at];
}

/* `wide` indices are I64, the others I32. */
static inline void store_index(void *indices, bool wide, int64_t at, int64_t value) {
    if (wide)
        ((int64_t *)indices)[at] = value;
    else
        ((int32_t *)indices)[at] = (int32_t)value;
}

#endif
