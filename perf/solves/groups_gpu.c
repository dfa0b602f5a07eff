/* amg.total, amg.solve, amg.refresh and solve.auto. They are four views of the same measurements,
   so the first that needs a problem measures it for all that were chosen. */
#include "perf/solves/own.h"
#include "perf/solves/peer.h"
#include "perf/solves/report.h"
#include "tests/reference/numbers.h"

typedef struct solve_case {
    const model *kind;
    int side;
    bool is_refreshed, is_charted;
} solve_case;

static const solve_case cases[] = {
    {.kind = &model_poisson, .side = 64},
    {.kind = &model_poisson, .side = 128, .is_refreshed = true},
    {.kind = &model_poisson, .side = 256},
    {.kind = &model_plane, .side = 2048},
    {.kind = &model_layers, .side = 128},
    {.kind = &model_box, .side = 128},
    {.kind = &model_jumps, .side = 128, .is_refreshed = true, .is_charted = true},
    {.kind = &model_convection, .side = 128},
    {.kind = &model_elasticity, .side = 64, .is_refreshed = true},
};

typedef struct findings {
    int64_t rows; /* 0 until the problem is measured */
    double matrix_bytes;
    outcome multigrid, hypre, defaults, jacobi, refreshed;
    history multigrid_residuals, hypre_residuals, jacobi_residuals;
} findings;

static findings found[COUNT_OF(cases)];
static solve_peer hypre = {.file = "sinter-perf-hypre-gpu.so"};

static void measure_automatic_choice(const char *device, problem *p, bool is_charted, findings *f) {
    const own_trial jacobi = {.way = WITH_JACOBI,
                              .repeats = REPEATS,
                              .hopeless_us = 2 * outcome_microseconds(&f->hypre, WHOLE),
                              .residuals = is_charted ? &f->jacobi_residuals : NULL};
    f->jacobi = own_solves(device, p, jacobi);
    f->defaults = own_solves(device, p, (own_trial){.way = WITH_DEFAULTS, .repeats = REPEATS});
}

static void measure(const char *device, const solve_case *c, findings *f) {
    problem p;
    if (!problem_generate(c->kind, c->side, &p))
        give_up("out of host memory");
    f->rows = p.rows;
    f->matrix_bytes = problem_matrix_bytes(&p);
    const bool for_solve = group_is_chosen("amg.solve"), for_auto = group_is_chosen("solve.auto"),
               is_charted = for_auto && c->is_charted;
    const own_trial multigrid = {.way = WITH_MULTIGRID,
                                 .repeats = REPEATS,
                                 .residuals = is_charted ? &f->multigrid_residuals : NULL};
    f->multigrid = own_solves(device, &p, multigrid);
    if ((group_is_chosen("amg.total") || for_solve || for_auto) && peer_is_present(&hypre)) {
        f->hypre = peer_solves(&hypre, &p, for_solve, is_charted ? &f->hypre_residuals : NULL);
        if (for_auto)
            measure_automatic_choice(device, &p, is_charted, f);
    }
    if (c->is_refreshed && group_is_chosen("amg.refresh")) /* last, as it changes the matrix */
        f->refreshed = own_refreshes(device, &p);
    problem_free(&p);
}

static solve_row row_for(const findings *f, const outcome *own, phase which, const char *baseline,
                         const outcome *other) {
    return (solve_row){.times = {outcome_microseconds(own, which),
                                 outcome_microseconds(other, which), baseline, 0},
                       .rows = f->rows,
                       .matrix_bytes = f->matrix_bytes,
                       .peak_bytes = own->peak_bytes,
                       .sides = {{.name = "sinter", .run = &own->fastest[which]}}};
}

static void report_against_hypre(const findings *f, phase which) {
    if (!can_report(&f->multigrid) || !can_report(&f->hypre))
        return;
    solve_row row = row_for(f, &f->multigrid, which, "hypre", &f->hypre);
    row.sides[1] = (solve_side){.name = "hypre", .run = &f->hypre.fastest[which]};
    report_solve(&row);
}

static void report_total(const findings *f) {
    report_against_hypre(f, WHOLE);
}

static void report_solve_alone(const findings *f) {
    report_against_hypre(f, SOLVE);
}

static void report_refresh(const findings *f) {
    if (!can_report(&f->multigrid) || !can_report(&f->refreshed))
        return;
    solve_row row = row_for(f, &f->refreshed, SETUP, "the first set-up", &f->multigrid);
    row.sides[1] = (solve_side){.name = "first", .run = &f->multigrid.fastest[SETUP]};
    report_solve(&row);
}

static void report_automatic_choice(const findings *f) {
    if (!can_report(&f->defaults) || !can_report(&f->hypre) || !can_report(&f->jacobi))
        return;
    solve_row row = outcome_microseconds(&f->jacobi, WHOLE) < outcome_microseconds(&f->hypre, WHOLE)
                        ? row_for(f, &f->defaults, WHOLE, "Sinter with Jacobi", &f->jacobi)
                        : row_for(f, &f->defaults, WHOLE, "hypre", &f->hypre);
    row.sides[1] = (solve_side){"hypre", &f->hypre.fastest[WHOLE], &f->hypre_residuals};
    row.sides[2] = (solve_side){"jacobi", &f->jacobi.fastest[WHOLE], &f->jacobi_residuals};
    if (!f->multigrid.failure[0])
        row.sides[3] =
            (solve_side){"multigrid", &f->multigrid.fastest[WHOLE], &f->multigrid_residuals};
    report_solve(&row);
}

static void run_cases(const sinter_context *ctx, void (*report)(const findings *f)) {
    const bool is_refresh = report == report_refresh;
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        if ((is_refresh && !cases[c].is_refreshed) ||
            !begin_case("%s %d", cases[c].kind->name, cases[c].side))
            continue;
        if (!is_refresh && !peer_is_present(&hypre)) {
            skip_case(hypre.absence);
            continue;
        }
        if (found[c].rows == 0)
            measure(sinter_context_device(ctx), &cases[c], &found[c]);
        report(&found[c]);
    }
}

void bench_amg_total(sinter_context *ctx) {
    run_cases(ctx, report_total);
}

void bench_amg_solve(sinter_context *ctx) {
    run_cases(ctx, report_solve_alone);
}

void bench_amg_refresh(sinter_context *ctx) {
    run_cases(ctx, report_refresh);
}

void bench_solve_auto(sinter_context *ctx) {
    run_cases(ctx, report_automatic_choice);
}
