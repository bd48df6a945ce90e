#include "files.h"

#include "comments.h"
#include "common/output.h"
#include "common/process.h"
#include "fleck/import.h"
#include "tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Makes an effect file the document's tree, in the one spelling that the panels expect.
static bool read_tree(document *doc, const char *path, fleck_error *error)
{
    fleck_description *loaded = fleck_description_load(path, NULL, error);
    if (!loaded)
        return false;
    fleck_node *root = fleck_description_root(loaded);
    adopt_comments(root, path);
    fleck_description_tidy(loaded, NULL);

    const fleck_node *listed = fleck_node_find(root, "emitters");
    bool effect = true;
    if (node_number_at(root, "version", 1) > FLECK_FORMAT_VERSION)
        effect = fleck_fail(error, FLECK_ERROR_VERSION, path, "version",
                            "the effect needs a newer Fleck");
    else if (!items_count(listed) && !items_count(fleck_node_find(root, "effects")) &&
             fleck_node_kind_of(listed) != FLECK_NODE_LIST)
        effect = fleck_fail(error, FLECK_ERROR_INVALID, path, NULL,
                            "this is no effect: it has no `emitters`");

    if (effect) {
        fleck_node *emitters = items_as_list(root, "emitters");
        // A default name follows the emitter's place in the list, which edits will change.
        for (int i = 0; i < fleck_node_count(emitters); i++) {
            fleck_node *emitter = fleck_node_child(emitters, i);
            char name[32];
            snprintf(name, sizeof name, "emitter%d", i + 1);
            if (fleck_node_kind_of(emitter) == FLECK_NODE_OBJECT &&
                !fleck_node_find(emitter, "name"))
                fleck_node_set_text(emitter, "name", name);
        }
        tree_resolve_paths(root, fleck_effect_table(), path);
        fleck_node_set_copy(document_root(doc), "", root);
    }
    fleck_description_destroy(loaded);
    return effect;
}

#define BACKED_UP_MATERIALS "editor.materials"

static void note_import(void *user, const char *place, const char *message)
{
    fleck_path line;
    fleck_path_format(line, "%s%s%s", place, *place ? ": " : "", message);
    fleck_node_set_text(document_notes(user, "imported"), "lines[+]", line);
}

bool document_write_backup(const document *doc, const char *path, fleck_error *error)
{
    const fleck_node *materials = fleck_node_find(fleck_description_root(doc->work), "materials");
    fleck_description *backup = fleck_description_create(path, NULL, error);
    fleck_node *root = fleck_node_set_copy(fleck_description_root(backup), "", document_root(doc));
    if (fleck_node_count(materials))
        fleck_node_set_copy(root, BACKED_UP_MATERIALS, materials);

    const bool written = backup && fleck_description_intact(backup, error) &&
                         output_write_json(NULL, path, root, error);
    fleck_description_destroy(backup);
    return written;
}

static void restore_materials(fleck_description *source)
{
    fleck_node *root = fleck_description_root(source);
    fleck_node *materials = fleck_node_find(root, BACKED_UP_MATERIALS);
    for (int i = 0; i < fleck_node_count(materials); i++) {
        const fleck_node *fields = fleck_node_child(materials, i);
        if (fleck_node_key(fields))
            fleck_node_set_copy(fleck_description_add_material(source, fleck_node_key(fields)), "",
                                fields);
    }

    fleck_node *editor = fleck_node_find(root, "editor");
    fleck_node_remove(materials && fleck_node_count(editor) == 1 ? editor : materials);
}

// The assets of a copy wait as files in the state folder, where recovery finds them too.
static bool read_copy(document *doc, const char *path, fleck_error *error)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.warn = note_import;
    definition.warn_user = doc;
    fleck_inputs *previous = fleck_inputs_track(&doc->inputs);
    fleck_description *source = fleck_description_import(path, &definition, error);
    if (source) {
        restore_materials(source);
        definition = fleck_file_definition(NULL);
        fleck_effect_release(fleck_effect_compile(source, &definition, NULL));
    }
    fleck_inputs_track(previous);
    if (!source)
        return false;

    fleck_path name, folder, staged;
    fleck_path_format(name, "imports/%016" PRIx64, fleck_hash_bytes(0, path, strlen(path)));
    bool read = state_folder(name, folder, error);
    if (read) {
        fleck_path_format(staged, "%s/%ld" EFFECT_SUFFIX, folder, process_id());
        read = output_export(&doc->inputs, staged, source, error) && read_tree(doc, staged, error);
        fleck_system_remove(staged);
        fleck_system_remove(folder); // if there were no assets
    }
    fleck_description_destroy(source);

    const fleck_node *warnings = fleck_node_find(document_notes(doc, "imported"), "lines");
    if (read && warnings)
        fleck_node_set_copy(document_root(doc), IMPORT_WARNINGS, warnings);
    return read;
}

