#include "host/cli/history.h"

#include "host/cli/complain.h"
#include "host/cli/number_text.h"
#include "host/cli/ranks.h"
#include "host/cli/text_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The room is taken before the solve, on a GPU too, and --max-iterations may be set out of reach.
 */
enum { MOST_KEPT_ITERATIONS = 10000000 };

static int64_t length_for(int64_t iterations) {
    return 1 + (iterations < MOST_KEPT_ITERATIONS ? iterations : MOST_KEPT_ITERATIONS);
}

bool history_begin_column(residual_history *history, sinter_solve_options *limits) {
    const int64_t room = length_for(limits->max_iterations);
    double *residuals =
        realloc(history->residuals, (size_t)(history->count + room) * sizeof *residuals);
    history->residuals = residuals ? residuals : history->residuals;
    int64_t *lengths = realloc(history->lengths, (size_t)(history->columns + 1) * sizeof *lengths);
    history->lengths = lengths ? lengths : history->lengths;
    if (!residuals || !lengths)
        return REJECT("out of memory for --history");
    limits->history = residuals + history->count;
    limits->history_capacity = room;
    return true;
}

void history_end_column(residual_history *history, int64_t iterations) {
    history->lengths[history->columns++] = length_for(iterations);
    history->count += length_for(iterations);
    if (iterations > MOST_KEPT_ITERATIONS && own_rank() == 0)
        complain("warning: --history keeps only the first %d iterations of column %" PRId64,
                 MOST_KEPT_ITERATIONS, history->columns);
}

static void print_csv(FILE *stream, const void *content) {
    const residual_history *history = content;
    const double *residual = history->residuals;
    fputs("column,iteration,relative_residual\n", stream);
    for (int64_t column = 0; column < history->columns; ++column)
        for (int64_t iteration = 0; iteration < history->lengths[column]; ++iteration, ++residual)
            fprintf(stream, "%" PRId64 ",%" PRId64 ",%s\n", column + 1, iteration,
                    isnan(*residual) ? "nan" : format_number(*residual).text);
}

bool history_write(const char *path, const residual_history *history) {
    return text_file_write(path, print_csv, history);
}

void history_free(residual_history *history) {
    free(history->residuals);
    free(history->lengths);
}
