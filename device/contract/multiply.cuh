// The two ways in which a block multiplies slabs. Each keeps a tile of sums in registers, and hands
// them out as runs along m.
#ifndef SINTER_DEVICE_CONTRACT_MULTIPLY_CUH
#define SINTER_DEVICE_CONTRACT_MULTIPLY_CUH

#include "device/contract/slab.cuh"

namespace sinter {

// With plain multiply-adds. A warp is 8 by 4 threads, and each takes several packs of both slabs.
template <contract_type TYPE, int ROWS, int COLUMNS> struct ThreadProducts {
    using T = Element<TYPE>;
    static constexpr int PACK = 16 / sizeof(T);
    static constexpr int DOWN = ROWS >= 8 * COLUMNS ? 32 : 16, ACROSS = TILED_THREADS / DOWN;
    static constexpr int OWN_ROWS = ROWS / DOWN, OWN_COLUMNS = COLUMNS / ACROSS;
    T sums[OWN_COLUMNS][OWN_ROWS] = {};

    static __device__ __forceinline__ int row(int i) {
        return (i / PACK * DOWN + threadIdx.x / WARP % (DOWN / 8) * 8 + threadIdx.x % 8) * PACK +
               i % PACK;
    }

    static __device__ __forceinline__ int column(int j) {
        return (j / PACK * ACROSS + threadIdx.x / WARP / (DOWN / 8) * 4 + threadIdx.x / 8 % 4) *
                   PACK +
               j % PACK;
    }

    __device__ __forceinline__ void add(const contract_plan &plan, const Slab<TYPE, ROWS> &a,
                                        const Slab<TYPE, COLUMNS> &b, int first) {
#pragma unroll
        for (int step = 0; step < a.STEP; ++step) {
            Pack<T> x[OWN_ROWS / PACK], y[OWN_COLUMNS / PACK];
#pragma unroll
            for (int i = 0; i < OWN_ROWS; i += PACK)
                x[i / PACK] =
                    reinterpret_cast<const Pack<T> &>(a.elements[a.place(row(i), first + step)]);
#pragma unroll
            for (int j = 0; j < OWN_COLUMNS; j += PACK)
                y[j / PACK] =
                    reinterpret_cast<const Pack<T> &>(b.elements[b.place(column(j), first + step)]);
#pragma unroll
            for (int j = 0; j < OWN_COLUMNS; ++j)
#pragma unroll
                for (int i = 0; i < OWN_ROWS; ++i)
                    sums[j][i] = Arithmetic<T>::mad(
                        conjugated_if(plan.conjugates[TENSOR_A], x[i / PACK].at[i % PACK]),
                        conjugated_if(plan.conjugates[TENSOR_B], y[j / PACK].at[j % PACK]),
                        sums[j][i]);
        }
    }

    static constexpr int RUN = PACK;
    template <class Take> __device__ __forceinline__ void hand_out(Take take) const {
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS; ++j)
#pragma unroll
            for (int i = 0; i < OWN_ROWS; i += PACK)
                take(row(i), column(j), &sums[j][i]);
    }
};

