// Banks: each asset is in one once, effects use it where it lies, and no damage does harm.
#include "samples.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"fire", "smoke"};

typedef struct banked {
    _Alignas(16) unsigned char bytes[4096];
    size_t size;
    uint64_t hashes[2];
} banked;

// The second effect has the first one's image under another name, and emits from another.
static void describe_both(fleck_description *both[2], uint64_t hashes[2])
{
    const fleck_image dot = {0, 1, 1, (const uint8_t[]){9, 8, 7, 6}};
    const fleck_image logo = {0, 2, 1, (const uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8}};
    both[0] = describe(NULL);
    both[1] = describe(NULL);

    fleck_node *emitter = fleck_node_find(fleck_description_root(both[1]), "emitters[0]");
    fleck_node_set_text(emitter, "render[0].mask", "art\\copy.png");
    fleck_node_set_text(emitter, "shape.type", "image");
    fleck_node_set_text(emitter, "shape.file", "logo.png");
    fleck_description_add_image(both[1], "art/copy.png", &dot, NULL);
    fleck_description_add_image(both[1], "logo.png", &logo, NULL);

    for (int i = 0; i < 2; i++) {
        fleck_node_set_text(fleck_description_root(both[i]), "emitters[0].render[1].texture",
                            "builtin:square");
        hashes[i] = hash_and_release(fleck_effect_compile(both[i], NULL, NULL));
    }
}

static banked make_bank(unsigned flags)
{
    banked made;
    fleck_description *both[2];
    describe_both(both, made.hashes);
    made.size = fleck_bank_pack(both, names, 2, flags, made.bytes, sizeof made.bytes, NULL);
    assert_in_range(made.size, HEADER_BYTES, sizeof made.bytes - 1);

    fleck_description_destroy(both[0]);
    fleck_description_destroy(both[1]);
    return made;
}

static bool lies_in(const void *address, const banked *made)
{
    return (uintptr_t)address - (uintptr_t)made->bytes < made->size;
}

static void count_release(void *count, const void *bytes, size_t size)
{
    assert_true(fleck_is_bank(bytes, size));
    ++*(int *)count;
}

TEST(effects_share_the_banks_own_bytes_until_the_last_is_released)
{
    const banked made = make_bank(0);
    int releases = 0;
    fleck_bank_definition definition = fleck_bank_defaults();
    definition.release = count_release;
    definition.release_user = &releases;
    fleck_bank *bank = fleck_bank_open(made.bytes, made.size, &definition, NULL);
    assert_string_equal(fleck_bank_effect_name(bank, 1), "smoke");
    assert_null(fleck_bank_effect_name(bank, 2));
    assert_null(fleck_bank_effect_name(bank, -1));
    assert_null(fleck_bank_texture_name(bank, 0));

    fleck_effect *fire = fleck_bank_effect(bank, "fire", NULL, NULL);
    fleck_effect *smoke = fleck_bank_effect(bank, "smoke", NULL, NULL);
    fleck_bank_release(bank);

    const fleck_material first = material_of(fire, 0), second = material_of(smoke, 0);
    assert_true(lies_in(first.image->pixels, &made) && lies_in(first.mesh->indices, &made));
    assert_true(lies_in(material_of(fire, 1).image->pixels, &made));
    assert_int_equal(first.image->pixels[3], 6);
    assert_ptr_equal(first.image->pixels, second.mask->pixels);
    assert_ptr_equal(first.mesh->vertices, second.mesh->vertices);

    assert_int_equal(hash_and_release(fire), made.hashes[0]);
    assert_int_equal(releases, 0);
    assert_int_equal(hash_and_release(smoke), made.hashes[1]);
    assert_int_equal(releases, 1);
}

TEST(a_bank_plays_at_any_address)
{
    banked made = make_bank(0);
    memmove(made.bytes + 1, made.bytes, made.size);
    fleck_bank *bank = fleck_bank_open(made.bytes + 1, made.size, NULL, NULL);
    fleck_effect *fire = fleck_bank_effect(bank, "fire", NULL, NULL);
    fleck_bank_release(bank);

    assert_int_equal((uintptr_t)material_of(fire, 0).mesh->vertices % 4, 0);
    assert_int_equal(material_of(fire, 0).mesh->indices[2], 2);
    assert_int_equal(hash_and_release(fire), made.hashes[0]);
}

TEST(an_unknown_name_is_answered_with_the_nearest)
{
    const banked made = make_bank(0);
    fleck_bank *bank = fleck_bank_open(made.bytes, made.size, NULL, NULL);
    fleck_error error;
    assert_null(fleck_bank_effect(bank, "smoek", NULL, &error));
    assert_string_equal(error.message, "bank: unknown effect \"smoek\"; did you mean \"smoke\"?");
    fleck_bank_release(bank);
}

static bool resolve_files(void *user, const char *name, bool is_mask, fleck_game_texture *texture,
                          fleck_error *error)
{
    (void)user;
    (void)error;
    if (strstr(name, ".png"))
        texture->handle = is_mask ? 8 : 7;
    assert_string_not_equal(name, "logo.png");
    assert_true(!is_mask || !strcmp(name, "art/copy.png"));
    return true;
}

