/* Arrays of any element type, for arithmetic on wide numbers, and how a GPU's threads hand results
   to each other within a kernel. */
#ifndef SINTER_DEVICE_FACTOR_FORMULAS_NUMBERS_H
#define SINTER_DEVICE_FACTOR_FORMULAS_NUMBERS_H

#include "device/bsr/formulas/values.h"
#include "device/factor/formulas/plan.h"

#include <float.h>

SINTER_INLINE bool type_is_complex(int type) {
    return type == SINTER_TYPE_C64 || type == SINTER_TYPE_C128;
}

SINTER_INLINE bool type_is_single(int type) {
    return type == SINTER_TYPE_F32 || type == SINTER_TYPE_C64;
}

SINTER_INLINE int type_bytes(int type) {
    return (type_is_complex(type) ? 2 : 1) * (type_is_single(type) ? 4 : 8);
}

SINTER_INLINE double type_epsilon(int type) {
    return type_is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

SINTER_INLINE wide typed_load(int type, const void *array, int64_t at) {
    return load_any(type_is_complex(type), type_is_single(type), array, at);
}

SINTER_INLINE void typed_store(int type, void *array, int64_t at, wide value) {
    if (type_is_single(type))
        narrow_store(type_is_complex(type), array, at, narrowed(value));
    else
        wide_store(type_is_complex(type), array, at, value);
}

/* Within a factor of 1.5 of the modulus, and cheaper. */
SINTER_INLINE double wide_size(wide value) {
    return fabs(value.re) < fabs(value.im) ? fabs(value.im) : fabs(value.re);
}

/* The power of two that brings a row's largest entry between 1 and 2. */
SINTER_INLINE double scale_for_largest(double largest) {
    return largest > 0 ? power_of_two(-binary_exponent(largest)) : 1;
}

SINTER_INLINE void note_failed_pivot(factor_findings *own, int64_t row) {
    const uint32_t inverted = ~(uint32_t)row;
    ++own->failed_pivots;
    own->first_failed_row = inverted > own->first_failed_row ? inverted : own->first_failed_row;
}

#ifdef SINTER_DEVICE_CODE

/* A result is its own flag: its place has all bits set until it arrives. That needs no fence. */

template <class T> SINTER_INLINE T peek_result(const T *place) {
    uint64_t words[2];
    if constexpr (sizeof(T) == 4)
        asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=l"(words[0]) : "l"(place));
    else if constexpr (sizeof(T) == 8)
        asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(words[0]) : "l"(place));
    else
        asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(words[0]), "=l"(words[1])
                     : "l"(place));
    T value;
    memcpy(&value, words, sizeof value);
    return value;
}

/* Each half of 16 bytes is tested, so they need not arrive together. */
template <class T> SINTER_INLINE bool is_awaited(T value) {
    uint64_t words[2] = {0, 0};
    memcpy(words, &value, sizeof value);
    return sizeof(T) == 4 ? (uint32_t)words[0] == ~0U : words[0] == ~0ULL || words[1] == ~0ULL;
}

/* A NaN with all bits set becomes another NaN. */
template <class T> SINTER_INLINE void publish_result(T *place, T value) {
    uint64_t words[2] = {0, 0};
    memcpy(words, &value, sizeof value);
    if (is_awaited(value))
        words[0] = words[1] = ~1ULL;
    if constexpr (sizeof(T) == 4)
        asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(place), "r"((uint32_t)words[0]));
    else if constexpr (sizeof(T) == 8)
        asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(place), "l"(words[0]));
    else
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(place), "l"(words[0]),
                     "l"(words[1]));
}

template <class T> SINTER_INLINE T await_result(const T *place) {
    T value;
    do
        value = peek_result(place);
    while (is_awaited(value));
    return value;
}

SINTER_INLINE wide typed_await(int type, const void *array, int64_t at) {
    return type == SINTER_TYPE_F32   ? wide_of(await_result((const float *)array + at))
           : type == SINTER_TYPE_F64 ? wide_of(await_result((const double *)array + at))
           : type == SINTER_TYPE_C64 ? widened(await_result((const narrow *)array + at))
                                     : await_result((const wide *)array + at);
}

SINTER_INLINE void typed_publish(int type, void *array, int64_t at, wide value) {
    if (type == SINTER_TYPE_F32)
        publish_result((float *)array + at, (float)value.re);
    else if (type == SINTER_TYPE_F64)
        publish_result((double *)array + at, value.re);
    else if (type == SINTER_TYPE_C64)
        publish_result((narrow *)array + at, narrowed(value));
    else
        publish_result((wide *)array + at, value);
}

#else

/* A CPU takes the rows in order. */
#define typed_await typed_load
#define typed_publish typed_store

#endif

#endif
