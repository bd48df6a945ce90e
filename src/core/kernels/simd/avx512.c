// The kernels, compiled for AVX-512.
#include "core/kernels/kernels.h"

#include <string.h>

#ifdef FLECK_AVX
#include "x86.inl"

#if defined(__clang__)
#pragma clang attribute push( \
    __attribute__((target("avx2,f16c,avx512f,avx512dq,avx512bw,avx512vl"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2,f16c,avx512f,avx512dq,avx512bw,avx512vl")
#endif

#include "avx512.inl"

#include "core/kernels/all.inl"

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif
#endif
