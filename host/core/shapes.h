/* How one argument's shape must suit another's. Every refusal shows both. */
#ifndef HOST_CORE_SHAPES_H
#define HOST_CORE_SHAPES_H

#include "host/core/view.h"

/* "[2, 3]", for messages. */
typedef struct shape_text {
    char text[SINTER_MAX_RANK * 22];
} shape_text;
shape_text shape_text_of(const sinter_tensor *tensor);

/* Refuses `given` for a shape that does not suit `other`, and says what it must be. */
#define REFUSE_SHAPE(given, other, wanted) \
    (record_wrong_shape(given, other, wanted), (sinter_status)SINTER_INVALID_ARGUMENT)
void record_wrong_shape(const view *given, const view *other, const char *wanted);

bool extents_equal(const int64_t *first, const int64_t *second, int count);
int64_t extents_product(const int64_t *extents, int count);

/* NumPy's rule. If it holds, *repeated is x in that shape, with a stride of 0 where it repeats. */
bool broadcast_to(const sinter_tensor *x, int rank, const int64_t *shape, sinter_tensor *repeated);

/* For an argument with a value for each row of a tensor [batch..., M, N], where `rows` is
   [batch..., M]. It may have any last axes of those, from [] on, or broadcast to [batch..., M, 1].
   If so, *repeated has the shape of `rows`. */
bool broadcast_to_rows(const sinter_tensor *x, int rank, const int64_t *rows,
                       sinter_tensor *repeated);
#define ROW_SHAPES "[], [M], [M, 1], [batch..., M] or [batch..., M, 1], for M rows"

#endif
