// Picks a set of kernels for the machine.
#include "kernels.h"

static const fleck_kernels *kernels_of(fleck_simd simd)
{
    switch (simd) {
#ifndef FLECK_NO_SCALAR
    case FLECK_SIMD_SCALAR:
        return &fleck_kernels_scalar;
#endif
#if defined(FLECK_X86)
    case FLECK_SIMD_SSE2:
        return &fleck_kernels_sse2;
#endif
#if defined(FLECK_AVX)
    case FLECK_SIMD_AVX2:
        return fleck_processor_has_avx2() ? &fleck_kernels_avx2 : NULL;
    case FLECK_SIMD_AVX512:
        return fleck_processor_has_avx512() ? &fleck_kernels_avx512 : NULL;
#elif defined(FLECK_NEON)
    case FLECK_SIMD_NEON:
        return &fleck_kernels_neon;
#elif defined(FLECK_WASM)
    case FLECK_SIMD_WASM:
        return &fleck_kernels_wasm;
#endif
    default:
        return NULL;
    }
}

const fleck_kernels *fleck_pick_kernels(fleck_simd *simd)
{
    if (*simd == FLECK_SIMD_BEST) {
        *simd = FLECK_SIMD_WASM;
        while (!kernels_of(*simd))
            --*simd;
    }
    return kernels_of(*simd);
}

bool fleck_simd_available(fleck_simd simd)
{
    return fleck_pick_kernels(&simd) != NULL;
}

const char *fleck_simd_name(fleck_simd simd)
{
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    return (unsigned)simd <= FLECK_SIMD_WASM ? names[simd] : NULL;
}
