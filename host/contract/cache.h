/* The plans that a context keeps for sinter_contract and sinter_einsum. */
#ifndef HOST_CONTRACT_CACHE_H
#define HOST_CONTRACT_CACHE_H

#include "host/core/view.h"

/* What a plan is made for. The output follows `count` inputs in `views`. */
typedef struct plan_request {
    const char *spec;
    int count;
    const view *views;
} plan_request;

/* A kind of plan. */
typedef struct plan_maker {
    sinter_status (*make)(sinter_context *ctx, const plan_request *request, void **plan);
    void (*discard)(void *plan);
} plan_maker;

/* Makes the plan if the cache lacks it. The plan is valid until the next call. */
sinter_status plan_cache_find(sinter_context *ctx, const plan_maker *maker,
                              const plan_request *request, const void **plan);

#endif
