/* Matrix Market files: a refusal names a line, a matrix is well-formed and holds the file's
   numbers, and the readers agree. The input is the file. */
#include "host/common/indices.h"
#include "tests/fuzz/invariants.h"
#include "tests/fuzz/plain_mtx.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if SINTER_HAS_ZLIB
#include <zlib.h>
#endif

/* A few bytes may claim this many empty rows or zeros, which are valid but would slow the search.
   Past the second figure, a short file is refused. */
enum { SLOW_CLAIM = 1 << 12, REFUSED_CLAIM = 1 << 25 };

typedef struct memory_file {
    int descriptor;
    char path[32];
    int64_t lines;
} memory_file;

static memory_file open_memory_file(const uint8_t *data, size_t size) {
    memory_file file = {.descriptor = memfd_create("input.mtx", MFD_CLOEXEC), .lines = 1};
    INVARIANT(file.descriptor >= 0 && write(file.descriptor, data, size) == (ssize_t)size);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    for (size_t i = 0; i + 1 < size; ++i)
        file.lines += data[i] == '\n';
    return file;
}

/* "path:line: cause", with no byte of the file that could upset a terminal. */
static void check_refusal(sinter_status status, const memory_file *file) {
    INVARIANT(status == SINTER_BAD_FILE || status == SINTER_OUT_OF_MEMORY);
    const char *path = strstr(sinter_last_error(), file->path);
    INVARIANT(path && path[strlen(file->path)] == ':');
    char *cause = NULL;
    const int64_t line = strtoll(path + strlen(file->path) + 1, &cause, 10);
    INVARIANT(line >= 1 && line <= file->lines && strncmp(cause, ": ", 2) == 0 && cause[2]);
    for (; *cause; ++cause)
        INVARIANT(*cause >= ' ' && *cause <= '~');
}

static int64_t row_start(const sinter_csr_arrays *a, int64_t row) {
    return index_at(a, a->row_offsets, row);
}

static number value_at(sinter_dtype dtype, const void *values, int64_t index) {
    return load_number(dtype, (const char *)values + (size_t)index * sinter_dtype_size(dtype));
}

static void check_is_well_formed(const sinter_csr_arrays *a) {
    INVARIANT(a->index_dtype == (a->cols > INT32_MAX ? SINTER_I64 : SINTER_I32));
    INVARIANT(a->rows >= 0 && a->cols >= 0);
    INVARIANT(row_start(a, 0) == 0 && row_start(a, a->rows) == a->entries);
    for (int64_t row = 0; row < a->rows; ++row) {
        INVARIANT(row_start(a, row) <= row_start(a, row + 1));
        for (int64_t k = row_start(a, row), previous = -1; k < row_start(a, row + 1); ++k) {
            const int64_t col = index_at(a, a->columns, k);
            const number value = value_at(a->dtype, a->values, k);
            INVARIANT(col > previous && col < a->cols);
            INVARIANT(isfinite(creal(value)) && isfinite(cimag(value)));
            previous = col;
        }
    }
}

static int64_t place_of(const sinter_csr_arrays *a, const plain_entry *entry) {
    INVARIANT(entry->row >= 0 && entry->row < a->rows);
    int64_t k = row_start(a, entry->row);
    while (k < row_start(a, entry->row + 1) && index_at(a, a->columns, k) != entry->col)
        ++k;
    INVARIANT(k < row_start(a, entry->row + 1));
    return k;
}

static void check_holds_the_numbers(const sinter_csr_arrays *a, const plain_mtx *plain) {
    INVARIANT(a->dtype == (plain->is_complex ? SINTER_C128 : SINTER_F64));
    INVARIANT(a->rows == plain->rows && a->cols == plain->cols);
    struct {
        number sum;
        int terms;
    } *expected = must_allocate(a->entries, sizeof *expected);
    for (const plain_entry *entry = plain->entries; entry < plain->entries + plain->count;
         ++entry) {
        const int64_t k = place_of(a, entry);
        expected[k].sum += entry->value;
        ++expected[k].terms;
    }
    for (int64_t k = 0; k < a->entries; ++k)
        INVARIANT(expected[k].terms > 0 && expected[k].sum == value_at(a->dtype, a->values, k));
    free(expected);
}

/* In the rest, `a` is NULL if the file was refused as a matrix of any shape. */
static void check_as_square(const memory_file *file, const sinter_csr_arrays *a) {
    sinter_csr_arrays square = SINTER_CSR_ARRAYS_INIT;
    const sinter_status status =
        ATTEMPT(sinter_mtx_read_matrix, file->path, SINTER_MTX_SQUARE, &square);
    INVARIANT((status == SINTER_OK) == (a && a->rows == a->cols));
    if (status != SINTER_OK)
        check_refusal(status, file);
    sinter_mtx_free_matrix(&square);
}

