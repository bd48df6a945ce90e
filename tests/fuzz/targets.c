// The targets. --target=NAME picks one; --prepare writes into the working folder what only the
// engine can make: the dictionary of field names, and the seeds for snapshots and banks.
#include "fuzz.h"

#include "core/base/support.h"
#include "fleck/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Packs, banks and snapshots all keep their size and their checksum there.
enum { SIZE_AT = 16, CHECKSUM_AT = 24, HEADER_BYTES = 32 };

static const char *const SCENES[] = {"flat", "impacts", "motion", "shapes"};
static fleck_effect *scenes[FLECK_COUNT_OF(SCENES)];
static const char *target = "";

static void fuzz_json(const uint8_t *bytes, size_t size)
{
    const fleck_effect_definition definition = fuzz_definition();
    fleck_error error = {0};
    fuzz_description(fleck_description_load_memory(bytes, size, "input", &definition, &error),
                     &error, size);
}

static void fuzz_material(const uint8_t *bytes, size_t size)
{
    const fleck_allocator allocator = fuzz_allocator();
    fleck_description *description = fleck_description_create("effect", &allocator, NULL);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_number(emitter, "emission.rate", 60);
    fleck_node_set_text(emitter, "render.material", "input");
    fleck_error error = {0};
    if (!fleck_description_decode(description, FLECK_ASSET_MATERIAL, "input", bytes, size,
                                  &error)) {
        fleck_description_destroy(description);
        description = NULL;
    }
    fuzz_description(description, &error, size);
}

// The check for editors must agree with the reader, and a size must lie within the bounds.
static void fuzz_expression(const uint8_t *bytes, size_t size)
{
    static const char place[] = "emitters[0].modules[0].scale";
    char text[2 * FLECK_MAX_EXPRESSION];
    snprintf(text, sizeof text, "%.*s", (int)FLECK_MIN(size, sizeof text), (const char *)bytes);
    fleck_description *description = fleck_description_create("effect", NULL, NULL);
    fleck_node *root = fleck_description_root(description);
    fleck_node_set_number(root, "parameters.heat", 1.5);
    fleck_node *emitter = fleck_node_at(root, "emitters[+]");
    fleck_node_set_number(emitter, "emission.rate", 60);
    fleck_node_set_range(emitter, "attributes.mass", -2, 3);
    fleck_node_set_number(emitter, "start.speed", 1e-3);
    fleck_node_set_text(emitter, "modules[+].type", "size");
    fleck_node_set_text(fleck_node_at(root, place), "expr", text);
    fuzz_stand_in_for_builtins(description);

    fleck_effect *effect = fleck_effect_compile(description, NULL, NULL);
    FUZZ_REQUIRE(!effect == (fleck_expression_check(root, place, NULL, text, NULL) > 0));
    fleck_description_destroy(description);
    if (!effect)
        return;

    float sizes[2][16] = {0};
    for (int scalar = 0; scalar < 2; scalar++) {
        fleck_world *world = fuzz_world(scalar, false);
        const fleck_instance instance = fleck_play(world, effect, fleck_at(0, 0, 0));
        fleck_world_step(world, 0.95);
        fleck_particle particles[16];
        fleck_box box;
        FUZZ_REQUIRE(fleck_instance_bounds(world, instance, -1, &box));
        FUZZ_REQUIRE(fleck_emitter_read(world, instance, 0, 0, 16, particles, sizeof *particles) ==
                     16);
        for (int i = 0; i < 16; i++) {
            sizes[scalar][i] = particles[i].size.x;
            // The bounds hold a quad's diagonal.
            FUZZ_REQUIRE(fabsf(sizes[scalar][i]) * 1.414F <= box.max.x - box.min.x + 1e-6F);
            FUZZ_REQUIRE(sizes[scalar][i] == sizes[0][i]);
        }
        fleck_world_destroy(world);
    }
    fleck_effect_release(effect);
}

// A copy whose header agrees with its body, so that changes get past the first check.
static uint8_t *seal(const uint8_t *bytes, size_t size, bool with_checksum)
{
    uint8_t *copy = malloc(size);
    FUZZ_REQUIRE(copy);
    memcpy(copy, bytes, size);
    if (size < HEADER_BYTES)
        return copy;
    const uint64_t checksum =
        with_checksum ? fleck_hash_bytes(0, bytes + HEADER_BYTES, size - HEADER_BYTES) : 0;
    memcpy(copy + SIZE_AT, &(uint64_t){size}, 8);
    memcpy(copy + CHECKSUM_AT, &checksum, 8);
    return copy;
}

