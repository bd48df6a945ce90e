// Prints what `fleck sim --time 1 --fps 64 --hash` does, from a packed header and the two files.
#include "awkward.h"
#include "fleck.h"

#include <stdio.h>

int main(void)
{
    fleck_effect *effect = fleck_effect_unpack(awkward_pack, sizeof awkward_pack, NULL, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    if (!effect || !world)
        return 1;
    fleck_play_definition play = fleck_play_defaults();
    play.seeded = play.keep = true;
    play.seed = 1;
    fleck_play_with(world, effect, &play, NULL);
    for (int frame = 0; frame < 64; frame++)
        fleck_world_step(world, 1.0 / 64);
    printf("%016llx\n", (unsigned long long)fleck_world_hash(world));
    return 0;
}
