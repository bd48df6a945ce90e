// The renderer's parts.
#ifndef FLECK_GL_RENDERER_H
#define FLECK_GL_RENDERER_H

#include "neutral/atlas.h"
#include "scene_copy.h"

// What a variant of the particle shader does. Each is a macro of the shader's, named in programs.c.
enum {
    SHADER_MESH = 1,
    SHADER_EXTRAS = 2,
    SHADER_RICH = 4, // lighting, erosion and fades
    SHADER_GAME_TEXTURE = 8,
    SHADER_OIT = 16,
    SHADER_DISTORT = 32,
    SHADER_OVERDRAW = 64,
    SHADER_GAME_MASK = 128,
    SHADER_VARIANTS = 256,
};

// The full-screen passes.
typedef enum gl_screen_pass {
    SCREEN_COMPOSITE,
    SCREEN_THRESHOLD,
    SCREEN_DOWNSAMPLE,
    SCREEN_UPSAMPLE,
    SCREEN_RESOLVE,
    SCREEN_SHOW,
    SCREEN_SHOW_LINEAR, // for a target that encodes sRGB itself
    SCREEN_PASSES,
} gl_screen_pass;

typedef struct gl_mesh {
    uint64_t id, last_draw;
    GLuint vertices, indices;
    bool closed;
} gl_mesh;

enum { COLOR_SPACES = 2, OIT_TARGETS = 3 };

// The GL objects, which are lost with their context.
typedef struct gl_objects {
    GLuint particle_programs[SHADER_VARIANTS], screen_programs[SCREEN_PASSES];
    GLuint particle_array, empty_array, records, extras, framebuffer, depth_sampler;
    GLuint atlases[COLOR_SPACES];
    gl_texture materials, oit_targets[OIT_TARGETS];
    gl_scene_copy scene_color, scene_depth;
} gl_objects;

struct fleck_gl {
    gl_device gl;
    fleck_allocator allocator;
    bool abandoned;
    uint64_t generation; // rises when a context is abandoned, which tells the canvases
    uint64_t draws;
    int draw_calls, scaled_textures;
    gl_objects objects;
    texture_atlas atlases[COLOR_SPACES];
    fleck_buffer meshes, scratch;
    int mesh_count;
};

// renderer.c

// Starts a public call, unless there is no context: clears GL's errors and saves the state.
// `options`, for its `warn`, may be NULL.
bool fleck_gl_enter(const fleck_gl *renderer, gl_state *state, int draw_buffers,
                    const fleck_gl_options *options, fleck_error *error);
// Ends it. False unless it has `succeeded` and GL has no error.
bool fleck_gl_leave(fleck_gl *renderer, const gl_state *state, bool succeeded, const char *action,
                    fleck_error *error);

void fleck_gl_warn(const fleck_gl_options *options, const char *format, ...) FLECK_PRINTF(2);

// programs.c

// Each compiles its program when it is first asked for, and makes it current. 0 if that fails.
GLuint fleck_gl_use_particle_program(fleck_gl *renderer, unsigned variant, fleck_error *error);
GLuint fleck_gl_use_screen_program(fleck_gl *renderer, gl_screen_pass pass, fleck_error *error);
// Runs the current screen program over the viewport.
void fleck_gl_draw_full_screen(fleck_gl *renderer);

// upload.c

// Uploads the list's images, materials, meshes and records, and binds the textures.
bool fleck_gl_upload(fleck_gl *renderer, const fleck_draw_list *list,
                     const fleck_gl_options *options, fleck_error *error);

// geometry.c

// Uploads it unless that has been done. NULL if memory runs out.
const gl_mesh *fleck_gl_use_mesh(fleck_gl *renderer, const fleck_mesh *mesh);
void fleck_gl_evict_meshes(fleck_gl *renderer, uint64_t before_draw);
void fleck_gl_upload_records(fleck_gl *renderer, const fleck_draw_list *list);
// Draws a batch's instances with the current program.
void fleck_gl_draw_instances(fleck_gl *renderer, const fleck_draw_list *list,
                             const fleck_batch *batch);

#endif
