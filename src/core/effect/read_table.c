// Reads an object field by field, as its table says.
#include "surface.h"

#include <string.h>

typedef struct table_pair {
    const fleck_table *own, *common;
} table_pair;

// A shape or a module has its type's fields, the common ones, and `type`.
static const char *table_key(const void *tables, int index)
{
    const table_pair *pair = tables;
    if (index < pair->own->field_count)
        return pair->own->fields[index].name;
    index -= pair->own->field_count;
    if (!pair->common || index > pair->common->field_count)
        return NULL;
    return index < pair->common->field_count ? pair->common->fields[index].name : "type";
}

bool fleck_check_fields(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                        const fleck_table *common)
{
    if (node && fleck_node_kind_of(node) != FLECK_NODE_OBJECT)
        return fleck_refuse_kind(reader, node, "an object");
    return fleck_check_keys(reader, node, table_key, &(table_pair){table, common});
}

static bool read_bool(fleck_reader *reader, const fleck_node *node, bool *flag)
{
    const char *text = fleck_node_text(node, "");
    double number = fleck_node_number(node, -1);
    *flag = number == 1 || fleck_same_word(text, "true") || fleck_same_word(text, "1");
    return *flag || number == 0 || fleck_same_word(text, "false") || fleck_same_word(text, "0") ||
           fleck_refuse_kind(reader, node, "true or false");
}

// The kinds that are one number, however they are stored.
static bool read_simple(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                        void *target)
{
    double number = field_default(reader, field)[0];
    bool flag = number != 0;
    int integer = (int)FLECK_CLAMP(number, -1e9, 1e9);
    if (field->kind == FLECK_FIELD_BOOL) {
        if (node && !read_bool(reader, node, &flag))
            return false;
        number = *(bool *)target = flag;
    } else if (field->kind == FLECK_FIELD_CHOICE) {
        if (node && !fleck_read_choice(reader, node, field->name, field->choices, &integer))
            return false;
        number = *(int *)target = integer;
    } else if (node && !fleck_read_number(reader, node, field, &number)) {
        return false;
    } else if (field->kind == FLECK_FIELD_NUMBER) {
        *(double *)target = number;
    } else if (number != floor(number)) {
        return fleck_refuse(reader, "expected a whole number, not %.9g", number);
    } else {
        *(int *)target = (int)number;
    }
    fleck_add_to_fingerprint(reader, &number, sizeof number);
    return true;
}

static bool read_number_list(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                             float *numbers)
{
    for (int i = 0; i < 4; i++)
        numbers[i] = (float)field_default(reader, field)[i];
    // As in a vector, a third number may be left out.
    if (node && !fleck_read_numbers(reader, node, field, field->count == 3 ? 2 : field->count,
                                    field->count, numbers))
        return false;
    fleck_add_to_fingerprint(reader, numbers, 4 * sizeof *numbers);
    return true;
}

static bool read_named(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       void *target)
{
    if (field->kind == FLECK_FIELD_MESH && fleck_node_kind_of(node) == FLECK_NODE_OBJECT)
        return fleck_read_surface(reader, node, target);

    const char *text = node ? fleck_node_text(node, NULL) : field->initial_text;
    if (!text)
        return !node || fleck_refuse_kind(reader, node, "text");
    if (field->kind == FLECK_FIELD_EMITTER)
        return fleck_read_emitter_name(reader, text, target);
    if (field->kind == FLECK_FIELD_TEXT) {
        *(const char **)target = fleck_arena_copy_text(reader, text);
        return *(const char **)target != NULL;
    }
    if (field->flags & FLECK_FLAG_DRAWN)
        return fleck_read_texture(reader, text, !strcmp(field->name, "mask"), target);
    const void *asset = NULL;
    if (!fleck_read_asset(reader, text,
                          field->kind == FLECK_FIELD_IMAGE ? FLECK_ASSET_IMAGE : FLECK_ASSET_MESH,
                          &asset))
        return false;
    memcpy(target, &asset, sizeof asset);
    return true;
}

static bool read_points(fleck_reader *reader, const fleck_node *node, fleck_list *list)
{
    if (node && fleck_node_kind_of(node) != FLECK_NODE_LIST)
        return fleck_refuse_kind(reader, node, "a list of points");
    list->count = fleck_node_count(node);
    size_t bytes = (size_t)list->count * 3 * sizeof(float);
    float *points = list->items = fleck_arena_allocate(reader, bytes);
    if (!points)
        return false;
    for (int i = 0; i < list->count; i++) {
        fleck_mark mark = fleck_enter_item(reader, i);
        if (!fleck_read_numbers(reader, fleck_node_child(node, i), NULL, 2, 3, points + 3 * i))
            return false;
        fleck_leave(reader, mark);
    }
    fleck_add_to_fingerprint(reader, points, bytes);
    return true;
}

// A lone scalar is a list of one.
static bool read_scalars(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                         fleck_scalars *scalars)
{
    const bool listed = fleck_node_kind_of(node) == FLECK_NODE_LIST;
    const int count = listed ? fleck_node_count(node) : node != NULL;
    *scalars = (fleck_scalars){0};
    if (!count)
        return true;
    if (count > field->count)
        return fleck_refuse(reader, "%d are too many; the limit is %d", count, field->count);

    fleck_scalar *items = fleck_arena_allocate(reader, (size_t)count * sizeof *items);
    if (!items)
        return false;
    for (int i = 0; i < count; i++) {
        fleck_mark mark = fleck_enter_item(reader, i);
        if (!fleck_read_scalar(reader, listed ? fleck_node_child(node, i) : node, field, &items[i]))
            return false;
        fleck_leave(reader, mark);
    }
    *scalars = (fleck_scalars){count, items};
    return true;
}

