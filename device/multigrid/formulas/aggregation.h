/* The passes that gather nodes into aggregates, in their order. An item is a node.

   Roots are elected by a scrambled label, so that no two are within two strong links of each other.
   No pass reads what another item of the same pass writes, so none depends on an order. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_AGGREGATION_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_AGGREGATION_H

#include "device/multigrid/formulas/pass.h"

/* ---- Strength ---- */

/* How hard an entry pulls its row toward its column's value of the mode. Times the square of the
   row's own value, that is the same from both ends of a Hermitian matrix. */
SINTER_INLINE double pull_of(const aggregation_plan *plan, bool is_complex, int32_t row, wide entry,
                             int32_t column) {
    const wide turn =
        turn_to_positive(is_complex, load_widened(is_complex, plan->rows.diagonal, row));
    const wide term = wide_mul(is_complex, entry, wide_load(is_complex, plan->rows.modes, column));
    const wide own = wide_conjugate(wide_load(is_complex, plan->rows.modes, row));
    return -wide_mul(is_complex, wide_mul(is_complex, turn, own), term).re;
}

/* Aggregates that follow a flow one way only would leave the coarse matrices dense. */
SINTER_INLINE double scalar_link(const aggregation_plan *plan, pass_item item, int32_t entry) {
    const int32_t column = plan->a.pattern.columns[entry];
    const int32_t mirror =
        plan->is_hermitian ? -1 : pattern_find(&plan->mirrors.pattern, column, item.index);
    const bool is_complex = item.kind.is_complex;
    const double pull = pull_of(plan, is_complex, item.index,
                                load_widened(is_complex, plan->a.values, entry), column);
    return mirror < 0
               ? pull
               : pull + pull_of(plan, is_complex, column,
                                load_widened(is_complex, plan->mirrors.values, mirror), item.index);
}

/* The Frobenius norm, with a diagonal of ones. */
SINTER_INLINE double block_link(const aggregation_plan *plan, pass_item item, int32_t entry) {
    const int block = item.kind.block;
    const float *rows = plan->rows.gauges + item.index * block;
    const float *columns = plan->rows.gauges + plan->a.pattern.columns[entry] * block;
    float sum = 0;
    for (int r = 0; r < block; ++r)
        for (int c = 0; c < block; ++c) {
            const narrow value = narrow_times(narrow_load(item.kind.is_complex, plan->a.values,
                                                          ((int64_t)entry * block + r) * block + c),
                                              rows[r] * columns[c]);
            sum += narrow_mul(item.kind.is_complex, narrow_conjugate(value), value).re;
        }
    return sqrtf(sum);
}

/* Links are kept over the square of this, so that floats can hold them. */
SINTER_INLINE double link_unit(const aggregation_plan *plan, pass_item item) {
    const bool is_complex = item.kind.is_complex;
    return kind_is_scalar(item.kind)
               ? wide_modulus(is_complex, wide_load(is_complex, plan->rows.modes, item.index))
               : 1;
}

SINTER_INLINE void measure_links(const aggregation_plan *plan, pass_item item) {
    const index_range entries = pattern_row(&plan->a.pattern, item.index);
    const double unit = link_unit(plan, item), factor = unit > 0 ? 1 / (unit * unit) : 0;
    float top = 0;
    FOR_OWN_ENTRIES (entry, entries, item.share) {
        const float link =
            (float)(factor * (kind_is_scalar(item.kind) ? scalar_link(plan, item, entry)
                                                        : block_link(plan, item, entry)));
        const float kept = ((link > 0) & (plan->a.pattern.columns[entry] != item.index)) ? link : 0;
        plan->links[entry] = kept;
        top = kept > top ? kept : top;
    }
    top = share_max(item.share, top);
    if (!is_leader(item))
        return;
    plan->tops[item.index] = top;
    plan->levels[item.index] = unit * sqrtf(top);
    plan->owners[item.index] = -1;
}

