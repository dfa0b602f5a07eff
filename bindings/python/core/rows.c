/* The calls of sinter/norms.h and sinter/attention.h. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <string.h>

static bool softmax(call *c, PyObject *array, PyObject *axis_number, PyObject *out) {
    sinter_tensor x, y;
    int one, axes[SINTER_MAX_RANK];
    const element_type type = call_read_floating(c, array, "x", &x);
    if (!type || !read_axes(axis_number, x.rank, &one, axes) ||
        !(one == 1 || REFUSE("axis must be one integer")) ||
        !call_result(c, out, type, x.rank, x.shape, &y))
        return false;
    const int axis = axes[0], last = x.rank - 1;
    for (int i = 0; i < x.rank; ++i)
        axes[i] = i == last ? axis : i == axis ? last : i;
    return (axis == last || (succeeded(sinter_permute_view(&x, axes, &x)) &&
                             succeeded(sinter_permute_view(&y, axes, &y)))) &&
           RUN(c, sinter_softmax(c->ctx, &x, &y));
}

ENTRY_POINT(softmax) {
    call c = {0};
    return call_finish(&c, has_arguments(count, 3) && softmax(&c, args[0], args[1], args[2]));
}

typedef struct normalization {
    double epsilon;
    sinter_tensor x, y, own_weight, own_bias;
    const sinter_tensor *weight, *bias;
} normalization;

/* The weight and the bias take x's type. Beside a half type they may also be F32. */
static bool read_normalization(call *c, PyObject *x, PyObject *weight, PyObject *bias,
                               PyObject *epsilon, PyObject *out, normalization *n) {
    const element_type type = call_read_floating(c, x, "x", &n->x);
    if (!type || !call_read_optional(c, weight, "weight", &n->own_weight, &n->weight) ||
        !call_read_optional(c, bias, "bias", &n->own_bias, &n->bias) ||
        !read_double(epsilon, &n->epsilon))
        return false;
    const bool all_match = (!n->weight || n->weight->dtype == n->x.dtype) &&
                           (!n->bias || n->bias->dtype == n->x.dtype);
    const element_type shared = all_match || sinter_dtype_size(n->x.dtype) > 2 ? type : SINTER_F32;
    return (!n->weight || call_convert(c, &n->own_weight, shared)) &&
           (!n->bias || call_convert(c, &n->own_bias, shared)) &&
           call_result(c, out, type, n->x.rank, n->x.shape, &n->y);
}

ENTRY_POINT(layer_norm) {
    call c = {0};
    normalization n;
    return call_finish(
        &c, has_arguments(count, 5) &&
                read_normalization(&c, args[0], args[1], args[2], args[3], args[4], &n) &&
                RUN(&c, sinter_layer_norm(c.ctx, n.epsilon, &n.x, n.weight, n.bias, &n.y)));
}

ENTRY_POINT(rms_norm) {
    call c = {0};
    normalization n;
    return call_finish(
        &c, has_arguments(count, 4) &&
                read_normalization(&c, args[0], args[1], Py_None, args[2], args[3], &n) &&
                RUN(&c, sinter_rms_norm(c.ctx, n.epsilon, &n.x, n.weight, &n.y)));
}

/* C reads 0 as a wish for the default. */
static bool read_scale(PyObject *scale, double *value) {
    return scale == Py_None ||
           (read_double(scale, value) && (*value != 0 || REFUSE("scale must not be 0")));
}

static bool attend(call *c, PyObject *const *args) {
    sinter_attention_options options = SINTER_ATTENTION_OPTIONS_INIT;
    sinter_tensor q, k, v, mask, y;
    const element_type type = call_read(c, args[0], "q", &q);
    if (!type || !call_read(c, args[1], "k", &k) || !call_read(c, args[2], "v", &v) ||
        !call_read_optional(c, args[3], "mask", &mask, &options.mask) ||
        !read_scale(args[4], &options.scale) || (options.is_causal = PyObject_IsTrue(args[5])) < 0)
        return false;
    int64_t shape[SINTER_MAX_RANK];
    memcpy(shape, q.shape, (size_t)q.rank * sizeof *shape);
    if (q.rank > 0 && v.rank > 0)
        shape[q.rank - 1] = v.shape[v.rank - 1];
    return call_result(c, args[6], type, q.rank, shape, &y) &&
           RUN(c, sinter_attention(c->ctx, &options, &q, &k, &v, &y));
}

ENTRY_POINT(attention) {
    call c = {0};
    return call_finish(&c, has_arguments(count, 7) && attend(&c, args));
}
