/* CSR work on the CPU. */
#ifndef HOST_CPU_SPARSE_H
#define HOST_CPU_SPARSE_H

#include "device/sparse/csr.h"
#include "reductions/cpu/engine.h"

void cpu_csr_multiply(const cpu_team *team, const csr_product *product);
/* See device/sparse/residual.h. */
void cpu_csr_subtract(const cpu_team *team, const csr_product *product);

/* The first item with a fault, or -1. */
int64_t cpu_csr_scan(const cpu_team *team, const csr_scan *scan);

#endif
