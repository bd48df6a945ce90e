// Reads each file of an effect, and works out where, how fast and in what colours it plays.
#include "scope.h"

#include <string.h>

#define MAX_COMBINED_SCALE 1e6

// The file was found first, and the parameters are set as the file's own are read.
static bool read_use_fields(fleck_reader *reader, const fleck_node *node, fleck_use *use)
{
    const fleck_table *table = fleck_use_table();
    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        if (field->kind != FLECK_FIELD_PARAMETERS &&
            !fleck_read_field(reader, node, field, (char *)use + field->reserved[0]))
            return false;
    }
    return true;
}

static bool grade_changes_nothing(const fleck_grade *grade)
{
    const fleck_color_value *tint = &grade->tint;
    for (int i = 0; i < 4; i++)
        if (tint->is.form != FLECK_CONSTANT || tint->value[i] != 1)
            return false;
    return scalar_is(&grade->hue, 0);
}

// Puts a scale, a speed and colours inside those that the scope has so far.
static bool add_settings(fleck_reader *reader, fleck_scope *scope, const fleck_settings *settings)
{
    fleck_placement *placement = &scope->placement;
    const double scale = placement->scale * settings->scale;
    scope->speed *= settings->speed;
    if (scale > MAX_COMBINED_SCALE || scale * MAX_COMBINED_SCALE < 0.999)
        return fleck_refuse_field(reader, "scale", "all scales together must be from 1e-6 to 1e6");
    if (scope->speed > FLECK_MAX_SPEED || scope->speed * FLECK_MAX_SPEED < 0.999)
        return fleck_refuse_field(reader, "speed",
                                  "all speeds together must be from 0.001 to 1000");

    placement->scale = (float)scale;
    placement->matrix.x = vec3_scale(placement->matrix.x, (float)settings->scale);
    placement->matrix.y = vec3_scale(placement->matrix.y, (float)settings->scale);
    placement->matrix.z = vec3_scale(placement->matrix.z, (float)settings->scale);
    if (grade_changes_nothing(&settings->grade))
        return true;

    fleck_grade *grade = fleck_arena_allocate(reader, sizeof *grade);
    if (!grade)
        return false;
    *grade = settings->grade;
    grade->outer = scope->grade;
    scope->grade = grade;
    return true;
}

static bool read_use(fleck_reader *reader, fleck_scope *scope)
{
    const fleck_scope *parent = scope->parent;
    fleck_use use = {0};
    fleck_enter_scope(reader, scope->parent, scope->use_place);
    reader->salt = fleck_salt_of(scope->prefix);
    reader->effect->color_space = (int)parent->placement.color_space;
    if (!read_use_fields(reader, scope->use, &use))
        return false;

    fleck_affine own = fleck_affine_euler(vec3_of(use.rotation));
    own.origin = vec3_of(use.position);
    scope->placement = parent->placement;
    scope->placement.matrix = fleck_affine_multiply(&parent->placement.matrix, &own);
    scope->grade = parent->grade;
    scope->speed = parent->speed;
    scope->delay = parent->delay + use.delay / parent->speed;
    return add_settings(reader, scope, &use.settings);
}

static const fleck_field *effect_field(const char *name)
{
    const fleck_field *field = fleck_effect_table()->fields;
    while (strcmp(field->name, name) != 0)
        field++;
    return field;
}

// A file that only gathers others may leave its `dimensions` to them.
static bool has_dimensions(const fleck_scope *scope)
{
    return scope->emitter_count || fleck_member(scope->root, "dimensions");
}

static bool read_dimensions(fleck_reader *reader, fleck_scope *first, int *dimensions)
{
    const uint64_t fingerprint = reader->effect->fingerprint;
    *dimensions = 0;
    for (fleck_scope *scope = first; scope; scope = scope->next) {
        int own = 0;
        fleck_enter_scope(reader, scope, "");
        if (!has_dimensions(scope))
            continue;
        if (!fleck_read_field(reader, scope->root, effect_field("dimensions"), &own))
            return false;
        if (*dimensions && own != *dimensions)
            return fleck_refuse(reader, "it has %d `dimensions`, and the effect around it has %d",
                                own, *dimensions);
        *dimensions = own;
    }

    // It is read again in its turn.
    reader->effect->fingerprint = fingerprint;
    return true;
}

// Fills `head` from all but the file's lists. The effect's `dimensions` and `color_space`, by which
// values are read, become the file's.
static bool read_head(fleck_reader *reader, fleck_scope *scope, fleck_effect *head)
{
    const fleck_table *table = fleck_effect_table();
    fleck_effect *effect = reader->effect;
    const int dimensions = effect->dimensions;
    for (const fleck_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        if (field->kind == FLECK_FIELD_LIST)
            continue;
        if (!fleck_read_field(reader, scope->root, field, (char *)head + field->reserved[0]))
            return false;
        effect->dimensions = dimensions;
        effect->color_space = head->color_space;
    }
    scope->placement.color_space = (fleck_color_space)head->color_space;
    return add_settings(reader, scope, &head->settings);
}

static bool is_placed(const fleck_scope *scope, const fleck_scope *first)
{
    const fleck_affine *matrix = &scope->placement.matrix;
    const fleck_affine plain = FLECK_IDENTITY;
    return !vec3_equal(matrix->x, plain.x) || !vec3_equal(matrix->y, plain.y) ||
           !vec3_equal(matrix->z, plain.z) || !vec3_equal(matrix->origin, plain.origin) ||
           scope->speed != 1 || scope->placement.color_space != first->placement.color_space;
}

static bool read_scope_emitters(fleck_reader *reader, fleck_scope *scope, const fleck_scope *first)
{
    const fleck_node *list = fleck_member(scope->root, "emitters");
    for (int i = 0; i < scope->emitter_count; i++) {
        const int index = scope->first_emitter + i;
        fleck_emitter *emitter = effect_emitter(reader->effect, index);
        emitter->placement = is_placed(scope, first) ? &scope->placement : NULL;
        emitter->grade = scope->grade;
        emitter->speed = scope->speed;

        fleck_enter_emitter(reader, index);
        if (!fleck_read_item(reader, fleck_item_at(list, i), effect_field("emitters")->table, index,
                             emitter))
            return false;
    }
    return true;
}

bool fleck_read_scopes(fleck_reader *reader)
{
    fleck_effect *effect = reader->effect;
    fleck_scope *first = reader->scope;
    first->placement = (fleck_placement){.matrix = FLECK_IDENTITY, .scale = 1};
    first->speed = 1;
    if (!read_dimensions(reader, first, &effect->dimensions))
        return false;

    for (fleck_scope *scope = first; scope; scope = scope->next) {
        fleck_effect inner = {0};
        if (scope->parent && !read_use(reader, scope))
            return false;
        fleck_enter_scope(reader, scope, "");
        if (!read_head(reader, scope, scope->parent ? &inner : effect) ||
            !read_scope_emitters(reader, scope, first))
            return false;
    }

    // Its distances grow with it, as they do with an instance.
    effect->color_space = (int)first->placement.color_space;
    effect->detail.full_distance *= effect->settings.scale;
    effect->detail.max_distance *= effect->settings.scale;
    effect->detail.radius *= effect->settings.scale;
    return true;
}
