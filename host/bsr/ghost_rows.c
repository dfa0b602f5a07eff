#include "host/bsr/ghost_rows.h"

#include "host/transfer/staging.h"

static const int32_t nothing[1] = {0};

static size_t index_bytes(int64_t count) {
    return (size_t)count * sizeof(int32_t);
}

static sinter_status stage_offsets(sinter_context *ctx, arena *copies, const bsr_pattern *pattern,
                                   staged_rows *staged) {
    staged->offsets = nothing;
    if (pattern->rows > 0)
        TRY(stage_in(ctx, copies, pattern->offsets, index_bytes(pattern->rows + 1),
                     &staged->offsets));
    staged->first_entry = staged->offsets[0];
    staged->entries = staged->offsets[pattern->rows] - staged->first_entry;
    return SINTER_OK;
}

sinter_status stage_rows(sinter_context *ctx, arena *copies, const bsr_pattern *pattern,
                         staged_rows *staged) {
    TRY(stage_offsets(ctx, copies, pattern, staged));
    staged->columns = nothing;
    return staged->entries == 0 ? SINTER_OK
                                : stage_in(ctx, copies, pattern->columns + staged->first_entry,
                                           index_bytes(staged->entries), &staged->columns);
}

static sinter_status check_count(int64_t count) {
    return count <= BSR_MAX_ENTRIES
               ? SINTER_OK
               : REFUSE("a rank's rows and their ghosts have over %d entries or columns",
                        BSR_MAX_ENTRIES);
}

/* Starts a pattern whose rows from `first` on have the staged ones' lengths, and the others none.
 *lengths is in host memory. */
static sinter_status begin_rows(shelf *memory, arena *scratch, const staged_rows *staged,
                                int32_t count, int64_t first, int64_t rows, bsr_pattern *pattern,
                                int32_t **lengths) {
    TRY(check_count(rows));
    TRY(pattern_begin(memory, (int32_t)rows, (int32_t)rows, pattern));
    TRY(stage_blank(memory->ctx, scratch, pattern->offsets, index_bytes(rows + 1), lengths));
    for (int64_t row = -first; row < rows - first; ++row)
        (*lengths)[first + row] =
            row >= 0 && row < count ? staged->offsets[row + 1] - staged->offsets[row] : 0;
    return SINTER_OK;
}

/* Turns those lengths into offsets. */
static sinter_status end_rows(sinter_context *ctx, int32_t *lengths, bsr_pattern *pattern) {
    int64_t sum = 0;
    for (int32_t row = 0; row < pattern->rows; ++row) {
        const int32_t length = lengths[row];
        lengths[row] = (int32_t)sum;
        sum += length;
        pattern->longest = length > pattern->longest ? length : pattern->longest;
    }
    TRY(check_count(sum));
    lengths[pattern->rows] = pattern->entries = (int32_t)sum;
    return stage_out(ctx, lengths, pattern->offsets, index_bytes(pattern->rows + 1));
}

static sinter_status take_columns(shelf *memory, arena *scratch, bsr_pattern *pattern,
                                  int32_t **columns) {
    TRY(SHELF_TAKE(memory, pattern->entries, pattern->columns));
    return stage_blank(memory->ctx, scratch, pattern->columns, index_bytes(pattern->entries),
                       columns);
}

static void look_up(const int32_t *table, const staged_rows *staged, int32_t *to) {
    for (int32_t entry = 0; entry < staged->entries; ++entry)
        to[entry] = table[staged->columns[entry]];
}

/* ---- Ghost rows ---- */

/* The ghosts' entries come as labels. */
static sinter_status renumber_columns(arena *scratch, const staged_rows *staged,
                                      const numbering *before, bool keeps_columns, int32_t *columns,
                                      ghosted_pattern *made) {
    const numbering *entries = &made->entries.items;
    int32_t *above = columns + entries->below + entries->own, *table;
    if (!keeps_columns) {
        TRY(numbering_extend(scratch, &made->columns, columns, entries->below));
        TRY(numbering_extend(&made->entries.memory, &made->columns, above, entries->above));
    }
    TRY(check_count(numbering_size(&made->columns)));
    made->pattern.cols = (int32_t)numbering_size(&made->columns);
    numbering_find_all(&made->columns, columns, entries->below);
    numbering_find_all(&made->columns, above, entries->above);
    TRY(ARENA_TAKE(scratch, numbering_size(before), table));
    for (int64_t index = 0; index < numbering_size(before); ++index)
        table[index] = (int32_t)numbering_index(&made->columns, numbering_label(before, index));
    look_up(table, staged, columns + entries->below);
    return SINTER_OK;
}

