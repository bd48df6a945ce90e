// What the tests of packs, banks and caches share.
#ifndef SAMPLES_H
#define SAMPLES_H

#include "testing.h"

#include "fleck/fleck.h"

enum { HEADER_BYTES = 32 };

// An effect that uses "look.json", "dot.png" of one pixel (9, 8, 7, 6), "shard.obj" and
// "builtin:smoke". NULL if memory runs out.
fleck_description *describe(const fleck_allocator *allocator);

// Of a world in which the effect has played for half a second.
uint64_t hash_and_release(fleck_effect *effect);

// The material of one of the effect's renders, as a draw list gives it.
fleck_material material_of(fleck_effect *effect, int index);

// A copy of a pack or a bank with one byte changed and its checksum mended. It is on the heap, so
// that the sanitizer guards its end.
unsigned char *forge(const unsigned char *bytes, size_t size, size_t at, unsigned char value);

// An allocator that fails once, after `left` allocations; never if that is negative.
typedef struct ration {
    int left;
    size_t held;
} ration;

fleck_allocator rationed(ration *limit);

#endif
