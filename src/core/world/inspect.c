// Reading a world: counts, bounds and particles.
#include "detail.h"

#include <string.h>

void fleck_world_measure(const fleck_world *world, fleck_world_stats *stats)
{
    fleck_world_stats own = {.bytes = world->bytes,
                             .dropped = world->dropped,
                             .shed = world->shed,
                             .dropped_events = world->events.dropped,
                             .simd = world->definition.simd,
                             .threads = world->definition.threads,
                             .unsimulated_seconds = world->environment.lead,
                             .thinned = world->thinned,
                             .refused = world->refused,
                             .quality =
                                 world->visibility.quality * world->visibility.fitted_quality};
    for (int i = 0; i < world->order_count; i++) {
        const fleck_instance_state *instance = world->order[i].instance;
        if (!instance)
            continue;
        const bool asleep = instance->saved.asleep;
        if (!instance->saved.ended) {
            own.instances++;
            own.asleep += asleep;
            own.thinning += !asleep && instance->uniforms.detail < 1;
        }
        for (int j = 0; j < instance->emitter_count; j++) {
            const fleck_emitter_state *state = &instance->emitters[j];
            own.particles += asleep ? 0 : (size_t)state->live.count;
            own.slots += (size_t)state->live.capacity;
            if (state->gpu) {
                own.particles += asleep ? 0 : (size_t)state->gpu->particles;
                own.slots += (size_t)state->gpu->slots;
            }
            own.dropped += state->dropped;
            own.shed += state->shed;
            own.thinned += state->thinned;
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
    size_t particles = (size_t)instance_particles(instance);
    for (int i = 0; i < instance->emitter_count; i++)
        particles += instance->emitters[i].gpu ? (size_t)instance->emitters[i].gpu->particles : 0;

    const fleck_instance_stats own = {.effect = instance->effect,
                                      .transform = instance->saved.target,
                                      .time = fleck_apparent_time(world, instance),
                                      .seed = instance->saved.seed,
                                      .user = instance->saved.user,
                                      .particles = particles,
                                      .paused = instance->saved.paused,
                                      .stopped = instance->saved.stopped,
                                      .essential = instance->saved.essential,
                                      .asleep = instance->saved.asleep,
                                      .detail = instance->uniforms.detail};
    fleck_hand_over(stats, &own, sizeof own);
    return true;
}

static const fleck_emitter_state *find_emitter_state(const fleck_world *world, fleck_instance id,
                                                     int emitter)
{
    static const fleck_emitter_state dormant = {0};
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || emitter < 0 || emitter >= instance->effect->emitters.count)
        return NULL;
    return instance->emitters ? &instance->emitters[emitter] : &dormant;
}

// With its particles in its store.
static const fleck_emitter_state *fetch_emitter_state(const fleck_world *world, fleck_instance id,
                                                      int emitter)
{
    const fleck_emitter_state *state = find_emitter_state(world, id, emitter);
    return state && state->gpu ? world->gpu->calls->fetch(world->gpu, state) : state;
}

bool fleck_emitter_measure(const fleck_world *world, fleck_instance id, int emitter,
                           fleck_emitter_stats *stats)
{
    const fleck_emitter_state *state = find_emitter_state(world, id, emitter);
    if (!state)
        return false;
    fleck_emitter_stats own = {.particles = (size_t)state->live.count,
                               .slots = (size_t)state->live.capacity,
                               .bytes = state->live.bytes + state->lingering.bytes,
                               .births = state->births,
                               .dropped = state->dropped,
                               .update_seconds = state->seconds[0],
                               .birth_seconds = state->seconds[1],
                               .removal_seconds = state->seconds[2]};
    if (state->gpu) {
        own.particles = (size_t)state->gpu->particles;
        own.slots = (size_t)state->gpu->slots;
        own.bytes = state->gpu->bytes;
        own.births += (uint64_t)state->gpu->more_births;
        own.on_gpu = true;
    }
    fleck_hand_over(stats, &own, sizeof own);
    return true;
}

bool fleck_instance_bounds(const fleck_world *world, fleck_instance id, int emitter,
                           fleck_box *bounds)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    const fleck_box all = instance ? fleck_instance_box(instance, emitter) : FLECK_EMPTY_BOX;
    if (!(all.min.x <= all.max.x))
        return false;
    *bounds = all;
    return true;
}

size_t fleck_emitter_read(const fleck_world *world, fleck_instance id, int emitter, size_t first,
                          size_t count, fleck_particle *particles, size_t stride)
{
    const fleck_emitter_state *state = fetch_emitter_state(world, id, emitter);
    if (!state || first >= (size_t)state->live.count)
        return 0;
    count = FLECK_MIN(count, (size_t)state->live.count - first);
    fleck_particle block[FLECK_BLOCK];
    for (size_t done = 0; done < count; done += FLECK_BLOCK) {
        size_t part = FLECK_MIN(count - done, FLECK_BLOCK);
        world->kernels->read(&fleck_find_instance(world, id)->uniforms, state, (int)(first + done),
                             (int)part, block);
        for (size_t i = 0; i < part; i++)
            memcpy((char *)particles + (done + i) * stride, &block[i],
                   FLECK_MIN(stride, sizeof *block));
    }
    return count;
}

const float *fleck_emitter_attribute(const fleck_world *world, fleck_instance id, int emitter,
                                     int attribute)
{
    const fleck_emitter_state *state = fetch_emitter_state(world, id, emitter);
    if (!state || !state->live.data || attribute < 0 ||
        attribute >= state->emitter->attribute_count)
        return NULL;
    return store_extra(&state->live, state->emitter, attribute);
}
