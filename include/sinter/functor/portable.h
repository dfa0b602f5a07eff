/* What lets one text compile as host C or C++, under nvcc and under NVRTC. Sinter's own kernels
   define SINTER_DEVICE_CODE. */
#ifndef SINTER_FUNCTOR_PORTABLE_H
#define SINTER_FUNCTOR_PORTABLE_H

#include <sinter/functor/strict.h>

#ifndef __CUDACC_RTC__ /* NVRTC has no system headers, and gets a prelude instead */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#endif

/* A loop vectorizes only if all its calls inline. `flatten` does not see to that, because gcc's
   stops at a call through a pointer, and clang's goes one call deep. */
#if defined(SINTER_DEVICE_CODE)
#define SINTER_INLINE static __device__ __forceinline__
#define SINTER_UNROLL _Pragma("unroll")
#define SINTER_NO_UNROLL _Pragma("unroll 1")
#elif defined(__clang__) /* it unrolls before it inlines */
#define SINTER_INLINE static inline __attribute__((unused, always_inline))
#define SINTER_UNROLL
#define SINTER_NO_UNROLL _Pragma("clang loop unroll(disable)")
#elif defined(__CUDACC__) /* a caller's host code, where nvcc warns of gcc's pragmas */
#define SINTER_INLINE static inline SINTER_STRICT __attribute__((unused, always_inline))
#define SINTER_UNROLL
#define SINTER_NO_UNROLL
#else
#define SINTER_INLINE static inline SINTER_STRICT __attribute__((unused, always_inline))
#define SINTER_UNROLL _Pragma("GCC unroll 16")
#define SINTER_NO_UNROLL _Pragma("GCC unroll 1")
#endif

#define SINTER_UNUSED __attribute__((unused))

#endif
