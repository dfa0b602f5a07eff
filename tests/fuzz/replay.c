/* Stands in for libFuzzer's main: runs a target once on each file that is named. */
#include "tests/fuzz/invariants.h"
#include "tests/reference/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool replay(const char *path) {
    struct stat info;
    FILE *file = stat(path, &info) == 0 ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const size_t size = (size_t)info.st_size;
    uint8_t *data = must_allocate(info.st_size, 1);
    const bool is_read = fread(data, 1, size, file) == size;
    fclose(file);
    if (is_read)
        LLVMFuzzerTestOneInput(data, size);
    free(data);
    return is_read;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "Usage: %s FILE...\n", argv[0]);
        return EXIT_FAILURE;
    }
    for (int i = 1; i < argc; ++i) {
        fprintf(stderr, "%s\n", argv[i]);
        if (!replay(argv[i])) {
            perror("cannot read it");
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
