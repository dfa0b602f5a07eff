/* SuiteSparse matrices, with b = A 1 and Jacobi. */
#include "tests/mpi/cli/mpirun.h"
#include "tests/support/placed.h"

#include <math.h>

TestSuite(cpu_data, .init = prepare_command, .fini = remove_scratch_directory);
TestSuite(gpu_data, .init = prepare_command, .fini = remove_scratch_directory);

static number element_of(sinter_dtype dtype, const void *elements, int64_t index) {
    return load_number(dtype, (const char *)elements + (size_t)index * sinter_dtype_size(dtype));
}

/* |A (1 - x)| / |A 1|, from the files. */
static double true_residual(const char *matrix_path, const char *solution_path) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    sinter_tensor x;
    OK(sinter_mtx_read_matrix(matrix_path, SINTER_MTX_SQUARE, &a));
    OK(sinter_mtx_read_vector(solution_path, a.rows, &x));
    const int32_t *offsets = a.row_offsets, *columns = a.columns;
    long double residual = 0, b_norm = 0;
    for (int64_t row = 0; row < a.rows; ++row) {
        long double complex b = 0, product = 0;
        for (int32_t k = offsets[row]; k < offsets[row + 1]; ++k) {
            const long double complex value = element_of(a.dtype, a.values, k);
            b += value;
            product += value * element_of(x.dtype, x.data, columns[k]);
        }
        residual = hypotl(residual, cabsl(b - product));
        b_norm = hypotl(b_norm, cabsl(b));
    }
    sinter_mtx_free_vector(&x);
    sinter_mtx_free_matrix(&a);
    return (double)(residual / b_norm);
}

static double iterations_for(const char *name, const char *method, int ranks, const char *device) {
    const char *path = public_matrix_path(name);
    const command_result run = run_ranks(
        0, ranks, "'%s' --method %s --device %s --json --output x.mtx", path, method, device);
    const double residual = true_residual(path, "x.mtx");
    cr_expect_leq(residual, 1.001e-8, "%s by %s on %d ranks: %g", name, method, ranks, residual);
    return json_member(run.out, "iterations");
}

static void expect_near(double taken, double reference, const char *name, int ranks) {
    cr_expect(fabs(taken - reference) <= fmax(2, 0.02 * reference),
              "%s took %g iterations on %d ranks, against %g", name, taken, ranks, reference);
}

/* With SciPy 1.10's counts, which are for the plain test alone. */
static const struct {
    const char *name;
    double iterations;
} definite[] = {
    {"LFAT5", 7}, {"bcsstk01", 47}, {"494_bus", 393}, {"gr_30_30", 41}, {"mhd1280b", 45}};

Test(cpu_data, cg_takes_the_iterations_of_one_rank) {
    for (size_t i = 0; i < COUNT_OF(definite); ++i) {
        const char *name = definite[i].name;
        const double on_one = iterations_for(name, "cg", 1, "cpu:1");
        cr_expect(on_one >= 0.98 * definite[i].iterations &&
                      on_one <= 1.25 * definite[i].iterations,
                  "%s took %g", name, on_one);
        for (int ranks = 2; ranks <= 4; ++ranks)
            expect_near(iterations_for(name, "cg", ranks, "cpu:1"), on_one, name, ranks);
    }
}

/* Its recurrences round differently, so it gets some more room. */
Test(cpu_data, pipelined_cg_keeps_up_with_cg) {
    for (size_t i = 0; i < COUNT_OF(definite); ++i) {
        const double taken = iterations_for(definite[i].name, "pipecg", 2 + (int)i % 3, "cpu:1");
        cr_expect_leq(taken, 1.25 * definite[i].iterations + 2, "%s took %g", definite[i].name,
                      taken);
    }
}

/* Only cage5 is tame enough to hold a count. */
Test(cpu_data, the_other_methods_converge_on_general_matrices) {
    expect_near(iterations_for("cage5", "bicgstab", 4, "cpu:1"), 10, "cage5", 4);
    expect_near(iterations_for("cage5", "gmres", 3, "cpu:1"), 16, "cage5", 3);
    iterations_for("orsirr_1", "bicgstab", 3, "cpu:1");
    iterations_for("orsirr_1", "gmres", 4, "cpu:1");
    iterations_for("young1c", "bicgstab", 4, "cpu:1");
    iterations_for("young1c", "gmres", 2, "cpu:1");
}

Test(gpu_data, cg_and_gmres_take_the_reference_iterations) {
    require_gpu();
    expect_near(iterations_for("mhd1280b", "cg", 4, "cuda"),
                iterations_for("mhd1280b", "cg", 1, "cpu:1"), "mhd1280b", 4);
    expect_near(iterations_for("cage5", "gmres", 2, "cuda"), 16, "cage5", 2);
}
