/* Plans, the cache, device scalars and graphs. */
#include "tests/contract/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TENSORS_OF(t) &(t).tensors[A].view, &(t).tensors[B].view, &(t).tensors[C].view
#define RUN(t, plan, alpha, beta)                                                                  \
    sinter_contraction_run((t).ctx, plan, alpha, &(t).tensors[A].view, &(t).tensors[B].view, beta, \
                           &(t).tensors[C].view)

static const char *const each_route[][2] = {{"ik,kj->ij", "i=70 j=60 k=900"},
                                            {"dac,bcd->ba", "a=40 b=24 c=16 d=24"},
                                            {"ijk,jl->kl", "i=40 j=30 k=20 l=50"}};

static uint64_t hash_of_c(const trial *t) {
    const size_t size = sinter_dtype_size(t->dtype);
    char *elements = must_allocate(t->tensors[C].count, size);
    fetch_raw(&t->tensors[C], elements);
    const uint64_t hash = hash_bytes(0, elements, (size_t)t->tensors[C].count * size);
    free(elements);
    return hash;
}

/* The contraction is the body of a loop that makes one trip, and the plan is gone by then. */
static void replay_with_device_scalars(trial *t, sinter_contraction *plan) {
    sinter_context *ctx = t->ctx;
    placed scalars = place(ctx, SINTER_C128, dense(2), NULL);
    const double *at = scalars.view.data;
    sinter_scalar (*const scalar_at)(const double *) =
        cimag(t->alpha) != 0 ? sinter_complex_at : sinter_real_at;
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), 1, NULL));
    OK(RUN(*t, plan, sinter_neg(scalar_at(at)), t->beta == 0 ? sinter_real(0) : scalar_at(at + 2)));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    sinter_contraction_destroy(plan);
    const int64_t allocations = usage_of(ctx).allocations;
    uint64_t hashes[3];
    for (int launch = 0; launch < 3; ++launch) {
        t->alpha *= launch == 1 ? -2 : 1;
        OK(sinter_upload(ctx, (number[]){-t->alpha, t->beta}, &scalars.view));
        trial_reset(t);
        OK(sinter_graph_launch(ctx, graph));
        trial_check(t, "a graph");
        hashes[launch] = hash_of_c(t);
    }
    cr_assert(hashes[0] != hashes[1] && hashes[1] == hashes[2]);
    cr_assert_eq(usage_of(ctx).allocations, allocations);
    sinter_graph_destroy(graph);
}

static void replay_every_kernel(trial *t) {
    for (int kernel = SINTER_KERNEL_SKINNY; kernel <= SINTER_KERNEL_COPY_AND_BLAS; ++kernel) {
        sinter_contraction *plan = trial_plan(t, (sinter_contraction_kernel)kernel, 8 << 20);
        if (plan)
            replay_with_device_scalars(t, plan);
    }
}

BACKEND_TEST(plans, every_kernel_takes_device_scalars_in_a_graph) {
    random_source random = {71};
    for (size_t s = 0; s < 2 * COUNT_OF(each_route); ++s) {
        trial t = trial_of(ctx, &random, (sinter_dtype)(SINTER_C128 - s), each_route[s % 3][0],
                           each_route[s % 3][1], true);
        replay_every_kernel(&t);
        trial_close(&t);
    }
}

BACKEND_TEST(plans, mixed_types_take_device_scalars_in_a_graph) {
    static const trial_types mixes[] = {{{SINTER_BF16, SINTER_BF16, SINTER_F32}},
                                        {{SINTER_F32, SINTER_C64, SINTER_C64}},
                                        {{SINTER_C128, SINTER_F64, SINTER_C128}}};
    random_source random = {78};
    for (size_t s = 0; s < 3 * COUNT_OF(mixes); ++s) {
        trial t = mixed_trial_of(ctx, &random, mixes[s / 3], each_route[s % 3][0],
                                 each_route[s % 3][1], true);
        t.alpha = make_number(0.75, s % 2 && is_complex_type(t.dtype) ? -0.5 : 0);
        t.beta = creal(t.beta);
        replay_every_kernel(&t);
        trial_close(&t);
    }
}

