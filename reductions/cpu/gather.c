#include "reductions/cpu/gather.h"

#include <string.h>

static inline __attribute__((always_inline)) void copy_sized(char *restrict to, int64_t to_step,
                                                             const char *restrict from,
                                                             int64_t from_step, size_t bytes,
                                                             int64_t count) {
    if (from_step == 0 && to_step == (int64_t)bytes) /* a broadcast, which vectorizes */
        for (int64_t i = 0; i < count; ++i)
            memcpy(to + i * (int64_t)bytes, from, bytes);
    else
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; ++i)
            memcpy(to + i * to_step, from + i * from_step, bytes);
}

/* The unrolled loop makes the size a constant, and memcpy a plain move. */
void copy_elements(char *to, int64_t to_step, const char *from, int64_t from_step,
                   int element_bytes, int64_t count) {
    if (to_step == element_bytes && from_step == element_bytes) {
        memcpy(to, from, (size_t)(count * element_bytes));
        return;
    }
    SINTER_UNROLL
    for (int shift = 0; shift <= 4; ++shift)
        if (element_bytes == 1 << shift)
            copy_sized(to, to_step, from, from_step, (size_t)1 << shift, count);
}

void cpu_copy_view(copy_direction direction, const joint_layout *layout, int view, void *data,
                   int element_bytes, int64_t first, int64_t count, void *dense) {
    const int64_t step = layout->strides[view][0] * element_bytes;
    for (int64_t done = 0; done < count;) {
        int64_t offset;
        int64_t row =
            layout_locate(&layout->shape, &layout->strides[view], 1, first + done, &offset);
        row = row < count - done ? row : count - done;
        char *strided = (char *)data + offset * element_bytes;
        char *packed = (char *)dense + done * element_bytes;
        if (direction == VIEW_TO_DENSE)
            copy_elements(packed, element_bytes, strided, step, element_bytes, row);
        else
            copy_elements(strided, step, packed, element_bytes, element_bytes, row);
        done += row;
    }
}
