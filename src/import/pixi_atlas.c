// Finds a PixiJS texture. A configuration does not say which atlas holds a frame, so those in its
// folder are searched.
#include "pixi.h"

#include "file/json.h"

#include <dirent.h>
#include <string.h>

enum { MAX_FOLDER_ENTRIES = 2000, MAX_ATLAS_BYTES = 4 << 20 };

// Frames are an object by name, or a list with a `filename` in each.
static void index_atlas(fleck_importer *importer, const char *path)
{
    fleck_text text;
    if (fleck_file_stamp(path).size > MAX_ATLAS_BYTES || !fleck_source_read(path, &text))
        return;
    fleck_description *aside = fleck_description_create(path, NULL, NULL);
    fleck_node *atlas = fleck_description_root(aside);
    if (strstr(text.data, "\"frames\"") && fleck_json_read(atlas, &text, true, path, NULL)) {
        const fleck_node *frames = fleck_node_find(atlas, "frames");
        for (int i = 0; i < fleck_node_count(frames); i++) {
            const fleck_node *frame = fleck_node_child(frames, i);
            const char *name =
                fleck_node_text(fleck_node_find(frame, "filename"), fleck_node_key(frame));
            if (!name)
                continue;
            fleck_node *kept =
                fleck_node_set_copy(fleck_source_add(importer, NULL, NULL), "", frame);
            fleck_node_set_copy(kept, "image", fleck_node_find(atlas, "meta.image"));
            fleck_remember(importer, "frame", name, kept);
        }
    }
    fleck_description_destroy(aside);
    fleck_text_free(&text);
}

static void index_atlases(fleck_importer *importer)
{
    char path[FLECK_PATH_BYTES];
    if (fleck_recall(importer, "searched", "") || !fleck_path_beside(importer->path, ".", path))
        return;
    fleck_remember(importer, "searched", "", fleck_description_root(importer->source));
    DIR *folder = opendir(path);
    struct dirent *entry;
    for (int i = 0; folder && i < MAX_FOLDER_ENTRIES && (entry = readdir(folder)); i++)
        if (fleck_same_word(fleck_path_extension(entry->d_name), ".json") &&
            fleck_path_beside(importer->path, entry->d_name, path))
            index_atlas(importer, path);
    if (folder)
        closedir(folder);
}

const fleck_image *fleck_pixi_texture(fleck_importer *importer, const char *name)
{
    const fleck_image *image = fleck_image_beside(importer, name);
    if (image)
        return image;
    index_atlases(importer);
    const fleck_node *frame = fleck_recall(importer, "frame", name);
    if (!frame)
        return NULL;
    // A rotated frame lies in the atlas turned clockwise; a trimmed one lacks its clear border.
    bool rotated = fleck_take_flag(importer, frame, "rotated", false);
    int width = fleck_take_integer(importer, frame, "frame.w", 0);
    int height = fleck_take_integer(importer, frame, "frame.h", 0);
    image = fleck_image_beside(importer, fleck_take_text(importer, frame, "image", ""));
    image = fleck_image_crop(importer, image,
                             (int[]){fleck_take_integer(importer, frame, "frame.x", 0),
                                     fleck_take_integer(importer, frame, "frame.y", 0),
                                     rotated ? height : width, rotated ? width : height});
    return fleck_image_crop(importer, fleck_image_turn(importer, image, 1, 1, rotated),
                            (int[]){-fleck_take_integer(importer, frame, "spriteSourceSize.x", 0),
                                    -fleck_take_integer(importer, frame, "spriteSourceSize.y", 0),
                                    fleck_take_integer(importer, frame, "sourceSize.w", width),
                                    fleck_take_integer(importer, frame, "sourceSize.h", height)});
}
