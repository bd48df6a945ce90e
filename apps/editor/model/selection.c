#include "selection.h"

#include "arithmetic.h"
#include "commands.h"
#include "names.h"
#include "tree.h"
#include "values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void selection_release(selection *emitters)
{
    fleck_description_destroy(emitters->before);
    emitters->before = NULL;
}

void selection_add(selection *emitters, int index)
{
    emitters->lead = index < FLECK_MAX_EMITTERS ? index : -1;
    if (emitters->lead >= 0)
        emitters->chosen[index] = true;
    selection_release(emitters);
}

void selection_set(selection *emitters, int index)
{
    memset(emitters->chosen, 0, sizeof emitters->chosen);
    selection_add(emitters, index);
}

int selection_count(const selection *emitters)
{
    int count = 0;
    for (int i = 0; i < FLECK_MAX_EMITTERS; i++)
        count += emitters->chosen[i];
    return count;
}

void selection_toggle(selection *emitters, int index)
{
    FLECK_ASSERT(index >= 0 && index < FLECK_MAX_EMITTERS);
    if (!emitters->chosen[index] || selection_count(emitters) == 1) {
        selection_add(emitters, index);
        return;
    }

    emitters->chosen[index] = false;
    for (int i = 0; !emitters->chosen[emitters->lead]; i++)
        if (emitters->chosen[i])
            selection_add(emitters, i);
}

void selection_extend(selection *emitters, const document *doc, int index)
{
    const int from = emitters->lead < 0 ? index : emitters->lead;
    int ends_passed = 0;
    for (int i = 0; i < doc->outline.count && ends_passed < 2; i++) {
        const int emitter = doc->outline.rows[i].emitter;
        ends_passed += (emitter == from) + (emitter == index);
        if (ends_passed && emitter >= 0)
            emitters->chosen[emitter] = true;
    }
    selection_add(emitters, index);
}

// A change that is being carried over to one emitter.
typedef struct spread {
    const fleck_node *lead;
    fleck_node *emitter;
    const document *doc;
    bool flat;
    selection_change how;
} spread;

// The same object in the lead before and after, and in the other emitter.
typedef struct counterparts {
    const fleck_node *before, *after;
    fleck_node *other;
} counterparts;

static void spread_table(const spread *change, const fleck_table *table, const fleck_table *known,
                         counterparts objects);

static bool is_plain(const fleck_node *number)
{
    const fleck_node_kind kind = fleck_node_kind_of(number);
    return kind == FLECK_NODE_NUMBER || kind == FLECK_NODE_NULL;
}

static bool is_list(const fleck_node *list)
{
    return fleck_node_kind_of(list) == FLECK_NODE_LIST || !list;
}

// A product suits a value of any form, and any other sum only a number.
static void operate(const spread *change, const fleck_field *field, double initial,
                    fleck_node *value)
{
    const char *operation = change->how.operation;
    double result, of_zero;
    if (is_plain(value)) {
        if (arithmetic_evaluate(operation, fleck_node_number(value, initial), &result))
            fleck_node_set_number(
                value, "",
                field_hold(field, field->kind == FLECK_FIELD_INTEGER ? round(result) : result));
    } else if (arithmetic_evaluate(operation, 0, &of_zero) && of_zero == 0 &&
               arithmetic_evaluate(operation, 1, &result)) {
        value_scale(value, (double[]){result, result, result, 1},
                    fleck_node_find(document_root(change->doc), "parameters"),
                    document_color_space(change->doc));
    }
}

static void spread_whole(const spread *change, const fleck_field *field, double initial,
                         counterparts values)
{
    const bool of_number = is_plain(values.before) && is_plain(values.after);
    if (change->how.operation) {
        if (of_number)
            operate(change, field, initial, values.other);
        return;
    }
    if (change->how.by_offset && of_number && is_plain(values.other)) {
        const double offset =
            fleck_node_number(values.after, initial) - fleck_node_number(values.before, initial);
        const double moved = round((fleck_node_number(values.other, initial) + offset) * 1e9) / 1e9;
        fleck_node_set_number(values.other, "", field_hold(field, moved));
        return;
    }

    named_bring(change->emitter, change->lead, "attributes", values.after);
    fleck_node_set_copy(values.other, "", values.after);
}

