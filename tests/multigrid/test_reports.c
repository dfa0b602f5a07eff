/* What reports say of multigrid, and the structs of programs that know nothing of it. */
#include "tests/multigrid/solving.h"

#include <string.h>

Test(cpu_reports, have_names_for_multigrid) {
    cr_expect_str_eq(sinter_preconditioner_name(SINTER_PRECONDITIONER_AMG), "amg");
    cr_expect_str_eq(sinter_reason_name(SINTER_TOO_SLOW), "too_slow");
}

BACKEND_TEST(reports, give_the_levels_and_count_the_set_up_once) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 64);
    linear_system system = open_system(ctx, &a, NULL, multigrid_setup(SINTER_CG));
    expect_solved(&system, MOST_ITERATIONS, "the first solve");
    const sinter_solve_report first = system.report;
    cr_expect(first.hierarchy.levels >= 3 && first.hierarchy.entries[0] == a.entries);
    cr_expect(first.setup_seconds > 0 && first.setup_seconds < 60);
    expect_solved(&system, first.iterations, "the second solve");
    cr_expect_eq(system.report.setup_seconds, 0);
    cr_expect(have_same_levels(&system.report.hierarchy, &first.hierarchy));
    cr_expect_eq(system.report.hierarchy.bytes, first.hierarchy.bytes);
    system_close(&system);

    system = open_system(ctx, &a, NULL, setup_for(SINTER_CG, true));
    system.report = first;
    system_solve(&system, SINTER_CONVERGED);
    cr_expect(have_same_levels(&system.report.hierarchy, &(sinter_hierarchy){0}) &&
              system.report.hierarchy.bytes == 0 && system.report.setup_seconds == 0);
    system_close(&system);
    matrix_free(&a);
}

BACKEND_TEST(reports, of_a_preconditioner_match_a_solvers_and_the_memory_in_use) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 128);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    const int64_t before = usage_of(ctx).bytes_in_use;
    sinter_precond *m;
    sinter_precond_info info = SINTER_PRECOND_INFO_INIT;
    OK(sinter_precond_create(ctx, &setup, &m));
    OK(sinter_precond_get_info(m, &info));
    const int64_t held = usage_of(ctx).bytes_in_use - before;
    cr_expect(info.hierarchy.bytes <= held && info.hierarchy.bytes >= held - held / 10,
              "it reports %d bytes, and holds %d", (int)info.hierarchy.bytes, (int)held);
    cr_expect(info.preconditioner == SINTER_PRECONDITIONER_AMG && info.setup_seconds > 0);
    const sinter_solve_report report = expect_easy(ctx, a, "plane");
    cr_expect(have_same_levels(&info.hierarchy, &report.hierarchy));

    setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    OK(sinter_precond_create(ctx, &setup, &m)); /* the context frees both */
    OK(sinter_precond_get_info(m, &info));
    cr_expect(info.preconditioner == SINTER_PRECONDITIONER_JACOBI && info.hierarchy.levels == 0);
}

BACKEND_TEST(reports, older_structs_are_kept_to) {
    const size_t setup_size = offsetof(sinter_solver_setup, block_size),
                 report_size = offsetof(sinter_solve_report, setup_seconds);
    host_matrix a = model_matrix(SINTER_F64, PLANE, 32);
    sinter_solver_setup setup = multigrid_setup(SINTER_CG);
    setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    setup.size = setup_size;
    memset((char *)&setup + setup_size, GUARD_BYTE, sizeof setup - setup_size);
    sinter_precond *m;
    OK(sinter_precond_create(ctx, &setup, &m));

    linear_system system = open_system(ctx, &a, NULL, setup);
    unsigned char *report = (unsigned char *)&system.report;
    system.report.size = report_size;
    memset(report + report_size, GUARD_BYTE, sizeof system.report - report_size);
    system_solve(&system, SINTER_CONVERGED);
    cr_expect_eq(system.report.preconditioner, SINTER_PRECONDITIONER_AMG);
    for (size_t at = report_size; at < sizeof system.report; ++at)
        REQUIRE(report[at] == GUARD_BYTE, "byte %zu was written", at);
    system_close(&system);
    matrix_free(&a);
}
