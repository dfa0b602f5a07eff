/* The passes that find the values of P, in their order. On each aggregate, the modes are factored
   as T R. T is the tentative P, and R is the aggregate's rows of the coarse modes. One step of
   Jacobi then smooths T. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_PROLONGATOR_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_PROLONGATOR_H

#include "device/multigrid/formulas/pass.h"

SINTER_INLINE wide mode_at(const void *modes, level_kind kind, int64_t row, int mode) {
    return wide_load(kind.is_complex, modes, row * kind.modes + mode);
}

/* An item is an element of an aggregate's Gram matrix. Only the upper triangle is summed. */
SINTER_INLINE void sum_gram(const prolongator_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const int q = item.index % kind.modes, p = item.index / kind.modes % kind.modes;
    const index_range members = pattern_row(&plan->members, item.index / kind.modes / kind.modes);
    wide sum = wide_of(0);
    for (int32_t member = members.first; member < members.end && p <= q; ++member)
        for (int r = 0; r < kind.block; ++r) {
            const int32_t row = plan->members.columns[member] * kind.block + r;
            sum = wide_mad(kind.is_complex, wide_conjugate(mode_at(plan->rows.modes, kind, row, p)),
                           mode_at(plan->rows.modes, kind, row, q), sum);
        }
    wide_store(kind.is_complex, plan->coarse_modes, item.index, sum);
}

/* An item is an aggregate. Cholesky, in place. A mode that depends on the earlier ones there, as a
   rotation about a line of nodes does, gets a row of zeros. */
SINTER_INLINE void factor_gram(const prolongator_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const int64_t first = (int64_t)item.index * kind.modes;
    for (int p = 0; p < kind.modes; ++p) {
        double factor = 0;
        for (int q = p; q < kind.modes; ++q) {
            const wide whole = mode_at(plan->coarse_modes, kind, first + p, q);
            wide rest = whole;
            for (int k = 0; k < p; ++k)
                rest = wide_mad(
                    kind.is_complex,
                    wide_neg(wide_conjugate(mode_at(plan->coarse_modes, kind, first + k, p))),
                    mode_at(plan->coarse_modes, kind, first + k, q), rest);
            if (q == p) {
                factor = rest.re > 1e-12 * whole.re ? 1 / sqrt(rest.re) : 0;
                rest.im = 0;
            }
            wide_store(kind.is_complex, plan->coarse_modes, (first + p) * kind.modes + q,
                       wide_times(rest, factor));
        }
    }
}

/* An item is a row, of which T's is the modes' divided by R. */
SINTER_INLINE void orthonormalize(const prolongator_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const int64_t first = (int64_t)plan->owners[item.index / kind.block] * kind.modes;
    wide t[BSR_MAX_BLOCK];
    for (int q = 0; q < kind.modes; ++q) {
        const double pivot = first < 0 ? 0 : mode_at(plan->coarse_modes, kind, first + q, q).re;
        wide rest = mode_at(plan->rows.modes, kind, item.index, q);
        for (int p = 0; p < q && pivot > 0; ++p)
            rest = wide_mad(kind.is_complex, wide_neg(t[p]),
                            mode_at(plan->coarse_modes, kind, first + p, q), rest);
        t[q] = wide_times(rest, pivot > 0 ? 1 / pivot : 0);
        narrow_store(kind.is_complex, plan->tentative, (int64_t)item.index * kind.modes + q,
                     narrowed(t[q]));
    }
}

/* A row of P is keep T_i + step (the sum of a_ij T_j over the entries that smooth). */
typedef struct row_smoothing {
    wide keep, step;
} row_smoothing;

