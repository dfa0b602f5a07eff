/* What is inside a sinter_scalar, and its evaluation, which all back ends share. */
#ifndef SINTER_REDUCTIONS_SCALAR_H
#define SINTER_REDUCTIONS_SCALAR_H

#include <sinter/functor/accumulator.h>

enum { SCALAR_MAX_OPERANDS = 4 };

/* Negation and conjugation commute with * and /, so they are always pushed down to the operands. */
enum { OPERAND_IN_MEMORY = 1, OPERAND_COMPLEX = 2, OPERAND_NEGATED = 4, OPERAND_CONJUGATED = 8 };

/* A step replaces two neighbours in the list of operands with their product or quotient. */
enum { STEP_POSITION = 3, STEP_DIVIDES = 4 };

typedef struct scalar_program {
    union {
        sinter_c128 value;
        const double *address;
    } operands[SCALAR_MAX_OPERANDS];
    uint8_t flags[SCALAR_MAX_OPERANDS];
    uint8_t steps[SCALAR_MAX_OPERANDS - 1];
    uint8_t step_count; /* one less than the operands; SCALAR_MAX_OPERANDS marks too many */
    bool is_complex;
} scalar_program;

SINTER_INLINE bool scalar_is_constant(const scalar_program *scalar) {
    return scalar->step_count == 0 && !(scalar->flags[0] & OPERAND_IN_MEMORY);
}

SINTER_INLINE sinter_c128 scalar_operand(const scalar_program *scalar, int index) {
    const unsigned flags = scalar->flags[index];
    if (!(flags & OPERAND_IN_MEMORY))
        return scalar->operands[index].value;
    const double *address = scalar->operands[index].address;
    sinter_c128 value = {address[0], (flags & OPERAND_COMPLEX) ? address[1] : 0};
    if (flags & OPERAND_NEGATED)
        value = sinter_c128_neg(value);
    return (flags & OPERAND_CONJUGATED) ? sinter_c128_conjugate(value) : value;
}

SINTER_INLINE sinter_c128 scalar_step(bool is_complex, bool divides, sinter_c128 a, sinter_c128 b) {
    if (is_complex)
        return divides ? sinter_c128_divide(a, b) : sinter_c128_mul(a, b);
    return sinter_c128_make(divides ? a.re / b.re : a.re * b.re, 0);
}

/* Pass a constant for `may_be_complex` where it is known, and the complex code drops out. The list
   is four variables, not an array, so that a GPU keeps it in registers. */
SINTER_INLINE sinter_c128 scalar_evaluate(const scalar_program *scalar, bool may_be_complex) {
    const int steps = scalar->step_count;
    sinter_c128 first = scalar_operand(scalar, 0);
    if (steps == 0)
        return first;
    sinter_c128 second = scalar_operand(scalar, 1);
    sinter_c128 third = steps > 1 ? scalar_operand(scalar, 2) : second;
    const sinter_c128 fourth = steps > 2 ? scalar_operand(scalar, 3) : second;
    SINTER_NO_UNROLL
    for (int i = 0; i < steps; ++i) {
        const int at = scalar->steps[i] & STEP_POSITION;
        const sinter_c128 merged =
            scalar_step(may_be_complex && scalar->is_complex, scalar->steps[i] & STEP_DIVIDES,
                        at == 0 ? first : (at == 1 ? second : third),
                        at == 0 ? second : (at == 1 ? third : fourth));
        first = at == 0 ? merged : first;
        second = at == 0 ? third : (at == 1 ? merged : second);
        third = at == 2 ? merged : fourth;
    }
    return first;
}

SINTER_INLINE void scalar_store(const scalar_program *scalar, double *result) {
    const sinter_c128 value = scalar_evaluate(scalar, true);
    result[0] = sinter_canonical(value.re);
    if (scalar->is_complex)
        result[1] = sinter_canonical(value.im);
}

#endif
