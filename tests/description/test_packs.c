// Packs: what goes in comes out, and no damage or want of memory does harm.
#include "testing.h"

#include "core/base/support.h"
#include "fleck/fleck.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 32, CHECKSUM_AT = 24 };

typedef struct pack {
    unsigned char bytes[2048];
    size_t size;
} pack;

static fleck_description *describe(const fleck_allocator *allocator)
{
    fleck_description *description = fleck_description_create("test", allocator, NULL);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_text(emitter, "name", "é \"*/ 火");
    fleck_node_set_bool(emitter, "loop", true);
    fleck_node_set_number(emitter, "emission.rate", 100);
    fleck_node_set_range(emitter, "start.speed", 1, 3);
    fleck_node_set_text(emitter, "render[0].material", "look.json");
    fleck_node_set_text(emitter, "render[0].type", "mesh");
    fleck_node_set_text(emitter, "render[0].mesh", "shard.obj");
    fleck_node_set_text(emitter, "render[1].texture", "builtin:smoke");
    fleck_node_set_text(fleck_description_add_material(description, "look.json"), "texture",
                        "dot.png");
    const fleck_mesh_vertex vertices[3] = {{.position = {1}}, {.position = {0, 1}}, {.uv = {1, 1}}};
    if (fleck_description_add_image(description, "dot.png",
                                    &(fleck_image){0, 1, 1, (uint8_t[]){9, 8, 7, 6}}, NULL) &&
        fleck_description_add_mesh(description, "shard.obj",
                                   &(fleck_mesh){0, 3, 3, vertices, (uint32_t[]){0, 1, 2}}, NULL))
        return description;
    fleck_description_destroy(description);
    return NULL;
}

static uint64_t hash_and_release(fleck_effect *effect)
{
    assert_non_null(effect);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.5);
    uint64_t hash = fleck_world_hash(world);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return hash;
}

// Compiled first, so it would hold the built-in texture if packs kept those.
static pack make_pack(uint64_t *hash)
{
    fleck_description *description = describe(NULL);
    *hash = hash_and_release(fleck_effect_compile(description, NULL, NULL));
    pack made;
    made.size = fleck_description_pack(description, made.bytes, sizeof made.bytes);
    assert_in_range(made.size, HEADER_BYTES, sizeof made.bytes - 1);
    fleck_description_destroy(description);
    return made;
}

TEST(a_pack_plays_as_its_description_at_any_address)
{
    uint64_t hash;
    pack made = make_pack(&hash);
    memmove(made.bytes + 1, made.bytes, made.size);
    assert_int_equal(hash_and_release(fleck_effect_unpack(made.bytes + 1, made.size, NULL, NULL)),
                     hash);
    fleck_description *again = fleck_description_unpack(made.bytes + 1, made.size, "", NULL, NULL);
    pack second;
    assert_int_equal(fleck_description_pack(again, second.bytes, sizeof second.bytes), made.size);
    assert_memory_equal(second.bytes, made.bytes + 1, made.size);
    assert_int_equal(fleck_description_image(again, "dot.png")->pixels[3], 6);
    fleck_description_destroy(again);
}

TEST(every_cut_and_every_changed_byte_is_refused)
{
    pack made = make_pack(&(uint64_t){0});
    for (size_t at = 0; at < made.size; at++) {
        fleck_error error = {0};
        assert_null(fleck_effect_unpack(made.bytes, at, NULL, NULL));
        made.bytes[at] ^= 0x10;
        assert_null(fleck_effect_unpack(made.bytes, made.size, NULL, &error));
        assert_int_equal(error.status,
                         at >= 8 && at < 12 ? FLECK_ERROR_VERSION : FLECK_ERROR_INVALID);
        made.bytes[at] ^= 0x10;
    }
}

TEST(a_forged_checksum_gives_an_effect_or_an_error)
{
    static const unsigned char values[] = {0, 1, 4, 5, 0x7F, 0xFF};
    pack made = make_pack(&(uint64_t){0});
    for (size_t at = HEADER_BYTES; at < made.size; at++) {
        for (size_t i = 0; i < sizeof values; i++) {
            unsigned char *forged = malloc(made.size); // so that the sanitizer guards its end
            assert_non_null(forged);
            memcpy(forged, made.bytes, made.size);
            forged[at] = values[i];
            uint64_t checksum =
                fleck_hash_bytes(0, forged + HEADER_BYTES, made.size - HEADER_BYTES);
            memcpy(forged + CHECKSUM_AT, &checksum, sizeof checksum);
            fleck_error error = {0};
            fleck_description *description =
                fleck_description_unpack(forged, made.size, "", NULL, &error);
            assert_true(description || error.status != FLECK_OK);
            assert_null(strstr(error.message, "checksum"));
            fleck_description_destroy(description);
            free(forged);
        }
    }
}

typedef struct ration {
    int left;
    size_t held;
} ration;

static void *allocate_rationed(void *user, size_t bytes, size_t alignment)
{
    ration *limit = user;
    if (!limit->left--)
        return NULL;
    limit->held += bytes;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void release_rationed(void *user, void *memory, size_t bytes)
{
    ((ration *)user)->held -= bytes;
    free(memory);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing)
{
    pack made = make_pack(&(uint64_t){0});
    for (int unpacking = 0; unpacking < 2; unpacking++) {
        ration limit = {-1, 0};
        for (int failing = 0; limit.left < 0; failing++) {
            limit.left = failing;
            fleck_allocator allocator = {allocate_rationed, release_rationed, &limit};
            fleck_error error = {.status = FLECK_ERROR_MEMORY};
            fleck_description *description =
                unpacking ? fleck_description_unpack(made.bytes, made.size, "", &allocator, &error)
                          : describe(&allocator);
            assert_int_equal(description && fleck_description_intact(description, &error),
                             limit.left >= 0);
            assert_int_equal(error.status, FLECK_ERROR_MEMORY);
            fleck_description_destroy(description);
            assert_int_equal(limit.held, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pack_plays_as_its_description_at_any_address),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
        cmocka_unit_test(a_forged_checksum_gives_an_effect_or_an_error),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
