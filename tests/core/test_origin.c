// Shifting a world's origin. The reference is a twin that is never shifted.
#include "rig.h"

#include "axes.h"

static const fleck_vec3 SHIFT = {16, -8, 32};

// All that can hold a position in the world. Each is the inside of an emitter.
static const char *const EMITTERS[] = {
    "'render':{'type':'trail'},'modules':[" GRAVITY "]",
    "'render':{'type':'ribbon'},'inherit_velocity':1",
    "'space':'local','render':{'type':'trail'}",
    "'modules':[{'type':'noise','space':'world'},{'type':'noise'}]",
    "'modules':[{'type':'orbit','speed':90,'about':'birth'}]",
    "'modules':[{'type':'attract','strength':9,'space':'world','position':[1,2,3]}]",
    "'modules':[{'type':'vortex','strength':9,'space':'world','position':{'parameter':'goal'}}]",
    "'modules':[{'type':'attract','strength':9,'position':{'parameter':'goal'}}]",
    "'modules':[" GRAVITY ",{'type':'collide','space':'world','position':[0,-0.5,0]}]",
    "'modules':[" GRAVITY ",{'type':'collide','space':'world','shape':'sphere','radius':2,"
    "'position':[1,{'parameter':'level'},0]}]",
    "'modules':[" GRAVITY ",{'type':'collide','shape':'scene'},{'type':'world_forces'}]",
    "'modules':[{'type':'kill','space':'world','outside':{'min':[-9,-9,-9],'max':[9,0.3,9]}}]",
    "'modules':[{'type':'wrap','size':[0.9,0.7,0.8]}]",
    "'space':'local','shape':{'type':'line','end_space':'world','end':{'parameter':'goal'}}",
    "'shape':{'type':'line','end_space':'world','end':[3,2,1]}",
};

typedef struct twin {
    scene stage;
    const game_axes *axes;
    fleck_vec3 origin; // where the game has moved it to
} twin;

static fleck_vec3 seen_from(const twin *game, fleck_vec3 position)
{
    return fleck_xyz(position.x - game->origin.x, position.y - game->origin.y,
                     position.z - game->origin.z);
}

static fleck_transform place_at(const twin *game, float right, float up, float front)
{
    const fleck_vec3 at = seen_from(game, vector_in(game->axes, right, up, front));
    return fleck_at(at.x, at.y, at.z);
}

static void shift(twin *game, fleck_vec3 by)
{
    assert_true(fleck_world_shift_origin(game->stage.world, by));
    game->origin = fleck_xyz(game->origin.x + by.x, game->origin.y + by.y, game->origin.z + by.z);
}

static twin open_twin(const game_axes *axes, double fixed_step, const char *emitter)
{
    fleck_world_definition definition = world_with(axes);
    definition.fixed_step = fixed_step;
    twin game = {
        scene_in(&definition, effect_of("{'parameters':{'goal':[2,1,0],'level':-3},'emitters':[{"
                                        "'emission':{'rate':31,'per_distance':7},"
                                        "'start':{'lifetime':0.83,'speed':1},%s}]}",
                                        emitter)),
        axes,
        {0, 0, 0}};
    fleck_force blast = fleck_force_defaults(FLECK_FORCE_BLAST);
    blast.position = vector_in(axes, 1, 1, 1);
    fleck_world_set_force(game.stage.world, 3, &blast);
    return game;
}

// Moves the instance, a floor and a parameter, which all are then on their way.
static void steer(twin *game, int frame)
{
    fleck_world *world = game->stage.world;
    const float time = (float)frame / 64;
    fleck_instance_move(world, game->stage.instance, place_at(game, time, 0, 0));

    fleck_collider floor = fleck_collider_defaults(FLECK_COLLIDER_PLANE);
    floor.position = place_at(game, 0, time / 4 - 1, 0).position;
    floor.normal = game->axes->up;
    fleck_world_set_collider(world, 5, &floor);

    if (frame >= 40) {
        const fleck_vec3 level = place_at(game, 0, time - 3.625F, 0).position;
        fleck_instance_set_number(world, game->stage.instance, "level",
                                  game->axes->z_up ? level.z : level.y);
    }
}

