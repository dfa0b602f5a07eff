// The transpose of matrices at any alignment, which may convert too. Both sides move in aligned
// words. A lane reads one word from each of a few rows, a band, and turns them into one word for
// each of a few columns. The words wait in shared memory, until a warp writes each column.
#include "device/slice/items.cuh"

namespace sinter {
namespace {

constexpr int WARPS = COPY_THREADS / WARP;

template <class T> using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// Makes a word for each column out of a word for each row.
template <class From, class To, int ROWS, int COLUMNS>
__device__ __forceinline__ void turn(const Word<From> (&rows)[ROWS], Word<To> (&columns)[COLUMNS]) {
    if constexpr (sizeof(To) == 1) { // the compiler would take the bytes apart
#pragma unroll
        for (int j = 0; j < COLUMNS; ++j) {
            const int pairs = j < 2 ? 0x5140 : 0x7362;
            columns[j] = __byte_perm(__byte_perm(rows[0], rows[1], pairs),
                                     __byte_perm(rows[2], rows[3], pairs), j % 2 ? 0x7632 : 0x5410);
        }
    } else {
        From numbers[ROWS][COLUMNS];
        To turned[COLUMNS][ROWS];
        memcpy(numbers, rows, sizeof numbers);
#pragma unroll
        for (int e = 0; e < ROWS * COLUMNS; ++e)
            turned[e / ROWS][e % ROWS] = copied<To>(numbers[e % ROWS][e / ROWS]);
        memcpy(columns, turned, sizeof turned);
    }
}

// Where a tile lies.
struct Place {
    const char *from; // its first column, in the matrix's first row
    char *to;         // its first row, in the matrix's first column
    int top, left;
};

template <class From, class To> struct Tile {
    // A word of the source is so many columns wide, and one of the destination so many rows tall.
    static constexpr int WIDE = sizeof(Word<From>) / sizeof(From);
    static constexpr int TALL = sizeof(Word<To>) / sizeof(To);
    static constexpr int COLUMNS = COPY_TILE_SIDE(sizeof(From)), ROWS = COPY_TILE_SIDE(sizeof(To));
    static constexpr int READS = COLUMNS / WIDE / WARP, WRITES = ROWS / TALL / WARP;
    // Each warp has one band above the tile. Together they cover a sector.
    static constexpr int BANDS = WARPS + ROWS / TALL;
    static_assert(WARPS * sizeof(Word<To>) >= COPY_SECTOR);

    using Band = Word<From>[READS][TALL];

    const char *sources[BANDS * TALL];
    // The columns are in the order of the lanes that read them, and have an odd length. Both spread
    // them over the banks.
    char *targets[COLUMNS]; // NULL for one that the tile lacks
    Word<To> words[COLUMNS][BANDS + 1];

    static __device__ __forceinline__ const char *word_with(const char *number) {
        return WIDE > 1 ? number - (uintptr_t)number % sizeof(Word<From>) : number;
    }

    // Rows that the matrix lacks repeat the nearest one. Returns whether a word of this thread's
    // rows reaches out of the source.
    __device__ __forceinline__ bool locate(const copy_plan &plan, Place place, int width) {
        bool reaches_out = false;
        if (const int r = threadIdx.x; r < BANDS * TALL) {
            const int row = min(max(place.top - WARPS * TALL + r, 0), (int)plan.along.count - 1);
            const char *source = place.from + copy_locate(&plan, plan.along, row).from;
            sources[r] = source;
            reaches_out =
                word_with(source) < plan.low ||
                word_with(source + (width - 1) * sizeof(From)) + sizeof(Word<From>) > plan.high;
        }
        if (const int slot = COPY_THREADS - 1 - threadIdx.x; slot < COLUMNS) {
            const int column = WIDE > 1 ? slot % WARP * WIDE + slot / WARP : slot;
            targets[slot] = column < width
                                ? place.to + copy_locate(&plan, plan.across, place.left + column).to
                                : nullptr;
        }
        return reaches_out;
    }

    // Lanes past the tile's `width` repeat its last word.
    template <class Load>
    __device__ __forceinline__ void read_band(int band, int width, Band &in, Load load) const {
#pragma unroll
        for (int read = 0; read < READS; ++read) {
            const int column = min((read * WARP + (int)(threadIdx.x % WARP)) * WIDE, width - 1);
#pragma unroll
            for (int i = 0; i < TALL; ++i)
                in[read][i] = load(word_with(sources[band * TALL + i] + column * sizeof(From)));
        }
    }

    __device__ __forceinline__ void keep_band(int band, Band &in) {
#pragma unroll
        for (int read = 0; read < READS; ++read) {
            if constexpr (WIDE > 1) // a row may begin within a word
#pragma unroll
                for (int i = 0; i < TALL; ++i)
                    in[read][i] =
                        __funnelshift_r(in[read][i], __shfl_down_sync(WHOLE_WARP, in[read][i], 1),
                                        8 * (uintptr_t)sources[band * TALL + i]);
            Word<To> turned[WIDE];
            turn<From, To>(in[read], turned);
#pragma unroll
            for (int j = 0; j < WIDE; ++j)
                words[(read * WIDE + j) * WARP + threadIdx.x % WARP][band] = turned[j];
        }
    }

    // With all of a thread's loads in flight at once.
    __device__ __forceinline__ void read(const copy_plan &plan, int warp, int width) {
        const bool reads_above = warp >= WARPS - plan.rows_above / TALL;
        Band bands[BANDS / WARPS];
#pragma unroll
        for (int i = 0; i < BANDS / WARPS; ++i)
            if (i > 0 || reads_above)
                read_band(i * WARPS + warp, width, bands[i], [](const char *word) {
                    return __ldca(reinterpret_cast<const Word<From> *>(word));
                });
#pragma unroll
        for (int i = 0; i < BANDS / WARPS; ++i)
            if (i > 0 || reads_above)
                keep_band(i * WARPS + warp, bands[i]);
    }

    __device__ __forceinline__ void read_by_bytes(const copy_plan &plan, int warp, int width) {
#pragma unroll 1
        for (int band = warp; band < BANDS; band += WARPS) {
            Band in;
            read_band(band, width, in, [&](const char *first) {
                uint32_t word = 0;
#pragma unroll
                for (int b = 0; b < 4; ++b)
                    if (first + b >= plan.low && first + b < plan.high)
                        word |= (uint32_t)(uint8_t)first[b] << 8 * b;
                return word;
            });
            keep_band(band, in);
        }
    }

    // The column moves up to the start of its sector. Unless the tile IS_INSIDE the matrix, some of
    // its rows do not exist.
    template <bool IS_INSIDE>
    __device__ __forceinline__ void write_column(const copy_plan &plan, int slot, int top) const {
        constexpr int WORD = sizeof(Word<To>);
        char *const target = targets[slot];
        const int first = threadIdx.x % WARP * WORD - (uintptr_t)target % COPY_SECTOR;
        const Word<To> *own = words[slot] + (WARPS * WORD + first) / (unsigned)WORD;
        Word<To> out[WRITES];
#pragma unroll
        for (int write = 0; write < WRITES; ++write, own += WARP)
            out[write] = TALL > 1 ? __funnelshift_r(own[0], own[1], 8 * first) : own[0];
#pragma unroll
        for (int write = 0; write < WRITES && target; ++write) {
            Word<To> *const to = reinterpret_cast<Word<To> *>(target + first) + write * WARP;
            const int row = top + first / (int)sizeof(To) + write * WARP * TALL;
            const auto has = [&](int i) { return (uint32_t)(row + i) < plan.along.count; };
            if (IS_INSIDE || (has(0) && has(TALL - 1))) {
                __stwb(to, out[write]);
            } else if constexpr (TALL > 1) {
                using Bits = std::conditional_t<sizeof(To) == 1, uint8_t, uint16_t>;
#pragma unroll
                for (int i = 0; i < TALL; ++i)
                    if (has(i))
                        reinterpret_cast<Bits *>(to)[i] = Bits(out[write] >> 8 * sizeof(To) * i);
            }
        }
    }

    __device__ __forceinline__ void write(const copy_plan &plan, int warp, int top) const {
        if (top >= plan.rows_above && top + ROWS <= plan.along.count) {
#pragma unroll 4
            for (int slot = 0; slot < COLUMNS; slot += WARPS)
                write_column<true>(plan, slot + warp, top);
        } else {
#pragma unroll 1
            for (int slot = warp; slot < COLUMNS; slot += WARPS)
                write_column<false>(plan, slot, top);
        }
    }
};

template <class From, class To>
__global__ void __launch_bounds__(COPY_THREADS, sizeof(From) < 8 && sizeof(To) < 8 ? 6 : 4)
    transposing_kernel(const __grid_constant__ copy_plan plan) {
    using T = Tile<From, To>;
    __shared__ T tile;
    const uint32_t strip = quotient(blockIdx.x, plan.row_tiles);
    const uint32_t matrix = quotient(strip, plan.column_tiles);
    const int top = (blockIdx.x - strip * plan.row_tiles.value) * T::ROWS;
    const int left = (strip - matrix * plan.column_tiles.value) * plan.tile_columns;
    const int width = min(plan.tile_columns, (int)plan.across.count - left);
    const copy_offsets at = copy_locate(&plan, plan.tiles, matrix);
    const Place place = {plan.from + at.from + left * sizeof(From),
                         plan.to + at.to + top * sizeof(To), top, left};
    const bool reaches_out = __syncthreads_or(tile.locate(plan, place, width) && T::WIDE > 1);
    const int warp = threadIdx.x / WARP;
    await_previous_kernel();
    if (T::WIDE > 1 && reaches_out)
        tile.read_by_bytes(plan, warp, width);
    else
        tile.read(plan, warp, width);
    __syncthreads();
    tile.write(plan, warp, top);
}

#define MOVER(T) launchable<transposing_kernel<T, T>>
const gpu_kernel *const movers[] = {MOVER(uint8_t), MOVER(uint16_t), MOVER(uint32_t),
                                    MOVER(uint64_t)};

#define CONVERTER(From, To) launchable<transposing_kernel<From, To>>
const gpu_kernel *const converters[] = {EACH_CONVERSION(CONVERTER)};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_transposing(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue,
                      plan->from_type == plan->to_type ? movers[unit_index(plan)]
                                                       : converters[conversion_index(plan)],
                      plan->tiles.count * plan->column_tiles.value * plan->row_tiles.value,
                      COPY_THREADS, 0, arguments);
}
