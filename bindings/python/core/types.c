#include "bindings/python/core/types.h"

static const struct {
    uint8_t family, bits;
    uint8_t real_bits; /* of the narrowest real type that NumPy lets hold it, or a part of it */
} types[] = {[SINTER_I8] = {DLPACK_INT, 8, 16},       [SINTER_U8] = {DLPACK_UINT, 8, 16},
             [SINTER_I16] = {DLPACK_INT, 16, 32},     [SINTER_U16] = {DLPACK_UINT, 16, 32},
             [SINTER_I32] = {DLPACK_INT, 32, 64},     [SINTER_U32] = {DLPACK_UINT, 32, 64},
             [SINTER_I64] = {DLPACK_INT, 64, 64},     [SINTER_U64] = {DLPACK_UINT, 64, 64},
             [SINTER_F16] = {DLPACK_FLOAT, 16, 16},   [SINTER_BF16] = {DLPACK_BFLOAT, 16, 16},
             [SINTER_F32] = {DLPACK_FLOAT, 32, 32},   [SINTER_F64] = {DLPACK_FLOAT, 64, 64},
             [SINTER_C64] = {DLPACK_COMPLEX, 64, 32}, [SINTER_C128] = {DLPACK_COMPLEX, 128, 64},
             [TYPE_BOOL] = {DLPACK_BOOL, 8, 16}};

bool is_floating(element_type type) {
    return SINTER_F16 <= type && type <= SINTER_C128;
}

bool is_complex(element_type type) {
    return type == SINTER_C64 || type == SINTER_C128;
}

element_type type_from_dlpack(dlpack_type type) {
    for (element_type own = TYPE_BOOL; own > 0; --own)
        if (types[own].family == type.family && types[own].bits == type.bits && type.lanes == 1)
            return own;
    return 0;
}

dlpack_type type_to_dlpack(element_type type) {
    return (dlpack_type){types[type].family, types[type].bits, 1};
}

bool type_from_python(PyObject *number, element_type *type) {
    if (number == Py_None)
        return true;
    const long value = PyLong_AsLong(number);
    if (value < 1 || value > TYPE_BOOL)
        return !PyErr_Occurred() && REFUSE("%R is not the number of a type", number);
    *type = (element_type)value;
    return true;
}

static bool has_seen(promotion self, element_type type) {
    return self.seen >> type & 1;
}

element_type promoted(promotion self) {
    int bits = has_seen(self, SINTER_F16) && has_seen(self, SINTER_BF16) ? 32 : 16;
    bool has_floating = false;
    for (element_type type = 1; type <= TYPE_BOOL; ++type) {
        if (has_seen(self, type)) {
            has_floating |= is_floating(type);
            bits = types[type].real_bits > bits ? types[type].real_bits : bits;
        }
    }
    if (has_seen(self, SINTER_C64) || has_seen(self, SINTER_C128))
        return bits == 64 ? SINTER_C128 : SINTER_C64;
    if (!has_floating || bits == 64)
        return SINTER_F64;
    return bits == 32 ? SINTER_F32 : has_seen(self, SINTER_BF16) ? SINTER_BF16 : SINTER_F16;
}
