// src/core/base is an internal library, for the core, the libraries built on it and the apps. It is
// not installed and promises nothing between releases. This header brings in most of it.
#ifndef FLECK_SUPPORT_H
#define FLECK_SUPPORT_H

#include "assert.h"
#include "buffer.h"
#include "error.h"
#include "hash.h"
#include "macros.h"
#include "memory.h"

// Lays a caller's struct, which begins with its size and may be NULL or of an older release, over
// the defaults in `ours`.
FLECK_API void fleck_adopt(void *ours, size_t our_size, const void *theirs);
// The other way: fills as much of the caller's struct as its size says.
void fleck_hand_over(void *theirs, const void *ours, size_t our_size);

// Equal but for ASCII letter case, in any locale.
FLECK_API bool fleck_same_word(const char *a, const char *b);

#endif
