// fleck pack: an effect and its assets as one block of bytes, or as a C array of them.
#include "command.h"

#include "common/output.h"
#include "fleck/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pack_options {
    const char *output;
} pack_options;

static bool is_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

// The output's name with all but ASCII letters and digits as "_". The suffix keeps it from being a
// keyword, and the prefix from starting with a digit.
static void name_array(const char *path, char name[128])
{
    const char *leaf = fleck_path_leaf(path);
    const int stem_length = (int)FLECK_MIN(strcspn(leaf, "."), 100);
    snprintf(name, 128, "%s%.*s_pack", is_letter(*leaf) ? "" : "effect_", stem_length, leaf);

    for (char *at = name; *at; at++)
        if (!is_letter(*at) && !(*at >= '0' && *at <= '9'))
            *at = '_';
}

static bool write_header(const fleck_inputs *inputs, const char *path, const unsigned char *bytes,
                         size_t size, fleck_error *error)
{
    char name[128];
    char line[512];
    name_array(path, name);
    snprintf(line, sizeof line,
             "/* Written by `fleck pack`. To load it:\n"
             " *     fleck_effect_unpack(%s, sizeof %s, NULL, &error)\n */\n"
             "static const unsigned char %s[] = {",
             name, name, name);

    fleck_text text = {0};
    fleck_text_add(&text, line);
    for (size_t i = 0; i < size; i++) {
        snprintf(line, sizeof line, "%s%u,", i % 24 ? "" : "\n", (unsigned)bytes[i]);
        fleck_text_add(&text, line);
    }
    fleck_text_add(&text, "\n};\n");

    bool done = text.failed ? fleck_fail_memory(error, path)
                            : output_write(inputs, path, text.data, text.size, error);
    fleck_text_free(&text);
    return done;
}

static bool write_pack(const fleck_description *description, const fleck_inputs *inputs,
                       const char *path, fleck_error *error)
{
    size_t size = fleck_description_pack(description, NULL, 0);
    unsigned char *bytes = malloc(size + 1);
    if (!bytes)
        return fleck_fail_memory(error, path);
    fleck_description_pack(description, bytes, size);
    bool done = fleck_same_word(fleck_path_extension(path), ".h")
                    ? write_header(inputs, path, bytes, size, error)
                    : output_write(inputs, path, bytes, size, error);
    free(bytes);
    if (done)
        printf("%s: a pack of %zu bytes\n", path, size);
    return done;
}

static int run(word_list files, const void *values)
{
    const pack_options *options = values;
    if (!options->output)
        return fail_usage("pack needs -o OUT");
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    definition.warn = print_warning;
    definition.warn_user = (void *)files.words[0];

    fleck_error error;
    fleck_inputs inputs = {0};
    fleck_inputs *previous = fleck_inputs_track(&inputs);
    fleck_description *description = fleck_description_import(files.words[0], &definition, &error);
    fleck_effect *effect =
        description ? fleck_effect_compile(description, &definition, &error) : NULL;
    fleck_inputs_track(previous);

    bool done = effect && write_pack(description, &inputs, options->output, &error);
    fleck_inputs_release(&inputs);
    fleck_effect_release(effect);
    fleck_description_destroy(description);
    return done ? EXIT_DONE : fail_with(&error);
}

static const option option_table[] = {
    {"-o", "OUT", "the pack; if it ends in .h, a C array", STORE(TEXT, pack_options, output)}, {0}};

const command pack_command = {
    .name = "pack",
    .usage = "FILE -o OUT",
    .summary = "Makes one binary of an effect and its assets, which the core alone can load.",
    .details =
        "The array in fire.h is called fire_pack. Load either kind with fleck_effect_unpack.",
    .example = "fleck pack campfire.fleck.json -o campfire.h",
    .min_files = 1,
    .max_files = 1,
    .options = {sizeof(pack_options), {{option_table, 0}}},
    .run = run,
};
