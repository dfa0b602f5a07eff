/* csrilu02 is deprecated, but cuSPARSE has no other ILU. */
#define DISABLE_CUSPARSE_DEPRECATED

#include "perf/factor/gpu/ilu_peer.h"

#include "perf/factor/gpu/triangle_peer.h"
#include "perf/factor/gpu/waited.h"
#include "perf/gpu/timing.h"
#include "tests/reference/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ilu_peer {
    placed_system *placed;
    placed_system factors; /* the same, with values of its own that csrilu02 overwrites */
    sinter_tensor between; /* the two solves */
    cusparseHandle_t handle;
    cusparseMatDescr_t form;
    csrilu02Info_t analysis;
    cusparseSolvePolicy_t policy;
    peer_buffer buffer;
    triangle_peer lower, upper;
} ilu_peer;

#define ILU_ARGUMENTS(peer)                                                                \
    (peer)->handle, (int)(peer)->factors.rows, (int)(peer)->factors.entries, (peer)->form, \
        (peer)->factors.values.data, (peer)->factors.row_offsets.data,                     \
        (peer)->factors.columns.data, (peer)->analysis

static void open_triangles(ilu_peer *peer, const placed_system *lower, const placed_system *upper) {
    peer->lower = triangle_open(peer->handle, lower, CUSPARSE_FILL_MODE_LOWER, peer->placed->x.data,
                                peer->between.data);
    peer->upper = triangle_open(peer->handle, upper, CUSPARSE_FILL_MODE_UPPER, peer->between.data,
                                peer->placed->y.data);
}

static void close_triangles(ilu_peer *peer) {
    triangle_close(&peer->lower);
    triangle_close(&peer->upper);
}

static void restore_values(void *argument, int index) {
    ilu_peer *peer = argument;
    (void)index;
    must(sinter_copy(peer->placed->ctx, &peer->placed->values, &peer->factors.values));
}

static void start_afresh(void *argument, int index) {
    ilu_peer *peer = argument;
    if (peer->analysis)
        MUST_CUDA(cusparseDestroyCsrilu02Info(peer->analysis));
    MUST_CUDA(cusparseCreateCsrilu02Info(&peer->analysis));
    triangle_forget(&peer->lower);
    triangle_forget(&peer->upper);
    restore_values(peer, index);
}

static void factor(void *argument, int index) {
    ilu_peer *peer = argument;
    (void)index;
    MUST_CUDA(cusparseDcsrilu02(ILU_ARGUMENTS(peer), peer->policy, peer->buffer.data));
}

static void set_up(void *argument, int index) {
    ilu_peer *peer = argument;
    int bytes;
    MUST_CUDA(cusparseDcsrilu02_bufferSize(ILU_ARGUMENTS(peer), &bytes));
    peer_buffer_reserve(&peer->buffer, (size_t)bytes);
    MUST_CUDA(cusparseDcsrilu02_analysis(ILU_ARGUMENTS(peer), peer->policy, peer->buffer.data));
    factor(peer, index);
    triangle_analyse(&peer->lower);
    triangle_analyse(&peer->upper);
}

static void apply(void *argument, int index) {
    const ilu_peer *peer = argument;
    (void)index;
    triangle_solve(&peer->lower);
    triangle_solve(&peer->upper);
}

static void keep_if_faster(double microseconds, const char *settings, factor_side *fastest) {
    if (microseconds >= fastest->microseconds)
        return;
    fastest->microseconds = microseconds;
    snprintf(fastest->settings, sizeof fastest->settings, "%s", settings);
}

static void try_solves(ilu_peer *peer, const char *settings, ilu_sides *fastest) {
    keep_if_faster(waited_microseconds(peer->placed->ctx, NULL, apply, peer, FEWEST_ILU_CALLS),
                   settings, &fastest->apply);
}

/* The solves have both triangles in the one matrix that csrilu02 leaves. */
static void try_policy(ilu_peer *peer, cusparseSolvePolicy_t policy, ilu_sides *fastest) {
    sinter_context *ctx = peer->placed->ctx;
    const bool uses_levels = policy == CUSPARSE_SOLVE_POLICY_USE_LEVEL;
    peer->policy = policy;
    open_triangles(peer, &peer->factors, &peer->factors);
    const double setup_us = waited_microseconds(ctx, start_afresh, set_up, peer, FEWEST_ILU_CALLS);
    fastest->apply.setup_us = fastest->factor.setup_us = fmin(setup_us, fastest->factor.setup_us);
    keep_if_faster(waited_microseconds(ctx, restore_values, factor, peer, FEWEST_ILU_CALLS),
                   uses_levels ? "with levels" : "without levels", &fastest->factor);
    try_solves(peer, "L and U in one matrix", fastest);
    close_triangles(peer);
}

