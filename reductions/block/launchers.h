/* Runs a tile on the GPU, in one launch. */
#ifndef SINTER_REDUCTIONS_BLOCK_LAUNCHERS_H
#define SINTER_REDUCTIONS_BLOCK_LAUNCHERS_H

#include "device/common/launch.h"
#include "reductions/block/tile.h"

LAUNCHER cudaError_t gpu_block_dot(const gpu_queue *queue, const block_tile *tile);
LAUNCHER cudaError_t gpu_block_axpy(const gpu_queue *queue, const block_tile *tile,
                                    const tile_coefficients *a);

LAUNCHER cudaError_t gpu_block_dot_preload(void);
LAUNCHER cudaError_t gpu_block_axpy_preload(void);

#endif
