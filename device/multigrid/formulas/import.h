/* The passes that bring the caller's matrix and near-null vectors into multigrid's own forms. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_IMPORT_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_IMPORT_H

#include "device/multigrid/formulas/pass.h"

/* The caller's indices, which are known to fit. */
SINTER_INLINE int32_t given_index(const csr_view *a, const void *indices, int64_t at) {
    return (int32_t)csr_index(a, indices, at);
}

SINTER_INLINE index_range given_row(const csr_view *a, int32_t row) {
    const index_range entries = {given_index(a, a->offsets, row),
                                 given_index(a, a->offsets, row + 1)};
    return entries;
}

/* Moving a whole solid along one axis makes no force along another. So in such a system a row has
   entries for each other unknown of the nodes, and those cancel. */
SINTER_INLINE bool row_suggests_block(const import_plan *plan, int32_t row, int block) {
    const csr_view *a = &plan->matrix;
    const index_range entries = given_row(a, row);
    for (int other = 1; other < block; ++other) {
        wide sum = wide_of(0);
        double size = 0;
        int terms = 0; /* two may cancel by chance */
        for (int32_t entry = entries.first; entry < entries.end; ++entry)
            if (label_of(plan->labels, given_index(a, a->columns, entry)) % block ==
                (label_of(plan->labels, row) + other) % block) {
                sum = wide_add(sum, csr_load(a, a->values, entry));
                size += csr_modulus(a, csr_load(a, a->values, entry));
                terms += csr_modulus(a, csr_load(a, a->values, entry)) > 0;
            }
        if (terms < 3 || !(csr_modulus(a, sum) < 1e-4 * size))
            return false;
    }
    return true;
}

enum { LONGEST_VOTER = 1024 };

/* 0 in a row that is too long to search. */
SINTER_INLINE wide given_entry(const csr_view *a, int32_t row, int32_t column) {
    const index_range entries = given_row(a, row);
    wide sum = wide_of(0);
    for (int32_t entry = entries.first;
         entry < entries.end && range_length(entries) <= LONGEST_VOTER; ++entry)
        if (given_index(a, a->columns, entry) == column)
            sum = wide_add(sum, csr_load(a, a->values, entry));
    return sum;
}

SINTER_INLINE int digits_of_entry(const csr_view *a, int32_t row, int32_t column) {
    return binary_exponent(csr_modulus(a, given_entry(a, row, column)));
}

/* Whether the row's first links come clearly nearer to their mirror images once each equation is
   divided by its diagonal. Then the equations were written in units of their own. */
SINTER_INLINE bool row_looks_scaled(const csr_view *a, int32_t row) {
    enum { LINKS = 4, NONE = -1023 };
    const index_range entries = given_row(a, row);
    const int diagonal = digits_of_entry(a, row, row);
    int gain = 0;
    for (int32_t entry = entries.first; entry < entries.end && entry < entries.first + LINKS;
         ++entry) {
        const int32_t other = given_index(a, a->columns, entry);
        const int link = digits_of_entry(a, row, other), mirror = digits_of_entry(a, other, row);
        if (link != NONE && mirror != NONE)
            gain += abs(link - mirror) -
                    abs(link - diagonal - mirror + digits_of_entry(a, other, other));
    }
    return gain > 2;
}

/* An item is a sample. */
SINTER_INLINE void sample_row(const import_plan *plan, pass_item item) {
    const csr_view *a = &plan->matrix;
    const int32_t first = range_length(plan->own) > 0 ? label_of(plan->labels, plan->own.first) : 0;
    const int32_t place = (int32_t)(scrambled(item.index) % (uint32_t)plan->all_rows) - first;
    plan->votes[item.index] = 0;
    if (place < 0 || place >= range_length(plan->own))
        return;
    const int32_t row = plan->own.first + place;
    const uint32_t asked = range_length(given_row(a, row)) <= LONGEST_VOTER ? plan->questions : 0;
    uint32_t votes = (uint32_t)(given_entry(a, row, row).re < 0) << VOTE_NEGATIVE_DIAGONAL;
    if (asked >> VOTE_SCALED_ROWS & 1 && row_looks_scaled(a, row))
        votes |= 1U << VOTE_SCALED_ROWS;
    for (int block = 2; block <= BSR_MAX_BLOCK; ++block)
        if (asked >> block & 1 && row_suggests_block(plan, row, block))
            votes |= 1U << block;
    plan->votes[item.index] = votes;
}

/* An item is a row. Leaves each node's count of entries in its offset. */
SINTER_INLINE void label_row(const import_plan *plan, pass_item item) {
    const int block = item.kind.block;
    plan->node_of[item.index] = item.index / block;
    if (item.index % block == 0)
        plan->nodes.offsets[item.index / block] =
            given_row(&plan->matrix, item.index + block - 1).end -
            given_row(&plan->matrix, item.index).first;
}

