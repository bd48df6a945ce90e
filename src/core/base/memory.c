#include "platform.h"

#include "macros.h"
#include "memory.h"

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
