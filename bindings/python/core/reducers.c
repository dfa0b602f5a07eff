/* The calls of sinter/reducers.h. A whole tensor is reduced along all of its axes. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <string.h>

enum { MAX_PARTS = 4 };

typedef struct reduction {
    int axis_count, axes[SINTER_MAX_RANK];
    sinter_tensor x, parts[MAX_PARTS];
} reduction;

/* X(name, the C function, its results, their arguments). A result is a total t, a value v of x's
   type, an index i or a truth b. */
#define REDUCERS(X)                                           \
    X(sum, sum, "t", P(0))                                    \
    X(prod, product, "t", P(0))                               \
    X(min, min, "v", P(0))                                    \
    X(max, max, "v", P(0))                                    \
    X(minmax, minmax, "vv", P(0), P(1))                       \
    X(argmin, min_loc, "i", NULL, P(0))                       \
    X(argmax, max_loc, "i", NULL, P(0))                       \
    X(min_loc, min_loc, "vi", P(0), P(1))                     \
    X(max_loc, max_loc, "vi", P(0), P(1))                     \
    X(minmax_loc, minmax_loc, "vivi", P(0), P(1), P(2), P(3)) \
    X(first_nonzero, first_nonzero, "i", P(0))                \
    X(last_nonzero, last_nonzero, "i", P(0))                  \
    X(all, logical_and, "b", P(0))                            \
    X(any, logical_or, "b", P(0))                             \
    X(bitwise_and, bitwise_and, "v", P(0))                    \
    X(bitwise_or, bitwise_or, "v", P(0))

#define P(i) (&r->parts[i])
#define DEFINE(name, function, results, ...)                                               \
    static sinter_status run_##name(sinter_context *ctx, reduction *r) {                   \
        return sinter_##function##_along(ctx, r->axis_count, r->axes, &r->x, __VA_ARGS__); \
    }
REDUCERS(DEFINE)

typedef struct reducer {
    const char *name, *results;
    sinter_status (*run)(sinter_context *ctx, reduction *r);
} reducer;

#define ROW(name, function, results, ...) {#name, results, run_##name},
static const reducer reducers[] = {REDUCERS(ROW)};

static const reducer *find_reducer(PyObject *name, element_type type) {
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    if (text && type == TYPE_BOOL && strcmp(text, "bitwise_and") == 0)
        text = "all"; /* whose result for nothing is 1, and not 255 */
    for (size_t i = 0; text && i < sizeof reducers / sizeof *reducers; ++i)
        if (strcmp(reducers[i].name, text) == 0)
            return &reducers[i];
    if (text)
        raise_invalid_argument("there is no reducer %R", name);
    return NULL;
}

static element_type type_of_result(char result, element_type x) {
    if (result == 't' && !is_floating(x))
        return type_to_dlpack(x).family == DLPACK_UINT ? SINTER_U64 : SINTER_I64;
    return result == 'i' ? SINTER_I64 : result == 'b' ? TYPE_BOOL : x;
}

static bool choose_axes(PyObject *axis, reduction *r) {
    if (axis != Py_None)
        return read_axes(axis, r->x.rank, &r->axis_count, r->axes);
    for (r->axis_count = 0; r->axis_count < r->x.rank; ++r->axis_count)
        r->axes[r->axis_count] = r->axis_count;
    return true;
}

/* Returns the rank. */
static int shape_of_result(const reduction *r, bool keeps_axes, int64_t shape[SINTER_MAX_RANK]) {
    bool is_reduced[SINTER_MAX_RANK] = {0};
    for (int i = 0; i < r->axis_count; ++i)
        is_reduced[r->axes[i]] = true;
    int rank = 0;
    for (int axis = 0; axis < r->x.rank; ++axis)
        if (keeps_axes || !is_reduced[axis])
            shape[rank++] = is_reduced[axis] ? 1 : r->x.shape[axis];
    return rank;
}

static bool reduce(call *c, PyObject *name, PyObject *x, PyObject *axis, PyObject *keepdims,
                   PyObject *out) {
    reduction r;
    PyObject *outs[MAX_PARTS];
    const element_type type = call_read(c, x, "x", &r.x);
    const reducer *chosen = type ? find_reducer(name, type) : NULL;
    const int keeps_axes = chosen ? PyObject_IsTrue(keepdims) : -1;
    if (keeps_axes < 0 || !choose_axes(axis, &r) ||
        !split_outputs(out, (int)strlen(chosen->results), outs))
        return false;
    if (type == TYPE_BOOL && chosen->results[0] == 't')
        r.x.dtype = SINTER_I8; /* a count is signed, as in NumPy */
    int64_t shape[SINTER_MAX_RANK];
    const int rank = shape_of_result(&r, keeps_axes, shape);
    for (int i = 0; chosen->results[i]; ++i)
        if (!call_result(c, outs[i], type_of_result(chosen->results[i], type), rank, shape,
                         &r.parts[i]))
            return false;
    return RUN(c, chosen->run(c->ctx, &r));
}

ENTRY_POINT(reduce) {
    call c = {0};
    return call_finish(&c, has_arguments(count, 5) &&
                               reduce(&c, args[0], args[1], args[2], args[3], args[4]));
}
