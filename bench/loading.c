// The time, memory and disk that it takes to load effects that share three textures of 1,024
// pixels.
//
//     fleck_bench_loading FOLDER EFFECT...
//
// It writes 25 effects to FOLDER, with those textures in place of their own: the first that emit
// from no file. It also builds against release 0.1, which has only the first two ways.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): for clock_gettime

#include "fleck/file.h"
#include "fleck/import.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { EFFECTS = 25, TEXTURES = 3, SIDE = 1024, REPEATS = 5, PATH_BYTES = 4096 };

static const char *folder;
static fleck_error error;
static size_t held_bytes;

static void require(bool condition)
{
    if (!condition) {
        fprintf(stderr, "%s\n", error.status ? error.message : "out of memory");
        exit(1);
    }
}

static void *allocate(void *user, size_t bytes, size_t alignment)
{
    void *memory = NULL;
    *(size_t *)user += bytes;
    return posix_memalign(&memory, alignment, bytes) ? NULL : memory;
}

static void release(void *user, void *memory, size_t bytes)
{
    free(memory);
    *(size_t *)user -= bytes;
}

// Valid until the next call.
static const char *path_of(int index, const char *suffix)
{
    static char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%d%s", folder, index, suffix);
    return path;
}

static size_t size_of(int count, const char *suffix)
{
    size_t sum = 0;
    struct stat file;
    for (int i = 0; i < count; i++)
        sum += stat(path_of(i, suffix), &file) ? 0 : (size_t)file.st_size;
    return sum;
}

// Ripples, which compress about as well as painted art.
static fleck_image paint_texture(int index)
{
    uint8_t *pixels = malloc((size_t)SIDE * SIDE * 4);
    require(pixels);
    for (int i = 0; i < SIDE * SIDE * 4; i++) {
        const int column = i / 4 % SIDE, row = i / 4 / SIDE;
        pixels[i] = (uint8_t)(128 + 127 * sin(hypot(column, row) / (20 + index + i % 4)));
    }
    return (fleck_image){0, SIDE, SIDE, pixels};
}

static void give_texture(fleck_description *description, fleck_node *render,
                         const fleck_image *textures)
{
    static int turn;
    char name[16];
    snprintf(name, sizeof name, "%d.png", turn);
    fleck_node_set_text(render, "texture", name);
    require(fleck_description_add_image(description, name, &textures[turn], &error));
    turn = (turn + 1) % TEXTURES;
}

static bool emits_from_a_file(const fleck_node *emitters)
{
    for (int i = 0; i < fleck_node_count(emitters); i++)
        if (fleck_node_find(fleck_node_child(emitters, i), "shape.file"))
            return true;
    return false;
}

// NULL if the effect is passed over.
static fleck_description *write_effect(int index, const char *source, const fleck_image *textures)
{
    fleck_description *description = fleck_description_load(source, NULL, &error);
    require(description);
    fleck_node *emitters = fleck_node_find(fleck_description_root(description), "emitters");
    if (emits_from_a_file(emitters)) {
        fleck_description_destroy(description);
        return NULL;
    }

    for (int i = 0; i < fleck_node_count(emitters); i++) {
        fleck_node *render = fleck_node_at(fleck_node_child(emitters, i), "render");
        if (fleck_node_kind_of(render) != FLECK_NODE_LIST)
            give_texture(description, render, textures);
        else
            for (int j = 0; j < fleck_node_count(render); j++)
                give_texture(description, fleck_node_child(render, j), textures);
    }

    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    fleck_effect *effect = fleck_effect_compile(description, &definition, &error);
    require(effect && fleck_description_export(description, path_of(index, ".json"), &error));
    fleck_effect_release(effect);

    const size_t size = fleck_description_pack(description, NULL, 0);
    void *bytes = malloc(size);
    require(bytes && fleck_description_pack(description, bytes, size) &&
            fleck_file_write(path_of(index, ".pack"), bytes, size, &error));
    free(bytes);
    return description;
}

typedef void load_function(fleck_effect_definition *definition, fleck_effect **effects);