// Left out, a list has `field->count` items with their defaults.
static bool read_list(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_list *list)
{
    bool listed = fleck_node_kind_of(node) == FLECK_NODE_LIST;
    if (node && !listed && fleck_node_kind_of(node) != FLECK_NODE_OBJECT)
        return fleck_refuse_kind(reader, node, "a list");
    int count = listed ? fleck_node_count(node) : node ? 1 : field->count;
    if (count > FLECK_MAX_ITEMS)
        return fleck_refuse(reader, "%d are too many; the limit is %d", count, FLECK_MAX_ITEMS);
    size_t size = field->table->reserved[0];
    char *items = fleck_arena_allocate(reader, (size_t)count * size);
    if (!items)
        return false;
    *list = (fleck_list){count, items};
    for (int i = 0; i < count; i++) {
        fleck_mark mark = fleck_enter_item(reader, i);
        if (!listed)
            reader->place[mark.length] = '\0';
        if (!fleck_read_item(reader, listed ? fleck_node_child(node, i) : node, field->table, i,
                             items + i * size))
            return false;
        fleck_leave(reader, mark);
    }
    return true;
}

static bool read_by_kind(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                         void *target)
{
    switch (field->kind) {
    case FLECK_FIELD_BOOL:
    case FLECK_FIELD_INTEGER:
    case FLECK_FIELD_NUMBER:
    case FLECK_FIELD_CHOICE:
        return read_simple(reader, node, field, target);
    case FLECK_FIELD_NUMBERS:
        return read_number_list(reader, node, field, target);
    case FLECK_FIELD_SCALAR:
        return fleck_read_scalar(reader, node, field, target);
    case FLECK_FIELD_SCALARS:
        return read_scalars(reader, node, field, target);
    case FLECK_FIELD_VECTOR:
    case FLECK_FIELD_SIZE:
        return fleck_read_vector(reader, node, field, target);
    case FLECK_FIELD_COLOR:
        return fleck_read_color(reader, node, field, target);
    case FLECK_FIELD_TEXT:
    case FLECK_FIELD_EMITTER:
    case FLECK_FIELD_IMAGE:
    case FLECK_FIELD_MESH:
        return read_named(reader, node, field, target);
    case FLECK_FIELD_POINTS:
        return read_points(reader, node, target);
    case FLECK_FIELD_GROUP:
        // An optional group begins with `bool given`; left out, it asks for none of its fields.
        if (field->flags & FLECK_FLAG_OPTIONAL)
            *(bool *)target = node != NULL;
        return (!node && (field->flags & FLECK_FLAG_OPTIONAL)) ||
               fleck_read_table(reader, node, field->table, target);
    case FLECK_FIELD_LIST:
        return read_list(reader, node, field, target);
    case FLECK_FIELD_SHAPE:
        return fleck_read_shape(reader, node, field, target);
    case FLECK_FIELD_MODULES:
        return fleck_read_modules(reader, node, field, target);
    case FLECK_FIELD_PARAMETERS:
        return fleck_read_parameters(reader, node);
    default: // files, seeds and attributes are read before the fields that they bear on
        return true;
    }
}

// A value that is its field's default leaves no mark on the fingerprint. So tidying a file, or a
// later release's new field, does not part an effect from its snapshots.
static bool read_noting_changes(fleck_reader *reader, const fleck_node *node,
                                const fleck_field *field, void *target)
{
    uint64_t *fingerprint = &reader->effect->fingerprint;
    const uint64_t before = *fingerprint;
    if (!read_by_kind(reader, NULL, field, target))
        return false;
    const uint64_t of_default = *fingerprint;
    *fingerprint = before;
    if (node && !read_by_kind(reader, node, field, target))
        return false;
    if (*fingerprint == of_default && !(field->flags & FLECK_FLAG_OPTIONAL))
        *fingerprint = before;
    return true;
}

bool fleck_read_field(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      void *target)
{
    const fleck_node *member = fleck_member(node, field->name);
    if (!member && (field->flags & FLECK_FLAG_REQUIRED))
        return fleck_refuse(reader, "`%s` is missing", field->name);
    fleck_mark mark = fleck_enter(reader, field->name);
    if (!(field->kind <= FLECK_FIELD_COLOR ? read_noting_changes : read_by_kind)(reader, member,
                                                                                 field, target))
        return false;
    fleck_leave(reader, mark);
    return true;
}

static bool table_has(const fleck_table *table, const char *name)
{
    for (int i = 0; table && i < table->field_count; i++)
        if (!strcmp(table->fields[i].name, name))
            return true;
    return false;
}

bool fleck_read_fields(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                       const fleck_table *skipped, void *target)
{
    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        if (table_has(skipped, field->name) && !fleck_member(node, field->name))
            continue;
        if (!fleck_read_field(reader, node, field, (char *)target + field->reserved[0]))
            return false;
    }
    return true;
}

bool fleck_read_table(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                      void *target)
{
    return fleck_check_fields(reader, node, table, NULL) &&
           fleck_read_fields(reader, node, table, NULL, target);
}
