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
}

static float spaced_fraction(const fleck_spacing *spacing, double clock, uint64_t index, int count)
{
    if (spacing->mode == FLECK_SPACING_EVEN) {
        int slots = spacing->slots;
        if (!slots)
            slots = count ? count : 16;
        const int gaps = slots - spacing->both_ends;
        return gaps ? (float)((double)(index % (uint64_t)slots) / gaps) : 0.5F;
    }
    double runs = clock * spacing->sweep;
    if (spacing->mode == FLECK_SPACING_SWEEP)
        return (float)(runs - floor(runs));
    return (float)fabs(runs - 2 * floor(runs / 2 + 0.5));
}

void fleck_births_add(fleck_births *births, double left, uint32_t group, uint64_t index, int count)
{
    const fleck_emitter *emitter = births->state->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;
    const int at = births->count++;
    FLECK_ASSERT(at < FLECK_BLOCK);
    births->left[at] = (float)FLECK_MAX(left, 0);
    births->group[at] = group + births->ribbon;
    births->x[at] = 0;
    births->thinnable[at] = index || !count || (count == 1 && births->inherited) ? 1.F : 0.F;
    if (emitter->plan.births_go_by_clock) {
        double clock = births->uniforms->time - left - births->state->origin - emitter->delay;
        double loops = FLECK_MAX(clock, 0) / emitter->duration;
        double x = emitter->loop ? loops - floor(loops + FLECK_INSTANT / emitter->duration) : loops;
        births->x[at] = (float)FLECK_CLAMP(x, 0, 1);
        if (spacing && spacing->mode != FLECK_SPACING_RANDOM)
            births->order[at] = spaced_fraction(spacing, clock, index, count);
    }
    if (births->count == FLECK_BLOCK)
        fleck_births_deliver(births);
}

void fleck_births_drop(fleck_births *births, uint64_t count)
{
    births->state->dropped += count;
    births->state->shed += births->out_of_memory ? count : 0;
}

void fleck_births_deliver(fleck_births *births)
{
    births->sink.deliver(births, births->sink.user);
}
