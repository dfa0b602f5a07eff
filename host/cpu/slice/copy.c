#include "host/cpu/slice/slice.h"

#include "host/core/float_formats.h"
#include "reductions/cpu/gather.h"

/* The unrolled loop makes both formats constants. */
static void convert_row(const copy_plan *plan, char *to, const char *from, copy_axis row) {
    SINTER_UNROLL
    for (int pair = 0; pair < FORMATS * FORMATS; ++pair) {
        const int source = pair / FORMATS, target = pair % FORMATS;
        if (source == target || source != (int)plan->from_format || target != (int)plan->to_format)
            continue;
        for (int64_t i = 0; i < row.count.value; ++i)
            store_part(SINTER_F16 + target, to + i * row.to, 0,
                       load_part(SINTER_F16 + source, from + i * row.from, 0));
    }
}

/* The inner loop takes the destination's innermost axis, or the tile's longest if that is short. */
static void copy_tiles(const void *argument, int64_t share, int64_t shares) {
    enum { SHORT_ROW = 16 };
    const copy_plan *plan = argument;
    const copy_axis *axes = plan->axes + plan->items.first;
    int inner = 0;
    for (int a = 1; a < plan->items.rank && axes[0].count.value < SHORT_ROW; ++a)
        inner = axes[a].count.value > axes[inner].count.value ? a : inner;
    const copy_axis row = plan->items.rank > 0 ? axes[inner] : (copy_axis){.count.value = 1};
    const int64_t end = share_start(plan->tiles.count, share + 1, shares);
    for (int64_t tile = share_start(plan->tiles.count, share, shares); tile < end; ++tile) {
        const copy_offsets corner = copy_locate(plan, plan->tiles, (uint32_t)tile);
        for (uint32_t r = 0; r < plan->items.count / row.count.value; ++r) {
            copy_offsets at = corner;
            uint32_t index = r;
            for (int a = 0; a < plan->items.rank; ++a)
                if (a != inner)
                    copy_advance(&axes[a], &index, &at);
            if (plan->kernel == COPY_CONVERTING)
                convert_row(plan, plan->to + at.to, plan->from + at.from, row);
            else
                copy_elements(plan->to + at.to, row.to, plan->from + at.from, row.from, plan->unit,
                              row.count.value);
        }
    }
}

void cpu_copy(const cpu_team *team, const copy_plan *plan) {
    const int item_bytes = plan->kernel == COPY_CONVERTING
                               ? part_bytes_of(SINTER_F16 + (int)plan->to_format)
                               : plan->unit;
    team_run(team, plan->tiles.count, 2.0 * plan->tiles.count * plan->items.count * item_bytes,
             copy_tiles, plan);
}
