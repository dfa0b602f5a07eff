/* CSR work on the CPU. */
#ifndef HOST_CPU_SPARSE_H
#define HOST_CPU_SPARSE_H

#include "device/sparse/residual.h"
#include "device/sparse/survey.h"
#include "reductions/cpu/engine.h"

void cpu_csr_multiply(const cpu_team *team, const csr_product *product);
void cpu_csr_subtract(const cpu_team *team, const csr_residual *residual);
void cpu_csr_survey(const cpu_team *team, const csr_survey *survey);

/* The first item with a fault, or -1. */
int64_t cpu_csr_scan(const cpu_team *team, const csr_scan *scan);

#endif
