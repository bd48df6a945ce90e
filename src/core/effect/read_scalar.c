// Scalars, and vectors. A vector is read once for each axis, so that every form of a scalar is
// also a form of a vector.
#include "forms.h"

#include <string.h>

enum { NO_AXIS = -1, MAX_VALUE_DEPTH = 6 };

static int attribute_count(const fleck_reader *reader)
{
    return reader->emitter ? reader->emitter->attribute_count : 0;
}

static const char *factor_name(const void *reader, int index)
{
    if (index < attribute_count(reader))
        return ((const fleck_reader *)reader)->emitter->attribute_names[index];
    return fleck_parameter_name(reader, index - attribute_count(reader));
}

static int index_of_name(const char *name, fleck_name_function *name_at, const void *names)
{
    for (int i = 0; name_at(names, i); i++)
        if (!strcmp(name_at(names, i), name))
            return i;
    return -1;
}

bool fleck_read_parameter(fleck_reader *reader, const fleck_node *node, int *index)
{
    const char *name = fleck_node_text(node, NULL);
    if (!name)
        return fleck_refuse_kind(reader, node, "the name of a parameter");
    *index = fleck_find_parameter(reader, name);
    return *index >= 0 ||
           fleck_refuse_name(reader, "parameter", name, fleck_parameter_name, reader);
}

static bool read_times(fleck_reader *reader, const fleck_node *node, fleck_value *value, int axis,
                       bool color)
{
    const char *name = fleck_node_text(node, NULL);
    if (!name)
        return fleck_refuse_kind(reader, node, "the name of a parameter or an attribute");
    int index = index_of_name(name, factor_name, reader);
    if (index < 0)
        return fleck_refuse_name(reader, "parameter or attribute", name, factor_name, reader);
    fleck_add_to_fingerprint(reader, &index, sizeof index);
    if (index < attribute_count(reader)) {
        value->times_attribute = index + 1;
        value->depends |= FLECK_BY_ATTRIBUTE;
        return true;
    }

    index = fleck_find_parameter(reader, name);
    fleck_parameter_kind kind = reader->effect->parameters[index].kind;
    if (kind != FLECK_PARAMETER_NUMBER && !color && axis == NO_AXIS)
        return fleck_refuse(reader, "the parameter \"%.80s\" is not a number", name);
    value->times_color = color && kind != FLECK_PARAMETER_NUMBER;
    value->times_parameter = 1 + 4 * index + (kind == FLECK_PARAMETER_NUMBER || color ? 0 : axis);
    value->depends |= FLECK_BY_PARAMETER;
    return true;
}

static bool read_by(fleck_reader *reader, const fleck_node *node, fleck_value *value)
{
    const fleck_node *range = fleck_member(node, "range");
    int driver;
    if (!fleck_read_modifier_choice(reader, node, FLECK_SYNTAX_BY, &driver))
        return false;
    if (driver == FLECK_DRIVER_LIFE)
        return !range || fleck_refuse(reader, "`range` needs \"by\": \"speed\"");

    float ends[2] = {0, 1};
    fleck_mark mark = fleck_enter(reader, "range");
    if (range && !fleck_read_numbers(reader, range, NULL, 2, 2, ends))
        return false;
    if (fabsf(ends[1] - ends[0]) < 1e-9F)
        return fleck_refuse(reader, "the two speeds must differ");
    fleck_add_to_fingerprint(reader, ends, sizeof ends);
    fleck_leave(reader, mark);
    if (!(value->depends & (FLECK_BY_X | FLECK_BY_SPEED)))
        return fleck_refuse(reader, "`by` needs a curve, a gradient, or `from` and `to`");
    value->by_speed = true;
    value->speed_start = ends[0];
    value->speed_scale = 1 / (ends[1] - ends[0]);
    value->depends = (value->depends & ~(unsigned)FLECK_BY_X) | FLECK_BY_SPEED;
    return true;
}

