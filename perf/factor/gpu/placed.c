#include "perf/factor/gpu/placed.h"

#include "perf/gpu/sparse_peer.h"
#include "tests/reference/numbers.h"

#include <math.h>
#include <stdlib.h>

placed_system placed_open(sinter_context *ctx, const problem *p) {
    placed_system placed = {.ctx = ctx,
                            .rows = p->rows,
                            .entries = p->entries,
                            .row_offsets =
                                uploaded_vector(ctx, SINTER_I32, p->rows + 1, p->row_offsets),
                            .columns = uploaded_vector(ctx, SINTER_I32, p->entries, p->columns),
                            .values = uploaded_vector(ctx, SINTER_F64, p->entries, p->values),
                            .x = random_vector(ctx, p->rows)};
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &p->rows, &placed.y));
    must(sinter_fill(ctx, sinter_real(0), &placed.y));
    return placed;
}

void placed_close(placed_system *placed) {
    must(sinter_tensor_free(placed->ctx, &placed->row_offsets));
    must(sinter_tensor_free(placed->ctx, &placed->columns));
    must(sinter_tensor_free(placed->ctx, &placed->values));
    must(sinter_tensor_free(placed->ctx, &placed->x));
    must(sinter_tensor_free(placed->ctx, &placed->y));
}

double *placed_take_y(placed_system *placed) {
    double *y = must_allocate(placed->rows, sizeof *y);
    must(sinter_download(placed->ctx, &placed->y, y));
    must(sinter_fill(placed->ctx, sinter_real(0), &placed->y));
    return y;
}

bool placed_y_is_near(placed_system *placed, const double *expected) {
    const double tolerance = 1e-10;
    double *y = placed_take_y(placed), difference = 0, size = 0;
    for (int64_t i = 0; i < placed->rows; ++i) {
        difference += (y[i] - expected[i]) * (y[i] - expected[i]);
        size += expected[i] * expected[i];
    }
    free(y);
    return sqrt(difference / size) <= tolerance;
}
