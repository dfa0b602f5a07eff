// The copy from integers to a floating type, and from real numbers to complex ones. It moves items
// as direct.cu does. Only its loads depend on the source's type, so they choose that at run time,
// which saves a kernel for each pair of types.
#include "device/slice/items.cuh"

namespace sinter {
namespace {

// What holds a number between its load and its store.
template <class Part> using Held = std::conditional_t<std::is_same_v<Part, double>, double, float>;

// The integer itself if a float holds it, and otherwise the odd one of its two neighbours. That is
// never a tie of a 16-bit type, so rounding it again gives what rounding once would.
template <class Integer> __device__ __forceinline__ float rounded_to_odd(Integer value) {
    constexpr bool IS_SIGNED = std::is_signed_v<Integer>;
    float below, above;
    if constexpr (sizeof(Integer) == 8) {
        below = IS_SIGNED ? __ll2float_rd(value) : __ull2float_rd(value);
        above = IS_SIGNED ? __ll2float_ru(value) : __ull2float_ru(value);
    } else {
        below = IS_SIGNED ? __int2float_rd(value) : __uint2float_rd(value);
        above = IS_SIGNED ? __int2float_ru(value) : __uint2float_ru(value);
    }
    return __float_as_uint(below) & 1 ? below : above;
}

// F16 needs no care, because it overflows before a float starts to round.
template <class Part, class From> __device__ __forceinline__ Held<Part> held(From value) {
    if constexpr (!std::is_integral_v<From>)
        return converted<Part>(value);
    else if constexpr (std::is_same_v<Part, __nv_bfloat16> && sizeof(From) >= 4)
        return rounded_to_odd(value);
    else
        return (Held<Part>)value;
}

template <class Part, class From, int N>
__device__ __forceinline__ void load_as(const char *from, const copy_offsets (&at)[COPY_DEPTH],
                                        Held<Part> (&numbers)[COPY_DEPTH][N]) {
    Numbers<From, N> values[COPY_DEPTH];
#pragma unroll
    for (int d = 0; d < COPY_DEPTH; ++d)
        values[d] = *reinterpret_cast<const Numbers<From, N> *>(from + at[d].from);
#pragma unroll
    for (int i = 0; i < COPY_DEPTH * N; ++i)
        numbers[i / N][i % N] = held<Part>(values[i / N].at[i % N]);
}

template <class Part, int PARTS, int N>
__device__ __forceinline__ void load(const copy_plan &plan, const copy_offsets (&at)[COPY_DEPTH],
                                     Held<Part> (&numbers)[COPY_DEPTH][N]) {
#define LOAD_IF(TYPE, From)              \
    if (plan.from_type == SINTER_##TYPE) \
    return load_as<Part, From>(plan.from, at, numbers)
    if constexpr (PARTS == 2) {
        LOAD_IF(F32, float);
        LOAD_IF(F64, double);
        LOAD_IF(F16, __half);
        LOAD_IF(BF16, __nv_bfloat16);
    }
    LOAD_IF(I8, int8_t);
    LOAD_IF(U8, uint8_t);
    LOAD_IF(I16, int16_t);
    LOAD_IF(U16, uint16_t);
    LOAD_IF(I32, int32_t);
    LOAD_IF(U32, uint32_t);
    LOAD_IF(I64, int64_t);
#undef LOAD_IF
    load_as<Part, uint64_t>(plan.from, at, numbers);
}

template <class Part, int PARTS, int N>
__global__ void __launch_bounds__(COPY_THREADS)
    promoting_kernel(const __grid_constant__ copy_plan plan) {
    await_previous_kernel();
    using Item = Numbers<Part, N * PARTS>;
    copy_offsets at[COPY_DEPTH];
    Held<Part> numbers[COPY_DEPTH][N];
    locate_items(plan, at);
    load<Part, PARTS>(plan, at, numbers);
    const bool is_split = PARTS == 2 && N == 1 && (uintptr_t)plan.to % sizeof(Item) != 0;
#pragma unroll
    for (int d = 0; d < COPY_DEPTH && has_item(plan, d); ++d) {
        Item item;
#pragma unroll
        for (int i = 0; i < N * PARTS; ++i)
            item.at[i] = Part(i % PARTS == 0 ? numbers[d][i / PARTS] : 0);
        char *to = plan.to + at[d].to;
        if (is_split) {
#pragma unroll
            for (int i = 0; i < PARTS; ++i)
                reinterpret_cast<Part *>(to)[i] = item.at[i];
        } else {
            *reinterpret_cast<Item *>(to) = item;
        }
    }
}

#define PROMOTERS(Part, PARTS)                                                                     \
    {                                                                                              \
        launchable<promoting_kernel<Part, PARTS, 1>>,                                              \
            launchable<promoting_kernel<Part, PARTS, COPY_PROMOTED_AT_ONCE(sizeof(Part) * PARTS)>> \
    }
const gpu_kernel *const promoters[][2] = {PROMOTERS(__half, 1), PROMOTERS(__nv_bfloat16, 1),
                                          PROMOTERS(float, 1),  PROMOTERS(double, 1),
                                          PROMOTERS(float, 2),  PROMOTERS(double, 2)};

} // namespace
} // namespace sinter

cudaError_t gpu_copy_promoting(const gpu_queue *queue, const copy_plan *plan) {
    using namespace sinter;
    return launch_copy(queue, promoters[plan->to_type - SINTER_F16][plan->unit > 1], plan);
}
