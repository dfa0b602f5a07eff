/* sinter_contract, and the contractions that a context keeps for it. */
#include "host/contract/contraction.h"

#include <stdlib.h>

enum { CACHED_PLANS = 64 };

typedef struct cached_plan {
    sinter_contraction contraction;
    char spec[];
} cached_plan;

/* The latest first. */
typedef struct contraction_cache {
    context_child child;
    int count;
    struct entry {
        uint64_t hash;
        cached_plan *cached;
    } entries[CACHED_PLANS];
} contraction_cache;

static void destroy(context_child *child) {
    contraction_cache *cache = (contraction_cache *)child;
    for (int i = 0; i < cache->count; ++i)
        free(cache->entries[i].cached);
    LIST_REMOVE(child, link);
    free(cache);
}

/* Only of the extents, which is enough to pass over most entries. */
static uint64_t hash_of(const view views[TENSORS]) {
    uint64_t hash = 0;
    for (int t = 0; t < TENSORS; ++t)
        for (int axis = 0; axis < views[t].tensor->rank; ++axis)
            hash = hash * 1000003 + (uint64_t)views[t].tensor->shape[axis];
    return hash;
}

static bool matches(const cached_plan *cached, const char *spec, const view views[TENSORS]) {
    bool is_same = strcmp(cached->spec, spec) == 0;
    for (int t = 0; t < TENSORS && is_same; ++t)
        is_same = same_layout(views[t].tensor, &cached->contraction.layouts[t]);
    return is_same;
}

/* Puts a new one in the last place, from which the oldest goes if the cache is full. */
static sinter_status add_plan(sinter_context *ctx, const char *spec, const view views[TENSORS]) {
    contraction_cache *cache = ctx->contraction_cache;
    labels given;
    TRY(labels_from_spec(spec, views, &given));
    const size_t spec_bytes = strlen(spec) + 1;
    cached_plan *fresh = calloc(1, sizeof *fresh + spec_bytes);
    if (!fresh)
        return OUT_OF_HOST_MEMORY();
    memcpy(fresh->spec, spec, spec_bytes);
    const sinter_status status = contraction_make(ctx, NULL, &given, views, &fresh->contraction);
    if (status != SINTER_OK) {
        free(fresh);
        return status;
    }
    if (cache->count == CACHED_PLANS)
        free(cache->entries[--cache->count].cached);
    cache->entries[cache->count++] = (struct entry){hash_of(views), fresh};
    return SINTER_OK;
}

static sinter_status find_plan(sinter_context *ctx, const char *spec, const view views[TENSORS],
                               const sinter_contraction **contraction) {
    if (!ctx->contraction_cache) {
        ctx->contraction_cache = calloc(1, sizeof(contraction_cache));
        if (!ctx->contraction_cache)
            return OUT_OF_HOST_MEMORY();
        context_adopt(ctx, &ctx->contraction_cache->child, destroy);
    }
    contraction_cache *cache = ctx->contraction_cache;
    const uint64_t hash = hash_of(views);
    int at = 0;
    while (at < cache->count &&
           (cache->entries[at].hash != hash || !matches(cache->entries[at].cached, spec, views)))
        ++at;
    if (at == cache->count) {
        TRY(add_plan(ctx, spec, views));
        at = cache->count - 1;
    }
    const struct entry found = cache->entries[at];
    memmove(cache->entries + 1, cache->entries, (size_t)at * sizeof found);
    cache->entries[0] = found;
    *contraction = &found.cached->contraction;
    return SINTER_OK;
}

static sinter_status contract(sinter_context *ctx, const char *spec, sinter_scalar alpha,
                              const sinter_tensor *a, const sinter_tensor *b, sinter_scalar beta,
                              const sinter_tensor *c) {
    contract_call call;
    const sinter_contraction *contraction;
    if (!spec)
        return REFUSE("spec is NULL");
    TRY(call_check(ctx, alpha, a, b, beta, c, &call));
    TRY(find_plan(ctx, spec, call.views, &contraction));
    return contraction_run(ctx, contraction, &call);
}

sinter_status sinter_contract(sinter_context *ctx, const char *spec, sinter_scalar alpha,
                              const sinter_tensor *a, const sinter_tensor *b, sinter_scalar beta,
                              sinter_tensor *c) {
    RETURN_CALL(ctx, contract(ctx, spec, alpha, a, b, beta, c));
}
