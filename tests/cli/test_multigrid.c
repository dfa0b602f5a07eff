/* --precond amg, the options that describe a system of equations, and what the reports add. */
#include "tests/cli/command.h"
#include "tests/cli/system_files.h"
#include "tests/multigrid/elasticity.h"
#include "tests/multigrid/problems.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(cli_multigrid, .init = prepare_command, .fini = remove_scratch_directory);

static double iterations_of(const char *arguments) {
    return json_member(run_expecting(0, arguments).out, "iterations");
}

Test(cli_multigrid, the_report_shows_the_levels) {
    const command_result run = run_expecting(0, "--poisson 16 --precond amg");
    expect_contains(run.out, "method:  CG with the multigrid preconditioner");
    expect_contains(run.out, "\nset-up:  ");
    expect_contains(run.out, " MB, ");
    expect_contains(run.out, " 4096 rows, 27136 entries\n");
    cr_expect_null(strstr(run_expecting(0, "--poisson 16").out, "set-up"));
}

Test(cli_multigrid, json_has_the_hierarchy_and_its_time) {
    const command_result run = run_expecting(0, "--poisson 16 --precond amg --json");
    expect_contains(run.out, "\"preconditioner\": \"amg\"");
    expect_contains(run.out, "\"hierarchy\": {\"block_size\": 1, \"bytes\": ");
    expect_contains(run.out, "\"levels\": [{\"rows\": 4096, \"entries\": 27136}, {\"rows\": ");
    expect_contains(run.out, "}]}, \"attempts\": ");
    cr_expect_leq(json_member(run.out, "iterations"), 40);
    cr_expect_gt(json_member(run.out, "bytes"), 0);
    expect_contains(run_expecting(0, "spd.mtx --json").out, "\"setup_seconds\": 0, ");
    expect_contains(run_expecting(0, "spd.mtx --json").out, "\"hierarchy\": null, ");
}

/* With no iteration, nearly all of the time is the set-up's. */
Test(cli_multigrid, the_time_includes_the_set_up) {
    const command_result run =
        run_expecting(1, "--poisson 16 --precond amg --max-iterations 0 --json");
    cr_expect_gt(json_member(run.out, "setup_seconds"), 0);
    cr_expect_geq(json_member(run.out, "seconds"), json_member(run.out, "setup_seconds"));
}

Test(cli_multigrid, the_default_turns_to_it_once_for_all_columns) {
    enum { SIDE = 256, ROWS = SIDE * SIDE };
    random_source random = {1};
    write_and_free_matrix("plane.mtx", model_matrix(SINTER_F64, PLANE, SIDE));
    write_and_free_array("two.mtx", SINTER_F64, ROWS, 2,
                         random_numbers(&random, SINTER_F64, 0, 2 * ROWS));
    const command_result run = run_expecting(0, "plane.mtx --rhs two.mtx");
    expect_contains(run.out, "set aside as too slow after ");
    expect_contains(run.out, "then:    CG with the multigrid preconditioner, because ");
    const char *second = strstr(run.out, "column:  2 of 2\nmethod:  CG with the multigrid");
    cr_assert_not_null(second, "%s", run.out);
    expect_contains(run.out, "set-up:");
    cr_expect_null(strstr(second, "set-up:"));
}

Test(cli_multigrid, coordinates_and_near_null_vectors_reach_it) {
    const solid beam = {3, {20, 3, 3}};
    const int64_t nodes = solid_nodes(beam);
    write_and_free_matrix("beam.mtx", elasticity_matrix(SINTER_F64, beam));
    write_and_free_array("nodes.mtx", SINTER_F64, nodes, 3, solid_coordinates(beam));
    write_and_free_array("modes.mtx", SINTER_F64, 3 * nodes, 6, rigid_body_modes(beam));
    write_and_free_array("complex.mtx", SINTER_C128, 3 * nodes, 1, constant_vector(3 * nodes, I));
    const double without = iterations_of("beam.mtx --precond amg --json");
    cr_expect_lt(iterations_of("beam.mtx --precond amg --json --coordinates - <nodes.mtx"),
                 without);
    cr_expect_lt(iterations_of("beam.mtx --precond amg --json --near-null modes.mtx"), without);
    cr_expect_leq(
        iterations_of("beam.mtx --rhs complex.mtx --precond amg --json --near-null modes.mtx"), 40);
    expect_contains(run_expecting(1, "beam.mtx --precond amg --max-iterations 2").out,
                    "If this is elasticity");
}

Test(cli_multigrid, the_block_size_reaches_it) {
    expect_contains(run_expecting(0, "--poisson 8 --precond amg --block-size 2").out,
                    " for 2 unknowns at each node");
}

Test(cli_multigrid, bad_block_sizes) {
    expect_refusal("spd.mtx --block-size 0", "--block-size needs a whole number from 1");
    expect_refusal("spd.mtx --block-size 9", "--block-size is at most 8");
    expect_refusal("--poisson 2 --block-size 3", "does not divide the matrix's 8 rows");
}

Test(cli_multigrid, bad_coordinates) {
    write_text("wide.mtx", BANNER("coordinate real general") "2 4 0\n");
    write_text("four.mtx", BANNER("coordinate real general") "4 2 0\n");
    write_text("eight.mtx", BANNER("coordinate real general") "8 3 0\n");
    write_text("complex.mtx", BANNER("coordinate complex general") "4 2 0\n");
    expect_refusal("--poisson 2 --coordinates missing.mtx", "cannot open missing.mtx");
    expect_refusal("--poisson 2 --coordinates wide.mtx", "2 or 3 columns: transpose it");
    expect_refusal("--poisson 2 --coordinates complex.mtx", "must be real");
    expect_refusal("--poisson 2 --coordinates eight.mtx", "needs no coordinates");
    expect_refusal("--poisson 3 --coordinates four.mtx", "make 8 rows, but the matrix has 27");
    expect_refusal("--poisson 2 --coordinates four.mtx --block-size 4", "use --near-null");
    expect_refusal("--poisson 2 --coordinates four.mtx --output four.mtx", "replace an input");
    expect_refusal("- --coordinates -", "the matrix and --coordinates cannot both come from");
}

Test(cli_multigrid, bad_near_null_vectors) {
    write_text("nine.mtx", BANNER("coordinate real general") "8 9 0\n");
    write_text("complex.mtx", BANNER("coordinate complex general") "8 1 0\n");
    expect_refusal("--poisson 2 --near-null b.mtx", "b.mtx:2: ");
    expect_refusal("--poisson 2 --near-null nine.mtx", "at most 8 vectors");
    expect_refusal("--poisson 2 --near-null complex.mtx", "is complex, but the system is real");
    expect_refusal("spd.mtx --near-null b.mtx --coordinates b.mtx", "not both");
    expect_refusal("spd.mtx --near-null b.mtx --output b.mtx", "replace an input");
}
