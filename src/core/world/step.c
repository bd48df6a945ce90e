// Steps a whole world: splits the instances' substeps among threads, and keeps their results in
// play order.
#include "step.h"

#include "detail.h"
#include "validate.h"

// An instance's progress through a tick.
enum { TICK_WAITING, TICK_BETWEEN_SUBSTEPS, TICK_UPDATED, TICK_DONE };

// What an instance costs besides its particles, in particles.
#define INSTANCE_WEIGHT 128
#define CONVOY_WEIGHT 2560
// Of a step that is very many fixed steps, only so many are taken one by one.
#define MAX_FIXED_TICKS 1e6
// A step of no more fixed steps than this is not looked at for any to skip.
#define MIN_SKIPPED_TICKS 8

typedef struct tick_work {
    fleck_world *world;
    fleck_order_entry *order;
    const fleck_tick *tick;
    int job_count;
} tick_work;

static bool open_entry(const tick_work *work, fleck_order_entry *entry)
{
    if (entry->progress == TICK_WAITING &&
        (!entry->instance || !fleck_begin_tick(work->world, entry->instance, work->tick)))
        entry->progress = TICK_DONE;
    if (entry->progress == TICK_DONE)
        return false;
    fleck_begin_substep(work->world, entry->instance);
    entry->progress = TICK_UPDATED;
    return true;
}

static void finish_entry(fleck_world *world, fleck_order_entry *entry, bool in_task)
{
    fleck_instance_state *instance = entry->instance;
    if (!fleck_finish_substep(world, instance, in_task))
        return;
    entry->weight = instance_particles(instance);
    entry->progress = instance->saved.time < instance->tick.end ? TICK_BETWEEN_SUBSTEPS : TICK_DONE;
    if (entry->progress == TICK_DONE)
        fleck_end_tick(instance);
    if (entry->progress == TICK_DONE && !entry->weight && fleck_instance_is_finished(instance)) {
        instance->saved.ended = true;
        fleck_atomic_add(&world->removals, 1);
    }
}

// Whether an instance can finish its substep out of turn. The order matters to the game's events
// and to the budget, and children may need more room than a task can foresee.
static bool finishes_at_once(const fleck_world *world, const fleck_instance_state *instance,
                             bool in_task)
{
    const fleck_effect_plan *plan = &instance->effect->plan;
    return !world->budgeted && !plan->raises_events &&
           !(in_task && (plan->needs & FLECK_NEEDS_EVENTS));
}

// Opens a convoy of the entries before `end`, and returns its first.
static int open_convoy(const tick_work *work, int first, int end)
{
    int i = end;
    for (int weight = 0; i > first && weight < CONVOY_WEIGHT;) {
        fleck_order_entry *entry = &work->order[--i];
        // A later instance's own memory has arrived by now, and says where its emitters are.
        if (i - 5 >= first && entry[-5].instance)
            emitter_prefetch(entry[-5].instance, true);
        if (i - 8 >= first && entry[-8].instance)
            instance_prefetch(entry[-8].instance, true);
        if (!open_entry(work, entry))
            continue;
        if (FLECK_SHORTCUTS)
            fleck_emit_early(work->world, entry->instance);
        weight += entry->weight + INSTANCE_WEIGHT;
    }
    return i;
}

// Small instances go through their substep in convoys that fit the cache, one part at a time. So
// the code of a part stays in its cache too, and does not wait for what the last part has just
// stored.
static void step_entries(const tick_work *work, int first, int end, bool in_task)
{
    fleck_order_entry *order = work->order;
    // Last first, so that the draw which follows begins with what is still in the cache.
    for (int low; end > first; end = low) {
        low = open_convoy(work, first, end);
        for (int i = end - 1; i >= low; i--)
            if (order[i].progress == TICK_UPDATED)
                fleck_update_instance(work->world, order[i].instance,
                                      i - 2 >= first ? order[i - 2].instance : NULL);
        for (int i = end - 1; i >= low; i--)
            if (order[i].progress == TICK_UPDATED &&
                finishes_at_once(work->world, order[i].instance, in_task))
                finish_entry(work->world, &order[i], in_task);
    }
}