/* The other entries move to the diagonal, in the proportion that keeps the mode. */
SINTER_INLINE row_smoothing filtered_smoothing(const prolongator_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const bool is_complex = kind.is_complex;
    const index_range entries = entries_of_row(&plan->a, item);
    const double gauge = plan->rows.gauges[item.index], over_size = gauge * gauge;
    const wide factor =
        wide_divide(is_complex, wide_of(over_size), mode_at(plan->rows.modes, kind, item.index, 0));
    uint64_t re = 0, im = 0, strong = 0;
    FOR_OWN_ENTRIES (entry, entries, item.share) {
        const wide mode = mode_at(plan->rows.modes, kind, plan->a.pattern.columns[entry], 0);
        const wide term = wide_mul(is_complex, load_widened(is_complex, plan->a.values, entry),
                                   wide_mul(is_complex, mode, factor));
        const uint64_t smooths = (plan->marks[entry] & LINK_SMOOTHS) != 0;
        strong += smooths * to_fixed(wide_modulus(is_complex, term));
        re += (1 - smooths) * to_fixed(term.re);
        im += is_complex ? (1 - smooths) * to_fixed(term.im) : 0;
    }
    const wide diagonal = sinter_c128_make(from_fixed(share_sum(item.share, re)),
                                           is_complex ? from_fixed(share_sum(item.share, im)) : 0);
    const double bound =
        wide_modulus(is_complex, diagonal) + from_fixed(share_sum(item.share, strong));
    const wide turn =
        turn_to_positive(is_complex, load_widened(is_complex, plan->rows.diagonal, item.index));
    const wide step = wide_times(turn, -plan->damping / larger(bound, 1));
    const row_smoothing smoothing = {wide_mad(is_complex, step, diagonal, wide_of(1)),
                                     wide_times(step, over_size)};
    return smoothing;
}

SINTER_INLINE row_smoothing smoothing_of(const prolongator_plan *plan, pass_item item) {
    row_smoothing smoothing = {wide_of(1), wide_of(0)};
    if (plan->rows.gauges[item.index] == 0 ||
        range_length(entries_of_row(&plan->a, item)) > plan->hub_length)
        return smoothing;
    if (kind_is_scalar(item.kind))
        return filtered_smoothing(plan, item);
    smoothing.step =
        wide_times(load_widened(item.kind.is_complex, plan->weights, item.index), -plan->damping);
    return smoothing;
}

/* An item is a row, and each lane makes some of its entries. */
SINTER_INLINE void smooth_row(const prolongator_plan *plan, pass_item item) {
    const level_kind kind = item.kind;
    const bool is_complex = kind.is_complex;
    const int32_t node = item.index / kind.block;
    const index_range made = entries_of_row(&plan->p, item);
    index_range terms = entries_of_row(&plan->a, item);
    const row_smoothing smoothing = smoothing_of(plan, item);
    if (range_length(terms) > plan->hub_length)
        terms.end = terms.first;
    FOR_OWN_ENTRIES (entry, made, item.share) {
        const int32_t owner = plan->p.pattern.columns[entry];
        wide sums[BSR_MAX_BLOCK] = {{0, 0}};
        for (int32_t term = terms.first; term < terms.end; ++term) {
            const int32_t column = plan->a.pattern.columns[term];
            const bool counts = (plan->owners[column] == owner) &
                                (!kind_is_scalar(kind) || (plan->marks[term] & LINK_SMOOTHS) != 0);
            /* On scalars, a product with 0 is cheaper than a branch. */
            for (int c = 0; c < kind.block && (counts || kind_is_scalar(kind)); ++c) {
                const wide a = wide_times(
                    load_widened(is_complex, plan->a.values, element_at(item, term, c)), counts);
                const int64_t at = ((int64_t)column * kind.block + c) * kind.modes;
                SINTER_UNROLL
                for (int q = 0; q < BSR_MAX_BLOCK; ++q)
                    if (q < kind.modes)
                        sums[q] =
                            wide_mad(is_complex, a,
                                     load_widened(is_complex, plan->tentative, at + q), sums[q]);
            }
        }
        const wide keep = wide_times(smoothing.keep, plan->owners[node] == owner);
        const int64_t at = ((int64_t)entry * kind.block + item.index % kind.block) * kind.modes;
        SINTER_UNROLL
        for (int q = 0; q < BSR_MAX_BLOCK; ++q)
            if (q < kind.modes) {
                const wide own =
                    load_widened(is_complex, plan->tentative, (int64_t)item.index * kind.modes + q);
                narrow_store(is_complex, plan->p.values, at + q,
                             narrowed(wide_mad(is_complex, smoothing.step, sums[q],
                                               wide_mul(is_complex, keep, own))));
            }
    }
}

#endif