bool fleck_read_modifiers(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                          fleck_value *value, int axis, bool color)
{
    const fleck_node *times = fleck_member(node, "times"), *seed = fleck_member(node, "seed");
    value->salt = reader->salt;
    if (seed && !fleck_read_seed(reader, seed, &value->salt))
        return false;
    if (!read_by(reader, node, value))
        return false;
    if (times) {
        fleck_mark mark = fleck_enter(reader, "times");
        if (!read_times(reader, times, value, axis, color))
            return false;
        fleck_leave(reader, mark);
    }

    reader->depends |= value->depends;
    const uint32_t facts[3] = {value->form, value->salt, (uint32_t)value->parameter};
    fleck_add_to_fingerprint(reader, facts, sizeof facts);
    if ((field->flags & FLECK_FLAG_UNIFORM) && (value->depends & FLECK_BY_PARTICLE))
        return fleck_refuse(reader,
                            "this is the same for all particles: give a number or a parameter");
    if ((field->flags & FLECK_FLAG_RAMP) && (value->depends & ~(unsigned)FLECK_BY_X))
        return fleck_refuse(reader, "this is the same for all particles and instances: give a "
                                    "gradient, or `from` and `to`");
    if ((field->flags & FLECK_FLAG_OF_EMITTER) &&
        (value->depends & (FLECK_BY_SPEED | FLECK_BY_ATTRIBUTE)))
        return fleck_refuse(reader, "this cannot follow a particle's speed or attributes");
    return true;
}

static fleck_scalar constant_scalar(fleck_reader *reader, double value)
{
    fleck_add_to_fingerprint(reader, &value, sizeof value);
    return (fleck_scalar){.is = {.form = FLECK_CONSTANT}, .value = value};
}

static bool read_part(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      int axis, fleck_scalar *scalar);

static bool read_inner(fleck_reader *reader, const fleck_node *node, const char *key,
                       const fleck_field *field, int axis, fleck_scalar *scalar)
{
    const fleck_node *inner = fleck_member(node, key);
    if (!inner)
        return fleck_refuse(reader, "`%s` is missing", key);
    fleck_mark mark = fleck_enter(reader, key);
    if (!strcmp(key, "value"))
        reader->salt = mark.salt; // adding a `times` changes no random sample
    if (!read_part(reader, inner, field, axis, scalar))
        return false;
    fleck_leave(reader, mark);
    return true;
}

static double scalar_level(const fleck_scalar *scalar, const float *parameters)
{
    double sum = 0;
    for (int i = 0; i <= 8; i++)
        sum += fleck_scalar_at(scalar, i / 8.0, 0, parameters);
    return sum;
}

static bool read_pair(fleck_reader *reader, const fleck_node *node, const fleck_syntax *form,
                      const fleck_field *field, int axis, fleck_scalar *scalar)
{
    const bool random = form->id == FLECK_SYNTAX_RANGE;
    fleck_scalar ends[2] = {0};
    if (!read_inner(reader, node, form->keys[0].name, field, axis, &ends[0]) ||
        !read_inner(reader, node, form->keys[1].name, field, axis, &ends[1]))
        return false;

    // With a seed of its own the order counts: two values can share a random sample and run against
    // it.
    const float *parameters = reader->effect->initial_parameters;
    if (random && !fleck_member(node, "seed") &&
        scalar_level(&ends[0], parameters) > scalar_level(&ends[1], parameters)) {
        fleck_scalar higher = ends[0];
        ends[0] = ends[1];
        ends[1] = higher;
    }

    scalar->is.depends = ends[0].is.depends | ends[1].is.depends;
    if (random && !scalar->is.depends) {
        scalar->value = ends[0].value;
        scalar->span = ends[1].value - ends[0].value;
        scalar->is.form = scalar->span == 0 ? FLECK_CONSTANT : FLECK_RANGE;
        scalar->is.depends = scalar->span == 0 ? 0 : FLECK_BY_KEY;
        return true;
    }

    fleck_scalar *kept = fleck_arena_allocate(reader, sizeof ends);
    if (!kept)
        return false;
    scalar->ends = memcpy(kept, ends, sizeof ends);
    scalar->is.form = random ? FLECK_BETWEEN : FLECK_FROM_TO;
    scalar->is.depends |= random ? FLECK_BY_KEY : FLECK_BY_X;
    return random || !fleck_member(node, "curve") ||
           fleck_read_curve(reader, node, NULL, &scalar->is.curve);
}

