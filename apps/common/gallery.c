#include "gallery.h"

#include "fleck/import.h"
#include "folders.h"

#include <string.h>

// In 0.1 a pack could have any name.
static bool is_bank_file(const char *path)
{
    return fleck_path_ends_with(path, BANK_SUFFIX) && !fleck_import_format(path);
}

static bool list_bank(const char *path, string_list *paths, fleck_error *error)
{
    fleck_bank *bank = fleck_bank_load(path, NULL, error);
    bool listed = bank != NULL;
    for (int i = 0; listed && fleck_bank_effect_name(bank, i); i++) {
        fleck_path whole;
        fleck_path_format(whole, "%s:%s", path, fleck_bank_effect_name(bank, i));
        listed = string_list_append(paths, whole, error);
    }

    fleck_bank_release(bank);
    return listed;
}

bool list_effects(const char *path, string_list *paths, fleck_error *error)
{
    if (is_bank_file(path))
        return list_bank(path, paths, error);
    if (!fleck_is_folder(path))
        return string_list_append(paths, path, error);

    const int count_before = paths->count;
    const char *separator = fleck_path_ends_with(path, "/") ? "" : "/";
    string_list names = {0};
    bool listed = folder_list(path, EFFECT_SUFFIX, &names, error);
    for (int i = 0; listed && i < names.count; i++) {
        fleck_path whole;
        fleck_path_format(whole, "%s%s%s", path, separator, names.items[i]);
        if (fleck_path_ends_with(whole, EFFECT_SUFFIX))
            listed = string_list_append(paths, whole, error);
    }
    string_list_release(&names);

    if (listed && paths->count == count_before)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL,
                          "this folder holds no " EFFECT_SUFFIX " file");
    return listed;
}

bool list_gallery(string_list *paths, fleck_error *error)
{
    fleck_path folder;
    return shared_folder("effects", folder, error) && list_effects(folder, paths, error);
}

int effect_stem_length(const char *name)
{
    size_t length = strlen(name);
    if (fleck_path_ends_with(name, EFFECT_SUFFIX))
        length -= strlen(EFFECT_SUFFIX);
    return (int)length;
}
