// Finds births room, within the capacity, the budget and the memory cap.
#include "../kernels.h"

#include <string.h>

void fleck_births_open(fleck_births *births, fleck_world *world, fleck_player *player,
                       fleck_stream *stream)
{
    births->world = world;
    births->player = player;
    births->stream = stream;
    births->legacy = NULL;
    births->by_hand = NULL;
    births->full = births->starved = false;
    births->count = births->delivered = births->stillborn = 0;
    births->share = 1;
}

static float place_in_order(const fleck_spacing *spacing, double clock, uint64_t index, int count)
{
    if (spacing->mode == FLECK_SPACING_EVEN) {
        int slots = spacing->slots ? spacing->slots
                    : count        ? count
                                   : 16,
            gaps = slots - spacing->both_ends;
        return gaps ? (float)((double)(index % (uint64_t)slots) / gaps) : 0.5F;
    }
    double runs = clock * spacing->sweep;
    if (spacing->mode == FLECK_SPACING_SWEEP)
        return (float)(runs - floor(runs));
    return (float)fabs(runs - 2 * floor(runs / 2 + 0.5));
}

void fleck_births_add(fleck_births *births, double left, uint32_t group, uint64_t index, int count)
{
    const fleck_emitter *emitter = births->stream->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;
    const int at = births->count++;
    births->left[at] = (float)FLECK_MAX(left, 0);
    births->group[at] = group;
    births->x[at] = 0;
    if (emitter->births_go_by_clock) {
        double clock = births->player->time - left - births->stream->origin - emitter->delay;
        double loops = FLECK_MAX(clock, 0) / emitter->duration;
        double x = emitter->loop ? loops - floor(loops + FLECK_INSTANT / emitter->duration) : loops;
        births->x[at] = (float)FLECK_CLAMP(x, 0, 1);
        if (spacing && spacing->mode != FLECK_SPACING_RANDOM)
            births->order[at] = place_in_order(spacing, clock, index, count);
    }
    if (births->count == FLECK_BLOCK)
        fleck_births_deliver(births);
}

void fleck_births_drop(fleck_births *births, uint64_t count)
{
    births->stream->dropped += count;
    births->stream->shed += births->starved ? count : 0;
}

// Grows toward what the emission is expected to need, and only past that if it must.
static bool grow_stream(fleck_births *births, int wanted)
{
    fleck_stream *stream = births->stream;
    fleck_store *store = &stream->live;
    double peak = fleck_expected_peak(stream->emitter, births->player->parameters);
    double expected = peak * 1.025 + sqrt(peak), leap = FLECK_MAX(4.0 * wanted, 4096),
           steady = 1.25 * wanted;
    double capacity = wanted <= expected ? FLECK_MIN(expected, leap)
                      : wanted < 4096    ? 2 * wanted
                                         : steady;
    // Under a memory cap a smaller store may still fit.
    const double tries[3] = {capacity, FLECK_MIN(steady, capacity), wanted};
    for (int i = 0; i < (wanted > store->capacity * 1.1 ? 3 : 2); i++) {
        int slots = ((int)FLECK_MIN(tries[i], FLECK_MAX_PARTICLES) + FLECK_WIDEST - 1) /
                    FLECK_WIDEST * FLECK_WIDEST;
        if (fleck_store_reshape(births->world, stream->emitter, store, store->columns, slots))
            return true;
    }
    return false;
}

// How many of `wanted` more fit.
static int find_room(fleck_births *births, int wanted)
{
    const fleck_store *store = &births->stream->live;
    const int fixed = births->stream->emitter->capacity;
    if (births->world->budgeted)
        wanted = FLECK_CLAMP(births->world->budget_left, 0, wanted);
    wanted = FLECK_MIN(wanted, (fixed ? fixed : FLECK_MAX_PARTICLES) - store->count);
    if (store->count + wanted > store->capacity &&
        (births->starved || !grow_stream(births, store->count + wanted))) {
        births->starved = true;
        return store->capacity - store->count;
    }
    return wanted;
}

// Births that are dead by the step's end never fill a pool, so this bounds the work on them: by the
// particles that the emitter could have, and an allowance for the tick.
static bool is_futile(const fleck_births *births)
{
    const double excess = births->stillborn - FLECK_BLOCK * (4 + 4096.0 * births->share);
    if (excess <= 0)
        return false;
    const fleck_emitter *emitter = births->stream->emitter;
    const size_t most =
        FLECK_MIN((size_t)(emitter->capacity ? emitter->capacity : FLECK_MAX_PARTICLES),
                  births->world->definition.particle_budget);
    const double peak = fleck_expected_peak(emitter, births->player->parameters);
    return excess > 8 * FLECK_MIN(peak, (double)most);
}

void fleck_births_deliver(fleck_births *births)
{
    fleck_stream *stream = births->stream;
    fleck_store *store = &stream->live;
    int done = 0;
    while (done < births->count && !births->full) {
        int count = find_room(births, births->count - done), first = store->count;
        births->full = count == 0;
        if (births->full)
            break;
        int stillborn =
            kernels_for_run(births->world, store, first, count)->bear(births, done, count);
        store->count += count;
        if (stillborn)
            fleck_store_close_ranks(store, first, 0, store->width);
        store->count -= stillborn;
        stream->births += (uint64_t)count;
        world_count_particles(births->world, count - stillborn);
        births->delivered += count - stillborn;
        done += count;
        births->stillborn += stillborn;
        births->full = stillborn && is_futile(births);
    }
    fleck_births_drop(births, (uint64_t)(births->count - done));
    births->count = 0;
}
