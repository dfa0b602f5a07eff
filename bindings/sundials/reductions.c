/* Dots and norms, over all ranks and over this one. Each is one built-in call, and waits. */
#include "bindings/sundials/vector.h"

#include <math.h>

sinter_status weighted_rms(family *kin, N_Vector x, N_Vector w, N_Vector mask, double *norm) {
    return sinter_wrms_norm(kin->ctx, awaited_operand(kin, x), operand(kin, w),
                            mask ? operand(kin, mask) : NULL, norm);
}

static double rms_for(const char *call, N_Vector x, N_Vector w, N_Vector mask) {
    double norm;
    return conclude_reduction(x, call, weighted_rms(family_of(x), x, w, mask, &norm), &norm);
}

/* ---- Over all ranks ---- */

static sunrealtype dot(N_Vector x, N_Vector y) {
    family *kin = family_of(y);
    double sum;
    const sinter_status status =
        sinter_dot(kin->ctx, awaited_operand(kin, x), operand(kin, y), &sum);
    return (sunrealtype)conclude_reduction(y, "N_VDotProd", status, &sum);
}

static sunrealtype max_norm(N_Vector x) {
    family *kin = family_of(x);
    double norm;
    const sinter_status status = sinter_max_abs(kin->ctx, awaited_operand(kin, x), &norm);
    return (sunrealtype)conclude_reduction(x, "N_VMaxNorm", status, &norm);
}

static sunrealtype l1_norm(N_Vector x) {
    family *kin = family_of(x);
    double norm;
    const sinter_status status = sinter_norm1(kin->ctx, awaited_operand(kin, x), &norm);
    return (sunrealtype)conclude_reduction(x, "N_VL1Norm", status, &norm);
}

static sunrealtype minimum(N_Vector x) {
    family *kin = family_of(x);
    if (kin->global_length == 0)
        return SUN_BIG_REAL;
    sunrealtype least;
    const sinter_status status = sinter_min(kin->ctx, awaited_operand(kin, x), &least);
    return conclude(x, "N_VMin", status) == FLAG_SUCCESS ? least : NAN;
}

static sunrealtype wrms_norm(N_Vector x, N_Vector w) {
    return (sunrealtype)rms_for("N_VWrmsNorm", x, w, NULL);
}

static sunrealtype masked_wrms_norm(N_Vector x, N_Vector w, N_Vector mask) {
    return (sunrealtype)rms_for("N_VWrmsNormMask", x, w, mask);
}

static sunrealtype weighted_l2_norm(N_Vector x, N_Vector w) {
    const double length = (double)family_of(x)->global_length;
    return (sunrealtype)(rms_for("N_VWL2Norm", x, w, NULL) * sqrt(length));
}

/* ---- Over this rank ---- */

void begin_local(N_Vector self) {
    sinter_set_local_sums(family_of(self)->ctx, true);
}

double end_local(N_Vector self, double result) {
    sinter_set_local_sums(family_of(self)->ctx, false);
    return result;
}

static sunrealtype local_dot(N_Vector x, N_Vector y) {
    begin_local(y);
    return (sunrealtype)end_local(y, dot(x, y));
}

static sunrealtype local_max_norm(N_Vector x) {
    begin_local(x);
    return (sunrealtype)end_local(x, max_norm(x));
}

static sunrealtype local_l1_norm(N_Vector x) {
    begin_local(x);
    return (sunrealtype)end_local(x, l1_norm(x));
}

static sunrealtype local_minimum(N_Vector x) {
    if (family_of(x)->local_length == 0)
        return SUN_BIG_REAL;
    begin_local(x);
    return (sunrealtype)end_local(x, minimum(x));
}

static sunrealtype local_masked_squares(N_Vector x, N_Vector w, N_Vector mask) {
    const char *call = mask ? "N_VWSqrSumMaskLocal" : "N_VWSqrSumLocal";
    begin_local(x);
    const double rms = end_local(x, rms_for(call, x, w, mask));
    return (sunrealtype)(rms * rms * (double)family_of(x)->local_length);
}

static sunrealtype local_squares(N_Vector x, N_Vector w) {
    return local_masked_squares(x, w, NULL);
}

void attach_reductions(N_Vector_Ops ops) {
    ops->nvdotprod = dot;
    ops->nvmaxnorm = max_norm;
    ops->nvl1norm = l1_norm;
    ops->nvmin = minimum;
    ops->nvwrmsnorm = wrms_norm;
    ops->nvwrmsnormmask = masked_wrms_norm;
    ops->nvwl2norm = weighted_l2_norm;
    ops->nvdotprodlocal = local_dot;
    ops->nvmaxnormlocal = local_max_norm;
    ops->nvl1normlocal = local_l1_norm;
    ops->nvminlocal = local_minimum;
    ops->nvwsqrsumlocal = local_squares;
    ops->nvwsqrsummasklocal = local_masked_squares;
}
