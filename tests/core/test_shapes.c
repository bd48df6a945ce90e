// Where particles are born: each share is worked out from the geometry.
#include "rig.h"

#include <stdio.h>

// 20,000 particles that stand at their places of birth, with their directions as velocities.
static scene births_of(int dimensions, const char *shape)
{
    scene stage =
        scene_of("{'dimensions':%d,'emitters':[{" BURST(20000) "'start':{'speed':1},'shape':%s}]}",
                 dimensions, shape);
    fleck_instance_seek(stage.world, stage.instance, 0);
    assert_int_equal(look(&stage, 0), 20000);
    assert_share(stage, fabs(length_of(p->velocity) - 1) < 1e-5, 1, 0);
    assert_share(stage, dimensions == 3 || (p->position.z == 0 && p->velocity.z == 0), 1, 0);
    return stage;
}

#define CHECK_SHAPE(dimensions, shape, condition, expected)                    \
    do {                                                                       \
        scene stage = births_of(dimensions, shape);                            \
        assert_share(stage, condition, expected, (expected) == 1 ? 0 : 0.012); \
        scene_end(&stage);                                                     \
    } while (0)

#define REACH length_of(p->position)
#define FROM_AXIS hypotf(p->position.x, p->position.z)

TEST(a_point_sends_particles_evenly_every_way)
{
    CHECK_SHAPE(3, "{'type':'point'}", p->velocity.z > 0.5, 0.25);
    CHECK_SHAPE(2, "{'type':'point'}", p->velocity.x > 0.5, 1 / 3.0);
}

TEST(spheres_are_filled_evenly)
{
    CHECK_SHAPE(3, "{'type':'sphere','radius':3,'inner_radius':1}", REACH < 2, 7 / 26.0);
    CHECK_SHAPE(2, "{'type':'sphere','radius':3,'inner_radius':1}", REACH < 2, 3 / 8.0);
    CHECK_SHAPE(3, "{'type':'hemisphere'}", p->position.y >= 0 && REACH < 1.00001, 1);
    CHECK_SHAPE(3, "{'type':'hemisphere','scale':[1,-2,1]}",
                p->position.y <= 0 && p->velocity.y <= 0, 1);
    CHECK_SHAPE(3, "{'type':'hemisphere','from':'surface'}", p->position.y > 0.5, 0.5);
}

TEST(a_circle_covers_its_arc)
{
    CHECK_SHAPE(3, "{'type':'circle','arc':90}",
                p->position.x >= 0 && p->position.y == 0 && p->position.z <= 0, 1);
    CHECK_SHAPE(2, "{'type':'circle','arc':90}", p->position.x >= 0 && p->position.y >= 0, 1);
    CHECK_SHAPE(3, "{'type':'circle'}", REACH < 0.5, 0.25);
    CHECK_SHAPE(3, "{'type':'circle','distribution':'radius'}", REACH < 0.5, 0.5);
}

TEST(a_sweep_goes_round_with_time)
{
    scene stage = scene_of("{'dimensions':2,'emitters':[{" FLOW(
        8) "'shape':{'type':'circle','from':'surface','spacing':'sweep','sweep':0.5}}]}");
    assert_int_equal(run(&stage, 0.9, 3), 7);
    for (int k = 1; k <= 7; k++)
        assert_vector(stage.particles[k - 1].position, cos(k * M_PI / 8), sin(k * M_PI / 8), 0,
                      1e-5);
    scene_end(&stage);
}

TEST(a_cone_fills_its_base_or_its_frustum)
{
    CHECK_SHAPE(3, "{'type':'cone','radius':2}", REACH < 1, 0.25);
    CHECK_SHAPE(3, "{'type':'cone','radius':2,'arc':135}", p->position.x > 0 && p->position.z < 0,
                2 / 3.0);
    // Radii 1 to 3: the lower half holds (2³ − 1) / (3³ − 1) of the volume, and 3/8 of the side.
    CHECK_SHAPE(3, "{'type':'cone','radius':1,'angle':45,'length':2}", p->position.y < 1, 7 / 26.0);
    CHECK_SHAPE(3, "{'type':'cone','radius':1,'angle':45,'length':2,'from':'surface'}",
                p->position.y < 1, 3 / 8.0);
    CHECK_SHAPE(2, "{'type':'cone','radius':1,'angle':45,'length':2}", p->position.y < 1, 3 / 8.0);
    CHECK_SHAPE(3, "{'type':'cone','radius':1,'angle':0,'length':2}", p->position.y < 0.5, 0.25);
}

