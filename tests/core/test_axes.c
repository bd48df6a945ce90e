// Worlds that are Z-up or left-handed, and cameras of every convention.
#include "rig.h"

#include "axes.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define FOR_AXES(axes) for (const game_axes *axes = ALL_AXES; axes < ALL_AXES + AXES_COUNT; axes++)

static void assert_same_vector(fleck_vec3 actual, fleck_vec3 expected, double tolerance)
{
    assert_vector(actual, expected.x, expected.y, expected.z, tolerance);
}

static scene scene_with(const game_axes *axes, fleck_effect *effect)
{
    const fleck_world_definition definition = world_with(axes);
    return scene_in(&definition, effect);
}

TEST(gravity_pulls_against_the_worlds_up)
{
    FOR_AXES(axes)
    {
        scene stage = scene_with(
            axes, effect_of(BURST(1) "'start':{'lifetime':9,'speed':0,'velocity':[1,8,2]},"
                                     "'modules':[" GRAVITY "]"));
        assert_int_equal(run(&stage, 1, 60), 1);
        assert_same_vector(stage.particles[0].position, vector_in(axes, 1, 3, 2), 1e-4);
        assert_same_vector(fleck_world_upright(stage.world, fleck_xyz(1, 3, 2)),
                           vector_in(axes, 1, 3, 2), 0);
        scene_end(&stage);
    }
}

// Every module that has an axis, a side or a hand. The second emitter holds the children.
static const char *const MODULES[] = {
    "{'type':'noise','octaves':2,'scroll':0.5}",
    "{'type':'noise','quality':1,'space':'world'}",
    "{'type':'orbit','speed':90,'position':[0.2,0.3,0.4]}",
    "{'type':'spiral','speed':90,'radius':1}",
    "{'type':'vortex','strength':3,'space':'world','position':[1,2,3]}",
    "{'type':'radial','acceleration':1,'tangential':2,'about':'birth'}",
    "{'type':'steer','speed':90},{'type':'heading','speed':1,'angle':30}",
    "{'type':'attract','strength':4,'space':'world','position':{'parameter':'goal'}}",
    "{'type':'wrap','size':[1,0.7,1.3]}",
    "{'type':'kill','space':'world','outside':{'min':[-9,1,-9],'max':[9,9,3.5]}}",
    "{'type':'world_forces'}",
    "{'type':'collide','shape':'scene'}",
    ("{'type':'collide','normal':[1,3,1],'position':[0,-0.5,0]},"
     "{'type':'spawn','emitter':'child','on':'collision'}"),
};

// A turning, growing instance on its way through wind, over a box.
static scene play_journey(const game_axes *axes, int dimensions, const char *space,
                          const char *modules)
{
    scene stage = scene_with(
        axes, effect_of("{'dimensions':%d,'parameters':{'goal':[0,0,0]},'emitters':[{" FLOW(
                            40) "'space':'%s','shape':{'type':'sphere','radius':0.3},"
                                "'start':{'lifetime':9,'speed':1,'align':true},'modules':[" GRAVITY
                                ",%s]},{'name':'child','emission':{'rate':0},'shape':{'type':"
                                "'cone'},'start':{'lifetime':9,'speed':1}}]}",
                        dimensions, space, modules));
    fleck_instance_set_vector(stage.world, stage.instance, "goal", vector_in(axes, 3, 4, 5));

    fleck_force wind = fleck_force_defaults(FLECK_FORCE_WIND);
    wind.direction = vector_in(axes, 1, 2, 3);
    fleck_world_set_force(stage.world, 0, &wind);
    fleck_collider box = fleck_collider_defaults(FLECK_COLLIDER_BOX);
    box.position = vector_in(axes, 1, 0, 3);
    box.full_size = sizes_in(axes, fleck_xyz(9, 2, 5));
    fleck_world_set_collider(stage.world, 0, &box);

    const float tilt = dimensions == 3 ? 1 : 0;
    for (int frame = 0; frame < 40; frame++) {
        const float time = (float)frame / 60;
        const fleck_transform place = {{1 + time, 2, 3},
                                       fleck_turn(fleck_xyz(tilt, tilt, 1), 40 * time),
                                       {1, 1 + time / 2, 1.2F}};
        (frame ? fleck_instance_move : fleck_instance_teleport)(stage.world, stage.instance,
                                                                transform_in(axes, place));
        run(&stage, 1.0 / 60, 60);
    }
    return stage;
}

