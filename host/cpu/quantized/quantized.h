/* The CPU's quantized operations. */
#ifndef HOST_CPU_QUANTIZED_QUANTIZED_H
#define HOST_CPU_QUANTIZED_QUANTIZED_H

#include "device/quantized/formulas/plan.h"
#include "reductions/threads/team.h"

QUANTIZED_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

DECLARE_CPU_OPERATION(pack_panels, panel_plan)
/* cpu_stage, for a plan that is wide. */
DECLARE_CPU_OPERATION(wide_stage, stage_plan)

/* AVX-512 is of use here only with VNNI. */
sinter_simd integer_simd_of(const cpu_team *team);

#ifdef __x86_64__
#define TARGET_VNNI \
    __attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw,avx512vnni")))
#else
#define TARGET_VNNI
#endif

#endif
