#include "host/cli/text_file.h"

#include "host/cli/complain.h"
#include "host/cli/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These functions return an errno, or 0. */

static int print_and_close(FILE *stream, bool syncs, text_printer print, const void *content) {
    if (!stream)
        return errno;
    print(stream, content);
    const bool is_whole =
        fflush(stream) == 0 && !ferror(stream) && (!syncs || fsync(fileno(stream)) == 0);
    const int error = is_whole ? 0 : errno;
    return fclose(stream) != 0 && !error ? errno : error;
}

/* `old` is NULL if there is no file yet. */
static int replace(const char *path, const struct stat *old, text_printer print,
                   const void *content) {
    char target[PATH_MAX], draft[PATH_MAX + 32];
    if (old && !realpath(path, target))
        return errno;
    path = old ? target : path;
    const char *slash = strrchr(path, '/');
    snprintf(draft, sizeof draft, "%.*s.sinter-solve-%d.tmp", slash ? (int)(slash + 1 - path) : 0,
             path, (int)getpid());
    FILE *stream = fopen(draft, "wxe");
    if (!stream)
        return errno;
    if (old) /* a file system without permissions may refuse */
        (void)fchmod(fileno(stream), old->st_mode & ACCESSPERMS);
    int error = print_and_close(stream, true, print, content);
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    return error;
}

/* Such as /dev/stderr or /dev/fd/3, which may lead to a log that a shell holds open. */
static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

static int write_to(const char *path, text_printer print, const void *content) {
    struct stat info;
    if (output_takes_stdout(path)) {
        print(stdout, content); /* main looks for errors there */
        return 0;
    }
    if (lstat(path, &info) != 0)
        return replace(path, NULL, print, content);
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode) && !names_a_descriptor(path))
        return replace(path, &info, print, content);
    return print_and_close(fopen(path, "ae"), false, print, content);
}

bool text_file_write(const char *path, text_printer print, const void *content) {
    const int error = write_to(path, print, content);
    return !error || REJECT("cannot write %s: %s", path, strerror(error));
}
