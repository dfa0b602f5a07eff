/* A linear system whose rows are spread over a team. Closing the team frees what its ranks hold. */
#ifndef TESTS_RANKS_TEAM_SYSTEM_H
#define TESTS_RANKS_TEAM_SYSTEM_H

#include "tests/ranks/team.h"

enum { HISTORY_ROOM = 200 };

typedef struct system_part {
    part rows;
    sinter_csr *matrix;
    sinter_solver *solver;
    placed b, x;
    sinter_solve_report report;
    double history[HISTORY_ROOM];
} system_part;

typedef struct team_system {
    team *crew;
    const host_matrix *a;
    number *b; /* random, and the same however it is split */
    sinter_solver_setup setup;
    sinter_solve_options options;
    system_part *parts;
} team_system;

/* On an open team. */
team_system team_system_open(team *crew, const host_matrix *a, split kind);
void team_system_close(team_system *system);

/* Replaces the solver. */
void team_system_use(team_system *system, sinter_method method,
                     sinter_preconditioner preconditioner);
/* From zero, with the system's options. It may end at their limit of iterations. */
void team_system_solve(team_system *system);

/* The whole x, which the caller frees. */
number *team_system_solution(const team_system *system);

#endif
