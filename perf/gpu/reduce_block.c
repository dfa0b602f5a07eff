/* reduce.block: F64 block dot and block axpy, against gemv or gemm. cuBLAS needs the vectors side
   by side in one matrix, so Sinter gets them that way too. */
#include "perf/gpu/cublas_peer.h"
#include "perf/workload.h"

enum { LENGTH = 1 << 22, PERIOD = 1 << 10, MOST = 33, SLOTS = 4, CALLS = 8 };

typedef struct block_work {
    sinter_context *ctx;
    cublas_peer cublas;
    int nx, ny;
    bool updates;
    double *vectors;       /* SLOTS times: nx vectors of x, then ny of y */
    double *entries, *one; /* on the device: the row-major matrix; 1 and 0 */
    double stretch[MOST][PERIOD], coefficients[MOST]; /* what each vector repeats */
} block_work;

static double *first_vector(const block_work *work, int index) {
    return work->vectors + (int64_t)(index % SLOTS) * (work->nx + work->ny) * LENGTH;
}

static void call_sinter(void *argument, int index) {
    const block_work *work = argument;
    sinter_tensor v[MOST];
    for (int i = 0; i < work->nx + work->ny; ++i)
        v[i] = sinter_vector(first_vector(work, index) + (int64_t)i * LENGTH, SINTER_F64, LENGTH);
    must(work->updates
             ? sinter_block_axpy(work->ctx, work->nx, work->ny, sinter_real(1), work->entries, v,
                                 v + work->nx)
             : sinter_block_dot(work->ctx, work->nx, work->ny, v, v + work->nx, work->entries));
}

/* To cuBLAS, the row-major nx x ny matrix is its column-major transpose. */
static void call_cublas(void *argument, int index) {
    const block_work *work = argument;
    cublasHandle_t handle = work->cublas.handle;
    const int nx = work->nx, ny = work->ny;
    const double *one = work->one, *zero = one + 1, *x = first_vector(work, index);
    double *y = first_vector(work, index) + (int64_t)nx * LENGTH, *a = work->entries;
    if (ny == 1 && work->updates)
        MUST_CUDA(cublasDgemv(handle, CUBLAS_OP_N, LENGTH, nx, one, x, LENGTH, a, 1, one, y, 1));
    else if (ny == 1)
        MUST_CUDA(cublasDgemv(handle, CUBLAS_OP_T, LENGTH, nx, one, x, LENGTH, y, 1, zero, a, 1));
    else if (work->updates)
        MUST_CUDA(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, LENGTH, ny, nx, one, x, LENGTH, a,
                              ny, one, y, LENGTH));
    else
        MUST_CUDA(cublasDgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, ny, nx, LENGTH, one, y, LENGTH, x,
                              LENGTH, zero, a, ny));
}

/* On a slot that no call has had. An update is checked at the end of each y. */
static void check(block_work *work, timed_call call, int slot) {
    sinter_tensor entries = sinter_vector(work->entries, SINTER_F64, work->nx * work->ny);
    must(sinter_upload(work->ctx, work->coefficients, &entries));
    call(work, slot);
    double got[MOST], tail[PERIOD];
    must(sinter_download(work->ctx, &entries, got));
    for (int j = 0; j < work->ny; ++j) {
        const double *y = work->stretch[work->nx + j];
        double *end = first_vector(work, slot) + (int64_t)(work->nx + j + 1) * LENGTH;
        const sinter_tensor last = sinter_vector(end - PERIOD, SINTER_F64, PERIOD);
        must(sinter_download(work->ctx, &last, tail));
        for (int i = 0; i < work->nx; ++i) {
            double dot = 0;
            for (int k = 0; k < PERIOD; ++k) {
                dot += work->stretch[i][k] * y[k];
                tail[k] -=
                    work->updates * work->coefficients[i * work->ny + j] * work->stretch[i][k];
            }
            if (!work->updates)
                must_agree(got[i * work->ny + j], dot * LENGTH / PERIOD, 1e-5);
        }
        for (int k = 0; k < PERIOD; ++k)
            must_agree(tail[k], y[k], 1e-13);
    }
}

static void fill(block_work *work, sinter_tensor *buffer) {
    const int count = work->nx + work->ny;
    random_source random = {2};
    for (int v = 0; v < MOST; ++v) {
        work->coefficients[v] = creal(random_number(&random, SINTER_F64, 0));
        for (int k = 0; k < PERIOD; ++k)
            work->stretch[v][k] = creal(random_number(&random, SINTER_F64, 0));
    }
    sinter_tensor stretches;
    must(sinter_tensor_alloc(work->ctx, SINTER_F64, 2, (int64_t[]){count, PERIOD}, &stretches));
    must(sinter_upload(work->ctx, work->stretch, &stretches));
    const sinter_tensor repeated = {
        stretches.data, SINTER_F64, 4, {SLOTS, count, LENGTH / PERIOD, PERIOD}, {0, PERIOD, 0, 1}};
    must(sinter_axpby(work->ctx, sinter_real(1), sinter_real(0), &repeated, buffer));
    must(sinter_tensor_free(work->ctx, &stretches));
}

static void compare(sinter_context *ctx, bool updates, int nx, int ny) {
    if (!begin_case("block_%s f64 %d x %d", updates ? "axpy" : "dot", nx, ny))
        return;
    sinter_tensor vectors, small;
    must(sinter_tensor_alloc(ctx, SINTER_F64, 4,
                             (int64_t[]){SLOTS, nx + ny, LENGTH / PERIOD, PERIOD}, &vectors));
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){2 + MOST}, &small));
    must(sinter_upload(ctx, (double[2 + MOST]){1, 0}, &small));
    static block_work work;
    work = (block_work){.ctx = ctx,
                        .cublas = cublas_peer_open(ctx, CUBLAS_POINTER_MODE_DEVICE),
                        .nx = nx,
                        .ny = ny,
                        .updates = updates,
                        .vectors = vectors.data,
                        .entries = (double *)small.data + 2,
                        .one = small.data};
    fill(&work, &vectors);
    check(&work, call_sinter, 0);
    check(&work, call_cublas, 1);
    report_case((measurement){device_microseconds(ctx, call_sinter, &work, CALLS, true),
                              device_microseconds(ctx, call_cublas, &work, CALLS, true),
                              ny == 1 ? "cublasDgemv" : "cublasDgemm",
                              (double)(nx + ny * (1 + updates)) * LENGTH * sizeof(double)});
    cublas_peer_close(ctx, &work.cublas);
    must(sinter_tensor_free(ctx, &vectors));
    must(sinter_tensor_free(ctx, &small));
}

void bench_reduce_block(sinter_context *ctx) {
    for (int updates = 0; updates <= 1; ++updates) {
        compare(ctx, updates, 8, 1);
        compare(ctx, updates, 32, 1);
        compare(ctx, updates, 4, 4);
    }
}
