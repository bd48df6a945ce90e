// Colours in all their forms.
#include "reader.h"

#include <string.h>

enum { MOST_PAINT_DEPTH = 4 };

static bool read_channels(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                          fleck_color_value *color)
{
    int count = fleck_node_count(node);
    if (count != 3 && count != 4)
        return fleck_refuse(reader, "a colour has 3 or 4 parts, not %d", count);
    const fleck_field channel = {.initial = {1}, .flags = field->flags};
    fleck_scalar channels[4] = {0};
    for (int i = 0; i < 4; i++) {
        fleck_mark mark = fleck_enter_item(reader, i);
        if (!fleck_read_scalar(reader, fleck_node_child(node, i), &channel, &channels[i]))
            return false;
        fleck_leave(reader, mark);
        color->value[i] = (float)channels[i].value;
        color->is.depends |= channels[i].is.depends;
    }
    if (!color->is.depends)
        return true;
    fleck_scalar *kept = fleck_arena_allocate(reader, sizeof channels);
    if (!kept)
        return false;
    color->is.form = FLECK_CHANNELS;
    color->channels = memcpy(kept, channels, sizeof channels);
    return true;
}

// Reads the colours that a form is made of: the members `keys`, or with no keys a list's items.
static bool read_choices(fleck_reader *reader, const fleck_node *node, const char *const *keys,
                         int count, const fleck_field *field, fleck_color_value *color)
{
    fleck_color_value *choices = fleck_arena_allocate(reader, (size_t)count * sizeof *choices);
    if (!choices)
        return false;
    for (int i = 0; i < count; i++) {
        const fleck_node *inner = keys ? fleck_member(node, keys[i]) : fleck_node_child(node, i);
        if (keys && !inner)
            return fleck_refuse(reader, "`%s` is missing", keys[i]);
        fleck_mark mark = keys ? fleck_enter(reader, keys[i]) : fleck_enter_item(reader, i);
        if (color->is.form == FLECK_NESTED)
            reader->salt = mark.salt; // adding a `times` changes no random sample
        if (!fleck_read_color(reader, inner, field, &choices[i]))
            return false;
        fleck_leave(reader, mark);
        color->is.depends |= choices[i].is.depends;
    }
    // Whichever of two plain colours is called `min`, a particle gets the same.
    if (color->is.form == FLECK_BETWEEN && !color->is.depends && !fleck_member(node, "seed")) {
        int channel = 0;
        while (channel < 3 && choices[0].value[channel] == choices[1].value[channel])
            channel++;
        if (choices[0].value[channel] > choices[1].value[channel]) {
            fleck_color_value higher = choices[0];
            choices[0] = choices[1];
            choices[1] = higher;
        }
    }
    color->choices = choices;
    color->choice_count = count;
    return true;
}

static bool read_pick(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_color_value *color)
{
    int count = fleck_node_count(node);
    fleck_mark mark = fleck_enter(reader, "pick");
    if (fleck_node_kind_of(node) != FLECK_NODE_LIST || count < 1 || count > FLECK_MAX_ITEMS)
        return fleck_refuse(reader, "expected a list of 1 to %d colours", FLECK_MAX_ITEMS);
    if (!read_choices(reader, node, NULL, count, field, color))
        return false;
    fleck_leave(reader, mark);
    return true;
}

static bool read_paint_parameter(fleck_reader *reader, const fleck_node *node,
                                 fleck_color_value *color)
{
    int index = 0;
    if (!fleck_read_parameter(reader, node, &index))
        return false;
    if (reader->effect->parameters[index].kind == FLECK_PARAMETER_NUMBER)
        return fleck_refuse(reader, "the parameter \"%.80s\" is not a colour",
                            reader->effect->parameters[index].name);
    color->is.parameter = 4 * index;
    return true;
}

static bool read_paint_form(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                            fleck_color_value *color)
{
    static const struct {
        const char *keys[2];
        fleck_value_form form;
        unsigned depends;
    } forms[] = {
        {{"min", "max"}, FLECK_BETWEEN, FLECK_BY_KEY},
        {{"from", "to"}, FLECK_FROM_TO, FLECK_BY_X},
        {{"colors", "alphas"}, FLECK_CURVE, FLECK_BY_X},
        {{"pick"}, FLECK_PICK, FLECK_BY_KEY},
        {{"sample"}, FLECK_SAMPLE, FLECK_BY_KEY},
        {{"value"}, FLECK_NESTED, 0},
        {{"parameter"}, FLECK_PARAMETER, FLECK_BY_PARAMETER},
    };
    int found = 0, matches = 0;
    for (int i = 0; i < FLECK_COUNT_OF(forms); i++) {
        if (fleck_member(node, forms[i].keys[0]) ||
            (forms[i].keys[1] && fleck_member(node, forms[i].keys[1]))) {
            found = i;
            matches++;
        }
    }
    if (matches != 1)
        return fleck_refuse(reader, "give one of: `value`, `min` and `max`, `from` and `to`, "
                                    "`pick`, `colors` and `alphas`, `sample`, `parameter`");
    const char *const *keys = forms[found].keys;
    fleck_value_form form = color->is.form = forms[found].form;
    bool curved = fleck_member(node, "curve"), read;
    if (curved && form != FLECK_FROM_TO)
        return fleck_refuse(reader, "in a colour, `curve` needs `from` and `to`");
    if (form == FLECK_CURVE)
        read = fleck_read_gradient(reader, node, &color->is.curve);
    else if (form == FLECK_PICK)
        read = read_pick(reader, fleck_member(node, "pick"), field, color);
    else if (form == FLECK_PARAMETER)
        read = read_paint_parameter(reader, fleck_member(node, "parameter"), color);
    else
        read = read_choices(reader, node, keys, keys[1] ? 2 : 1, field, color);
    if (form == FLECK_SAMPLE)
        color->is.depends &= ~(unsigned)FLECK_BY_X;
    color->is.depends |= forms[found].depends;
    return read && (!curved || fleck_read_curve(reader, node, NULL, &color->is.curve));
}

bool fleck_read_color(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_color_value *color)
{
    static const char *const keys[] = {
        "value",  "min",       "max",   "from",          "to", "curve", "pick", "sample", "colors",
        "alphas", "parameter", "times", "interpolation", "by", "range", "seed", NULL};
    *color = (fleck_color_value){.is = {.form = FLECK_CONSTANT, .given = node != NULL}};
    if (fleck_node_kind_of(node) == FLECK_NODE_OBJECT) {
        if (++reader->depth > MOST_PAINT_DEPTH)
            return fleck_refuse(reader, "colours nest at most %d deep", MOST_PAINT_DEPTH);
        bool read = fleck_check_keys(reader, node, fleck_listed_name, keys) &&
                    read_paint_form(reader, node, field, color) &&
                    fleck_read_modifiers(reader, node, field, &color->is, -1, true);
        reader->depth--;
        return read;
    }
    // However a plain colour is written, it leaves the same fingerprint.
    uint64_t fingerprint = reader->effect->fingerprint;
    for (int i = 0; i < 4; i++)
        color->value[i] = (float)field_default(reader, field)[i];
    if (node && !(fleck_node_kind_of(node) == FLECK_NODE_LIST
                      ? read_channels(reader, node, field, color)
                      : fleck_read_plain_color(reader, node, color->value)))
        return false;
    if (!color->is.depends)
        reader->effect->fingerprint = fingerprint;
    fleck_add_to_fingerprint(reader, color->value, sizeof color->value);
    return true;
}
