/* The calls of calls.py, made from C on the same arrays. Their results go to arrays that exist. */
#include <sinter/sinter.h>

#include <string.h>
#include <time.h>

enum { SIDE = 8 };

typedef struct operands {
    sinter_context *ctx;
    sinter_tensor x, y, z, q, acc, row, other_row;
    double *total;
    sinter_solver *solver;
} operands;

static operands o;

static sinter_status dot(void) {
    return sinter_dot(o.ctx, &o.x, &o.y, o.total);
}

static sinter_status norm2(void) {
    return sinter_norm2(o.ctx, &o.x, o.total);
}

static sinter_status axpy(void) {
    return sinter_axpy(o.ctx, sinter_real(1e-9), &o.x, &o.y);
}

static sinter_status sum(void) {
    return sinter_sum_along(o.ctx, 1, (int[]){1}, &o.x, &o.other_row);
}

static sinter_status softmax(void) {
    return sinter_softmax(o.ctx, &o.x, &o.z);
}

static sinter_status layer_norm(void) {
    return sinter_layer_norm(o.ctx, 1e-5, &o.x, &o.row, &o.row, &o.z);
}

static sinter_status transpose(void) {
    sinter_tensor view;
    const sinter_status status = sinter_permute_view(&o.x, (int[]){1, 0}, &view);
    return status ? status : sinter_copy(o.ctx, &view, &o.z);
}

static sinter_status einsum(void) {
    return sinter_einsum(o.ctx, "ij,jk->ik", sinter_real(1), 2,
                         (const sinter_tensor *[]){&o.x, &o.y}, sinter_real(0), &o.z);
}

static sinter_status qgemm(void) {
    return sinter_qgemm(o.ctx, NULL, &o.q, &o.q, &o.acc);
}

static sinter_status solve(void) {
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    return sinter_solve(o.ctx, o.solver, NULL, &o.row, &o.other_row, &report);
}

static const struct {
    const char *name;
    sinter_status (*call)(void);
} calls[] = {{"dot", dot},       {"norm2", norm2},         {"axpy", axpy},
             {"sum", sum},       {"softmax", softmax},     {"layer_norm", layer_norm},
             {"einsum", einsum}, {"transpose", transpose}, {"qgemm", qgemm},
             {"solve", solve}};

/* Takes the addresses of the arrays, in the order of ARRAYS in calls.py. */
SINTER_API void use_arrays(void *const *data) {
    o.x = sinter_matrix(*data++, SINTER_F32, SIDE, SIDE, SIDE, 1);
    o.y = sinter_matrix(*data++, SINTER_F32, SIDE, SIDE, SIDE, 1);
    o.z = sinter_matrix(*data++, SINTER_F32, SIDE, SIDE, SIDE, 1);
    o.q = sinter_matrix(*data++, SINTER_I8, SIDE, SIDE, SIDE, 1);
    o.acc = sinter_matrix(*data++, SINTER_I32, SIDE, SIDE, SIDE, 1);
    o.row = sinter_vector(*data++, SINTER_F32, SIDE);
    o.other_row = sinter_vector(*data++, SINTER_F32, SIDE);
    o.total = *data;
}

/* For the identity matrix. */
static sinter_status make_solver(void) {
    int32_t indices[SIDE + 1];
    float values[SIDE + 1];
    for (int i = 0; i <= SIDE; ++i) {
        indices[i] = i;
        values[i] = 1;
    }
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    a.dtype = SINTER_F32;
    a.rows = a.cols = a.entries = SIDE;
    a.row_offsets = a.columns = indices;
    a.values = values;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    const sinter_status status = sinter_csr_create(o.ctx, &a, &setup.matrix);
    return status ? status : sinter_solver_create(o.ctx, &setup, &o.solver);
}

/* Returns NULL, or what went wrong. The context is on the stream that the libraries use. */
SINTER_API const char *open_device(const char *device) {
    sinter_context_destroy(o.ctx);
    o.ctx = NULL;
    const int has_failed =
        sinter_context_create(device, &o.ctx) || sinter_set_stream(o.ctx, NULL) || make_solver();
    return has_failed ? sinter_last_error() : NULL;
}

static double now_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

/* Waits for the default stream, and then returns the host's time for one call, or -1. */
SINTER_API double microseconds_for(const char *name, int count) {
    for (size_t c = 0; c < sizeof calls / sizeof *calls; ++c) {
        if (strcmp(calls[c].name, name) != 0)
            continue;
        sinter_status status = sinter_synchronize(o.ctx);
        const double start = now_microseconds();
        for (int i = 0; i < count && !status; ++i)
            status = calls[c].call();
        const double time = (now_microseconds() - start) / count;
        return status || sinter_synchronize(o.ctx) ? -1 : time;
    }
    return -1;
}
