#include "host/cpu/slice/slice.h"

#include "host/core/float_formats.h"
#include "host/cpu/slice/promote.h"
#include "reductions/counts.h"
#include "reductions/cpu/gather.h"

typedef struct copy_job {
    const copy_plan *plan;
    promoting_loop promote; /* only for COPY_PROMOTING */
} copy_job;

/* The unrolled loop makes both types constants. */
static void convert_row(const copy_plan *plan, char *to, const char *from, copy_axis row) {
    SINTER_UNROLL
    for (int pair = 0; pair < REAL_TYPES * REAL_TYPES; ++pair) {
        const int source = SINTER_F16 + pair / REAL_TYPES, target = SINTER_F16 + pair % REAL_TYPES;
        if (source == target || source != (int)plan->from_type || target != (int)plan->to_type)
            continue;
        for (int64_t i = 0; i < row.count.value; ++i)
            store_part(target, to + i * row.to, 0, load_part(source, from + i * row.from, 0));
    }
}

/* The loops take only dense elements, so a side that has gaps passes through a buffer. */
static void promote_row(const copy_job *job, char *to, const char *from, copy_axis row) {
    enum { BUFFERED = 256 };
    uint64_t gathered[BUFFERED], promoted[2 * BUFFERED];
    const int from_bytes = (int)sinter_dtype_size(job->plan->from_type);
    const int to_bytes = (int)sinter_dtype_size(job->plan->to_type);
    const bool gathers = row.from != from_bytes, scatters = row.to != to_bytes;
    const int64_t most = gathers || scatters ? BUFFERED : row.count.value;
    for (int64_t first = 0; first < row.count.value; first += most) {
        const int64_t count = least_of(most, row.count.value - first);
        const char *source = from + first * row.from;
        char *target = to + first * row.to;
        if (gathers)
            copy_elements((char *)gathered, from_bytes, source, row.from, from_bytes, count);
        job->promote(scatters ? (char *)promoted : target, gathers ? (char *)gathered : source,
                     count);
        if (scatters)
            copy_elements(target, row.to, (char *)promoted, to_bytes, to_bytes, count);
    }
}

/* The inner loop takes the destination's innermost axis, or the tile's longest if that is short. */
static void copy_tiles(const void *argument, int64_t share, int64_t shares) {
    enum { SHORT_ROW = 16 };
    const copy_job *job = argument;
    const copy_plan *plan = job->plan;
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
            else if (plan->kernel == COPY_PROMOTING)
                promote_row(job, plan->to + at.to, plan->from + at.from, row);
            else
                copy_elements(plan->to + at.to, row.to, plan->from + at.from, row.from, plan->unit,
                              row.count.value);
        }
    }
}

void cpu_copy(const cpu_team *team, const copy_plan *plan) {
    const int item_bytes =
        plan->kernel == COPY_DIRECT ? plan->unit : (int)sinter_dtype_size(plan->to_type);
    copy_job job = {plan, NULL};
    if (plan->kernel == COPY_PROMOTING)
        job.promote = promoting_loop_for(plan->from_type, plan->to_type, team->simd);
    team_run(team, plan->tiles.count, 2.0 * plan->tiles.count * plan->items.count * item_bytes,
             copy_tiles, &job);
}
