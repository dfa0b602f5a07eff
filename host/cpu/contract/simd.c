/* The instances of simd_loops.h. */
#include "host/cpu/contract/simd.h"

#include <sinter/functor/loop.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

// NOLINTBEGIN(readability-duplicate-include)
#define TARGET
#define BYTES 16
#define VECTORS 2

#define Real float
#define NAME(name) float_baseline_##name
#define FMA(a, b, c) ((a) * (b) + (c))
#include "host/cpu/contract/simd_loops.h"

#define Real double
#define NAME(name) double_baseline_##name
#define FMA(a, b, c) ((a) * (b) + (c))
#include "host/cpu/contract/simd_loops.h"

#ifdef __x86_64__
#undef TARGET
#undef BYTES
#undef VECTORS
#define TARGET SINTER_TARGET_AVX2
#define BYTES 32
#define VECTORS 2

#define Real float
#define NAME(name) float_avx2_##name
#define FMA _mm256_fmadd_ps
#include "host/cpu/contract/simd_loops.h"

#define Real double
#define NAME(name) double_avx2_##name
#define FMA _mm256_fmadd_pd
#include "host/cpu/contract/simd_loops.h"

#undef TARGET
#undef BYTES
#undef VECTORS
#define TARGET SINTER_TARGET_AVX512
#define BYTES 64
#define VECTORS 4

#define Real float
#define NAME(name) float_avx512_##name
#define FMA _mm512_fmadd_ps
#include "host/cpu/contract/simd_loops.h"

#define Real double
#define NAME(name) double_avx512_##name
#define FMA _mm512_fmadd_pd
#include "host/cpu/contract/simd_loops.h"

#endif
// NOLINTEND(readability-duplicate-include)

const simd_loops *simd_loops_for(bool is_double, sinter_simd level) {
    static const simd_loops *const table[SINTER_SIMD_LEVELS][2] = {
        {&float_baseline_loops, &double_baseline_loops},
#ifdef __x86_64__
        {&float_avx2_loops, &double_avx2_loops},
        {&float_avx512_loops, &double_avx512_loops},
#endif
    };
    return table[level][is_double];
}
