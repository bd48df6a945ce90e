// Curves, ranges and gradients while they are converted, and their simplest form in an effect.
#ifndef FLECK_IMPORT_VALUES_H
#define FLECK_IMPORT_VALUES_H

#include "import/common/importer.h"

#define FLECK_MAX_KEYFRAMES 128

typedef enum fleck_import_interpolation {
    FLECK_KEYS_LINEAR,
    FLECK_KEYS_STEP,
    FLECK_KEYS_SMOOTH, // cubic Hermite, by the keys' slopes
} fleck_import_interpolation;

typedef struct fleck_keyframe {
    double x, y, slope_in, slope_out;
} fleck_keyframe;

// A curve, flat outside its keys. With one key it is a constant, and with none it is 0.
typedef struct fleck_import_curve {
    fleck_import_interpolation kind;
    int count;
    bool thinned; // it was given more keys than it holds
    fleck_keyframe keys[FLECK_MAX_KEYFRAMES];
} fleck_import_curve;

// Each particle keeps one random value between two curves.
typedef struct fleck_min_max {
    fleck_import_curve low, high;
} fleck_min_max;

// Linear tracks of red, green, blue and alpha; the first three have their keys at the same x.
typedef struct fleck_import_gradient {
    fleck_import_curve channels[4];
} fleck_import_gradient;

fleck_import_curve fleck_import_curve_constant(double y);
void fleck_import_curve_add(fleck_import_curve *curve,
                            fleck_keyframe key); // keeps the keys in order
double fleck_import_curve_at(const fleck_import_curve *curve, double x);
double fleck_import_curve_mean(const fleck_import_curve *curve);
bool fleck_import_curve_is_flat(const fleck_import_curve *curve);
bool fleck_import_curves_equal(const fleck_import_curve *a, const fleck_import_curve *b);
fleck_import_curve fleck_import_curve_mapped(const fleck_import_curve *curve, double factor,
                                             double offset);

// curve((x - offset) / factor), for x from 0 on. It must be linear.
fleck_import_curve fleck_import_curve_retimed(const fleck_import_curve *curve, double factor,
                                              double offset);

// max(curve, 0), with keys added where a linear one crosses zero.
fleck_import_curve fleck_import_curve_positive(const fleck_import_curve *curve);

// A linear curve with few keys that follows `samples`, which lie evenly from x = 0 to 1.
#define FLECK_FIT_SAMPLES 129
fleck_import_curve fleck_import_curve_fit(const double samples[FLECK_FIT_SAMPLES]);

// curve(inner(x)), and x · curve(x).
fleck_import_curve fleck_import_curve_compose(const fleck_import_curve *curve,
                                              const fleck_import_curve *inner);
fleck_import_curve fleck_import_curve_times_x(const fleck_import_curve *curve);

// Warns if keys were lost.
void fleck_warn_if_thinned(fleck_importer *importer, const fleck_import_curve *curve,
                           const char *setting);

fleck_min_max fleck_min_max_constants(double low, double high);
fleck_min_max fleck_min_max_scaled(const fleck_import_curve *curve, double low_factor,
                                   double high_factor);
void fleck_min_max_scale(fleck_min_max *range, double factor);
double fleck_min_max_mean(const fleck_min_max *range);
bool fleck_min_max_is_flat(const fleck_min_max *range);
bool fleck_min_max_is(const fleck_min_max *range, double constant);

fleck_import_gradient fleck_import_gradient_constant(const double color[4]);
void fleck_import_gradient_add(fleck_import_gradient *gradient, double x, const double color[4],
                               bool stepped);
void fleck_import_gradient_at(const fleck_import_gradient *gradient, double x, double color[4]);
void fleck_import_gradient_tint(fleck_import_gradient *gradient, const double color[4]);
bool fleck_import_gradient_has_one_color(const fleck_import_gradient *gradient); // but for alpha
bool fleck_import_gradient_is_flat(const fleck_import_gradient *gradient);
// From sRGB, with keys added so that it still passes through the colours that it did.
void fleck_import_gradient_to_linear(fleck_import_gradient *gradient);
void fleck_color_to_linear(double color[4]);

// Writes a list of keys at `path`, and the `interpolation` beside it.
void fleck_put_keys(fleck_node *node, const char *path, const fleck_import_curve *curve);

// Each writes the simplest form that says the same, and returns its node.
fleck_node *fleck_put_range(fleck_node *node, const char *path, double low, double high);
fleck_node *fleck_put_curve(fleck_node *node, const char *path, const fleck_import_curve *curve);
fleck_node *fleck_put_min_max(fleck_node *node, const char *path, const fleck_min_max *range);
fleck_node *fleck_put_color(fleck_node *node, const char *path, const double color[4],
                            fleck_color_space space);
fleck_node *fleck_put_gradient(fleck_node *node, const char *path,
                               const fleck_import_gradient *gradient, fleck_color_space space);

// Makes a random value share its sample with the others that have this seed.
void fleck_put_seed(fleck_node *value, const char *seed);

// Multiplies the particles' colour: at birth if the gradient is flat and nothing has, else by a
// module.
void fleck_put_tint(fleck_node *emitter, const fleck_import_gradient *gradient,
                    fleck_color_space space);

// A width, height and depth, and a factor on all three.
void fleck_put_size(fleck_node *emitter, const double size[3], const fleck_min_max *scale);

// In 2D: the direction of birth lies between two angles, counter-clockwise from +X.
void fleck_put_direction_range(fleck_node *emitter, double low, double high);

// A range whose first end need not be the lower, so that it can follow another of the same `seed`.
fleck_node *fleck_put_seeded_range(fleck_node *node, const char *path, double first, double second,
                                   const char *seed);
fleck_node *fleck_put_seeded_min_max(fleck_node *node, const char *path, const fleck_min_max *range,
                                     const char *seed);

// Appends a burst, which fires in `all` loops, the `first` or the `later` ones.
fleck_node *fleck_add_burst(fleck_node *emitter, double time, double count, const char *loops);

// Switches an emitter's particles to the instance's space, in which 2D sprites turn with it. It
// comes after the render's `facing` is set.
void fleck_put_local_space(fleck_node *emitter, bool is_2d);

// The duration that lets a rate flow for `seconds` and no less: the end of a duration is not part
// of it, and numbers are rounded when the import ends.
double fleck_duration_including(double seconds);

// For an engine that ages a particle by a whole frame at its birth, and fills its slot a frame
// after its death. That shows only if lives are short: then this adds half a frame of age, and
// returns the fraction of a full pool that is seen. Otherwise it returns 1.
double fleck_put_frame_lag(fleck_node *emitter, double shortest_life, double longest_life);

// Just enough stored speed to hold the direction of birth, for a module that reads it.
#define FLECK_HOLDING_SPEED 0.001

// Adds a `heading` module, and that speed.
fleck_node *fleck_add_heading(fleck_node *emitter);

#endif
