#include "host/cli/report.h"

#include "host/cli/advice.h"
#include "host/cli/json.h"

#include <sinter/ranks.h>

#include <inttypes.h>
#include <string.h>

static const char *field_name(const problem *task) {
    return task->a.dtype == SINTER_C128 ? "complex" : "real";
}

static bool uses_jacobi(const problem *task) {
    return task->preconditioner == SINTER_PRECONDITIONER_JACOBI;
}

void report_setup(FILE *stream, const sinter_context *ctx, const options *chosen,
                  const problem *task) {
    if (chosen->matrix)
        fprintf(stream, "matrix:  %s", chosen->matrix);
    else
        fprintf(stream, "matrix:  Poisson %" PRId64 "^3", chosen->poisson);
    fprintf(stream, ", %" PRId64 " x %" PRId64 ", %" PRId64 " entries, %s\n", task->all_rows,
            task->all_rows, task->all_entries, field_name(task));

    fprintf(stream, "device:  %s\n", sinter_context_name(ctx));
    if (sinter_context_rank_count(ctx) > 1)
        fprintf(stream, "         on the first of %d ranks\n", sinter_context_rank_count(ctx));
    if (strcmp(chosen->device, "auto") == 0 && strncmp(sinter_context_device(ctx), "cpu", 3) == 0)
        fprintf(stream, "         %s\n", sinter_context_reason(ctx));

    if (task->method == SINTER_GMRES)
        fprintf(stream, "method:  GMRES(%" PRId64 ")", chosen->restart);
    else
        fprintf(stream, "method:  %s",
                task->method == SINTER_CG         ? "CG"
                : task->method == SINTER_BICGSTAB ? "BiCGStab"
                                                  : "pipelined CG");
    fprintf(stream, " with %s preconditioner", uses_jacobi(task) ? "the Jacobi" : "no");
    if (chosen->precond == PRECOND_DEFAULT && !uses_jacobi(task))
        fprintf(stream, " (the diagonal is zero in row %" PRId64 ")", task->zero_diagonal_row + 1);
    fprintf(stream, ", tolerance %g\n", chosen->tolerance);
    if (!chosen->names_method && task->asymmetry[0])
        fprintf(stream, "         not CG, because %s\n", task->asymmetry);
    fflush(stream); /* the solve may be long */
}

void report_outcome(FILE *stream, const problem *task, const outcome *result) {
    const sinter_solve_report *report = &result->report;
    const bool converged = report->reason == SINTER_CONVERGED;
    if (converged)
        fputs("result:  converged in", stream);
    else
        fprintf(stream, "result:  not converged (%s) after", sinter_reason_name(report->reason));
    fprintf(stream, " %" PRId64 " iteration%s, relative residual %.2e, %.3g s\n",
            report->iterations, report->iterations == 1 ? "" : "s", report->relative_residual,
            result->seconds);
    if (!converged)
        fprintf(stream, "advice:  %s\n", advise(task, report).text);
}

void report_json(FILE *stream, const sinter_context *ctx, const options *chosen,
                 const problem *task, const outcome *result) {
    const sinter_solve_report *report = &result->report;
    const bool converged = report->reason == SINTER_CONVERGED;
    const advice given = advise(task, report);
    json_object object = {.stream = stream};
    json_bool(&object, "converged", converged);
    json_string(&object, "reason", sinter_reason_name(report->reason));
    json_integer(&object, "iterations", report->iterations);
    json_number(&object, "relative_residual", report->relative_residual);
    json_number(&object, "seconds", result->seconds);
    json_integer(&object, "peak_memory_bytes", result->peak_memory_bytes);
    json_integer(&object, "ranks", sinter_context_rank_count(ctx));
    json_string(&object, "device", sinter_context_device(ctx));
    json_string(&object, "device_name", sinter_context_name(ctx));
    json_string(&object, "device_reason", sinter_context_reason(ctx));
    json_string(&object, "matrix", chosen->matrix);
    json_integer(&object, "rows", task->all_rows);
    json_integer(&object, "entries", task->all_entries);
    json_string(&object, "field", field_name(task));
    json_string(&object, "method", method_key(task->method));
    json_string(&object, "preconditioner", uses_jacobi(task) ? "jacobi" : "none");
    json_number(&object, "tolerance", chosen->tolerance);
    json_integer(&object, "max_iterations", chosen->max_iterations);
    json_string(&object, "advice", converged ? NULL : given.text);
    json_close(&object);
}
