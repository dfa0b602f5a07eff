/* What a solver must know of a matrix's values: the scale of each row, the diagonal, and whether
   the matrix is Hermitian. Repeated columns add up, so an entry is the sum of its repeats. */
#ifndef SINTER_DEVICE_SPARSE_FORMULAS_SURVEY_H
#define SINTER_DEVICE_SPARSE_FORMULAS_SURVEY_H

#include "device/sparse/formulas/csr.h"

#include <float.h>
#include <string.h>

/* Each fact is the least of what the rows offer, so the order of the rows does not matter. Most
   are the first row that has some property. */
typedef enum survey_fact {
    FACT_LEAST_SCALE,   /* the bits of a double; empty rows offer none */
    FACT_LARGEST_SCALE, /* the same, inverted */
    FACT_NOT_FINITE,
    FACT_UNSORTED,
    FACT_NEEDS_ORDER, /* a long row is unsorted, so the other facts wait for SURVEY_SORT */
    FACT_ZERO_DIAGONAL,
    FACT_WEAK_DIAGONAL,
    FACT_POSITIVE_DIAGONAL,
    FACT_NEGATIVE_DIAGONAL,
    FACT_ASYMMETRIC_ROW,
    FACT_ASYMMETRIC_COLUMN,
    SURVEY_FACTS
} survey_fact;

#define SURVEY_NOTHING UINT64_MAX

typedef struct survey_findings {
    uint64_t least[SURVEY_FACTS];
    /* Sums of the entries' hashes. The first tells that the values have changed. In the second,
       each entry cancels its exact mirror image, so 0 spares the search for those. */
    uint64_t fingerprint, skew;
} survey_findings;

typedef enum survey_pass {
    SURVEY_SORT,     /* fills in `order` */
    SURVEY_SCALES,   /* `vector` takes the largest modulus in each row */
    SURVEY_SYMMETRY, /* reads those scales, and finds the first row that differs from its column */
    SURVEY_COLUMN,   /* then finds where in that row */
    SURVEY_DIAGONAL  /* `vector` takes the diagonal */
} survey_pass;

typedef struct csr_survey_plan {
    csr_view matrix;
    survey_pass pass;
    int64_t first_row; /* the column of row 0's diagonal, which on a rank comes after some ghosts */
    /* NULL, or an index for each entry: the entries of each long row, by rising column. */
    void *order;
    void *vector;
    survey_findings *findings;
} csr_survey_plan;

SINTER_INLINE survey_findings survey_blank(void) {
    survey_findings blank;
    for (int fact = 0; fact < SURVEY_FACTS; ++fact)
        blank.least[fact] = SURVEY_NOTHING;
    blank.fingerprint = blank.skew = 0;
    return blank;
}

SINTER_INLINE bool survey_has(const survey_findings *findings, survey_fact fact) {
    return findings->least[fact] != SURVEY_NOTHING;
}

SINTER_INLINE void survey_offer(survey_findings *findings, survey_fact fact, uint64_t value) {
    findings->least[fact] = value < findings->least[fact] ? value : findings->least[fact];
}

/* These two facts go together. */
SINTER_INLINE void survey_offer_asymmetry(survey_findings *findings, uint64_t row,
                                          uint64_t column) {
    if (row < findings->least[FACT_ASYMMETRIC_ROW])
        findings->least[FACT_ASYMMETRIC_COLUMN] = column;
    else if (row == findings->least[FACT_ASYMMETRIC_ROW])
        survey_offer(findings, FACT_ASYMMETRIC_COLUMN, column);
    survey_offer(findings, FACT_ASYMMETRIC_ROW, row);
}

/* A row's entries, and whether they can be searched by halves. */
typedef struct survey_row {
    int64_t begin, end;
    const void *order;
    bool is_sorted;
} survey_row;

SINTER_INLINE survey_row survey_open_row(const csr_survey_plan *plan, int64_t row, bool is_sorted) {
    const csr_view *a = &plan->matrix;
    const int64_t begin = csr_index(a, a->offsets, row), end = csr_index(a, a->offsets, row + 1);
    const bool is_long = end - begin > CSR_SHORT_ROW;
    const survey_row opened = {begin, end, is_long ? plan->order : NULL, is_sorted || is_long};
    return opened;
}