// On tensor cores. b is their first operand, so that a thread's pairs of sums lie along m.
template <contract_type TYPE, int ROWS, int COLUMNS> struct WarpProducts {
    using S = Sum<TYPE>;
    static constexpr int DOWN = ROWS >= 4 * COLUMNS ? 4 : 2, ACROSS = TILED_THREADS / WARP / DOWN;
    static constexpr int OWN_ROWS = ROWS / DOWN, OWN_COLUMNS = COLUMNS / ACROSS;
    S sums[OWN_COLUMNS / 16][OWN_ROWS / 8][4] = {};

    static __device__ __forceinline__ int first_row() {
        return threadIdx.x / WARP % DOWN * OWN_ROWS;
    }

    static __device__ __forceinline__ int first_column() {
        return threadIdx.x / WARP / DOWN * OWN_COLUMNS;
    }

    // 16 of x by one step, in an order where word w belongs to the half w % 2 of x.
    using Word = std::conditional_t<TYPE == CONTRACT_F64, double, uint32_t>;
    using Fragment = Word[TYPE == CONTRACT_F64 ? 2 : 4];

    template <int WIDTH, int COUNT>
    static __device__ __forceinline__ void load(const Slab<TYPE, WIDTH> &slab, int x, int k,
                                                bool along_k, Fragment (&fragments)[COUNT]) {
        const int lane = threadIdx.x % WARP;
        if constexpr (TYPE == CONTRACT_F64) {
#pragma unroll
            for (int f = 0; f < 2 * COUNT; ++f)
                fragments[f / 2][f % 2] =
                    slab.elements[slab.place(x + 8 * f + lane / 4, k + lane % 4)];
        } else {
            x += lane & 8;
            k += lane / 16 * 8;
#define LOAD_MATRICES(suffix, where)                                                   \
    _Pragma("unroll") for (int f = 0; f < COUNT; ++f, x += 16) asm volatile(           \
        "ldmatrix.sync.aligned.m8n8.x4" suffix ".shared.b16 {%0, %1, %2, %3}, [%4];" : \
        "=r"(fragments[f][0]), "=r"(fragments[f][1]), "=r"(fragments[f][2]),           \
        "=r"(fragments[f][3]) : "r"((unsigned)__cvta_generic_to_shared(slab.elements + (where))))
            if (along_k) {
                LOAD_MATRICES("", slab.place(x + lane % 8, k, true));
            } else {
                LOAD_MATRICES(".trans", slab.place(x, k + lane % 8));
            }
        }
    }

    static __device__ __forceinline__ void multiply(const Fragment &y, const Fragment &x, int half,
                                                    S (&d)[4]) {
#define MULTIPLY_HALVES(type)                                                  \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
        ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                       \
        : "r"(y[0]), "r"(y[1]), "r"(y[2]), "r"(y[3]), "r"(x[half]), "r"(x[half + 2]))
        if constexpr (TYPE == CONTRACT_F16) {
            MULTIPLY_HALVES("f16");
        } else if constexpr (TYPE == CONTRACT_BF16) {
            MULTIPLY_HALVES("bf16");
        } else {
#if __CUDA_ARCH__ >= 900
            asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, "
                "{%6}, {%0, %1, %2, %3};"
                : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                : "d"(y[0]), "d"(y[1]), "d"(x[half]));
#else
#pragma unroll
            for (int h = 0; h < 2; ++h)
                asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, "
                    "%1};"
                    : "+d"(d[2 * h]), "+d"(d[2 * h + 1])
                    : "d"(y[h]), "d"(x[half]));
#endif
        }
    }

    __device__ __forceinline__ void add(const contract_plan &plan, const Slab<TYPE, ROWS> &a,
                                        const Slab<TYPE, COLUMNS> &b, int first) {
        Fragment x[OWN_ROWS / 16], y[OWN_COLUMNS / 16];
        load(a, first_row(), first, plan.runs_along_k[TENSOR_A], x);
        load(b, first_column(), first, plan.runs_along_k[TENSOR_B], y);
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS / 16; ++j)
#pragma unroll
            for (int i = 0; i < OWN_ROWS / 8; ++i)
                multiply(y[j], x[i / 2], i % 2, sums[j][i]);
    }

    static constexpr int RUN = 2;
    template <class Take> __device__ __forceinline__ void hand_out(Take take) const {
        const int lane = threadIdx.x % WARP;
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS / 8; ++j)
#pragma unroll
            for (int i = 0; i < OWN_ROWS / 8; ++i)
                take(first_row() + 8 * i + lane % 4 * 2, first_column() + 8 * j + lane / 4,
                     &sums[j / 2][i][j % 2 * 2]);
    }
};

template <contract_type TYPE, int ROWS, int COLUMNS>
using Products =
    std::conditional_t<TYPE <= CONTRACT_BF16 || TYPE == CONTRACT_F64,
                       WarpProducts<TYPE, ROWS, COLUMNS>, ThreadProducts<TYPE, ROWS, COLUMNS>>;

} // namespace sinter

#endif
