// Which emitters go to the GPU, and why the others stay.
#include "world.h"

#include <stdio.h>

static const char STAYS[] = "stays", FAILED[] = "failed";

static bool is_translucent(const fleck_render *render)
{
    return render->type != FLECK_UNSEEN && render->blend != FLECK_BLEND_OPAQUE &&
           render->plan.material.distortion == 0;
}

// Whether two translucent renders of one effect can be drawn by one call.
static bool can_merge(const fleck_render *a, const fleck_render *b)
{
    const fleck_material *first = &a->plan.material, *second = &b->plan.material;
    const bool blends =
        first->blend == second->blend ||
        (first->blend <= FLECK_BLEND_PREMULTIPLIED && second->blend <= FLECK_BLEND_PREMULTIPLIED);
    const bool shaders =
        first->shader == second->shader ||
        (first->shader && second->shader && !strcmp(first->shader, second->shader));
    const bool meshes = first->mesh == second->mesh ||
                        (first->mesh && second->mesh && first->mesh->id == second->mesh->id);
    return blends && shaders && meshes && first->texture == second->texture &&
           first->mask_texture == second->mask_texture;
}

// An emitter whose records would have to be drawn in between this one's, and cannot be; or NULL.
static const fleck_emitter *find_rival(const fleck_effect *effect, const fleck_render *render)
{
    for (int i = 0; i < effect->emitters.count && effect->dimensions == 3 && is_translucent(render);
         i++) {
        const fleck_emitter *emitter = effect_emitter(effect, i);
        for (int j = 0; j < emitter->renders.count && emitter->enabled; j++) {
            const fleck_render *other = emitter_render(emitter, j);
            const bool adds =
                render->blend == FLECK_BLEND_ADDITIVE && other->blend == FLECK_BLEND_ADDITIVE;
            if (other->layer == render->layer && is_translucent(other) && !adds &&
                !can_merge(render, other))
                return emitter;
        }
    }
    return NULL;
}

static const char *obstacle_in_world(const fleck_gpu_world *side, const fleck_emitter *emitter)
{
    const fleck_environment *environment = &side->world->environment;
    if (!can_compute(side->compute))
        return side->compute->lacks;
    if (side->gpu.sorts_by_y)
        return "a camera sorts by y";

    for (int i = 0; i < emitter->plan.phase_start[FLECK_PHASES]; i++) {
        if (!fleck_collides_with_scene(&emitter->plan.running[i]))
            continue;
        if (environment->trace)
            return "it collides through the game's trace function";
        if (environment->height_field_slots)
            return "it collides with a height field";
    }
    return NULL;
}

typedef struct verdict {
    char cause[240]; // empty if nothing keeps it on the CPU
} verdict;

bool fleck_is_too_many(const fleck_emitter *emitter, const float *parameters, uint32_t most,
                       char *cause, size_t size)
{
    const double peak = fmin(fleck_expected_peak(emitter, parameters),
                             emitter->capacity ? emitter->capacity : FLECK_MAX_PARTICLES);
    if (peak > most)
        snprintf(cause, size,
                 "its %.0f particles are more than the %u that one of the device's buffers holds",
                 peak, (unsigned)most);
    return peak > most;
}

static void judge_emitter(const fleck_gpu_world *side, const fleck_instance_state *instance,
                          const fleck_emitter *emitter, verdict *found)
{
    const fleck_emitter_plan *plan = &emitter->plan;
    const char *cause = obstacle_in_world(side, emitter);
    const int width = FLECK_COLUMN_KINDS + plan->extra_columns;
    if (!cause && plan->has_game_module)
        cause = "it has a module of the game's";
    if (!cause && (plan->needs & FLECK_NEEDS_PARENTS))
        cause = "its particles follow their parents";
    if (!cause && emitter->shape.spacing && emitter->shape.spacing->is_bolt)
        cause = "its line is a bolt";
    if (!cause && emitter->light.count)
        cause = "it has lights";
    if (!cause && width + plan->scratch_columns > FLECK_MAX_POOL_COLUMNS)
        cause = "it stores too many values for a shader";
    for (int i = 0; i < emitter->emission.bursts.count && !cause; i++)
        if (((const fleck_burst *)emitter->emission.bursts.items)[i].top_up)
            cause = "a burst that tops up must count its particles";
    for (int i = 0; i < emitter->renders.count && !cause; i++)
        if (emitter_render(emitter, i)->type == FLECK_RIBBON)
            cause = "it is drawn as a ribbon";
    if (!cause && fleck_has_notice(side->compute, instance->effect, emitter, FAILED))
        cause = "it has failed there";
    snprintf(found->cause, sizeof found->cause, "%s", cause ? cause : "");
    if (cause)
        return;

    for (int i = 0; i < emitter->renders.count; i++) {
        const fleck_emitter *rival = find_rival(instance->effect, emitter_render(emitter, i));
        if (rival)
            snprintf(found->cause, sizeof found->cause,
                     "it is sorted together with \"%.64s\", which has another mesh, blend, texture "
                     "of the game's or shader; give one of them another `layer`",
                     rival->name);
    }

    const uint32_t most =
        fleck_max_slots(side, emitter, bit_count(plan->columns) + plan->extra_columns);
    fleck_is_too_many(emitter, instance->parameters, most, found->cause, sizeof found->cause);
}

