#include "presets.h"

#include "common/folders.h"
#include "common/output.h"
#include "tree.h"

#include <string.h>

fleck_description *presets_load(fleck_error *error)
{
    fleck_path folder, path;
    if (!state_folder(".", folder, error))
        return NULL;

    fleck_path_format(path, "%s/presets.json", folder);
    return fleck_file_stamp(path).exists ? fleck_description_load(path, NULL, error)
                                         : fleck_description_create(path, NULL, error);
}

// The file is read again first, since another editor may have added to it.
static bool replace_preset(const char *name, const fleck_node *like, bool adds, fleck_error *error)
{
    fleck_description *file = presets_load(error);
    if (!file)
        return false;

    fleck_node *presets = items_as_list(fleck_description_root(file), "presets");
    for (int i = fleck_node_count(presets) - 1; i >= 0; i--) {
        fleck_node *preset = fleck_node_child(presets, i);
        if (!strcmp(node_text_at(preset, "name", ""), name) &&
            node_equals(fleck_node_find(preset, "clip.fleck_clip"),
                        fleck_node_find(like, "fleck_clip")))
            fleck_node_remove(preset);
    }
    if (adds) {
        fleck_node *preset = fleck_node_at(presets, "[+]");
        fleck_node_set_text(preset, "name", name);
        fleck_node_set_copy(preset, "clip", like);
    }

    const bool stored =
        fleck_description_intact(file, error) &&
        output_write_json(NULL, fleck_description_name(file), fleck_description_root(file), error);
    fleck_description_destroy(file);
    return stored;
}

bool presets_store(const char *name, const fleck_node *clip, fleck_error *error)
{
    if (!*name)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "a preset needs a name");
    return replace_preset(name, clip, true, error);
}

bool presets_remove(const fleck_node *preset, fleck_error *error)
{
    return replace_preset(node_text_at(preset, "name", ""), fleck_node_find(preset, "clip"), false,
                          error);
}
