/* sinter_einsum, and the plans that a context keeps for it. */
#include "host/einsum/plan.h"

#include <stdlib.h>

enum { CACHED_PLANS = 64 };

typedef struct cached_plan {
    char *spec;
    sinter_einsum_plan *plan;
} cached_plan;

/* The latest first. */
typedef struct einsum_cache {
    context_child child;
    int count;
    cached_plan entries[CACHED_PLANS];
} einsum_cache;

static void drop_oldest(einsum_cache *cache) {
    const cached_plan *oldest = &cache->entries[--cache->count];
    free(oldest->spec);
    free(oldest->plan);
}

static void destroy(context_child *child) {
    einsum_cache *cache = (einsum_cache *)child;
    while (cache->count > 0)
        drop_oldest(cache);
    LIST_REMOVE(child, link);
    free(cache);
}

static bool matches(const cached_plan *cached, const char *spec, const einsum_call *call) {
    bool is_same = cached->plan->count == call->count && strcmp(cached->spec, spec) == 0;
    for (int t = 0; t <= call->count && is_same; ++t)
        is_same = same_layout(call->views[t].tensor, &cached->plan->layouts[t]);
    return is_same;
}

/* Puts a new one in the last place. */
static sinter_status add_plan(sinter_context *ctx, const char *spec, const einsum_call *call) {
    einsum_cache *cache = ctx->einsum_cache;
    cached_plan fresh;
    TRY(einsum_plan_make(ctx, NULL, spec, call, &fresh.plan));
    fresh.spec = malloc(strlen(spec) + 1);
    if (!fresh.spec) {
        free(fresh.plan);
        return OUT_OF_HOST_MEMORY();
    }
    memcpy(fresh.spec, spec, strlen(spec) + 1);
    if (cache->count == CACHED_PLANS)
        drop_oldest(cache);
    cache->entries[cache->count++] = fresh;
    return SINTER_OK;
}

static sinter_status find_plan(sinter_context *ctx, const char *spec, const einsum_call *call,
                               const sinter_einsum_plan **plan) {
    if (!ctx->einsum_cache) {
        ctx->einsum_cache = calloc(1, sizeof(einsum_cache));
        if (!ctx->einsum_cache)
            return OUT_OF_HOST_MEMORY();
        context_adopt(ctx, &ctx->einsum_cache->child, destroy);
    }
    einsum_cache *cache = ctx->einsum_cache;
    int at = 0;
    while (at < cache->count && !matches(&cache->entries[at], spec, call))
        ++at;
    if (at == cache->count) {
        TRY(add_plan(ctx, spec, call));
        at = cache->count - 1;
    }
    const cached_plan found = cache->entries[at];
    memmove(cache->entries + 1, cache->entries, (size_t)at * sizeof found);
    cache->entries[0] = found;
    *plan = found.plan;
    return SINTER_OK;
}

static sinter_status einsum(sinter_context *ctx, const char *spec, sinter_scalar alpha, int count,
                            const sinter_tensor *const *inputs, sinter_scalar beta,
                            const sinter_tensor *output) {
    einsum_call call;
    const sinter_einsum_plan *plan;
    if (!spec)
        return REFUSE("spec is NULL");
    TRY(einsum_call_check(ctx, alpha, count, inputs, beta, output, &call));
    TRY(find_plan(ctx, spec, &call, &plan));
    return einsum_run(ctx, plan, &call);
}

sinter_status sinter_einsum(sinter_context *ctx, const char *spec, sinter_scalar alpha, int count,
                            const sinter_tensor *const *inputs, sinter_scalar beta,
                            sinter_tensor *output) {
    RETURN_CALL(ctx, einsum(ctx, spec, alpha, count, inputs, beta, output));
}
