// In the 2D engines the game's code tells where an effect's images are, and the file only names
// them. So the folders where games keep them are searched.
#include "file/folder.h"
#include "import/common/images.h"

#include <stdio.h>
#include <string.h>

enum { MAX_FILES = 8000 };

static bool is_one_of(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (fleck_same_word(word, words[i]))
            return true;
    return false;
}

static bool is_image_name(const char *name)
{
    static const char *const kinds[] = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff"};
    return is_one_of(fleck_path_extension(name), kinds, FLECK_COUNT_OF(kinds));
}

static bool is_wanted_file(const char *name)
{
    static const char *const atlases[] = {".atlas", ".pack", ".json"};
    return is_image_name(name) ||
           is_one_of(fleck_path_extension(name), atlases, FLECK_COUNT_OF(atlases));
}

static bool is_wanted_folder(const char *name)
{
    static const char *const folders[] = {"images",    "image",    "img",    "textures", "texture",
                                          "sprites",   "gfx",      "atlas",  "atlases",  "graphics",
                                          "particles", "particle", "effects"};
    return is_one_of(name, folders, FLECK_COUNT_OF(folders));
}

// `path` ends in a slash, and is used to build the paths below it. A folder's own files come before
// those of its subfolders.
static void list_folder(fleck_importer *importer, fleck_node *files, char *path, int depth)
{
    size_t length = strlen(path);
    size_t room = FLECK_PATH_BYTES - length;
    fleck_folder folder;
    fleck_folder_read(path, &folder);

    for (int i = 0; i < folder.count && fleck_node_count(files) < MAX_FILES; i++) {
        const char *name = folder.names[i];
        if (is_wanted_file(name) && (size_t)snprintf(path + length, room, "%s", name) < room)
            fleck_node_set_text(fleck_source_add(importer, files, NULL), "", path);
    }

    for (int i = 0; i < folder.count; i++) {
        const char *name = folder.names[i];
        if (depth > 0 && is_wanted_folder(name) &&
            (size_t)snprintf(path + length, room, "%s/", name) < room)
            list_folder(importer, files, path, depth - 1);
    }
    fleck_folder_release(&folder);
}

const fleck_node *fleck_nearby_files(fleck_importer *importer)
{
    fleck_node *files = fleck_index_get(importer, "nearby", "");
    if (files)
        return files;
    files = fleck_source_add(importer, NULL, NULL);
    fleck_index_set(importer, "nearby", "", files);
    char path[FLECK_PATH_BYTES];
    for (int up = 0; files && up < 2; up++)
        if (fleck_path_beside(importer->path, up ? "../" : "./", path))
            list_folder(importer, files, path, 2);
    return files;
}

const fleck_image *fleck_image_nearby(fleck_importer *importer, const char *name)
{
    name = fleck_path_leaf(name);
    const fleck_node *files = *name ? fleck_nearby_files(importer) : NULL;
    for (int i = 0; i < fleck_node_count(files); i++) {
        const char *path = fleck_node_text(fleck_node_child(files, i), "");
        const char *leaf = fleck_path_leaf(path);
        if (!fleck_starts_with(leaf, name) || !is_image_name(leaf))
            continue;
        const char *rest = leaf + strlen(name);
        if (!*rest || rest == fleck_path_extension(leaf))
            return fleck_image_from_file(importer, path);
    }
    return NULL;
}

const fleck_image *fleck_image_named_like_effect(fleck_importer *importer)
{
    char path[FLECK_PATH_BYTES];
    snprintf(path, sizeof path, "%.*s.png",
             (int)(fleck_path_extension(importer->path) - importer->path), importer->path);
    return fleck_image_from_file(importer, path);
}

const fleck_node *fleck_find_in_atlases(fleck_importer *importer, const char *kind,
                                        const char *name, const char *const extensions[2],
                                        void (*index_atlas)(fleck_importer *, const char *path))
{
    const fleck_node *files = fleck_nearby_files(importer);
    for (int i = 0; i < fleck_node_count(files) && !fleck_index_get(importer, kind, name); i++) {
        const char *path = fleck_node_text(fleck_node_child(files, i), "");
        if (is_one_of(fleck_path_extension(path), extensions, extensions[1] ? 2 : 1) &&
            !fleck_index_get(importer, "searched", path)) {
            fleck_index_set(importer, "searched", path, files);
            // Only an atlas that gives an image is an input.
            fleck_inputs *inputs = fleck_inputs_track(NULL);
            index_atlas(importer, path);
            fleck_inputs_track(inputs);
        }
    }

    const fleck_node *found = fleck_index_get(importer, kind, name);
    if (found)
        fleck_inputs_note(fleck_node_text(fleck_node_find(found, "atlas"), ""));
    return found;
}
