#include "settings.h"

#include "common/folders.h"
#include "common/output.h"
#include "tree.h"

#include <string.h>

enum { RECENT_COUNT = 10 };

fleck_description *settings_load(void)
{
    fleck_path folder, path = "";
    if (state_folder(".", folder, NULL))
        fleck_path_format(path, "%s/settings.json", folder);
    fleck_description *settings = fleck_description_load(path, NULL, NULL);
    return settings ? settings : fleck_description_create(path, NULL, NULL);
}

// Settings are a convenience: failing to store them is not worth stopping the artist for.
void settings_store_and_destroy(fleck_description *settings)
{
    if (settings)
        output_write_json(NULL, fleck_description_name(settings), fleck_description_root(settings),
                          NULL);
    fleck_description_destroy(settings);
}

void settings_store(const char *key, double value)
{
    fleck_description *settings = settings_load();
    fleck_node_set_number(fleck_description_root(settings), key, value);
    settings_store_and_destroy(settings);
}

void settings_add_recent(const char *path)
{
    fleck_description *settings = settings_load();
    fleck_node *recent = items_as_list(fleck_description_root(settings), "recent");
    for (int i = fleck_node_count(recent) - 1; i >= 0; i--)
        if (!strcmp(fleck_node_text(fleck_node_child(recent, i), path), path))
            fleck_node_remove(fleck_node_child(recent, i));
    fleck_node_reorder(fleck_node_set_text(recent, "[+]", path), 0);
    while (fleck_node_count(recent) > RECENT_COUNT)
        fleck_node_remove(fleck_node_child(recent, RECENT_COUNT));
    settings_store_and_destroy(settings);
}
