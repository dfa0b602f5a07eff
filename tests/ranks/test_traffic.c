/* What the busiest rank sends or receives in one iteration, as ranks of a fixed size are added.
   With --verbose, the tests print their counts. */
#include "tests/ranks/team_system.h"

enum { SIDE = 8, PLANE_ROWS = SIDE * SIDE, RANK_ROWS = SIDE * PLANE_ROWS, SIZES = 3 };

typedef struct solver_kind {
    const char *name;
    sinter_method method;
    sinter_preconditioner preconditioner;
} solver_kind;

static const solver_kind kinds[] = {
    {"CG with Jacobi", SINTER_CG, SINTER_PRECONDITIONER_JACOBI},
    {"pipelined CG", SINTER_PIPELINED_CG, SINTER_PRECONDITIONER_JACOBI},
    {"GMRES", SINTER_GMRES, SINTER_PRECONDITIONER_JACOBI},
    {"CG with multigrid", SINTER_CG, SINTER_PRECONDITIONER_AMG},
    {"CG with a gathered ILU", SINTER_CG, SINTER_PRECONDITIONER_ILU}};
enum { KINDS = COUNT_OF(kinds) };

/* Poisson's equation in a bar of one cube for each rank. Only its ends are held at zero, so that
   the smooth errors span all ranks and multigrid needs every level. */
static host_matrix bar_matrix(int ranks) {
    const int64_t rows = (int64_t)ranks * RANK_ROWS;
    const int64_t steps[] = {-PLANE_ROWS, -SIDE, -1, 0, 1, SIDE, PLANE_ROWS};
    host_matrix a = matrix_begin(SINTER_F64, rows, rows, 7 * rows);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries) {
        const int64_t x = row % SIDE, y = row / SIDE % SIDE;
        const bool is_inside[] = {
            row >= PLANE_ROWS,      y > 0, x > 0, true, x + 1 < SIDE, y + 1 < SIDE,
            row + PLANE_ROWS < rows};
        const int diagonal = 2 + is_inside[1] + is_inside[2] + is_inside[4] + is_inside[5];
        for (size_t s = 0; s < COUNT_OF(steps); ++s)
            if (is_inside[s])
                matrix_append(&a, row + steps[s], steps[s] ? -1 : diagonal);
    }
    return a;
}

static void solve_for(team_system *system, int iterations) {
    system->options.tolerance = 0;
    system->options.max_iterations = iterations;
    team_system_solve(system);
    REQUIRE(system->parts->report.iterations == iterations, "the solve ended early");
}

static traffic larger_of(traffic a, traffic b) {
    return (traffic){a.messages > b.messages ? a.messages : b.messages,
                     a.bytes > b.bytes ? a.bytes : b.bytes};
}

/* The difference between two solves leaves out their starts and ends. */
static traffic busiest_in_an_iteration(team_system *system) {
    enum { FEW = 2, MORE = 3 };
    solve_for(system, 1); /* whatever set-up waits for a first solve */
    FOR_EACH_MEMBER(self, system->crew) {
        self->sent = self->received = (traffic){0};
    }
    solve_for(system, FEW);
    FOR_EACH_MEMBER(self, system->crew) {
        self->sent = (traffic){-self->sent.messages, -self->sent.bytes};
        self->received = (traffic){-self->received.messages, -self->received.bytes};
    }
    solve_for(system, FEW + MORE);
    traffic most = {0};
    FOR_EACH_MEMBER(self, system->crew) {
        most = larger_of(most, larger_of(self->sent, self->received));
    }
    return (traffic){most.messages / MORE, most.bytes / MORE};
}

/* For the first `count` kinds. Closes the team. */
static void count_traffic(team *crew, size_t count, traffic *busiest) {
    host_matrix a = bar_matrix(crew->size);
    team_work(crew, create_context, NULL, SINTER_OK);
    team_system system = team_system_open(crew, &a, EVEN);
    for (size_t k = 0; k < count; ++k) {
        team_system_use(&system, kinds[k].method, kinds[k].preconditioner);
        busiest[k] = busiest_in_an_iteration(&system);
        cr_log_info("%s on %d ranks: %d messages, %d bytes, %d levels", kinds[k].name, crew->size,
                    (int)busiest[k].messages, (int)busiest[k].bytes,
                    system.parts->report.hierarchy.levels);
    }
    team_system_close(&system);
    team_close(crew);
    matrix_free(&a);
}

/* For counts at three sizes, each with four times the ranks of the last. The logarithm adds as much
   in the second step as in the first, the square root twice as much, and a line four times. The
   margin is for multigrid, whose levels come whole. */
static bool is_logarithmic(int64_t first, int64_t second, int64_t third) {
    return first > 0 && 2 * (third - second) <= 3 * (second - first);
}

static void count_at_three_sizes(const char *device, int fewest_ranks, bool has_gathers_alone,
                                 traffic busiest[SIZES][KINDS]) {
    for (int size = 0; size < SIZES; ++size) {
        team crew;
        team_prepare_of(&crew, device, fewest_ranks << 2 * size);
        if (has_gathers_alone)
            team_omit_reduce_hooks(&crew);
        count_traffic(&crew, has_gathers_alone ? 1 : KINDS, busiest[size]);
    }
}

BACKEND_TEST(traffic, grows_no_faster_than_the_logarithm_of_the_ranks) {
    traffic at[SIZES][KINDS];
    /* Fewer on a GPU, which the ranks take turns on. */
    count_at_three_sizes(is_gpu(ctx) ? "cuda" : "cpu", is_gpu(ctx) ? 4 : 16, false, at);
    for (int k = 0; k < KINDS; ++k) {
        cr_expect(is_logarithmic(at[0][k].messages, at[1][k].messages, at[2][k].messages),
                  "%s: %d, %d and %d messages", kinds[k].name, (int)at[0][k].messages,
                  (int)at[1][k].messages, (int)at[2][k].messages);
        if (kinds[k].preconditioner == SINTER_PRECONDITIONER_ILU)
            continue; /* rank 0 needs the whole vector */
        cr_expect(is_logarithmic(at[0][k].bytes, at[1][k].bytes, at[2][k].bytes),
                  "%s: %d, %d and %d bytes", kinds[k].name, (int)at[0][k].bytes,
                  (int)at[1][k].bytes, (int)at[2][k].bytes);
    }
}

Test(cpu_traffic, grows_faster_with_gathers_alone) {
    traffic at[SIZES][KINDS];
    count_at_three_sizes("cpu", 2, true, at);
    cr_expect(at[0]->bytes > 0 && !is_logarithmic(at[0]->bytes, at[1]->bytes, at[2]->bytes));
}
