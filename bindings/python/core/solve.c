/* Solving with a system, and applying its preconditioner. */
#include "bindings/python/core/module.h"
#include "bindings/python/core/system.h"

typedef struct vectors {
    sinter_tensor input, output; /* of rank 1, in the call's memory and the system's type */
    bool has_out;
    sinter_tensor out; /* the caller's, which gets a copy of the output at the end */
} vectors;

static bool flatten(const linear_system *self, const char *name, sinter_tensor *vector) {
    if (vector->rank == 2 && vector->shape[0] == self->rows && vector->shape[1] == 1)
        vector->rank = 1;
    if (is_complex(vector->dtype) && !is_complex(self->dtype))
        return REFUSE("%s is complex, but the set-up is real: give it a complex dtype", name);
    return require_shape(name, vector, 1, &self->rows);
}

/* The output has the input's shape, which may be that of a column. */
static bool prepare(const linear_system *self, call *c, PyObject *input, const char *name,
                    PyObject *out, vectors *v) {
    if (!call_read(c, input, name, &v->input) || !system_reaches(self, c))
        return false;
    const int rank = v->input.rank;
    const int64_t shape[] = {self->rows, 1};
    v->has_out = out != Py_None;
    if (!flatten(self, name, &v->input) ||
        !(is_remote(self, c) ? call_make_dense : call_convert)(c, &v->input, self->dtype) ||
        !call_result(c, out, self->dtype, rank, shape, v->has_out ? &v->out : &v->output))
        return false;
    if (v->has_out && v->out.dtype != self->dtype)
        return REFUSE("out is %s, but the set-up is %s", sinter_dtype_name(v->out.dtype),
                      sinter_dtype_name(self->dtype));
    if (v->has_out && !call_allocate(c, self->dtype, 1, shape, &v->output))
        return false;
    v->out.rank = v->output.rank = 1;
    return true;
}

static bool deliver(call *c, vectors *v) {
    return !v->has_out || call_assign(c, &v->output, &v->out);
}

typedef struct solving {
    sinter_solve_options options;
    sinter_solve_report report;
    callbacks callbacks;
    bool has_missed;
} solving;

static sinter_status solve_staged(linear_system *self, solving *s, const sinter_tensor *b,
                                  sinter_tensor *x) {
    s->options.monitor = call_monitor;
    s->options.monitor_user = self;
    s->options.monitor_every = monitor_interval(self, &s->callbacks);
    system_listen(self, &s->callbacks);
    const sinter_status status =
        sinter_solve(self->home->ctx, self->solver, &s->options, b, x, &s->report);
    system_listen(self, NULL);
    s->has_missed = status == SINTER_NOT_CONVERGED;
    return s->has_missed ? SINTER_OK : status;
}

/* Solves, or without `s` applies the preconditioner. */
static sinter_status run(linear_system *self, const call *c, const vectors *v, solving *s) {
    sinter_tensor input, output;
    output.data = NULL;
    sinter_status status = system_stage(self, c, &v->input, true, &input);
    if (status == SINTER_OK)
        status = system_stage(self, c, &v->output, s && s->options.use_guess, &output);
    if (status == SINTER_OK)
        status = s ? solve_staged(self, s, &input, &output)
                   : sinter_precond_apply(c->ctx, self->precond, &input, &output);
    if (status == SINTER_OK && is_remote(self, c))
        status = sinter_download(c->ctx, &output, v->output.data);
    system_unstage(self, c, &input);
    system_unstage(self, c, &output);
    return status;
}

enum {
    X0,
    OUT,
    TOLERANCE,
    ABSOLUTE_TOLERANCE,
    MAX_ITERATIONS,
    HISTORY,
    MONITOR,
    MONITOR_EVERY,
    APPLY,
    PRECONDITION,
    PROGRESS,
    OPTIONS
};

static bool read_count(PyObject *number, int64_t *value) {
    if (number != Py_None)
        *value = PyLong_AsLongLong(number);
    return !PyErr_Occurred();
}

static bool read_options(call *c, PyObject *const *given, solving *s) {
    sinter_solve_options *o = &s->options;
    s->callbacks = (callbacks){c,
                               given[APPLY],
                               given[PRECONDITION],
                               given[MONITOR],
                               given[PROGRESS],
                               .last_monitored = -1};
    o->use_guess = given[X0] != Py_None;
    return (given[TOLERANCE] == Py_None || read_double(given[TOLERANCE], &o->tolerance)) &&
           (given[ABSOLUTE_TOLERANCE] == Py_None ||
            read_double(given[ABSOLUTE_TOLERANCE], &o->absolute_tolerance)) &&
           read_count(given[MAX_ITERATIONS], &o->max_iterations) &&
           read_count(given[MONITOR_EVERY], &s->callbacks.monitor_every) &&
           (s->callbacks.monitor_every > 0 || REFUSE("monitor_every must be at least 1"));
}

/* The history is a dense NumPy array of doubles, wherever the vectors are. */
static bool read_history(call *on_host, PyObject *array, sinter_solve_options *options) {
    sinter_tensor history;
    if (array == Py_None || !call_write(on_host, array, &history))
        return array == Py_None;
    options->history = history.data;
    options->history_capacity = history.shape[0];
    return true;
}

static bool read_guess(const linear_system *self, call *c, PyObject *array, vectors *v) {
    sinter_tensor guess;
    return array == Py_None || (call_read(c, array, "x0", &guess) && flatten(self, "x0", &guess) &&
                                call_assign(c, &guess, &v->output));
}

static bool unpack(PyObject *tuple, PyObject *options[OPTIONS]) {
    const Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0 || !has_arguments(count, OPTIONS))
        return false;
    for (int i = 0; i < OPTIONS; ++i)
        options[i] = PyTuple_GetItem(tuple, i);
    return true;
}

ENTRY_POINT(solve) {
    PyObject *given[OPTIONS];
    linear_system *self =
        has_arguments(count, 3) && unpack(args[2], given) ? system_from(args[0]) : NULL;
    if (!self)
        return NULL;
    call c = {0}, on_host = {0};
    solving s = {.options = SINTER_SOLVE_OPTIONS_INIT, .report = SINTER_SOLVE_REPORT_INIT};
    vectors v;
    bool is_ok =
        read_options(&c, given, &s) && read_history(&on_host, given[HISTORY], &s.options) &&
        prepare(self, &c, args[1], "b", given[OUT], &v) && read_guess(self, &c, given[X0], &v) &&
        RUN_ON(&c, self->home, run(self, &c, &v, &s));
    PyObject *miss = is_ok && s.has_missed
                         ? call_hold(&on_host, PyUnicode_FromFormat("%s", sinter_last_error()))
                         : Py_None;
    PyObject *x = call_finish(&c, is_ok && miss && deliver(&c, &v));
    PyObject *result =
        x ? Py_BuildValue("Ny#O", x, (char *)&s.report, (Py_ssize_t)sizeof s.report, miss) : NULL;
    call_drop(&on_host);
    return result;
}

ENTRY_POINT(precondition) {
    linear_system *self = has_arguments(count, 3) ? system_from(args[0]) : NULL;
    call c = {0};
    vectors v;
    return call_finish(&c, self && prepare(self, &c, args[1], "x", args[2], &v) &&
                               RUN_ON(&c, self->home, run(self, &c, &v, NULL)) && deliver(&c, &v));
}
