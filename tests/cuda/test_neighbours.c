/* Sinter among the program's other threads and other users of the GPU. */
#include "tests/cuda/streams.h"
#include "tests/support/matrices.h"

#include <cublas_api.h>
#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* A rod whose solution is ones. */
typedef struct rod {
    sinter_solver_setup setup;
    placed b, x;
} rod;

static rod rod_open(sinter_context *ctx, int64_t rows) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, rows, (stencil){-1, 4, -1, 0});
    rod made = {SINTER_SOLVER_SETUP_INIT, place_doubles(ctx, rows, NULL),
                place_doubles(ctx, rows, NULL)};
    made.setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    OK(sinter_fill(ctx, sinter_real(1), &made.x.view));
    OK(sinter_csr_multiply(ctx, made.setup.matrix, &made.x.view, &made.b.view));
    matrix_free(&a);
    return made;
}

static void assert_solves(sinter_context *ctx, sinter_solver *solver, rod *system) {
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    double sum;
    OK(sinter_solve(ctx, solver, NULL, &system->b.view, &system->x.view, &report));
    OK(sinter_asum(ctx, &system->x.view, &sum));
    REQUIRE(fabs(sum / (double)system->x.count - 1) < 1e-7, "x adds up to %g", sum);
}

static void on_another_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, work, argument) == 0 &&
              pthread_join(thread, NULL) == 0);
}

typedef struct waiter {
    pthread_t thread;
    atomic_int stops, waits, failures;
} waiter;

static void *wait_for_the_device(void *argument) {
    waiter *self = argument;
    while (!self->stops) {
        self->failures += cudaDeviceSynchronize() != cudaSuccess;
        ++self->waits;
        usleep(20);
    }
    return NULL;
}

static void waiter_start(waiter *self) {
    cr_assert_eq(pthread_create(&self->thread, NULL, wait_for_the_device, self), 0);
    while (self->waits == 0)
        usleep(100);
}

static void waiter_stop(waiter *self) {
    self->stops = 1;
    pthread_join(self->thread, NULL);
}

GPU_TEST(neighbours, a_wait_for_the_device_disturbs_no_solver_and_no_graph) {
    rod system = rod_open(ctx, 1000);
    waiter other = {0};
    waiter_start(&other);
    for (int round = 0; round < 120; ++round) {
        sinter_solver *solver;
        sinter_graph *graph;
        double got;
        system.setup.method = (sinter_method)(round % (SINTER_METHOD_AUTO + 1));
        OK(sinter_solver_create(ctx, &system.setup, &solver));
        assert_solves(ctx, solver, &system);
        sinter_solver_destroy(solver);
        OK(sinter_graph_begin(ctx, NULL));
        OK(sinter_upload(ctx, (double[1000]){round}, &system.x.view));
        OK(sinter_asum(ctx, &system.x.view, &got));
        OK(sinter_graph_end(ctx, &graph));
        OK(sinter_graph_launch(ctx, graph));
        OK(sinter_synchronize(ctx));
        REQUIRE(got == round, "%g in round %d", got, round);
        sinter_graph_destroy(graph);
    }
    waiter_stop(&other);
    cr_assert_eq(other.failures, 0);
}

GPU_TEST(neighbours, a_wait_for_the_device_disturbs_no_captured_callback) {
    rod system = rod_open(ctx, 1000);
    stencil weights = {-1, 4, -1, 0};
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solver *solver;
    setup.rows = 1000;
    setup.apply = stencil_apply;
    setup.apply_user = &weights;
    setup.callbacks_are_recordable = 1;
    waiter other = {0};
    waiter_start(&other);
    for (int round = 0; round < 300; ++round) {
        OK(sinter_solver_create(ctx, &setup, &solver));
        sinter_solver_destroy(solver);
    }
    OK(sinter_solver_create(ctx, &setup, &solver));
    waiter_stop(&other);
    cr_assert_eq(other.failures, 0);
    assert_solves(ctx, solver, &system);
}

typedef struct fork_in_the_work {
    cudaStream_t side;
    cudaEvent_t split, joined;
    placed x, y;
} fork_in_the_work;

