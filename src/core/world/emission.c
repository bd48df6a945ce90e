// When an emitter's own particles are born. Rates and bursts are merged in order of time, so that
// a particle has the same instant and the same number at any frame rate.
#include "step.h"

// A stretch of an emitter's clock, and what becomes of the births in it.
typedef struct emission_run {
    const fleck_instance_state *instance;
    const fleck_emitter_state *state;
    const fleck_emitter *emitter;
    fleck_counters counters;
    fleck_births *births; // NULL: they are only counted
    double counted;
    double end;   // of the step, on the emitter's clock
    double speed; // of the instance
} emission_run;

// One of the instance's times, on an emitter's clock.
static double emitter_clock(const fleck_emitter_state *state, double time)
{
    return (time - state->origin) * state->emitter->speed;
}

// A rate that changes evenly through a piece of time.
typedef struct flow {
    fleck_rate_counter *counter;
    double rate, slope, total;
    double interval; // between births, if there is no slope
    double slack;    // so near to a whole birth is a birth
    double next;     // the time of the next birth, from the piece's start
    uint32_t salt;
} flow;

// Finds the time of a flow's next birth, which comes when the carry reaches 1, or sooner by jitter.
static FLECK_INLINE void find_next_birth(flow *rate, double jitter, double length)
{
    double lacking = 1 - rate->counter->carry;
    if (jitter > 0)
        lacking -= jitter * fleck_sample((uint32_t)rate->counter->births, rate->salt);
    if (lacking > rate->total + rate->slack || rate->total <= 0) {
        rate->next = FLECK_NEVER;
        return;
    }
    double time = lacking * rate->interval;
    if (rate->slope != 0)
        time =
            2 * lacking /
            (rate->rate + sqrt(FLECK_MAX(rate->rate * rate->rate + 2 * rate->slope * lacking, 0)));
    rate->next = FLECK_CLAMP(time, 0, length);
}

// Takes all of a flow's remaining births at once.
static double take_remaining(flow *rate, double jitter, double length)
{
    double whole =
        rate->total > 0
            ? floor(FLECK_CLAMP(rate->counter->carry + rate->total + rate->slack, 0, 1e18))
            : 0;
    rate->counter->births += (uint64_t)whole;
    rate->counter->carry -= whole;
    find_next_birth(rate, jitter, length);
    if (rate->next == FLECK_NEVER)
        return whole;
    rate->counter->births++;
    rate->counter->carry--;
    return whole + 1;
}

// Hands the GPU all but the last few of a flow's births before `until`, which are `left` less their
// times from the step's end. At least one birth has been taken, so none is cut off by the start.
static FLECK_NOINLINE void take_run(fleck_births *births, flow *rate, double jitter, double left,
                                    double until)
{
    const double lacking = 1 - rate->counter->carry,
                 count = floor((rate->rate + rate->slope * until / 2) * until - lacking) - 1;
    if (!(count > FLECK_SINGLE_BIRTHS))
        return;

    const double reached = sqrt(FLECK_MAX(rate->rate * rate->rate + 2 * rate->slope * lacking, 0));
    const fleck_birth_run run = {.count = (int)FLECK_MIN(count, FLECK_MAX_PARTICLES),
                                 .left = left - (rate->slope == 0
                                                     ? lacking * rate->interval
                                                     : 2 * lacking / (rate->rate + reached)),
                                 .rate = reached,
                                 .slope = rate->slope,
                                 .jitter = jitter,
                                 .salt = rate->salt,
                                 .index = rate->counter->births};
    fleck_births_add_run(births, &run);
    rate->counter->births += (uint64_t)run.count;
    rate->counter->carry -= run.count;
}

// `kind` is 0 for time and 1 for distance. The rate goes from `first` to `last`.
static FLECK_INLINE flow open_flow(emission_run *run, int kind, double first, double last,
                                   double length)
{
    flow opened = {.counter = kind ? &run->counters.by_distance : &run->counters.by_time,
                   .rate = first,
                   .slope = last == first ? 0 : (last - first) / length,
                   .total = (first + last) / 2 * length,
                   .interval = 1 / FLECK_MAX(first, 1e-18),
                   .slack = FLECK_INSTANT * (last + 1),
                   .salt = fleck_mix(run->state->key_base + (uint32_t)kind)};
    find_next_birth(&opened, run->emitter->emission.jitter, length);
    return opened;
}

