// What the three product kernels share, apart from their epilogue.
#ifndef SINTER_DEVICE_QUANTIZED_PRODUCTS_CUH
#define SINTER_DEVICE_QUANTIZED_PRODUCTS_CUH

#include "device/quantized/epilogue.cuh"

namespace sinter {

__device__ __forceinline__ const char *line_of(const byte_matrix &matrix, int batch, int64_t line) {
    return matrix.data + batch * matrix.batch_stride + line * matrix.line_stride;
}

// Calls `use` with the signedness of a and of b as constants.
template <class Use> __device__ __forceinline__ void with_signs(const qgemm_plan &plan, Use use) {
    if (plan.a.is_signed)
        plan.b.is_signed ? use(std::true_type(), std::true_type())
                         : use(std::true_type(), std::false_type());
    else
        plan.b.is_signed ? use(std::false_type(), std::true_type())
                         : use(std::false_type(), std::false_type());
}

// For the text of an instruction.
template <bool IS_SIGNED> struct ByteType {
    static constexpr char name[] = {IS_SIGNED ? 's' : 'u', '8', 0};
};

// sums += a b, for 16 x 32 of a and 32 x 8 of b.
template <bool A_IS_SIGNED, bool B_IS_SIGNED>
__device__ __forceinline__ void multiply_fragments(uint32_t *sums, Quad a, uint32_t b0,
                                                   uint32_t b1) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.%10.%11.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b0), "r"(b1),
          "C"(ByteType<A_IS_SIGNED>::name), "C"(ByteType<B_IS_SIGNED>::name));
}

// Tiles are dealt in bands of rows, down each column of a band, so that those that run at the same
// time share their lines in the L2 cache.
struct TileOrder {
    uint32_t row_tiles, column_tiles, band;
    int64_t tasks;

    TileOrder(const stage_plan &plan, int rows, int columns)
        : row_tiles((uint32_t)divide_up(plan.rows, rows)),
          column_tiles((uint32_t)divide_up(plan.columns, columns)), band(2048 / rows),
          tasks(plan.batches * row_tiles * column_tiles) {}

    __device__ __forceinline__ Corner corner(uint32_t task, int rows, int columns) const {
        const uint32_t batch = task / (row_tiles * column_tiles);
        task -= batch * row_tiles * column_tiles;
        const uint32_t first = task / (band * column_tiles) * band;
        const uint32_t height = min(band, row_tiles - first);
        task -= first * column_tiles;
        return {(int)batch, (int)(first + task % height) * rows, (int)(task / height) * columns};
    }
};

} // namespace sinter

#endif
