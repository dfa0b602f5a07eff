/* The CPU's operations on patterns and block matrices. */
#ifndef HOST_CPU_BSR_BSR_H
#define HOST_CPU_BSR_BSR_H

#include "device/bsr/formulas/plan.h"
#include "reductions/threads/team.h"

#include <sinter/functor/loop.h>

BSR_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

/* Defines NAME_for(team): the inline team_work `name`, compiled for the team's processor. With
   AVX2, fma is an instruction. Wider vectors do not help sparse loops. */
// clang-format off
#define SPARSE_WORK(name)                                                                        \
    static void name##_baseline(const void *job, int64_t share, int64_t shares) {                \
        name(job, share, shares);                                                                \
    }                                                                                            \
    SINTER_TARGET_AVX2 static void name##_avx2(const void *job, int64_t share, int64_t shares) { \
        name(job, share, shares);                                                                \
    }                                                                                            \
    static team_work name##_for(const cpu_team *team) {                                          \
        return team->simd >= SINTER_SIMD_AVX2 ? name##_avx2 : name##_baseline;                   \
    }
// clang-format on

/* Other threads may raise it too. */
static inline void raise_peak(uint32_t *peak, uint32_t own) {
    uint32_t seen = __atomic_load_n(peak, __ATOMIC_RELAXED);
    while (own > seen && !__atomic_compare_exchange_n(peak, &seen, own, false, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED))
        ;
}

/* What team_run should count for a walk over a pattern with so many numbers in a block. */
static inline double bytes_of_walk(const bsr_pattern *pattern, int numbers) {
    return sizeof(double) * ((double)pattern->entries * numbers + pattern->rows);
}

#endif
