/* Permuted, broadcast and reshaped views, and the refusals of a slice's. */
#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

static float data[24];
static const sinter_tensor cube = {data, SINTER_F32, 3, {2, 3, 4}, {12, 4, 1}};

static sinter_status view_of(const sinter_tensor *x, const char *text, sinter_tensor *view) {
    const sinter_slice_spec spec = parsed(text);
    return sinter_slice_view(x, &spec, view);
}

Test(cpu_views, a_bad_slice_names_the_axis_and_the_value) {
    sinter_tensor view = cube, deep = {data, SINTER_F32, SINTER_MAX_RANK, {0}, {0}};
    REFUSED(view_of(&cube, "None, ..., 4", &view),
            "index 4 is out of range for axis 2, of extent 4");
    REFUSED(view_of(&cube, ":, -4", &view), "index -4 is out of range for axis 1, of extent 3");
    REFUSED(view_of(&cube, "0, 0, :, :", &view), "indexes 4 axes, but x has rank 3");
    REFUSED(view_of(&deep, "None", &view), "would have rank 33");
    REFUSED(sinter_slice_view(&cube, &(sinter_slice_spec){2, .new_axis_mask = 1}, &view),
            "the step is 0 on axis 0 (entry 1)");
    REFUSED(sinter_slice_view(&cube, &(sinter_slice_spec){3, .ellipsis_mask = 5}, &view),
            "entry 2 is a second ellipsis");
    REFUSED(sinter_slice_view(&cube, &(sinter_slice_spec){.count = 33}, &view),
            "spec->count is 33");
    REFUSED(sinter_slice_view(&cube, NULL, &view), "spec is NULL");
    REFUSED(view_of(NULL, ":", &view), "x is NULL");
    REFUSED(view_of(&cube, ":", NULL), "view is NULL");
    cr_assert_arr_eq(&view, &cube, sizeof view);
}

Test(cpu_views, huge_and_empty_tensors_do_not_overflow) {
    sinter_tensor view = sinter_vector(NULL, SINTER_U8, INT64_C(1) << 62);
    OK(view_of(&view, "::-2305843009213693952", &view));
    cr_assert(view.shape[0] == 2 && view.strides[0] == -(INT64_C(1) << 61) && !view.data);
    view = sinter_matrix(data, SINTER_F32, 0, 9, INT64_MIN, INT64_MAX);
    OK(view_of(&view, "::-1, 7::-3", &view));
    cr_assert(view.shape[0] == 0 && view.shape[1] == 3 && view.data == data);
}

Test(cpu_views, permute_and_broadcast_follow_numpy) {
    sinter_tensor view = cube;
    OK(sinter_permute_view(&view, (int[]){-1, 0, 1}, &view));
    cr_assert_arr_eq(view.shape, ((int64_t[]){4, 2, 3}), 3 * sizeof(int64_t));
    cr_assert_arr_eq(view.strides, ((int64_t[]){1, 12, 4}), 3 * sizeof(int64_t));
    REFUSED(sinter_permute_view(&cube, (int[]){0, 3, 1}, &view), "axes[1] is 3, but x has rank 3");
    REFUSED(sinter_permute_view(&cube, (int[]){0, 2, -1}, &view),
            "axes[2] names axis 2 a second time");

    OK(view_of(&cube, "1, :, 2:3", &view));
    OK(sinter_broadcast_view(&view, 3, (int64_t[]){5, 3, 7}, &view));
    cr_assert(view.data == data + 14 && view.rank == 3 && view.shape[2] == 7);
    cr_assert_arr_eq(view.strides, ((int64_t[]){0, 4, 0}), 3 * sizeof(int64_t));
    REFUSED(sinter_broadcast_view(&cube, 3, (int64_t[]){2, 6, 4}, &view),
            "x is [2, 3, 4], which does not broadcast to [2, 6, 4]");
    REFUSED(sinter_broadcast_view(&cube, 1, (int64_t[]){4}, &view), "broadcast to [4]");
}

Test(cpu_views, reshape_works_out_an_extent_and_says_what_it_cannot_do) {
    sinter_tensor view;
    OK(sinter_reshape_view(&cube, 2, (int64_t[]){-1, 6}, &view));
    cr_assert(view.shape[0] == 4 && view.strides[0] == 6 && view.strides[1] == 1);
    REFUSED(sinter_reshape_view(&cube, 2, (int64_t[]){5, 5}, &view),
            "x is [2, 3, 4], with 24 elements, but shape is [5, 5], with 25");
    REFUSED(sinter_reshape_view(&cube, 2, (int64_t[]){-1, 5}, &view),
            "x is [2, 3, 4] and shape is [-1, 5], so the -1 on axis 0");
    REFUSED(sinter_reshape_view(&cube, 2, (int64_t[]){-1, -1}, &view), "-1 on axes 0 and 1");
    REFUSED(sinter_reshape_view(&cube, 2, (int64_t[]){-2, -12}, &view), "negative extent -2");
    REFUSED(sinter_reshape_view(&cube, 1, NULL, &view), "shape is NULL");
    OK(view_of(&cube, "..., :3", &view));
    REFUSED(sinter_reshape_view(&view, 1, (int64_t[]){18}, &view),
            "copy x to a dense tensor first");
}

/* The only strides that could work are those of each axis's first step. */
static bool can_reshape(const sinter_tensor *x, sinter_tensor *wanted) {
    int64_t step = 1;
    for (int axis = wanted->rank - 1; axis >= 0; step *= wanted->shape[axis--])
        wanted->strides[axis] = wanted->shape[axis] > 1 ? element_offset(x, step) : 1;
    for (int64_t i = 0; i < step; ++i)
        if (element_offset(wanted, i) != element_offset(x, i))
            return false;
    return true;
}

static int factor(random_source *random, int64_t *shape) {
    static const int64_t primes[] = {2, 2, 2, 3, 3};
    const int rank = 1 + (int)random_below(random, 5);
    for (int axis = 0; axis < rank; ++axis)
        shape[axis] = 1;
    for (size_t p = 0; p < COUNT_OF(primes); ++p)
        shape[random_below(random, rank)] *= primes[p];
    return rank;
}

Test(cpu_views, reshape_succeeds_exactly_when_strides_can_express_it) {
    random_source random = {52};
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        int64_t shape[SINTER_MAX_RANK];
        const int rank = factor(&random, shape);
        sinter_tensor x = random_layout(&random, rank, shape, true).view, wanted, view;
        x.dtype = SINTER_I16;
        wanted.rank = factor(&random, wanted.shape);
        const bool is_possible = can_reshape(&x, &wanted);
        REQUIRE((sinter_reshape_view(&x, wanted.rank, wanted.shape, &view) == SINTER_OK) ==
                    is_possible,
                "round %d", round);
        for (int axis = 0; is_possible && axis < wanted.rank; ++axis)
            REQUIRE(view.strides[axis] == wanted.strides[axis], "round %d", round);
        refused += !is_possible;
    }
    cr_assert(refused > 500 && refused < 4500);
}
