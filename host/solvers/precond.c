/* The public face of a preconditioner on its own. */
#include "host/core/sized.h"
#include "host/graph/graph.h"
#include "host/solvers/agreement.h"
#include "host/solvers/method.h"
#include "host/solvers/setup.h"

#include <sinter/precond.h>

#include <inttypes.h>
#include <stdlib.h>

struct sinter_precond {
    context_child child;
    linear_system system;
    preconditioner *m;
    int references; /* the caller's, and one for each recorded application */
    bool is_broken; /* by a refresh that failed halfway */
};

static void destroy(context_child *child) {
    sinter_precond *self = (sinter_precond *)child;
    preconditioner_destroy(self->m);
    system_close(&self->system);
    LIST_REMOVE(child, link);
    free(self);
}

static void release(sinter_context *ctx, void *object) {
    (void)ctx;
    sinter_precond *self = object;
    if (--self->references == 0)
        destroy(&self->child);
}

static sinter_status read_setup(const sinter_context *ctx, const sinter_solver_setup *given,
                                sinter_solver_setup *setup) {
    TRY(setup_read(ctx, given, setup));
    if (!setup->matrix)
        return REFUSE("setup->matrix is NULL, but a preconditioner is made from a matrix");
    if (setup->preconditioner == SINTER_PRECONDITIONER_AUTO)
        setup->preconditioner = SINTER_PRECONDITIONER_AMG;
    if (!preconditioner_matrix_need(setup->preconditioner))
        return REFUSE("setup->preconditioner is %s, but must be a kind that is made from a matrix",
                      sinter_preconditioner_name(setup->preconditioner));
    return SINTER_OK;
}

/* Takes the status of building or refreshing M. No solve will find out that it is singular. */
static sinter_status judge(const sinter_precond *self, sinter_status status) {
    const linear_system *system = &self->system;
    if (!system->factoring)
        return status;
    analysis_unload(&system->factoring->known);
    TRY(factoring_explain(system->factoring, system->setup.preconditioner, status));
    const int64_t row = factoring_singular_row(system->factoring, system->facts.fingerprint);
    return row < 0 ? SINTER_OK
                   : REFUSE("the matrix is structurally singular: no nonzero entry is left for a "
                            "pivot in row %" PRId64 " (counted from 0)",
                            row);
}

static sinter_status fill(sinter_context *ctx, sinter_precond *self) {
    const sinter_solver_setup *setup = &self->system.setup;
    const preconditioner_needs needs = {.is_hermitian = method_of(setup->method)->needs_hermitian,
                                        .is_definite = method_of(setup->method)->needs_definite_m,
                                        .has_true_size = true};
    int64_t mark = ranks_mark(ctx);
    TRY(ranks_conclude(ctx, mark, system_open(ctx, &self->system)));
    TRY(system_survey(&self->system, true));
    mark = ranks_mark(ctx);
    TRY(ranks_conclude(
        ctx, mark,
        judge(self, preconditioner_create(setup->preconditioner, &self->system, needs, &self->m))));
    return self->system.run->table->agree(self->system.run, SINTER_OK);
}

static sinter_status check_creation(const sinter_context *ctx, const sinter_solver_setup *given,
                                    sinter_precond *const *out, sinter_solver_setup *setup) {
    TRY(read_setup(ctx, given, setup));
    if (!out)
        return REFUSE("m is NULL");
    return context_check_not_capturing(ctx, "making a preconditioner");
}

static sinter_status create(sinter_context *ctx, const sinter_solver_setup *given,
                            sinter_precond **out) {
    linear_system system = {0};
    TRY(agree_on_system(ctx, check_creation(ctx, given, out, &system.setup), &system));
    sinter_precond *self = calloc(1, sizeof *self);
    if (!self)
        return ranks_agree(ctx, OUT_OF_HOST_MEMORY());
    context_adopt(ctx, &self->child, destroy);
    self->references = 1;
    self->system = system;
    const sinter_status status = fill(ctx, self);
    if (status == SINTER_OK)
        *out = self;
    else
        destroy(&self->child);
    return status;
}

