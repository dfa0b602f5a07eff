/* Steady heat in a rod that is held at 0 at both ends, with its cells shared out among MPI ranks.

   mpicc mpi_heat.c $(pkg-config --cflags --libs sinter-mpi) -o mpi_heat
   mpirun --oversubscribe -n 4 ./mpi_heat */
#include <sinter/mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 999 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

/* Rows `first` to `past` - 1 of the second difference. Columns count over all ranks. */
static sinter_csr *own_rows(sinter_context *ctx, int first, int past) {
    int32_t offsets[CELLS + 1] = {0}, columns[3 * CELLS], entries = 0;
    double values[3 * CELLS];
    for (int row = first; row < past; ++row) {
        for (int column = row > 0 ? row - 1 : 0; column <= row + 1 && column < CELLS; ++column) {
            columns[entries] = column;
            values[entries++] = column == row ? 2 : -1;
        }
        offsets[row - first + 1] = entries;
    }
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = past - first;
    arrays.cols = CELLS;
    arrays.entries = entries;
    arrays.row_offsets = offsets;
    arrays.columns = columns;
    arrays.values = values;
    sinter_csr *matrix;
    check(sinter_csr_create_partitioned(ctx, &arrays, &matrix));
    return matrix;
}

int main(int argc, char **argv) {
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    sinter_context *ctx;
    check(sinter_mpi_context_create("auto", MPI_COMM_WORLD, &ctx));
    const int rank = sinter_context_rank(ctx), ranks = sinter_context_rank_count(ctx);
    const int first = CELLS * rank / ranks, past = CELLS * (rank + 1) / ranks;

    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = own_rows(ctx, first, past);
    sinter_solver *solver;
    check(sinter_solver_create(ctx, &setup, &solver));

    const int64_t rows = past - first;
    sinter_tensor heating, temperature;
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &rows, &heating));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &rows, &temperature));
    check(sinter_fill(ctx, sinter_real(1e-3), &heating));
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    check(sinter_solve(ctx, solver, NULL, &heating, &temperature, &report));

    double hottest;
    int64_t cell; /* counts over all ranks, and every rank gets it */
    check(sinter_max_loc(ctx, &temperature, &hottest, &cell));
    if (rank == 0)
        printf("%s on %d ranks; cell %lld is the hottest, at %.1f\n",
               sinter_reason_name(report.reason), ranks, (long long)cell, hottest);

    sinter_context_destroy(ctx);
    MPI_Finalize();
    return 0;
}