// Queues the next birth, and those that follow it by `until`. Their times from the step's end are
// `left` less their own.
static FLECK_INLINE void take_births(fleck_births *births, flow *rate, double jitter, double length,
                                     double left, double until)
{
    // The copies can stay in registers.
    flow own = *rate;
    fleck_rate_counter counter = *own.counter;
    own.counter = &counter;
    do {
        fleck_births_add(births, left - own.next, 0, counter.births++, 0);
        counter.carry--;
        find_next_birth(&own, jitter, length);
    } while (own.next <= until && !births->full);
    *rate->counter = counter;
    rate->next = own.next;
}

// Counts the births that were not queued, and keeps the remainder.
static FLECK_INLINE void close_flow(emission_run *run, flow *rate, double length)
{
    if (rate->next != FLECK_NEVER) {
        const double rest = take_remaining(rate, run->emitter->emission.jitter, length);
        run->counted += rest;
        if (run->births)
            fleck_births_drop(run->births, (uint64_t)rest);
    }
    const double carry = rate->counter->carry + rate->total;
    rate->counter->carry = FLECK_CLAMP(carry, -1, 1);
}

// What emit_piece does for one rate over time that does not change, and births on the CPU.
static FLECK_INLINE void emit_steadily(emission_run *run, double from, double to, double rate)
{
    const double length = to - from;
    flow steady = open_flow(run, 0, rate, rate, length);
    if (steady.next != FLECK_NEVER && !run->births->full)
        take_births(run->births, &steady, run->emitter->emission.jitter, length, run->end - from,
                    length);
    close_flow(run, &steady, length);
}

// `rates` holds, for time and for distance, the rate at `from` and at `to`.
static void emit_piece(emission_run *run, double from, double to, double rates[2][2])
{
    const double length = to - from, jitter = run->emitter->emission.jitter;
    fleck_births *births = run->births;
    const int kinds = rates[1][0] + rates[1][1] > 0 ? 2 : 1;
    flow flows[2];
    for (int i = 0; i < kinds; i++)
        flows[i] = open_flow(run, i, rates[i][0], rates[i][1], length);
    while (births && !births->full) {
        const int sooner = kinds == 2 && flows[1].next < flows[0].next;
        if (flows[sooner].next == FLECK_NEVER)
            break;
        // One flow's births, until it is the other's turn.
        const double until = kinds == 2 ? FLECK_MIN(flows[!sooner].next, length) : length,
                     left = run->end - from;
        if (run->state->gpu) {
            flow *own = &flows[sooner];
            fleck_births_add(births, left - own->next, 0, own->counter->births++, 0);
            own->counter->carry--;
            take_run(births, own, jitter, left, until);
            find_next_birth(own, jitter, length);
            continue;
        }
        take_births(births, &flows[sooner], jitter, length, left, until);
    }
    for (int i = 0; i < kinds; i++)
        close_flow(run, &flows[i], length);
}

// For a loop that begins at `start` on the emitter's clock.
static fleck_moment moment_of(const emission_run *run, double start, double x, uint32_t key)
{
    const fleck_emitter *emitter = run->emitter;
    const double time = run->state->origin * emitter->speed + start + x * emitter->duration;
    return (fleck_moment){x, time, key, run->instance->parameters};
}

static double rate_at(const emission_run *run, int by_distance, double start, double x)
{
    const fleck_emission *emission = &run->emitter->emission;
    if (by_distance && run->speed == 0)
        return 0;
    const fleck_scalar *scalar = by_distance ? &emission->per_distance : &emission->rate;
    double rate = scalar->value;
    if (scalar->is.depends) {
        const fleck_moment moment = moment_of(run, start, x, run->state->key_base);
        rate = fleck_scalar_when(scalar, &moment);
    }
    rate *= by_distance ? run->speed : 1;
    return FLECK_CLAMP(rate, 0, FLECK_MAX_RATE);
}

