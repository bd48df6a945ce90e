// Banks, the asset cache and the game's textures. sparks.bank and bare.bank, which has no textures,
// hold "spark": one mesh particle, with the right half of "dot.png" of 2 by 1 and a mask.
#include <fleck/file.h>
#include <fleck/fleck.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fleck_error error;

static void expect(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "this does not hold: %s %s\n", what, error.message);
        exit(1);
    }
}

#define EXPECT(condition) expect(condition, #condition)

static fleck_material draw(fleck_effect *effect)
{
    EXPECT(effect != NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_camera camera = fleck_camera_defaults(8, 8);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);

    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    EXPECT(list->record_count == 1);
    const fleck_material material = *fleck_list_material(list, 0);
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    return material;
}

static bool resolve(void *user, const char *name, bool is_mask, fleck_game_texture *texture,
                    fleck_error *failure)
{
    (void)failure;
    texture->handle = *(uint64_t *)user + is_mask;
    texture->width = texture->height = 8;
    texture->region[0] = texture->region[2] = texture->region[3] = 4;
    return !strcmp(name, "dot.png");
}

static void count_release(void *user, const void *bytes, size_t size)
{
    *(int *)user += fleck_is_bank(bytes, size);
}

static void share_and_repack(const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/sparks.bank:spark", folder);
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.cache = fleck_asset_cache_create(NULL, &error);
    fleck_description *description = fleck_description_load(path, &definition, &error);
    fleck_effect *effect = fleck_effect_load(path, &definition, &error);
    const fleck_material material = draw(effect);
    EXPECT(material.image->pixels == fleck_description_image(description, "dot.png")->pixels);
    EXPECT(material.image->pixels[4] == 50 && material.region[0] == 0.5F);
    EXPECT(material.mesh->index_count == 6);
    fleck_effect_release(effect);

    static unsigned char bytes[4096];
    const char *name = "again";
    const size_t size = fleck_bank_pack(&description, &name, 1, FLECK_BANK_NO_TEXTURES, bytes,
                                        sizeof bytes, &error);
    fleck_description_destroy(description);
    EXPECT(fleck_asset_cache_trim(definition.cache) == 0);
    fleck_asset_cache_destroy(definition.cache);

    int releases = 0;
    fleck_bank_definition opening = fleck_bank_defaults();
    opening.name = "memory";
    opening.release = count_release;
    opening.release_user = &releases;
    fleck_bank *bank = fleck_bank_open(bytes, size, &opening, &error);
    description = fleck_bank_description(bank, fleck_bank_effect_name(bank, 0), NULL, &error);
    EXPECT(!strcmp(fleck_description_name(description), "memory:again"));
    fleck_description_destroy(description);
    fleck_bank_release(bank);
    EXPECT(releases == 1);
}

static void use_the_games_textures(const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/bare.bank", folder);
    fleck_bank *bank = fleck_bank_load(path, NULL, &error);
    EXPECT(bank && !strcmp(fleck_bank_texture_name(bank, 0), "dot.png"));

    uint64_t handle = 40;
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.resolve = resolve;
    definition.resolve_user = &handle;
    fleck_effect *effect = fleck_bank_effect(bank, "spark", &definition, &error);
    const fleck_material material = draw(effect);
    EXPECT(material.texture == 40 && material.texture_size[0] == 8 && material.region[0] == 0.75F);
    EXPECT(material.mask_texture == 41 && !material.mask && material.mask_region[0] == 0.5F);
    fleck_effect_release(effect);
    fleck_bank_release(bank);
}

int main(int count, char **words)
{
    EXPECT(count == 2);
    share_and_repack(words[1]);
    use_the_games_textures(words[1]);
    return 0;
}
