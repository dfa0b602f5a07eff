// How a product's sums leave the registers. The tensor cores give a thread pairs of columns all
// over its tile, so each warp first trades them, a piece at a time through a patch of shared
// memory, for quads in fixed columns. Then the columns' terms stay in registers, the stores fill
// whole sectors, and one short loop serves a tile of any size.
#ifndef SINTER_DEVICE_QUANTIZED_EPILOGUE_CUH
#define SINTER_DEVICE_QUANTIZED_EPILOGUE_CUH

#include "device/quantized/quads.cuh"

namespace sinter {

// Calls `use` with the plan's stage as a constant.
template <class Use> __device__ __forceinline__ void with_stage(const stage_plan &plan, Use use) {
#define STAGE_CASE(STAGE) \
    case STAGE:           \
        return use(std::integral_constant<int, STAGE>());
    switch (plan.rule.stage) { EACH_STAGE(STAGE_CASE) }
}

// Where a tile of c begins.
struct Corner {
    int batch, row, column;
};

// What one thread has loaded of a tile's terms, before the product: a column's, and a row's.
struct OwnTerms {
    column_terms column = {};
    row_terms row = {};
};

template <int ROWS, int COLUMNS> struct alignas(16) TileTerms {
    uint32_t columns[COLUMN_TERMS][COLUMNS];
    char *c[ROWS]; // NULL past the last row
    uint32_t a_offsets[ROWS], sums[ROWS], a_scales[ROWS];
    bool may_overflow[COLUMNS]; // with its bias

    // Columns go to the first threads and rows to the last, so that they load side by side. It
    // calls `before_loads` once it has the addresses.
    template <int THREADS, class Before>
    static __device__ __forceinline__ OwnTerms load(const stage_plan &plan, Corner corner,
                                                    int thread, Before before_loads) {
        static_assert(THREADS >= ROWS && THREADS >= COLUMNS);
        const int row = THREADS - 1 - thread, first_row = corner.batch * (int)plan.rows;
        const bool has_row = row < ROWS && row < (int)plan.rows - corner.row;
        // All rows of a batch share their column sums, so any will do for the column.
        const row_offsets at =
            row_locate(&plan.layout, first_row + (has_row ? corner.row + row : 0));
        before_loads();
        OwnTerms own;
        if (thread < COLUMNS && thread < (int)plan.columns - corner.column)
            own.column = column_load(&plan, at.of[STAGE_COL_SUMS], corner.column + thread);
        if (has_row)
            own.row = row_load(&plan, &at);
        return own;
    }

    template <int THREADS>
    __device__ __forceinline__ void share(const stage_plan &plan, const OwnTerms &own, int thread) {
        if (thread < COLUMNS) {
            const column_terms folded = column_fold(&plan, plan.rule.stage, own.column);
#pragma unroll
            for (int term = 0; term < COLUMN_TERMS; ++term)
                columns[term][thread] = folded.of[term];
            may_overflow[thread] = bias_may_overflow(&plan, own.column.of[TERM_CONSTANT]);
        }
        if (const int row = THREADS - 1 - thread; row < ROWS) {
            const row_terms folded = row_fold(&plan, own.row);
            c[row] = folded.c;
            a_offsets[row] = folded.a_offset;
            sums[row] = folded.sum;
            a_scales[row] = folded.a_scale;
        }
    }

    // For a whole warp.
    __device__ __forceinline__ bool any_may_overflow() const {
        const any_32_bits *const quads = reinterpret_cast<const any_32_bits *>(may_overflow);
        uint32_t any = 0;
#pragma unroll
        for (int first = 0; first < COLUMNS / QUAD; first += WARP)
            any |= quads[(first + threadIdx.x % WARP) % (COLUMNS / QUAD)];
        return __any_sync(WHOLE_WARP, any);
    }

    __device__ __forceinline__ QuadTerms quad_at(int column) const {
        QuadTerms terms;
#pragma unroll
        for (int term = 0; term < COLUMN_TERMS; ++term)
            terms.of[term] = reinterpret_cast<const Quad &>(columns[term][column]);
        return terms;
    }

    // The rest of `finish`, for the rare columns whose x may need 33 bits. The sums move through
    // one register, so that the loop stays rolled and short.
    template <int COUNT>
    __device__ __forceinline__ void finish_wide(const stage_plan &plan, Quad (&quads)[COUNT],
                                                Corner corner, int row, int spacing,
                                                int column) const {
#pragma unroll 1
        for (int e = 0; e < COUNT * QUAD; ++e) {
            const uint32_t sum = quads[0].at[0];
#pragma unroll
            for (int i = 1; i < COUNT * QUAD; ++i)
                quads[(i - 1) / QUAD].at[(i - 1) % QUAD] = quads[i / QUAD].at[i % QUAD];
            const int at = row + e / QUAD * spacing, own = column + e % QUAD;
            const int64_t n = (int64_t)corner.column + own;
            if (!c[at] || n >= plan.columns)
                continue;
            const int64_t x =
                unwrapped(&plan, sum + columns[TERM_CONSTANT][own], bias_load(&plan, n));
            store_bits(plan.of[STAGE_C].width, c[at] + n * plan.of[STAGE_C].step,
                       wide_result(plan.rule.stage, &plan.rule, x, columns[TERM_FACTOR][own],
                                   columns[TERM_SECOND][own], a_scales[at]));
        }
    }

    // Finishes COUNT quads that begin at (row, column) of the tile, in rows that are `spacing`
    // apart.
    template <int COUNT>
    __device__ __forceinline__ void finish(const stage_plan &plan, Quad (&quads)[COUNT],
                                           Corner corner, int row, int spacing, int column) const {
        if (plan.varies_by_row) {
            const QuadTerms terms = quad_at(column);
#pragma unroll
            for (int i = 0, at = row; i < COUNT; ++i, at += spacing)
                terms.add_row(quads[i], {nullptr, a_offsets[at], sums[at], 0});
        }
        if (__builtin_expect(*reinterpret_cast<const any_32_bits *>(may_overflow + column), 0))
            return finish_wide(plan, quads, corner, row, spacing, column);
        with_stage(plan, [&](auto stage) {
            const QuadTerms terms = quad_at(column);
#pragma unroll
            for (int i = 0, at = row; i < COUNT; ++i, at += spacing)
                if constexpr (stage.value == SINTER_STAGE_DEQUANTIZE)
                    quads[i] = terms.reals(quads[i], a_scales[at]);
                else
                    quads[i] = terms.results<stage.value>(plan, quads[i], a_scales[at]);
            if constexpr (stage.value == SINTER_STAGE_DEQUANTIZE)
                round_reals(plan.rule, quads);
        });
        const uint32_t first = (uint32_t)corner.column + column;
        const int64_t step = plan.of[STAGE_C].step;
        const bool are_whole = plan.c_takes_quads && first + QUAD <= (uint32_t)plan.columns &&
                               c[row + (COUNT - 1) * spacing];
        with_width(plan.of[STAGE_C].width, [&](auto width) {
            if (are_whole) {
#pragma unroll
                for (int i = 0, at = row; i < COUNT; ++i, at += spacing)
                    store_whole_quad<width.value>(c[at] + (int64_t)first * width.value, quads[i]);
            } else {
                const unsigned mask = quad_mask(first, plan.columns);
#pragma unroll
                for (int i = 0, at = row; i < COUNT; ++i, at += spacing)
                    store_quad<width.value>(c[at] + first * step, step, c[at] ? mask : 0, quads[i]);
            }
        });
    }
};

// A block is 16 x 64 sums of one warp, in the order of eight m16n8 fragments. A piece is half of
// it.
constexpr int BLOCK_ROWS = 16, BLOCK_COLUMNS = 64, BLOCK_SUMS = 32, PIECE_ROWS = 8;

constexpr int ROW_LANES = BLOCK_COLUMNS / QUAD, ROW_SPACING = WARP / ROW_LANES;
constexpr int BLOCK_QUADS = BLOCK_SUMS / QUAD;

struct alignas(16) Patch {
    uint32_t words[PIECE_ROWS][BLOCK_COLUMNS + 8]; // the padding spreads a store over the banks

