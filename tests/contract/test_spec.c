/* What a spec may say, and how bad arguments are refused. */
#include "tests/contract/trial.h"

#include <stdlib.h>
#include <string.h>

static sinter_status contract(trial *t, const char *spec) {
    return sinter_contract(t->ctx, spec, scalar_for(t->dtype, t->alpha), &t->tensors[A].view,
                           &t->tensors[B].view, scalar_for(t->dtype, t->beta), &t->tensors[C].view);
}

BACKEND_TEST(spec, short_forms_mean_what_numpy_says) {
    static const char *const forms[][2] = {{"ik,kj", "ik,kj->ij"},
                                           {" k j , i k ", "kj,ik->ij"},
                                           {"aK,KB", "aK,KB->Ba"},
                                           {"i,i", "i,i->"},
                                           {",", ",->"},
                                           {"ii,j", "ii,j->j"},
                                           {"k i *, kj* -> j i", "ki*,kj*->ji"},
                                           {"...ik,...kj", "xyik,ykj->xyij"},
                                           {"i...k,k...->i...", "ixk,kyx->iyx"},
                                           {"...k,k->...", "k,k->"},
                                           {"ik,kj->...ij", "ik,kj->ij"},
                                           {"i...i,...", "ixi,x->x"}};
    random_source random = {70};
    for (size_t f = 0; f < COUNT_OF(forms); ++f) {
        trial t = trial_of(ctx, &random, SINTER_C128, forms[f][1], "i=3 j=4 k=5 x=6 a=3", true);
        trial_reset(&t);
        OK(contract(&t, forms[f][0]));
        trial_check(&t, forms[f][0]);
        trial_close(&t);
    }
}

static sinter_tensor matrix_in(sinter_context *ctx, int64_t rows, int64_t columns) {
    sinter_tensor matrix;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){rows, columns}, &matrix));
    OK(sinter_fill(ctx, sinter_real(7), &matrix));
    return matrix;
}

VALIDATION_TEST(spec, a_refusal_names_the_index_and_leaves_c_alone) {
    static const char *const cases[][2] = {
        {"ik,jk->ij", "sinter_contract: index k is 3 in a but 4 in b: a is [2, 3] and b is [3, 4]"},
        {"ik,kj->ji", "index j is 4 in b but 2 in c: b is [3, 4] and c is [2, 4]"},
        {"ik,kj->iz", "index z is in c, but in no input"},
        {"ik,kj->ii", "index i is in c twice"},
        {"ii,kj->ij", "index i is both 2 and 3 in a, which is [2, 3]"},
        {"...,...->...", "axis -2 of '...' is 2 in a but 3 in b"},
        {"ikx,kj->ij", "gives a the indices \"ikx\", which is 3 axes, but it is [2, 3]"},
        {"ik,k->ij", "gives b the indices \"k\""},
        {"ik,lj", "gives c the indices \"ijkl\""},
        {"...k,kj->ij", "the output needs one too"},
        {"...k...,kj", "a second '...' for a"},
        {"i1,kj->ij",
         "position 2 of \"i1,kj->ij\": expected a letter, '...', '*' or ',', but found '1'"},
        {"i*k,kj->ij", "position 3"},
        {"ik", "position 3"},
        {"", "position 1"},
        {"ik,kj,jl->il",
         "position 6 of \"ik,kj,jl->il\": expected \"->\" or the end, after two inputs"},
        {"ik,kj>ij", "position 6"},
        {"ik,kj->ij*", "position 10"},
        {"i..,kj", "position 2"},
        {"abcdefghijklmnopqrstuvwxyzABCDEFG,k", "more than 32 indices for a"},
        {NULL, "spec is NULL"}};
    sinter_tensor a = matrix_in(ctx, 2, 3), b = matrix_in(ctx, 3, 4), c = matrix_in(ctx, 2, 4),
                  other;
    const sinter_scalar one = sinter_real(1);
    for (size_t i = 0; i < COUNT_OF(cases); ++i)
        REFUSED(sinter_contract(ctx, cases[i][0], one, &a, &b, one, &c), cases[i][1]);
#define WITH(tensor, change) (other = (tensor), other.change, &other)
    REFUSED(sinter_contract(ctx, "ik,kj", one, WITH(a, dtype = SINTER_I32), &b, one, &c),
            "a is I32, but must be");
    REFUSED(sinter_contract(ctx, "ik,kj", one, &a, WITH(b, dtype = SINTER_F16), one, &c),
            "a is F32 but b is F16");
    sinter_tensor half = a, wide = b;
    half.dtype = SINTER_F16;
    wide.dtype = SINTER_C64;
    sinter_contraction *plan;
    REFUSED(sinter_contraction_create(ctx, NULL, "ik,kj", WITH(a, dtype = SINTER_F64), &wide, &c,
                                      &plan),
            "a is F64 but b is C64: the only inputs that mix are F32 with C64, and F64 with C128");
    REFUSED(sinter_contraction_create(ctx, NULL, "ik,kj", &half, WITH(b, dtype = SINTER_BF16), &c,
                                      &plan),
            "a is F16 but b is BF16");
    REFUSED(sinter_contraction_create(ctx, NULL, "ik,kj", &a, &wide, &c, &plan),
            "b is C64 but c is F32: c must be C64");
    REFUSED(
        sinter_contraction_create(ctx, NULL, "ik,kj", &a, &b, WITH(c, dtype = SINTER_C64), &plan),
        "a is F32 but c is C64: c must be F32");
    REFUSED(sinter_contraction_create(ctx, NULL, "ik,jk", &half, &half, WITH(c, dtype = SINTER_F64),
                                      &plan),
            "a is F16 but c is F64: c must be F16 or F32");
    REFUSED(sinter_contract(ctx, "ik,kj", one, &a, &b, one, WITH(c, strides[0] = 0)),
            "c is written, but has stride 0");
    REFUSED(sinter_contract(ctx, "ik,kj", one, &a, &b, one, WITH(c, data = b.data)),
            "c is written, but overlaps b");
    REFUSED(sinter_contract(ctx, "ik,kj", sinter_complex(0, 1), &a, &b, one, &c),
            "alpha is complex but c is F32");
    REFUSED(sinter_contract(ctx, "ik,kj", one, &a, &b, sinter_real_at(c.data), &c),
            "c is written, but overlaps the scalar beta");
    other = sinter_matrix(a.data, SINTER_F32, INT64_C(1) << 29, INT64_C(1) << 29, 0, 0);
    sinter_tensor scalar = {c.data, SINTER_F32, 0, {0}, {0}};
    REFUSED(sinter_contract(ctx, "ij,kl->", one, &other, &other, one, &scalar),
            "more than 2^62 products");
    double total = 56;
    OK(sinter_asum(ctx, &c, &total));
    cr_assert_eq(total, 56);
    OK(sinter_contract(ctx, "ik,kj", one, &a, &b, one, &c));
}

