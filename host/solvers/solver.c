/* The public face of the solvers: validation, and the solver object's life. */
#include "host/core/buffers.h"
#include "host/core/overlap.h"
#include "host/core/sized.h"
#include "host/graph/graph.h"
#include "host/solvers/agreement.h"
#include "host/solvers/driver.h"
#include "host/solvers/recordable.h"
#include "host/solvers/report.h"
#include "host/solvers/setup.h"

#include <inttypes.h>
#include <stdlib.h>

struct sinter_solver {
    context_child child;
    driver driver;
    int references; /* the caller's, and one for each recorded solve */
    bool is_solving;
};

static void destroy(context_child *child) {
    sinter_solver *solver = (sinter_solver *)child;
    driver_close(&solver->driver);
    LIST_REMOVE(child, link);
    free(solver);
}

static void release(sinter_context *ctx, void *object) {
    (void)ctx;
    sinter_solver *solver = object;
    if (--solver->references == 0)
        destroy(&solver->child);
}

static void let_go(context_child *child) {
    release(child->ctx, child);
}

static void end_recording(sinter_context *ctx, void *solver) {
    --((sinter_solver *)solver)->driver.recordings;
    release(ctx, solver);
}

static sinter_status check_setup(const sinter_context *ctx, const sinter_solver_setup *given,
                                 sinter_solver *const *out, sinter_solver_setup *setup) {
    TRY(setup_read(ctx, given, setup));
    if (!out)
        return REFUSE("solver is NULL");
    return context_check_not_capturing(ctx, "making a solver");
}

static sinter_status create(sinter_context *ctx, const sinter_solver_setup *given,
                            sinter_solver **out) {
    linear_system system = {0};
    TRY(agree_on_system(ctx, check_setup(ctx, given, out, &system.setup), &system));
    sinter_solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return ranks_agree(ctx, OUT_OF_HOST_MEMORY());
    context_adopt(ctx, &solver->child, destroy);
    solver->references = 1;
    solver->driver.system = system;
    const sinter_status status = driver_open(ctx, &solver->driver);
    if (status == SINTER_OK)
        *out = solver;
    else
        destroy(&solver->child);
    return status;
}

sinter_status sinter_solver_create(sinter_context *ctx, const sinter_solver_setup *setup,
                                   sinter_solver **solver) {
    RETURN_CALL(ctx, context_count_handle(ctx, create(ctx, setup, solver)));
}

void sinter_solver_destroy(sinter_solver *solver) {
    context_take_back(__func__, (context_child *)solver, let_go);
}

static sinter_status check_handle(const sinter_context *ctx, const sinter_solver *solver) {
    if (!solver)
        return REFUSE("solver is NULL");
    if (solver->child.ctx != ctx)
        return REFUSE("solver belongs to another context");
    if (solver->is_solving)
        return REFUSE("solver is in use by the solve that is calling back");
    return SINTER_OK;
}

static sinter_status refresh(sinter_context *ctx, sinter_solver *solver) {
    sinter_status status = check_handle(ctx, solver);
    if (status == SINTER_OK)
        status = context_check_not_capturing(ctx, "refreshing a solver");
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    TRY(ranks_agree_on_object(ctx, solver->driver.system.serial));
    return driver_refresh(&solver->driver);
}

sinter_status sinter_solver_refresh(sinter_context *ctx, sinter_solver *solver) {
    RETURN_CALL(ctx, refresh(ctx, solver));
}

static sinter_status get_info(const sinter_solver *solver, sinter_solver_info *info) {
    if (!solver)
        return REFUSE("solver is NULL");
    TRY(sized_check("info", info, &solver_info_layout));
    const choice first = driver_first_choice(&solver->driver);
    const csr_facts *facts = &solver->driver.system.facts;
    sized_write(&(sinter_solver_info){0, first.method, first.preconditioner, first.restart,
                                      first.why, facts->asymmetric_row, facts->asymmetric_column},
                info);
    return SINTER_OK;
}

sinter_status sinter_solver_get_info(const sinter_solver *solver, sinter_solver_info *info) {
    RETURN_SCOPED(get_info(solver, info));
}

static sinter_status check_tolerance(const char *name, double value) {
    if (value >= 0 && isfinite(value))
        return SINTER_OK;
    return REFUSE("options->%s is %g, but must be finite and not negative", name, value);
}

/* `given` may be NULL. */
static sinter_status read_options(const linear_system *system, const sinter_solve_options *given,
                                  sinter_solve_options *options) {
    TRY(sized_read_options(given, &solve_options_layout, options));
    if (options->tolerance == SINTER_DEFAULT_TOLERANCE)
        options->tolerance = system_is_single(system) ? 1e-5 : 1e-8;
    TRY(check_tolerance("tolerance", options->tolerance));
    TRY(check_tolerance("absolute_tolerance", options->absolute_tolerance));
    if (options->max_iterations < 0)
        return REFUSE("options->max_iterations is %" PRId64 ", but must not be negative",
                      options->max_iterations);
    if (options->monitor && options->monitor_every < 1)
        return REFUSE("options->monitor_every is %" PRId64 ", but must be at least 1",
                      options->monitor_every);
    if (options->history &&
        (options->history_capacity < 1 || options->history_capacity > INT64_MAX / 16))
        return REFUSE("options->history_capacity is %" PRId64
                      ", but must be the length of history, from 1 to 2^59 - 1",
                      options->history_capacity);
    return SINTER_OK;
}