/* A link binds if it is strong to both ends. It smooths P if it is strong to its own row, so that a
   soft node follows a stiff neighbour. In a system, no link can be left out of that. */
SINTER_INLINE void mark_links(const aggregation_plan *plan, pass_item item) {
    const index_range entries = pattern_row(&plan->a.pattern, item.index);
    const double unit = link_unit(plan, item),
                 level = plan->strong_share * plan->levels[item.index];
    const float least = plan->strong_share * plan->tops[item.index];
    const bool is_hub = range_length(entries) > plan->hub_length;
    FOR_OWN_ENTRIES (entry, entries, item.share) {
        const int32_t column = plan->a.pattern.columns[entry];
        const float link = plan->links[entry];
        const bool binds = (link > 0) & (link * unit * unit >= level * plan->levels[column]);
        const bool smooths = kind_is_scalar(item.kind) ? binds | ((link > 0) & (link >= least))
                                                       : column != item.index;
        plan->marks[entry] = (uint8_t)(binds * LINK_BINDS + (smooths & !is_hub) * LINK_SMOOTHS);
    }
}

SINTER_INLINE void count_links(const aggregation_plan *plan, pass_item item) {
    const index_range entries = pattern_row(&plan->a.pattern, item.index);
    uint64_t count = 0;
    FOR_OWN_ENTRIES (entry, entries, item.share)
        count += (plan->marks[entry] & plan->mark) != 0;
    count = share_sum(item.share, count);
    if (is_leader(item))
        plan->graph.offsets[item.index] = 1 + (int32_t)count;
}

/* An entry without the mark writes the node's own place again, which is cheaper than a branch. */
SINTER_INLINE void list_links(const aggregation_plan *plan, pass_item item) {
    const index_range entries = pattern_row(&plan->a.pattern, item.index);
    const int32_t own = plan->graph.offsets[item.index];
    int32_t next = own + 1;
    for (int32_t first = entries.first; first < entries.end; first += item.share.lanes) {
        const int32_t entry =
            first + item.share.lane < entries.end ? first + item.share.lane : first;
        const bool is_marked =
            (entry == first + item.share.lane) & ((plan->marks[entry] & plan->mark) != 0);
        const int32_t place = share_take_place(item.share, is_marked, &next);
        plan->graph.columns[own + is_marked * (place - own)] = plan->a.pattern.columns[entry];
    }
    share_sync(item.share);
    if (is_leader(item))
        plan->graph.columns[own] = item.index;
}

/* ---- An election among the nodes that have no owner ---- */

/* A candidate's key lies between these. */
#define KEY_OUT 0U
#define KEY_ROOT UINT32_MAX

SINTER_INLINE bool key_is_settled(uint32_t key) {
    return key + 1 <= 1;
}

SINTER_INLINE uint32_t largest_nearby(const aggregation_plan *plan, pass_item item,
                                      const uint32_t *keys) {
    const index_range entries = pattern_row(&plan->graph, item.index);
    uint32_t largest = KEY_OUT;
    FOR_OWN_ENTRIES (entry, entries, item.share) {
        const uint32_t key = keys[plan->graph.columns[entry]];
        largest = key > largest ? key : largest;
    }
    return share_max(item.share, largest);
}

SINTER_INLINE void open_election(const aggregation_plan *plan, pass_item item) {
    const index_range entries = pattern_row(&plan->graph, item.index);
    const bool is_free = plan->owners[item.index] < 0;
    uint64_t free_nodes = 0;
    if (is_free)
        FOR_OWN_ENTRIES (entry, entries, item.share)
            free_nodes += plan->owners[plan->graph.columns[entry]] < 0;
    const bool stands = share_sum(item.share, free_nodes) > (uint64_t)plan->least_neighbours;
    if (!is_leader(item))
        return;
    plan->keys[item.index] = stands ? scrambled(label_of(plan->labels, item.index)) + 1 : KEY_OUT;
    plan->reach[item.index] = is_free ? 1 : KEY_OUT;
}

