// All that the core asks of the compiler and the operating system. Every file that does
// arithmetic includes this first.
#ifndef FLECK_PLATFORM_H
#define FLECK_PLATFORM_H

#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for posix_memalign and madvise
#endif

// A fused multiply-add rounds once where other machines round twice.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#ifdef __FAST_MATH__
#error "Fleck gives the same bits everywhere only without -ffast-math; compile it without that flag"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Fleck needs a little-endian machine"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#define FLECK_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FLECK_NEON 1
#elif defined(__wasm_simd128__)
#define FLECK_WASM 1
#endif

// gcc for Windows spills AVX registers with aligned moves to a stack that it has not aligned (its
// bug 54412). Define FLECK_UNALIGNED_MOVES to say that -Wa,-muse-unaligned-vector-move cures that.
#if defined(FLECK_X86) && (defined(FLECK_UNALIGNED_MOVES) || !defined(__GNUC__) || \
                           defined(__clang__) || !(defined(_WIN32) || defined(__CYGWIN__)))
#define FLECK_AVX 1
#endif

// WebGL has no compute shaders, so a page need not download what draws their particles.
#ifdef __wasm__
#define FLECK_MAY_COMPUTE 0
#else
#define FLECK_MAY_COMPUTE 1
#endif

// Nor need it download the shortcuts, which give the same bits as the long ways.
#ifdef __wasm__
#define FLECK_SHORTCUTS 0
#else
#define FLECK_SHORTCUTS 1
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define FLECK_INLINE __forceinline
#define FLECK_NOINLINE __declspec(noinline)
#define FLECK_UNROLL
#define FLECK_UNROLL_FOUR
#define FLECK_PREFETCH(address) ((void)(address))
#define FLECK_PREFETCH_FAR(address) ((void)(address))

static inline int fleck_atomic_add(int *value, int amount)
{
    return _InterlockedExchangeAdd((volatile long *)value, amount);
}

static inline int fleck_lowest_bit(uint64_t bits)
{
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}

static inline int fleck_highest_bit(uint64_t bits)
{
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
}
#else
#ifdef __OPTIMIZE__
#define FLECK_INLINE inline __attribute__((always_inline))
#else
#define FLECK_INLINE inline
#endif
// For a function whose large frame its caller should not pay for.
#define FLECK_NOINLINE __attribute__((noinline))
#define FLECK_UNROLL _Pragma("GCC unroll 16")
#if FLECK_SHORTCUTS
#define FLECK_UNROLL_FOUR _Pragma("GCC unroll 4")
#else
#define FLECK_UNROLL_FOUR
#endif
#ifdef __wasm__
#define FLECK_PREFETCH_TO(address, level) ((void)(address)) // it has no such instruction
#else
// The empty statement keeps GCC from dropping a function that does nothing else.
#define FLECK_PREFETCH_TO(address, level)      \
    do {                                       \
        __builtin_prefetch(address, 0, level); \
        __asm__ volatile("");                  \
    } while (0)
#endif
#define FLECK_PREFETCH(address) FLECK_PREFETCH_TO(address, 3)
// Only as far as the second-level cache.
#define FLECK_PREFETCH_FAR(address) FLECK_PREFETCH_TO(address, 2)

// Returns the value before.
static inline int fleck_atomic_add(int *value,
                                   int amount) // NOLINT(readability-non-const-parameter)
{
    return __atomic_fetch_add(value, amount, __ATOMIC_ACQ_REL);
}

static inline int fleck_lowest_bit(uint64_t bits)
{
    return __builtin_ctzll(bits);
}

static inline int fleck_highest_bit(uint64_t bits)
{
    return 63 - __builtin_clzll(bits);
}
#endif

void *fleck_heap_allocate(size_t bytes, size_t alignment);
void fleck_heap_release(void *memory);

bool fleck_processor_has_avx2(void);
bool fleck_processor_has_avx512(void);
// Whether asking ahead for a run of lines that will be written only costs time. It does on Zen 3,
// and saves time on Ice Lake.
bool fleck_processor_has_store_prefetcher(void);

#endif
