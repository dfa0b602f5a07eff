/* The public writer. */
#include "host/io/output_file.h"

#include <sinter/matrix_market.h>

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>

static bool is_single(const sinter_tensor *vector) {
    return vector->dtype == SINTER_F32 || vector->dtype == SINTER_C64;
}

static int count_parts(const sinter_tensor *vector) {
    return vector->dtype == SINTER_C64 || vector->dtype == SINTER_C128 ? 2 : 1;
}

static double load_part(const sinter_tensor *vector, int64_t index, int part) {
    const int64_t at = index * vector->strides[0] * count_parts(vector) + part;
    return is_single(vector) ? ((const float *)vector->data)[at]
                             : ((const double *)vector->data)[at];
}

static sinter_status check_view(const sinter_tensor *vector) {
    if (!vector)
        return REFUSE("vector is NULL");
    if (vector->rank != 1)
        return REFUSE("vector has rank %d, but must be one-dimensional", vector->rank);
    if (!is_single(vector) && vector->dtype != SINTER_F64 && vector->dtype != SINTER_C128)
        return REFUSE("vector is %s, but must be F32, F64, C64 or C128",
                      sinter_dtype_name(vector->dtype));
    const int64_t length = vector->shape[0];
    if (length <= 0)
        return length == 0 ? SINTER_OK : REFUSE("vector has the negative length %" PRId64, length);
    const size_t size = sinter_dtype_size(vector->dtype);
    int64_t span = 0;
    if (__builtin_mul_overflow(length - 1, vector->strides[0], &span) ||
        __builtin_mul_overflow(span, size, &span))
        return REFUSE("vector's length %" PRId64 " and stride %" PRId64 " overflow 64 bits", length,
                      vector->strides[0]);
    if (!vector->data)
        return REFUSE("vector has %" PRId64 " elements, but its data is NULL", length);
    if ((uintptr_t)vector->data % (size / (size_t)count_parts(vector)) != 0)
        return REFUSE("vector's data is not aligned for %s", sinter_dtype_name(vector->dtype));
    return SINTER_OK;
}

static sinter_status check_finite(const sinter_tensor *vector) {
    for (int64_t i = 0; i < vector->shape[0]; i++)
        for (int part = 0; part < count_parts(vector); part++)
            if (!isfinite(load_part(vector, i, part)))
                return REFUSE("element %" PRId64 " of the vector is NaN or Inf, which a Matrix "
                              "Market file cannot hold",
                              i);
    return SINTER_OK;
}

/* Returns the errno of the first write that fails, or 0. Seventeen digits identify any double. */
static int print_vector(FILE *stream, const sinter_tensor *vector) {
    const int parts = count_parts(vector);
    if (fprintf(stream, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " 1\n",
                parts == 2 ? "complex" : "real", vector->shape[0]) < 0)
        return errno;
    for (int64_t i = 0; i < vector->shape[0]; i++)
        for (int part = 0; part < parts; part++)
            if (fprintf(stream, "%.17g%c", load_part(vector, i, part),
                        part + 1 < parts ? ' ' : '\n') < 0)
                return errno;
    return 0;
}

/* uselocale changes this thread's locale alone. */
static int print_in_c_locale(FILE *stream, const sinter_tensor *vector) {
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return errno;
    locale_t callers_locale = uselocale(c_locale);
    const int error = print_vector(stream, vector);
    uselocale(callers_locale);
    freelocale(c_locale);
    return error;
}

static sinter_status write_vector(const char *path, const sinter_tensor *vector) {
    TRY(check_view(vector));
    TRY(check_finite(vector));
    output_file output;
    TRY(output_file_open(path, &output));
    return output_file_finish(&output, print_in_c_locale(output.stream, vector));
}

sinter_status sinter_mtx_write_vector(const char *path, const sinter_tensor *vector) {
    RETURN_SCOPED(write_vector(path, vector));
}

sinter_status sinter_mtx_check_writable(const char *path) {
    RETURN_SCOPED(output_file_check(path));
}