TEST(box_edges_go_by_length)
{
    CHECK_SHAPE(3, "{'type':'box','size':[4,2,1],'from':'edge'}", fabsf(p->position.x) < 2,
                4 / 7.0);
    CHECK_SHAPE(2, "{'type':'box','size':[6,2],'from':'surface'}", fabsf(p->position.y) == 1, 0.75);
}

TEST(a_torus_has_more_on_its_outer_side)
{
    // By Pappus: the outer half of the tube has its centroid 4r/3π, or on the skin 2r/π, further
    // out.
    CHECK_SHAPE(3, "{'type':'torus','radius':2,'tube':1}", FROM_AXIS > 2, 0.5 + 1 / (3 * M_PI));
    CHECK_SHAPE(3, "{'type':'torus','radius':2,'tube':1,'from':'surface'}", FROM_AXIS > 2,
                0.5 + 1 / (2 * M_PI));
    CHECK_SHAPE(3, "{'type':'torus','radius':2,'tube':1}",
                hypotf(FROM_AXIS - 2, p->position.y) < 1.0001, 1);
}

TEST(points_are_picked_alike_and_paths_by_length)
{
    CHECK_SHAPE(3, "{'type':'points','points':[[0,0],[1,0],[1,3]]}", p->position.y == 3, 1 / 3.0);
    CHECK_SHAPE(3, "{'type':'points','points':[[0,0],[1,0],[1,3]],'connect':true}",
                p->position.y > 1, 0.5);
}

TEST(a_mesh_gives_its_surface_and_normals)
{
    CHECK_SHAPE(3, "{'type':'mesh','file':'builtin:cube'}",
                p->velocity.y > 0.999 && fabs(p->position.y - 0.5) < 1e-6, 1 / 6.0);
}

TEST(an_image_gives_places_by_alpha)
{
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 85};
    fleck_description *description = fleck_description_create("logo", NULL, NULL);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_description_add_image(description, "logo", &(fleck_image){0, 2, 2, pixels}, NULL);
    fleck_node_set_number(emitter, "emission.bursts[+].count", 20000);
    fleck_node_set_text(emitter, "shape.type", "image");
    fleck_node_set_text(emitter, "shape.file", "logo");
    scene stage = scene_in(NULL, fleck_effect_compile(description, NULL, NULL));
    run(&stage, 0.1, 60);
    assert_share(stage,
                 p->position.x < 0 && p->position.y > 0 && p->color.r == 1 && p->color.g == 0, 0.75,
                 0.012);
    assert_share(stage, p->position.x >= 0 && p->position.y <= 0 && p->color.g == 1, 0.25, 0.012);
    scene_end(&stage);
    fleck_description_destroy(description);
}

TEST(any_shape_may_replace_its_direction)
{
    // Within 60° of -Y, the cosine is uniform from ½ to 1.
    CHECK_SHAPE(3, "{'type':'box','direction':[0,-5,0],'spread':60}", p->velocity.y < -0.75, 0.5);
    CHECK_SHAPE(3, "{'type':'box','direction':[1,1,0],'spread':60}",
                (p->velocity.x + p->velocity.y) / sqrt(2) > 0.4999, 1);
    CHECK_SHAPE(2, "{'type':'box','direction':[1,0],'spread':60}", p->velocity.y > 0.5, 0.25);
}

TEST(a_beam_holds_both_ends_as_they_move)
{
    scene stage = scene_of("{'parameters':{'target':[8,0,0]},'emitters':[{" BURST(
        5) "'space':'local','start':{'lifetime':9},"
           "'shape':{'type':'line','end':{'parameter':'target'},'end_space':'world','spacing':'"
           "even','jitter':0.1}}]}");
    run(&stage, 0.1, 60);
    fleck_instance_set_vector(stage.world, stage.instance, "target", fleck_xyz(0, 12, 0));
    fleck_instance_move(stage.world, stage.instance, fleck_at(0, 4, 0));
    assert_int_equal(run(&stage, 0.1, 60), 5);
    for (int k = 0; k < 5; k++)
        assert_vector(stage.particles[k].position, 0, 4 + 2 * k, 0, k % 4 ? 0.1 : 1e-5);
    scene_end(&stage);
}

