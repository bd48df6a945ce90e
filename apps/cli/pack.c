// fleck pack: an effect and its assets as one block of bytes, or as a C array of them; or
// many effects as a bank.
#include "command.h"

#include "common/gallery.h"
#include "common/output.h"
#include "fleck/import.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pack_options {
    const char *output;
    bool no_textures;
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

// Compiled, so that it is checked and holds its assets.
static fleck_description *read_source(const char *path, fleck_asset_cache *cache,
                                      fleck_inputs *inputs, fleck_error *error)
{
    fleck_effect_definition definition = fleck_file_definition(NULL);
    definition.cache = cache;
    definition.warn = print_warning;
    definition.warn_user = (void *)path;

    fleck_inputs *previous = fleck_inputs_track(inputs);
    fleck_description *description = fleck_description_import(path, &definition, error);
    fleck_effect *effect =
        description ? fleck_effect_compile(description, &definition, error) : NULL;
    fleck_inputs_track(previous);

    if (!effect) {
        fleck_description_destroy(description);
        return NULL;
    }
    fleck_effect_release(effect);
    return description;
}

static bool make_pack(const char *path, const char *output, fleck_error *error)
{
    fleck_inputs inputs = {0};
    fleck_description *description = read_source(path, NULL, &inputs, error);
    const bool done = description && write_pack(description, &inputs, output, error);
    fleck_inputs_release(&inputs);
    fleck_description_destroy(description);
    return done;
}

// An effect is named for its file, or keeps the name that it has in another bank.
static bool add_name(string_list *names, const char *path, fleck_error *error)
{
    fleck_path name;
    const char *in_bank = fleck_split_bank_path(path, name);
    if (in_bank)
        return string_list_append(names, in_bank, error);

    const char *file = fleck_path_file_name(path);
    const int length = fleck_path_ends_with(file, EFFECT_SUFFIX)
                           ? effect_stem_length(file)
                           : (int)(fleck_path_extension(file) - file);
    fleck_path_format(name, "%.*s", length, file);
    return string_list_append(names, name, error);
}

static bool write_bank(fleck_description *const *descriptions, const string_list *names,
                       const fleck_inputs *inputs, const pack_options *options, fleck_error *error)
{
    const char *const *words = (const char *const *)names->items;
    const unsigned flags = options->no_textures ? FLECK_BANK_NO_TEXTURES : 0;
    const size_t size = fleck_bank_pack(descriptions, words, names->count, flags, NULL, 0, error);
    if (!size)
        return false;
    void *bytes = malloc(size);
    if (!bytes)
        return fleck_fail_memory(error, options->output);

    const bool done =
        fleck_bank_pack(descriptions, words, names->count, flags, bytes, size, error) &&
        output_write(inputs, options->output, bytes, size, error);
    free(bytes);
    if (done)
        printf("%s: a bank of %d effect%s, %zu bytes\n", options->output, names->count,
               names->count == 1 ? "" : "s", size);
    return done;
}

static bool make_bank(const string_list *paths, const pack_options *options, fleck_error *error)
{
    fleck_description **descriptions =
        calloc((size_t)paths->count + 1, sizeof(fleck_description *));
    if (!descriptions)
        return fleck_fail_memory(error, options->output);

    fleck_asset_cache *cache = fleck_asset_cache_create(NULL, error);
    fleck_inputs inputs = {0};
    string_list names = {0};
    bool done = cache != NULL;
    for (int i = 0; done && i < paths->count; i++) {
        descriptions[i] = read_source(paths->items[i], cache, &inputs, error);
        done = descriptions[i] && add_name(&names, paths->items[i], error);
    }
    done = done && write_bank(descriptions, &names, &inputs, options, error);

    for (int i = 0; i < paths->count; i++)
        fleck_description_destroy(descriptions[i]);
    free(descriptions);
    string_list_release(&names);
    fleck_inputs_release(&inputs);
    fleck_asset_cache_destroy(cache);
    return done;
}

static int run(word_list files, const void *values)
{
    const pack_options *options = values;
    if (!options->output)
        return fail_usage("pack needs -o OUT");

    fleck_error error;
    if (!fleck_path_ends_with(options->output, BANK_SUFFIX)) {
        if (files.count > 1 || options->no_textures)
            return fail_usage("%s a bank, whose name ends in " BANK_SUFFIX,
                              files.count > 1 ? "several effects need" : "--no-textures needs");
        return make_pack(files.words[0], options->output, &error) ? EXIT_DONE : fail_with(&error);
    }

    string_list paths = {0};
    bool done = true;
    for (int i = 0; done && i < files.count; i++)
        done = list_effects(files.words[i], &paths, &error);
    done = done && make_bank(&paths, options, &error);
    string_list_release(&paths);
    return done ? EXIT_DONE : fail_with(&error);
}

static const option option_table[] = {
    {"-o", "OUT", "the pack; if it ends in .h, a C array; in .bank, a bank",
     STORE(TEXT, pack_options, output)},
    {"--no-textures", NULL, "the bank keeps only their names, for the game to resolve",
     STORE(FLAG, pack_options, no_textures)},
    {0}};

const command pack_command = {
    .name = "pack",
    .usage = "FILE... -o OUT",
    .summary = "Makes one binary of effects and their assets, which the core alone can load.",
    .details =
        "The array in fire.h is called fire_pack. Load it or a pack with fleck_effect_unpack.\n"
        "A bank holds many effects, or folders of them, and each asset once. Wherever an effect\n"
        "is named, all.bank:fire is the one that came from fire.fleck.json.",
    .example = "fleck pack campfire.fleck.json -o campfire.h",
    .min_files = 1,
    .max_files = INT_MAX,
    .options = {sizeof(pack_options), {{option_table, 0}}},
    .run = run,
};
