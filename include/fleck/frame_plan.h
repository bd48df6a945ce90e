// A planner turns a draw list into a frame plan: uploads, and then steps, in terms of no graphics
// API. A back end only carries it out. Link fleck::render, and see docs/back-ends.md.
#ifndef FLECK_FRAME_PLAN_H
#define FLECK_FRAME_PLAN_H

#include "fleck/render.h"

#define FLECK_MAX_ATTRIBUTES 16
#define FLECK_MAX_BLOOM_LEVELS 7
#define FLECK_SUM_COUNT 3
#define FLECK_TABLE_WIDTH 512
#define FLECK_CONSTANTS_ALIGNMENT 256

#ifdef __cplusplus
extern "C" {
#endif

// Pipelines

typedef enum fleck_program { FLECK_PROGRAM_PARTICLES, FLECK_PROGRAM_SCREEN } fleck_program;

// The bits of a particle program's variant.
typedef enum fleck_variant {
    FLECK_VARIANT_MESH = 1, // indexed triangles; or else a strip of 4 vertices
    FLECK_VARIANT_EXTRAS = 2,
    FLECK_VARIANT_RICH = 4, // lighting, erosion and fades
    FLECK_VARIANT_GAME_TEXTURE = 8,
    FLECK_VARIANT_OIT = 16,
    FLECK_VARIANT_DISTORT = 32,
    FLECK_VARIANT_OVERDRAW = 64,
    FLECK_VARIANT_GAME_MASK = 128,
    FLECK_VARIANT_VALUES = 256,
    FLECK_VARIANT_GAME_SHADER = 512,
    FLECK_VARIANT_LAYERED = 1024, // with RICH: further textures, ramps and edges
    FLECK_VARIANT_VOLUME = 2048,  // with LAYERED: normal, six-way and motion maps, and decals
} fleck_variant;

// The variant of a screen program, which draws 3 vertices with no attributes.
typedef enum fleck_screen_pass {
    FLECK_SCREEN_COMPOSITE,
    FLECK_SCREEN_THRESHOLD,
    FLECK_SCREEN_DOWNSAMPLE,
    FLECK_SCREEN_UPSAMPLE,
    FLECK_SCREEN_RESOLVE,
    FLECK_SCREEN_SHOW,
    FLECK_SCREEN_FETCH, // copies FLECK_BINDING_COLOR texel for texel: one way to copy depth
} fleck_screen_pass;

typedef enum fleck_blend_factor {
    FLECK_FACTOR_ZERO,
    FLECK_FACTOR_ONE,
    FLECK_FACTOR_SOURCE_COLOR,
    FLECK_FACTOR_ONE_MINUS_SOURCE_COLOR,
    FLECK_FACTOR_ONE_MINUS_SOURCE_ALPHA,
} fleck_blend_factor;

typedef enum fleck_depth_test {
    FLECK_DEPTH_OFF,
    FLECK_DEPTH_LESS_EQUAL,
    FLECK_DEPTH_GREATER_EQUAL,
} fleck_depth_test;

// The vertex buffers. All but the last step once an instance.
typedef enum fleck_stream {
    FLECK_STREAM_RECORDS,
    FLECK_STREAM_EXTRAS,
    FLECK_STREAM_VALUES,
    FLECK_STREAM_VERTICES,
    FLECK_STREAM_COUNT,
} fleck_stream;

// All that a pipeline depends on but its target's formats. It has no padding, so memcmp compares
// it. No face is culled, and the front is counter-clockwise as the picture shows it.
typedef struct fleck_pipeline {
    uint32_t variant;
    uint16_t shader; // with FLECK_VARIANT_GAME_SHADER: which of the game's, or 0 for the hook alone
    uint8_t program; // a fleck_program
    uint8_t blends;  // whether `factors` apply. The equation is always a sum
    uint8_t factors[4]; // fleck_blend_factor: source and destination of colour, and then of alpha
    uint8_t depth_test; // a fleck_depth_test
    uint8_t writes_depth;
    uint16_t strides[FLECK_STREAM_COUNT]; // 0 for a stream that it does not read
    uint16_t reserved;
} fleck_pipeline;

typedef enum fleck_attribute_type {
    FLECK_ATTRIBUTE_FLOAT,
    FLECK_ATTRIBUTE_HALF,
    FLECK_ATTRIBUTE_UINT16, // this and the next reach the shader as integers
    FLECK_ATTRIBUTE_UINT32,
} fleck_attribute_type;

typedef struct fleck_vertex_attribute {
    fleck_stream stream;
    fleck_attribute_type type;
    int components, offset;
    bool ignored; // the variant does not read it, so it is pointed at the records
} fleck_vertex_attribute;

// Fills them in by location, and returns their number.
FLECK_API int fleck_pipeline_attributes(const fleck_pipeline *pipeline,
                                        fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES]);