static void assert_same_picture(twin *still, twin *shifted)
{
    fleck_view_definition all = fleck_view_defaults();
    all.transparency = FLECK_TRANSPARENCY_OIT; // so that rounding changes no order
    const fleck_draw_list *lists[2];
    fleck_view *views[2];
    for (int i = 0; i < 2; i++) {
        twin *game = i ? shifted : still;
        fleck_camera camera = fleck_camera_defaults(100, 100);
        fleck_camera_look_at(&camera, place_at(game, 0, 0, 9).position,
                             place_at(game, 0, 0, 0).position, game->axes->up);
        fleck_camera_perspective(&camera, 70, 1, 30);
        views[i] = fleck_view_create(&all, NULL);
        lists[i] = fleck_view_draw(views[i], game->stage.world, &camera);
    }

    assert_true(lists[0]->record_count > 3);
    assert_int_equal(lists[1]->record_count, lists[0]->record_count);
    for (size_t i = 0; i < lists[0]->record_count; i++) {
        const float *was = fleck_list_record(lists[0], i)->position,
                    *is = fleck_list_record(lists[1], i)->position;
        const fleck_vec3 expected = seen_from(shifted, fleck_xyz(was[0], was[1], was[2]));
        assert_vector(fleck_xyz(is[0], is[1], is[2]), expected.x, expected.y, expected.z, 5e-3);
    }
    fleck_view_destroy(views[0]);
    fleck_view_destroy(views[1]);
}

static void compare_twins(const game_axes *axes, double fixed_step, const char *emitter)
{
    twin still = open_twin(axes, fixed_step, emitter),
         shifted = open_twin(axes, fixed_step, emitter);
    for (int frame = 0; frame < 80; frame++) {
        steer(&still, frame);
        steer(&shifted, frame);
        if (frame == 30 || frame == 55)
            shift(&shifted, SHIFT);
        if (frame >= 30)
            assert_same_picture(&still, &shifted);

        fleck_world_step(still.stage.world, 1.0 / 64);
        fleck_world_step(shifted.stage.world, 1.0 / 64);
    }

    // One that is played later starts from the file's values, which count from the first origin.
    fleck_play(still.stage.world, still.stage.effect, place_at(&still, 0, 0, 0));
    fleck_play(shifted.stage.world, shifted.stage.effect, place_at(&shifted, 0, 0, 0));
    run(&still.stage, 0.7, 64);
    run(&shifted.stage, 0.7, 64);
    assert_same_picture(&still, &shifted);
    scene_end(&still.stage);
    scene_end(&shifted.stage);
}

TEST(a_shifted_world_shows_what_its_twin_does)
{
    for (int i = 0; i < FLECK_COUNT_OF(EMITTERS); i++) {
        compare_twins(&ALL_AXES[0], 0, EMITTERS[i]);
        compare_twins(&ALL_AXES[2], 1.0 / 20, EMITTERS[i]);
    }
}

TEST(a_target_far_from_the_first_origin_keeps_its_precision)
{
    scene stage = scene_of("{'parameters':{'goal':[0,0,0]},'emitters':[{" BURST(
        2) "'shape':{'type':'line','end_space':'world','end':{'parameter':'goal'},"
           "'spacing':'even'},'start':{'speed':0}}]}");
    assert_true(fleck_world_shift_origin(stage.world, fleck_xyz(1e8F, 0, 0)));
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, 0, 0));
    fleck_instance_set_vector(stage.world, stage.instance, "goal", fleck_xyz(0.123F, 1, 0));
    run(&stage, 0.1, 10);
    assert_vector(stage.particles[1].position, 0.123, 1, 0, 1e-6);
    scene_end(&stage);
}

TEST(a_target_that_was_left_alone_takes_its_new_value_from_a_reload)
{
#define BEAM(goal)                                                                               \
    "{'parameters':{'goal':" goal                                                                \
    "},'emitters':[{" BURST(2) "'shape':{'type':'line','end_space':'world','end':{'parameter':'" \
                               "goal'},'spacing':'even'},'start':{'speed':0}}]}"
    scene stage = scene_of(BEAM("[1.1,2,3]"));
    fleck_effect *edited = effect_of(BEAM("[5,6,7]"));
#undef BEAM
    for (int i = 0; i < 3; i++)
        assert_true(fleck_world_shift_origin(stage.world, fleck_xyz(10.1F, 0, 0)));
    assert_true(fleck_world_replace_effect(stage.world, stage.effect, edited, NULL));
    run(&stage, 0.1, 10);
    assert_vector(stage.particles[1].position, 5 - 30.3, 6, 7, 1e-4);
    fleck_effect_release(edited);
    scene_end(&stage);
}

TEST(a_flat_effect_stays_in_its_plane)
{
    scene stage = scene_of(
        "{'dimensions':2,'emitters':[{" BURST(1) "'start':{'speed':0},'events':{'birth':true}}]}");
    run(&stage, 0.1, 10);
    fleck_world_shift_origin(stage.world, SHIFT);
    look(&stage, 0);
    assert_vector(stage.particles[0].position, -16, 8, 0, 0);
    assert_near(fleck_world_event(stage.world, 0)->position.x, -16, 0);
    scene_end(&stage);
}

