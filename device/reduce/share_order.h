/* How the tiles of a rank's share are dealt to a GPU's blocks. No bit depends on it. */
#ifndef SINTER_DEVICE_REDUCE_SHARE_ORDER_H
#define SINTER_DEVICE_REDUCE_SHARE_ORDER_H

#include "device/common/launch.h"
#include "reductions/order.h"

/* The most sites that one launch can take with the tiles of `order`: over 2^36. */
LAUNCHER int64_t share_most_sites(const reduce_order *order);

/* With `blocks` blocks, or more if a thread would get more terms than its sums have room for. */
LAUNCHER reduce_order share_order(reduce_order order, int blocks);

#endif
