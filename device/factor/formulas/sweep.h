/* The order of a triangular solve's arithmetic, which both back ends keep.

   A row starts from its input, and takes its entries from the farthest off the diagonal to the
   nearest. In a long row, each whole segment but the last is summed on its own and then added, so
   that segments can be worked on at once. The entries after those are subtracted one by one. */
#ifndef SINTER_DEVICE_FACTOR_FORMULAS_SWEEP_H
#define SINTER_DEVICE_FACTOR_FORMULAS_SWEEP_H

#include "device/factor/formulas/plan.h"

/* No shorter than a slice, so that segments never hold a row of their own slice. */
enum { SWEEP_SEGMENT = SLICE_ROWS };

/* The entries that a row has yet to take. */
typedef struct row_cursor {
    int32_t entry, left;
} row_cursor;

SINTER_INLINE int triangle_step(const triangle *shape) {
    return shape->is_upper ? -1 : 1;
}

/* How many rows come before this one, and so also the row that so many come before. */
SINTER_INLINE int32_t triangle_turn(const triangle *shape, int32_t row) {
    return shape->is_upper ? shape->rows - 1 - row : row;
}

SINTER_INLINE row_cursor triangle_open_row(const triangle *shape, int32_t row) {
    const int32_t first = shape->firsts[row], end = shape->ends[row];
    const row_cursor cursor = {shape->is_upper ? end - 1 : first, end - first};
    return cursor;
}

SINTER_INLINE void cursor_advance(row_cursor *cursor, int step, int32_t entries) {
    cursor->entry += step * entries;
    cursor->left -= entries;
}

SINTER_INLINE int32_t cursor_segments(row_cursor cursor) {
    return cursor.left < 2 * SWEEP_SEGMENT ? 0 : cursor.left / SWEEP_SEGMENT - 1;
}

static inline SINTER_UNUSED int64_t sweep_results(const triangle *shape) {
    return shape->schedule.rows ? (int64_t)shape->schedule.slices * SLICE_ROWS : shape->rows;
}

SINTER_INLINE int64_t port_place(const sweep_port *port, int32_t row) {
    return port->places ? port->places[row] : row;
}

#endif