// The fragment stage's textures. A screen program has the first three, and the vertex stage only
// the table, as its binding 0. Each stage has the step's constants as its uniform block 0, and the
// game's uniforms are the fragment stage's block 1.
typedef enum fleck_binding {
    FLECK_BINDING_COLOR,
    FLECK_BINDING_DEPTH,
    FLECK_BINDING_SCENE,
    FLECK_BINDING_MASK,
    FLECK_BINDING_ATLAS,      // that of the plan's colour space
    FLECK_BINDING_DATA_ATLAS, // that of FLECK_GAMMA
    FLECK_BINDING_TABLE,
    FLECK_BINDING_GAME, // the first of FLECK_MAX_GAME_TEXTURES
    FLECK_BINDING_COUNT = FLECK_BINDING_GAME + FLECK_MAX_GAME_TEXTURES,
} fleck_binding;

// The plan

// The images that steps draw to and read.
typedef enum fleck_plan_image {
    FLECK_IMAGE_NONE,       // it is not read, so bind anything
    FLECK_IMAGE_TARGET,     // the game's colour and depth attachments
    FLECK_IMAGE_GAME_DEPTH, // a texture of the scene's depth that the game gave
    FLECK_IMAGE_GAME_COLOR, // and of its colour; in a picture's plan, the source
    // The back end owns the rest. Those before the bloom are read at the target's own coordinates.
    FLECK_IMAGE_DEPTH_COPY,
    FLECK_IMAGE_COLOR_COPY,
    FLECK_IMAGE_SUMS, // the first of FLECK_SUM_COUNT of float RGBA, which a pass draws to at once
    FLECK_IMAGE_BLOOM = FLECK_IMAGE_SUMS + FLECK_SUM_COUNT, // the first level, of half RGBA
    FLECK_IMAGE_COUNT = FLECK_IMAGE_BLOOM + FLECK_MAX_BLOOM_LEVELS,
} fleck_plan_image;

// A step of any kind but a draw ends the pass before it.
typedef enum fleck_step_kind {
    FLECK_STEP_COPY_DEPTH, // the target's `rect`, to FLECK_IMAGE_DEPTH_COPY
    FLECK_STEP_COPY_COLOR, // and to FLECK_IMAGE_COLOR_COPY
    FLECK_STEP_PASS,       // begins drawing to `target`, with `rect` as the viewport
    FLECK_STEP_DRAW,
} fleck_step_kind;

typedef struct fleck_plan_step {
    fleck_step_kind kind;
    fleck_plan_image target; // of a pass or a draw. A level of bloom is as large as its `rect`
    int rect[4];             // x, y, width and height
    bool clears;             // a pass: to (0, 0, 0, 1)

    // The rest is of a draw.
    fleck_pipeline pipeline;
    fleck_plan_image images[3];       // for the first three bindings
    uint64_t texture, mask_texture;   // not 0: the game's, for the bindings COLOR and MASK
    size_t constants, constant_bytes; // an offset in the plan's `constants`
    int batch;                        // in the list, or -1
    int mesh;                         // a slot, or -1
    uint32_t index_count;
    // Instances. With a count of 0 nothing is drawn, and only the pipeline is wanted.
    size_t first, count;
    // Not NULL: the streams and the number of instances are these, and `count` is 1.
    const fleck_gpu_records *gpu;
    size_t command_offset; // the bytes before its indirect draw
} fleck_plan_step;

