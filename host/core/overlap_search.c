/* Counting up from a's first byte and down from b's last, the views meet if some steps along their
   axes add up to the distance between those, less what lies within an element of each. */
#include "host/core/overlap_search.h"

#include <inttypes.h>

enum { MOST_TRIES = 1 << 16, MOST_TERMS = 2 * SINTER_MAX_RANK };

typedef struct term {
    uint64_t stride, steps;
    uint64_t reach,
        divisor; /* of this term and the smaller ones: their largest sum, and their gcd */
} term;

typedef struct search {
    int count, tries_left;
    uint64_t slack;
    term terms[MOST_TERMS + 1]; /* by falling stride, and then an empty one */
} search;

static void add_terms(search *s, const view *a) {
    for (int axis = 0; axis < a->tensor->rank; ++axis) {
        const uint64_t steps = (uint64_t)a->tensor->shape[axis] - 1;
        if (steps == 0 || a->tensor->strides[axis] == 0)
            continue;
        const uint64_t stride = (uint64_t)(imaxabs(a->tensor->strides[axis]) * a->element_bytes);
        int at = s->count++;
        for (; at > 0 && s->terms[at - 1].stride < stride; --at)
            s->terms[at] = s->terms[at - 1];
        s->terms[at] = (term){.stride = stride, .steps = steps};
    }
}

/* Where a term's stride is a multiple of a smaller one that reaches it, the two leave no gaps. */
static void merge_terms(search *s) {
    int kept = 0;
    for (int i = 0; i < s->count; ++i) {
        const term large = s->terms[i];
        term *small = &s->terms[i + 1], *end = &s->terms[s->count];
        while (small < end &&
               (large.stride % small->stride || large.stride / small->stride > small->steps + 1))
            ++small;
        if (small < end)
            small->steps += large.steps * (large.stride / small->stride);
        else
            s->terms[kept++] = large;
    }
    s->count = kept;
    s->terms[kept] = (term){0};
}

static uint64_t gcd(uint64_t a, uint64_t b) {
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// NOLINTNEXTLINE(misc-no-recursion): one level for each axis
static overlap_verdict find_sum(search *s, const term *t, uint64_t distance) {
    if (t->stride == 0)
        return VIEWS_MEET; /* the caller left no more than the slack */
    if (distance % t->divisor > s->slack)
        return VIEWS_ARE_APART;
    const uint64_t later = t[1].reach + s->slack, most = distance / t->stride;
    for (uint64_t steps = distance > later ? (distance - later - 1) / t->stride + 1 : 0;
         steps <= most && steps <= t->steps; ++steps) {
        const overlap_verdict verdict =
            --s->tries_left < 0 ? VIEWS_MAY_MEET : find_sum(s, t + 1, distance - steps * t->stride);
        if (verdict != VIEWS_ARE_APART)
            return verdict;
    }
    return VIEWS_ARE_APART;
}

overlap_verdict search_for_overlap(const view *a, const view *b) {
    search s = {.tries_left = MOST_TRIES,
                .slack = (uint64_t)(a->element_bytes + b->element_bytes - 2)};
    add_terms(&s, a);
    add_terms(&s, b);
    merge_terms(&s);
    for (int i = s.count - 1; i >= 0; --i) {
        term *t = &s.terms[i];
        t->reach = t[1].reach + t->stride * t->steps;
        t->divisor = gcd(t->stride, t[1].divisor);
    }
    return find_sum(&s, s.terms, b->high - 1 - a->low);
}
