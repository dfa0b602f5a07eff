#include "tests/support/placed.h"

#include <stdlib.h>
#include <string.h>

VALIDATION_TEST(tensors, are_row_major_and_counted) {
    const int64_t shape[] = {2, 3, 5};
    sinter_tensor a, b, empty;
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 3, shape, &a));
    cr_assert(a.rank == 3 && a.dtype == SINTER_F32 && a.shape[2] == 5);
    cr_assert(a.strides[0] == 15 && a.strides[1] == 5 && a.strides[2] == 1);
    OK(sinter_tensor_alloc(ctx, SINTER_C128, 0, NULL, &b));
    OK(sinter_tensor_alloc(ctx, SINTER_I8, 2, (int64_t[]){4, 0}, &empty));
    cr_assert_eq(usage_of(ctx).bytes_in_use, 136);
    OK(sinter_tensor_free(ctx, &a));
    OK(sinter_tensor_free(ctx, &empty));
    cr_assert_null(a.data);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 16);
    cr_assert_eq(usage_of(ctx).peak_bytes, 136);
    cr_assert_lt(usage_of(ctx).scratch_bytes, 1 << 20);
    REFUSED(sinter_get_memory_usage(ctx, &(sinter_memory_usage){0}), "SINTER_MEMORY_USAGE_INIT");
}

VALIDATION_TEST(tensors, are_freed_once_by_their_own_context) {
    sinter_tensor a;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){8}, &a));
    sinter_tensor copy = a, inside = sinter_vector((double *)a.data + 1, SINTER_F64, 1);
    sinter_context *other = open_backend("cpu");
    REFUSED(sinter_tensor_free(other, &a), "not allocated by this context");
    sinter_context_destroy(other);
    REFUSED(sinter_tensor_free(ctx, &inside), "not allocated by this context");
    REFUSED(sinter_tensor_free(ctx, NULL), "tensor is NULL");
    OK(sinter_tensor_free(ctx, &a));
    REFUSED(sinter_tensor_free(ctx, &a), "freed already");
    REFUSED(sinter_tensor_free(ctx, &copy), "freed already");
}

VALIDATION_TEST(tensors, refuse_bad_shapes_and_sizes) {
    sinter_tensor a = {0};
    const int64_t huge[] = {INT64_C(1) << 40, INT64_C(1) << 40};
    REFUSED(sinter_tensor_alloc(ctx, SINTER_F32, 1, &(int64_t){-3}, &a),
            "negative extent -3 on axis 0");
    REFUSED(sinter_tensor_alloc(ctx, SINTER_F32, 33, huge, &a), "rank 33");
    REFUSED(sinter_tensor_alloc(ctx, SINTER_F32, 1, NULL, &a), "shape is NULL");
    REFUSED(sinter_tensor_alloc(ctx, (sinter_dtype)0, 1, huge, &a), "no element type");
    REFUSED(sinter_tensor_alloc(ctx, SINTER_F32, 2, huge, &a), "too large");
    assert_refusal(sinter_tensor_alloc(ctx, SINTER_U8, 1, &(int64_t){INT64_C(1) << 60}, &a),
                   SINTER_OUT_OF_MEMORY, "1152921504606846976 bytes", "a huge tensor");
    cr_assert_null(a.data);
    cr_assert_eq(usage_of(ctx).peak_bytes, 0);
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, &(int64_t){3}, &a));
}

static void assert_round_trip(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                              arrangement where) {
    placed data = place_raw(ctx, dtype, where, NULL);
    const size_t bytes = (size_t)data.count * sinter_dtype_size(dtype);
    unsigned char *sent = must_allocate((int64_t)bytes, 1), *got = must_allocate((int64_t)bytes, 1);
    for (size_t i = 0; i < bytes; ++i)
        sent[i] = (unsigned char)random_bits(random);
    OK(sinter_upload(ctx, sent, &data.view));
    fetch_raw(&data, got);
    cr_assert(memcmp(sent, got, bytes) == 0);
    memset(got, 0, bytes);
    OK(sinter_download(ctx, &data.view, got));
    cr_assert(memcmp(sent, got, bytes) == 0 && got[bytes] == 0);
    free(sent);
    free(got);
    discard(&data);
}

BACKEND_TEST(tensors, upload_and_download_any_view) {
    random_source random = {11};
    for (int round = 0; round < 140; ++round) {
        int64_t shape[5];
        const int rank = (int)random_below(&random, 6);
        for (int axis = 0; axis < rank; ++axis)
            shape[axis] = random_below(&random, 9);
        assert_round_trip(ctx, &random, (sinter_dtype)(1 + round % SINTER_C128),
                          scattered(&random, rank, shape));
    }
    assert_round_trip(ctx, &random, SINTER_C128,
                      spaced(300000, -1, 1)); /* past the staging buffer */
}

BACKEND_TEST(tensors, a_broadcast_view_downloads_but_refuses_an_upload) {
    placed data = place_doubles(ctx, 2, (double[]){4, 5});
    sinter_tensor repeated = sinter_matrix(data.view.data, SINTER_F64, 2, 2, 0, 1);
    double host[4];
    OK(sinter_download(ctx, &repeated, host));
    cr_assert(host[0] == 4 && host[1] == 5 && host[2] == 4 && host[3] == 5);
    REFUSED(sinter_upload(ctx, host, &repeated), "stride 0 on axis 0");
    REFUSED(sinter_upload(ctx, NULL, &data.view), "sinter_upload: host is NULL");
    REFUSED(sinter_download(ctx, NULL, host), "sinter_download: tensor is NULL");
    REFUSED(sinter_download(ctx, &data.view, data.view.data),
            is_gpu(ctx) ? "must be in host memory" : "overlaps");
}
