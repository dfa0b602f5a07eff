/* The text of simd.h's loops. simd.c includes it once for each Real, with these defined:
     NAME(name)   a name of this instance's own
     TARGET       the attribute that turns its instructions on
     BYTES        in a vector
     VECTORS      in a panel's column; the sums must fit in the registers
     FMA(a, b, c) a b + c, on vectors */
#define Vector NAME(vector)
#define LANES (BYTES / (int)sizeof(Real))
#define AT(pointer, index) (*(Vector *)((Real *)(pointer) + (index)))
#define SPREAD(value) ((Real)(value) - (Vector){0}) /* unlike adding 0, this changes nothing */

typedef Real Vector __attribute__((vector_size(BYTES), aligned(sizeof(Real)), may_alias));

TARGET static void NAME(multiply)(const panel_product *p) {
    Vector sums[CPU_PANEL_COLUMNS][VECTORS];
    const Real *b[CPU_PANEL_COLUMNS];
    SINTER_UNROLL
    for (int j = 0; j < CPU_PANEL_COLUMNS; ++j) {
        b[j] = (const Real *)p->b[j];
        SINTER_UNROLL
        for (int v = 0; v < VECTORS; ++v) {
            sums[j][v] = p->earlier ? AT(p->earlier, (j * VECTORS + v) * LANES) : (Vector){0};
            if (v * BYTES % 64 == 0)
                __builtin_prefetch(p->to[j] + v * BYTES, 1);
        }
    }
    const Real *a = (const Real *)p->a;
    for (int64_t k = 0; k < p->depth; ++k, a += VECTORS * LANES) {
        SINTER_UNROLL
        for (int j = 0; j < CPU_PANEL_COLUMNS; ++j) {
            SINTER_UNROLL
            for (int v = 0; v < VECTORS; ++v)
                sums[j][v] = FMA(AT(a, v * LANES), SPREAD(b[j][k]), sums[j][v]);
        }
    }
    const Vector alpha = SPREAD(p->alpha), beta = SPREAD(p->beta);
    const bool reads = p->beta != 0;
    SINTER_UNROLL
    for (int j = 0; j < CPU_PANEL_COLUMNS; ++j) {
        char *to = p->to[j];
        SINTER_UNROLL
        for (int v = 0; v < VECTORS; ++v)
            AT(to, v * LANES) =
                reads ? alpha * sums[j][v] + beta * AT(to, v * LANES) : alpha * sums[j][v];
    }
}

TARGET SINTER_INLINE Real NAME(total)(Vector sum) {
    typedef Real narrow __attribute__((vector_size(16)));
    union {
        Vector whole;
        narrow parts[BYTES / 16];
    } split = {sum};
    narrow total = split.parts[0];
    SINTER_UNROLL
    for (int part = 1; part < BYTES / 16; ++part)
        total += split.parts[part];
    const int last = 16 / sizeof(Real) - 1;
    return last == 1 ? total[0] + total[1]
                     : (total[0] + total[1]) + (total[last - 1] + total[last]);
}

TARGET static void NAME(dots)(int64_t rows, int64_t length, const char *x, int64_t x_step,
                              const char *y, int64_t y_step, double sign, char *sums) {
    for (int64_t r = 0; r < rows; ++r) {
        const Real *left = (const Real *)(x + r * x_step), *right = (const Real *)(y + r * y_step);
        Vector parts[4] = {{0}};
        int64_t i = 0;
        for (; i + 4 * LANES <= length; i += 4 * LANES) {
            SINTER_UNROLL
            for (int v = 0; v < 4; ++v)
                parts[v] = FMA(AT(left, i + v * LANES), AT(right, i + v * LANES), parts[v]);
        }
        for (; i + LANES <= length; i += LANES)
            parts[0] = FMA(AT(left, i), AT(right, i), parts[0]);
        Real total = NAME(total)((parts[0] + parts[1]) + (parts[2] + parts[3]));
        for (; i < length; ++i)
            total += left[i] * right[i];
        ((Real *)sums)[r] += (Real)sign * total;
    }
}

TARGET static void NAME(axpys)(int64_t length, const char *const x[AXPY_STEPS], int columns,
                               const char *factors, int64_t factor_step, double sign, char *sums,
                               int64_t sum_step) {
    const Real *x0 = (const Real *)x[0], *x1 = (const Real *)x[1], *x2 = (const Real *)x[2],
               *x3 = (const Real *)x[3];
    for (int j = 0; j < columns; ++j) {
        const Real *given = (const Real *)(factors + j * factor_step);
        const Real f0 = (Real)sign * given[0], f1 = (Real)sign * given[1],
                   f2 = (Real)sign * given[2], f3 = (Real)sign * given[3];
        Real *to = (Real *)(sums + j * sum_step);
        int64_t i = 0;
        for (; i + LANES <= length; i += LANES)
            AT(to, i) = FMA(AT(x3, i), SPREAD(f3),
                            FMA(AT(x2, i), SPREAD(f2),
                                FMA(AT(x1, i), SPREAD(f1), FMA(AT(x0, i), SPREAD(f0), AT(to, i)))));
        for (; i < length; ++i)
            to[i] += x0[i] * f0 + x1[i] * f1 + x2[i] * f2 + x3[i] * f3;
    }
}

TARGET static void NAME(products)(int64_t length, const char *x, const char *y, double sign,
                                  char *sums) {
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        AT(sums, i) = FMA(SPREAD(sign) * AT(x, i), AT(y, i), AT(sums, i));
    for (; i < length; ++i)
        ((Real *)sums)[i] += (Real)sign * ((const Real *)x)[i] * ((const Real *)y)[i];
}

TARGET static void NAME(update)(int64_t length, double alpha, const char *x, double beta,
                                char *to) {
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        AT(to, i) = beta != 0 ? SPREAD(alpha) * AT(x, i) + SPREAD(beta) * AT(to, i)
                              : SPREAD(alpha) * AT(x, i);
    for (Real *out = (Real *)to; i < length; ++i)
        out[i] = beta != 0 ? (Real)alpha * ((const Real *)x)[i] + (Real)beta * out[i]
                           : (Real)alpha * ((const Real *)x)[i];
}

static const simd_loops NAME(loops) = {VECTORS * LANES, NAME(multiply), NAME(dots),
                                       NAME(axpys),     NAME(products), NAME(update)};

#undef Real
#undef NAME
#undef FMA
