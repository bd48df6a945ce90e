// What a world must know to let an effect sleep and thin.
#include "reader.h"

// Thinning for distance leaves an emitter at least so many particles.
#define MIN_THINNED_PARTICLES 4

static bool has_ribbon(const fleck_emitter *emitter)
{
    for (int i = 0; i < emitter->renders.count; i++)
        if (emitter_render(emitter, i)->type == FLECK_RIBBON)
            return true;
    return false;
}

// The first particle of a burst always stays, so bursts of one are never thinned.
static bool has_births_to_spare(const fleck_emitter *emitter)
{
    const fleck_burst *bursts = emitter->emission.bursts.items;
    for (int i = 0; i < emitter->emission.bursts.count; i++)
        if (fleck_emitter_span(emitter, &bursts[i].count, NULL).high >= 1.5)
            return true;
    return emitter->plan.emits;
}

static void plan_thinning(fleck_effect *effect)
{
    bool has_thinned_parent[FLECK_MAX_EMITTERS] = {0};
    for (int i = 0; i < effect->emitters.count; i++) {
        fleck_emitter *emitter = effect_emitter(effect, effect->plan.order[i]);
        fleck_emitter_plan *plan = &emitter->plan;
        const bool may_thin = emitter->thin && !has_ribbon(emitter);
        plan->thins = may_thin && has_births_to_spare(emitter);
        plan->thins_inherited = may_thin && plan->is_child && !has_thinned_parent[emitter->index];
        plan->is_thinned = plan->thins || plan->thins_inherited;
        for (const fleck_spawn *spawn = plan->spawns; spawn; spawn = spawn->next)
            has_thinned_parent[spawn->emitter] |=
                plan->is_thinned || has_thinned_parent[emitter->index];

        const double peak = fleck_expected_peak(emitter, effect->initial_parameters);
        plan->min_density = (float)(MIN_THINNED_PARTICLES / FLECK_MAX(peak, MIN_THINNED_PARTICLES));
        effect->plan.particles += emitter->enabled ? peak : 0;
    }
}

static bool can_emit_early(const fleck_emitter *emitter)
{
    const fleck_emitter_plan *plan = &emitter->plan;
    const unsigned tell_apart =
        FLECK_NEEDS_EVENTS | FLECK_NEEDS_ORDER | FLECK_NEEDS_PREPARING | FLECK_NEEDS_PARENTS;
    return plan->emits && !(plan->needs & tell_apart) && !plan->is_child && !plan->ring_size &&
           !plan->has_game_module && !plan->lives_start_age && !(plan->columns >> FLECK_ALONG & 1);
}

void fleck_plan_detail(fleck_effect *effect)
{
    fleck_effect_plan *plan = &effect->plan;
    plan_thinning(effect);
    plan->is_regular = true;
    bool drifts = false;
    for (int i = 0; i < effect->emitters.count; i++) {
        fleck_emitter *emitter = effect_emitter(effect, i);
        const fleck_emission *emission = &emitter->emission;
        if (!emitter->enabled)
            continue;
        emitter->plan.emits_early = FLECK_SHORTCUTS && can_emit_early(emitter);
        plan->ties |= emitter->plan.ties | (emitter->plan.size_unknown ? FLECK_UNBOUNDED : 0);
        plan->raises_events |=
            emitter->events.birth || emitter->events.death || emitter->events.collision;

        drifts |= (emitter->plan.expressions & (FLECK_BY_CLOCK | FLECK_BY_ID)) != 0;

        const bool varies =
            emission->bursts.count ||
            (emitter->plan.emits && (emission->knot_count || emitter->plan.births_go_by_clock));
        if (emitter->loop && varies)
            plan->loop = FLECK_MAX(plan->loop, emitter->duration / emitter->speed);

        // A rare burst, or one of a few particles that fly, may have gone the short way.
        const bool few = emitter->plan.min_density > 0.5F &&
                         (emitter->plan.spawns || emitter->start.speed.is.depends ||
                          !scalar_is(&emitter->start.speed, 0) || emitter->start.velocity.depends ||
                          emitter->shape.position.depends);
        plan->is_regular &=
            !(few && !(emitter->loop && emitter->plan.emits && !emitter->plan.spawns));
        for (int j = 0; j < emission->bursts.count; j++)
            plan->is_regular &= ((const fleck_burst *)emission->bursts.items)[j].probability == 1;
    }
    plan->is_regular &= !drifts;
    plan->settles = effect->info.endless && plan->loop == 0 && !drifts;
    plan->reach = fleck_effect_reach(effect, effect->initial_parameters);
}
