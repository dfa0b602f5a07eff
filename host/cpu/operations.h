/* What the CPU runs. Each operation is over when it returns. */
#ifndef HOST_CPU_OPERATIONS_H
#define HOST_CPU_OPERATIONS_H

#include "host/backend/operations.h"

extern const operation_table cpu_operations;

#endif
