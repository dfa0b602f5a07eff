/* Overlap is decided by arithmetic on strides; here it is held against marking every byte. */
#include "tests/reference/slices.h"
#include "tests/support/placed.h"

#include <inttypes.h>
#include <string.h>

enum { ARENA_BYTES = 8192 };
static _Alignas(16) char arena[ARENA_BYTES];

/* Sets the view's bytes in the arena, and says whether any was set already. */
static bool mark(const sinter_tensor *view) {
    const int64_t size = (int64_t)sinter_dtype_size(view->dtype);
    bool met = false;
    for (int64_t i = 0; i < view->shape[0]; ++i) {
        char *element = (char *)view->data + i * view->strides[0] * size;
        met |= memchr(element, 1, (size_t)size) != NULL;
        memset(element, 1, (size_t)size);
    }
    return met;
}

static sinter_tensor random_view(random_source *random, sinter_dtype dtype, int64_t length) {
    sinter_tensor view =
        sinter_vector(arena + ARENA_BYTES / 2 + 4 * random_below(random, 60), dtype, length);
    view.strides[0] = (1 + random_below(random, 12)) * (random_below(random, 3) ? 1 : -1);
    return view;
}

Test(cpu_overlap, is_exact_for_vectors_with_any_strides) {
    sinter_context *ctx = open_backend("check");
    random_source random = {5};
    int refused = 0;
    for (int round = 0; round < 50000; ++round) {
        const sinter_dtype dtype = round % 2 ? SINTER_F32 : SINTER_C64;
        const int64_t length = 1 + random_below(&random, 20);
        sinter_tensor x = random_view(&random, dtype, length),
                      y = random_view(&random, dtype, length);
        memset(arena, 0, sizeof arena);
        mark(&x);
        const bool overlaps = mark(&y);
        const sinter_scalar two = sinter_real(2); /* both are written, so no overlap is allowed */
        const sinter_status status = sinter_scale_axpy_sqnorm(ctx, two, two, &x, &y, &(double){0});
        REQUIRE((status != SINTER_OK) == overlaps,
                "round %d: %" PRId64 " elements, strides %" PRId64 " and %" PRId64, round, length,
                x.strides[0], y.strides[0]);
        refused += overlaps;
    }
    cr_assert(refused > 5000 && refused < 45000);
    sinter_context_destroy(ctx);
}

Test(cpu_overlap, sees_through_transposes_and_allows_interleaved_blocks) {
    sinter_context *ctx = open_backend("check");
    float *data = (float *)arena;
    const sinter_scalar one = sinter_real(1);
    sinter_tensor rows = sinter_matrix(data, SINTER_F32, 4, 4, 4, 1);
    sinter_tensor columns = sinter_matrix(data + 15, SINTER_F32, 4, 4, 1, 4);
    REFUSED(sinter_axpy(ctx, one, &rows, &columns), "y is written, but overlaps x");
    columns.data = data;
    REFUSED(sinter_axpy(ctx, one, &rows, &columns), "y is written, but overlaps x");
    sinter_tensor left = sinter_matrix(data, SINTER_F32, 4, 2, 4, 1), right = left;
    right.data = data + 2;
    OK(sinter_axpy(ctx, one, &left, &right));
    sinter_tensor hankel = sinter_matrix(data, SINTER_F32, 4, 4, 1, 1);
    REFUSED(sinter_scale(ctx, one, &hankel), "overlaps itself");
    hankel.strides[0] = 2;
    REFUSED(sinter_scale(ctx, one, &hankel), "overlaps itself");
    sinter_context_destroy(ctx);
}

Test(cpu_overlap, a_view_with_itself_is_exact) {
    sinter_context *ctx = open_backend("check");
    random_source random = {6};
    int refused = 0;
    for (int round = 0; round < 20000; ++round) {
        sinter_tensor x = {
            round % 2 ? arena + ARENA_BYTES / 2 : NULL, SINTER_F32, 1 + round % 4, {0}, {0}};
        for (int axis = 0; axis < x.rank; ++axis) {
            x.shape[axis] = 1 + random_below(&random, 5);
            x.strides[axis] = random_below(&random, 41) - 20;
        }
        bool repeats = false;
        memset(arena, 0, sizeof arena);
        for (int64_t i = 0; i < element_count(&x); ++i)
            repeats |= arena[ARENA_BYTES / 2 + element_offset(&x, i)]++ > 0;
        REQUIRE((sinter_scale(ctx, sinter_real(2), &x) != SINTER_OK) == repeats, "round %d", round);
        refused += repeats;
    }
    cr_assert(refused > 2000 && refused < 18000);
    sinter_context_destroy(ctx);
}

/* So many axes with scattered strides that no search settles them. */
Test(cpu_overlap, plain_cases_are_refused_however_contrived_the_rest) {
    sinter_context *ctx = open_backend("check");
    random_source random = {7};
    sinter_tensor x = {arena, SINTER_F32, SINTER_MAX_RANK, {0}, {0}}, y;
    for (int axis = 0; axis < x.rank; ++axis) {
        x.shape[axis] = 2;
        x.strides[axis] = (INT64_C(1) << 50) + random_below(&random, INT64_C(1) << 50);
    }
    y = x; /* the same elements, with one axis reversed */
    // NOLINTNEXTLINE(performance-no-int-to-ptr): far outside any array
    y.data = (void *)((uintptr_t)arena + (uintptr_t)x.strides[0] * sizeof(float));
    y.strides[0] = -x.strides[0];
    REFUSED(sinter_axpy(ctx, sinter_real(2), &x, &y), "y is written, but overlaps x");
    x.strides[9] = x.strides[20];
    REFUSED(sinter_scale(ctx, sinter_real(2), &x), "axes 9 and 20 have the same stride");
    for (int axis = 0; axis < x.rank; ++axis)
        x.strides[axis] = (1 << 25) + random_below(&random, 1 << 25);
    REFUSED(sinter_scale(ctx, sinter_real(2), &x), "its 4294967296 elements lie in");
    sinter_context_destroy(ctx);
}
