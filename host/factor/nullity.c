/* A singular matrix seldom gives a pivot of 0, but one that is rounding, and that can be far above
   ε. Pivot k is y A x, where y is row k of the inverse of L, and x is column k of the inverse of U.
   So an error of ε in A can change it by ε |y| |x|. Substitution with a few random vectors
   estimates those norms for all pivots at once.

   Dividing by such a pivot would add a huge multiple of a null vector to x. Dropping it leaves a
   solution if there is one. */
#include "host/factor/elimination.h"

#include "device/sparse/formulas/survey.h"

enum { SAMPLES = 4 };

/* In a scaled matrix. Where the norms alone are huge, the matrix is not near a singular one in any
   way that dropping a pivot would mend. */
#define SUSPECT 0x1p-12

typedef struct samples {
    wide at[SAMPLES];
} samples;

/* Adds the random vectors' elements, and returns the root of the mean square. */
static double complete_samples(samples *own, uint64_t seed) {
    const uint64_t signs = survey_hash(seed, 1);
    double squares = 0;
    for (int s = 0; s < SAMPLES; ++s) {
        own->at[s].re += signs >> s & 1 ? 1 : -1;
        squares += own->at[s].re * own->at[s].re + own->at[s].im * own->at[s].im;
    }
    return sqrt(squares / SAMPLES);
}

static void substitute(const lines *triangle, int32_t k, samples *all) {
    const samples own = all[k];
    FOR_LINE (entry, triangle, k) {
        const wide value = lines_value(triangle, entry);
        wide *later = all[triangle->indices[entry]].at;
        for (int s = 0; s < SAMPLES; ++s) {
            later[s].re -= value.re * own.at[s].re - value.im * own.at[s].im;
            later[s].im -= value.re * own.at[s].im + value.im * own.at[s].re;
        }
    }
}

static sinter_status weigh_pivots(arena *scratch, elimination *task, int32_t end, double error) {
    samples *left, *right;
    TRY(ARENA_TAKE(scratch, task->pivot_count, left));
    TRY(ARENA_TAKE(scratch, task->pivot_count, right));
    for (int32_t k = task->singletons; k < end; ++k) {
        const double norms = complete_samples(&left[k], 2 * (uint64_t)k) *
                             complete_samples(&right[k], 2 * (uint64_t)k + 1);
        if (wide_size(task->pivots[k]) < fmin(error * norms, SUSPECT)) {
            task->pivots[k] = wide_of(0);
            FOR_LINE (entry, &task->upper, k)
                wide_store(task->upper.is_complex, task->upper.values, entry, wide_of(0));
        }
        substitute(&task->lower, k, left);
        substitute(&task->upper, k, right);
    }
    return SINTER_OK;
}

/* A singleton is an entry of A itself, so it holds no rounding. */
sinter_status replace_null_pivots(elimination *task, double error, wide stand_in) {
    arena scratch = {0};
    int32_t end = task->pivot_count;
    while (end > task->singletons && !(wide_size(task->pivots[end - 1]) < SUSPECT))
        --end;
    if (end > task->singletons)
        TRY(arena_clear(&scratch, weigh_pivots(&scratch, task, end, error)));
    for (int32_t k = 0; k < task->pivot_count; ++k)
        if (wide_size(task->pivots[k]) == 0) {
            task->pivots[k] = stand_in;
            note_failure(task, k);
        }
    return SINTER_OK;
}
