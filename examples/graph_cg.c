/* Conjugate gradients, written from Sinter's public calls and recorded as a graph. Each solve is
   then one launch: the loop and its scalars stay on the device.

   cc graph_cg.c $(pkg-config --cflags --libs sinter) -o graph_cg
   ./graph_cg --dot | dot -Tsvg >cg.svg */
#include <sinter/sinter.h>

#include <stdio.h>
#include <string.h>

enum { N = 100 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

static sinter_tensor new_vector(sinter_context *ctx, int64_t length) {
    sinter_tensor vector;
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &length, &vector));
    return vector;
}

/* 2 on the diagonal, and -1 beside it. */
static sinter_csr *laplacian(sinter_context *ctx) {
    int32_t offsets[N + 1] = {0}, columns[3 * N], count = 0;
    double values[3 * N];
    for (int row = 0; row < N; offsets[++row] = count)
        for (int column = row > 0 ? row - 1 : 0; column <= row + 1 && column < N; ++column) {
            columns[count] = column;
            values[count++] = column == row ? 2 : -1;
        }
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = arrays.cols = N;
    arrays.entries = count;
    arrays.row_offsets = offsets;
    arrays.columns = columns;
    arrays.values = values;
    sinter_csr *a;
    check(sinter_csr_create(ctx, &arrays, &a));
    return a;
}

static sinter_graph *record_cg(sinter_context *ctx, const sinter_csr *a, const sinter_tensor *b,
                               sinter_tensor *x, int64_t *iterations) {
    sinter_tensor r = new_vector(ctx, N), p = new_vector(ctx, N), q = new_vector(ctx, N);
    double *bb = new_vector(ctx, 5).data, *rr = bb + 1, *next_rr = bb + 2, *pq = bb + 3;
    const sinter_scalar one = sinter_real(1), zero = sinter_real(0);
    const sinter_scalar alpha = sinter_div(sinter_real_at(rr), sinter_real_at(pq));
    const sinter_scalar beta = sinter_div(sinter_real_at(next_rr), sinter_real_at(rr));
    const sinter_scalar small = sinter_mul(sinter_real(1e-20), sinter_real_at(bb));

    check(sinter_graph_begin(ctx, "CG"));
    check(sinter_fill(ctx, zero, x));
    check(sinter_axpby(ctx, one, zero, b, &r));
    check(sinter_axpby(ctx, one, zero, b, &p));
    check(sinter_sqnorm(ctx, b, bb));
    check(sinter_scalar_store(ctx, sinter_real_at(bb), rr));

    check(
        sinter_loop_begin(ctx, sinter_real_at(rr), small, 1000, iterations)); /* while rr > small */
    check(sinter_csr_multiply_dot(ctx, a, &p, &q, pq));
    check(sinter_cg_update(ctx, alpha, &p, &q, x, &r, next_rr));
    check(sinter_axpby(ctx, one, beta, &r, &p));
    check(sinter_scalar_store(ctx, sinter_real_at(next_rr), rr));
    check(sinter_loop_end(ctx));

    sinter_graph *graph;
    check(sinter_graph_end(ctx, &graph));
    return graph;
}

int main(int argc, char **argv) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    sinter_tensor b = new_vector(ctx, N), x = new_vector(ctx, N);
    int64_t iterations = 0;
    sinter_graph *cg = record_cg(ctx, laplacian(ctx), &b, &x, &iterations);

    const bool draws = argc > 1 && strcmp(argv[1], "--dot") == 0;
    if (draws)
        check(sinter_graph_print_dot(cg, stdout));
    for (int load = 1; load <= 2 && !draws; ++load) {
        double peak;
        check(sinter_fill(ctx, sinter_real(load), &b));
        check(sinter_graph_launch(ctx, cg));
        check(sinter_synchronize(ctx)); /* fills in `iterations` */
        check(sinter_max(ctx, &x, &peak));
        printf("load %d: peak %g after %d iterations\n", load, peak, (int)iterations);
    }
    sinter_context_destroy(ctx);
    return EXIT_SUCCESS;
}
