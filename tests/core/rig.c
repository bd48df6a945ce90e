#include "rig.h"

#include <stdio.h>

static void *ledger_allocate(void *user, size_t bytes, size_t alignment)
{
    ledger *book = user;
    if (book->made++ >= book->allowed)
        return NULL;
    book->live++;
    book->bytes += bytes;
    // Dirty, so that nothing can lean on memory being cleared.
    return memset(aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment), 0xCD,
                  bytes);
}

static void ledger_release(void *user, void *memory, size_t bytes)
{
    ledger *book = user;
    book->live--;
    book->bytes -= bytes;
    free(memory);
}

fleck_allocator ledger_allocator(ledger *book)
{
    *book = (ledger){.allowed = INT32_MAX};
    return (fleck_allocator){ledger_allocate, ledger_release, book};
}

fleck_effect *try_effect(const fleck_effect_definition *definition, fleck_error *error,
                         const char *text)
{
    char json[16384];
    snprintf(json, sizeof json, text[0] == '{' ? "%s" : "{'emitters':[{%s}]}", text);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    return fleck_effect_load_memory(json, strlen(json), "test.fleck.json", definition, error);
}

fleck_effect *effect_of(const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fleck_error error;
    fleck_effect *effect = try_effect(NULL, &error, text);
    if (!effect)
        fail_msg("%s", error.message);
    return effect;
}

scene scene_in(const fleck_world_definition *definition, fleck_effect *effect)
{
    scene stage = {.effect = effect,
                   .world = fleck_world_create(definition, NULL),
                   .view = fleck_view_create(NULL, NULL)};
    assert_non_null(stage.world);
    stage.instance = fleck_play(stage.world, effect, fleck_at(0, 0, 0));
    return stage;
}

void scene_end(scene *stage)
{
    fleck_view_destroy(stage->view);
    fleck_world_destroy(stage->world);
    fleck_effect_release(stage->effect);
    free(stage->particles);
    *stage = (scene){0};
}

int run(scene *stage, double seconds, double fps)
{
    int steps = (int)floor(seconds * fps + 1e-9);
    for (int i = 0; i < steps; i++)
        assert_true(fleck_world_step(stage->world, 1 / fps));
    if (seconds - steps / fps > 1e-9)
        assert_true(fleck_world_step(stage->world, seconds - steps / fps));
    return look(stage, 0);
}

static int by_birth(const void *a, const void *b)
{
    uint64_t first = ((const fleck_particle *)a)->id, second = ((const fleck_particle *)b)->id;
    return (first > second) - (first < second);
}

int look(scene *stage, int emitter)
{
    fleck_emitter_stats stats = {.size = sizeof stats};
    fleck_emitter_measure(stage->world, stage->instance, emitter, &stats);
    free(stage->particles);
    stage->particles = calloc(stats.particles + 1, sizeof *stage->particles);
    stage->count =
        (int)fleck_emitter_read(stage->world, stage->instance, emitter, 0, stats.particles,
                                stage->particles, sizeof *stage->particles);
    qsort(stage->particles, (size_t)stage->count, sizeof *stage->particles, by_birth);
    return stage->count;
}

const fleck_draw_list *draw(scene *stage)
{
    fleck_camera camera = fleck_camera_defaults(100, 100);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 100), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(&camera, 100, 0, 1000);
    const fleck_draw_list *list = fleck_view_draw(stage->view, stage->world, &camera);
    assert_false(list->incomplete);
    return list;
}

fleck_camera camera_along_z(float direction)
{
    fleck_camera camera = fleck_camera_defaults(1000, 1000);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 0), fleck_xyz(0, 0, direction),
                         fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 60, 0.1F, 100);
    return camera;
}

void look_along_z(fleck_world *world, float direction)
{
    const fleck_camera camera = camera_along_z(direction);
    assert_true(fleck_world_set_viewer(world, 0, &camera));
}

void step_world(fleck_world *world, double seconds)
{
    for (long i = lround(seconds * 60); i > 0; i--)
        assert_true(fleck_world_step(world, 1 / 60.0));
}

fleck_instance_stats instance_stats(const fleck_world *world, fleck_instance instance)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    assert_true(fleck_instance_measure(world, instance, &stats));
    return stats;
}

uint64_t hash_list(uint64_t hash, const fleck_draw_list *list)
{
    hash = fleck_hash_bytes(hash, list->records, list->record_count * list->record_stride);
    for (size_t i = 0; i < list->record_count; i++) {
        const int material = fleck_list_record(list, i)->material;
        if (fleck_list_material(list, material)->form != FLECK_FORM_CAMERA)
            hash = fleck_hash_bytes(hash, fleck_list_extra(list, i), list->extra_stride);
        if (fleck_list_material(list, material)->has_values)
            hash = fleck_hash_bytes(hash, fleck_list_values(list, i), list->value_stride);
    }
    return fleck_hash_bytes(hash, list->lights, (size_t)list->light_count * list->light_stride);
}

fleck_world_stats world_stats(const fleck_world *world)
{
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);
    return stats;
}

double length_of(fleck_vec3 vector)
{
    return hypot(hypot((double)vector.x, vector.y), vector.z);
}

double stopped_clock(void *user)
{
    (void)user;
    return 0;
}
