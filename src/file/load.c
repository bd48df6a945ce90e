// Effect files, packs and banks to descriptions and effects.
#include "load.h"

#include "bank_file.h"
#include "disk.h"
#include "json.h"

fleck_effect_definition fleck_file_definition(const fleck_effect_definition *definition)
{
    fleck_effect_definition ours = fleck_effect_defaults();
    fleck_adopt(&ours, sizeof ours, definition);
    if (!ours.fetch) {
        ours.fetch = fleck_fetch_file;
        ours.fetch_user = NULL;
    }
    return ours;
}

fleck_effect *fleck_compile_and_destroy(fleck_description *description,
                                        const fleck_effect_definition *definition,
                                        fleck_error *error)
{
    fleck_effect *effect =
        description ? fleck_effect_compile(description, definition, error) : NULL;
    fleck_description_destroy(description);
    return effect;
}

fleck_description *fleck_description_load_memory(const void *bytes, size_t size, const char *name,
                                                 const fleck_effect_definition *definition,
                                                 fleck_error *error)
{
    fleck_allocator allocator = fleck_file_definition(definition).allocator;
    if (fleck_is_pack(bytes, size))
        return fleck_description_unpack(bytes, size, name, &allocator, error);
    if (fleck_is_bank(bytes, size)) {
        fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "this is a bank; use fleck_bank_open");
        return NULL;
    }

    fleck_description *description = fleck_description_create(name, &allocator, error);
    if (description &&
        fleck_json_read_object(fleck_description_root(description), bytes, size, name, error))
        return description;
    fleck_description_destroy(description);
    return NULL;
}

fleck_description *fleck_description_load(const char *path,
                                          const fleck_effect_definition *definition,
                                          fleck_error *error)
{
    fleck_path bank;
    const char *name = fleck_split_bank_path(path, bank);
    if (name) {
        const fleck_effect_definition ours = fleck_file_definition(definition);
        return fleck_description_from_bank_file(bank, name, &ours, error);
    }

    fleck_text bytes;
    if (!fleck_read_effect_file(path, &bytes, error))
        return NULL;
    fleck_description *description =
        fleck_description_load_memory(bytes.data, bytes.size, path, definition, error);
    fleck_text_free(&bytes);
    return description;
}

fleck_effect *fleck_effect_load_memory(const void *bytes, size_t size, const char *name,
                                       const fleck_effect_definition *definition,
                                       fleck_error *error)
{
    return fleck_compile_and_destroy(
        fleck_description_load_memory(bytes, size, name, definition, error), definition, error);
}

fleck_effect *fleck_effect_load(const char *path, const fleck_effect_definition *definition,
                                fleck_error *error)
{
    fleck_effect_definition ours = fleck_file_definition(definition);
    return fleck_compile_and_destroy(fleck_description_load(path, &ours, error), &ours, error);
}
