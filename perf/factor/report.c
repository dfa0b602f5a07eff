#include "perf/factor/report.h"

#include "perf/bench.h"

#include <inttypes.h>
#include <stdio.h>

enum { SIDE_JSON_BYTES = 256 };

static void write_side(const factor_side *side, char json[SIDE_JSON_BYTES]) {
    snprintf(json, SIDE_JSON_BYTES,
             "{\"settings\": \"%s\", \"setup_us\": %.1f, \"entries\": %" PRId64 "}", side->settings,
             side->setup_us, side->entries);
}

static void note_side(const char *name, const factor_side *side) {
    char setup[48] = "";
    if (side->setup_us > 0)
        snprintf(setup, sizeof setup, ", set-up %.3f ms", side->setup_us / 1e3);
    note_case("%-8s %9.3f ms, %9" PRId64 " entries%s: %s", name, side->microseconds / 1e3,
              side->entries, setup, side->settings);
}

void report_factors(const factor_row *row) {
    char own[SIDE_JSON_BYTES], peer[SIDE_JSON_BYTES], details[3 * SIDE_JSON_BYTES];
    write_side(&row->own, own);
    write_side(&row->peer, peer);
    snprintf(details, sizeof details,
             "{\"rows\": %" PRId64 ", \"own_factors\": %s, \"baseline_factors\": %s}", row->rows,
             own, peer);
    if (row->failure)
        fail_case(row->failure);
    else
        report_detailed_case(
            (measurement){row->own.microseconds, row->peer.microseconds, row->baseline, 0},
            details);
    note_side("Sinter", &row->own);
    note_side("baseline", &row->peer);
}
