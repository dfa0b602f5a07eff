/* The CPU's contractions. */
#ifndef HOST_CPU_CONTRACT_CONTRACT_H
#define HOST_CPU_CONTRACT_CONTRACT_H

#include "device/contract/formulas/plan.h"
#include "reductions/threads/team.h"

CONTRACT_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

/* cpu_contract, for a plan whose role is not to multiply. */
void cpu_contract_overflow(const cpu_team *team, const contract_plan *plan);

/* Loads OpenBLAS's OpenMP build, if it is there and the address space has room for it. */
bool cpu_load_blas(void);

#endif
