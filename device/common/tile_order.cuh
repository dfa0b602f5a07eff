// The order in which the blocks of a product take its tiles.
#ifndef SINTER_DEVICE_COMMON_TILE_ORDER_CUH
#define SINTER_DEVICE_COMMON_TILE_ORDER_CUH

#include "device/common/formulas/divisor.h"

namespace sinter {

// In tiles.
struct TilePlace {
    uint32_t batch, row, column;
};

// Tiles are dealt in bands of rows, down each column of a band, so that those that run at the same
// time share their lines in the L2 cache. There are fewer than 2^31.
struct TileOrder {
    divisor tiles, band_tiles, band, last_band;
    uint32_t whole_bands;

    TileOrder(int64_t row_tiles, int64_t column_tiles, int64_t most_rows) {
        const int64_t height = most_rows < row_tiles ? most_rows : row_tiles;
        tiles = divisor_of(row_tiles * column_tiles);
        band_tiles = divisor_of(height * column_tiles);
        band = divisor_of(height);
        last_band = divisor_of((row_tiles - 1) % height + 1);
        whole_bands = (uint32_t)(row_tiles / height);
    }

    __device__ __forceinline__ TilePlace place(uint32_t task) const {
        const uint32_t batch = quotient(task, tiles);
        task -= batch * tiles.value;
        const uint32_t bands = quotient(task, band_tiles);
        task -= bands * band_tiles.value;
        const divisor height = bands < whole_bands ? band : last_band;
        const uint32_t column = quotient(task, height);
        return {batch, bands * band.value + task - column * height.value, column};
    }
};

} // namespace sinter

#endif
