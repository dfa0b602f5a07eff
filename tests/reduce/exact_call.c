#include "tests/reduce/exact_call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first of the vectors that are one view stands for them all. */
static int owner_of(const exact_call *call, int vector) {
    return call->shared_vectors >> vector & 1 ? __builtin_ctz(call->shared_vectors) : vector;
}

static number *whole_numbers(random_source *random, sinter_dtype dtype, int64_t count) {
    number *values = must_allocate(count, sizeof *values);
    for (int64_t i = 0; i < count; ++i) {
        const double re = (double)random_below(random, 7) + 1;
        values[i] = round_to(dtype, make_number(re, (double)random_below(random, 7) - 3));
    }
    return values;
}

typedef struct evidence {
    number *scalars, *before[ROW_VECTORS], *after[ROW_VECTORS];
    double results[ROW_RESULTS];
} evidence;

static void judge(const exact_call *call, const evidence *seen) {
    const functor_row *row = call->row;
    const int vectors = vector_count(row);
    exact_sums sums = {.dtype = call->dtype, .site_length = 1};
    for (int64_t i = 0; i < call->where.view.shape[0]; ++i) {
        number old[ROW_VECTORS] = {0}, values[ROW_VECTORS];
        for (int v = 0; v < vectors; ++v)
            old[v] = call->fresh_vectors >> v & 1 ? 0 : seen->before[owner_of(call, v)][i];
        memcpy(values, old, sizeof values);
        row->update(seen->scalars, values);
        row->add_element(&sums, values, old);
        for (int v = 0; v < vectors; ++v)
            REQUIRE(row->vectors[v] == 'r' ||
                        cabs(seen->after[owner_of(call, v)][i] - values[v]) < 1e-5, /* divide */
                    "%s %s, shared %#x: element %d of vector %d", row->name,
                    sinter_dtype_name(call->dtype), call->shared_vectors, (int)i, v);
    }
    for (int r = 0; r < row->results; ++r)
        REQUIRE(seen->results[r] == exact_result(&sums, r, 1), "%s %s, shared %#x: result %d is %g",
                row->name, sinter_dtype_name(call->dtype), call->shared_vectors, r,
                seen->results[r]);
}

void assert_exact_call(sinter_context *ctx, const exact_call *call) {
    const int vectors = vector_count(call->row);
    random_source random = {call->dtype};
    evidence seen = {.scalars = whole_numbers(&random, call->dtype, ROW_SCALARS)};
    sinter_scalar scalars[ROW_SCALARS];
    for (int s = 0; s < ROW_SCALARS; ++s) {
        if (call->zero_scalars >> s & 1)
            seen.scalars[s] = 0;
        scalars[s] = scalar_for(call->dtype, seen.scalars[s]);
    }
    placed data[ROW_VECTORS];
    sinter_tensor views[ROW_VECTORS];
    for (int v = 0; v < vectors; ++v) {
        seen.before[v] = whole_numbers(&random, call->dtype, call->where.view.shape[0]);
        data[v] = place(ctx, call->dtype, call->where,
                        call->fresh_vectors >> v & 1 ? NULL : seen.before[v]);
        views[v] = data[owner_of(call, v)].view;
    }
    OK(call->row->call(ctx, 1, scalars, views, seen.results));
    for (int v = 0; v < vectors; ++v) {
        seen.after[v] = fetch(&data[v]);
        discard(&data[v]);
    }
    judge(call, &seen);
    for (int v = 0; v < vectors; ++v) {
        free(seen.before[v]);
        free(seen.after[v]);
    }
    free(seen.scalars);
}
