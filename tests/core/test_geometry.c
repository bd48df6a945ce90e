// The game's geometry: its mesh, its particles and its height fields.
#include "rig.h"

#include "core/base/maths.h"

#define ON_MESH "'shape':{'type':'mesh','file':'builtin:cube'},"
#define HITS_SCENE(more) "{'type':'collide','shape':'scene'," more "}"

// A unit square in XZ that faces up, with a corner at (x, y, 0).
static bool set_square(scene *stage, float x, float y, bool teleport)
{
    static const uint16_t indices[] = {0, 2, 1, 1, 2, 3};
    const fleck_vec3 corners[] = {{x, y, 0}, {x + 1, y, 0}, {x, y, 1}, {x + 1, y, 1}};
    const fleck_mesh_pose pose = {.size = sizeof pose,
                                  .positions = corners,
                                  .vertex_count = 4,
                                  .indices = indices,
                                  .index_count = 6,
                                  .short_indices = true,
                                  .teleport = teleport};
    return fleck_instance_set_mesh(stage->world, stage->instance, &pose, NULL);
}

static void look_from_above(scene *stage, float x)
{
    fleck_camera camera = fleck_camera_defaults(800, 800);
    fleck_camera_look_at(&camera, fleck_xyz(x, 20, 0), fleck_xyz(x, 0, 0), fleck_xyz(0, 0, -1));
    fleck_camera_orthographic(&camera, 20, 0, 100);
    assert_true(fleck_world_set_viewer(stage->world, 0, &camera));
}

static bool is_asleep(const scene *stage)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    assert_true(fleck_instance_measure(stage->world, stage->instance, &stats));
    return stats.asleep;
}

TEST(births_cover_the_games_mesh_by_area_length_or_vertex)
{
    // Two right triangles, the second with legs twice as long.
    const fleck_vec3 corners[] = {{0, 5, 0},  {0, 5, 1},  {1, 5, 0},
                                  {10, 5, 0}, {10, 5, 2}, {12, 5, 0}};
    const fleck_mesh_pose pose = {.size = sizeof pose, .positions = corners, .vertex_count = 6};
    const char *const parts[] = {"surface", "edge", "vertex"};
    const double shares[] = {4.0 / 5, 2.0 / 3, 1.0 / 2};
    for (int i = 0; i < 3; i++) {
        scene stage = scene_of(BURST(8000) "'shape':{'type':'mesh','file':'builtin:cube','from':'%"
                                           "s'},'start':{'speed':2}",
                               parts[i]);
        assert_true(fleck_instance_set_mesh(stage.world, stage.instance, &pose, NULL));
        assert_int_equal(run(&stage, 0.5, 2), 8000);
        assert_share(stage, p->position.x > 5, shares[i], 0.02);
        assert_share(stage, fabsf(p->position.y - 6) < 1e-5F, 1, 0);
        scene_end(&stage);
    }
}

TEST(the_games_normals_and_stride_are_followed_in_a_y_down_world_too)
{
    const fleck_mesh_vertex vertices[] = {{{0, 7, 0}, {0, -1, 0}, {0, 0}},
                                          {{0, 7, 1}, {0, -1, 0}, {0, 0}},
                                          {{1, 7, 0}, {0, -1, 0}, {0, 0}}};
    for (int i = 0; i < 4; i++) {
        fleck_world_definition definition = fleck_world_defaults();
        definition.y_down = i & 1;
        scene stage = scene_in(&definition, effect_of(BURST(1) ON_MESH "'start':{'speed':2}"));
        const fleck_mesh_pose pose = {.size = sizeof pose,
                                      .positions = (const void *)vertices->position,
                                      .normals = i & 2 ? (const void *)vertices->normal : NULL,
                                      .stride = sizeof *vertices,
                                      .vertex_count = 3};
        assert_true(fleck_instance_set_mesh(stage.world, stage.instance, &pose, NULL));
        assert_int_equal(run(&stage, 0.5, 2), 1);
        assert_near(stage.particles[0].position.y, i & 2 ? 6 : 8, 1e-5);
        scene_end(&stage);
    }
}

