// The canonical form of an effect, by the field tables.
#include "load.h"
#include "text.h"

#include <math.h>
#include <string.h>

typedef struct tidier {
    fleck_effect_definition definition;
    bool flat; // the effect is 2D
} tidier;

static const fleck_field *find_field(const fleck_table *table, const char *name)
{
    if (!table)
        return NULL;

    for (int i = 0; i < table->field_count; i++)
        if (fleck_same_word(table->fields[i].name, name))
            return &table->fields[i];
    return NULL;
}

// Respells the member that is called `name`, and moves it to `*index`, which it advances.
static fleck_node *bring_forward(fleck_node *object, const char *name, int *index)
{
    for (int i = *index; i < fleck_node_count(object); i++) {
        fleck_node *member = fleck_node_child(object, i);
        if (!fleck_same_word(fleck_node_key(member), name))
            continue;
        if (fleck_node_kind_of(member) == FLECK_NODE_NULL) {
            fleck_node_remove(member);
            return NULL;
        }
        if (strcmp(fleck_node_key(member), name) != 0)
            fleck_node_rename(member, name);
        fleck_node_reorder(member, (*index)++);
        return member;
    }
    return NULL;
}

static void respell(fleck_node *node, const char *const *choices)
{
    for (; choices && *choices; choices++)
        if (fleck_same_word(fleck_node_text(node, ""), *choices))
            fleck_node_set_text(node, "", *choices);
}

// Stable, so two keys at one x keep their order, which makes a jump.
static void sort_keys(fleck_node *keys)
{
    if (fleck_node_kind_of(keys) != FLECK_NODE_LIST ||
        fleck_node_count(keys) > FLECK_MAX_CURVE_KEYS)
        return;
    for (int i = 1; i < fleck_node_count(keys); i++) {
        fleck_node *key = fleck_node_child(keys, i);
        double x = fleck_node_number(fleck_node_child(key, 0), NAN);
        int index = i;
        while (fleck_node_number(fleck_node_child(fleck_node_child(keys, index - 1), 0), NAN) > x)
            index--;
        fleck_node_reorder(key, index);
    }
}

static void tidy_value(fleck_node *node);

// The keys of a value are saved in this order of groups, and within each as the table has them.
typedef enum key_group { GROUP_NUMBERS, GROUP_CHOICES, GROUP_WORDS, GROUP_COUNT } key_group;

static key_group group_of(const fleck_syntax_key *key)
{
    if (key->kind == FLECK_KEY_TEXT || key->kind == FLECK_KEY_SEED)
        return GROUP_WORDS;
    return key->kind == FLECK_KEY_CHOICE ? GROUP_CHOICES : GROUP_NUMBERS;
}

static void tidy_value_key(fleck_node *object, const fleck_syntax_key *key, int *index)
{
    fleck_node *member = bring_forward(object, key->name, index);
    if (group_of(key) == GROUP_NUMBERS)
        tidy_value(member);
    if (key->kind == FLECK_KEY_CURVE || key->kind == FLECK_KEY_MARKERS)
        sort_keys(member);
    respell(member, key->choices);
}

// Any number, scalar, vector or colour.
static void tidy_value(fleck_node *node)
{
    double number;
    const char *end = fleck_number_read(fleck_node_text(node, ""), false, &number);
    if (end && !*end && isfinite(number))
        fleck_node_set_number(node, "", number);

    if (fleck_node_kind_of(node) == FLECK_NODE_LIST) {
        for (int i = 0; i < fleck_node_count(node); i++)
            tidy_value(fleck_node_child(node, i));
    }
    if (fleck_node_kind_of(node) != FLECK_NODE_OBJECT)
        return;

    int index = 0;
    for (key_group group = 0; group < GROUP_COUNT; group++)
        for (int i = 0; fleck_syntax_at(i); i++)
            for (const fleck_syntax_key *key = fleck_syntax_at(i)->keys; key->name; key++)
                if (group_of(key) == group)
                    tidy_value_key(node, key, &index);
    bring_forward(node, "comment", &index);
}

