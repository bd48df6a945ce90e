// fleck check: validates effects.
#include "command.h"

#include "common/gallery.h"
#include "fleck/import.h"

#include <limits.h>
#include <stdio.h>

static bool check_file(char *path)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.warn = print_warning;
    definition.warn_user = path;
    fleck_error error;
    fleck_effect *effect = fleck_effect_import(path, &definition, &error);
    if (!effect) {
        fail_with(&error);
        return false;
    }
    int emitters = fleck_effect_about(effect)->emitter_count;
    printf("%s: valid, %d emitter%s\n", path, emitters, emitters == 1 ? "" : "s");
    fleck_effect_release(effect);
    return true;
}

static int run(word_list files, const void *values)
{
    (void)values;
    string_list paths = {0};
    fleck_error error;
    int status = EXIT_DONE;
    for (int i = 0; i < files.count; i++)
        if (!list_effects(files.words[i], &paths, &error))
            status = fail_with(&error);
    for (int i = 0; i < paths.count; i++)
        if (!check_file(paths.items[i]))
            status = EXIT_BAD_INPUT;
    string_list_release(&paths);
    return status;
}

const command check_command = {
    .name = "check",
    .usage = "FILE...",
    .summary = "Validates effects and their assets, and warns of likely mistakes.",
    .details = "A folder or a bank stands for the effects in it.",
    .example = "fleck check effects/*.fleck.json",
    .min_files = 1,
    .max_files = INT_MAX,
    .run = run,
};