SINTER_INLINE int64_t survey_nth(const csr_view *a, const survey_row *row, int64_t k) {
    return row->order ? csr_index(a, row->order, k) : k;
}

SINTER_INLINE int64_t survey_column(const csr_view *a, const survey_row *row, int64_t k) {
    return csr_index(a, a->columns, survey_nth(a, row, k));
}

/* Whether an earlier entry of a sorted row stands for this one too. */
SINTER_INLINE bool survey_is_repeat(const csr_view *a, const survey_row *row, int64_t k) {
    return k > row->begin && survey_column(a, row, k) == survey_column(a, row, k - 1);
}

/* Zero where nothing is stored. */
SINTER_INLINE sinter_c128 survey_entry(const csr_view *a, const survey_row *row, int64_t column) {
    int64_t k = row->begin;
    for (int64_t past = row->end; row->is_sorted && k < past;) {
        const int64_t middle = k + (past - k) / 2;
        if (survey_column(a, row, middle) < column)
            k = middle + 1;
        else
            past = middle;
    }
    sinter_c128 sum = {0, 0};
    for (; k < row->end; ++k)
        if (survey_column(a, row, k) == column)
            sum = sinter_c128_add(sum, csr_load(a, a->values, survey_nth(a, row, k)));
        else if (row->is_sorted)
            break;
    return sum;
}

/* ---- SURVEY_SORT: a heap sort, which needs no memory. Repeats keep their order. ---- */

SINTER_INLINE bool survey_precedes(const csr_view *a, int64_t entry, int64_t other) {
    const int64_t column = csr_index(a, a->columns, entry);
    const int64_t other_column = csr_index(a, a->columns, other);
    return column < other_column || (column == other_column && entry < other);
}

/* Sinks `entry` from place `at` into the heap of `count` entries that starts at `begin`. */
SINTER_INLINE void survey_sift(const csr_survey_plan *plan, int64_t begin, int64_t count,
                               int64_t at, int64_t entry) {
    const csr_view *a = &plan->matrix;
    for (int64_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && survey_precedes(a, csr_index(a, plan->order, begin + child),
                                                      csr_index(a, plan->order, begin + child + 1));
        const int64_t larger = csr_index(a, plan->order, begin + child);
        if (!survey_precedes(a, entry, larger))
            break;
        csr_store_index(a, plan->order, begin + at, larger);
    }
    csr_store_index(a, plan->order, begin + at, entry);
}

SINTER_INLINE void survey_sort_row(const csr_survey_plan *plan, int64_t index) {
    const csr_view *a = &plan->matrix;
    const survey_row row = survey_open_row(plan, index, false);
    const int64_t count = row.order ? row.end - row.begin : 0;
    for (int64_t at = count - 1; at >= 0; --at)
        survey_sift(plan, row.begin, count, at, row.begin + at);
    for (int64_t last = count - 1; last > 0; --last) {
        const int64_t entry = csr_index(a, plan->order, row.begin + last);
        csr_store_index(a, plan->order, row.begin + last, csr_index(a, plan->order, row.begin));
        survey_sift(plan, row.begin, last, 0, entry);
    }
}

/* ---- SURVEY_SCALES and SURVEY_DIAGONAL ---- */

SINTER_INLINE sinter_c128 survey_diagonal(const csr_survey_plan *plan, int64_t index) {
    survey_row row = survey_open_row(plan, index, false);
    row.order = NULL;
    row.is_sorted = false;
    return survey_entry(&plan->matrix, &row, plan->first_row + index);
}

SINTER_INLINE bool survey_columns_rise(const csr_view *a, const survey_row *row) {
    bool rise = true;
    for (int64_t k = row->begin + 1; k < row->end; ++k)
        rise &= csr_index(a, a->columns, k - 1) < csr_index(a, a->columns, k);
    return rise;
}

