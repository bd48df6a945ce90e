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

static int run(const arguments *given)
{
    file_list files = {0};
    fleck_error error;
    int status = EXIT_DONE;
    for (int i = 0; i < given->files.count; i++)
        if (!file_list_add(&files, given->files.words[i], &error))
            status = fail_with(&error);
    for (int i = 0; i < files.count; i++)
        if (!check_file(files.paths[i]))
            status = EXIT_BAD_INPUT;
    file_list_release(&files);
    return status;
}

const command check_command = {
    .name = "check",
    .usage = "FILE...",
    .summary = "Validates effects and their assets, and warns of what will surprise.",
    .details = "A folder stands for the effect files in it.",
    .example = "fleck check effects/*.fleck.json",
    .min_files = 1,
    .max_files = INT_MAX,
    .run = run,
};
