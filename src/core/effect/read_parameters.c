// A file's parameters. Those of an inner effect become the effect's own, as NAME/PARAMETER, unless
// its use ties them to one of the file around it.
#include "scope.h"

#include <string.h>

static const char *const parameter_kinds[] = {"number", "vector", "colour"};

static const fleck_node *written_value(const fleck_node *node)
{
    return fleck_node_kind_of(node) == FLECK_NODE_OBJECT ? fleck_member(node, "value") : node;
}

fleck_parameter_kind fleck_written_parameter_kind(const fleck_node *node)
{
    node = written_value(node);
    const bool listed = fleck_node_kind_of(node) == FLECK_NODE_LIST;
    if (fleck_node_text(node, "")[0] == '#' || (listed && fleck_node_count(node) >= 4))
        return FLECK_PARAMETER_COLOR;
    return listed ? FLECK_PARAMETER_VECTOR : FLECK_PARAMETER_NUMBER;
}

const char *fleck_parameter_name(const void *reader, int index)
{
    const fleck_scope *scope = ((const fleck_reader *)reader)->scope;
    return index < scope->parameter_count ? scope->parameter_names[index] : NULL;
}

int fleck_find_parameter(const fleck_reader *reader, const char *name)
{
    for (int i = 0; i < reader->scope->parameter_count; i++)
        if (!strcmp(reader->scope->parameter_names[i], name))
            return reader->scope->parameter_indices[i];
    return -1;
}

// Of the kind that the parameter has already.
static bool read_initial(fleck_reader *reader, const fleck_node *node,
                         fleck_parameter_info *parameter)
{
    memcpy(parameter->initial, (const float[4]){0, 0, 0, 1}, sizeof parameter->initial);
    if (parameter->kind == FLECK_PARAMETER_COLOR)
        return fleck_read_plain_color(reader, node, parameter->initial);
    if (parameter->kind == FLECK_PARAMETER_VECTOR)
        return fleck_read_numbers(reader, node, NULL, 2, 3, parameter->initial);

    double number = 0;
    const bool read = fleck_read_number(reader, node, NULL, &number);
    parameter->initial[0] = (float)number;
    return read;
}

static bool read_limit(fleck_reader *reader, const fleck_node *node, const char *key, bool *given,
                       float *limit)
{
    double number = 0;
    const fleck_mark mark = fleck_enter(reader, key);
    *given = fleck_member(node, key) != NULL;
    if (*given && !fleck_read_number(reader, fleck_member(node, key), NULL, &number))
        return false;
    fleck_leave(reader, mark);
    *limit = (float)number;
    return true;
}

static bool read_described(fleck_reader *reader, const fleck_node *node,
                           fleck_parameter_info *parameter)
{
    static const char *const keys[] = {"value", "min", "max", "help", NULL};
    const fleck_node *help = fleck_member(node, "help");
    if (!fleck_check_keys(reader, node, fleck_listed_name, keys) ||
        !read_limit(reader, node, "min", &parameter->has_min, &parameter->min) ||
        !read_limit(reader, node, "max", &parameter->has_max, &parameter->max))
        return false;
    if (!written_value(node))
        return fleck_refuse(reader, "`value` is missing");
    if (parameter->has_min && parameter->has_max && parameter->min > parameter->max)
        return fleck_refuse(reader, "`min` is above `max`");
    if (help && !fleck_node_text(help, NULL))
        return fleck_refuse_field(reader, "help", "expected text");

    parameter->help = fleck_arena_copy_text(reader, fleck_node_text(help, ""));
    const fleck_mark mark = fleck_enter(reader, "value");
    if (!parameter->help || !read_initial(reader, written_value(node), parameter))
        return false;
    fleck_leave(reader, mark);

    const float value = parameter->initial[0];
    if (parameter->kind == FLECK_PARAMETER_NUMBER &&
        ((parameter->has_min && value < parameter->min) ||
         (parameter->has_max && value > parameter->max)))
        fleck_warn(reader, "its value of %g lies outside its `min` and `max`", value);
    return true;
}

// The reader stands at the setting. `*index` becomes that of an outer parameter, if it names one.
static bool read_setting(fleck_reader *reader, const fleck_node *setting,
                         fleck_parameter_info *parameter, int *index)
{
    static const char *const keys[] = {"parameter", NULL};
    if (fleck_node_kind_of(setting) != FLECK_NODE_OBJECT)
        return read_initial(reader, setting, parameter);
    if (!fleck_check_keys(reader, setting, fleck_listed_name, keys) ||
        !fleck_read_parameter(reader, fleck_member(setting, "parameter"), index))
        return false;

    const fleck_parameter_info *outer = &reader->effect->parameters[*index];
    const bool lists =
        outer->kind != FLECK_PARAMETER_NUMBER && parameter->kind != FLECK_PARAMETER_NUMBER;
    return outer->kind == parameter->kind || lists ||
           fleck_refuse(reader, "the parameter \"%.80s\" is a %s, and the inner one is a %s",
                        outer->name, parameter_kinds[outer->kind],
                        parameter_kinds[parameter->kind]);
}