static counterparts members_of(counterparts objects, const char *path)
{
    return (counterparts){fleck_node_find(objects.before, path),
                          fleck_node_find(objects.after, path), fleck_node_at(objects.other, path)};
}

static void spread_axes(const spread *change, const fleck_field *field, counterparts lists)
{
    const double *initial = field_initial(field, change->flat);
    for (int i = 0; i < FLECK_MIN(fleck_node_count(lists.after), 4); i++) {
        if (!fleck_node_child(lists.other, i))
            fleck_node_set_number(lists.other, "[+]", initial[i]);
        const counterparts parts = {fleck_node_child(lists.before, i),
                                    fleck_node_child(lists.after, i),
                                    fleck_node_child(lists.other, i)};
        const bool same = parts.before ? node_equals(parts.before, parts.after)
                                       : fleck_node_number(parts.after, NAN) == initial[i];
        if (!same)
            spread_whole(change, field, initial[i], parts);
    }
}

static bool is_range(const fleck_node *value)
{
    return fleck_node_count(value) == 2 && fleck_node_find(value, "min") &&
           fleck_node_find(value, "max");
}

// One axis of a vector, or one end of a range, changes alone where the other emitter has the like.
static void spread_value(const spread *change, const fleck_field *field, counterparts values)
{
    const bool unset = fleck_node_kind_of(values.other) == FLECK_NODE_NULL;
    const bool has_axes = field->kind == FLECK_FIELD_VECTOR || field->kind == FLECK_FIELD_NUMBERS ||
                          (field->kind == FLECK_FIELD_SIZE && values.before && !unset);
    if (has_axes && is_list(values.before) && is_list(values.after) &&
        (unset || is_list(values.other))) {
        spread_axes(change, field, values);
    } else if (is_range(values.before) && is_range(values.after) && is_range(values.other)) {
        for (int end = 0; end < 2; end++) {
            const counterparts ends = members_of(values, end ? "max" : "min");
            if (!node_equals(ends.before, ends.after))
                spread_value(change, field, ends);
        }
    } else if (field->kind == FLECK_FIELD_MESH && fleck_node_find(values.after, "shape") &&
               node_equals(fleck_node_find(values.after, "shape"),
                           fleck_node_find(values.other, "shape"))) {
        spread_table(change, fleck_mesh_table(), NULL, values);
    } else {
        spread_whole(change, field, field_initial(field, change->flat)[0], values);
    }
}

static void spread_shape(const spread *change, const fleck_field *field, counterparts shapes)
{
    const fleck_table *type = type_table(field, shapes.after);
    if (type && type != type_table(field, shapes.before))
        shape_set_type(change->emitter, type, change->flat);
    else if (type && type_table(field, shapes.other))
        spread_table(change, type, type_table(field, shapes.other), shapes);
    spread_table(change, field->table, NULL, shapes);
}

static const char *type_of(const fleck_node *module)
{
    return node_text_at(module, "type", "");
}

// How many modules before this one have its type.
static int ordinal_of(const fleck_node *modules, int index)
{
    int ordinal = 0;
    for (int i = 0; i < index; i++)
        ordinal += !strcmp(type_of(items_at(modules, i)), type_of(items_at(modules, index)));
    return ordinal;
}

// The index in `others` of the module that matches one of `modules`, or -1.
static int match_module(const fleck_node *modules, int index, const fleck_node *others)
{
    int ordinal = ordinal_of(modules, index);
    for (int i = 0; i < items_count(others); i++)
        if (!strcmp(type_of(items_at(others, i)), type_of(items_at(modules, index))) &&
            ordinal-- == 0)
            return i;
    return -1;
}

static int first_difference(const fleck_node *a, const fleck_node *b)
{
    int index = 0;
    while (index < FLECK_MIN(items_count(a), items_count(b)) &&
           node_equals(items_at(a, index), items_at(b, index)))
        index++;
    return index;
}

