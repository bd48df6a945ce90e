#include "platform.h"

#include "fleck/tasks.h"

#include <stdlib.h>

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <malloc.h>
#include <windows.h>

void *fleck_heap_allocate(size_t bytes, size_t alignment)
{
    return _aligned_malloc(bytes, alignment);
}

void fleck_heap_release(void *memory)
{
    _aligned_free(memory);
}

int fleck_processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}
#else
#include <unistd.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

void *fleck_heap_allocate(size_t bytes, size_t alignment)
{
    const size_t huge_page = (size_t)2 << 20;
    void *memory = NULL;
    if (posix_memalign(&memory, bytes >= huge_page ? huge_page : alignment, bytes))
        return NULL;
#ifdef MADV_HUGEPAGE
    // Sorting and removal jump about in large buffers, and would wait on the page tables.
    if (bytes >= huge_page)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void fleck_heap_release(void *memory)
{
    free(memory);
}

int fleck_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (int)count;
}
#endif

#if defined(FLECK_X86) && defined(_MSC_VER)
#include <intrin.h>

static unsigned processor_maker(void)
{
    int words[4];
    __cpuid(words, 0);
    return (unsigned)words[1];
}

// `saved` is the registers that the system must keep across a task switch.
static bool processor_has(unsigned features, unsigned saved)
{
    const unsigned xsave_avx_f16c = 7U << 27;
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return ((unsigned)basic[2] & xsave_avx_f16c) == xsave_avx_f16c &&
           (_xgetbv(0) & saved) == saved && ((unsigned)extended[1] & features) == features;
}
#elif defined(FLECK_X86)
#include <cpuid.h>

static unsigned processor_maker(void)
{
    unsigned maker = 0;
    __get_cpuid_max(0, &maker);
    return maker;
}

// `saved` is the registers that the system must keep across a task switch.
static bool processor_has(unsigned features, unsigned saved)
{
    const unsigned xsave_avx_f16c = 7U << 27;
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & xsave_avx_f16c) != xsave_avx_f16c)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saved) == saved && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & features) == features;
}
#else
static unsigned processor_maker(void)
{
    return 0;
}

static bool processor_has(unsigned features, unsigned saved)
{
    (void)features;
    (void)saved;
    return false;
}
#endif

bool fleck_processor_has_store_prefetcher(void)
{
    return processor_maker() == 0x68747541; // "Auth", of "AuthenticAMD"
}

bool fleck_processor_has_avx2(void)
{
    return processor_has(1U << 5, 0x06);
}

bool fleck_processor_has_avx512(void)
{
    const unsigned foundation_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    return processor_has(1U << 5 | foundation_dq_bw_vl, 0xE6);
}
