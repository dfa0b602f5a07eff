/* The calls of sinter/quantize.h. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <string.h>

/* One scale and zero point, or a vector of each along an axis. */
typedef struct mapping {
    sinter_tensor from, to;
    bool has_axis;
    int axis, zero_point;
    double scale;
    sinter_tensor scales, own_zero_points;
    const sinter_tensor *zero_points;
} mapping;

/* The arguments are the array, scale, zero_point, axis, dtype and out. */
static bool read_mapping(call *c, PyObject *const *args, const char *name, element_type type,
                         mapping *m) {
    m->has_axis = args[3] != Py_None;
    m->zero_point = 0;
    if (!call_read(c, args[0], name, &m->from) || !type_from_python(args[4], &type))
        return false;
    const bool has_parameters =
        m->has_axis
            ? read_int(args[3], &m->axis) && call_read(c, args[1], "scale", &m->scales) &&
                  call_convert(c, &m->scales, SINTER_F32) &&
                  call_read_optional(c, args[2], "zero_point", &m->own_zero_points, &m->zero_points)
            : read_double(args[1], &m->scale) &&
                  (args[2] == Py_None || read_int(args[2], &m->zero_point));
    return has_parameters && (type != TYPE_BOOL || REFUSE("dtype must not be bool")) &&
           call_result(c, args[5], type, m->from.rank, m->from.shape, &m->to);
}

/* Sinter quantizes in F32, but NumPy's arrays are F64 unless they are told otherwise. */
static bool narrow(call *c, sinter_tensor *x) {
    return x->dtype != SINTER_F64 || call_convert(c, x, SINTER_F32);
}

static sinter_status quantize(sinter_context *ctx, mapping *m) {
    return m->has_axis
               ? sinter_quantize_axis(ctx, m->axis, &m->scales, m->zero_points, &m->from, &m->to)
               : sinter_quantize(ctx, (float)m->scale, m->zero_point, &m->from, &m->to);
}

static sinter_status dequantize(sinter_context *ctx, mapping *m) {
    return m->has_axis
               ? sinter_dequantize_axis(ctx, m->axis, &m->scales, m->zero_points, &m->from, &m->to)
               : sinter_dequantize(ctx, (float)m->scale, m->zero_point, &m->from, &m->to);
}

ENTRY_POINT(quantize) {
    call c = {0};
    mapping m;
    return call_finish(&c, has_arguments(count, 6) && read_mapping(&c, args, "x", SINTER_I8, &m) &&
                               narrow(&c, &m.from) && RUN(&c, quantize(c.ctx, &m)));
}

ENTRY_POINT(dequantize) {
    call c = {0};
    mapping m;
    return call_finish(&c, has_arguments(count, 6) && read_mapping(&c, args, "q", SINTER_F32, &m) &&
                               RUN(&c, dequantize(c.ctx, &m)));
}

static bool quantize_rows(call *c, PyObject *array, PyObject *symmetric, PyObject *dtype,
                          PyObject *out) {
    const int is_symmetric = PyObject_IsTrue(symmetric);
    element_type type = is_symmetric ? SINTER_I8 : SINTER_U8;
    sinter_tensor x, q, scales, zero_points;
    PyObject *outs[3];
    if (is_symmetric < 0 || !call_read(c, array, "x", &x) || !narrow(c, &x) ||
        !type_from_python(dtype, &type) || !split_outputs(out, is_symmetric ? 2 : 3, outs))
        return false;
    if (x.rank == 0 || type == TYPE_BOOL)
        return REFUSE(x.rank == 0 ? "x must have an axis" : "dtype must not be bool");
    int64_t one_for_each_row[SINTER_MAX_RANK];
    memcpy(one_for_each_row, x.shape, (size_t)x.rank * sizeof *x.shape);
    one_for_each_row[x.rank - 1] = 1;
    return call_result(c, outs[0], type, x.rank, x.shape, &q) &&
           call_result(c, outs[1], SINTER_F32, x.rank, one_for_each_row, &scales) &&
           (is_symmetric ||
            call_result(c, outs[2], q.dtype, x.rank, one_for_each_row, &zero_points)) &&
           RUN(c,
               sinter_quantize_rows(c->ctx, &x, &q, &scales, is_symmetric ? NULL : &zero_points));
}

ENTRY_POINT(quantize_rows) {
    call c = {0};
    return call_finish(&c, has_arguments(count, 4) &&
                               quantize_rows(&c, args[0], args[1], args[2], args[3]));
}
