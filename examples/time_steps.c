/* Implicit time steps of heat in a rod, by the program's own CG with Sinter's multigrid. Each step
   is twice as long as the last, so the matrix keeps its pattern and changes its values.

   cc time_steps.c $(pkg-config --cflags --libs sinter) -o time_steps */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

enum { N = 10000, STEPS = 8, MOST_ITERATIONS = 100 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

static sinter_tensor new_vector(sinter_context *ctx) {
    sinter_tensor vector;
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){N}, &vector));
    return vector;
}

/* I + dt K, where K is minus the second derivative on a rod of length 1 with cold ends. */
static sinter_csr_arrays step_matrix(double dt) {
    static int32_t offsets[N + 1], columns[3 * N];
    static double values[3 * N];
    const double link = dt * (N + 1) * (N + 1);
    int32_t count = 0;
    for (int row = 0; row < N; offsets[++row] = count)
        for (int column = row > 0 ? row - 1 : 0; column <= row + 1 && column < N; ++column) {
            columns[count] = column;
            values[count++] = column == row ? 1 + 2 * link : -link;
        }
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = arrays.cols = N;
    arrays.entries = count;
    arrays.row_offsets = offsets;
    arrays.columns = columns;
    arrays.values = values;
    return arrays;
}

/* u becomes the solution of A x = u. Returns the iterations. */
static int solve(sinter_context *ctx, const sinter_csr *a, sinter_precond *m, sinter_tensor *u,
                 sinter_tensor work[4]) {
    sinter_tensor *r = &work[0], *z = &work[1], *p = &work[2], *q = &work[3];
    double bb, last_rz = 0;
    check(sinter_copy(ctx, u, r));
    check(sinter_fill(ctx, sinter_real(0), u));
    check(sinter_sqnorm(ctx, r, &bb));
    for (int iteration = 1; iteration <= MOST_ITERATIONS; ++iteration) {
        double rz[2], pq[2], rr; /* a dot product has a real and an imaginary part */
        check(sinter_precond_apply(ctx, m, r, z)); /* z = M r */
        check(sinter_dot(ctx, r, z, rz));
        const double beta = iteration > 1 ? rz[0] / last_rz : 0;
        check(sinter_axpby(ctx, sinter_real(1), sinter_real(beta), z, p));
        check(sinter_csr_multiply_dot(ctx, a, p, q, pq));
        check(sinter_cg_update(ctx, sinter_real(rz[0] / pq[0]), p, q, u, r, &rr));
        if (rr <= 1e-14 * bb)
            return iteration;
        last_rz = rz[0];
    }
    fputs("CG did not converge\n", stderr);
    exit(EXIT_FAILURE);
}

int main(void) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    sinter_tensor u = new_vector(ctx),
                  work[] = {new_vector(ctx), new_vector(ctx), new_vector(ctx), new_vector(ctx)};
    check(sinter_fill(ctx, sinter_real(1), &u));

    double dt = 1e-3;
    const sinter_csr_arrays first = step_matrix(dt);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.preconditioner = SINTER_PRECONDITIONER_AMG;
    sinter_precond *m;
    check(sinter_csr_create(ctx, &first, &setup.matrix));
    check(sinter_precond_create(ctx, &setup, &m));

    for (int step = 1; step <= STEPS; ++step) {
        if (step > 1) {
            dt *= 2;
            check(sinter_csr_update(ctx, setup.matrix, step_matrix(dt).values));
            check(sinter_precond_refresh(ctx, m)); /* cheaper than a new M */
        }
        const int iterations = solve(ctx, setup.matrix, m, &u, work);
        double peak;
        check(sinter_max(ctx, &u, &peak));
        printf("step %d: peak %.4f after %d iterations\n", step, peak, iterations);
    }
    sinter_context_destroy(ctx); /* frees the matrix, M and the vectors too */
    return EXIT_SUCCESS;
}
