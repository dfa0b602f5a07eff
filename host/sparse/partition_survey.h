/* Surveys a rank's rows of a partitioned matrix while they are in host memory, since its values
   never change. An entry in another rank's column goes to that rank, which has its mirror image. */
#ifndef HOST_SPARSE_PARTITION_SURVEY_H
#define HOST_SPARSE_PARTITION_SURVEY_H

#include "host/sparse/halo.h"

/* Fills in halo->scales and halo->findings. `starts` has each rank's first row, and then the count
   of all. Collective. */
sinter_status survey_partition(sinter_context *ctx, const sinter_csr_arrays *rows,
                               const int64_t *starts, csr_halo *halo);

#endif
