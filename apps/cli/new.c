// fleck new: starts an effect from the gallery.
#include "command.h"

#include "common/gallery.h"
#include "common/output.h"
#include "fleck/import.h"

#include <stdio.h>
#include <string.h>

typedef struct new_options {
    const char *from;
} new_options;

// NULL, with the choices printed, if there is no such preset.
static const char *find_preset(const string_list *gallery, const char *preset)
{
    char known[2 * FLECK_PATH_BYTES] = "";
    for (int i = 0; i < gallery->count; i++) {
        const char *name = fleck_path_file_name(gallery->items[i]);
        fleck_path stem;
        snprintf(stem, sizeof stem, "%.*s", effect_stem_length(name), name);
        if (fleck_same_word(stem, preset) || fleck_same_word(name, preset))
            return gallery->items[i];
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", stem);
    }
    fail_usage("the gallery has no \"%s\"; it has %s", preset, known);
    return NULL;
}

static bool copy_preset(const char *preset, const char *path, fleck_error *error)
{
    fleck_description *description = fleck_description_load(preset, NULL, error);
    if (!description)
        return false;
    // Compiling fetches the preset's assets, which then go along with it.
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    fleck_effect *effect = fleck_effect_compile(description, &definition, error);

    const char *name = fleck_path_file_name(path);
    fleck_path title;
    snprintf(title, sizeof title, "%.*s", effect_stem_length(name), name);
    fleck_node_set_text(fleck_description_root(description), "name", title);
    bool copied = effect && output_export(NULL, path, description, error);
    fleck_effect_release(effect);
    fleck_description_destroy(description);
    return copied;
}

static int run(word_list files, const void *values)
{
    const new_options *options = values;
    const char *name = files.words[0];
    fleck_path path;
    fleck_path_format(path, "%s%s", name, fleck_path_ends_with(name, ".json") ? "" : EFFECT_SUFFIX);
    if (!*fleck_path_file_name(name))
        return fail_usage("the effect needs a name");

    fleck_error error;
    if (fleck_exists(path)) {
        fleck_fail(&error, FLECK_ERROR_FILE, path, NULL, "it exists already; choose another name");
        return fail_with(&error);
    }

    string_list gallery = {0};
    int status = list_gallery(&gallery, &error) && fleck_check_output(NULL, path, &error)
                     ? EXIT_DONE
                     : fail_with(&error);
    if (status == EXIT_DONE) {
        const char *preset = find_preset(&gallery, options->from ? options->from : "sparks");
        if (!preset)
            status = EXIT_USAGE;
        else if (copy_preset(preset, path, &error))
            puts(path);
        else
            status = fail_with(&error);
    }
    string_list_release(&gallery);
    return status;
}

static const option option_table[] = {
    {"--from", "PRESET", "an effect of the gallery (sparks)", STORE(TEXT, new_options, from)}, {0}};

const command new_command = {
    .name = "new",
    .usage = "NAME [--from PRESET]",
    .summary = "Starts NAME.fleck.json from an effect of the gallery.",
    .details = "`fleck play` with no file shows the gallery.",
    .example = "fleck new torch --from campfire",
    .min_files = 1,
    .max_files = 1,
    .options = {sizeof(new_options), {{option_table, 0}}},
    .run = run,
};
