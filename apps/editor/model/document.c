#include "document.h"

#include "comments.h"
#include "fleck/file.h"
#include "tree.h"

#include <stdlib.h>
#include <string.h>

static fleck_node *work_of(const document *doc)
{
    return fleck_description_root(doc->work);
}

document *document_create(int dimensions)
{
    document *doc = calloc(1, sizeof *doc);
    if (!doc)
        return NULL;
    doc->work = fleck_description_create("", NULL, NULL);
    doc->notes = fleck_description_create("", NULL, NULL);
    fleck_node_set_number(work_of(doc), "effect.version", FLECK_FORMAT_VERSION);
    if (dimensions == 2)
        fleck_node_set_number(work_of(doc), "effect.dimensions", 2);
    fleck_node_set_empty(work_of(doc), "effect.emitters", FLECK_NODE_LIST);
    fleck_node_set_empty(work_of(doc), "materials", FLECK_NODE_OBJECT);
    document_begin_history(doc);
    document_mark_saved(doc);
    if (doc->work && doc->notes && doc->history.count)
        return doc;
    document_destroy(doc);
    return NULL;
}

void document_destroy(document *doc)
{
    if (!doc)
        return;

    fleck_effect_release(doc->effect);
    fleck_effect_release(doc->shown);
    fleck_description_destroy(doc->work);
    fleck_description_destroy(doc->notes);
    fleck_description_destroy(doc->assets);
    outline_release(&doc->outline);
    string_list_release(&doc->history);
    fleck_inputs_release(&doc->inputs);
    free(doc->text);
    free(doc->saved);
    free(doc);
}

fleck_node *document_root(const document *doc)
{
    return fleck_node_find(work_of(doc), "effect");
}

bool document_flat(const document *doc)
{
    return node_number_at(document_root(doc), "dimensions", 3) == 2;
}

fleck_color_space document_color_space(const document *doc)
{
    return (fleck_color_space)field_choice(table_field(fleck_effect_table(), "color_space"),
                                           document_root(doc), document_flat(doc));
}

bool document_modified(const document *doc)
{
    return !doc->saved || !doc->text || strcmp(doc->text, doc->saved) != 0;
}

void document_mark_saved(document *doc)
{
    free(doc->saved);
    doc->saved = doc->text ? strdup(doc->text) : NULL;
}

fleck_node *document_material(const document *doc, const char *path)
{
    return node_member(fleck_node_find(work_of(doc), "materials"), path);
}

fleck_node *document_notes(const document *doc, const char *kind)
{
    fleck_node *root = fleck_description_root(doc->notes), *notes = fleck_node_find(root, kind);
    return notes ? notes : fleck_node_set_empty(root, kind, FLECK_NODE_OBJECT);
}

const char *document_fault(const document *doc, const char *place)
{
    const fleck_error *error = &doc->error;
    size_t length = strlen(place);
    if (error->status == FLECK_OK || strncmp(error->place, place, length) != 0 ||
        (length && !strchr(".[", error->place[length])))
        return NULL;
    const char *at = *error->place ? strstr(error->message, error->place) : NULL;
    return at ? at + strlen(error->place) + strspn(at + strlen(error->place), ": ")
              : error->message;
}

// Reads a material's file into the notes, and returns that node; or NULL.
static fleck_node *read_material(document *doc, const char *path)
{
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    fleck_node *disk = document_notes(doc, "disk"), *known = NULL;
    if (scratch && fleck_fetch_file(NULL, scratch, FLECK_ASSET_MATERIAL, path, NULL)) {
        fleck_node *fields = fleck_description_material(scratch, path);
        adopt_comments(fields, path);
        fleck_description_tidy(scratch, NULL);
        fleck_node_remove(node_member(disk, path));
        if (fleck_node_kind_of(fields) == FLECK_NODE_OBJECT)
            known = fleck_node_set_copy(fleck_node_add(disk, path), "", fields);
        tree_resolve_paths(known, fleck_material_table(), path);
    }
    fleck_description_destroy(scratch);
    return known;
}

static void gather_material(void *user, const fleck_field *field, fleck_node *value)
{
    document *doc = user;
    const char *path = fleck_node_text(value, NULL);
    if (field->kind != FLECK_FIELD_MATERIAL || !path || document_material(doc, path))
        return;
    const fleck_node *fields = read_material(doc, path);
    if (fields)
        fleck_node_set_copy(fleck_node_add(fleck_node_find(work_of(doc), "materials"), path), "",
                            fields);
}

