/* One call from Python: it borrows its arrays, allocates its results, runs Sinter without the GIL,
   and ends with call_finish. Its first array decides its library, device and stream. A function
   that returns false, 0 or NULL has raised an exception. */
#ifndef BINDINGS_PYTHON_CALL_H
#define BINDINGS_PYTHON_CALL_H

#include "bindings/python/core/contexts.h"
#include "bindings/python/core/libraries.h"
#include "bindings/python/core/types.h"

enum { MAX_RESULTS = 9, FIRST_HOLDINGS = 12 };

/* References to objects. Most calls have too few to need the list. */
typedef struct holdings {
    int count;
    PyObject *first[FIRST_HOLDINGS], *rest;
} holdings;

typedef struct place {
    const library *library; /* NULL before the first array */
    PyObject *first;        /* that array */
    const char *first_name;
    int gpu;
    void *stream;
    PyObject *stream_owner;
} place;

/* Start with all zeros. */
typedef struct call {
    place place;
    holdings held; /* what must live until the call ends */
    /* A library that does not work on the call's stream may reuse or read its memory at any time
       after the call, so the call must not return before the GPU is done. */
    bool must_wait;
    int result_count;
    struct {
        PyObject *array;
        bool is_new;
    } results[MAX_RESULTS];
    /* While Sinter runs: */
    sinter_context *ctx;
    context *running_on;
    PyThreadState *thread;
    PyObject *loose_owner;
    sinter_status entry;
    bool has_borrowed, has_locked;
} call;

/* ---- Arrays: arrays.c ---- */

/* Views an input without copying it. `name` is for messages. */
element_type call_read(call *self, PyObject *array, const char *name, sinter_tensor *view);

/* The same, where None gives a NULL `pointer`, and anything else points it to the view. */
bool call_read_optional(call *self, PyObject *array, const char *name, sinter_tensor *view,
                        const sinter_tensor **pointer);

/* Views the caller's `out`, which must be writable. */
element_type call_write(call *self, PyObject *out, sinter_tensor *view);

/* A new, dense array of the call's library, which the call holds. */
PyObject *call_allocate(call *self, element_type type, int rank, const int64_t *shape,
                        sinter_tensor *view);

/* ---- Operands: operands.c ---- */

/* Replaces the view by that of a copy, if it has another type. */
bool call_convert(call *self, sinter_tensor *view, element_type type);

/* The same, and also if it is not dense and row-major. */
bool call_make_dense(call *self, sinter_tensor *view, element_type type);

/* Reads an input in the floating type that it promotes to. */
element_type call_read_floating(call *self, PyObject *array, const char *name, sinter_tensor *view);

/* to = from, which is broadcast and converted. */
bool call_assign(call *self, const sinter_tensor *from, sinter_tensor *to);

/* Reads a number, or an array of rank 0 on the call's GPU, which then is read by the kernel. It
   comes after the call's first array. A complex one is added to `types`. */
bool call_read_scalar(call *self, PyObject *value, promotion *types, sinter_scalar *scalar);

/* Reads any integer that an int holds. */
bool read_int(PyObject *number, int *value);
bool read_double(PyObject *number, double *value);

/* Reads an integer or a sequence of them, as distinct axes of a tensor, from 0 on. */
bool read_axes(PyObject *given, int rank, int *count, int axes[SINTER_MAX_RANK]);

/* ---- Results: results.c ---- */

/* Adds a result: `out`, which must have this shape, or a new array if that is None. */
bool call_result(call *self, PyObject *out, element_type type, int rank, const int64_t *shape,
                 sinter_tensor *view);

/* Adds an array that call_write or call_allocate has seen. */
void call_add_result(call *self, PyObject *array, bool is_new);

/* Spreads `out` over `count` results. It is None, one array, or a tuple that may be short. */
bool split_outputs(PyObject *out, int count, PyObject *outs[]);

bool has_shape(const sinter_tensor *view, int rank, const int64_t *shape);
bool require_shape(const char *name, const sinter_tensor *view, int rank, const int64_t *shape);
PyObject *shape_to_python(int rank, const int64_t *shape);

/* Ends the call. If it is ok, returns its one result, or a tuple of them. */
PyObject *call_finish(call *self, bool is_ok);

/* ---- Holding and running: call.c ---- */

/* Takes the reference, and keeps the object until the call ends. Passes on a NULL. */
PyObject *call_hold(call *self, PyObject *object);
void holdings_drop(holdings *self);

/* Ends a call that returns none of its arrays. */
static inline void call_drop(call *self) {
    holdings_drop(&self->held);
}

/* Evaluates `status`, an expression that uses (self)->ctx, without the GIL. */
#define RUN(self, status) RUN_ON(self, NULL, status)

/* The same in the context of a solver or of weights. NULL borrows one. */
#define RUN_ON(self, own, status) \
    (call_begin(self, own) && call_end(self, (self)->entry ? (self)->entry : (status)))

bool call_begin(call *self, context *own);
bool call_end(call *self, sinter_status status);

#endif
