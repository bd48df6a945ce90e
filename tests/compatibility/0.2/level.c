// A game that says what its camera sees, and how much its particles may cost.
#include "../0.1/expect.h"

static const char text[] =
    "{\"version\": 1, \"detail\": {\"full_distance\": 20, \"max_distance\": 80, \"radius\": 2,"
    " \"unseen\": \"sleep\", \"max_instances\": 3, \"priority\": 1},"
    " \"emitters\": [{\"emission\": {\"rate\": 100}, \"thin\": false, \"min_quality\": 0.25,"
    " \"start\": {\"lifetime\": 1, \"speed\": 1}, \"light\": {\"count\": 2}}]}";

int main(void)
{
    fleck_effect *effect = effect_of(text, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_camera camera = fleck_camera_defaults(640, 360);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 0), fleck_xyz(0, 0, -1), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 60, 0.1F, 100);
    EXPECT(fleck_world_set_viewer(world, FLECK_MAX_VIEWERS - 1, &camera));
    EXPECT(fleck_world_prepare_effect(world, effect) && fleck_world_set_quality(world, 0.5F));
    EXPECT(fleck_world_fit_time(world, 1e-4, 1e-3));
    fleck_world_set_budget(world, 1000);

    fleck_play_definition vital = fleck_play_defaults();
    vital.transform = fleck_at(0, 0, 50);
    vital.essential = true;
    vital.priority = FLECK_MAX_PRIORITY;
    fleck_play_with(world, effect, &vital, NULL);
    const uint64_t hash = fleck_world_essential_hash(world);
    fleck_play(world, effect, fleck_at(0, 0, -10));
    const fleck_instance behind = fleck_play(world, effect, fleck_at(0, 0, 10));
    EXPECT(!fleck_instance_alive(world, fleck_play(world, effect, fleck_at(0, 0, 70))));
    EXPECT(fleck_world_essential_hash(world) == hash);
    fleck_world_step(world, 0.505);

    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);
    EXPECT(stats.instances == 3 && stats.asleep == 1 && stats.particles == 100);
    EXPECT(stats.refused == 1 && !stats.thinning && !stats.thinned && stats.quality == 0.5F);
    fleck_instance_stats sleeper = {.size = sizeof sleeper};
    EXPECT(fleck_instance_measure(world, behind, &sleeper) && sleeper.asleep &&
           !sleeper.essential && sleeper.detail > 0);

    fleck_view_definition definition = fleck_view_defaults();
    definition.max_lights = 1;
    definition.opaque_first = true;
    definition.trail_tolerance = 0.5F;
    fleck_view *view = fleck_view_create(&definition, NULL);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    EXPECT(list->record_count == 50 && list->light_count == 1);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
