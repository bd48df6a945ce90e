// Curves and gradients, out of the tree and into it again, as their editors work on them.
#ifndef EDITOR_CURVE_H
#define EDITOR_CURVE_H

#include "fleck/effect.h"

typedef enum curve_style { CURVE_LINEAR, CURVE_SMOOTH, CURVE_STEP } curve_style;

typedef struct curve_key {
    double x, y[3]; // only a colour has three channels, in the effect's colour space
    double slope_in, slope_out;
    bool sloped;
    bool selected; // in its editor; the tree does not keep this
} curve_key;

// Keys in order of x; there is always one.
typedef struct curve {
    curve_style style;
    int count;
    curve_key keys[FLECK_MAX_CURVE_KEYS];
} curve;

typedef struct gradient {
    curve colors, alphas;
} gradient;

// `node` is the object that holds `curve`, or `colors` and `alphas`.
void curve_read(const fleck_node *node, curve *line);
void curve_write(fleck_node *node, const curve *line);
void gradient_read(const fleck_node *node, fleck_color_space space, gradient *ramp);
void gradient_write(fleck_node *node, fleck_color_space space, const gradient *ramp);

// A curve with a multiplier M is written {"from": 0, "to": M, "curve": …}, so its keys keep their
// shape at any M, 0 included.
bool curve_has_multiplier(const fleck_node *node);
double curve_multiplier(const fleck_node *node);
void curve_set_multiplier(fleck_node *node, double multiplier);
// Multiplies the keys and their slopes.
void curve_rescale(curve *line, double factor);

double curve_at(const curve *line, int channel, double x);
double curve_slope(const curve *line, int index, int channel, bool out);
fleck_color gradient_at(const gradient *ramp, double x);

// Adds a key that lies on the curve. Returns its index, or -1 if there is no room.
int curve_insert(curve *line, double x);
// Moves a key to an x from 0 to 1, past others if need be, and returns its new index.
int curve_move(curve *line, int index, double x);
void curve_remove(curve *line, int index);

// Shortens a move along x and y so that each selected key stays from 0 to 1, and `low` to `high`.
void curve_limit_shift(const curve *line, double low, double high, double shift[2]);
// Moves the selected keys together. Returns the new index of the key that had `index`.
int curve_shift_selected(curve *line, int index, const double shift[2]);
// One key always stays.
void curve_remove_selected(curve *line);

// Each returns the preset's name, or NULL past the last. A curve runs from 0 to `height`.
const char *curve_preset(int index, double height, curve *line);
const char *gradient_preset(int index, fleck_color_space space, gradient *ramp);

// A plain colour. It is written as "#rrggbb" where that loses nothing.
fleck_color color_read(const fleck_node *node, fleck_color_space space, fleck_color otherwise);
void color_write(fleck_node *node, const char *path, fleck_color_space space, fleck_color color);

// A colour as a picker shows it: sRGB up to 1, times an intensity of 1 or more.
typedef struct swatch {
    float rgba[4], intensity;
} swatch;

swatch swatch_of(fleck_color color, fleck_color_space space);
fleck_color swatch_color(swatch shown, fleck_color_space space);

// Rounds to the digits that a drag across `span` can mean.
double round_within(double value, double span);
// The least of 1, 2 and 5 times a power of ten that is at least this: the step of a ruler.
double round_step(double least);

#endif
