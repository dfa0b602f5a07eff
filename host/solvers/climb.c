#include "host/solvers/climb.h"

#include "host/core/clock.h"
#include "reductions/counts.h"

#define ILU SINTER_PRECONDITIONER_ILU
#define ILUT SINTER_PRECONDITIONER_ILUT
#define LU SINTER_PRECONDITIONER_LU

/* Prices are in iterations of CG with Jacobi, and these are their bounds. */
enum { LEAST_PRICE = 100, MOST_PRICE = 10000 };

/* Up to these sizes and this price, complete LU is looked into, and taken, out of turn. The first
   two hold while Jacobi still has a chance, and the last once it has failed. */
enum { SMALL_MATRIX = 1 << 19, BARGAIN = 1000, MEDIUM_MATRIX = 1 << 21 };

static double entries_of(const linear_system *system) {
    return (double)system->size.entries;
}

/* With only a few entries in a row, it is likely a chain or a tree, which LU takes with little fill
   and an iteration is slow to cross. */
static bool is_worth_an_early_look(const linear_system *system) {
    return entries_of(system) <= fmax(SMALL_MATRIX, 4 * (double)system->size.rows);
}

static bool is_estimated(const linear_system *system) {
    return system->factoring->verdict.is_ordered;
}

/* In the budget's units. Each entry of A and of the factors is handled many times. */
static double effort_of(const linear_system *system, sinter_preconditioner which) {
    const factor_cost cost = factoring_cost(system->factoring, which);
    return cost.work + 300 * cost.entries + 2500 * entries_of(system);
}

/* An iteration costs more on a CPU, and less on a GPU. */
static double lu_price(const linear_system *system) {
    return effort_of(system, LU) / (4 * entries_of(system) + 60000);
}

/* What that price tends to be, for a matrix of this size. */
static double usual_price(const linear_system *system) {
    return LEAST_PRICE + 5 * sqrt(entries_of(system));
}

static bool may_climb(const linear_system *system) {
    return system_is_open(system) && system->facts.is_finite && system->size.rows > 0 &&
           system->run->ctx->backend->runs;
}

static bool is_ruled_out(const climb_record *record, const linear_system *system,
                         sinter_preconditioner which) {
    return record->ruled_for == system->facts.fingerprint && record->ruled_out >> which & 1;
}

static void rule_out(climb_record *record, const linear_system *system, unsigned which) {
    record->ruled_out =
        which | (record->ruled_for == system->facts.fingerprint ? record->ruled_out : 0);
    record->ruled_for = system->facts.fingerprint;
}

/* As with a saddle point's constraints. Factors of such blocks would say little of the matrix. */
static bool has_singular_blocks(const linear_system *system) {
    const factor_verdict *verdict = &system->factoring->verdict;
    return verdict->is_singular && verdict->singular_for == system->facts.fingerprint &&
           !factored_rows_are_whole(system->factored);
}

/* Before the estimate, all that is known is that the factors are no smaller than A, or than an even
   part of it. */
static bool is_within_budget(const climb_record *record, const linear_system *system,
                             sinter_preconditioner which) {
    const int parts =
        factored_rows_are_whole(system->factored) ? 1 : system->run->ctx->ranks->hooks.count;
    return !is_ruled_out(record, system, which) && !has_singular_blocks(system) &&
           (is_estimated(system)
                ? factoring_affords(system->factoring, which)
                : meter_affords(&system->factoring->known.meter, entries_of(system) / parts, 1));
}

static bool lu_costs_at_most(const climb_record *record, const linear_system *system,
                             double price) {
    return is_estimated(system) && is_within_budget(record, system, LU) &&
           lu_price(system) <= price;
}

static bool lu_is_cheap(const climb_record *record, const linear_system *system) {
    return lu_costs_at_most(record, system, fmax(2 * usual_price(system), BARGAIN));
}

