/* The product's short rows, several at once: each has a lane of an AVX-512 vector, which adds the
   row's terms in their order. For doubles, 32-bit indices, and vectors without gaps. */
#ifndef HOST_CPU_SPARSE_ROW_GROUPS_H
#define HOST_CPU_SPARSE_ROW_GROUPS_H

#include "device/sparse/formulas/csr.h"

/* One core's own prefetch does not keep the memory busy. */
enum { ENTRIES_AHEAD = 256 };

typedef void (*row_loop)(const void *plan, int64_t first, int64_t end);

#ifdef __x86_64__

/* Whether the processor's gather beats loading the elements one by one. */
bool gather_is_quick(void);

/* Rows `first` to `end` of the product. `row_by_row` gets those that no group suits. */
void multiply_row_groups(const csr_multiply_plan *plan, int64_t first, int64_t end, bool may_gather,
                         row_loop row_by_row);

#endif

#endif
