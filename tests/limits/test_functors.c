/* A functor's counts are checked by the compiler. */
#include "tests/support/files.h"

#include <criterion/criterion.h>

#include <stdio.h>
#include <stdlib.h>

#define READS_12 "reads(v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12)"
#define SUMS_7 "sums(s1, s2, s3, s4, s5, s6, s7)"
#define CLAUSES_4 "op(;), op(;), op(;), op(;)"
#define CLAUSES_16 "reads(x), op(;), op(;), op(;), " CLAUSES_4 ", " CLAUSES_4 ", " CLAUSES_4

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

Test(cpu_functors, have_up_to_16_clauses) {
    cr_expect(compiles(CLAUSES_16));
    cr_expect_not(compiles(CLAUSES_16 ", op(;)"));
}