static int apply_on_the_side(void *user, void *stream) {
    const fork_in_the_work *fork = user;
    return cudaEventRecord(fork->split, stream) ||
           cudaStreamWaitEvent(fork->side, fork->split, 0) ||
           stencil_launch(&(stencil){0, 0.5, 0, 0}, true, fork->x.view.data, fork->y.view.data, 1,
                          1, fork->side) ||
           cudaEventRecord(fork->joined, fork->side) ||
           cudaStreamWaitEvent(stream, fork->joined, 0);
}

GPU_TEST(neighbours, captured_work_may_fork_to_a_stream_of_its_own) {
    fork_in_the_work fork = {.x = place_doubles(ctx, 1, (double[]){8}),
                             .y = place_doubles(ctx, 1, NULL)};
    sinter_graph *graph;
    double left;
    CUDA_OK(cudaStreamCreateWithFlags(&fork.side, cudaStreamNonBlocking));
    CUDA_OK(cudaEventCreateWithFlags(&fork.split, cudaEventDisableTiming));
    CUDA_OK(cudaEventCreateWithFlags(&fork.joined, cudaEventDisableTiming));
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_enqueue(ctx, apply_on_the_side, &fork));
    OK(sinter_copy(ctx, &fork.y.view, &fork.x.view));
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_asum(ctx, &fork.x.view, &left));
    cr_assert_eq(left, 4);
}

static void nap(void *microseconds) {
    usleep((useconds_t)(uintptr_t)microseconds);
}

/* Its waits are long enough for Sinter to ask the stream. */
static void *live_a_whole_life(void *unused) {
    sinter_context *ctx = open_backend("cuda");
    rod system = rod_open(ctx, 1000);
    sinter_solver *solver;
    double sum;
    CUDA_OK(cudaLaunchHostFunc(sinter_get_stream(ctx), nap, (void *)50000));
    OK(sinter_asum(ctx, &system.x.view, &sum));
    OK(sinter_solver_create(ctx, &system.setup, &solver));
    assert_solves(ctx, solver, &system);
    OK(sinter_synchronize(ctx));
    sinter_context_destroy(ctx);
    return unused;
}

GPU_TEST(neighbours, no_call_breaks_another_threads_capture) {
    const placed data = place_doubles(ctx, 1, NULL);
    cudaStream_t stream;
    cudaGraph_t graph;
    CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CUDA_OK(cudaMemsetAsync(data.view.data, 0, sizeof(double), stream));
    on_another_thread(live_a_whole_life, NULL);
    CUDA_OK(cudaStreamEndCapture(stream, &graph));

    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeThreadLocal;
    CUDA_OK(cudaThreadExchangeStreamCaptureMode(&mode));
    OK(sinter_synchronize(ctx));
    CUDA_OK(cudaThreadExchangeStreamCaptureMode(&mode));
    cr_assert_eq(mode, cudaStreamCaptureModeThreadLocal, "the caller's mode was not put back");
}

static void *double_it_late(void *argument) {
    placed *x = argument;
    CUDA_OK(cudaLaunchHostFunc(cudaStreamPerThread, nap, (void *)100000));
    OK(sinter_scale(x->ctx, sinter_real(2), &x->view));
    return NULL;
}

static void *expect_six(void *argument) {
    placed *x = argument;
    double sum;
    OK(sinter_asum(x->ctx, &x->view, &sum));
    cr_assert_eq(sum, 6);
    return NULL;
}

GPU_TEST(neighbours, work_on_the_per_thread_stream_stays_in_order_from_thread_to_thread) {
    placed x = place_doubles(ctx, 1, (double[]){3});
    double sum;
    OK(sinter_set_stream(ctx, cudaStreamPerThread));
    double_it_late(&x);
    on_another_thread(expect_six, &x);
    on_another_thread(double_it_late, &x);
    OK(sinter_set_stream(ctx, NULL));
    OK(sinter_asum(ctx, &x.view, &sum));
    cr_assert_eq(sum, 12);
}

#define DRIVER(name, version) (__extension__(PFN_##name##_v##version) driver_call(#name, version))

static void *driver_call(const char *name, unsigned version) {
    void *found;
    CUDA_OK(cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault, NULL));
    return found;
}