// With all of its velocity inherited, a particle stays on a surface that moves steadily. That holds
// only if it is born where the surface was at its instant.
TEST(particles_inherit_the_velocity_of_the_surface_at_any_step)
{
    const double steps[] = {0, 0.007, 0.05};
    for (int i = 0; i < 3; i++) {
        fleck_world_definition definition = fleck_world_defaults();
        definition.fixed_step = steps[i];
        scene stage =
            scene_in(&definition, effect_of(FLOW(300) ON_MESH "'inherit_velocity':1,"
                                                              "'start':{'lifetime':0.4}"));
        for (int frame = 1; frame <= 35; frame++) {
            assert_true(set_square(&stage, 0, 3 * 0.02F * (float)frame, false));
            fleck_world_step(stage.world, 0.02);
        }
        assert_true(look(&stage, 0) > 100);
        assert_share(stage, fabsf(p->velocity.y - 3) < 1e-3F, 1, 0);
        assert_share(stage, fabsf(p->position.y - 2.1F) < 1e-3F, 1, 0);
        scene_end(&stage);
    }
}

TEST(a_surface_that_turns_with_its_instance_flings_particles)
{
    scene stage = scene_of(FLOW(3000) ON_MESH "'inherit_velocity':0.5,'start':{'lifetime':0.005}");
    assert_true(set_square(&stage, 4, 0, false));
    fleck_world_step(stage.world, 0.01);
    fleck_transform turned = fleck_at(0, 0, 0);
    turned.rotation = fleck_turn(fleck_xyz(0, 0, 1), 0.02F * 57.29578F);
    fleck_instance_move(stage.world, stage.instance, turned);
    assert_true(run(&stage, 0.01, 100) > 10);
    // At 2 radians a second the surface goes 2x, and half of that is inherited.
    assert_share(stage, fabsf(p->velocity.y - p->position.x) < 0.01F, 1, 0);
    scene_end(&stage);
}

TEST(a_mesh_that_jumps_rests_or_is_taken_away_gives_no_velocity)
{
    scene stage = scene_of(FLOW(300) ON_MESH "'inherit_velocity':1,'start':{'lifetime':0.09}");
    assert_true(set_square(&stage, 0, 0, false));
    run(&stage, 0.1, 10);
    assert_true(set_square(&stage, 0, 50, true));
    assert_true(run(&stage, 0.1, 10) > 20);
    assert_share(stage, p->position.y == 50 && p->velocity.y == 0, 1, 0);

    assert_true(set_square(&stage, 0, 60, false));
    assert_true(run(&stage, 0.2, 10) > 20);
    assert_share(stage, p->position.y == 60 && p->velocity.y == 0, 1, 0);

    assert_true(fleck_instance_set_mesh(stage.world, stage.instance, NULL, NULL));
    assert_true(run(&stage, 0.1, 10) > 20);
    assert_share(stage, fabsf(p->position.y) <= 1, 1, 0);
    scene_end(&stage);
}

TEST(a_prewarm_and_a_reload_use_the_games_mesh)
{
    scene stage = scene_of(FLOW(100) ON_MESH "'prewarm':2");
    fleck_effect *edges = effect_of(
        FLOW(200) "'shape':{'type':'mesh','file':'builtin:cube','from':'edge'},'prewarm':2");
    assert_true(set_square(&stage, 0, 9, false));
    assert_near(run(&stage, 0.01, 100), 100, 1);
    assert_share(stage, p->position.y == 9, 1, 0);

    assert_true(fleck_world_replace_effect(stage.world, stage.effect, edges, NULL));
    assert_near(look(&stage, 0), 200, 1);
    assert_share(stage, p->position.y == 9, 1, 0);
    assert_share(stage, p->position.x == 0, 1 / (4 + 2 * sqrt(2)), 0.08);
    fleck_effect_release(edges);
    scene_end(&stage);
}