// Whether a list holds `count` numbers that equal `initial`; those it lacks count as `missing`.
static bool numbers_equal(const fleck_node *list, const double *initial, int count, double missing)
{
    if (fleck_node_kind_of(list) != FLECK_NODE_LIST || fleck_node_count(list) > count ||
        fleck_node_count(list) < count - 1 || count > 4)
        return false;
    for (int i = 0; i < count; i++) {
        const fleck_node *part = fleck_node_child(list, i);
        if ((part ? fleck_node_number(part, NAN) : missing) != initial[i])
            return false;
    }
    return true;
}

static bool is_default(const tidier *tidy, const fleck_field *field, const fleck_node *node)
{
    bool flat = tidy->flat && field->flags & FLECK_FLAG_DEFAULT_2D;
    const double *initial = flat ? field->initial_2d : field->initial;
    const char *text = fleck_node_text(node, NULL);
    fleck_node_kind kind = fleck_node_kind_of(node);
    fleck_color color;
    switch (field->kind) {
    case FLECK_FIELD_BOOL:
    case FLECK_FIELD_INTEGER:
    case FLECK_FIELD_NUMBER:
    case FLECK_FIELD_SCALAR:
    case FLECK_FIELD_SIZE:
        return fleck_node_number(node, NAN) == initial[0];
    case FLECK_FIELD_NUMBERS:
        return numbers_equal(node, initial, field->count, NAN);
    case FLECK_FIELD_VECTOR:
        return numbers_equal(node, initial, 3, initial[2] == 0 ? 0 : NAN);
    case FLECK_FIELD_CHOICE:
        return text && !strcmp(text, field->choices[(int)initial[0]]);
    case FLECK_FIELD_COLOR:
        // Only white is the same in both colour spaces.
        if (text && fleck_color_parse(text, FLECK_GAMMA, &color))
            return color.r + color.g + color.b + color.a == 4 && initial[0] == 1 &&
                   initial[1] == 1 && initial[2] == 1 && initial[3] == 1;
        return numbers_equal(node, initial, 4, 1);
    case FLECK_FIELD_LIST: // left out, it has `count` items with their defaults
        return !fleck_node_count(node) &&
               kind == (field->count ? FLECK_NODE_OBJECT : FLECK_NODE_LIST);
    case FLECK_FIELD_SHAPE:
    case FLECK_FIELD_GROUP:
    case FLECK_FIELD_PARAMETERS:
    case FLECK_FIELD_ATTRIBUTES:
        return kind == FLECK_NODE_OBJECT && !fleck_node_count(node);
    case FLECK_FIELD_SCALARS:
    case FLECK_FIELD_MODULES:
        return kind == FLECK_NODE_LIST && !fleck_node_count(node);
    default:
        return text && field->initial_text && !strcmp(text, field->initial_text);
    }
}

// Whether the table's default is not the one that would hold: a field may win over a material's,
// and the default texture is another for a mesh, which a material may be used by.
static bool overrides(const fleck_node *object, const fleck_field *field)
{
    if (fleck_node_find(object, "material"))
        return find_field(fleck_material_table(), field->name) != NULL;
    return field->kind == FLECK_FIELD_IMAGE;
}

static void tidy_field(const tidier *tidy, const fleck_field *field, fleck_node *node);

static void tidy_members(const tidier *tidy, fleck_node *object, const fleck_table *table,
                         int *index)
{
    if (!table)
        return;

    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        fleck_node *member = bring_forward(object, field->name, index);
        if (!member)
            continue;
        tidy_field(tidy, field, member);
        bool kept =
            field->flags & (FLECK_FLAG_REQUIRED | FLECK_FLAG_OPTIONAL) || overrides(object, field);
        if (!kept && is_default(tidy, field, member)) {
            fleck_node_remove(member);
            --*index;
        }
    }
}

