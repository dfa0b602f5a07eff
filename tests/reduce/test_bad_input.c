/* Bad input gets a message that names the cause, changes nothing and leaves the context usable. */
#include "tests/reference/functors.h"
#include "tests/support/placed.h"

#include <stdio.h>
#include <string.h>

enum { LENGTH = 12 };

typedef struct fixture {
    sinter_context *ctx;
    placed x, y;
    double result[ROW_RESULTS];
} fixture;

static const double counting[LENGTH] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

static fixture set_up(sinter_context *ctx) {
    return (fixture){ctx,
                     place_doubles(ctx, LENGTH, counting),
                     place_doubles(ctx, LENGTH, counting),
                     {-1, -1, -1}};
}

static void assert_untouched_and_usable(fixture *f) {
    cr_assert(f->result[0] == -1 && f->result[1] == -1 && f->result[2] == -1);
    OK(sinter_dot(f->ctx, &f->x.view, &f->y.view, f->result));
    if (strcmp(sinter_context_device(f->ctx), "check") == 0) {
        cr_assert_eq(f->result[0], -1);
        return;
    }
    cr_assert_eq(f->result[0], 650);
    double x[LENGTH], y[LENGTH];
    fetch_raw(&f->x, x);
    fetch_raw(&f->y, y);
    for (int i = 0; i < LENGTH; ++i)
        cr_assert(x[i] == counting[i] && y[i] == counting[i]);
}

/* A copy of a view with one change. */
#define CHANGED(view, change) (altered = (view), altered.change, &altered)

VALIDATION_TEST(bad_input, mismatched_or_malformed_vectors) {
    fixture f = set_up(ctx);
    sinter_tensor *x = &f.x.view, *y = &f.y.view, altered;
    REFUSED(sinter_dot(ctx, CHANGED(*x, shape[0] = 10), y, f.result),
            "sinter_dot: x is [10] but y is [12]");
    REFUSED(sinter_xmy_sqnorm(ctx, CHANGED(*x, dtype = SINTER_F32), y, f.result),
            "x is F32 but y is F64");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, dtype = SINTER_I32), f.result),
            "x is I32, but must be F16, BF16, F32, F64, C64 or C128");
    REFUSED(sinter_sqnorm(ctx, &(sinter_tensor){0}, f.result), "x has dtype 0");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, rank = -1), f.result), "x has rank -1");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, shape[0] = -2), f.result), "negative extent -2");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, shape[0] = INT64_MAX), f.result), "x is too large");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, strides[0] = INT64_MIN), f.result),
            "its stride on axis 0");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, strides[0] = -(INT64_C(1) << 54)), f.result),
            "outside the address space");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, data = (char *)x->data + 4), f.result),
            "not aligned to 8 bytes");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, shape[0] = 1000), f.result),
            "x leaves its buffer: it spans bytes 256 to 8256 of 608");
    REFUSED(sinter_sqnorm(ctx, CHANGED(*x, strides[0] = -3), f.result), "it spans bytes -8 to 264");
    sinter_tensor wide = sinter_matrix(x->data, SINTER_F64, 3, 4, 4, 1),
                  tall = sinter_matrix(y->data, SINTER_F64, 4, 3, 3, 1);
    REFUSED(sinter_xmy_sqnorm(ctx, &wide, &tall, f.result), "x is [3, 4] but y is [4, 3]");
    REFUSED(sinter_xmy_sqnorm(ctx, &wide, y, f.result), "x is [3, 4] but y is [12]");
    REFUSED(sinter_heavy_quark_residual(ctx, 5, x, y, f.result),
            "site is 5, which does not divide the 12 elements");
    REFUSED(sinter_heavy_quark_residual(ctx, 0, x, y, f.result), "site is 0");
    REFUSED(sinter_axpy(ctx, sinter_complex(1, 0), x, y), "a is complex but x is F64");
    REFUSED(sinter_axpby(ctx, sinter_real(1), sinter_complex(0, 0), x, y),
            "sinter_axpby: b is complex");
    assert_untouched_and_usable(&f);
}

