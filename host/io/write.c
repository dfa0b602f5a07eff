/* The public writers. */
#include "host/core/view.h"
#include "host/io/output_file.h"

#include <sinter/matrix_market.h>

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static int count_parts(const sinter_tensor *tensor) {
    return dtype_is_complex(tensor->dtype) ? 2 : 1;
}

static int64_t count_columns(const sinter_tensor *tensor) {
    return tensor->rank == 2 ? tensor->shape[1] : 1;
}

/* `index` runs down each column in turn, as the file does. */
static double load_part(const sinter_tensor *tensor, int64_t index, int part) {
    const int64_t row = index % tensor->shape[0], col = index / tensor->shape[0];
    const int64_t element = row * tensor->strides[0] + (col > 0 ? col * tensor->strides[1] : 0);
    const int64_t at = element * count_parts(tensor) + part;
    return tensor->dtype == SINTER_F32 || tensor->dtype == SINTER_C64
               ? ((const float *)tensor->data)[at]
               : ((const double *)tensor->data)[at];
}

static sinter_status check_data(const view *values) {
    const sinter_tensor *tensor = values->tensor;
    if (values->count == 0)
        return SINTER_OK;
    if (!tensor->data)
        return REFUSE("%s has %" PRId64 " elements, but its data is NULL", values->name,
                      values->count);
    if ((uintptr_t)tensor->data % (size_t)(values->element_bytes / count_parts(tensor)) != 0)
        return REFUSE("the data of %s is not aligned for %s", values->name,
                      sinter_dtype_name(tensor->dtype));
    return SINTER_OK;
}

static sinter_status refuse_element(const sinter_tensor *tensor, int64_t index) {
    char column[32] = "the vector";
    if (tensor->rank == 2)
        snprintf(column, sizeof column, "column %" PRId64, index / tensor->shape[0]);
    return REFUSE("element %" PRId64 " of %s is NaN or Inf, which a Matrix Market file cannot hold",
                  index % tensor->shape[0], column);
}

static sinter_status check_finite(const view *values) {
    for (int64_t i = 0; i < values->count; i++)
        for (int part = 0; part < count_parts(values->tensor); part++)
            if (!isfinite(load_part(values->tensor, i, part)))
                return refuse_element(values->tensor, i);
    return SINTER_OK;
}

/* A bare CR ends a line too, since other readers would take what follows it for data. */
static bool print_comment(FILE *stream, const char *text) {
    while (text && *text) {
        const size_t length = strcspn(text, "\r\n");
        if (fputs("% ", stream) < 0 || fwrite(text, 1, length, stream) != length ||
            fputc('\n', stream) < 0)
            return false;
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return true;
}

/* Returns the errno of the first write that fails, or 0. Seventeen digits identify any double. */
static int print_array(FILE *stream, const view *values, const char *comment) {
    const sinter_tensor *tensor = values->tensor;
    const int parts = count_parts(tensor);
    const char *field = parts == 2 ? "complex" : "real";
    if (fprintf(stream, "%%%%MatrixMarket matrix array %s general\n", field) < 0 ||
        !print_comment(stream, comment) ||
        fprintf(stream, "%" PRId64 " %" PRId64 "\n", tensor->shape[0], count_columns(tensor)) < 0)
        return errno;
    for (int64_t i = 0; i < values->count; i++)
        for (int part = 0; part < parts; part++)
            if (fprintf(stream, "%.17g%c", load_part(tensor, i, part),
                        part + 1 < parts ? ' ' : '\n') < 0)
                return errno;
    return 0;
}

/* uselocale changes this thread's locale alone. */
static int print_in_c_locale(FILE *stream, const view *values, const char *comment) {
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return errno;
    locale_t callers_locale = uselocale(c_locale);
    const int error = print_array(stream, values, comment);
    uselocale(callers_locale);
    freelocale(c_locale);
    return error;
}

static sinter_status write_array(const char *path, const char *name, const sinter_tensor *tensor,
                                 const char *comment) {
    view values;
    TRY(view_measure(name, tensor, &values));
    TRY(type_check(name, tensor->dtype, TYPES_FROM(SINTER_F32)));
    TRY(check_data(&values));
    TRY(check_finite(&values));
    output_file output;
    TRY(output_file_open(path, &output));
    return output_file_finish(&output, print_in_c_locale(output.stream, &values, comment));
}

static sinter_status write_vector(const char *path, const sinter_tensor *vector) {
    if (!vector)
        return REFUSE("vector is NULL");
    if (vector->rank != 1)
        return REFUSE("vector has rank %d, but must be one-dimensional", vector->rank);
    return write_array(path, "vector", vector, NULL);
}

static sinter_status write_columns(const char *path, const sinter_tensor *columns,
                                   const char *comment) {
    if (!columns)
        return REFUSE("columns is NULL");
    if (columns->rank != 1 && columns->rank != 2)
        return REFUSE("columns has rank %d, but must have rank 1 or 2", columns->rank);
    if (count_columns(columns) == 0)
        return REFUSE("columns has the extent 0 on axis 1, but a column is needed");
    return write_array(path, "columns", columns, comment);
}

sinter_status sinter_mtx_write_vector(const char *path, const sinter_tensor *vector) {
    RETURN_SCOPED(write_vector(path, vector));
}

sinter_status sinter_mtx_write_columns(const char *path, const sinter_tensor *columns,
                                       const char *comment) {
    RETURN_SCOPED(write_columns(path, columns, comment));
}

sinter_status sinter_mtx_check_writable(const char *path) {
    RETURN_SCOPED(output_file_check(path));
}
