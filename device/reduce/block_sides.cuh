// The vectors of a block dot, as its kernels see them.
#ifndef SINTER_DEVICE_REDUCE_BLOCK_SIDES_CUH
#define SINTER_DEVICE_REDUCE_BLOCK_SIDES_CUH

#include "device/reduce/formulas/plan.h"

#include <string.h>

namespace sinter {

// A 1 x n plan runs as n x 1, so the kernel speaks of rows and columns.
struct Sides {
    void *rows[BLOCK_PLAN_PAIRS], *columns[BLOCK_PLAN_SQUARE];
    int column_count;
    bool turned;

    // `nx` of the plan's x take part.
    __host__ __device__ int row_count(const block_plan &plan, int nx) const {
        return turned ? plan.ny : nx;
    }

    __device__ __forceinline__ int entry(const block_plan &plan, int row, int column) const {
        return block_entry(&plan, turned ? column : row, turned ? row : column);
    }
};

inline Sides sides_of(const block_plan &plan) {
    Sides sides;
    sides.turned = plan.nx == 1;
    sides.column_count = sides.turned ? plan.nx : plan.ny;
    memcpy(sides.rows, sides.turned ? plan.y : plan.x, sizeof sides.rows);
    memcpy(sides.columns, sides.turned ? plan.x : plan.y, sizeof sides.columns);
    return sides;
}

} // namespace sinter

#endif
