// Colours in all their forms.
#include "forms.h"

#include <string.h>

enum { MAX_COLOR_DEPTH = 4 };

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
static bool read_choices(fleck_reader *reader, const fleck_node *node, const fleck_syntax_key *keys,
                         int count, const fleck_field *field, fleck_color_value *color)
{
    fleck_color_value *choices = fleck_arena_allocate(reader, (size_t)count * sizeof *choices);
    if (!choices)
        return false;
    for (int i = 0; i < count; i++) {
        const fleck_node *inner =
            keys ? fleck_member(node, keys[i].name) : fleck_node_child(node, i);
        if (keys && !inner)
            return fleck_refuse(reader, "`%s` is missing", keys[i].name);
        fleck_mark mark = keys ? fleck_enter(reader, keys[i].name) : fleck_enter_item(reader, i);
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

static bool read_color_parameter(fleck_reader *reader, const fleck_node *node,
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

static bool read_color_form(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                            fleck_color_value *color)
{
    static const struct {
        fleck_value_form form;
        unsigned depends;
    } compiled[] = {
        [FLECK_SYNTAX_WRAPPED] = {FLECK_NESTED, 0},
        [FLECK_SYNTAX_FROM_TO] = {FLECK_FROM_TO, FLECK_BY_X},
        [FLECK_SYNTAX_RANGE] = {FLECK_BETWEEN, FLECK_BY_KEY},
        [FLECK_SYNTAX_GRADIENT] = {FLECK_CURVE, FLECK_BY_X},
        [FLECK_SYNTAX_PICK] = {FLECK_PICK, FLECK_BY_KEY},
        [FLECK_SYNTAX_SAMPLE] = {FLECK_SAMPLE, FLECK_BY_KEY},
        [FLECK_SYNTAX_PARAMETER] = {FLECK_PARAMETER, FLECK_BY_PARAMETER},
    };
    const fleck_syntax *form = NULL;
    if (!fleck_read_syntax(reader, node, FLECK_VALUE_COLOR, &form))
        return false;
    const bool curved = fleck_member(node, "curve") != NULL;
    if (curved && !form->takes_curve)
        return fleck_refuse(reader, "in a colour, `curve` needs `from` and `to`");

    FLECK_ASSERT((int)form->id < FLECK_COUNT_OF(compiled));
    color->is.form = compiled[form->id].form;
    const fleck_node *first = fleck_member(node, form->keys[0].name);
    bool read;
    if (form->id == FLECK_SYNTAX_GRADIENT)
        read = fleck_read_gradient(reader, node, &color->is.curve);
    else if (form->id == FLECK_SYNTAX_PICK)
        read = read_pick(reader, first, field, color);
    else if (form->id == FLECK_SYNTAX_PARAMETER)
        read = read_color_parameter(reader, first, color);
    else
        read = read_choices(reader, node, form->keys, form->keys[1].name ? 2 : 1, field, color);

    if (form->id == FLECK_SYNTAX_SAMPLE)
        color->is.depends &= ~(unsigned)FLECK_BY_X;
    color->is.depends |= compiled[form->id].depends;
    return read && (!curved || fleck_read_curve(reader, node, NULL, &color->is.curve));
}

bool fleck_read_color(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_color_value *color)
{
    *color = (fleck_color_value){.is = {.form = FLECK_CONSTANT, .given = node != NULL}};
    if (fleck_node_kind_of(node) == FLECK_NODE_OBJECT) {
        reader->depth++;
        if (reader->depth > MAX_COLOR_DEPTH)
            return fleck_refuse(reader, "colours nest at most %d deep", MAX_COLOR_DEPTH);
        bool read = read_color_form(reader, node, field, color) &&
                    fleck_read_modifiers(reader, node, field, &color->is, -1, true);
        reader->depth--;
        return read;
    }

    // However a plain colour is written, it leaves the same fingerprint.
    uint64_t fingerprint = reader->effect->fingerprint;
    for (int i = 0; i < 4; i++)
        color->value[i] = (float)field_default(reader, field)[i];
    if (fleck_node_kind_of(node) == FLECK_NODE_LIST) {
        if (!read_channels(reader, node, field, color))
            return false;
    } else if (node && !fleck_read_plain_color(reader, node, color->value)) {
        return false;
    }

    if (!color->is.depends)
        reader->effect->fingerprint = fingerprint;
    fleck_add_to_fingerprint(reader, color->value, sizeof color->value);
    return true;
}
