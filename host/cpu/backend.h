/* The CPU's threads, for work that is done on the host on every back end. */
#ifndef HOST_CPU_BACKEND_H
#define HOST_CPU_BACKEND_H

#include "host/core/context.h"
#include "reductions/cpu/team.h"

/* A CPU context's own team, and else the calling thread alone. */
cpu_team cpu_team_of(const sinter_context *ctx);

#endif
