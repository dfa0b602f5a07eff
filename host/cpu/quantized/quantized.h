/* The CPU's quantized operations. */
#ifndef HOST_CPU_QUANTIZED_QUANTIZED_H
#define HOST_CPU_QUANTIZED_QUANTIZED_H

#include "device/qgemm/job.h"
#include "reductions/cpu/team.h"

void cpu_qgemm(const cpu_team *team, const qgemm_job *job);
void cpu_pack_panels(const cpu_team *team, const panel_job *job);
void cpu_stage(const cpu_team *team, const stage_job *job);
/* cpu_stage, for a job that is wide. */
void cpu_wide_stage(const cpu_team *team, const stage_job *job);
void cpu_sum_rows(const cpu_team *team, const sums_job *job);
void cpu_quantize(const cpu_team *team, const quantize_job *job);

/* AVX-512 is of use here only with VNNI. */
sinter_simd integer_simd_of(const cpu_team *team);

#ifdef __x86_64__
#define TARGET_VNNI \
    __attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw,avx512vnni")))
#else
#define TARGET_VNNI
#endif

#endif