/* A node's reach is the largest key within one link. */
SINTER_INLINE void spread_keys(const aggregation_plan *plan, pass_item item) {
    if (key_is_settled(plan->reach[item.index]))
        return;
    const uint32_t largest = largest_nearby(plan, item, plan->keys);
    if (is_leader(item))
        plan->reach[item.index] = largest;
}

SINTER_INLINE void elect_root(const aggregation_plan *plan, pass_item item) {
    const uint32_t key = plan->keys[item.index];
    if (key_is_settled(key))
        return;
    const uint32_t largest = largest_nearby(plan, item, plan->reach);
    if (is_leader(item))
        plan->keys[item.index] = largest == key ? KEY_ROOT : largest == KEY_ROOT ? KEY_OUT : key;
}

SINTER_INLINE void join_root(const aggregation_plan *plan, pass_item item) {
    if (plan->owners[item.index] >= 0)
        return;
    const index_range entries = pattern_row(&plan->graph, item.index);
    int32_t root = -1;
    FOR_OWN_ENTRIES (entry, entries, item.share) {
        const int32_t node = plan->graph.columns[entry];
        root = ((plan->keys[node] == KEY_ROOT) & (node > root)) ? node : root;
    }
    root = share_max(item.share, root);
    root = plan->keys[item.index] == KEY_ROOT ? item.index : root;
    if (is_leader(item) && root >= 0)
        plan->owners[item.index] = label_of(plan->labels, root);
}

/* ---- The nodes that are left ---- */

/* All of a row's links to one aggregate. In a long row, that of `entry` stands for them. */
SINTER_INLINE float pull_of_owner(const aggregation_plan *plan, index_range entries, int32_t entry,
                                  int32_t owner) {
    enum { LONG_ROW = 128 };
    if (range_length(entries) > LONG_ROW)
        return plan->links[entry];
    float sum = 0;
    for (int32_t other = entries.first; other < entries.end; ++other)
        sum += plan->links[other] * (float)(plan->owners[plan->a.pattern.columns[other]] == owner);
    return sum;
}

/* Joins the aggregate that pulls hardest, among those at the end of a strong link. */
SINTER_INLINE void join_neighbour(const aggregation_plan *plan, pass_item item) {
    const index_range entries = pattern_row(&plan->a.pattern, item.index);
    const int32_t own = plan->owners[item.index];
    const float least = plan->strong_share * plan->tops[item.index];
    uint64_t best = 0; /* a pull, and then its owner + 1 */
    if (own < 0 && least > 0)
        FOR_OWN_ENTRIES (entry, entries, item.share) {
            const int32_t owner = plan->owners[plan->a.pattern.columns[entry]];
            if (owner < 0 || plan->links[entry] < least)
                continue;
            const uint64_t offer = (uint64_t)rough_bits(pull_of_owner(plan, entries, entry, owner))
                                       << 32 |
                                   ((uint32_t)owner + 1);
            best = offer > best ? offer : best;
        }
    best = share_max(item.share, best);
    if (is_leader(item))
        plan->next_owners[item.index] = own < 0 ? (int32_t)(uint32_t)best - 1 : own;
}

/* A node that has links but still no owner stands alone. One with none is left to the smoother. */
SINTER_INLINE void flag_root(const aggregation_plan *plan, pass_item item) {
    const int32_t label = label_of(plan->labels, item.index);
    if (plan->owners[item.index] < 0 && plan->tops[item.index] > 0)
        plan->owners[item.index] = label;
    plan->numbers[item.index] = plan->owners[item.index] == label;
}

SINTER_INLINE void number_owner(const aggregation_plan *plan, pass_item item) {
    const int32_t root = plan->owners[item.index];
    plan->owners[item.index] = root < 0 ? -1 : plan->numbers[root];
}

#endif
