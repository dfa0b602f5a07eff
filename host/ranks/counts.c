#include "host/ranks/counts.h"

#include <stdlib.h>
#include <string.h>

static sinter_status reduce_words(rank_group *ranks, record_kind kind, int count,
                                  int64_t *numbers) {
    if (!ranks)
        return SINTER_OK;
    const size_t bytes = (size_t)count * sizeof *numbers;
    memcpy(ranks->own.record->words, numbers, bytes);
    TRY(reduce_record(ranks, SINTER_OK,
                      (record_label){scope_name(), (uint64_t)kind << 8 | (uint64_t)count,
                                     .kind = kind, .items = count}));
    memcpy(numbers, ranks->own.record->words, bytes);
    return SINTER_OK;
}

sinter_status ranks_add(rank_group *ranks, int count, int64_t *numbers) {
    return reduce_words(ranks, RECORD_TOTALS, count, numbers);
}

sinter_status ranks_raise(rank_group *ranks, int count, int64_t *numbers) {
    return reduce_words(ranks, RECORD_PEAKS, count, numbers);
}

sinter_status ranks_gather(rank_group *ranks, const void *mine, size_t bytes, void *all) {
    void *room = calloc((size_t)ranks->hooks.count + 1, bytes);
    memcpy(all, &room, sizeof room);
    TRY(reduce_record(ranks, room ? SINTER_OK : OUT_OF_HOST_MEMORY(),
                      (record_label){scope_name(), .variant = bytes << 16}));
    return gather_bytes(ranks, mine, room, bytes);
}

sinter_status ranks_find_starts(rank_group *ranks, int64_t own, int64_t **starts) {
    TRY(ranks_gather(ranks, &own, sizeof own, starts));
    int64_t total = 0;
    for (int rank = 0; rank <= ranks->hooks.count; ++rank) {
        const int64_t count = (*starts)[rank];
        (*starts)[rank] = total;
        total += count;
    }
    return SINTER_OK;
}
