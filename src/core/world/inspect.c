// Reading a world: counts, bounds and particles.
#include "../kernels.h"

#include <string.h>

void fleck_world_measure(const fleck_world *world, fleck_world_stats *stats)
{
    fleck_world_stats own = {.bytes = world->bytes,
                             .dropped = world->dropped,
                             .shed = world->shed,
                             .dropped_events = world->dropped_events,
                             .simd = world->definition.simd,
                             .threads = world->definition.threads};
    for (int i = 0; i < world->seat_count; i++) {
        const fleck_player *player = world->seats[i].player;
        own.instances += player && !player->ended;
        for (int j = 0; player && j < player->effect->emitters.count; j++) {
            const fleck_stream *stream = &player->streams[j];
            own.particles += (size_t)stream->live.count;
            own.slots += (size_t)stream->live.capacity;
            own.dropped += stream->dropped;
            own.shed += stream->shed;
        }
    }
    own.dropped -= own.shed;
    fleck_hand_over(stats, &own, sizeof own);
}

bool fleck_instance_measure(const fleck_world *world, fleck_instance instance,
                            fleck_instance_stats *stats)
{
    const fleck_player *player = fleck_find_player(world, instance);
    if (!player)
        return false;
    const fleck_instance_stats own = {.effect = player->effect,
                                      .transform = player->target,
                                      .time = player->time,
                                      .seed = player->seed,
                                      .user = player->user,
                                      .particles = (size_t)player_particles(player),
                                      .paused = player->paused,
                                      .stopped = player->stopped};
    fleck_hand_over(stats, &own, sizeof own);
    return true;
}

static const fleck_stream *find_stream(const fleck_world *world, fleck_instance instance,
                                       int emitter)
{
    const fleck_player *player = fleck_find_player(world, instance);
    return player && emitter >= 0 && emitter < player->effect->emitters.count
               ? &player->streams[emitter]
               : NULL;
}

bool fleck_emitter_measure(const fleck_world *world, fleck_instance instance, int emitter,
                           fleck_emitter_stats *stats)
{
    const fleck_stream *stream = find_stream(world, instance, emitter);
    if (!stream)
        return false;
    const fleck_emitter_stats own = {.particles = (size_t)stream->live.count,
                                     .slots = (size_t)stream->live.capacity,
                                     .bytes = stream->live.bytes + stream->ghosts.bytes,
                                     .births = stream->births,
                                     .dropped = stream->dropped,
                                     .update_seconds = stream->seconds[0],
                                     .birth_seconds = stream->seconds[1],
                                     .removal_seconds = stream->seconds[2]};
    fleck_hand_over(stats, &own, sizeof own);
    return true;
}

bool fleck_instance_bounds(const fleck_world *world, fleck_instance instance, int emitter,
                           fleck_box *bounds)
{
    const fleck_player *player = fleck_find_player(world, instance);
    fleck_box all = FLECK_EMPTY_BOX;
    for (int i = 0; player && i < player->effect->emitters.count; i++) {
        const fleck_stream *stream = &player->streams[i];
        if ((emitter != -1 && emitter != i) || !(stream->live.count + stream->ghosts.count))
            continue;
        for (int j = 0; j < stream->emitter->renders.count; j++) {
            const fleck_render *render = emitter_render(stream->emitter, j);
            if (render->type == FLECK_UNSEEN)
                continue;
            fleck_box box = fleck_stream_box(world, player, stream);
            float radius = fleck_render_radius(player, stream, render);
            fleck_vec3 margin = {radius, radius, radius};
            box_include(&all, &(fleck_box){vec3_sub(box.min, margin), vec3_add(box.max, margin)});
        }
    }
    if (!(all.min.x <= all.max.x))
        return false;
    *bounds = all;
    return true;
}

size_t fleck_emitter_read(const fleck_world *world, fleck_instance instance, int emitter,
                          size_t first, size_t count, fleck_particle *particles, size_t stride)
{
    const fleck_stream *stream = find_stream(world, instance, emitter);
    if (!stream || first >= (size_t)stream->live.count)
        return 0;
    count = FLECK_MIN(count, (size_t)stream->live.count - first);
    fleck_particle block[FLECK_BLOCK];
    for (size_t done = 0; done < count; done += FLECK_BLOCK) {
        size_t part = FLECK_MIN(count - done, FLECK_BLOCK);
        world->kernels->read(world, fleck_find_player(world, instance), stream, (int)(first + done),
                             (int)part, false, block);
        for (size_t i = 0; i < part; i++)
            memcpy((char *)particles + (done + i) * stride, &block[i],
                   FLECK_MIN(stride, sizeof *block));
    }
    return count;
}

const float *fleck_emitter_attribute(const fleck_world *world, fleck_instance instance, int emitter,
                                     int attribute)
{
    const fleck_stream *stream = find_stream(world, instance, emitter);
    if (!stream || !stream->live.data || attribute < 0 ||
        attribute >= stream->emitter->attribute_count)
        return NULL;
    return store_extra(&stream->live, stream->emitter, attribute);
}
