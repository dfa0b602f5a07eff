/* The fused, single-buffer and vector-array operations. They return a flag, but the integrators
   often ignore it, so a failure also leaves NaN in every output. */
#include "bindings/sundials/vector_list.h"

#include <math.h>

static int conclude_reductions(N_Vector self, const char *call, sinter_status status, int count,
                               sunrealtype *results) {
    for (int i = 0; i < count && status != SINTER_OK; ++i)
        results[i] = NAN;
    return conclude(self, call, status);
}

/* ---- Fused ---- */

static int linear_combination(int count, sunrealtype *c, N_Vector *x, N_Vector z) {
    const sinter_status status = combine(family_of(z), count, c, list_of(x), z);
    return conclude_update(z, "N_VLinearCombination", status, 1, &z);
}

static int scale_add_multi(int count, sunrealtype *a, N_Vector x, N_Vector *y, N_Vector *z) {
    const sinter_status status = add_to_each(family_of(x), count, a, x, list_of(y), list_of(z));
    return conclude_update(x, "N_VScaleAddMulti", status, count, z);
}

static int dot_multi(int count, N_Vector x, N_Vector *y, sunrealtype *dots) {
    const sinter_status status = dot_with_each(family_of(x), count, x, list_of(y), dots);
    return conclude_reductions(x, "N_VDotProdMulti", status, count, dots);
}

static int local_dot_multi(int count, N_Vector x, N_Vector *y, sunrealtype *dots) {
    begin_local(x);
    return (int)end_local(x, dot_multi(count, x, y, dots));
}

static int all_reduce(int count, N_Vector x, sunrealtype *sums) {
    const sinter_status status = sum_each(family_of(x), count, sums);
    return conclude_reductions(x, "N_VDotProdMultiAllReduce", status, count, sums);
}

/* ---- Vector arrays. Their members share no operand but a mask, so each takes its own pass. ----
 */

static int linear_sum_array(int count, sunrealtype a, N_Vector *x, sunrealtype b, N_Vector *y,
                            N_Vector *z) {
    sinter_status status = check_count("nvec", count);
    for (int i = 0; i < count && status == SINTER_OK; ++i)
        status = linear_sum(family_of(z[0]), a, x[i], b, y[i], z[i]);
    return conclude_update(z[0], "N_VLinearSumVectorArray", status, count, z);
}

static int scale_array(int count, sunrealtype *c, N_Vector *x, N_Vector *z) {
    sinter_status status = check_count("nvec", count);
    for (int i = 0; i < count && status == SINTER_OK; ++i)
        status = scale(family_of(z[0]), c[i], x[i], z[i]);
    return conclude_update(z[0], "N_VScaleVectorArray", status, count, z);
}

static int constant_array(int count, sunrealtype c, N_Vector *z) {
    family *kin = family_of(z[0]);
    sinter_status status = check_count("nvec", count);
    for (int i = 0; i < count && status == SINTER_OK; ++i)
        status = sinter_fill(kin->ctx, sinter_real(c), operand(kin, z[i]));
    return conclude_update(z[0], "N_VConstVectorArray", status, count, z);
}

static int masked_wrms_array(int count, N_Vector *x, N_Vector *w, N_Vector mask,
                             sunrealtype *norms) {
    N_Vector self = mask ? mask : x[0];
    sinter_status status = check_count("nvec", count);
    for (int i = 0; i < count && status == SINTER_OK; ++i) {
        double norm = NAN;
        status = weighted_rms(family_of(self), x[i], w[i], mask, &norm);
        norms[i] = (sunrealtype)norm;
    }
    const char *call = mask ? "N_VWrmsNormMaskVectorArray" : "N_VWrmsNormVectorArray";
    return conclude_reductions(self, call, status, count, norms);
}

static int wrms_array(int count, N_Vector *x, N_Vector *w, sunrealtype *norms) {
    return masked_wrms_array(count, x, w, NULL, norms);
}

static int scale_add_multi_array(int count, int sums, sunrealtype *a, N_Vector *x, N_Vector **y,
                                 N_Vector **z) {
    sinter_status status = check_count("nvec", count);
    for (int i = 0; i < count && status == SINTER_OK; ++i)
        status = add_to_each(family_of(x[0]), sums, a, x[i], column_of(y, i), column_of(z, i));
    const int flag = conclude(x[0], "N_VScaleAddMultiVectorArray", status);
    for (int j = 0; j < sums && flag != FLAG_SUCCESS; ++j)
        poison(count, z[j]);
    return flag;
}

static int linear_combination_array(int count, int terms, sunrealtype *c, N_Vector **x,
                                    N_Vector *z) {
    sinter_status status = check_count("nvec", count);
    for (int i = 0; i < count && status == SINTER_OK; ++i)
        status = combine(family_of(z[0]), terms, c, column_of(x, i), z[i]);
    return conclude_update(z[0], "N_VLinearCombinationVectorArray", status, count, z);
}

void attach_fused_operations(N_Vector_Ops ops, bool is_on) {
    ops->nvlinearcombination = is_on ? linear_combination : NULL;
    ops->nvscaleaddmulti = is_on ? scale_add_multi : NULL;
    ops->nvdotprodmulti = is_on ? dot_multi : NULL;
    ops->nvdotprodmultilocal = is_on ? local_dot_multi : NULL;
    ops->nvdotprodmultiallreduce = all_reduce; /* SUNDIALS has nothing to stand in for it */
    ops->nvlinearsumvectorarray = is_on ? linear_sum_array : NULL;
    ops->nvscalevectorarray = is_on ? scale_array : NULL;
    ops->nvconstvectorarray = is_on ? constant_array : NULL;
    ops->nvwrmsnormvectorarray = is_on ? wrms_array : NULL;
    ops->nvwrmsnormmaskvectorarray = is_on ? masked_wrms_array : NULL;
    ops->nvscaleaddmultivectorarray = is_on ? scale_add_multi_array : NULL;
    ops->nvlinearcombinationvectorarray = is_on ? linear_combination_array : NULL;
}
