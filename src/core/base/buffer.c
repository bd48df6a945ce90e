#include "buffer.h"

#include "macros.h"
#include "memory.h"

#include <string.h>

bool fleck_buffer_reserve(fleck_buffer *buffer, const fleck_allocator *allocator, size_t bytes,
                          bool keep)
{
    if (bytes <= buffer->bytes)
        return true;
    bytes = FLECK_MAX(bytes, buffer->bytes + buffer->bytes / 2);
    if (!keep)
        fleck_buffer_release(buffer, allocator);

    const fleck_buffer grown = {fleck_allocate(allocator, bytes), bytes, buffer->used};
    if (!grown.data)
        return false;
    if (buffer->data)
        memcpy(grown.data, buffer->data, buffer->bytes);
    fleck_buffer_release(buffer, allocator);
    *buffer = grown;
    return true;
}

bool fleck_buffer_append(fleck_buffer *buffer, const fleck_allocator *allocator, const void *bytes,
                         size_t size)
{
    if (size > SIZE_MAX - buffer->used ||
        !fleck_buffer_reserve(buffer, allocator, buffer->used + size, true))
        return false;
    if (size)
        memcpy((char *)buffer->data + buffer->used, bytes, size);
    buffer->used += size;
    return true;
}

void fleck_buffer_release(fleck_buffer *buffer, const fleck_allocator *allocator)
{
    fleck_release(allocator, buffer->data, buffer->bytes);
    *buffer = (fleck_buffer){0};
}
