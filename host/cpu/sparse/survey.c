#include "host/cpu/sparse/sparse.h"

static void lower_to(uint64_t *place, uint64_t value) {
    uint64_t seen = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (value < seen && !__atomic_compare_exchange_n(place, &seen, value, false,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
}

static void survey_share_as(csr_survey_plan plan, int type, bool wide, int64_t share,
                            int64_t shares) {
    plan.matrix.type = type;
    plan.matrix.wide = wide;
    survey_findings found = survey_blank();
    int64_t first;
    const int64_t rows = survey_rows(&plan, &first), end = share_start(rows, share + 1, shares);
    for (int64_t row = share_start(rows, share, shares); row < end; ++row)
        survey_visit(&plan, first + row, 0, 1, &found);
    for (survey_fact fact = 0; fact < SURVEY_FACTS; ++fact)
        if (survey_has(&found, fact))
            lower_to(&plan.findings->least[fact], found.least[fact]);
    if (found.fingerprint != 0)
        __atomic_fetch_add(&plan.findings->fingerprint, found.fingerprint, __ATOMIC_RELAXED);
    if (found.skew != 0)
        __atomic_fetch_add(&plan.findings->skew, found.skew, __ATOMIC_RELAXED);
}

/* The usual kind of matrix gets code of its own, which tests no type. */
__attribute__((flatten)) static void survey_share(const void *argument, int64_t share,
                                                  int64_t shares) {
    const csr_survey_plan *plan = argument;
    if (plan->matrix.type == SINTER_TYPE_F64 && !plan->matrix.wide)
        survey_share_as(*plan, SINTER_TYPE_F64, false, share, shares);
    else
        survey_share_as(*plan, plan->matrix.type, plan->matrix.wide, share, shares);
}

void cpu_csr_survey(const cpu_team *team, const csr_survey_plan *plan) {
    const csr_view *a = &plan->matrix;
    int64_t first;
    const int64_t rows = survey_rows(plan, &first);
    if (rows > 0)
        team_run(team, rows, (double)(rows + a->entries) * sizeof(double), survey_share, plan);
}