static bool read_nested(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                        int axis, fleck_scalar *scalar)
{
    fleck_scalar inner = {0};
    if (!read_inner(reader, node, "value", field, axis, &inner))
        return false;
    if (!inner.is.depends) {
        scalar->value = inner.value;
        return true;
    }

    fleck_scalar *kept = fleck_arena_allocate(reader, sizeof inner);
    if (!kept)
        return false;
    *kept = inner;
    *scalar =
        (fleck_scalar){.is = {.form = FLECK_NESTED, .depends = inner.is.depends}, .ends = kept};
    return true;
}

static bool read_scalar_parameter(fleck_reader *reader, const fleck_node *node, int axis,
                                  fleck_scalar *scalar)
{
    int index = 0;
    if (!fleck_read_parameter(reader, node, &index))
        return false;
    const fleck_parameter_info *parameter = &reader->effect->parameters[index];
    if ((parameter->kind == FLECK_PARAMETER_NUMBER) != (axis == NO_AXIS))
        return fleck_refuse(reader, "the parameter \"%.80s\" is not a %s", parameter->name,
                            axis == NO_AXIS ? "number" : "vector");
    scalar->is.form = FLECK_PARAMETER;
    scalar->is.parameter = 4 * index + FLECK_MAX(axis, 0);
    scalar->is.depends = FLECK_BY_PARAMETER;
    return true;
}

static bool read_form(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      int axis, fleck_scalar *scalar)
{
    // The axes of a vector are scalars, so it is read by their forms.
    const fleck_syntax *form = NULL;
    if (!fleck_read_syntax(reader, node, FLECK_VALUE_SCALAR, &form))
        return false;
    if (axis != NO_AXIS && !(form->kinds & FLECK_VALUE_VECTOR))
        return fleck_refuse(
            reader, "expected a vector; give each axis its own %s, as in [0, {\"%s\": …}, 0]",
            form->keys[0].name, form->keys[0].name);

    switch (form->id) {
    case FLECK_SYNTAX_RANGE:
    case FLECK_SYNTAX_FROM_TO:
        return read_pair(reader, node, form, field, axis, scalar);
    case FLECK_SYNTAX_WRAPPED:
        return read_nested(reader, node, field, axis, scalar);
    case FLECK_SYNTAX_PARAMETER:
        return read_scalar_parameter(reader, fleck_member(node, "parameter"), axis, scalar);
    case FLECK_SYNTAX_EXPRESSION:
        return fleck_read_expression(reader, fleck_member(node, "expr"), field, scalar);
    default:
        FLECK_ASSERT(form->id == FLECK_SYNTAX_CURVE);
        scalar->is.form = FLECK_CURVE;
        scalar->is.depends = FLECK_BY_X;
        return fleck_read_curve(reader, node, field, &scalar->is.curve);
    }
}

// Whatever a parameter or an overshooting curve does, a value stays in its field's range.
static bool read_clamp(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       fleck_scalar *scalar)
{
    const fleck_node *clamp = fleck_member(node, "clamp");
    float ends[2] = {-FLECK_HUGE, FLECK_HUGE};
    fleck_mark mark = fleck_enter(reader, "clamp");
    if (clamp && !fleck_read_numbers(reader, clamp, field, 2, 2, ends))
        return false;
    fleck_add_to_fingerprint(reader, ends, sizeof ends);
    fleck_leave(reader, mark);

    scalar->low = FLECK_MIN(ends[0], ends[1]);
    scalar->high = FLECK_MAX(ends[0], ends[1]);
    if (!clamp && (field->flags & FLECK_FLAG_HAS_MIN))
        scalar->low = (float)field->min;
    if (!clamp && (field->flags & FLECK_FLAG_HAS_MAX))
        scalar->high = (float)field->max;

    fleck_span span = fleck_scalar_span(scalar, &(fleck_unknowns){0});
    scalar->clamped =
        span.low < scalar->low || span.high > scalar->high ||
        (scalar->is.depends & (FLECK_BY_PARAMETER | FLECK_BY_ATTRIBUTE | FLECK_BY_AGE));
    if (!scalar->is.depends)
        scalar->value = fleck_scalar_at(scalar, 0, 0, reader->effect->initial_parameters);
    return true;
}

