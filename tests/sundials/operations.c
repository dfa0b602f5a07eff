#include "tests/sundials/operations.h"

sunrealtype draw_real(random_source *random) {
    return (sunrealtype)(random_below(random, 21) - 10) / 4;
}

static int below(trial *t, int bound) {
    return (int)random_below(&t->random, bound);
}

/* SUNDIALS and the binding both treat 1 and -1 apart. */
static sunrealtype coefficient(trial *t) {
    return below(t, 2) ? draw_real(&t->random) : (sunrealtype)(below(t, 3) - 1);
}

/* Operands are drawn before the call, since C leaves the order of arguments open. */
typedef struct operands {
    sunrealtype a, b, c[LONGEST_LIST];
    N_Vector x, y, z; /* often the same */
    int count;
    N_Vector *xs, *ys, *zs; /* zs is ys or a list of its own; the first of xs may be z */
} operands;

static operands draw(trial *t) {
    operands o;
    o.a = coefficient(t);
    o.b = coefficient(t);
    for (int i = 0; i < LONGEST_LIST; ++i)
        o.c[i] = coefficient(t);
    o.x = t->v[below(t, 3)];
    o.y = t->v[below(t, 3)];
    o.z = t->v[below(t, 3)];
    o.count = below(t, 4) ? 1 + below(t, 4) : LONGEST_LIST;
    o.xs = t->v + 2;
    o.ys = t->v + 3;
    o.zs = below(t, 2) ? o.ys : o.ys + LONGEST_LIST;
    return o;
}

/* Lists of lists, with 3 vectors in each. */
enum { WIDTH = 3, DEPTH = 5 };

static void cut_into_rows(N_Vector *list, N_Vector *rows[DEPTH]) {
    for (int j = 0; j < DEPTH; ++j)
        rows[j] = list + j * WIDTH;
}

static void scale_add_multi_array(trial *t) {
    operands o = draw(t);
    N_Vector *y[DEPTH], *z[DEPTH];
    cut_into_rows(o.ys, y);
    cut_into_rows(o.zs, z);
    const int width = 1 + below(t, WIDTH), depth = 1 + below(t, DEPTH);
    SUCCEEDS(N_VScaleAddMultiVectorArray(width, depth, o.c, t->v, y, o.zs == o.ys ? y : z));
}

static void linear_combination_array(trial *t) {
    operands o = draw(t);
    N_Vector *x[DEPTH];
    cut_into_rows(o.ys, x);
    const int width = 1 + below(t, WIDTH), depth = 1 + below(t, DEPTH);
    SUCCEEDS(N_VLinearCombinationVectorArray(width, depth, o.c, x, o.zs));
}

/* Each input is its own output, or is apart from all of them. */
static void linear_sum_array(trial *t) {
    const operands o = draw(t);
    const int count = o.count < LONGEST_LIST / 2 ? o.count : LONGEST_LIST / 2;
    SUCCEEDS(N_VLinearSumVectorArray(count, o.a, o.ys + LONGEST_LIST / 2, o.b, o.ys, o.zs));
}

/* The serial vector may not be given its mask as an input. */
static sunbooleantype constrain(trial *t, sunbooleantype (*call)(N_Vector, N_Vector, N_Vector)) {
    if (below(t, 3) == 0) /* so that it is sometimes met */
        N_VScale(1, t->v[0], t->v[1]);
    return call(t->v[0], t->v[1], t->v[2]);
}

static sunbooleantype invert(trial *t, sunbooleantype (*call)(N_Vector, N_Vector)) {
    const operands o = draw(t);
    if (below(t, 3) == 0) /* so that it is sometimes free of zeros */
        N_VAddConst(o.x, 3, o.x);
    return call(o.x, o.z);
}

static void single_buffer_dots(trial *t) {
    const operands o = draw(t);
    if (N_VGetVectorID(o.x) == SUNDIALS_NVEC_SERIAL) {
        SUCCEEDS(N_VDotProdMulti(o.count, o.x, o.xs, t->results));
    } else {
        SUCCEEDS(N_VDotProdMultiLocal(o.count, o.x, o.xs, t->results));
        SUCCEEDS(N_VDotProdMultiAllReduce(o.count, o.x, t->results));
    }
}

