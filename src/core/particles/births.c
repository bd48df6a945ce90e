#include "births.h"

void fleck_births_open(fleck_births *births, fleck_birth_sink sink, const fleck_uniforms *uniforms,
                       fleck_emitter_state *state)
{
    births->sink = sink;
    births->uniforms = uniforms;
    births->state = state;
    births->inherited = NULL;
    births->by_hand = NULL;
    births->full = births->out_of_memory = false;
    births->count = births->delivered = births->expired = 0;
    births->fraction = 1;
    births->kept = state->emitter->plan.thins ? kept_fraction(uniforms, state->emitter) : 1;
    births->ribbon = state->ribbon;
    const fleck_spacing *spacing = state->emitter->shape.spacing;
    births->placed = state->emitter->plan.births_go_by_clock || (spacing && spacing->is_bolt);
}

static int even_slots(const fleck_spacing *spacing, int count)
{
    if (spacing->slots)
        return spacing->slots;
    return count ? count : 16;
}

static float spaced_fraction(const fleck_spacing *spacing, double clock, uint64_t index, int count)
{
    if (spacing->mode == FLECK_SPACING_EVEN) {
        const int slots = even_slots(spacing, count);
        const int gaps = slots - spacing->both_ends;
        return gaps ? (float)((double)(index % (uint64_t)slots) / gaps) : 0.5F;
    }
    double runs = clock * spacing->sweep;
    if (spacing->mode == FLECK_SPACING_SWEEP)
        return (float)(runs - floor(runs));
    return (float)fabs(runs - 2 * floor(runs / 2 + 0.5));
}

// The even positions go to the trunk and then to each branch in turn, which is a ribbon of its own.
// There are as many branches as can have two particles each.
static void place_in_bolt(fleck_births *births, int at, uint32_t group, uint64_t index, int count)
{
    const fleck_spacing *spacing = births->state->emitter->shape.spacing;
    fleck_strands *strands = &births->strands;
    const int slots = even_slots(spacing, count), slot = (int)(index % (uint64_t)slots);
    const int branches = FLECK_CLAMP(slots / 2 - 2, 0, spacing->branches);
    const double share = spacing->branch_share;
    const int shared = (int)(slots * share / (1 + branches * share));
    const int each = FLECK_MAX(shared, 2), trunk = slots - branches * each;
    FLECK_ASSERT(!branches || trunk >= 2);

    strands->key[at] = fleck_mix2(group, births->state->key_base);
    strands->number[at] = 0;
    strands->trunk_gaps[at] = (float)(trunk - 1);
    strands->branch_gaps[at] = (float)(each - 1);
    if (!branches)
        return;
    if (slot < trunk) {
        births->order[at] = (float)slot / (float)(trunk - 1);
        return;
    }

    const int number = 1 + (slot - trunk) / each;
    strands->number[at] = (float)number;
    births->order[at] = (float)((slot - trunk) % each) / (float)(each - 1);
    births->group[at] += fleck_mix((uint32_t)number);
}

static inline double birth_clock(const fleck_births *births, double left)
{
    const fleck_emitter *emitter = births->state->emitter;
    return births->uniforms->time * emitter->speed - left - births->state->origin * emitter->speed -
           emitter->delay;
}

double fleck_birth_clock(const fleck_births *births, double left)
{
    return birth_clock(births, left);
}

void fleck_births_place(fleck_births *births, double left, uint32_t group, uint64_t index,
                        int count)
{
    const fleck_emitter *emitter = births->state->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;
    const int at = births->count - 1;
    if (emitter->plan.births_go_by_clock) {
        double clock = birth_clock(births, left);
        double loops = FLECK_MAX(clock, 0) / emitter->duration;
        double x = emitter->loop ? loops - floor(loops + FLECK_INSTANT / emitter->duration) : loops;
        births->x[at] = (float)FLECK_CLAMP(x, 0, 1);
        if (spacing && spacing->mode != FLECK_SPACING_RANDOM)
            births->order[at] = spaced_fraction(spacing, clock, index, count);
    }
    if (spacing && spacing->is_bolt)
        place_in_bolt(births, at, group, index, count);
}

void fleck_births_drop(fleck_births *births, uint64_t count)
{
    births->state->dropped += count;
    births->state->shed += births->out_of_memory ? count : 0;
}

void fleck_births_deliver(fleck_births *births)
{
    births->sink.deliver(births, NULL, births->sink.user);
}

void fleck_births_add_run(fleck_births *births, const fleck_birth_run *run)
{
    FLECK_ASSERT(births->state->gpu);
    births->sink.deliver(births, run, births->sink.user);
}
