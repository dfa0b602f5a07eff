/* Gives each rank its rows. Rank 0 reads the files and deals them out; a Poisson matrix is built
   where it is used. Rank 0's rows come first, so it keeps the start of its arrays. */
#include "host/cli/complain.h"
#include "host/cli/ranks.h"
#include "host/common/indices.h"
#include "host/mpi/cli/transport.h"

#include <mpi.h>
#include <stdlib.h>

/* Rows that are whole nodes both in two dimensions and in three. */
enum { WHOLE_NODES = 6 };

/* What rank 0 has found out. */
typedef struct findings {
    sinter_dtype dtype, index_dtype;
    int64_t rows, columns; /* the latter are b's */
} findings;

typedef struct part {
    int64_t first_row, rows, first_entry, entries;
} part;

/* Making a partitioned matrix takes a second copy of the rows, and the CPU keeps a third. */
static poisson_share own_share(bool on_cpu) {
    MPI_Comm machine;
    int here;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &here);
    MPI_Comm_free(&machine);
    const int copies = 1 + (rank_count() > 1) + on_cpu;
    return (poisson_share){own_rank(), rank_count(), (double)copies * here / rank_count()};
}

/* Ranks get equal numbers of rows plus entries. Each starts at a multiple of `unit`.
   `row` is where the search may start. */
static int64_t first_row_of(const sinter_csr_arrays *a, int unit, int rank, int64_t row) {
    const double wanted = (double)(a->rows + a->entries) * rank / rank_count();
    while (row < a->rows &&
           (row % unit != 0 || (double)(row + index_at(a, a->row_offsets, row)) < wanted))
        ++row;
    return rank < rank_count() ? row : a->rows;
}

static part part_after(const sinter_csr_arrays *a, int unit, int rank, part before) {
    const int64_t first = before.first_row + before.rows,
                  past = first_row_of(a, unit, rank + 1, first);
    const int64_t first_entry = index_at(a, a->row_offsets, first);
    return (part){first, past - first, first_entry,
                  index_at(a, a->row_offsets, past) - first_entry};
}

static const void *element(const void *array, int64_t index, sinter_dtype dtype) {
    return (const char *)array + (size_t)index * sinter_dtype_size(dtype);
}

static size_t bytes_of(int64_t count, sinter_dtype dtype) {
    return (size_t)count * sinter_dtype_size(dtype);
}

static bool send_rows(sinter_csr_arrays *a, int unit) {
    const part own = part_after(a, unit, 0, (part){0});
    part next = own;
    for (int rank = 1; rank < rank_count(); ++rank) {
        next = part_after(a, unit, rank, next);
        send_bytes(rank, &next, sizeof next);
    }
    if (!all_succeeded(true))
        return false;
    next = own;
    for (int rank = 1; rank < rank_count(); ++rank) {
        next = part_after(a, unit, rank, next);
        send_bytes(rank, element(a->row_offsets, next.first_row, a->index_dtype),
                   bytes_of(next.rows + 1, a->index_dtype));
        send_bytes(rank, element(a->columns, next.first_entry, a->index_dtype),
                   bytes_of(next.entries, a->index_dtype));
        send_bytes(rank, element(a->values, next.first_entry, a->dtype),
                   bytes_of(next.entries, a->dtype));
    }
    a->rows = own.rows;
    a->entries = own.entries;
    return true;
}

static bool receive_rows(const findings *found, problem *task) {
    part own;
    receive_bytes(0, &own, sizeof own);
    void *offsets = malloc(bytes_of(own.rows + 1, found->index_dtype));
    void *columns = malloc(bytes_of(own.entries + 1, found->index_dtype));
    void *values = malloc(bytes_of(own.entries + 1, found->dtype));
    task->a = task->generated = (sinter_csr_arrays){sizeof task->a,
                                                    found->dtype,
                                                    found->index_dtype,
                                                    own.rows,
                                                    found->rows,
                                                    own.entries,
                                                    offsets,
                                                    columns,
                                                    values,
                                                    0};
    const bool has_room = (offsets && columns && values) || REJECT("out of memory for its rows");
    if (!all_succeeded(has_room) || !has_room)
        return false;
    receive_bytes(0, offsets, bytes_of(own.rows + 1, found->index_dtype));
    receive_bytes(0, columns, bytes_of(own.entries, found->index_dtype));
    receive_bytes(0, values, bytes_of(own.entries, found->dtype));
    for (int64_t row = 0; row <= own.rows; ++row)
        store_index(offsets, found->index_dtype == SINTER_I64, row,
                    index_at(&task->a, offsets, row) - own.first_entry);
    return true;
}

/* Rank 0's part of each column is in place already. */
static bool deal_rhs(problem *task) {
    const sinter_dtype dtype = task->a.dtype;
    const int64_t rows = task->a.rows;
    const bool is_first = own_rank() == 0;
    if (!is_first) {
        task->b = task->received_rhs = malloc(bytes_of(rows * task->columns + 1, dtype));
        task->pitch = rows;
    }
    if (!all_succeeded(is_first || task->b || REJECT("out of memory for its part of b")))
        return false;
    for (int64_t column = 0; column < task->columns; ++column) {
        void *own = (void *)element(task->b, column * task->pitch, dtype);
        deal_from_first(own, own, bytes_of(rows, dtype));
    }
    return true;
}

bool load_own_rows(const options *chosen, bool on_cpu, problem *task) {
    const bool is_first = own_rank() == 0;
    const poisson_share share = own_share(on_cpu);
    options own = *chosen;
    own.rhs = is_first ? chosen->rhs : NULL;
    if (!all_succeeded((chosen->matrix && !is_first) || problem_load(&own, share, task)))
        return false;
    findings found = {task->a.dtype, task->a.index_dtype, task->all_rows, task->columns};
    MPI_Bcast(&found, sizeof found, MPI_BYTE, 0, MPI_COMM_WORLD);
    task->columns = found.columns;
    const bool has_rows =
        !chosen->matrix ? all_succeeded(task->a.dtype == found.dtype || problem_make_complex(task))
        : is_first      ? send_rows(&task->a, chosen->coordinates ? WHOLE_NODES : 1)
                        : receive_rows(&found, task);
    return has_rows && (!chosen->rhs || deal_rhs(task));
}
