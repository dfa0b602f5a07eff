/* OpenBLAS, which is loaded only when a plan wants it, so that the library does not depend on it.

   It maps a buffer for each core when it loads, and one for each caller that finds none free. If
   that fails it tries for ever, and if its table of buffers is full it prints. So Sinter looks for
   room first, and counts the callers. */
#include "host/cpu/contract/openblas.h"

#include "host/cpu/contract/contract.h"
#include "reductions/counts.h"
#include "reductions/threads/forks.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* A buffer has 128 MiB. The rest is for the code, a new thread's stack, and its heap. */
enum { ROOM_FOR_A_BUFFER = 256 << 20 };

static gemm routines[CONTRACT_TYPES];
static int (*get_threads)(void);
static void (*set_threads)(int);
static int most_callers;
static atomic_bool is_loaded;

/* The count of callers, below the fork generation that they belong to. */
static _Atomic uint64_t admitted;

/* Writable, so that it counts against every limit that a buffer would. No page is touched. */
static bool has_room_for(int64_t buffers) {
    if (buffers == 0)
        return true;
    const size_t bytes = (size_t)buffers * ROOM_FOR_A_BUFFER;
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

/* Each thread starts the next, so all are there at once. `left` counts down to 0 if all start. */
static void *start_threads(void *left) {
    pthread_t next;
    if (*(long *)left > 0) {
        --*(long *)left;
        if (pthread_create(&next, NULL, start_threads, left) == 0)
            pthread_join(next, NULL);
        else
            ++*(long *)left;
    }
    return NULL;
}

/* The build on POSIX threads is of no use, but only loading it shows which build it is. It then
   starts a thread for each other core, and raises SIGINT if it cannot. */
static bool has_room_for_threads(void) {
    long left = sysconf(_SC_NPROCESSORS_ONLN) - 1;
    start_threads(&left);
    return left <= 0;
}

/* With OMP_PROC_BIND, OpenMP binds the thread that loads it to one core. */
static void *open_library(void) {
    cpu_set_t before, after;
    const bool knows_cores = sched_getaffinity(0, sizeof before, &before) == 0;
    void *library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NODELETE);
    if (knows_cores && sched_getaffinity(0, sizeof after, &after) == 0 &&
        !CPU_EQUAL(&before, &after))
        sched_setaffinity(0, sizeof before, &before);
    return library;
}

/* The program's own OpenMP comes first, as it does for OpenBLAS. */
static void *find_in_openmp(void *library, const char *name) {
    void *programs = dlsym(RTLD_DEFAULT, name);
    return programs ? programs : dlsym(library, name);
}

/* Only in the OpenMP build can one thread ask for a serial product without changing the others'. */
static bool find_routines(void *library) {
    enum { OPENMP_BUILD = 2 };
    static const char *const names[CONTRACT_TYPES] = {
        [CONTRACT_F32] = "sgemm_", "dgemm_", "cgemm_", "zgemm_"};
    int (*threading)(void);
    *(void **)&threading = dlsym(library, "openblas_get_parallel");
    *(void **)&get_threads = find_in_openmp(library, "omp_get_max_threads");
    *(void **)&set_threads = find_in_openmp(library, "omp_set_num_threads");
    bool has_all = threading && threading() == OPENMP_BUILD && get_threads && set_threads;
    for (int type = CONTRACT_F32; type < CONTRACT_TYPES; ++type)
        has_all = has_all && (*(void **)&routines[type] = dlsym(library, names[type]));
    return has_all;
}

/* Its table has two buffers for each thread that it was built for, and it may hold one of them. */
static int count_spare_buffers(void *library) {
    static const char key[] = "MAX_THREADS=";
    const char *(*describe)(void);
    *(void **)&describe = dlsym(library, "openblas_get_config");
    const char *found = describe ? strstr(describe(), key) : NULL;
    const long threads = found ? strtol(found + strlen(key), NULL, 10) : 0;
    return threads > 0 ? (int)threads : 1;
}

/* It keeps the buffer, so one caller can always run, however little room is left by then. */
static void map_first_buffer(void *library) {
    void *(*take)(int);
    void (*give_back)(void *);
    *(void **)&take = dlsym(library, "blas_memory_alloc");
    *(void **)&give_back = dlsym(library, "blas_memory_free");
    if (take && give_back)
        give_back(take(0));
}

static void load(void) {
    void *library = has_room_for_threads() ? open_library() : NULL;
    if (!library)
        return;
    if (find_routines(library)) {
        most_callers = count_spare_buffers(library);
        map_first_buffer(library);
        is_loaded = true;
    }
    dlclose(library);
}

bool cpu_load_blas(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!is_loaded && has_room_for(sysconf(_SC_NPROCESSORS_CONF) + 1))
        pthread_once(&once, load);
    return is_loaded;
}

gemm openblas_gemm(contract_type type) {
    return routines[type];
}

int openblas_most_callers(void) {
    return most_callers;
}

int openblas_admit(int wanted) {
    const uint64_t generation = fork_generation();
    for (;;) {
        uint64_t seen = atomic_load(&admitted);
        const int64_t others = seen >> 32 == generation ? (uint32_t)seen : 0;
        int64_t callers = least_of(wanted, most_callers - others);
        while (callers > 0 && !has_room_for(others + callers - 1))
            callers /= 2;
        if (callers == 0) /* until another context's product ends */
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        else if (atomic_compare_exchange_strong(&admitted, &seen,
                                                generation << 32 | (uint64_t)(others + callers)))
            return (int)callers;
    }
}

void openblas_dismiss(int callers) {
    atomic_fetch_sub(&admitted, (uint64_t)callers);
}

int openblas_swap_threads(int threads) {
    const int before = get_threads();
    set_threads(threads);
    return before;
}
