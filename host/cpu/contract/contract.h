/* Contractions on the CPU. */
#ifndef HOST_CPU_CONTRACT_CONTRACT_H
#define HOST_CPU_CONTRACT_CONTRACT_H

#include "device/contract/job.h"
#include "reductions/cpu/team.h"

void cpu_contract(const cpu_team *team, const contract_job *job);
/* cpu_contract, for a job whose role is not to multiply. */
void cpu_contract_overflow(const cpu_team *team, const contract_job *job);

/* Loads OpenBLAS's OpenMP build, if it is there and the address space has room for it. */
bool cpu_load_blas(void);
void cpu_multiply_matrices(const cpu_team *team, const blas_product *product);

#endif
