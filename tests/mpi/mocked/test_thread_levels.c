/* Sinter keeps to the thread level that MPI provides. Each test is a process, and so a lone rank
   that can start MPI in its own way. */
#include "tests/support/backends.h"

#include <sinter/mpi.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct call {
    sinter_context *ctx;
    sinter_status status;
    char error[512];
} call;

static void *finish(call *made, sinter_status status) {
    made->status = status;
    snprintf(made->error, sizeof made->error, "%s", sinter_last_error());
    return NULL;
}

static void *create(void *made) {
    return finish(made, sinter_mpi_context_create("cpu:1", MPI_COMM_WORLD, &((call *)made)->ctx));
}

static void *agree(void *made) {
    return finish(made, sinter_agree(((call *)made)->ctx, SINTER_OK));
}

static void assert_on_another_thread(void *(*work)(void *), call *made, sinter_status expected) {
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, work, made) == 0 && pthread_join(thread, NULL) == 0);
    cr_assert_eq(made->status, expected, "%s", made->error);
    cr_assert(expected == SINTER_OK || strstr(made->error, "MPI_THREAD_SERIALIZED"), "%s",
              made->error);
}

static void assert_opens(const char *device, const char *expected) {
    sinter_context *ctx;
    OK(sinter_mpi_context_create(device, MPI_COMM_WORLD, &ctx));
    cr_assert_str_eq(sinter_context_device(ctx), expected);
    sinter_context_destroy(ctx);
}

Test(cpu_thread_levels, single_means_one_thread_unless_more_are_named) {
    unsetenv("OMP_NUM_THREADS");
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SINGLE, &(int){0});
    assert_opens("cpu", "cpu:1");
    assert_opens("cpu:2", "cpu:2");
    MPI_Finalize();
}

Test(cpu_thread_levels, funneled_allows_only_the_first_thread) {
    call made = {0};
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    assert_on_another_thread(create, &made, SINTER_INVALID_ARGUMENT);
    OK(sinter_mpi_context_create("cpu:1", MPI_COMM_WORLD, &made.ctx));
    assert_on_another_thread(agree, &made, SINTER_RANK_ERROR);
    OK(sinter_agree(made.ctx, SINTER_OK));
    sinter_context_destroy(made.ctx);
    MPI_Finalize();
}

Test(cpu_thread_levels, serialized_allows_any_thread) {
    call made = {0};
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
    assert_on_another_thread(create, &made, SINTER_OK);
    assert_on_another_thread(agree, &made, SINTER_OK);
    sinter_context_destroy(made.ctx);
    MPI_Finalize();
}
