// A module of the game's own: a river that carries particles along. Effect files name it like a
// built-in one, and its fields take ranges, curves and parameters, and are checked.
#include <fleck/file.h>
#include <fleck/fleck.h>
#include <stdio.h>

// The game's data, which no effect file could hold.
typedef struct river {
    float bank, speed; // the water is where |z| < bank, and flows along +X
} river;

enum { GRIP };
static const fleck_field FIELDS[] = {
    [GRIP] = {.name = "grip",
              .kind = FLECK_FIELD_SCALAR,
              .flags = FLECK_FLAG_HAS_MIN,
              .initial = {1},
              .unit = "/s",
              .help = "How fast a particle takes on the water's speed."},
};

// It gets a block of particles as plain arrays, perhaps on a worker thread.
static void carry(const fleck_block *block, void *user)
{
    const river *water = user;
    float grip[FLECK_BLOCK];
    fleck_block_field(block, GRIP, 0, grip);
    for (int i = 0; i < block->count; i++)
        if (block->position[2][i] > -water->bank && block->position[2][i] < water->bank) {
            const float pull = grip[i] * block->step[i]; // a newborn's step is its own
            block->velocity[0][i] += (water->speed - block->velocity[0][i]) * pull / (1 + pull);
        }
}

int main(void)
{
    river water = {.bank = 1, .speed = 2};
    const fleck_module module = {.size = sizeof module,
                                 .table = {.name = "river", .fields = FIELDS, .field_count = 1},
                                 .stage = FLECK_STAGE_MOVE,
                                 .run = carry,
                                 .user = &water};
    const fleck_module *modules[] = {&module};
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.modules = modules;
    definition.module_count = 1;

    fleck_error error;
    fleck_effect *effect = fleck_effect_load(HERE "/leaves.fleck.json", &definition, &error);
    fleck_world *world = effect ? fleck_world_create(NULL, &error) : NULL;
    if (!world) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const fleck_instance leaves = fleck_play(world, effect, fleck_at(0, 0, 0));
    for (int frame = 0; frame < 180; frame++)
        fleck_world_step(world, 1.0 / 60);
    fleck_particle leaf;
    for (size_t i = 0; fleck_emitter_read(world, leaves, 0, i, 1, &leaf, sizeof leaf); i++)
        printf("the leaf at z = %.1f drifts at %.1f\n", leaf.position.z, leaf.velocity.x);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
