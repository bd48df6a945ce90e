// Finds a libGDX sprite: a file, or a region of a TextureAtlas nearby.
#include "import/gdx/text.h"

#include "import/common/images.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ATLAS_BYTES = 4 << 20 };

// "key: 1, 2" becomes a list of numbers. The newer `bounds` and `offsets` each join two older keys.
static void read_field(fleck_node *region, const char *key, const char *value)
{
    static const char *const keys[][3] = {
        {"xy", "xy", NULL},     {"size", "size", NULL},   {"offset", "offset", NULL},
        {"orig", "orig", NULL}, {"bounds", "xy", "size"}, {"offsets", "offset", "orig"}};
    if (!strcmp(key, "rotate"))
        fleck_node_set_bool(region, key, strstr(value, "true") || strstr(value, "90"));
    for (int i = 0; i < FLECK_COUNT_OF(keys); i++) {
        for (int part = 0; !strcmp(key, keys[i][0]) && part < 4 && keys[i][1 + part / 2]; part++) {
            char *end;
            long number = strtol(value + strspn(value, ", "), &end, 10);
            fleck_node_set_number(fleck_node_at(region, keys[i][1 + part / 2]),
                                  part % 2 ? "[1]" : "[0]",
                                  (double)FLECK_CLAMP(number, -100000, 100000));
            value = end;
        }
    }
}

// After a blank line comes a page's file name, and then the names of its regions, each followed by
// its fields.
static void index_atlas(fleck_importer *importer, const char *path)
{
    fleck_text text;
    if (fleck_file_stamp(path).size > MAX_ATLAS_BYTES || !fleck_source_read(path, &text))
        return;
    char page[FLECK_PATH_BYTES] = "";
    fleck_node *region = NULL;
    for (char *line = text.data, *next; *line; line = next) {
        size_t length = strcspn(line, "\n");
        next = line + length + (line[length] != 0);
        line[length] = 0;
        line += strspn(line, " \t");
        char *colon = strchr(line, ':');
        if (colon) {
            *colon = 0;
            read_field(region, line, colon + 1);
        } else if (!*line || !*page) {
            region = NULL;
            if (!*line || !fleck_path_beside(path, fleck_path_leaf(line), page))
                *page = 0;
        } else if (fleck_index_get(importer, "region", fleck_path_leaf(line))) {
            region = NULL;
        } else {
            region = fleck_source_add(importer, NULL, NULL);
            fleck_node_set_text(region, "page", page);
            fleck_node_set_text(region, "atlas", path);
            fleck_index_set(importer, "region", fleck_path_leaf(line), region);
        }
    }
    fleck_text_free(&text);
}

static const fleck_node *find_region(fleck_importer *importer, const char *name)
{
    char stem[256];
    snprintf(stem, sizeof stem, "%.*s", (int)(fleck_path_extension(name) - name), name);
    return fleck_find_in_atlases(importer, "region", stem, (const char *[2]){".atlas", ".pack"},
                                 index_atlas);
}

const fleck_image *fleck_gdx_sprite(fleck_importer *importer, const char *name)
{
    const fleck_image *image = fleck_image_beside(importer, name);
    image = image ? image : fleck_image_nearby(importer, name);
    const fleck_node *region = image || !*name ? NULL : find_region(importer, name);
    if (!region)
        return image;
    // A rotated region lies turned counter-clockwise, and its offset counts from the bottom left.
    bool rotated = fleck_setting_flag(importer, region, "rotate", false);
    int width = fleck_setting_integer(importer, region, "size[0]", 0);
    int height = fleck_setting_integer(importer, region, "size[1]", 0);
    int whole_height = fleck_setting_integer(importer, region, "orig[1]", height);
    image = fleck_image_from_file(importer, fleck_setting_text(importer, region, "page", ""));
    image = fleck_image_crop(importer, image,
                             (int[]){fleck_setting_integer(importer, region, "xy[0]", 0),
                                     fleck_setting_integer(importer, region, "xy[1]", 0),
                                     rotated ? height : width, rotated ? width : height});
    return fleck_image_crop(
        importer, fleck_image_rotate(importer, image, 1, 1, rotated ? 3 : 0),
        (int[]){-fleck_setting_integer(importer, region, "offset[0]", 0),
                height + fleck_setting_integer(importer, region, "offset[1]", 0) - whole_height,
                fleck_setting_integer(importer, region, "orig[0]", width), whole_height});
}
