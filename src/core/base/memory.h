// Memory from a game's allocator, or else from the C library.
#ifndef FLECK_MEMORY_H
#define FLECK_MEMORY_H

#include "fleck/base.h"

// Not cleared. Blocks of 64 bytes or more are aligned to 64. `allocator` may be NULL.
FLECK_API void *fleck_allocate(const fleck_allocator *allocator, size_t bytes);
FLECK_API void fleck_release(const fleck_allocator *allocator, void *memory, size_t bytes);

#endif
