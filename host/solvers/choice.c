#include "host/solvers/choice.h"

#include "host/solvers/method.h"
#include "reductions/counts.h"

#include <sinter/block.h>

#include <stdlib.h>

bool choices_are_akin(const choice *a, const choice *b) {
    return a->method == b->method && a->preconditioner == b->preconditioner;
}

bool choices_are_equal(const choice *a, const choice *b) {
    return choices_are_akin(a, b) && a->restart == b->restart && a->weighs == b->weighs &&
           a->operator_gain == b->operator_gain && a->preconditioner_gain == b->preconditioner_gain;
}

static sinter_preconditioner preconditioner_for(const linear_system *system, sinter_method method) {
    if (system->setup.preconditioner != SINTER_PRECONDITIONER_AUTO)
        return system->setup.preconditioner;
    const bool has_diagonal =
        system->facts.zero_diagonal_row < 0 || method_of(method)->needs_definite_m;
    return system->setup.matrix && has_diagonal ? SINTER_PRECONDITIONER_JACOBI
                                                : SINTER_PRECONDITIONER_NONE;
}

/* As a last resort, GMRES gets as long a basis as fits in 2^22 elements. On a small system it then
   never restarts, and is nearly a direct method. */
static int restart_for(const linear_system *system, sinter_method method,
                       sinter_preconditioner preconditioner) {
    if (!method_of(method)->has_cycles)
        return 0;
    const int64_t rows = system->size.rows > 0 ? system->size.rows : 1; /* no basis is longer */
    const int64_t roomy = least_of((1 << 22) / rows, SINTER_MAX_BLOCK);
    const bool takes_more = system->setup.method == SINTER_METHOD_AUTO &&
                            (preconditioner != SINTER_PRECONDITIONER_LU ||
                             !factored_rows_are_whole(system->factored)) &&
                            roomy > system->setup.restart;
    return (int)least_of(takes_more ? roomy : system->setup.restart, rows);
}

/* Weights cost a pass, and the checks make up for a small spread without them. Where they would
   stand in for a preconditioner, they come sooner if Sinter is to choose one, and if the caller
   wants none, only when the small rows would drown in the rounding of the large ones. */
static bool should_weigh(const linear_system *system, sinter_preconditioner preconditioner) {
    const double spread = system->facts.largest_scale / system->facts.least_scale;
    if (preconditioner != SINTER_PRECONDITIONER_NONE)
        return spread > 1024;
    return spread > (system->setup.preconditioner == SINTER_PRECONDITIONER_AUTO
                         ? 4
                         : 1 / sqrt(system_epsilon(system)));
}

/* A gain costs a pass too, and changes no bit, so it is only for extreme sizes. */
static int gain_for(const linear_system *system, int exponent) {
    return abs(exponent) > (system_is_single(system) ? 32 : 128) ? -exponent : 0;
}

choice choice_of(const linear_system *system, sinter_method method,
                 sinter_preconditioner preconditioner, const char *why) {
    return (choice){method,
                    preconditioner,
                    restart_for(system, method, preconditioner),
                    should_weigh(system, preconditioner),
                    gain_for(system, system->operator_exponent),
                    gain_for(system, system->preconditioner_exponent),
                    why};
}

static void add(ladder *list, const linear_system *system, sinter_method method,
                sinter_preconditioner preconditioner, const char *why) {
    list->rungs[list->count++] = choice_of(system, method, preconditioner, why);
}

static void add_method(ladder *list, const linear_system *system, sinter_method method,
                       const char *why) {
    add(list, system, method, preconditioner_for(system, method), why);
}

/* MINRES needs a definite M, which Sinter cannot promise of the caller's. */
static void add_short_recurrences(ladder *list, const linear_system *system) {
    const csr_facts *facts = &system->facts;
    const bool may_be_definite = system_may_be_definite(system);
    if (!system_suits_cg(system)) {
        add_method(list, system, SINTER_BICGSTAB,
                   system->is_hermitian ? "the preconditioner is not Hermitian"
                                        : "A is not Hermitian");
        return;
    }
    if (may_be_definite)
        add_method(list, system, SINTER_CG,
                   system->setup.matrix ? "A is Hermitian, and its diagonal has one sign"
                                        : "an operator is taken to be Hermitian and definite");
    const char *why = may_be_definite          ? "A is Hermitian, but CG failed"
                      : facts->has_mixed_signs ? "A is Hermitian, but its diagonal has both signs"
                                               : "A is Hermitian, but its diagonal has a zero";
    if (!system->setup.precondition)
        add_method(list, system, SINTER_MINRES, why);
    else if (!may_be_definite)
        add_method(list, system, SINTER_BICGSTAB, why);
}

/* Each method would need a factorization of its own, so few are tried. */
static void add_for_pivoted(ladder *list, const linear_system *system) {
    const bool is_complete = system->setup.preconditioner == SINTER_PRECONDITIONER_LU;
    if (!is_complete && system->is_hermitian && system_may_be_definite(system))
        add_method(list, system, SINTER_CG, "A is Hermitian, and its diagonal has one sign");
    add_method(list, system, SINTER_GMRES,
               is_complete       ? "complete LU leaves only its rounding to mend"
               : list->count > 0 ? "CG failed"
                                 : "threshold ILU is not Hermitian");
}

ladder ladder_for(const linear_system *system) {
    const sinter_solver_setup *setup = &system->setup;
    ladder list = {0};
    if (setup->method != SINTER_METHOD_AUTO) {
        add_method(&list, system, setup->method, "the setup names it");
        return list;
    }
    if (preconditioner_is_pivoted(setup->preconditioner)) {
        add_for_pivoted(&list, system);
        return list;
    }
    add_short_recurrences(&list, system);
    add_method(&list, system, setup->precondition ? SINTER_FGMRES : SINTER_GMRES,
               "the cheaper methods failed");
    if (list.rungs[list.count - 1].preconditioner != SINTER_PRECONDITIONER_NONE &&
        setup->preconditioner == SINTER_PRECONDITIONER_AUTO)
        add(&list, system, SINTER_GMRES, SINTER_PRECONDITIONER_NONE,
            "GMRES failed with Jacobi, which a weak diagonal misleads");
    return list;
}
