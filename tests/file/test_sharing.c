// Effects from files share their assets, through a cache or a bank.
#include "scratch.h"

#include "fleck/fleck.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { EFFECTS = 25, SIDE = 1024, TEXTURE_BYTES = 3 * SIDE * SIDE * 4, BUDGET = 14000000 };

typedef struct tally {
    size_t held, ever;
} tally;

static void *allocate_counted(void *user, size_t bytes, size_t alignment)
{
    tally *count = user;
    void *memory = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    count->held += bytes;
    count->ever += bytes;
    return memory;
}

static void release_counted(void *user, void *memory, size_t bytes)
{
    free(memory);
    ((tally *)user)->held -= bytes;
}

static fleck_effect_definition counting(tally *count)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.allocator = (fleck_allocator){allocate_counted, release_counted, count};
    return definition;
}

static void write_effect(const char *path, int rate)
{
    char text[512];
    snprintf(text, sizeof text,
             "{'emitters': [{'emission': {'rate': %d}, 'render': [{'texture': 'a.png', 'mask': "
             "'b.png'}, {'texture': 'c.png'}, {'texture': 'builtin:glow'}]}]}",
             rate);
    write_text(path, text);
}

static void write_textures(int side, uint32_t color)
{
    write_png("a.png", side, side, color);
    write_png("b.png", side, side, 0x00FF00FF);
    write_png("c.png", side, side, 0x0000FFFF);
}

// Of the effects that write_effect has written as 0, 1 and so on.
static void write_bank(const char *path, int count, const fleck_effect_definition *definition)
{
    char words[EFFECTS][16];
    const char *names[EFFECTS] = {0};
    fleck_description *descriptions[EFFECTS] = {0};
    fleck_effect_definition ours = *definition;
    ours.fetch = fleck_fetch_file;
    for (int i = 0; i < count; i++) {
        snprintf(words[i], sizeof words[i], "%d", i);
        names[i] = words[i];
        descriptions[i] = fleck_description_load(names[i], &ours, NULL);
        fleck_effect_release(fleck_effect_compile(descriptions[i], &ours, NULL));
    }

    const size_t size = fleck_bank_pack(descriptions, names, count, 0, NULL, 0, NULL);
    void *bytes = malloc(size + 1);
    assert_true(fleck_bank_pack(descriptions, names, count, 0, bytes, size, NULL));
    write_bytes(path, bytes, size);
    free(bytes);
    for (int i = 0; i < count; i++)
        fleck_description_destroy(descriptions[i]);
}

TEST(twenty_five_effects_with_three_large_textures_take_14_megabytes)
{
    write_textures(SIDE, 0xFF0000FF);
    tally count = {0};
    fleck_effect_definition definition = counting(&count);
    definition.cache = fleck_asset_cache_create(&definition.allocator, NULL);
    fleck_effect *effects[EFFECTS];
    for (int i = 0; i < EFFECTS; i++) {
        char path[16];
        snprintf(path, sizeof path, "%d", i);
        write_effect(path, 10 + i);
        effects[i] = fleck_effect_load(path, &definition, NULL);
    }
    assert_in_range(count.held, TEXTURE_BYTES, BUDGET);
    assert_true(count.ever < 3 * (size_t)TEXTURE_BYTES); // so no image was decoded twice

    write_bank("all.bank", EFFECTS, &definition);
    fleck_asset_cache_destroy(definition.cache);
    struct stat file;
    assert_int_equal(stat("all.bank", &file), 0);

    tally of_bank = {0};
    definition = counting(&of_bank);
    fleck_bank *bank = fleck_bank_load("all.bank", &definition.allocator, NULL);
    for (int i = 0; i < EFFECTS; i++) {
        fleck_effect *effect =
            fleck_bank_effect(bank, fleck_bank_effect_name(bank, i), &definition, NULL);
        assert_int_equal(hash_of(fleck_effect_retain(effect)), hash_of(effects[i]));
        effects[i] = effect;
    }
    assert_in_range((size_t)file.st_size + of_bank.held, TEXTURE_BYTES, BUDGET);

    fleck_bank_release(bank);
    for (int i = 0; i < EFFECTS; i++)
        fleck_effect_release(effects[i]);
    assert_int_equal(count.held + of_bank.held, 0);
}

// The first byte of its first texture, which is red.
static int red_of(fleck_effect *effect)
{
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_camera camera = fleck_camera_defaults(8, 8);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.5);

    const int red = fleck_list_material(fleck_view_draw(view, world, &camera), 0)->image->pixels[0];
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    return red;
}

TEST(a_reload_sees_a_changed_texture_and_the_cache_drops_the_old)
{
    write_textures(64, 0x10101010);
    write_effect("0", 10);
    tally count = {0};
    fleck_effect_definition definition = counting(&count);
    definition.cache = fleck_asset_cache_create(&definition.allocator, NULL);
    fleck_watcher *watcher = fleck_watcher_create("0", NULL, &definition, NULL);
    const size_t before = count.held;

    write_png("a.png", 2, 2, 0x20202020);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);
    assert_int_equal(red_of(fleck_watcher_effect(watcher)), 0x20);
    assert_true(count.held < before);

    fleck_watcher_destroy(watcher);
    fleck_asset_cache_destroy(definition.cache);
}

TEST(an_effect_named_in_a_bank_is_watched_and_does_not_need_its_file)
{
    const fleck_effect_definition definition = fleck_effect_defaults();
    write_textures(4, 0x10101010);
    write_effect("0", 10);
    write_bank("a:b.data", 1, &definition);
    fleck_watcher *watcher = fleck_watcher_create("a:b.data:0", NULL, NULL, NULL);
    assert_non_null(watcher);

    fleck_error error;
    fclose(fopen("a:b.data", "wb"));
    assert_int_equal(fleck_watcher_poll(watcher, NULL, &error), FLECK_WATCH_FAILED);
    assert_holds(error.message, "a:b.data: the file is empty");
    assert_int_equal(red_of(fleck_watcher_effect(watcher)), 0x10);

    write_textures(8, 0x20202020);
    write_bank("a:b.data", 1, &definition);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);
    assert_int_equal(red_of(fleck_watcher_effect(watcher)), 0x20);
    fleck_watcher_destroy(watcher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(twenty_five_effects_with_three_large_textures_take_14_megabytes),
        SCRATCH_CASE(a_reload_sees_a_changed_texture_and_the_cache_drops_the_old),
        SCRATCH_CASE(an_effect_named_in_a_bank_is_watched_and_does_not_need_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
