#include "host/cli/json_report.h"

#include "host/cli/advice.h"
#include "host/cli/json.h"

#include <sinter/ranks.h>

#include <math.h>

static void add_outcome(json_object *object, const sinter_solve_report *report) {
    json_bool(object, "converged", report->reason == SINTER_CONVERGED);
    json_string(object, "reason", sinter_reason_name(report->reason));
    json_integer(object, "iterations", report->iterations);
    json_number(object, "relative_residual", report->relative_residual);
    json_number(object, "scaled_residual", report->scaled_residual);
    json_bool(object, "looks_singular", report->looks_singular);
}

static void add_method(json_object *object, sinter_method method,
                       sinter_preconditioner preconditioner) {
    json_string(object, "method", sinter_method_name(method));
    json_string(object, "preconditioner", sinter_preconditioner_name(preconditioner));
}

static void add_attempts(json_object *object, const sinter_solve_report *report) {
    json_open_array(object, "attempts");
    for (int a = 0; a < report->attempt_count; ++a) {
        const sinter_attempt *tried = &report->attempts[a];
        json_object item = json_next_item(object);
        add_method(&item, tried->method, tried->preconditioner);
        json_integer(&item, "restart", tried->restart);
        json_string(&item, "why", tried->why);
        json_string(&item, "reason", sinter_reason_name(tried->reason));
        json_integer(&item, "iterations", tried->iterations);
        json_close(&item);
    }
    json_close_array(object);
}

/* The columns share one, which any of them may have built. NULL if none has. */
static const sinter_hierarchy *hierarchy_of(const outcome *result, int64_t columns) {
    for (int64_t column = columns - 1; column >= 0; --column)
        if (result->reports[column].hierarchy.levels > 0)
            return &result->reports[column].hierarchy;
    return NULL;
}

static void add_hierarchy(json_object *object, const sinter_hierarchy *hierarchy) {
    if (!hierarchy) {
        json_string(object, "hierarchy", NULL);
        return;
    }
    json_object inner = json_open_object(object, "hierarchy");
    json_integer(&inner, "block_size", hierarchy->block_size);
    json_integer(&inner, "bytes", hierarchy->bytes);
    json_open_array(&inner, "levels");
    for (int level = 0; level < hierarchy->levels; ++level) {
        json_object item = json_next_item(&inner);
        json_integer(&item, "rows", hierarchy->rows[level]);
        json_integer(&item, "entries", hierarchy->entries[level]);
        json_close(&item);
    }
    json_close_array(&inner);
    json_close(&inner);
}

/* From 1, as the files count. */
static void add_row(json_object *object, const char *key, int64_t row) {
    if (row < 0)
        json_string(object, key, NULL);
    else
        json_integer(object, key, row + 1);
}

/* The latest, or NULL if no column has had any. */
static const sinter_factors *factors_of(const outcome *result, int64_t columns) {
    for (int64_t column = columns - 1; column >= 0; --column)
        if (result->reports[column].factors.preconditioner != SINTER_PRECONDITIONER_NONE)
            return &result->reports[column].factors;
    return NULL;
}

static void add_factors(json_object *object, const sinter_factors *factors) {
    if (!factors) {
        json_string(object, "factors", NULL);
        return;
    }
    json_object inner = json_open_object(object, "factors");
    json_string(&inner, "preconditioner", sinter_preconditioner_name(factors->preconditioner));
    json_integer(&inner, "entries", factors->entries);
    json_integer(&inner, "bytes", factors->bytes);
    json_integer(&inner, "failed_pivots", factors->failed_pivots);
    add_row(&inner, "failed_row", factors->failed_row);
    json_number(&inner, "shift", factors->shift);
    json_close(&inner);
}

/* The solver keeps what it has found out about A, so the last report has all of it. */
static void add_analysis(json_object *object, const sinter_solve_report *last) {
    json_number(object, "lu_entries", last->lu_entries > 0 ? last->lu_entries : NAN);
    json_number(object, "lu_work", last->lu_entries > 0 ? last->lu_work : NAN);
    json_bool(object, "lu_is_over_budget", last->lu_is_over_budget);
    add_row(object, "singular_row", last->singular_row);
}

static bool depends_on_partition(const outcome *result, int64_t columns) {
    for (int64_t column = 0; column < columns; ++column)
        if (result->reports[column].depends_on_partition)
            return true;
    return false;
}

static void add_columns(json_object *object, const outcome *result, int64_t columns) {
    json_open_array(object, "columns");
    for (int64_t column = 0; column < columns; ++column) {
        json_object item = json_next_item(object);
        add_outcome(&item, &result->reports[column]);
        add_attempts(&item, &result->reports[column]);
        json_close(&item);
    }
    json_close_array(object);
}

void report_json(FILE *stream, const solve_state *state, const outcome *result) {
    const sinter_solve_report *report = &result->reports[result->worst];
    const sinter_context *ctx = state->ctx;
    const options *chosen = state->chosen;
    const problem *task = state->task;
    const advice given = advise(state, report);
    json_object object = {.stream = stream};
    add_outcome(&object, report);
    json_number(&object, "error_against_ones", chosen->rhs ? NAN : result->error_against_ones);
    json_number(&object, "seconds", result->seconds);
    json_number(&object, "setup_seconds", result->setup_seconds);
    json_integer(&object, "peak_memory_bytes", result->peak_memory_bytes);
    json_integer(&object, "ranks", sinter_context_rank_count(ctx));
    json_bool(&object, "depends_on_partition", depends_on_partition(result, task->columns));
    json_string(&object, "device", sinter_context_device(ctx));
    json_string(&object, "device_name", sinter_context_name(ctx));
    json_string(&object, "device_reason", sinter_context_reason(ctx));
    json_string(&object, "matrix", chosen->matrix);
    json_integer(&object, "rows", task->all_rows);
    json_integer(&object, "entries", task->all_entries);
    json_string(&object, "field", problem_field(task));
    add_method(&object, report->method, report->preconditioner);
    json_number(&object, "tolerance", chosen->tolerance);
    json_integer(&object, "max_iterations", chosen->max_iterations);
    json_string(&object, "advice", result->failures > 0 ? given.text : NULL);
    add_analysis(&object, &result->reports[task->columns - 1]);
    add_factors(&object, factors_of(result, task->columns));
    add_hierarchy(&object, hierarchy_of(result, task->columns));
    add_attempts(&object, report);
    if (task->columns > 1)
        add_columns(&object, result, task->columns);
    json_close(&object);
    fputc('\n', stream);
}
