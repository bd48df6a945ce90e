// The kernels, compiled for WebAssembly's SIMD.
#include "core/kernels/kernels.h"

#include <string.h>

#ifdef FLECK_WASM
#include <wasm_simd128.h>

#include "wasm.inl"

#include "core/kernels/all.inl"
#endif
