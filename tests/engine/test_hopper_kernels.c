/* Hopper's contraction kernels on all that they take, and their plans followed on the CPU. */
#include "tests/contract/trial.h"
#include "tests/engine/forced_plans.h"

#include <stdlib.h>

static const trial_types every_type[] = {
    {{SINTER_F16, SINTER_F16, SINTER_F16}}, {{SINTER_BF16, SINTER_BF16, SINTER_BF16}},
    {{SINTER_F16, SINTER_F16, SINTER_F32}}, {{SINTER_F32, SINTER_F32, SINTER_F32}},
    {{SINTER_F64, SINTER_F64, SINTER_F64}}, {{SINTER_C64, SINTER_C64, SINTER_C64}}};

/* Each direction of the inputs and of c, ragged edges, split sums, batches, rows made of pieces,
   tiles that end with a run of c, and inputs that run along different axes of the sum. */
static const char *const shaped[][2] = {{"ik,kj->ij", "i=200 j=136 k=88"},
                                        {"ki*,jk->ij", "i=264 j=40 k=104"},
                                        {"ki,kj*->ji", "i=131 j=70 k=301"},
                                        {"ik,jk*->ji", "i=1032 j=24 k=96"},
                                        {"ik,kj->ij", "i=40 j=24 k=3000"},
                                        {"ki,jk->ji", "i=136 j=48 k=1100"},
                                        {"bik,bkj->bij", "b=5 i=48 j=40 k=168"},
                                        {"adb,cd->cba", "a=48 b=32 c=24 d=80"},
                                        {"dabfe,fc->edcba", "a=24 b=3 c=8 d=2 e=48 f=84"},
                                        {"dag,cbg->dcba", "a=24 b=20 c=7 d=11 g=80"},
                                        {"dac,bcd->ba", "a=40 b=24 c=16 d=24"}};

typedef int (*plan_check)(trial *t, sinter_contraction *plan, strategy_kind kind);

static int try_each_kind(trial t, int64_t workspace_limit, plan_check check) {
    sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_TILED, workspace_limit);
    int taken = 0;
    for (strategy_kind kind = STRATEGY_TALL_STREAM; kind <= STRATEGY_DIRECT; ++kind)
        taken += check(&t, plan, kind);
    sinter_contraction_destroy(plan);
    trial_close(&t);
    return taken;
}

static void try_shapes(sinter_context *ctx, plan_check check) {
    random_source random = {70};
    for (size_t type = 0; type < COUNT_OF(every_type); ++type)
        for (size_t s = 0; s < 2 * COUNT_OF(shaped); ++s) {
            const trial t = mixed_trial_of(ctx, &random, every_type[type], shaped[s / 2][0],
                                           shaped[s / 2][1], s % 2);
            REQUIRE(try_each_kind(t, 64 << 20, check) >= 2, "%s is refused", shaped[s / 2][0]);
        }
}

static void try_random_specs(sinter_context *ctx, plan_check check) {
    random_source random = {71};
    for (size_t type = 0; type < COUNT_OF(every_type); ++type) {
        int taken = 0;
        for (int round = 0; round < 80; ++round)
            taken +=
                try_each_kind(random_trial(ctx, &random, every_type[type]), -(round % 2), check);
        cr_assert_gt(taken, 20);
    }
}

static int run_forced(trial *t, sinter_contraction *plan, strategy_kind kind) {
    if (!force(t->ctx, plan, kind))
        return 0;
    trial_run(t, plan);
    return 1;
}

GPU_TEST(hopper, agrees_on_each_path) {
    NEEDS_HOPPER(ctx);
    try_shapes(ctx, run_forced);
}

GPU_TEST(hopper, agrees_on_random_specs) {
    NEEDS_HOPPER(ctx);
    try_random_specs(ctx, run_forced);
}

/* Short enough for racecheck, and with no workspace the sums go round the ring. */
GPU_TEST(hopper, agrees_on_small_long_sums) {
    NEEDS_HOPPER(ctx);
    random_source random = {73};
    for (size_t type = 2; type < COUNT_OF(every_type); ++type) {
        const trial t =
            mixed_trial_of(ctx, &random, every_type[type], type % 2 ? "ik,kj->ij" : "adk,jk->jda",
                           "a=16 d=8 i=24 j=16 k=600", true);
        cr_assert_geq(try_each_kind(t, 0, run_forced), 2);
    }
}

