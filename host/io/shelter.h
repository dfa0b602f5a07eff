/* Work that a signal must not cut short. */
#ifndef HOST_IO_SHELTER_H
#define HOST_IO_SHELTER_H

#include <stdbool.h>
#include <sys/types.h>

/* Waits for `work`, which returns an errno or 0, and returns that. Only SIGKILL can stop it, and it
   goes on if the program dies. So it must not allocate or lock, and it hands back nothing else. */
int run_sheltered(int (*work)(void *argument), void *argument);

/* For `work` to ask, with the getpid() of before. */
bool program_is_alive(pid_t program);

#endif
