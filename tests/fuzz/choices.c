#include "tests/fuzz/choices.h"

#include "tests/reference/numbers.h"

#include <string.h>

char *split_input(const uint8_t *data, size_t size, choices *rest) {
    const uint8_t *semicolon = memchr(data, ';', size);
    const size_t length = semicolon ? (size_t)(semicolon - data) : size;
    *rest = (choices){semicolon ? semicolon + 1 : data + size, data + size};
    return memcpy(must_allocate((int64_t)length + 1, 1), data, length);
}

static int next_byte(choices *from, int at_end) {
    return from->next < from->end ? *from->next++ : at_end;
}

int choose_below(choices *from, int count) {
    return (uint8_t)(next_byte(from, '0') - '0') % count;
}

int64_t choose_extent(choices *from) {
    const int byte = next_byte(from, '2');
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    const int64_t power = INT64_C(1) << byte % 64 % 63;
    const int64_t neighbours[] = {power - 1, power, power + 1, power - power / 4};
    return neighbours[byte / 64];
}

bool choose_strides(choices *from, sinter_tensor *tensor) {
    enum { COLUMN_MAJOR = 1, BACKWARDS = 2, WITH_GAPS = 4, STYLES = 8 };
    const int style = choose_below(from, STYLES), rank = tensor->rank;
    const int rotation = choose_below(from, SINTER_MAX_RANK);
    const int64_t most = (INT64_C(1) << 62) / (int64_t)sinter_dtype_size(tensor->dtype);
    int64_t span = 1;
    for (int i = 0; i < rank; ++i) {
        const int axis = ((style & COLUMN_MAJOR ? i : rank - 1 - i) + rotation) % rank;
        const int64_t extent = tensor->shape[axis];
        const int64_t places = extent > 1 ? extent + (style & WITH_GAPS ? 1 : 0) : 1;
        tensor->strides[axis] = style & BACKWARDS && i % 2 == 0 ? -span : span;
        if (__builtin_mul_overflow(span, places, &span) || span > most)
            return false;
    }
    return true;
}

reach reach_of(const sinter_tensor *tensor) {
    reach found = {0, 0};
    for (int axis = 0; axis < tensor->rank; ++axis) {
        const int64_t last = (tensor->shape[axis] - 1) * tensor->strides[axis];
        *(last < 0 ? &found.low : &found.high) += last;
    }
    return found;
}

double nonzero_volume(const sinter_tensor *tensor) {
    double volume = 1;
    for (int axis = 0; axis < tensor->rank; ++axis)
        volume *= tensor->shape[axis] > 0 ? (double)tensor->shape[axis] : 1;
    return volume;
}
