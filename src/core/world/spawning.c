// Finds births room, within the capacity, the budget and the memory cap.
#include "detail.h"
#include "step.h"

// Grows toward what the emission is expected to need, and only past that if it must.
static bool grow_store(fleck_world *world, fleck_births *births, int wanted)
{
    fleck_emitter_state *state = births->state;
    fleck_store *store = &state->live;
    const double peak =
        fleck_expected_peak(state->emitter, births->uniforms->parameters) * births->kept;
    const double steady = 1.25 * wanted;
    double capacity = peak * 1.025 + sqrt(peak);
    if (wanted > capacity)
        capacity = wanted < 4096 ? 2 * wanted : steady;
    // An emitter may never reach its peak. It gets there in leaps that copy a sixteenth of it at
    // most.
    while (capacity > 4096 && capacity / 16 >= wanted)
        capacity /= 16;

    // Under a memory cap a smaller store may still fit.
    const double tries[3] = {capacity, FLECK_MIN(steady, capacity), wanted};
    for (int i = 0; i < (wanted > store->capacity * 1.1 ? 3 : 2); i++) {
        int slots = ((int)FLECK_MIN(tries[i], FLECK_MAX_PARTICLES) + FLECK_MAX_LANES - 1) /
                    FLECK_MAX_LANES * FLECK_MAX_LANES;
        if (fleck_store_reshape(world, state->emitter, store, store->columns, slots))
            return true;
    }
    return false;
}

// How many of `wanted` more fit.
static int find_room(fleck_world *world, fleck_births *births, int wanted)
{
    const fleck_store *store = &births->state->live;
    const int fixed = births->state->emitter->capacity;
    if (world->budgeted && births->uniforms->rank >= 0)
        wanted = FLECK_CLAMP(fleck_budget_room(world, births->uniforms->rank), 0, wanted);
    wanted = FLECK_MIN(wanted, (fixed ? fixed : FLECK_MAX_PARTICLES) - store->count);
    if (store->count + wanted > store->capacity &&
        (births->out_of_memory || !grow_store(world, births, store->count + wanted))) {
        births->out_of_memory = true;
        return store->capacity - store->count;
    }
    return wanted;
}

// Births that are dead by the step's end never fill a pool, so this bounds the work on them: by the
// particles that the emitter could have, and an allowance for the tick.
static bool too_many_expired(const fleck_world *world, const fleck_births *births)
{
    const double excess = births->expired - FLECK_BLOCK * (4 + 4096.0 * births->fraction);
    if (excess <= 0)
        return false;
    const fleck_emitter *emitter = births->state->emitter;
    const size_t most =
        FLECK_MIN((size_t)(emitter->capacity ? emitter->capacity : FLECK_MAX_PARTICLES),
                  world->definition.particle_budget);
    const double peak = fleck_expected_peak(emitter, births->uniforms->parameters);
    return excess > 8 * FLECK_MIN(peak, (double)most);
}

static void deliver_births(fleck_births *births, const fleck_birth_run *run, void *user)
{
    fleck_world *world = user;
    if (births->state->gpu) {
        world->gpu->calls->deliver(world->gpu, births, run);
        return;
    }

    fleck_emitter_state *state = births->state;
    fleck_store *store = &state->live;
    int done = 0;
    while (done < births->count && !births->full) {
        int count = find_room(world, births, births->count - done), first = store->count;
        births->full = count == 0;
        if (births->full)
            break;
        int expired =
            kernels_for_run(world->kernels, store, first, count)->spawn(births, done, count);
        store->count += count;
        if (expired)
            fleck_store_compact(store, first, 0, store->width);
        store->count -= expired;
        state->births += (uint64_t)count;
        world_count_particles(world, births->uniforms, count - expired);
        births->delivered += count - expired;
        done += count;
        births->expired += expired;
        births->full = expired && too_many_expired(world, births);
    }
    fleck_births_drop(births, (uint64_t)(births->count - done));
    births->count = 0;
}

fleck_birth_sink fleck_world_birth_sink(fleck_world *world)
{
    return (fleck_birth_sink){deliver_births, world};
}
