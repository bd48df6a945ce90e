// What must hold for any effect, tried on random ones.
#include "rig.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { EFFECTS = 150 };

typedef struct coverage {
    size_t particles, vertices;
} coverage;

static void check_finite(scene *stage)
{
    for (int emitter = 0; fleck_effect_emitter(stage->effect, emitter); emitter++) {
        for (int i = look(stage, emitter) - 1; i >= 0; i--) {
            const fleck_particle *p = &stage->particles[i];
            assert_true(isfinite(length_of(p->position) + length_of(p->velocity) +
                                 length_of(p->size) + p->rotation + p->frame));
            assert_true(fabsf(p->rotation) < 1e11F && fabsf(p->color.r) < 1e11F &&
                        fabsf(p->size.x) < 1e11F);
            assert_true(p->age >= 0 && p->age < p->lifetime);
        }
    }
}

// Returns how many vertices it checked.
static size_t check_bounds(scene *stage)
{
    const fleck_draw_list *list = draw(stage);
    const fleck_triangles *triangles = fleck_view_triangles(stage->view);
    fleck_box box = {{0, 0, 0}, {0, 0, 0}};
    const bool bounded = fleck_instance_bounds(stage->world, stage->instance, -1, &box);
    assert_true(bounded || !triangles->vertex_count);

    // The bounds know no camera, so a quad may pass them by its least size. A pixel is one unit.
    double slack = 1e-3 * (1 + length_of(box.min) + length_of(box.max)), least = 0;
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        least = fmax(least, material->min_pixels * hypot(0.5 + fabsf(material->pivot[0]),
                                                         0.5 + fabsf(material->pivot[1])));
    }
    slack += least;

    const float low[3] = {box.min.x, box.min.y, box.min.z};
    const float high[3] = {box.max.x, box.max.y, box.max.z};
    for (size_t i = 0; i < triangles->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++)
            assert_near(triangles->vertices[i].position[axis], (low[axis] + high[axis]) / 2.0,
                        (high[axis] - low[axis]) / 2.0 + slack);
    return triangles->vertex_count;
}

// Plays a moving, turning instance through uneven steps; a hash of its states and records.
static uint64_t play_through(fleck_effect *effect, uint32_t seed, fleck_simd simd,
                             coverage *checked)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.simd = simd;
    definition.y_down = seed % 5 == 0;
    definition.fixed_step = seed % 3 ? 0 : 0.04;
    scene stage = scene_in(&definition, fleck_effect_retain(effect));
    uint64_t hash = 0;
    for (uint32_t frame = 0; frame < 10; frame++) {
        fleck_transform where = fleck_at((float)frame * (float)(seed % 2), 0, 0);
        where.rotation = fleck_turn(fleck_xyz(0, 0, 1), (float)(frame * (seed % 4)) * 9);
        where.scale.x = seed % 7 ? 1 : -2;
        fleck_instance_move(stage.world, stage.instance, where);
        fleck_world_step(stage.world, 0.15 * fleck_random(seed, frame));
        hash = hash_list(hash ^ fleck_world_hash(stage.world), draw(&stage));
    }
    if (checked) {
        check_finite(&stage);
        checked->vertices += check_bounds(&stage);
        checked->particles += world_stats(stage.world).particles;
    }
    scene_end(&stage);
    return hash;
}

static void check_effect(fleck_effect *effect, uint32_t seed, coverage *checked)
{
    const uint64_t expected = play_through(effect, seed, FLECK_SIMD_SCALAR, checked);
    for (fleck_simd simd = FLECK_SIMD_SSE2; fleck_simd_name(simd); simd++)
        if (fleck_simd_available(simd) && play_through(effect, seed, simd, NULL) != expected)
            fail_msg("effect %u differs on %s", seed, fleck_simd_name(simd));
#ifdef __SSE2__
    // Many games run with denormals flushed to zero.
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | 0x8040);
    const uint64_t flushed = play_through(effect, seed, FLECK_SIMD_BEST, NULL);
    _mm_setcsr(mode);
    if (flushed != expected)
        fail_msg("effect %u differs with denormals flushed", seed);
#endif
    fleck_effect_release(effect);
}

TEST(the_bounds_follow_a_trail_that_wraps)
{
    coverage checked = {0};
    for (uint32_t seed = 320; seed < 330; seed++)
        check_effect(
            effect_of(FLOW(
                600) "'inherit_velocity':7,'modules':[{'type':'wrap'}],'render':{'type':'trail'}"),
            seed, &checked);
    assert_true(checked.vertices > 1000);
}

TEST(a_birth_at_the_end_of_a_prewarm_does_not_depend_on_the_denormal_mode)
{
    coverage checked = {0};
    check_effect(effect_of(FLOW(600) "'prewarm':0.2,'modules':[{'type':'force','acceleration':[{'"
                                     "from':0,'to':1},-1e-7]}]"),
                 2772, &checked);
    assert_true(checked.particles > 100);
}

TEST(random_effects_are_finite_bounded_and_the_same_on_every_instruction_set)
{
    const char *more = getenv("FLECK_RANDOM_EFFECTS");
    coverage checked = {0};
    for (uint32_t seed = 0; seed < (more ? strtoul(more, NULL, 10) : EFFECTS); seed++)
        check_effect(random_effect(seed), seed, &checked);
    assert_true(checked.particles > 30 * EFFECTS && checked.vertices > 100 * EFFECTS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bounds_follow_a_trail_that_wraps),
        cmocka_unit_test(a_birth_at_the_end_of_a_prewarm_does_not_depend_on_the_denormal_mode),
        cmocka_unit_test(random_effects_are_finite_bounded_and_the_same_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
