/* The calls of sinter/reduce.h and sinter/update.h. C updates vectors in place, but Python writes
   only to `out`. So a vector is updated in place if it is its own `out`, and otherwise in a copy.
 */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <string.h>

enum { MAX_SCALARS = 3, MAX_VECTORS = 10 };

typedef enum sums {
    NO_SUM,
    ONE_SUM,
    TWO_SUMS,
    THREE_SUMS,
    COMPLEX_SUM,
    SUM_AS_THE_VECTORS /* real or complex */
} sums;

typedef struct operands {
    sinter_scalar scalars[MAX_SCALARS];
    int64_t site;
    sinter_tensor vectors[MAX_VECTORS], sums;
    element_type type; /* of all vectors */
    int rank;          /* the shape that they broadcast to */
    int64_t shape[SINTER_MAX_RANK];
    /* For each vector: its entry of `out`, and that entry's view if a copy must go there at the
     * end. */
    PyObject *outs[MAX_VECTORS];
    sinter_tensor destinations[MAX_VECTORS];
    bool is_staged[MAX_VECTORS];
} operands;

typedef struct operation {
    const char *name, *parameters, *vectors;
    sums sums;
    sinter_status (*run)(sinter_context *ctx, operands *o);
} operation;

#define FUSED(name, ...) FUSED_AS(name, sinter_##name, __VA_ARGS__)
#define S(i) o->scalars[i]
#define V(i) (&o->vectors[i])
#define SITE o->site
#define SUMS o->sums.data

#define FUSED_AS(name, function, parameters, vectors, sums, ...)        \
    static sinter_status run_##name(sinter_context *ctx, operands *o) { \
        return (function)(ctx, __VA_ARGS__);                            \
    }
#include "bindings/python/core/fused.def"
#undef FUSED_AS

