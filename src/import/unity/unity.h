// The parts of the Unity importer. Unity is left-handed, so every z changes its sign.
#ifndef FLECK_IMPORT_UNITY_H
#define FLECK_IMPORT_UNITY_H

#include "import/common/images.h"
#include "import/common/transform.h"
#include "import/common/unread.h"
#include "import/common/values.h"
#include "import/unity/yaml.h"

// One ParticleSystem, while it is converted.
typedef struct unity_system {
    fleck_importer *importer;
    const fleck_node *system, *renderer;
    fleck_node *emitter;
    fleck_color_space space;
    fleck_scene_transform to_effect;   // of its shape, in Fleck's axes
    double scale;                      // of its sizes, speeds and forces
    double time_scale;                 // simulationSpeed
    double life;                       // the mean, in Fleck's seconds
    bool ignores_alpha, ignores_color; // as its material does
} unity_system;

double fleck_unity_number(const unity_system *file, const fleck_node *node, const char *path,
                          double otherwise);

// An {x, y, z} over `vector`, which holds the default.
void fleck_unity_vector(fleck_importer *importer, const fleck_node *node, const char *path,
                        double vector[3]);

// A MinMaxCurve, or a plain number, times `factor`.
fleck_min_max fleck_unity_min_max(const unity_system *file, const fleck_node *node,
                                  const char *path, double otherwise, double factor);

// Writes a MinMaxGradient at `path` of `target`, and returns that node. `tint` multiplies it, and
// may be NULL.
fleck_node *fleck_unity_put_color(const unity_system *file, fleck_node *target, const char *path,
                                  const fleck_node *color, const double tint[4]);
// Whether a MinMaxGradient is one colour or gradient whose alpha is always 0.
bool fleck_unity_is_clear(const unity_system *file, const fleck_node *color);
void fleck_unity_color(fleck_importer *importer, const fleck_node *node, double color[4]);

// The module of this name, or NULL if it is missing or switched off.
const fleck_node *fleck_unity_module(const unity_system *file, const char *name);

// The mesh that a reference names, mirrored to Fleck's axes, at `path` of `node`. Returns how many
// times its own size it has to be drawn, or 0 if it cannot be found.
double fleck_unity_put_mesh(const unity_system *file, fleck_node *node, const char *path,
                            const fleck_node *reference);

// The path of the asset that a reference names, or NULL if it is missing or is one of Unity's own.
const char *fleck_unity_path(const unity_system *file, const fleck_node *reference);
// The name that an old .meta file lists under a reference's fileID, or "".
const char *fleck_unity_recycled_name(const fleck_node *meta, const fleck_node *reference);
// The fileID of one of Unity's own assets, or 0.
double fleck_unity_builtin(const unity_system *file, const fleck_node *reference);

typedef enum unity_shader_family {
    UNITY_UNKNOWN_SHADER,
    UNITY_OWN_SHADER,
    UNITY_NOVA_SHADER
} unity_shader_family;

// What the renderer's material of this index does.
typedef struct unity_material {
    const char *blend;
    const char *plain;         // the built-in texture that shows if there is no other, or NULL
    const fleck_node *texture; // the property that holds the main texture, or NULL
    double tint[4];            // in the effect's colour space
    double soft, near_fade[2];
    bool lit, ignores_alpha, ignores_color;
    const fleck_node *source; // the material, or NULL for one that has no file
    unity_shader_family family;
    bool glows_by_map;
    double glow[4]; // the colour of that emission
} unity_material;

unity_material fleck_unity_material(const unity_system *file, int index);

// Writes the material's blend and texture. The particles' render has the `UVModule`, and `turned`
// frames get a quarter turn clockwise.
void fleck_unity_put_material(const unity_system *file, fleck_node *render,
                              const unity_material *surface, const fleck_node *frames, bool turned);

// Where a Transform stands in the prefab, in Fleck's axes.
fleck_scene_transform fleck_unity_transform(fleck_importer *importer, const fleck_node *transform);

// The root-mean-square speed of a particle in mid-life, with its parts taken to be unrelated.
double fleck_unity_typical_speed(const unity_system *file);

void fleck_unity_convert_shape(const unity_system *file);
void fleck_unity_convert_modules(const unity_system *file);
bool fleck_unity_draws_particles(const unity_system *file);
// `surface` is NULL unless it draws them.
void fleck_unity_convert_render(const unity_system *file, const unity_material *surface);
// `head` is the material of the particles themselves, or NULL if they are not drawn.
void fleck_unity_convert_trail(const unity_system *file, fleck_node *render,
                               const unity_material *head);

// Children are marked before any system is converted, and linked after all are.
void fleck_unity_mark_sub_emitters(const unity_system *file);
void fleck_unity_link_sub_emitters(const unity_system *file);

// It comes after all else that reads the system and its renderer.
void fleck_unity_warn_of_unread(const unity_system *file);

#endif