VALIDATION_TEST(bad_input, overlap) {
    fixture f = set_up(ctx);
    sinter_tensor *x = &f.x.view, *y = &f.y.view, altered;
    const sinter_scalar two = sinter_real(2);
    sinter_tensor head = sinter_vector(y->data, SINTER_F64, 8),
                  tail = sinter_vector((double *)y->data + 4, SINTER_F64, 8);
    REFUSED(sinter_axpy(ctx, two, &head, &tail), "sinter_axpy: y is written, but overlaps x");
    REFUSED(sinter_axpy_sqnorm(ctx, two, &head, &tail, f.result), "y is written, but overlaps x");
    REFUSED(sinter_cg_update(ctx, two, x, x, y, y, f.result), "x is written, but overlaps r");
    REFUSED(sinter_scale(ctx, two, CHANGED(*y, strides[0] = 0)), "x is written, but has stride 0");
    REFUSED(sinter_axpy(ctx, sinter_real_at(tail.data), x, y),
            "y is written, but overlaps the scalar a");
    REFUSED(sinter_xmy_sqnorm(ctx, x, y, tail.data), "result overlaps y");
    assert_untouched_and_usable(&f);
}

VALIDATION_TEST(bad_input, every_call_names_itself) {
    FOR_EACH_FUNCTOR(row) {
        char message[64];
        sinter_tensor vectors[ROW_VECTORS] = {0};
        const sinter_scalar scalars[ROW_SCALARS] = {0};
        double result[ROW_RESULTS];
        const size_t variant = strstr(row->name, "masked_") ? strlen("masked_") : 0;
        snprintf(message, sizeof message, "sinter_%s: ", row->name + variant);
        REFUSED(row->call(ctx, 1, scalars, vectors, result), message);
        REFUSED(row->call(NULL, 1, scalars, vectors, result), "ctx is NULL");
    }
}

BACKEND_TEST(bad_input, null_pointers) {
    fixture f = set_up(ctx);
    sinter_tensor *x = &f.x.view, *y = &f.y.view, altered;
    double *volatile nowhere = NULL; /* hidden from the compiler, which would warn */
    REFUSED(sinter_xmy_sqnorm(ctx, NULL, y, f.result), "x is NULL");
    REFUSED(sinter_xmy_sqnorm(ctx, CHANGED(*x, data = NULL), y, f.result), "x points to NULL");
    REFUSED(sinter_xmy_sqnorm(ctx, x, y, nowhere), "result is NULL");
    REFUSED(sinter_axpy(ctx, sinter_real_at(NULL), x, y), "a points to NULL");
    assert_untouched_and_usable(&f);
}

Test(cpu_bad_input, check_needs_no_data) {
    sinter_context *ctx = open_backend("check");
    sinter_tensor x = sinter_vector(NULL, SINTER_C64, INT64_C(1) << 40), y = x;
    double *volatile nowhere = NULL;
    OK(sinter_axpy_sqnorm(ctx, sinter_complex_at(nowhere), &x, &y, nowhere));
    OK(sinter_upload(ctx, NULL, &x));
    --y.shape[0];
    REFUSED(sinter_axpy_sqnorm(ctx, sinter_real(1), &x, &y, nowhere), "but y is [1099511627775]");
    sinter_context_destroy(ctx);
}

GPU_TEST(bad_input, host_pointers) {
    fixture f = set_up(ctx);
    double host[LENGTH] = {0};
    sinter_tensor on_host = sinter_vector(host, SINTER_F64, LENGTH);
    REFUSED(sinter_xmy_sqnorm(ctx, &on_host, &f.y.view, f.result), "x is in host memory");
    REFUSED(sinter_axpy(ctx, sinter_real_at(host), &f.x.view, &f.y.view), "a is in host memory");
    REFUSED(sinter_upload(ctx, counting, &on_host), "tensor is in host memory");
    assert_untouched_and_usable(&f);
}
