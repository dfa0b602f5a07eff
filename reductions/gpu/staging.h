/* The shared memory of the staged kernel, as both the kernel and its launcher see it. */
#ifndef SINTER_REDUCTIONS_GPU_STAGING_H
#define SINTER_REDUCTIONS_GPU_STAGING_H

typedef struct site_staging {
    unsigned lane_bytes; /* one lane's sites of one vector */
    unsigned padding;    /* after them: lanes an odd number of packs apart meet in no bank */
    unsigned reciprocal; /* 2^32 / lane_bytes, rounded up: exact for offsets in shared memory */
} site_staging;

#endif
