/* The making of a system. */
#include "bindings/python/core/module.h"
#include "bindings/python/core/system.h"

#include <stdio.h>
#include <string.h>

typedef struct making {
    sinter_solver_setup setup;
    bool is_kept, is_preconditioner;
    sinter_csr_arrays csr;
    call matrix; /* the call of the matrix's arrays, in which the set-up runs */
    call modes;  /* that of near_null or the coordinates, which may be elsewhere */
    sinter_tensor given_modes;
    const sinter_tensor **modes_field; /* of the setup, or NULL */
    callbacks callbacks;
} making;

static const char *name_of_method(int value) {
    return sinter_method_name((sinter_method)value);
}

static const char *name_of_preconditioner(int value) {
    return sinter_preconditioner_name((sinter_preconditioner)value);
}

/* The enumerator of that name, or -1 after an exception. */
static int find_named(const char *what, const char *name, const char *(*name_of)(int value)) {
    char known[256] = "";
    for (int value = 0; strcmp(name_of(value), "unknown") != 0; ++value) {
        if (strcmp(name_of(value), name) == 0)
            return value;
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", value ? ", " : "", name_of(value));
    }
    raise_invalid_argument("%s is \"%s\", but must be one of: %s", what, name, known);
    return -1;
}

static bool read_modes(linear_system *self, making *m, PyObject *near_null, PyObject *coordinates) {
    if (near_null == Py_None && coordinates == Py_None)
        return true;
    if (near_null != Py_None && coordinates != Py_None)
        return REFUSE("give near_null or coordinates, but not both");
    const bool has_vectors = near_null != Py_None;
    m->modes_field = has_vectors ? &m->setup.near_null : &m->setup.coordinates;
    call *c = &m->modes;
    const element_type type =
        call_read_floating(c, has_vectors ? near_null : coordinates,
                           has_vectors ? "near_null" : "coordinates", &m->given_modes);
    /* The wait is for a stream that the set-up may not run on. */
    return type && system_reaches(self, c) &&
           call_make_dense(c, &m->given_modes, has_vectors ? self->dtype : type) &&
           (c->place.gpu == ON_HOST || RUN(c, sinter_synchronize(c->ctx)));
}

static bool read_options(linear_system *self, making *m, PyObject *options) {
    static char *names[] = {"method",          "preconditioner", "restart",
                            "block_size",      "near_null",      "coordinates",
                            "drop_tolerance",  "fill_ratio",     "max_factor_entries",
                            "max_factor_work", "progress",       NULL};
    const char *method = "auto", *preconditioner = "auto";
    PyObject *near_null = Py_None, *coordinates = Py_None;
    PyObject *no_arguments = call_hold(&m->matrix, PyTuple_New(0));
    sinter_solver_setup *setup = &m->setup;
    if (!no_arguments ||
        !PyArg_ParseTupleAndKeywords(no_arguments, options, "|$ssiiOOddddO:the set-up", names,
                                     &method, &preconditioner, &setup->restart, &setup->block_size,
                                     &near_null, &coordinates, &setup->drop_tolerance,
                                     &setup->fill_ratio, &setup->max_factor_entries,
                                     &setup->max_factor_work, &m->callbacks.progress))
        return false;
    const int method_value = find_named("method", method, name_of_method);
    const int preconditioner_value =
        method_value < 0 ? -1
                         : find_named("preconditioner", preconditioner, name_of_preconditioner);
    if (preconditioner_value < 0)
        return false;
    setup->method = (sinter_method)method_value;
    setup->preconditioner = (sinter_preconditioner)preconditioner_value;
    return read_modes(self, m, near_null, coordinates);
}

