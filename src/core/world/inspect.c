// Reading a world: counts, bounds and particles.
#include "world.h"

#include <string.h>

void fleck_world_measure(const fleck_world *world, fleck_world_stats *stats)
{
    fleck_world_stats own = {.bytes = world->bytes,
                             .dropped = world->dropped,
                             .shed = world->shed,
                             .dropped_events = world->events.dropped,
                             .simd = world->definition.simd,
                             .threads = world->definition.threads,
                             .unsimulated_seconds = world->environment.lead};
    for (int i = 0; i < world->order_count; i++) {
        const fleck_instance_state *instance = world->order[i].instance;
        own.instances += instance && !instance->saved.ended;
        for (int j = 0; instance && j < instance->effect->emitters.count; j++) {
            const fleck_emitter_state *state = &instance->emitters[j];
            own.particles += (size_t)state->live.count;
            own.slots += (size_t)state->live.capacity;
            own.dropped += state->dropped;
            own.shed += state->shed;
        }
    }
    own.dropped -= own.shed;
    fleck_hand_over(stats, &own, sizeof own);
}

bool fleck_instance_measure(const fleck_world *world, fleck_instance id,
                            fleck_instance_stats *stats)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance)
        return false;
    const fleck_instance_stats own = {.effect = instance->effect,
                                      .transform = instance->saved.target,
                                      .time = instance->saved.time,
                                      .seed = instance->saved.seed,
                                      .user = instance->saved.user,
                                      .particles = (size_t)instance_particles(instance),
                                      .paused = instance->saved.paused,
                                      .stopped = instance->saved.stopped};
    fleck_hand_over(stats, &own, sizeof own);
    return true;
}

static const fleck_emitter_state *find_emitter_state(const fleck_world *world, fleck_instance id,
                                                     int emitter)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    return instance && emitter >= 0 && emitter < instance->effect->emitters.count
               ? &instance->emitters[emitter]
               : NULL;
}

bool fleck_emitter_measure(const fleck_world *world, fleck_instance id, int emitter,
                           fleck_emitter_stats *stats)
{
    const fleck_emitter_state *state = find_emitter_state(world, id, emitter);
    if (!state)
        return false;
    const fleck_emitter_stats own = {.particles = (size_t)state->live.count,
                                     .slots = (size_t)state->live.capacity,
                                     .bytes = state->live.bytes + state->lingering.bytes,
                                     .births = state->births,
                                     .dropped = state->dropped,
                                     .update_seconds = state->seconds[0],
                                     .birth_seconds = state->seconds[1],
                                     .removal_seconds = state->seconds[2]};
    fleck_hand_over(stats, &own, sizeof own);
    return true;
}

bool fleck_instance_bounds(const fleck_world *world, fleck_instance id, int emitter,
                           fleck_box *bounds)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    fleck_box all = FLECK_EMPTY_BOX;
    for (int i = 0; instance && i < instance->effect->emitters.count; i++) {
        const fleck_emitter_state *state = &instance->emitters[i];
        if ((emitter != -1 && emitter != i) || !(state->live.count + state->lingering.count))
            continue;
        for (int j = 0; j < state->emitter->renders.count; j++) {
            const fleck_render *render = emitter_render(state->emitter, j);
            if (render->type == FLECK_UNSEEN)
                continue;
            fleck_box box = fleck_emitter_box(&instance->uniforms, state);
            float radius = fleck_render_radius(&instance->uniforms, state, render);
            box = box_padded(&box, radius);
            box_include(&all, &box);
        }
    }
    if (!(all.min.x <= all.max.x))
        return false;
    *bounds = all;
    return true;
}

size_t fleck_emitter_read(const fleck_world *world, fleck_instance id, int emitter, size_t first,
                          size_t count, fleck_particle *particles, size_t stride)
{
    const fleck_emitter_state *state = find_emitter_state(world, id, emitter);
    if (!state || first >= (size_t)state->live.count)
        return 0;
    count = FLECK_MIN(count, (size_t)state->live.count - first);
    fleck_particle block[FLECK_BLOCK];
    for (size_t done = 0; done < count; done += FLECK_BLOCK) {
        size_t part = FLECK_MIN(count - done, FLECK_BLOCK);
        world->kernels->read(&fleck_find_instance(world, id)->uniforms, state, (int)(first + done),
                             (int)part, false, block);
        for (size_t i = 0; i < part; i++)
            memcpy((char *)particles + (done + i) * stride, &block[i],
                   FLECK_MIN(stride, sizeof *block));
    }
    return count;
}

const float *fleck_emitter_attribute(const fleck_world *world, fleck_instance id, int emitter,
                                     int attribute)
{
    const fleck_emitter_state *state = find_emitter_state(world, id, emitter);
    if (!state || !state->live.data || attribute < 0 ||
        attribute >= state->emitter->attribute_count)
        return NULL;
    return store_extra(&state->live, state->emitter, attribute);
}
