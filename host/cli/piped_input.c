#include "host/cli/piped_input.h"

#include "host/cli/complain.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some shells make their pipes of sockets. */
static bool is_pipe(const char *path) {
    struct stat info;
    return path && (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &info) : stat(path, &info)) == 0 &&
           (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode));
}

/* Leaves `text` as it was unless the file is a regular one that can be read. */
static void read_start(const char *path, char *text, size_t size) {
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return;
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

static bool has_coordinate_banner(const char *text) {
    const char *banner = strcasestr(text, "%MatrixMarket");
    char format[16];
    return banner && sscanf(banner, "%*s %*s %15s", format) == 1 &&
           strcasecmp(format, "coordinate") == 0;
}

/* A solution is a plain array, so gzip data need not be unpacked to rule that out. */
bool check_output_is_not_piped_in(const options *chosen) {
    if (!is_pipe(chosen->matrix) && !is_pipe(chosen->rhs))
        return true;
    char start[4096] = "";
    read_start(chosen->output, start, sizeof start);
    const bool is_gzip = strncmp(start, "\x1F\x8B", 2) == 0;
    if (!is_gzip && !has_coordinate_banner(start))
        return true;
    return REJECT("--output %s holds %s, which may be the input that comes through the pipe: name "
                  "another file, or remove this one first",
                  chosen->output, is_gzip ? "gzip data" : "a coordinate matrix");
}
