#include "web.h"

#include <string.h>

const double *web_play(fleck_world *world, fleck_effect *effect, const fleck_transform *transform,
                       bool seeded, uint32_t seed, double age, double period, bool keep,
                       double user, bool essential, int priority)
{
    FLECK_ASSERT(user >= 0 && user <= 0x1p53);
    fleck_play_definition definition = fleck_play_defaults();
    definition.transform = *transform;
    definition.seeded = seeded;
    definition.seed = seed;
    definition.age = age;
    definition.period = period;
    definition.keep = keep;
    definition.user = (uint64_t)user;
    definition.essential = essential;
    definition.priority = priority;

    *web_error() = (fleck_error){FLECK_OK, "", ""};
    const fleck_instance instance = fleck_play_with(world, effect, &definition, web_error());
    const bool refused = !strcmp(web_error()->place, "detail.max_instances");
    return web_error()->status == FLECK_OK || refused ? WEB_ROW(instance.index, instance.generation)
                                                      : NULL;
}

const double *web_next_instance(const fleck_world *world, const fleck_instance *instance)
{
    const fleck_instance next = fleck_instance_next(world, *instance);
    return next.index || next.generation ? WEB_ROW(next.index, next.generation) : NULL;
}

const double *web_instance_stats(const fleck_world *world, const fleck_instance *instance)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    if (!fleck_instance_measure(world, *instance, &stats))
        return NULL;

    return WEB_ROW(web_address(stats.effect), stats.time, stats.particles, stats.paused,
                   stats.stopped, stats.asleep, stats.detail, (double)stats.user);
}

const double *web_instance_bounds(const fleck_world *world, const fleck_instance *instance,
                                  int emitter)
{
    fleck_box box;
    return fleck_instance_bounds(world, *instance, emitter, &box)
               ? WEB_ROW(XYZ(box.min), XYZ(box.max))
               : NULL;
}

const double *web_particle(const fleck_world *world, const fleck_instance *instance, int emitter,
                           size_t slot)
{
    fleck_particle particle;
    if (!fleck_emitter_read(world, *instance, emitter, slot, 1, &particle, sizeof particle))
        return NULL;

    const fleck_color color = particle.color;
    return WEB_ROW((double)particle.id, particle.age, particle.lifetime, particle.rotation,
                   XYZ(particle.position), XYZ(particle.velocity), XYZ(particle.size), color.r,
                   color.g, color.b, color.a);
}

void web_set_texture(fleck_world *world, const fleck_instance *instance, int emitter, uint32_t name)
{
    fleck_instance_set_texture(world, *instance, emitter, name);
}

int web_emit_many(fleck_world *world, const fleck_instance *instance, int emitter, int count,
                  const fleck_vec3 *positions, const fleck_vec3 *velocities, const float *lifetimes,
                  const float *widths, const fleck_color *colors)
{
    fleck_birth_arrays births = fleck_birth_arrays_defaults();
    births.positions = positions;
    births.velocities = velocities;
    births.lifetimes = lifetimes;
    births.widths = widths;
    births.colors = colors;
    return fleck_instance_emit_many(world, *instance, emitter, count, &births);
}

bool web_set_mesh(fleck_world *world, const fleck_instance *instance, const fleck_vec3 *positions,
                  const fleck_vec3 *normals, uint32_t vertex_count, const uint32_t *indices,
                  uint32_t index_count, bool teleport)
{
    fleck_mesh_pose pose = fleck_mesh_pose_defaults();
    pose.positions = positions;
    pose.normals = normals;
    pose.vertex_count = vertex_count;
    pose.indices = indices;
    pose.index_count = index_count;
    pose.teleport = teleport;
    return fleck_instance_set_mesh(world, *instance, positions ? &pose : NULL, web_error());
}
