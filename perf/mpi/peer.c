#include "perf/mpi/peer.h"

#include "tests/reference/numbers.h"

#include <cblas.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

double peer_dot(int length, const double *x, const double *y) {
    double sum = cblas_ddot(length, x, 1, y, 1);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

peer_cg peer_open(sinter_csr_arrays a, int plane, const double *b) {
    const int rows = (int)a.rows;
    int past;
    MPI_Scan(&rows, &past, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    double *vectors = must_allocate(4 * a.rows + 2 * plane, sizeof *vectors);
    return (peer_cg){a,
                     past - rows,
                     plane,
                     b,
                     vectors,
                     vectors + rows,
                     vectors + 2 * rows,
                     vectors + 3 * rows + plane};
}

void peer_close(peer_cg *cg) {
    free(cg->x);
}

static void multiply_rows(const peer_cg *cg, int first, int past) {
    const int32_t *offsets = cg->a.row_offsets, *columns = cg->a.columns;
    const double *values = cg->a.values, *p = cg->p;
    const int64_t shift = cg->first_row;
    for (int row = first; row < past; ++row) {
        double sum = 0;
        for (int64_t k = offsets[row]; k < offsets[row + 1]; ++k)
            sum += values[k] * p[columns[k] - shift];
        cg->q[row] = sum;
    }
}

static void multiply(const peer_cg *cg) {
    const int rows = (int)cg->a.rows, plane = cg->plane;
    const int inner_end = rows - plane > plane ? rows - plane : plane;
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int above = cg->first_row + rows < cg->a.cols ? rank + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    MPI_Irecv(cg->p - plane, plane, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(cg->p + rows, plane, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(cg->p, plane, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(cg->p + rows - plane, plane, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[3]);
    multiply_rows(cg, plane, inner_end);
    MPI_Status *volatile ignored = MPI_STATUSES_IGNORE; /* or gcc warns of MPICH's */
    MPI_Waitall(4, requests, ignored);
    multiply_rows(cg, 0, plane);
    multiply_rows(cg, inner_end, rows);
}

double peer_solve(const peer_cg *cg, int iterations) {
    const int rows = (int)cg->a.rows;
    memset(cg->x, 0, (size_t)rows * sizeof *cg->x);
    cblas_dcopy(rows, cg->b, 1, cg->r, 1);
    cblas_dcopy(rows, cg->b, 1, cg->p, 1);
    double rr = peer_dot(rows, cg->r, cg->r);
    for (int i = 0; i < iterations; ++i) {
        multiply(cg);
        const double alpha = rr / peer_dot(rows, cg->p, cg->q), before = rr;
        cblas_daxpy(rows, alpha, cg->p, 1, cg->x, 1);
        cblas_daxpy(rows, -alpha, cg->q, 1, cg->r, 1);
        rr = peer_dot(rows, cg->r, cg->r);
        cblas_daxpby(rows, 1, cg->r, 1, rr / before, cg->p, 1);
    }
    return sqrt(rr);
}
