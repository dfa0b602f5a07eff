/* What an einsum computes. */
#include "tests/einsum/sample.h"

#include <math.h>

static void call_and_check(sample *s, double alpha, double beta) {
    OK(sinter_einsum(s->ctx, s->spec, sinter_real(alpha), s->count, s->inputs, sinter_real(beta),
                     s->output));
    sample_check(s, alpha, beta);
}

BACKEND_TEST(values, of_random_networks_match_plain_loops) {
    random_source random = {1};
    for (int round = 0; round < 160; ++round) {
        const int count = 1 + round % (round < 128 ? 12 : SINTER_EINSUM_MAX_INPUTS);
        const sinter_dtype lowest = count <= 2 ? SINTER_F16 : SINTER_F32;
        const sinter_dtype dtype =
            lowest + (unsigned)random_below(&random, SINTER_C128 + 1 - lowest);
        char spec[SPEC_BYTES];
        random_spec(&random, count, dtype < SINTER_F32 ? 4 : 9, spec);
        sample *s = sample_open(ctx, &random, dtype, spec,
                                round % 16 == 15 ? "a=3 b=0" : "a=3 b=5 c=1 e=4", false);
        call_and_check(s, 2, 0);
        call_and_check(s, -1, 1); /* from the cache */
        call_and_check(s, 0, -1);
        sample_close(s);
    }
}

/* Large enough that the steps want workspace of their own, between the intermediates. */
BACKEND_TEST(values, hold_under_every_limit) {
    static const char *const cases[][2] = {
        {"awb,bstd,wvps,vuqt,cud*->apqc", "a=40 b=40 c=36 d=36 w=5 v=5 u=5"},
        {"ab,bc,cd,de,ef,fg->ga", "a=90 b=4 c=80 d=3 e=80 f=4 g=70"},
        {"ijk,jl,lm->mk", "i=40 j=30 k=20 l=50 m=8"}};
    random_source random = {2};
    for (size_t c = 0; c < 2 * COUNT_OF(cases); ++c) {
        sample *s = sample_open(ctx, &random, c % 2 ? SINTER_F32 : SINTER_C128, cases[c / 2][0],
                                cases[c / 2][1], c % 2);
        sinter_einsum_plan *plan = sample_plan(s, -1, NULL);
        cr_assert(plan);
        for (int round = 0; plan && round < 5; ++round) {
            OK(sinter_einsum_run(ctx, plan, sinter_real(1), s->inputs, sinter_real(0.5),
                                 s->output));
            sample_check(s, 1, 0.5);
            const int64_t limit = einsum_info_of(plan).workspace_bytes * 7 / 8;
            sinter_einsum_destroy(plan);
            plan = sample_plan(s, limit, NULL);
            cr_assert(!plan || einsum_info_of(plan).workspace_bytes <= limit);
        }
        sinter_einsum_destroy(plan);
        sample_close(s);
    }
}

BACKEND_TEST(values, follow_numpy_for_an_ellipsis_and_an_implicit_output) {
    random_source random = {3};
    sample *s =
        sample_open(ctx, &random, SINTER_F64, "xyaj,yjk,kB->xyBa", "x=3 y=4 a=5 j=6 k=7", true);
    OK(sinter_einsum(ctx, "...aj, ...jk, kB", sinter_real(1), 3, s->inputs, sinter_real(0),
                     s->output));
    sample_check(s, 1, 0);
    sample_close(s);
}

BACKEND_TEST(values, ignore_what_a_zero_or_an_empty_sum_multiplies) {
    random_source random = {4};
    for (int is_empty = 0; is_empty < 2; ++is_empty) {
        sample *s =
            sample_open(ctx, &random, SINTER_F64, "ij,j,ik->ik", is_empty ? "j=0" : "j=3", true);
        OK(sinter_fill(ctx, sinter_real(NAN), &s->tensors[2].view));
        call_and_check(s, is_empty, 2);
        OK(sinter_fill(ctx, sinter_real(NAN), s->output));
        call_and_check(s, is_empty, 0);
        sample_close(s);
    }
}

BACKEND_TEST(values, come_from_a_graph_that_outlives_its_plan) {
    static const char *const specs[] = {"ab,bc,cd,de,ef->fa", "aab->b"};
    random_source random = {5};
    for (size_t c = 0; c < COUNT_OF(specs); ++c) {
        sample *s =
            sample_open(ctx, &random, SINTER_C64, specs[c], "a=30 b=9 c=20 d=3 e=20", false);
        placed alpha = place_doubles(ctx, 1, &(double){0});
        sinter_einsum_plan *plan = sample_plan(s, -1, NULL);
        sinter_graph *graph;
        OK(sinter_graph_begin(ctx, NULL));
        OK(sinter_einsum_run(ctx, plan, sinter_real_at(alpha.view.data), s->inputs, sinter_real(1),
                             s->output));
        OK(sinter_graph_end(ctx, &graph));
        sinter_einsum_destroy(plan);
        for (int launch = 1; launch <= 2; ++launch) {
            OK(sinter_upload(ctx, &(double){launch}, &alpha.view));
            OK(sinter_graph_launch(ctx, graph));
            sample_check(s, launch, 1);
        }
        sinter_graph_destroy(graph);
        discard(&alpha);
        sample_close(s);
    }
}
