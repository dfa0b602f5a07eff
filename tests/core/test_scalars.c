#include "tests/support/placed.h"

#include <math.h>
#include <stdlib.h>

typedef struct expression {
    sinter_scalar scalar;
    long double complex value;
} expression;

/* A random tree over `leaves` operands, each a host number or one of those in `memory`. */
// NOLINTNEXTLINE(misc-no-recursion): at most four deep
static expression random_expression(random_source *random, int leaves, bool may_be_complex,
                                    const number *values, const double *memory) {
    expression tree;
    if (leaves == 1) {
        const int64_t pick = random_below(random, 4);
        const bool is_complex = may_be_complex && random_below(random, 2);
        tree.value = is_complex ? values[pick] : creal(values[pick]);
        if (random_below(random, 3))
            tree.scalar = (is_complex ? sinter_complex_at : sinter_real_at)(memory + 2 * pick);
        else
            tree.scalar = scalar_for(is_complex ? SINTER_C128 : SINTER_F64, values[pick]);
    } else {
        const int on_left = 1 + (int)random_below(random, leaves - 1);
        const expression a = random_expression(random, on_left, may_be_complex, values, memory);
        const expression b =
            random_expression(random, leaves - on_left, may_be_complex, values, memory);
        tree = random_below(random, 2)
                   ? (expression){sinter_mul(a.scalar, b.scalar), a.value * b.value}
                   : (expression){sinter_div(a.scalar, b.scalar), a.value / b.value};
    }
    if (random_below(random, 3) == 0)
        tree = (expression){sinter_neg(tree.scalar), -tree.value};
    if (random_below(random, 3) == 0)
        tree = (expression){sinter_conj(tree.scalar), conjl(tree.value)};
    return tree;
}

BACKEND_TEST(scalars, random_expressions_match_long_double) {
    random_source random = {3};
    number *values = random_numbers(&random, SINTER_C128, 3, 4);
    placed memory = place(ctx, SINTER_C128, dense(4), values);
    placed filled = place(ctx, SINTER_C128, dense(1), NULL);
    for (int round = 0; round < 400; ++round) {
        const expression tree =
            random_expression(&random, 1 + round % 4, round % 3, values, memory.view.data);
        double stored[2] = {NAN, 0};
        OK(sinter_scalar_store(ctx, tree.scalar, stored));
        const number got = make_number(stored[0], stored[1]);
        REQUIRE(cabsl(got - tree.value) <= 1e-15 * cabsl(tree.value), "round %d", round);
        number in_kernel;
        OK(sinter_fill(ctx, tree.scalar, &filled.view));
        fetch_raw(&filled, &in_kernel);
        REQUIRE(in_kernel == got, "round %d", round);
    }
    free(values);
}

BACKEND_TEST(scalars, keep_the_callers_grouping) {
    const double values[] = {1e300, 1e299, 1e-300, 1e-299};
    placed memory = place_doubles(ctx, 4, values);
    const double *at = memory.view.data;
    const sinter_scalar beta =
        sinter_mul(sinter_div(sinter_real_at(at), sinter_real_at(at + 1)),
                   sinter_div(sinter_real_at(at + 2), sinter_real_at(at + 3)));
    double stored[2] = {0, 7};
    OK(sinter_scalar_store(ctx, beta, stored));
    cr_assert_eq(stored[0], (values[0] / values[1]) * (values[2] / values[3]));
    cr_assert_eq(stored[1], 7, "a real scalar fills one double");
    REFUSED(sinter_scalar_store(ctx, sinter_neg(sinter_mul(beta, sinter_real(2))), stored),
            "more than 4 scalars");
    OK(sinter_scalar_store(ctx, sinter_div(sinter_complex(1e300, 1e300), sinter_complex(0, 1e300)),
                           stored));
    cr_assert(stored[0] == 1 && stored[1] == -1);
}

BACKEND_TEST(scalars, are_read_when_the_kernel_runs_and_may_be_overwritten) {
    enum { LENGTH = 1 << 20 }; /* many blocks, all of which must read before one writes */
    sinter_tensor x, y;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){LENGTH}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){LENGTH}, &y));
    OK(sinter_fill(ctx, sinter_real(1), &x));
    OK(sinter_fill(ctx, sinter_real(0), &y));
    placed slot = place_doubles(ctx, 1, NULL);
    double *at = slot.view.data, got;
    const sinter_scalar mean = sinter_div(sinter_real_at(at), sinter_real(LENGTH));
    OK(sinter_scalar_store(ctx, sinter_real(LENGTH), at));
    for (int i = 0; i < 10; ++i) /* y doubles each time */
        OK(sinter_axpy_dot(ctx, mean, &x, &y, at));
    OK(sinter_scalar_store(ctx, sinter_neg(mean), at));
    fetch_raw(&slot, &got);
    cr_assert_eq(got, -512);
}
