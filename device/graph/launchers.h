/* The launchers of a loop's test. */
#ifndef SINTER_DEVICE_GRAPH_LAUNCHERS_H
#define SINTER_DEVICE_GRAPH_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/graph/formulas/loop.h"

/* A loop's test, for a WHILE node, or for the host, which gets 2 serial + whether it goes on. */
LAUNCHER cudaError_t gpu_steer_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                                    cudaGraphConditionalHandle loop);
LAUNCHER cudaError_t gpu_report_loop(const gpu_queue *queue, const loop_test *test, bool is_first,
                                     volatile int64_t *report, int64_t serial);

#endif
