#include "perf/factor/gpu/own.h"

#include "perf/factor/gpu/waited.h"

#include <stdio.h>

static void destroy(void *argument, int index) {
    own_factors *own = argument;
    (void)index;
    sinter_precond_destroy(own->m);
    own->m = NULL;
}

static void create(void *argument, int index) {
    own_factors *own = argument;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    (void)index;
    setup.matrix = own->matrix;
    setup.preconditioner = own->kind;
    must(sinter_precond_create(own->placed->ctx, &setup, &own->m));
}

own_factors own_factors_open(placed_system *placed, sinter_preconditioner kind, int fewest,
                             factor_side *side) {
    own_factors own = {.placed = placed, .kind = kind};
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = arrays.cols = placed->rows;
    arrays.entries = placed->entries;
    arrays.row_offsets = placed->row_offsets.data;
    arrays.columns = placed->columns.data;
    arrays.values = placed->values.data;
    must(sinter_csr_wrap(placed->ctx, &arrays, &own.matrix));
    side->setup_us = waited_microseconds(placed->ctx, destroy, create, &own, fewest);
    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    must(sinter_precond_get_info(own.m, &info));
    side->entries = info.factors.entries;
    snprintf(side->settings, sizeof side->settings, "%s",
             sinter_preconditioner_name(info.preconditioner));
    return own;
}

void own_factors_close(own_factors *own) {
    sinter_precond_destroy(own->m);
    sinter_csr_destroy(own->matrix);
}

typedef struct alternation {
    own_factors *own;
    const sinter_tensor *values;
} alternation;

/* Sinter would skip the work for values that it has already factored. */
static void change_values(void *argument, int index) {
    const alternation *a = argument;
    must(sinter_copy(a->own->placed->ctx, &a->values[index % 2], &a->own->placed->values));
}

static void refresh(void *argument, int index) {
    const alternation *a = argument;
    (void)index;
    must(sinter_precond_refresh(a->own->placed->ctx, a->own->m));
}

double own_refresh_microseconds(own_factors *own, const sinter_tensor values[2], int fewest) {
    alternation a = {own, values};
    const double microseconds =
        waited_microseconds(own->placed->ctx, change_values, refresh, &a, fewest);
    change_values(&a, 0);
    refresh(&a, 0);
    return microseconds;
}

static void apply(void *argument, int index) {
    own_factors *own = argument;
    (void)index;
    must(sinter_precond_apply(own->placed->ctx, own->m, &own->placed->x, &own->placed->y));
}

double own_apply_microseconds(own_factors *own, int fewest) {
    return waited_microseconds(own->placed->ctx, NULL, apply, own, fewest);
}
