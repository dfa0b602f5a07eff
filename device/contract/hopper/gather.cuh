// The warpgroup that fills the ring. It tabulates where a tile's rows, its columns and some steps
// of its sum lie, so that the address of any element is the sum of two entries.
#ifndef SINTER_DEVICE_CONTRACT_HOPPER_GATHER_CUH
#define SINTER_DEVICE_CONTRACT_HOPPER_GATHER_CUH

#include "device/contract/hopper/ring.cuh"

namespace sinter::hopper {

// Writes zeros for what is absent.
template <int BYTES> __device__ __forceinline__ void copy_async(void *to, uint64_t from) {
#define COPY(cache)                                                                             \
    asm volatile("{\n.reg .pred skips;\nsetp.eq.b32 skips, %3, 0;\ncp.async." cache             \
                 ".shared.global.L2::128B [%0], [%1], %2, skips;\n}" ::"r"(shared_address(to)), \
                 "l"(from), "n"(BYTES), "r"((int)is_present(from)))
    if constexpr (BYTES == 16)
        COPY("cg");
    else
        COPY("ca");
#undef COPY
}

// One input's tables. There are two of each, so that one barrier between writing and reading is
// enough.
template <int WIDTH> struct Tables {
    static constexpr int STEPS = GROUP_THREADS;
    uint64_t lines[2][WIDTH]; // offsets
    uint64_t steps[2][STEPS]; // addresses
};

// Gathers one input's slabs.
template <class T, int WIDTH> struct Source {
    using OwnSlab = Slab<T, WIDTH>;
    static constexpr int DEPTH = OwnSlab::DEPTH, PACK = OwnSlab::PACK, LINES = OwnSlab::LINES;
    static constexpr int OWN_LINES = (WIDTH + GROUP_THREADS - 1) / GROUP_THREADS;
    static constexpr int OWN_VECTORS = LINES * DEPTH / PACK / GROUP_THREADS;

    const contract_plan &plan;
    const int input;
    Tables<WIDTH> &tables;
    const unsigned thread = threadIdx.x % GROUP_THREADS;
    uint32_t tile = ~0U; // that is tabulated
    int turn = 0;
    uint64_t in_c[OWN_LINES];

    __device__ __forceinline__ void tabulate(const Locator &locate, uint32_t new_tile) {
        if (new_tile == tile)
            return;
        tile = new_tile;
        turn ^= 1;
#pragma unroll
        for (int i = 0; i < OWN_LINES; ++i) {
            const uint32_t used = plan.streamed.used[input], x = i * GROUP_THREADS + thread,
                           index = tile * used + x;
            const bool exists = x < used && index < locate.count;
            const Offsets at = locate(index);
            if (x < WIDTH)
                tables.lines[turn][x] = exists ? at.of[0] : ABSENT;
            in_c[i] = exists ? at.of[1] : ABSENT;
        }
    }

    __device__ __forceinline__ void tell_places_in_c(uint64_t *places, uint64_t start) const {
#pragma unroll
        for (int i = 0; i < OWN_LINES; ++i)
            if (i * GROUP_THREADS + thread < WIDTH)
                places[i * GROUP_THREADS + thread] = start + in_c[i];
    }

    // A thread moves COUNT elements in each round, always from the same position in a line.
    template <int COUNT> __device__ __forceinline__ unsigned line_in(unsigned round) const {
        return round * (GROUP_THREADS * COUNT / DEPTH) + thread / (DEPTH / COUNT);
    }

    template <int COUNT> __device__ __forceinline__ unsigned position() const {
        return thread % (DEPTH / COUNT) * COUNT;
    }

    template <int COUNT, bool ALONG_K>
    __device__ __forceinline__ uint64_t address(const uint64_t *steps, unsigned round) const {
        const unsigned line = line_in<COUNT>(round);
        const unsigned x = ALONG_K ? line : line / DEPTH * DEPTH + position<COUNT>();
        return WIDTH == LINES || x < WIDTH
                   ? tables.lines[turn][x] + steps[ALONG_K ? position<COUNT>() : line % DEPTH]
                   : ABSENT;
    }

    // Apart from the copies, because shared memory answers slowly once those are under way.
    struct Vectors {
        uint64_t from[OWN_VECTORS];
        unsigned first_place; // the others have the same shuffle
    };

    __device__ __forceinline__ Vectors look_up(const uint64_t *steps) const {
        Vectors vectors;
        with_direction(plan, input, [&](auto along_k) {
#pragma unroll
            for (int round = 0; round < OWN_VECTORS; ++round)
                vectors.from[round] = address<PACK, along_k.value>(steps, round);
            vectors.first_place =
                OwnSlab::template place<along_k.value>(line_in<PACK>(0), position<PACK>());
        });
        return vectors;
    }

    // An element is aligned only as its parts are, and one of 16 bits is too little for cp.async.
    template <bool ALONG_K>
    __device__ __forceinline__ void gather_elements(OwnSlab &slab, const uint64_t *steps) const {
        constexpr int ROUNDS = OWN_VECTORS * PACK, BATCH = ROUNDS % 8 ? 2 : 8;
#pragma unroll 1
        for (int first = 0; first < ROUNDS; first += BATCH) {
            uint64_t from[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                from[i] = address<1, ALONG_K>(steps, first + i);
                if constexpr (sizeof(T) == 2)
                    from[i] =
                        is_present(from[i]) ? __ldg(reinterpret_cast<uint16_t *>(from[i])) : 0;
            }
#pragma unroll
            for (int i = 0; i < BATCH; ++i) {
                T *to = slab.elements +
                        slab.template place<ALONG_K>(line_in<1>(first + i), position<1>());
                if constexpr (sizeof(T) == 2)
                    *reinterpret_cast<uint16_t *>(to) = from[i];
                else
                    for (int part = 0; part < sizeof(T); part += alignof(T))
                        copy_async<alignof(T)>(reinterpret_cast<char *>(to) + part, from[i] + part);
            }
        }
    }

    __device__ __forceinline__ void gather(OwnSlab &slab, const Vectors &vectors,
                                           const uint64_t *steps) const {
        if (!plan.is_vector[input])
            return with_direction(
                plan, input, [&](auto along_k) { gather_elements<along_k.value>(slab, steps); });
#pragma unroll
        for (int round = 0; round < OWN_VECTORS; ++round)
            copy_async<16>(slab.elements + vectors.first_place + round * GROUP_THREADS * PACK,
                           vectors.from[round]);
    }
};

template <class T, int ROWS, int COLUMNS>
__device__ __forceinline__ void gather_tasks(const contract_plan &plan, const Tasks &tasks,
                                             const Ring<T, ROWS, COLUMNS> &ring,
                                             Tables<ROWS> &a_tables, Tables<COLUMNS> &b_tables) {
    constexpr int DEPTH = Ring<T, ROWS, COLUMNS>::DEPTH, STEPS = Tables<ROWS>::STEPS;
    Source<T, ROWS> a{plan, TENSOR_A, a_tables};
    Source<T, COLUMNS> b{plan, TENSOR_B, b_tables};
    const int thread = threadIdx.x % GROUP_THREADS;
    const bool sums_are_alike =
        tasks.steps.count <= STEPS && plan.splits == 1 && tasks.batches.value == 1;
    Cursor cursor;
    int turn = 0;
#pragma unroll 1
    for (uint32_t index = blockIdx.x; index < tasks.count; index += gridDim.x) {
        const Task task = tasks[index];
        const Starts starts = starts_of(plan, task.batch);
        a.tabulate(tasks.lines[GROUP_M], task.place.row);
        b.tabulate(tasks.lines[GROUP_N], task.place.column);
#pragma unroll 1
        for (int done = 0; done == 0 || done < task.steps; done += DEPTH) {
            if (done % STEPS == 0 && (index == blockIdx.x || !sums_are_alike)) {
                const Offsets at = tasks.steps(task.first_step + done + thread);
                const bool exists = done + thread < task.steps;
                turn ^= 1;
                a_tables.steps[turn][thread] = exists ? starts.of[TENSOR_A] + at.of[0] : ABSENT;
                b_tables.steps[turn][thread] = exists ? starts.of[TENSOR_B] + at.of[1] : ABSENT;
            }
            if (done % STEPS == 0)
                meet_at(GATHERERS_BARRIER, GROUP_THREADS);
            const uint64_t *a_steps = a_tables.steps[turn] + done % STEPS,
                           *b_steps = b_tables.steps[turn] + done % STEPS;
            const auto of_a = a.look_up(a_steps);
            const auto of_b = b.look_up(b_steps);
            if (index == blockIdx.x && done == 0) // all of the above needs only the parameters
                await_previous_kernel();
            auto &slot = ring.await_empty(cursor);
            a.gather(slot.a, of_a, a_steps);
            b.gather(slot.b, of_b, b_steps);
            if (done + DEPTH >= task.steps) {
                a.tell_places_in_c(slot.in_c.rows, starts.of[TENSOR_C]);
                b.tell_places_in_c(slot.in_c.columns, 0);
            }
            ring.fill(cursor);
            cursor.advance(ring.size);
        }
    }
    asm volatile("cp.async.wait_all;" ::: "memory"); // a thread must outlive its copies
}

} // namespace sinter::hopper

#endif