/* An item is an entry. */
SINTER_INLINE void narrow_column(const import_plan *plan, pass_item item) {
    plan->nodes.columns[item.index] = given_index(&plan->matrix, plan->matrix.columns, item.index);
}

/* A lane finds its blocks' entries by halves, and writes each element once. */
SINTER_INLINE void gather_sorted(const import_plan *plan, pass_item item) {
    const csr_view *a = &plan->matrix;
    const level_kind kind = item.kind;
    const index_range blocks = entries_of_row(&plan->blocks, item),
                      entries = given_row(a, item.index);
    int32_t entry = entries.first;
    FOR_OWN_ENTRIES (block, blocks, item.share) {
        const int32_t first_column = plan->blocks.pattern.columns[block] * kind.block;
        int32_t past = entries.end; /* the lanes in between cannot have taken more than this: */
        if (past - entry > (item.share.lanes - 1) * kind.block)
            past = entry + (item.share.lanes - 1) * kind.block;
        while (entry < past) {
            const int32_t middle = entry + ((past - entry) >> 1);
            const bool is_below = given_index(a, a->columns, middle) < first_column;
            entry = is_below ? middle + 1 : entry;
            past = is_below ? past : middle;
        }
        for (int c = 0; c < kind.block; ++c) {
            const bool exists =
                entry < entries.end && given_index(a, a->columns, entry) == first_column + c;
            wide_store(kind.is_complex, plan->blocks.values, element_at(item, block, c),
                       exists ? load_any(kind.is_complex, csr_is_single(a), a->values, entry)
                              : wide_of(0));
            entry += exists;
        }
    }
}

/* Repeats must add up in order, so one lane takes the row. */
SINTER_INLINE void gather_unsorted(const import_plan *plan, pass_item item) {
    const csr_view *a = &plan->matrix;
    const bsr_matrix *to = &plan->blocks;
    const level_kind kind = item.kind;
    const index_range blocks = entries_of_row(to, item), entries = given_row(a, item.index);
    for (int32_t block = blocks.first; block < blocks.end; ++block)
        for (int c = 0; c < kind.block; ++c)
            wide_store(kind.is_complex, to->values, element_at(item, block, c), wide_of(0));
    for (int32_t entry = entries.first; entry < entries.end; ++entry) {
        const int32_t column = given_index(a, a->columns, entry);
        const int64_t at = element_at(
            item, pattern_search(&to->pattern, blocks, column / kind.block), column % kind.block);
        wide_store(kind.is_complex, to->values, at,
                   wide_add(wide_load(kind.is_complex, to->values, at),
                            load_any(kind.is_complex, csr_is_single(a), a->values, entry)));
    }
}

/* An item is a row. */
SINTER_INLINE void gather_blocks(const import_plan *plan, pass_item item) {
    if (plan->is_sorted)
        gather_sorted(plan, item);
    else if (is_leader(item))
        gather_unsorted(plan, item);
}

/* For these three, an item is a row. */

SINTER_INLINE void copy_modes(const import_plan *plan, pass_item item) {
    for (int mode = 0; mode < item.kind.modes; ++mode)
        wide_store(item.kind.is_complex, plan->modes, (int64_t)item.index * item.kind.modes + mode,
                   load_any(item.kind.is_complex, plan->table_is_single, plan->table,
                            item.index * plan->strides[0] + mode * plan->strides[1]));
}

/* From the first node, since a far origin would make a rotation look like a translation. */
SINTER_INLINE double coordinate_of(const import_plan *plan, int32_t node, int axis) {
    return load_any(false, plan->table_is_single, plan->table,
                    node * plan->strides[0] + axis * plan->strides[1])
               .re -
           plan->origin[axis];
}

/* A translation along each axis, and then a rotation from each axis toward the next. */
SINTER_INLINE void make_rigid_modes(const import_plan *plan, pass_item item) {
    const int axes = item.kind.block, node = item.index / axes, axis = item.index % axes;
    for (int mode = 0; mode < item.kind.modes; ++mode) {
        const int from = mode - axes, toward = (from + 1) % axes;
        const double value = mode < axes      ? (double)(mode == axis)
                             : axis == from   ? -coordinate_of(plan, node, toward)
                             : axis == toward ? coordinate_of(plan, node, from)
                                              : 0;
        wide_store(item.kind.is_complex, plan->modes, (int64_t)item.index * item.kind.modes + mode,
                   wide_of(value));
    }
}

SINTER_INLINE void measure_mode(const import_plan *plan, pass_item item) {
    const wide value = wide_load(item.kind.is_complex, plan->modes,
                                 (int64_t)item.index * item.kind.modes + plan->mode);
    offer_peak(item, 0, value.re);
    offer_peak(item, 0, value.im);
}

#endif
