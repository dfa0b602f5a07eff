#include "host/sparse/survey.h"

#include "host/core/buffers.h"
#include "host/graph/submit.h"
#include "host/ranks/counts.h"
#include "host/reduce/fused.h"
#include "host/sparse/part.h"
#include "host/transfer/transfer.h"
#include "reductions/builtin/builtin.h"

#include <stdlib.h>
#include <string.h>

static sinter_status submit_pass(const sinter_csr *matrix, survey_pass pass, void *vector,
                                 survey_findings *findings) {
    const int64_t ghosts_below = matrix->part ? matrix->part->columns.items.below : 0;
    const csr_survey_plan plan = {matrix->arrays, pass,   ghosts_below,
                                  matrix->order,  vector, findings};
    return matrix->arrays.rows > 0 ? submit_csr_survey(matrix->child.ctx, &plan) : SINTER_OK;
}

sinter_status csr_copy_diagonal(const sinter_csr *matrix, const sinter_tensor *diagonal) {
    return submit_pass(matrix, SURVEY_DIAGONAL, diagonal->data, NULL);
}

sinter_status csr_copy_scales(const sinter_csr *matrix, const sinter_tensor *scales,
                              survey_findings *scratch) {
    return submit_pass(matrix, SURVEY_SCALES, scales->data, scratch);
}

static sinter_status run_passes(const sinter_csr *matrix, bool compares, void *scales,
                                survey_findings *findings, survey_findings *found) {
    sinter_context *ctx = matrix->child.ctx;
    *found = survey_blank();
    TRY(store_words(ctx, found, findings, sizeof *found));
    for (survey_pass pass = SURVEY_SCALES; pass <= (compares ? SURVEY_COLUMN : SURVEY_SCALES);
         ++pass)
        TRY(submit_pass(matrix, pass, scales, findings));
    return download_bytes(ctx, findings, found, sizeof *found);
}

/* The columns never change, so the matrix keeps their order. */
static sinter_status sort_long_rows(sinter_csr *matrix) {
    sinter_context *ctx = matrix->child.ctx;
    TRY(buffer_allocate(ctx, matrix->arrays.entries, csr_index_bytes(&matrix->arrays),
                        &matrix->order));
    const sinter_status status = submit_pass(matrix, SURVEY_SORT, NULL, NULL);
    if (status != SINTER_OK) {
        (void)buffer_free(ctx, matrix->order);
        matrix->order = NULL;
    }
    return status;
}

static sinter_status survey_own_rows(sinter_csr *matrix, bool compares, const sinter_tensor *scales,
                                     survey_findings *findings, survey_findings *found) {
    if (matrix->part) {
        const sinter_tensor known =
            sinter_vector(matrix->part->scales, matrix->dtype, matrix->arrays.rows);
        *found = matrix->part->findings;
        return fused_run(matrix->child.ctx,
                         &(fused_call){&functor_assign, 1,
                                       .vectors = (const sinter_tensor *[]){&known, scales}});
    }
    TRY(run_passes(matrix, compares, scales->data, findings, found));
    if (!survey_has(found, FACT_NEEDS_ORDER) || matrix->order)
        return SINTER_OK;
    TRY(sort_long_rows(matrix));
    return run_passes(matrix, compares, scales->data, findings, found);
}

/* Adds a rank's findings, whose rows and columns count from `origin`, to `all`. */
static void merge_findings(survey_findings *all, survey_findings own, int64_t origin) {
    for (survey_fact fact = FACT_NOT_FINITE; fact < SURVEY_FACTS; ++fact)
        own.least[fact] += survey_has(&own, fact) ? (uint64_t)origin : 0;
    for (survey_fact fact = 0; fact < FACT_ASYMMETRIC_ROW; ++fact)
        survey_offer(all, fact, own.least[fact]);
    survey_offer_asymmetry(all, own.least[FACT_ASYMMETRIC_ROW], own.least[FACT_ASYMMETRIC_COLUMN]);
}

typedef struct rank_findings {
    survey_findings found;
    int64_t rows;
} rank_findings;

/* An ordinary matrix is a diagonal block of the whole, and counts from its own first row. */
static sinter_status gather_findings(const sinter_csr *matrix, survey_findings *found,
                                     int64_t *own_origin) {
    rank_group *ranks = matrix->child.ctx->ranks;
    const rank_findings own = {*found, matrix->arrays.rows};
    rank_findings *all;
    const sinter_status status = ranks_gather(ranks, &own, sizeof own, &all);
    *found = survey_blank();
    int64_t first_row = 0;
    for (int rank = 0; rank < ranks->hooks.count && status == SINTER_OK; ++rank) {
        if (rank == ranks->hooks.rank && matrix->part)
            *own_origin = first_row;
        merge_findings(found, all[rank].found, matrix->part ? 0 : first_row);
        found->fingerprint += all[rank].found.fingerprint * (2 * (uint64_t)rank + 1);
        first_row += all[rank].rows;
    }
    free(all);
    return status;
}

static double scale_of(uint64_t bits) {
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

sinter_status csr_find_facts(sinter_csr *matrix, bool compares, const sinter_tensor *scales,
                             survey_findings *findings, csr_facts *facts) {
    sinter_context *ctx = matrix->child.ctx;
    survey_findings found = survey_blank();
    if (matrix->part && ctx->backend->runs)
        TRY(part_survey(matrix));
    const sinter_status status = ctx->backend->runs
                                     ? survey_own_rows(matrix, compares, scales, findings, &found)
                                     : SINTER_OK;
    const int64_t own_zero = (int64_t)found.least[FACT_ZERO_DIAGONAL];
    int64_t own_origin = 0;
    TRY(ranks_agree(ctx, status));
    if (ctx->ranks)
        TRY(gather_findings(matrix, &found, &own_origin));
    const bool has_scales = survey_has(&found, FACT_LEAST_SCALE);
    *facts =
        (csr_facts){.least_scale = has_scales ? scale_of(found.least[FACT_LEAST_SCALE]) : 1,
                    .largest_scale = has_scales ? scale_of(~found.least[FACT_LARGEST_SCALE]) : 1,
                    .is_finite = !survey_has(&found, FACT_NOT_FINITE),
                    .has_mixed_signs = survey_has(&found, FACT_POSITIVE_DIAGONAL) &&
                                       survey_has(&found, FACT_NEGATIVE_DIAGONAL),
                    .has_weak_entry = survey_has(&found, FACT_WEAK_DIAGONAL),
                    .zero_diagonal_row = (int64_t)found.least[FACT_ZERO_DIAGONAL],
                    .own_zero_diagonal_row = own_zero < 0 ? -1 : own_zero - own_origin,
                    .asymmetric_row = (int64_t)found.least[FACT_ASYMMETRIC_ROW],
                    .asymmetric_column = (int64_t)found.least[FACT_ASYMMETRIC_COLUMN],
                    .is_sorted = !survey_has(&found, FACT_UNSORTED),
                    .fingerprint = found.fingerprint};
    return SINTER_OK;
}
