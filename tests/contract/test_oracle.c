/* Seeded contractions in every type, through every kernel that takes them. */
#include "tests/contract/trial.h"

#include <string.h>

enum { KERNELS = SINTER_KERNEL_COPY_AND_BLAS + 1, AMPLE_WORKSPACE = 64 << 20 };

static void run_every_kernel(trial t, int uses[KERNELS], bool spares_no_workspace) {
    for (sinter_contraction_kernel kernel = SINTER_KERNEL_ANY; (int)kernel < KERNELS; ++kernel) {
        const int64_t limit = kernel >= SINTER_KERNEL_BLAS ? AMPLE_WORKSPACE
                              : spares_no_workspace == (kernel == SINTER_KERNEL_ANY) ? -1
                                                                                     : 0;
        sinter_contraction *plan = trial_plan(&t, kernel, limit);
        uses[kernel] += plan && t.tensors[C].count > 0;
        if (plan)
            trial_run(&t, plan);
        sinter_contraction_destroy(plan);
    }
    trial_close(&t);
}

/* Shapes that reach each tile, each kind of vector, and the splits. An extent not given is 2. */
static const char *const shaped[][2] = {
    {"ik,kj->ij", "i=200 j=136 k=72"},
    {"ki*,kj->ij", "i=131 j=70 k=301"},
    {"ik,jk*->ji", "i=1032 j=24 k=40"},
    {"ik,kj->ij", "i=40 j=24 k=3000"},
    {"bik,bkj->bij", "b=5 i=48 j=40 k=24"},
    {"nc*,nc->n", "n=300 c=200"},
    {"cn,cn->n", "n=1000 c=12"},
    {"ik,jk->ji", "i=100 j=3 k=520"},
    {"ki,jk*->ji", "i=256 j=4 k=200"},
    {"ik,kj->ij", "i=150 j=260 k=3"},
    {"bki,kjb*->bji", "b=3 i=64 j=21 k=2"},
    {"dabfe,fc->edcba", "a=16 b=3 c=24 d=2 e=48 f=12"},
    {"aged,cbfg->fedcba", "a=8 b=4 c=3 d=8 e=3 f=5 g=8"},
    {"dac,bcd->ba", "a=40 b=24 c=16 d=24"},
    {"kcb,ak->bac", "a=264 b=8 c=8 k=8"},
    {"ijk,jl->kl", "i=40 j=30 k=20 l=50"},
    {"ij,jkl->l", "i=40 j=30 k=20 l=50"},
    {"abcdefghijklmnopqrstuvwxyzAB,zyxwvutsrqponmCDEFGHIJKLMNOPQR->RaQbPcOdNeMfLgKhJiIjHkGlFAEBDC",
     "a=1 c=1 d=1 f=1 g=1 i=1 j=1 m=1 n=1 p=1 r=1 t=1 u=1 w=1 x=1 C=1 D=1 F=1 G=1 I=1 J=1 L=1 M=1 "
     "O=1"}};

static bool is_mixed(trial_types types) {
    return types.of[A] != types.of[C] || types.of[B] != types.of[C];
}

static void agree_in(sinter_context *ctx, trial_types types) {
    random_source random = {60 + types.of[A]};
    int uses[KERNELS] = {0};
    for (int round = 0; round < (is_mixed(types) ? 60 : 110); ++round)
        run_every_kernel(random_trial(ctx, &random, types), uses, round % 2);
    for (size_t s = 0; s < 2 * COUNT_OF(shaped); ++s)
        run_every_kernel(
            mixed_trial_of(ctx, &random, types, shaped[s / 2][0], shaped[s / 2][1], s % 2), uses,
            s % 2);
    /* BLAS may be missing, and on the CPU has no 16-bit types. test_plans.c insists on cuBLAS. */
    if (uses[SINTER_KERNEL_BLAS] > 0)
        cr_assert(uses[SINTER_KERNEL_BLAS] > (is_mixed(types) ? 2 : 10) &&
                  uses[SINTER_KERNEL_COPY_AND_BLAS] > 10);
}

/* Apart, because a tile for so few outputs is nearly all padding, which racecheck pays for. */
static void agree_on_long_sums(sinter_context *ctx, trial_types types) {
    static const char *const sums[][2] = {{"k*,k->", "k=150000"}, {"ki,k->i", "i=8 k=40000"}};
    random_source random = {50 + types.of[A]};
    int uses[KERNELS] = {0};
    for (size_t s = 0; s < 2 * COUNT_OF(sums); ++s)
        run_every_kernel(mixed_trial_of(ctx, &random, types, sums[s / 2][0], sums[s / 2][1], s % 2),
                         uses, s % 2);
    cr_assert(uses[SINTER_KERNEL_SKINNY] > 0 && uses[SINTER_KERNEL_TILED] > 0);
}

#define EACH_MIX(M)                  \
    M(f16, F16, F16, F16)            \
    M(bf16, BF16, BF16, BF16)        \
    M(f32, F32, F32, F32)            \
    M(f64, F64, F64, F64)            \
    M(c64, C64, C64, C64)            \
    M(c128, C128, C128, C128)        \
    M(f16_widened, F16, F16, F32)    \
    M(bf16_widened, BF16, BF16, F32) \
    M(f32_by_c64, F32, C64, C64)     \
    M(c64_by_f32, C64, F32, C64)     \
    M(f64_by_c128, F64, C128, C128)  \
    M(c128_by_f64, C128, F64, C128)

#define AGREES(name, a, b, c)                                                         \
    BACKEND_TEST(oracle, agrees_in_##name) {                                          \
        agree_in(ctx, (trial_types){{SINTER_##a, SINTER_##b, SINTER_##c}});           \
    }                                                                                 \
    BACKEND_TEST(oracle, long_sums_in_##name) {                                       \
        agree_on_long_sums(ctx, (trial_types){{SINTER_##a, SINTER_##b, SINTER_##c}}); \
    }
EACH_MIX(AGREES)

#define MIX_ENTRY(name, a, b, c) {{SINTER_##a, SINTER_##b, SINTER_##c}},
static const trial_types each_mix[] = {EACH_MIX(MIX_ENTRY)};

/* Only these fill a GPU, so only they take its large tiles. */
BACKEND_TEST(oracle, agrees_on_large_tiles) {
    static const char *const large[][2] = {{"adb,cd->cba", "a=176 b=192 c=24 d=20"},
                                           {"ik,jk*->ij", "i=33000 j=17 k=24"},
                                           {"kfa,bkc->cfba", "a=24 b=16 c=40 f=44 k=24"}};
    random_source random = {68};
    for (size_t i = 0; i < COUNT_OF(each_mix); ++i)
        for (size_t s = 0; s < COUNT_OF(large) && (is_gpu(ctx) || !is_mixed(each_mix[i])); ++s) {
            trial t = mixed_trial_of(ctx, &random, each_mix[i], large[s][0], large[s][1], true);
            trial_run(&t, trial_plan(&t, SINTER_KERNEL_TILED, -1));
            trial_close(&t);
        }
}

/* Here the GPU lays its small inputs out anew. */
GPU_TEST(oracle, agrees_where_c_dwarfs_the_inputs) {
    trial t = trial_of(ctx, &(random_source){69}, SINTER_F64, "aged,cbfg->fedcba",
                       "a=8 b=10 c=12 d=16 e=12 f=12 g=8", true);
    const sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_TILED, -1);
    cr_assert(strstr(info_of(plan).description, "copying a"), "%s", info_of(plan).description);
    trial_run(&t, plan);
    trial_close(&t);
}