static void fuzz_pack(const uint8_t *bytes, size_t size)
{
    uint8_t *pack = seal(bytes, size, true);
    fuzz_json(pack, size);
    free(pack);
}

static void fuzz_bank(const uint8_t *bytes, size_t size)
{
    uint8_t *sealed = seal(bytes, size, true);
    fleck_bank_definition definition = fleck_bank_defaults();
    definition.allocator = fuzz_allocator();
    fleck_error error = {0};
    fleck_bank *bank = fleck_bank_open(sealed, size, &definition, &error);
    FUZZ_REQUIRE(bank || (error.status != FLECK_OK && error.message[0]));

    for (int i = 0; i < 4 && fleck_bank_effect_name(bank, i); i++) {
        const char *name = fleck_bank_effect_name(bank, i);
        fuzz_description(fleck_bank_description(bank, name, &definition.allocator, &error), &error,
                         size);
    }
    fleck_bank_release(bank);
    free(sealed);
}

static void fuzz_snapshot(const uint8_t *bytes, size_t size)
{
    uint8_t *snapshot = seal(bytes, size, false);
    const uint64_t turn = fleck_hash_bytes(0, bytes, size);
    for (int fixed_step = 0; fixed_step < 2; fixed_step++) {
        fleck_world *world = fuzz_world(turn / 64 % 2, fixed_step);
        fleck_play(world, scenes[0], fleck_at(0, 0, 0));
        const uint64_t before = fleck_world_hash(world);
        fleck_error error = {0};
        const fleck_restore_definition definition = {.size = sizeof definition,
                                                     .effects = scenes,
                                                     .effect_count = FLECK_COUNT_OF(scenes),
                                                     .tolerant = turn / 128 % 2};
        if (fleck_world_restore_with(world, snapshot, size, &definition, &error)) {
            // A huge time scale is sound but slow to play, so few inputs keep theirs.
            for (fleck_instance next = {0};
                 turn % 64 && (next = fleck_instance_next(world, next)).generation;)
                fleck_instance_set_time_scale(world, next, 1);
            fuzz_exercise(world);
        } else {
            FUZZ_REQUIRE(error.message[0] && fleck_world_hash(world) == before);
            fleck_world_destroy(world);
        }
    }
    free(snapshot);
}

static void scene_path(int scene, char path[4096])
{
    snprintf(path, 4096, FLECK_SOURCE_DIR "/tests/cross/scenes/%s.fleck.json", SCENES[scene]);
}

static void load_scenes(void)
{
    for (int i = 0; i < FLECK_COUNT_OF(SCENES); i++) {
        char path[4096];
        scene_path(i, path);
        scenes[i] = fleck_effect_load(path, NULL, NULL);
        FUZZ_REQUIRE(scenes[i]);
    }
}

static void write_snapshot_seed(int scene, bool fixed_step)
{
    static uint8_t bytes[1 << 20];
    fleck_world *world = fuzz_world(false, fixed_step);
    const fleck_force wind = fleck_force_defaults(FLECK_FORCE_WIND);
    const fleck_collider ground = fleck_collider_defaults(FLECK_COLLIDER_BOX);
    fleck_world_set_force(world, 0, &wind);
    fleck_world_set_collider(world, 0, &ground);
    const fleck_instance ended = fleck_play(world, scenes[scene], fleck_at(0, 0, 0));
    fleck_play(world, scenes[scene], fleck_at(0, 1, 0));
    fleck_instance_kill(world, ended);
    fleck_world_step(world, 0.07);
    const size_t size = fleck_world_save(world, FLECK_SNAPSHOT_MEMORY, bytes, sizeof bytes);
    char path[64];
    snprintf(path, sizeof path, "snapshot/%s-%d", SCENES[scene], fixed_step);
    FUZZ_REQUIRE(size <= sizeof bytes && fleck_file_write(path, bytes, size, NULL));
    fleck_world_destroy(world);
}

