/* Puts b into panels. */
#include "host/cpu/quantized/panels.h"
#include "reductions/counts.h"

SINTER_INLINE void pack_group(const char *restrict from, int64_t line_stride, int64_t depth_stride,
                              int64_t columns, char *restrict to) {
    for (int64_t n = 0; n < columns; ++n) {
        SINTER_UNROLL
        for (int i = 0; i < PANEL_GROUP; ++i)
            to[n * PANEL_GROUP + i] = from[n * line_stride + i * depth_stride];
    }
}

void panel_pack(const byte_matrix *b, const char *from, int64_t columns, int64_t depth, char *to) {
    const int64_t whole = depth / PANEL_GROUP, along = b->depth_stride, across = b->line_stride;
    const int64_t padded = columns < PANEL_COLUMNS ? 0 : whole;
    memset(to + padded * GROUP_BYTES, 0,
           (size_t)((divide_up(depth, PANEL_GROUP) - padded) * GROUP_BYTES));
    for (int64_t n = 0; n < columns && along == 1; ++n)
        for (int64_t group = 0; group < whole; ++group)
            memcpy(to + group * GROUP_BYTES + n * PANEL_GROUP,
                   from + n * across + group * PANEL_GROUP, PANEL_GROUP);
    for (int64_t group = 0; group < whole && along != 1; ++group) {
        if (across == 1)
            pack_group(from + group * PANEL_GROUP * along, 1, along, columns,
                       to + group * GROUP_BYTES);
        else
            pack_group(from + group * PANEL_GROUP * along, across, along, columns,
                       to + group * GROUP_BYTES);
    }
    for (int64_t k = whole * PANEL_GROUP; k < depth; ++k)
        for (int64_t n = 0; n < columns; ++n)
            to[whole * GROUP_BYTES + n * PANEL_GROUP + k % PANEL_GROUP] =
                from[n * across + k * along];
}

static void pack_share(const void *argument, int64_t share, int64_t shares) {
    const panel_plan *plan = argument;
    const byte_matrix *b = &plan->b;
    const int64_t panels = divide_up(plan->columns, PANEL_COLUMNS), tasks = plan->batches * panels;
    for (int64_t task = share_start(tasks, share, shares),
                 end = share_start(tasks, share + 1, shares);
         task < end; ++task) {
        const int64_t column = task % panels * PANEL_COLUMNS;
        const char *from = b->data + task / panels * b->batch_stride + column * b->line_stride;
        for (int64_t k = 0; k < plan->depth; k += SLAB_DEPTH)
            panel_pack(b, from + k * b->depth_stride,
                       least_of(PANEL_COLUMNS, plan->columns - column),
                       least_of(SLAB_DEPTH, plan->depth - k),
                       plan->panels + task * plan->panel_bytes + k * PANEL_COLUMNS);
    }
}

void cpu_pack_panels(const cpu_team *team, const panel_plan *plan) {
    team_run(team, plan->batches * divide_up(plan->columns, PANEL_COLUMNS),
             2.0 * (double)(plan->batches * plan->columns * plan->depth), pack_share, plan);
}
