/* What the caller needs a file to be, and the checks that its header must pass before any entry is
   read. */
#ifndef HOST_IO_DEMAND_H
#define HOST_IO_DEMAND_H

#include "host/io/header.h"

typedef enum mtx_form { MTX_AS_MATRIX, MTX_AS_SQUARE, MTX_AS_VECTOR, MTX_AS_COLUMNS } mtx_form;

typedef struct mtx_demand {
    mtx_form form;
    int64_t length; /* of a column, or SINTER_MTX_ANY_LENGTH */
} mtx_demand;

typedef struct mtx_extents {
    int64_t rows, cols;
} mtx_extents;

/* Of the result. They are the file's, unless its one row stands for a column. */
mtx_extents mtx_result_extents(mtx_demand wanted, int64_t rows, int64_t cols);

sinter_status mtx_check_header(const mtx_source *source, const mtx_header *header,
                               mtx_demand wanted);

#endif
