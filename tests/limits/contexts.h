/* Limits are checked above the back ends, so these tests need no GPU. */
#ifndef TESTS_LIMITS_CONTEXTS_H
#define TESTS_LIMITS_CONTEXTS_H

#include "tests/support/backends.h"

#define TWO_TO(power) (INT64_C(1) << (power))

/* For sizes that no machine holds. */
#define CHECK_TEST(suite, name)                      \
    static void suite##_##name(sinter_context *ctx); \
    RUN_ON(cpu_check_, "check", suite, name)         \
    static void suite##_##name(sinter_context *ctx)

#define CPU_TEST(suite, name)                        \
    static void suite##_##name(sinter_context *ctx); \
    RUN_ON(cpu_, "cpu:2", suite, name)               \
    static void suite##_##name(sinter_context *ctx)

#define CHECK_AND_CPU_TEST(suite, name)              \
    static void suite##_##name(sinter_context *ctx); \
    RUN_ON(cpu_check_, "check", suite, name)         \
    CPU_TEST(suite, name)

/* Rank 32, with a dense 2 x 3 matrix of F64 on its first and last axes. */
static inline sinter_tensor deepest_matrix(double elements[6]) {
    sinter_tensor x = {elements, SINTER_F64, SINTER_MAX_RANK, {2}, {3}};
    for (int axis = 1; axis < SINTER_MAX_RANK; ++axis) {
        x.shape[axis] = axis == SINTER_MAX_RANK - 1 ? 3 : 1;
        x.strides[axis] = 1;
    }
    return x;
}

#endif
