/* The ways to a vector's elements: pointers, copies, XBraid's buffers and printing. */
#include "bindings/sundials/vector.h"

#include <float.h>
#include <stdio.h>

/* ---- Pointers. There is no mirror on the host, which could go stale. ---- */

static sunrealtype *get_host_pointer(N_Vector v) {
    return family_of(v)->is_on_gpu ? NULL : N_VGetTensor_Sinter(v)->data;
}

static sunrealtype *get_device_pointer(N_Vector v) {
    return family_of(v)->is_on_gpu ? N_VGetTensor_Sinter(v)->data : NULL;
}

static sinter_status point_at(N_Vector v, sunrealtype *data, bool is_on_gpu) {
    if (is_on_gpu != family_of(v)->is_on_gpu)
        return REFUSE("the vector is on %s, so it takes no %s pointer",
                      sinter_context_device(family_of(v)->ctx), is_on_gpu ? "device" : "host");
    N_VGetTensor_Sinter(v)->data = data;
    return SINTER_OK;
}

static void set_host_pointer(sunrealtype *data, N_Vector v) {
    if (conclude(v, "N_VSetArrayPointer", point_at(v, data, false)) != FLAG_SUCCESS)
        N_VGetTensor_Sinter(v)->data = NULL; /* so that no later call uses the old array */
}

#if SINTER_SUNDIALS_SETS_DEVICE_POINTERS
static void set_device_pointer(sunrealtype *data, N_Vector v) {
    if (conclude(v, "N_VSetDeviceArrayPointer", point_at(v, data, true)) != FLAG_SUCCESS)
        N_VGetTensor_Sinter(v)->data = NULL;
}
#endif

sinter_status N_VSetDeviceArrayPointer_Sinter(sunrealtype *data, N_Vector v) {
    TRY(check_vector(__func__, "v", v));
    return attribute(__func__, point_at(v, data, true));
}

/* ---- Copies ---- */

sinter_status N_VCopyFromHost_Sinter(N_Vector v, const sunrealtype *host) {
    TRY(check_vector(__func__, "v", v));
    return attribute(__func__, sinter_upload(family_of(v)->ctx, host, N_VGetTensor_Sinter(v)));
}

sinter_status N_VCopyToHost_Sinter(N_Vector v, sunrealtype *host) {
    TRY(check_vector(__func__, "v", v));
    return attribute(__func__, sinter_download(family_of(v)->ctx, N_VGetTensor_Sinter(v), host));
}

static int get_buffer_size(N_Vector v, sunindextype *bytes) {
    const sunindextype length = family_of(v)->local_length;
    if (!__builtin_mul_overflow(length, sizeof(sunrealtype), bytes))
        return FLAG_SUCCESS;
    return conclude(
        v, "N_VBufSize",
        REFUSE("the bytes of %lld elements overflow a sunindextype", (long long)length));
}

static int pack(N_Vector v, void *buffer) {
    family *kin = family_of(v);
    return conclude(v, "N_VBufPack", sinter_download(kin->ctx, awaited_operand(kin, v), buffer));
}

static int unpack(N_Vector v, void *buffer) {
    return conclude(v, "N_VBufUnpack",
                    sinter_upload(family_of(v)->ctx, buffer, N_VGetTensor_Sinter(v)));
}

/* ---- Printing ---- */

/* One element on a line, with the digits to read it back. */
static sinter_status write_elements(N_Vector v, FILE *file) {
    enum {
        PIECE = 1024,
        DIGITS = SINTER_SUNREAL == SINTER_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG
    };
    family *kin = family_of(v);
    const sinter_tensor *whole = awaited_operand(kin, v);
    sunrealtype values[PIECE];
    for (int64_t first = 0; first < kin->local_length; first += PIECE) {
        const int64_t rest = kin->local_length - first, count = rest < PIECE ? rest : PIECE;
        sunrealtype *data = whole->data ? (sunrealtype *)whole->data + first : NULL;
        const sinter_tensor piece = sinter_vector(data, whole->dtype, count);
        TRY(sinter_download(kin->ctx, &piece, values));
        for (int64_t i = 0; i < count; ++i)
            if (fprintf(file, "%.*g\n", DIGITS, (double)values[i]) < 0)
                return fail(SINTER_IO_ERROR, "the file could not be written");
    }
    return SINTER_OK;
}

static void print_to_file(N_Vector v, FILE *file) {
    conclude(v, "N_VPrintFile", write_elements(v, file));
}

static void print(N_Vector v) {
    conclude(v, "N_VPrint", write_elements(v, stdout));
}

void attach_data_access(N_Vector_Ops ops, bool is_on_gpu) {
    /* Modules that need host arrays refuse a vector without this, but version 6 calls it anyway. */
    if (!is_on_gpu || SUNDIALS_VERSION_MAJOR < 7)
        ops->nvgetarraypointer = get_host_pointer;
    ops->nvgetdevicearraypointer = get_device_pointer;
    ops->nvsetarraypointer = set_host_pointer;
#if SINTER_SUNDIALS_SETS_DEVICE_POINTERS
    ops->nvsetdevicearraypointer = set_device_pointer;
#endif
    ops->nvbufsize = get_buffer_size;
    ops->nvbufpack = pack;
    ops->nvbufunpack = unpack;
    ops->nvprint = print;
    ops->nvprintfile = print_to_file;
}
