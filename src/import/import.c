// Detects a file's format by its content, and runs that importer.
#include "import/common/importer.h"

#include "file/bank_file.h"
#include "file/load.h"
#include "import/designer/designer.h"

#include <string.h>

static const fleck_format *const formats[] = {
    &fleck_godot_format, &fleck_unity_format, &fleck_pex_format,
    &fleck_plist_format, &fleck_pixi_format,  &fleck_gdx_format,
};

static const fleck_format *find_format(const fleck_text *text)
{
    const char *start = text->data + strspn(text->data, " \t\n");
    for (int i = 0; i < FLECK_COUNT_OF(formats); i++)
        if (formats[i]->recognises(start))
            return formats[i];
    return NULL;
}

// An empty file counts, so that it gets the JSON reader's message.
static bool looks_like_json(const fleck_text *text)
{
    return strchr("{[/", text->data[strspn(text->data, " \t\n")]) != NULL;
}

static bool read_source(const char *path, fleck_text *bytes, fleck_text *text, fleck_error *error)
{
    *text = (fleck_text){0};
    if (!fleck_read_effect_file(path, bytes, error))
        return false;
    if (!fleck_plist_to_xml(text, bytes))
        fleck_source_decode(text, bytes->data,
                            fleck_is_pack(bytes->data, bytes->size) ? 0 : bytes->size);
    return !text->failed || fleck_fail_memory(error, path);
}

const char *fleck_import_format(const char *path)
{
    fleck_path bank;
    if (fleck_split_bank_path(path, bank))
        return "bank";

    fleck_text bytes;
    fleck_text text;
    const char *name = NULL;
    if (read_source(path, &bytes, &text, NULL)) {
        const fleck_format *format = find_format(&text);
        if (format)
            name = format->name;
        else if (fleck_is_pack(bytes.data, bytes.size))
            name = "pack";
        else if (looks_like_json(&text) &&
                 (fleck_find_word(text.data, "emitters") || fleck_find_word(text.data, "effects")))
            name = "fleck";
    }
    fleck_text_free(&bytes);
    fleck_text_free(&text);
    return name;
}

static void refuse(const char *path, const fleck_text *text, fleck_error *error)
{
    const char *cause = "not an effect that Fleck reads (its own JSON or pack, Particle Designer, "
                        "cocos2d, libGDX, PixiJS, Godot or Unity)";
    if (fleck_starts_with(text->data, "bplist"))
        cause = "a binary property list that is cut off, damaged or too large for an emitter";
    else if (fleck_starts_with(text->data, "RSRC") || fleck_starts_with(text->data, "RSCC"))
        cause = "a binary Godot scene; save it as .tscn";
    else if (fleck_starts_with(text->data, "[gd_resource"))
        cause = "a Godot resource; import the .tscn that uses it";
    else if (fleck_same_word(fleck_path_extension(path), ".prefab"))
        cause = "not a text prefab; in Unity, set Asset Serialization to Force Text";
    fleck_fail(error, FLECK_ERROR_INVALID, path, "line 1", "%s", cause);
}

fleck_description *fleck_description_import(const char *path,
                                            const fleck_effect_definition *definition,
                                            fleck_error *error)
{
    fleck_path bank;
    if (fleck_split_bank_path(path, bank))
        return fleck_description_load(path, definition, error);

    fleck_text bytes;
    fleck_text text;
    fleck_description *description = NULL;
    if (read_source(path, &bytes, &text, error)) {
        const fleck_format *format = find_format(&text);
        bool ours = fleck_is_pack(bytes.data, bytes.size) || !text.size ||
                    (*text.data && looks_like_json(&text) && !fleck_starts_with(text.data, "[gd_"));
        if (format)
            description = fleck_convert(format, &text, path, definition, error);
        else if (ours)
            description =
                fleck_description_load_memory(bytes.data, bytes.size, path, definition, error);
        else
            refuse(path, &text, error);
    }
    fleck_text_free(&bytes);
    fleck_text_free(&text);
    return description;
}

fleck_effect *fleck_effect_import(const char *path, const fleck_effect_definition *definition,
                                  fleck_error *error)
{
    fleck_effect_definition ours = fleck_file_definition(definition);
    return fleck_compile_and_destroy(fleck_description_import(path, &ours, error), &ours, error);
}