static void run_job(int index, int worker, void *data)
{
    (void)worker;
    const tick_work *work = data;
    fleck_job *job = &work->world->jobs[index];
    if (!job->state) {
        step_entries(work, job->first_entry, job->end_entry, true);
        return;
    }
    double began = world_clock(work->world);
    work->world->kernels->update(&job->pass);
    job->seconds = world_clock(work->world) - began;
}

static void run_jobs(tick_work *work)
{
    fleck_parallel_for(&work->world->scheduler, work->job_count, run_job, work);
    for (int i = 0; i < work->job_count; i++) {
        fleck_job *job = &work->world->jobs[i];
        if (!job->state)
            continue;
        merge_pass(job->state, &job->pass);
        job->state->seconds[0] += job->pass.newborn ? 0 : job->seconds;
    }
    work->job_count = 0;
}

static void add_job(tick_work *work, fleck_job job)
{
    work->world->jobs[work->job_count++] = job;
    if (work->job_count == FLECK_MAX_JOBS)
        run_jobs(work);
}

static void add_passes(tick_work *work, const fleck_instance_state *instance,
                       fleck_emitter_state *state, int first, bool newborn)
{
    for (; first < state->live.count; first += FLECK_JOB_PARTICLES) {
        int count = FLECK_MIN(state->live.count - first, FLECK_JOB_PARTICLES);
        fleck_job job = {.state = state};
        plan_pass(&job.pass, instance, state, first, count, newborn);
        add_job(work, job);
    }
}

void fleck_update_in_jobs(fleck_world *world, const fleck_instance_state *instance,
                          fleck_emitter_state *state, int first)
{
    tick_work work = {.world = world};
    add_passes(&work, instance, state, first, true);
    run_jobs(&work);
}

// Large instances are split into passes, and runs of small ones are grouped.
static void split_into_jobs(tick_work *work, int count)
{
    for (int i = 0, first = 0, weight = 0; i < count; i++) {
        fleck_order_entry *entry = &work->order[i];
        bool large = entry->weight > FLECK_JOB_PARTICLES;
        weight += large || entry->progress == TICK_DONE ? 0 : entry->weight + INSTANCE_WEIGHT;
        if (large || weight >= FLECK_JOB_PARTICLES || i + 1 == count) {
            if (weight)
                add_job(work, (fleck_job){.first_entry = first, .end_entry = i + !large});
            first = i + 1;
            weight = 0;
        }
        if (large && open_entry(work, entry))
            for (int emitter = 0; emitter < entry->instance->emitter_count; emitter++)
                add_passes(work, entry->instance, &entry->instance->emitters[emitter], 0, false);
    }
    run_jobs(work);
}

void fleck_run_tick(fleck_world *world, fleck_order_entry *order, int count, const fleck_tick *tick)
{
    tick_work work = {world, order, tick, 0};
    for (int i = 0; i < count; i++)
        order[i].progress = TICK_WAITING;
    for (bool more = count > 0; more;) {
        if (world->jobs)
            split_into_jobs(&work, count);
        else
            step_entries(&work, 0, count, false);
        more = false;
        for (int i = 0; i < count; i++) {
            if (order[i].progress == TICK_UPDATED)
                finish_entry(world, &order[i], false);
            more |= order[i].progress != TICK_DONE;
        }
    }
}

static void restart_stale_instances(fleck_world *world)
{
    for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1)) {
        fleck_instance_state *instance = world->order[i].instance;
        if (instance->saved.stale && !instance->saved.asleep)
            fleck_start_instance(world, instance, instance->saved.age);
    }
    world->has_stale = false;
}

// Takes moving colliders a fraction of the way to where the game has put them.
static void advance_colliders(fleck_environment *environment, float travel)
{
    for (uint64_t slots = environment->moving_colliders; slots; slots &= slots - 1) {
        fleck_collider *before = &environment->colliders_before[fleck_lowest_bit(slots)];
        *before =
            fleck_collider_mix(before, &environment->colliders[fleck_lowest_bit(slots)], travel);
    }
    if (travel >= 1)
        environment->moving_colliders = 0;
}

