#include "perf/solves/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Pairs of an iteration and its residual. They thin out as the iterations rise, which a chart with
   a logarithmic axis does not show. */
static void write_history(FILE *json, const history *h) {
    enum { STEPS_PER_DOUBLING = 32 };
    const int64_t last = h->count - 1;
    for (int64_t i = 0; i < last; i += 1 + i / STEPS_PER_DOUBLING)
        fprintf(json, "[%" PRId64 ", %.3g], ", i, h->residuals[i]);
    fprintf(json, "[%" PRId64 ", %.3g]", last, h->residuals[last]);
}

static void write_side(FILE *json, const solve_side *side) {
    const solve_run *run = side->run;
    fprintf(json,
            "\"%s\": {\"settings\": \"%s\", \"setup_us\": %.1f, \"solve_us\": %.1f, "
            "\"iterations\": %" PRId64 ", \"levels\": %d, \"complexity\": %.3f, \"history\": [",
            side->name, run->settings, run->setup_us, run->solve_us, run->iterations, run->levels,
            run->complexity);
    if (side->residuals && side->residuals->count > 0)
        write_history(json, side->residuals);
    fputs("]}", json);
}

static void note_side(const solve_side *side) {
    const solve_run *run = side->run;
    note_case("%-9s %8.2f + %8.2f ms, %4" PRId64 " iterations, %2d levels, complexity %.2f: %s",
              side->name, run->setup_us / 1e3, run->solve_us / 1e3, run->iterations, run->levels,
              run->complexity, run->settings);
}

void report_solve(const solve_row *row) {
    const double peak_over_matrix = row->peak_bytes / row->matrix_bytes;
    char *details;
    size_t length;
    FILE *json = open_memstream(&details, &length);
    if (!json)
        give_up("out of host memory");
    fprintf(json,
            "{\"rows\": %" PRId64 ", \"matrix_bytes\": %.0f, \"peak_over_matrix\": %.3f, "
            "\"solvers\": {",
            row->rows, row->matrix_bytes, peak_over_matrix);
    for (int s = 0; s < MAX_SIDES && row->sides[s].name; ++s) {
        fputs(s > 0 ? ", " : "", json);
        write_side(json, &row->sides[s]);
    }
    fputs("}}", json);
    if (fclose(json) != 0)
        give_up("out of host memory");
    report_detailed_case(row->times, details);
    free(details);
    for (int s = 0; s < MAX_SIDES && row->sides[s].name; ++s)
        note_side(&row->sides[s]);
    note_case("Sinter's peak memory is %.2f times the matrix", peak_over_matrix);
}

bool can_report(const outcome *result) {
    if (result->lacks_memory)
        skip_case(result->failure);
    else if (result->failure[0])
        fail_case(result->failure);
    return !result->failure[0];
}
