// Saves an effect with its assets beside it.
#include "import/common/images.h"

#include "file/image/image.h"
#include "file/internal.h"

#include <stdio.h>
#include <string.h>

typedef struct exporter {
    const fleck_description *description;
    const char *path;
    fleck_write_batch *batch;
    fleck_description *scratch; // its root holds the trees that are being rewritten
    fleck_error *error;
} exporter;

static void write_line(fleck_text *text, const char *tag, const float *values, int count)
{
    fleck_text_add(text, tag);
    for (int i = 0; i < count; i++) {
        char number[32];
        fleck_number_write(fleck_number_from_float(values[i]), number);
        fleck_text_add(text, " ");
        fleck_text_add(text, number);
    }
    fleck_text_add(text, "\n");
}

static void write_obj(fleck_text *text, const fleck_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const fleck_mesh_vertex *vertex = &mesh->vertices[i];
        float numbers[6]; // OBJ has no place for an alpha
        memcpy(numbers, vertex->position, sizeof vertex->position);
        for (int channel = 0; mesh->colors && channel < 3; channel++)
            numbers[3 + channel] = (float)mesh->colors[4 * i + channel] / 255;
        write_line(text, "v", numbers, mesh->colors ? 6 : 3);
        write_line(text, "vt", (float[]){vertex->uv[0], 1 - vertex->uv[1]}, 2);
        write_line(text, "vn", vertex->normal, 3);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        char corner[48];
        unsigned index = mesh->indices[i] + 1;
        snprintf(corner, sizeof corner, "%s %u/%u/%u%s", i % 3 ? "" : "f", index, index, index,
                 i % 3 == 2 ? "\n" : "");
        fleck_text_add(text, corner);
    }
}

// An image that is there already counts as the same if its pixels are, however it was encoded.
static bool file_holds(const exporter *export, const char *path, const fleck_text *content,
                       const fleck_image *image)
{
    fleck_text bytes;
    if (!fleck_read_asset_file(path, &bytes, NULL))
        return false;
    bool same = bytes.size == content->size && !memcmp(bytes.data, content->data, bytes.size);
    if (!same && image &&
        fleck_description_decode(export->scratch, FLECK_ASSET_IMAGE, "there", bytes.data,
                                 bytes.size, NULL))
        same = fleck_description_image(export->scratch, "there")->id == image->id;
    fleck_text_free(&bytes);
    return same;
}

// Writes the content under the first name that is free or holds it already.
static bool place_file(const exporter *export, const char *name, const char *extension,
                       const fleck_text *content, const fleck_image *image, char plain[128])
{
    if (content->failed || !content->size)
        return fleck_fail_memory(export->error, export->path);
    char path[FLECK_PATH_BYTES];
    for (int number = 1;; number++) {
        fleck_plain_name(name, number, extension, plain);
        if (!fleck_path_beside(export->path, plain, path))
            return fleck_fail(export->error, FLECK_ERROR_FILE, export->path, NULL,
                              "the path is too long");
        if (fleck_same_word(plain, fleck_path_leaf(export->path)))
            continue;

        const char *there = fleck_batch_pending_path(export->batch, path);
        if (!there)
            continue;
        if (!fleck_file_stamp(there).exists)
            return fleck_batch_add(export->batch, path, content->data, content->size,
                                   export->error);
        if (file_holds(export, there, content, image))
            return true;
    }
}

static bool export_tree(const exporter *export, fleck_node *node, const char *holder);

// `holder` is the name of the material or the inner effect that the node is part of, or "".
static bool export_asset(const exporter *export, fleck_node *node, const char *holder)
{
    const char *key = fleck_node_key(node);
    const char *text = fleck_node_text(node, "");
    char name[FLECK_PATH_BYTES];
    bool names_file = key && (fleck_same_word(key, "texture") || fleck_same_word(key, "mask") ||
                              fleck_same_word(key, "positive") ||
                              fleck_same_word(key, "negative") || fleck_same_word(key, "mesh") ||
                              fleck_same_word(key, "file") || fleck_same_word(key, "material"));
    if (!names_file || fleck_starts_with(text, "builtin:") ||
        !fleck_path_beside(holder, text, name))
        return true;
    const fleck_image *image = fleck_description_image(export->description, name);
    const fleck_mesh *mesh = fleck_description_mesh(export->description, name);
    const fleck_node *material = fleck_description_material(export->description, name);
    if (!image && !mesh && !material)
        return true;
    fleck_node *placed = fleck_description_material(export->scratch, name);
    if (!placed) {
        fleck_text content = {0};
        bool done = true;
        if (image) {
            fleck_encode_png(&content, image);
        } else if (mesh) {
            write_obj(&content, mesh);
        } else {
            // While it stands in the scratch, a file that names itself goes no deeper.
            fleck_node *copy = fleck_node_set_copy(
                fleck_node_at(fleck_description_root(export->scratch), "files[+]"), "", material);
            fleck_node_set_text(fleck_description_add_material(export->scratch, name), "", text);
            done = export_tree(export, copy, name);
            fleck_json_write(&content, copy);
        }
        char plain[128];
        const char *extension = ".json";
        if (image)
            extension = ".png";
        else if (mesh)
            extension = ".obj";

        // An inner effect's name comes from its file's.
        char stem[FLECK_PATH_BYTES];
        snprintf(stem, sizeof stem, "%s", name);
        if (material && fleck_path_ends_with(name, ".fleck.json")) {
            extension = ".fleck.json";
            stem[strlen(stem) - strlen(".json")] = 0;
        }

        done = done && place_file(export, stem, extension, &content, image, plain);
        fleck_text_free(&content);
        if (!done)
            return false;
        placed =
            fleck_node_set_text(fleck_description_add_material(export->scratch, name), "", plain);
    }
    fleck_node_set_copy(node, "", placed);
    return true;
}

static bool export_tree(const exporter *export, fleck_node *node, const char *holder)
{
    if (fleck_node_kind_of(node) == FLECK_NODE_TEXT)
        return export_asset(export, node, holder);
    for (int i = 0; i < fleck_node_count(node); i++)
        if (!export_tree(export, fleck_node_child(node, i), holder))
            return false;
    return true;
}

bool fleck_batch_add_export(fleck_write_batch *batch, const fleck_description *description,
                            const char *path, fleck_error *error)
{
    if (!fleck_description_intact(description, error) ||
        !fleck_check_output(batch->inputs, path, error))
        return false;

    exporter export = {description, path, batch, fleck_description_create(path, NULL, error),
                       error};
    fleck_node *effect = fleck_node_set_copy(fleck_description_root(export.scratch), "effect",
                                             fleck_description_root(description));
    bool done = export.scratch && export_tree(&export, fleck_node_find(effect, "emitters"), "") &&
                export_tree(&export, fleck_node_find(effect, "effects"), "") &&
                fleck_description_intact(export.scratch, error) &&
                fleck_batch_add_json(batch, path, effect, error);
    fleck_description_destroy(export.scratch);
    return done;
}

bool fleck_description_export(const fleck_description *description, const char *path,
                              fleck_error *error)
{
    fleck_write_batch batch = {0};
    const bool added = fleck_batch_add_export(&batch, description, path, error);
    return fleck_batch_finish(&batch, added, error);
}
