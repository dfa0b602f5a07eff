#include "host/io/row_sort.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    SHORT_ROW = 64 /* up to here, insertion costs less than a radix sort's tables */
};

static void insertion_sort(mtx_slot *slots, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        const mtx_slot moving = slots[i];
        int64_t at = i;
        for (; at > 0 && slots[at - 1].col > moving.col; at--)
            slots[at] = slots[at - 1];
        slots[at] = moving;
    }
}

static void sort_by_digit(mtx_slot *slots, mtx_slot *scratch, int64_t count, int shift) {
    int64_t starts[DIGITS + 1] = {0};
    for (int64_t i = 0; i < count; i++)
        starts[(slots[i].col >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (int64_t i = 0; i < count; i++)
        scratch[starts[(slots[i].col >> shift) % DIGITS]++] = slots[i];
    memcpy(slots, scratch, (size_t)count * sizeof *slots);
}

bool mtx_sort_row(mtx_slot *slots, int64_t count) {
    if (count <= SHORT_ROW) {
        insertion_sort(slots, count);
        return true;
    }
    bool sorted = true;
    int64_t used_bits = slots[0].col;
    for (int64_t i = 1; i < count; i++) {
        sorted = sorted && slots[i - 1].col <= slots[i].col;
        used_bits |= slots[i].col;
    }
    if (sorted)
        return true;
    mtx_slot *scratch = malloc((size_t)count * sizeof *scratch);
    if (!scratch)
        return false;
    for (int shift = 0; used_bits != 0; shift += DIGIT_BITS, used_bits >>= DIGIT_BITS)
        sort_by_digit(slots, scratch, count, shift);
    free(scratch);
    return true;
}
