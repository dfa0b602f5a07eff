#include "host/contract/cache.h"

#include "host/contract/contraction.h"

#include <stdlib.h>

enum { CACHED_PLANS = 128 };

typedef struct cached_plan {
    const plan_maker *maker;
    void *plan;
    int count;
    char *spec; /* after the layouts */
    sinter_tensor layouts[];
} cached_plan;

/* The latest first. */
typedef struct plan_cache {
    context_child child;
    int count;
    struct entry {
        uint64_t hash;
        cached_plan *cached;
    } entries[CACHED_PLANS];
} plan_cache;

static void drop_oldest(plan_cache *cache) {
    cached_plan *oldest = cache->entries[--cache->count].cached;
    oldest->maker->discard(oldest->plan);
    free(oldest);
}

static void destroy(context_child *child) {
    plan_cache *cache = (plan_cache *)child;
    while (cache->count > 0)
        drop_oldest(cache);
    LIST_REMOVE(child, link);
    free(cache);
}

/* Only of the extents, which is enough to pass over most entries. */
static uint64_t hash_of(const plan_request *request) {
    uint64_t hash = 0;
    for (int t = 0; t <= request->count; ++t) {
        const sinter_tensor *tensor = request->views[t].tensor;
        for (int axis = 0; axis < tensor->rank; ++axis)
            hash = hash * 1000003 + (uint64_t)tensor->shape[axis];
    }
    return hash;
}

static bool matches(const cached_plan *cached, const plan_maker *maker,
                    const plan_request *request) {
    bool is_same = cached->maker == maker && cached->count == request->count &&
                   strcmp(cached->spec, request->spec) == 0;
    for (int t = 0; t <= request->count && is_same; ++t)
        is_same = same_layout(request->views[t].tensor, &cached->layouts[t]);
    return is_same;
}

/* Puts a new one in the last place, from which the oldest goes if the cache is full. */
static sinter_status add_plan(sinter_context *ctx, const plan_maker *maker,
                              const plan_request *request) {
    plan_cache *cache = ctx->plan_cache;
    const size_t tensors = (size_t)request->count + 1, spec_bytes = strlen(request->spec) + 1;
    cached_plan *fresh = malloc(sizeof *fresh + tensors * sizeof *fresh->layouts + spec_bytes);
    if (!fresh)
        return OUT_OF_HOST_MEMORY();
    const sinter_status status = maker->make(ctx, request, &fresh->plan);
    if (status != SINTER_OK) {
        free(fresh);
        return status;
    }
    fresh->maker = maker;
    fresh->count = request->count;
    fresh->spec = memcpy(fresh->layouts + tensors, request->spec, spec_bytes);
    for (size_t t = 0; t < tensors; ++t)
        fresh->layouts[t] = *request->views[t].tensor;
    if (cache->count == CACHED_PLANS)
        drop_oldest(cache);
    cache->entries[cache->count++] = (struct entry){hash_of(request), fresh};
    return SINTER_OK;
}

sinter_status plan_cache_find(sinter_context *ctx, const plan_maker *maker,
                              const plan_request *request, const void **plan) {
    if (!ctx->plan_cache) {
        ctx->plan_cache = calloc(1, sizeof(plan_cache));
        if (!ctx->plan_cache)
            return OUT_OF_HOST_MEMORY();
        context_adopt(ctx, &ctx->plan_cache->child, destroy);
    }
    plan_cache *cache = ctx->plan_cache;
    const uint64_t hash = hash_of(request);
    int at = 0;
    while (at < cache->count &&
           (cache->entries[at].hash != hash || !matches(cache->entries[at].cached, maker, request)))
        ++at;
    if (at == cache->count) {
        TRY(add_plan(ctx, maker, request));
        at = cache->count - 1;
    }
    const struct entry found = cache->entries[at];
    memmove(cache->entries + 1, cache->entries, (size_t)at * sizeof found);
    cache->entries[0] = found;
    *plan = found.cached->plan;
    return SINTER_OK;
}
