#include "device/reduce/share_order.h"

#include "reductions/binned_sum.h"
#include "reductions/counts.h"
#include "reductions/gpu/share_limits.h"

enum { MOST_LANE_SITES = MOST_SLICES / 2 };

int64_t share_most_sites(const reduce_order *order) {
    return (int64_t)SHARE_MOST_BLOCKS * order->lanes * MOST_LANE_SITES;
}

reduce_order share_order(reduce_order order, int blocks) {
    const int64_t tiles = order_tiles(&order);
    const int least = (int)divide_up(tiles, MOST_LANE_SITES / order.sites_per_lane);
    order.blocks = blocks > least ? blocks : least;
    order.last_block = tiles > 0 ? (int)((tiles - 1) % order.blocks) : 0;
    return order;
}
