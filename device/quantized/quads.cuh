// Four neighbouring elements of a row, which move in one access where they can.
#ifndef SINTER_DEVICE_QUANTIZED_QUADS_CUH
#define SINTER_DEVICE_QUANTIZED_QUADS_CUH

#include "device/common/launchable.cuh"
#include "device/quantized/formulas/wide.h"
#include "device/quantized/launchers.h"
#include "reductions/counts.h"
#include "reductions/gpu/formats.cuh"

#include <type_traits>

namespace sinter {

constexpr int QUAD = 4;
constexpr unsigned WHOLE_QUAD = (1 << QUAD) - 1;

struct alignas(16) Quad {
    uint32_t at[QUAD];
};

// A bit for each element that lies in its row.
__device__ __forceinline__ unsigned quad_mask(int64_t first, int64_t columns) {
    const int64_t left = columns - first;
    const unsigned inside = left >= QUAD ? WHOLE_QUAD : left > 0 ? (1U << left) - 1 : 0;
    return first >= 0 ? inside : first > -QUAD ? inside >> -first << -first : 0;
}

template <int WIDTH>
__device__ __forceinline__ bool is_one_access(const char *first, int64_t step, unsigned mask) {
    return mask == WHOLE_QUAD && step == WIDTH && (uintptr_t)first % (QUAD * WIDTH) == 0;
}

// What the mask leaves out is 0.
template <int WIDTH>
__device__ __forceinline__ Quad load_quad(const char *first, int64_t step, unsigned mask) {
    Quad quad;
    if (!is_one_access<WIDTH>(first, step, mask)) {
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            quad.at[i] = mask >> i & 1 ? (uint32_t)load_bits(WIDTH, first + i * step, 0) : 0;
    } else if constexpr (WIDTH == 4) {
        const uint4 words = __ldcg(reinterpret_cast<const uint4 *>(first));
        quad = {words.x, words.y, words.z, words.w};
    } else if constexpr (WIDTH == 2) {
        const ushort4 halves = *reinterpret_cast<const ushort4 *>(first);
        quad = {halves.x, halves.y, halves.z, halves.w};
    } else {
        const uchar4 bytes = *reinterpret_cast<const uchar4 *>(first);
        quad = {bytes.x, bytes.y, bytes.z, bytes.w};
    }
    return quad;
}

// Through intrinsics, which also tell the compiler that this is global memory.
template <int WIDTH> __device__ __forceinline__ void store_whole_quad(char *first, Quad quad) {
    const auto &[x, y, z, w] = quad.at;
    if constexpr (WIDTH == 4)
        __stwb(reinterpret_cast<uint4 *>(first), make_uint4(x, y, z, w));
    else if constexpr (WIDTH == 2)
        __stwb(reinterpret_cast<uint2 *>(first),
               make_uint2(__byte_perm(x, y, 0x5410), __byte_perm(z, w, 0x5410)));
    else
        __stwb(reinterpret_cast<unsigned *>(first),
               __byte_perm(__byte_perm(x, y, 0x40), __byte_perm(z, w, 0x40), 0x5410));
}

template <int WIDTH>
__device__ __forceinline__ void store_quad(char *first, int64_t step, unsigned mask, Quad quad) {
    if (is_one_access<WIDTH>(first, step, mask))
        return store_whole_quad<WIDTH>(first, quad);
#pragma unroll 1
    for (; mask; mask >>= 1, first += step, quad = {quad.at[1], quad.at[2], quad.at[3], 0})
        if (mask & 1)
            store_bits(WIDTH, first, quad.at[0]);
}

// Calls `use` with the width of an element as a constant.
template <class Use> __device__ __forceinline__ void with_width(int width, Use use) {
    width == 1   ? use(std::integral_constant<int, 1>())
    : width == 2 ? use(std::integral_constant<int, 2>())
                 : use(std::integral_constant<int, 4>());
}

// The terms of a quad's columns.
struct QuadTerms {
    Quad of[COLUMN_TERMS];