static void spread_modules(const spread *change, const fleck_field *field, counterparts lists)
{
    const int index = first_difference(lists.before, lists.after);
    const fleck_node *before = items_at(lists.before, index), *after = items_at(lists.after, index);
    const int match = match_module(lists.before, index, lists.other);
    const int added = items_count(lists.after) - items_count(lists.before);
    if (added < 0 && match >= 0)
        module_remove(change->emitter, match);
    if (added > 0 &&
        !node_equals(fleck_node_find(after, "emitter"), fleck_node_find(change->emitter, "name"))) {
        named_bring(change->emitter, change->lead, "attributes", after);
        module_append(change->emitter, after);
    }

    // Another type or seed there means that they were reordered, which is the lead's own affair.
    if (added == 0 && match >= 0 && !strcmp(type_of(before), type_of(after)) &&
        node_equals(fleck_node_find(before, "seed"), fleck_node_find(after, "seed"))) {
        const counterparts modules = {before, after, items_at(lists.other, match)};
        spread_table(change, field->table, NULL, modules);
        spread_table(change, type_table(field, after), NULL, modules);
    }
}

// Renders or bursts, which are matched by their order.
static void spread_items(const spread *change, const fleck_field *field, counterparts lists)
{
    const int least = field == emitter_field("render"); // left out, that is a list of one
    const int before = FLECK_MAX(items_count(lists.before), least);
    const int after = FLECK_MAX(items_count(lists.after), least);
    if (least && !items_count(lists.other))
        fleck_node_set_empty(lists.other, "", FLECK_NODE_OBJECT);

    if (after > before) {
        fleck_node_set_copy(items_as_list(lists.other, ""), "[+]",
                            items_at(lists.after, after - 1));
    } else if (after < before) {
        if (items_count(lists.other) > least)
            fleck_node_remove(fleck_node_child(items_as_list(lists.other, ""),
                                               first_difference(lists.before, lists.after)));
    } else {
        for (int i = 0; i < FLECK_MIN(after, items_count(lists.other)); i++)
            spread_table(change, field->table, NULL,
                         (counterparts){items_at(lists.before, i), items_at(lists.after, i),
                                        items_at(lists.other, i)});
    }
}

// None is removed, since the other emitter may use it.
static void spread_attributes(counterparts objects)
{
    for (int i = 0; i < fleck_node_count(objects.after); i++) {
        const fleck_node *attribute = fleck_node_child(objects.after, i);
        const char *name = fleck_node_key(attribute);
        if (!name || node_equals(attribute, node_member(objects.before, name)))
            continue;
        fleck_node *own = node_member(objects.other, name);
        fleck_node_set_copy(own ? own : fleck_node_add(objects.other, name), "", attribute);
    }
}

static void spread_field(const spread *change, const fleck_field *field, counterparts values)
{
    const bool optional = field->flags & FLECK_FLAG_OPTIONAL;
    if (field->kind == FLECK_FIELD_MODULES)
        spread_modules(change, field, values);
    else if (field->kind == FLECK_FIELD_LIST)
        spread_items(change, field, values);
    else if (field->kind == FLECK_FIELD_SHAPE)
        spread_shape(change, field, values);
    else if (field->kind == FLECK_FIELD_ATTRIBUTES)
        spread_attributes(values);
    else if (!values.after)
        fleck_node_set_empty(values.other, "", FLECK_NODE_NULL);
    else if (field->kind == FLECK_FIELD_GROUP &&
             (!optional || fleck_node_kind_of(values.other) != FLECK_NODE_NULL))
        spread_table(change, field->table, NULL, values);
    else
        spread_value(change, field, values);
}

