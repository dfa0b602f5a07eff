#include "host/reduce/operands.h"

#include "host/core/overlap.h"
#include "host/core/shapes.h"

#include <string.h>

_Static_assert((int)SINTER_FORMAT_0I8 == SINTER_I8 && (int)SINTER_FORMAT_0F16 == SINTER_F16 &&
                   (int)SINTER_FORMAT_0C128 == SINTER_C128,
               "a format is a dtype");

sinter_status functor_type_of(const sinter_functor *functor, const char *name, sinter_dtype dtype,
                              int *type) {
    TRY(type_check(name, dtype, TYPES_FROM(SINTER_F16)));
    *type =
        dtype >= SINTER_F32 ? (int)dtype - SINTER_F32 : (int)dtype - SINTER_F16 + SINTER_TYPE_F16;
    if (functor->signature.type_mask >> *type & 1)
        return SINTER_OK;
    if (!functor->kernels)
        return REFUSE("%s is %s, which the functor's types clause leaves out", name,
                      sinter_dtype_name(dtype));
    unsigned dtypes = 0;
    for (int t = 0; t < SINTER_CALL_TYPES; ++t)
        dtypes |= (functor->signature.type_mask >> t & 1) << format_of_type(t);
    return type_check(name, dtype, dtypes);
}

/* *shared is the first vector that has the call's type, or NULL if each declares its own. */
static sinter_status check_types(const sinter_functor *functor, functor_operands *operands,
                                 const view **shared) {
    *shared = NULL;
    for (int v = 0; v < functor->signature.vectors; ++v) {
        const view *own = &operands->given[v];
        const sinter_dtype declared = (sinter_dtype)declared_format(&functor->signature, v);
        if (!own->tensor)
            continue;
        if (declared && own->tensor->dtype != declared)
            return REFUSE("%s is %s, but the functor declares it as %s", own->name,
                          sinter_dtype_name(own->tensor->dtype), sinter_dtype_name(declared));
        if (declared)
            continue;
        *shared = *shared ? *shared : own;
        if (own->tensor->dtype != (*shared)->tensor->dtype)
            return REFUSE("%s is %s but %s is %s", (*shared)->name,
                          sinter_dtype_name((*shared)->tensor->dtype), own->name,
                          sinter_dtype_name(own->tensor->dtype));
    }
    operands->type = __builtin_ctz(functor->signature.type_mask);
    return *shared ? functor_type_of(functor, (*shared)->name, (*shared)->tensor->dtype,
                                     &operands->type)
                   : SINTER_OK;
}

static bool shapes_equal(const sinter_tensor *a, const sinter_tensor *b) {
    return a->rank == b->rank && extents_equal(a->shape, b->shape, a->rank);
}

/* An output if there is one. Otherwise an input must have the whole shape, so that a column beside
   a row never becomes their outer product unasked. */
static int find_lead(const sinter_functor *functor, const view *given) {
    const unsigned whole = ((1U << functor->signature.vectors) - 1) &
                           ~(functor->rows.row_mask | functor->rows.column_mask);
    if (whole & functor->signature.write_mask)
        return __builtin_ctz(whole & functor->signature.write_mask);
    int lead = __builtin_ctz(whole);
    for (int v = lead + 1; whole >> v; ++v) {
        const sinter_tensor *own = given[v].tensor;
        sinter_tensor unused;
        if (whole >> v & 1 && !shapes_equal(own, given[lead].tensor) &&
            broadcast_to(given[lead].tensor, own->rank, own->shape, &unused))
            lead = v;
    }
    return lead;
}

static sinter_status repeat(const sinter_functor *functor, functor_operands *operands, int v) {
    const view *own = &operands->given[v], *lead = &operands->given[operands->lead];
    const sinter_tensor *whole = lead->tensor;
    const bool is_written = functor->signature.write_mask >> v & 1;
    view *repeated = &operands->repeated[v];
    *repeated = *own;
    if (!own->tensor)
        return SINTER_OK;
    if (functor->rows.row_mask >> v & 1) {
        repeated->tensor = &operands->tensors[v];
        repeated->count = extents_product(whole->shape, whole->rank - 1);
        if (!broadcast_to_rows(own->tensor, whole->rank - 1, whole->shape, &operands->tensors[v]))
            return REFUSE_SHAPE(own, lead, ROW_SHAPES);
        return is_written && own->count != repeated->count
                   ? REFUSE_SHAPE(own, lead,
                                  "[batch..., M] or [batch..., M, 1], to take every row's value")
                   : SINTER_OK;
    }
    if (shapes_equal(own->tensor, whole))
        return SINTER_OK;
    if (is_written)
        return view_check_same_extents(lead, own);
    repeated->tensor = &operands->tensors[v];
    repeated->count = lead->count;
    if (broadcast_to(own->tensor, whole->rank, whole->shape, &operands->tensors[v]))
        return SINTER_OK;
    const view *first = own < lead ? own : lead, *second = own < lead ? lead : own;
    return REFUSE("%s is %s but %s is %s, and %s does not broadcast to %s", first->name,
                  shape_text_of(first->tensor).text, second->name,
                  shape_text_of(second->tensor).text, own->name, lead->name);
}