TEST(an_instance_wakes_where_its_mesh_is_seen)
{
    scene stage = scene_of(FLOW(100) ON_MESH "'prewarm':2");
    look_from_above(&stage, 500);
    run(&stage, 3, 30);
    assert_true(is_asleep(&stage));

    assert_true(set_square(&stage, 500, 0, false));
    assert_near(run(&stage, 0.1, 30), 100, 2);
    assert_share(stage, p->position.x >= 500, 1, 0);

    look_from_above(&stage, 5000);
    run(&stage, 3, 30);
    assert_true(is_asleep(&stage));
    look_from_above(&stage, 500);
    assert_near(run(&stage, 0.1, 30), 100, 2);
    assert_share(stage, p->position.x >= 500, 1, 0);
    scene_end(&stage);
}

typedef struct spark {
    fleck_vec3 position, velocity;
    float lifetime, width;
    fleck_color color;
} spark;

static fleck_birth_arrays arrays_of(const spark *sparks)
{
    return (fleck_birth_arrays){.size = sizeof(fleck_birth_arrays),
                                .positions = &sparks->position,
                                .velocities = &sparks->velocity,
                                .lifetimes = &sparks->lifetime,
                                .widths = &sparks->width,
                                .colors = &sparks->color,
                                .stride = sizeof *sparks};
}

TEST(many_given_particles_are_those_of_one_call_each)
{
    enum { COUNT = 700 };
    static spark sparks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const float n = (float)i;
        sparks[i] = (spark){{n, 1, -n}, {2, n, 3}, (float)(i % 7), 1 + n, {n / COUNT, 0, 1, 1}};
    }
    const fleck_birth_arrays arrays = arrays_of(sparks);

    for (int local = 0; local < 2; local++) {
        scene stages[2];
        for (int i = 0; i < 2; i++) {
            stages[i] = scene_of("'space':'%s'", local ? "local" : "world");
            fleck_instance_teleport(stages[i].world, stages[i].instance, fleck_at(5, 6, 7));
        }
        assert_int_equal(
            fleck_instance_emit_many(stages[0].world, stages[0].instance, 0, COUNT, &arrays), 600);
        for (const spark *s = sparks; s < sparks + COUNT; s++)
            fleck_instance_emit(stages[1].world, stages[1].instance, 0, 1,
                                &(fleck_birth){sizeof(fleck_birth), 31, s->position, s->velocity,
                                               s->lifetime, s->width, s->color});
        assert_true(fleck_world_hash(stages[0].world) == fleck_world_hash(stages[1].world));

        assert_int_equal(run(&stages[0], 0.5, 2), 600);
        assert_vector(stages[0].particles[599].position, 700, 350.5, -697.5, 1e-3);
        assert_near(stages[0].particles[599].size.x, 700, 0);
        scene_end(&stages[0]);
        scene_end(&stages[1]);
    }
}

TEST(packed_arrays_replace_only_what_they_give_and_stop_at_the_capacity)
{
    fleck_vec3 positions[400];
    for (int i = 0; i < 400; i++)
        positions[i] = fleck_xyz((float)i, 0, 0);
    const fleck_birth_arrays arrays = {.size = sizeof arrays, .positions = positions};
    scene stage = scene_of("'capacity':300,'start':{'velocity':[0,2,0]}");
    assert_int_equal(fleck_instance_emit_many(stage.world, stage.instance, 0, 400, &arrays), 300);
    assert_int_equal(world_stats(stage.world).dropped, 100);
    assert_int_equal(run(&stage, 0.5, 2), 300);
    assert_share(stage, p->position.x == (float)p->id && p->position.y == 1, 1, 0);
    scene_end(&stage);
}

TEST(given_particles_far_from_a_sleeper_are_there_when_a_viewer_comes)
{
    const fleck_vec3 position = {500, 0, 0};
    const fleck_birth_arrays arrays = {.size = sizeof arrays, .positions = &position};
    scene stage = scene_of("'start':{'lifetime':10}");
    look_from_above(&stage, 5000);
    assert_int_equal(fleck_instance_emit_many(stage.world, stage.instance, 0, 1, &arrays), 1);
    run(&stage, 1, 30);
    assert_true(is_asleep(&stage));

    look_from_above(&stage, 500);
    assert_int_equal(run(&stage, 0.1, 30), 1);
    assert_false(is_asleep(&stage));
    assert_near(stage.particles[0].age, 1.1, 1e-4);
    scene_end(&stage);
}

