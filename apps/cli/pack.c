// fleck pack: an effect and its assets as one block of bytes, or as a C array of them.
#include "command.h"

#include "file/disk.h"
#include "fleck/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The output's name with all but ASCII letters and digits as "_". The suffix keeps it from being a
// keyword, and the prefix from starting with a digit.
static void name_array(const char *path, char name[128])
{
    const char *leaf = fleck_path_leaf(path);
    bool letter_first = (*leaf | 0x20) >= 'a' && (*leaf | 0x20) <= 'z';
    snprintf(name, 128, "%s%.*s_pack", letter_first ? "" : "effect_",
             (int)FLECK_MIN(strcspn(leaf, "."), 100), leaf);
    for (; *name; name++)
        if (!((*name | 0x20) >= 'a' && (*name | 0x20) <= 'z') && !(*name >= '0' && *name <= '9'))
            *name = '_';
}

static bool write_header(const char *path, const unsigned char *bytes, size_t size,
                         fleck_error *error)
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
                            : fleck_file_write(path, text.data, text.size, error);
    fleck_text_free(&text);
    return done;
}

static bool write_pack(const fleck_description *description, const char *path, fleck_error *error)
{
    size_t size = fleck_description_pack(description, NULL, 0);
    unsigned char *bytes = malloc(size + 1);
    if (!bytes)
        return fleck_fail_memory(error, path);
    fleck_description_pack(description, bytes, size);
    bool done = fleck_same_word(fleck_path_extension(path), ".h")
                    ? write_header(path, bytes, size, error)
                    : fleck_file_write(path, bytes, size, error);
    free(bytes);
    if (done)
        printf("%s: a pack of %zu bytes\n", path, size);
    return done;
}

static int run(const arguments *given)
{
    if (!given->output)
        return fail_usage("pack needs -o OUT");
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    definition.warn = print_warning;
    definition.warn_user = (void *)given->files.words[0];
    fleck_error error;
    fleck_description *description =
        fleck_description_import(given->files.words[0], &definition, &error);
    fleck_effect *effect =
        description ? fleck_effect_compile(description, &definition, &error) : NULL;
    bool done = effect && write_pack(description, given->output, &error);
    fleck_effect_release(effect);
    fleck_description_destroy(description);
    return done ? EXIT_DONE : fail_with(&error);
}

static const option options[] = {
    {"-o", "OUT", "the pack; if it ends in .h, a C array", STORE(TEXT, output)}, {0}};

const command pack_command = {
    .name = "pack",
    .usage = "FILE -o OUT",
    .summary = "Makes one binary of an effect and its assets, which the core alone can load.",
    .details =
        "The array in fire.h is called fire_pack. Load either kind with fleck_effect_unpack.",
    .example = "fleck pack campfire.fleck.json -o campfire.h",
    .min_files = 1,
    .max_files = 1,
    .options = {options},
    .run = run,
};
