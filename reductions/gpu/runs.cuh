// Adjacent elements of a vector in a thread's registers, still in the format that memory has.
#ifndef SINTER_REDUCTIONS_GPU_RUNS_CUH
#define SINTER_REDUCTIONS_GPU_RUNS_CUH

#include "reductions/gpu/formats.cuh"
#include "reductions/gpu/functor_type.cuh"

namespace sinter {

// What one access of so many bytes moves.
template <int BYTES> struct Access { using type = uint4; };
template <> struct Access<8> { using type = uint2; };
template <> struct Access<4> { using type = unsigned; };
template <> struct Access<2> { using type = unsigned short; };
template <> struct Access<1> { using type = unsigned char; };

// The elements, and their way to and from memory one by one: element e is at `offset(e)`.
template <int FORMAT, int N, bool = format_is_narrow(FORMAT)> struct Elements {
    using Value = typename Format<FORMAT>::value;
    Value held[N];

    __device__ __forceinline__ Value get(int e) const {
        return held[e];
    }

    __device__ __forceinline__ void put(const Value (&values)[N]) {
#pragma unroll
        for (int e = 0; e < N; ++e)
            held[e] = values[e];
    }

    template <class Offset>
    __device__ __forceinline__ void gather(const void *vector, Offset offset) {
#pragma unroll
        for (int e = 0; e < N; ++e)
            held[e] = static_cast<const Value *>(vector)[offset(e)];
    }

    template <class Offset>
    __device__ __forceinline__ void scatter(void *vector, Offset offset, int count = N) const {
#pragma unroll
        for (int e = 0; e < N; ++e)
            if (e < count)
                static_cast<Value *>(vector)[offset(e)] = held[e];
    }
};

// Narrow ones share words.
template <int FORMAT, int N> struct Elements<FORMAT, N, true> {
    using Value = float;
    using Bits = typename Access<format_bytes(FORMAT)>::type;
    static constexpr int IN_A_WORD = 4 / sizeof(Bits), WORDS = (N + IN_A_WORD - 1) / IN_A_WORD;
    uint32_t held[WORDS];

    __device__ __forceinline__ uint32_t bits(int e) const {
        return held[e / IN_A_WORD] >> e % IN_A_WORD * 8 * sizeof(Bits);
    }

    __device__ __forceinline__ float get(int e) const {
        return Format<FORMAT>::widen(bits(e));
    }

    __device__ __forceinline__ void put(const float (&values)[N]) {
        float padded[WORDS * IN_A_WORD] = {};
#pragma unroll
        for (int e = 0; e < N; ++e)
            padded[e] = values[e];
#pragma unroll
        for (int w = 0; w < WORDS; ++w)
            held[w] = Format<FORMAT>::narrow(padded + w * IN_A_WORD);
    }

    template <class Offset>
    __device__ __forceinline__ void gather(const void *vector, Offset offset) {
#pragma unroll
        for (int e = 0; e < N; ++e) {
            const uint32_t own = static_cast<const Bits *>(vector)[offset(e)];
            uint32_t &word = held[e / IN_A_WORD];
            word = e % IN_A_WORD == 0 ? own : word | own << e % IN_A_WORD * 8 * sizeof(Bits);
        }
    }

    template <class Offset>
    __device__ __forceinline__ void scatter(void *vector, Offset offset, int count = N) const {
#pragma unroll
        for (int e = 0; e < N; ++e)
            if (e < count)
                static_cast<Bits *>(vector)[offset(e)] = (Bits)bits(e);
    }
};

enum class Reuse { LIKELY, NONE };

// Keeps what is not used again out of L1, where it would displace what is.
template <class Unit> __device__ __forceinline__ Unit load_once(const Unit *from) {
    Unit unit;
    if constexpr (sizeof unit == 16)
        asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(unit.x), "=r"(unit.y), "=r"(unit.z), "=r"(unit.w)
                     : "l"(from)
                     : "memory");
    else if constexpr (sizeof unit == 8)
        asm volatile("ld.global.L1::no_allocate.v2.u32 {%0, %1}, [%2];"
                     : "=r"(unit.x), "=r"(unit.y)
                     : "l"(from)
                     : "memory");
    else
        unit = *from;
    return unit;
}

// Adds the way in wide accesses, from an aligned element number `first`.
template <int FORMAT, int N> struct Run : Elements<FORMAT, N> {
    using Value = typename Elements<FORMAT, N>::Value;
    static constexpr int ELEMENT_BYTES = format_bytes(FORMAT), BYTES = N * ELEMENT_BYTES;
    using Unit = typename Access<BYTES>::type;
    static constexpr int UNITS = BYTES / sizeof(Unit);

    template <Reuse REUSE = Reuse::LIKELY>
    __device__ __forceinline__ void load(const void *vector, int64_t first) {
        const Unit *from = reinterpret_cast<const Unit *>(static_cast<const char *>(vector) +
                                                          first * ELEMENT_BYTES);
        Unit units[UNITS];
#pragma unroll
        for (int u = 0; u < UNITS; ++u)
            units[u] = REUSE == Reuse::NONE && UNITS == 1 ? load_once(from) : from[u];
        if constexpr (BYTES < 4)
            this->held[0] = units[0];
        else
            memcpy(this->held, units, BYTES);
    }

    // Through an intrinsic, or the compiler merges it with a neighbouring branch's narrow stores.
    __device__ __forceinline__ void store(void *vector, int64_t first) const {
        Unit *to = reinterpret_cast<Unit *>(static_cast<char *>(vector) + first * ELEMENT_BYTES);
        Unit units[UNITS];
        memcpy(units, this->held, BYTES);
#pragma unroll
        for (int u = 0; u < UNITS; ++u)
            __stwb(to + u, units[u]);
    }

    __device__ __forceinline__ void repeat(Value value) {
        Value values[N];
#pragma unroll
        for (int e = 0; e < N; ++e)
            values[e] = value;
        this->put(values);
    }
};

// A run of each of a functor's vectors from V on.
template <class F, int N, int V = 0, bool = V == F::signature().vectors> struct Runs {
    Run<F::format(V), N> own;
    Runs<F, N, V + 1> rest;

    template <int W> __device__ __forceinline__ auto &operator[](Index<W> v) {
        if constexpr (W == V)
            return own;
        else
            return rest[v];
    }

    // Between element e of the vectors in MASK and the functor's variables.
    template <unsigned MASK>
    __device__ __forceinline__ void get(int e, typename F::values &values) {
        for_each_vector<MASK>([&](auto v) { F::at(values, v) = (*this)[v].get(e); });
    }

    template <unsigned MASK> __device__ __forceinline__ void put(typename F::values (&values)[N]) {
        for_each_vector<MASK>([&](auto v) {
            typename Format<F::format(v.value)>::value of_vector[N];
#pragma unroll
            for (int e = 0; e < N; ++e)
                of_vector[e] = F::at(values[e], v);
            (*this)[v].put(of_vector);
        });
    }

    // Calls op(values, e) on each element, and takes in what it writes.
    template <class Op> __device__ __forceinline__ void update(Op op) {
        typename F::values values[N] = {};
#pragma unroll
        for (int e = 0; e < N; ++e) {
            get<F::signature().read_mask>(e, values[e]);
            op(values[e], e);
        }
        put<F::signature().write_mask>(values);
    }
};

template <class F, int N, int V> struct Runs<F, N, V, true> {};

} // namespace sinter

#endif
