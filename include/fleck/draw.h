// A view turns a world into a draw list for one camera: records in drawing order, cut into
// batches. Drawing only reads the world. docs/back-ends.md shows how to write a back end.
#ifndef FLECK_DRAW_H
#define FLECK_DRAW_H

#include "fleck/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_view fleck_view;

// The order within a layer. By y, what is lower in the picture is in front.
typedef enum fleck_sort_order {
    FLECK_SORT_BY_DEPTH,
    FLECK_SORT_EFFECTS_BY_Y,   // each instance at its position, but for renders with `sort: y`
    FLECK_SORT_PARTICLES_BY_Y, // each particle at its own
} fleck_sort_order;

// Matrices are column-major, and +Y of clip space is the top of the picture.
typedef struct fleck_camera {
    size_t size;
    float view[16], projection[16];
    int width, height;        // of the viewport, in pixels
    int min_layer, max_layer; // both are drawn
    // Conventions of the matrices, where they are not OpenGL's. The calls below follow them.
    bool left_handed;       // the camera looks along its +Z, and not down its -Z
    bool depth_zero_to_one; // and not from -1 to 1
    bool reversed_depth;    // the near plane is at 1
    fleck_sort_order sort;
} fleck_camera;

FLECK_API void fleck_camera_look_at(fleck_camera *camera, fleck_vec3 eye, fleck_vec3 target,
                                    fleck_vec3 up);
// These two take the aspect from `width` and `height`. The angle and the height are vertical.
// A perspective's `far_depth` may be INFINITY.
FLECK_API void fleck_camera_perspective(fleck_camera *camera, float fov_degrees, float near_depth,
                                        float far_depth);
FLECK_API void fleck_camera_orthographic(fleck_camera *camera, float height, float near_depth,
                                         float far_depth);
// For a `y_down` world: one unit a pixel, with (0, 0) at the top left.
FLECK_API void fleck_camera_screen(fleck_camera *camera);
// Faces the world's 2D effects, with `center` in the middle of the picture and `zoom` pixels to a
// unit. False, with nothing changed, unless all is finite and `zoom` is above 0.
FLECK_API bool fleck_camera_2d(fleck_camera *camera, const fleck_world *world, fleck_vec3 center,
                               float zoom);

