// The parts of the libGDX importer.
#ifndef FLECK_IMPORT_GDX_H
#define FLECK_IMPORT_GDX_H

#include "import/common/unread.h"
#include "import/common/values.h"
#include "import/gdx/text.h"

// One emitter, while it is converted.
typedef struct gdx_emitter {
    fleck_importer *importer;
    const fleck_node *source;
    fleck_node *emitter;
    double duration, period; // libGDX's Duration and Fleck's loop, in seconds
    bool loops;
} gdx_emitter;

// low + (high - low) · curve, or with `relative` low + high · curve. Low and high are ranges that
// are sampled apart.
typedef struct gdx_value {
    const char *name;
    bool active, relative;
    double low[2], high[2];
    fleck_import_curve curve;
} gdx_value;

// The section of this name, times `unit`. An inactive one is 0.
gdx_value fleck_gdx_read(const gdx_emitter *file, const char *name, double unit);
// The same for a value whose timeline runs over the emitter's duration.
gdx_value fleck_gdx_read_timed(const gdx_emitter *file, const char *name, double unit);
bool fleck_gdx_option(const gdx_emitter *file, const char *key);

// The value for the first (0) or the second (1) end of the low range and of the high one.
fleck_import_curve fleck_gdx_curve(const gdx_value *value, int low, int high);
fleck_min_max fleck_gdx_min_max(const gdx_value *value);
double fleck_gdx_mean(const gdx_value *value);
bool fleck_gdx_is_steady(const gdx_value *value);
bool fleck_gdx_is_random(const gdx_value *value);
bool fleck_gdx_has_two_ranges(const gdx_value *value); // both shape the value

// With a `seed`, another copy of the value has the same samples.
void fleck_gdx_put(fleck_node *node, const char *path, const gdx_value *value, const char *seed);

// For a value that the particles of a cycle share, unless it is `independent`.
void fleck_gdx_warn_if_shared(const gdx_emitter *file, const gdx_value *value);

void fleck_gdx_convert_emission(gdx_emitter *file); // it comes first, and sets the timeline
void fleck_gdx_convert_motion(const gdx_emitter *file);

#endif
