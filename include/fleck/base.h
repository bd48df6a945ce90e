// What every part of Fleck shares: errors, memory and plain geometry.
//
// A struct that begins with `size` may gain members in later releases. Start from its
// fleck_*_defaults() function and change what you need. A NULL definition means the defaults.
#ifndef FLECK_BASE_H
#define FLECK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLECK_VERSION "0.1.0"

// Define FLECK_SHARED when using Fleck as a Windows DLL.
#ifndef FLECK_API
#if defined(_WIN32) && defined(FLECK_SHARED) && defined(FLECK_BUILDING)
#define FLECK_API __declspec(dllexport)
#elif defined(_WIN32) && defined(FLECK_SHARED)
#define FLECK_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define FLECK_API __attribute__((visibility("default")))
#else
#define FLECK_API
#endif
#endif

// A function that is defined in a header. The libraries export it too, for other languages.
#ifndef FLECK_INLINE_API
#ifdef FLECK_EXPORT_INLINES
#define FLECK_INLINE_API FLECK_API extern inline
#else
#define FLECK_INLINE_API static inline
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fleck_status {
    FLECK_OK,
    FLECK_ERROR_MEMORY,      // the allocator or the memory cap said no
    FLECK_ERROR_ARGUMENT,    // a call was used wrongly
    FLECK_ERROR_INVALID,     // an effect, asset, pack or snapshot is malformed or past a limit
    FLECK_ERROR_VERSION,     // it needs a newer Fleck
    FLECK_ERROR_FILE,        // a file or asset is missing, or cannot be read or written
    FLECK_ERROR_UNSUPPORTED, // this machine or build lacks what was asked for
} fleck_status;

// Filled by a call that fails; any `error` argument may be NULL.
typedef struct fleck_error {
    fleck_status status;
    char place[256];    // "emitters[1].modules[0]" or "7:12"; empty if there is none
    char message[1024]; // file, place and cause, ready to print
} fleck_error;

// With NULL functions Fleck uses the C library's heap. Tasks on worker threads never allocate.
typedef struct fleck_allocator {
    void *(*allocate)(void *user, size_t bytes, size_t alignment); // NULL when there is none
    void (*release)(void *user, void *memory, size_t bytes);
    void *user;
} fleck_allocator;

typedef struct fleck_vec3 {
    float x, y, z;
} fleck_vec3;

typedef struct fleck_quat {
    float x, y, z, w;
} fleck_quat;

// Straight alpha, in the colour space of the effect that it is given to; may pass 1.
typedef struct fleck_color {
    float r, g, b, a;
} fleck_color;

typedef struct fleck_box {
    fleck_vec3 min, max;
} fleck_box;

// An effect points along the transform's +Y. A negative scale mirrors it.
typedef struct fleck_transform {
    fleck_vec3 position;
    fleck_quat rotation;
    fleck_vec3 scale;
} fleck_transform;

typedef enum fleck_color_space {
    FLECK_LINEAR, // colours mix as light does
    FLECK_GAMMA,  // sRGB values mix as they are, as in most 2D games
} fleck_color_space;

// sRGB with straight alpha, four bytes a pixel, rows from the top.
typedef struct fleck_image {
    uint64_t id; // a hash of the content, by which a renderer can keep its copy
    int width, height;
    const uint8_t *pixels;
} fleck_image;

typedef struct fleck_mesh_vertex {
    float position[3];
    float normal[3];
    float uv[2]; // (0, 0) is the texture's top left
} fleck_mesh_vertex;

// Counter-clockwise triangles.
typedef struct fleck_mesh {
    uint64_t id; // a hash of the content, by which a renderer can keep its copy
    uint32_t vertex_count, index_count;
    const fleck_mesh_vertex *vertices;
    const uint32_t *indices;
    // Or NULL. Four bytes a vertex, sRGB with straight alpha, which multiply a particle's colour.
    const uint8_t *colors;
} fleck_mesh;

FLECK_INLINE_API fleck_vec3 fleck_xyz(float x, float y, float z)
{
    fleck_vec3 vector = {x, y, z};
    return vector;
}

// Upright and unscaled at a position.
FLECK_INLINE_API fleck_transform fleck_at(float x, float y, float z)
{
    fleck_transform transform = {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
    return transform;
}

// A turn about an axis by the right-hand rule, with the same bits on every machine.
FLECK_API fleck_quat fleck_turn(fleck_vec3 axis, float angle_degrees);

// The version of the library that is running, to compare with FLECK_VERSION.
FLECK_API const char *fleck_version(void);

#ifdef __cplusplus
}
#endif
#endif