static bool read_matrix(linear_system *self, making *m, PyObject *arrays) {
    call *c = &m->matrix;
    PyObject *given[3];
    sinter_tensor offsets, columns, *values = &self->values;
    if (!PyArg_ParseTuple(arrays, "OOO", &given[0], &given[1], &given[2]) ||
        !call_read(c, given[2], "A", values) || !system_reaches(self, c) ||
        !call_read(c, given[0], "A's row offsets", &offsets) ||
        !call_read(c, given[1], "A's columns", &columns))
        return false;
    self->entries = columns.rank == 1 ? columns.shape[0] : 0;
    if (!require_shape("the array of A's row offsets", &offsets, 1, &(int64_t){self->rows + 1}) ||
        !require_shape("the array of A's columns", &columns, 1, &self->entries) ||
        !require_shape("the array of A's values", values, 1, &self->entries) ||
        !call_make_dense(c, &offsets, offsets.dtype) ||
        !call_make_dense(c, &columns, offsets.dtype) || !call_make_dense(c, values, self->dtype))
        return false;
    m->csr.dtype = self->dtype;
    m->csr.index_dtype = offsets.dtype;
    m->csr.rows = m->csr.cols = self->rows;
    m->csr.entries = self->entries;
    m->csr.row_offsets = offsets.data;
    m->csr.columns = columns.data;
    m->csr.values = values->data;
    /* A solve must inspect a wrapped matrix again, so one that is kept is better off as a copy. */
    self->wraps = c->place.gpu != ON_HOST || !(m->is_kept || is_remote(self, c));
    return true;
}

static sinter_status create_matrix(linear_system *self, making *m) {
    const sinter_status status = (self->wraps ? sinter_csr_wrap : sinter_csr_create)(
        self->home->ctx, &m->csr, &self->matrix);
    m->setup.matrix = self->matrix;
    return status;
}

static sinter_status set_up(linear_system *self, making *m) {
    sinter_context *ctx = self->home->ctx;
    sinter_tensor modes = {0};
    sinter_status status = m->setup.apply ? SINTER_OK : create_matrix(self, m);
    if (status == SINTER_OK && m->modes_field) {
        status = system_stage(self, &m->modes, &m->given_modes, true, &modes);
        *m->modes_field = &modes;
    }
    system_listen(self, &m->callbacks);
    if (status == SINTER_OK)
        status = m->is_preconditioner ? sinter_precond_create(ctx, &m->setup, &self->precond)
                                      : sinter_solver_create(ctx, &m->setup, &self->solver);
    system_listen(self, NULL);
    system_unstage(self, &m->modes, &modes);
    return status;
}

enum { GPU, THREADS, DTYPE, ROWS, MATRIX, IS_KEPT, HAS_M, IS_PRECONDITIONER, OPTIONS, ARGUMENTS };

static bool make(linear_system *self, making *m, PyObject *const *args) {
    device wanted;
    element_type type = 0;
    self->rows = PyLong_AsLongLong(args[ROWS]);
    if (PyErr_Occurred() || !read_int(args[GPU], &wanted.gpu) ||
        !read_int(args[THREADS], &wanted.threads) || !type_from_python(args[DTYPE], &type) ||
        !(self->home = context_borrow(wanted, NULL)))
        return false;
    self->dtype = stored_as(type);
    m->is_kept = args[IS_KEPT] == Py_True;
    m->is_preconditioner = args[IS_PRECONDITIONER] == Py_True;
    m->setup.progress = call_progress;
    m->setup.progress_user = m->setup.apply_user = m->setup.precondition_user = self;
    m->setup.precondition = args[HAS_M] == Py_True ? call_preconditioner : NULL;
    if (args[MATRIX] == Py_None) {
        m->setup.apply = call_operator;
        m->setup.dtype = self->dtype;
        m->setup.rows = self->rows;
    }
    return read_options(self, m, args[OPTIONS]) &&
           (m->setup.apply || read_matrix(self, m, args[MATRIX])) &&
           RUN_ON(&m->matrix, self->home, set_up(self, m));
}

ENTRY_POINT(create_system) {
    linear_system *self;
    PyObject *handle = has_arguments(count, ARGUMENTS) ? system_create_empty(&self) : NULL;
    if (!handle)
        return NULL;
    making m = {.setup = SINTER_SOLVER_SETUP_INIT,
                .csr = SINTER_CSR_ARRAYS_INIT,
                .matrix = {.must_wait = true},
                .callbacks = {.outer = &m.matrix, .progress = Py_None}};
    if (!make(self, &m, args))
        Py_CLEAR(handle);
    if (handle && self->wraps)
        self->arrays = m.matrix.held;
    else
        call_drop(&m.matrix);
    call_drop(&m.modes);
    return handle;
}
