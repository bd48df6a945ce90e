// The renderer's parts.
#ifndef FLECK_GL_RENDERER_H
#define FLECK_GL_RENDERER_H

#include "scene_copy.h"

#define COUNT_IN(buffer, type) ((int)((buffer).used / sizeof(type)))

enum { COLOR_SPACES = 2 };

typedef struct gl_program {
    uint32_t variant;
    int kind, shader; // as the pipeline's `program` and `shader`
    GLuint name;
    GLint constants_location;
    // The constants that it holds: the number of their run, and their offset in its plan.
    uint64_t run;
    size_t constants;
} gl_program;

typedef struct gl_mesh {
    GLuint vertices, indices;
} gl_mesh;

// Where an attribute of the particles' vertex array points.
typedef struct gl_pointer {
    GLuint buffer;
    GLsizei stride;
    size_t offset;
    bool per_instance;
} gl_pointer;

// The GL objects, which are lost with their context.
typedef struct gl_objects {
    GLuint particle_array, empty_array, framebuffer, depth_sampler;
    GLuint streams[FLECK_STREAM_VERTICES], game_uniforms;
    GLuint atlases[COLOR_SPACES];
    gl_pointer pointers[FLECK_MAX_ATTRIBUTES];
    gl_texture table, sums[FLECK_SUM_COUNT];
    gl_scene_copy scene_color, scene_depth;
} gl_objects;

struct fleck_gl {
    gl_device gl;
    fleck_allocator allocator;
    fleck_planner *planner;
    bool abandoned;
    uint64_t generation; // rises when a context is abandoned, which tells the canvases
    uint64_t runs;
    int compiled_programs;
    gl_objects objects;
    fleck_buffer programs; // of gl_program
    fleck_buffer meshes;   // of gl_mesh, by slot
};

// One plan that is being carried out, and the images that it names.
typedef struct gl_run {
    fleck_gl *renderer;
    const fleck_frame_plan *plan;
    const gl_target *target;   // the game's framebuffer; or else:
    const gl_texture *picture; // a canvas's
    gl_texture *bloom;         // a canvas's levels
    GLuint game_depth, game_color;
    fleck_error *error;
} gl_run;

// renderer.c

// Starts a public call, unless there is no context: clears GL's errors and saves the state.
// `options`, for its `warn`, may be NULL.
bool fleck_gl_enter(const fleck_gl *renderer, gl_state *state, int draw_buffers,
                    const fleck_gl_options *options, fleck_error *error);
// Ends it. False unless it has `succeeded` and GL has no error.
bool fleck_gl_leave(fleck_gl *renderer, const gl_state *state, bool succeeded, const char *action,
                    fleck_error *error);

// The same two for a stateless call.
void fleck_gl_enter_stateless(fleck_gl *renderer, gl_state *state, const fleck_gl_frame *frame);
bool fleck_gl_leave_stateless(fleck_gl *renderer, bool succeeded);

// Deletes the textures and meshes. A draw makes again those that it needs.
void fleck_gl_release_storage(fleck_gl *renderer);

void fleck_gl_warn(const fleck_gl_options *options, const char *format, ...) FLECK_PRINTF(2);

// programs.c

// Compiles the pipeline's program when it is first asked for. If a shader of the game's does not
// compile, the planner is told, and this gives the one to use instead. NULL on any other failure.
// Valid until the next call.
gl_program *fleck_gl_find_program(fleck_gl *renderer, const fleck_pipeline *pipeline,
                                  fleck_error *error);
// Those whose variant has all these bits.
void fleck_gl_delete_programs(fleck_gl *renderer, uint32_t variant);

// upload.c

// Carries out a plan's uploads, and binds the atlases and the table.
bool fleck_gl_upload(fleck_gl *renderer, const fleck_frame_plan *plan, fleck_error *error);
void fleck_gl_delete_meshes(fleck_gl *renderer);

// geometry.c

// Draws a step's instances with the current program.
void fleck_gl_draw_instances(fleck_gl *renderer, const fleck_frame_plan *plan,
                             const fleck_plan_step *step);

// steps.c

bool fleck_gl_run_steps(const gl_run *run);

#endif
