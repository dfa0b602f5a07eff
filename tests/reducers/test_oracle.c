/* Every reducer and type against the oracle, on each class of shape and on random ones. */
#include "tests/reducers/trial.h"

/* With STORAGES, each pair draws its own. */
static void run_every_pair(sinter_context *ctx, problem task, storage fixed, uint64_t seed) {
    random_source random = {seed};
    FOR_EACH_REDUCER(id) {
        FOR_EACH_TYPE(dtype) {
            const flavour kind = (flavour)random_below(&random, 2);
            const storage where =
                fixed < STORAGES ? fixed : (storage)random_below(&random, STORAGES);
            run_trial(ctx, (trial){id, dtype, task, kind, where, random_bits(&random)});
        }
    }
}

BACKEND_TEST(oracle, whole_tensors) {
    run_every_pair(ctx, (problem){1, {37}, 1}, STORAGES, 1);
    run_every_pair(ctx, (problem){2, {131, 67}, 3}, ROW_MAJOR, 2); /* several parts in every type */
}

BACKEND_TEST(oracle, rows) {
    run_every_pair(ctx, (problem){2, {19, 531}, 2}, STORAGES, 3);
}

BACKEND_TEST(oracle, columns) {
    run_every_pair(ctx, (problem){2, {275, 41}, 1}, STORAGES, 4);
}

BACKEND_TEST(oracle, axes_that_do_not_merge) {
    run_every_pair(ctx, (problem){3, {23, 3, 37}, 5}, STORAGES, 7);
}

BACKEND_TEST(oracle, nothing_to_reduce) {
    run_every_pair(ctx, (problem){2, {20, 0}, 2}, STORAGES, 5);
    const problem empties[] = {{2, {0, 3}, 3}, {2, {0, 3}, 2}, {3, {2, 0, 0}, 2}};
    for (size_t e = 0; e < COUNT_OF(empties); ++e)
        FOR_EACH_REDUCER(id) {
            run_trial(ctx, (trial){id, SINTER_I16, empties[e], ORDINARY, SCATTERED, e});
        }
}

BACKEND_TEST(oracle, each_class_of_shape) {
    static const problem classes[] = {
        {1, {300007}, 1},       /* more parts than lanes that collect them */
        {2, {3, 40001}, 2},     /* few long rows, in parts */
        {2, {9001, 5}, 1},      /* few long columns, in parts */
        {2, {1100, 70}, 1},     /* many columns, in parts */
        {2, {20, 4300}, 2},     /* a warp for each row, in parts */
        {2, {1500, 16}, 2},     /* a thread for each row */
        {2, {1500, 3}, 2},      /* rows shorter than a pack */
        {2, {3, 1500}, 1},      /* such columns */
        {3, {6, 300, 9}, 2},    /* a middle axis */
        {4, {9, 20, 8, 8}, 13}, /* all but one axis, with whole packs in each row */
        {4, {9, 20, 7, 7}, 13}, /* with packs that cross rows */
        {2, {33, 17}, 0},       /* no axis */
        {0, {0}, 0},            /* a scalar */
    };
    static const struct {
        reducer_id id;
        sinter_dtype dtype;
    } pairs[] = {{SUM, SINTER_F32},        {SUM, SINTER_C128},       {PRODUCT, SINTER_I16},
                 {MAX_LOC, SINTER_F32},    {MINMAX_LOC, SINTER_U64}, {MIN_LOC, SINTER_F16},
                 {LAST_NONZERO, SINTER_U8}};
    for (size_t c = 0; c < COUNT_OF(classes); ++c)
        for (size_t p = 0; p < COUNT_OF(pairs); ++p)
            run_trial(ctx, (trial){pairs[p].id, pairs[p].dtype, classes[c], (flavour)((c + p) % 2),
                                   ROW_MAJOR, 100 * c + p});
}

BACKEND_TEST(oracle, random_shapes_axes_and_strides) {
    random_source random = {6};
    for (int round = 0; round < 400; ++round) {
        trial setup = {.id = (reducer_id)random_below(&random, REDUCERS)};
        setup.dtype = (sinter_dtype)(SINTER_I8 + random_below(&random, SINTER_C128));
        setup.flavour = (flavour)random_below(&random, 2);
        setup.storage = (storage)random_below(&random, STORAGES);
        setup.problem.rank = round % 20 ? 1 + (int)random_below(&random, 5) : SINTER_MAX_RANK;
        setup.problem.reduced = random_bits(&random);
        setup.seed = random_bits(&random);
        int64_t room = 20000;
        for (int axis = 0; axis < setup.problem.rank; ++axis) {
            const int64_t most = round % 20 ? INT64_C(1) << random_below(&random, 10) : 2;
            room /= setup.problem.shape[axis] =
                1 + random_below(&random, most < room ? most : room);
        }
        run_trial(ctx, setup);
    }
}