// With a `known` table, only the fields that it has too.
static void spread_table(const spread *change, const fleck_table *table, const fleck_table *known,
                         counterparts objects)
{
    for (int i = 0; table && i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        const bool is_own = field->kind == FLECK_FIELD_SEED || field->kind == FLECK_FIELD_FREE ||
                            field == emitter_field("name");
        if (is_own || (known && !table_field(known, field->name)) ||
            node_equals(fleck_node_find(objects.before, field->name),
                        fleck_node_find(objects.after, field->name)))
            continue;

        spread_field(change, field, members_of(objects, field->name));
        fleck_node *result = node_member(objects.other, field->name);
        if (fleck_node_kind_of(result) == FLECK_NODE_NULL)
            fleck_node_remove(result);
    }
}

void selection_sync(selection *emitters, document *doc, bool gesture, selection_change how)
{
    // Undo and reloading make a revision of their own, after which an index may be another's.
    const bool is_current = emitters->revision == doc->revision;
    if (emitters->lead >= emitter_count(doc) ||
        (emitters->before && !is_current && emitters->emitter_count != emitter_count(doc)))
        selection_set(emitters, FLECK_MIN(emitters->lead, emitter_count(doc) - 1));

    const fleck_node *before = fleck_description_root(emitters->before);
    const fleck_node *lead = emitter_at(doc, emitters->lead);
    if (before && is_current &&
        node_equals(fleck_node_find(before, "name"), fleck_node_find(lead, "name"))) {
        for (int i = 0; i < FLECK_MIN(emitter_count(doc), FLECK_MAX_EMITTERS); i++) {
            const spread change = {lead, emitter_at(doc, i), doc, document_flat(doc), how};
            if (emitters->chosen[i] && i != emitters->lead)
                spread_table(&change, emitter_table(), NULL,
                             (counterparts){before, lead, change.emitter});
        }
    }
    document_sync(doc, gesture);

    if (selection_count(emitters) > 1 && (!before || emitters->revision != doc->revision)) {
        selection_release(emitters);
        emitters->before = fleck_description_create("", NULL, NULL);
        fleck_node_set_copy(fleck_description_root(emitters->before), "", lead);
    }
    emitters->revision = doc->revision;
    emitters->emitter_count = emitter_count(doc);
}

// What another emitter has where the lead has `path`.
static const fleck_node *counterpart_at(const fleck_node *lead, const fleck_node *other,
                                        const char *path)
{
    const bool of_module = !strncmp(path, "modules[", strlen("modules["));
    if (!of_module && strncmp(path, "render", strlen("render")) != 0)
        return fleck_node_find(other, path);

    const char *list = of_module ? "modules" : "render", *rest = path + strlen(list);
    const fleck_node *items = fleck_node_find(other, list);
    int index = *rest == '[' ? (int)strtol(rest + 1, NULL, 10) : 0;
    if (of_module)
        index = match_module(fleck_node_find(lead, list), index, items);
    rest += strcspn(rest, ".");
    return fleck_node_find(items_at(items, index), *rest ? rest + 1 : "");
}

// The part of a place that lies within the lead; NULL if it does not, or the lead is alone.
static const char *within_lead(const selection *emitters, const char *place)
{
    char prefix[32];
    snprintf(prefix, sizeof prefix, "emitters[%d].", emitters->lead);
    return emitters->before && !strncmp(place, prefix, strlen(prefix)) ? place + strlen(prefix)
                                                                       : NULL;
}

void selection_unify(selection *emitters, document *doc, const char *place)
{
    const char *path = within_lead(emitters, place);
    if (!path)
        return;

    // As if the lead had just changed from something that no field holds.
    fleck_node_set_text(fleck_description_root(emitters->before), path, "\n");
    selection_sync(emitters, doc, false, (selection_change){0});
    selection_release(emitters);
}

bool selection_differs(const selection *emitters, const document *doc, const char *place)
{
    const char *path = within_lead(emitters, place);
    if (!path)
        return false;

    const fleck_node *lead = emitter_at(doc, emitters->lead);
    for (int i = 0; i < FLECK_MAX_EMITTERS; i++)
        if (emitters->chosen[i] && !node_equals(fleck_node_find(lead, path),
                                                counterpart_at(lead, emitter_at(doc, i), path)))
            return true;
    return false;
}
