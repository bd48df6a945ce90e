// Other engines allow what Fleck's fields do not, such as a negative damping. One such value should
// cost a warning, and not the whole import.
#include "import/common/importer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool clamp_value(fleck_node *node, double low, double high)
{
    static const char *const inner[] = {"min", "max", "from", "to", "value"};
    double value = fleck_node_number(node, NAN);
    if (value < low || value > high)
        return fleck_node_set_number(node, "", FLECK_CLAMP(value, low, high)) != NULL;
    bool changed = false;
    bool list = fleck_node_kind_of(node) == FLECK_NODE_LIST;
    if (list) {
        for (int i = 0; i < fleck_node_count(node); i++)
            changed |= clamp_value(fleck_node_child(node, i), low, high);
    } else if (fleck_node_count(node)) {
        for (int i = 0; i < FLECK_COUNT_OF(inner); i++)
            changed |= clamp_value(fleck_node_find(node, inner[i]), low, high);
    }

    const fleck_node *keys = fleck_node_find(node, "from") ? NULL : fleck_node_find(node, "curve");
    for (int i = 0; i < fleck_node_count(keys); i++)
        changed |= clamp_value(fleck_node_child(fleck_node_child(keys, i), 1), low, high);
    return changed;
}

// The table of a shape's or a module's own type; NULL for any other field.
static const fleck_table *table_of(const fleck_field *field, const fleck_node *object)
{
    if (field->kind != FLECK_FIELD_SHAPE && field->kind != FLECK_FIELD_MODULES)
        return NULL;

    const char *type = fleck_node_text(fleck_node_find(object, "type"), "");
    for (int i = 0;; i++) {
        const fleck_table *table =
            field->kind == FLECK_FIELD_SHAPE ? fleck_shape_table(i) : fleck_module_table(i);
        if (!table || !strcmp(table->name, type))
            return table;
    }
}

static void clamp_object(fleck_importer *importer, fleck_node *object, const fleck_table *table)
{
    for (int i = 0; table && i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        fleck_node *member = fleck_node_find(object, field->name);
        if (!strcmp(field->name, "name") && fleck_node_key(object) == NULL)
            importer->scope = fleck_node_text(member, NULL);
        bool list = fleck_node_kind_of(member) == FLECK_NODE_LIST;
        int items = list ? fleck_node_count(member) : 1;
        if (!field->table || !member)
            items = 0;
        for (int k = 0; k < items; k++) {
            fleck_node *item = list ? fleck_node_child(member, k) : member;
            clamp_object(importer, item, field->table);
            clamp_object(importer, item, table_of(field, item));
        }
        if (field->flags & (FLECK_FLAG_HAS_MIN | FLECK_FLAG_HAS_MAX) &&
            clamp_value(member, field->flags & FLECK_FLAG_HAS_MIN ? field->min : -INFINITY,
                        field->flags & FLECK_FLAG_HAS_MAX ? field->max : INFINITY)) {
            char setting[128];
            snprintf(setting, sizeof setting, "%s.%s", table->name, field->name);
            fleck_import_warn(importer, setting, "goes past Fleck's range, and is held inside it");
        }
    }
}

void fleck_clamp_to_fields(fleck_importer *importer)
{
    clamp_object(importer, fleck_description_root(importer->result), fleck_effect_table());
}
