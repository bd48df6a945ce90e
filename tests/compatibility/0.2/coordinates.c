// Two games: a large one that is Z-up and left-handed, and a 2D one that sorts by y.
#include "../0.1/expect.h"

static void play_in_3d(void)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.z_up = definition.left_handed = true;
    fleck_world *world = fleck_world_create(&definition, NULL);
    fleck_effect *effect =
        effect_of("{\"emitters\": [{\"loop\": false, \"emission\": {\"bursts\": [{\"count\": 1}]},"
                  "\"start\": {\"lifetime\": 9, \"speed\": 0, \"velocity\": [0, 3, 0]},"
                  "\"modules\": [{\"type\": \"force\", \"acceleration\": [0, -10, 0]}]}]}",
                  NULL);
    const fleck_vec3 up = fleck_world_upright(world, fleck_xyz(0, 1, 0));
    NEAR(up.z, 1);

    fleck_play(world, effect, fleck_on_surface(world, fleck_xyz(1000, 0, 0), fleck_xyz(0, 2, 0)));
    fleck_world_step(world, 1);
    EXPECT(fleck_world_shift_origin(world, fleck_xyz(900, 0, 0)));
    EXPECT(!fleck_world_shift_origin(world, fleck_xyz(NAN, 0, 0)));

    fleck_camera camera = fleck_camera_defaults(640, 480);
    camera.left_handed = camera.depth_zero_to_one = camera.reversed_depth = true;
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 0), fleck_xyz(1, 0, 0), up);
    fleck_camera_perspective(&camera, 60, 0.5F, INFINITY);
    NEAR(camera.projection[10], 0);
    NEAR(camera.projection[11], 1);
    NEAR(camera.projection[14], 0.5);

    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    EXPECT(list->record_count == 1 && list->depth_zero_to_one && list->reversed_depth);
    NEAR(list->right.y, 1);
    NEAR(fleck_list_record(list, 0)->position[0], 100);
    NEAR(fleck_list_record(list, 0)->position[1], 3);
    NEAR(fleck_list_record(list, 0)->position[2], -5);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
}

// One particle 50 above an instance at y = 100, and a sprite between the two.
static size_t count_behind_sprite(const char *sort, fleck_sort_order order)
{
    char text[256];
    snprintf(text, sizeof text,
             "{\"dimensions\": 2, \"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 1}]},"
             "\"shape\": {\"position\": [0, 50]}, \"start\": {\"speed\": 0},"
             "\"render\": {\"sort\": \"%s\"}}]}",
             sort);
    fleck_effect *effect = effect_of(text, NULL);
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;
    fleck_world *world = fleck_world_create(&definition, NULL);
    fleck_play(world, effect, fleck_at(5000, 100, 0));
    fleck_world_step(world, 0.1);

    fleck_camera camera = fleck_camera_defaults(640, 480);
    camera.sort = order;
    EXPECT(fleck_camera_2d(&camera, world, fleck_xyz(5000, 100, 0), 2));
    fleck_view *view = fleck_view_create(NULL, NULL);
    fleck_view_draw(view, world, &camera);
    const size_t behind = fleck_view_take_behind(view, 0, fleck_xyz(5000, 75, 0))->record_count;
    EXPECT(behind + fleck_view_take_rest(view)->record_count == 1);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return behind;
}

int main(void)
{
    play_in_3d();
    EXPECT(count_behind_sprite("none", FLECK_SORT_BY_DEPTH) == 0);
    EXPECT(count_behind_sprite("none", FLECK_SORT_EFFECTS_BY_Y) == 0);
    EXPECT(count_behind_sprite("y", FLECK_SORT_EFFECTS_BY_Y) == 1);
    EXPECT(count_behind_sprite("none", FLECK_SORT_PARTICLES_BY_Y) == 1);
    return 0;
}
