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
    int references; /* the caller's, and one for each solver */
};

void csr_release(sinter_csr *matrix);

/* Refuses NULL and another context's matrix. */
sinter_status csr_check_handle(const sinter_context *ctx, const char *name,
                               const sinter_csr *matrix);

/* Checks a vector that must have the matrix's type and `length` elements: its rows or columns. */
sinter_status csr_check_vector(const sinter_csr *matrix, const char *name,
                               const sinter_tensor *tensor, int64_t length, const char *side,
                               view *checked);

/* Checks a vector that is written from `input` and the matrix. */
sinter_status csr_check_output(const sinter_csr *matrix, const view *input, const view *output);

/* With `result`, the product is fused with <x,y>. */
sinter_status csr_plan_product(const sinter_context *ctx, const sinter_csr *a,
                               const sinter_tensor *x, const sinter_tensor *y, bool with_dot,
                               double *result, csr_product *plan);

/* Writes 1 / a[i][i] for each row, or names the first row where that is 1 / 0. Waits. */
sinter_status csr_invert_diagonal(const sinter_csr *matrix, void *inverse);

#endif
