/* How often each call talks, and what goes on meanwhile. traffic.h has the letters. */
#include "tests/mpi/library/system.h"
#include "tests/mpi/library/traffic.h"
#include "tests/reduce/trial.h"
#include "tests/reference/reducers.h"
#include "tests/reference/twins.h"

static void require_only_reductions(sinter_context *ctx, int reductions) {
    const char *traffic = traffic_stop(ctx);
    REQUIRE(count_matches(traffic, "A") == reductions && count_matches(traffic, "[^Ae]") == 0,
            "expected %d reductions and nothing else: %s", reductions, traffic);
}

static void require_functors_reductions(sinter_context *ctx, const functor_row *row,
                                        bool on_device) {
    trial run = {row, SINTER_F64, own_part(SECOND_EMPTY, 50).count, 1, .on_device = on_device};
    describe("%s", row->name);
    traffic_start(ctx);
    trial_run(ctx, &run);
    require_only_reductions(ctx, row->results > 0);
    trial_free(&run);
}

RANK_CASE(a_functor_reduces_once_if_it_has_sums) {
    FOR_EACH_FUNCTOR(row) {
        require_functors_reductions(ctx, row, (row - functor_rows) % 2);
    }
    const functor_row twin = twin_of("heavy_quark_residual");
    require_functors_reductions(ctx, &twin, false);
}

static int bytes_of_a_fused_call(sinter_context *ctx) {
    placed x = place_doubles(ctx, 2, (double[]){1, 2}), y = place_doubles(ctx, 2, (double[]){2, 2});
    double sqnorm;
    traffic_start(ctx);
    OK(sinter_axpy_sqnorm(ctx, sinter_real(1), &x.view, &y.view, &sqnorm));
    require_only_reductions(ctx, 1);
    REQUIRE(sqnorm == 25 * sinter_context_rank_count(ctx), "the sum is %g", sqnorm);
    discard(&x);
    discard(&y);
    return traffic_reduced_bytes();
}

RANK_CASE(a_fused_call_is_one_allreduce_of_a_lone_ranks_size) {
    sinter_context *lone = NULL;
    OK(sinter_mpi_context_create(launch.device, MPI_COMM_SELF, &lone));
    const int alone = bytes_of_a_fused_call(lone), together = bytes_of_a_fused_call(ctx);
    REQUIRE(alone > 0 && together == alone, "%d bytes on all ranks, and %d on one", together,
            alone);
    sinter_context_destroy(lone);
}

/* More sizes of record than libsinter_mpi keeps types for. */
RANK_CASE(long_block_dots_of_many_sizes_are_right) {
    enum { FEWEST = 9, MOST = 20 };
    placed x = place_doubles(ctx, 1, (double[]){2});
    sinter_tensor views[MOST];
    for (int v = 0; v < MOST; ++v)
        views[v] = x.view;
    for (int count = FEWEST; count <= MOST; ++count) {
        double sums[MOST * MOST];
        OK(sinter_block_dot(ctx, count, count, views, views, sums));
        for (int s = 0; s < count * count; ++s)
            REQUIRE(sums[s] == 4 * launch.ranks, "sum %d of %d is %g", s, count * count, sums[s]);
    }
    discard(&x);
}

RANK_CASE(a_whole_tensor_reducer_reduces_once) {
    placed x = place_raw(ctx, SINTER_I32, dense(3), (int32_t[]){4, launch.rank, 6});
    int64_t answers[MOST_RESULTS];
    FOR_EACH_REDUCER(id) {
        describe("%s", reducer_name(id));
        traffic_start(ctx);
        OK(reduce_whole(ctx, id, &x.view,
                        (void *[]){answers, answers + 1, answers + 2, answers + 3}));
        require_only_reductions(ctx, 1);
    }
    discard(&x);
}

RANK_CASE(a_block_dot_reduces_once_for_up_to_64_sums) {
    placed x = place_doubles(ctx, 2, (double[]){1, 2});
    sinter_tensor views[13];
    for (size_t v = 0; v < COUNT_OF(views); ++v)
        views[v] = x.view;
    double sums[13 * 13 * 2];
    traffic_start(ctx);
    OK(sinter_block_dot(ctx, 8, 8, views, views, sums));
    require_only_reductions(ctx, 1);
    traffic_start(ctx);
    OK(sinter_block_cdot(ctx, 4, 8, views, views, sums));
    require_only_reductions(ctx, 1);
    traffic_start(ctx);
    OK(sinter_block_cdot(ctx, 13, 13, views, views, sums));
    require_only_reductions(ctx, 2);
    discard(&x);
}

