#include "platform.h"

#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *fleck_version(void)
{
    return FLECK_VERSION;
}

void *fleck_allocate(const fleck_allocator *allocator, size_t bytes)
{
    size_t alignment = bytes >= 64 ? 64 : 16;
    bytes = FLECK_MAX(bytes, 1);
    if (allocator && allocator->allocate)
        return allocator->allocate(allocator->user, bytes, alignment);
    return fleck_heap_allocate(bytes, alignment);
}

void fleck_release(const fleck_allocator *allocator, void *memory, size_t bytes)
{
    if (!memory)
        return;
    if (!allocator || !allocator->allocate)
        fleck_heap_release(memory);
    else if (allocator->release)
        allocator->release(allocator->user, memory, FLECK_MAX(bytes, 1));
}

bool fleck_fail(fleck_error *error, fleck_status status, const char *name, const char *place,
                const char *format, ...)
{
    if (!error)
        return false;
    // Built aside, because the arguments may point into `error`.
    fleck_error made = {.status = status};
    name = name ? name : "";
    place = place ? place : "";
    snprintf(made.place, sizeof made.place, "%s", place);
    int length = snprintf(made.message, sizeof made.message, "%.400s%s%s%s", name,
                          *name ? ": " : "", made.place, *place ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message + length, sizeof made.message - (size_t)length, format, arguments);
    va_end(arguments);
    *error = made;
    return false;
}

bool fleck_fail_memory(fleck_error *error, const char *name)
{
    return fleck_fail(error, FLECK_ERROR_MEMORY, name, NULL, "out of memory");
}

static void copy_after_size(void *to, const void *from, size_t size)
{
    if (size > sizeof size)
        memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

void fleck_adopt(void *ours, size_t our_size, const void *theirs)
{
    if (theirs)
        copy_after_size(ours, theirs, FLECK_MIN(*(const size_t *)theirs, our_size));
}

void fleck_hand_over(void *theirs, const void *ours, size_t our_size)
{
    copy_after_size(theirs, ours, FLECK_MIN(*(const size_t *)theirs, our_size));
}

static int ascii_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool fleck_same_word(const char *a, const char *b)
{
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return !*a && !*b;
}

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

bool fleck_buffer_reserve(fleck_buffer *buffer, const fleck_allocator *allocator, size_t bytes,
                          bool keep)
{
    if (bytes <= buffer->bytes)
        return true;
    bytes = FLECK_MAX(bytes, buffer->bytes + buffer->bytes / 2);
    if (!keep)
        fleck_buffer_release(buffer, allocator);
    void *data = fleck_allocate(allocator, bytes);
    if (!data)
        return false;
    if (buffer->data)
        memcpy(data, buffer->data, buffer->bytes);
    fleck_buffer_release(buffer, allocator);
    *buffer = (fleck_buffer){data, bytes};
    return true;
}

void fleck_buffer_release(fleck_buffer *buffer, const fleck_allocator *allocator)
{
    fleck_release(allocator, buffer->data, buffer->bytes);
    *buffer = (fleck_buffer){0};
}
