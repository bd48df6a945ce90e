// What is done with whatever loads.
#include "fuzz.h"

#include "fleck/file.h"

#include <stdio.h>
#include <stdlib.h>

enum { ALL_MEMORY = 64 << 20, WORLD_MEMORY = 8 << 20, PARTICLE_BUDGET = 600 };

void fuzz_fail(const char *condition)
{
    fprintf(stderr, "this does not hold: %s\n", condition);
    abort();
}

static void *allocate(void *user, size_t bytes, size_t alignment)
{
    size_t *used = user;
    void *memory;
    if (bytes > ALL_MEMORY - *used || posix_memalign(&memory, alignment, bytes))
        return NULL;
    *used += bytes;
    return memory;
}

static void release(void *user, void *memory, size_t bytes)
{
    *(size_t *)user -= bytes;
    free(memory);
}

fleck_allocator fuzz_allocator(void)
{
    static size_t used;
    return (fleck_allocator){allocate, release, &used};
}

// The game has some masks, among them the one that the seeds of banks leave out.
static bool resolve(void *user, const char *name, bool is_mask, fleck_game_texture *texture,
                    fleck_error *error)
{
    (void)user;
    (void)error;
    if (is_mask && name[0] == 'm')
        *texture = (fleck_game_texture){1, 64, 64, {8, 8, 16, 16}};
    return true;
}

fleck_effect_definition fuzz_definition(void)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.allocator = fuzz_allocator();
    definition.resolve = resolve;
    return definition;
}

// In the scalar set the sanitizers see each lane's arithmetic; in the others, the wide loads.
fleck_world *fuzz_world(bool scalar, bool fixed_step)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.allocator = fuzz_allocator();
    definition.memory_cap = WORLD_MEMORY;
    definition.particle_budget = PARTICLE_BUDGET;
    definition.simd = scalar ? FLECK_SIMD_SCALAR : FLECK_SIMD_BEST;
    definition.fixed_step = fixed_step ? 1.0 / 32 : 0;
    return fleck_world_create(&definition, NULL);
}

void fuzz_exercise(fleck_world *world)
{
    fleck_view_definition definition = fleck_view_defaults();
    definition.allocator = fuzz_allocator();
    fleck_view *view = world ? fleck_view_create(&definition, NULL) : NULL;
    fleck_camera camera = fleck_camera_defaults(64, 64);
    fleck_camera_look_at(&camera, fleck_xyz(3, 4, 60), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 120, 0.1F, 1000);
    const double steps[] = {0, 1.0 / 60, 0.13};
    for (int i = 0; view && i < 3; i++) {
        const fleck_instance first = fleck_instance_next(world, (fleck_instance){0});
        fleck_instance_move(world, first, fleck_at((float)i, 0, 0));
        fleck_world_step(world, steps[i]);
        fleck_view_draw(view, world, &camera);
        fleck_particle particles[4];
        fleck_emitter_read(world, first, 0, 0, 4, particles, sizeof *particles);
    }
    if (view) {
        fleck_view_triangles(view);
        fleck_world_hash(world);
    }
    fleck_view_destroy(view);
    fleck_world_destroy(world);
}

void fuzz_stand_in_for_builtins(fleck_description *description)
{
    const fleck_image dot = {0, 1, 1, (const uint8_t[]){255, 255, 255, 255}};
    for (int i = 0; fleck_builtin_name(FLECK_ASSET_IMAGE, i); i++) {
        char name[64];
        snprintf(name, sizeof name, "builtin:%s", fleck_builtin_name(FLECK_ASSET_IMAGE, i));
        fleck_description_add_image(description, name, &dot, NULL);
    }
}

void fuzz_description(fleck_description *description, const fleck_error *error, size_t input_size)
{
    if (!description) {
        FUZZ_REQUIRE(error->status != FLECK_OK && error->message[0]);
        return;
    }
    fuzz_stand_in_for_builtins(description);
    const fleck_effect_definition definition = fuzz_definition();
    fleck_error refusal = {0};
    fleck_effect *effect = fleck_effect_compile(description, &definition, &refusal);
    FUZZ_REQUIRE(effect || (refusal.status != FLECK_OK && refusal.message[0]));
    fleck_world *world = effect ? fuzz_world(input_size % 4 == 0, input_size % 3 == 0) : NULL;
    if (world)
        fleck_play(world, effect, fleck_at(0, 0, 0));
    fuzz_exercise(world);
    fleck_effect_release(effect);
    // The editor does these with a faulty effect too.
    fleck_description_tidy(description, &definition);
    fleck_node_print(fleck_description_root(description), NULL, 0);
    fleck_description_destroy(description);
}
