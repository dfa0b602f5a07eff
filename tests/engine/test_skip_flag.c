/* The flag that makes a launch do nothing. It has no public call, so this program links the
   library's objects. */
#include "host/reduce/block.h"
#include "host/reduce/fused.h"
#include "reductions/builtin/builtin.h"
#include "tests/support/placed.h"

enum { LENGTH = 6000 };

typedef struct fixture {
    sinter_context *ctx;
    placed x, y;
    const int *skip;
    double result[3];
} fixture;

static sinter_status fused(fixture *f, const sinter_functor *functor, int64_t site) {
    const sinter_tensor *const vectors[] = {&f->x.view, &f->y.view};
    const sinter_scalar one = sinter_real(1);
    const fused_call call = {functor, site, &one, vectors, f->result, .skip = f->skip};
    RETURN_CALL(f->ctx, fused_run(f->ctx, &call));
}

static sinter_status block(fixture *f, bool updates) {
    const block_call call = {1, 1, &f->x.view, &f->y.view, 1, .skip = f->skip};
    RETURN_CALL(f->ctx, updates ? block_axpy(f->ctx, &call, sinter_real(1), &(double){1})
                                : block_dot(f->ctx, &call, f->result));
}

BACKEND_TEST(skip_flag, stops_every_kind_of_kernel) {
    placed flags = place_raw(ctx, SINTER_I32, dense(2), (int[]){1, 0});
    for (int64_t stride = 1; stride <= 2; ++stride) {
        fixture f = {ctx,
                     place(ctx, SINTER_F64, spaced(LENGTH, stride, 0), NULL),
                     place(ctx, SINTER_F64, spaced(LENGTH, stride, 0), NULL),
                     flags.view.data,
                     {-1}};
        OK(sinter_fill(ctx, sinter_real(1), &f.x.view));
        OK(sinter_fill(ctx, sinter_real(1), &f.y.view));
        for (int runs = 0; runs <= 1; ++runs, ++f.skip) {
            OK(fused(&f, &functor_heavy_quark_residual, 12));
            cr_assert_eq(f.result[0], runs ? LENGTH : -1);
            OK(fused(&f, &functor_axpy_sqnorm, 1));
            cr_assert_eq(f.result[0], runs ? 4 * LENGTH : -1);
            OK(block(&f, true));
            OK(block(&f, false));
            cr_assert_eq(f.result[0], runs ? 3 * LENGTH : -1);
        }
    }
}
