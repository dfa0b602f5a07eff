#include "tests/threads/jobs.h"

#include "tests/reference/numbers.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool dot_is_right(sinter_context *ctx, int64_t length) {
    double *elements = must_allocate(length, sizeof *elements), got = 0;
    int64_t wanted = 0;
    for (int64_t i = 0; i < length; ++i) {
        elements[i] = (double)(i % 13);
        wanted += (i % 13) * (i % 13);
    }
    const sinter_tensor x = sinter_vector(elements, SINTER_F64, length);
    const sinter_status status = sinter_dot(ctx, &x, &x, &got);
    free(elements);
    return status == SINTER_OK && got == (double)wanted;
}

/* With a[i][k] = f(i) unit and b[k][j] = g(j), c[i][j] is SIDE f(i) g(j) unit. */
bool product_is_right(sinter_context *ctx, double unit) {
    enum { SIDE = 600, COUNT = SIDE * SIDE };
    double *elements = must_allocate(3 * COUNT, sizeof *elements);
    sinter_tensor t[3];
    for (int i = 0; i < 3; ++i)
        t[i] = (sinter_tensor){elements + i * COUNT, SINTER_F64, 2, {SIDE, SIDE}, {SIDE, 1}};
    for (int i = 0; i < COUNT; ++i) {
        const int row = i / SIDE;
        elements[i] = (1 + row % 7) * unit;
        elements[COUNT + i] = 1 + i % SIDE % 11;
    }
    bool is_right = sinter_contract(ctx, "ik,kj->ij", sinter_real(1), &t[0], &t[1], sinter_real(0),
                                    &t[2]) == SINTER_OK;
    for (int i = 0; i < COUNT; ++i) {
        const int wanted = SIDE * (1 + i / SIDE % 7) * (1 + i % SIDE % 11);
        is_right &= elements[2 * COUNT + i] == wanted * unit;
    }
    free(elements);
    return is_right;
}

int other_threads(pid_t ids[MOST_LISTED_THREADS]) {
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return -1;
    int count = 0;
    for (const struct dirent *task; count < MOST_LISTED_THREADS && (task = readdir(tasks));) {
        const pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
        if (id == 0 || id == gettid())
            continue;
        if (ids)
            ids[count] = id;
        ++count;
    }
    closedir(tasks);
    return count;
}

unsigned long long thread_status(pid_t id, const char *key, int base) {
    char line[4096];
    snprintf(line, sizeof line, "/proc/self/task/%d/status", (int)id);
    FILE *file = fopen(line, "r");
    if (!file)
        return 0;
    unsigned long long value = 0;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtoull(line + strlen(key), NULL, base);
    fclose(file);
    return value;
}
