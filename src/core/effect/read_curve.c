// Turns the keys of a curve, or the markers of a gradient, into polynomial segments.
#include "forms.h"

#include <string.h>

typedef struct curve_key {
    double x, y[3];
    double slope_in, slope_out;
    double alpha; // of a gradient's marker
    bool sloped;
} curve_key;

// The keys of one curve, or of a gradient's colours or alphas, in order of x.
typedef struct curve_track {
    int count, interpolation;
    curve_key keys[FLECK_MAX_CURVE_KEYS];
} curve_track;

static bool read_curve_key(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                           bool color, curve_key *key)
{
    int count = fleck_node_count(node);
    if (fleck_node_kind_of(node) != FLECK_NODE_LIST || (count != 2 && (color || count != 4)))
        return fleck_refuse(reader, color ? "a marker is [x, colour]"
                                          : "a key is [x, y] or [x, y, slope_in, slope_out]");
    *key = (curve_key){.sloped = count == 4};
    if (!fleck_read_number(reader, fleck_node_child(node, 0), NULL, &key->x))
        return false;
    key->x = (float)key->x;
    if (color) {
        float channels[4] = {0};
        if (!fleck_read_plain_color(reader, fleck_node_child(node, 1), channels))
            return false;
        for (int i = 0; i < 3; i++)
            key->y[i] = channels[i];
        // Until a list of alphas says otherwise, the markers' own alphas count.
        key->alpha = channels[3];
        return true;
    }
    return fleck_read_number(reader, fleck_node_child(node, 1), field, &key->y[0]) &&
           (count == 2 ||
            (fleck_read_number(reader, fleck_node_child(node, 2), NULL, &key->slope_in) &&
             fleck_read_number(reader, fleck_node_child(node, 3), NULL, &key->slope_out)));
}

static bool read_track(fleck_reader *reader, const fleck_node *owner, const char *name,
                       const fleck_field *field, curve_track *track)
{
    const fleck_node *node = fleck_member(owner, name);
    track->count = 0;
    if (!fleck_read_modifier_choice(reader, owner, FLECK_SYNTAX_INTERPOLATION,
                                    &track->interpolation))
        return false;
    if (!node)
        return true;
    fleck_mark mark = fleck_enter(reader, name);
    int count = fleck_node_count(node);
    if (fleck_node_kind_of(node) != FLECK_NODE_LIST)
        return fleck_refuse_kind(reader, node, "a list of keys");
    if (count > FLECK_MAX_CURVE_KEYS)
        return fleck_refuse(reader, "%d keys are too many; the limit is %d", count,
                            FLECK_MAX_CURVE_KEYS);
    for (; track->count < count; track->count++) {
        curve_key key = {0};
        fleck_mark item = fleck_enter_item(reader, track->count);
        if (!read_curve_key(reader, fleck_node_child(node, track->count), field,
                            !strcmp(name, "colors"), &key))
            return false;
        fleck_leave(reader, item);
        // Keys at one x keep their order, which makes a jump.
        int at = track->count;
        for (; at > 0 && track->keys[at - 1].x > key.x; at--)
            track->keys[at] = track->keys[at - 1];
        track->keys[at] = key;
    }
    fleck_leave(reader, mark);
    return true;
}

static double key_slope(const curve_track *track, int index, int channel, bool out)
{
    const curve_key *key = &track->keys[index];
    if (key->sloped)
        return out ? key->slope_out : key->slope_in;
    const curve_key *before = key - (index > 0), *after = key + (index + 1 < track->count);
    return (after->y[channel] - before->y[channel]) / (after->x - before->x);
}