/* Both triangles keep the diagonal, which cuSPARSE expects even where it takes it for 1. */
static placed_system place_triangle(sinter_context *ctx, const problem *pattern,
                                    const double *values, bool is_lower) {
    problem part = {.rows = pattern->rows,
                    .row_offsets = must_allocate(pattern->rows + 1, sizeof(int32_t)),
                    .columns = must_allocate(pattern->entries, sizeof(int32_t)),
                    .values = must_allocate(pattern->entries, sizeof(double))};
    for (int64_t i = 0; i < pattern->rows; ++i) {
        for (int32_t k = pattern->row_offsets[i]; k < pattern->row_offsets[i + 1]; ++k) {
            const int32_t column = pattern->columns[k];
            if (is_lower ? column > i : column < i)
                continue;
            part.columns[part.entries] = column;
            part.values[part.entries++] = is_lower && column == i ? 1 : values[k];
        }
        part.row_offsets[i + 1] = (int32_t)part.entries;
    }
    const placed_system placed = placed_open(ctx, &part);
    problem_free(&part);
    return placed;
}

/* Splitting the factors is in no figure, which favours the peer. */
static void try_separate_triangles(ilu_peer *peer, const problem *pattern, ilu_sides *fastest) {
    sinter_context *ctx = peer->placed->ctx;
    double *values = must_allocate(pattern->entries, sizeof *values);
    must(sinter_download(ctx, &peer->factors.values, values));
    placed_system lower = place_triangle(ctx, pattern, values, true),
                  upper = place_triangle(ctx, pattern, values, false);
    free(values);
    open_triangles(peer, &lower, &upper);
    triangle_analyse(&peer->lower);
    triangle_analyse(&peer->upper);
    try_solves(peer, "L and U apart", fastest);
    close_triangles(peer);
    placed_close(&lower);
    placed_close(&upper);
}

static void open_peer(ilu_peer *peer, placed_system *placed) {
    *peer = (ilu_peer){.placed = placed, .factors = *placed};
    must(sinter_tensor_alloc(placed->ctx, SINTER_F64, 1, &placed->entries, &peer->factors.values));
    must(sinter_tensor_alloc(placed->ctx, SINTER_F64, 1, &placed->rows, &peer->between));
    must(sinter_fill(placed->ctx, sinter_real(0), &peer->between));
    MUST_CUDA(cusparseCreate(&peer->handle));
    MUST_CUDA(cusparseSetStream(peer->handle, sinter_get_stream(placed->ctx)));
    MUST_CUDA(cusparseCreateMatDescr(&peer->form)); /* general, with indices from 0 */
}

static void close_peer(ilu_peer *peer) {
    MUST_CUDA(cusparseDestroyCsrilu02Info(peer->analysis));
    MUST_CUDA(cusparseDestroyMatDescr(peer->form));
    MUST_CUDA(cusparseDestroy(peer->handle));
    MUST_CUDA(cudaFree(peer->buffer.data));
    must(sinter_tensor_free(peer->placed->ctx, &peer->factors.values));
    must(sinter_tensor_free(peer->placed->ctx, &peer->between));
}

bool ilu_peer_measure(placed_system *placed, const problem *pattern, const double *expected,
                      ilu_sides *fastest) {
    fastest->factor = fastest->apply =
        (factor_side){.microseconds = INFINITY, .setup_us = INFINITY, .entries = placed->entries};
    ilu_peer peer;
    open_peer(&peer, placed);
    try_policy(&peer, CUSPARSE_SOLVE_POLICY_NO_LEVEL, fastest);
    bool agrees = placed_y_is_near(placed, expected);
    try_policy(&peer, CUSPARSE_SOLVE_POLICY_USE_LEVEL, fastest);
    agrees &= placed_y_is_near(placed, expected);
    try_separate_triangles(&peer, pattern, fastest);
    agrees &= placed_y_is_near(placed, expected);
    close_peer(&peer);
    return agrees;
}
