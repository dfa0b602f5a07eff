/* Work that is large enough for threads, on small integers, so that the right result is exact. */
#ifndef TESTS_THREADS_JOBS_H
#define TESTS_THREADS_JOBS_H

#include <sinter/sinter.h>

#include <stdbool.h>
#include <sys/types.h>

enum { LONG_DOT = 1 << 21, MOST_LISTED_THREADS = 2048 };

bool dot_is_right(sinter_context *ctx, int64_t length);

/* Of 600 x 600 matrices, by sinter_contract. `unit` scales one input, and is a power of two. */
bool product_is_right(sinter_context *ctx, double unit);

/* The process's threads, other than the calling one. `ids` may be NULL. */
int other_threads(pid_t ids[MOST_LISTED_THREADS]);

/* A line of a thread's status in /proc, such as "SigBlk:", read in that base. */
unsigned long long thread_status(pid_t id, const char *key, int base);

#endif
