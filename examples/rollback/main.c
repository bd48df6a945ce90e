// Rollback, as in a networked game. The other player's input arrives 8 frames late, so every frame
// rewinds 8 frames and plays them again. The world still ends as if nothing had been late.
#include <fleck/fleck.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 120, DELAY = 8, PARTICLES = 20000, SNAPSHOT_ROOM = 2 << 20 };

static fleck_effect *make_smoke(void)
{
    fleck_description *description = fleck_description_create("smoke", NULL, NULL);
    fleck_node *smoke = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_number(smoke, "emission.rate", PARTICLES); // each lives for a second
    fleck_node_set_number(smoke, "prewarm", 1);
    fleck_node_set_range(smoke, "start.speed", 1, 3);
    fleck_node_set_text(smoke, "modules[0].type", "noise");
    fleck_effect *effect = fleck_effect_compile(description, NULL, NULL);
    fleck_description_destroy(description);
    return effect;
}

// Where the other player really is in a frame.
static float true_input(int frame)
{
    return fleck_random((uint32_t)frame, 0);
}

static void play_frame(fleck_world *world, fleck_instance smoke, float input)
{
    fleck_instance_move(world, smoke, fleck_at(input, 0, 0));
    fleck_world_step(world, 1.0 / 60);
}

static bool play_with_rollback(fleck_world *world, fleck_instance smoke)
{
    // The world before the oldest frame whose input was a guess. Ids are part of it, so `smoke`
    // stays good.
    void *snapshot = malloc(SNAPSHOT_ROOM);
    size_t size = fleck_world_save(world, FLECK_SNAPSHOT_MEMORY, snapshot, SNAPSHOT_ROOM);
    bool sound = snapshot != NULL;
    for (int known = 0; known < FRAMES; known++) {
        sound = sound && size <= SNAPSHOT_ROOM &&
                fleck_world_restore(world, snapshot, size, NULL, 0, NULL);
        if (!sound)
            break;
        // The game has already heard the events of the frames that it plays again.
        fleck_world_mute_events(world, true);
        play_frame(world, smoke, true_input(known));
        size = fleck_world_save(world, FLECK_SNAPSHOT_MEMORY, snapshot, SNAPSHOT_ROOM);
        for (int ahead = 1; ahead <= DELAY && known + ahead < FRAMES; ahead++) {
            fleck_world_mute_events(world, ahead < DELAY);
            play_frame(world, smoke, true_input(known)); // the guess: the player stood still
        }
        // A game would draw here.
    }
    free(snapshot);
    return sound;
}

int main(void)
{
    fleck_effect *effect = make_smoke();
    fleck_world *straight = fleck_world_create(NULL, NULL),
                *rolled = fleck_world_create(NULL, NULL);
    if (!effect || !straight || !rolled)
        return 1;
    const fleck_instance smoke = fleck_play(straight, effect, fleck_at(0, 0, 0));
    for (int frame = 0; frame < FRAMES; frame++)
        play_frame(straight, smoke, true_input(frame));

    const bool sound = play_with_rollback(rolled, fleck_play(rolled, effect, fleck_at(0, 0, 0)));

    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(rolled, &stats);
    const uint64_t expected = fleck_world_hash(straight), hash = fleck_world_hash(rolled);
    printf("%zu particles\nstraight    %016" PRIx64 "\nrolled back %016" PRIx64 "\n",
           stats.particles, expected, hash);
    fleck_world_destroy(straight);
    fleck_world_destroy(rolled);
    fleck_effect_release(effect);
    return sound && hash == expected ? 0 : 1;
}
