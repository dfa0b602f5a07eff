/* The standard operations that write a vector. Each is one built-in call, and none waits.

   Sinter does not read an output whose coefficient is a host 0, and lets an input be the very same
   view as the output. So z may be new, or be x or y. */
#include "bindings/sundials/vector.h"

sinter_status scale(family *kin, double c, N_Vector x, N_Vector z) {
    return sinter_axpby(kin->ctx, sinter_real(c), sinter_real(0), operand(kin, x), operand(kin, z));
}

sinter_status linear_sum(family *kin, double a, N_Vector x, double b, N_Vector y, N_Vector z) {
    return sinter_axpbypcz(kin->ctx, sinter_real(a), sinter_real(b), sinter_real(0),
                           operand(kin, x), operand(kin, y), operand(kin, z));
}

static void set_to_linear_sum(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y, N_Vector z) {
    conclude_update(z, "N_VLinearSum", linear_sum(family_of(z), a, x, b, y, z), 1, &z);
}

static void set_to_multiple(sunrealtype c, N_Vector x, N_Vector z) {
    conclude_update(z, "N_VScale", scale(family_of(z), c, x, z), 1, &z);
}

static void set_to_constant(sunrealtype c, N_Vector z) {
    family *kin = family_of(z);
    conclude_update(z, "N_VConst", sinter_fill(kin->ctx, sinter_real(c), operand(kin, z)), 1, &z);
}

static void set_to_product(N_Vector x, N_Vector y, N_Vector z) {
    family *kin = family_of(z);
    const sinter_status status =
        sinter_multiply(kin->ctx, operand(kin, x), operand(kin, y), operand(kin, z));
    conclude_update(z, "N_VProd", status, 1, &z);
}

static void set_to_quotient(N_Vector x, N_Vector y, N_Vector z) {
    family *kin = family_of(z);
    const sinter_status status =
        sinter_divide(kin->ctx, operand(kin, x), operand(kin, y), operand(kin, z));
    conclude_update(z, "N_VDiv", status, 1, &z);
}

static void set_to_magnitude(N_Vector x, N_Vector z) {
    family *kin = family_of(z);
    conclude_update(z, "N_VAbs", sinter_abs(kin->ctx, operand(kin, x), operand(kin, z)), 1, &z);
}

static void set_to_inverse(N_Vector x, N_Vector z) {
    family *kin = family_of(z);
    const sinter_status status =
        sinter_divide(kin->ctx, &kin->one, operand(kin, x), operand(kin, z));
    conclude_update(z, "N_VInv", status, 1, &z);
}

static void add_constant(N_Vector x, sunrealtype b, N_Vector z) {
    family *kin = family_of(z);
    const sinter_status status =
        sinter_axpbypcz(kin->ctx, sinter_real(1), sinter_real(b), sinter_real(0), operand(kin, x),
                        &kin->one, operand(kin, z));
    conclude_update(z, "N_VAddConst", status, 1, &z);
}

void attach_updates(N_Vector_Ops ops) {
    ops->nvlinearsum = set_to_linear_sum;
    ops->nvscale = set_to_multiple;
    ops->nvconst = set_to_constant;
    ops->nvprod = set_to_product;
    ops->nvdiv = set_to_quotient;
    ops->nvabs = set_to_magnitude;
    ops->nvinv = set_to_inverse;
    ops->nvaddconst = add_constant;
}
