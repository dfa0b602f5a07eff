/* Cuts a product into blocks of c, which Sinter's threads hand to OpenBLAS. Its own threads would
   wait for ever for one that OpenMP did not start, and keep the floating-point mode of their past.
 */
#include "host/cpu/contract/contract.h"
#include "host/cpu/contract/openblas.h"
#include "reductions/counts.h"

enum {
    LEAST_BLOCK_WORK = 1 << 18, /* multiply-adds */
    ROW_STEP = 16,              /* blocks begin at multiples of these, which suit its kernels */
    COLUMN_STEP = 4,
    AMPLE_BATCH = 8, /* with this many matrices for each thread, whole ones balance well enough */
};

typedef struct blocked_product {
    const blas_plan *plan;
    int64_t row_blocks, column_blocks;
    double scalars[4];
} blocked_product;

/* The cut follows from the sizes and the team's count alone, so that the bits repeat. */
static void choose_blocks(blocked_product *work, int64_t threads) {
    const blas_plan *p = work->plan;
    int64_t wanted = 1;
    while (p->batch < AMPLE_BATCH * threads && wanted * p->batch % threads != 0)
        ++wanted;
    const double worthwhile = (double)p->m * (double)p->n * (double)p->k / LEAST_BLOCK_WORK;
    wanted = (int64_t)fmax(1, fmin((double)wanted, worthwhile));

    /* A block's time for each step of the sum: packing an element costs many multiply-adds. */
    enum { PACKING = 32 };
    const int64_t row_steps = divide_up(p->m, ROW_STEP),
                  column_steps = divide_up(p->n, COLUMN_STEP);
    double least = INFINITY;
    work->row_blocks = work->column_blocks = 1;
    for (int64_t down = 1; down <= least_of(wanted, row_steps); ++down) {
        const int64_t across = least_of(wanted / down, column_steps);
        const double rows = (double)p->m / (double)down, columns = (double)p->n / (double)across;
        const double cost = rows * columns + PACKING * (rows + columns);
        if (cost < least) {
            least = cost;
            work->row_blocks = down;
            work->column_blocks = across;
        }
    }
}

static int64_t block_start(int64_t length, int64_t step, int64_t block, int64_t blocks) {
    return least_of(length, step * share_start(divide_up(length, step), block, blocks));
}

static void multiply_block(const blocked_product *work, int64_t index) {
    const blas_plan *p = work->plan;
    const int64_t down = index % work->row_blocks,
                  across = index / work->row_blocks % work->column_blocks,
                  matrix = index / work->row_blocks / work->column_blocks;
    const int64_t row = block_start(p->m, ROW_STEP, down, work->row_blocks),
                  column = block_start(p->n, COLUMN_STEP, across, work->column_blocks);
    const int m = (int)(block_start(p->m, ROW_STEP, down + 1, work->row_blocks) - row),
              n = (int)(block_start(p->n, COLUMN_STEP, across + 1, work->column_blocks) - column),
              k = (int)p->k;
    const int leading[] = {(int)p->leading[0], (int)p->leading[1], (int)p->leading[2]};
    const int64_t offsets[TENSORS] = {row * (p->transposes[TENSOR_A] ? p->leading[TENSOR_A] : 1),
                                      column * (p->transposes[TENSOR_B] ? 1 : p->leading[TENSOR_B]),
                                      row + column * p->leading[TENSOR_C]};
    char *data[TENSORS];
    for (int t = 0; t < TENSORS; ++t)
        data[t] =
            p->data[t] + (matrix * p->batch_strides[t] + offsets[t]) * element_bytes_of(p->type);
    const char *on[2];
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        on[t] = p->conjugates[t] ? "C" : p->transposes[t] ? "T" : "N";
    openblas_gemm(p->type)(on[0], on[1], &m, &n, &k, work->scalars, data[0], &leading[0], data[1],
                           &leading[1], work->scalars + 2, data[2], &leading[2]);
}

static int64_t count_blocks(const blocked_product *work) {
    return work->plan->batch * work->row_blocks * work->column_blocks;
}

static void multiply_share(const void *argument, int64_t share, int64_t shares) {
    const blocked_product *work = argument;
    const int64_t blocks = count_blocks(work), end = share_start(blocks, share + 1, shares);
    const int callers_threads = openblas_swap_threads(1);
    for (int64_t block = share_start(blocks, share, shares); block < end; ++block)
        multiply_block(work, block);
    (void)openblas_swap_threads(callers_threads);
}

void cpu_multiply_matrices(const cpu_team *team, const blas_plan *p) {
    blocked_product work = {.plan = p};
    blas_store_scalars(p, work.scalars);
    const int64_t threads = least_of(team->threads, openblas_most_callers());
    choose_blocks(&work, threads);
    const int64_t blocks = count_blocks(&work);
    if (blocks == 0)
        return;
    /* A core multiplies about eight times as many numbers as it moves. */
    const double m = (double)p->m, n = (double)p->n, k = (double)p->k;
    const double elements = (double)p->batch * (m * k + k * n + m * n + m * n * k / 8);
    cpu_team admitted = *team;
    admitted.threads = openblas_admit((int)least_of(threads, blocks));
    team_run(&admitted, blocks, elements * element_bytes_of(p->type), multiply_share, &work);
    openblas_dismiss(admitted.threads);
}
