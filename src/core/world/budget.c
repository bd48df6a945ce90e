// Quality, the particle budget and the cap on an effect's instances.
#include "detail.h"
#include "validate.h"

// A time budget lowers the quality no further.
#define MIN_FITTED_QUALITY 0.05F

bool fleck_world_set_quality(fleck_world *world, float quality)
{
    if (!(quality >= 0 && quality <= 1))
        return false;
    world->visibility.quality = quality;
    return true;
}

// Births take a lifetime to change the cost, so the quality moves by little in each frame: down by
// up to 3%, and up more slowly once a tenth of the budget is left over.
bool fleck_world_fit_time(fleck_world *world, double spent, double budget)
{
    if (!duration_is_valid(spent) || !duration_is_valid(budget))
        return false;
    float *fitted = &world->visibility.fitted_quality;
    if (budget == 0)
        *fitted = 1;
    else if (spent > budget)
        *fitted *= (float)(1 - 0.03 * (1 - budget / spent));
    else if (spent < 0.9 * budget)
        *fitted *= (float)(1 + 0.01 * (0.9 - spent / budget) + 0.001);
    *fitted = FLECK_CLAMP(*fitted, MIN_FITTED_QUALITY, 1);
    return true;
}

void fleck_world_set_budget(fleck_world *world, size_t particles)
{
    world->definition.particle_budget = particles;
    world->budgeted = particles < INT32_MAX;
    world->budget = (int)FLECK_MIN(particles, INT32_MAX);
    for (int rank = 0; rank < FLECK_RANKS; rank++)
        world->ranked_particles[rank] = 0;
    for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1)) {
        const fleck_instance_state *instance = world->order[i].instance;
        world_count_particles(world, &instance->uniforms, instance_particles(instance));
    }
}

// In a level, a one-shot is something happening and a loop is scenery, so within one priority the
// one-shot comes first.
static int rank_of(const fleck_world *world, const fleck_instance_state *instance)
{
    if (instance->saved.asleep)
        return -1;
    if (instance->saved.essential)
        return FLECK_RANKS - 1;
    const int rank = 2 * (instance->saved.priority + FLECK_MAX_PRIORITY) +
                     (world->visibility.viewer_slots && !instance->effect->info.endless);
    FLECK_ASSERT(rank >= 0 && rank < FLECK_RANKS - 1);
    return rank;
}

void fleck_update_rank(fleck_world *world, fleck_instance_state *instance)
{
    const int particles = instance_particles(instance);
    world_count_particles(world, &instance->uniforms, -particles);
    instance->uniforms.rank = rank_of(world, instance);
    world_count_particles(world, &instance->uniforms, particles);
}

int fleck_budget_room(const fleck_world *world, int rank)
{
    int64_t room = world->budget;
    for (; rank < FLECK_RANKS; rank++)
        room -= world->ranked_particles[rank];
    return (int)FLECK_MAX(room, INT32_MIN);
}

// Each emitter of the rank gives its part of `excess`, so that none goes out.
static void evict(fleck_world *world, int rank, int excess)
{
    int64_t left = world->ranked_particles[rank];
    for (int i = next_listed(world, 0); i < world->order_count && excess;
         i = next_listed(world, i + 1)) {
        fleck_instance_state *instance = world->order[i].instance;
        if (instance->uniforms.rank != rank)
            continue;
        for (int j = 0; j < instance->emitter_count && left; j++) {
            fleck_emitter_state *state = &instance->emitters[j];
            const int taken = (int)((int64_t)excess * state->live.count / left);
            left -= state->live.count;
            excess -= taken;
            state->live.count -= taken;
            state->dropped += (uint64_t)taken;
            world_count_particles(world, &instance->uniforms, -taken);
        }
        world->order[i].weight = instance_particles(instance);
    }
}

void fleck_enforce_budget(fleck_world *world)
{
    for (int rank = 0; rank < FLECK_RANKS - 1; rank++) {
        const int64_t excess = -(int64_t)fleck_budget_room(world, rank);
        if (excess > 0 && world->ranked_particles[rank])
            evict(world, rank, (int)FLECK_MIN(excess, world->ranked_particles[rank]));
    }
}

bool fleck_admit(fleck_world *world, const fleck_effect *effect, bool essential, int priority,
                 fleck_vec3 position)
{
    if (!effect->detail.max_instances)
        return true;

    // Of equals the oldest goes, so it is the one that is kept as the least.
    fleck_instance_state *least = NULL;
    float least_distance = 0;
    int playing = 0;
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *other = world->order[i].instance;
        if (world->order[i].effect != effect || other->saved.ended)
            continue;
        playing++;
        const float distance = fleck_viewer_distance(world, other->saved.target.position);
        if (!other->saved.essential &&
            (!least || other->saved.priority < least->saved.priority ||
             (other->saved.priority == least->saved.priority && distance > least_distance))) {
            least = other;
            least_distance = distance;
        }
    }
    if (playing < effect->detail.max_instances || (essential && !least))
        return true;

    world->refused++;
    const bool matters_more = least && (essential || priority > least->saved.priority ||
                                        (priority == least->saved.priority &&
                                         fleck_viewer_distance(world, position) <= least_distance));
    if (matters_more)
        fleck_kill_instance(world, least);
    return matters_more;
}