Test(cpu_spec, the_largest_tensors_can_be_checked) {
    sinter_context *ctx = open_backend("check");
    const int64_t rows = INT64_C(1) << 20, length = INT64_C(1) << 38;
    const sinter_tensor a = sinter_matrix(NULL, SINTER_F16, rows, 8, 8, 1),
                        b = sinter_vector(NULL, SINTER_F16, length);
    sinter_tensor c = {NULL, SINTER_F16, 3, {rows, length, 8}, {8 * length, 8, 1}};
    OK(sinter_contract(ctx, "ik,j->ijk", sinter_real(1), &a, &b, sinter_real(0), &c));
    sinter_context_destroy(ctx);
}

VALIDATION_TEST(spec, a_plan_refuses_other_tensors_and_bad_options) {
    sinter_tensor a = matrix_in(ctx, 2, 3), b = matrix_in(ctx, 3, 4), c = matrix_in(ctx, 2, 4),
                  other;
    const sinter_scalar one = sinter_real(1);
    const sinter_contraction_options defaults = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction_options options;
    sinter_contraction *plan;
#define CREATE_WITH(change)                                                                     \
    sinter_contraction_create(ctx, (options = defaults, options.change, &options), "ik,kj", &a, \
                              &b, &c, &plan)
    REFUSED(CREATE_WITH(size = 0), "SINTER_CONTRACTION_OPTIONS_INIT");
    REFUSED(CREATE_WITH(workspace_limit = -2), "options->workspace_limit is -2");
    REFUSED(CREATE_WITH(kernel = (sinter_contraction_kernel)9), "options->kernel is 9");
    REFUSED(CREATE_WITH(kernel = SINTER_KERNEL_COPY_AND_BLAS), "options->kernel asks for");
    REFUSED(sinter_contraction_create_labelled(ctx, NULL, (int[]){0, -70}, (int[]){5, -70},
                                               (int[]){0, 5}, &a, &b, &c, &plan),
            "index -70 is 3 in a but 4 in b");
    REFUSED(
        sinter_contraction_create_labelled(ctx, NULL, (int[]){0, 1}, NULL, NULL, &a, &b, &c, &plan),
        "b_labels is NULL");
    OK(sinter_contraction_create(ctx, NULL, "ik,kj", WITH(a, data = NULL), &b, &c, &plan));
    REFUSED(sinter_contraction_run(ctx, plan, one, WITH(a, shape[1] = 2), &b, one, &c),
            "a is [2, 2] but the plan's is [2, 3]");
    REFUSED(sinter_contraction_run(ctx, plan, one, &a, WITH(b, strides[0] = 1), one, &c),
            "b has another stride than the plan's");
    REFUSED(sinter_contraction_run(ctx, NULL, one, &a, &b, one, &c), "plan is NULL");
    OK(sinter_contraction_run(ctx, plan, one, &a, &b, one, &c));
}
