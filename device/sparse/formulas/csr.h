/* CSR work as plain data, and the row rules that the GPU and the CPU share. */
#ifndef SINTER_DEVICE_SPARSE_FORMULAS_CSR_H
#define SINTER_DEVICE_SPARSE_FORMULAS_CSR_H

#include "reductions/plan.h"

/* The order within a row. Each product is rounded. A row of up to CSR_SHORT_ROW entries adds them
   left to right. A longer one deals them to CSR_ROW_LANES sums in turn, which then merge as a tree:
   sum i takes sum i + 16, then i + 8, and so on. Past CSR_SEGMENT entries, each segment of that
   many is summed so, and then the segments' sums are. */
enum { CSR_SHORT_ROW = 64, CSR_ROW_LANES = 32, CSR_SEGMENT = 2048 };

/* A GPU block's work: whole rows with at most CSR_SEGMENT entries in all, or one segment. */
enum { CSR_TASK_ROWS = 1024 };
typedef struct csr_task {
    int64_t first_entry, first_row;
    int entries, rows; /* no rows for a segment */
} csr_task;

typedef struct csr_split_row {
    int64_t row, first_task, segments;
} csr_split_row;

/* What a GPU knows of the rows beforehand. */
typedef struct csr_schedule {
    int64_t longest_row, heaviest_tile; /* in entries; the tile is order.h's, of y */
    bool is_even; /* they are short and alike, so the kernel that adds a dot suits them */
    int64_t task_count, split_count;
    const csr_task *tasks;
    const csr_split_row *splits;
    void *segment_sums; /* an element for each task */
} csr_schedule;

typedef struct csr_view {
    const void *offsets, *columns, *values;
    int64_t rows, cols, entries;
    int type;  /* an index into the tables by element type */
    bool wide; /* the indices have 64 bits */
    csr_schedule schedule;
} csr_view;

/* y = A x. A GPU can add <x,y>, in the order of any other reduction, if the rows are even. */
typedef struct csr_multiply_plan {
    launch_io io;
    reduce_order order;
    csr_view matrix;
    const void *x;
    void *y;
    int64_t x_stride, y_stride;
    bool with_dot;
} csr_multiply_plan;

/* A pass over a matrix that looks for the first item with a fault. */
typedef enum csr_scan_kind {
    CSR_SCAN_OFFSETS, /* items are rows */
    CSR_SCAN_COLUMNS  /* items are entries */
} csr_scan_kind;

typedef struct csr_scan_plan {
    csr_view matrix;
    csr_scan_kind kind;
    int64_t items;
} csr_scan_plan;

SINTER_INLINE int64_t csr_index(const csr_view *matrix, const void *indices, int64_t at) {
    return matrix->wide ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at];
}

SINTER_INLINE void csr_store_index(const csr_view *matrix, void *indices, int64_t at,
                                   int64_t index) {
    if (matrix->wide)
        ((int64_t *)indices)[at] = index;
    else
        ((int32_t *)indices)[at] = (int32_t)index;
}

/* Work that runs only now and then is written once for all types, on complex doubles. */

SINTER_INLINE bool csr_is_complex(const csr_view *a) {
    return a->type == SINTER_TYPE_C64 || a->type == SINTER_TYPE_C128;
}

SINTER_INLINE bool csr_is_single(const csr_view *a) {
    return a->type == SINTER_TYPE_F32 || a->type == SINTER_TYPE_C64;
}

SINTER_INLINE double csr_load_real(const csr_view *a, const void *array, int64_t at) {
    return csr_is_single(a) ? ((const float *)array)[at] : ((const double *)array)[at];
}

SINTER_INLINE void csr_store_real(const csr_view *a, void *array, int64_t at, double value) {
    if (csr_is_single(a))
        ((float *)array)[at] = (float)value;
    else
        ((double *)array)[at] = value;
}

/* `array` has the matrix's type. */
SINTER_INLINE sinter_c128 csr_load(const csr_view *a, const void *array, int64_t at) {
    return csr_is_complex(a) ? sinter_c128_make(csr_load_real(a, array, 2 * at),
                                                csr_load_real(a, array, 2 * at + 1))
                             : sinter_c128_make(csr_load_real(a, array, at), 0);
}

SINTER_INLINE void csr_store(const csr_view *a, void *array, int64_t at, sinter_c128 value) {
    csr_store_real(a, array, csr_is_complex(a) ? 2 * at : at, value.re);
    if (csr_is_complex(a))
        csr_store_real(a, array, 2 * at + 1, value.im);
}

SINTER_INLINE double csr_modulus(const csr_view *a, sinter_c128 value) {
    return csr_is_complex(a) ? sinter_c128_modulus(value) : fabs(value.re);
}

SINTER_INLINE bool csr_scan_passes(const csr_scan_plan *plan, int64_t item) {
    const csr_view *a = &plan->matrix;
    if (plan->kind == CSR_SCAN_OFFSETS) {
        const int64_t begin = csr_index(a, a->offsets, item);
        const int64_t end = csr_index(a, a->offsets, item + 1);
        return (item > 0 || begin == 0) && begin <= end &&
               (item + 1 < a->rows ? end <= a->entries : end == a->entries);
    }
    const int64_t column = csr_index(a, a->columns, item);
    return column >= 0 && column < a->cols;
}

#endif