static void write_words(FILE *file, const fleck_table *table)
{
    fprintf(file, "\"{\\\"type\\\":\\\"%s\\\"},\"\n", table->name);
    for (const fleck_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        fprintf(file, "\"%s\"\n\"\\\"%s\\\":1,\"\n", field->name, field->name);
        for (int i = 0; field->choices && field->choices[i]; i++)
            fprintf(file, "\"\\\"%s\\\":\\\"%s\\\",\"\n", field->name, field->choices[i]);
        if (field->table)
            write_words(file, field->table);
    }
}

// Small images stand for all that a scene names, or pixels would be most of a seed.
static bool fetch_small(void *user, fleck_description *description, fleck_asset_kind kind,
                        const char *name, fleck_error *error)
{
    if (kind != FLECK_ASSET_IMAGE)
        return fleck_fetch_file(user, description, kind, name, error);
    return fleck_description_add_image(description, name,
                                       &(fleck_image){0, 2, 1, (const uint8_t *)"12345678"}, error);
}

static void write_bank_seed(int scene, unsigned flags)
{
    static uint8_t bytes[1 << 20];
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fetch_small;
    fleck_description *descriptions[2];
    for (int i = 0; i < 2; i++) {
        char path[4096];
        scene_path((scene + i) % FLECK_COUNT_OF(SCENES), path);
        descriptions[i] = fleck_description_load(path, NULL, NULL);
        fleck_node_set_text(fleck_description_root(descriptions[i]), "emitters[0].render", NULL);
        fleck_node_set_text(fleck_description_root(descriptions[i]), "emitters[0].render.mask",
                            "mask.png");
        fuzz_stand_in_for_builtins(descriptions[i]);
        fleck_effect *effect = fleck_effect_compile(descriptions[i], &definition, NULL);
        FUZZ_REQUIRE(effect);
        fleck_effect_release(effect);
    }

    const size_t size = fleck_bank_pack(descriptions, SCENES, 2, flags, bytes, sizeof bytes, NULL);
    char path[64];
    snprintf(path, sizeof path, "bank/%s-%u", SCENES[scene], flags);
    FUZZ_REQUIRE(size && size <= sizeof bytes && fleck_file_write(path, bytes, size, NULL));
    for (int i = 0; i < 2; i++)
        fleck_description_destroy(descriptions[i]);
}

static void prepare(void)
{
    for (int i = 0; i < 2 * FLECK_COUNT_OF(SCENES); i++) {
        write_snapshot_seed(i / 2, i % 2);
        write_bank_seed(i / 2, i % 2 ? FLECK_BANK_NO_TEXTURES : 0);
    }
    FILE *file = fopen("fields.dictionary", "w");
    FUZZ_REQUIRE(file);
    write_words(file, fleck_effect_table());
    write_words(file, fleck_material_table());
    write_words(file, fleck_mesh_table());
    for (int i = 0; fleck_expression_name(NULL, "emitters[0].modules", NULL, i); i++)
        fprintf(file, "\"%s\"\n", fleck_expression_name(NULL, "emitters[0].modules", NULL, i));
    for (int i = 0; fleck_shape_table(i); i++)
        write_words(file, fleck_shape_table(i));
    for (int i = 0; fleck_module_table(i); i++)
        write_words(file, fleck_module_table(i));
    FUZZ_REQUIRE(!fclose(file));
}

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    load_scenes();
    for (int i = 1; i < *count; i++) {
        const char *word = (*words)[i];
        if (!strncmp(word, "--target=", strlen("--target=")))
            target = strchr(word, '=') + 1;
        if (!strcmp(word, "--prepare")) {
            prepare();
            exit(0);
        }
    }
    FUZZ_REQUIRE(target[0]);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!strcmp(target, "json"))
        fuzz_json(bytes, size);
    else if (!strcmp(target, "material"))
        fuzz_material(bytes, size);
    else if (!strcmp(target, "expression"))
        fuzz_expression(bytes, size);
    else if (!strcmp(target, "pack"))
        fuzz_pack(bytes, size);
    else if (!strcmp(target, "bank"))
        fuzz_bank(bytes, size);
    else if (!strcmp(target, "snapshot"))
        fuzz_snapshot(bytes, size);
    else
        fuzz_import(target, bytes, size);
    return 0;
}
