/* The labels of a contraction's axes, from a spec or from the caller's integers. */
#ifndef HOST_CONTRACT_LABELS_H
#define HOST_CONTRACT_LABELS_H

#include "device/contract/formulas/plan.h"
#include "host/core/view.h"

typedef struct labels {
    bool are_letters; /* then a negative one is an axis of the ellipsis, counted from its end */
    bool conjugates[2];
    int of[TENSORS][SINTER_MAX_RANK];
} labels;

/* Checks the text, and that it has a label for every axis of the views. */
sinter_status labels_from_spec(const char *spec, const view views[TENSORS], labels *out);
/* The same for `count` inputs, which the output follows in `views` and in `of`. */
sinter_status spec_label_axes(const char *spec, int count, const view *views,
                              int (*of)[SINTER_MAX_RANK], bool *conjugates);

#endif