// The lines through two Gauss points, which have the integral of any cubic between the two x.
static void rates_between(const emission_run *run, double start, double x0, double x1,
                          double rates[2][2])
{
    const double root_third = 0.5773502691896258, middle = (x0 + x1) / 2,
                 aside = (x1 - x0) / 2 * root_third;
    for (int i = 0; i < 2; i++) {
        double early = rate_at(run, i, start, middle - aside),
               late = rate_at(run, i, start, middle + aside);
        double mean = (early + late) / 2,
               rise = FLECK_CLAMP((late - early) / (2 * root_third), -mean, mean);
        rates[i][0] = mean - rise;
        rates[i][1] = mean + rise;
    }
}

// The part of one loop, which begins at `start`, that lies between two times.
static void emit_loop(emission_run *run, double start, double from, double to)
{
    const fleck_emission *emission = &run->emitter->emission;
    const double duration = run->emitter->duration;
    for (int i = 0; i + 1 < emission->knot_count; i++) {
        double early = start + emission->knots[i] * duration,
               late = start + emission->knots[i + 1] * duration, rates[2][2];
        early = FLECK_MAX(early, from);
        late = FLECK_MIN(late, to);
        if (early >= late)
            continue;
        rates_between(run, start, (early - start) / duration, (late - start) / duration, rates);
        emit_piece(run, early, late, rates);
    }
}

static void emit_at_mean_rate(emission_run *run, double from, double to)
{
    const fleck_emission *emission = &run->emitter->emission;
    double means[2][2] = {{0}}, rates[2][2];
    for (int i = 0; i + 1 < emission->knot_count; i++) {
        rates_between(run, (from + to) / 2, emission->knots[i], emission->knots[i + 1], rates);
        for (int kind = 0; kind < 2; kind++)
            means[kind][1] = means[kind][0] += (rates[kind][0] + rates[kind][1]) / 2 *
                                               (emission->knots[i + 1] - emission->knots[i]);
    }
    emit_piece(run, from, to, means);
}

static void emit_rates(emission_run *run, double from, double to)
{
    const fleck_emitter *emitter = run->emitter;
    const double delay = emitter->delay, duration = emitter->duration;
    // The end of the duration is not part of it.
    from = FLECK_MAX(from, delay);
    to = emitter->loop ? to : FLECK_MIN(to, delay + duration - 16 * FLECK_INSTANT);
    if (!emitter->plan.emits || from >= to)
        return;
    if (!emitter->emission.knot_count) {
        double by_time = rate_at(run, 0, 0, 0), by_distance = rate_at(run, 1, 0, 0);
        emit_piece(run, from, to, (double[2][2]){{by_time, by_time}, {by_distance, by_distance}});
        return;
    }
    // Of very many loops, all but the first and the last are taken at their mean rate.
    const double first = floor((from - delay) / duration), last = floor((to - delay) / duration);
    const bool many = (last - first) * emitter->emission.knot_count > 4096;
    for (int loop = 0; loop <= (many ? 0 : (int)(last - first)); loop++)
        emit_loop(run, delay + (first + loop) * duration, from, to);
    if (many) {
        emit_at_mean_rate(run, delay + (first + 1) * duration, delay + last * duration);
        emit_loop(run, delay + last * duration, from, to);
    }
}

typedef struct burst_firing {
    double instant, loop, cycle;
} burst_firing;

