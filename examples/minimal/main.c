// The least that Fleck needs: an effect, a world, and time. No window, and no file.
#include <fleck/fleck.h>
#include <stdio.h>

int main(void)
{
    fleck_description *description = fleck_description_create("sparks", NULL, NULL);
    fleck_node_set_number(fleck_description_root(description), "emitters[0].emission.rate", 100);
    fleck_effect *sparks = fleck_effect_compile(description, NULL, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_play(world, sparks, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.505); // a game steps once a frame, by any length
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);
    printf("%zu particles\n", stats.particles);
    fleck_world_destroy(world);
    fleck_effect_release(sparks);
    fleck_description_destroy(description);
    return 0;
}
