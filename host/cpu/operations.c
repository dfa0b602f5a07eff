#include "host/cpu/operations.h"

#include "host/cpu/attention/attention.h"
#include "host/cpu/bsr/bsr.h"
#include "host/cpu/contract/contract.h"
#include "host/cpu/factor/factor.h"
#include "host/cpu/multigrid/multigrid.h"
#include "host/cpu/quantized/quantized.h"
#include "host/cpu/reduce/reduce.h"
#include "host/cpu/reducers/reducers.h"
#include "host/cpu/slice/slice.h"
#include "host/cpu/solvers/solvers.h"
#include "host/cpu/sparse/sparse.h"
#include "host/cpu/transfer/transfer.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define RUN_ON_THE_TEAM(name, type)                                          \
    static sinter_status run_##name(sinter_context *ctx, const type *plan) { \
        IN_IEEE_MODE(cpu_##name(ctx->state, plan));                          \
        return SINTER_OK;                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)
EACH_OPERATION(RUN_ON_THE_TEAM, RUN_ON_THE_TEAM)
RUN_ON_THE_TEAM(pack_panels, panel_plan)

static sinter_status load_blas(sinter_context *ctx, bool *is_there) {
    (void)ctx;
    *is_there = cpu_load_blas();
    return SINTER_OK;
}

static sinter_status scan_matrix(sinter_context *ctx, const csr_scan_plan *plan,
                                 int64_t *first_fault) {
    *first_fault = cpu_csr_scan(ctx->state, plan);
    return SINTER_OK;
}

static sinter_status call_out(sinter_context *ctx, node_runner work, const void *plan) {
    return work(ctx, plan);
}

static sinter_status run_loop(sinter_context *ctx, const graph_node *loop) {
    for (bool is_first = true, goes_on;; is_first = false) {
        IN_IEEE_MODE(goes_on = loop_goes_on((const loop_test *)loop->plan, is_first));
        if (!goes_on)
            return SINTER_OK;
        TRY(nodes_walk(ctx, loop->body, run_loop));
    }
}

static sinter_status graph_run(sinter_context *ctx, const node_list *nodes) {
    return nodes_walk(ctx, nodes->first, run_loop);
}

const operation_table cpu_operations = {.load_blas = load_blas,
                                        .csr_scan = scan_matrix,
                                        .call_out = call_out,
                                        .graph_run = graph_run,
                                        .pack_panels = run_pack_panels,
                                        EACH_OPERATION(OPERATION_ENTRY, OPERATION_ENTRY)};
