/* Whether two views with any strides share a byte. That is NP-hard, but the views that programs
   make are settled in a few steps. */
#ifndef HOST_CORE_OVERLAP_SEARCH_H
#define HOST_CORE_OVERLAP_SEARCH_H

#include "host/core/view.h"

typedef enum overlap_verdict { VIEWS_ARE_APART, VIEWS_MEET, VIEWS_MAY_MEET } overlap_verdict;

/* For views whose spans intersect. It gives up after about a millisecond. */
overlap_verdict search_for_overlap(const view *a, const view *b);

#endif
