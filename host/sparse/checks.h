/* Validation of the arrays that a CSR matrix is made from. */
#ifndef HOST_SPARSE_CHECKS_H
#define HOST_SPARSE_CHECKS_H

#include "host/sparse/csr.h"

/* What every call that makes a matrix checks first. `name` is that of `given`, which it reads into
 * `arrays`. */
sinter_status csr_check_arguments(const sinter_context *ctx, const char *name,
                                  const sinter_csr_arrays *given, sinter_csr *const *out,
                                  sinter_csr_arrays *arrays);

/* Checks the types and sizes, and fills in all of `a` but its arrays. */
sinter_status csr_describe(const sinter_csr_arrays *given, csr_view *a);

/* Checks one of the arrays that sinter_csr_wrap is given. */
sinter_status csr_check_wrapped(const sinter_context *ctx, const char *name, const void *array,
                                sinter_dtype dtype, int64_t count);

/* Checks zero-based offsets and columns in the context's memory, or with a NULL `ctx` in the
   host's. Messages count from `base`, as the caller did. Waits. */
sinter_status csr_check_indices(sinter_context *ctx, const csr_view *a, int base);

/* The types, sizes and indices of arrays that stay in host memory. */
sinter_status csr_check_on_host(const sinter_context *ctx, const sinter_csr_arrays *given);

#endif
