// What a user's functor may lean on, for NVRTC, which has no system headers. The user's text
// arrives with its macros expanded, so this also covers what gcc and clang turn those of math.h
// into.
#ifndef SINTER_REDUCTIONS_GPU_NVRTC_PRELUDE_CUH
#define SINTER_REDUCTIONS_GPU_NVRTC_PRELUDE_CUH

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, intptr_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t, uintptr_t;
typedef float float_t;
typedef double double_t;

#define _Bool bool
#define restrict __restrict__
#define register
#define HUGE_VAL __builtin_huge_val()
#define NAN __builtin_nanf("")

#define __builtin_huge_val() __longlong_as_double(0x7ff0000000000000)
#define __builtin_huge_valf() __int_as_float(0x7f800000)
#define __builtin_nanf(payload) __int_as_float(0x7fc00000)
#define __builtin_inf() __builtin_huge_val()
#define __builtin_inff() __builtin_huge_valf()
#define __builtin_isnan(a) isnan(a)
#define __builtin_isinf(a) isinf(a)
#define __builtin_isfinite(a) isfinite(a)
#define __builtin_signbit(a) signbit(a)
#define __builtin_isinf_sign(a) sinter::infinity_sign(a)
#define __builtin_isnormal(a) (sinter::classify(0, 0, 1, 0, 0, a) != 0)
#define __builtin_fpclassify(...) sinter::classify(__VA_ARGS__)
#define __builtin_isgreater(a, b) ((a) > (b))
#define __builtin_isgreaterequal(a, b) ((a) >= (b))
#define __builtin_isless(a, b) ((a) < (b))
#define __builtin_islessequal(a, b) ((a) <= (b))
#define __builtin_islessgreater(a, b) sinter::is_less_or_greater(a, b)
#define __builtin_isunordered(a, b) (isnan(a) | isnan(b))

// A program's own function of one of these names would silently become CUDA's.
// clang-format off
#define SINTER_EACH_CUDA_CALL(M)                                                              \
    M(min) M(max) M(rcbrt) M(rhypot) M(norm) M(normf) M(rnorm) M(norm3d) M(sinpi) M(cospi)    \
    M(normcdf) M(normcdfinv) M(erfinv) M(erfcinv) M(erfcx)
// clang-format on
#define SINTER_DELETE(name) void name(...) = delete;
#define SINTER_USE_DELETED(name) using sinter_not_in_c::name;
#define SINTER_HIDE_CUDA_MATH SINTER_EACH_CUDA_CALL(SINTER_USE_DELETED)
namespace sinter_not_in_c {
SINTER_EACH_CUDA_CALL(SINTER_DELETE)
}

namespace sinter {

inline int infinity_sign(double a) {
    return !isinf(a) ? 0 : a < 0 ? -1 : 1;
}

inline bool is_less_or_greater(double a, double b) {
    return a < b || a > b;
}

template <class Real>
int classify(int nan, int infinite, int normal, int subnormal, int zero, Real a) {
    const double least_normal = sizeof a == sizeof(float) ? 0x1p-126 : 0x1p-1022;
    return isnan(a)                  ? nan
           : isinf(a)                ? infinite
           : fabs(a) >= least_normal ? normal
           : a == 0                  ? zero
                                     : subnormal;
}

} // namespace sinter

#endif
