/* OpenBLAS, which is loaded only when a plan wants it, so that the library does not depend on it.
 */
#include "host/cpu/contract/contract.h"

#include <dlfcn.h>
#include <pthread.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* The Fortran interface, which passes scalars alike in every type. */
typedef void (*gemm)(const char *on_a, const char *on_b, const int *m, const int *n, const int *k,
                     const void *alpha, const void *a, const int *a_leading, const void *b,
                     const int *b_leading, const void *beta, void *c, const int *c_leading);

static gemm routines[JOB_TYPES];
static bool is_loaded;

static void load(void) {
    enum { OPENMP_BUILD = 2 };
    static const char *const names[JOB_TYPES] = {
        [JOB_F32] = "sgemm_", "dgemm_", "cgemm_", "zgemm_"};
    void *library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NODELETE);
    if (!library)
        return;
    int (*threading)(void);
    *(void **)&threading = dlsym(library, "openblas_get_parallel");
    is_loaded = threading && threading() == OPENMP_BUILD;
    for (int type = JOB_F32; type < JOB_TYPES; ++type)
        is_loaded = is_loaded && (*(void **)&routines[type] = dlsym(library, names[type]));
    dlclose(library);
}

bool cpu_load_blas(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}

/* OpenBLAS takes as many threads as OpenMP would give the caller. Returns the number before. */
static int set_threads(int threads) {
#ifdef _OPENMP
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    return before;
#else
    return threads;
#endif
}

void cpu_multiply_matrices(const cpu_team *team, const blas_product *p) {
    const int sizes[] = {(int)p->m, (int)p->n, (int)p->k};
    const int leading[] = {(int)p->leading[0], (int)p->leading[1], (int)p->leading[2]};
    const char *on[2];
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        on[t] = p->conjugates[t] ? "C" : p->transposes[t] ? "T" : "N";
    double scalars[4];
    blas_store_scalars(p, scalars);
    const int callers_threads = set_threads(team->threads);
    for (int64_t i = 0; i < p->batch; ++i) {
        char *data[TENSORS];
        for (int t = 0; t < TENSORS; ++t)
            data[t] = p->data[t] + i * p->batch_strides[t] * element_bytes_of(p->type);
        routines[p->type](on[0], on[1], &sizes[0], &sizes[1], &sizes[2], scalars, data[0],
                          &leading[0], data[1], &leading[1], scalars + 2, data[2], &leading[2]);
    }
    (void)set_threads(callers_threads);
}
