// What the three product kernels share, apart from their epilogue.
#ifndef SINTER_DEVICE_QUANTIZED_PRODUCTS_CUH
#define SINTER_DEVICE_QUANTIZED_PRODUCTS_CUH

#include "device/common/formulas/divisor.h"
#include "device/common/tile_order.cuh"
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

constexpr int CHUNK = sizeof(Quad);

// Starts to copy a chunk to shared memory. Only the first `bytes` are read, and zeros follow them.
__device__ __forceinline__ void fetch_chunk(uint32_t to, const char *from, int bytes) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(bytes)
                 : "memory");
}

// Four matrices of 8 lines by one chunk. Each lane names one line of one of them.
__device__ __forceinline__ Quad load_fragments(uint32_t chunk) {
    Quad words;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.at[0]), "=r"(words.at[1]), "=r"(words.at[2]), "=r"(words.at[3])
                 : "r"(chunk)
                 : "memory");
    return words;
}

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

// A product's tiles of some size, in the order in which they are dealt.
struct Tiling {
    TileOrder order;
    uint32_t tasks;

    Tiling(const stage_plan &plan, int rows, int columns)
        : order(divide_up(plan.rows, rows), divide_up(plan.columns, columns), 2048 / rows),
          tasks(uint32_t(plan.batches * order.tiles.value)) {}

    __device__ __forceinline__ Corner corner(uint32_t task, int rows, int columns) const {
        const TilePlace place = order.place(task);
        return {(int)place.batch, (int)place.row * rows, (int)place.column * columns};
    }
};

} // namespace sinter

#endif
