/* A PCG and a BiCGStab as a user would write them on the public headers, with their own operator.
   Each converges in one launch. */
#include "tests/support/placed.h"
#include "tests/support/stencil.h"
#include "tests/support/tally.h"

enum { N = 3000, MAX_TRIPS = 500 };
enum { B, X, R, P, V, Z, T, VECTORS };
enum { BB, RHO, RR, OLD_RHO, DOT, TS, TT, OMEGA, ALPHA, SLOTS };

typedef struct product {
    stencil *weights;
    sinter_tensor *x, *y;
} product;

typedef struct own_solver {
    sinter_context *ctx;
    stencil weights;
    placed data[VECTORS];
    sinter_tensor v[VECTORS];
    double *slots;
    product products[2];
    int64_t trips;
} own_solver;

#define AT(slot) sinter_real_at(s->slots + (slot))

static int multiply(void *user, void *stream) {
    const product *job = user;
    return stencil_apply(job->weights, job->x, job->y, stream);
}

static void enqueue_product(own_solver *s, int which, int x, int y) {
    s->products[which] = (product){&s->weights, &s->v[x], &s->v[y]};
    OK(sinter_enqueue(s->ctx, multiply, &s->products[which]));
}

static void copy(own_solver *s, int from, int to) {
    OK(sinter_axpby(s->ctx, sinter_real(1), sinter_real(0), &s->v[from], &s->v[to]));
}

static void begin_iterations(own_solver *s) {
    OK(sinter_fill(s->ctx, sinter_real(0), &s->v[X]));
    OK(sinter_sqnorm(s->ctx, &s->v[B], s->slots + BB));
    OK(sinter_scalar_store(s->ctx, AT(BB), s->slots + RR));
    OK(sinter_loop_begin(s->ctx, AT(RR), sinter_mul(sinter_real(1e-20), AT(BB)), MAX_TRIPS,
                         &s->trips));
}

/* T holds the preconditioner's diagonal. */
static void record_pcg(own_solver *s) {
    sinter_context *ctx = s->ctx;
    sinter_tensor *v = s->v;
    copy(s, B, R);
    OK(sinter_fill(ctx, sinter_real(1 / s->weights.centre), &v[T]));
    OK(sinter_multiply(ctx, &v[T], &v[R], &v[P]));
    OK(sinter_dot(ctx, &v[R], &v[P], s->slots + RHO));
    begin_iterations(s);
    enqueue_product(s, 0, P, V);
    OK(sinter_dot(ctx, &v[P], &v[V], s->slots + DOT));
    /* N(r) lands on RR, and <r,z> on the two slots after it. */
    OK(sinter_jacobi_cg_update(ctx, sinter_div(AT(RHO), AT(DOT)), &v[P], &v[V], &v[T], &v[X], &v[R],
                               &v[Z], s->slots + RR));
    OK(sinter_axpby(ctx, sinter_real(1), sinter_div(AT(RR + 1), AT(RHO)), &v[Z], &v[P]));
    OK(sinter_scalar_store(ctx, AT(RR + 1), s->slots + RHO));
}

/* b is the shadow residual. */
static void record_bicgstab(own_solver *s) {
    sinter_context *ctx = s->ctx;
    sinter_tensor *v = s->v;
    copy(s, B, R);
    copy(s, B, P);
    OK(sinter_sqnorm(ctx, &v[B], s->slots + RHO));
    begin_iterations(s);
    enqueue_product(s, 0, P, V);
    OK(sinter_dot(ctx, &v[B], &v[V], s->slots + DOT));
    OK(sinter_scalar_store(ctx, sinter_div(AT(RHO), AT(DOT)), s->slots + ALPHA));
    OK(sinter_axpy(ctx, sinter_neg(AT(ALPHA)), &v[V], &v[R]));
    enqueue_product(s, 1, R, T);
    OK(sinter_dot_sqnorm(ctx, &v[T], &v[R], s->slots + TS));
    OK(sinter_scalar_store(ctx, sinter_div(AT(TS), AT(TT)), s->slots + OMEGA));
    OK(sinter_axpbypcz(ctx, AT(ALPHA), AT(OMEGA), sinter_real(1), &v[P], &v[R], &v[X]));
    OK(sinter_axpy_sqnorm(ctx, sinter_neg(AT(OMEGA)), &v[T], &v[R], s->slots + RR));
    OK(sinter_scalar_store(ctx, AT(RHO), s->slots + OLD_RHO));
    OK(sinter_dot(ctx, &v[B], &v[R], s->slots + RHO));
    OK(sinter_axpy(ctx, sinter_neg(AT(OMEGA)), &v[V], &v[P]));
    OK(sinter_axpby(ctx, sinter_real(1),
                    sinter_mul(sinter_div(AT(RHO), AT(OLD_RHO)), sinter_div(AT(ALPHA), AT(OMEGA))),
                    &v[R], &v[P]));
}

static uint64_t solve(sinter_context *ctx, stencil weights, void (*record)(own_solver *s)) {
    own_solver s = {
        .ctx = ctx, .weights = weights, .slots = place_doubles(ctx, SLOTS, NULL).view.data};
    number *b = random_numbers(&(random_source){51}, SINTER_F64, 0, N);
    for (int v = 0; v < VECTORS; ++v) {
        s.data[v] = place(ctx, SINTER_F64, dense(N), v == B ? b : NULL);
        s.v[v] = s.data[v].view;
    }
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, "solve"));
    record(&s);
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    tally events;
    tally_start(ctx, &events);
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
    OK(sinter_set_listener(ctx, NULL, NULL));
    cr_assert_str_eq(events.story, "submitted solve; wait sinter_synchronize; ");
    cr_assert(s.trips > 20 && s.trips < MAX_TRIPS);

    static double x[N];
    fetch_raw(&s.data[X], x);
    for (int i = 0; i < N; ++i)
        REQUIRE(fabs(STENCIL_AT(double, weights, x, i, N, 1) - creal(b[i])) < 1e-8, "row %d", i);
    free(b);
    return hash_bytes((uint64_t)s.trips, x, sizeof x);
}

BACKEND_TEST(own_solvers, converge_in_one_launch_with_the_same_bits) {
    sinter_context *rival = open_backend("cpu:1");
    const stencil symmetric = {-1, 2.1, -1, 0}, drifting = {-1.2, 2.1, -0.8, 0};
    cr_assert_eq(solve(ctx, symmetric, record_pcg), solve(rival, symmetric, record_pcg));
    cr_assert_eq(solve(ctx, drifting, record_bicgstab), solve(rival, drifting, record_bicgstab));
    sinter_context_destroy(rival);
}