// A burst's first firing at or after a time.
static burst_firing next_firing(const fleck_emitter *emitter, const fleck_burst *burst, double time)
{
    const double duration = emitter->duration;
    const double present =
        emitter->loop ? floor(FLECK_MAX(time - emitter->delay, 0) / duration) : 0;
    for (int ahead = 0; ahead <= emitter->loop && burst->time < duration; ahead++) {
        double loop = present + ahead;
        if (burst->loops == (loop == 0 ? FLECK_LATER_LOOPS : FLECK_FIRST_LOOP))
            continue;

        double first = emitter->delay + loop * duration + burst->time;
        double cycle = 0;
        if (first < time)
            cycle = burst->cycles == 1 ? 1 : ceil((time - first) / burst->interval);
        bool in_loop =
            cycle == 0 || burst->time + cycle * burst->interval < duration - FLECK_INSTANT;
        if (in_loop && (!burst->cycles || cycle < burst->cycles))
            return (burst_firing){first + cycle * burst->interval, loop, cycle};
    }
    return (burst_firing){FLECK_NEVER, 0, 0};
}

// A little more than the rounding of a time, and far less than the least gap between cycles.
static double firing_slack(double time)
{
    return FLECK_INSTANT + fabs(time) * 1e-15;
}

static double next_burst_after(const fleck_emitter *emitter, double time)
{
    double next = FLECK_NEVER;
    for (int i = 0; i < emitter->emission.bursts.count && emitter->enabled; i++) {
        double instant =
            next_firing(emitter, (const fleck_burst *)emitter->emission.bursts.items + i,
                        time + firing_slack(time))
                .instant;
        next = FLECK_MIN(next, instant);
    }
    return next;
}

// How many births bring the emitter up to `count`. When births are only counted, the answer is a
// bound: all of them may be needed.
static int count_missing(emission_run *run, int count)
{
    fleck_births *births = run->births;
    if (!births)
        return count;

    if (births->count)
        fleck_births_deliver(births);
    return FLECK_MAX(count - run->state->live.count, 0);
}

static void fire_bursts(emission_run *run, double instant)
{
    const fleck_emitter *emitter = run->emitter;
    fleck_births *births = run->births;
    for (int i = 0; i < emitter->emission.bursts.count; i++) {
        const fleck_burst *burst = (const fleck_burst *)emitter->emission.bursts.items + i;
        burst_firing firing = next_firing(emitter, burst, instant - firing_slack(instant));
        if (firing.instant > instant + firing_slack(instant))
            continue;
        uint32_t key = fleck_mix2(
            fleck_mix2(run->state->key_base + (uint32_t)i, (uint32_t)(uint64_t)firing.loop),
            (uint32_t)(uint64_t)firing.cycle);
        if (fleck_sample(key, burst->count.is.salt + 0x68E31DA4U) >= burst->probability)
            continue;
        double x = (burst->time + firing.cycle * burst->interval) / emitter->duration;
        const fleck_moment moment =
            moment_of(run, emitter->delay + firing.loop * emitter->duration, FLECK_MIN(x, 1), key);
        double wanted = fleck_scalar_when(&burst->count, &moment) + 0.5;
        int count = (int)FLECK_CLAMP(wanted, 0, FLECK_MAX_PARTICLES), born = 0;
        if (burst->top_up)
            count = count_missing(run, count);

        run->counters.bursts++;
        const int singles = run->state->gpu && count > FLECK_SINGLE_BIRTHS ? 1 : count;
        for (; births && !births->full && born < singles; born++)
            fleck_births_add(births, run->end - instant, run->counters.bursts, (uint64_t)born,
                             count);
        if (births && !births->full && born < count) {
            const fleck_birth_run others = {.count = count - born,
                                            .left = run->end - instant,
                                            .index = (uint64_t)born,
                                            .together = count};
            fleck_births_add_run(births, &others);
            born = count;
        }
        run->counted += count - born;
        if (births)
            fleck_births_drop(births, (uint64_t)(count - born));
    }
}

