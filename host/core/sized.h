/* Public structs that begin with their own size. A later release may add fields at the end, so a
   caller's struct may be shorter than the library's. */
#ifndef HOST_CORE_SIZED_H
#define HOST_CORE_SIZED_H

#include "host/core/error.h"

/* Each has its name without "sinter_", its macro of defaults, and the last field of the release
   that introduced it, which never changes. */
#define EACH_SIZED_STRUCT(X)                                              \
    X(attention_options, SINTER_ATTENTION_OPTIONS_INIT, mask)             \
    X(contraction_info, SINTER_CONTRACTION_INFO_INIT, seconds)            \
    X(contraction_options, SINTER_CONTRACTION_OPTIONS_INIT, conjugates_b) \
    X(csr_arrays, SINTER_CSR_ARRAYS_INIT, values)                         \
    X(einsum_info, SINTER_EINSUM_INFO_INIT, workspace_bytes)              \
    X(einsum_options, SINTER_EINSUM_OPTIONS_INIT, order)                  \
    X(memory_usage, SINTER_MEMORY_USAGE_INIT, allocations)                \
    X(precond_info, SINTER_PRECOND_INFO_INIT, hierarchy)                  \
    X(qgemm_options, SINTER_QGEMM_OPTIONS_INIT, scales)                   \
    X(ranks, SINTER_RANKS_INIT, release)                                  \
    X(solve_options, SINTER_SOLVE_OPTIONS_INIT, history_capacity)         \
    X(solve_report, SINTER_SOLVE_REPORT_INIT, relative_residual)          \
    X(solver_info, SINTER_SOLVER_INFO_INIT, asymmetric_column)            \
    X(solver_setup, SINTER_SOLVER_SETUP_INIT, precondition_user)

typedef struct sized_layout {
    size_t oldest, current; /* sizes */
    const void *defaults;
    const char *init; /* the name of its macro, for messages */
} sized_layout;

#define DECLARE_LAYOUT(name, init, last) extern const sized_layout name##_layout;
EACH_SIZED_STRUCT(DECLARE_LAYOUT)

sinter_status sized_check(const char *name, const void *given, const sized_layout *layout);

/* Checks the caller's struct, and fills in `whole` from it and from the defaults. */
sinter_status sized_read(const char *name, const void *given, const sized_layout *layout,
                         void *whole);

/* The same for the argument `options`, where NULL stands for the defaults. */
sinter_status sized_read_options(const void *given, const sized_layout *layout, void *whole);

/* Copies as many fields of `whole` as the caller's struct has, once that has been checked. */
void sized_write(const void *whole, void *given);

#endif
