// The parts of the PixiJS importer.
#ifndef FLECK_IMPORT_PIXI_H
#define FLECK_IMPORT_PIXI_H

#include "import/common/images.h"
#include "import/common/unread.h"
#include "import/common/values.h"

// One configuration, while it is converted.
typedef struct pixi_emitter {
    fleck_importer *importer;
    fleck_node *config, *emitter;
    double life[2]; // the shortest and the longest
    int per_wave;
} pixi_emitter;

double fleck_pixi_number(const pixi_emitter *file, const fleck_node *node, const char *path);

// The `config` of the first behaviour of this type, or NULL. One that is never asked for is warned
// of.
const fleck_node *fleck_pixi_behavior(const pixi_emitter *file, const char *type);

// A list of keys over the life, with its eases.
fleck_import_curve fleck_pixi_curve(const pixi_emitter *file, const fleck_node *config,
                                    const char *key);
// A behaviour over life, with one factor in minMult..1 for each particle, or its Static twin.
fleck_min_max fleck_pixi_min_max(const pixi_emitter *file, const char *type, const char *key,
                                 double otherwise);
fleck_import_gradient fleck_pixi_gradient(const pixi_emitter *file);

// Writes `factor` times each particle's own lifetime.
void fleck_pixi_put_times_lifetime(const pixi_emitter *file, fleck_node *node, const char *path,
                                   double factor);

void fleck_pixi_convert_motion(const pixi_emitter *file);
void fleck_pixi_convert_render(const pixi_emitter *file);
void fleck_pixi_convert_color(const pixi_emitter *file);

// Rewrites an old configuration as version 5's list of `behaviors`.
void fleck_pixi_upgrade(fleck_importer *importer, fleck_node *config);

// A texture by its name: a file, or a frame of an atlas that lies near the configuration.
const fleck_image *fleck_pixi_texture(fleck_importer *importer, const char *name);

// The value at `x` of a path such as "sin(x/10) * 20"; NaN if it is not understood.
double fleck_pixi_path_at(const char *expression, double x);

#endif
