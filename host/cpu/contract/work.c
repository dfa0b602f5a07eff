#include "host/cpu/contract/work.h"

#include "host/core/float_formats.h"

SINTER_INLINE char *element_at(element_run run, int64_t i) {
    return run.base + (run.offsets ? run.offsets[i] : i * run.step);
}

/* The unrolled loops make the type a constant. */
void gather_part(element_run from, int64_t part, bool negates, char *to, int64_t spacing) {
    SINTER_UNROLL
    for (int type = SINTER_F16; type <= SINTER_C128; ++type) {
        if (type != SINTER_F16 + (int)from.type)
            continue;
        for (int64_t i = 0; i < from.count; ++i) {
            const double value =
                part > 0 && type < SINTER_C64 ? 0 : load_part(type, element_at(from, i), part);
            if (part_bytes_of(type) == 8)
                ((double *)to)[i * spacing] = negates ? -value : value;
            else
                ((float *)to)[i * spacing] = negates ? -(float)value : (float)value;
        }
    }
}

SINTER_INLINE void store_typed(int type, const contract_work *work, element_run c, const char *sums,
                               int64_t spacing, int64_t part_spacing) {
    const int sum_type = part_bytes_of(type) == 8 ? SINTER_F64 : SINTER_F32;
    const sinter_c128 alpha = work->alpha, beta = work->beta;
    const bool reads = beta.re != 0 || beta.im != 0;
    for (int64_t i = 0; i < c.count; ++i) {
        char *element = element_at(c, i);
        const double re = load_part(sum_type, sums, i * spacing),
                     old = reads ? load_part(type, element, 0) : 0;
        double parts[2] = {alpha.re * re + beta.re * old, 0};
        if (type >= SINTER_C64) {
            const double im = load_part(sum_type, sums, i * spacing + part_spacing),
                         old_im = reads ? load_part(type, element, 1) : 0;
            parts[0] -= alpha.im * im + beta.im * old_im;
            parts[1] = alpha.re * im + alpha.im * re + (beta.re * old_im + beta.im * old);
        }
        for (int part = 0; part <= (type >= SINTER_C64); ++part)
            store_part(type, element, part, parts[part]);
    }
}

void store_sums(const contract_work *work, element_run c, const char *sums, int64_t spacing,
                int64_t part_spacing) {
    if (run_is_plain(work, c) && spacing == 1) {
        work->loops->update(c.count, work->alpha.re, sums, work->beta.re, c.base);
        return;
    }
    SINTER_UNROLL
    for (int type = SINTER_F16; type <= SINTER_C128; ++type)
        if (type == SINTER_F16 + (int)c.type)
            store_typed(type, work, c, sums, spacing, part_spacing);
}

void store_partial_sums(const contract_work *work, int64_t split_and_batch, int64_t n, int64_t m,
                        int64_t count, const char *sums, int64_t spacing, int64_t part_spacing) {
    const plan_group *groups = work->plan->groups;
    const int64_t first = (split_and_batch * groups[GROUP_N].count + n) * groups[GROUP_M].count + m,
                  size = work->real_bytes;
    for (int64_t i = 0; i < count; ++i)
        for (int64_t part = 0; part < work->parts; ++part)
            memcpy((char *)work->plan->partials + ((first + i) * work->parts + part) * size,
                   sums + (i * spacing + part * part_spacing) * size, (size_t)size);
}
