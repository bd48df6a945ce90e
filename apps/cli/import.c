// fleck import: converts another engine's effect.
#include "command.h"

#include "common/output.h"
#include "fleck/import.h"

#include <stdio.h>

typedef struct import_options {
    const char *output;
    bool strict;
} import_options;

typedef struct warning_counter {
    const char *path;
    int warnings;
} warning_counter;

static void count_warning(void *user, const char *place, const char *message)
{
    warning_counter *counter = user;
    counter->warnings++;
    print_warning((void *)counter->path, place, message);
}

static bool convert(fleck_description *description, const import_options *options, int warnings,
                    const fleck_inputs *inputs, fleck_error *error)
{
    if (options->strict && warnings)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, fleck_description_name(description), NULL,
                          "%d setting%s cannot be carried over exactly, and --strict is given",
                          warnings, warnings == 1 ? "" : "s");

    // Nothing is written that would not load. This also fetches the assets of a Fleck effect.
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    fleck_effect *effect = fleck_effect_compile(description, &definition, error);
    if (!effect)
        return false;
    int emitters = fleck_effect_about(effect)->emitter_count;
    fleck_effect_release(effect);

    fleck_description_tidy(description, &definition);
    if (!output_export(inputs, options->output, description, error))
        return false;
    printf("%s: %d emitter%s, %d warning%s\n", options->output, emitters, emitters == 1 ? "" : "s",
           warnings, warnings == 1 ? "" : "s");
    return true;
}

static int run(word_list files, const void *values)
{
    const import_options *options = values;
    if (!options->output)
        return fail_usage("import needs -o OUT.fleck.json");
    warning_counter counter = {files.words[0], 0};
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.warn = count_warning;
    definition.warn_user = &counter;

    fleck_error error;
    fleck_inputs inputs = {0};
    fleck_inputs *previous = fleck_inputs_track(&inputs);
    fleck_description *description = fleck_description_import(counter.path, &definition, &error);
    bool done = description && convert(description, options, counter.warnings, &inputs, &error);
    fleck_inputs_track(previous);

    fleck_inputs_release(&inputs);
    fleck_description_destroy(description);
    return done ? EXIT_DONE : fail_with(&error);
}

static const option option_table[] = {
    {"-o", "OUT.fleck.json", "the effect; its textures and meshes go beside it",
     STORE(TEXT, import_options, output)},
    {"--strict", NULL, "fail if any setting is approximated or left out",
     STORE(FLAG, import_options, strict)},
    {0}};

const command import_command = {
    .name = "import",
    .usage = "FILE -o OUT.fleck.json [--strict]",
    .summary = "Converts another engine's effect, and lists what it could not carry over.",
    .details =
        "It reads Particle Designer and Starling .pex, cocos2d .plist, libGDX .p, PixiJS .json,\n"
        "Godot .tscn and Unity .prefab. A pack is unpacked, and a Fleck effect is tidied.",
    .example = "fleck import fire.pex -o fire.fleck.json",
    .min_files = 1,
    .max_files = 1,
    .options = {sizeof(import_options), {{option_table, 0}}},
    .run = run,
};
