#include "level.h"

#include <fleck/file.h>

#include <math.h>

#define GALLERY(name) HERE "/../../effects/" name ".fleck.json"

enum { BUDGET = 20000, TIGHT_BUDGET = 1000 };
static const float MAP_SIDE = 400, SIGHT = 70, WALKING_SPEED = 4;

static const struct {
    const char *path;
    int count;
} SCENERY[] = {{GALLERY("campfire"), 900},
               {GALLERY("torch"), 700},
               {GALLERY("healing_aura"), 250},
               {GALLERY("sparks"), 100},
               {GALLERY("smoke_column"), 50}};

static fleck_vec3 ahead_of(const level *game, float distance, float height)
{
    return fleck_xyz(game->eye.x + distance * sinf(game->heading), height,
                     game->eye.z - distance * cosf(game->heading));
}

// This is all that sleep needs: the world is told what the camera sees.
static void place_viewer(level *game)
{
    fleck_camera_look_at(&game->camera, game->eye, ahead_of(game, 10, 1), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&game->camera, 55, 0.1F, SIGHT);
    fleck_world_set_viewer(game->world, 0, &game->camera);
}

static bool plant_scenery(level *game, fleck_error *error)
{
    uint32_t key = 0;
    for (size_t kind = 0; kind < sizeof SCENERY / sizeof *SCENERY; kind++) {
        fleck_effect *effect = fleck_effect_load(SCENERY[kind].path, NULL, error);
        if (!effect)
            return false;

        fleck_play_definition play = fleck_play_defaults();
        play.priority = -1; // it gives way when the budget is full
        for (int i = 0; i < SCENERY[kind].count; i++, key++) {
            play.transform = fleck_at(MAP_SIDE * (fleck_random(key, 0) - 0.5F), 0,
                                      MAP_SIDE * (fleck_random(key, 1) - 0.5F));
            play.age = 20; // it was burning before the player came
            fleck_play_with(game->world, effect, &play, NULL);
        }
        fleck_effect_release(effect); // the instances hold it now
    }
    return true;
}

bool level_open(level *game, int width, int height, fleck_error *error)
{
    *game = (level){.world = fleck_world_create(NULL, error),
                    .flash = fleck_effect_load(GALLERY("muzzle_flash"), NULL, error),
                    .explosion = fleck_effect_load(GALLERY("explosion"), NULL, error),
                    .eye = {0, 2.5F, 0},
                    .camera = fleck_camera_defaults(width, height)};
    if (!game->world || !game->flash || !game->explosion)
        return false;

    // The viewer comes first, so that the scenery starts asleep and costs next to nothing.
    place_viewer(game);
    // The first shot would otherwise pay for this.
    fleck_world_prepare_effect(game->world, game->explosion);
    return plant_scenery(game, error);
}

void level_close(level *game)
{
    fleck_world_destroy(game->world);
    fleck_effect_release(game->flash);
    fleck_effect_release(game->explosion);
}

void level_shoot(level *game)
{
    // The player must see the flash whole, at any quality and under any budget.
    fleck_play_definition play = fleck_play_defaults();
    play.essential = true;
    play.transform.position = ahead_of(game, 2, game->eye.y - 0.6F);
    play.transform.rotation = fleck_turn(fleck_xyz(0, 1, 0), 90 - game->heading * 57.29578F);
    fleck_play_with(game->world, game->flash, &play, NULL);

    const fleck_vec3 hit = ahead_of(game, 25, 1);
    fleck_play(game->world, game->explosion, fleck_at(hit.x, hit.y, hit.z));
}

void level_update(level *game, float seconds)
{
    // The plain's edges meet.
    game->eye = ahead_of(game, WALKING_SPEED * seconds, game->eye.y);
    game->eye.x = remainderf(game->eye.x, MAP_SIDE);
    game->eye.z = remainderf(game->eye.z, MAP_SIDE);

    // Before the step, so that what has come into sight is awake when it is drawn.
    place_viewer(game);
    fleck_world_set_quality(game->world, game->low_quality ? 0.4F : 1);
    fleck_world_set_budget(game->world, game->tight_budget ? TIGHT_BUDGET : BUDGET);
    fleck_world_step(game->world, seconds);
}
