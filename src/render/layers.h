// The layers of a material as the shaders read them.
#ifndef FLECK_RENDER_LAYERS_H
#define FLECK_RENDER_LAYERS_H

#include "materials.h"

// Appends those that go in an atlas to a list of `count`, and returns its new length.
int fleck_layer_images(const fleck_layers *layers, material_image images[MAX_MATERIAL_IMAGES],
                       int count);

// The bits of fleck_variant that they need.
uint32_t fleck_layers_variant(const fleck_layers *layers);

// Appends the row of a material's layers to the table, and returns its first texel. 0 if memory
// runs out.
size_t fleck_write_layers(fleck_planner *planner, const fleck_material *material);

#endif
