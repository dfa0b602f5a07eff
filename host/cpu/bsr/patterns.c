/* Scans, transposes and products of patterns. */
#include "host/cpu/bsr/bsr.h"
#include "host/cpu/bsr/runs.h"

#include <stdlib.h>
#include <string.h>

void cpu_scan_counts(const cpu_team *team, const scan_plan *plan) {
    (void)team;
    scan_totals totals = {0, 0};
    for (int32_t item = 0; item < plan->items; ++item) {
        const int32_t count = plan->counts[item];
        plan->counts[item] = (int32_t)totals.sum;
        totals.sum += count;
        totals.largest = count > totals.largest ? count : totals.largest;
    }
    plan->counts[plan->items] = (int32_t)totals.sum;
    *plan->totals = totals;
}

/* A share owns some rows of the transpose, and reads all of the source in order. That needs neither
   atomics nor a sort. */
static void transpose_share(const void *job, int64_t share, int64_t shares) {
    const pattern_transpose_plan plan = *(const pattern_transpose_plan *)job;
    const bool fills = plan.phase == PATTERN_FILL;
    const int32_t first = (int32_t)share_start(plan.transpose.rows, share, shares);
    const int32_t end = (int32_t)share_start(plan.transpose.rows, share + 1, shares);
    int32_t *counters = fills ? plan.cursors : plan.transpose.offsets;
    for (int32_t row = first; row < end; ++row)
        counters[row] = fills ? plan.transpose.offsets[row] : 0;
    for (int32_t row = 0; row < plan.source.rows; ++row) {
        const index_range entries = any_row(&plan.source, row);
        for (int32_t entry = entries.first; entry < entries.end; ++entry) {
            const int32_t column = plan.source.columns[entry];
            if (column < first || column >= end)
                continue;
            const int32_t place = counters[column]++;
            if (fills)
                plan.transpose.columns[place] = row;
        }
    }
}

void cpu_pattern_transpose(const cpu_team *team, const pattern_transpose_plan *plan) {
    team_run(team, team->threads, bytes_of_walk(&plan->source, 1), transpose_share, plan);
}

