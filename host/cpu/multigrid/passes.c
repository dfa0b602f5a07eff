/* A loop for each pass of set-up. Real scalars, and the finest level of a real solid, have their
 * own. */
#include "device/multigrid/formulas/aggregation.h"
#include "device/multigrid/formulas/import.h"
#include "device/multigrid/formulas/prolongator.h"
#include "device/multigrid/formulas/smoother.h"
#include "host/cpu/multigrid/multigrid.h"

static bool is_real_with(level_kind kind, int block, int modes) {
    return !kind.is_complex && kind.block == block && kind.modes == modes;
}

static void run_pass(const cpu_team *team, const pass_frame *frame, team_work work) {
    const double bytes = bytes_of_walk(&frame->walked, frame->kind.block * frame->kind.block);
    team_run(team, frame->items, bytes + (double)frame->items * sizeof(double), work, frame);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define VISIT_SHARE(function, kind)                                                    \
    for (int32_t index = first; index < end; ++index)                                  \
        function(&plan, (pass_item){index, {0, 1}, kind, peaks})
#define PASS_WORK(NAME, function)                                                      \
    SINTER_INLINE void function##_share(const void *job, int64_t share, int64_t shares) { \
        const FAMILY_PLAN plan = *(const FAMILY_PLAN *)job; /* so that no store can change it */ \
        const int32_t first = (int32_t)share_start(plan.frame.items, share, shares);   \
        const int32_t end = (int32_t)share_start(plan.frame.items, share + 1, shares); \
        uint32_t peaks[2] = {0, 0};                                                    \
        if (is_real_with(plan.frame.kind, 1, 1))                                       \
            VISIT_SHARE(function, ((level_kind){false, 1, 1}));                        \
        else if (is_real_with(plan.frame.kind, 3, 6))                                  \
            VISIT_SHARE(function, ((level_kind){false, 3, 6}));                        \
        else                                                                           \
            VISIT_SHARE(function, plan.frame.kind);                                    \
        for (int which = 0; which < 2 && plan.frame.peaks; ++which)                    \
            raise_peak(&plan.frame.peaks[which], peaks[which]);                        \
    }                                                                                  \
    SPARSE_WORK(function##_share)
#define PASS_ENTRY(NAME, function) [NAME] = function##_share_for,
#define FAMILY(family, PASSES)                                                         \
    PASSES(PASS_WORK)                                                                  \
    void cpu_##family##_pass(const cpu_team *team, const family##_plan *plan) {        \
        static team_work (*const work_for[])(const cpu_team *) = {PASSES(PASS_ENTRY)}; \
        run_pass(team, &plan->frame, work_for[plan->frame.pass](team));                \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define FAMILY_PLAN import_plan
FAMILY(import, IMPORT_PASSES)
#undef FAMILY_PLAN

#define FAMILY_PLAN smoother_plan
FAMILY(smoother, SMOOTHER_PASSES)
#undef FAMILY_PLAN

#define FAMILY_PLAN aggregation_plan
FAMILY(aggregation, AGGREGATION_PASSES)
#undef FAMILY_PLAN

#define FAMILY_PLAN prolongator_plan
FAMILY(prolongator, PROLONGATOR_PASSES)
// clang-format on
