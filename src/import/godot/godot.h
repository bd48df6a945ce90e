// The parts of the Godot importer.
#ifndef FLECK_IMPORT_GODOT_H
#define FLECK_IMPORT_GODOT_H

#include "import/common/transform.h"
#include "import/common/unread.h"
#include "import/common/values.h"
#include "import/godot/text.h"

// One particle node, while it is converted.
typedef struct godot_emitter {
    fleck_importer *importer;
    const fleck_node *node;
    const fleck_node *process; // a GPU node's material, or the CPU node itself
    fleck_node *emitter;
    bool godot4, is_2d, gpu, local;
    bool planar;  // its particles move and turn in XY, as in 2D they nearly always do
    bool nearest; // in 2D, its textures are not filtered
    bool spawned; // another node's sub-emitter
    fleck_color_space space;
    fleck_scene_transform to_effect; // in Fleck's axes
    double scale;                    // of speeds and forces that are given in the node's own space
    double time_scale;               // speed_scale
    double life;                     // in Godot's seconds
} godot_emitter;

bool fleck_godot_is_emitter(const fleck_node *section);

// The root's path is ".", and its children's are their names.
void fleck_godot_child_path(const char *parent, const char *name, size_t length,
                            char path[FLECK_PATH_BYTES]);
void fleck_godot_node_path(const fleck_node *node, char path[FLECK_PATH_BYTES]);

// Adds the nodes of instanced scenes that have particles, each marked as "@nested".
void fleck_godot_open_instances(fleck_importer *importer, fleck_node *sections);

// A Vector2, Vector3 or Color over `values`, which holds the default.
void fleck_godot_numbers(fleck_importer *importer, const fleck_node *owner, const char *key,
                         double *values, int count);

// The same for a position or a direction, with a 2D scene's +Y turned up.
void fleck_godot_vector(const godot_emitter *file, const fleck_node *owner, const char *key,
                        double vector[3]);

// A Curve or a Gradient, also inside a texture. False if there is none.
bool fleck_godot_curve(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_import_curve *curve);
bool fleck_godot_gradient(fleck_importer *importer, const fleck_node *owner, const char *key,
                          fleck_import_gradient *gradient);

// A setting with its randomness and its curve. In Godot 3 the randomness of a `both_ways` setting
// reaches down to minus the value.
fleck_min_max fleck_godot_setting(const godot_emitter *file, const char *name, bool both_ways);
// Gives one range, or one for each axis, and returns how many.
int fleck_godot_scale(const godot_emitter *file, fleck_min_max scale[3]);

// The curves of a CurveXYZTexture, or that of a CurveTexture three times. Returns 0, 1 or 3.
int fleck_godot_curves(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_import_curve curves[3]);

// Whether one of the flag_... or particle_flag_... properties is set.
bool fleck_godot_flag(const godot_emitter *file, const char *name);

// The bytes of an ImageTexture, or of an Image, and the section that describes them; else NULL.
const fleck_node *fleck_godot_image_data(fleck_importer *importer, const fleck_node *texture,
                                         fleck_text *bytes);

// Gives the texture's size in pixels. With no texture Godot draws plain squares of one pixel.
void fleck_godot_convert_texture(const godot_emitter *file, const fleck_node *owner,
                                 const char *key, fleck_node *render, double size[2]);
// Divides `size` by the grid, which is the members `columns_key` and `rows_key` of `owner`.
void fleck_godot_convert_flipbook(const godot_emitter *file, const fleck_node *owner,
                                  const char *columns_key, const char *rows_key, fleck_node *render,
                                  double size[2]);
// `material` is that of a 3D node, if it is one of Godot's own.
void fleck_godot_convert_colors(const godot_emitter *file, const fleck_node *material,
                                const double tint[4]);

// `turns` is whether the way that a particle is drawn shows its angle.
void fleck_godot_convert_rotation(const godot_emitter *file, bool turns);
void fleck_godot_convert_emission(const godot_emitter *file);
// `child` is the name of the sub-emitter, or NULL.
void fleck_godot_convert_sub_emitter(const godot_emitter *file, const char *child);
void fleck_godot_convert_shape(const godot_emitter *file);
void fleck_godot_convert_motion(const godot_emitter *file);
// `tint` is the modulation of the node and of those above it.
void fleck_godot_convert_render(const godot_emitter *file, const double tint[4]);

// For a node and the resources that were read through it.
void fleck_godot_warn_of_unread(fleck_importer *importer, const fleck_node *node,
                                const char *prefix);

#endif
