#include "reductions/order.h"

#include <stdlib.h>
static int knob(const char *name, int fallback) {
    const char *v = getenv(name);
    return v ? atoi(v) : fallback;
}

static int64_t ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* Short sites come several to a lane, so that enough bytes are in flight. */
static int sites_per_lane(int64_t element_bytes, int64_t site_length) {
    if (site_length == 1)
        return (int)(ORDER_PACK_BYTES / element_bytes);
    const int64_t lane_elements = 3 * ORDER_PACK_BYTES / element_bytes;
    return site_length <= lane_elements / 4 ? 4 : site_length <= lane_elements / 2 ? 2 : 1;
}

static reduce_order order_choose0(int64_t length, int64_t element_bytes, int64_t site_length,
                                  bool has_sums) {
    static int init, kmax, kshift, kone, kmid, kper, kfree, kmidshift;
    if (!init) {
        init = 1;
        kmax = knob("K_MAX", 2048);
        kshift = knob("K_SHIFT", 2);
        kone = knob("K_ONE", 2);
        kmid = knob("K_MID", 256);
        kper = knob("K_PER", 4);
        kfree = knob("K_FREE", 1);
        kmidshift = knob("K_BIG", 512);
    }
    reduce_order order = {.sites = length / site_length,
                          .site_length = site_length,
                          .lanes = site_length == 1 ? ORDER_LANES : ORDER_SITE_LANES,
                          .sites_per_lane = sites_per_lane(element_bytes, site_length),
                          .blocks = 1};
    const int64_t tiles = ceil_div(order.sites, order.lanes * order.sites_per_lane);
    if (!has_sums) {
        order.run_shift = tiles > 1024 ? kfree : 0;
        const int64_t runs = ceil_div(tiles, 1 << order.run_shift);
        order.blocks = runs < 1 ? 1 : runs > (1 << 30) ? 1 << 30 : (int)runs;
        return order;
    }
    if (tiles <= kone)
        return order;
    int64_t per_block = ceil_div(tiles, kmid);
    if (per_block > kper)
        per_block = ceil_div(tiles, kmidshift) > kper ? ceil_div(tiles, kmidshift) : kper;
    if (per_block > 32)
        per_block = ceil_div(tiles, kmax) > 32 ? ceil_div(tiles, kmax) : 32;
    order.blocks = (int)ceil_div(tiles, per_block);
    while (order.run_shift < kshift &&
           (per_block % (2 << order.run_shift) == 0 || per_block >= (16 << order.run_shift)))
        ++order.run_shift;
    return order;
}

reduce_order order_choose(int64_t length, int64_t element_bytes, int64_t site_length,
                          bool has_sums) {
    reduce_order order = order_choose0(length, element_bytes, site_length, has_sums);
    const int64_t tiles = ceil_div(order.sites, order.lanes * order.sites_per_lane);
    order.last_block = tiles ? (int)(((tiles - 1) >> order.run_shift) % order.blocks) : 0;
    return order;
}