static void emit_between(emission_run *run, double from, double to)
{
    fleck_counters *counters = &run->counters;
    // Past so many firings in one step, the rest are passed over rather than stall the game.
    const double length = to - from + FLECK_INSTANT,
                 tick = run->instance->tick.end - run->instance->tick.start;
    // Under a period, the instant of the turn belongs to the next one, as its start.
    double last = to + FLECK_INSTANT;
    if (run->instance->saved.period > 0)
        last = FLECK_MIN(last, emitter_clock(run->state, run->instance->saved.next_period) -
                                   4 * FLECK_INSTANT);
    for (int firings = 0; counters->next_burst <= last;
         firings += run->emitter->emission.bursts.count) {
        const double most = 2e6 * FLECK_MIN(length / (tick + FLECK_INSTANT), 1) + 1024;
        double instant = counters->next_burst, until = FLECK_CLAMP(instant, from, to);
        emit_rates(run, from, until);
        from = until;
        fire_bursts(run, instant);
        counters->next_burst =
            next_burst_after(run->emitter, firings > most ? FLECK_MAX(to, instant) : instant);
    }
    emit_rates(run, from, to);
}

static emission_run open_run(const fleck_instance_state *instance, const fleck_emitter_state *state,
                             double end)
{
    emission_run run = {
        instance, state, state->emitter, state->counters, NULL, 0, emitter_clock(state, end), 0};
    if (instance->saved.travels && !scalar_is(&state->emitter->emission.per_distance, 0)) {
        const fleck_vec3 from = instance->saved.before.position, to = instance->goal.position;
        const double x = (double)to.x - from.x, y = (double)to.y - from.y,
                     z = (double)to.z - from.z;
        run.speed =
            sqrt(x * x + y * y + z * z) /
            FLECK_MAX((instance->tick.end - instance->tick.start) * state->emitter->speed, 1e-12);
    }
    return run;
}

void fleck_emission_skip(const fleck_instance_state *instance, fleck_emitter_state *state,
                         double from, double to)
{
    if (instance->saved.stopped)
        return;
    emission_run run = open_run(instance, state, to);
    emit_between(&run, emitter_clock(state, from), run.end);
    state->counters = run.counters;
    state->births += (uint64_t)FLECK_MIN(run.counted, 1e18);
}

bool fleck_emission_fits(const fleck_instance_state *instance, const fleck_emitter_state *state,
                         int room)
{
    if (instance->saved.stopped)
        return true;
    emission_run run = open_run(instance, state, instance->saved.time);
    emit_between(&run, emitter_clock(state, instance->uniforms.from_time), run.end);
    // A few spare slots cover the rounding between counting births and making them.
    return run.counted + 4 <= room || (run.counted == 0 && !state->emitter->plan.emits);
}

// A substep in which an emitter has one rate, and no burst.
typedef struct steady_flow {
    double from, to; // on the emitter's clock
    double rate;
    double carry;       // at the end, if nothing were born
    double most_births; // below 1 if there are none
} steady_flow;

// False if the substep has more to it.
static FLECK_INLINE bool find_steady_flow(steady_flow *steady, const fleck_instance_state *instance,
                                          const fleck_emitter_state *state)
{
    const fleck_emitter *emitter = state->emitter;
    const fleck_emission *emission = &emitter->emission;
    const double from = emitter_clock(state, instance->uniforms.from_time),
                 to = emitter_clock(state, instance->saved.time);
    if (emission->knot_count || !emitter->loop || from < emitter->delay ||
        state->counters.next_burst <= to + FLECK_INSTANT ||
        (instance->saved.travels && !scalar_is(&emission->per_distance, 0)))
        return false;
    const double rate = emission->rate.is.depends
                            ? fleck_scalar_at(&emission->rate, 0, state->key_base,
                                              instance->parameters)
                            : emission->rate.value,
                 carry = state->counters.by_time.carry + rate * (to - from);
    *steady =
        (steady_flow){from, to, rate, carry, carry + emission->jitter + FLECK_INSTANT * (rate + 2)};
    return true;
}

// Births before this time are sure to be gone by the tick's end and to leave nothing behind, so
// they are only counted. In a fixed pool they take others' room, so only a substep is looked at.
static double first_birth_that_matters(const fleck_instance_state *instance,
                                       const fleck_emitter *emitter)
{
    if (emitter->plan.needs & FLECK_NEEDS_EVENTS)
        return -FLECK_NEVER;
    const double end = emitter->capacity ? instance->saved.time : instance->tick.end;
    return end - fleck_max_life(emitter, instance->parameters) / emitter->speed -
           emitter->plan.trail_lifetime / emitter->speed - instance->uniforms.linger - 1e-3;
}