static void throw_one(scene *stage, fleck_vec3 position, fleck_vec3 velocity)
{
    const fleck_birth_arrays arrays = {
        .size = sizeof arrays, .positions = &position, .velocities = &velocity};
    assert_int_equal(fleck_instance_emit_many(stage->world, stage->instance, 0, 1, &arrays), 1);
}

TEST(a_slope_of_a_height_field_reflects_and_names_its_surface)
{
    // It rises by 2 over a column of 2, so a fall leaves along -X.
    const float heights[] = {0, 1, 2, 0, 1, 2};
    for (int local = 0; local < 2; local++) {
        scene stage = scene_of("'space':'%s','start':{'lifetime':5},'events':{'collision':true},"
                               "'modules':[" HITS_SCENE("'bounce':1") "]",
                               local ? "local" : "world");
        fleck_transform turned = fleck_at(3, 1, 0);
        turned.rotation = fleck_turn(fleck_xyz(1, 1, 0), 40);
        fleck_instance_teleport(stage.world, stage.instance, turned);
        const fleck_height_field field = {.size = sizeof field,
                                          .heights = heights,
                                          .columns = 3,
                                          .rows = 2,
                                          .position = {10, 1, 0},
                                          .column_step = {2, 0, 0},
                                          .up = {0, 2, 0},
                                          .surface = 77};
        assert_true(fleck_world_set_height_field(stage.world, 3, &field, NULL));
        throw_one(&stage, fleck_xyz(13, 5.1F, 0.5F), fleck_xyz(0, -2, 0));
        throw_one(&stage, fleck_xyz(13, 5.1F, 1.5F), fleck_xyz(0, -2, 0));
        run(&stage, 1.05, 0.5);

        const fleck_event *event = fleck_world_event(stage.world, 0);
        assert_non_null(event);
        assert_null(fleck_world_event(stage.world, 1));
        assert_int_equal(event->surface, 77);
        assert_vector(event->normal, -sqrt(0.5), sqrt(0.5), 0, 1e-5);
        assert_vector(stage.particles[0].position, 12, 4, 0.5, 1e-3);
        assert_vector(stage.particles[1].position, 13, 3, 1.5, 1e-3);
        scene_end(&stage);
    }
}

TEST(a_fast_particle_meets_one_peak_among_many_cells)
{
    static float heights[64 * 64];
    heights[40 * 64 + 20] = 4;
    const fleck_height_field field = {
        .size = sizeof field, .heights = heights, .columns = 64, .rows = 64};
    scene stage = scene_of("'modules':[" HITS_SCENE("'bounce':0,'friction':1") "]");
    assert_true(fleck_world_set_height_field(stage.world, 0, &field, NULL));
    throw_one(&stage, fleck_xyz(-20, 3, 0), fleck_xyz(9000, 0, 9000));
    throw_one(&stage, fleck_xyz(20, 3, 90), fleck_xyz(0, 0, -9000));
    throw_one(&stage, fleck_xyz(-20, 4.1F, 40), fleck_xyz(6000, 0, 0));
    throw_one(&stage, fleck_xyz(-20, -1, 9), fleck_xyz(6000, 0, 0));
    throw_one(&stage, fleck_xyz(5, -3, 5), fleck_xyz(0, 0, 0));
    run(&stage, 1 / 60.0, 60);
    assert_vector(stage.particles[0].position, 19.75, 3, 39.75, 1e-3);
    assert_vector(stage.particles[1].position, 20, 3, 40.25, 1e-3);
    assert_vector(stage.particles[2].position, 80, 4.1, 40, 1e-3);
    assert_vector(stage.particles[3].position, 0, -1, 9, 1e-3);
    assert_vector(stage.particles[4].position, 5, 0, 5, 1e-3);
    scene_end(&stage);
}

