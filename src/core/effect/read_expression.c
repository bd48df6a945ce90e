// What an expression may name at its place in an effect: for the reader, and for editors.
#include "expression.h"
#include "reader.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(FLECK_MAX_VARIABLES == FLECK_MAX_PARAMETERS + FLECK_MAX_ATTRIBUTES, "room for all");

static bool begins_with(const char *text, const char *start)
{
    return strstr(text, start) == text;
}

// The part of a place that lies within its emitter; "" if it lies in none.
static const char *within_emitter(const char *place)
{
    const char *dot = strchr(place, '.');
    return begins_with(place, "emitters") && dot ? dot + 1 : "";
}

static fleck_occasion occasion_at(const char *place, unsigned flags)
{
    const char *part = within_emitter(place);
    if (!*part || (flags & (FLECK_FLAG_UNIFORM | FLECK_FLAG_RAMP)))
        return FLECK_FOR_INSTANCE;
    if (begins_with(part, "attributes"))
        return FLECK_AT_BIRTH;
    if (flags & FLECK_FLAG_OF_EMITTER)
        return begins_with(part, "render") ? FLECK_ALONG_STRIP : FLECK_FOR_EMITTER;
    if (begins_with(part, "shape") || begins_with(part, "start"))
        return FLECK_AT_BIRTH;
    return FLECK_IN_LIFE;
}

static void add_variable(fleck_vocabulary *vocabulary, const char *name, fleck_operation operation,
                         int index, bool is_number)
{
    if (vocabulary->count < FLECK_MAX_VARIABLES)
        vocabulary->variables[vocabulary->count++] =
            (fleck_variable){name, {(uint16_t)operation, (uint16_t)index, 0}, is_number};
}

static void find_readers_vocabulary(const fleck_reader *reader, const fleck_field *field,
                                    fleck_vocabulary *vocabulary)
{
    const fleck_emitter *emitter = reader->emitter;
    vocabulary->occasion = occasion_at(reader->place, field->flags);
    vocabulary->count = 0;
    for (int i = 0; emitter && i < emitter->attribute_count; i++)
        add_variable(vocabulary, emitter->attribute_names[i], FLECK_OP_ATTRIBUTE, i, true);

    for (int i = 0; fleck_parameter_name(reader, i); i++) {
        const int index = fleck_find_parameter(reader, fleck_parameter_name(reader, i));
        add_variable(vocabulary, fleck_parameter_name(reader, i), FLECK_OP_PARAMETER, 4 * index,
                     reader->effect->parameters[index].kind == FLECK_PARAMETER_NUMBER);
    }
}

bool fleck_read_expression(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                           fleck_scalar *scalar)
{
    fleck_vocabulary vocabulary;
    fleck_parsed parsed;
    const fleck_mark mark = fleck_enter(reader, "expr");
    if (!fleck_node_text(node, NULL))
        return fleck_refuse_kind(reader, node, "text");
    find_readers_vocabulary(reader, field, &vocabulary);
    if (!fleck_parse_expression(fleck_node_text(node, ""), &vocabulary, &parsed))
        return fleck_refuse(reader, "column %d: %s", parsed.column, parsed.cause);

    const size_t bytes = (size_t)parsed.length * sizeof *parsed.code;
    fleck_program *program = fleck_arena_allocate(reader, sizeof *program + bytes);
    if (!program)
        return false;
    *program = (fleck_program){memcpy(program + 1, parsed.code, bytes), parsed.length,
                               parsed.depends, vocabulary.occasion,
                               reader->emitter ? &reader->emitter->start.lifetime : NULL};
    fleck_add_to_fingerprint(reader, parsed.code, bytes);
    fleck_leave(reader, mark);

    if (!parsed.depends) {
        scalar->value = fleck_program_at(program, &(fleck_moment){0});
        return true;
    }
    scalar->is.form = FLECK_EXPRESSION;
    scalar->is.depends = parsed.depends;
    scalar->program = program;
    if (reader->emitter)
        reader->emitter->plan.expressions |= parsed.depends;
    return true;
}

// An attribute can read only those before it.
static void add_written_attributes(const fleck_node *root, const char *place,
                                   fleck_vocabulary *vocabulary)
{
    const char *part = within_emitter(place);
    const fleck_node *emitter = fleck_member(root, "emitters");
    if (!*part)
        return;
    if (fleck_node_kind_of(emitter) == FLECK_NODE_LIST) {
        const long index = strtol(place + strlen("emitters") + 1, NULL, 10);
        emitter = fleck_node_child(emitter, (int)FLECK_CLAMP(index, -1, FLECK_MAX_EMITTERS));
    }

    const fleck_node *attributes = fleck_member(emitter, "attributes");
    const char *own = begins_with(part, "attributes.") ? part + strlen("attributes.") : NULL;
    for (int i = 0; i < fleck_node_count(attributes); i++) {
        const fleck_node *attribute = fleck_node_child(attributes, i);
        const char *name = fleck_node_key(attribute);
        if (!name || (own && begins_with(own, name) && strchr(".", own[strlen(name)])))
            return;
        if (!fleck_is_comment(attribute))
            add_variable(vocabulary, name, FLECK_OP_ATTRIBUTE, 0, true);
    }
}

static void find_written_vocabulary(const fleck_node *root, const char *place,
                                    const fleck_field *field, fleck_vocabulary *vocabulary)
{
    place = place ? place : "";
    vocabulary->occasion = occasion_at(place, field ? field->flags : 0);
    vocabulary->count = 0;
    add_written_attributes(root, place, vocabulary);

    const fleck_node *parameters = fleck_member(root, "parameters");
    for (int i = 0; i < fleck_node_count(parameters); i++) {
        const fleck_node *parameter = fleck_node_child(parameters, i);
        if (fleck_node_key(parameter) && !fleck_is_comment(parameter))
            add_variable(vocabulary, fleck_node_key(parameter), FLECK_OP_PARAMETER, 0,
                         fleck_written_parameter_kind(parameter) == FLECK_PARAMETER_NUMBER);
    }
}

int fleck_expression_check(const fleck_node *root, const char *place, const fleck_field *field,
                           const char *text, fleck_error *error)
{
    fleck_vocabulary vocabulary;
    fleck_parsed parsed;
    find_written_vocabulary(root, place, field, &vocabulary);
    if (!fleck_parse_expression(text ? text : "", &vocabulary, &parsed))
        fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "%s", parsed.cause);
    return parsed.column;
}

const char *fleck_expression_name(const fleck_node *root, const char *place,
                                  const fleck_field *field, int index)
{
    fleck_vocabulary vocabulary;
    find_written_vocabulary(root, place, field, &vocabulary);
    return index < 0 ? NULL : fleck_vocabulary_name(&vocabulary, index);
}