// A child cannot be on the CPU if its parent is not: the CPU would have to wait for its births.
static void judge_family(const fleck_gpu_world *side, const fleck_instance_state *instance,
                         const fleck_emitter *emitter, const bool *able, verdict *found)
{
    judge_emitter(side, instance, emitter, found);
    for (const fleck_spawn *spawn = emitter->plan.spawns; spawn && !found->cause[0];
         spawn = spawn->next) {
        const fleck_emitter *child = effect_emitter(instance->effect, spawn->emitter);
        if (child->enabled && !able[spawn->emitter])
            snprintf(found->cause, sizeof found->cause,
                     "its sub-emitter \"%.64s\" cannot leave the CPU", child->name);
    }
}

static void release_pools(fleck_gpu_world *side, fleck_instance_state *instance)
{
    for (int i = 0; i < instance->emitter_count; i++)
        if (instance->emitters[i].gpu)
            fleck_release_pool(&side->gpu, &instance->emitters[i]);
    instance->on_gpu = false;
}

// `able` and `follows` have a flag for each emitter, all clear. False if memory runs out.
static bool place_emitters(fleck_gpu_world *side, fleck_instance_state *instance, bool *able,
                           bool *follows)
{
    fleck_compute *compute = side->compute;
    const fleck_effect *effect = instance->effect;
    for (int i = instance->emitter_count - 1; i >= 0; i--) {
        const fleck_emitter *emitter = effect_emitter(effect, effect->plan.order[i]);
        verdict found;
        judge_family(side, instance, emitter, able, &found);
        able[emitter->index] = emitter->enabled && !found.cause[0];
        if (emitter->enabled && found.cause[0] && (emitter->on_gpu || compute->definition.all) &&
            !fleck_has_notice(compute, effect, emitter, FAILED))
            fleck_give_notice(compute, effect, emitter, STAYS, "runs on the CPU: %s", found.cause);
    }

    for (int i = 0; i < instance->emitter_count; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, effect->plan.order[i]);
        if (!able[emitter->index] ||
            !(emitter->on_gpu || compute->definition.all || follows[emitter->index]))
            continue;
        fleck_gpu_pool *pool = fleck_create_pool(side, effect, emitter);
        if (!pool)
            return false;
        instance->emitters[emitter->index].gpu = &pool->known;
        instance->on_gpu = true;
        for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next)
            follows[spawn->emitter] = true;
    }
    return true;
}

void fleck_place_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    const fleck_effect *effect = instance->effect;
    const size_t count = (size_t)instance->emitter_count;
    if (side->detaching || !(side->compute->definition.all || effect->info.asks_for_gpu))
        return;

    bool *flags = fleck_allocate(allocator_of(side), 2 * count * sizeof *flags);
    if (!flags || !place_emitters(side, instance, memset(flags, 0, 2 * count * sizeof *flags),
                                  flags + count)) {
        release_pools(side, instance);
        for (int i = 0; i < instance->emitter_count; i++)
            if (effect_emitter(effect, i)->on_gpu || side->compute->definition.all)
                fleck_give_notice(side->compute, effect, effect_emitter(effect, i), STAYS,
                                  "runs on the CPU: there is no memory for it on the GPU");
    }
    fleck_release(allocator_of(side), flags, 2 * count * sizeof *flags);
    fleck_leave_gpu(side);
}

void fleck_fail_pool(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    pool->failed = side->unsettled = true;
    fleck_give_notice(side->compute, pool->effect, pool->emitter, FAILED, "runs on the CPU: %s",
                      side->compute->fault);
}

static bool must_move(const fleck_gpu_world *side, const fleck_instance_state *instance)
{
    for (int i = 0; i < instance->emitter_count; i++) {
        const fleck_gpu_pool *pool = pool_of(&instance->emitters[i]);
        if (pool && (pool->failed || obstacle_in_world(side, pool->emitter)))
            return true;
    }
    return false;
}

void fleck_settle_placement(fleck_gpu_world *side)
{
    fleck_world *world = side->world;
    const bool has_height_fields = world->environment.height_field_slots;
    side->unsettled |= has_height_fields > side->had_height_fields ||
                       side->gpu.sorts_by_y > side->sorted_by_y ||
                       (side->pools && !can_compute(side->compute));
    side->had_height_fields = has_height_fields;
    side->sorted_by_y = side->gpu.sorts_by_y;
    if (!side->unsettled)
        return;

    side->unsettled = false;
    for (int i = 0; i < world->order_count; i++)
        if (world->order[i].instance && must_move(side, world->order[i].instance))
            fleck_replay_gpu_emitters(world, world->order[i].instance);
}
