/* The environment variables that turn a feature off, for tests. */
#ifndef HOST_CORE_SWITCHES_H
#define HOST_CORE_SWITCHES_H

#include <stdbool.h>

/* SINTER_PORTABLE=1 turns off what only some processors have: AVX, overlapping launches and
   wgmma. */
bool portable_path_is_forced(void);

/* Whether an environment variable is 1. */
bool switch_is_on(const char *name);

#endif
