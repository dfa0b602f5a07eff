#include "tests/support/layouts.h"

#include <math.h>

arrangement row_major(int rank, const int64_t *shape) {
    arrangement where = {{.rank = rank}, 0};
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; stride *= shape[axis] ? shape[axis] : 1, --axis) {
        where.view.shape[axis] = shape[axis];
        where.view.strides[axis] = stride;
    }
    return where;
}

sinter_slice_spec parsed(const char *text) {
    sinter_slice_spec spec;
    OK(sinter_slice_parse(text, &spec));
    return spec;
}

sinter_tensor part_of(const sinter_tensor *x, const char *text) {
    const sinter_slice_spec spec = parsed(text);
    sinter_tensor view;
    OK(sinter_slice_view(x, &spec, &view));
    return view;
}

static void shuffle(random_source *random, int count, int64_t *values) {
    for (int i = 1; i < count; ++i) {
        const int64_t other = random_below(random, i + 1), value = values[i];
        values[i] = values[other];
        values[other] = value;
    }
}

int random_shape(random_source *random, int most_rank, int64_t count, int64_t *shape) {
    const int rank = 1 + (int)random_below(random, most_rank);
    for (int axis = 0; axis < rank; ++axis) {
        const int64_t fair = llround(pow((double)count, 1.0 / (rank - axis))),
                      kind = random_below(random, 4);
        const int64_t extent = axis == rank - 1 ? count
                               : kind == 0      ? 1 + random_below(random, 4)
                                                : 1 + random_below(random, 2 * fair);
        shape[axis] = extent > count ? count : extent > 16 && kind > 1 ? extent / 16 * 16 : extent;
        count /= shape[axis];
    }
    shuffle(random, rank, shape);
    return rank;
}

arrangement random_layout(random_source *random, int rank, const int64_t *shape, bool is_source) {
    arrangement where = row_major(rank, shape);
    int64_t order[SINTER_MAX_RANK], stride = 1;
    for (int i = 0; i < rank; ++i)
        order[i] = rank - 1 - i;
    if (random_below(random, 2))
        shuffle(random, rank, order);
    const int64_t oddness = (is_source ? 4 : 10) * (1 + rank / 3);
    if (random_below(random, oddness / 2) == 0)
        stride += 1 + random_below(random, 4);
    for (int i = 0; i < rank; ++i) {
        const int64_t axis = order[i], kind = random_below(random, oddness);
        where.view.strides[axis] = kind == 0 ? -stride : stride;
        if (is_source && kind == 1 && random_below(random, 4) == 0)
            where.view.strides[axis] = random_below(random, 2);
        else
            stride = stride * (shape[axis] ? shape[axis] : 1) +
                     (kind == 2 ? 1 + random_below(random, 40) : 0);
    }
    where.shift = random_below(random, 2) ? 0 : (int)random_below(random, 16);
    return where;
}

void *random_bytes(random_source *random, int64_t count) {
    uint64_t *words = must_allocate(count / 8 + 1, sizeof *words);
    for (int64_t i = 0; i <= count / 8; ++i)
        words[i] = random_bits(random);
    return words;
}
