/* A file without a name, which leaves nothing behind however the program ends, until it takes the
   place of another. These return an errno, or 0. */
#ifndef HOST_IO_DRAFT_H
#define HOST_IO_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct draft_target {
    char path[PATH_MAX]; /* no link */
    mode_t permissions;
    bool ignores_umask;
} draft_target;

/* Fails unless the target's folder takes new files. */
int draft_open(const draft_target *target, int *descriptor);

/* Syncs the draft, and gives it the target's name. A failure leaves the folder as it was. */
int draft_publish(const draft_target *target, int descriptor);

#endif
