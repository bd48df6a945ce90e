// A hash of bytes, for the ids of assets, checksums and the state of a world.
#ifndef FLECK_HASH_H
#define FLECK_HASH_H

#include "fleck/base.h"

// The same on every machine. Chain calls by passing the last result as `hash`.
FLECK_API uint64_t fleck_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
