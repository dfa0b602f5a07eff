/* Matrix Market files, to and from host memory. These calls need no context, ignore the process's
   locale, and return when the file is done. The readers unpack gzip data. docs/matrix-market.md
   lists the forms and the limits.

   Errors: SINTER_IO_ERROR if the system fails to open, read or write; SINTER_BAD_FILE, as
   "path:line: cause", for wrong content; SINTER_OUT_OF_MEMORY for more than the machine
   can hold. */
#ifndef SINTER_MATRIX_MARKET_H
#define SINTER_MATRIX_MARKET_H

#include <sinter/sparse.h>

typedef enum sinter_mtx_shape {
    SINTER_MTX_ANY_SHAPE = 0,
    SINTER_MTX_SQUARE = 1 /* any other shape is SINTER_BAD_FILE */
} sinter_mtx_shape;

#define SINTER_MTX_ANY_LENGTH (-1)

/* Reads a matrix into new host arrays; `arrays` starts as SINTER_CSR_ARRAYS_INIT. The path "-" is
   standard input. Values are C128 for a complex file, else F64. Indices are I32 if the extents and
   the entry count fit, else I64. Both triangles are filled in, each row's columns rise, and
   repeated entries are summed in the file's order. */
SINTER_API sinter_status sinter_mtx_read_matrix(const char *path, sinter_mtx_shape shape,
                                                sinter_csr_arrays *arrays);

/* Frees what sinter_mtx_read_matrix gave, and resets `arrays`. Accepts NULL and reset arrays. */
SINTER_API void sinter_mtx_free_matrix(sinter_csr_arrays *arrays);

/* Reads an n x 1 or 1 x n array or coordinate file into a new, dense host vector of F64 or C128.
   Unless `length` is SINTER_MTX_ANY_LENGTH, another n is SINTER_BAD_FILE. */
SINTER_API sinter_status sinter_mtx_read_vector(const char *path, int64_t length,
                                                sinter_tensor *vector);

/* Reads an n x k file, with k >= 1, into a new host tensor of F64 or C128 with the shape {n, k} and
   the strides {1, n}. `length` is as above. A 1 x n file is one column if `length` is n. */
SINTER_API sinter_status sinter_mtx_read_columns(const char *path, int64_t length,
                                                 sinter_tensor *columns);

/* Frees what sinter_mtx_read_vector or sinter_mtx_read_columns gave, and sets vector->data to NULL.
   Accepts NULL for either. */
SINTER_API void sinter_mtx_free_vector(sinter_tensor *vector);

/* Writes a one-dimensional view of host memory (F32, F64, C64 or C128) as an n x 1 array that reads
   back with the same bits. Refuses NaN and Inf. An existing file is replaced only once the new one
   is complete. Devices and pipes are written in place, and "-" is standard output. */
SINTER_API sinter_status sinter_mtx_write_vector(const char *path, const sinter_tensor *vector);

/* The same for a view of rank 1 or 2, as an n x k array with k >= 1. Unless `comment` is NULL, each
   of its lines follows the banner, behind "% ". */
SINTER_API sinter_status sinter_mtx_write_columns(const char *path, const sinter_tensor *columns,
                                                  const char *comment);

/* Fails as those two would on opening `path`, and leaves it as it was. Call it before
   long work. */
SINTER_API sinter_status sinter_mtx_check_writable(const char *path);

#endif
