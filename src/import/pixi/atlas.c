// Finds a PixiJS texture. A configuration does not say which atlas holds a frame, so those nearby
// are searched.
#include "import/pixi/pixi.h"

#include "file/json.h"

#include <string.h>

enum { MAX_ATLAS_BYTES = 4 << 20 };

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
        char page[FLECK_PATH_BYTES];
        if (!fleck_path_beside(
                path, fleck_path_leaf(fleck_node_text(fleck_node_find(atlas, "meta.image"), "")),
                page))
            frames = NULL;
        for (int i = 0; i < fleck_node_count(frames); i++) {
            const fleck_node *frame = fleck_node_child(frames, i);
            const char *name =
                fleck_node_text(fleck_node_find(frame, "filename"), fleck_node_key(frame));
            if (!name || fleck_index_get(importer, "frame", name))
                continue;
            fleck_node *kept =
                fleck_node_set_copy(fleck_source_add(importer, NULL, NULL), "", frame);
            fleck_node_set_text(kept, "image", page);
            fleck_node_set_text(kept, "atlas", path);
            fleck_index_set(importer, "frame", name, kept);
        }
    }
    fleck_description_destroy(aside);
    fleck_text_free(&text);
}

const fleck_image *fleck_pixi_texture(fleck_importer *importer, const char *name)
{
    const fleck_image *image = fleck_image_beside(importer, name);
    if (image)
        return image;
    const fleck_node *frame =
        fleck_find_in_atlases(importer, "frame", name, (const char *[2]){".json"}, index_atlas);
    if (!frame)
        return fleck_image_nearby(importer, name);
    // A rotated frame lies in the atlas turned clockwise; a trimmed one lacks its clear border.
    bool rotated = fleck_setting_flag(importer, frame, "rotated", false);
    int width = fleck_setting_integer(importer, frame, "frame.w", 0);
    int height = fleck_setting_integer(importer, frame, "frame.h", 0);
    image = fleck_image_from_file(importer, fleck_setting_text(importer, frame, "image", ""));
    image = fleck_image_crop(importer, image,
                             (int[]){fleck_setting_integer(importer, frame, "frame.x", 0),
                                     fleck_setting_integer(importer, frame, "frame.y", 0),
                                     rotated ? height : width, rotated ? width : height});
    return fleck_image_crop(
        importer, fleck_image_rotate(importer, image, 1, 1, rotated),
        (int[]){-fleck_setting_integer(importer, frame, "spriteSourceSize.x", 0),
                -fleck_setting_integer(importer, frame, "spriteSourceSize.y", 0),
                fleck_setting_integer(importer, frame, "sourceSize.w", width),
                fleck_setting_integer(importer, frame, "sourceSize.h", height)});
}