static int compare_columns(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* The columns all differ, and a stride past them may be read. Counting the smaller ones takes no
 * branch, which wins on a short row. */
SINTER_INLINE void copy_sorted(const int32_t *from, int32_t count, int32_t *to) {
    enum { SHORT_ROW = 256 };
    if (count > SHORT_ROW) {
        qsort(memcpy(to, from, (size_t)count * sizeof *to), (size_t)count, sizeof *to,
              compare_columns);
        return;
    }
    typedef int32_t stride
        __attribute__((vector_size(RUN_STRIDE * sizeof(int32_t)), aligned(4), may_alias));
    for (int32_t first = 0; first < count; first += RUN_STRIDE) {
        const stride own = *(const stride *)(from + first);
        stride smaller = {0};
        for (int32_t i = 0; i < count; ++i)
            smaller -= from[i] < own;
        for (int32_t i = 0; i < RUN_STRIDE && first + i < count; ++i)
            to[smaller[i]] = from[first + i];
    }
}

/* The columns that a row has so far. seen_in[column] is the last row that had the column. */
typedef struct column_set {
    int32_t *seen_in, *list;
    int32_t row, count;
} column_set;

SINTER_INLINE uint64_t see(const column_set *set, int32_t column, uint64_t is_new) {
    is_new = 2 * is_new + (set->seen_in[column] != set->row);
    set->seen_in[column] = set->row;
    return is_new;
}

/* The new columns are first noted as bits, so that no store waits for the count. */
SINTER_INLINE void add_columns(column_set *set, const int32_t *columns, int32_t count) {
    for (int32_t first = 0; first < count; first += 64) {
        uint64_t is_new = 0;
        int32_t end = count - first < 64 ? count : first + 64;
        for (; end - first >= RUN_AHEAD; end -= RUN_AHEAD) {
            int32_t ahead[RUN_AHEAD];
            for (int i = 0; i < RUN_AHEAD; ++i)
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the run is that long
                ahead[i] = columns[end - 1 - i];
            for (int i = 0; i < RUN_AHEAD; ++i)
                is_new = see(set, ahead[i], is_new);
        }
        while (end > first)
            is_new = see(set, columns[--end], is_new);
        for (; is_new; is_new &= is_new - 1)
            set->list[set->count++] = columns[first + __builtin_ctzll(is_new)];
    }
}

/* Counts the columns that it has copied to `run`. A row that cannot go there joins the set at once.
 */
SINTER_INLINE int32_t copy_row(const bsr_pattern *right, int32_t row, column_set *set,
                               int32_t *run) {
    const index_range entries = pattern_row(right, row);
    if (!run_can_take(entries, right->entries)) {
        add_columns(set, right->columns + entries.first, range_length(entries));
        return 0;
    }
    int32_t done = 0;
    do
        memcpy(run + done, right->columns + entries.first + done, RUN_STRIDE * sizeof *run);
    while ((done += RUN_STRIDE) < range_length(entries));
    return range_length(entries);
}

SINTER_INLINE int32_t list_columns(const pattern_product_plan *plan, int32_t row, int32_t *seen_in,
                                   int32_t *list) {
    const bsr_pattern *right = &plan->right;
    const index_range terms = pattern_row(&plan->left, row);
    column_set set = {seen_in, list, row, 0};
    int32_t run[RUN_CAPACITY], length = 0;
    for (int32_t term = terms.first; term < terms.end; ++term) {
        const int32_t inner = plan->left.columns[term];
        if (right->offsets) {
            __builtin_prefetch(right->columns + start_of_later_row(&plan->left, right, term));
            length += copy_row(right, inner, &set, run + length);
        } else {
            run[length] = right->columns[inner];
            length += right->columns[inner] >= 0;
        }
        if (run_is_full(length)) {
            add_columns(&set, run, length);
            length = 0;
        }
    }
    add_columns(&set, run, length);
    return set.count;
}

/* A share's scratch has seen_in, a list for any one row, and then the lists of its first rows,
   which the first phase keeps for the second as far as they fit. */
SINTER_INLINE void product_share(const void *job, int64_t share, int64_t shares) {
    const pattern_product_plan plan = *(const pattern_product_plan *)job;
    const int64_t longest = (int64_t)plan.right.cols + RUN_STRIDE,
                  room = plan.scratch.part_words - 3 * longest;
    int32_t *seen_in = plan.scratch.words + share * plan.scratch.part_words;
    int32_t *spare = seen_in + longest, *kept = spare + longest;
    const int32_t end = (int32_t)share_start(plan.left.rows, share + 1, shares);
    int64_t place = 0;
    memset(seen_in, -1, (size_t)plan.right.cols * sizeof *seen_in);
    for (int32_t row = (int32_t)share_start(plan.left.rows, share, shares); row < end; ++row) {
        int32_t *list = place <= room ? kept + place : spare;
        const int32_t count = plan.phase == PATTERN_COUNT || list == spare
                                  ? list_columns(&plan, row, seen_in, list)
                                  : range_length(pattern_row(&plan.product, row));
        place += count;
        if (plan.phase == PATTERN_COUNT)
            plan.product.offsets[row] = count;
        else if (plan.is_intermediate)
            memcpy(plan.product.columns + plan.product.offsets[row], list,
                   (size_t)count * sizeof *list);
        else
            copy_sorted(list, count, plan.product.columns + plan.product.offsets[row]);
    }
}
SPARSE_WORK(product_share)

void cpu_pattern_product(const cpu_team *team, const pattern_product_plan *plan) {
    team_run(team, plan->scratch.parts, bytes_of_walk(&plan->left, 4), product_share_for(team),
             plan);
}