static bool read_axis(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      int axis, fleck_scalar *scalar)
{
    int count = fleck_node_count(node);
    if (fleck_node_kind_of(node) != FLECK_NODE_LIST)
        return fleck_refuse_kind(reader, node, "a vector: [x, y, z] or [x, y]");
    if (count != 2 && count != 3)
        return fleck_refuse(reader, "a vector has 2 or 3 parts, not %d", count);
    // Left out, the depth of a particle is its width, that of a scale is 1, and any other z is 0.
    bool size = field->kind == FLECK_FIELD_SIZE;
    if (axis == count && (!size || (field->flags & FLECK_FLAG_UNIFORM))) {
        *scalar = constant_scalar(reader, size);
        return true;
    }
    fleck_mark mark = fleck_enter_item(reader, axis % count);
    if (!read_part(reader, fleck_node_child(node, axis % count), field, NO_AXIS, scalar))
        return false;
    fleck_leave(reader, mark);
    return true;
}

static bool read_part(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      int axis, fleck_scalar *scalar)
{
    *scalar = (fleck_scalar){0};
    if (fleck_node_kind_of(node) != FLECK_NODE_OBJECT) {
        double number = 0;
        if (axis != NO_AXIS)
            return read_axis(reader, node, field, axis, scalar);
        if (!fleck_read_number(reader, node, field, &number))
            return false;
        *scalar = constant_scalar(reader, number);
        return true;
    }

    reader->depth++;
    if (reader->depth > MAX_VALUE_DEPTH)
        return fleck_refuse(reader, "values nest at most %d deep", MAX_VALUE_DEPTH);
    if (!read_form(reader, node, field, axis, scalar) ||
        !fleck_read_modifiers(reader, node, field, &scalar->is, axis, false))
        return false;
    reader->depth--;
    if (axis != NO_AXIS && !fleck_member(node, "seed"))
        scalar->is.salt = fleck_mix2(scalar->is.salt, (uint32_t)axis);
    return read_clamp(reader, node, field, scalar);
}

bool fleck_read_scalar(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       fleck_scalar *scalar)
{
    if (!node)
        *scalar = constant_scalar(reader, field_default(reader, field)[0]);
    else if (!read_part(reader, node, field, NO_AXIS, scalar))
        return false;
    scalar->is.given = node != NULL;
    return true;
}

static bool looks_like_vector(const fleck_reader *reader, const fleck_node *node)
{
    const char *name = fleck_node_text(fleck_member(node, "parameter"), NULL);
    int parameter = name ? fleck_find_parameter(reader, name) : -1;
    if (parameter >= 0)
        return reader->effect->parameters[parameter].kind != FLECK_PARAMETER_NUMBER;

    const fleck_syntax *form = fleck_syntax_of(node, FLECK_VALUE_VECTOR);
    if (form && form->keys[0].kind == FLECK_KEY_VALUE)
        return looks_like_vector(reader, fleck_member(node, form->keys[0].name));
    return fleck_node_kind_of(node) == FLECK_NODE_LIST;
}

bool fleck_read_vector(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       fleck_vector *vector)
{
    *vector = (fleck_vector){.given = node != NULL};
    const uint64_t fingerprint = reader->effect->fingerprint;
    bool one = node && field->kind == FLECK_FIELD_SIZE && !looks_like_vector(reader, node);
    for (int axis = 0; axis < 3; axis++) {
        if (!node)
            vector->part[axis] = constant_scalar(reader, field_default(reader, field)[axis]);
        else if (!read_part(reader, node, field, one ? NO_AXIS : axis, &vector->part[axis]))
            return false;
        vector->depends |= vector->part[axis].is.depends;
    }
    if (field->count == 2 && !(vector->depends & FLECK_BY_PARAMETER) &&
        fleck_vector_reach(vector, 2, &(fleck_unknowns){0}) > 0)
        return fleck_refuse(reader, "expected 2 parts, not 3");

    // However a plain vector is written, it leaves the same fingerprint.
    if (!vector->depends) {
        reader->effect->fingerprint = fingerprint;
        for (int axis = 0; axis < 3; axis++)
            fleck_add_to_fingerprint(reader, &vector->part[axis].value, sizeof(double));
    }
    double x = vector->part[0].value;
    vector->same =
        one || (!vector->depends && vector->part[1].value == x && vector->part[2].value == x);
    return true;
}
