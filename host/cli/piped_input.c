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

/* No output is packed, so gzip data need not be unpacked to rule that out. NULL if `text` may be
   the start of an earlier output. */
static const char *foreign_content(const char *text, bool is_an_array) {
    if (strncmp(text, "\x1F\x8B", 2) == 0)
        return "gzip data";
    const char *banner = strcasestr(text, "%MatrixMarket");
    char format[16];
    if (banner && sscanf(banner, "%*s %*s %15s", format) == 1 &&
        strcasecmp(format, "coordinate") == 0)
        return "a coordinate matrix";
    return banner && !is_an_array ? "a Matrix Market array" : NULL;
}

static bool has_piped_input(const options *chosen) {
    const input_files inputs = inputs_of(chosen);
    for (int i = 0; i < INPUT_COUNT; ++i)
        if (is_pipe(inputs.paths[i]))
            return true;
    return false;
}

bool check_output_is_not_piped_in(const options *chosen, const char *option, const char *path,
                                  bool is_an_array) {
    if (!has_piped_input(chosen))
        return true;
    char start[4096] = "";
    read_start(path, start, sizeof start);
    const char *content = foreign_content(start, is_an_array);
    return !content ||
           REJECT("%s %s holds %s, which may be the input that comes through the pipe: name "
                  "another file, or remove this one first",
                  option, path, content);
}
