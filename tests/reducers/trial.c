#include "tests/reducers/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct running {
    sinter_context *ctx;
    trial setup;
    random_source random;
    int64_t outputs, length;
    char *grouped; /* the elements, output after output */
    placed x;
    char *answers[MOST_RESULTS];
} running;

static arrangement arrange(random_source *random, storage kind, int rank, const int64_t *shape) {
    if (kind == SCATTERED)
        return scattered(random, rank, shape);
    arrangement where = {{.rank = rank}, kind == MISALIGNED};
    int64_t stride = 1;
    for (int i = 0; i < rank; ++i) {
        const int axis = kind == COLUMN_MAJOR ? i : rank - 1 - i;
        where.view.strides[axis] = stride;
        stride *= where.view.shape[axis] = shape[axis];
    }
    return where;
}

static void place_input(running *self) {
    const trial *setup = &self->setup;
    const problem *task = &setup->problem;
    const size_t size = sinter_dtype_size(setup->dtype);
    const int64_t count = self->outputs * self->length;
    self->grouped = must_allocate(count, size);
    for (int64_t output = 0; output < self->outputs; ++output)
        draw_elements(&self->random, setup->id, setup->dtype, setup->flavour, self->length,
                      self->grouped + (size_t)(output * self->length) * size);
    char *row_major = must_allocate(count, size);
    for (int64_t i = 0; i < count; ++i) {
        int64_t place = 0, weights[2] = {self->length, 1}, rest = i;
        for (int axis = task->rank - 1; axis >= 0; rest /= task->shape[axis--]) {
            int64_t *weight = &weights[task->reduced >> axis & 1];
            place += rest % task->shape[axis] * *weight;
            *weight *= task->shape[axis];
        }
        memcpy(row_major + (size_t)i * size, self->grouped + (size_t)place * size, size);
    }
    self->x = place_raw(self->ctx, setup->dtype,
                        arrange(&self->random, setup->storage, task->rank, task->shape), row_major);
    free(row_major);
}

static placed place_result(running *self, int result) {
    const trial *setup = &self->setup;
    const bool keeps_axes = random_below(&self->random, 2);
    int64_t shape[SINTER_MAX_RANK];
    int rank = 0;
    for (int axis = 0; axis < setup->problem.rank; ++axis)
        if (!(setup->problem.reduced >> axis & 1))
            shape[rank++] = setup->problem.shape[axis];
        else if (keeps_axes)
            shape[rank++] = 1;
    const storage kind = setup->storage == ROW_MAJOR ? ROW_MAJOR : SCATTERED;
    return place_raw(self->ctx, result_type(setup->id, setup->dtype, result),
                     arrange(&self->random, kind, rank, shape), NULL);
}

static void run_along(running *self) {
    const trial *setup = &self->setup;
    int axes[SINTER_MAX_RANK], axis_count = 0;
    for (int axis = setup->problem.rank - 1; axis >= 0; --axis)
        if (setup->problem.reduced >> axis & 1)
            axes[axis_count++] = random_below(&self->random, 2) ? axis : axis - setup->problem.rank;
    const int count = result_count(setup->id);
    placed results[MOST_RESULTS];
    sinter_tensor *views[MOST_RESULTS] = {0};
    for (int r = 0; r < count; ++r) {
        results[r] = place_result(self, r);
        views[r] = &results[r].view;
    }
    OK(reduce_along(self->ctx, setup->id, axis_count, axes, &self->x.view, views));
    for (int r = 0; r < count; ++r) {
        const sinter_dtype type = results[r].view.dtype;
        const size_t size = sinter_dtype_size(type),
                     row = (size_t)self->length * sinter_dtype_size(setup->dtype);
        self->answers[r] = must_allocate(self->outputs, size);
        fetch_raw(&results[r], self->answers[r]);
        discard(&results[r]);
        for (int64_t i = 0; i < self->outputs; ++i)
            REQUIRE(reducer_agrees(setup->id, setup->dtype, self->grouped + (size_t)i * row,
                                   self->length, r, type, self->answers[r] + (size_t)i * size),
                    "%s of %s, storage %d, seed %" PRIu64 ": result %d is wrong for output %" PRId64
                    " of %" PRId64 ", of %" PRId64 " elements each",
                    reducer_name(setup->id), sinter_dtype_name(setup->dtype), setup->storage,
                    setup->seed, r, i, self->outputs, self->length);
    }
}

static void run_whole(running *self) {
    const trial *setup = &self->setup;
    const int count = result_count(setup->id);
    placed on_device[MOST_RESULTS];
    _Alignas(16) unsigned char on_host[MOST_RESULTS][32];
    memset(on_host, GUARD_BYTE, sizeof on_host);
    void *results[MOST_RESULTS] = {0};
    for (int r = 0; r < count; ++r) {
        on_device[r] =
            place_raw(self->ctx, result_type(setup->id, setup->dtype, r), dense(1), NULL);
        results[r] = random_below(&self->random, 2) ? on_host[r] : on_device[r].view.data;
    }
    OK(reduce_whole(self->ctx, setup->id, &self->x.view, results));
    for (int r = 0; r < count; ++r) {
        const size_t size = sinter_dtype_size(on_device[r].view.dtype);
        if (results[r] != on_host[r])
            fetch_raw(&on_device[r], on_host[r]);
        REQUIRE(memcmp(on_host[r], self->answers[r], size) == 0 && on_host[r][size] == GUARD_BYTE,
                "%s of %s, seed %" PRIu64 ": result %d of the whole tensor differs",
                reducer_name(setup->id), sinter_dtype_name(setup->dtype), setup->seed, r);
        discard(&on_device[r]);
    }
}

uint64_t run_trial(sinter_context *ctx, trial setup) {
    running self = {.ctx = ctx, .setup = setup, .random = {setup.seed}, .outputs = 1, .length = 1};
    bool keeps_an_axis = false;
    for (int axis = 0; axis < setup.problem.rank; ++axis) {
        const bool is_reduced = setup.problem.reduced >> axis & 1;
        *(is_reduced ? &self.length : &self.outputs) *= setup.problem.shape[axis];
        keeps_an_axis |= !is_reduced;
    }
    if (!reducer_takes(setup.id, setup.dtype) || (is_extreme(setup.id) && self.length == 0))
        return 0; /* test_bad_input.c has these */
    place_input(&self);
    run_along(&self);
    if (!keeps_an_axis)
        run_whole(&self);
    uint64_t hash = 0;
    for (int r = 0; r < result_count(setup.id); ++r) {
        const size_t size = sinter_dtype_size(result_type(setup.id, setup.dtype, r));
        hash = hash_bytes(hash, self.answers[r], (size_t)self.outputs * size);
        free(self.answers[r]);
    }
    discard(&self.x);
    free(self.grouped);
    return hash;
}
