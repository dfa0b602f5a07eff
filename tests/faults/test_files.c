/* The calls that need no context. */
#include "tests/faults/sweep.h"
#include "tests/support/files.h"

#include <sinter/functor.h>

#include <stdlib.h>
#include <string.h>

TestSuite(cpu_files, .init = enter_scratch_directory, .fini = remove_scratch_directory);

static void try_reading_a_matrix(const char *device, attempt *tried, void *path) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    (void)device;
    fault_arm(tried->kind, tried->after);
    const sinter_status status = sinter_mtx_read_matrix(path, SINTER_MTX_SQUARE, &a);
    judge(tried, status);
    double sum = 0;
    for (int64_t k = 0; k < a.entries; ++k)
        sum += ((const double *)a.values)[k];
    EXPECT(tried, status == SINTER_OK ? sum == 199 : !a.values, "the arrays are wrong");
    sinter_mtx_free_matrix(&a);
}

Test(cpu_files, a_matrix_is_read) {
    char text[2048] = "%%MatrixMarket matrix coordinate real symmetric\n100 100 100\n";
    for (int row = 100; row > 0; --row) /* the first row is long, and needs sorting */
        sprintf(text + strlen(text), "%d 1 1\n", row);
    sweep("check", try_reading_a_matrix, (void *)write_text("sparse.mtx", text));
    sweep("check", try_reading_a_matrix,
          (void *)write_text("dense.mtx",
                             "%%MatrixMarket matrix array real general\n2 2\n190\n4\n3\n2"));
#if SINTER_HAS_ZLIB
    run_shell("gzip sparse.mtx");
    sweep("check", try_reading_a_matrix, "sparse.mtx.gz");
#endif
}

static void try_writing_and_reading(const char *device, attempt *tried, void *user) {
    double values[] = {1.5, -2};
    sinter_tensor written = sinter_vector(values, SINTER_F64, 2), read = {0};
    char text[256];
    (void)device, (void)user;
    write_text("x.mtx", "precious");
    fault_arm(tried->kind, tried->after);
    sinter_status status = sinter_mtx_check_writable("x.mtx");
    if (status == SINTER_OK)
        status = sinter_mtx_write_vector("x.mtx", &written);
    const bool was_written = status == SINTER_OK;
    if (was_written)
        status = sinter_mtx_read_vector("x.mtx", 2, &read);
    judge(tried, status);
    EXPECT(tried, was_written || strcmp(read_text("x.mtx", text, sizeof text), "precious") == 0,
           "the old file is lost");
    EXPECT(tried, count_files() == 1, "a temporary file is left");
    EXPECT(tried, status != SINTER_OK || ((double *)read.data)[1] == -2, "the vector is wrong");
    sinter_mtx_free_vector(&read);
}

Test(cpu_files, a_vector_is_written_and_read) {
    sweep("check", try_writing_and_reading, NULL);
}

#if SINTER_HAS_CUDA
SINTER_FUNCTOR(negate, types(F32), updates(x), op(x = -x;))

static void try_compiling(const char *device, attempt *tried, void *user) {
    (void)device, (void)user;
    fault_arm(tried->kind, tried->after);
    judge(tried, sinter_functor_compile(&negate_functor, 90));
}

Test(cpu_files, a_functor_is_compiled) {
    setenv("SINTER_CACHE_DIR", "/dev/null", 1); /* no cache, so that NVRTC always runs */
    sweep("check", try_compiling, NULL);
}
#endif
