/* The sparse operations. Each plan stands beside the formulas that use it. */
#ifndef SINTER_DEVICE_SPARSE_FORMULAS_PLAN_H
#define SINTER_DEVICE_SPARSE_FORMULAS_PLAN_H

#include "device/sparse/formulas/csr.h"
#include "device/sparse/formulas/indexed.h"
#include "device/sparse/formulas/residual.h"
#include "device/sparse/formulas/survey.h"

/* See host/backend/operations.h. */
#define SPARSE_OPERATIONS(PLAIN, HOSTED) \
    HOSTED(csr_multiply, csr_product)    \
    PLAIN(csr_subtract, csr_residual)    \
    PLAIN(csr_survey, csr_survey)        \
    PLAIN(copy_indexed, indexed_copy)

#endif