static bool is_slow(double claim) {
    return claim >= SLOW_CLAIM && claim <= REFUSED_CLAIM;
}

/* `dense` has `a`'s element (i, j) at i * row_step + j * col_step. */
static void check_same_elements(const sinter_csr_arrays *a, const sinter_tensor *dense,
                                int64_t row_step, int64_t col_step) {
    INVARIANT(dense->dtype == a->dtype);
    for (int64_t row = 0; row < a->rows; ++row)
        for (int64_t col = 0, k = row_start(a, row); col < a->cols; ++col) {
            const bool is_stored = k < row_start(a, row + 1) && index_at(a, a->columns, k) == col;
            INVARIANT(value_at(a->dtype, dense->data, row * row_step + col * col_step) ==
                      (is_stored ? value_at(a->dtype, a->values, k++) : 0));
        }
}

/* As a vector for rank 1, and as columns for rank 2. */
static void check_as_dense(const memory_file *file, int rank, int64_t length,
                           const sinter_csr_arrays *a) {
    sinter_tensor dense = {0};
    const sinter_status status = rank == 1
                                     ? ATTEMPT(sinter_mtx_read_vector, file->path, length, &dense)
                                     : ATTEMPT(sinter_mtx_read_columns, file->path, length, &dense);
    const bool is_row = a && a->rows == 1 && (rank == 1 || a->cols == length);
    const int64_t n = !a ? 0 : is_row ? a->cols : a->rows, k = !a ? 0 : is_row ? 1 : a->cols;
    if (k == 0 || (rank == 1 && k > 1) || (length != SINTER_MTX_ANY_LENGTH && length != n) ||
        fmax((double)n, 1) * (double)k > REFUSED_CLAIM) {
        check_refusal(status, file);
        INVARIANT(!dense.data);
        return;
    }
    INVARIANT(status == SINTER_OK && dense.rank == rank);
    INVARIANT(dense.shape[0] == n && dense.strides[0] == 1);
    INVARIANT(rank == 1 || (dense.shape[1] == k && dense.strides[1] == n));
    check_same_elements(a, &dense, 1, is_row ? 1 : n);
    sinter_mtx_free_vector(&dense);
}

static void check_file(const memory_file *file, const plain_mtx *plain) {
    enum { DEMANDED_LENGTH = 3 };
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    const sinter_status status =
        ATTEMPT(sinter_mtx_read_matrix, file->path, SINTER_MTX_ANY_SHAPE, &a);
    if (status == SINTER_OK) {
        check_is_well_formed(&a);
        check_holds_the_numbers(&a, plain);
    } else {
        check_refusal(status, file);
        INVARIANT(!a.row_offsets && !a.columns && !a.values && a.rows == 0);
    }
    const sinter_csr_arrays *accepted = status == SINTER_OK ? &a : NULL;
    check_as_square(file, accepted);
    const double elements = fmax((double)plain->rows, 1) * (double)plain->cols;
    for (int rank = 1; rank <= 2 && !is_slow(elements); ++rank) {
        check_as_dense(file, rank, SINTER_MTX_ANY_LENGTH, accepted);
        check_as_dense(file, rank, DEMANDED_LENGTH, accepted);
    }
    sinter_mtx_free_matrix(&a);
}

/* Lines that gzip data holds are not counted, so a refusal may name any. */
static plain_mtx read_plainly(const uint8_t *data, size_t size, memory_file *file) {
    if (size < 2 || memcmp(data, "\x1F\x8B", 2) != 0)
        return plain_mtx_read(data, size);
    file->lines = INT64_MAX;
    enum { MOST_EXPANSION = 1032 }; /* of deflate */
    uint8_t *text = must_allocate((int64_t)size, MOST_EXPANSION);
    size_t length = 0;
#if SINTER_HAS_ZLIB
    gzFile packed = gzopen(file->path, "r");
    INVARIANT(packed);
    for (int byte; (byte = gzgetc(packed)) >= 0;)
        text[length++] = (uint8_t)byte;
    gzclose(packed);
#endif
    const plain_mtx plain = plain_mtx_read(text, length);
    free(text);
    return plain;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    memory_file file = open_memory_file(data, size);
    const plain_mtx plain = read_plainly(data, size, &file);
    if (!is_slow((double)plain.rows))
        check_file(&file, &plain);
    close(file.descriptor);
    free(plain.entries);
    return 0;
}
