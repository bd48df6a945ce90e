// What the TypeScript calls beside Fleck's own functions. It passes the structs that never change,
// such as a transform, as they are; these calls fill in the ones that may grow. ../src/native
// declares the same for the other side.
#ifndef FLECK_WEB_H
#define FLECK_WEB_H

#include "file/internal.h"
#include "fleck/fleck.h"
#include "fleck/gl.h"

// results.c

// Of the last call that failed.
fleck_error *web_error(void);
// Hands numbers back: each call that returns `const double *` fills the same row.
#define WEB_ROW(...) web_row((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))
#define XYZ(vector) (vector).x, (vector).y, (vector).z
const double *web_row(const double *numbers, size_t bytes);
static inline double web_address(const void *pointer)
{
    return (double)(uintptr_t)pointer;
}

// A definition whose warnings are kept until web_forget_files, each on a line.
fleck_effect_definition web_definition(void);
const char *web_warnings(void);
void web_forget_warnings(void);

// files.c: loading reads only the files that it has been given, and notes the others that it wants.

// It takes over `bytes`, which are from malloc. A decoded image is its width and height as 32-bit
// numbers and then its pixels, or else nothing.
bool web_give_file(const char *name, void *bytes, size_t size);
// The name, and for an image to decode its bytes and their size. NULL past the last.
const double *web_wanted_file(int index);
void web_forget_files(void);

// effect.c

fleck_effect *web_load(const char *path, fleck_asset_cache *cache);
fleck_bank *web_open_bank(const char *path);
const double *web_effect_about(const fleck_effect *effect);
const double *web_effect_parameter(const fleck_effect *effect, int index);
const double *web_effect_emitter(const fleck_effect *effect, int index);

// importer.c: the address and the size of a pack, to be freed.
const double *web_import(const char *path);

// world.c

fleck_world *web_create_world(uint32_t seed, double fixed_step, double memory_cap,
                              int event_capacity, bool y_down, bool z_up, bool left_handed);
const double *web_world_stats(const fleck_world *world);
const double *web_world_event(const fleck_world *world, int index);
const char *web_world_hash(const fleck_world *world, bool essential);
// `vectors` are the position and the direction.
bool web_set_force(fleck_world *world, int slot, fleck_force_kind kind, const fleck_vec3 vectors[2],
                   float strength, float radius);
// The placement's scale is a box's size.
bool web_set_collider(fleck_world *world, int slot, fleck_collider_kind kind,
                      const fleck_transform *placement, const fleck_vec3 *normal, float radius,
                      uint32_t surface);
// `vectors` are the position, the column step and the row step.
bool web_set_height_field(fleck_world *world, int slot, const float *heights, int columns, int rows,
                          const fleck_vec3 vectors[3], bool one_sided, uint32_t surface);
bool web_restore(fleck_world *world, const void *bytes, size_t size, fleck_effect *const *effects,
                 int effect_count, bool tolerant);

// instance.c

// The index and the generation, which are 0 if it was refused; NULL if it failed.
const double *web_play(fleck_world *world, fleck_effect *effect, const fleck_transform *transform,
                       bool seeded, uint32_t seed, double age, double period, bool keep,
                       double user, bool essential, int priority);
const double *web_next_instance(const fleck_world *world, const fleck_instance *instance);
const double *web_instance_stats(const fleck_world *world, const fleck_instance *instance);
const double *web_instance_bounds(const fleck_world *world, const fleck_instance *instance,
                                  int emitter);
const double *web_particle(const fleck_world *world, const fleck_instance *instance, int emitter,
                           size_t slot);
void web_set_texture(fleck_world *world, const fleck_instance *instance, int emitter,
                     uint32_t name);
int web_emit_many(fleck_world *world, const fleck_instance *instance, int emitter, int count,
                  const fleck_vec3 *positions, const fleck_vec3 *velocities, const float *lifetimes,
                  const float *widths, const fleck_color *colors);
bool web_set_mesh(fleck_world *world, const fleck_instance *instance, const fleck_vec3 *positions,
                  const fleck_vec3 *normals, uint32_t vertex_count, const uint32_t *indices,
                  uint32_t index_count, bool teleport);

// camera.c

// The one camera that calls take. Its view and projection are at web_camera_matrices.
fleck_camera *web_camera(int width, int height, int min_layer, int max_layer, fleck_sort_order sort,
                         bool left_handed, bool depth_zero_to_one, bool reversed_depth);
float *web_camera_matrices(void);
// An orbit is its target, yaw, pitch, distance, field of view and orthographic height.
struct orbit;
void web_camera_from_orbit(const struct orbit *from);
// Plays the effect through, and gives an orbit that shows all of it.
const struct orbit *web_fit_orbit(fleck_effect *effect, int width, int height);

// renderer.c

fleck_view *web_create_view(fleck_color_space space, fleck_transparency transparency,
                            bool opaque_first);
const double *web_list_stats(const fleck_draw_list *list);

fleck_gl *web_create_renderer(void);
bool web_rebuild_renderer(fleck_gl *renderer);
// The colour and depth formats of the bound framebuffer, or NULL.
const double *web_describe_frame(fleck_gl *renderer);
// Says what is bound, for the calls below.
void web_set_frame(unsigned framebuffer, int x, int y, int width, int height, unsigned color_format,
                   unsigned depth_format, bool scissor_test);
// `sun` is the direction toward it, its colour, and the ambient colour. `projection`, which may be
// NULL, replaces the list's.
bool web_draw(fleck_gl *renderer, const fleck_draw_list *list, const fleck_gl_canvas *canvas,
              const fleck_vec3 sun[3], const float *projection, const void *uniforms,
              size_t uniform_bytes, bool depth_test);
bool web_set_shader(fleck_gl *renderer, const char *name, const char *source);
bool web_prepare(fleck_gl *renderer, fleck_effect *effect, fleck_color_space space,
                 fleck_transparency transparency);
bool web_begin_canvas(fleck_gl_canvas *canvas, int width, int height, fleck_color_space space,
                      const fleck_color *background, int supersample, float bloom, float exposure,
                      bool tone_map);

#endif