/* Both b and c are contiguous along j, so their parts make one longer axis. */
BACKEND_TEST(plans, a_real_times_a_complex_matrix_is_a_real_product_if_the_scalars_are) {
    const trial_types types = {{SINTER_F64, SINTER_C128, SINTER_C128}};
    trial t =
        mixed_trial_of(ctx, &(random_source){79}, types, "ik,kj->ij", "i=300 j=200 k=400", true);
    sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_ANY, -1);
    const char *description = info_of(plan).description;
    cr_assert(strstr(description, "in real arithmetic; for complex scalars"), "%s", description);
    cr_assert_eq(info_of(plan).m * info_of(plan).n, 300 * 200);
    for (int is_tuned = 0; is_tuned < 2; ++is_tuned) {
        if (is_tuned)
            OK(sinter_contraction_tune(ctx, plan, TENSORS_OF(t)));
        for (int parts = 0; parts < 4; ++parts) {
            t.alpha = make_number(0.5, parts & 1);
            t.beta = make_number(0, parts & 2);
            for (int64_t i = 0; i < t.tensors[C].count; ++i)
                store_number(t.dtype, t.values[C][i], t.c_image + (size_t)i * sizeof(number));
            trial_run(&t, plan);
        }
    }
    trial_close(&t);
}

/* The plan is made for no data, and each run has its tensors one part further along. */
BACKEND_TEST(plans, blas_takes_data_of_any_alignment) {
    enum { SIDE = 64 };
    static number ones[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; ++i)
        ones[i] = 1;
    FOR_EACH_FLOAT_TYPE(dtype) {
        const sinter_tensor layout = sinter_matrix(NULL, dtype, SIDE, SIDE, SIDE, 1);
        sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
        sinter_contraction *plan;
        options.kernel =
            is_gpu(ctx) ? SINTER_KERNEL_BLAS : SINTER_KERNEL_ANY; /* OpenBLAS may be missing */
        OK(sinter_contraction_create(ctx, &options, "ik,kj", &layout, &layout, &layout, &plan));
        const char *description = info_of(plan).description;
        cr_assert(!strstr(description, "each run"), "%s", description);
        cr_assert_eq(strstr(description, "not aligned") != NULL,
                     is_gpu(ctx) && is_complex_type(dtype), "%s", description);
        for (int shift = 0; shift <= 4; ++shift) {
            arrangement where = row_major(2, layout.shape);
            where.shift = shift;
            placed a = place(ctx, dtype, where, ones), c = place(ctx, dtype, where, ones);
            OK(sinter_contraction_run(ctx, plan, sinter_real(2), &a.view, &a.view, sinter_real(3),
                                      &c.view));
            number *got = fetch(&c);
            for (int i = 0; i < SIDE * SIDE; ++i)
                REQUIRE(got[i] == 2 * SIDE + 3, "%s, %d parts along", sinter_dtype_name(dtype),
                        shift);
            free(got);
            discard(&a);
            discard(&c);
        }
    }
}

/* A grid has at most 65535 blocks along the axis that cuBLAS's kernels use for a batch. */
GPU_TEST(plans, cublas_takes_a_long_batch) {
    random_source random = {80};
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_C128; ++dtype) {
        trial t = trial_of(ctx, &random, dtype, "bik,bkj->bij", "b=70000 i=2 j=3 k=2", true);
        trial_run(&t, trial_plan(&t, SINTER_KERNEL_BLAS, 1 << 20));
        trial_close(&t);
    }
}

BACKEND_TEST(plans, a_host_alpha_of_zero_reads_no_input) {
    random_source random = {72};
    for (size_t s = 0; s < COUNT_OF(each_route); ++s) {
        trial t = trial_of(ctx, &random, SINTER_F32, each_route[s][0], each_route[s][1], true);
        t.alpha = 0;
        OK(sinter_fill(ctx, sinter_real(NAN), &t.tensors[A].view));
        for (int kernel = SINTER_KERNEL_SKINNY; kernel <= SINTER_KERNEL_COPY_AND_BLAS; ++kernel) {
            const sinter_contraction *plan =
                trial_plan(&t, (sinter_contraction_kernel)kernel, 8 << 20);
            if (plan)
                trial_run(&t, plan);
        }
        trial_close(&t);
    }
}