TEST(a_height_field_stands_upright_and_keeps_its_place_when_the_origin_moves)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.z_up = true;
    scene stage = scene_in(&definition, effect_of("'modules':[" HITS_SCENE("'bounce':0") "]"));
    const float heights[] = {2, 2};
    const fleck_height_field field = {
        .size = sizeof field, .heights = heights, .columns = 2, .rows = 1};
    assert_true(fleck_world_set_height_field(stage.world, 0, &field, NULL));
    throw_one(&stage, fleck_xyz(0.5F, 0, 3), fleck_xyz(0, 0, -9));
    unsigned char bytes[4096];
    const size_t size = fleck_world_save(stage.world, FLECK_SNAPSHOT_FILE, bytes, sizeof bytes);

    assert_true(fleck_world_shift_origin(stage.world, fleck_xyz(10, 0, 1)));
    run(&stage, 0.5, 60);
    assert_vector(stage.particles[0].position, -9.5, 0, 1, 1e-3);
    assert_true(fleck_world_restore(stage.world, bytes, size, NULL, 0, NULL));
    run(&stage, 0.5, 60);
    assert_vector(stage.particles[0].position, 0.5, 0, 2, 1e-3);
    scene_end(&stage);
}

// Ridges and creases in a bowl.
static float rough_height(int column, int row)
{
    return (float)(abs(column - 8) + abs(row - 8)) +
           2 * fleck_sample((uint32_t)(row * 17 + column), 0);
}

static void set_rough_ground(scene *stage, bool one_sided)
{
    float heights[17 * 17];
    for (int i = 0; i < 17 * 17; i++)
        heights[i] = rough_height(i % 17, i / 17);
    const fleck_height_field field = {.size = sizeof field,
                                      .heights = heights,
                                      .columns = 17,
                                      .rows = 17,
                                      .position = {-8, -12, -8},
                                      .one_sided = one_sided};
    assert_true(fleck_world_set_height_field(stage->world, 0, &field, NULL));
}

static bool is_above_rough_ground(fleck_vec3 position)
{
    const float x = position.x + 8, z = position.z + 8;
    const int c = (int)x, r = (int)z;
    const float u = x - (float)c, v = z - (float)r;
    const float middle = u >= v ? rough_height(c + 1, r) : rough_height(c, r + 1);
    return position.y + 12 + 1e-3F >= (1 - fmaxf(u, v)) * rough_height(c, r) +
                                          fabsf(u - v) * middle +
                                          fminf(u, v) * rough_height(c + 1, r + 1);
}

TEST(nothing_falls_through_rough_ground)
{
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        scene stage =
            scene_of(BURST(300) "'shape':{'type':'box','size':[6,1,6]},'start':{'lifetime'"
                                ":9},'modules':[" GRAVITY
                                "," HITS_SCENE("'bounce':0.2,'friction':0.02") "]");
        set_rough_ground(&stage, one_sided);
        for (int i = 0; i < 10; i++) {
            assert_int_equal(run(&stage, 0.5, 60), 300);
            assert_share(stage, is_above_rough_ground(p->position), 1, 0);
        }
        assert_share(stage, p->position.y < -4, 1, 0);
        scene_end(&stage);
    }
}

TEST(a_roof_stops_balls_from_above_and_leaves_those_below_alone)
{
    const float heights[] = {3, 3};
    const fleck_height_field roof = {
        .size = sizeof roof, .heights = heights, .columns = 2, .rows = 1, .one_sided = true};
    scene stage = scene_of("'start':{'lifetime':5,'size':0.5},'modules':[" HITS_SCENE(
        "'bounce':0,'radius_scale':1") "]");
    assert_true(fleck_world_set_height_field(stage.world, 0, &roof, NULL));
    throw_one(&stage, fleck_xyz(0.5F, 5, 900), fleck_xyz(0, -4, 0));
    throw_one(&stage, fleck_xyz(0.5F, 1, 0), fleck_xyz(0, -4, 0));
    run(&stage, 1, 60);
    assert_near(stage.particles[0].position.y, 3.25, 1e-2);
    assert_near(stage.particles[1].position.y, -3, 1e-3);

    assert_true(fleck_world_set_height_field(stage.world, 0, NULL, NULL));
    throw_one(&stage, fleck_xyz(0.5F, 5, 0), fleck_xyz(0, -4, 0));
    run(&stage, 1, 60);
    assert_near(stage.particles[2].position.y, 1, 1e-3);
    scene_end(&stage);
}

