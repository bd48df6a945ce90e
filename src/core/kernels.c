// Picks a set of kernels for the machine, and answers for all sets alike.
#include "kernels.h"

#include <string.h>

static const fleck_kernels *kernels_of(fleck_simd simd)
{
    switch (simd) {
    case FLECK_SIMD_SCALAR:
        return &fleck_kernels_scalar;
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
    if (*simd == FLECK_SIMD_BEST)
        for (*simd = FLECK_SIMD_WASM; !kernels_of(*simd);)
            --*simd;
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

const fleck_table *fleck_shape_table(int index)
{
    const fleck_kernels *set = &fleck_kernels_scalar;
    return index >= 0 && index < set->shape_count ? &set->shapes[index]->table : NULL;
}

const fleck_table *fleck_module_table(int index)
{
    const fleck_kernels *set = &fleck_kernels_scalar;
    return index >= 0 && index < set->module_count ? &set->modules[index]->table : NULL;
}

void fleck_block_field(const fleck_block *block, int field, int part, float *values)
{
    const fleck_game_block *whole = (const fleck_game_block *)block;
    if (field >= 0 && field < whole->slot->game->table.field_count && part >= 0 && part < 4)
        whole->field(whole, field, part, values);
    else
        memset(values, 0, (size_t)block->count * sizeof *values);
}

float *fleck_block_attribute(const fleck_block *block, const char *name)
{
    const fleck_slice *slice = ((const fleck_game_block *)block)->slice;
    for (int i = 0; i < slice->emitter->attribute_count; i++)
        if (!strcmp(slice->emitter->attribute_names[i], name))
            return store_extra(slice->store, slice->emitter, i) + slice->first;
    return NULL;
}
