// Sleep. A sleeper is neither stepped nor drawn; it owes the time that passes, and pays when it
// wakes. One that has settled owes nothing, and needs no particles until then.
#include "detail.h"

static double seconds_asleep(const fleck_world *world, const fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    if (!saved->asleep || saved->paused || instance->effect->detail.unseen == FLECK_UNSEEN_PAUSE)
        return 0;
    return (world->visibility.clock - saved->slept_at) * saved->time_scale;
}

double fleck_apparent_time(const fleck_world *world, const fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    return saved->time + saved->forgiven + saved->owed + seconds_asleep(world, instance);
}

void fleck_count_sleep(fleck_world *world, fleck_instance_state *instance)
{
    const double owed = instance->saved.owed + seconds_asleep(world, instance);
    instance->saved.owed = FLECK_MIN(owed, FLECK_MAX_STEP);
    instance->saved.slept_at = world->visibility.clock;
}

double fleck_settling_time(const fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    const double longer =
        effect->plan.chain_varies
            ? fleck_max_chain(effect, instance->parameters) - effect->info.lifetime
            : 0;
    return FLECK_CLAMP(effect->info.duration + FLECK_MAX(longer, 0), 0, FLECK_MAX_STEP);
}

// One of its times by which it is sure to have ended.
static double ending_time(const fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    if (!saved->stopped && (saved->keep || instance->effect->info.endless || saved->period > 0))
        return FLECK_NEVER;
    if (!saved->altered && saved->disturbed_at == -FLECK_NEVER)
        return fleck_settling_time(instance);

    const double chain =
        fleck_max_chain(instance->effect, instance->parameters) + saved->max_given_life;
    const double last_birth =
        saved->stopped ? 0 : instance->effect->info.duration + instance->effect->plan.prewarm;
    return saved->time + last_birth + chain + fleck_longest_live_lifetime(instance);
}

void fleck_schedule_expiry(fleck_world *world, const fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    double *expires = &world->order[instance->order_index].expires;
    const double end = saved->asleep && !saved->ended ? ending_time(instance) : FLECK_NEVER;
    *expires = FLECK_NEVER;
    if (end < FLECK_NEVER && !saved->paused && saved->time_scale > 0 &&
        instance->effect->detail.unseen != FLECK_UNSEEN_PAUSE)
        *expires = saved->slept_at + (end - saved->time - saved->owed) / saved->time_scale;
    world->visibility.next_expiry = FLECK_MIN(world->visibility.next_expiry, *expires);
}

void fleck_expire_sleepers(fleck_world *world)
{
    fleck_visibility *visibility = &world->visibility;
    if (visibility->clock < visibility->next_expiry)
        return;

    visibility->next_expiry = FLECK_NEVER;
    for (int i = 0; i < world->order_count; i++) {
        fleck_order_entry *entry = &world->order[i];
        if (entry->expires > visibility->clock) {
            visibility->next_expiry = FLECK_MIN(visibility->next_expiry, entry->expires);
        } else if (entry->instance) {
            FLECK_ASSERT(entry->instance->saved.asleep);
            fleck_end_instance(world, entry->instance);
        }
    }
}

void fleck_end_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_order_entry *entry = &world->order[instance->order_index];
    fleck_clear_instance(world, instance);
    instance->saved.ended = true;
    entry->weight = 0;
    entry->expires = FLECK_NEVER;
    set_listed(world, instance->order_index, true);
    world->removals++;
}

// Whether its particles look as they would at any later time.
static bool has_settled(const fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    const double quiet = (saved->slept_at - saved->disturbed_at) * saved->time_scale;
    return instance->effect->plan.settles && !saved->altered &&
           saved->time >= fleck_settling_time(instance) && quiet > instance->effect->info.lifetime;
}

static void mark_asleep(fleck_world *world, fleck_instance_state *instance)
{
    instance->saved.asleep = true;
    instance->saved.slept_at = world->visibility.clock;
    instance->uniforms.last_step = instance->saved.last_step = 0;
    fleck_update_rank(world, instance);
    fleck_schedule_expiry(world, instance);
}

void fleck_put_to_sleep(fleck_world *world, fleck_instance_state *instance)
{
    FLECK_ASSERT(!instance->saved.asleep && !instance->saved.essential);
    mark_asleep(world, instance);
    if (has_settled(instance) && can_be_copied(instance) && !instance->saved.textured)
        fleck_destroy_emitters(world, instance);
}