BACKEND_TEST(plans, an_empty_sum_gives_beta_c) {
    placed c = place_doubles(ctx, 2, (double[]){3, -4});
    const sinter_tensor a = sinter_matrix(NULL, SINTER_F64, 2, 0, 0, 1),
                        b = sinter_vector(NULL, SINTER_F64, 0);
    double got[2];
    OK(sinter_contract(ctx, "ik,k", sinter_real(INFINITY), &a, &b, sinter_real(2), &c.view));
    fetch_raw(&c, got);
    cr_assert(got[0] == 6 && got[1] == -8);
}

BACKEND_TEST(plans, alpha_is_rounded_to_the_type_of_the_sums) {
    const placed a = place(ctx, SINTER_F32, dense(2), (number[]){0x1p-100, 0x1p-100});
    for (int64_t stride = 1; stride <= 2; ++stride) {
        placed c = place(ctx, SINTER_F32, spaced(2, stride, 0), NULL);
        float got[2];
        OK(sinter_contract(ctx, "i,j->i", sinter_real(0x1p200), &a.view, &a.view, sinter_real(0),
                           &c.view));
        fetch_raw(&c, got);
        cr_assert(isnan(got[1])); /* infinity times a sum that has underflowed */
    }
}

BACKEND_TEST(plans, take_integer_labels_and_say_what_they_chose) {
    trial t = trial_of(ctx, &(random_source){73}, SINTER_C64, "bki*,kbj->jib",
                       "b=3 i=200 j=1 k=500", true);
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction *plan;
    options.conjugates_a = 1;
    OK(sinter_contraction_create_labelled(ctx, &options, (int[]){1000, -1, 0}, (int[]){-1, 1000, 7},
                                          (int[]){7, 0, 1000}, TENSORS_OF(t), &plan));
    trial_run(&t, plan);
    const sinter_contraction_info info = info_of(plan);
    cr_assert(info.batch * info.m * info.n == 600 && info.k == 500 && info.seconds == 0);
    cr_assert(info.kernel == SINTER_KERNEL_SKINNY && strstr(info.description, "skinny"), "%s",
              info.description);
    trial_close(&t);
}

Test(cpu_plans, the_kernel_suits_the_shape) {
    static const struct {
        int64_t m, k, n;
        sinter_contraction_kernel kernel;
    } cases[] = {{1, 2000, 500, SINTER_KERNEL_SKINNY}, {3200, 512, 4, SINTER_KERNEL_SKINNY},
                 {4, 512, 3200, SINTER_KERNEL_SKINNY}, {2000, 1, 500, SINTER_KERNEL_TILED},
                 {512, 80, 800, SINTER_KERNEL_TILED},  {2000, 2000, 2000, SINTER_KERNEL_BLAS}};
    sinter_context *ctx = open_backend("check"); /* it plans as a CPU with OpenBLAS */
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        const int64_t m = cases[i].m, k = cases[i].k, n = cases[i].n;
        const sinter_tensor a = sinter_matrix(NULL, SINTER_F32, m, k, 1, m),
                            b = sinter_matrix(NULL, SINTER_F32, k, n, 1, k),
                            c = sinter_matrix(NULL, SINTER_F32, m, n, 1, m);
        sinter_contraction *plan;
        OK(sinter_contraction_create(ctx, NULL, "ik,kj", &a, &b, &c, &plan));
        cr_assert_eq(info_of(plan).kernel, cases[i].kernel, "case %zu takes %s", i,
                     info_of(plan).description);
    }
    sinter_context_destroy(ctx);
}

BACKEND_TEST(plans, a_sum_over_one_input_is_done_once) {
    trial t = trial_of(ctx, &(random_source){74}, SINTER_F64, "ij,jl->l", "i=300 j=40 l=200", true);
    const sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_ANY, -1);
    cr_assert_eq(info_of(plan).k, 40);
    trial_run(&t, plan);
    trial_close(&t);
}

