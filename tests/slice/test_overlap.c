/* Copies within one buffer, held against marking every byte. */
#include "tests/reference/slices.h"
#include "tests/support/layouts.h"
#include "tests/support/tally.h"

#include <stdlib.h>
#include <string.h>

enum { ARENA = 1 << 14 };

static char *element_at(const sinter_tensor *view, int64_t index, const void *arena, char *image) {
    return image + ((const char *)view->data - (const char *)arena) +
           element_offset(view, index) * (int64_t)sinter_dtype_size(view->dtype);
}

/* Does the copy on the host's image, and says whether the views share a byte. */
static bool copy_in_image(const sinter_tensor *from, const sinter_tensor *to, const void *arena,
                          char *image) {
    static char before[ARENA], is_read[ARENA];
    const size_t size = sinter_dtype_size(from->dtype);
    bool meet = false;
    memcpy(before, image, ARENA);
    memset(is_read, 0, ARENA);
    for (int64_t i = 0; i < element_count(from); ++i)
        memset(element_at(from, i, arena, is_read), 1, size);
    for (int64_t i = 0; i < element_count(from); ++i) {
        meet |= memchr(element_at(to, i, arena, is_read), 1, sinter_dtype_size(to->dtype)) != NULL;
        convert_element(from->dtype, element_at(from, i, arena, before), to->dtype,
                        element_at(to, i, arena, image));
    }
    return meet;
}

/* A copy through scratch memory is two operations. */
BACKEND_TEST(overlap, the_source_is_read_first_and_only_overlap_takes_scratch) {
    random_source random = {57};
    char *image = random_bytes(&random, ARENA), got[ARENA];
    const placed arena = place_raw(ctx, SINTER_U8, dense(ARENA), image);
    int overlapping = 0;
    const int rounds = is_gpu(ctx) ? 300 : 20000;
    for (int round = 0; round < rounds; ++round) {
        const sinter_dtype dtype = (sinter_dtype[]){SINTER_U8, SINTER_F32, SINTER_C64}[round % 3];
        int64_t shape[SINTER_MAX_RANK];
        const int rank = random_shape(&random, 4, 1 + random_below(&random, 16), shape);
        sinter_tensor views[2];
        for (int v = 0; v < 2; ++v) {
            views[v] = scattered(&random, rank, shape).view;
            views[v].dtype = dtype;
            views[v].data = (char *)arena.view.data + ARENA / 2 +
                            random_below(&random, 24) * (dtype == SINTER_U8 ? 1 : 4);
            for (int64_t axis = 0, scale = 1 + random_below(&random, 4); axis < rank; ++axis)
                views[v].strides[axis] *= scale;
        }
        const bool meet = copy_in_image(&views[0], &views[1], arena.view.data, image);
        tally events;
        tally_start(ctx, &events);
        OK(sinter_copy(ctx, &views[0], &views[1]));
        OK(sinter_set_listener(ctx, NULL, NULL));
        const int operations = events.heard[SINTER_EVENT_OPERATION_ENQUEUED];
        REQUIRE(operations == 1 + meet || (meet && operations == 0), "round %d took %d", round,
                operations);
        OK(sinter_download(ctx, &arena.view, got));
        REQUIRE(!memcmp(got, image, ARENA), "round %d", round);
        overlapping += meet;
    }
    cr_assert(overlapping > rounds / 10 && overlapping < rounds * 9 / 10);
    free(image);
}