/* Here a block takes several tiles, and small inputs are copied first. */
GPU_TEST(hopper, agrees_over_many_tiles) {
    static const char *const large[][2] = {{"aged,cbfg->fedcba", "a=24 b=10 c=8 d=16 e=9 f=9 g=24"},
                                           {"bik,bkj->bij", "b=300 i=40 j=24 k=200"},
                                           {"adb,cd->cba", "a=192 b=208 c=16 d=80"},
                                           {"dac,bcd->ba", "a=264 b=8 c=96 d=88"}};
    NEEDS_HOPPER(ctx);
    random_source random = {72};
    int taken = 0;
    for (size_t type = 0; type < COUNT_OF(every_type); type += type == 0 ? 3 : 1)
        for (size_t s = 0; s < COUNT_OF(large); ++s)
            taken += try_each_kind(
                mixed_trial_of(ctx, &random, every_type[type], large[s][0], large[s][1], true), -1,
                run_forced);
    cr_assert_gt(taken, 28);
}

/* The plan has promised that `count` indices of a group, `step` apart, are an aligned vector. */
static void check_vector(const contract_plan *plan, int tensor, int group, int64_t first,
                         int step) {
    const int size = element_bytes_of(plan->stored_types[tensor]), count = 16 / size;
    if (!plan->is_vector[tensor] || first >= plan->groups[group].count)
        return;
    const int64_t start = plan_locate(plan, group, first).of[tensor];
    REQUIRE(start % 16 == 0 && first + (count - 1) * step < plan->groups[group].count,
            "a broken vector");
    for (int i = 1; i < count; ++i)
        REQUIRE(plan_locate(plan, group, first + i * step).of[tensor] == start + i * size,
                "a scattered vector");
}

static void check_tiles(const contract_plan *plan, int group, int64_t tiles, int used, int piece,
                        bool has_c) {
    const int pack = 16 / element_bytes_of(plan->type),
              c_pack = 16 / element_bytes_of(plan->stored_types[TENSOR_C]);
    REQUIRE(tiles == divide_up(plan->groups[group].count, used),
            "the tiles do not cover the group");
    for (int64_t first = 0; first < tiles * used; first += used) {
        for (int x = 0; x < used && !plan->runs_along_k[group]; x += pack)
            check_vector(plan, group, group, first + x, 1);
        for (int x = 0; x < used && has_c; ++x)
            if (x / piece % c_pack == 0)
                check_vector(plan, TENSOR_C, group, first + x, piece);
    }
    for (int64_t first = 0; first < plan->groups[GROUP_K].count && plan->runs_along_k[group];
         first += plan->split_length)
        for (int64_t k = 0; k < plan->split_length; k += pack)
            check_vector(plan, group, GROUP_K, first + k, 1);
}

static int follow_plan(trial *t, sinter_contraction *contraction, strategy_kind kind) {
    strategy_setting setting = contraction->setting;
    setting.is_gpu = true;
    setting.hopper = (hopper_traits){132, true};
    strategy made;
    if (t->tensors[C].count == 0 || !strategy_make(&contraction->problem, &setting, kind, &made))
        return 0;
    const contract_plan *plan = &made.plan;
    REQUIRE(made.workspace_bytes <= setting.workspace_limit, "too much workspace");
    if (kind == STRATEGY_DIRECT) {
        check_tiles(plan, GROUP_M, plan->row_tiles.value, direct_tile_rows(plan), 1, true);
        check_tiles(plan, GROUP_N, plan->column_tiles.value, direct_tile_columns(plan), 1, false);
        return 1;
    }
    const int *used = plan->streamed.used;
    const bool along_n = plan->streamed.c_runs_along_n;
    REQUIRE(used[GROUP_M] <= streamed_rows_of(plan->type, plan->streamed.kind) &&
                used[GROUP_N] <= streamed_columns_of(plan->type, plan->streamed.kind),
            "too large a tile");
    check_tiles(plan, GROUP_M, plan->row_tiles.value, used[GROUP_M], plan->streamed.piece_of_a,
                !along_n);
    check_tiles(plan, GROUP_N, plan->column_tiles.value, used[GROUP_N], 1, along_n);
    return 1;
}

Test(cpu_hopper, plans_keep_their_promises) {
    sinter_context *ctx = open_backend("cpu");
    try_shapes(ctx, follow_plan);
    try_random_specs(ctx, follow_plan);
    sinter_context_destroy(ctx);
}