// clang-format off
#define ONE_LINERS(UPDATE, REDUCTION, FUSED)                                                  \
    UPDATE(N_VLinearSum, (o.a, o.x, o.b, o.y, o.z))                                           \
    UPDATE(N_VConst, (o.a, o.z))                                                              \
    UPDATE(N_VProd, (o.x, o.y, o.z))                                                          \
    UPDATE(N_VDiv, (o.x, o.y, o.z))                                                           \
    UPDATE(N_VScale, (o.a, o.x, o.z))                                                         \
    UPDATE(N_VAbs, (o.x, o.z))                                                                \
    UPDATE(N_VInv, (o.x, o.z))                                                                \
    UPDATE(N_VAddConst, (o.x, o.b, o.z))                                                      \
    UPDATE(N_VCompare, (o.a, o.x, o.z))                                                       \
    REDUCTION(N_VDotProd, (o.x, o.y), false)                                                  \
    REDUCTION(N_VMaxNorm, (o.x), false)                                                       \
    REDUCTION(N_VWrmsNorm, (o.x, o.y), false)                                                 \
    REDUCTION(N_VWrmsNormMask, (o.x, o.y, o.z), false)                                        \
    REDUCTION(N_VMin, (o.x), false)                                                           \
    REDUCTION(N_VWL2Norm, (o.x, o.y), false)                                                  \
    REDUCTION(N_VL1Norm, (o.x), false)                                                        \
    REDUCTION(N_VMinQuotient, (o.x, o.y), false)                                              \
    REDUCTION(invert, (t, N_VInvTest), false)                                                 \
    REDUCTION(constrain, (t, N_VConstrMask), false)                                           \
    REDUCTION(N_VDotProdLocal, (o.x, o.y), true)                                              \
    REDUCTION(N_VMaxNormLocal, (o.x), true)                                                   \
    REDUCTION(N_VMinLocal, (o.x), true)                                                       \
    REDUCTION(N_VL1NormLocal, (o.x), true)                                                    \
    REDUCTION(N_VWSqrSumLocal, (o.x, o.y), true)                                              \
    REDUCTION(N_VWSqrSumMaskLocal, (o.x, o.y, o.z), true)                                     \
    REDUCTION(N_VMinQuotientLocal, (o.x, o.y), true)                                          \
    FUSED(N_VLinearCombination, (o.count, o.c, o.xs, o.z), false)                             \
    FUSED(N_VScaleAddMulti, (o.count, o.c, o.x, o.ys, o.zs), false)                           \
    FUSED(N_VDotProdMulti, (o.count, o.x, o.xs, t->results), false)                           \
    FUSED(N_VDotProdMultiLocal, (o.count, o.x, o.xs, t->results), true)                       \
    FUSED(N_VScaleVectorArray, (o.count, o.c, o.ys, o.zs), false)                             \
    FUSED(N_VConstVectorArray, (o.count, o.a, o.zs), false)                                   \
    FUSED(N_VWrmsNormVectorArray, (o.count, o.xs, o.zs, t->results), false)                   \
    FUSED(N_VWrmsNormMaskVectorArray, (o.count, o.xs, o.zs, o.x, t->results), false)

#define DEFINE(name, statement) \
    static void run_##name(trial *t) { operands o = draw(t); (void)o; statement; }
#define DEFINE_UPDATE(name, arguments) DEFINE(name, name arguments)
#define DEFINE_REDUCTION(name, arguments, is_local) \
    DEFINE(name, t->results[0] = (sunrealtype)name arguments)
#define DEFINE_FUSED(name, arguments, is_local) DEFINE(name, SUCCEEDS(name arguments))
ONE_LINERS(DEFINE_UPDATE, DEFINE_REDUCTION, DEFINE_FUSED)
DEFINE(invert_locally, t->results[0] = (sunrealtype)invert(t, N_VInvTestLocal))
DEFINE(constrain_locally, t->results[0] = (sunrealtype)constrain(t, N_VConstrMaskLocal))

#define ROW(name, arguments, is_local) {#name, run_##name, is_local},
#define UPDATE_ROW(name, arguments) ROW(name, arguments, false)
const operation operations[] = {
    ONE_LINERS(UPDATE_ROW, ROW, ROW)
    {"N_VInvTestLocal", run_invert_locally, true},
    {"N_VConstrMaskLocal", run_constrain_locally, true},
    {"N_VDotProdMultiAllReduce", single_buffer_dots, false},
    {"N_VLinearSumVectorArray", linear_sum_array, false},
    {"N_VScaleAddMultiVectorArray", scale_add_multi_array, false},
    {"N_VLinearCombinationVectorArray", linear_combination_array, false},
    {NULL, NULL, false}};
// clang-format on
