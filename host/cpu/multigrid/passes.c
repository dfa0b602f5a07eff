/* A loop for each pass of set-up. Real scalars, and the finest level of a real solid, have their
 * own. */
#include "device/multigrid/formulas/aggregation.h"
#include "device/multigrid/formulas/import.h"
#include "device/multigrid/formulas/prolongator.h"
#include "device/multigrid/formulas/smoother.h"
#include "host/cpu/multigrid/multigrid.h"
#include "reductions/counts.h"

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
    static team_work family##_work(const cpu_team *team, int pass) {                   \
        static team_work (*const work_for[])(const cpu_team *) = {PASSES(PASS_ENTRY)}; \
        return work_for[pass](team);                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define FAMILY_PLAN import_plan
FAMILY(import, IMPORT_PASSES)
#undef FAMILY_PLAN

#define FAMILY_PLAN smoother_plan
FAMILY(smoother, SMOOTHER_PASSES)
#undef FAMILY_PLAN

#define FAMILY_PLAN aggregation_plan
FAMILY(aggregation, WHOLE_GRAPH_PASSES)
#undef FAMILY_PLAN

#define FAMILY_PLAN prolongator_plan
FAMILY(prolongator, PROLONGATOR_PASSES)
// clang-format on

/* The nodes among `count` from `first` whose word is not settled. Late rounds have few, so it looks
   at a cache line of words at once. */
SINTER_INLINE int32_t list_open_nodes(const uint32_t *words, int32_t first, int32_t count,
                                      int32_t *open) {
    enum { LINE = 16 };
    int32_t found = 0;
    for (int32_t line = 0; line < count; line += LINE) {
        const int32_t start = first + line, length = (int32_t)least_of(count - line, LINE);
        uint32_t marks = 0;
        for (int32_t i = 0; i < length; ++i)
            marks |= (uint32_t)!key_is_settled(words[start + i]) << i;
        for (; marks; marks &= marks - 1)
            open[found++] = start + __builtin_ctz(marks);
    }
    return found;
}

/* The open nodes of an election lie at random among the settled ones. With a list of them, their
   links can be asked for ahead of time. */
SINTER_INLINE void election_round_share(const void *job, int64_t share, int64_t shares) {
    enum { STRETCH = 4096, AHEAD = 24 };
    const aggregation_plan plan = *(const aggregation_plan *)job;
    const bool spreads = plan.frame.pass == SPREAD_KEYS;
    const int64_t end = share_start(plan.frame.items, share + 1, shares);
    for (int64_t first = share_start(plan.frame.items, share, shares); first < end;
         first += STRETCH) {
        int32_t open[STRETCH];
        const int32_t count = list_open_nodes(spreads ? plan.reach : plan.keys, (int32_t)first,
                                              (int32_t)least_of(end - first, STRETCH), open);
        for (int32_t i = 0; i < count; ++i) {
            const pass_item item = {open[i], {0, 1}, plan.frame.kind, NULL};
            if (i + AHEAD < count)
                __builtin_prefetch(plan.graph.columns + plan.graph.offsets[open[i + AHEAD]]);
            if (spreads)
                spread_keys(&plan, item);
            else
                elect_root(&plan, item);
        }
    }
}
SPARSE_WORK(election_round_share)

void cpu_import_pass(const cpu_team *team, const import_plan *plan) {
    run_pass(team, &plan->frame, import_work(team, plan->frame.pass));
}

void cpu_smoother_pass(const cpu_team *team, const smoother_plan *plan) {
    run_pass(team, &plan->frame, smoother_work(team, plan->frame.pass));
}

void cpu_aggregation_pass(const cpu_team *team, const aggregation_plan *plan) {
    const int pass = plan->frame.pass;
    const bool is_round = pass == SPREAD_KEYS || pass == ELECT_ROOTS;
    run_pass(team, &plan->frame,
             is_round ? election_round_share_for(team) : aggregation_work(team, pass));
}

void cpu_prolongator_pass(const cpu_team *team, const prolongator_plan *plan) {
    run_pass(team, &plan->frame, prolongator_work(team, plan->frame.pass));
}
