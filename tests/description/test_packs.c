// Packs: what goes in comes out, and no damage or want of memory does harm.
#include "samples.h"

#include <stdlib.h>
#include <string.h>

typedef struct pack {
    unsigned char bytes[2048];
    size_t size;
} pack;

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
            unsigned char *forged = forge(made.bytes, made.size, at, values[i]);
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

TEST(each_failed_allocation_is_reported_and_leaks_nothing)
{
    pack made = make_pack(&(uint64_t){0});
    for (int unpacking = 0; unpacking < 2; unpacking++) {
        ration limit = {-1, 0};
        for (int failing = 0; limit.left < 0; failing++) {
            limit.left = failing;
            fleck_allocator allocator = rationed(&limit);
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
