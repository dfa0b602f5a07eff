#include "host/core/scalar.h"

#include "host/core/overlap.h"

#include <string.h>

_Static_assert(sizeof(scalar_program) <= sizeof(sinter_scalar),
               "the public struct holds a program");

scalar_program scalar_open(sinter_scalar scalar) {
    scalar_program program;
    memcpy(&program, &scalar, sizeof program);
    return program;
}

/* By its bits, because a caller's denormals-are-zero mode would make == take a subnormal for 0. */
bool scalar_is_host_zero(const scalar_program *scalar) {
    uint64_t parts[2];
    memcpy(parts, &scalar->operands[0].value, sizeof parts);
    return scalar_is_constant(scalar) && (parts[0] | parts[1]) << 1 == 0;
}

static sinter_scalar scalar_seal(scalar_program program) {
    sinter_scalar scalar = {{0}};
    memcpy(&scalar, &program, sizeof program);
    return scalar;
}

static sinter_scalar constant(sinter_c128 value, bool is_complex) {
    return scalar_seal((scalar_program){.operands[0].value = value, .is_complex = is_complex});
}

sinter_scalar sinter_real(double value) {
    return constant(sinter_c128_make(value, 0), false);
}

sinter_scalar sinter_complex(double re, double im) {
    return constant(sinter_c128_make(re, im), true);
}

sinter_scalar sinter_real_at(const double *value) {
    return scalar_seal(
        (scalar_program){.operands[0].address = value, .flags = {OPERAND_IN_MEMORY}});
}

sinter_scalar sinter_complex_at(const double value[2]) {
    return scalar_seal((scalar_program){.operands[0].address = value,
                                        .flags = {OPERAND_IN_MEMORY | OPERAND_COMPLEX},
                                        .is_complex = true});
}

/* a's steps leave one value at the head of the list, b's leave one after it, and a last
   joins them. */
static sinter_scalar join(scalar_program a, scalar_program b, bool divides) {
    a.is_complex |= b.is_complex;
    if (scalar_is_constant(&a) && scalar_is_constant(&b))
        return constant(
            scalar_step(a.is_complex, divides, a.operands[0].value, b.operands[0].value),
            a.is_complex);
    const int held = a.step_count + 1, added = b.step_count + 1;
    if (held + added > SCALAR_MAX_OPERANDS)
        return scalar_seal((scalar_program){.step_count = SCALAR_MAX_OPERANDS});
    for (int i = 0; i < added; ++i) {
        a.operands[held + i] = b.operands[i];
        a.flags[held + i] = b.flags[i];
        a.steps[a.step_count++] =
            (uint8_t)(i < b.step_count ? b.steps[i] + 1 : divides * STEP_DIVIDES);
    }
    return scalar_seal(a);
}

sinter_scalar sinter_mul(sinter_scalar a, sinter_scalar b) {
    return join(scalar_open(a), scalar_open(b), false);
}

sinter_scalar sinter_div(sinter_scalar a, sinter_scalar b) {
    return join(scalar_open(a), scalar_open(b), true);
}

sinter_scalar sinter_neg(sinter_scalar a) {
    scalar_program program = scalar_open(a);
    if (program.flags[0] & OPERAND_IN_MEMORY)
        program.flags[0] ^= OPERAND_NEGATED;
    else
        program.operands[0].value = sinter_c128_neg(program.operands[0].value);
    return scalar_seal(program);
}

sinter_scalar sinter_conj(sinter_scalar a) {
    scalar_program program = scalar_open(a);
    for (int i = 0; i < SCALAR_MAX_OPERANDS && program.is_complex; ++i)
        if (program.flags[i] & OPERAND_IN_MEMORY)
            program.flags[i] ^= OPERAND_CONJUGATED;
        else
            program.operands[i].value = sinter_c128_conjugate(program.operands[i].value);
    return scalar_seal(program);
}

static int64_t operand_doubles(const scalar_program *scalar, int index) {
    return (scalar->flags[index] & OPERAND_COMPLEX) ? 2 : 1;
}

sinter_status scalar_check(const sinter_context *ctx, const char *name,
                           const scalar_program *scalar) {
    if (scalar->step_count >= SCALAR_MAX_OPERANDS)
        return REFUSE("%s combines more than %d scalars: save a part with sinter_scalar_store",
                      name, SCALAR_MAX_OPERANDS);
    for (int i = 0; i <= scalar->step_count; ++i)
        if (scalar->flags[i] & OPERAND_IN_MEMORY)
            TRY(pointer_check(ctx, name,
                              doubles_at(scalar->operands[i].address, operand_doubles(scalar, i))));
    return SINTER_OK;
}

sinter_status scalar_check_for(const sinter_context *ctx, const char *name,
                               const scalar_program *scalar, const view *scaled) {
    TRY(scalar_check(ctx, name, scalar));
    if (scalar->is_complex && !dtype_is_complex(scaled->tensor->dtype))
        return REFUSE("%s is complex but %s is %s", name, scaled->name,
                      sinter_dtype_name(scaled->tensor->dtype));
    return SINTER_OK;
}

sinter_status scalar_check_apart(const char *name, const scalar_program *scalar,
                                 const view *written) {
    for (int i = 0; i <= scalar->step_count; ++i) {
        const int64_t bytes = operand_doubles(scalar, i) * (int64_t)sizeof(double);
        if ((scalar->flags[i] & OPERAND_IN_MEMORY) &&
            view_overlaps_bytes(written, scalar->operands[i].address, bytes))
            return REFUSE_OVERLAP(written, "the scalar %s", name);
    }
    return SINTER_OK;
}

sinter_status result_check(const sinter_context *ctx, const double *result, int64_t doubles,
                           const view *views, int view_count, bool *on_host) {
    TRY(either_side_check(ctx, "result", doubles_at(result, doubles), on_host));
    for (int v = 0; v < view_count; ++v)
        if (view_overlaps_bytes(&views[v], result, doubles * (int64_t)sizeof(double)))
            return REFUSE("result overlaps %s", views[v].name);
    return SINTER_OK;
}
