/* The product of a few rows of a with one panel of b, for each SIMD level. */
#ifndef HOST_CPU_QUANTIZED_PANELS_H
#define HOST_CPU_QUANTIZED_PANELS_H

#include "host/cpu/quantized/finish.h"

enum {
    SLAB_DEPTH = 512, /* so much of a panel is 32 KiB, and stays in the L1 cache */
    GROUP_BYTES = PANEL_COLUMNS * PANEL_GROUP,
};

/* VNNI takes bytes. The others take 16-bit numbers, each group's in the order 0, 2, 1, 3. */
typedef union slab_row {
    uint8_t bytes[SLAB_DEPTH];
    int16_t halves[SLAB_DEPTH];
    char spacing[2 * SLAB_DEPTH + 64]; /* keeps the rows out of each other's cache sets */
} slab_row;

typedef struct panel_product {
    const slab_row *a;
    const char *b;
    uint32_t (*sums)[STRETCH_COLUMNS];
    int64_t column; /* of the sums */
    int64_t rows, groups;
    /* Where each row of the tile begins in c, if the product is to prefetch its part of that. */
    const char *const *results;
    int result_bytes;
    bool adds, b_is_signed;
} panel_product;

typedef struct panel_loops {
    /* Fills whole groups. */
    void (*pack_row)(const qgemm_plan *plan, const char *from, int64_t depth, slab_row *to);
    void (*multiply)(const panel_product *product);
    /* If so, pack_row moves an a with b's sign to the other one, by adding or taking 128. */
    bool needs_unlike_signs;
} panel_loops;

const panel_loops *panel_loops_for(sinter_simd level);

/* `depth` bytes of up to a panel's columns, which begin at `from`, as whole groups. */
void panel_pack(const byte_matrix *b, const char *from, int64_t columns, int64_t depth, char *to);

#endif
