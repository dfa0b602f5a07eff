#include "tests/support/matrices.h"

/* [2 0 1; 0 0 0; 0 3 4] */
typedef struct example {
    int32_t offsets[4], columns[4];
    double values[4];
} example;

static const example sound = {{0, 2, 2, 4}, {0, 2, 1, 2}, {2, 1, 3, 4}};

static const example one_based = {{1, 3, 3, 5}, {1, 3, 2, 3}, {2, 1, 3, 4}};

static sinter_csr_arrays describe(const example *at, int base) {
    return (sinter_csr_arrays){sizeof(sinter_csr_arrays),
                               SINTER_F64,
                               SINTER_I32,
                               3,
                               3,
                               4,
                               at->offsets,
                               at->columns,
                               at->values,
                               base};
}

static void assert_refused_from(sinter_context *ctx, const example *bad, int base,
                                const char *words) {
    sinter_csr *matrix = NULL;
    sinter_csr_arrays arrays = describe(bad, base);
    REFUSED(sinter_csr_create(ctx, &arrays, &matrix), words);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
    placed copy = place_raw(ctx, SINTER_U8, dense(sizeof *bad), bad);
    arrays = describe(copy.view.data, base);
    REFUSED(sinter_csr_wrap(ctx, &arrays, &matrix), words);
    cr_assert_null(matrix);
    discard(&copy);
}

static void assert_refused_both_ways(sinter_context *ctx, const example *bad, const char *words) {
    assert_refused_from(ctx, bad, 0, words);
}

BACKEND_TEST(matrix, a_bad_index_names_its_row) {
    example bad = sound;
    bad.columns[2] = 3;
    assert_refused_both_ways(ctx, &bad,
                             "row 2 has column 3 (entry 2), but the matrix has 3 columns");
    bad.columns[1] = -1;
    assert_refused_both_ways(ctx, &bad, "row 0 has column -1");
    bad.offsets[2] = 1;
    assert_refused_both_ways(ctx, &bad, "row 1 runs from offset 2 to 1");
    bad.offsets[2] = INT32_MAX;
    assert_refused_both_ways(ctx, &bad, "row 1 runs from offset 2 to 2147483647");
    bad = sound;
    bad.offsets[3] = 3;
    assert_refused_both_ways(
        ctx, &bad, "row 2 runs from offset 2 to 3, but row_offsets must rise from 0 to the 4");
    bad.offsets[0] = 1;
    assert_refused_both_ways(ctx, &bad, "one-based");
}

#define CHANGED(change) (altered = arrays, altered.change, &altered)

VALIDATION_TEST(matrix, refuses_a_bad_description_or_bad_vectors) {
    const sinter_csr_arrays arrays = describe(&sound, 0);
    sinter_csr_arrays altered;
    sinter_csr *a, *wide;
    REFUSED(sinter_csr_create(ctx, NULL, &a), "host is NULL");
    REFUSED(sinter_csr_create(ctx, &arrays, NULL), "matrix is NULL");
    REFUSED(sinter_csr_create(ctx, CHANGED(size = 0), &a), "SINTER_CSR_ARRAYS_INIT");
    REFUSED(sinter_csr_create(ctx, CHANGED(dtype = SINTER_F16), &a), "dtype is F16");
    REFUSED(sinter_csr_create(ctx, CHANGED(index_dtype = SINTER_U32), &a), "index_dtype is U32");
    REFUSED(sinter_csr_create(ctx, CHANGED(rows = -1), &a), "each must be 0 to 2147483647");
    REFUSED(sinter_csr_create(ctx, CHANGED(entries = INT64_C(1) << 31), &a), "with I32 indices");
    REFUSED(sinter_csr_create(ctx, CHANGED(rows = 0), &a), "no rows but 4 entries");
    REFUSED(sinter_csr_create(ctx, CHANGED(index_base = 2), &a), "index_base is 2");
    OK(sinter_csr_create(ctx, &arrays, &a));
    OK(sinter_csr_create(ctx, CHANGED(cols = 4), &wide));

    placed x = place_doubles(ctx, 3, NULL), y = place_doubles(ctx, 4, NULL);
    placed single = place(ctx, SINTER_F32, dense(3), NULL);
    double result[2];
    REFUSED(sinter_csr_multiply(ctx, NULL, &x.view, &y.view), "a is NULL");
    REFUSED(sinter_csr_multiply(ctx, a, &x.view, &y.view),
            "y is [4] and the matrix is [3, 3], but y must be [3]");
    REFUSED(sinter_csr_multiply(ctx, a, &single.view, &x.view), "x is F32 but the matrix is F64");
    REFUSED(sinter_csr_multiply(ctx, a, &x.view, &x.view), "y is written, but overlaps x");
    REFUSED(sinter_csr_multiply_dot(ctx, wide, &y.view, &x.view, result), "a is [3, 4]");
    sinter_context *other = open_backend("cpu");
    REFUSED(sinter_csr_multiply(other, a, &x.view, &y.view), "a belongs to another context");
    sinter_context_destroy(other);
    OK(sinter_csr_multiply(ctx, wide, &y.view, &x.view));
}