static void load_packs(fleck_effect_definition *definition, fleck_effect **effects)
{
    for (int i = 0; i < EFFECTS; i++) {
        effects[i] = fleck_effect_load(path_of(i, ".pack"), definition, &error);
        require(effects[i]);
    }
}

static void load_json(fleck_effect_definition *definition, fleck_effect **effects)
{
    for (int i = 0; i < EFFECTS; i++) {
        effects[i] = fleck_effect_load(path_of(i, ".json"), definition, &error);
        require(effects[i]);
    }
}

// Prints the best of several times. A file that is mapped counts as memory.
static void measure(const char *title, load_function *load, size_t on_disk, size_t mapped)
{
    double best = INFINITY;
    size_t held = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        fleck_effect *effects[EFFECTS];
        fleck_effect_definition definition = fleck_effect_defaults();
        definition.allocator = (fleck_allocator){allocate, release, &held_bytes};

        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        load(&definition, effects);
        clock_gettime(CLOCK_MONOTONIC, &end);
        best = fmin(best, (double)(end.tv_sec - start.tv_sec) * 1e3 +
                              (double)(end.tv_nsec - start.tv_nsec) / 1e6);

        held = held_bytes;
        for (int i = 0; i < EFFECTS; i++)
            fleck_effect_release(effects[i]);
    }
    printf("| %s | %.1f ms | %.2f MB | %.2f MB |\n", title, best, (double)(held + mapped) / 1e6,
           (double)on_disk / 1e6);
}

#ifdef FLECK_BANK_H
static void load_cached(fleck_effect_definition *definition, fleck_effect **effects)
{
    definition->cache = fleck_asset_cache_create(&definition->allocator, &error);
    require(definition->cache);
    load_json(definition, effects);
    fleck_asset_cache_destroy(definition->cache);
}

static void load_bank(fleck_effect_definition *definition, fleck_effect **effects)
{
    fleck_bank *bank = fleck_bank_load(path_of(0, ".bank"), &definition->allocator, &error);
    require(bank);
    for (int i = 0; i < EFFECTS; i++) {
        effects[i] = fleck_bank_effect(bank, fleck_bank_effect_name(bank, i), definition, &error);
        require(effects[i]);
    }
    fleck_bank_release(bank);
}

static void measure_sharing(fleck_description **descriptions, const char *const *names,
                            size_t json_bytes)
{
    const size_t size = fleck_bank_pack(descriptions, names, EFFECTS, 0, NULL, 0, &error);
    void *bytes = size ? malloc(size) : NULL;
    require(bytes && fleck_bank_pack(descriptions, names, EFFECTS, 0, bytes, size, &error) &&
            fleck_file_write(path_of(0, ".bank"), bytes, size, &error));
    free(bytes);

    measure("JSON and PNG, with a cache", load_cached, json_bytes, 0);
    measure("a bank", load_bank, size, size);
}
#endif

int main(int count, char **words)
{
    folder = words[1];
    if (count > 2)
        mkdir(folder, 0777);

    fleck_image textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = paint_texture(i);

    fleck_description *descriptions[EFFECTS];
    int written = 0;
    for (int i = 2; i < count && written < EFFECTS; i++) {
        descriptions[written] = write_effect(written, words[i], textures);
        written += descriptions[written] != NULL;
    }
    for (int i = 0; i < TEXTURES; i++)
        free((void *)textures[i].pixels);
    if (written < EFFECTS) {
        fprintf(stderr, "usage: fleck_bench_loading FOLDER effects/*.fleck.json\n");
        exit(2);
    }

    const size_t json_bytes = size_of(EFFECTS, ".json") + size_of(TEXTURES, ".png");
    puts("| 25 effects from | time | memory | disk |\n|---|---|---|---|");
    measure("packs", load_packs, size_of(EFFECTS, ".pack"), 0);
    measure("JSON and PNG", load_json, json_bytes, 0);
#ifdef FLECK_BANK_H
    measure_sharing(descriptions, (const char *const *)words + 2, json_bytes);
#endif

    for (int i = 0; i < EFFECTS; i++)
        fleck_description_destroy(descriptions[i]);
    return 0;
}