/* An ordering serves new values too, unless the old ones were singular. */
static sinter_status estimate(climb_record *record, const linear_system *system) {
    factoring *own = system->factoring;
    const uint64_t fingerprint = system->facts.fingerprint;
    if (is_estimated(system) ? !own->verdict.is_singular || own->verdict.singular_for == fingerprint
                             : !is_within_budget(record, system, LU))
        return SINTER_OK;
    const double start = clock_seconds();
    TRY(factored_rows_follow(system->factored, fingerprint, &system->weights));
    const sinter_status status = factoring_share(
        own, system->factored->matrix.rows > 0 ? analysis_update(&own->known, fingerprint, false)
                                               : SINTER_OK);
    own->estimate_seconds += clock_seconds() - start;
    if (status != HALTED || own->verdict.halted == HALT_STOPPED)
        return status;
    rule_out(record, system, 1U << ILUT | 1U << LU);
    return SINTER_OK;
}

bool climb_rules_out(climb_record *record, const linear_system *system, const choice *chosen,
                     sinter_status status) {
    if (status != HALTED || !system_is_open(system) ||
        system->factoring->verdict.halted == HALT_STOPPED)
        return false;
    rule_out(record, system, 1U << chosen->preconditioner);
    return true;
}

/* ---- The start ---- */

static bool may_start_with_lu(const linear_system *system) {
    return may_climb(system) &&
           (system->facts.zero_diagonal_row >= 0 || system->facts.has_weak_entry) &&
           is_worth_an_early_look(system);
}

sinter_status climb_prepare(climb_record *record, const linear_system *system) {
    record->has_outgrown_jacobi = false;
    record->jacobi_left = 0;
    return may_start_with_lu(system) ? estimate(record, system) : SINTER_OK;
}

choice climb_at_start(const climb_record *record, const linear_system *system) {
    return may_start_with_lu(system) && lu_costs_at_most(record, system, BARGAIN)
               ? choice_of(system, SINTER_GMRES, LU,
                           "the diagonal has a zero or a tiny entry, and complete LU is cheap")
               : (choice){0};
}

static bool ilu_suits(const linear_system *system) {
    return system->facts.zero_diagonal_row < 0 &&
           (!system->is_hermitian || system_may_be_definite(system));
}

static sinter_method method_for_ilu(const linear_system *system) {
    return system->is_hermitian ? SINTER_CG : SINTER_BICGSTAB;
}

bool climb_can_repeat(const climb_record *record, const linear_system *system,
                      const choice *worked) {
    if (!may_climb(system))
        return false;
    return worked->preconditioner == ILU
               ? ilu_suits(system) && worked->method == method_for_ilu(system)
               : preconditioner_is_pivoted(worked->preconditioner) &&
                     is_within_budget(record, system, worked->preconditioner);
}

/* ---- Later attempts ---- */

/* Bits by preconditioner. ILU counts as tried on a matrix that has proved indefinite. */
static unsigned tried_in(const sinter_solve_report *report) {
    unsigned tried = 0;
    for (const sinter_attempt *a = report->attempts; a < report->attempts + report->attempt_count;
         ++a)
        tried |= 1U << a->preconditioner | (unsigned)(a->reason == SINTER_INDEFINITE) << ILU;
    return tried;
}

/* The cheapest factorization that is worth a try, or none. Nothing is stronger than complete LU. */
static sinter_preconditioner next_kind(const climb_record *record, const linear_system *system,
                                       unsigned tried) {
    if (!may_climb(system) || tried >> LU & 1)
        return SINTER_PRECONDITIONER_NONE;
    if (lu_is_cheap(record, system))
        return LU;
    if (!(tried >> ILU & 1) && ilu_suits(system))
        return ILU;
    const bool has_lu = is_within_budget(record, system, LU);
    const bool ilut_pays =
        !has_lu || (is_estimated(system) && 4 * effort_of(system, ILUT) <= effort_of(system, LU));
    if (!(tried >> ILUT & 1) && is_within_budget(record, system, ILUT) && ilut_pays)
        return ILUT;
    return has_lu ? LU : SINTER_PRECONDITIONER_NONE;
}

/* What an iteration costs, in those of the prices. */
static int weight_of(const choice *chosen) {
    const int products = chosen->method == SINTER_BICGSTAB ? 2 : 1;
    return products * (chosen->preconditioner == ILUT                 ? 16
                       : preconditioner_title(chosen->preconditioner) ? 4
                                                                      : 1);
}

/* An incomplete factorization that makes no headway is dear to wait for. And a caller who allows
   too few iterations for a fair trial has not asked for a factorization. */
