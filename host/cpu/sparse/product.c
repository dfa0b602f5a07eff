#include "host/cpu/sparse/sparse.h"

#include "host/cpu/sparse/row_groups.h"

#include <sinter/functor/loop.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): T and Index are types
#define ROW_LOOP(T, Index, level, target)                                                      \
    target static void T##_##Index##_##level(const void *given, int64_t first, int64_t end) {  \
        const csr_multiply_plan *plan = given;                                                         \
        const Index *offsets = plan->matrix.offsets, *columns = plan->matrix.columns;            \
        const T *values = plan->matrix.values, *x = plan->x;                                     \
        const int64_t x_stride = plan->x_stride;                                                \
        for (int64_t row = first; row < end; ++row) {                                          \
            const int64_t begin = offsets[row], past = offsets[row + 1];                       \
            T sum = T##_make(0, 0);                                                            \
            __builtin_prefetch(values + begin + ENTRIES_AHEAD);                                \
            __builtin_prefetch(columns + begin + ENTRIES_AHEAD);                               \
            if (past - begin <= CSR_SHORT_ROW) {                                               \
                for (int64_t k = begin; k < past; ++k)                                         \
                    sum = T##_add(sum, T##_mul(values[k], x[columns[k] * x_stride]));          \
            } else {                                                                           \
                T segments[CSR_ROW_LANES] = {0};                                               \
                for (int64_t at = begin, s = 0; at < past; at += CSR_SEGMENT, ++s) {           \
                    const int64_t count = past - at < CSR_SEGMENT ? past - at : CSR_SEGMENT;   \
                    T lanes[CSR_ROW_LANES] = {0};                                              \
                    for (int64_t k = 0; k < count; ++k)                                        \
                        T##_deal(lanes, k, T##_mul(values[at + k], x[columns[at + k] * x_stride])); \
                    T##_deal(segments, s, sum = T##_tree(lanes));                              \
                }                                                                              \
                sum = past - begin > CSR_SEGMENT ? T##_tree(segments) : sum;                   \
            }                                                                                  \
            ((T *)plan->y)[row * plan->y_stride] = sum;                                          \
        }                                                                                      \
    }
#define ROW_LOOPS(T, unused)                                                                   \
    SINTER_INLINE void T##_deal(T *lanes, int64_t turn, T value) {                      \
        lanes[turn & (CSR_ROW_LANES - 1)] = T##_add(lanes[turn & (CSR_ROW_LANES - 1)], value); \
    }                                                                                          \
    SINTER_INLINE T T##_tree(T *lanes) {                                                \
        for (int half = CSR_ROW_LANES / 2; half > 0; half /= 2)                                \
            for (int lane = 0; lane < half; ++lane)                                            \
                lanes[lane] = T##_add(lanes[lane], lanes[lane + half]);                        \
        return lanes[0];                                                                       \
    }                                                                                          \
    ROW_LOOP(T, int32_t, baseline, ) ROW_LOOP(T, int32_t, avx2, SINTER_TARGET_AVX2)            \
    ROW_LOOP(T, int64_t, baseline, ) ROW_LOOP(T, int64_t, avx2, SINTER_TARGET_AVX2)
#define ROW_LOOP_TABLE(T, unused) \
    {{T##_int32_t_baseline, T##_int32_t_avx2}, {T##_int64_t_baseline, T##_int64_t_avx2}},
// NOLINTEND(bugprone-macro-parentheses)
SINTER_EACH_ELEMENT(ROW_LOOPS, ~)
// clang-format on

/* By type, index width, and whether there is AVX2. */
static const row_loop row_loops[SINTER_ELEMENT_TYPES][2][2] = {
    SINTER_EACH_ELEMENT(ROW_LOOP_TABLE, ~)};

static residual_sum long_row_residual(const csr_subtract_plan *plan, int64_t begin, int64_t end) {
    residual_sum lanes[RESIDUAL_LANES];
    for (int lane = 0; lane < RESIDUAL_LANES; ++lane)
        lanes[lane] = residual_of_entries(plan, begin + lane, end, RESIDUAL_LANES);
    for (int half = RESIDUAL_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half && lane + half < end - begin; ++lane)
            lanes[lane] = residual_merge(lanes[lane], lanes[lane + half]);
    return lanes[0];
}

static void subtract_rows(const csr_subtract_plan *shared, int64_t first, int64_t end) {
    const csr_subtract_plan own = *shared, *plan = &own; /* so that no store can change it */
    const csr_view *a = &plan->matrix;
    for (int64_t row = first; row < end; ++row) {
        const int64_t begin = csr_index(a, a->offsets, row),
                      past = csr_index(a, a->offsets, row + 1);
        residual_finish_row(plan, row,
                            past - begin > CSR_SHORT_ROW
                                ? long_row_residual(plan, begin, past)
                                : residual_of_entries(plan, begin, past, 1));
    }
}

static void subtract_rows_baseline(const void *plan, int64_t first, int64_t end) {
    subtract_rows(plan, first, end);
}

/* Here fma is an instruction. */
SINTER_TARGET_AVX2 __attribute__((flatten)) static void
subtract_rows_avx2(const void *plan, int64_t first, int64_t end) {
    subtract_rows(plan, first, end);
}

/* The first row of one of `shares` parts that hold equal numbers of rows plus entries. */
static int64_t first_row(const csr_view *a, int64_t share, int64_t shares) {
    const int64_t wanted =
        csr_index(a, a->offsets, 0) + share_start(a->rows + a->entries, share, shares);
    int64_t low = 0, high = a->rows;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (middle + csr_index(a, a->offsets, middle) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct shared_rows {
    const csr_view *matrix;
    row_loop loop;
    const void *plan;
} shared_rows;

static void run_share(const void *argument, int64_t share, int64_t shares) {
    const shared_rows *job = argument;
    job->loop(job->plan, first_row(job->matrix, share, shares),
              first_row(job->matrix, share + 1, shares));
}

static void run_rows(const cpu_team *team, const int *skip, shared_rows job) {
    const csr_view *a = job.matrix;
    if (a->rows > 0 && (!skip || !*skip)) /* an empty view need not have offsets */
        team_run(team, a->rows, (double)(a->rows + a->entries) * sizeof(double), run_share, &job);
}

#ifdef __x86_64__
static void multiply_in_groups(const void *plan, int64_t first, int64_t end) {
    multiply_row_groups(plan, first, end, gather_is_quick(), sinter_f64_int32_t_avx2);
}
#endif

static row_loop product_loop(const cpu_team *team, const csr_multiply_plan *plan) {
    const csr_view *a = &plan->matrix;
#ifdef __x86_64__
    if (team->simd >= SINTER_SIMD_AVX512 && a->type == SINTER_TYPE_F64 && !a->wide &&
        plan->x_stride == 1 && plan->y_stride == 1)
        return multiply_in_groups;
#endif
    return row_loops[a->type][a->wide][team->simd >= SINTER_SIMD_AVX2];
}

void cpu_csr_multiply(const cpu_team *team, const csr_multiply_plan *plan) {
    run_rows(team, plan->io.skip, (shared_rows){&plan->matrix, product_loop(team, plan), plan});
}

void cpu_csr_subtract(const cpu_team *team, const csr_subtract_plan *plan) {
    const row_loop loop =
        team->simd >= SINTER_SIMD_AVX2 ? subtract_rows_avx2 : subtract_rows_baseline;
    run_rows(team, plan->skip, (shared_rows){&plan->matrix, loop, plan});
}