#define FUSED_AS(name, function, parameters, vectors, sums, ...) \
    {#name, parameters, vectors, sums, run_##name},
static const operation operations[] = {
#include "bindings/python/core/fused.def" // NOLINT(readability-duplicate-include)
};

static const operation *find_operation(PyObject *name) {
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    for (size_t i = 0; text && i < sizeof operations / sizeof *operations; ++i)
        if (operations[i].name[0] == text[0] && strcmp(operations[i].name, text) == 0)
            return &operations[i];
    if (text)
        raise_invalid_argument("there is no fused call %R", name);
    return NULL;
}

static int count_of(char role, const char *roles) {
    int count = 0;
    for (; *roles; ++roles)
        count += *roles == role;
    return count;
}

/* Extents that do not match are left for Sinter to refuse. */
static void broadcast_with(operands *o, const sinter_tensor *vector) {
    for (; o->rank < vector->rank; ++o->rank) {
        memmove(o->shape + 1, o->shape, (size_t)o->rank * sizeof *o->shape);
        o->shape[0] = 1;
    }
    int64_t *last_axes = o->shape + o->rank - vector->rank;
    for (int axis = 0; axis < vector->rank; ++axis)
        if (last_axes[axis] == 1)
            last_axes[axis] = vector->shape[axis];
}

static bool read_operands(call *c, const operation *op, PyObject *const *args, operands *o) {
    static const char *const names[MAX_VECTORS] = {"array 1", "array 2", "array 3", "array 4",
                                                   "array 5", "array 6", "array 7", "array 8",
                                                   "array 9", "array 10"};
    PyObject *const *arrays = args + strlen(op->parameters);
    promotion types = {0};
    o->rank = 0;
    for (int i = 0; op->vectors[i] && op->vectors[i] != 'w'; ++i) {
        const bool is_own_out = o->outs[i] == arrays[i] && arrays[i] != Py_None;
        const element_type type =
            is_own_out ? call_write(c, arrays[i], V(i)) : call_read(c, arrays[i], names[i], V(i));
        if (!type)
            return false;
        promotion_add(&types, type);
        broadcast_with(o, V(i));
    }
    for (int i = 0; op->parameters[i]; ++i) {
        if (op->parameters[i] == 'i')
            o->site = PyLong_AsLongLong(args[i]);
        if (op->parameters[i] == 'i' ? PyErr_Occurred() != NULL
                                     : !call_read_scalar(c, args[i], &types, &S(i)))
            return false;
    }
    o->type = promoted(types);
    return true;
}

static bool can_receive(const sinter_tensor *out, const operands *o) {
    if (!is_floating(out->dtype) || (is_complex(o->type) && !is_complex(out->dtype)))
        return REFUSE("out is %s, which cannot hold a result in %s", sinter_dtype_name(out->dtype),
                      sinter_dtype_name(stored_as(o->type)));
    return require_shape("out", out, o->rank, o->shape);
}

/* `array` is NULL for a vector that is only written. */
static bool prepare_output(call *c, operands *o, int i, PyObject *array) {
    PyObject *out = o->outs[i];
    sinter_tensor *destination = out == array ? V(i) : &o->destinations[i];
    if (out != Py_None) {
        if ((out != array && !call_write(c, out, destination)) || !can_receive(destination, o))
            return false;
        call_add_result(c, out, false);
        o->is_staged[i] = destination->dtype != stored_as(o->type) || (array && out != array);
        if (!o->is_staged[i] && !array)
            *V(i) = *destination;
        if (!o->is_staged[i])
            return true;
        o->destinations[i] = *destination;
    }
    sinter_tensor copy;
    PyObject *own = call_allocate(c, o->type, o->rank, o->shape, &copy);
    if (!own || (array && !call_assign(c, V(i), &copy)))
        return false;
    if (out == Py_None)
        call_add_result(c, own, true);
    *V(i) = copy;
    return true;
}

static bool prepare_sums(call *c, sums kind, PyObject *out, operands *o) {
    const bool is_complex_sum =
        kind == COMPLEX_SUM || (kind == SUM_AS_THE_VECTORS && is_complex(o->type));
    const sinter_dtype type = is_complex_sum ? SINTER_C128 : SINTER_F64;
    const int rank = kind == TWO_SUMS || kind == THREE_SUMS;
    const int64_t length = kind == TWO_SUMS ? 2 : 3;
    return call_result(c, out, type, rank, &length, &o->sums) &&
           ((o->sums.dtype == type && (rank == 0 || o->sums.strides[0] == 1)) ||
            REFUSE("the out for the sums must be contiguous, and %s", sinter_dtype_name(type)));
}

static bool run(call *c, const operation *op, PyObject *out, PyObject *const *args) {
    const int vectors = (int)strlen(op->vectors), outputs = vectors - count_of('r', op->vectors);
    PyObject *const *arrays = args + strlen(op->parameters);
    PyObject *outs[MAX_RESULTS];
    operands o;
    if (!split_outputs(out, outputs + (op->sums != NO_SUM), outs))
        return false;
    for (int i = 0, next = 0; i < MAX_VECTORS; ++i) {
        o.outs[i] = i >= vectors || op->vectors[i] == 'r' ? Py_None : outs[next++];
        o.is_staged[i] = false;
    }
    bool is_ok = read_operands(c, op, args, &o);
    for (int i = 0; is_ok && i < vectors; ++i)
        is_ok = op->vectors[i] == 'r'
                    ? call_convert(c, &o.vectors[i], o.type)
                    : prepare_output(c, &o, i, op->vectors[i] == 'u' ? arrays[i] : NULL);
    is_ok = is_ok && (op->sums == NO_SUM || prepare_sums(c, op->sums, outs[outputs], &o)) &&
            RUN(c, op->run(c->ctx, &o));
    for (int i = 0; is_ok && i < vectors; ++i)
        is_ok = !o.is_staged[i] || call_assign(c, &o.vectors[i], &o.destinations[i]);
    return is_ok;
}

ENTRY_POINT(fused) {
    const operation *op = count > 2 || has_arguments(count, 3) ? find_operation(args[0]) : NULL;
    if (!op)
        return NULL;
    const size_t operands = strlen(op->parameters) + strcspn(op->vectors, "w");
    call c = {0};
    return call_finish(&c, has_arguments(count, 2 + (Py_ssize_t)operands) &&
                               run(&c, op, args[1], args + 2));
}
