/* Finds the settings with which SUNDIALS' CUDA vector runs a workload fastest. */
#ifndef PERF_SUNDIALS_TUNING_H
#define PERF_SUNDIALS_TUNING_H

#include "perf/sundials/cvode_run.h"

/* A run with the best settings, which `description` then names. */
cvode_run *open_tuned_peer(workload job, char *description, size_t capacity);

#endif
