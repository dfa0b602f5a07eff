/* No count of ranks and no partition changes a bit. The recorded hashes hold on every back end. */
#include "tests/multigrid/problems.h"
#include "tests/ranks/team_system.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct layout {
    int ranks;
    split kind;
    bool has_gathers_alone;
} layout;

static const layout layouts[] = {{1, EVEN, false},        {2, UNEVEN, false},
                                 {3, FIRST_EMPTY, false}, {5, UNEVEN, true},
                                 {5, ONLY_SECOND, false}, {8, SECOND_EMPTY, false},
                                 {16, UNEVEN, false},     {16, FIRST_EMPTY, false}};

/* Returns a hash of what it finds on an open team. */
typedef uint64_t experiment(team *crew, split kind);

static void assert_same_bits(const sinter_context *ctx, experiment *run, uint64_t recorded) {
    uint64_t first = 0;
    for (const layout *tried = layouts; tried < layouts + COUNT_OF(layouts); ++tried) {
        team crew;
        team_prepare_of(&crew, is_gpu(ctx) ? "cuda" : "cpu", tried->ranks);
        if (tried->has_gathers_alone)
            team_omit_reduce_hooks(&crew);
        team_work(&crew, create_context, NULL, SINTER_OK);
        const uint64_t hash = run(&crew, tried->kind);
        first = tried == layouts ? hash : first;
        REQUIRE(hash == first, "%d ranks with split %d differ from one", tried->ranks, tried->kind);
        team_close(&crew);
    }
    cr_assert_eq(first, recorded, "the hash is 0x%016" PRIx64, first);
}

/* Solves. */

static uint64_t hash_of_report(const system_part *own) {
    const sinter_hierarchy *levels = &own->report.hierarchy;
    const double figures[] = {(double)own->report.iterations, own->report.residual, levels->levels};
    uint64_t hash = hash_bytes(0, figures, sizeof figures);
    hash = hash_bytes(hash, own->history, sizeof own->history);
    hash = hash_bytes(hash, levels->rows, (size_t)levels->levels * sizeof *levels->rows);
    return hash_bytes(hash, levels->entries, (size_t)levels->levels * sizeof *levels->entries);
}

static double true_relative_residual(const team_system *system, const number *x) {
    long double residual = 0, b_norm = 0;
    for (int64_t row = 0; row < system->a->rows; ++row) {
        const long double complex product = exact_row(system->a, row, x, &(double){0});
        residual = hypotl(residual, cabsl(system->b[row] - product));
        b_norm = hypotl(b_norm, cabs(system->b[row]));
    }
    return (double)(residual / b_norm);
}

/* Frees `a`. */
static uint64_t add_solve(uint64_t hash, team *crew, split kind, host_matrix a,
                          sinter_method method, sinter_preconditioner preconditioner) {
    team_system system = team_system_open(crew, &a, kind);
    system.options.tolerance = epsilon_of(a.dtype) > 1e-10 ? 1e-4 : 1e-8;
    system.options.max_iterations = HISTORY_ROOM - 1;
    team_system_use(&system, method, preconditioner);
    team_system_solve(&system);
    number *x = team_system_solution(&system);
    REQUIRE(true_relative_residual(&system, x) <= 1.01 * system.options.tolerance,
            "method %d missed its tolerance on %d ranks", method, crew->size);
    REQUIRE(preconditioner != SINTER_PRECONDITIONER_AMG ||
                system.parts->report.hierarchy.levels > 2,
            "the hierarchy is too shallow to show much");
    const uint64_t report = hash_of_report(system.parts);
    for (int rank = 1; rank < crew->size; ++rank)
        REQUIRE(hash_of_report(&system.parts[rank]) == report, "rank %d has another report", rank);
    hash = hash_bytes(hash_bytes(hash, &report, sizeof report), x, (size_t)a.rows * sizeof *x);
    free(x);
    team_system_close(&system);
    matrix_free(&a);
    return hash;
}

static uint64_t solve_with_jacobi(team *crew, split kind) {
    static const sinter_dtype dtypes[] = {SINTER_F64, SINTER_C128, SINTER_F32, SINTER_C64};
    uint64_t hash = 0;
    FOR_EVERY_METHOD(method) {
        const sinter_dtype dtype = dtypes[method % COUNT_OF(dtypes)];
        hash = add_solve(hash, crew, kind, definite_matrix(&(random_source){3}, dtype, 3001, 1),
                         method, SINTER_PRECONDITIONER_JACOBI);
    }
    return hash;
}

BACKEND_TEST(same_bits, from_every_method_with_jacobi) {
    assert_same_bits(ctx, solve_with_jacobi, 0x93d11a79c8c8a09d);
}

