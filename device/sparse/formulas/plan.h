/* The sparse operations. Each plan stands beside the formulas that use it. */
#ifndef SINTER_DEVICE_SPARSE_FORMULAS_PLAN_H
#define SINTER_DEVICE_SPARSE_FORMULAS_PLAN_H

#include "device/sparse/formulas/csr.h"
#include "device/sparse/formulas/indexed.h"
#include "device/sparse/formulas/residual.h"
#include "device/sparse/formulas/survey.h"

/* See host/backend/operations.h. */
#define SPARSE_OPERATIONS(PLAIN, HOSTED)    \
    HOSTED(csr_multiply, csr_multiply_plan) \
    PLAIN(csr_subtract, csr_subtract_plan)  \
    PLAIN(csr_survey, csr_survey_plan)      \
    PLAIN(copy_indexed, indexed_copy_plan)

#endif