document *document_open(const char *path, bool as_copy, fleck_error *error)
{
    document *doc = document_create(3);
    if (!doc) {
        fleck_fail_memory(error, path);
        return NULL;
    }
    fleck_path absolute;
    fleck_path_absolute(path, absolute);
    const char *format = fleck_import_format(absolute);
    const bool own =
        !as_copy && (format ? !strcmp(format, "fleck") : fleck_path_ends_with(path, ".json"));
    if (own) {
        fleck_path_format(doc->path, "%s", absolute);
        doc->stamp = fleck_file_stamp(absolute);
    }
    if (!(own ? read_tree(doc, absolute, error) : read_copy(doc, absolute, error))) {
        document_destroy(doc);
        return NULL;
    }
    document_begin_history(doc);
    document_mark_saved(doc);
    return doc;
}

static bool add_material(fleck_write_batch *batch, const fleck_node *fields, const char *path,
                         fleck_error *error)
{
    fleck_description *scratch = fleck_description_create(path, NULL, error);
    fleck_node *copy =
        fleck_node_set_copy(fleck_description_add_material(scratch, path), "", fields);
    tree_relate_paths(copy, fleck_material_table(), path, NULL);
    fleck_description_tidy(scratch, NULL);
    bool written = scratch && fleck_description_intact(scratch, error) &&
                   fleck_batch_add_json(batch, path, copy, error);
    fleck_description_destroy(scratch);
    return written;
}

typedef struct save_state {
    document *doc;
    fleck_description *output;
    fleck_write_batch batch;
    string_list edited_materials; // those in the batch
    const char *imports;          // the folder of the assets that must go along, or NULL
    bool copies_assets, failed;
    fleck_error *error;
} save_state;

static field_visitor save_asset;

// An imported effect inside this one, or a material of such an effect, with all that it names.
static void save_inner_file(save_state *save, const char *path, const fleck_table *table)
{
    if (fleck_description_material(save->output, path))
        return;

    save->copies_assets = true;
    save->failed = !fleck_fetch_file(NULL, save->output, FLECK_ASSET_MATERIAL, path, save->error);
    fleck_node *tree = fleck_description_material(save->output, path);
    tree_resolve_paths(tree, table, path);
    tree_visit(tree, table, save_asset, save);
}

// Adds an edited material to the batch, or gives the output an imported asset, so that exporting
// copies it.
static void save_asset(void *user, const fleck_field *field, fleck_node *value)
{
    save_state *save = user;
    const char *path = fleck_node_text(value, "");
    const bool imported = save->imports && !strncmp(path, save->imports, strlen(save->imports));
    fleck_node *fields =
        field->kind == FLECK_FIELD_MATERIAL ? document_material(save->doc, path) : NULL;
    fleck_node *disk = document_notes(save->doc, "disk");
    if (save->failed)
        return;
    if (fields && imported) {
        save->copies_assets = true;
        fleck_node_set_copy(fleck_description_add_material(save->output, path), "", fields);
        tree_visit(fields, fleck_material_table(), save_asset, save);
    } else if (fields && !node_equals(fields, node_member(disk, path))) {
        if (!string_list_contains(&save->edited_materials, path))
            save->failed = !add_material(&save->batch, fields, path, save->error) ||
                           !string_list_append(&save->edited_materials, path, save->error);
    } else if (imported && (field->kind == FLECK_FIELD_IMAGE || field->kind == FLECK_FIELD_MESH)) {
        save->copies_assets = true;
        save->failed = !fleck_fetch_file(NULL, save->output,
                                         field->kind == FLECK_FIELD_IMAGE ? FLECK_ASSET_IMAGE
                                                                          : FLECK_ASSET_MESH,
                                         path, save->error);
    } else if (imported &&
               (field->kind == FLECK_FIELD_EFFECT || field->kind == FLECK_FIELD_MATERIAL)) {
        save_inner_file(save, path,
                        field->kind == FLECK_FIELD_EFFECT ? fleck_effect_table()
                                                          : fleck_material_table());
    }
}

static void note_materials_saved(document *doc, const string_list *paths)
{
    fleck_node *disk = document_notes(doc, "disk");
    for (int i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        fleck_node_remove(node_member(disk, path));
        fleck_node_set_copy(fleck_node_add(disk, path), "", document_material(doc, path));
    }
}

bool document_save(document *doc, const char *path, fleck_error *error)
{
    fleck_path absolute, imports;
    fleck_path_absolute(path, absolute);
    document_sync(doc, false);
    const bool own_file = !strcmp(absolute, doc->path);
    if (own_file && document_changed_on_disk(doc))
        return fleck_fail(error, FLECK_ERROR_FILE, absolute, NULL,
                          "another program has changed it; choose Reload or Keep mine first");
    if (!own_file && !fleck_check_output(&doc->inputs, absolute, error))
        return false;

    save_state save = {.doc = doc,
                       .output = fleck_description_create("", NULL, error),
                       .imports = state_folder("imports", imports, NULL) ? imports : NULL,
                       .error = error};
    if (!save.output)
        return false;

    // The batch guards no inputs: the effect's path is checked above, edited materials are meant to
    // replace their files, and assets take free names.
    save.batch = output_begin(NULL);
    tree_visit(document_root(doc), fleck_effect_table(), save_asset, &save);
    fleck_node *root =
        fleck_node_set_copy(fleck_description_root(save.output), "", document_root(doc));
    tree_relate_paths(root, fleck_effect_table(), absolute, save.imports);
    fleck_description_tidy(save.output, NULL);
    const bool added = !save.failed && fleck_description_intact(doc->work, error) &&
                       fleck_batch_add_export(&save.batch, save.output, absolute, error);
    const bool saved = output_finish(&save.batch, added, error);
    if (saved)
        note_materials_saved(doc, &save.edited_materials);
    string_list_release(&save.edited_materials);
    fleck_description_destroy(save.output);
    if (!saved)
        return false;

    fleck_path_format(doc->path, "%s", absolute);
    doc->stamp = fleck_file_stamp(absolute);
    // From here on the effect uses the copies beside its file.
    if (save.copies_assets && read_tree(doc, absolute, NULL))
        document_sync(doc, false);
    document_mark_saved(doc);
    return true;
}