// Compiling stops at the first fault, so it may not reach every asset.
static void gather_input(void *user, const fleck_field *field, fleck_node *value)
{
    document *doc = user;
    const char *path = fleck_node_text(value, NULL);
    const bool names_file = field->kind == FLECK_FIELD_IMAGE || field->kind == FLECK_FIELD_MESH ||
                            field->kind == FLECK_FIELD_MATERIAL ||
                            field->kind == FLECK_FIELD_EFFECT;
    if (!names_file || !path || is_builtin(path))
        return;

    fleck_inputs_add(&doc->inputs, path);
    if (field->kind == FLECK_FIELD_MATERIAL)
        tree_visit(document_material(doc, path), fleck_material_table(), gather_input, doc);
}

fleck_inputs document_protected_files(const document *doc)
{
    fleck_inputs files = {0};
    fleck_inputs_add(&files, doc->path);
    fleck_inputs_add_all(&files, &doc->inputs);
    return files;
}

static void note_warning(void *user, const char *place, const char *message)
{
    fleck_node_set_text(fleck_node_add(document_notes(user, "warnings"), place), "", message);
}

static uint64_t stamp_assets(const document *doc)
{
    uint64_t hash = 0;
    for (fleck_asset_kind kind = FLECK_ASSET_IMAGE; kind <= FLECK_ASSET_MATERIAL; kind++) {
        const char *name;
        for (int i = 0; (name = fleck_description_asset_name(doc->assets, kind, i)); i++) {
            const fleck_stamp stamp = fleck_file_stamp(name);
            hash += stamp.exists ? fleck_hash_bytes(0, &stamp, sizeof stamp) : 0;
        }
    }
    return hash;
}

static bool hides_emitter(const void *doc, const char *emitter)
{
    return document_hides(doc, emitter);
}

void document_compile(document *doc)
{
    if (!doc->assets)
        doc->assets = fleck_description_create("", NULL, NULL);
    const uint64_t stamps_before = stamp_assets(doc);
    fleck_node *root =
        fleck_node_set_copy(fleck_description_root(doc->assets), "", document_root(doc));
    const fleck_node *materials = fleck_node_find(work_of(doc), "materials");
    for (int i = 0; i < fleck_node_count(materials); i++) {
        const fleck_node *fields = fleck_node_child(materials, i);
        fleck_node_set_copy(fleck_description_add_material(doc->assets, fleck_node_key(fields)), "",
                            fields);
    }

    outline_build(&doc->outline, document_root(doc));
    fleck_node_remove(document_notes(doc, "warnings"));
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    definition.warn = note_warning;
    definition.warn_user = doc;
    doc->error = (fleck_error){0};
    fleck_node *emitters = fleck_node_find(root, "emitters");
    fleck_effect *effect = NULL;
    fleck_inputs *previous = fleck_inputs_track(&doc->inputs);
    if (fleck_node_count(emitters) || items_count(fleck_node_find(root, "effects")))
        effect = fleck_effect_compile(doc->assets, &definition, &doc->error);
    fleck_inputs_track(previous);

    // Only the assets that were just fetched count, so a change to the others is still found.
    doc->asset_stamps += stamp_assets(doc) - stamps_before;
    if (doc->error.status != FLECK_OK)
        return;

    fleck_effect_release(doc->effect);
    fleck_effect_release(doc->shown);
    doc->effect = effect;
    doc->generation++;
    if (!outline_hide(&doc->outline, doc->assets, hides_emitter, doc)) {
        doc->shown = fleck_effect_retain(effect);
        return;
    }

    const uint64_t stamps_shown = stamp_assets(doc);
    definition.warn = NULL;
    doc->shown = fleck_effect_compile(doc->assets, &definition, &doc->error);
    outline_unhide(doc->assets);
    doc->asset_stamps += stamp_assets(doc) - stamps_shown;
}

bool document_keep_if_sound(document *doc, fleck_error *error)
{
    const bool was_sound = doc->error.status == FLECK_OK;
    document_compile(doc);
    if (!was_sound || doc->error.status == FLECK_OK || !doc->text)
        return true;

    fleck_fail(error, doc->error.status, NULL, NULL, "%s", document_fault(doc, ""));
    fleck_node_parse(work_of(doc), doc->text, strlen(doc->text), NULL, NULL);
    document_compile(doc);
    return false;
}

