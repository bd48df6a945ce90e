#include "names.h"

#include "curve.h"
#include "expressions.h"
#include "tree.h"
#include "values.h"

#include <stdio.h>
#include <string.h>

// A walk over the uses of a name. With neither `to` nor `value` it only counts.
typedef struct name_walk {
    const char *name;
    bool of_parameter;
    const char *to;          // its new name
    const fleck_node *value; // or what stands in for it
    const fleck_node *parameters;
    fleck_color_space space;
    int uses, expressions; // the second are among the first
} name_walk;

static bool names(const fleck_node *object, const char *key, const char *name)
{
    const char *text = node_text_at(object, key, NULL);
    return text && !strcmp(text, name);
}

static void factors_of(const name_walk *walk, double factors[4])
{
    const value_kind kind = walk->of_parameter ? parameter_kind(walk->value) : VALUE_SCALAR;
    const fleck_node *value = parameter_value(walk->value);
    const fleck_color color = color_read(value, walk->space, (fleck_color){1, 1, 1, 1});
    const double channels[4] = {color.r, color.g, color.b, color.a};
    for (int i = 0; i < 4; i++)
        factors[i] = channels[i];
    for (int i = 0; i < 3; i++) {
        if (kind == VALUE_SCALAR)
            factors[i] = value_typical(value, walk->parameters);
        else if (kind == VALUE_VECTOR)
            factors[i] = fleck_node_number(fleck_node_child(value, i), 0);
    }
}

static void visit_expression(name_walk *walk, fleck_node *object)
{
    const char *text = node_text_at(object, "expr", "");
    if (!expression_replace(text, walk->name, NULL, NULL))
        return;
    walk->uses++;
    walk->expressions++;
    if (!walk->to && !walk->value)
        return;

    char number[32] = "";
    if (walk->value)
        fleck_number_write(value_typical(walk->value, walk->parameters), number);
    fleck_text replaced = {0};
    expression_replace(text, walk->name, walk->to ? walk->to : number, &replaced);
    if (!replaced.failed)
        fleck_node_set_text(object, "expr", replaced.data);
    fleck_text_free(&replaced);
}

static void visit_stand_in(name_walk *walk, fleck_node *object)
{
    walk->uses++;
    if (walk->to) {
        fleck_node_set_text(object, "parameter", walk->to);
    } else if (walk->value) {
        fleck_node_remove(fleck_node_find(object, "parameter"));
        fleck_node_set_copy(object, "value", parameter_value(walk->value));
    }
}

static void visit_factor(name_walk *walk, fleck_node *object)
{
    walk->uses++;
    if (walk->to) {
        fleck_node_set_text(object, "times", walk->to);
    } else if (walk->value) {
        double factors[4];
        factors_of(walk, factors);
        fleck_node_remove(fleck_node_find(object, "times"));
        value_scale(object, factors, walk->parameters, walk->space);
    }
}

// Within an emitter an attribute hides a parameter of its name, from all but {"parameter": …}.
static void visit_uses(name_walk *walk, fleck_node *node, bool hidden)
{
    const char *key = fleck_node_key(node);
    if (key && (!strcmp(key, "editor") || !strcmp(key, "comment")))
        return;

    hidden = hidden ||
             (walk->of_parameter && node_member(fleck_node_find(node, "attributes"), walk->name));
    for (int i = 0; i < fleck_node_count(node); i++)
        visit_uses(walk, fleck_node_child(node, i), hidden);

    const int before = walk->uses;
    if (!hidden)
        visit_expression(walk, node);
    if (walk->of_parameter && names(node, "parameter", walk->name))
        visit_stand_in(walk, node);
    if (!hidden && names(node, "times", walk->name))
        visit_factor(walk, node);
    if (walk->value && walk->uses > before)
        value_unwrap(node);
}

static void visit_material(void *user, const fleck_field *field, fleck_node *value)
{
    if (field->kind == FLECK_FIELD_MATERIAL &&
        !string_list_contains(user, fleck_node_text(value, "")))
        string_list_append(user, fleck_node_text(value, ""), NULL);
}

static void visit_owner(const document *doc, fleck_node *owner, name_walk *walk)
{
    string_list materials = {0};
    tree_visit(owner, walk->of_parameter ? fleck_effect_table() : emitter_table(), visit_material,
               &materials);
    visit_uses(walk, owner, false);
    for (int i = 0; i < materials.count; i++)
        visit_uses(walk, document_material(doc, materials.items[i]), false);
    string_list_release(&materials);
}

static name_walk walk_of(const char *list, const char *name)
{
    return (name_walk){.name = name, .of_parameter = !strcmp(list, "parameters")};
}

fleck_node *named_add(fleck_node *owner, const char *list, const char *stem)
{
    fleck_node *object = fleck_node_at(owner, list);
    char name[64];
    snprintf(name, sizeof name, "%s", stem);
    for (int number = 2; node_member(object, name); number++)
        snprintf(name, sizeof name, "%s%d", stem, number);
    return fleck_node_add(object, name);
}

bool named_rename(document *doc, fleck_node *owner, const char *list, int index, const char *name,
                  fleck_error *error)
{
    fleck_node *member = fleck_node_child(fleck_node_find(owner, list), index);
    if (!*name || !fleck_node_key(member) || fleck_same_word(name, "comment"))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "that is no name");

    // Counted as an attribute's, the uses of the new name include those that one hides.
    name_walk old = walk_of(list, fleck_node_key(member)), taken = walk_of("attributes", name);
    visit_owner(doc, owner, &old);
    visit_uses(&taken, owner, false);
    if (node_member(fleck_node_find(owner, list), name) || taken.uses)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "\"%s\" is in use already",
                          name);
    if (old.expressions && !expression_can_name(name))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "an expression reads it, so its name must be one word");

    old.to = name;
    visit_owner(doc, owner, &old);
    fleck_node_rename(member, name);
    return true;
}

int named_remove(document *doc, fleck_node *owner, const char *list, int index)
{
    fleck_node *members = fleck_node_find(owner, list), *member = fleck_node_child(members, index);
    if (!fleck_node_key(member))
        return 0;

    // The walk goes through the member too, so it works from a copy.
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    name_walk walk = walk_of(list, fleck_node_key(member));
    walk.value = fleck_node_set_copy(fleck_description_root(scratch), "value", member);
    walk.parameters = fleck_node_find(document_root(doc), "parameters");
    walk.space = document_color_space(doc);
    if (walk.value) {
        visit_owner(doc, owner, &walk);
        fleck_node_remove(fleck_node_count(members) > 1 ? member : members);
    }
    fleck_description_destroy(scratch);
    return walk.uses;
}

// An attribute may read those before it, so they come first.
static void bring_first(fleck_node *to, const fleck_node *members, int count, const char *list,
                        const fleck_node *user)
{
    for (int i = 0; i < count; i++) {
        const fleck_node *member = fleck_node_child(members, i);
        name_walk walk = walk_of(list, fleck_node_key(member));
        if (!walk.name || node_member(fleck_node_find(to, list), walk.name))
            continue;
        visit_uses(&walk, fleck_node_find(user, ""), false);
        if (!walk.uses)
            continue;

        bring_first(to, members, i, list, member);
        fleck_node_set_copy(fleck_node_add(fleck_node_at(to, list), walk.name), "", member);
    }
}

void named_bring(fleck_node *to, const fleck_node *from, const char *list, const fleck_node *user)
{
    const fleck_node *members = fleck_node_find(from, list);
    bring_first(to, members, fleck_node_count(members), list, user);
}