bool document_changed_on_disk(const document *doc)
{
    const fleck_stamp now = fleck_file_stamp(doc->path);
    return *doc->path && now.exists && memcmp(&now, &doc->stamp, sizeof now) != 0;
}

bool document_reload(document *doc, fleck_error *error)
{
    const fleck_stamp stamp = fleck_file_stamp(doc->path);
    document_sync(doc, false);
    if (!read_tree(doc, doc->path, error))
        return false;
    doc->stamp = stamp;
    fleck_node_set_empty(fleck_description_root(doc->work), "materials", FLECK_NODE_OBJECT);
    document_sync(doc, false);
    document_mark_saved(doc);
    return true;
}

void document_keep_mine(document *doc)
{
    doc->stamp = fleck_file_stamp(doc->path);
    free(doc->saved);
    doc->saved = NULL;
}

// Moves the fields that a material may have from a render to `material`, which may be NULL.
static void move_look(fleck_node *render, fleck_node *material)
{
    const fleck_table *table = fleck_material_table();
    for (int i = 0; i < table->field_count; i++) {
        fleck_node *value = fleck_node_find(render, table->fields[i].name);
        if (value)
            fleck_node_set_copy(material, table->fields[i].name, value);
        fleck_node_remove(value);
    }
}

bool document_make_material(const document *doc, fleck_node *render, const char *path,
                            fleck_error *error)
{
    fleck_path absolute;
    fleck_path_absolute(path, absolute);
    fleck_description *scratch = fleck_description_create(path, NULL, error);
    fleck_node *root = fleck_description_root(scratch);
    fleck_node *material = fleck_node_set_empty(root, "material", FLECK_NODE_OBJECT);
    move_look(fleck_node_set_copy(root, "render", render), material);

    fleck_inputs inputs = document_protected_files(doc);
    fleck_write_batch batch = output_begin(&inputs);
    const bool added = scratch && add_material(&batch, material, absolute, error);
    const bool made = output_finish(&batch, added, error);
    fleck_inputs_release(&inputs);

    if (made) {
        move_look(render, NULL);
        fleck_node_set_text(render, "material", absolute);
    }
    fleck_description_destroy(scratch);
    return made;
}

// An object that holds a field of a material, and nothing that a material may not.
static bool is_material(const char *path)
{
    fleck_description *loaded = fleck_description_load(path, NULL, NULL);
    const fleck_node *root = fleck_description_root(loaded);
    bool material = loaded != NULL;
    for (int i = 0; material && i < fleck_node_count(root); i++) {
        const char *key = fleck_node_key(fleck_node_child(root, i));
        material = table_field(fleck_material_table(), key) || fleck_same_word(key, "comment");
    }
    fleck_description_destroy(loaded);
    return material;
}

bool file_is_asset(const char *path, fleck_asset_kind *kind)
{
    *kind = fleck_path_ends_with(path, IMAGE_SUFFIXES)  ? FLECK_ASSET_IMAGE
            : fleck_path_ends_with(path, MESH_SUFFIXES) ? FLECK_ASSET_MESH
                                                        : FLECK_ASSET_MATERIAL;
    return *kind != FLECK_ASSET_MATERIAL || is_material(path);
}

bool emitter_take_asset(fleck_node *emitter, fleck_asset_kind kind, const char *path,
                        fleck_error *error)
{
    static const char *const keys[] = {"texture", "mesh", "material"};
    fleck_path absolute;
    fleck_path_absolute(path, absolute);
    fleck_description *scratch = fleck_description_create("", NULL, error);
    const bool loads = scratch && fleck_fetch_file(NULL, scratch, kind, absolute, error);
    fleck_description_destroy(scratch);
    if (!loads)
        return false;
    fleck_node *render = items_at(fleck_node_find(emitter, "render"), 0);
    if (!render)
        render = fleck_node_set_empty(emitter, "render", FLECK_NODE_OBJECT);
    if (kind == FLECK_ASSET_MATERIAL)
        move_look(render, NULL); // its own fields would win over the material's
    if (kind == FLECK_ASSET_MESH)
        fleck_node_set_text(render, "type", "mesh");
    fleck_node_set_text(render, keys[kind], absolute);
    return true;
}
