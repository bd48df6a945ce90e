// Curves, ranges and gradients while they are converted, and their simplest form in an effect.
#ifndef FLECK_IMPORT_VALUES_H
#define FLECK_IMPORT_VALUES_H

#include "import/common/importer.h"

#define FLECK_TRACK_KEYS 128

typedef enum fleck_track_kind {
    FLECK_TRACK_LINEAR,
    FLECK_TRACK_STEP,
    FLECK_TRACK_SMOOTH, // cubic Hermite, by the keys' slopes
} fleck_track_kind;

typedef struct fleck_track_key {
    double x, y, slope_in, slope_out;
} fleck_track_key;

// A curve, flat outside its keys. With one key it is a constant, and with none it is 0.
typedef struct fleck_track {
    fleck_track_kind kind;
    int count;
    bool thinned; // it was given more keys than it holds
    fleck_track_key keys[FLECK_TRACK_KEYS];
} fleck_track;

// Each particle keeps one random place between two curves.
typedef struct fleck_band {
    fleck_track low, high;
} fleck_band;

// Linear tracks of red, green, blue and alpha; the first three have their keys at the same x.
typedef struct fleck_ramp {
    fleck_track channels[4];
} fleck_ramp;

fleck_track fleck_track_constant(double y);
void fleck_track_add(fleck_track *track, fleck_track_key key); // keeps the keys in order
double fleck_track_at(const fleck_track *track, double x);
double fleck_track_mean(const fleck_track *track);
bool fleck_track_is_flat(const fleck_track *track);
fleck_track fleck_track_mapped(const fleck_track *track, double factor, double offset);

// A linear track with few keys that follows `samples`, which lie evenly from x = 0 to 1.
#define FLECK_TRACK_SAMPLES 129
fleck_track fleck_track_fit(const double samples[FLECK_TRACK_SAMPLES]);

// track(inner(x)), and x · track(x).
fleck_track fleck_track_after(const fleck_track *track, const fleck_track *inner);
fleck_track fleck_track_times_x(const fleck_track *track);

// Warns if keys were lost.
void fleck_track_check(fleck_importer *importer, const fleck_track *track, const char *setting);

fleck_band fleck_band_range(double low, double high);
fleck_band fleck_band_of(const fleck_track *track, double low_factor, double high_factor);
void fleck_band_scale(fleck_band *band, double factor);
double fleck_band_mean(const fleck_band *band);
bool fleck_band_is_flat(const fleck_band *band);
bool fleck_band_is(const fleck_band *band, double constant);

fleck_ramp fleck_ramp_constant(const double color[4]);
void fleck_ramp_add(fleck_ramp *ramp, double x, const double color[4], bool stepped);
void fleck_ramp_at(const fleck_ramp *ramp, double x, double color[4]);
void fleck_ramp_tint(fleck_ramp *ramp, const double color[4]);
bool fleck_ramp_is_flat(const fleck_ramp *ramp);
// From sRGB, with keys added so that it still passes through the colours that it did.
void fleck_ramp_to_linear(fleck_ramp *ramp);
void fleck_color_to_linear(double color[4]);

// Writes a list of keys at `path`, and the `interpolation` beside it.
void fleck_put_keys(fleck_node *node, const char *path, const fleck_track *track);

// Each writes the simplest form that says the same, and returns its node.
fleck_node *fleck_put_range(fleck_node *node, const char *path, double low, double high);
fleck_node *fleck_put_track(fleck_node *node, const char *path, const fleck_track *track);
fleck_node *fleck_put_band(fleck_node *node, const char *path, const fleck_band *band);
fleck_node *fleck_put_color(fleck_node *node, const char *path, const double color[4],
                            fleck_color_space space);
fleck_node *fleck_put_ramp(fleck_node *node, const char *path, const fleck_ramp *ramp,
                           fleck_color_space space);

// Makes a random value share its draw with the others that have this seed.
void fleck_share_draw(fleck_node *value, const char *seed);

// Multiplies the particles' colour: at birth if the ramp is flat and nothing has, else by a module.
void fleck_put_tint(fleck_node *emitter, const fleck_ramp *ramp, fleck_color_space space);

// A width, height and depth, and a factor on all three.
void fleck_put_sized(fleck_node *emitter, const double size[3], const fleck_band *scale);

// The width of a range of angles, as at most one turn.
double fleck_sweep(fleck_importer *importer, const char *setting, double width);

// In 2D: the shape's direction lies between two angles, counter-clockwise from +X.
void fleck_put_aim(fleck_importer *importer, fleck_node *emitter, const char *setting, double low,
                   double high);

// Adds a `heading` module, and just enough stored speed to hold the direction of birth for it.
fleck_node *fleck_add_heading(fleck_node *emitter);

#endif