// The polynomial that a track follows from x on, in powers of the distance from x.
static void track_terms(const curve_track *track, int channel, double x, double terms[4])
{
    int index = -1;
    while (index + 1 < track->count && track->keys[index + 1].x <= x)
        index++;
    const curve_key *key = &track->keys[FLECK_MAX(index, 0)];
    terms[0] = key->y[channel];
    terms[1] = terms[2] = terms[3] = 0;
    if (index < 0 || index + 1 == track->count || track->interpolation == FLECK_INTERPOLATION_STEP)
        return;
    double width = key[1].x - key->x;
    if (width < 1e-7)
        return;
    double chord = (key[1].y[channel] - key->y[channel]) / width, b = chord, c = 0, d = 0;
    if (track->interpolation == FLECK_INTERPOLATION_SMOOTH) {
        double arrival = key_slope(track, index + 1, channel, false);
        b = key_slope(track, index, channel, true);
        c = (3 * chord - 2 * b - arrival) / width;
        d = (b + arrival - 2 * chord) / (width * width);
    }
    double t = x - key->x;
    terms[0] += t * (b + t * (c + t * d));
    terms[1] = b + t * (2 * c + 3 * t * d);
    terms[2] = c + 3 * t * d;
    terms[3] = d;
}

// The next x after `x`, up to 1, at which a track changes its polynomial; 2 if there is none.
static double next_knot(const curve_track *track, double x)
{
    for (int i = 0; i < track->count; i++) {
        double at = track->keys[i].x;
        // A key at 1 starts a segment only where the curve jumps there.
        bool jumps = track->interpolation == FLECK_INTERPOLATION_STEP ||
                     (i + 1 < track->count && track->keys[i + 1].x == at);
        if (at > x && (at < 1 || (at == 1 && jumps)))
            return at;
    }
    return 2;
}

// The range of channel 0: the ends of each segment, and where a cubic's slope is zero.
static void measure_curve(fleck_curve *curve)
{
    curve->low = curve->high = curve->terms[0];
    for (int i = 0; i < curve->segments; i++) {
        double a = curve->terms[i], b = curve->terms[curve->stride + i];
        double c = curve->terms[2 * curve->stride + i], d = curve->terms[3 * curve->stride + i];
        double width =
            FLECK_MIN(curve->knots[i + 1 < curve->stride ? i + 1 : i], 1) - curve->knots[i];
        width = i + 1 < curve->segments ? width : 1 - curve->knots[i];
        double root = sqrt(FLECK_MAX(c * c - 3 * b * d, 0)), q = -(c + (c < 0 ? -root : root));
        const double extremes[4] = {0, width, d != 0 ? q / (3 * d) : 0, q != 0 ? b / q : 0};
        for (int j = 0; j < 4; j++) {
            double t = FLECK_CLAMP(extremes[j], 0, width);
            float y = (float)(a + t * (b + t * (c + t * d)));
            curve->low = FLECK_MIN(curve->low, y);
            curve->high = FLECK_MAX(curve->high, y);
        }
    }
}

static bool has_one_color(const fleck_curve *gradient)
{
    for (int row = 0; row < 3 * 4; row++) {
        const float *terms = gradient->terms + row * gradient->stride;
        for (int i = 0; i < gradient->segments; i++)
            if (terms[i] != (row % 4 ? 0 : terms[0]))
                return false;
    }
    return true;
}

// Fills `cells`, or with NULL only tells whether so many would each have few enough knots.
static bool cut_cells(const fleck_curve *curve, int count, float *cells)
{
    for (int cell = 0, first = 0; cell <= count; cell++) {
        while (first + 1 < curve->segments && curve->knots[first + 1] <= (cell - 0.5) / count)
            first++;
        if (first + 3 < curve->segments && curve->knots[first + 3] <= (cell + 0.5) / count)
            return false;
        for (int i = 0; cells && i < 3; i++)
            cells[4 * cell + i] = first + i < curve->segments ? curve->knots[first + i] : 2;
        if (cells)
            cells[4 * cell + 3] = (float)first;
    }
    return true;
}