static void watch(twin *game, float right)
{
    fleck_camera camera = fleck_camera_defaults(400, 400);
    fleck_camera_look_at(&camera, place_at(game, right, 0, 9).position,
                         place_at(game, right, 0, 0).position, game->axes->up);
    fleck_camera_perspective(&camera, 40, 1, 20);
    assert_true(fleck_world_set_viewer(game->stage.world, 0, &camera));
}

// Two fires: one in sight, and one asleep far to the right.
static twin open_level(fleck_instance *sleeper)
{
    twin game = {scene_of(FLOW(50) "'start':{'lifetime':1,'speed':1}"), ALL_AXES, {0, 0, 0}};
    watch(&game, 0);
    *sleeper = fleck_play(game.stage.world, game.stage.effect, fleck_at(100, 0, 0));
    run(&game.stage, 3, 60);
    assert_near((double)world_stats(game.stage.world).particles, 50, 1);
    return game;
}

TEST(viewers_and_sleepers_are_shifted)
{
    fleck_instance sleeper;
    twin game = open_level(&sleeper);
    shift(&game, fleck_xyz(500, 300, -200));
    assert_near(run(&game.stage, 2, 60), 50, 1);
    assert_near(game.stage.particles[game.stage.count - 1].age, 0, 0.021); // so it is awake

    // The sleeper wakes as a copy of a run from before the shift.
    watch(&game, 100);
    game.stage.instance = sleeper;
    assert_near(run(&game.stage, 1.0 / 60, 60), 50, 1);
    for (int i = 0; i < game.stage.count; i++)
        assert_vector(game.stage.particles[i].position, -400, -300, 200, 1.01);
    scene_end(&game.stage);
}

TEST(a_rollback_past_a_shift_takes_the_viewer_back)
{
    fleck_instance sleeper;
    twin game = open_level(&sleeper);
    static char bytes[1 << 16];
    const size_t size = fleck_world_save(game.stage.world, FLECK_SNAPSHOT_MEMORY, bytes, 1 << 16);
    shift(&game, fleck_xyz(100, 0, 0));

    assert_true(fleck_world_restore(game.stage.world, bytes, size, NULL, 0, NULL));
    run(&game.stage, 0.5, 60);
    assert_true(draw(&game.stage)->record_count > 45);
    scene_end(&game.stage);
}

TEST(a_snapshot_holds_the_origin)
{
    twin game = open_twin(ALL_AXES, 0, EMITTERS[8]), other = open_twin(ALL_AXES, 0, EMITTERS[8]);
    run(&game.stage, 0.5, 60);
    shift(&game, SHIFT);
    static char bytes[1 << 16];
    const size_t size = fleck_world_save(game.stage.world, FLECK_SNAPSHOT_FILE, bytes, 1 << 16);
    assert_true(fleck_world_restore(other.stage.world, bytes, size, NULL, 0, NULL));

    run(&game.stage, 1, 60);
    assert_true(run(&other.stage, 1, 60) > 20);
    assert_share(other.stage, p->position.y >= 7.5F, 1, 0);
    assert_true(fleck_world_hash(other.stage.world) == fleck_world_hash(game.stage.world));
    scene_end(&game.stage);
    scene_end(&other.stage);
}

TEST(a_shift_that_is_not_finite_or_too_far_changes_nothing)
{
    scene stage = scene_of(FLOW(50) "'name':'a'");
    fleck_play(stage.world, stage.effect, fleck_at(9e11F, 0, 0));
    run(&stage, 0.5, 60);
    const uint64_t hash = fleck_world_hash(stage.world);

    const fleck_vec3 refused[] = {{NAN, 0, 0}, {0, INFINITY, 0}, {0, 0, 2e12F}, {-9e11F, 0, 0}};
    for (int i = 0; i < FLECK_COUNT_OF(refused); i++) {
        assert_false(fleck_world_shift_origin(stage.world, refused[i]));
        assert_true(fleck_world_hash(stage.world) == hash);
    }
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shifted_world_shows_what_its_twin_does),
        cmocka_unit_test(a_target_far_from_the_first_origin_keeps_its_precision),
        cmocka_unit_test(a_target_that_was_left_alone_takes_its_new_value_from_a_reload),
        cmocka_unit_test(a_flat_effect_stays_in_its_plane),
        cmocka_unit_test(viewers_and_sleepers_are_shifted),
        cmocka_unit_test(a_rollback_past_a_shift_takes_the_viewer_back),
        cmocka_unit_test(a_snapshot_holds_the_origin),
        cmocka_unit_test(a_shift_that_is_not_finite_or_too_far_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
