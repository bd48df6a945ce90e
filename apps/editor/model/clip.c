// A clip of a module or a value has "fleck_clip", which says what "value" is, and may have
// "parameters", "attributes" and "emitters".
#include "clip.h"

#include "commands.h"
#include "names.h"
#include "tree.h"
#include "values.h"

#include <string.h>

#define KIND_KEY "fleck_clip"

fleck_description *clip_parse(const char *text)
{
    fleck_description *clip = fleck_description_load_memory(text, strlen(text), "", NULL, NULL);
    if (clip && clip_kind_of(fleck_description_root(clip)) == CLIP_EMITTERS)
        fleck_description_tidy(clip, NULL);
    return clip;
}

clip_kind clip_kind_of(const fleck_node *clip)
{
    const char *kind = node_text_at(clip, KIND_KEY, NULL);
    if (!kind)
        return items_count(fleck_node_find(clip, "emitters")) ? CLIP_EMITTERS : CLIP_NONE;
    if (!fleck_node_find(clip, "value"))
        return CLIP_NONE;
    return strcmp(kind, "module") ? CLIP_VALUE : CLIP_MODULE;
}

static void choose_spawned(const document *doc, const fleck_node *module, bool *chosen);

static void choose_with_children(const document *doc, int index, bool *chosen)
{
    if (index < 0 || index >= FLECK_MAX_EMITTERS || chosen[index])
        return;

    chosen[index] = true;
    const fleck_node *modules = fleck_node_find(emitter_at(doc, index), "modules");
    for (int i = 0; i < items_count(modules); i++)
        choose_spawned(doc, items_at(modules, i), chosen);
}

static void choose_spawned(const document *doc, const fleck_node *module, bool *chosen)
{
    const char *target = node_text_at(module, "emitter", NULL);
    if (target)
        choose_with_children(doc, emitter_find(doc, target), chosen);
}

static void add_emitters(fleck_node *clip, const document *doc, const bool *chosen)
{
    for (int i = 0; i < FLECK_MIN(emitter_count(doc), FLECK_MAX_EMITTERS); i++) {
        if (!chosen[i])
            continue;
        named_bring(clip, document_root(doc), "parameters", emitter_at(doc, i));
        fleck_node_set_copy(clip, "emitters[+]", emitter_at(doc, i));
    }
}

fleck_description *clip_emitters(const document *doc, const bool chosen[FLECK_MAX_EMITTERS])
{
    bool family[FLECK_MAX_EMITTERS] = {0};
    for (int i = 0; i < FLECK_MAX_EMITTERS; i++)
        if (chosen[i])
            choose_with_children(doc, i, family);

    fleck_description *clip = fleck_description_create("", NULL, NULL);
    add_emitters(fleck_description_root(clip), doc, family);
    return clip;
}

// Gives an effect and an emitter, or a clip as both, the names that `value` needs.
static void bring_names(fleck_node *root, fleck_node *emitter, const fleck_node *from_root,
                        const fleck_node *from_emitter, const fleck_node *value)
{
    named_bring(emitter, from_emitter, "attributes", value);
    named_bring(root, from_root, "parameters", value);
    named_bring(root, from_root, "parameters", fleck_node_find(emitter, "attributes"));
}

static fleck_description *clip_of(const document *doc, int emitter, const char *kind,
                                  const fleck_node *value)
{
    fleck_description *clip = fleck_description_create("", NULL, NULL);
    fleck_node *root = fleck_description_root(clip);
    fleck_node_set_text(root, KIND_KEY, kind);
    if (value)
        fleck_node_set_copy(root, "value", value);
    bring_names(root, root, document_root(doc), emitter_at(doc, emitter), value);
    return clip;
}

fleck_description *clip_module(const document *doc, int emitter, int module)
{
    const fleck_node *value =
        items_at(fleck_node_find(emitter_at(doc, emitter), "modules"), module);
    bool children[FLECK_MAX_EMITTERS] = {0};
    choose_spawned(doc, value, children);

    fleck_description *clip = clip_of(doc, emitter, "module", value);
    add_emitters(fleck_description_root(clip), doc, children);
    return clip;
}

// Fields of the same sort take each other's values. A size is of two sorts.
static const char *sort_of(const fleck_field *field, bool is_vector)
{
    switch (field->kind) {
    case FLECK_FIELD_BOOL:
        return "switch";
    case FLECK_FIELD_INTEGER:
    case FLECK_FIELD_NUMBER:
    case FLECK_FIELD_SCALAR:
        return "number";
    case FLECK_FIELD_SIZE:
        return is_vector ? "vector" : "number";
    case FLECK_FIELD_NUMBERS:
    case FLECK_FIELD_VECTOR:
        return field->count == 4 ? "rectangle" : "vector";
    case FLECK_FIELD_COLOR:
        return "color";
    case FLECK_FIELD_IMAGE:
        return "texture";
    case FLECK_FIELD_MESH:
        return "mesh";
    case FLECK_FIELD_TEXT:
    case FLECK_FIELD_SEED:
        return "text";
    default:
        return field->table ? field->table->name : field->name;
    }
}

