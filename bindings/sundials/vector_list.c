#include "bindings/sundials/vector_list.h"

/* A list goes to Sinter's block calls in batches, so that nothing is allocated. */
enum { BATCH = 32 };

typedef struct batch {
    int count;
    sinter_tensor views[BATCH];
    double numbers[BATCH];
} batch;

static N_Vector item(vector_list list, int i) {
    return list.rows ? list.rows[i][list.column] : list.array[i];
}

static int batch_size(int first, int count) {
    return count - first < BATCH ? count - first : BATCH;
}

/* `numbers` may be NULL. */
static void fill_batch(family *kin, int first, int count, vector_list list,
                       const sunrealtype *numbers, batch *part) {
    part->count = batch_size(first, count);
    for (int i = 0; i < part->count; ++i) {
        part->views[i] = *operand(kin, item(list, first + i));
        part->numbers[i] = numbers ? numbers[first + i] : 0;
    }
}

sinter_status check_count(const char *name, int count) {
    return count >= 1 ? SINTER_OK : REFUSE("%s is %d, but must be at least 1", name, count);
}

sinter_status combine(family *kin, int count, const sunrealtype *c, vector_list x, N_Vector z) {
    TRY(check_count("the number of terms", count));
    if (count == 1)
        return scale(kin, c[0], item(x, 0), z);
    for (int i = 2; i < count; ++i)
        if (item(x, i) == z)
            return REFUSE("the output is term %d, but may only be the first", i);
    const bool holds_first_term = count > 2 && item(x, 0) == z && c[0] == 1;
    if (!holds_first_term)
        TRY(linear_sum(kin, c[0], item(x, 0), c[1], item(x, 1), z));
    batch part;
    for (int first = holds_first_term ? 1 : 2; first < count; first += BATCH) {
        fill_batch(kin, first, count, x, c, &part);
        TRY(sinter_block_axpy(kin->ctx, part.count, 1, sinter_real(1), part.numbers, part.views,
                              operand(kin, z)));
    }
    return SINTER_OK;
}

sinter_status add_to_each(family *kin, int count, const sunrealtype *a, N_Vector x, vector_list y,
                          vector_list z) {
    TRY(check_count("the number of sums", count));
    bool is_in_place = true;
    for (int i = 0; i < count; ++i)
        is_in_place &= item(y, i) == item(z, i);
    if (!is_in_place) {
        for (int i = 0; i < count; ++i)
            TRY(linear_sum(kin, a[i], x, 1, item(y, i), item(z, i)));
        return SINTER_OK;
    }
    batch part;
    for (int first = 0; first < count; first += BATCH) {
        fill_batch(kin, first, count, z, a, &part);
        TRY(sinter_block_axpy(kin->ctx, 1, part.count, sinter_real(1), part.numbers,
                              operand(kin, x), part.views));
    }
    return SINTER_OK;
}

sinter_status dot_with_each(family *kin, int count, N_Vector x, vector_list y, sunrealtype *dots) {
    TRY(check_count("nvec", count));
    batch part;
    for (int first = 0; first < count; first += BATCH) {
        fill_batch(kin, first, count, y, NULL, &part);
        TRY(sinter_block_dot(kin->ctx, part.count, 1, part.views, awaited_operand(kin, x),
                             part.numbers));
        for (int i = 0; i < part.count; ++i)
            dots[first + i] = (sunrealtype)part.numbers[i];
    }
    return SINTER_OK;
}

sinter_status sum_each(family *kin, int count, sunrealtype *sums) {
    TRY(check_count("nvec", count));
    for (int first = 0; first < count; first += BATCH) {
        const int size = batch_size(first, count);
        double totals[BATCH];
        for (int i = 0; i < size; ++i)
            totals[i] = sums[first + i];
        TRY(sinter_sum_over_ranks(kin->ctx, size, totals));
        for (int i = 0; i < size; ++i)
            sums[first + i] = (sunrealtype)totals[i];
    }
    return SINTER_OK;
}
