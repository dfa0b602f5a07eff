/* ILU with no fill, a row at a time. Each entry takes its updates by rising column, so the number
   of lanes that share a row changes no bit. The diagonal counts as stored even where it is not. */
#ifndef SINTER_DEVICE_FACTOR_FORMULAS_ILU_H
#define SINTER_DEVICE_FACTOR_FORMULAS_ILU_H

#include "device/factor/formulas/numbers.h"
#include "device/sparse/formulas/survey.h"

SINTER_INLINE void ilu_split_row(const ilu_split_plan *plan, int32_t row, row_share share,
                                 factor_findings *own) {
    const index_range entries = pattern_row(&plan->pattern, row);
    FOR_OWN_ENTRIES (entry, entries, share) {
        const int32_t column = plan->pattern.columns[entry];
        const uint64_t low = (uint64_t)(column < row ? column : row),
                       high = low ^ (uint64_t)(column ^ row);
        own->skew += survey_hash(low << 32 | high, 1) * (uint64_t)((column > row) - (column < row));
    }
    if (share.lane != 0)
        return;
    const int32_t lower_end = pattern_search(&plan->pattern, entries, row);
    const bool has_diagonal = lower_end < entries.end && plan->pattern.columns[lower_end] == row;
    own->missing_diagonals += !has_diagonal;
    plan->lower_ends[row] = lower_end;
    plan->upper_firsts[row] = lower_end + has_diagonal;
}

/* A row while it is being factored. Its own entries count from 0. */
typedef struct ilu_row {
    int type; /* a constant */
    int32_t index;
    row_share share;
    index_range entries;
    const int32_t *columns;
    void *work, *pivot;
    /* ilu_begin_row fills in these. */
    index_range lower, upper;
    double scale;
    wide diagonal;
} ilu_row;

SINTER_INLINE wide ilu_given(const ilu_factor_plan *plan, const ilu_row *row, int32_t at) {
    return load_any(type_is_complex(row->type), plan->a.is_single, plan->a.values,
                    row->entries.first + at);
}

SINTER_INLINE bool ilu_keeps(const ilu_factor_plan *plan, const ilu_row *row, int32_t at) {
    return !plan->prunes || pattern_find(&plan->a.pattern, row->columns[at], row->index) >= 0;
}

SINTER_INLINE void ilu_begin_row(const ilu_factor_plan *plan, ilu_row *row) {
    const index_range all = {0, range_length(row->entries)};
    row->lower.first = 0;
    row->lower.end = plan->lower_ends[row->index] - row->entries.first;
    row->upper.first = plan->upper_firsts[row->index] - row->entries.first;
    row->upper.end = all.end;
    uint32_t largest = 0;
    FOR_OWN_ENTRIES (at, all, row->share) {
        const uint32_t size = rough_bits(wide_size(ilu_given(plan, row, at)));
        largest = size > largest ? size : largest;
    }
    row->scale = scale_for_largest(size_of_rough_bits(share_max(row->share, largest)));
    FOR_OWN_ENTRIES (at, all, row->share)
        typed_store(row->type, row->work, at, wide_times(ilu_given(plan, row, at), row->scale));
    row->diagonal =
        row->lower.end < row->upper.first
            ? wide_times(ilu_given(plan, row, row->lower.end), row->scale * (1 + plan->shift))
            : wide_of(0);
    if (row->share.lane == 0)
        typed_store(row->type, row->pivot, 0, row->diagonal);
}

enum { ILU_PIVOT = -1, ILU_NOWHERE = -2 };

/* The upper entries of the row that entry k lies under. */
SINTER_INLINE index_range ilu_above(const ilu_factor_plan *plan, const ilu_row *row, int32_t k) {
    const index_range above = {plan->upper_firsts[row->columns[k]],
                               plan->a.pattern.offsets[row->columns[k] + 1]};
    return above;
}

/* Then it is searched, and not walked. */
SINTER_INLINE bool ilu_is_hub(const ilu_row *row, index_range above) {
    return range_length(above) / 8 > range_length(row->entries);
}

SINTER_INLINE int32_t ilu_match(const ilu_row *row, int32_t at, int32_t column) {
    return column == row->index ? ILU_PIVOT : row->columns[at] == column ? at : ILU_NOWHERE;
}

/* Where a column that comes after entry k is in the row. */
SINTER_INLINE int32_t ilu_find(const ilu_row *row, int32_t k, int32_t column) {
    return ilu_match(row, k + place_of(row->columns + k, range_length(row->entries) - k, column),
                     column);
}