static cudaStream_t green_stream(unsigned processors) {
    CUdevice device;
    CUdevResource all, part;
    CUdevResourceDesc description;
    CUgreenCtx green;
    CUstream stream;
    cr_assert(!DRIVER(cuDeviceGet, 2000)(&device, 0) &&
              !DRIVER(cuDeviceGetDevResource, 12040)(device, &all, CU_DEV_RESOURCE_TYPE_SM) &&
              !DRIVER(cuDevSmResourceSplitByCount, 12040)(&part, &(unsigned){1}, &all, NULL, 0,
                                                          processors) &&
              !DRIVER(cuDevResourceGenerateDesc, 12040)(&description, &part, 1) &&
              !DRIVER(cuGreenCtxCreate, 12040)(&green, description, device,
                                               CU_GREEN_CTX_DEFAULT_STREAM) &&
              !DRIVER(cuGreenCtxStreamCreate, 12050)(&stream, green, CU_STREAM_NON_BLOCKING, 0));
    return stream;
}

/* On 8 SMs the smaller rod can stay resident, and the larger cannot. */
static void solve_on_a_green_context(void) {
    sinter_context *ctx = open_backend("cuda");
    cudaStream_t whole = sinter_get_stream(ctx), part = green_stream(8);
    for (int64_t rows = 10000; rows <= 60000; rows += 50000) {
        rod system = rod_open(ctx, rows);
        sinter_solver *early, *late;
        OK(sinter_solver_create(ctx, &system.setup, &early));
        OK(sinter_set_stream(ctx, part));
        OK(sinter_solver_create(ctx, &system.setup, &late));
        assert_solves(ctx, early, &system);
        assert_solves(ctx, late, &system);
        OK(sinter_set_stream(ctx, whole));
        assert_solves(ctx, late, &system);
    }
    sinter_context_destroy(ctx);
}

Test(gpu_neighbours, a_solve_fits_a_green_context) {
    solve_on_a_green_context();
    setenv("SINTER_HOST_LOOPS", "1", 1);
    solve_on_a_green_context();
}

enum { DEPTH = 1 << 17, SIDE = 32, WORKSPACE = 32 << 20 };

typedef struct product {
    void *library;
    cublasHandle_t handle;
    double *a, *c;
    void *workspace; /* or NULL */
} product;

#define CUBLAS(name) (__extension__(__typeof__(name) *) dlsym(self->library, #name))

/* So long a sum is split, for which cuBLAS needs memory. */
static int multiply(void *user, void *stream) {
    const product *self = user;
    return CUBLAS(cublasSetStream_v2)(self->handle, stream) ||
           (self->workspace &&
            CUBLAS(cublasSetWorkspace_v2)(self->handle, self->workspace, WORKSPACE)) ||
           CUBLAS(cublasDgemm_v2)(self->handle, CUBLAS_OP_T, CUBLAS_OP_N, SIDE, SIDE, DEPTH,
                                  &(double){1}, self->a, DEPTH, self->a, DEPTH, &(double){0},
                                  self->c, SIDE);
}

GPU_TEST(neighbours, a_recorded_cublas_product_works_or_names_its_cure) {
    placed a = place_doubles(ctx, SIDE * DEPTH, NULL), c = place_doubles(ctx, SIDE * SIDE, NULL),
           workspace = place_doubles(ctx, WORKSPACE / 8 + 32, NULL);
    product own = {dlopen("libcublas.so.13", RTLD_NOW), .a = a.view.data, .c = c.view.data},
            *self = &own;
    if (!own.library)
        cr_skip_test("there is no cuBLAS");
    cr_assert_eq(CUBLAS(cublasCreate_v2)(&own.handle), CUBLAS_STATUS_SUCCESS);
    OK(sinter_fill(ctx, sinter_real(1), &a.view));
    for (int has_workspace = 0; has_workspace < 2; ++has_workspace) {
        char *room = workspace.view.data;
        sinter_graph *graph;
        double sum;
        own.workspace = has_workspace ? room + (256 - (uintptr_t)room % 256) % 256 : NULL;
        OK(sinter_graph_begin(ctx, NULL));
        OK(sinter_enqueue(ctx, multiply, self));
        if (sinter_graph_end(ctx, &graph) != SINTER_OK) {
            cr_assert(!has_workspace && strstr(sinter_last_error(), "cublasSetWorkspace"), "%s",
                      sinter_last_error());
            continue;
        }
        OK(sinter_graph_launch(ctx, graph));
        OK(sinter_asum(ctx, &c.view, &sum));
        cr_assert_eq(sum, (double)SIDE * SIDE * DEPTH);
    }
}
