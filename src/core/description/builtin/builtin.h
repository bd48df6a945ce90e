// The textures and meshes that are made by code.
#ifndef FLECK_BUILTIN_H
#define FLECK_BUILTIN_H

#include "core/base/maths.h"
#include "core/base/support.h"
#include "fleck/description.h"

// NULL past the last.
const char *fleck_sprite_name(int index);
const char *fleck_solid_name(int index);

// Each makes the asset at `index` and adds it under `name`.
bool fleck_sprite_add(fleck_description *description, int index, const char *name,
                      fleck_error *error);
bool fleck_solid_add(fleck_description *description, int index, const char *name,
                     fleck_error *error);

#endif
