/* A vector's life, and the ways to its elements. */
#include "tests/sundials/support.h"

#include <stdio.h>
#include <stdlib.h>

static const sunrealtype three[] = {1, -2, 3};

BACKEND_TEST(vector, says_what_it_is) {
    N_Vector v = new_vector(ctx, 3, three);
    cr_assert_eq(N_VGetVectorID(v), SUNDIALS_NVEC_CUSTOM);
    cr_assert(N_VGetLength(v) == 3 && part_length(v) == 3);
    cr_assert_eq(N_VGetContext_Sinter(v), ctx);
    N_Vector serial = new_vector(NULL, 3, three);
    cr_assert(N_VGetCommunicator(v) == N_VGetCommunicator(serial));

    double sum;
    OK(sinter_sum(ctx, N_VGetTensor_Sinter(v), &sum));
    cr_assert_eq(sum, 2);
    void *data = N_VGetTensor_Sinter(v)->data;
    cr_assert_eq(N_VGetArrayPointer(v), is_gpu(ctx) ? NULL : data);
    cr_assert_eq(N_VGetDeviceArrayPointer(v), is_gpu(ctx) ? data : NULL);
    DESTROY(serial, v);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}

BACKEND_TEST(vector, leaves_the_callers_array_alone) {
    N_Vector owner = new_vector(ctx, 3, three);
    sunrealtype *data = N_VGetTensor_Sinter(owner)->data;
    N_Vector made = N_VMake_Sinter(ctx, 3, data, sundials());
    N_Vector borrowers[] = {N_VCloneEmpty(owner), N_VNewEmpty_Sinter(ctx, 3, sundials()),
                            N_VClone(owner)};
    cr_assert(!N_VGetTensor_Sinter(borrowers[0])->data && !N_VGetTensor_Sinter(borrowers[1])->data);
    N_VScale(2, made, made);
    N_VDestroy(made);
    for (int b = 0; b < 3; ++b) {
        if (is_gpu(ctx))
            OK(N_VSetDeviceArrayPointer_Sinter(data, borrowers[b]));
        else
            N_VSetArrayPointer(data, borrowers[b]);
        N_VScale(2, borrowers[b], borrowers[b]);
        N_VDestroy(borrowers[b]);
    }
    cr_assert_eq(N_VL1Norm(owner), 16 * 6);
    N_VDestroy(owner);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0, "the clone has freed its first array");
}

BACKEND_TEST(vector, refuses_a_pointer_of_the_other_side) {
    N_Vector v = new_vector(ctx, 3, three);
    sunrealtype host[3];
    if (is_gpu(ctx)) {
        MAKES_NOTHING(N_VMake_Sinter(ctx, 3, host, sundials()), "N_VMake_Sinter: data: ");
        N_VSetArrayPointer(host, v);
        REFUSED(N_VGetFailure_Sinter(v), "takes no host pointer");
        cr_assert(isnan(N_VL1Norm(v)), "the old array is not used in its place");
    } else {
        REFUSED(N_VSetDeviceArrayPointer_Sinter(host, v), "takes no device pointer");
        cr_assert_eq(N_VL1Norm(v), 6);
    }
    N_VDestroy(v);
}

/* The sanitizers see whether the context went too early, or never. */
BACKEND_TEST(vector, outlives_its_model_and_a_released_context) {
    for (int last = 0; last < 3; ++last) {
        sinter_context *own = open_backend(sinter_context_device(ctx));
        N_Vector first = new_vector(own, 3, three);
        SUNLinearSolver solver =
            SUNLinSol_Sinter(first, SINTER_GMRES, SUN_PREC_NONE, 0, sundials());
        sinter_context_release(own);
        N_Vector all[] = {first, N_VClone(first), N_VCloneEmpty(first)};
        for (int v = 0; v < 3; ++v)
            if (v != last)
                N_VDestroy(all[v]);
        if (last > 0)
            SUNLinSolFree(solver);
        N_Vector late = N_VClone(all[last]);
        N_VDestroy(all[last]);
        N_VConst(2, late);
        cr_assert_eq(N_VL1Norm(late), 6);
        N_VDestroy(late);
        if (last == 0)
            SUNLinSolFree(solver);
    }
}

BACKEND_TEST(vector, packs_and_unpacks) {
    N_Vector v = new_vector(ctx, 3, three), copy = N_VClone(v);
    sunindextype bytes;
    sunrealtype buffer[3];
    SUCCEEDS(N_VBufSize(v, &bytes));
    cr_assert_eq((size_t)bytes, sizeof buffer);
    SUCCEEDS(N_VBufPack(v, buffer));
    cr_assert_arr_eq(buffer, three, sizeof buffer);
    SUCCEEDS(N_VBufUnpack(copy, buffer));
    require_near(copy, v, 0);
    cr_assert_eq(N_VBufPack(v, NULL), BAD_INPUT);
    DESTROY(copy, v);
}

BACKEND_TEST(vector, prints_every_digit) {
    enum { LENGTH = 2500 };
    static sunrealtype values[LENGTH];
    for (int i = 0; i < LENGTH; ++i)
        values[i] = 1 / (sunrealtype)(i + 1);
    N_Vector v = new_vector(ctx, LENGTH, values);
    FILE *file = tmpfile();
    N_VPrintFile(v, file);
    rewind(file);
    char line[64];
    for (int i = 0; i < LENGTH; ++i)
        REQUIRE(fgets(line, sizeof line, file) && (sunrealtype)strtod(line, NULL) == values[i],
                "line %d", i);
    cr_assert_null(fgets(line, sizeof line, file));
    fclose(file);
    N_VDestroy(v);
}

BACKEND_TEST(vector, refuses_bad_arguments) {
    MAKES_NOTHING(N_VNew_Sinter(NULL, 3, sundials()), "N_VNew_Sinter: ctx is NULL");
    MAKES_NOTHING(N_VNew_Sinter(ctx, 3, NULL), "sunctx is NULL");
    MAKES_NOTHING(N_VNewEmpty_Sinter(ctx, -1, sundials()), "local_length is -1");
    MAKES_NOTHING(N_VMake_Sinter(ctx, 3, NULL, sundials()), "data is NULL");
    if (sizeof(sunindextype) == sizeof(int64_t)) {
        cr_assert_null(N_VNew_Sinter(ctx, (sunindextype)(INT64_MAX / 2), sundials()));
        MAKES_NOTHING(N_VNewEmpty_Sinter(ctx, (sunindextype)INT64_MAX, sundials()), "too much");
    }
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);

    N_Vector serial = new_vector(NULL, 3, three);
    MAKES_NOTHING(N_VGetTensor_Sinter(serial), "v is not a Sinter vector");
    MAKES_NOTHING(N_VGetContext_Sinter(NULL), "v is NULL");
    REFUSED(N_VCopyFromHost_Sinter(serial, three), "N_VCopyFromHost_Sinter: v is not");
    REFUSED(N_VGetFailure_Sinter(serial), "not a Sinter vector");
    N_VDestroy(serial);
}
