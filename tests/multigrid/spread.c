#include "tests/multigrid/spread.h"

#include "tests/support/layouts.h"

#include <stdlib.h>
#include <string.h>

const layout some_layouts[] = {{2, .kind = EVEN},
                               {3, UNEVEN, .mixes_devices = true},
                               {5, FIRST_EMPTY, .exchanges_device_memory = true},
                               {8, .kind = SECOND_EMPTY},
                               {16, .kind = UNEVEN},
                               {0}};

typedef struct holding {
    sinter_context *ctx;
    part rows;
    sinter_solver_setup setup;
    placed b, x, table;
    sinter_solver *solver;
    sinter_precond *m;
    sinter_solve_report report;
} holding;

typedef struct run {
    const spread_job *job;
    bool only_applies;
    team crew; /* of no ranks, for a plain context */
    holding *holdings;
    number *b;
} run;

static holding hold(const run *self, sinter_context *ctx, part rows) {
    const spread_job *job = self->job;
    const int64_t columns = job->table_columns;
    holding own = {ctx,
                   rows,
                   job->setup,
                   place(ctx, job->a->dtype, dense(rows.count), self->b + rows.first),
                   place(ctx, job->a->dtype, spaced(rows.count, 2, 0), NULL),
                   .report = SINTER_SOLVE_REPORT_INIT};
    if (job->coordinates)
        own.table = place(ctx, SINTER_F64, row_major(2, (int64_t[]){rows.count / columns, columns}),
                          job->coordinates + rows.first);
    else if (job->near_null)
        own.table = place(ctx, job->a->dtype, row_major(2, (int64_t[]){rows.count, columns}),
                          job->near_null + rows.first * columns);
    return own;
}

static sinter_status create(run *self, holding *own) {
    const sinter_status status =
        create_rows(own->ctx, self->job->a, own->rows, SINTER_I32, &own->setup.matrix);
    own->setup.coordinates = self->job->coordinates ? &own->table.view : NULL;
    own->setup.near_null = self->job->near_null ? &own->table.view : NULL;
    return status != SINTER_OK  ? status
           : self->only_applies ? sinter_precond_create(own->ctx, &own->setup, &own->m)
                                : sinter_solver_create(own->ctx, &own->setup, &own->solver);
}

static sinter_status use(run *self, holding *own) {
    return self->only_applies ? sinter_precond_apply(own->ctx, own->m, &own->b.view, &own->x.view)
                              : sinter_solve(own->ctx, own->solver, NULL, &own->b.view,
                                             &own->x.view, &own->report);
}

static sinter_status update(run *self, holding *own) {
    host_matrix rows = rows_of(self->job->later, own->rows);
    sinter_csr_arrays arrays = matrix_arrays(&rows, SINTER_I32);
    const sinter_status status = sinter_csr_update(own->ctx, own->setup.matrix, arrays.values);
    arrays_free(&arrays);
    matrix_free(&rows);
    return status == SINTER_OK && self->only_applies ? sinter_precond_refresh(own->ctx, own->m)
                                                     : status;
}

typedef struct stage {
    run *self;
    sinter_status (*work)(run *self, holding *own);
} stage;

static sinter_status work_on_rank(member *rank, void *user) {
    const stage *now = user;
    return now->work(now->self, &now->self->holdings[rank->rank]);
}

static void take(stage now, sinter_status expected) {
    if (now.self->crew.size > 0)
        team_work(&now.self->crew, work_on_rank, &now, expected);
    else
        OK(now.work(now.self, now.self->holdings));
}

static void judge(const run *self, const host_matrix *a, const number *x) {
    const sinter_solve_report *report = &self->holdings->report;
    const residuals exact = measure_residuals(a, false, self->b, x);
    REQUIRE(fabsl(exact.plain - report->residual) <= 1e-3L * exact.plain + 1e-15L * exact.terms,
            "the residual is %Lg, but the report says %g", exact.plain, report->residual);
    REQUIRE(self->job->expected != SINTER_OK ||
                exact.beyond_rounding <= 1.01 * report->tolerance * exact.b,
            "the residual is %Lg of b", exact.plain / exact.b);
    for (const holding *own = self->holdings; own < self->holdings + self->crew.size; ++own)
        REQUIRE(own->report.iterations == report->iterations &&
                    own->report.residual == report->residual &&
                    own->report.factors.entries == report->factors.entries &&
                    own->report.depends_on_partition == report->depends_on_partition &&
                    memcmp(own->report.hierarchy.rows, report->hierarchy.rows,
                           sizeof report->hierarchy.rows) == 0,
                "the ranks' reports differ");
}

