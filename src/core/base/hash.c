#include "hash.h"

#include "macros.h"

#include <string.h>

// A bijection of `hash` for any word, and of `word` for any hash: no single change can cancel.
static uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

uint64_t fleck_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    hash = hash_word(hash + 0x632BE59BD9B4E019U, size);
    // Four chains side by side hide the multiplier's latency.
    if (size >= 32) {
        uint64_t chains[4] = {1, 2, 3, 4};
        for (; size >= 32; size -= 32, at += 32) {
            uint64_t words[4];
            memcpy(words, at, 32);
            for (int i = 0; i < 4; i++)
                chains[i] = hash_word(chains[i], words[i]);
        }
        for (int i = 0; i < 4; i++)
            hash = hash_word(hash, chains[i]);
    }
    while (size) {
        uint64_t word = 0;
        size_t part = FLECK_MIN(size, 8);
        memcpy(&word, at, part);
        hash = hash_word(hash, word);
        at += part;
        size -= part;
    }
    return hash_word(hash, 0);
}