BACKEND_TEST(plans, copies_that_do_not_fit_are_made_in_passes) {
    static const char *const specs[] = {"aecf,fbed->dcba", "fbed,aecf->dcba", "aecfd,fbed->cbda"};
    random_source random = {77};
    for (size_t s = 0; s < COUNT_OF(specs); ++s) {
        trial t =
            trial_of(ctx, &random, SINTER_F64, specs[s],
                     s < 2 ? "a=10 b=9 c=11 d=24 e=6 f=7" : "a=10 b=10 c=11 d=12 e=6 f=7", true);
        const sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_COPY_AND_BLAS, 200000);
        cr_assert(plan || !is_gpu(ctx));
        if (plan) {
            cr_assert(strstr(info_of(plan).description, "passes"), "%s", info_of(plan).description);
            trial_run(&t, plan);
        }
        trial_close(&t);
    }
}

BACKEND_TEST(plans, tuning_keeps_to_the_limit_and_leaves_the_product) {
    trial t =
        trial_of(ctx, &(random_source){75}, SINTER_F32, each_route[1][0], each_route[1][1], true);
    for (int64_t limit = 0; limit <= 1 << 20; limit += 1 << 20) {
        sinter_contraction *plan = trial_plan(&t, SINTER_KERNEL_ANY, limit);
        const int64_t held = usage_of(ctx).bytes_in_use;
        OK(sinter_contraction_tune(ctx, plan, TENSORS_OF(t)));
        t.alpha = 1;
        t.beta = 0;
        trial_check(&t, "tuning");
        cr_assert(info_of(plan).seconds > 0 && info_of(plan).workspace_bytes <= limit);
        cr_assert(usage_of(ctx).bytes_in_use == held && usage_of(ctx).peak_bytes <= held + limit);
        trial_run(&t, plan);
    }
    trial_close(&t);
}

/* More layouts than the cache holds, twice over, with the same spec and often the same extents. */
BACKEND_TEST(plans, the_cache_tells_layouts_apart_and_a_repeat_allocates_nothing) {
    random_source random = {76};
    for (int round = 0; round < 150; ++round) {
        trial t = trial_of(ctx, &random, round % 2 ? SINTER_F32 : SINTER_F64,
                           round % 3 ? "ik,kj->ij" : "ki,kj->ij",
                           round % 25 ? "i=5 j=5 k=5" : "i=2 j=3 k=40000", false);
        int64_t allocations = 0;
        for (int repeat = 0; repeat < 2; ++repeat) {
            trial_reset(&t);
            allocations = usage_of(ctx).allocations;
            OK(sinter_contract(ctx, t.spec, scalar_for(t.dtype, t.alpha), &t.tensors[A].view,
                               &t.tensors[B].view, scalar_for(t.dtype, t.beta),
                               &t.tensors[C].view));
            trial_check(&t, "the cache");
        }
        REQUIRE(usage_of(ctx).allocations == allocations, "round %d", round);
        trial_close(&t);
    }
}

/* 1 + 2^-13 has too many bits for TF32. */
GPU_TEST(plans, tf32_is_only_on_request) {
    enum { SIDE = 512 };
    sinter_tensor a, c;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){SIDE, SIDE}, &a));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){SIDE, SIDE}, &c));
    OK(sinter_fill(ctx, sinter_real(1 + 0x1p-13), &a));
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    options.kernel = SINTER_KERNEL_BLAS;
    for (; options.allows_tf32 < 2; ++options.allows_tf32) {
        sinter_contraction *plan;
        double largest;
        OK(sinter_contraction_create(ctx, &options, "ik,kj", &a, &a, &c, &plan));
        OK(sinter_contraction_run(ctx, plan, sinter_real(1), &a, &a, sinter_real(0), &c));
        OK(sinter_max_abs(ctx, &c, &largest));
        cr_assert(fabs(largest / SIDE - (options.allows_tf32 ? 1 : 1 + 0x1p-12)) < 0x1p-16, "%a",
                  largest);
    }
}