BACKEND_TEST(matrix, a_wrapped_matrix_follows_the_callers_values) {
    placed copy = place_raw(ctx, SINTER_U8, dense(sizeof sound), &sound);
    example *there = copy.view.data;
    const sinter_csr_arrays arrays = describe(there, 0);
    placed x = place_doubles(ctx, 3, (double[]){1, 10, 100}), y = place_doubles(ctx, 3, NULL);
    const int64_t before = usage_of(ctx).bytes_in_use;
    sinter_csr *a;
    OK(sinter_csr_wrap(ctx, &arrays, &a));
    cr_assert_leq(usage_of(ctx).bytes_in_use - before, 32, "more than one task");
    sinter_tensor values = sinter_vector(there->values, SINTER_F64, 4);
    OK(sinter_scale(ctx, sinter_real(2), &values));
    OK(sinter_csr_multiply(ctx, a, &x.view, &y.view));
    double got[3];
    fetch_raw(&y, got);
    cr_assert(got[0] == 204 && got[1] == 0 && got[2] == 860);
    values.shape[0] = 3;
    REFUSED(sinter_csr_multiply(ctx, a, &x.view, &values), "overlaps the matrix's arrays");
}

BACKEND_TEST(matrix, one_based_faults_are_counted_from_one) {
    example bad = one_based;
    bad.columns[2] = 4;
    assert_refused_from(
        ctx, &bad, 1, "row 3 has column 4 (entry 3), but the matrix has 3 columns, counted from 1");
    bad.columns[0] = 0;
    assert_refused_from(ctx, &bad, 1, "row 1 has column 0");
    bad.columns[0] = INT32_MIN;
    assert_refused_from(ctx, &bad, 1, "row 1 has column -214748364");
    bad.offsets[3] = 4;
    assert_refused_from(
        ctx, &bad, 1,
        "row 3 runs from offset 3 to 4, but row_offsets must rise from 1 to one past the 4");
    assert_refused_from(ctx, &sound, 1, "look zero-based");
    assert_refused_from(ctx, &one_based, 0, "set index_base to 1");
}

static void assert_product(sinter_context *ctx, const sinter_csr *a, double factor) {
    placed x = place_doubles(ctx, 3, (double[]){1, 10, 100}), y = place_doubles(ctx, 3, NULL);
    double got[3];
    OK(sinter_csr_multiply(ctx, a, &x.view, &y.view));
    fetch_raw(&y, got);
    cr_assert(got[0] == 102 * factor && got[1] == 0 && got[2] == 430 * factor);
    discard(&x);
    discard(&y);
}

BACKEND_TEST(matrix, takes_one_based_arrays_and_leaves_them_alone) {
    placed copy = place_raw(ctx, SINTER_U8, dense(sizeof one_based), &one_based);
    example *there = copy.view.data, after;
    sinter_csr_arrays arrays = describe(there, 1);
    sinter_csr *wrapped, *copied;
    OK(sinter_csr_wrap(ctx, &arrays, &wrapped));
    fetch_raw(&copy, &after);
    cr_assert_arr_eq(&after, &one_based, sizeof after);
    sinter_tensor values = sinter_vector(there->values, SINTER_F64, 4);
    OK(sinter_scale(ctx, sinter_real(2), &values));
    discard(&copy);
    assert_product(ctx, wrapped, 2);

    arrays = describe(&one_based, 1);
    arrays.index_dtype = SINTER_I64;
    arrays.row_offsets = (int64_t[]){1, 3, 3, 5};
    arrays.columns = (int64_t[]){1, 3, 2, 3};
    OK(sinter_csr_create(ctx, &arrays, &copied));
    assert_product(ctx, copied, 1);
    OK(sinter_csr_update(ctx, copied, (double[]){6, 3, 9, 12}));
    assert_product(ctx, copied, 3);
    sinter_csr_destroy(wrapped);
    sinter_csr_destroy(copied);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}