static uint64_t solve_with_multigrid(team *crew, split kind) {
    static const struct {
        sinter_dtype dtype;
        model problem;
        int side;
        sinter_method method;
    } cases[] = {{SINTER_F64, JUMPS, 26, SINTER_CG},
                 {SINTER_F64, CONVECTION, 20, SINTER_BICGSTAB},
                 {SINTER_C64, PLANE, 90, SINTER_GMRES}};
    uint64_t hash = 0;
    for (size_t c = 0; c < COUNT_OF(cases); ++c)
        hash = add_solve(hash, crew, kind,
                         model_matrix(cases[c].dtype, cases[c].problem, cases[c].side),
                         cases[c].method, SINTER_PRECONDITIONER_AMG);
    return hash;
}

BACKEND_TEST(same_bits, from_multigrid) {
    assert_same_bits(ctx, solve_with_multigrid, 0xca673a8a44463b50);
}

/* Reductions. */

enum { LENGTH = 20011, MOST_LAYOUT_RANKS = 16 };

typedef struct results {
    double dot, block[2], sum, sqnorm, asum, most;
} results;

typedef struct shuffled_pair {
    sinter_tensor vectors[MOST_LAYOUT_RANKS][2];
    results found[MOST_LAYOUT_RANKS];
} shuffled_pair;

static sinter_status reduce_pair(member *self, void *user) {
    shuffled_pair *task = user;
    const sinter_tensor *x = task->vectors[self->rank], *y = x + 1;
    results *found = &task->found[self->rank];
    sinter_status status = sinter_dot(self->ctx, x, y, &found->dot);
    status = status ? status : sinter_block_dot(self->ctx, 1, 2, x, x, found->block);
    status = status ? status : sinter_sum(self->ctx, x, &found->sum);
    status = status ? status : sinter_sqnorm(self->ctx, x, &found->sqnorm);
    status = status ? status : sinter_asum(self->ctx, y, &found->asum);
    return status ? status : sinter_max_loc(self->ctx, x, &found->most, &(int64_t){0});
}

/* The same pairs in an order of this layout's own. Nearly all of the large terms cancel. */
static void fill_shuffled(double *x, double *y, random_source order) {
    random_source values = {11};
    for (int i = 0; i < LENGTH; ++i) {
        const bool cancels = i % 3 == 1;
        x[i] = cancels ? -x[i - 1] : creal(random_number(&values, SINTER_F64, i % 3 ? 2 : 14));
        y[i] = cancels ? y[i - 1] : creal(random_number(&values, SINTER_F64, 2));
    }
    for (int i = 1; i < LENGTH; ++i) {
        const int64_t other = random_below(&order, i + 1);
        const double own_x = x[i], own_y = y[i];
        x[i] = x[other], x[other] = own_x;
        y[i] = y[other], y[other] = own_y;
    }
}

static void assert_near_the_oracle(const results *found, const double *x, const double *y) {
    quad dot = 0, sum = 0, sqnorm = 0, asum = 0;
    double most = -INFINITY;
    for (int i = 0; i < LENGTH; ++i) {
        dot += (quad)x[i] * y[i];
        sum += x[i];
        sqnorm += (quad)x[i] * x[i];
        asum += fabs(y[i]);
        most = fmax(most, x[i]);
    }
    const double pairs[][2] = {{found->dot, (double)dot},
                               {found->block[1], (double)dot},
                               {found->sum, (double)sum},
                               {found->block[0], (double)sqnorm},
                               {found->sqnorm, (double)sqnorm},
                               {found->asum, (double)asum},
                               {found->most, most}};
    for (size_t p = 0; p < COUNT_OF(pairs); ++p)
        REQUIRE(fabs(pairs[p][0] - pairs[p][1]) <= epsilon_of(SINTER_F64) * fabs(pairs[p][1]),
                "result %zu is %a, not %a", p, pairs[p][0], pairs[p][1]);
}

static uint64_t reduce_shuffled(team *crew, split kind) {
    double *x = must_allocate(2 * LENGTH, sizeof *x), *y = x + LENGTH;
    fill_shuffled(x, y, (random_source){(uint64_t)crew->size * SPLITS + kind});
    shuffled_pair task;
    FOR_EACH_MEMBER(self, crew) {
        const part own = part_for(kind, LENGTH, self->rank, crew->size);
        task.vectors[self->rank][0] = place_doubles(self->ctx, own.count, x + own.first).view;
        task.vectors[self->rank][1] = place_doubles(self->ctx, own.count, y + own.first).view;
    }
    team_work(crew, reduce_pair, &task, SINTER_OK);
    assert_near_the_oracle(task.found, x, y);
    const uint64_t hash = hash_bytes(0, task.found, sizeof(results));
    for (int rank = 1; rank < crew->size; ++rank)
        REQUIRE(hash_bytes(0, &task.found[rank], sizeof(results)) == hash, "rank %d differs", rank);
    free(x);
    return hash;
}

BACKEND_TEST(same_bits, from_reductions_of_shuffled_data) {
    assert_same_bits(ctx, reduce_shuffled, 0x8c2c31b77b9a0eb7);
}
