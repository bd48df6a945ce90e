// What compute needs of a graphics API. Commands take effect in the order in which they are given.
#ifndef FLECK_DEVICE_H
#define FLECK_DEVICE_H

#include "recorder/program.h"

#include "fleck/compute.h"

#define FLECK_TEXTURE_BINDING (FLECK_BUFFERS + 1)

typedef struct fleck_device fleck_device;

// All zeros for none.
typedef struct fleck_device_buffer {
    uint64_t handle;
    size_t bytes;
    uint64_t submission; // these two are the device's own
    void *pointer;
} fleck_device_buffer;

typedef struct fleck_dispatch {
    uint64_t shader;
    const fleck_device_buffer *buffers[FLECK_BUFFERS]; // NULL where the shader has none
    uint64_t texture;
    const void *uniforms, *rows; // the rows are bound in place of buffer `row_binding`
    size_t uniform_bytes, row_bytes;
    int row_binding;
    uint32_t groups[2];
    // Not NULL: the workgroups are three words of this buffer.
    const fleck_device_buffer *indirect;
    uint32_t indirect_word;
} fleck_dispatch;

typedef struct fleck_device_calls {
    // `readable` ones are only copied to and read. False if memory runs out.
    bool (*create_buffer)(fleck_device *device, fleck_device_buffer *buffer, size_t bytes,
                          bool readable);
    void (*destroy_buffer)(fleck_device *device, fleck_device_buffer *buffer);
    void (*write)(fleck_device *device, const fleck_device_buffer *to, size_t offset,
                  const void *data, size_t bytes);
    void (*copy)(fleck_device *device, const fleck_device_buffer *from, size_t from_offset,
                 const fleck_device_buffer *to, size_t to_offset, size_t bytes);
    // Marks the end of the copies to a readable buffer. Reading is false, unless it may `wait`,
    // until those are done.
    void (*fence)(fleck_device *device, fleck_device_buffer *readable);
    bool (*read)(fleck_device *device, fleck_device_buffer *readable, size_t offset, void *to,
                 size_t bytes, bool wait);

    // Of SPIR-V, or of GLSL without its #version and with a last zero. 0 if it fails, with the
    // reason in `log`.
    uint64_t (*compile)(fleck_device *device, const void *code, size_t bytes, char *log,
                        size_t log_size);
    void (*destroy_shader)(fleck_device *device, uint64_t shader);
    void (*dispatch)(fleck_device *device, const fleck_dispatch *dispatch);

    // Sends what it was given, and leaves the API as the game had it.
    void (*flush)(fleck_device *device);
    // The same, and waits until that is done.
    void (*finish)(fleck_device *device);
    // With `lost`, it makes no call on the API.
    void (*destroy)(fleck_device *device, bool lost);
} fleck_device_calls;

struct fleck_device {
    const fleck_device_calls *calls;
    size_t max_buffer_bytes;
    bool takes_spirv;
    bool frees_when_lost; // its objects outlive the loss of the device, and must still be destroyed
    bool failed;          // a command could not be given
};

// With no device yet. NULL if memory runs out.
FLECK_API fleck_compute *fleck_create_compute(const fleck_compute_definition *definition,
                                              fleck_error *error);
FLECK_API const fleck_allocator *fleck_compute_allocator(const fleck_compute *compute);
// It takes the device over. With NULL, `lacks` says why there is none.
FLECK_API void fleck_give_device(fleck_compute *compute, fleck_device *device, const char *lacks);

#endif