TEST(an_instance_that_wakes_has_collided_with_the_height_field)
{
    scene stage = scene_of(FLOW(50) "'start':{'lifetime':3},'modules':[" GRAVITY
                                    "," HITS_SCENE("'bounce':0,'friction':1") "]");
    set_rough_ground(&stage, false);
    look_from_above(&stage, 5000);
    run(&stage, 10, 10);
    assert_true(is_asleep(&stage));
    look_from_above(&stage, 0);
    assert_near(run(&stage, 0.1, 10), 150, 2);
    assert_share(stage, is_above_rough_ground(p->position), 1, 0);
    scene_end(&stage);
}

static uint64_t play_all_geometry(fleck_simd simd, int threads)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.simd = simd;
    definition.threads = threads;
    scene stage = scene_in(
        &definition,
        effect_of(FLOW(900) ON_MESH "'inherit_velocity':0.7,'start':{'speed':2},'modules':[" GRAVITY
                                    "," HITS_SCENE("'radius_scale':0.2") "]"));
    set_rough_ground(&stage, false);
    uint64_t hash = 0;
    for (int frame = 0; frame < 20; frame++) {
        const float n = (float)frame;
        assert_true(set_square(&stage, n * n / 100, -7 - n / 9, false));
        fleck_instance_move(stage.world, stage.instance, fleck_at(0, 0, n / 20));
        throw_one(&stage, fleck_xyz(n / 5, -3, 1), fleck_xyz(n, -30, 2));
        fleck_world_step(stage.world, 0.05);
        hash = hash_list(hash ^ fleck_world_hash(stage.world), draw(&stage));
    }
    scene_end(&stage);
    return hash;
}

TEST(every_instruction_set_gives_the_same_bits)
{
    const uint64_t scalar = play_all_geometry(FLECK_SIMD_SCALAR, 1);
    for (int simd = FLECK_SIMD_SCALAR; fleck_simd_name((fleck_simd)simd); simd++)
        if (fleck_simd_available((fleck_simd)simd))
            assert_true(play_all_geometry((fleck_simd)simd, 2) == scalar);
}

static void assert_pose_refused(scene *stage, const fleck_mesh_pose *pose, const char *cause)
{
    fleck_error error;
    assert_false(fleck_instance_set_mesh(stage->world, stage->instance, pose, &error));
    assert_non_null(strstr(error.message, cause));
}

static void assert_field_refused(scene *stage, int slot, const fleck_height_field *field,
                                 const char *cause)
{
    fleck_error error;
    assert_false(fleck_world_set_height_field(stage->world, slot, field, &error));
    assert_non_null(strstr(error.message, cause));
}

static void offer_bad_geometry(scene *stage, float bad)
{
    fleck_vec3 corners[4] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, bad}}, sound[4] = {{0, 0, 0}};
    uint32_t indices[] = {0, 1, 2, 1, 2, 3};
    fleck_mesh_pose pose = {sizeof pose, corners, NULL, 0, indices, 4, 6, false, false};
    assert_pose_refused(stage, &pose, "vertex 3");
    pose.normals = corners;
    pose.positions = sound;
    assert_pose_refused(stage, &pose, "vertex 3");
    pose.normals = NULL;
    indices[4] = 4;
    assert_pose_refused(stage, &pose, "index 4");
    pose.index_count = 4;
    assert_pose_refused(stage, &pose, "whole triangles");

    for (size_t part = 0; part < sizeof(spark) / sizeof(float); part++) {
        spark sparks[3] = {{.lifetime = 1}};
        memcpy((char *)&sparks[2] + part * sizeof bad, &bad, sizeof bad);
        const fleck_birth_arrays arrays = arrays_of(sparks);
        assert_int_equal(fleck_instance_emit_many(stage->world, stage->instance, 0, 3, &arrays), 0);
    }
    const fleck_birth_arrays packed = {.size = sizeof packed, .positions = corners};
    assert_int_equal(fleck_instance_emit_many(stage->world, stage->instance, 0, 4, &packed), 0);

    const float heights[] = {0, 0, 0, bad};
    fleck_height_field field = {.size = sizeof field, .heights = heights, .columns = 2, .rows = 2};
    assert_field_refused(stage, 0, &field, "column 1 of row 1");
    field.rows = 1;
    assert_field_refused(stage, FLECK_MAX_HEIGHT_FIELDS, &field, "slot");
    field.up.x = 1;
    assert_field_refused(stage, 0, &field, "one plane");
    field.up.y = bad;
    assert_field_refused(stage, 0, &field, "not finite");
    field.columns = 1;
    assert_field_refused(stage, 0, &field, "2 columns");
}