static void tick_awake(fleck_world *world, const fleck_tick *tick)
{
    fleck_order_entry *stepping = world->visibility.stepping;
    int count = 0;
    for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1))
        if (!world->order[i].instance->saved.asleep)
            stepping[count++] = world->order[i];

    fleck_run_tick(world, stepping, count, tick);
    for (int i = 0; i < count; i++)
        world->order[stepping[i].instance->order_index].weight = stepping[i].weight;
}

// Ended instances go at a tick and not at a call, so that ids do not depend on the frame rate.
static void tick_world(fleck_world *world, const fleck_tick *tick)
{
    if (world->removals)
        fleck_compact_order(world, true);
    if (world->visibility.in_use)
        tick_awake(world, tick);
    else
        fleck_run_tick(world, world->order, world->order_count, tick);
    advance_colliders(&world->environment, tick->travel);
}

// Has each instance skip what no one would see of a long step. Returns how many of the ticks all of
// them have skipped.
static double skip_fixed_ticks(fleck_world *world, double ticks, double travel)
{
    double common = ticks - 1;
    for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1)) {
        fleck_instance_state *instance = world->order[i].instance;
        const double skipped = fleck_skip_ticks(world, instance, ticks, travel);
        instance->tick.idle_until = world->ticks_run + skipped;
        common = FLECK_MIN(common, skipped);
    }
    // Colliders do not travel through a step that may be skipped in part, whoever skips it.
    if (ticks * world->definition.fixed_step > FLECK_MIN_SKIP)
        advance_colliders(&world->environment, 1);
    return common;
}

// For instances that live too long to skip any, and cannot take millions of ticks either.
static void take_as_one_tick(fleck_world *world, double ticks)
{
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        const double idle =
            instance ? FLECK_MAX(instance->tick.idle_until - world->ticks_run, 0) : 0;
        if (!instance || idle >= ticks || instance->saved.asleep)
            continue;
        instance->tick.idle_until = 0;
        fleck_run_tick(world, &world->order[i], 1,
                       &(fleck_tick){.seconds = (ticks - idle) * world->definition.fixed_step,
                                     .travel = 1,
                                     .scaled = true,
                                     .unseen = true});
    }
}

// Returns the seconds that it simulated.
static double run_fixed_ticks(fleck_world *world, double seconds)
{
    const double step = world->definition.fixed_step, given = world->environment.lead + seconds;
    const double ticks = floor((given + FLECK_INSTANT) / step), first = world->ticks_run;
    double done = ticks > MIN_SKIPPED_TICKS ? skip_fixed_ticks(world, ticks, step / given) : 0;
    if (ticks - done > MAX_FIXED_TICKS) {
        world->ticks_run = first + done;
        take_as_one_tick(world, ticks - done - MAX_FIXED_TICKS / 1000);
        done = ticks - MAX_FIXED_TICKS / 1000;
    }

    for (int left = (int)(ticks - done); left > 0; left--) {
        const double available = given - (ticks - left) * step;
        const float travel = available - step <= FLECK_INSTANT ? 1 : (float)(step / available);
        world->ticks_run = first + ticks - left;
        tick_world(world, &(fleck_tick){.seconds = step, .travel = travel, .scaled = true});
    }
    world->ticks_run = first + ticks;
    world->environment.lead = FLECK_CLAMP(given - ticks * step, 0, step);
    return ticks * step;
}

bool fleck_world_step(fleck_world *world, double seconds)
{
    if (!duration_is_valid(seconds))
        return false;
    world->events.count = 0;
    if (world->gpu)
        world->gpu->calls->begin_step(world->gpu);
    if (world->has_stale)
        restart_stale_instances(world);
    if (world->visibility.in_use)
        fleck_update_visibility(world);

    if (world->definition.fixed_step > 0 && seconds > 0)
        seconds = run_fixed_ticks(world, seconds);
    else if (seconds > 0)
        tick_world(world, &(fleck_tick){.seconds = seconds, .travel = 1, .scaled = true});

    world->visibility.clock += seconds;
    if (world->visibility.in_use)
        fleck_expire_sleepers(world);
    if (world->budgeted)
        fleck_enforce_budget(world);
    if (world->gpu)
        world->gpu->calls->end_step(world->gpu);
    return true;
}