RANK_CASE(other_calls_are_local) {
    host_matrix a = graded_diagonal(2);
    placed x = place_doubles(ctx, 2, (double[]){1, launch.rank}), y = place_doubles(ctx, 2, NULL),
           total = place_doubles(ctx, 1, NULL);
    traffic_start(ctx);
    sinter_csr *ordinary = matrix_upload(ctx, &a, SINTER_I32);
    OK(sinter_csr_multiply(ctx, ordinary, &x.view, &y.view));
    OK(sinter_block_axpy(ctx, 1, 1, sinter_real(1), (double[]){1}, &x.view, &y.view));
    OK(sinter_copy(ctx, &y.view, &x.view));
    OK(sinter_sum_along(ctx, 1, (int[]){0}, &x.view, &total.view));
    OK(sinter_synchronize(ctx));
    sinter_csr_destroy(ordinary);
    require_only_reductions(ctx, 0);
    double sum;
    fetch_raw(&total, &sum);
    REQUIRE(sum == 2 + 3 * launch.rank, "the local sum is %g", sum);
    discard(&x);
    discard(&y);
    discard(&total);
    matrix_free(&a);
}

static spread_system open_rod(sinter_context *ctx, sinter_method method) {
    return system_open(ctx, tridiagonal_matrix(SINTER_F64, 400, (stencil){-1, 2, -1, 0}), UNEVEN,
                       method);
}

RANK_CASE(the_halo_exchange_overlaps_the_local_product) {
    spread_system rod = open_rod(ctx, SINTER_CG);
    const int neighbours = (launch.rank > 0) + (launch.rank + 1 < launch.ranks);
    for (int with_dot = 0; with_dot < 2; ++with_dot) {
        double dot[2];
        traffic_start(ctx);
        OK(with_dot ? sinter_csr_multiply_dot(ctx, rod.matrix, &rod.b.view, &rod.x.view, dot)
                    : sinter_csr_multiply(ctx, rod.matrix, &rod.b.view, &rod.x.view));
        const char *traffic = traffic_stop(ctx);
        REQUIRE(count_matches(traffic, "A") == 1 + with_dot && count_matches(traffic, "[I?]") == 0,
                "wrong collectives: %s", traffic);
        REQUIRE(count_matches(traffic, "r") == neighbours &&
                    count_matches(traffic, "s") == neighbours,
                "not one message each way for each neighbour: %s", traffic);
        REQUIRE(count_matches(traffic, "[rs]e+We") == (neighbours > 0), "no overlap: %s", traffic);
    }
    system_close(&rod);
}

/* The difference between two solves, which leaves out their starts and ends. */
static void require_each_iteration(spread_system *system, const char *pattern, int expected) {
    enum { FEW = 3, MORE = 6 };
    const char *traffic = "";
    int counts[2];
    for (int is_longer = 0; is_longer < 2; ++is_longer) {
        system->options.tolerance = 0;
        system->options.max_iterations = FEW + is_longer * MORE;
        traffic_start(system->ctx);
        OK(try_solve(system));
        traffic = traffic_stop(system->ctx);
        REQUIRE(system->report.iterations == system->options.max_iterations, "it ended early");
        counts[is_longer] = count_matches(traffic, pattern);
    }
    REQUIRE(counts[1] - counts[0] == MORE * expected, "%d more iterations added %d of %s: %s", MORE,
            counts[1] - counts[0], pattern, traffic);
}

static void create_solver(spread_system *system) {
    OK(sinter_solver_create(system->ctx, &system->setup, &system->solver));
}

RANK_CASE(cg_reduces_twice_an_iteration) {
    spread_system rod = open_rod(ctx, SINTER_CG);
    rod.setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    create_solver(&rod);
    require_each_iteration(&rod, "[AI?]", 2);
    system_close(&rod);
}

RANK_CASE(pipelined_cg_reduces_once_an_iteration_behind_its_product) {
    for (int jacobi = 0; jacobi < 2; ++jacobi) {
        spread_system rod = open_rod(ctx, SINTER_PIPELINED_CG);
        rod.setup.preconditioner =
            jacobi ? SINTER_PRECONDITIONER_JACOBI : SINTER_PRECONDITIONER_NONE;
        create_solver(&rod);
        require_each_iteration(&rod, "[AI?]", 1);
        require_each_iteration(&rod, launch.ranks > 1 ? "Ie*[rs]+e+We+w" : "I[eW]*e[eW]*w", 1);
        system_close(&rod);
    }
    spread_system free_form = system_open(ctx, graded_diagonal(100), UNEVEN, SINTER_PIPELINED_CG);
    use_product_callback(&free_form, true);
    create_solver(&free_form);
    require_each_iteration(&free_form, "[AI?]", 1);
    require_each_iteration(&free_form, "Ie*Pe*w", 1);
    system_close(&free_form);
}
