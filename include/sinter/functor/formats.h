/* The types that a functor's vectors have in memory, and those of their values in its statements.
   A format narrower than 32 bits is a float there. */
#ifndef SINTER_FUNCTOR_FORMATS_H
#define SINTER_FUNCTOR_FORMATS_H

#include <sinter/functor/element.h>

/* The numbers are those of sinter_dtype, which NVRTC does not see. */
typedef enum sinter_format {
    SINTER_FORMAT_0SAME, /* whichever the call has */
    SINTER_FORMAT_0I8,
    SINTER_FORMAT_0U8,
    SINTER_FORMAT_0I16,
    SINTER_FORMAT_0U16,
    SINTER_FORMAT_0I32,
    SINTER_FORMAT_0U32,
    SINTER_FORMAT_0I64,
    SINTER_FORMAT_0U64,
    SINTER_FORMAT_0F16,
    SINTER_FORMAT_0BF16,
    SINTER_FORMAT_0F32,
    SINTER_FORMAT_0F64,
    SINTER_FORMAT_0C64,
    SINTER_FORMAT_0C128
} sinter_format;

/* A call has an element type, or one of these two, which are computed in F32. */
enum { SINTER_TYPE_F16 = SINTER_ELEMENT_TYPES, SINTER_TYPE_BF16, SINTER_CALL_TYPES };

typedef int32_t sinter_i32;
typedef uint32_t sinter_u32;
typedef int64_t sinter_i64;
typedef uint64_t sinter_u64;

// clang-format off
#define SINTER_EACH_INTEGER(M, ...) \
    M(sinter_i32, __VA_ARGS__) M(sinter_u32, __VA_ARGS__) M(sinter_i64, __VA_ARGS__) M(sinter_u64, __VA_ARGS__)

/* The type of a vector's values, where the element type is T. */
#define SINTER_VALUE_0SAME(T) T
#define SINTER_VALUE_0I8(T)   sinter_f32
#define SINTER_VALUE_0U8(T)   sinter_f32
#define SINTER_VALUE_0I16(T)  sinter_f32
#define SINTER_VALUE_0U16(T)  sinter_f32
#define SINTER_VALUE_0I32(T)  sinter_i32
#define SINTER_VALUE_0U32(T)  sinter_u32
#define SINTER_VALUE_0I64(T)  sinter_i64
#define SINTER_VALUE_0U64(T)  sinter_u64
#define SINTER_VALUE_0F16(T)  sinter_f32
#define SINTER_VALUE_0BF16(T) sinter_f32
#define SINTER_VALUE_0F32(T)  sinter_f32
#define SINTER_VALUE_0F64(T)  sinter_f64
#define SINTER_VALUE_0C64(T)  sinter_c64
#define SINTER_VALUE_0C128(T) sinter_c128
// clang-format on

#endif
