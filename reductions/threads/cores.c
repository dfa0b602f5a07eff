#include "reductions/threads/cores.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

/* These are NULL unless the program itself is linked with OpenMP. */
__attribute__((weak)) int omp_get_max_threads(void);
__attribute__((weak)) int omp_get_num_places(void);
__attribute__((weak)) int omp_get_place_num_procs(int place);
__attribute__((weak)) void omp_get_place_proc_ids(int place, int *ids);

bool cores_of_openmp_places(cpu_set_t *cores) {
    CPU_ZERO(cores);
    if (!omp_get_num_places || !omp_get_place_num_procs || !omp_get_place_proc_ids)
        return false;
    for (int place = 0; place < omp_get_num_places(); ++place) {
        int ids[CPU_SETSIZE];
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            return false;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; ++i)
            CPU_SET((size_t)ids[i], cores);
    }
    return CPU_COUNT(cores) > 0;
}

int usable_core_count(void) {
    enum { SETS = 8 }; /* the kernel refuses a mask that is shorter than its own */
    cpu_set_t cores[SETS];
    if (cores_of_openmp_places(cores))
        return CPU_COUNT(cores);
    if (sched_getaffinity(0, sizeof cores, cores) == 0)
        return CPU_COUNT_S(sizeof cores, cores);
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

/* The positive number that begins the variable's list, or else `otherwise`. */
static long count_in(const char *variable, long otherwise) {
    const char *text = getenv(variable);
    if (!text)
        return otherwise;
    char *end;
    const long count = strtol(text, &end, 10);
    while (isspace((unsigned char)*end))
        ++end;
    return count > 0 && (*end == '\0' || *end == ',') ? count : otherwise;
}

int default_thread_count(int most) {
    long count = omp_get_max_threads ? omp_get_max_threads() : 0;
    if (count < 1)
        count = count_in("OMP_NUM_THREADS", usable_core_count());
    const long limit = count_in("OMP_THREAD_LIMIT", most);
    count = count < limit ? count : limit;
    return count < most ? (int)count : most;
}
