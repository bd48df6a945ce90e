// The kernels, compiled for WebAssembly's SIMD.
#include "../kernels.h"

#include <string.h>

#ifdef FLECK_WASM
#include <wasm_simd128.h>

#include "../wide/wasm.h"

#include "../kernels/all.h"
#endif
