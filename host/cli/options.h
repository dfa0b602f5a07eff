/* The command line. */
#ifndef HOST_CLI_OPTIONS_H
#define HOST_CLI_OPTIONS_H

#include <sinter/solver.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct options {
    const char *matrix;                        /* NULL under --poisson */
    int64_t poisson;                           /* 0 with a matrix file */
    const char *rhs, *coordinates, *near_null; /* may be NULL */
    const char *output, *history;              /* may be NULL */
    const char *device;
    sinter_method method;
    sinter_preconditioner preconditioner;
    int64_t block_size; /* 0 if not given */
    double drop_tolerance, fill_ratio, max_factor_entries, max_factor_work;
    int64_t restart;
    double tolerance;
    int64_t max_iterations;
    bool json;
    bool cuda_aware;
} options;

enum { INPUT_COUNT = 4 };

/* Every file that the command may read. The path of one that was not given is NULL. */
typedef struct input_files {
    const char *names[INPUT_COUNT], *paths[INPUT_COUNT];
} input_files;

input_files inputs_of(const options *chosen);

typedef enum command_line {
    COMMAND_SOLVE = 0,
    COMMAND_ANSWERED, /* --help or --version was printed */
    COMMAND_BAD       /* the complaint was printed */
} command_line;

command_line options_parse(int argc, char **argv, options *chosen);

#endif
