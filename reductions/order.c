#include "reductions/order.h"

#include "reductions/counts.h"

enum {
    ONE_BLOCK_TILES = 2, /* up to here, a second block would cost more than it saves */
    WAVE_BLOCKS = 512,   /* about as many as a large GPU runs at once */
    /* Past one wave, blocks stop growing and multiply instead, which keeps the last wave short.
       These are long enough to hide a block's start and its tree. */
    SUMMING_BLOCK_TILES = 8,
    UPDATING_BLOCK_TILES = 2,
};

/* Short sites come several to a lane, so that enough bytes are in flight. */
static int sites_per_lane(int64_t element_bytes, int64_t site_length) {
    if (site_length == 1)
        return (int)(ORDER_PACK_BYTES / element_bytes);
    const int64_t lane_elements = 3 * ORDER_PACK_BYTES / element_bytes;
    return site_length <= lane_elements / 4 ? 4 : site_length <= lane_elements / 2 ? 2 : 1;
}

static int64_t tiles_per_block(int64_t tiles, bool has_sums) {
    if (has_sums && tiles <= ONE_BLOCK_TILES)
        return tiles;
    const int64_t enough = has_sums ? SUMMING_BLOCK_TILES : UPDATING_BLOCK_TILES;
    const int64_t in_one_wave = divide_up(tiles, WAVE_BLOCKS);
    const int64_t wanted = in_one_wave < enough ? in_one_wave : enough;
    const int64_t least = divide_up(tiles, has_sums ? ORDER_MAX_BLOCKS : INT32_MAX);
    return wanted > least ? wanted : least;
}

int64_t order_tiles(const reduce_order *order) {
    return divide_up(order->sites, (int64_t)order->lanes * order->sites_per_lane);
}

reduce_order order_choose(int64_t length, int64_t element_bytes, int64_t site_length,
                          bool has_sums) {
    reduce_order order = {.sites = length / site_length,
                          .site_length = site_length,
                          .lanes = site_length == 1 ? ORDER_LANES : ORDER_SITE_LANES,
                          .sites_per_lane = sites_per_lane(element_bytes, site_length),
                          .blocks = 1};
    const int64_t tiles = order_tiles(&order);
    if (tiles > 0) {
        order.blocks = (int)divide_up(tiles, tiles_per_block(tiles, has_sums));
        order.last_block = (int)((tiles - 1) % order.blocks);
    }
    return order;
}

void order_double_blocks_work(reduce_order *order) {
    if (order->blocks < 2 * WAVE_BLOCKS)
        return;
    order->blocks = (int)divide_up(order->blocks, 2);
    order->last_block = (int)((order_tiles(order) - 1) % order->blocks);
}