/* NaN if any entry is. */
SINTER_INLINE double survey_largest(const csr_view *a, const survey_row *row, bool columns_rise) {
    double largest = 0;
    for (int64_t k = row->begin; k < row->end; ++k) {
        if (!columns_rise && survey_is_repeat(a, row, k))
            continue;
        const double size =
            csr_modulus(a, columns_rise ? csr_load(a, a->values, k)
                                        : survey_entry(a, row, survey_column(a, row, k)));
        largest = size > largest || size != size ? size : largest;
    }
    return largest;
}

/* A diagonal entry is weak below this share of its row's scale, which is the root of ε. */
SINTER_INLINE double survey_weak_share(bool is_single) {
    return sqrt(is_single ? (double)FLT_EPSILON : DBL_EPSILON);
}

/* 0 for a zero, which need not be stored on both sides. */
SINTER_INLINE uint64_t survey_hash(uint64_t place, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits ^ (bits >> 32) ^ place) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 29)) * UINT64_C(0x94d049bb133111eb);
    return value == 0 ? 0 : bits ^ (bits >> 32);
}

SINTER_INLINE void survey_hash_row(const csr_view *a, const survey_row *row, uint64_t number,
                                   survey_findings *found) {
    uint64_t fingerprint = 0, skew = 0;
    for (int64_t k = row->begin; k < row->end; ++k) {
        const uint64_t column = (uint64_t)csr_index(a, a->columns, k);
        const uint64_t low = column < number ? column : number, high = column ^ number ^ low;
        const uint64_t place = low * UINT64_C(0x9e3779b97f4a7c15) + high;
        const int side = (column > number) - (column < number);
        const sinter_c128 value = csr_load(a, a->values, k);
        const uint64_t re = survey_hash(place, value.re);
        const uint64_t im =
            csr_is_complex(a) ? survey_hash(~place, side < 0 ? -value.im : value.im) : 0;
        fingerprint += (re + im) * (2 * (uint64_t)k + 1);
        skew += side == 0 ? im : (re + im) * (uint64_t)side;
    }
    found->fingerprint += fingerprint;
    found->skew += skew;
}

SINTER_INLINE void survey_scale_row(const csr_survey_plan *plan, int64_t index,
                                    survey_findings *found) {
    const csr_view *a = &plan->matrix;
    const survey_row row = survey_open_row(plan, index, false);
    const uint64_t number = (uint64_t)(plan->first_row + index);
    const bool columns_rise = survey_columns_rise(a, &row);
    if (!columns_rise)
        survey_offer(found, FACT_UNSORTED, number);
    if (!columns_rise && row.is_sorted && !row.order) {
        survey_offer(found, FACT_NEEDS_ORDER, number);
        return;
    }
    survey_hash_row(a, &row, number, found);
    const double largest = survey_largest(a, &row, columns_rise);
    const double scale = fmin(largest, csr_is_single(a) ? FLT_MAX : DBL_MAX);
    uint64_t bits;
    memcpy(&bits, &scale, sizeof bits);
    csr_store(a, plan->vector, index, sinter_c128_make(scale, 0));
    if (!(largest <= DBL_MAX)) {
        survey_offer(found, FACT_NOT_FINITE, number);
    } else if (scale > 0) {
        survey_offer(found, FACT_LEAST_SCALE, bits);
        survey_offer(found, FACT_LARGEST_SCALE, ~bits);
    }
    const sinter_c128 diagonal = survey_diagonal(plan, index);
    if (diagonal.re == 0 && diagonal.im == 0)
        survey_offer(found, FACT_ZERO_DIAGONAL, number);
    if (csr_modulus(a, diagonal) < survey_weak_share(csr_is_single(a)) * scale)
        survey_offer(found, FACT_WEAK_DIAGONAL, number);
    if (diagonal.re > 0)
        survey_offer(found, FACT_POSITIVE_DIAGONAL, number);
    if (diagonal.re < 0)
        survey_offer(found, FACT_NEGATIVE_DIAGONAL, number);
}

/* ---- SURVEY_SYMMETRY and SURVEY_COLUMN ---- */

SINTER_INLINE double survey_scale(const csr_survey_plan *plan, int64_t row) {
    return csr_load(&plan->matrix, plan->vector, row).re;
}