TEST(a_bank_without_textures_keeps_what_shapes_need)
{
    const banked made = make_bank(FLECK_BANK_NO_TEXTURES);
    fleck_bank *bank = fleck_bank_open(made.bytes, made.size, NULL, NULL);
    assert_string_equal(fleck_bank_texture_name(bank, 0), "dot.png");
    assert_string_equal(fleck_bank_texture_name(bank, 1), "art/copy.png");
    assert_null(fleck_bank_texture_name(bank, 2));

    fleck_error error;
    assert_null(fleck_bank_effect(bank, "smoke", NULL, &error));
    assert_non_null(strstr(error.message, "`resolve`: \"dot.png\" is missing"));

    fleck_effect_definition definition = fleck_effect_defaults();
    definition.resolve = resolve_files;
    fleck_effect *smoke = fleck_bank_effect(bank, "smoke", &definition, NULL);
    assert_int_equal(material_of(smoke, 0).texture, 7);
    assert_int_equal(material_of(smoke, 0).mask_texture, 8);
    assert_int_equal(material_of(smoke, 1).texture, 0);
    assert_int_equal(hash_and_release(smoke), made.hashes[1]);
    fleck_bank_release(bank);
}

TEST(a_name_cannot_stand_for_two_things)
{
    fleck_description *both[2];
    describe_both(both, (uint64_t[2]){0});
    fleck_error error;
    assert_false(fleck_bank_pack(both, (const char *[]){"a", "a"}, 2, 0, NULL, 0, &error));
    assert_non_null(strstr(error.message, "it would be \"a\""));

    fleck_description_add_image(both[1], "dot.png", &(fleck_image){0, 1, 1, (uint8_t[4]){0}}, NULL);
    assert_true(fleck_bank_pack(both, names, 2, 0, NULL, 0, &error));
    assert_false(fleck_bank_pack(both, names, 2, FLECK_BANK_NO_TEXTURES, NULL, 0, &error));
    assert_non_null(strstr(error.message, "\"dot.png\" is another image"));

    fleck_description_destroy(both[0]);
    fleck_description_destroy(both[1]);
}

TEST(every_cut_and_every_changed_byte_is_refused)
{
    banked made = make_bank(0);
    for (size_t at = 0; at < made.size; at++) {
        assert_null(fleck_bank_open(made.bytes, at, NULL, NULL));

        fleck_error error = {0};
        const bool in_version = at >= 8 && at < 12;
        made.bytes[at] ^= 0x10;
        assert_null(fleck_bank_open(made.bytes, made.size, NULL, &error));
        assert_int_equal(error.status, in_version ? FLECK_ERROR_VERSION : FLECK_ERROR_INVALID);
        made.bytes[at] ^= 0x10;
    }
}

// Returns how many descriptions it gave.
static int load_forged(const banked *made, size_t at, unsigned char value)
{
    unsigned char *forged = forge(made->bytes, made->size, at, value);
    fleck_error error = {0};
    fleck_bank *bank = fleck_bank_open(forged, made->size, NULL, &error);
    int loaded = 0;
    for (int i = 0; fleck_bank_effect_name(bank, i); i++) {
        fleck_description *description =
            fleck_bank_description(bank, fleck_bank_effect_name(bank, i), NULL, &error);
        const fleck_mesh *mesh = fleck_description_mesh(description, "shard.obj");
        for (uint32_t corner = 0; mesh && corner < mesh->index_count; corner++)
            assert_true(mesh->indices[corner] < mesh->vertex_count);
        loaded += description != NULL;
        fleck_description_destroy(description);
    }

    assert_true(loaded == 2 || error.status != FLECK_OK);
    assert_null(strstr(error.message, "checksum"));
    fleck_bank_release(bank);
    free(forged);
    return loaded;
}

TEST(a_forged_checksum_gives_sound_effects_or_an_error)
{
    static const unsigned char values[] = {0, 1, 3, 5, 0x7F, 0xFF};
    for (unsigned flags = 0; flags <= FLECK_BANK_NO_TEXTURES; flags++) {
        const banked made = make_bank(flags);
        assert_int_equal(load_forged(&made, HEADER_BYTES, made.bytes[HEADER_BYTES]), 2);
        for (size_t at = HEADER_BYTES; at < made.size; at++)
            for (size_t i = 0; i < sizeof values; i++)
                load_forged(&made, at, values[i]);
    }
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing)
{
    banked made = make_bank(0);
    memmove(made.bytes + 1, made.bytes, made.size); // so that the mesh is copied
    ration limit = {-1, 0};
    fleck_bank_definition of_bank = fleck_bank_defaults();
    fleck_effect_definition of_effect = fleck_effect_defaults();
    of_bank.allocator = of_effect.allocator = rationed(&limit);

    for (int failing = 0; limit.left < 0; failing++) {
        limit.left = failing;
        fleck_error error = {0};
        fleck_bank *bank = fleck_bank_open(made.bytes + 1, made.size, &of_bank, &error);
        fleck_effect *effect = bank ? fleck_bank_effect(bank, "smoke", &of_effect, &error) : NULL;
        assert_int_equal(error.status, limit.left < 0 ? FLECK_ERROR_MEMORY : FLECK_OK);

        fleck_bank_release(bank);
        fleck_effect_release(effect);
        assert_int_equal(limit.held, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_share_the_banks_own_bytes_until_the_last_is_released),
        cmocka_unit_test(a_bank_plays_at_any_address),
        cmocka_unit_test(an_unknown_name_is_answered_with_the_nearest),
        cmocka_unit_test(a_bank_without_textures_keeps_what_shapes_need),
        cmocka_unit_test(a_name_cannot_stand_for_two_things),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
        cmocka_unit_test(a_forged_checksum_gives_sound_effects_or_an_error),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
