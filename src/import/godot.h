// The parts of the Godot importer.
#ifndef FLECK_IMPORT_GODOT_H
#define FLECK_IMPORT_GODOT_H

#include "godot_text.h"
#include "placement.h"
#include "values.h"

// One particle node, while it is converted.
typedef struct godot_emitter {
    fleck_importer *importer;
    const fleck_node *node;
    const fleck_node *process; // a GPU node's material, or the CPU node itself
    fleck_node *emitter;
    bool godot4, flat, gpu, local;
    bool spawned; // another node's sub-emitter
    fleck_color_space space;
    fleck_placement placement; // in Fleck's axes
    double scale;              // of speeds and forces that are given in the node's own space
    double pace;               // speed_scale
    double life;               // in Godot's seconds
} godot_emitter;

// A Vector2, Vector3 or Color over `values`, which holds the default.
void fleck_godot_numbers(fleck_importer *importer, const fleck_node *owner, const char *key,
                         double *values, int count);

// The same for a place or a direction, with a 2D scene's +Y turned up.
void fleck_godot_vector(const godot_emitter *file, const fleck_node *owner, const char *key,
                        double vector[3]);

// A Curve or a Gradient, also inside a texture. False if there is none.
bool fleck_godot_curve(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_track *track);
bool fleck_godot_gradient(fleck_importer *importer, const fleck_node *owner, const char *key,
                          fleck_ramp *ramp);

// A setting with its randomness and its curve. In Godot 3 the randomness of a `both_ways` setting
// reaches down to minus the value.
fleck_band fleck_godot_setting(const godot_emitter *file, const char *name, bool both_ways);
fleck_band fleck_godot_scale(const godot_emitter *file);

// Whether one of the flag_... or particle_flag_... properties is set.
bool fleck_godot_flag(const godot_emitter *file, const char *name);

// The bytes of an ImageTexture, or of an Image, and the section that describes them; else NULL.
const fleck_node *fleck_godot_image_data(fleck_importer *importer, const fleck_node *texture,
                                         fleck_text *bytes);

void fleck_godot_convert_shape(const godot_emitter *file);
void fleck_godot_convert_motion(const godot_emitter *file);
// `tint` is the modulation of the node and of those above it.
void fleck_godot_convert_look(const godot_emitter *file, const double tint[4]);

#endif
