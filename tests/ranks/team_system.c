#include "tests/ranks/team_system.h"

#include <stdlib.h>
#include <string.h>

static sinter_status create_matrix(member *self, void *user) {
    const team_system *system = user;
    system_part *own = &system->parts[self->rank];
    return create_rows(self->ctx, system->a, own->rows, SINTER_I32, &own->matrix);
}

team_system team_system_open(team *crew, const host_matrix *a, split kind) {
    team_system system = {crew,
                          a,
                          random_numbers(&(random_source){7}, a->dtype, 0, a->rows),
                          SINTER_SOLVER_SETUP_INIT,
                          SINTER_SOLVE_OPTIONS_INIT,
                          must_allocate(crew->size, sizeof(system_part))};
    FOR_EACH_MEMBER(self, crew) {
        system_part *own = &system.parts[self->rank];
        own->rows = part_for(kind, a->rows, self->rank, crew->size);
        own->b = place(self->ctx, a->dtype, dense(own->rows.count), system.b + own->rows.first);
        own->x = place(self->ctx, a->dtype, dense(own->rows.count), NULL);
    }
    team_work(crew, create_matrix, &system, SINTER_OK);
    return system;
}

void team_system_close(team_system *system) {
    free(system->b);
    free(system->parts);
}

static sinter_status replace_solver(member *self, void *user) {
    const team_system *system = user;
    system_part *own = &system->parts[self->rank];
    sinter_solver_setup setup = system->setup;
    setup.matrix = own->matrix;
    sinter_solver_destroy(own->solver);
    return sinter_solver_create(self->ctx, &setup, &own->solver);
}

void team_system_use(team_system *system, sinter_method method,
                     sinter_preconditioner preconditioner) {
    system->setup.method = method;
    system->setup.preconditioner = preconditioner;
    team_work(system->crew, replace_solver, system, SINTER_OK);
}

static sinter_status solve(member *self, void *user) {
    const team_system *system = user;
    system_part *own = &system->parts[self->rank];
    sinter_solve_options options = system->options;
    options.history = memset(own->history, 0, sizeof own->history);
    options.history_capacity = HISTORY_ROOM;
    own->report = (sinter_solve_report)SINTER_SOLVE_REPORT_INIT;
    const sinter_status status =
        sinter_solve(self->ctx, own->solver, &options, &own->b.view, &own->x.view, &own->report);
    const bool is_at_limit =
        status == SINTER_NOT_CONVERGED && own->report.reason == SINTER_ITERATION_LIMIT;
    return is_at_limit ? SINTER_OK : status;
}

void team_system_solve(team_system *system) {
    team_work(system->crew, solve, system, SINTER_OK);
}

number *team_system_solution(const team_system *system) {
    number *whole = must_allocate(system->a->rows, sizeof *whole);
    for (const system_part *own = system->parts; own < system->parts + system->crew->size; ++own) {
        number *x = fetch(&own->x);
        memcpy(whole + own->rows.first, x, (size_t)own->rows.count * sizeof *x);
        free(x);
    }
    return whole;
}
