/* Multigrid and the factorizations through sinter-solve-mpi. */
#include "tests/cli/system_files.h"
#include "tests/mpi/cli/mpirun.h"
#include "tests/multigrid/elasticity.h"

TestSuite(cpu_preconditioners, .init = prepare_command, .fini = remove_scratch_directory);

Test(cpu_preconditioners, coordinates_and_near_null_vectors_are_dealt) {
    static const char *const ways[] = {"--coordinates nodes.mtx", "--near-null modes.mtx"};
    const solid beam = {3, {20, 2, 2}};
    const int64_t nodes = solid_nodes(beam);
    write_and_free_matrix("beam.mtx", elasticity_matrix(SINTER_F64, beam));
    write_and_free_array("nodes.mtx", SINTER_F64, nodes, 3, solid_coordinates(beam));
    write_and_free_array("modes.mtx", SINTER_F64, 3 * nodes, 6, rigid_body_modes(beam));
    for (size_t w = 0; w < COUNT_OF(ways); ++w) {
        const command_result one = run_ranks(0, 1, "beam.mtx --precond amg --json %s", ways[w]);
        const command_result three = run_ranks(0, 3, "beam.mtx --precond amg --json %s", ways[w]);
        cr_expect(json_member(one.out, "relative_residual") ==
                          json_member(three.out, "relative_residual") &&
                      json_member(three.out, "iterations") < 30,
                  "%s%s", one.out, three.out);
        expect_contains(three.out, "\"depends_on_partition\": false");
    }
}

Test(cpu_preconditioners, a_small_matrix_is_factored_whole) {
    const command_result run =
        run_ranks(0, 2, "spd.mtx --rhs b.mtx --precond lu --output x.mtx --json");
    expect_solution("x.mtx", 2, 2, (double[]){1, 2});
    cr_expect_eq(json_member(run.out, "iterations"), 1, "%s", run.out);
}

Test(cpu_preconditioners, the_report_says_when_the_partition_shows) {
    expect_contains(run_ranks(0, 2, "--poisson 70 --precond ilu --tol 1e-2").out,
                    "may give other bits");
}
