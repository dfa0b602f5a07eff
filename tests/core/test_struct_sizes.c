/* Each struct that begins with its size works at the size that it had in version 0.1. The guard
   bytes after it must be neither read nor written. */
#include "tests/support/files.h"
#include "tests/support/lone_rank.h"
#include "tests/support/matrices.h"

#include <string.h>

enum { ROOM = 2048 };

typedef struct old_struct {
    _Alignas(max_align_t) unsigned char bytes[ROOM];
} old_struct;

static void *shorten(old_struct *room, const void *current, size_t old_size) {
    memset(room->bytes, GUARD_BYTE, ROOM);
    memcpy(room->bytes, current, old_size);
    memcpy(room->bytes, &old_size, sizeof old_size);
    return room->bytes;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `init` is a list in braces
#define OLD(type, init, old_size) ((type *)shorten(&(old_struct){0}, &(type)init, old_size))

static void assert_kept_to(const void *old, size_t old_size) {
    cr_assert_eq(*(const size_t *)old, old_size);
    for (size_t at = old_size; at < ROOM; ++at)
        REQUIRE(((const unsigned char *)old)[at] == GUARD_BYTE, "byte %zu was written", at);
}

BACKEND_TEST(struct_sizes, of_matrices_and_solvers) {
    enter_scratch_directory();
    write_text("a.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n4\n1\n3\n");
    sinter_csr_arrays *arrays = OLD(sinter_csr_arrays, SINTER_CSR_ARRAYS_INIT, 64);
    sinter_solver_setup *setup = OLD(sinter_solver_setup, SINTER_SOLVER_SETUP_INIT, 80);
    sinter_solve_options *options = OLD(sinter_solve_options, SINTER_SOLVE_OPTIONS_INIT, 80);
    sinter_solve_report *report = OLD(sinter_solve_report, SINTER_SOLVE_REPORT_INIT, 40);
    OK(sinter_mtx_read_matrix("a.mtx", SINTER_MTX_SQUARE, arrays));
    remove_scratch_directory();
    OK(sinter_csr_create(ctx, arrays, &setup->matrix));
    sinter_mtx_free_matrix(arrays);
    assert_kept_to(arrays, 64);

    sinter_solver *solver;
    placed b = place_doubles(ctx, 2, (double[]){6, 7}), x = place_doubles(ctx, 2, NULL);
    double found[2];
    OK(sinter_solver_create(ctx, setup, &solver));
    OK(sinter_solve(ctx, solver, options, &b.view, &x.view, report));
    fetch_raw(&x, found);
    cr_assert(report->reason == SINTER_CONVERGED && report->iterations == 2 &&
              fabs(found[0] - 1) + fabs(found[1] - 2) < 1e-12);
    assert_kept_to(report, 40);

    report->size = 32;
    REFUSED(sinter_solve(ctx, solver, options, &b.view, &x.view, report), "report->size is 32");
    report->size = sizeof *report + 8;
    REFUSED(sinter_solve(ctx, solver, options, &b.view, &x.view, report),
            "SINTER_SOLVE_REPORT_INIT");

    sinter_memory_usage *usage = OLD(sinter_memory_usage, SINTER_MEMORY_USAGE_INIT, 40);
    OK(sinter_get_memory_usage(ctx, usage));
    cr_assert_gt(usage->bytes_in_use, 0);
    assert_kept_to(usage, 40);
}

BACKEND_TEST(struct_sizes, of_products) {
    const placed v = place_doubles(ctx, 3, (double[]){1, 2, 3});
    sinter_contraction *plan;
    sinter_contraction_info *info = OLD(sinter_contraction_info, SINTER_CONTRACTION_INFO_INIT, 72);
    OK(sinter_contraction_create(
        ctx, OLD(sinter_contraction_options, SINTER_CONTRACTION_OPTIONS_INIT, 32), "i,i->i",
        &v.view, &v.view, &v.view, &plan));
    OK(sinter_contraction_get_info(plan, info));
    cr_assert_eq(info->batch * info->m * info->n * info->k, 3);
    assert_kept_to(info, 72);

    const placed a = place_raw(ctx, SINTER_I8, dense(2), (int8_t[]){2, 3}),
                 c = place_raw(ctx, SINTER_I32, dense(1), NULL);
    const sinter_tensor row = sinter_matrix(a.view.data, SINTER_I8, 1, 2, 2, 1),
                        column = sinter_matrix(a.view.data, SINTER_I8, 2, 1, 1, 1);
    sinter_tensor product = sinter_matrix(c.view.data, SINTER_I32, 1, 1, 1, 1);
    int32_t found;
    OK(sinter_qgemm(ctx, OLD(sinter_qgemm_options, SINTER_QGEMM_OPTIONS_INIT, 112), &row, &column,
                    &product));
    fetch_raw(&c, &found);
    cr_assert_eq(found, 13);
}

Test(cpu_struct_sizes, of_ranks) {
    sinter_ranks *ranks = OLD(sinter_ranks, SINTER_RANKS_INIT, 80);
    set_lone_gather(ranks);
    sinter_context *ctx;
    OK(sinter_context_create_rank("cpu:1", ranks, &ctx));
    cr_assert_eq(sinter_context_rank_count(ctx), 1);
    sinter_context_destroy(ctx);
}

/* Static structs have no stray bytes in their padding. */
// NOLINTBEGIN(bugprone-macro-parentheses): `init` is a list in braces
#define ASSERT_INIT(name, init)                                                     \
    do {                                                                            \
        static const sinter_##name wanted = init;                                   \
        old_struct room;                                                            \
        memset(&room, GUARD_BYTE, ROOM);                                            \
        OK(sinter_##name##_init((void *)&room, sizeof wanted));                     \
        cr_assert_arr_eq(&room, &wanted, sizeof wanted, #name);                     \
        assert_kept_to(&room, sizeof wanted);                                       \
        REFUSED(sinter_##name##_init((void *)&room, sizeof wanted + 8), "size is"); \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

Test(cpu_struct_sizes, functions_fill_in_the_defaults) {
    ASSERT_INIT(attention_options, SINTER_ATTENTION_OPTIONS_INIT);
    ASSERT_INIT(contraction_info, SINTER_CONTRACTION_INFO_INIT);
    ASSERT_INIT(contraction_options, SINTER_CONTRACTION_OPTIONS_INIT);
    ASSERT_INIT(csr_arrays, SINTER_CSR_ARRAYS_INIT);
    ASSERT_INIT(einsum_info, SINTER_EINSUM_INFO_INIT);
    ASSERT_INIT(einsum_options, SINTER_EINSUM_OPTIONS_INIT);
    ASSERT_INIT(memory_usage, SINTER_MEMORY_USAGE_INIT);
    ASSERT_INIT(precond_info, SINTER_PRECOND_INFO_INIT);
    ASSERT_INIT(qgemm_options, SINTER_QGEMM_OPTIONS_INIT);
    ASSERT_INIT(ranks, SINTER_RANKS_INIT);
    ASSERT_INIT(solve_options, SINTER_SOLVE_OPTIONS_INIT);
    ASSERT_INIT(solve_report, SINTER_SOLVE_REPORT_INIT);
    ASSERT_INIT(solver_info, SINTER_SOLVER_INFO_INIT);
    ASSERT_INIT(solver_setup, SINTER_SOLVER_SETUP_INIT);

    old_struct room;
    memset(&room, GUARD_BYTE, ROOM);
    OK(sinter_solver_setup_init((void *)&room, 80));
    assert_kept_to(&room, 80);
    REFUSED(sinter_solver_setup_init((void *)&room, 72), "sinter_solver_setup_init: size is 72");
    REFUSED(sinter_solver_setup_init(NULL, 80), "NULL");
}