fleck_description *clip_value(const document *doc, int emitter, const fleck_field *field,
                              const fleck_node *value)
{
    const fleck_node *parameters = fleck_node_find(document_root(doc), "parameters");
    fleck_description *clip =
        clip_of(doc, emitter, sort_of(field, value_is_vector(value, parameters)), value);
    if (value ||
        field_write_default(field, fleck_description_root(clip), "value", document_flat(doc)))
        return clip;
    fleck_description_destroy(clip);
    return NULL;
}

bool clip_fits(const fleck_node *clip, const fleck_field *field)
{
    const char *sort = node_text_at(clip, KIND_KEY, "");
    return clip_kind_of(clip) == CLIP_VALUE &&
           (!strcmp(sort, sort_of(field, false)) || !strcmp(sort, sort_of(field, true)));
}

// Has a module spawn into the pasted copy of its emitter. False if there is nothing to spawn into.
static bool relink(const document *doc, fleck_node *module, const fleck_node *sources, int first)
{
    const char *target = node_text_at(module, "emitter", NULL);
    if (!target)
        return true;

    for (int i = 0; i < items_count(sources); i++)
        if (!strcmp(node_text_at(items_at(sources, i), "name", ""), target))
            return fleck_node_set_text(module, "emitter", emitter_name(doc, first + i));
    return doc->effect && fleck_effect_find_emitter(doc->effect, target) >= 0;
}

static bool check_emitters(const document *doc, const fleck_node *sources, fleck_error *error)
{
    for (int i = 0; i < items_count(sources); i++)
        if (fleck_node_kind_of(items_at(sources, i)) != FLECK_NODE_OBJECT)
            return fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "that is no emitter");
    return emitter_count(doc) + items_count(sources) <= FLECK_MAX_EMITTERS ||
           fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "an effect has at most %d emitters",
                      FLECK_MAX_EMITTERS);
}

static void append_emitters(document *doc, const fleck_node *clip)
{
    const fleck_node *sources = fleck_node_find(clip, "emitters");
    const int first = emitter_count(doc);
    for (int i = 0; i < items_count(sources); i++) {
        const fleck_node *source = items_at(sources, i);
        named_bring(document_root(doc), clip, "parameters", source);
        emitter_append(doc, source, node_text_at(source, "name", "emitter"));
    }

    for (int i = first; i < emitter_count(doc); i++) {
        const fleck_node *modules = fleck_node_find(emitter_at(doc, i), "modules");
        for (int k = items_count(modules) - 1; k >= 0; k--)
            if (!relink(doc, items_at(modules, k), sources, first))
                module_remove(emitter_at(doc, i), k);
    }
}

int paste_emitters(document *doc, const fleck_node *clip, fleck_error *error)
{
    const int first = emitter_count(doc);
    if (clip_kind_of(clip) != CLIP_EMITTERS) {
        fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "the clipboard holds no emitter");
        return -1;
    }
    if (!check_emitters(doc, fleck_node_find(clip, "emitters"), error))
        return -1;

    append_emitters(doc, clip);
    return first;
}

int paste_module(document *doc, int emitter, const fleck_node *clip, fleck_error *error)
{
    const fleck_node *source = fleck_node_find(clip, "value");
    const fleck_node *children = fleck_node_find(clip, "emitters");
    fleck_node *owner = emitter_at(doc, emitter);
    if (clip_kind_of(clip) != CLIP_MODULE || fleck_node_kind_of(source) != FLECK_NODE_OBJECT ||
        !owner) {
        fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "%s",
                   owner ? "the clipboard holds no module" : "select an emitter first");
        return -1;
    }
    if (!check_emitters(doc, children, error))
        return -1;

    const int first_child = emitter_count(doc);
    append_emitters(doc, clip);
    bring_names(document_root(doc), owner, clip, clip, source);
    const int index = module_append(owner, source);
    relink(doc, items_at(fleck_node_find(owner, "modules"), index), children, first_child);
    return document_keep_if_sound(doc, error) ? index : -1;
}

bool paste_value(document *doc, int emitter, fleck_node *owner, const char *path,
                 const fleck_field *field, const fleck_node *clip, fleck_error *error)
{
    if (!clip_fits(clip, field))
        return fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "`%s` takes no %s", field->name,
                          node_text_at(clip, KIND_KEY, "such thing"));

    const fleck_node *value = fleck_node_find(clip, "value");
    bring_names(document_root(doc), emitter_at(doc, emitter), clip, clip, value);
    fleck_node_set_copy(owner, path, value);
    return document_keep_if_sound(doc, error);
}

int emitters_duplicate(document *doc, const bool chosen[FLECK_MAX_EMITTERS], fleck_error *error)
{
    fleck_description *clip = clip_emitters(doc, chosen);
    const int first = paste_emitters(doc, fleck_description_root(clip), error);
    fleck_description_destroy(clip);
    if (first < 0)
        return -1;

    int after = first;
    while (!chosen[after - 1])
        after--;
    for (int i = first; i < emitter_count(doc); i++)
        fleck_node_reorder(emitter_at(doc, i), after + i - first);
    return after;
}
