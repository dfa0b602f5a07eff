/* What an einsum computes. */
#include "tests/einsum/sample.h"
#include "tests/reference/slices.h"
#include "tests/support/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void call_and_check(sample *s, double alpha, double beta) {
    OK(sinter_einsum(s->ctx, s->spec, sinter_real(alpha), s->count, s->inputs, sinter_real(beta),
                     s->output));
    sample_check(s, alpha, beta);
}

/* With a complex output, some inputs are real, but not all. With an F32 one, all may have 16 bits.
 */
static sample_types random_types(random_source *random, int count) {
    const sinter_dtype output = SINTER_F16 + (unsigned)random_below(random, 6);
    sample_types types = {output, output, output, 0};
    if (random_below(random, 3) == 0)
        return types;
    if (output == SINTER_F32)
        types.usual = random_below(random, 2) ? SINTER_F16 : SINTER_BF16;
    if (is_complex_type(output)) {
        types.other = output == SINTER_C64 ? SINTER_F32 : SINTER_F64;
        types.others =
            (uint32_t)random_bits(random) & ~(UINT32_C(1) << random_below(random, count));
    }
    return types;
}

BACKEND_TEST(values, of_random_networks_match_plain_loops) {
    random_source random = {1};
    for (int round = 0; round < 160; ++round) {
        const int count = 1 + round % (round < 128 ? 12 : SINTER_EINSUM_MAX_INPUTS);
        const sample_types types = random_types(&random, count);
        char spec[SPEC_BYTES];
        random_spec(&random, count, 9, spec);
        sample *s = mixed_sample_open(ctx, &random, types, spec,
                                      round % 16 == 15 ? "a=3 b=0" : "a=3 b=5 c=1 e=4", false);
        call_and_check(s, 2, 0);
        call_and_check(s, -1, 1); /* from the cache */
        call_and_check(s, 0, -1);
        call_and_check(s, 1, 0);
        sample_close(s);
    }
}

/* The intermediates then lie as close as they can, so any that overlap would show. */
BACKEND_TEST(values, hold_in_the_workspace_that_a_refusal_names) {
    random_source random = {13};
    for (int round = 0; round < 100; ++round) {
        const int count = 3 + round % 14;
        char spec[SPEC_BYTES];
        random_spec(&random, count, 7, spec);
        sample *s = mixed_sample_open(ctx, &random, random_types(&random, count), spec,
                                      "a=5 b=7 c=4 d=6 e=3", false);
        cr_assert_null(sample_plan(s, 0, NULL));
        const int64_t least =
            strtoll(strstr(sinter_last_error(), "needs ") + strlen("needs "), NULL, 10);
        sinter_einsum_plan *plan = sample_plan(s, least, NULL);
        REQUIRE(plan && einsum_info_of(plan).workspace_bytes <= least, "%s: %s", spec,
                sinter_last_error());
        OK(sinter_einsum_run(ctx, plan, sinter_real(1), s->inputs, sinter_real(2), s->output));
        sample_check(s, 1, 2);
        sinter_einsum_destroy(plan);
        sample_close(s);
    }
}

/* Large enough that the steps want workspace of their own, between the intermediates. */
BACKEND_TEST(values, hold_under_every_limit) {
    static const char *const cases[][2] = {
        {"awb,bstd,wvps,vuqt,cud*->apqc", "a=40 b=40 c=36 d=36 w=5 v=5 u=5"},
        {"ab,bc,cd,de,ef,fg->ga", "a=90 b=4 c=80 d=3 e=80 f=4 g=70"},
        {"ijk,jl,lm->mk", "i=40 j=30 k=20 l=50 m=8"}};
    static const sample_types mixes[] = {{SINTER_C128, SINTER_C128, SINTER_F64, 6},
                                         {SINTER_F32, SINTER_F32, SINTER_F32, 0},
                                         {SINTER_BF16, SINTER_BF16, SINTER_BF16, 0}};
    random_source random = {2};
    for (size_t c = 0; c < 3 * COUNT_OF(cases); ++c) {
        sample *s =
            mixed_sample_open(ctx, &random, mixes[c % 3], cases[c / 3][0], cases[c / 3][1], c % 2);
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

/* The first product is 2^20 + 1, which F16 cannot hold and BF16 would round. */
BACKEND_TEST(values, of_16_bits_have_intermediates_in_f32) {
    static const number values[][4] = {{1024, 1}, {1024, 1024, 1, 0}, {1, -1}};
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_BF16; ++dtype) {
        uint16_t bits[3][4];
        for (int i = 0; i < 12; ++i)
            store_float(dtype, creal(values[i / 4][i % 4]), &bits[i / 4][i % 4]);
        placed row = place_raw(ctx, dtype, dense(2), bits[0]),
               square = place_raw(ctx, dtype, row_major(2, (int64_t[]){2, 2}), bits[1]),
               column = place_raw(ctx, dtype, dense(2), bits[2]),
               result = place_raw(ctx, dtype, row_major(0, NULL), NULL);
        const sinter_tensor *inputs[] = {&row.view, &square.view, &column.view};
        sinter_einsum_options options = SINTER_EINSUM_OPTIONS_INIT;
        sinter_einsum_plan *plan;
        options.order = (const int[]){0, 1, 3, 2};
        OK(sinter_einsum_create(ctx, &options, "i,ij,j->", 3, inputs, &result.view, &plan));
        OK(sinter_einsum_run(ctx, plan, sinter_real(1), inputs, sinter_real(0), &result.view));
        number *got = fetch(&result);
        cr_assert(*got == 1, "%s gives %g", sinter_dtype_name(dtype), creal(*got));
        free(got);
    }
}

/* A contraction would first have to store its number 1 in the workspace. */
BACKEND_TEST(values, of_a_lone_transpose_or_diagonal_are_copied) {
    static const char *const specs[] = {"abc->cab", "aba->ba", "ab->ab", "->"};
    random_source random = {9};

    for (size_t c = 0; c < 2 * COUNT_OF(specs); ++c) {
        const sample_types types = {SINTER_F32, c % 2 ? SINTER_F16 : SINTER_F32, SINTER_F32, 0};
        sample *s = mixed_sample_open(ctx, &random, types, specs[c / 2], "a=33 b=20 c=7", true);
        tally events;
        tally_start(ctx, &events);
        OK(sinter_einsum(ctx, s->spec, sinter_real(1), 1, s->inputs, sinter_real(0), s->output));
        OK(sinter_set_listener(ctx, NULL, NULL));
        cr_assert_eq(events.heard[SINTER_EVENT_OPERATION_ENQUEUED], 1, "%s", s->spec);
        sample_check(s, 1, 0);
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
