/* Whether operands share memory. For views that are contiguous in some order of their axes or
   evenly spaced, arithmetic decides. For others a search does, which gives up on contrived strides.
 */
#ifndef HOST_CORE_OVERLAP_H
#define HOST_CORE_OVERLAP_H

#include "host/core/view.h"

/* They differ only where the search gave up. */
bool views_overlap(const view *a, const view *b);
bool views_may_overlap(const view *a, const view *b);

/* Refuses a view in which two indices name one element. */
sinter_status view_check_writable(const view *written);

/* The rest is a format and its arguments, which say what it overlaps. */
#define REFUSE_OVERLAP(written, format, ...) \
    REFUSE("%s is written, but overlaps " format, (written)->name, __VA_ARGS__)
sinter_status view_check_apart(const view *other, const view *written);

/* Both checks. */
sinter_status view_check_output(const view *input, const view *output);

/* `start` may be NULL, which overlaps nothing. */
bool view_overlaps_bytes(const view *a, const void *start, int64_t bytes);

/* The same elements in the same order, for views of one shape. */
bool views_coincide(const view *a, const view *b);

#endif
