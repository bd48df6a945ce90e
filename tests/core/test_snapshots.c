// Saving and restoring worlds.
#include "rig.h"

typedef struct saved {
    unsigned char *bytes;
    size_t size;
} saved;

static saved save(const fleck_world *world, fleck_snapshot_kind kind)
{
    saved snapshot = {NULL, fleck_world_save(world, kind, NULL, 0)};
    snapshot.bytes = malloc(snapshot.size);
    assert_int_equal(fleck_world_save(world, kind, snapshot.bytes, snapshot.size), snapshot.size);
    return snapshot;
}

// A frame of a game: it plays, moves, stops and emits, all by the frame's number.
static void play_frame(scene *stage, fleck_effect *one_shot, int frame)
{
    fleck_birth birth = fleck_birth_defaults();
    birth.given = FLECK_BIRTH_WIDTH;
    fleck_force wind = fleck_force_defaults(FLECK_FORCE_WIND);
    wind.strength = (float)frame;
    fleck_world_set_force(stage->world, frame % 5, frame % 3 ? &wind : NULL);
    fleck_instance_move(stage->world, stage->instance, fleck_at((float)frame / 9, 0, 0));
    if (frame % 4 == 0)
        fleck_play(stage->world, one_shot, fleck_at(0, (float)frame, 0));
    if (frame % 17 == 16)
        fleck_instance_emit(stage->world, stage->instance, 1, 2, &birth);
    fleck_world_step(stage->world, 1 / 60.0);
}

#define ONE_SHOT BURST(50) "'start':{'lifetime':0.1,'speed':2},'modules':[{'type':'world_forces'}]"

TEST(a_new_world_goes_on_from_a_snapshot_with_the_same_bits_and_picture)
{
    for (int fixed = 0; fixed < 2; fixed++) {
        fleck_world_definition definition = fleck_world_defaults();
        definition.fixed_step = fixed * 0.025;
        scene stage = scene_in(&definition, effect_of(BUSY_EFFECT));
        fleck_effect *effects[2] = {effect_of(ONE_SHOT), effect_of(BUSY_EFFECT)};
        for (int frame = 0; frame < 41; frame++)
            play_frame(&stage, effects[0], frame);
        saved snapshot = save(stage.world, FLECK_SNAPSHOT_FILE);
        definition.simd = FLECK_SIMD_SCALAR;
        definition.seed = 999;
        scene other = scene_in(&definition, effect_of(FLOW(1)));
        assert_true(
            fleck_world_restore(other.world, snapshot.bytes, snapshot.size, effects, 2, NULL));
        other.instance = stage.instance;
        for (int frame = 41; frame < 60; frame++) {
            assert_true(fleck_world_hash(other.world) == fleck_world_hash(stage.world));
            const fleck_draw_list *list = draw(&stage);
            assert_int_equal(draw(&other)->record_count, list->record_count);
            assert_memory_equal(draw(&other)->records, list->records,
                                list->record_count * list->record_stride);
            play_frame(&stage, effects[0], frame);
            play_frame(&other, effects[0], frame);
        }
        free(snapshot.bytes);
        scene_end(&stage);
        scene_end(&other);
        fleck_effect_release(effects[0]);
        fleck_effect_release(effects[1]);
    }
}

TEST(rolling_back_allocates_nothing)
{
    ledger book;
    fleck_world_definition definition = fleck_world_defaults();
    definition.allocator = ledger_allocator(&book);
    scene stage = scene_in(&definition, effect_of(BUSY_EFFECT));
    fleck_effect *one_shot = effect_of(ONE_SHOT);
    long warm = 0;
    for (int frame = 0; frame < 160; frame += 8) {
        warm = frame == 40 ? book.made : warm;
        saved snapshot = save(stage.world, FLECK_SNAPSHOT_MEMORY);
        uint64_t hashes[2];
        for (int pass = 0; pass < 2; pass++) {
            assert_true(fleck_world_restore(stage.world, snapshot.bytes, snapshot.size, &one_shot,
                                            1, NULL));
            for (int ahead = 0; ahead < 8; ahead++)
                play_frame(&stage, one_shot, frame + ahead);
            hashes[pass] = fleck_world_hash(stage.world);
        }
        assert_true(hashes[0] == hashes[1]);
        free(snapshot.bytes);
    }
    assert_int_equal(book.made, warm);
    scene_end(&stage);
    fleck_effect_release(one_shot);
}