BACKEND_TEST(overlap, a_slice_is_promoted_in_place) {
    random_source random = {61};
    char *image = random_bytes(&random, ARENA), got[ARENA], wanted[ARENA];
    placed arena = place_raw(ctx, SINTER_U8, dense(ARENA), image);
    for (sinter_dtype from = SINTER_I8; from <= SINTER_F64; ++from)
        for (sinter_dtype to = from < SINTER_F16 ? SINTER_F16 : SINTER_C64; to <= SINTER_C128;
             ++to) {
            const char *text = random_below(&random, 2) ? ":1000" : "1000:0:-1";
            const sinter_slice_spec spec = parsed(text);
            const sinter_tensor x = sinter_vector(arena.view.data, from, 1001);
            const sinter_tensor part = part_of(&x, text);
            sinter_tensor out = sinter_vector(arena.view.data, to, 1000);
            OK(sinter_upload(ctx, image, &arena.view));
            OK(sinter_slice(ctx, &x, &spec, &out));
            OK(sinter_download(ctx, &arena.view, got));
            memcpy(wanted, image, ARENA);
            cr_assert(copy_in_image(&part, &out, arena.view.data, wanted));
            REQUIRE(!memcmp(got, wanted, ARENA), "%s to %s", sinter_dtype_name(from),
                    sinter_dtype_name(to));
        }
    free(image);
}

Test(cpu_overlap, large_interleaved_views_take_no_scratch) {
    static const char *const pairs[][2] = {{"..., :500", "..., 500:"},
                                           {":, 1:-1:2, 1:-1", ":, 2::2, -2:0:-1"},
                                           {"..., 2:998:4", "..., 1:997:4"},
                                           {"::2, :300, 0:600:6", "1::2, :900:3, :100"},
                                           {":, :900:3, 0:400:4", "::-1, 5:305, 1:600:6"}};
    sinter_context *ctx = open_backend("check");
    sinter_tensor x;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 3, (int64_t[]){5000, 1000, 1000}, &x));
    for (size_t p = 0; p < COUNT_OF(pairs); ++p) {
        sinter_tensor from = part_of(&x, pairs[p][0]), to = part_of(&x, pairs[p][1]);
        OK(sinter_copy(ctx, &from, &to));
        cr_assert_eq(usage_of(ctx).scratch_bytes, 0, "%s", pairs[p][0]);
    }
    sinter_context_destroy(ctx);
}

BACKEND_TEST(overlap, a_graph_owns_its_scratch_and_a_second_call_allocates_nothing) {
    enum { SIDE = 300, COUNT = SIDE * SIDE };
    float *values = must_allocate(COUNT, sizeof *values);
    for (int i = 0; i < COUNT; ++i)
        values[i] = (float)i;
    placed x = place_raw(ctx, SINTER_F32, row_major(2, (int64_t[]){SIDE, SIDE}), values);
    placed wide = place_raw(ctx, SINTER_F64, row_major(2, (int64_t[]){SIDE, SIDE}), NULL);
    sinter_tensor turned = part_of(&x.view, "::-1");
    OK(sinter_permute_view(&turned, (int[]){1, 0}, &turned));
    const sinter_memory_usage before = usage_of(ctx);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_copy(ctx, &turned, &x.view)); /* a quarter turn */
    OK(sinter_copy(ctx, &x.view, &wide.view));
    OK(sinter_graph_end(ctx, &graph));
    cr_assert_eq(usage_of(ctx).bytes_in_use - before.bytes_in_use, COUNT * sizeof(float));

    OK(sinter_copy(ctx, &turned, &x.view));
    cr_assert_eq(usage_of(ctx).scratch_bytes - before.scratch_bytes, COUNT * sizeof(float));
    const int64_t allocations = usage_of(ctx).allocations;
    OK(sinter_copy(ctx, &turned, &x.view));
    for (int launch = 0; launch < 4; ++launch)
        OK(sinter_graph_launch(ctx, graph));
    cr_assert_eq(usage_of(ctx).allocations, allocations);
    number *got = fetch(&wide); /* after six turns */
    for (int i = 0; i < COUNT; ++i)
        REQUIRE(got[i] == COUNT - 1 - i, "element %d", i);
    sinter_graph_destroy(graph);
    cr_assert_eq(usage_of(ctx).bytes_in_use, before.bytes_in_use);
    free(values);
    free(got);
}