static void apply_change(document *doc)
{
    char *text = node_print(work_of(doc));
    const bool changed = text && (!doc->text || strcmp(text, doc->text) != 0);
    free(text);
    if (!changed)
        return;

    tree_visit(document_root(doc), fleck_effect_table(), gather_material, doc);
    tree_visit(document_root(doc), fleck_effect_table(), gather_input, doc);
    free(doc->text);
    doc->text = node_print(work_of(doc));
    doc->revision++;
    document_compile(doc);
}

static bool has_open_step(const document *doc)
{
    return doc->text && doc->history.count && strcmp(doc->text, doc->history.items[doc->step]) != 0;
}

void document_sync(document *doc, bool gesture)
{
    apply_change(doc);
    if (gesture || !has_open_step(doc))
        return;

    string_list_truncate(&doc->history, doc->step + 1);
    if (string_list_append(&doc->history, doc->text, NULL))
        doc->step++;
}

void document_begin_history(document *doc)
{
    apply_change(doc);
    string_list_release(&doc->history);
    doc->step = 0;
    if (doc->text)
        string_list_append(&doc->history, doc->text, NULL);
}

bool document_can_undo(const document *doc)
{
    return doc->step > 0 || has_open_step(doc);
}

bool document_can_redo(const document *doc)
{
    return doc->step + 1 < doc->history.count && !has_open_step(doc);
}

static void move_in_history(document *doc, int steps)
{
    document_sync(doc, false);
    const int step = doc->step + steps;
    if (step < 0 || step >= doc->history.count)
        return;
    char **text = &doc->history.items[step];
    if (!fleck_node_parse(work_of(doc), *text, strlen(*text), NULL, NULL))
        return;
    doc->step = step;
    apply_change(doc);
    // A material that was missing then may be there now, and that is no edit.
    char *now = has_open_step(doc) ? strdup(doc->text) : NULL;
    if (now) {
        free(*text);
        *text = now;
    }
}

void document_undo(document *doc)
{
    move_in_history(doc, -1);
}

void document_redo(document *doc)
{
    move_in_history(doc, 1);
}

bool document_marked(const document *doc, const char *kind, const char *emitter)
{
    return node_member(document_notes(doc, kind), emitter) != NULL;
}

void document_mark(document *doc, const char *kind, const char *emitter, bool marked)
{
    fleck_node_remove(node_member(document_notes(doc, kind), emitter));
    if (marked)
        fleck_node_add(document_notes(doc, kind), emitter);
    document_compile(doc);
}

// Whether the emitter has a mark, or lies in an effect that has. With no name, whether any row has.
static bool is_under_mark(const document *doc, const char *kind, const char *emitter)
{
    if (!fleck_node_count(document_notes(doc, kind)))
        return false;

    for (int i = 0; i < doc->outline.count; i++) {
        const char *name = doc->outline.rows[i].name;
        if ((!emitter || name_covers(name, emitter)) && document_marked(doc, kind, name))
            return true;
    }
    return false;
}

bool document_hides(const document *doc, const char *emitter)
{
    if (is_under_mark(doc, "solo", NULL))
        return !is_under_mark(doc, "solo", emitter);
    return is_under_mark(doc, "muted", emitter);
}

void document_refresh_assets(document *doc)
{
    if (stamp_assets(doc) == doc->asset_stamps && doc->error.status != FLECK_ERROR_FILE)
        return;
    const bool modified = document_modified(doc);
    fleck_node *materials = fleck_node_find(work_of(doc), "materials");
    for (int i = 0; i < fleck_node_count(materials); i++) {
        fleck_node *fields = fleck_node_child(materials, i);
        const char *path = fleck_node_key(fields);
        const fleck_node *fresh =
            node_equals(fields, node_member(document_notes(doc, "disk"), path))
                ? read_material(doc, path)
                : NULL;
        if (fresh)
            fleck_node_set_copy(fields, "", fresh);
    }

    if (stamp_assets(doc) != doc->asset_stamps) {
        fleck_description_destroy(doc->assets);
        doc->assets = NULL;
        doc->asset_stamps = 0;
        outline_release(&doc->outline);
    }
    tree_visit(document_root(doc), fleck_effect_table(), gather_material, doc);
    document_compile(doc);
    document_sync(doc, false);
    if (!modified)
        document_mark_saved(doc);
}
