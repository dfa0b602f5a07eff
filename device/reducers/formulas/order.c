#include "device/reducers/formulas/order.h"

enum {
    ROW_LANES = 32,        /* a warp, whose tree needs no barrier */
    LINE_BYTES = 128,      /* what a block should read of each row when it walks down columns */
    LEAST_COLUMNS = 32,    /* so that a warp's load stays within one row */
    AMPLE_LANES = 1 << 19, /* in all: several times what a large GPU runs at once */
    WANTED_BLOCKS = 2048,  /* enough waves that the last one is short */
    LEAST_LANE_PACKS = 2 * REDUCER_BATCH, /* about as many hide a lane's start and its tree */
    SCRATCH_SLOTS = 1 << 15,              /* a constant of its own, because it shapes the order */
};

_Static_assert(SCRATCH_SLOTS * sizeof(sinter_pair) <= REDUCE_SCRATCH_BYTES, "the parts fit");

static int choose_lanes(int width, int64_t outputs, int64_t packs, bool by_columns) {
    const int columns = LINE_BYTES / width > LEAST_COLUMNS ? LINE_BYTES / width : LEAST_COLUMNS;
    int lanes = by_columns ? ORDER_LANES / columns : ROW_LANES;
    while (lanes < ORDER_LANES && outputs <= ORDER_LANES / (2 * lanes))
        lanes *= 2;
    while (lanes > 1 && (packs <= lanes / 2 * LEAST_LANE_PACKS ||
                         (by_columns && outputs >= 2 * AMPLE_LANES / lanes)))
        lanes /= 2;
    return lanes;
}

reducer_order reducer_order_choose(reducer_variant variant, int64_t outputs, int64_t length,
                                   bool by_columns) {
    reducer_order order = {outputs, length, .lanes = ORDER_LANES, .part_lanes = ORDER_LANES};
    if (outputs <= 1) {
        order.parts = order_choose(length, variant.width, 1, true).blocks;
        return order;
    }
    const int64_t packs = divide_up(length, ORDER_PACK_BYTES / variant.width);
    order.lanes = choose_lanes(variant.width, outputs, packs, by_columns);
    const int64_t slots = SCRATCH_SLOTS / FOLD_SLOTS(variant.fold);
    const int64_t wanted = WANTED_BLOCKS / divide_up(outputs, ORDER_LANES / order.lanes);
    const int64_t parts =
        least_of(least_of(wanted, slots / outputs), packs / order.lanes / LEAST_LANE_PACKS);
    order.parts = parts > 1 ? (int)parts : 1;
    while (order.part_lanes > 1 && order.parts <= order.part_lanes / 2 * REDUCER_BATCH)
        order.part_lanes /= 2;
    return order;
}
