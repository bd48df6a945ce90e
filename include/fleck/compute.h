// Runs emitters in compute shaders, on OpenGL 4.3, OpenGL ES 3.1 or Vulkan. Link fleck::compute,
// and see docs/gpu.md. Vulkan's part is in fleck/compute_vulkan.h.
//
//     fleck_compute *compute = fleck_compute_create_gl(SDL_GL_GetProcAddress, NULL, &error);
//     fleck_world_attach_compute(world, compute, &error);
//
// The world is then played, stepped and drawn as before. Every call on it, and fleck_view_draw,
// needs the context that the compute was made in, and leaves that context's state as it was.
#ifndef FLECK_COMPUTE_H
#define FLECK_COMPUTE_H

#include "fleck/draw.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_compute fleck_compute;

typedef struct fleck_compute_definition {
    size_t size;
    fleck_allocator allocator;
    bool all; // as if every emitter had `"simulation": "gpu"`
    // For tools: a step waits for the GPU, so its events are not late and no pool is too small.
    bool waits;
    // Bytes of the GPU's memory, for particles and their records. Past it births are shed.
    size_t memory_cap;
    // Told once of each emitter that asks for the GPU and runs on the CPU, and why. The `place` is
    // the name of its effect.
    fleck_warn_function *warn;
    void *warn_user;
} fleck_compute_definition;

FLECK_INLINE_API fleck_compute_definition fleck_compute_defaults(void)
{
    fleck_compute_definition definition = {
        sizeof definition, {NULL, NULL, NULL}, false, false, SIZE_MAX, NULL, NULL};
    return definition;
}

// `loader` is as fleck_gl_create takes it. If the context has no compute shaders, or `loader` is
// NULL, this still succeeds: emitters then run on the CPU, and say so.
FLECK_API fleck_compute *fleck_compute_create_gl(void *(*loader)(const char *name),
                                                 const fleck_compute_definition *definition,
                                                 fleck_error *error);
// Destroy or detach its worlds first.
FLECK_API void fleck_compute_destroy(fleck_compute *compute);
// Call this when the context is lost. No more calls are made on it, but to destroy
// Vulkan's objects. At each world's next step its emitters go on on the CPU.
FLECK_API void fleck_compute_abandon(fleck_compute *compute);

// NULL detaches. Emitters that change sides are replayed to their instances' times. Many worlds may
// share one compute, and its shaders.
FLECK_API bool fleck_world_attach_compute(fleck_world *world, fleck_compute *compute,
                                          fleck_error *error);

// Compiles the shaders that an effect will need in this world, and if `view` is not NULL those that
// draw it there. `camera` may be NULL. False if any emitter that asks for the GPU will not get it.
FLECK_API bool fleck_compute_prepare(fleck_world *world, fleck_effect *effect, fleck_view *view,
                                     const fleck_camera *camera);

// Counts, bounds and events come back a few steps late. This waits for the counts and the bounds.
// fleck_emitter_read waits too.
FLECK_API void fleck_compute_wait(fleck_world *world);

// Waits until the device has done all that it was given. This is for timing it.
FLECK_API void fleck_compute_finish(fleck_compute *compute);

// The scene as a camera has drawn it, for `collide` modules whose shape is `scene`.
typedef struct fleck_depth_collider {
    size_t size;
    // A 2D depth texture of OpenGL; or a VkImageView in VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL.
    // It is as large as the camera's viewport, and has its depth from 0 to 1.
    uint64_t texture;
    const fleck_camera *camera;
    bool rows_from_top; // its first row is where the camera has +Y
    float thickness;    // how far behind a surface is solid
    uint32_t surface;   // for events
} fleck_depth_collider;

FLECK_INLINE_API fleck_depth_collider fleck_depth_collider_defaults(void)
{
    fleck_depth_collider collider = {sizeof collider, 0, NULL, false, 0.5F, 0};
    return collider;
}

// Copies the depth on the GPU, for the steps until the next call. NULL removes it. Only emitters on
// the GPU meet it.
FLECK_API bool fleck_world_set_depth_collider(fleck_world *world,
                                              const fleck_depth_collider *collider,
                                              fleck_error *error);

typedef struct fleck_compute_stats {
    size_t size;
    const char *lacks; // why it can run nothing, or NULL
    size_t bytes;      // of the GPU's memory
    int shaders;       // that have been compiled
    uint64_t dispatches;
} fleck_compute_stats;

// Set `size` first.
FLECK_API void fleck_compute_measure(const fleck_compute *compute, fleck_compute_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