static bool index_curve(fleck_reader *reader, fleck_curve *curve)
{
    const int max_cells = 1024, powers = curve->degree + 1,
              terms = FLECK_MAX(powers * curve->channels, 4);
    int count = 8;
    while (count <= max_cells && !cut_cells(curve, count, NULL))
        count *= 2;
    count = curve->cell_count = count <= max_cells ? count : 0;
    float *rows = fleck_arena_allocate(reader, (size_t)(curve->segments * terms + 4 * (count + 1)) *
                                                   sizeof(float));
    if (!rows)
        return false;
    for (int segment = 0; segment < curve->segments; segment++)
        for (int i = 0; i < powers * curve->channels; i++)
            rows[segment * terms + i] =
                curve->terms[(i / powers * 4 + i % powers) * curve->stride + segment];
    float *cells = rows + curve->segments * terms;
    curve->rows = rows;
    curve->cells = count && cut_cells(curve, count, cells) ? cells : NULL;
    return true;
}

// With `alphas`, the result has four channels: three of `first` and one of that.
static bool build_curve(fleck_reader *reader, const curve_track *first, const curve_track *alphas,
                        const fleck_curve **result)
{
    float starts[2 * FLECK_MAX_CURVE_KEYS + 1];
    fleck_curve keys = {.channels = alphas ? 4 : 1, .degree = 1, .stride = FLECK_SHORT_CURVE};
    for (double x = 0; x <= 1;) {
        starts[keys.segments++] = (float)x;
        double of_first = next_knot(first, x), of_alphas = alphas ? next_knot(alphas, x) : 2;
        x = FLECK_MIN(of_first, of_alphas);
    }
    while (keys.stride < keys.segments)
        keys.stride *= 2;
    size_t floats = (size_t)keys.stride * (1 + 4 * keys.channels);
    fleck_curve *curve = fleck_arena_allocate(reader, sizeof *curve + floats * sizeof(float));
    if (!curve)
        return false;
    float *knots = (float *)(curve + 1), *terms = knots + keys.stride;
    for (int i = 0; i < keys.stride; i++)
        knots[i] = i < keys.segments ? starts[i] : 2;
    for (int i = 0; i < keys.segments; i++) {
        for (int channel = 0; channel < keys.channels; channel++) {
            double powers[4];
            track_terms(channel < 3 ? first : alphas, channel % 3, knots[i], powers);
            for (int power = 0; power < 4; power++)
                terms[(channel * 4 + power) * keys.stride + i] =
                    fabs(powers[power]) < 1e-18 ? 0 : (float)powers[power];
            if (powers[2] != 0 || powers[3] != 0)
                keys.degree = 3;
        }
    }
    keys.knots = knots;
    keys.terms = terms;
    measure_curve(&keys);
    keys.only_fades = alphas && has_one_color(&keys);
    fleck_add_to_fingerprint(reader, knots, floats * sizeof(float));
    *curve = keys;
    *result = curve;
    // Up to four segments are picked from registers by every instruction set.
    return curve->segments <= 4 || index_curve(reader, curve);
}

bool fleck_read_curve(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      const fleck_curve **curve)
{
    curve_track track;
    if (!read_track(reader, node, "curve", field, &track))
        return false;
    if (!track.count)
        return fleck_refuse_field(reader, "curve", "a curve needs a key");
    return build_curve(reader, &track, NULL, curve);
}

bool fleck_read_gradient(fleck_reader *reader, const fleck_node *node, const fleck_curve **curve)
{
    curve_track colors, alphas;
    if (!read_track(reader, node, "colors", NULL, &colors) ||
        !read_track(reader, node, "alphas", NULL, &alphas))
        return false;
    if (!colors.count)
        colors.keys[colors.count++] = (curve_key){.y = {1, 1, 1}, .alpha = 1};
    if (!alphas.count) {
        alphas.count = colors.count;
        for (int i = 0; i < colors.count; i++)
            alphas.keys[i] = (curve_key){.x = colors.keys[i].x, .y = {colors.keys[i].alpha}};
    }
    return build_curve(reader, &colors, &alphas, curve);
}
