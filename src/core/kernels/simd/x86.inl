// The intrinsics of AVX2 and AVX-512.
#include <immintrin.h>

// For clang-cl, immintrin.h brings in only the sets that /arch turns on. Their order matters.
#if defined(__clang__) && defined(_MSC_VER)
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <f16cintrin.h>
#include <avx512fintrin.h>
#include <avx512vlintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vlbwintrin.h>
#include <avx512vldqintrin.h>
// clang-format on
#endif
