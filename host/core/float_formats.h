/* The formats of the floating types, as functions that fold away for a constant type. */
#ifndef HOST_CORE_FLOAT_FORMATS_H
#define HOST_CORE_FLOAT_FORMATS_H

#include "device/common/formulas/formats.h"

#include <sinter/tensor.h>

/* Of a number or of a complex number's part. 0 for an integer. */
SINTER_INLINE int fraction_bits_of(int dtype) {
    static const int bits[] = {[SINTER_F16] = F16_FRACTION_BITS, [SINTER_BF16] = BF16_FRACTION_BITS,
                               [SINTER_F32] = F32_FRACTION_BITS, [SINTER_F64] = F64_FRACTION_BITS,
                               [SINTER_C64] = F32_FRACTION_BITS, [SINTER_C128] = F64_FRACTION_BITS};
    return bits[dtype];
}

/* Likewise, for a floating type. */
SINTER_INLINE int part_bytes_of(int dtype) {
    const int bits = fraction_bits_of(dtype);
    return bits == F64_FRACTION_BITS ? 8 : bits == F32_FRACTION_BITS ? 4 : 2;
}

SINTER_INLINE double load_part(int dtype, const char *element, int64_t part) {
    return load_real(part_bytes_of(dtype), fraction_bits_of(dtype), element, part);
}

/* Rounds to nearest even. */
SINTER_INLINE void store_part(int dtype, char *element, int64_t part, double value) {
    store_bits(part_bytes_of(dtype), element + part * part_bytes_of(dtype),
               rounded_bits(value, fraction_bits_of(dtype)));
}

#endif
