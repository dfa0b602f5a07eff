/* A fused call has the bits of its plain updates followed by plain reductions. */
#include "tests/reduce/trial.h"

typedef struct operands {
    sinter_context *ctx;
    sinter_scalar a, b;
    sinter_tensor *x, *y, *z, *w, *u;
    double *result;
} operands;

static void axpy(const operands *o, sinter_scalar a, const sinter_tensor *x, sinter_tensor *y) {
    OK(sinter_axpy(o->ctx, a, x, y));
}

static void unfused_axpy_sqnorm(const operands *o) {
    axpy(o, o->a, o->x, o->y);
    OK(sinter_sqnorm(o->ctx, o->y, o->result));
}

static void unfused_axpy_dot(const operands *o) {
    OK(sinter_axpby(o->ctx, o->a, sinter_real(1), o->x, o->y));
    OK(sinter_dot(o->ctx, o->x, o->y, o->result));
}

static void unfused_axpy_cdot(const operands *o) {
    axpy(o, o->a, o->x, o->y);
    OK(sinter_cdot(o->ctx, o->z, o->y, o->result));
}

static void unfused_xpay_cdot(const operands *o) {
    OK(sinter_axpby(o->ctx, sinter_real(1), o->a, o->x, o->y));
    OK(sinter_cdot(o->ctx, o->z, o->y, o->result));
}

static void unfused_xmy_sqnorm(const operands *o) {
    OK(sinter_axpby(o->ctx, sinter_real(1), sinter_real(-1), o->x, o->y));
    OK(sinter_sqnorm(o->ctx, o->y, o->result));
}

static void unfused_scale_axpy_sqnorm(const operands *o) {
    OK(sinter_scale(o->ctx, o->a, o->x));
    axpy(o, o->b, o->x, o->y);
    OK(sinter_sqnorm(o->ctx, o->y, o->result));
}

static void unfused_mr_update(const operands *o) {
    axpy(o, o->a, o->x, o->y);
    axpy(o, sinter_neg(o->a), o->z, o->x);
    OK(sinter_sqnorm(o->ctx, o->x, o->result));
}

static void unfused_bicgstab_update(const operands *o) {
    OK(sinter_axpbypcz(o->ctx, o->a, o->b, sinter_real(1), o->x, o->y, o->z));
    axpy(o, sinter_neg(o->b), o->w, o->y);
    OK(sinter_cdot(o->ctx, o->u, o->y, o->result));
    OK(sinter_sqnorm(o->ctx, o->y, o->result + 2));
}

static void unfused_cg_update(const operands *o) {
    axpy(o, o->a, o->x, o->z);
    axpy(o, sinter_neg(o->a), o->y, o->w);
    OK(sinter_sqnorm(o->ctx, o->w, o->result));
}

static void unfused_cdot_sqnorm_y(const operands *o) {
    OK(sinter_cdot(o->ctx, o->x, o->y, o->result));
    OK(sinter_sqnorm(o->ctx, o->y, o->result + 2));
}

static void unfused_jacobi_cg_update(const operands *o) {
    sinter_tensor *z = o->u + 1;
    axpy(o, o->a, o->x, o->w);
    axpy(o, sinter_neg(o->a), o->y, o->u);
    OK(sinter_multiply(o->ctx, o->z, o->u, z));
    OK(sinter_sqnorm(o->ctx, o->u, o->result));
    OK(sinter_cdot(o->ctx, o->u, z, o->result + 1));
}

static void (*unfused)(const operands *o);

static sinter_status call_unfused(sinter_context *ctx, int64_t site, const sinter_scalar *scalars,
                                  sinter_tensor *v, double *result) {
    (void)site;
    unfused(&(operands){ctx, scalars[0], scalars[1], v, v + 1, v + 2, v + 3, v + 4, result});
    return SINTER_OK;
}

BACKEND_TEST(fusion, changes_no_bit) {
#define PAIR(name) \
    { #name, unfused_##name }
    static const struct {
        const char *name;
        void (*unfused)(const operands *o);
    } pairs[] = {PAIR(axpy_sqnorm),   PAIR(axpy_dot),        PAIR(axpy_cdot),
                 PAIR(xpay_cdot),     PAIR(xmy_sqnorm),      PAIR(scale_axpy_sqnorm),
                 PAIR(mr_update),     PAIR(bicgstab_update), PAIR(cg_update),
                 PAIR(cdot_sqnorm_y), PAIR(jacobi_cg_update)};
    for (size_t i = 0; i < COUNT_OF(pairs); ++i) {
        functor_row in_steps = *functor_named(pairs[i].name);
        in_steps.call = call_unfused;
        unfused = pairs[i].unfused;
        FOR_EACH_FLOAT_TYPE(dtype) {
            trial fused = {functor_named(pairs[i].name), dtype, 9002, 1, DENSE, .cancels = true},
                  steps = fused;
            steps.row = &in_steps;
            trial_run(ctx, &fused);
            trial_run(ctx, &steps);
            cr_assert_eq(trial_hash(&fused, 0), trial_hash(&steps, 0), "%s", trial_name(&fused));
            trial_free(&fused);
            trial_free(&steps);
        }
    }
}