static sinter_status check_written(const sinter_functor *functor, const functor_operands *operands,
                                   int w) {
    const view *given = operands->given, *repeated = operands->repeated;
    /* Every loop and kernel loads an element of these vectors before it stores any. */
    const unsigned loaded_first = ~(functor->rows.row_mask | functor->rows.column_mask);
    TRY(view_check_writable(&given[w]));
    for (int v = 0; v < functor->signature.vectors; ++v) {
        if (v == w || !given[v].tensor)
            continue;
        const bool is_in_place = (loaded_first & ~functor->signature.write_mask) >> v & 1 &&
                                 loaded_first >> w & 1 &&
                                 given[v].element_bytes == given[w].element_bytes &&
                                 views_coincide(&repeated[w], &repeated[v]);
        if (!is_in_place)
            TRY(view_check_apart(&given[v], &given[w]));
    }
    return SINTER_OK;
}

static sinter_status check_layouts(const sinter_functor *functor, functor_operands *operands) {
    const view *lead = &operands->given[operands->lead];
    if (functor->rows.is_row_functor && lead->tensor->rank == 0)
        return REFUSE("%s is [], but needs a last axis for its rows", lead->name);
    for (int v = 0; v < functor->signature.vectors; ++v)
        TRY(repeat(functor, operands, v));
    for (int v = 0; v < functor->signature.vectors; ++v)
        if (functor->signature.write_mask >> v & 1 && operands->given[v].tensor)
            TRY(check_written(functor, operands, v));
    return SINTER_OK;
}

/* Contiguous vectors of one length, of which each that is written lies apart from the others or on
   an input. check_layouts would pass them, and is a tenth of a short call on a GPU. */
static bool are_plain_vectors(const sinter_functor *functor, const view *given) {
    const unsigned written = functor->signature.write_mask;
    for (int v = 0; v < functor->signature.vectors; ++v) {
        const view *own = &given[v];
        if (!own->tensor || own->tensor->rank != 1 || own->tensor->strides[0] != 1 ||
            own->count != given->count)
            return false;
        for (int before = 0; before < v; ++before) {
            const view *other = &given[before];
            const unsigned writes = (written >> v & 1) + (written >> before & 1);
            const bool are_apart = own->high <= other->low || other->high <= own->low;
            const bool coincide = own->low == other->low && own->high == other->high;
            if (writes > 0 && !are_apart && !(coincide && writes == 1))
                return false;
        }
    }
    return !functor->rows.is_row_functor;
}

static sinter_status check_scalar(const sinter_context *ctx, const sinter_functor *functor,
                                  const functor_operands *operands, const view *shared, int s,
                                  const scalar_program *scalar) {
    const char *name = functor->scalar_names[s];
    const sinter_dtype dtype = (sinter_dtype)format_of_type(operands->type);
    if (scalar_is_constant(scalar) && !scalar->is_complex)
        return SINTER_OK;
    TRY(scalar_check(ctx, name, scalar));
    if (scalar->is_complex && !dtype_is_complex(dtype))
        return REFUSE("%s is complex but %s is %s", name,
                      shared ? shared->name : "the functor's type", sinter_dtype_name(dtype));
    for (int v = 0; v < functor->signature.vectors; ++v)
        if (functor->signature.write_mask >> v & 1 && operands->given[v].tensor)
            TRY(scalar_check_apart(name, scalar, &operands->given[v]));
    return SINTER_OK;
}

sinter_status operands_check(const sinter_context *ctx, const fused_call *call,
                             functor_operands *operands, scalar_program *scalars) {
    const sinter_functor *functor = call->functor;
    const int vectors = functor->signature.vectors;
    for (int v = 0; v < vectors; ++v) {
        operands->given[v] = (view){0};
        if (call->vectors[v] || !(call->optional_mask >> v & 1))
            TRY(view_check(ctx, functor->vector_names[v], call->vectors[v], &operands->given[v]));
    }
    const view *shared;
    TRY(check_types(functor, operands, &shared));
    operands->lead = find_lead(functor, operands->given);
    if (are_plain_vectors(functor, operands->given))
        memcpy(operands->repeated, operands->given, (size_t)vectors * sizeof(view));
    else
        TRY(check_layouts(functor, operands));
    for (int s = 0; s < functor->signature.scalars; ++s) {
        scalars[s] = scalar_open(call->scalars[s]);
        TRY(check_scalar(ctx, functor, operands, shared, s, &scalars[s]));
    }
    return SINTER_OK;
}