// A texture array of RGBA8 with mipmaps. That of FLECK_LINEAR has an sRGB format.
typedef struct fleck_plan_atlas {
    int width, height, layers, levels;
    bool is_new; // make it at this size, in place of any older one
} fleck_plan_atlas;

// Packed rows of RGBA8 at an offset in the plan's `data`, for a part of an atlas.
typedef struct fleck_texel_upload {
    fleck_color_space atlas;
    int level, layer, x, y, width, height;
    size_t offset;
} fleck_texel_upload;

// Frees what is in a mesh's slot. Unless `vertex_bytes` is 0, the plan's `data` has a new mesh for
// it at `offset`: its vertices, and straight after them its 32-bit indices.
typedef struct fleck_mesh_upload {
    int slot;
    size_t offset, vertex_bytes, index_bytes;
} fleck_mesh_upload;

// The part of a stream that is drawn: `data` is that of record `first`.
typedef struct fleck_plan_stream {
    const void *data;
    size_t first, bytes;
} fleck_plan_stream;

// Valid until the planner makes another, and while the list is.
typedef struct fleck_frame_plan {
    fleck_color_space color_space;
    fleck_plan_atlas atlases[2]; // by colour space

    const void *data;
    size_t data_bytes;
    const fleck_texel_upload *texel_uploads;
    const fleck_mesh_upload *mesh_uploads;
    int texel_upload_count, mesh_upload_count;

    // The materials: a texture of float RGBA, FLECK_TABLE_WIDTH wide.
    const float *table;
    int table_height;
    fleck_plan_stream streams[FLECK_STREAM_VERTICES];
    const void *constants; // in blocks that start at multiples of FLECK_CONSTANTS_ALIGNMENT
    size_t constant_bytes;

    const void *steps;
    size_t step_stride;
    int step_count;

    // Not NULL: the plan draws less than the list asks, such as with the standard shader in place
    // of a missing one. Carry it out, and then report this.
    const fleck_error *shortfall;
} fleck_frame_plan;

FLECK_INLINE_API const fleck_plan_step *fleck_frame_step(const fleck_frame_plan *plan, int index)
{
    return (const fleck_plan_step *)((const char *)plan->steps + (size_t)index * plan->step_stride);
}

// A memcpy for mapped memory that the CPU will not read: a large copy goes past the caches.
FLECK_API void fleck_copy_to_device(void *mapped, const void *data, size_t bytes);

// The planner

typedef struct fleck_planner fleck_planner;

// The shaders in one language. A program links only those that it names.
typedef struct fleck_shader_set fleck_shader_set;
FLECK_API const fleck_shader_set *fleck_shaders_glsl(void);
FLECK_API const fleck_shader_set *fleck_shaders_essl(void);
FLECK_API const fleck_shader_set *fleck_shaders_spirv(void);
FLECK_API const fleck_shader_set *fleck_shaders_msl(void);
FLECK_API const fleck_shader_set *fleck_shaders_hlsl(void);

typedef struct fleck_plan_device {
    size_t size;
    const fleck_shader_set *shaders;
    int max_side, max_layers;       // of a texture array
    fleck_shader_compiler *compile; // may be NULL
    void *compile_user;
} fleck_plan_device;

// `allocator` may be NULL.
FLECK_API fleck_planner *fleck_planner_create(const fleck_plan_device *device,
                                              const fleck_allocator *allocator, fleck_error *error);
FLECK_API void fleck_planner_destroy(fleck_planner *planner);