void fleck_make_dormant(fleck_world *world, fleck_instance_state *instance, double age)
{
    fleck_destroy_emitters(world, instance);
    fleck_rewind_instance(world, instance);
    instance->saved.time = instance->saved.epoch = 0;
    instance->saved.age = -1;
    instance->saved.owed = age;
    instance->saved.altered = false;
    instance->saved.disturbed_at = -FLECK_NEVER;
    mark_asleep(world, instance);
    set_listed(world, instance->order_index, true);
}

// Those that are played one after another, and so often stand together, take different moments.
static const fleck_instance_state *pick_moment(const fleck_warm_state *warm,
                                               const fleck_instance_state *instance, bool settled)
{
    FLECK_ASSERT(!settled || warm->settled_count > 0);
    return settled ? warm->settled[instance->saved.id.index % (uint32_t)warm->settled_count]
                   : warm->start;
}

// Gives it the particles of one of its times: from a warm state, or else by a replay.
static void start_at(fleck_world *world, fleck_instance_state *instance, double time)
{
    const bool fresh = instance->saved.fresh;
    const fleck_effect_plan *plan = &instance->effect->plan;
    const bool settled = plan->settles && time >= fleck_settling_time(instance);
    const fleck_warm_state *warm =
        settled || plan->prewarm > 0 ? fleck_find_warm_state(world, instance, true) : NULL;
    const double warm_up = fleck_rewind_instance(world, instance);
    fleck_update_quality(world, instance);

    if (!warm || !fleck_copy_instance(world, pick_moment(warm, instance, settled), instance)) {
        fleck_rewind_instance(world, instance);
        fleck_catch_up(world, instance, warm_up + time);
    } else if (settled) {
        instance->saved.forgiven = time - instance->saved.time;
    } else {
        fleck_catch_up(world, instance, time);
    }
    instance->saved.fresh = fresh;
}

bool fleck_wake(fleck_world *world, fleck_instance_state *instance)
{
    fleck_saved_instance *saved = &instance->saved;
    if (!saved->asleep && saved->owed == 0)
        return true;
    const bool dormant = !instance->emitters,
               settled = !dormant && saved->asleep && has_settled(instance);
    if (dormant && !fleck_create_emitters(world, instance))
        return false;

    fleck_count_sleep(world, instance);
    const double owed = saved->owed;
    if (saved->asleep && saved->moved)
        fleck_place_instance(instance, &saved->target);
    saved->owed = 0;
    saved->asleep = false;
    world->order[instance->order_index].expires = FLECK_NEVER;
    set_listed(world, instance->order_index, true);
    fleck_update_rank(world, instance);

    if (dormant)
        start_at(world, instance, FLECK_MIN(saved->time + saved->forgiven + owed, FLECK_MAX_STEP));
    else if (settled)
        saved->forgiven += owed;
    else
        fleck_catch_up(world, instance, owed);
    return true;
}

void fleck_refill(fleck_world *world, fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    const double quiet = (world->visibility.clock - saved->disturbed_at) * saved->time_scale;
    if (!saved->altered && quiet > instance->effect->info.lifetime)
        start_at(world, instance, FLECK_MIN(fleck_apparent_time(world, instance), FLECK_MAX_STEP));
}

void fleck_restart_instance(fleck_world *world, fleck_instance_state *instance, double age)
{
    fleck_saved_instance *saved = &instance->saved;
    instance->sphere_is_stale = true;
    if (!instance->emitters && (saved->essential || !world->visibility.in_use) &&
        !fleck_create_emitters(world, instance))
        return;
    if (world->visibility.in_use && !saved->essential && !saved->textured &&
        (age < 0 || saved->asleep)) {
        fleck_make_dormant(world, instance, FLECK_MAX(age, 0));
        return;
    }

    saved->asleep = saved->altered = false;
    saved->disturbed_at = -FLECK_NEVER;
    world->order[instance->order_index].expires = FLECK_NEVER;
    set_listed(world, instance->order_index, true);
    fleck_update_rank(world, instance);
    fleck_start_instance(world, instance, age);
    if (world->budgeted)
        fleck_enforce_budget(world);
}