    // Gives a lane one quad of columns in every other row of the block.
    __device__ __forceinline__ void trade(const uint32_t *sums, Quad (&quads)[BLOCK_QUADS]) {
        const int lane = threadIdx.x % WARP;
        const uint32_t to = __cvta_generic_to_shared(&words[lane / 4][lane % 4 * 2]);
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            __syncwarp();
#pragma unroll
            for (int j = 0; j < 8;
                 ++j) // in asm, or the compiler merges the blocks' stores by moves
                asm volatile("st.shared.v2.b32 [%0], {%1, %2};" ::"r"(to + j * 32),
                             "r"(sums[4 * j + 2 * half]), "r"(sums[4 * j + 2 * half + 1])
                             : "memory");
            __syncwarp();
#pragma unroll
            for (int i = 0; i < BLOCK_QUADS / 2; ++i)
                quads[half * BLOCK_QUADS / 2 + i] = reinterpret_cast<Quad &>(
                    words[i * ROW_SPACING + lane / ROW_LANES][lane % ROW_LANES * QUAD]);
        }
    }

    // Registers have no index at run time, so each block has its own code.
    template <int COUNT>
    __device__ __forceinline__ void trade_block(const uint32_t *sums, int block,
                                                Quad (&quads)[BLOCK_QUADS]) {
        if constexpr (COUNT == BLOCK_SUMS)
            trade(sums, quads);
        else if (block & (COUNT / BLOCK_SUMS / 2))
            trade_block<COUNT / 2>(sums + COUNT / 2, block, quads);
        else
            trade_block<COUNT / 2>(sums, block, quads);
    }
};

// A warp's blocks begin at (top, left) of the tile. They lie in rows of WIDTH columns, PITCH apart.
template <int WIDTH, int PITCH, class Terms, int COUNT>
__device__ __forceinline__ void finish_blocks(const stage_plan &plan, const Terms &terms,
                                              Patch &patch, const uint32_t (&sums)[COUNT],
                                              Corner corner, int top, int left) {
    constexpr unsigned ACROSS = WIDTH / BLOCK_COLUMNS;
    const int own_row = threadIdx.x % WARP / ROW_LANES, own_column = threadIdx.x % ROW_LANES * QUAD;
    const int rows = (int)plan.rows - corner.row, columns = (int)plan.columns - corner.column;
#pragma unroll 1
    for (unsigned block = 0; block < COUNT / BLOCK_SUMS; ++block) {
        const int row = top + block / ACROSS * PITCH,
                  column = left + block % ACROSS * BLOCK_COLUMNS;
        if (row >= rows || column >= columns)
            continue;
        Quad quads[BLOCK_QUADS];
        patch.trade_block<COUNT>(sums, block, quads);
        terms.finish(plan, quads, corner, row + own_row, ROW_SPACING, column + own_column);
    }
}

} // namespace sinter

#endif