// A planner takes each plan's uploads as done. If they were not, free the meshes and call this:
// later plans upload everything again. `device` may be NULL, or a new one of the same kind.
FLECK_API void fleck_planner_reset(fleck_planner *planner, const fleck_plan_device *device);

// What is drawn to, and the conventions of the API. Set `size`, and clear the rest.
typedef struct fleck_plan_target {
    size_t size;
    int viewport[4];
    bool rows_from_top;   // row 0 of the target is where the matrices have +Y
    bool flips_y;         // the shader negates clip y
    bool zero_to_one;     // the matrices' clip z starts at 0, and not at -1
    bool remaps_depth;    // the shader takes clip z from -1..1 to 0..1
    bool reversed_depth;  // greater is nearer
    float depth_range[2]; // the depth buffer's values at the two ends of clip space
    bool encodes_srgb;    // only a picture's plan asks

    // These matter only where fleck_plan_reads_target is true.
    bool has_color;
    int depth_bits;                      // 0 if there is no depth buffer
    bool has_game_depth, has_game_color; // the images of those names
    bool copies_depth, copies_color;     // the back end can do those steps
    bool one_pass;                       // it cannot leave the target, so it has no sums
    bool draws_indirect;                 // it can draw a step that has `gpu`
} fleck_plan_target;

// Whether the list's plan will read the target's depth or colour. `options` may be NULL.
FLECK_API bool fleck_plan_reads_target(const fleck_draw_list *list,
                                       const fleck_draw_options *options);

// Each returns NULL if it fails, and the planner is then as it is after a reset.
FLECK_API const fleck_frame_plan *fleck_planner_draw(fleck_planner *planner,
                                                     const fleck_draw_list *list,
                                                     const fleck_plan_target *target,
                                                     const fleck_draw_options *options,
                                                     fleck_error *error);
// Uploads the effects' textures and meshes, and has an empty draw for each pipeline they may need.
FLECK_API const fleck_frame_plan *fleck_planner_prepare(fleck_planner *planner,
                                                        const fleck_preparation *preparation,
                                                        const fleck_plan_target *target,
                                                        const fleck_draw_options *options,
                                                        fleck_error *error);

// Bloom, tone mapping and supersampling: makes a picture in the target's viewport from
// FLECK_IMAGE_GAME_COLOR, which is `supersample` times as large. With no look, that is a picture
// already, and is stretched over the viewport. NULL if memory runs out, with no reset.
FLECK_API const fleck_frame_plan *fleck_planner_picture(fleck_planner *planner,
                                                        const fleck_look *look,
                                                        const fleck_plan_target *target,
                                                        fleck_error *error);

// Fills all but `pipelines`.
FLECK_API void fleck_planner_measure(const fleck_planner *planner, fleck_render_stats *stats);

// Shaders

typedef enum fleck_shader_stage { FLECK_STAGE_VERTEX, FLECK_STAGE_FRAGMENT } fleck_shader_stage;

// A stage of a pipeline in the device's language, with its variant and the game's text in it. Text
// ends with a 0 that `bytes` does not count. Valid until the next call; NULL if memory runs out.
FLECK_API const void *fleck_planner_code(fleck_planner *planner, const fleck_pipeline *pipeline,
                                         fleck_shader_stage stage, size_t *bytes);

// Adds, replaces or removes a shader of the game's. Whatever it returns, drop the pipelines that
// have FLECK_VARIANT_GAME_SHADER. `trial` may be NULL, or gets a pipeline by which to try it.
FLECK_API bool fleck_planner_set_shader(fleck_planner *planner, const fleck_shader *shader,
                                        fleck_pipeline *trial, fleck_error *error);

// Says that the driver refused a pipeline. If that has a shader of the game's, it is changed to the
// one to use instead, and this plan and later ones have the message in their `shortfall`, as
// `error` has. Otherwise this returns false, and `error` has the message.
FLECK_API bool fleck_planner_refuse(fleck_planner *planner, fleck_pipeline *pipeline,
                                    const char *message, fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