    __device__ __forceinline__ void add_row(Quad &sums, const row_terms &row) const {
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            sums.at[i] += row_contribution(row, of[TERM_SUM].at[i], of[TERM_B_OFFSET].at[i]);
    }

    // For sums that have their row's contribution.
    template <int STAGE>
    __device__ __forceinline__ Quad results(const stage_plan &plan, Quad sums,
                                            uint32_t a_scale) const {
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            sums.at[i] = stage_result(STAGE, &plan.rule, sums.at[i] + of[TERM_CONSTANT].at[i],
                                      of[TERM_FACTOR].at[i], of[TERM_SECOND].at[i], a_scale);
        return sums;
    }

    // The same for DEQUANTIZE, as floats that round_reals has yet to finish.
    __device__ __forceinline__ Quad reals(Quad sums, uint32_t a_scale) const {
#pragma unroll
        for (int i = 0; i < QUAD; ++i)
            sums.at[i] =
                word_of_float(dequantized((float)(int32_t)(sums.at[i] + of[TERM_CONSTANT].at[i]),
                                          of[TERM_FACTOR].at[i], of[TERM_SECOND].at[i], a_scale));
        return sums;
    }
};

// These end DEQUANTIZE. Each decides once for all the quads, since few warps are there to hide a
// branch. The card's own NaN is the largest signed integer, so a minimum makes it the results' NaN.
template <int COUNT, class Change>
__device__ __forceinline__ void change_words(Quad (&quads)[COUNT], Change change) {
#pragma unroll
    for (int i = 0; i < COUNT * QUAD; ++i)
        quads[i / QUAD].at[i % QUAD] = change(quads[i / QUAD].at[i % QUAD]);
}

template <int COUNT>
__device__ __forceinline__ void clamp_reals(const stage_rule &rule, Quad (&quads)[COUNT]) {
    if (has_bounds(&rule))
        change_words(quads, [&](uint32_t word) {
            return word_of_float(within_bounds(&rule, float_of_word(word)));
        });
}

// An even word gets both halves of its pair.
template <int FORMAT, int FRACTION_BITS> __device__ __forceinline__ void round_pairs(Quad &quad) {
#pragma unroll
    for (int i = 0; i < QUAD; i += 2) {
        const float pair[] = {float_of_word(quad.at[i]), float_of_word(quad.at[i + 1])};
        quad.at[i] = __vmins2(Format<FORMAT>::narrow(pair), nan_bits(2, FRACTION_BITS) * 0x10001);
        quad.at[i + 1] = quad.at[i] >> 16;
    }
}

template <int COUNT>
__device__ __forceinline__ void round_to_halves(const stage_rule &rule, Quad (&quads)[COUNT]) {
    if (rule.dtype == SINTER_F16)
#pragma unroll
        for (Quad &quad : quads)
            round_pairs<SINTER_FORMAT_0F16, F16_FRACTION_BITS>(quad);
    else
#pragma unroll
        for (Quad &quad : quads)
            round_pairs<SINTER_FORMAT_0BF16, BF16_FRACTION_BITS>(quad);
}

template <int COUNT>
__device__ __forceinline__ void round_reals(const stage_rule &rule, Quad (&quads)[COUNT]) {
    clamp_reals(rule, quads);
    if (rule.dtype == SINTER_F32)
        change_words(
            quads, [](int32_t word) { return min(word, (int32_t)nan_bits(4, F32_FRACTION_BITS)); });
    else
        round_to_halves(rule, quads);
}

// The least number of bits, up to `most`, that count `count` things.
inline int bits_to_count(int64_t count, int most) {
    int bits = 0;
    while (bits < most && INT64_C(1) << bits < count)
        ++bits;
    return bits;
}

// As many tasks as one launch takes.
inline unsigned blocks_for(int64_t tasks) {
    return (unsigned)least_of(tasks, 1 << 20);
}

} // namespace sinter

#endif
