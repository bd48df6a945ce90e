// The steps of loading that fleck::import shares.
#ifndef FLECK_LOAD_H
#define FLECK_LOAD_H

#include "fleck/file.h"

// A caller's definition laid over the defaults, with assets from files unless it fetches its own.
FLECK_API fleck_effect_definition fleck_file_definition(const fleck_effect_definition *definition);

// Compiles a description, which may be NULL after a failed load, and destroys it.
FLECK_API fleck_effect *fleck_compile_and_destroy(fleck_description *description,
                                                  const fleck_effect_definition *definition,
                                                  fleck_error *error);

#endif
