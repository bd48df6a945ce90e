// fleck import: converts another engine's effect.
#include "command.h"

#include "fleck/import.h"

#include <stdio.h>

typedef struct tally {
    const char *path;
    int warnings;
} tally;

static void count_warning(void *user, const char *place, const char *message)
{
    tally *told = user;
    told->warnings++;
    print_warning((void *)told->path, place, message);
}

static bool convert(fleck_description *description, const arguments *given, int warnings,
                    fleck_error *error)
{
    if (given->strict && warnings)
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
    if (!fleck_description_export(description, given->output, error))
        return false;
    printf("%s: %d emitter%s, %d warning%s\n", given->output, emitters, emitters == 1 ? "" : "s",
           warnings, warnings == 1 ? "" : "s");
    return true;
}

static int run(const arguments *given)
{
    if (!given->output)
        return fail_usage("import needs -o OUT.fleck.json");
    tally told = {given->files.words[0], 0};
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.warn = count_warning;
    definition.warn_user = &told;
    fleck_error error;
    fleck_description *description = fleck_description_import(told.path, &definition, &error);
    bool done = description && convert(description, given, told.warnings, &error);
    fleck_description_destroy(description);
    return done ? EXIT_DONE : fail_with(&error);
}

static const option options[] = {
    {"-o", "OUT.fleck.json", "the effect; its textures and meshes go beside it",
     STORE(TEXT, output)},
    {"--strict", NULL, "fail if any setting is approximated or left out", STORE(FLAG, strict)},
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
    .options = {options},
    .run = run,
};
