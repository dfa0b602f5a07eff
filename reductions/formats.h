/* The formats of a call's vectors, in functions that a kernel can evaluate as it is compiled. */
#ifndef SINTER_REDUCTIONS_FORMATS_H
#define SINTER_REDUCTIONS_FORMATS_H

#include <sinter/functor/signature.h>

#ifdef __CUDACC__
#define CONSTANT_INLINE __host__ __device__ constexpr
#else
#define CONSTANT_INLINE static inline SINTER_UNUSED
#endif

CONSTANT_INLINE int format_bytes(int format) {
    return format <= SINTER_FORMAT_0U64    ? 1 << (format - SINTER_FORMAT_0I8) / 2
           : format <= SINTER_FORMAT_0BF16 ? 2
           : format == SINTER_FORMAT_0F32  ? 4
           : format == SINTER_FORMAT_0C128 ? 16
                                           : 8;
}

/* Its values are floats, so it is converted on the way from memory and back. */
CONSTANT_INLINE bool format_is_narrow(int format) {
    return format_bytes(format) < 4;
}

CONSTANT_INLINE int value_bytes(int format) {
    return format_is_narrow(format) ? 4 : format_bytes(format);
}

/* A `type` is a call's: one of the SINTER_TYPE_ constants. */
CONSTANT_INLINE int format_of_type(int type) {
    return type < SINTER_ELEMENT_TYPES ? SINTER_FORMAT_0F32 + type
                                       : SINTER_FORMAT_0F16 + type - SINTER_TYPE_F16;
}

CONSTANT_INLINE int element_type_for(int type) {
    return type < SINTER_ELEMENT_TYPES ? type : SINTER_TYPE_F32;
}

CONSTANT_INLINE int real_bytes_for(int type) {
    return type == SINTER_TYPE_F64 || type == SINTER_TYPE_C128 ? 8 : 4;
}

/* What its clause says, which may be SINTER_FORMAT_0SAME. A kept name has that. */
CONSTANT_INLINE int declared_format(const sinter_signature *signature, int variable) {
    return variable < signature->vectors ? (int)(signature->formats >> 4 * variable & 15) : 0;
}

CONSTANT_INLINE int format_of(const sinter_signature *signature, int type, int variable) {
    const int declared = declared_format(signature, variable);
    return declared != SINTER_FORMAT_0SAME ? declared : format_of_type(type);
}

/* Whether every vector holds plain elements. */
CONSTANT_INLINE bool formats_are_plain(const sinter_signature *signature, int type) {
    return signature->formats == 0 && type < SINTER_ELEMENT_TYPES;
}

CONSTANT_INLINE int widest_value_bytes(const sinter_signature *signature, int type) {
    int widest = 4;
    for (int v = 0; v < signature->vectors; ++v) {
        const int bytes = value_bytes(format_of(signature, type, v));
        widest = bytes > widest ? bytes : widest;
    }
    return widest;
}

CONSTANT_INLINE bool formats_are_narrow(const sinter_signature *signature, int type) {
    for (int v = 0; v < signature->vectors; ++v)
        if (!format_is_narrow(format_of(signature, type, v)))
            return false;
    return true;
}

#endif