// Leaves the reader in the file around the scope's, at the use's `parameters`.
static void enter_settings(fleck_reader *reader, fleck_scope *scope)
{
    fleck_enter_scope(reader, scope->parent, scope->use_place);
    fleck_enter(reader, "parameters");
}

static bool apply_setting(fleck_reader *reader, const char *name, fleck_parameter_info *parameter,
                          int *index)
{
    fleck_scope *scope = reader->scope;
    const fleck_node *settings = fleck_member(scope->use, "parameters");
    for (int i = 0;
         fleck_node_kind_of(settings) == FLECK_NODE_OBJECT && i < fleck_node_count(settings); i++) {
        const fleck_node *setting = fleck_node_child(settings, i);
        if (strcmp(fleck_node_key(setting), name) != 0)
            continue;

        const fleck_reader inside = *reader;
        enter_settings(reader, scope);
        fleck_enter(reader, name);
        if (!read_setting(reader, setting, parameter, index))
            return false;
        fleck_enter_scope(reader, scope, inside.place);
        reader->salt = inside.salt;
    }
    return true;
}

static bool add_parameter(fleck_reader *reader, const fleck_node *node)
{
    fleck_effect *effect = reader->effect;
    fleck_scope *scope = reader->scope;
    const char *name = fleck_node_key(node);
    fleck_parameter_info parameter = {.name = fleck_arena_join(reader, scope->prefix, name),
                                      .kind = fleck_written_parameter_kind(node),
                                      .help = ""};
    const bool described = fleck_node_kind_of(node) == FLECK_NODE_OBJECT;
    int index = -1;
    if (!parameter.name || !(described ? read_described : read_initial)(reader, node, &parameter) ||
        !apply_setting(reader, name, &parameter, &index))
        return false;

    if (index >= 0) {
        fleck_add_to_fingerprint(reader, &index, sizeof index);
    } else if (effect->parameter_count == FLECK_MAX_PARAMETERS) {
        return fleck_refuse(reader, "all the files together may have at most %d parameters",
                            FLECK_MAX_PARAMETERS);
    } else {
        index = effect->parameter_count++;
        effect->parameters[index] = parameter;
        memcpy(effect->initial_parameters + 4 * index, parameter.initial, sizeof parameter.initial);
        fleck_add_to_fingerprint(reader, parameter.initial, sizeof parameter.initial);
    }
    scope->parameter_names[scope->parameter_count] = name;
    scope->parameter_indices[scope->parameter_count++] = index;
    return true;
}

// Refuses what the use sets and the file does not have.
static bool check_settings(fleck_reader *reader)
{
    fleck_scope *scope = reader->scope;
    const fleck_node *settings = fleck_member(scope->use, "parameters");
    const fleck_reader inside = *reader;
    if (!settings)
        return true;

    enter_settings(reader, scope);
    if (!fleck_check_names(reader, settings, FLECK_MAX_PARAMETERS))
        return false;
    for (int i = 0; i < fleck_node_count(settings); i++) {
        const fleck_node *setting = fleck_node_child(settings, i);
        if (!fleck_is_comment(setting) &&
            fleck_find_parameter(&inside, fleck_node_key(setting)) < 0)
            return fleck_refuse_name(reader, "parameter", fleck_node_key(setting),
                                     fleck_parameter_name, &inside);
    }
    fleck_enter_scope(reader, scope, inside.place);
    reader->salt = inside.salt;
    return true;
}

bool fleck_read_parameters(fleck_reader *reader, const fleck_node *node)
{
    fleck_scope *scope = reader->scope;
    const size_t count = (size_t)fleck_node_count(node);
    if (!fleck_check_names(reader, node, FLECK_MAX_PARAMETERS))
        return false;
    scope->parameter_names = fleck_arena_allocate(reader, count * sizeof(const char *));
    scope->parameter_indices = fleck_arena_allocate(reader, count * sizeof(int));
    if (!scope->parameter_names || !scope->parameter_indices)
        return false;

    for (int i = 0; i < (int)count; i++) {
        const fleck_node *child = fleck_node_child(node, i);
        const fleck_mark mark = fleck_enter(reader, fleck_node_key(child));
        if (!fleck_is_comment(child) && !add_parameter(reader, child))
            return false;
        fleck_leave(reader, mark);
    }
    return check_settings(reader);
}
