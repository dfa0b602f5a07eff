/* The four operations that serve inequality constraints and CVDiag. No built-in call does them, so
   they are functors, and on a GPU they alone need NVRTC. */
#include "bindings/sundials/vector.h"

#include <math.h>

// clang-format off
SINTER_FUNCTOR(mark_large, types(F32, F64), scalars(limit), reads(x), writes(z),
    op(z = fabs(x) >= limit ? 1 : 0;))

SINTER_FUNCTOR(invert_nonzero, types(F32, F64), reads(x), updates(z), sums(zeros),
    op(z = x == 0 ? z : 1 / x;
       add_value(zeros, x == 0);))

/* A rule of 2 or -2 asks for that sign, and one of 1 or -1 also allows 0. */
SINTER_FUNCTOR(mark_violations, types(F32, F64), reads(rule, x), writes(mark), sums(violations),
    op(const real agreement = x * rule;
       mark = (fabs(rule) > 1.5 && agreement <= 0) || (fabs(rule) > 0.5 && agreement < 0) ? 1 : 0;
       add_value(violations, mark);))

SINTER_FUNCTOR(least_quotient, types(F32, F64), reads(top, bottom), minima(least), sums(quotients),
    op(if (bottom != 0) keep_min(least, top / bottom);
       add_value(quotients, bottom != 0);))
// clang-format on

static void compare(sunrealtype c, N_Vector x, N_Vector z) {
    family *kin = family_of(z);
    const sinter_status status =
        mark_large(kin->ctx, sinter_real(c), operand(kin, x), operand(kin, z));
    conclude_update(z, "N_VCompare", status, 1, &z);
}

static sunbooleantype test_inverse(N_Vector x, N_Vector z) {
    family *kin = family_of(z);
    double zeros;
    const sinter_status status =
        invert_nonzero(kin->ctx, awaited_operand(kin, x), operand(kin, z), &zeros);
    return conclude_update(z, "N_VInvTest", status, 1, &z) == FLAG_SUCCESS && zeros == 0;
}

static sunbooleantype test_constraints(N_Vector c, N_Vector x, N_Vector m) {
    family *kin = family_of(x);
    double violations;
    const sinter_status status = mark_violations(kin->ctx, awaited_operand(kin, c), operand(kin, x),
                                                 operand(kin, m), &violations);
    return conclude_update(x, "N_VConstrMask", status, 1, &m) == FLAG_SUCCESS && violations == 0;
}

static sunrealtype min_quotient(N_Vector top, N_Vector bottom) {
    enum { LEAST, QUOTIENTS, RESULTS };
    family *kin = family_of(top);
    double found[RESULTS];
    const sinter_status status =
        least_quotient(kin->ctx, awaited_operand(kin, top), operand(kin, bottom), found);
    if (conclude(top, "N_VMinQuotient", status) != FLAG_SUCCESS)
        return NAN;
    return found[QUOTIENTS] > 0 ? (sunrealtype)found[LEAST] : SUN_BIG_REAL;
}

static sunbooleantype test_local_inverse(N_Vector x, N_Vector z) {
    begin_local(z);
    return end_local(z, test_inverse(x, z)) != 0;
}

static sunbooleantype test_local_constraints(N_Vector c, N_Vector x, N_Vector m) {
    begin_local(x);
    return end_local(x, test_constraints(c, x, m)) != 0;
}

static sunrealtype local_min_quotient(N_Vector top, N_Vector bottom) {
    begin_local(top);
    return (sunrealtype)end_local(top, min_quotient(top, bottom));
}

void attach_constraints(N_Vector_Ops ops) {
    ops->nvcompare = compare;
    ops->nvinvtest = test_inverse;
    ops->nvconstrmask = test_constraints;
    ops->nvminquotient = min_quotient;
    ops->nvinvtestlocal = test_local_inverse;
    ops->nvconstrmasklocal = test_local_constraints;
    ops->nvminquotientlocal = local_min_quotient;
}