TEST(swirl_turns_the_direction_about_an_axis_of_the_shape)
{
    static const char *const shapes[] = {"'rotation':[90,0,0]",
                                         "'swirl_axis':[0,-1,0],'rotation':[-90,0,0]"};
    for (int i = 0; i < FLECK_COUNT_OF(shapes); i++) {
        scene stage = scene_of(BURST(50) "'shape':{'type':'circle','from':'surface','swirl':90,%s},"
                                         "'start':{'speed':1,'lifetime':2}",
                               shapes[i]);
        assert_int_equal(run(&stage, 1, 60), 50);
        for (const fleck_particle *p = stage.particles; p < stage.particles + stage.count; p++) {
            assert_near(length_of(p->position), sqrt(2), 1e-4);
            assert_near(p->position.x * p->velocity.y - p->position.y * p->velocity.x, 1, 1e-4);
        }
        scene_end(&stage);
    }
}

TEST(a_mesh_emits_from_its_vertices_or_its_edges)
{
    scene stage =
        scene_of(BURST(2000) "'shape':{'type':'mesh','file':'builtin:cube','from':'vertex'}");
    run(&stage, 0.1, 60);
    assert_share(stage, fabs(length_of(p->position) - sqrt(0.75)) < 1e-5, 1, 1e-9);
    assert_share(stage, p->position.x > 0 && p->position.y > 0 && p->position.z < 0, 0.125, 0.03);
    scene_end(&stage);

    // The quad's two triangles have four sides of 1 and two diagonals.
    stage = scene_of(BURST(2000) "'shape':{'type':'mesh','file':'builtin:quad','from':'edge'}");
    run(&stage, 0.1, 60);
    assert_share(stage, fmaxf(fabsf(p->position.x), fabsf(p->position.y)) > 0.49999,
                 4 / (4 + 2 * sqrt(2)), 0.04);
    scene_end(&stage);
}

static bool fetch_opaque_image(void *side, fleck_description *description, fleck_asset_kind kind,
                               const char *name, fleck_error *error)
{
    (void)kind;
    const int pixels = *(const int *)side;
    const size_t bytes = (size_t)pixels * pixels * 4;
    uint8_t *white = memset(malloc(bytes), 255, bytes);
    const bool added = fleck_description_add_image(description, name,
                                                   &(fleck_image){0, pixels, pixels, white}, error);
    free(white);
    return added;
}

TEST(a_large_image_shape_loads_and_emitters_share_it)
{
    for (int i = 0; i < 2; i++) {
        int side = i ? 1024 : 3300;
        char text[4096] = "{'emitters':[";
        for (int emitter = 0; emitter < (i ? 11 : 1); emitter++)
            snprintf(text + strlen(text), sizeof text - strlen(text),
                     "%s{" BURST(4000) "'shape':{'type':'image','file':'a.png'}}",
                     emitter ? "," : "");
        snprintf(text + strlen(text), sizeof text - strlen(text), "]}");

        ledger book;
        fleck_effect_definition definition = fleck_effect_defaults();
        definition.allocator = ledger_allocator(&book);
        definition.fetch = fetch_opaque_image;
        definition.fetch_user = &side;
        scene stage = scene_in(NULL, try_effect(&definition, NULL, text));
        assert_non_null(stage.effect);
        assert_true(book.bytes < (size_t)side * side * 24);
        run(&stage, 0.1, 60);
        assert_int_equal(look(&stage, i ? 10 : 0), 4000);
        assert_share(stage, p->position.y > 0.25F, 0.25, 0.03);
        scene_end(&stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_sends_particles_evenly_every_way),
        cmocka_unit_test(spheres_are_filled_evenly),
        cmocka_unit_test(a_circle_covers_its_arc),
        cmocka_unit_test(a_sweep_goes_round_with_time),
        cmocka_unit_test(a_cone_fills_its_base_or_its_frustum),
        cmocka_unit_test(box_edges_go_by_length),
        cmocka_unit_test(a_torus_has_more_on_its_outer_side),
        cmocka_unit_test(points_are_picked_alike_and_paths_by_length),
        cmocka_unit_test(a_mesh_gives_its_surface_and_normals),
        cmocka_unit_test(an_image_gives_places_by_alpha),
        cmocka_unit_test(any_shape_may_replace_its_direction),
        cmocka_unit_test(a_beam_holds_both_ends_as_they_move),
        cmocka_unit_test(swirl_turns_the_direction_about_an_axis_of_the_shape),
        cmocka_unit_test(a_mesh_emits_from_its_vertices_or_its_edges),
        cmocka_unit_test(a_large_image_shape_loads_and_emitters_share_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
