// The one growing buffer. Start from {0}.
#ifndef FLECK_BUFFER_H
#define FLECK_BUFFER_H

#include "fleck/base.h"

typedef struct fleck_buffer {
    void *data;
    size_t bytes; // that it has room for
    size_t used;  // by fleck_buffer_append
} fleck_buffer;

// Makes room for so many bytes. Without `keep`, growing loses the contents. False if memory runs
// out.
FLECK_API bool fleck_buffer_reserve(fleck_buffer *buffer, const fleck_allocator *allocator,
                                    size_t bytes, bool keep);
// False if memory runs out, and then the buffer is as it was.
FLECK_API bool fleck_buffer_append(fleck_buffer *buffer, const fleck_allocator *allocator,
                                   const void *bytes, size_t size);
FLECK_API void fleck_buffer_release(fleck_buffer *buffer, const fleck_allocator *allocator);

#endif