static uint64_t use_and_hash(run *self, const host_matrix *a, uint64_t hash) {
    number *x = calloc((size_t)a->rows + 1, sizeof *x);
    take((stage){self, use}, self->only_applies ? SINTER_OK : self->job->expected);
    for (int rank = 0; rank == 0 || rank < self->crew.size; ++rank) {
        const holding *own = &self->holdings[rank];
        number *values = fetch(&own->x);
        memcpy(x + own->rows.first, values, (size_t)own->rows.count * sizeof *x);
        free(values);
    }
    if (!self->only_applies)
        judge(self, a, x);
    hash = hash_bytes(hash, x, (size_t)a->rows * sizeof *x);
    free(x);
    return hash;
}

static spread_outcome run_job(run *self) {
    const spread_job *job = self->job;
    take((stage){self, create}, SINTER_OK);
    uint64_t hash = use_and_hash(self, job->a, 1);
    if (job->later) {
        take((stage){self, update}, SINTER_OK);
        hash = use_and_hash(self, job->later, hash);
    }
    return (spread_outcome){hash, self->holdings->report};
}

static run begin(const spread_job *job, bool only_applies, int ranks) {
    return (run){job, only_applies, .holdings = calloc((size_t)ranks, sizeof(holding)),
                 random_numbers(&(random_source){7}, job->a->dtype, 0, job->a->rows)};
}

static sinter_status open_rank(member *rank, void *user) {
    const layout *where = user;
    rank->hooks.exchanges_device_memory = where->exchanges_device_memory;
    return sinter_context_create_rank(where->mixes_devices && rank->rank % 2 ? "cpu:1"
                                                                             : rank->team->device,
                                      &rank->hooks, &rank->ctx);
}

static spread_outcome run_on_ranks(const sinter_context *like, const spread_job *job,
                                   bool only_applies, layout where) {
    run self = begin(job, only_applies, where.ranks);
    const int64_t node = job->coordinates ? job->table_columns : 1;
    team_prepare_of(&self.crew, is_gpu(like) ? "cuda" : "cpu:1", where.ranks);
    team_work(&self.crew, open_rank, &where, SINTER_OK);
    FOR_EACH_MEMBER(rank, &self.crew) {
        const part nodes = part_for(where.kind, job->a->rows / node, rank->rank, where.ranks);
        self.holdings[rank->rank] =
            hold(&self, rank->ctx, (part){nodes.first * node, nodes.count * node});
    }
    const spread_outcome outcome = run_job(&self);
    team_close(&self.crew);
    free(self.holdings);
    free(self.b);
    return outcome;
}

spread_outcome solve_spread(const sinter_context *like, const spread_job *job, layout where) {
    return run_on_ranks(like, job, false, where);
}

sinter_solve_report expect_solves_alike(const sinter_context *like, const spread_job *job,
                                        const char *about) {
    const spread_outcome alone = solve_spread(like, job, (layout){1, .kind = EVEN});
    const sinter_hierarchy *levels = &alone.report.hierarchy;
    FOR_EACH_LAYOUT(where) {
        const spread_outcome got = solve_spread(like, job, *where);
        cr_expect(got.hash == alone.hash && got.report.iterations == alone.report.iterations &&
                      got.report.attempt_count == alone.report.attempt_count &&
                      got.report.factors.entries == alone.report.factors.entries &&
                      got.report.singular_row == alone.report.singular_row &&
                      memcmp(got.report.hierarchy.rows, levels->rows, sizeof levels->rows) == 0 &&
                      memcmp(got.report.hierarchy.entries, levels->entries,
                             sizeof levels->entries) == 0 &&
                      !got.report.depends_on_partition,
                  "%s: %d ranks take %ld iterations to other bits than one in %ld", about,
                  where->ranks, (long)got.report.iterations, (long)alone.report.iterations);
    }
    return alone.report;
}

void expect_preconditioners_alike(sinter_context *ctx, const spread_job *job, const char *about) {
    run plain = begin(job, true, 1);
    holding *own = plain.holdings;
    *own = hold(&plain, ctx, (part){0, job->a->rows});
    const uint64_t wanted = run_job(&plain).hash;
    sinter_precond_destroy(own->m);
    sinter_csr_destroy(own->setup.matrix);
    free(plain.holdings);
    free(plain.b);
    FOR_EACH_LAYOUT(where)
    cr_expect_eq(run_on_ranks(ctx, job, true, *where).hash, wanted, "%s: other bits on %d ranks",
                 about, where->ranks);
}