patience climb_patience(const climb_record *record, const attempt *next,
                        const sinter_solve_report *report, const sinter_solve_options *options,
                        bool has_first_claim, patience limits) {
    enum { FACTORED_IDLE = 300, RESERVE = 200 };
    const linear_system *system = next->system;
    const sinter_preconditioner kind = next->chosen.preconditioner;
    if (!may_climb(system) || (options->tolerance == 0 && options->absolute_tolerance == 0))
        return limits;
    if (kind == ILU || preconditioner_is_pivoted(kind))
        limits.idle = least_of(limits.idle, FACTORED_IDLE);
    if (next_kind(record, system, tried_in(report) | 1U << kind) == SINTER_PRECONDITIONER_NONE)
        return limits;
    const double whole = !is_estimated(system)                  ? usual_price(system)
                         : is_within_budget(record, system, LU) ? lu_price(system)
                                                                : MOST_PRICE;
    const int64_t price = (int64_t)fmax(fmin(whole, MOST_PRICE) / weight_of(&next->chosen),
                                        LEAST_PRICE),
                  left = options->max_iterations - report->iterations;
    if (!has_first_claim)
        limits.price = limits.price > 0 ? least_of(limits.price, price) : price;
    if (limits.most_spent == 0 && (report->attempt_count > 0 || left >= price / 2))
        limits.most_spent = left - least_of(left / 2, RESERVE);
    return limits;
}

static const char *cause_of(const sinter_solve_report *report, bool is_cheap) {
    const bool was_slow = report->attempts[report->attempt_count - 1].reason == SINTER_TOO_SLOW;
    if (is_cheap)
        return was_slow ? "complete LU is cheaper than going on"
                        : "the last attempt failed, and complete LU is cheap";
    return was_slow ? "the last attempt was converging too slowly" : "the last attempt failed";
}

void climb_note(climb_record *record, const choice *ended, const krylov_control *control) {
    if (!preconditioner_title(ended->preconditioner))
        record->jacobi_left = control->stop == KRYLOV_TOO_SLOW
                                  ? control->forecast.iterations_left * weight_of(ended)
                                  : 0;
}

/* Short recurrences come first, unless complete LU is a bargain, until one has proved too slow for
   the price of a factorization. */
sinter_status climb_on(climb_record *record, const linear_system *system,
                       const sinter_solve_report *report, choice *next) {
    const sinter_attempt *last = &report->attempts[report->attempt_count - 1];
    const unsigned tried = tried_in(report);
    if (next_kind(record, system, tried) == SINTER_PRECONDITIONER_NONE)
        return SINTER_OK;
    record->has_outgrown_jacobi |=
        record->jacobi_left > usual_price(system) ||
        (last->reason == SINTER_TOO_SLOW && last->preconditioner != SINTER_PRECONDITIONER_AMG);
    const bool has_a_chance = next->why && next->restart == 0 && !record->has_outgrown_jacobi;
    if (has_a_chance
            ? is_worth_an_early_look(system)
            : entries_of(system) <= MEDIUM_MATRIX || next_kind(record, system, tried) != ILU)
        TRY(estimate(record, system));
    const sinter_preconditioner kind = next_kind(record, system, tried);
    if (kind != SINTER_PRECONDITIONER_NONE &&
        (!has_a_chance || lu_costs_at_most(record, system, BARGAIN)))
        *next = choice_of(system, kind == ILU ? method_for_ilu(system) : SINTER_GMRES, kind,
                          cause_of(report, lu_is_cheap(record, system)));
    return SINTER_OK;
}

void climb_report(const climb_record *record, const linear_system *system,
                  sinter_solve_report *report) {
    if (!system->factoring)
        return;
    const factor_cost cost =
        is_estimated(system) ? factoring_cost(system->factoring, LU) : (factor_cost){0, 0};
    report->lu_entries = cost.entries;
    report->lu_work = cost.work;
    /* The estimate has set the prices. */
    report->depends_on_partition |=
        system->factoring->verdict.rows > 0 && preconditioner_is_of_blocks(system, LU);
    report->lu_is_over_budget = system->factoring->verdict.halted != HALT_NO_AMD &&
                                !has_singular_blocks(system) && !(tried_in(report) >> LU & 1) &&
                                !is_within_budget(record, system, LU);
    report->singular_row = factoring_singular_row(system->factoring, system->facts.fingerprint);
}