/* Subtracts entry k times an entry above. */
SINTER_INLINE void ilu_update(const ilu_row *row, int32_t k, wide above, int32_t at) {
    void *array = at == ILU_PIVOT ? row->pivot : row->work;
    const int32_t place = at == ILU_PIVOT ? 0 : at;
    typed_store(row->type, array, place,
                wide_mad(type_is_complex(row->type), wide_neg(typed_load(row->type, row->work, k)),
                         above, typed_load(row->type, array, place)));
}

SINTER_INLINE void ilu_subtract_above(const ilu_factor_plan *plan, const ilu_row *row, int32_t k) {
    const bsr_pattern *pattern = &plan->a.pattern;
    const index_range above = ilu_above(plan, row, k), rest = {k, range_length(row->entries)};
    if (!ilu_is_hub(row, above)) {
        const bool is_short = range_length(rest) / 4 <= range_length(above);
        int32_t near = k; /* in a short row, stepping on beats a search */
        FOR_OWN_ENTRIES (entry, above, row->share) {
            const int32_t column = pattern->columns[entry];
            while (is_short && near + 1 < rest.end && row->columns[near] < column)
                ++near;
            const int32_t at = is_short ? ilu_match(row, near, column) : ilu_find(row, k, column);
            if (at != ILU_NOWHERE)
                ilu_update(row, k, typed_await(row->type, plan->values, entry), at);
        }
        return;
    }
    FOR_OWN_ENTRIES (at, rest, row->share) { /* entry k stands in for the diagonal */
        const int32_t column = at == k ? row->index : row->columns[at];
        const int32_t entry = pattern_search(pattern, above, column);
        if (entry < above.end && pattern->columns[entry] == column &&
            (at == k || column != row->index))
            ilu_update(row, k, typed_await(row->type, plan->values, entry),
                       at == k ? ILU_PIVOT : at);
    }
}

SINTER_INLINE void ilu_eliminate(const ilu_factor_plan *plan, const ilu_row *row) {
    for (int32_t k = 0; k < row->lower.end; ++k) {
        if (ilu_keeps(plan, row, k))
            ilu_subtract_above(plan, row, k);
        share_sync(row->share);
    }
}

/* A pivot fails if half the digits of the diagonal entry have cancelled, or if its inverse is near
   overflow. */
SINTER_INLINE bool ilu_pivot_holds(const ilu_factor_plan *plan, int type, wide pivot,
                                   wide diagonal) {
    const bool is_single = type_is_single(type);
    const double size = wide_size(pivot), least = is_single ? 0x1p-100 : 0x1p-900;
    return size > survey_weak_share(is_single) * wide_size(diagonal) && size > least &&
           size * least < 1 && !(plan->keeps_signs && (pivot.re < 0) != (diagonal.re < 0));
}

SINTER_INLINE void ilu_end_row(const ilu_factor_plan *plan, const ilu_row *row,
                               factor_findings *own) {
    const int type = row->type;
    const bool is_complex = type_is_complex(type), leads = row->share.lane == 0;
    const int32_t first = row->entries.first;
    const wide diagonal = row->diagonal;
    wide pivot = typed_load(type, row->pivot, 0);
    if (!ilu_pivot_holds(plan, type, pivot, diagonal)) {
        pivot = ilu_pivot_holds(plan, type, diagonal, diagonal) ? diagonal : wide_of(1);
        if (leads)
            note_failed_pivot(own, row->index);
    }
    const wide inverse = wide_divide(is_complex && !plan->is_hermitian, wide_of(1), pivot);
    FOR_OWN_ENTRIES (at, row->upper, row->share)
        typed_publish(type, plan->values, first + at,
                      ilu_keeps(plan, row, at)
                          ? wide_mul(is_complex, typed_load(type, row->work, at), inverse)
                          : wide_of(0));
    if (leads) {
        typed_publish(type, plan->inverse_pivots, row->index, inverse);
        typed_store(type, plan->row_scales, row->index, wide_of(row->scale * plan->gain));
    }
    FOR_OWN_ENTRIES (at, row->lower, row->share)
        typed_store(type, plan->values, first + at,
                    ilu_keeps(plan, row, at)
                        ? wide_mul(is_complex, typed_load(type, row->work, at),
                                   typed_await(type, plan->inverse_pivots, row->columns[at]))
                        : wide_of(0));
}

/* A GPU gives a row a lane for each entry of an average upper row, and stages it in shared memory
   if it has at most ILU_STAGED_ENTRIES for each lane. */
enum { ILU_STAGED_ENTRIES = 4 };

static inline SINTER_UNUSED int ilu_lanes(const bsr_pattern *pattern) {
    int lanes = 2;
    while (lanes < SLICE_ROWS && (2 * (int64_t)lanes + 1) * pattern->rows < pattern->entries)
        lanes *= 2;
    return lanes;
}

#endif
