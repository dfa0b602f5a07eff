/* Making a context from a communicator. */
#include "tests/mpi/library/launch.h"

#include <string.h>

static void require_sum_of_ranks(sinter_context *ctx, double expected) {
    placed x = place_doubles(ctx, 1, (double[]){launch.rank});
    double sum = -1;
    OK(sinter_sum(ctx, &x.view, &sum));
    REQUIRE(sum == expected, "the ranks' numbers add up to %g, not %g", sum, expected);
    discard(&x);
}

RANK_CASE(a_context_knows_its_place_and_refuses_to_record) {
    REQUIRE(sinter_context_rank(ctx) == launch.rank &&
                sinter_context_rank_count(ctx) == launch.ranks,
            "rank %d of %d", sinter_context_rank(ctx), sinter_context_rank_count(ctx));
    REQUIRE(is_gpu(ctx) == is_gpu(launch.without_ranks), "it is on %s", sinter_context_device(ctx));
    REFUSED(sinter_graph_begin(ctx, NULL), "rank");
    require_sum_of_ranks(ctx, launch.ranks * (launch.ranks - 1) / 2.0);
}

RANK_CASE(a_context_spans_only_its_communicator_and_outlives_it) {
    (void)ctx;
    MPI_Comm half;
    sinter_context *own = NULL;
    MPI_Comm_split(MPI_COMM_WORLD, launch.rank % 2, launch.rank, &half);
    OK(sinter_mpi_context_create(launch.device, half, &own));
    MPI_Comm_free(&half);
    int expected = 0;
    for (int rank = launch.rank % 2; rank < launch.ranks; rank += 2)
        expected += rank;
    require_sum_of_ranks(own, expected);
    REQUIRE(sinter_context_rank(own) == launch.rank / 2, "rank %d", sinter_context_rank(own));
    sinter_context_destroy(own);
}

RANK_CASE(a_bad_argument_on_one_rank_makes_no_context_on_any) {
    (void)ctx;
    const bool is_culprit = launch.rank == launch.ranks - 1;
    sinter_context *made = NULL;
    REFUSED(sinter_mpi_context_create(is_culprit ? "abacus" : "cpu:1", MPI_COMM_WORLD, &made),
            "abacus");
    require_same_on_all(sinter_last_error(), strlen(sinter_last_error()), sinter_last_error());
    REFUSED(sinter_mpi_context_create("cpu:1", MPI_COMM_WORLD, is_culprit ? NULL : &made), "NULL");
    REFUSED(sinter_mpi_context_create("cpu:1", MPI_COMM_NULL, &made), "MPI_COMM_NULL");
    const sinter_status status =
        sinter_mpi_context_create(is_culprit ? "cuda:99" : "cpu:1", MPI_COMM_WORLD, &made);
    REQUIRE(status == SINTER_NO_DEVICE && !made, "%s", sinter_status_name(status));
}

/* The real MPI decides. Where it is not CUDA-aware, GPU ranks must be refused, all alike. */
RANK_CASE(a_cuda_aware_context_works_or_is_refused_on_all) {
    sinter_context *made = NULL;
    const sinter_status status =
        sinter_mpi_context_create_cuda_aware(launch.device, MPI_COMM_WORLD, &made);
    require_same_on_all(&status, sizeof status, "the status");
    if (status == SINTER_OK)
        require_sum_of_ranks(made, launch.ranks * (launch.ranks - 1) / 2.0);
    else
        REQUIRE(is_gpu(ctx) && !made && strstr(sinter_last_error(), "CUDA"), "%s",
                sinter_last_error());
    sinter_context_destroy(made);
}
