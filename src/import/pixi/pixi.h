// The parts of the PixiJS importer.
#ifndef FLECK_IMPORT_PIXI_H
#define FLECK_IMPORT_PIXI_H

#include "import/common/images.h"

// Rewrites an old configuration as version 5's list of `behaviors`.
void fleck_pixi_upgrade(fleck_importer *importer, fleck_node *config);

// A texture by its name: a file, or a frame of an atlas that lies near the configuration.
const fleck_image *fleck_pixi_texture(fleck_importer *importer, const char *name);

// The value at `x` of a path such as "sin(x/10) * 20"; NaN if it is not understood.
double fleck_pixi_path_at(const char *expression, double x);

#endif
