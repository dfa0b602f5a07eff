/* Peels off the singletons, and gives the rest to SuiteSparse's approximate minimum degree. The
   graph has a node for each row and its partner column. */
#include "host/factor/ordering.h"

#if SINTER_HAS_AMD
#include <amd.h>
#endif

typedef struct graph {
    const lines *a;
    const int32_t *partners;
    int32_t *node_of; /* each column */
    int32_t *number;  /* of each node among those that are left, or PEELED */
    lines columns;    /* A's, by node; only if there are singletons */
    arena scratch;
} graph;

enum { PEELED = -1 };

static void peel(graph *self, int32_t node, ordering *result) {
    self->number[node] = PEELED;
    result->row_of[result->singletons++] = node;
}

/* Those that are peeled wait in `row_of` for their turn to leave the graph. */
static sinter_status peel_singletons(graph *self, ordering *result) {
    const lines *a = self->a;
    int32_t *in_row, *in_column; /* the entries off the diagonal that are left */
    TRY(ARENA_TAKE(&self->scratch, a->count, in_row));
    TRY(ARENA_TAKE(&self->scratch, a->count, in_column));
    for (int32_t node = 0; node < a->count; ++node)
        FOR_LINE (entry, a, node) {
            const int32_t other = self->node_of[a->indices[entry]];
            in_row[node] += other != node;
            in_column[other] += other != node;
        }
    for (int32_t node = 0; node < a->count; ++node)
        if (in_row[node] == 0 || in_column[node] == 0)
            peel(self, node, result);
    if (result->singletons > 0)
        TRY(lines_transpose(a, NULL, self->node_of, &self->columns));
    for (int32_t k = 0; k < result->singletons; ++k) {
        FOR_LINE (entry, a, result->row_of[k]) {
            const int32_t other = self->node_of[a->indices[entry]];
            if (self->number[other] != PEELED && --in_column[other] == 0)
                peel(self, other, result);
        }
        FOR_LINE (entry, &self->columns, result->row_of[k]) {
            const int32_t other = self->columns.indices[entry];
            if (self->number[other] != PEELED && --in_row[other] == 0)
                peel(self, other, result);
        }
    }
    return SINTER_OK;
}

/* Of the pattern plus its transpose. Adds the factors' entries and work to the result's. */
static sinter_status minimum_degree(int32_t nodes, const int32_t *starts, const int32_t *neighbours,
                                    work_meter *meter, int32_t *order, ordering *result) {
#if SINTER_HAS_AMD
    double info[AMD_INFO];
    TRY(meter_spend(meter, 64.0 * SPARSE_STEP * starts[nodes], 0));
    if (amd_order(nodes, starts, neighbours, order, NULL, info) < AMD_OK)
        return OUT_OF_HOST_MEMORY();
    result->entries += nodes + 2 * info[AMD_LNZ];
    result->work += info[AMD_NMULTSUBS_LU];
    return SINTER_OK;
#else
    (void)nodes, (void)starts, (void)neighbours, (void)order, (void)result;
    return meter_halt(meter, HALT_NO_AMD);
#endif
}

static sinter_status order_the_rest(graph *self, work_meter *meter, ordering *result) {
    const lines *a = self->a;
    const int32_t left = a->count - result->singletons;
    int32_t *nodes, *starts, *neighbours, *order = result->row_of + result->singletons, count = 0;
    TRY(ARENA_TAKE(&self->scratch, left, nodes));
    TRY(ARENA_TAKE(&self->scratch, left + 1, starts));
    TRY(ARENA_TAKE(&self->scratch, a->entries, neighbours));
    for (int32_t node = 0; node < a->count; ++node)
        if (self->number[node] != PEELED)
            nodes[self->number[node] = count++] = node;
    for (int32_t k = 0; k < left; ++k) {
        starts[k + 1] = starts[k];
        FOR_LINE (entry, a, nodes[k]) {
            const int32_t other = self->number[self->node_of[a->indices[entry]]];
            if (other != PEELED)
                neighbours[starts[k + 1]++] = other;
        }
    }
    result->entries = a->entries - starts[left];
    if (left > 0 || !SINTER_HAS_AMD) /* AMD counts nothing then */
        TRY(minimum_degree(left, starts, neighbours, meter, order, result));
    for (int32_t k = 0; k < left; ++k)
        order[k] = nodes[order[k]];
    return SINTER_OK;
}

static sinter_status find(graph *self, bool allows_singletons, work_meter *meter,
                          ordering *result) {
    const int32_t count = self->a->count;
    TRY(ARENA_TAKE(&self->scratch, count, self->node_of));
    TRY(ARENA_TAKE(&self->scratch, count, self->number));
    for (int32_t node = 0; node < count; ++node)
        self->node_of[self->partners ? self->partners[node] : node] = node;
    if (allows_singletons)
        TRY(peel_singletons(self, result));
    lines_close(&self->columns);
    TRY(order_the_rest(self, meter, result));
    for (int32_t k = 0; k < count; ++k)
        result->column_of[k] =
            self->partners ? self->partners[result->row_of[k]] : result->row_of[k];
    return SINTER_OK;
}

sinter_status ordering_find(arena *memory, const lines *a, const int32_t *partners,
                            bool allows_singletons, work_meter *meter, ordering *result) {
    graph self = {a, partners, .scratch = {0}};
    *result = (ordering){0};
    TRY(ARENA_TAKE(memory, a->count, result->row_of));
    TRY(ARENA_TAKE(memory, a->count, result->column_of));
    meter_begin(meter, "ordering");
    const sinter_status status = find(&self, allows_singletons, meter, result);
    lines_close(&self.columns);
    return arena_clear(&self.scratch, status);
}
