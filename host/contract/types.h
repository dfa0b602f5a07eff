/* Which types of tensors go together in a contraction or an einsum. */
#ifndef HOST_CONTRACT_TYPES_H
#define HOST_CONTRACT_TYPES_H

#include "device/contract/formulas/plan.h"
#include "host/core/view.h"

static inline contract_type contract_type_of(sinter_dtype dtype) {
    return (contract_type)(dtype - SINTER_F16);
}

static inline sinter_dtype dtype_of(contract_type type) {
    return (sinter_dtype)(SINTER_F16 + type);
}

/* A real type is its own. */
static inline sinter_dtype part_dtype_of(sinter_dtype dtype) {
    return dtype == SINTER_C64 ? SINTER_F32 : dtype == SINTER_C128 ? SINTER_F64 : dtype;
}

/* The output follows `count` inputs in `views`. */
sinter_status check_product_types(int count, const view *views);

#endif