static void tidy_object(const tidier *tidy, fleck_node *object, const fleck_table *table)
{
    if (fleck_node_kind_of(object) != FLECK_NODE_OBJECT)
        return;
    int index = 0;
    tidy_members(tidy, object, table, &index);
    if (!find_field(table, "comment"))
        bring_forward(object, "comment", &index);
}

static const fleck_table *find_type(const tidier *tidy, bool shape, const char *type)
{
    if (!shape) {
        for (int i = 0; i < tidy->definition.module_count; i++)
            if (fleck_same_word(tidy->definition.modules[i]->table.name, type))
                return &tidy->definition.modules[i]->table;
    }

    const fleck_table *(*table_at)(int) = shape ? fleck_shape_table : fleck_module_table;
    for (int i = 0; table_at(i); i++)
        if (fleck_same_word(table_at(i)->name, type))
            return table_at(i);
    return NULL;
}

// A shape or a module: its type, the type's fields, then those that all types share.
static void tidy_typed(const tidier *tidy, const fleck_field *field, fleck_node *object)
{
    bool shape = field->kind == FLECK_FIELD_SHAPE;
    const char *type = fleck_node_text(fleck_node_find(object, "type"), shape ? "point" : "");
    const fleck_table *table = find_type(tidy, shape, type);
    if (!table || fleck_node_kind_of(object) != FLECK_NODE_OBJECT)
        return;
    int index = 0;
    fleck_node_set_text(bring_forward(object, "type", &index), "", table->name);
    tidy_members(tidy, object, table, &index);
    tidy_members(tidy, object, field->table, &index);
    bring_forward(object, "comment", &index);
}

static void tidy_field(const tidier *tidy, const fleck_field *field, fleck_node *node)
{
    const bool list = fleck_node_kind_of(node) == FLECK_NODE_LIST;
    const int item_count = list ? fleck_node_count(node) : 0;
    const int member_count = list ? 0 : fleck_node_count(node);
    switch (field->kind) {
    case FLECK_FIELD_CHOICE:
        respell(node, field->choices);
        break;
    case FLECK_FIELD_INTEGER:
    case FLECK_FIELD_NUMBER:
    case FLECK_FIELD_NUMBERS:
    case FLECK_FIELD_SCALAR:
    case FLECK_FIELD_VECTOR:
    case FLECK_FIELD_SIZE:
    case FLECK_FIELD_COLOR:
    case FLECK_FIELD_SCALARS:
    case FLECK_FIELD_POINTS:
        tidy_value(node);
        break;
    case FLECK_FIELD_GROUP:
    case FLECK_FIELD_LIST:
        tidy_object(tidy, node, field->table);
        for (int i = 0; i < item_count; i++)
            tidy_object(tidy, fleck_node_child(node, i), field->table);
        break;
    case FLECK_FIELD_MESH:
        tidy_object(tidy, node, fleck_mesh_table());
        break;
    case FLECK_FIELD_SHAPE:
        tidy_typed(tidy, field, node);
        break;
    case FLECK_FIELD_MODULES:
        for (int i = 0; i < item_count; i++)
            tidy_typed(tidy, field, fleck_node_child(node, i));
        break;
    case FLECK_FIELD_PARAMETERS:
    case FLECK_FIELD_ATTRIBUTES:
        for (int i = 0; i < member_count; i++)
            if (!fleck_same_word(fleck_node_key(fleck_node_child(node, i)), "comment"))
                tidy_value(fleck_node_child(node, i));
        break;
    default:
        break;
    }
}

void fleck_description_tidy(fleck_description *description,
                            const fleck_effect_definition *definition)
{
    fleck_node *root = fleck_description_root(description);
    fleck_node *dimensions = fleck_node_find(root, "dimensions");
    tidy_value(dimensions);
    tidier tidy = {fleck_file_definition(definition), fleck_node_number(dimensions, 3) == 2};
    tidy_object(&tidy, root, fleck_effect_table());
    const char *name;
    for (int i = 0; (name = fleck_description_asset_name(description, FLECK_ASSET_MATERIAL, i));
         i++)
        tidy_object(&tidy, fleck_description_material(description, name), fleck_material_table());
}