// `steady` may be NULL.
static FLECK_NOINLINE void emit_births(fleck_world *world, fleck_instance_state *instance,
                                       fleck_emitter_state *state, const steady_flow *steady)
{
    const fleck_emitter *emitter = state->emitter;
    double from = instance->uniforms.from_time;
    const double horizon = first_birth_that_matters(instance, emitter);
    if (instance->uniforms.quality < (float)emitter->min_quality) {
        const uint64_t before = state->births;
        fleck_emission_skip(instance, state, from, instance->saved.time);
        state->thinned += state->births - before;
        return;
    }
    if (horizon >= instance->saved.time + FLECK_INSTANT) {
        fleck_emission_skip(instance, state, from, instance->saved.time);
        return;
    }
    if (horizon > from) {
        fleck_emission_skip(instance, state, from, horizon);
        from = FLECK_MIN(horizon, instance->saved.time);
        steady = NULL;
    }
    fleck_births births;
    fleck_births_open(&births, fleck_world_birth_sink(world), &instance->uniforms, state);
    const double tick = instance->tick.end - instance->tick.start;
    if (instance->uniforms.step < tick)
        births.fraction = (float)(instance->uniforms.step / tick);
    emission_run run = open_run(instance, state, instance->saved.time);
    run.births = &births;
    if (FLECK_SHORTCUTS && steady && !state->gpu && steady->from < steady->to)
        emit_steadily(&run, steady->from, steady->to, FLECK_CLAMP(steady->rate, 0, FLECK_MAX_RATE));
    else
        emit_between(&run, emitter_clock(state, from), run.end);
    state->counters = run.counters;
    if (births.count)
        fleck_births_deliver(&births);
}

bool fleck_emit_within(fleck_world *world, fleck_instance_state *instance,
                       fleck_emitter_state *state, double room)
{
    steady_flow steady;
    if (instance->saved.stopped || !find_steady_flow(&steady, instance, state))
        return false;
    // Most steps of a small emitter only add to its carry.
    if (steady.most_births < 1)
        state->counters.by_time.carry = steady.carry;
    else if (steady.most_births + 1 <= room)
        emit_births(world, instance, state, &steady);
    else
        return false;
    return true;
}

void fleck_emit(fleck_world *world, fleck_instance_state *instance, fleck_emitter_state *state)
{
    if (instance->saved.stopped)
        return;
    if (state->emitter->plan.emits ? !fleck_emit_within(world, instance, state, FLECK_NEVER)
                                   : state->counters.next_burst <=
                                         emitter_clock(state, instance->saved.time) + FLECK_INSTANT)
        emit_births(world, instance, state, NULL);
}

void fleck_emission_rewind(const fleck_instance_state *instance, fleck_emitter_state *state,
                           double origin)
{
    const fleck_emitter *emitter = state->emitter;
    state->origin = origin;
    state->counters = (fleck_counters){.bursts = state->counters.bursts};
    if (instance->saved.period > 0) {
        // A period keeps no remainder, so the births in it are rounded to the nearest. Their keys
        // repeat, and a loop's delay is long past.
        state->counters.by_time.carry = state->counters.by_distance.carry = 0.5;
        state->key_offset = state->key_base - (uint32_t)state->births;
        state->origin -= emitter->loop ? emitter->delay / emitter->speed : 0;
    }
    state->counters.next_burst = next_burst_after(emitter, -1);
}

bool fleck_emission_is_over(const fleck_instance_state *instance, const fleck_emitter_state *state)
{
    const fleck_emitter *emitter = state->emitter;
    if (instance->saved.stopped || !emitter->enabled)
        return true;
    if (instance->saved.period > 0)
        return !emitter->plan.emits && !emitter->emission.bursts.count;
    bool flows = emitter->plan.emits &&
                 (emitter->loop ||
                  emitter_clock(state, instance->saved.time) < emitter->delay + emitter->duration);
    return !flows && state->counters.next_burst == FLECK_NEVER;
}