TEST(bad_geometry_is_refused_and_the_world_goes_on_as_it_would_have)
{
    uint64_t hashes[2];
    for (int offered = 0; offered < 2; offered++) {
        scene stage =
            scene_of(FLOW(90) ON_MESH "'modules':[" GRAVITY "," HITS_SCENE("'bounce':0.5") "]");
        set_rough_ground(&stage, false);
        assert_true(set_square(&stage, 0, -9, false));
        run(&stage, 0.2, 60);
        if (offered) {
            offer_bad_geometry(&stage, NAN);
            offer_bad_geometry(&stage, -INFINITY);
        }
        run(&stage, 0.8, 60);
        hashes[offered] = fleck_world_hash(stage.world);
        scene_end(&stage);
    }
    assert_true(hashes[0] == hashes[1]);

    scene plain = scene_of(FLOW(1));
    assert_false(set_square(&plain, 0, 0, false));
    scene_end(&plain);
}

TEST(posing_allocates_once_and_all_is_freed)
{
    ledger book;
    fleck_world_definition definition = fleck_world_defaults();
    definition.allocator = ledger_allocator(&book);
    scene stage = scene_in(&definition, effect_of(FLOW(90) ON_MESH "'capacity':100"));
    book.allowed = book.made;
    assert_false(set_square(&stage, 0, 0, false));
    book.allowed = INT32_MAX;

    long made = 0;
    for (int frame = 0; frame < 9; frame++) {
        assert_true(set_square(&stage, (float)frame, 0, false));
        set_rough_ground(&stage, false);
        fleck_world_step(stage.world, 0.1);
        made = frame ? made : book.made;
    }
    assert_int_equal(book.made, made);
    scene_end(&stage);
    assert_int_equal(book.live, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(births_cover_the_games_mesh_by_area_length_or_vertex),
        cmocka_unit_test(the_games_normals_and_stride_are_followed_in_a_y_down_world_too),
        cmocka_unit_test(particles_inherit_the_velocity_of_the_surface_at_any_step),
        cmocka_unit_test(a_surface_that_turns_with_its_instance_flings_particles),
        cmocka_unit_test(a_mesh_that_jumps_rests_or_is_taken_away_gives_no_velocity),
        cmocka_unit_test(a_prewarm_and_a_reload_use_the_games_mesh),
        cmocka_unit_test(an_instance_wakes_where_its_mesh_is_seen),
        cmocka_unit_test(many_given_particles_are_those_of_one_call_each),
        cmocka_unit_test(packed_arrays_replace_only_what_they_give_and_stop_at_the_capacity),
        cmocka_unit_test(given_particles_far_from_a_sleeper_are_there_when_a_viewer_comes),
        cmocka_unit_test(a_slope_of_a_height_field_reflects_and_names_its_surface),
        cmocka_unit_test(a_fast_particle_meets_one_peak_among_many_cells),
        cmocka_unit_test(a_height_field_stands_upright_and_keeps_its_place_when_the_origin_moves),
        cmocka_unit_test(nothing_falls_through_rough_ground),
        cmocka_unit_test(a_roof_stops_balls_from_above_and_leaves_those_below_alone),
        cmocka_unit_test(an_instance_that_wakes_has_collided_with_the_height_field),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(bad_geometry_is_refused_and_the_world_goes_on_as_it_would_have),
        cmocka_unit_test(posing_allocates_once_and_all_is_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
