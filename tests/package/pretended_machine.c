/* Preloaded, it makes a program look for devices under ./machine instead of /. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
    char moved[4096];
    const int is_device = strncmp(pattern, "/dev/", 5) == 0 || strncmp(pattern, "/sys/", 5) == 0;
    snprintf(moved, sizeof moved, "%s%s", is_device ? "machine" : "", pattern);
    return ((__typeof__(&glob))dlsym(RTLD_NEXT, "glob"))(moved, flags, on_error, found);
}
