/* The calls of sinter/block.h. A block is a list or tuple of arrays, or one array whose first axis
   counts the vectors. */
#include "bindings/python/core/call.h"
#include "bindings/python/core/module.h"

#include <string.h>

typedef struct block {
    int count;
    sinter_tensor *vectors; /* from PyMem_Malloc */
} block;

static bool is_sequence(PyObject *object) {
    return PyList_Check(object) || PyTuple_Check(object);
}

static bool reserve(block *self, const char *name, int64_t count) {
    if (count > SINTER_MAX_BLOCK)
        return REFUSE("%s has %lld vectors, but the most is %d", name, (long long)count,
                      SINTER_MAX_BLOCK);
    self->count = (int)count;
    self->vectors = PyMem_Malloc((size_t)count * sizeof *self->vectors);
    return self->vectors || PyErr_NoMemory();
}

static bool split(block *self, const char *name, const sinter_tensor *stack) {
    if (stack->rank < 2)
        return REFUSE("%s must be a list of vectors, or have at least 2 axes", name);
    bool is_ok = reserve(self, name, stack->shape[0]);
    for (int i = 0; is_ok && i < self->count; ++i) {
        const sinter_slice_spec row = {.count = 1, .begin = {i}, .step = {1}, .shrink_mask = 1};
        is_ok = succeeded(sinter_slice_view(stack, &row, &self->vectors[i]));
    }
    return is_ok;
}

static bool read_array(call *c, PyObject *array, const char *name, bool writes, promotion *types,
                       sinter_tensor *view) {
    const element_type type = writes ? call_write(c, array, view) : call_read(c, array, name, view);
    promotion_add(types, type);
    return type;
}

static bool read_block(call *c, PyObject *given, const char *name, bool writes, promotion *types,
                       block *self) {
    sinter_tensor stack;
    if (!is_sequence(given))
        return read_array(c, given, name, writes, types, &stack) && split(self, name, &stack);
    PyObject *arrays = call_hold(c, PySequence_Tuple(given));
    bool is_ok = arrays && reserve(self, name, PyTuple_Size(arrays));
    for (int i = 0; is_ok && i < self->count; ++i)
        is_ok = read_array(c, PyTuple_GetItem(arrays, i), name, writes, types, &self->vectors[i]);
    return is_ok;
}

static bool convert_block(call *c, block *self, element_type type) {
    bool is_ok = c->place.library || REFUSE("x and y are both empty lists");
    for (int i = 0; is_ok && i < self->count; ++i)
        is_ok = call_convert(c, &self->vectors[i], type);
    return is_ok;
}

/* The block calls have no half types. */
static element_type type_for(promotion types) {
    promotion_add(&types, promoted(types));
    promotion_add(&types, SINTER_F32);
    return promoted(types);
}

static bool dot_blocks(call *c, PyObject *const *args, block *x, block *y) {
    promotion types = {0};
    if (!read_block(c, args[0], "x", false, &types, x) ||
        !read_block(c, args[1], "y", false, &types, y))
        return false;
    const element_type type = type_for(types);
    sinter_tensor dots;
    return convert_block(c, x, type) && convert_block(c, y, type) &&
           call_result(c, Py_None, is_complex(type) ? SINTER_C128 : SINTER_F64, 2,
                       (int64_t[]){x->count, y->count}, &dots) &&
           RUN(c, (is_complex(type) ? sinter_block_cdot : sinter_block_dot)(
                      c->ctx, x->count, y->count, x->vectors, y->vectors, dots.data));
}

ENTRY_POINT(block_dot) {
    call c = {0};
    block x = {0}, y = {0};
    const bool is_ok = has_arguments(count, 2) && dot_blocks(&c, args, &x, &y);
    PyMem_Free(x.vectors);
    PyMem_Free(y.vectors);
    return call_finish(&c, is_ok);
}

/* Makes a new array of y's vectors the call's result, and y a view of it. */
static bool stack_copies(call *c, block *y, element_type type) {
    if (y->count == 0 || y->vectors[0].rank == SINTER_MAX_RANK)
        return REFUSE("y must have a vector, with fewer than %d axes", SINTER_MAX_RANK);
    sinter_tensor stack;
    int64_t shape[SINTER_MAX_RANK] = {y->count};
    memcpy(shape + 1, y->vectors[0].shape, (size_t)y->vectors[0].rank * sizeof *shape);
    block copies = {0};
    bool is_ok = call_result(c, Py_None, type, y->vectors[0].rank + 1, shape, &stack) &&
                 split(&copies, "y", &stack);
    for (int i = 0; is_ok && i < y->count; ++i)
        is_ok = RUN(c, sinter_copy(c->ctx, &y->vectors[i], &copies.vectors[i]));
    PyMem_Free(y->vectors);
    *y = copies;
    return is_ok;
}

/* NumPy's coefficients stay on the host wherever the vectors are, so they have a call of their own.
 */
static bool update_block(call *c, call *on_host, PyObject *const *args, block *x, block *y) {
    PyObject *coefficients = args[0], *out = args[4];
    const bool is_in_place = out != Py_None;
    if (is_in_place && out != args[2])
        return REFUSE("out must be y itself, or None");
    const library *owner = library_of(coefficients);
    call *reader = owner && owner->is_numpy ? on_host : c;
    promotion types = {0};
    sinter_scalar alpha;
    sinter_tensor a;
    if (!owner || !read_block(c, args[1], "x", false, &types, x) ||
        !read_block(c, args[2], "y", is_in_place, &types, y) ||
        !call_read(reader, coefficients, "a", &a) ||
        !call_read_scalar(c, args[3], &types, &alpha) ||
        !require_shape("a", &a, 2, (int64_t[]){x->count, y->count}))
        return false;
    const bool has_complex_a = is_complex(a.dtype);
    if (has_complex_a)
        promotion_add(&types, SINTER_C64);
    if (is_in_place)
        call_add_result(c, out, false);
    const element_type type = type_for(types);
    return call_make_dense(reader, &a, has_complex_a ? SINTER_C128 : SINTER_F64) &&
           convert_block(c, x, type) && (is_in_place || stack_copies(c, y, type)) &&
           RUN(c, (has_complex_a ? sinter_block_caxpy : sinter_block_axpy)(
                      c->ctx, x->count, y->count, alpha, a.data, x->vectors, y->vectors));
}

ENTRY_POINT(block_axpy) {
    call c = {0}, on_host = {0};
    block x = {0}, y = {0};
    const bool is_ok = has_arguments(count, 5) && update_block(&c, &on_host, args, &x, &y);
    PyMem_Free(x.vectors);
    PyMem_Free(y.vectors);
    call_drop(&on_host);
    return call_finish(&c, is_ok);
}