static void compare_journeys(int dimensions, const char *space, const char *modules)
{
    scene usual = play_journey(ALL_AXES, dimensions, space, modules);
    assert_true(usual.count > 5);
    if (strstr(modules, "spawn"))
        assert_true(look(&usual, 1) > 2);

    for (const game_axes *axes = ALL_AXES + 1; axes < ALL_AXES + AXES_COUNT; axes++) {
        scene other = play_journey(axes, dimensions, space, modules);
        for (int emitter = 0; emitter < 2; emitter++) {
            assert_int_equal(look(&other, emitter), look(&usual, emitter));
            for (int i = 0; i < usual.count; i++) {
                const fleck_vec3 at = usual.particles[i].position;
                assert_same_vector(other.particles[i].position, vector_in(axes, at.x, at.y, at.z),
                                   2e-3);
                assert_near(other.particles[i].rotation, usual.particles[i].rotation, 0.1);
            }
        }
        scene_end(&other);
    }
    scene_end(&usual);
}

TEST(every_module_moves_alike_in_every_world)
{
    for (int i = 0; i < FLECK_COUNT_OF(MODULES); i++) {
        for (int dimensions = 2; dimensions <= 3; dimensions++) {
            compare_journeys(dimensions, "world", MODULES[i]);
            compare_journeys(dimensions, "local", MODULES[i]);
        }
    }
}

TEST(a_flat_flock_finds_its_neighbours_in_a_z_up_world)
{
    scene stage = scene_with(
        &ALL_AXES[2],
        effect_of("{'dimensions':2,'emitters':[{" BURST(
            2) "'shape':{'type':'points','points':[[0,0.3,0],[0,0.7,0]],'spacing':'even'},"
               "'start':{'lifetime':9,'speed':0},'modules':[{'type':'flock','separation':0}]}]}"));
    run(&stage, 0.5, 60);
    const double gap = fabsf(stage.particles[0].position.z - stage.particles[1].position.z);
    assert_true(gap > 0.2 && gap < 0.36);
    scene_end(&stage);
}

TEST(an_effect_stands_on_a_surface)
{
    static const fleck_vec3 normals[] = {{0, 1, 0},     {0, -1, 0},         {0, 0, 1},
                                         {0, 0, -2},    {3, -4, 12},        {1e-5F, -1, 0},
                                         {1e30F, 0, 0}, {0, 1e-30F, 1e-30F}};
    FOR_AXES(axes)
    {
        for (int i = 0; i < FLECK_COUNT_OF(normals); i++) {
            scene stage = scene_with(
                axes, effect_of(BURST(1) "'start':{'lifetime':9,'speed':0,'velocity':[0,1,0]}"));
            const fleck_vec3 n = normals[i];
            fleck_instance_teleport(stage.world, stage.instance,
                                    fleck_on_surface(stage.world, fleck_xyz(1, 2, 3), n));
            run(&stage, 1, 1);
            const double length = sqrt((double)n.x * n.x + (double)n.y * n.y + (double)n.z * n.z);
            assert_vector(stage.particles[0].position, 1 + n.x / length, 2 + n.y / length,
                          3 + n.z / length, 2e-6);
            scene_end(&stage);
        }
    }
}

TEST(a_normal_that_is_none_leaves_an_effect_upright)
{
    fleck_world *world = fleck_world_create(NULL, NULL);
    const fleck_vec3 normals[] = {{0, 0, 0}, {NAN, 1, 0}, {INFINITY, 0, 0}};
    for (int i = 0; i < FLECK_COUNT_OF(normals); i++)
        assert_near(fleck_on_surface(world, fleck_xyz(1, 2, 3), normals[i]).rotation.w, 1, 0);
    fleck_world_destroy(world);
}

TEST(screen_coordinates_go_with_no_other_axes)
{
    fleck_error error;
    fleck_world_definition definition = world_with(&ALL_AXES[2]);
    definition.y_down = true;
    assert_null(fleck_world_create(&definition, &error));
    assert_non_null(strstr(error.message, "z_up"));
}

TEST(a_snapshot_opens_only_in_its_own_axes)
{
    FOR_AXES(saved)
    {
        scene stage = scene_with(saved, effect_of(FLOW(10) "'name':'a'"));
        run(&stage, 0.5, 60);
        char bytes[4096];
        const size_t size = fleck_world_save(stage.world, FLECK_SNAPSHOT_FILE, bytes, sizeof bytes);
        FOR_AXES(axes)
        {
            scene other = scene_with(axes, fleck_effect_retain(stage.effect));
            assert_int_equal(fleck_world_restore(other.world, bytes, size, NULL, 0, NULL),
                             axes == saved);
            scene_end(&other);
        }
        scene_end(&stage);
    }
}

// The bits of `kind` are the camera's three conventions.
static fleck_camera camera_of_kind(int kind)
{
    fleck_camera camera = fleck_camera_defaults(100, 100);
    camera.left_handed = kind & 1;
    camera.depth_zero_to_one = kind & 2;
    camera.reversed_depth = kind & 4;
    return camera;
}

