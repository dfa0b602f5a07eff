/* The distinct indices of some inputs and their output, with the extent on which all agree. */
#ifndef HOST_CONTRACT_INDICES_H
#define HOST_CONTRACT_INDICES_H

#include "host/core/view.h"

/* A spec has at most 52 letters and an ellipsis, and two inputs have at most 64 axes. */
enum { MOST_INDICES = 52 + SINTER_MAX_RANK };

/* Indices are numbered in the order in which they first appear. Begin with a count of 0. */
typedef struct index_table {
    bool are_letters; /* as in `labels` */
    int count;
    int labels[MOST_INDICES];
    int64_t extents[MOST_INDICES];
    const view *owners[MOST_INDICES]; /* the first that has that extent */
} index_table;

/* Checks a tensor's labels against the earlier tensors', and gives each axis its index. The output
   comes last. */
sinter_status index_axes(index_table *table, const view *owner, const int *axis_labels,
                         bool is_output, int *indices);

#endif
