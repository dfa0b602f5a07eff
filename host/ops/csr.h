/* The inside of a CSR matrix, and what solvers need of it. */
#ifndef HOST_OPS_CSR_H
#define HOST_OPS_CSR_H

#include "host/core/view.h"

#include <sinter/sparse.h>

struct sinter_csr {
    context_child child;
    csr_view arrays;
    sinter_dtype dtype;
    bool owns_arrays;
    int references; /* the caller's, and one for each solver or recorded product */
};

void csr_release(sinter_csr *matrix);

/* Refuses NULL and another context's matrix. */
sinter_status csr_check_handle(const sinter_context *ctx, const char *name,
                               const sinter_csr *matrix);

/* Refuses a vector that overlaps the matrix's arrays. */
sinter_status csr_check_apart(const sinter_csr *matrix, const view *written);

typedef struct csr_call {
    const sinter_csr *a;
    const sinter_tensor *x, *y;
    bool with_dot; /* <x,y> goes to `result` */
    double *result;
    const int *skip; /* see launch_io */
} csr_call;

sinter_status csr_multiply(sinter_context *ctx, const csr_call *call);

/* y -= A x with one rounding, for contiguous vectors that need no checks. */
sinter_status csr_subtract(sinter_context *ctx, sinter_csr *a, const void *x, void *y,
                           const int *skip);

/* For a GPU. `offsets` are the matrix's, in host memory. */
sinter_status csr_make_schedule(sinter_csr *matrix, const void *offsets);

/* Writes 1 / a[i][i] for each row, or names the first row where that is 1 / 0. Waits. */
sinter_status csr_invert_diagonal(const sinter_csr *matrix, void *inverse);

#endif