/* Whether `entry`, from a row of the given scale, is the conjugate of its mirror image, which is in
   own row `index`. They may differ by what is rounding to both rows: one row's scale alone would
   let a penalty hide its neighbours. 64 ε covers a file's 15 digits. */
SINTER_INLINE bool survey_is_mirrored(const csr_survey_plan *plan, sinter_c128 entry, double scale,
                                      int64_t index, int64_t column) {
    const csr_view *a = &plan->matrix;
    const survey_row row = survey_open_row(plan, index, !survey_has(plan->findings, FACT_UNSORTED));
    const sinter_c128 gap =
        sinter_c128_sub(survey_entry(a, &row, column), sinter_c128_conjugate(entry));
    return (gap.re == 0 && gap.im == 0) ||
           csr_modulus(a, gap) <= 64 * (csr_is_single(a) ? FLT_EPSILON : DBL_EPSILON) *
                                      fmin(scale, survey_scale(plan, index));
}

/* Of every `step`th entry from `first`, the least column that is not mirrored. Columns of other
   ranks are left to those. */
SINTER_INLINE uint64_t survey_asymmetry(const csr_survey_plan *plan, int64_t index, int first,
                                        int step) {
    const csr_view *a = &plan->matrix;
    const bool all_rise = !survey_has(plan->findings, FACT_UNSORTED);
    const survey_row row = survey_open_row(plan, index, all_rise);
    uint64_t least = SURVEY_NOTHING;
    for (int64_t k = row.begin + first; k < row.end; k += step) {
        const int64_t column = survey_column(a, &row, k), mirror = column - plan->first_row;
        if (mirror < 0 || mirror >= a->rows || (uint64_t)column >= least ||
            (!all_rise && survey_is_repeat(a, &row, k)))
            continue;
        const sinter_c128 entry =
            all_rise ? csr_load(a, a->values, k) : survey_entry(a, &row, column);
        if (!survey_is_mirrored(plan, entry, survey_scale(plan, index), mirror,
                                plan->first_row + index))
            least = (uint64_t)column;
    }
    return least;
}

/* ---- All passes ---- */

/* The rows that the pass visits, from *first on. */
SINTER_INLINE int64_t survey_rows(const csr_survey_plan *plan, int64_t *first) {
    *first = 0;
    if (plan->pass == SURVEY_COLUMN && survey_has(plan->findings, FACT_ASYMMETRIC_ROW))
        *first = (int64_t)plan->findings->least[FACT_ASYMMETRIC_ROW] - plan->first_row;
    if (plan->pass == SURVEY_COLUMN)
        return survey_has(plan->findings, FACT_ASYMMETRIC_ROW);
    if (plan->pass != SURVEY_SYMMETRY)
        return plan->matrix.rows;
    const bool is_hermitian =
        plan->findings->skew == 0 && !survey_has(plan->findings, FACT_NOT_FINITE);
    return is_hermitian || survey_has(plan->findings, FACT_NEEDS_ORDER) ? 0 : plan->matrix.rows;
}

SINTER_INLINE bool survey_compares(const csr_survey_plan *plan) {
    return plan->pass == SURVEY_SYMMETRY || plan->pass == SURVEY_COLUMN;
}

/* If the pass compares, `lanes` callers may share the row. */
SINTER_INLINE void survey_visit(const csr_survey_plan *plan, int64_t row, int lane, int lanes,
                                survey_findings *found) {
    if (plan->pass == SURVEY_SORT)
        survey_sort_row(plan, row);
    else if (plan->pass == SURVEY_SCALES)
        survey_scale_row(plan, row, found);
    else if (plan->pass == SURVEY_DIAGONAL)
        csr_store(&plan->matrix, plan->vector, row, survey_diagonal(plan, row));
    else if (plan->pass == SURVEY_COLUMN)
        survey_offer(found, FACT_ASYMMETRIC_COLUMN, survey_asymmetry(plan, row, lane, lanes));
    else if (!survey_has(found, FACT_ASYMMETRIC_ROW) && /* callers visit rising rows */
             survey_asymmetry(plan, row, lane, lanes) != SURVEY_NOTHING)
        survey_offer(found, FACT_ASYMMETRIC_ROW, (uint64_t)(plan->first_row + row));
}

#endif
