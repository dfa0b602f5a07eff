/* Tensors of integers or floats between guards, and the values and layouts to try them with. */
#ifndef TESTS_SUPPORT_OPERAND_H
#define TESTS_SUPPORT_OPERAND_H

#include "tests/reference/quantized.h"
#include "tests/support/layouts.h"

#define ONE_OF(random, array) (array)[random_below(random, COUNT_OF(array))]

typedef struct operand {
    placed at;
    double *values; /* dense and row-major; NULL if there is no such operand */
} operand;

/* Takes over `values`, and changes them to what the tensor holds: its type may round them, and its
   layout repeat them. */
operand operand_of(sinter_context *ctx, sinter_dtype dtype, arrangement where, double *values);
/* NULL if there is no such operand. */
const sinter_tensor *view_of(const operand *x);
void operand_free(operand *x);

/* Room for a value of each element. The caller frees these three. */
double *values_for(const arrangement *where);
double *uniform_values(random_source *random, sinter_dtype dtype, const arrangement *where);
void *elements_of(sinter_dtype dtype, int64_t count, const double *values);

/* Compare bits and guards, and then discard `got`. */
void require_elements(placed *got, const void *wanted, const char *about);
void require_values(placed *got, const double *wanted, const char *about);

bool one_in(random_source *random, int64_t odds);
double integer_between(random_source *random, double low, double high);
/* In [low, 2 low), and an F32. */
double float_above(random_source *random, double low);
/* An I32 of any magnitude, often at or beside a limit. */
double wild_integer(random_source *random);
/* Finite and positive, down to the subnormals. */
double wild_scale(random_source *random);
/* Zero, negative, infinite or NaN. */
double bad_scale(random_source *random);

/* Lines along the axis `inner` are dense, and padded to start at 16-byte boundaries. Batch axes may
   have gaps, and in a source the stride 0. */
arrangement aligned_layout(random_source *random, sinter_dtype dtype, int rank,
                           const int64_t *shape, int inner, bool is_source);
/* That, or one that just misses it, or a row-major one, or a random one. */
arrangement any_layout(random_source *random, sinter_dtype dtype, int rank, const int64_t *shape,
                       int inner, bool is_source);
/* An unwritten tensor in any layout. */
placed any_output(sinter_context *ctx, random_source *random, sinter_dtype dtype, int rank,
                  const int64_t *shape);

#endif
