/* The public calls of the built-in functors. Their parameters follow from the clauses, and the
   compiler holds them against the declarations in the public headers. */
#include "host/ops/fused.h"
#include "reductions/builtin/builtin.h"

#include <sinter/reduce.h>
#include <sinter/update.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names
#define SITE_PARAMETER(f, trait, name) , int64_t name
#define SCALAR_PARAMETER(f, trait, name) , sinter_scalar name
#define VECTOR_PARAMETER(f, trait, name) , QUALIFIER_##trait sinter_tensor *name
#define QUALIFIER_READ const
#define QUALIFIER_UPDATE
#define QUALIFIER_WRITE
#define ARGUMENT(f, trait, name) name,
#define SITE_ARGUMENT(f, trait, name) * name

/* `first` if the functor has any result, else `second`. */
#define TWO_ARGUMENTS(f, trait, name) ~, FIRST_OF,
#define FIRST_OF(first, second) SINTER_OPEN first
#define SECOND_OF(first, second) SINTER_OPEN second
#define IF_RESULTS(...) SINTER_SECOND(SINTER_NAMES(RESULT, TWO_ARGUMENTS, ~, __VA_ARGS__) ~, SECOND_OF, ~)

#define SINTER_FUNCTOR(f, ...)                                                                  \
    SINTER_FUNCTOR_CONSTANTS(f, __VA_ARGS__)                                                    \
    sinter_status sinter_##f(sinter_context *ctx                                                \
                             SINTER_NAMES(SITE, SITE_PARAMETER, f, __VA_ARGS__)                 \
                             SINTER_NAMES(SCALAR, SCALAR_PARAMETER, f, __VA_ARGS__)             \
                             SINTER_NAMES(VECTOR, VECTOR_PARAMETER, f, __VA_ARGS__)             \
                             IF_RESULTS(__VA_ARGS__)((, double result[sinter_##f##_results]), ())) { \
        const sinter_scalar scalars[] = {SINTER_NAMES(SCALAR, ARGUMENT, f, __VA_ARGS__) {{0}}}; \
        const sinter_tensor *const vectors[] = {SINTER_NAMES(VECTOR, ARGUMENT, f, __VA_ARGS__)}; \
        const fused_call call = {&functor_##f, 1 SINTER_NAMES(SITE, SITE_ARGUMENT, f, __VA_ARGS__), \
                                 scalars, vectors, IF_RESULTS(__VA_ARGS__)((result), (NULL))};  \
        RETURN_CALL(ctx, fused_run(ctx, &call));                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
#include "reductions/builtin/public.def"

static sinter_status axpby(sinter_context *ctx, const fused_call *call) {
    reduce_plan plan;
    TRY(fused_plan(ctx, call, &plan));
    const scalar_program *b = &plan.scalars[1];
    if (scalar_is_constant(b) && b->operands[0].value.re == 0 && b->operands[0].value.im == 0)
        plan.functor = &functor_scaled_copy; /* the same operands, less b */
    return ctx->backend->runs ? ctx->backend->reduce(ctx, &plan) : SINTER_OK;
}

sinter_status sinter_axpby(sinter_context *ctx, sinter_scalar a, sinter_scalar b,
                           const sinter_tensor *x, sinter_tensor *y) {
    const fused_call call = {&functor_axpby, 1, (sinter_scalar[]){a, b},
                             (const sinter_tensor *[]){x, y}, NULL};
    RETURN_CALL(ctx, axpby(ctx, &call));
}