TEST(a_file_that_is_cut_or_changed_anywhere_is_refused)
{
    scene stage = scene_of(FLOW(20) "'start':{'speed':1}");
    run(&stage, 0.5, 60);
    saved snapshot = save(stage.world, FLECK_SNAPSHOT_FILE);
    run(&stage, 0.2, 60);
    const uint64_t hash = fleck_world_hash(stage.world);
    for (size_t at = 0; at < snapshot.size; at++) {
        assert_false(fleck_world_restore(stage.world, snapshot.bytes, at, NULL, 0, NULL));
        snapshot.bytes[at] ^= (unsigned char)(1 << at % 8);
        assert_false(
            fleck_world_restore(stage.world, snapshot.bytes, snapshot.size, NULL, 0, NULL));
        snapshot.bytes[at] ^= (unsigned char)(1 << at % 8);
    }
    assert_true(fleck_world_hash(stage.world) == hash);
    assert_true(fleck_world_restore(stage.world, snapshot.bytes, snapshot.size, NULL, 0, NULL));
    free(snapshot.bytes);
    scene_end(&stage);
}

TEST(damage_that_no_checksum_catches_is_refused_or_harmless)
{
    scene stage = scene_of(BUSY_EFFECT);
    fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
    run(&stage, 0.005, 60);
    saved snapshot = save(stage.world, FLECK_SNAPSHOT_MEMORY);
    int refused = 0;
    for (size_t at = 0; at < snapshot.size; at++) {
        const unsigned char was = snapshot.bytes[at];
        const uint64_t hash = fleck_world_hash(stage.world);
        snapshot.bytes[at] = at % 3 ? 0xFF : 0x7F;
        if (fleck_world_restore(stage.world, snapshot.bytes, snapshot.size, &stage.effect, 1,
                                NULL)) {
            fleck_world_step(stage.world, 0.02);
            draw(&stage);
        } else {
            assert_true(fleck_world_hash(stage.world) == hash);
            refused++;
        }
        snapshot.bytes[at] = was;
    }
    assert_true(refused > 100);
    free(snapshot.bytes);
    scene_end(&stage);
}

TEST(a_snapshot_of_another_effect_or_kind_of_world_is_refused)
{
    fleck_error error;
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;
    scene stage = scene_of(FLOW(20)), changed = scene_of(FLOW(21)),
          flipped = scene_in(&definition, effect_of(FLOW(20)));
    saved snapshot = save(stage.world, FLECK_SNAPSHOT_FILE);
    assert_false(fleck_world_restore(changed.world, snapshot.bytes, snapshot.size, &changed.effect,
                                     1, &error));
    assert_non_null(strstr(error.message, "another effect"));
    assert_false(
        fleck_world_restore(flipped.world, snapshot.bytes, snapshot.size, NULL, 0, &error));
    assert_non_null(strstr(error.message, "y_down"));
    free(snapshot.bytes);
    scene_end(&stage);
    scene_end(&changed);
    scene_end(&flipped);
}

TEST(writing_out_a_default_does_not_make_it_another_effect)
{
    scene plain = scene_of(FLOW(20)),
          wordy = scene_of(FLOW(20) "'loop':true,'start':{'size':[1,1,1],'color':'#fff','lifetime':"
                                    "1},'render':{'blend':'alpha'}");
    saved snapshot = save(plain.world, FLECK_SNAPSHOT_FILE);
    assert_true(fleck_world_restore(wordy.world, snapshot.bytes, snapshot.size, NULL, 0, NULL));
    free(snapshot.bytes);
    scene_end(&plain);
    scene_end(&wordy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_world_goes_on_from_a_snapshot_with_the_same_bits_and_picture),
        cmocka_unit_test(rolling_back_allocates_nothing),
        cmocka_unit_test(a_file_that_is_cut_or_changed_anywhere_is_refused),
        cmocka_unit_test(damage_that_no_checksum_catches_is_refused_or_harmless),
        cmocka_unit_test(a_snapshot_of_another_effect_or_kind_of_world_is_refused),
        cmocka_unit_test(writing_out_a_default_does_not_make_it_another_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
