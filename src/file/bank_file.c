#include "bank_file.h"

#include "core/description/cache.h"
#include "disk.h"

#include <string.h>

const char *fleck_split_bank_path(const char *path, fleck_path file)
{
    if (!path || !strchr(path, ':') || fleck_file_stamp(path).exists)
        return NULL;

    for (const char *colon = strchr(path, ':'); colon; colon = strchr(colon + 1, ':')) {
        if (!fleck_path_format(file, "%.*s", (int)(colon - path), path))
            return NULL;
        if (fleck_file_stamp(file).exists)
            return colon + 1;
        if (fleck_path_ends_with(file, ".bank") && !strpbrk(colon, FLECK_SYSTEM_SEPARATORS))
            return colon + 1;
    }
    return NULL;
}

static void unmap_bank(void *user, const void *bytes, size_t size)
{
    (void)user;
    fleck_system_unmap(bytes, size);
}

fleck_bank *fleck_bank_load(const char *path, const fleck_allocator *allocator, fleck_error *error)
{
    fleck_bank_definition definition = fleck_bank_defaults();
    definition.name = path ? path : "";
    definition.release = unmap_bank;
    if (allocator)
        definition.allocator = *allocator;

    fleck_inputs_note(definition.name);
    const fleck_stamp stamp = fleck_file_stamp(definition.name);
    if (!stamp.exists || !stamp.size) {
        fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "%s",
                   stamp.exists ? "the file is empty" : "there is no such file");
        return NULL;
    }

    size_t size = 0;
    const void *bytes = fleck_system_map(definition.name, &size);
    if (!bytes) {
        fleck_fail_errno(error, path, "read");
        return NULL;
    }

    fleck_bank *bank = fleck_bank_open(bytes, size, &definition, error);
    if (!bank)
        fleck_system_unmap(bytes, size);
    return bank;
}

fleck_description *fleck_description_from_bank_file(const char *file, const char *name,
                                                    const fleck_effect_definition *definition,
                                                    fleck_error *error)
{
    fleck_bank *bank = fleck_bank_load(file, &definition->allocator, error);
    if (!bank)
        return NULL;
    fleck_description *description =
        fleck_bank_description(bank, name, &definition->allocator, error);
    fleck_bank_release(bank);

    if (description && fleck_description_detach(description, definition->cache, error))
        return description;
    fleck_description_destroy(description);
    return NULL;
}
