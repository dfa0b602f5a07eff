#include "tests/reduce/trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t take_factor(int64_t *length) {
    for (int64_t factor = 7; factor > 1; --factor)
        if (*length % factor == 0) {
            *length /= factor;
            return factor;
        }
    return 1;
}

static arrangement arrange(const trial *run, random_source *random, int vector) {
    int64_t shape[3] = {1, run->length, 1};
    switch (run->layout) {
    case MISALIGNED:
        return spaced(run->length, 1, (vector + 1) % 4);
    case STRIDED:
        return spaced(run->length, vector % 2 ? -1 : 3, vector);
    case SCATTERED:
        shape[0] = take_factor(&shape[1]);
        shape[2] = take_factor(&shape[1]);
        return scattered(random, 3, shape);
    default:
        return dense(run->length);
    }
}

/* The second half mirrors the first, with the sign of odd vectors flipped. */
static void mirror(number *values, int64_t length, int vector) {
    for (int64_t i = 0; i < length / 2; ++i)
        values[length - 1 - i] = vector % 2 ? -values[i] : values[i];
    if (length % 2)
        values[length / 2] = 0x1p-60;
}

void trial_run(sinter_context *ctx, trial *run) {
    const int vectors = vector_count(run->row);
    random_source data = {(uint64_t)run->length * 16 + run->dtype}, layout = {data.state + 1};
    placed placements[ROW_VECTORS];
    sinter_tensor views[ROW_VECTORS];
    for (int v = 0; v < vectors; ++v) {
        run->before[v] = random_numbers(&data, run->dtype, run->cancels ? 25 : 2, run->length);
        if (run->cancels)
            mirror(run->before[v], run->length, v);
        placements[v] = place(ctx, run->dtype, arrange(run, &layout, v),
                              run->row->vectors[v] == 'w' ? NULL : run->before[v]);
        views[v] = placements[v].view;
    }

    /* Given as doubles, which the call rounds to the vectors' type. */
    const sinter_dtype wide = is_complex_type(run->dtype) ? SINTER_C128 : SINTER_F64;
    number *given = random_numbers(&data, wide, 0, ROW_SCALARS);
    placed stored = place(ctx, SINTER_C128, dense(ROW_SCALARS), given);
    placed result = place_doubles(ctx, run->row->results, NULL);
    sinter_scalar scalars[ROW_SCALARS];
    for (int s = 0; s < ROW_SCALARS; ++s) {
        const double *at = (const double *)stored.view.data + 2 * s;
        run->scalars[s] = round_to(run->dtype, given[s]);
        scalars[s] = !run->on_device       ? scalar_for(wide, given[s])
                     : wide == SINTER_C128 ? sinter_complex_at(at)
                                           : sinter_real_at(at);
    }

    OK(run->row->call(ctx, run->site, scalars, views,
                      run->on_device ? result.view.data : run->results));
    if (run->on_device)
        fetch_raw(&result, run->results);
    for (int v = 0; v < vectors; ++v) {
        run->after[v] = fetch(&placements[v]);
        discard(&placements[v]);
    }
    discard(&stored);
    discard(&result);
    free(given);
}

void trial_free(trial *run) {
    for (int v = 0; v < ROW_VECTORS; ++v) {
        free(run->before[v]);
        free(run->after[v]);
    }
}

uint64_t trial_hash(const trial *run, uint64_t hash) {
    for (int v = 0; v < vector_count(run->row); ++v)
        if (run->row->vectors[v] != 'r')
            hash = hash_bytes(hash, run->after[v], (size_t)run->length * sizeof(number));
    return hash_bytes(hash, run->results, (size_t)run->row->results * sizeof(double));
}

const char *trial_name(const trial *run) {
    static char name[128];
    snprintf(name, sizeof name, "%s %s, length %" PRId64 ", site %" PRId64 ", layout %d",
             run->row->name, sinter_dtype_name(run->dtype), run->length, run->site,
             (int)run->layout);
    return name;
}
