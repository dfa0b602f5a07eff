/* The CPU loop of a functor without rows. It hands back the terms of a chunk of sites. */
#ifndef SINTER_FUNCTOR_SITE_LOOP_H
#define SINTER_FUNCTOR_SITE_LOOP_H

#include <sinter/functor/loop_access.h>

SINTER_INLINE uint64_t sinter_hand_over(sinter_signature signature, const sinter_term *terms,
                                        const sinter_chunk *chunk, int64_t site) {
    uint64_t used = 0;
    SINTER_UNROLL
    for (int r = 0; r < signature.accumulators; ++r) {
        chunk->hi[r][site] = terms[r].value.hi;
        chunk->lo[r][site] = terms[r].value.lo;
        used |= (uint64_t)terms[r].used << r;
    }
    return used;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

#define SINTER_SITES_LOOP(T, f, ...)                                                             \
    SINTER_INLINE void T##_##f##_element(const T *scalars, void *const *vectors, int64_t i, \
                                                int64_t first, T##_##f##_state *state,           \
                                                sinter_term *terms) {                            \
        SINTER_UNUSED void *const *const from = vectors, *const *const to SINTER_UNUSED = vectors; \
        T##_##f##_values values = SINTER_BLANK(T##_##f##_values);                                \
        SINTER_VECTORS(SINTER_LOAD_IF_READ, T, f, __VA_ARGS__)                                    \
        T##_##f##_hook(SINTER_HOOK_OP, scalars, &values, first + i, state, terms);               \
        SINTER_VECTORS(SINTER_STORE_IF_WRITTEN, T, f, __VA_ARGS__)                                \
    }                                                                                            \
                                                                                                 \
    SINTER_INLINE void T##_##f##_loop(void *argument) {                                   \
        const sinter_signature signature = SINTER_SIGNATURE(f);                                  \
        sinter_chunk *const chunk = (sinter_chunk *)argument;                                    \
        SINTER_COPY(T, scalars, sinter_##f##_scalars, chunk->scalars)                            \
        T##_##f##_state state;                                                                   \
        sinter_term terms[SINTER_MAX_RESULTS];                                                   \
        uint64_t used = 0;                                                                       \
        const int64_t sites = chunk->sites, first = chunk->first;                                \
        if (!signature.has_sites || chunk->site_length == 1) {                                   \
            SINTER_INDEPENDENT for (int64_t site = 0; site < sites; ++site) {                    \
                sinter_start_terms(signature, terms);                                            \
                T##_##f##_hook(SINTER_HOOK_PRE, scalars, NULL, 0, &state, terms);                \
                T##_##f##_element(scalars, chunk->vectors, site, first, &state, terms);          \
                T##_##f##_hook(SINTER_HOOK_POST, scalars, NULL, 0, &state, terms);               \
                used |= sinter_hand_over(signature, terms, chunk, site);                         \
            }                                                                                    \
        } else {                                                                                 \
            for (int64_t site = 0, i = 0; site < sites; ++site) {                                \
                sinter_start_terms(signature, terms);                                            \
                T##_##f##_hook(SINTER_HOOK_PRE, scalars, NULL, 0, &state, terms);                \
                for (int64_t k = 0; k < chunk->site_length; ++k, ++i) {                          \
                    if (i == chunk->window) {                                                    \
                        chunk->advance(chunk);                                                   \
                        i = 0;                                                                   \
                    }                                                                            \
                    T##_##f##_element(scalars, chunk->vectors, i, chunk->first, &state, terms);  \
                }                                                                                \
                T##_##f##_hook(SINTER_HOOK_POST, scalars, NULL, 0, &state, terms);               \
                used |= sinter_hand_over(signature, terms, chunk, site);                         \
            }                                                                                    \
        }                                                                                        \
        chunk->used_mask = (unsigned)used;                                                       \
    }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
