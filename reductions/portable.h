/* What lets one text compile as host C, under nvcc and under NVRTC. */
#ifndef SINTER_REDUCTIONS_PORTABLE_H
#define SINTER_REDUCTIONS_PORTABLE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SINTER_INLINE static __device__ __forceinline__
#define SINTER_UNROLL _Pragma("unroll")
#define SINTER_NO_UNROLL _Pragma("unroll 1")
#elif defined(__clang__) /* its `flatten` goes one call deep, and it unrolls before it inlines */
#define SINTER_INLINE static inline __attribute__((unused, always_inline))
#define SINTER_UNROLL
#define SINTER_NO_UNROLL _Pragma("clang loop unroll(disable)")
#else
#define SINTER_INLINE static inline __attribute__((unused))
#define SINTER_UNROLL _Pragma("GCC unroll 16")
#define SINTER_NO_UNROLL _Pragma("GCC unroll 1")
#endif

#define SINTER_UNUSED __attribute__((unused))

#endif