static sinter_status check_history(const sinter_context *ctx, const sinter_solve_options *options,
                                   const view *b, const view *x, bool *on_host) {
    const int64_t bytes = options->history_capacity * (int64_t)sizeof(double);
    TRY(either_side_check(ctx, "options->history",
                          doubles_at(options->history, options->history_capacity), on_host));
    if (view_overlaps_bytes(b, options->history, bytes) ||
        view_overlaps_bytes(x, options->history, bytes))
        return REFUSE("options->history overlaps b or x");
    return SINTER_OK;
}

static sinter_status check_solve(const sinter_context *ctx, const sinter_solver *solver,
                                 const sinter_solve_options *given, const sinter_tensor *b,
                                 const sinter_tensor *x, sinter_solve_options *options,
                                 bool *history_on_host) {
    TRY(check_handle(ctx, solver));
    TRY(read_options(&solver->driver.system, given, options));
    view input, output;
    TRY(setup_check_vectors(ctx, &solver->driver.system.setup, "b", b, &input, "x", x, &output));
    return options->history ? check_history(ctx, options, &input, &output, history_on_host)
                            : SINTER_OK;
}

static sinter_status record(sinter_context *ctx, sinter_solver *solver,
                            const sinter_solve_options *options, const sinter_tensor *b,
                            const sinter_tensor *x) {
    ++solver->driver.recordings;
    if (ctx->recording) {
        ++solver->references;
        TRY(graph_hold(ctx->recording, solver, end_recording));
        TRY(graph_occupy(ctx->recording, &solver->is_solving));
    }
    solver->is_solving = true;
    const sinter_status status = driver_record(&solver->driver, options, b, x);
    solver->is_solving = false;
    return status;
}

static sinter_status solve(sinter_context *ctx, sinter_solver *solver,
                           const sinter_solve_options *given, const sinter_tensor *b,
                           const sinter_tensor *x, sinter_solve_report *report) {
    bool history_on_host = false;
    sinter_solve_options options;
    sinter_solve_report outcome = SINTER_SOLVE_REPORT_INIT;
    bool has_missed = false;
    bool is_recorded = ctx->recording;
    sinter_status status = check_solve(ctx, solver, given, b, x, &options, &history_on_host);
    if (status == SINTER_OK && !is_recorded)
        status = context_ask_if_capturing(ctx, &is_recorded);
    if (status == SINTER_OK && (is_recorded || report))
        status = is_recorded
                     ? check_recorded_solve(ctx, &solver->driver, &options, history_on_host, report)
                     : sized_check("report", report, &solve_report_layout);
    if (status != SINTER_OK)
        return ranks_agree(ctx, status);
    TRY(agree_on_options(ctx, solver->driver.system.serial, &options));
    if (is_recorded)
        return record(ctx, solver, &options, b, x);
    if (!ctx->backend->runs)
        return SINTER_OK;
    /* A callback may free a tensor, which also clears the pointer in its view. */
    const sinter_tensor own_b = *b, own_x = *x;
    buffer *const used[] = {buffer_retain(ctx, b->data), buffer_retain(ctx, x->data),
                            buffer_retain(ctx, options.history)};
    solver->is_solving = true;
    status = driver_solve(&solver->driver, &options, history_on_host, &own_b, &own_x, &outcome,
                          &has_missed);
    solver->is_solving = false;
    if (!ctx->ranks)
        context_report_faults(ctx);
    for (size_t i = 0; i < sizeof used / sizeof(buffer *); ++i)
        (void)buffer_release(ctx, used[i]);
    if (status == SINTER_OK) {
        if (report)
            sized_write(&outcome, report);
        return has_missed ? report_miss(&outcome) : SINTER_OK;
    }
    /* What was enqueued before a failure may still read b. */
    if (ctx->backend->synchronize)
        TRY(ctx->backend->synchronize(ctx));
    return status;
}

sinter_status sinter_solve(sinter_context *ctx, sinter_solver *solver,
                           const sinter_solve_options *options, const sinter_tensor *b,
                           sinter_tensor *x, sinter_solve_report *report) {
    RETURN_CALL(ctx, solve(ctx, solver, options, b, x, report));
}

static sinter_status get_report(sinter_context *ctx, sinter_solver *solver,
                                sinter_solve_report *report) {
    TRY(check_handle(ctx, solver));
    TRY(sized_check("report", report, &solve_report_layout));
    TRY(context_check_not_capturing(ctx, "reading a report"));
    if (!driver_has_one_attempt(&solver->driver))
        return REFUSE(
            "no solve of this solver can have been recorded: sinter_solve gives its report");
    if (!ctx->backend->runs)
        return SINTER_OK;
    sinter_solve_report outcome = SINTER_SOLVE_REPORT_INIT;
    bool has_missed;
    TRY(context_wait(ctx));
    TRY(driver_read_report(&solver->driver, &outcome, &has_missed));
    sized_write(&outcome, report);
    context_report_faults(ctx);
    return has_missed ? report_miss(&outcome) : SINTER_OK;
}

sinter_status sinter_solver_get_report(sinter_context *ctx, sinter_solver *solver,
                                       sinter_solve_report *report) {
    RETURN_CALL(ctx, get_report(ctx, solver, report));
}