// Identity matrices and every layer.
FLECK_INLINE_API fleck_camera fleck_camera_defaults(int width, int height)
{
    fleck_camera camera = {sizeof camera,
                           {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                           {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                           width,
                           height,
                           INT32_MIN,
                           INT32_MAX,
                           false,
                           false,
                           false,
                           FLECK_SORT_BY_DEPTH};
    return camera;
}

typedef uint16_t fleck_half; // IEEE 754 binary16
FLECK_API float fleck_half_to_float(fleck_half half);

// One quad, mesh, or segment of a trail or ribbon.
typedef struct fleck_record {
    float position[3]; // of a segment: the middle of its first edge
    // Full width and height; negative mirrors. Of a segment: [0] is its span in u.
    fleck_half size[2];
    fleck_half color[4]; // straight alpha, in the list's colour space
    uint16_t rotation;   // counter-clockwise in the quad's plane; 65,536 is a full turn
    uint16_t material;
    float frame; // its fraction blends toward (frame + 1) mod frames. Of a segment: its first u
} fleck_record;

// The second stream, for records whose material's form is not FLECK_FORM_CAMERA.
typedef union fleck_extra {
    // FLECK_FORM_AXIS reads only `up`. A mesh's +Z is cross(right, up) × depth.
    struct {
        float right[3], up[3]; // of unit length
        float depth;
    } pose;
    // The corners are position ± side and end ± end_side; v is 0 on the + side and 1 on the other.
    struct {
        float end[3];
        fleck_half side[3], end_side[3];
        fleck_half end_color[4];
    } segment;
} fleck_extra;

// The third stream, for records whose material `has_values`: what follows each particle's life.
typedef struct fleck_values {
    float age; // in seconds
    fleck_half uv_offset[2];
    fleck_half erosion, warp;  // see fleck_layers
    fleck_half additive, glow; // the alpha that is blended is A·(1 − additive)
    fleck_half custom[4];      // for the game's shader
    // At a segment's far end. Its age there is `age` + `age_span`.
    fleck_half end_uv_offset[2];
    fleck_half end_erosion, age_span;
} fleck_values;

// Where a quad's right and up come from, before `rotation` turns them.
typedef enum fleck_form {
    FLECK_FORM_CAMERA,  // the list's `right` and `up`
    FLECK_FORM_AXIS,    // up is pose.up, and the quad turns about it to face the camera
    FLECK_FORM_POSE,    // pose.right and pose.up; every mesh has this form
    FLECK_FORM_SEGMENT, // four corners of its own
} fleck_form;

// What a fragment of colour C and alpha A (texture × record) does to the target D.
typedef enum fleck_blend {
    FLECK_BLEND_ALPHA,         // C·A + D·(1 − A)
    FLECK_BLEND_ADDITIVE,      // C·A + D
    FLECK_BLEND_PREMULTIPLIED, // as alpha, but the texture's colour already holds its alpha
    FLECK_BLEND_MULTIPLY,      // D·(C·A + 1 − A)
    FLECK_BLEND_OPAQUE,        // C where A ≥ 0.5; writes depth
    FLECK_BLEND_SCREEN,        // C·A + D·(1 − C·A)
} fleck_blend;

// Where a texture is read: at uv × scale + offset + per_age × the particle's age.
typedef struct fleck_uv_map {
    float scale[2], offset[2], per_age[2];
    // First uv becomes the turn about the middle, counter-clockwise from the right, and the
    // distance from the middle, which is 1 at the edge.
    bool polar;
} fleck_uv_map;

// Colours that are read at a number from 0 to 1: a row of pixels, the first for 0 and the last
// for 1.
typedef struct fleck_ramp {
    const fleck_image *image; // or NULL
    float scale;              // multiplies its red, green and blue
} fleck_ramp;

// Where a material's ramp is read.
typedef enum fleck_ramp_input {
    FLECK_RAMP_BY_RED, // the texel's, as stored
    FLECK_RAMP_BY_ALPHA,
    FLECK_RAMP_BY_EROSION, // how far the mask is above where a fragment would vanish
} fleck_ramp_input;

typedef enum fleck_cull { FLECK_CULL_NONE, FLECK_CULL_BACK, FLECK_CULL_FRONT } fleck_cull;

// What a layered material adds to a plain one. Any image may be NULL. docs/materials.md gives the
// order in which they apply.
typedef struct fleck_layers {
    fleck_uv_map uv; // of the texture; a particle's `uv_offset` is added to it
    bool border;     // the texture is clear outside 0 to 1

    // Adds (2 × its red and green − 1) × the particle's `warp` to the texture's uv.
    const fleck_image *warp;
    fleck_uv_map warp_uv;
    const fleck_image *detail; // multiplies the texture
    fleck_uv_map detail_uv;
    bool detail_adds; // or adds its colour × its alpha to the texture's colour
    fleck_ramp ramp;  // replaces the colour, and multiplies the alpha
    fleck_ramp_input ramp_input;

    fleck_uv_map mask_uv;
    // 1 − the particle's `erosion` stands for its alpha in the mask's formula, and its alpha fades.
    // With no mask, the texture's own alpha is eroded.
    bool erodes;
    // The texel's alpha becomes clamp((its alpha × the mask − erosion) / softness, 0, 1).
    bool cutout;
    float edge_width, edge_color[4]; // the alpha is how much of the colour it replaces

    fleck_ramp fresnel; // multiplies, at (1 − |normal · view|) ^ power
    float fresnel_power;

    // These four have the texture's region and frames, and their pixels are plain numbers.
    const fleck_image *normal_map; // red is to the right, green is up
    // How it is lit from the right, top and back; and from the left, bottom and front, with the
    // number at which `glow` is read in the alpha.
    const fleck_image *six_way[2];
    const fleck_image *motion; // a frame moves by (2 × its red and green − 1) × motion_strength
    float normal_strength, motion_strength;
    fleck_ramp glow; // is added, times the particle's `glow`

    fleck_cull cull; // which faces of a mesh are left out

    // Above 0: the quad is projected on the scene's depth, so many of its widths to either side.
    float decal_depth;
} fleck_layers;

typedef struct fleck_material {
    fleck_form form;
    fleck_blend blend;
    const fleck_image *image;  // never NULL
    uint64_t texture;          // not 0: the game's own, in place of `image`
    const fleck_mesh *mesh;    // or NULL
    float region[4];           // left, top, width and height of the part in use, from 0 to 1
    int columns, rows, frames; // frames fill the region by rows from the top left
    bool nearest;              // no filtering
    bool repeat;               // uv wraps inside the frame; otherwise it is clamped to it
    bool lit;
    float uv_scale[2], uv_offset[2]; // uv × scale + offset, inside the frame; scrolling is in here
    float pivot[2]; // the point of the quad that stands at `position`; (0.5, 0.5) is the top right
    float emissive; // multiplies the colour, after lighting
    float soft;     // above 0: fades over this distance in front of the scene's depth
    float near_fade[2]; // invisible nearer the camera than [0], whole beyond [1]; off if [1] is 0
    float min_pixels;   // a quad is never drawn smaller on the screen
    float snap;         // above 0: the position is rounded to a grid of this size
    // Not NULL: the record's alpha erodes instead of fading. With m = the mask's red × alpha, a
    // fragment's coverage is clamp((m − 1 + alpha × (1 + softness)) / softness, 0, 1).
    const fleck_image *mask;
    float erosion_softness;
    // Not 0: it draws no colour, but shifts the scene behind along the slope of its alpha, by up to
    // this fraction of the viewport's height.
    float distortion;
    int texture_size[2]; // of `texture`, in pixels; 0 if it is not known
    // Not 0: the game's own mask. It erodes as `mask` does, which is then NULL.
    uint64_t mask_texture;
    float mask_region[4];       // the part of `mask_texture` in use, as `region` gives it
    const char *shader;         // the name of one of the game's, or NULL
    const fleck_layers *layers; // NULL for a plain material
    bool has_values;            // its records use the third stream
} fleck_material;

// Records that one draw call can take. They share a mesh (or none), a game's texture, mask and
// shader (or none), whether they distort, and a blend, where alpha, additive and premultiplied
// count as one. In a list for FLECK_TRANSPARENCY_OIT they share a layer too.
typedef struct fleck_batch {
    size_t first, count;
    int material; // one of its records', for what they share
    int layer;    // of its first record
    bool extras;  // some of its records may use the second stream
    bool values;  // and the third
    bool layered; // some of their materials may have layers
    // Not 0: its records are in the list's `gpu_records` of this number, counted from 1, and
    // `count` is 0. Only a world with compute attached gives such batches.
    int gpu;
} fleck_batch;

// Records that compute shaders have written, from the start of each buffer. A buffer is the name
// of an OpenGL one, or a VkBuffer.
typedef struct fleck_gpu_records {
    uint64_t records, extras, values; // the last two are 0 if the batch has none
    // An indirect draw: the indices of the batch's mesh, or 4 for a quad's strip; the number of
    // records; and three zeros. A second follows, with twice the indices.
    uint64_t command;
    int first_material, last_material; // all of theirs are between these
    float nearest, farthest;           // their depths, as far as the CPU has heard
} fleck_gpu_records;

typedef struct fleck_light {
    fleck_vec3 position;
    float range;
    float color[3]; // linear, with the intensity in it
} fleck_light;

typedef enum fleck_transparency {
    FLECK_TRANSPARENCY_SORT, // by layer, depth, play order, emitter and birth
    FLECK_TRANSPARENCY_OIT,  // by layer alone, for order-independent blending
} fleck_transparency;

// Valid until the view draws again or is destroyed: it holds the effects that it shows. Step
// through each array by its stride, or with the calls below: the structs may grow.
typedef struct fleck_draw_list {
    const void *records, *extras; // an extra has the index of its record; `extras` may be NULL
    size_t record_count, record_stride, extra_stride;
    const void *batches, *materials, *lights;
    int batch_count, material_count, light_count;
    size_t batch_stride, material_stride, light_stride;
    fleck_color_space color_space;
    fleck_transparency transparency;
    float view[16], projection[16];
    int width, height;
    fleck_vec3 eye, right, up, forward; // in world space; right and up as the picture shows them
    bool perspective;
    bool incomplete;                        // memory ran out, and the list is empty
    bool depth_zero_to_one, reversed_depth; // the camera's
    const void *values;                     // as `extras`
    size_t value_stride;
    const void *gpu_records;
    int gpu_count;
    size_t gpu_stride;
} fleck_draw_list;

FLECK_INLINE_API const fleck_record *fleck_list_record(const fleck_draw_list *list, size_t index)
{
    return (const fleck_record *)((const char *)list->records + index * list->record_stride);
}

FLECK_INLINE_API const fleck_extra *fleck_list_extra(const fleck_draw_list *list, size_t index)
{
    return (const fleck_extra *)((const char *)list->extras + index * list->extra_stride);
}

FLECK_INLINE_API const fleck_values *fleck_list_values(const fleck_draw_list *list, size_t index)
{
    return (const fleck_values *)((const char *)list->values + index * list->value_stride);
}

FLECK_INLINE_API const fleck_gpu_records *fleck_list_gpu_records(const fleck_draw_list *list,
                                                                 const fleck_batch *batch)
{
    return (const fleck_gpu_records *)((const char *)list->gpu_records +
                                       (size_t)(batch->gpu - 1) * list->gpu_stride);
}

FLECK_INLINE_API const fleck_batch *fleck_list_batch(const fleck_draw_list *list, int index)
{
    return (const fleck_batch *)((const char *)list->batches + (size_t)index * list->batch_stride);
}

FLECK_INLINE_API const fleck_material *fleck_list_material(const fleck_draw_list *list, int index)
{
    return (const fleck_material *)((const char *)list->materials +
                                    (size_t)index * list->material_stride);
}

FLECK_INLINE_API const fleck_light *fleck_list_light(const fleck_draw_list *list, int index)
{
    return (const fleck_light *)((const char *)list->lights + (size_t)index * list->light_stride);
}

// The material of each of an effect's renders in turn, as it is before it plays; NULL past the
// last.
FLECK_API const fleck_material *fleck_effect_material(const fleck_effect *effect, int index);

typedef struct fleck_view_definition {
    size_t size;
    fleck_allocator allocator;
    fleck_color_space color_space; // that it blends in; other effects' colours are converted
    fleck_transparency transparency;
    bool cull;         // leave out what the camera cannot see
    size_t max_lights; // or 0 for all; the list has first those that add most to the picture
    // There is a depth buffer, so the opaque records of 3D effects can come first in their layer,
    // grouped by mesh. A world with a viewer is always drawn so.
    bool opaque_first;
    // Where there are many trails, points are left out if that moves none by more pixels than this.
    float trail_tolerance;
} fleck_view_definition;

FLECK_INLINE_API fleck_view_definition fleck_view_defaults(void)
{
    fleck_view_definition definition = {sizeof definition,
                                        {NULL, NULL, NULL},
                                        FLECK_LINEAR,
                                        FLECK_TRANSPARENCY_SORT,
                                        true,
                                        0,
                                        false,
                                        1};
    return definition;
}

FLECK_API fleck_view *fleck_view_create(const fleck_view_definition *definition,
                                        fleck_error *error);
FLECK_API void fleck_view_destroy(fleck_view *view);

// Never NULL. The view's buffers follow the room in the world's pools, so it allocates only when
// that has grown.
FLECK_API const fleck_draw_list *fleck_view_draw(fleck_view *view, const fleck_world *world,
                                                 const fleck_camera *camera);

// These hand out the last draw in parts, so that the game can draw its sprites in between. The
// first gives what is left of the records behind a sprite that stands at `position` in `layer`: if
// the camera sorts by depth, or the position is not finite, that is none. The second gives all that
// is left. Never NULL, and valid until the view's next list.
FLECK_API const fleck_draw_list *fleck_view_take_behind(fleck_view *view, int layer,
                                                        fleck_vec3 position);
FLECK_API const fleck_draw_list *fleck_view_take_rest(fleck_view *view);

// Has later draws write their records to the caller's memory, such as a mapped GPU buffer, which
// is never read. A list that does not fit, or is sorted by y, goes to the view's own: see
// `records`. NULL ends this.
FLECK_API void fleck_view_set_buffer(fleck_view *view, void *records, size_t bytes);

// Plain triangles, for a renderer that has no instancing.

typedef struct fleck_vertex {
    float position[3]; // world space
    float uv[2];       // in the whole texture, (0, 0) at its top left
    float color[4];    // straight alpha
} fleck_vertex;

// Triangles that share a texture, a filter and a blend.
typedef struct fleck_run {
    size_t first_index, index_count;
    int material; // in the draw list
} fleck_run;

typedef struct fleck_triangles {
    const fleck_vertex *vertices;
    const uint32_t *indices;
    const fleck_run *runs;
    size_t vertex_count, index_count, run_count;
} fleck_triangles;

// Expands the view's last list, or the part that was last taken. Valid until the view draws or
// expands again; NULL if memory runs out.
FLECK_API const fleck_triangles *fleck_view_triangles(fleck_view *view);

#ifdef __cplusplus
}
#endif
#endif
