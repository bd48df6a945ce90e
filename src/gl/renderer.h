// The renderer's parts, and the state of one draw.
#ifndef FLECK_GL_RENDERER_H
#define FLECK_GL_RENDERER_H

#include "device.h"

// A growing array that keeps its contents. Returns it, or NULL if memory runs out.
void *fleck_gl_reserve(fleck_gl *renderer, fleck_buffer *buffer, size_t bytes);

// How an image's pixels are prepared. An image has one entry in the atlas for each use.
typedef enum gl_image_use { USE_STRAIGHT, USE_PREMULTIPLIED, USE_MASK } gl_image_use;

typedef struct gl_atlas_entry {
    uint64_t id, last_draw;
    gl_image_use use;
    int x, y, layer, width, height;
} gl_atlas_entry;

// Every texture of one colour space, premultiplied, on shelves in the layers of one array.
typedef struct gl_atlas {
    GLuint texture;
    int side, layers;
    int x, y, layer, shelf_height; // where the next image goes
    fleck_buffer entries;
    int entry_count;
} gl_atlas;

// Gives the atlas of the list's colour space all of its images, and binds it.
bool fleck_gl_atlas_prepare(fleck_gl *renderer, const fleck_draw_list *list, fleck_error *error);
// The entry of a material's image or mask; NULL if it has none.
gl_atlas_entry *fleck_gl_atlas_find(const gl_atlas *atlas, const fleck_material *material,
                                    bool mask);

// What a variant of the particle shader does. The names are the shader's, in programs.c.
enum {
    SHADER_MESH = 1,
    SHADER_EXTRAS = 2,
    SHADER_RICH = 4, // lighting, erosion and fades
    SHADER_GAME_TEXTURE = 8,
    SHADER_OIT = 16,
    SHADER_DISTORT = 32,
    SHADER_OVERDRAW = 64,
    SHADER_VARIANTS = 128,
};

// The passes that cover the viewport.
typedef enum gl_screen_pass {
    SCREEN_COMPOSITE,
    SCREEN_BRIGHT,
    SCREEN_SHRINK,
    SCREEN_GROW,
    SCREEN_FINISH,
    SCREEN_SHOW,
    SCREEN_PASSES,
} gl_screen_pass;

// Each compiles its program when it is first asked for, and makes it current. 0 if that fails.
GLuint fleck_gl_use_particles(fleck_gl *renderer, unsigned variant, fleck_error *error);
GLuint fleck_gl_use_screen(fleck_gl *renderer, gl_screen_pass pass, fleck_error *error);
// Runs the current screen program over the viewport.
void fleck_gl_cover(fleck_gl *renderer);

typedef struct gl_mesh {
    uint64_t id, last_draw;
    GLuint vertices, indices;
    bool closed; // it encloses a volume, so its back faces are hidden
} gl_mesh;

// What has not been drawn in so many draws may be forgotten.
enum { GL_STALE_DRAWS = 4096 };

struct fleck_gl {
    gl_device gl;
    fleck_allocator allocator;
    uint64_t draws;
    int draw_calls;
    GLuint particle_programs[SHADER_VARIANTS], screen_programs[SCREEN_PASSES];
    GLuint particle_array, empty_array, records, extras, framebuffer;
    gl_atlas atlases[2]; // by colour space
    gl_surface materials, scene_color, scene_depth, sums[3];
    fleck_buffer meshes, scratch;
    int mesh_count;
};

// Uploads the list's records, materials and meshes.
bool fleck_gl_upload(fleck_gl *renderer, const fleck_draw_list *list, fleck_error *error);
// Points the vertex array at a batch.
void fleck_gl_point_at(fleck_gl *renderer, const fleck_draw_list *list, const fleck_batch *batch);
void fleck_gl_forget_meshes(fleck_gl *renderer, uint64_t before_draw);

// The game's framebuffer, for the length of one draw.
typedef struct gl_scene {
    gl_state state;
    bool scissored;
    GLenum color_format, depth_format; // 0 until described; no depth format if it has no depth
} gl_scene;

void fleck_gl_scene_describe(const gl_device *gl, gl_scene *scene);
// Sizes a surface so that it can be read at the scene's own pixel coordinates.
void fleck_gl_scene_fit(const gl_device *gl, const gl_scene *scene, gl_surface *surface,
                        GLenum format);
// Copy to `scene_depth`, or as much to `scene_color` as a batch that distorts can read.
void fleck_gl_scene_copy_depth(fleck_gl *renderer, gl_scene *scene);
void fleck_gl_scene_copy_color(fleck_gl *renderer, gl_scene *scene, const fleck_draw_list *list,
                               const fleck_batch *batch);

#endif