sinter_status sinter_precond_create(sinter_context *ctx, const sinter_solver_setup *setup,
                                    sinter_precond **m) {
    RETURN_CALL(ctx, context_count_handle(ctx, create(ctx, setup, m)));
}

static sinter_status check_handle(const sinter_context *ctx, const sinter_precond *self) {
    if (!self)
        return REFUSE("m is NULL");
    return self->child.ctx == ctx ? SINTER_OK : REFUSE("m belongs to another context");
}

/* Takes the status of a call's checks. On ranks, all must have passed theirs with the same m. */
static sinter_status begin_call(sinter_context *ctx, const sinter_precond *self,
                                sinter_status status) {
    if (status != SINTER_OK || !ctx->ranks)
        return ranks_agree(ctx, status);
    self->system.run->table->reset(self->system.run);
    return ranks_agree_on_object(ctx, self->system.serial);
}

static sinter_status check_application(const sinter_context *ctx, const sinter_precond *self,
                                       const sinter_tensor *x, const sinter_tensor *y) {
    TRY(check_handle(ctx, self));
    if (self->is_broken)
        return REFUSE("the last refresh of m failed, so it needs another");
    view input, output;
    TRY(setup_check_vectors(ctx, &self->system.setup, "x", x, &input, "y", y, &output));
    return ctx->ranks ? context_check_not_capturing(ctx, "a preconditioner over ranks") : SINTER_OK;
}

static sinter_status apply(sinter_context *ctx, sinter_precond *self, const sinter_tensor *x,
                           const sinter_tensor *y) {
    TRY(begin_call(ctx, self, check_application(ctx, self, x, y)));
    executor *run = self->system.run;
    if (ctx->recording) {
        ++self->references;
        TRY(graph_hold(ctx->recording, self, release));
    }
    return run->table->agree(run, preconditioner_apply(self->m, &x, y));
}

sinter_status sinter_precond_apply(sinter_context *ctx, sinter_precond *m, const sinter_tensor *x,
                                   sinter_tensor *y) {
    RETURN_CALL(ctx, apply(ctx, m, x, y));
}

static sinter_status refresh(sinter_context *ctx, sinter_precond *self) {
    sinter_status status = check_handle(ctx, self);
    if (status == SINTER_OK)
        status = context_check_not_capturing(ctx, "refreshing a preconditioner");
    TRY(begin_call(ctx, self, status));
    const double seconds_before = self->m->setup_seconds;
    TRY(system_survey(&self->system, false));
    self->m->setup_seconds = 0;
    status = self->system.run->table->agree(self->system.run,
                                            judge(self, preconditioner_refresh(self->m)));
    self->is_broken = status != SINTER_OK;
    if (self->m->setup_seconds == 0) /* the values were the same */
        self->m->setup_seconds = seconds_before;
    return status;
}

sinter_status sinter_precond_refresh(sinter_context *ctx, sinter_precond *m) {
    RETURN_CALL(ctx, refresh(ctx, m));
}

static sinter_status get_info(const sinter_precond *self, sinter_precond_info *info) {
    if (!self)
        return REFUSE("m is NULL");
    TRY(sized_check("info", info, &precond_info_layout));
    sized_write(&(sinter_precond_info){0, self->system.setup.preconditioner, self->m->setup_seconds,
                                       self->m->levels, self->m->factors},
                info);
    return SINTER_OK;
}

sinter_status sinter_precond_get_info(const sinter_precond *m, sinter_precond_info *info) {
    RETURN_SCOPED(get_info(m, info));
}

static void let_go(context_child *child) {
    release(child->ctx, child);
}

void sinter_precond_destroy(sinter_precond *m) {
    context_take_back(__func__, (context_child *)m, let_go);
}
