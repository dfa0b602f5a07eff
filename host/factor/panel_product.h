/* c -= l u, for a tile of columns. panel.c includes this once for each instruction set, with NAME,
   TARGET, LANES, COLUMNS and LESS_PRODUCT(a, b, c), which is c - a b with one rounding. Every
   element takes its terms in order, so all give the same bits. */

typedef double NAME(vector)
    __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));

/* `height` vectors of rows, in COLUMNS columns. */
TARGET SINTER_INLINE void NAME(block)(tile_product job, int64_t row, int column, int height) {
    NAME(vector) sums[COLUMNS][3];
    SINTER_UNROLL
    for (int j = 0; j < COLUMNS; ++j)
        for (int v = 0; v < height; ++v)
            sums[j][v] = ((const NAME(vector) *)(job.c + (column + j) * job.pitch + row))[v];
    for (int k = 0; k < job.depth; ++k) {
        const NAME(vector) *l = (const NAME(vector) *)(job.l + k * job.pitch + row);
        SINTER_UNROLL
        for (int j = 0; j < COLUMNS; ++j)
            for (int v = 0; v < height; ++v)
                sums[j][v] =
                    LESS_PRODUCT(l[v], job.u[k][column + j] - (NAME(vector)){0}, sums[j][v]);
    }
    SINTER_UNROLL
    for (int j = 0; j < COLUMNS; ++j)
        for (int v = 0; v < height; ++v)
            ((NAME(vector) *)(job.c + (column + j) * job.pitch + row))[v] = sums[j][v];
}

TARGET static void NAME(product)(tile_product job) {
    int64_t row = 0;
    for (; row + 2 * LANES < job.rows; row += 3 * LANES)
        for (int column = 0; column < FRONT_TILE; column += COLUMNS)
            NAME(block)(job, row, column, 3);
    for (; row < job.rows; row += LANES)
        for (int column = 0; column < FRONT_TILE; column += COLUMNS)
            NAME(block)(job, row, column, 1);
}

#undef NAME
#undef TARGET
#undef LANES
#undef COLUMNS
#undef LESS_PRODUCT
