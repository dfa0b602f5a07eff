/* The public calls for users' functors. */
#include "host/backend/operations.h"
#include "host/jit/kernel.h"
#include "host/ranks/group.h"
#include "host/reduce/fused.h"

#include <sinter/functor.h>

/* Without FMA instructions nothing can be fused, and the probe could not run. */
static bool probe_can_run(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return true;
#endif
}

/* In any rounding mode: it runs in the caller's. */
static sinter_status check_arithmetic(const sinter_functor *functor) {
    static const double in[] = {1 + 0x1p-30, 1 + 0x1p-30, -1 - 0x1p-29, 0x1p60, 1, NAN};
    double out[3];
    if (!probe_can_run())
        return SINTER_OK;
    functor->probe(in, out);
    const char *fault = out[0] == 0x1p-60 ? "fuses a * b + c"
                        : out[1] == 1     ? "reorders sums"
                        : out[2] == 0     ? "assumes that there is no NaN"
                                          : NULL;
    return fault
               ? REFUSE("the functor %s was built by a compiler that %s, so a GPU could not match "
                        "its bits: compile its file with -fno-fast-math -ffp-contract=off",
                        functor->name, fault)
               : SINTER_OK;
}

static sinter_status check_functor(const sinter_functor *functor) {
    if (!functor)
        return REFUSE("functor is NULL");
    if (functor->version < 1)
        return REFUSE("functor was not made by SINTER_FUNCTOR");
    if (functor->version != SINTER_FUNCTOR_VERSION)
        return REFUSE(
            "the functor has version %d, from the headers of %s Sinter: this one, %s, runs "
            "version %d, so compile the program again with its headers",
            functor->version, functor->version > SINTER_FUNCTOR_VERSION ? "a later" : "an earlier",
            sinter_version(), SINTER_FUNCTOR_VERSION);
    return check_arithmetic(functor);
}

static sinter_status check_call(const fused_call *call) {
    TRY(check_functor(call->functor));
    const sinter_signature *signature = &call->functor->signature;
    if (!call->vectors)
        return REFUSE("vectors is NULL");
    if (!call->scalars && signature->scalars > 0)
        return REFUSE("scalars is NULL");
    if (!signature->has_sites && call->site_length != 1)
        return REFUSE("site must be 1, because the functor has no sites clause");
    return SINTER_OK;
}

static sinter_status run(sinter_context *ctx, const fused_call *call) {
    const sinter_status status = check_call(call);
    if (status == SINTER_OK)
        return fused_run(ctx, call);
    /* Other ranks wait for this one, unless the functor is known to have no sums. */
    const sinter_functor *functor = call->functor;
    const bool is_local = functor && functor->version == SINTER_FUNCTOR_VERSION &&
                          functor->signature.accumulators == 0;
    return is_local || ctx->has_local_sums ? status : ranks_agree(ctx, status);
}

sinter_status sinter_functor_run(sinter_context *ctx, const sinter_functor *functor, int64_t site,
                                 const sinter_scalar *scalars, const sinter_tensor *const *vectors,
                                 double *result) {
    /* Messages and traces name the call that the user wrote. */
    const bool is_named = functor && functor->version == SINTER_FUNCTOR_VERSION;
    RETURN_NAMED_CALL(ctx, is_named ? functor->name : __func__,
                      run(ctx, &(fused_call){functor, site, scalars, vectors, .result = result}));
}

static sinter_status prepare(sinter_context *ctx, const sinter_functor *functor,
                             sinter_dtype dtype) {
    int type;
    TRY(check_functor(functor));
    TRY(functor_type_of(functor, "dtype", dtype, &type));
    return ctx->operations->prepare_functor ? ctx->operations->prepare_functor(ctx, functor, type)
                                            : SINTER_OK;
}

sinter_status sinter_functor_prepare(sinter_context *ctx, const sinter_functor *functor,
                                     sinter_dtype dtype) {
    RETURN_CALL(ctx, prepare(ctx, functor, dtype));
}

static sinter_status compile(const sinter_functor *functor, int capability) {
    TRY(check_functor(functor));
    if (capability < OLDEST_CAPABILITY)
        return REFUSE("capability is %d, but must be at least %d: write 9.0 as 90", capability,
                      OLDEST_CAPABILITY);
#if SINTER_HAS_CUDA
    for (int type = 0; type < SINTER_CALL_TYPES; ++type)
        for (reduce_kernel kind = 0; kind < REDUCE_KERNEL_KINDS; ++kind) {
            if (!functor_needs(functor, type, kind))
                continue;
            kernel_image image;
            TRY(kernel_image_get(&(kernel_request){functor, type, kind, capability}, &image));
            free(image.bytes);
        }
    return SINTER_OK;
#else
    return FAIL(SINTER_NO_COMPILER, "this build of Sinter has no CUDA, so it cannot use NVRTC");
#endif
}

sinter_status sinter_functor_compile(const sinter_functor *functor, int capability) {
    RETURN_SCOPED(compile(functor, capability));
}