static sinter_status fetch_rows(shelf *memory, arena *scratch, const bsr_pattern *own,
                                const halo *rows, bool keeps_columns, ghosted_pattern *made) {
    const numbering before = made->columns;
    const halo *entries = &made->entries;
    staged_rows staged;
    int32_t *offsets, *columns;
    TRY(stage_rows(memory->ctx, scratch, own, &staged));
    made->first_entry = staged.first_entry;
    TRY(begin_rows(memory, scratch, &staged, own->rows, rows->items.below,
                   numbering_size(&rows->items), &made->pattern, &offsets));
    TRY(halo_share_on_host(rows, offsets, sizeof *offsets));
    TRY(end_rows(memory->ctx, offsets, &made->pattern));
    TRY(halo_open_entries(rows, offsets, &made->entries));
    TRY(take_columns(memory, scratch, &made->pattern, &columns));
    for (const int64_t *sent = entries->sent; sent < entries->sent + entries->sent_count; ++sent)
        columns[*sent] =
            (int32_t)numbering_label(&before, staged.columns[*sent - entries->items.below]);
    TRY(halo_share_on_host(entries, columns, sizeof *columns));
    TRY(renumber_columns(scratch, &staged, &before, keeps_columns, columns, made));
    return stage_out(memory->ctx, columns, made->pattern.columns,
                     index_bytes(made->pattern.entries));
}

sinter_status ghosted_pattern_make(shelf *memory, const bsr_pattern *own, const numbering *columns,
                                   const halo *rows, bool keeps_columns, ghosted_pattern *made) {
    arena scratch = {0};
    *made = (ghosted_pattern){*own, *columns, halo_of_all(own->entries), 0};
    return rows->ctx
               ? arena_clear(&scratch, fetch_rows(memory, &scratch, own, rows, keeps_columns, made))
               : SINTER_OK;
}

sinter_status ghosted_matrix_fill(shelf *memory, ghosted_pattern *pattern, const bsr_matrix *own,
                                  bsr_matrix *made) {
    void *values = made->values;
    *made = *own;
    if (!pattern->entries.ctx)
        return SINTER_OK;
    made->pattern = pattern->pattern;
    made->values = values;
    if (!values)
        TRY(bsr_take_values(memory, made));
    const size_t bytes = block_bytes(own);
    if (pattern->entries.items.own > 0)
        TRY(halo_place(
            memory->ctx, &pattern->entries,
            (vector_address){(char *)own->values + (size_t)pattern->first_entry * bytes, 1},
            made->values, bytes));
    return halo_share(&pattern->entries, made->values, bytes);
}

/* ---- Square patterns ---- */

static sinter_status pad(shelf *memory, arena *scratch, const staged_rows *staged, int32_t count,
                         const numbering *rows, int block, bsr_pattern *padded) {
    int32_t *offsets;
    TRY(begin_rows(memory, scratch, staged, count, rows->below * block,
                   numbering_size(rows) * block, padded, &offsets));
    return end_rows(memory->ctx, offsets, padded);
}

sinter_status pattern_pad(shelf *memory, const bsr_pattern *own, const numbering *rows,
                          bsr_pattern *padded) {
    arena scratch = {0};
    staged_rows staged;
    sinter_status status = stage_offsets(memory->ctx, &scratch, own, &staged);
    if (status == SINTER_OK)
        status = pad(memory, &scratch, &staged, own->rows, rows, 1, padded);
    padded->columns = own->columns;
    return arena_clear(&scratch, status);
}

/* *table takes each used column's new index. */
static sinter_status number_nodes(arena *labels, arena *scratch, const staged_rows *staged,
                                  const numbering *columns, int block, numbering *nodes,
                                  int32_t **table) {
    const int64_t count = numbering_size(columns);
    int32_t *node_of;
    TRY(ARENA_TAKE(scratch, count, node_of));
    for (int32_t entry = 0; entry < staged->entries; ++entry)
        node_of[staged->columns[entry]] = true;
    for (int64_t index = 0; index < count; ++index)
        node_of[index] = node_of[index] ? (int32_t)numbering_label(columns, index) / block : -1;
    TRY(numbering_extend(labels, nodes, node_of, count));
    TRY(check_count(numbering_size(nodes) * block));
    numbering_find_all(nodes, node_of, count);
    for (int64_t index = 0; index < count && block > 1; ++index)
        node_of[index] = node_of[index] * block + (int32_t)numbering_label(columns, index) % block;
    *table = node_of;
    return SINTER_OK;
}

static sinter_status make_square(shelf *memory, arena *labels, arena *scratch,
                                 const bsr_pattern *own, const numbering *columns, int block,
                                 square_pattern *square) {
    staged_rows staged;
    int32_t *table, *renumbered;
    TRY(stage_rows(memory->ctx, scratch, own, &staged));
    square->first_entry = staged.first_entry;
    TRY(number_nodes(labels, scratch, &staged, columns, block, &square->nodes, &table));
    TRY(pad(memory, scratch, &staged, own->rows, &square->nodes, block, &square->pattern));
    TRY(take_columns(memory, scratch, &square->pattern, &renumbered));
    look_up(table, &staged, renumbered);
    return stage_out(memory->ctx, renumbered, square->pattern.columns, index_bytes(staged.entries));
}

sinter_status pattern_square(shelf *memory, arena *labels, const bsr_pattern *own,
                             const numbering *columns, int block, square_pattern *square) {
    arena scratch = {0};
    return arena_clear(&scratch,
                       make_square(memory, labels, &scratch, own, columns, block, square));
}
