/* The steps of a cycle, with each row summed in a GPU's order. A tile of rows gets its sums first,
   so that the rest of the step is a loop that vectorizes. */
#include "host/cpu/multigrid/multigrid.h"
#include "host/cpu/multigrid/row_sums.h"

enum { TILE_NODES = 256 };

/* `out` takes the nodes' sums, in the matrix's type. */
SINTER_INLINE void sum_nodes(const cycle_step_plan *plan, bool is_complex, int height, int width,
                             index_range nodes, void *out) {
    narrow sums[CYCLE_MOST_LANES] = {{0, 0}};
    for (int32_t node = nodes.first; node < nodes.end; ++node) {
        const index_range entries = pattern_row(&plan->a.pattern, node);
        const int lanes = lanes_of_row(plan, entries);
        for (int line = 0; line < height; ++line) {
            for (int lane = 0; lane < lanes; ++lane)
                sums[lane] = sum_of_lane(plan, is_complex, height, width, entries, line,
                                         (row_share){lane, lanes});
            for (int half = lanes / 2; half > 0; half /= 2)
                for (int lane = 0; lane < half; ++lane)
                    sums[lane] = narrow_add(sums[lane], sums[lane + half]);
            narrow_store(is_complex, out, (node - nodes.first) * height + line, sums[0]);
        }
    }
}

SINTER_INLINE void sum_tile(const cycle_step_plan *plan, bool has_avx2, index_range nodes,
                            float *out) {
    const bsr_matrix *a = &plan->a;
    const bool has_blocks = a->height * a->width > 1;
    const int32_t done = !has_avx2 || a->is_complex ? 0
                         : has_blocks               ? sum_blocks_avx2(plan, nodes, out)
                                                    : sum_scalars_avx2(plan, nodes, out);
    nodes.first += done;
    out += done * a->height;
    if (has_blocks)
        sum_nodes(plan, a->is_complex, a->height, a->width, nodes, out);
    else if (a->is_complex)
        sum_nodes(plan, true, 1, 1, nodes, out);
    else
        sum_nodes(plan, false, 1, 1, nodes, out);
}

SINTER_INLINE void finish_rows(const cycle_step_plan *plan, cycle_step step, bool is_complex,
                               int64_t first, int count, const void *sums) {
    for (int i = 0; i < count; ++i)
        finish_row(plan, step, is_complex, first + i,
                   load_row_inputs(plan, step, is_complex, first + i),
                   narrow_load(is_complex, sums, i));
}

/* The plan and its omega are copies, so that no store can change them. */
SINTER_INLINE void finish_tile(cycle_step_plan plan, int64_t first, int count, const void *sums) {
    const bool is_real = !plan.a.is_complex;
    const float omega = plan.omega ? *plan.omega : 0;
    plan.omega = &omega;
    if (is_real && plan.step == STEP_RESIDUAL)
        finish_rows(&plan, STEP_RESIDUAL, false, first, count, sums);
    else if (is_real && plan.step == STEP_CORRECT)
        finish_rows(&plan, STEP_CORRECT, false, first, count, sums);
    else if (is_real && plan.step == STEP_SMOOTH)
        finish_rows(&plan, STEP_SMOOTH, false, first, count, sums);
    else if (is_real && plan.step == STEP_LEAVE && port_is_plain(&plan.port))
        finish_rows(&plan, STEP_LEAVE, false, first, count, sums);
    else
        finish_rows(&plan, plan.step, plan.a.is_complex, first, count, sums);
}

typedef struct step_job {
    cycle_step_plan plan;
    bool has_avx2;
} step_job;

SINTER_INLINE void step_share(const void *job, int64_t share, int64_t shares) {
    const cycle_step_plan *plan = &((const step_job *)job)->plan;
    const int height = plan->a.height;
    const int32_t end = (int32_t)share_start(plan->a.pattern.rows, share + 1, shares);
    float sums[2 * TILE_NODES * BSR_MAX_BLOCK] = {0};
    for (int32_t first = (int32_t)share_start(plan->a.pattern.rows, share, shares); first < end;
         first += TILE_NODES) {
        const int count = end - first < TILE_NODES ? end - first : TILE_NODES;
        sum_tile(plan, ((const step_job *)job)->has_avx2, (index_range){first, first + count},
                 sums);
        finish_tile(*plan, (int64_t)first * height, count * height, sums);
    }
}
SPARSE_WORK(step_share)

void cpu_cycle_step(const cpu_team *team, const cycle_step_plan *plan) {
    const bsr_matrix *a = &plan->a;
    if (plan->skip && *plan->skip)
        return;
    team_run(team, a->pattern.rows, bytes_of_walk(&a->pattern, a->height * a->width),
             step_share_for(team), &(step_job){*plan, team->simd >= SINTER_SIMD_AVX2});
    if (plan->step == STEP_LEAVE)
        close_port(plan->port.units);
}
