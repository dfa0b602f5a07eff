/* sinter_contract, which runs a cached contraction. */
#include "host/contract/cache.h"
#include "host/contract/contraction.h"

#include <stdlib.h>

static sinter_status make(sinter_context *ctx, const plan_request *request, void **plan) {
    labels given;
    TRY(labels_from_spec(request->spec, request->views, &given));
    sinter_contraction *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_HOST_MEMORY();
    const sinter_status status = contraction_make(ctx, NULL, &given, request->views, made);
    if (status == SINTER_OK)
        *plan = made;
    else
        free(made);
    return status;
}

static sinter_status contract(sinter_context *ctx, const char *spec, sinter_scalar alpha,
                              const sinter_tensor *a, const sinter_tensor *b, sinter_scalar beta,
                              const sinter_tensor *c) {
    static const plan_maker maker = {make, free};
    contract_call call;
    const void *contraction;
    if (!spec)
        return REFUSE("spec is NULL");
    TRY(call_check(ctx, alpha, a, b, beta, c, &call));
    TRY(plan_cache_find(ctx, &maker, &(plan_request){spec, 2, call.views}, &contraction));
    return contraction_run(ctx, contraction, &call);
}

sinter_status sinter_contract(sinter_context *ctx, const char *spec, sinter_scalar alpha,
                              const sinter_tensor *a, const sinter_tensor *b, sinter_scalar beta,
                              sinter_tensor *c) {
    RETURN_CALL(ctx, contract(ctx, spec, alpha, a, b, beta, c));
}
