// The order by depth, on random crowds. A view ranks records for its own buffer and fetches them
// for the game's, and both must give one list.
#include "rig.h"

enum { CROWDS = 240, MOST_PARTICLES = 3000 };

// Four kinds of batch and of record.
static const char *const EFFECT =
    "{'emitters':[{'name':'plain','start':{'lifetime':9,'size':0.01}},"
    "{'name':'local','space':'local','start':{'lifetime':9,'size':0.01},'render':{'facing':'"
    "horizontal'}},"
    "{'name':'mesh','start':{'lifetime':9,'size':0.01},'render':{'type':'mesh','mesh':'builtin:"
    "cube'}},"
    "{'name':'darkening','start':{'lifetime':9,'size':0.01},'render':{'blend':'multiply'}}]}";

typedef enum { EVEN, CLUMPS, FEW_DEPTHS, ONE_DEPTH, WITH_STRAYS, SPREADS } spread;

static float depth_in(spread kind, float sample)
{
    switch (kind) {
    case CLUMPS:
        return floorf(sample * 4) * 20 + sample * 1e-3F;
    case FEW_DEPTHS:
        return floorf(sample * 700) / 8;
    case ONE_DEPTH:
        return 7;
    case WITH_STRAYS:
        return sample < 0.01F ? -800 * (1 - sample) : sample * 1e-2F;
    default:
        return sample * 90;
    }
}

// Emits a crowd, of which a seed's share is far to the side. Returns how many are in sight.
static size_t emit_crowd(scene *stage, uint32_t seed)
{
    const int count = 1 + (int)(powf(fleck_random(seed, 0), 3) * MOST_PARTICLES);
    const float aside = seed % 3 ? 0 : fleck_random(seed, 1);
    fleck_instance instances[6] = {stage->instance};
    for (int i = 1; i < FLECK_COUNT_OF(instances); i++)
        instances[i] = fleck_play(stage->world, stage->effect, fleck_at(0, 0, 0));

    size_t shown = 0;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const bool hidden = fleck_random(seed, 4 * i + 2) < aside;
        fleck_birth birth = fleck_birth_defaults();
        birth.given = FLECK_BIRTH_POSITION | FLECK_BIRTH_VELOCITY;
        birth.position =
            fleck_xyz(hidden ? 500 : 0, (float)i / 100,
                      depth_in((spread)(seed % SPREADS), fleck_random(seed, 4 * i + 3)));
        const int emitter = (int)(fleck_random(seed, 4 * i + 4) * (float)(1 + seed % 4));
        const fleck_instance instance = instances[(int)(fleck_random(seed, 4 * i + 5) * 6)];
        assert_int_equal(fleck_instance_emit(stage->world, instance, emitter, 1, &birth), 1);
        shown += !hidden;
    }
    return shown;
}

// Each particle has a height of its own, so none may come twice.
static void check_order(const fleck_draw_list *list)
{
    bool seen[MOST_PARTICLES + 1] = {0};
    for (size_t i = 0; i < list->record_count; i++) {
        const float *position = fleck_list_record(list, i)->position;
        const long number = lroundf(position[1] * 100);
        assert_in_range(number, 0, MOST_PARTICLES);
        assert_false(seen[number]);
        seen[number] = true;
        assert_true(!i || 100 - fleck_list_record(list, i - 1)->position[2] >= 100 - position[2]);
    }
}

// Returns a hash of the batches.
static uint64_t check_batches(const fleck_draw_list *list)
{
    uint64_t hash = 0;
    size_t next = 0;
    for (int n = 0; n < list->batch_count; n++) {
        const fleck_batch *batch = fleck_list_batch(list, n);
        const fleck_material *shared = fleck_list_material(list, batch->material);
        assert_int_equal(batch->first, next);
        for (; next < batch->first + batch->count; next++) {
            const fleck_material *own =
                fleck_list_material(list, fleck_list_record(list, next)->material);
            assert_true(own->mesh == shared->mesh && own->blend == shared->blend);
            assert_true(batch->extras || own->form == FLECK_FORM_CAMERA);
        }
        hash = 31 * hash + 2 * batch->count + batch->extras;
    }
    assert_int_equal(next, list->record_count);
    return hash;
}

TEST(any_crowd_is_drawn_once_from_back_to_front_into_either_buffer)
{
    static fleck_record buffer[MOST_PARTICLES + 1];
    fleck_effect *effect = effect_of("%s", EFFECT);
    for (uint32_t seed = 0; seed < CROWDS; seed++) {
        fleck_world_definition definition = fleck_world_defaults();
        const fleck_simd sets[] = {FLECK_SIMD_BEST, FLECK_SIMD_SCALAR, FLECK_SIMD_AVX2,
                                   FLECK_SIMD_SSE2};
        const fleck_simd simd = sets[seed / SPREADS / 3 % 4];
        definition.simd = fleck_simd_available(simd) ? simd : FLECK_SIMD_BEST;
        scene stage = scene_in(&definition, fleck_effect_retain(effect));
        const size_t shown = emit_crowd(&stage, seed);

        uint64_t hashes[2];
        for (int given = 0; given < 2; given++) {
            fleck_view_set_buffer(stage.view, given ? buffer : NULL, given ? sizeof buffer : 0);
            const fleck_draw_list *list = draw(&stage);
            assert_int_equal(list->record_count, shown);
            assert_true(!shown || (list->records == buffer) == given);
            check_order(list);
            hashes[given] = hash_list(check_batches(list), list);
        }
        assert_int_equal(hashes[0], hashes[1]);
        scene_end(&stage);
    }
    fleck_effect_release(effect);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_crowd_is_drawn_once_from_back_to_front_into_either_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
