#include "tests/support/backends.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void assert_opens_as(const char *device, const char *got, const char *reason) {
    sinter_context *ctx = open_backend(device);
    cr_assert(strncmp(sinter_context_device(ctx), got, strlen(got)) == 0, "%s",
              sinter_context_device(ctx));
    cr_assert_not_null(strstr(sinter_context_reason(ctx), reason), "%s",
                       sinter_context_reason(ctx));
    cr_assert_str_not_empty(sinter_context_name(ctx));
    sinter_context_destroy(ctx);
}

Test(cpu_context, opens_what_is_named) {
    assert_opens_as("cpu", "cpu:", "device is \"cpu\"");
    assert_opens_as("cpu:1", "cpu:1", "device is \"cpu:1\"");
    assert_opens_as("check", "check", "device is \"check\"");
    sinter_context_destroy(NULL);
}

Test(cpu_context, refuses_malformed_names) {
    static const char *const names[] = {
        "",       "gpu",   "CPU",     "cpu:",  "cpu:x",   "cpu:2x",
        "cpu:-1", "cuda:", "cuda:-1", "cudax", "check:1", "cuda:99999999999999999999"};
    sinter_context *ctx = NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; ++i)
        REFUSED(sinter_context_create(names[i], &ctx), "must be auto, cuda, cuda:N");
    REFUSED(sinter_context_create("cpu:0", &ctx), "1 to 1024");
    REFUSED(sinter_context_create("cpu:1025", &ctx), "1 to 1024");
    REFUSED(sinter_context_create("cpu", NULL), "sinter_context_create: ctx is NULL");
    cr_assert_null(ctx);
}

Test(cpu_context, auto_follows_the_environment) {
    setenv("SINTER_DEVICE", "cpu:1", 1);
    assert_opens_as("auto", "cpu:1", "SINTER_DEVICE");
    assert_opens_as(NULL, "cpu:1", "SINTER_DEVICE");
    assert_opens_as("check", "check", "device is");
    sinter_context *ctx;
    setenv("SINTER_DEVICE", "tpu", 1);
    REFUSED(sinter_context_create(NULL, &ctx), "SINTER_DEVICE is \"tpu\"");
}

Test(cpu_context, without_a_gpu_auto_says_why_and_cuda_fails) {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    unsetenv("SINTER_DEVICE");
    assert_opens_as("auto", "cpu:", "no usable GPU: ");
    cr_assert_str_empty(sinter_last_error());
    sinter_context *ctx;
    assert_refusal(sinter_context_create("cuda", &ctx), SINTER_NO_DEVICE,
                   "no usable GPU: ", "cuda");
    setenv("SINTER_DEVICE", "cuda", 1);
    assert_refusal(sinter_context_create("auto", &ctx), SINTER_NO_DEVICE,
                   "no usable GPU: ", "auto");
}

GPU_TEST(context, auto_takes_the_gpu) {
    cr_assert_str_eq(sinter_context_device(ctx), "cuda:0");
    unsetenv("SINTER_DEVICE");
    assert_opens_as("auto", "cuda:0", "a GPU is present");
    sinter_context *other;
    assert_refusal(sinter_context_create("cuda:999", &other), SINTER_NO_DEVICE,
                   "there is no cuda:999", "cuda:999");
}

Test(cpu_context, the_cpu_has_no_stream) {
    sinter_context *ctx = open_backend("cpu");
    cr_assert_null(sinter_get_stream(ctx));
    OK(sinter_set_stream(ctx, NULL));
    REFUSED(sinter_set_stream(ctx, &ctx), "has no CUDA stream");
    OK(sinter_synchronize(ctx));
    REFUSED(sinter_synchronize(NULL), "sinter_synchronize: ctx is NULL");
    sinter_context_destroy(ctx);
}

static void *fail_on_another_thread(void *was_blank) {
    *(bool *)was_blank = *sinter_last_error() == '\0';
    (void)sinter_set_stream(NULL, NULL);
    return NULL;
}

Test(cpu_context, each_thread_has_its_own_error) {
    REFUSED(sinter_synchronize(NULL), "sinter_synchronize");
    pthread_t thread;
    bool was_blank = false;
    cr_assert_eq(pthread_create(&thread, NULL, fail_on_another_thread, &was_blank), 0);
    pthread_join(thread, NULL);
    cr_assert(was_blank);
    cr_assert_str_eq(sinter_last_error(), "sinter_synchronize: ctx is NULL");
}

Test(cpu_context, names_statuses_and_types) {
    cr_assert_str_eq(sinter_status_name(SINTER_NO_DEVICE), "SINTER_NO_DEVICE");
    cr_assert_str_eq(sinter_status_name((sinter_status)-1), "unknown");
    cr_assert_str_eq(sinter_dtype_name(SINTER_BF16), "BF16");
    cr_assert_str_eq(sinter_dtype_name((sinter_dtype)99), "unknown");
    static const size_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 8, 16, 0};
    for (int dtype = 0; dtype < 16; ++dtype)
        cr_assert_eq(sinter_dtype_size((sinter_dtype)dtype), sizes[dtype]);
}
