#include "web.h"

#include <inttypes.h>

fleck_world *web_create_world(uint32_t seed, double fixed_step, double memory_cap,
                              int event_capacity, bool y_down, bool z_up, bool left_handed)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.seed = seed;
    definition.fixed_step = fixed_step;
    definition.memory_cap =
        memory_cap >= 0 && memory_cap < SIZE_MAX ? (size_t)memory_cap : SIZE_MAX;
    definition.event_capacity = event_capacity;
    definition.y_down = y_down;
    definition.z_up = z_up;
    definition.left_handed = left_handed;
    return fleck_world_create(&definition, web_error());
}

const double *web_world_stats(const fleck_world *world)
{
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);
    return WEB_ROW(stats.particles, stats.instances, stats.asleep, stats.thinning, stats.bytes,
                   (double)stats.dropped, (double)stats.shed, (double)stats.thinned,
                   (double)stats.refused, (double)stats.dropped_events, stats.quality);
}

const double *web_world_event(const fleck_world *world, int index)
{
    const fleck_event *event = fleck_world_event(world, index);
    if (!event)
        return NULL;

    return WEB_ROW(event->kind, event->instance.index, event->instance.generation, event->emitter,
                   (double)event->user, (double)event->particle, event->surface,
                   XYZ(event->position), XYZ(event->velocity), XYZ(event->normal));
}

const char *web_world_hash(const fleck_world *world, bool essential)
{
    static char text[17];
    snprintf(text, sizeof text, "%016" PRIx64,
             essential ? fleck_world_essential_hash(world) : fleck_world_hash(world));
    return text;
}

bool web_set_force(fleck_world *world, int slot, fleck_force_kind kind, const fleck_vec3 vectors[2],
                   float strength, float radius)
{
    fleck_force force = fleck_force_defaults(kind);
    force.position = vectors[0];
    force.direction = vectors[1];
    force.strength = strength;
    force.radius = radius;
    return fleck_world_set_force(world, slot, &force);
}

bool web_set_collider(fleck_world *world, int slot, fleck_collider_kind kind,
                      const fleck_transform *placement, const fleck_vec3 *normal, float radius,
                      uint32_t surface)
{
    fleck_collider collider = fleck_collider_defaults(kind);
    collider.position = placement->position;
    collider.rotation = placement->rotation;
    collider.full_size = placement->scale;
    collider.normal = *normal;
    collider.radius = radius;
    collider.surface = surface;
    return fleck_world_set_collider(world, slot, &collider);
}

bool web_set_height_field(fleck_world *world, int slot, const float *heights, int columns, int rows,
                          const fleck_vec3 vectors[3], bool one_sided, uint32_t surface)
{
    fleck_height_field field = fleck_height_field_defaults();
    field.heights = heights;
    field.columns = columns;
    field.rows = rows;
    field.position = vectors[0];
    field.column_step = vectors[1];
    field.row_step = vectors[2];
    field.one_sided = one_sided;
    field.surface = surface;
    return fleck_world_set_height_field(world, slot, heights ? &field : NULL, web_error());
}

bool web_restore(fleck_world *world, const void *bytes, size_t size, fleck_effect *const *effects,
                 int effect_count, bool tolerant)
{
    fleck_restore_definition definition = fleck_restore_defaults();
    definition.effects = effects;
    definition.effect_count = effect_count;
    definition.tolerant = tolerant;
    return fleck_world_restore_with(world, bytes, size, &definition, web_error());
}
