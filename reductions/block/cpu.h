/* Runs a tile on the CPU. */
#ifndef SINTER_REDUCTIONS_BLOCK_CPU_H
#define SINTER_REDUCTIONS_BLOCK_CPU_H

#include "reductions/block/tile.h"
#include "reductions/cpu/team.h"

void cpu_block_dot(const cpu_team *team, const block_tile *whole);
void cpu_block_axpy(const cpu_team *team, const block_update *update);

#endif
