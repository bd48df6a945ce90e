// The planner's parts.
#ifndef FLECK_RENDER_PLANNER_H
#define FLECK_RENDER_PLANNER_H

#include "atlas.h"

#include "fleck/frame_plan.h"

#define COUNT_IN(buffer, type) ((int)((buffer).used / sizeof(type)))

enum { COLOR_SPACES = 2 };

typedef struct plan_vertex {
    fleck_mesh_vertex base;
    float copy; // 0 or 1. The shader reads it with the uv, which it follows
    float color[4];
} plan_vertex;

typedef struct mesh_slot {
    uint64_t id, last_draw;
    fleck_color_space space; // of its vertices' colours
    bool used;
    bool closed; // it encloses a volume, so that its back faces are hidden
    // 1 if its faces point away from its middle, -1 if toward it, and 0 if it is flat. Unless it is
    // flat it is uploaded twice over, so that one draw can take its far faces and then its near
    // ones.
    int bulge;
    bool draws_twice; // in the present list
} mesh_slot;

// What a material of the present list uses.
typedef struct material_use {
    uint32_t variant; // of fleck_material_variant
    int mesh;         // a slot, or -1
    bool far_side_first;
} material_use;

// A shader of the game's. The buffers that hold text end with a 0.
typedef struct shader_slot {
    fleck_buffer name, source;
    fleck_buffer code; // the whole fragment stage, unless the driver compiles the source
    bool precompiled;
    fleck_error fault; // why it cannot be used, unless its status is FLECK_OK
} shader_slot;

struct fleck_planner {
    fleck_allocator allocator;
    fleck_plan_device device;
    uint64_t draws;
    int scaled_textures, draw_calls;
    size_t uploaded_bytes;

    // What the back end holds.
    texture_atlas atlases[COLOR_SPACES];
    fleck_buffer meshes;  // of mesh_slot
    fleck_buffer shaders; // of shader_slot; the first is the hook

    // What is being planned.
    fleck_draw_list list;
    bool old_list; // it is a copy of one that was laid out by an older release's header
    fleck_plan_target target;
    fleck_draw_options options;
    fleck_buffer materials, batches;     // for a list that the planner makes or copies
    fleck_buffer uses;                   // of material_use
    uint32_t any_variant, every_variant; // the union and the intersection of theirs
    bool reads_depth;

    // The plan, and what it points to.
    fleck_frame_plan plan;
    fleck_buffer data, texel_uploads, mesh_uploads, table, constants, steps;
    fleck_error shortfall;
    fleck_buffer code;
};

static inline fleck_color_space atlas_for(const fleck_planner *planner, image_use use)
{
    return use == IMAGE_DATA ? FLECK_GAMMA : planner->list.color_space;
}

// planner.c

// Empties the plan, and takes the caller's structs, of which `options` may be NULL.
void fleck_planner_begin(fleck_planner *planner, const fleck_plan_target *target,
                         const fleck_draw_options *options);
// Points the plan at its buffers.
const fleck_frame_plan *fleck_planner_finish(fleck_planner *planner);
// Returns so many more bytes at the end of a buffer, which may move. NULL if memory runs out.
void *fleck_planner_extend(fleck_planner *planner, fleck_buffer *buffer, size_t bytes);
// Returns the offset of a copy in the plan's constants, or SIZE_MAX if memory runs out.
size_t fleck_add_constants(fleck_planner *planner, const void *constants, size_t bytes);
bool fleck_add_step(fleck_planner *planner, const fleck_plan_step *step);
// Where to write why the plan falls short, or NULL if it has a cause already.
fleck_error *fleck_shortfall(fleck_planner *planner);

// uploads.c

// Plans the uploads of the list's images and meshes, and fills `uses`. `draw` is when they count as
// last drawn.
bool fleck_plan_uploads(fleck_planner *planner, uint64_t draw, fleck_error *error);

// meshes.c

// Returns its slot, or -1 if memory runs out.
int fleck_use_mesh(fleck_planner *planner, const fleck_mesh *mesh, uint64_t draw);
// Whether a material's mesh hides its far faces.
bool fleck_is_solid(const fleck_material *material, const mesh_slot *mesh);
// Sets `far_side_first` of the list's materials, and `draws_twice` of their meshes.
void fleck_order_faces(fleck_planner *planner);
bool fleck_evict_meshes(fleck_planner *planner);

// passes.c

// False if memory runs out.
bool fleck_plan_passes(fleck_planner *planner);

// game_shaders.c

// Gives a pipeline the named shader, which may be NULL, and the hook, as far as they can be used.
void fleck_choose_shader(fleck_planner *planner, const char *name, fleck_pipeline *pipeline);
void fleck_release_shaders(fleck_planner *planner);

#endif
