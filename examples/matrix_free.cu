// A matrix-free solve on your own device pointers, stream and kernel: convection and diffusion on a
// square grid, by BiCGStab.
//
// nvcc -forward-unknown-to-host-compiler matrix_free.cu $(pkg-config --cflags --libs sinter)
#include <sinter/sinter.h>

#include <cstdio>

constexpr int SIDE = 200, POINTS = SIDE * SIDE, THREADS = 256;

__global__ void convect_and_diffuse(const double *u, double *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x, column = i % SIDE;
    if (i >= POINTS)
        return;
    const double west = column > 0 ? u[i - 1] : 0, east = column < SIDE - 1 ? u[i + 1] : 0;
    const double south = i >= SIDE ? u[i - SIDE] : 0, north = i + SIDE < POINTS ? u[i + SIDE] : 0;
    out[i] = 4 * u[i] - 1.02 * west - 0.98 * east - south - north;
}

// Only enqueues, and always the same work, so Sinter may record it.
static int apply(void *, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    convect_and_diffuse<<<POINTS / THREADS + 1, THREADS, 0, (cudaStream_t)stream>>>(
        (const double *)x->data, (double *)y->data);
    return cudaGetLastError();
}

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

int main() {
    sinter_context *ctx;
    check(sinter_context_create("cuda", &ctx));
    cudaStream_t stream;
    double *source, *solution;
    if (cudaStreamCreate(&stream) || cudaMalloc(&source, POINTS * sizeof(double)) ||
        cudaMalloc(&solution, POINTS * sizeof(double))) {
        fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
        return EXIT_FAILURE;
    }
    check(sinter_set_stream(ctx, stream));
    sinter_tensor b = sinter_vector(source, SINTER_F64, POINTS);
    sinter_tensor x = sinter_vector(solution, SINTER_F64, POINTS);
    check(sinter_fill(ctx, sinter_real(1), &b));

    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = SINTER_BICGSTAB;
    setup.dtype = SINTER_F64;
    setup.rows = POINTS;
    setup.apply = apply;
    setup.callbacks_are_recordable = 1;
    sinter_solver *solver;
    check(sinter_solver_create(ctx, &setup, &solver));

    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    check(sinter_solve(ctx, solver, NULL, &b, &x, &report));
    printf("%s after %d iterations, relative residual %.1e\n", sinter_reason_name(report.reason),
           (int)report.iterations, report.relative_residual);

    sinter_context_destroy(ctx); // before the stream that it uses
    cudaFree(source);
    cudaFree(solution);
    cudaStreamDestroy(stream);
    return EXIT_SUCCESS;
}
