// What Hopper's kernels share: a ring of slots with its barriers, and the handling of wgmma.
#ifndef SINTER_DEVICE_COMMON_HOPPER_CUH
#define SINTER_DEVICE_COMMON_HOPPER_CUH

#include "device/common/warp.cuh"

namespace sinter {

// A warpgroup, which issues a wgmma together.
constexpr int GROUP_WARPS = 4, GROUP_THREADS = GROUP_WARPS * WARP, WGMMA_ROWS = 64;

__device__ __forceinline__ uint32_t shared_address(const void *pointer) {
    return __cvta_generic_to_shared(pointer);
}

// An mbarrier. A phase ends when all its arrivals, and all the bytes that they announced, have
// come.
struct Barrier {
    uint64_t state;

    __device__ __forceinline__ void open(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                     "r"(arrivals)
                     : "memory");
    }

    __device__ __forceinline__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this))
                     : "memory");
    }

    // One lane makes all 32 arrivals.
    __device__ __forceinline__ void arrive_for_warp() {
        __syncwarp();
        if (threadIdx.x % WARP == 0)
            asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0], 32;" ::"r"(shared_address(this))
                         : "memory");
    }

    // Arrives once the thread's cp.async so far have landed.
    __device__ __forceinline__ void arrive_after_copies() {
        asm volatile(
            "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(shared_address(this))
            : "memory");
    }

    __device__ __forceinline__ void arrive_expecting(int bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }

    // For the end of the latest phase with this parity. A new barrier has just ended an odd one.
    __device__ __forceinline__ void wait(uint32_t parity) {
        asm volatile("{\n.reg .pred ended;\nagain:\n"
                     "mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
                     "@!ended bra again;\n}" ::"r"(shared_address(this)),
                     "r"(parity)
                     : "memory");
    }
};

// One of the block's numbered barriers, for `threads` in all. Those that pass by do not wait.
__device__ __forceinline__ void meet_at(int barrier, int threads) {
    asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

__device__ __forceinline__ void pass_by(int barrier, int threads) {
    asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

// Meets, and tells all whether any of them says yes.
template <int BARRIER, int THREADS> __device__ __forceinline__ bool any_at(bool says_yes) {
    int any;
    asm volatile("{\n.reg .pred yes;\nsetp.ne.b32 yes, %3, 0;\nbar.red.or.pred yes, %1, %2, yes;\n"
                 "selp.b32 %0, 1, 0, yes;\n}"
                 : "=r"(any)
                 : "n"(BARRIER), "n"(THREADS), "r"((int)says_yes)
                 : "memory");
    return __any_sync(WHOLE_WARP, any); // so that the compiler knows the warp to agree
}

constexpr int MOST_SLOTS = 8;

struct RingBarriers {
    Barrier filled[MOST_SLOTS], emptied[MOST_SLOTS];
};

// A place in the ring.
struct Cursor {
    int slot = 0;
    uint32_t parity = 0;

    __device__ __forceinline__ void advance(int slots) {
        if (++slot == slots)
            slot = 0, parity ^= 1;
    }

    __device__ __forceinline__ void skip(int steps, int slots) {
        parity ^= (slot + steps) / slots % 2;
        slot = (slot + steps) % slots;
    }
};

// Stores four matrices, each of 8 rows of 16 bytes. Lane 4 r + w has word w of row r of each, and
// lane 8 m + r says where row r of matrix m goes, or its column r if it is TRANSPOSED.
template <bool TRANSPOSED = false>
__device__ __forceinline__ void store_matrices(const void *row, uint32_t first, uint32_t second,
                                               uint32_t third, uint32_t fourth) {
#define STORE_MATRICES(suffix)                                                     \
    asm volatile("stmatrix.sync.aligned.m8n8.x4" suffix                            \
                 ".shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)), \
                 "r"(first), "r"(second), "r"(third), "r"(fourth)                  \
                 : "memory")
    if constexpr (TRANSPOSED)
        STORE_MATRICES(".trans");
    else
        STORE_MATRICES("");
#undef STORE_MATRICES
}

// Lets wgmma see what this thread has written to shared memory, or seen there.
__device__ __forceinline__ void show_to_wgmma() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// How wgmma finds a matrix in shared memory. The two strides are PTX's leading and stride byte
// offsets, and the shuffle is that of the 16-byte packs in lines of so many bytes.
enum Shuffle : uint64_t { NO_SHUFFLE, SHUFFLE_OF_128, SHUFFLE_OF_64 };

__device__ __forceinline__ uint64_t matrix_descriptor(uint32_t address, uint64_t leading,
                                                      uint64_t stride, Shuffle shuffle) {
    return (address & 0x3ffff) / 16 | leading / 16 << 16 | stride / 16 << 32 | shuffle << 62;
}

// The same matrix, so many bytes further on.
__device__ __forceinline__ uint64_t advanced(uint64_t descriptor, uint32_t bytes) {
    return descriptor >> 32 << 32 | ((uint32_t)descriptor + bytes / 16);
}

// wgmma names each of a thread's sums.
#define NAMES_16 "%3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18"
#define NAMES_32 \
    NAMES_16     \
    ", %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34"
#define NAMES_64                                                                       \
    NAMES_32                                                                           \
    ", %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50" \
    ", %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66"
#define SUMS_4(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)
#define SUMS_64(i) SUMS_32(i), SUMS_32(i + 32)

// The products that a warpgroup starts between these two form a group.
__device__ __forceinline__ void begin_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void commit_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Until at most PENDING of the committed groups of products are under way.
template <int PENDING> __device__ __forceinline__ void await_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

template <int COUNT> __device__ __forceinline__ void leave_unset(uint32_t (&sums)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; ++i)
        asm volatile("" : "=r"(sums[i]));
}

// Keeps the compiler from using the sums before this point.
template <int COUNT> __device__ __forceinline__ void pin(uint32_t (&sums)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; ++i)
        asm volatile("" : "+r"(sums[i])::"memory");
}

} // namespace sinter

#endif
