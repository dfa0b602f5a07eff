/* A functor's counts are checked by the compiler. */
#include "tests/support/files.h"

#include <criterion/criterion.h>

#include <stdio.h>
#include <stdlib.h>

#define READS_12 "reads(v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12)"
#define SUMS_7 "sums(s1, s2, s3, s4, s5, s6, s7)"
#define CLAUSES_4 "op(;), op(;), op(;), op(;)"
#define CLAUSES_8 CLAUSES_4 ", " CLAUSES_4
#define CLAUSES_24 "reads(x), op(;), op(;), op(;), " CLAUSES_4 ", " CLAUSES_8 ", " CLAUSES_8

TestSuite(cpu_functors, .init = enter_scratch_directory, .fini = remove_scratch_directory);

/* The compiler's messages go to the file "log". */
static bool compiles(const char *clauses) {
    char source[512];
    snprintf(source, sizeof source, "#include <sinter/functor.h>\nSINTER_FUNCTOR(f, %s)\n",
             clauses);
    write_text("f.c", source);
    return system("'" C_COMPILER "' -fsyntax-only -w -I'" INCLUDE_DIRECTORY "' f.c 2>log") == 0;
}

static void expect_refused(const char *clauses, const char *words) {
    char command[128];
    cr_expect_not(compiles(clauses), "%s was accepted", clauses);
    snprintf(command, sizeof command, "grep -q %s log", words);
    cr_expect_eq(system(command), 0, "the errors for %s lack %s", clauses, words);
}

Test(cpu_functors, too_many_operands_do_not_compile) {
    const char *limits = "needs_1_to_12_vectors_and_at_most_8_scalars_and_8_results";
    expect_refused("sums(s)", limits);
    expect_refused(READS_12 ", writes(y)", limits);
    expect_refused("reads(x), scalars(a, b, c, d, e, g, h, i, j)", limits);
    expect_refused("reads(x), " SUMS_7 ", complex_sums(c)", limits);
    expect_refused("reads(x), " SUMS_7 ", minima(m), hidden_sums(h)", limits);
}

Test(cpu_functors, a_clause_has_up_to_12_names) {
    cr_expect(compiles(READS_12));
    cr_expect_not(
        compiles("reads(x), state(int a, int b, int c, int d, int e, int g, int h, int i, "
                 "int j, int k, int l, int m, int n)"));
}

Test(cpu_functors, have_up_to_24_clauses) {
    cr_expect(compiles(CLAUSES_24));
    cr_expect_not(compiles(CLAUSES_24 ", op(;)"));
}

Test(cpu_functors, a_wrong_clause_of_a_row_functor_is_named) {
    expect_refused("reads(x), row_total(s, x)", "row_total");
    expect_refused("reads(x), writes((F8) y)", "F8");
    expect_refused("reads(x), row_sum(s)", "NEEDS_1_TO_4_NAMES_EACH_WITH_A_VALUE");
    expect_refused("reads(x), row_sum(s, x), sums(all)", "but_no_sums_minima_or_maxima");
    expect_refused("reads(x), row_sum(s, x), finish(;)", "but_no_sites_state_pre_post_or_finish");
    expect_refused("row_reads(a), row_writes(b)", "needs_a_vector_in_reads_updates_or_writes");
    expect_refused("updates(x), op(x /= later;), row_sum(later, x)", "later");
    expect_refused("reads(element_), row_writes(r), row_op(r = element_;)", "element_");
    expect_refused("reads(x), row_writes(of_row), op(of_row = x;)", "of_row");
}

Test(cpu_functors, a_row_functor_has_up_to_8_kept_names_and_8_totals) {
    const char *limits = "may_have_at_most_8_kept_names_and_8_totals";
#define MOST                                                                                \
    "reads(x), keeps(k, l, m, n), row_keeps(o, p, q, r), row_sum(a, x, b, x, c, x, d, x), " \
    "row_max(e, x, g, x, h, x, i, x)"
    cr_expect(compiles(MOST));
    expect_refused(MOST ", keeps(s)", limits);
    expect_refused(MOST ", row_min(j, x)", limits);
}