static double depth_at(const fleck_camera *camera, double distance)
{
    const float *m = camera->projection;
    const double z = camera->left_handed ? distance : -distance;
    return (m[10] * z + m[14]) / (m[11] * z + m[15]);
}

TEST(the_planes_are_at_the_ends_of_the_depth_range)
{
    for (int kind = 0; kind < 8; kind++) {
        fleck_camera camera = camera_of_kind(kind);
        const double low = camera.depth_zero_to_one ? 0 : -1;
        const double nearest = camera.reversed_depth ? 1 : low, farthest = low + 1 - nearest;

        fleck_camera_perspective(&camera, 60, 2, 50);
        assert_near(depth_at(&camera, 2), nearest, 1e-6);
        assert_near(depth_at(&camera, 50), farthest, 1e-6);
        fleck_camera_perspective(&camera, 60, 2, INFINITY);
        assert_near(depth_at(&camera, 2), nearest, 1e-6);
        assert_near(depth_at(&camera, 1e12), farthest, 1e-6);
        fleck_camera_orthographic(&camera, 10, 2, 50);
        assert_near(depth_at(&camera, 2), nearest, 1e-6);
        assert_near(depth_at(&camera, 50), farthest, 1e-6);
    }
}

TEST(a_camera_of_the_first_release_has_no_conventions)
{
    fleck_camera old = camera_of_kind(7), usual = camera_of_kind(0);
    old.size = offsetof(fleck_camera, left_handed);
    fleck_camera_perspective(&old, 60, 1, 9);
    fleck_camera_perspective(&usual, 60, 1, 9);
    assert_memory_equal(old.projection, usual.projection, sizeof old.projection);
}

// Specks straight ahead, about planes at 2 and 50. With a viewer, those out of sight sleep too.
static void check_culling(fleck_camera camera, float far_depth, bool as_viewer)
{
    static const float distances[] = {-5, 1.6F, 2.4F, 20, 49, 51, 1e5F};
    const game_axes *axes = &ALL_AXES[camera.left_handed ? 3 : 2];
    scene stage = scene_with(axes, effect_of(BURST(1) "'start':{'speed':0,'size':0.01}"));
    fleck_instance_kill(stage.world, stage.instance);
    fleck_camera_look_at(&camera, vector_in(axes, 0, 0, 0), vector_in(axes, 0, 0, -1), axes->up);
    if (as_viewer)
        assert_true(fleck_world_set_viewer(stage.world, 0, &camera));

    for (int i = 0; i < FLECK_COUNT_OF(distances); i++)
        fleck_play(stage.world, stage.effect, transform_in(axes, fleck_at(0, 0, -distances[i])));
    fleck_world_step(stage.world, 0.1);

    // From the back to the front.
    const fleck_draw_list *list = fleck_view_draw(stage.view, stage.world, &camera);
    const size_t seen = far_depth == INFINITY ? 5 : 3;
    assert_int_equal(list->record_count, seen);
    for (size_t i = 0; i < seen; i++)
        assert_near(fabsf(fleck_list_record(list, i)->position[1]), distances[1 + seen - i], 1e-3);
    assert_int_equal(world_stats(stage.world).particles,
                     as_viewer ? seen : FLECK_COUNT_OF(distances));
    scene_end(&stage);
}

TEST(culling_and_sorting_follow_every_convention)
{
    for (int kind = 0; kind < 16; kind++) {
        fleck_camera camera = camera_of_kind(kind);
        const bool as_viewer = kind & 8;
        fleck_camera_perspective(&camera, 60, 2, 50);
        check_culling(camera, 50, as_viewer);
        fleck_camera_perspective(&camera, 60, 2, INFINITY);
        check_culling(camera, INFINITY, as_viewer);
        fleck_camera_orthographic(&camera, 10, 2, 50);
        check_culling(camera, 50, as_viewer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gravity_pulls_against_the_worlds_up),
        cmocka_unit_test(every_module_moves_alike_in_every_world),
        cmocka_unit_test(a_flat_flock_finds_its_neighbours_in_a_z_up_world),
        cmocka_unit_test(an_effect_stands_on_a_surface),
        cmocka_unit_test(a_normal_that_is_none_leaves_an_effect_upright),
        cmocka_unit_test(screen_coordinates_go_with_no_other_axes),
        cmocka_unit_test(a_snapshot_opens_only_in_its_own_axes),
        cmocka_unit_test(the_planes_are_at_the_ends_of_the_depth_range),
        cmocka_unit_test(a_camera_of_the_first_release_has_no_conventions),
        cmocka_unit_test(culling_and_sorting_follow_every_convention),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
