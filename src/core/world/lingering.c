// Dead particles that are still drawn: for their trails, or until a fixed step has been shown.
#include "step.h"

void fleck_keep_lingering(fleck_world *world, const fleck_instance_state *instance,
                          fleck_emitter_state *state, int first, int from, int to, int deaths)
{
    fleck_store *lingering = &state->lingering;
    if (!keeps_lingering(instance, state))
        return;
    const int wanted = FLECK_MIN(lingering->count + deaths, FLECK_MAX_PARTICLES);
    // If there is no memory for more, a trail only ends with its particle.
    if (wanted > lingering->capacity)
        fleck_store_reshape(world, state->emitter, lingering, state->live.columns,
                            FLECK_MIN(wanted + wanted / 2 + 16, FLECK_MAX_PARTICLES));
    fleck_store_copy_marked(&state->live, first, from, to,
                            state->emitter->plan.needs & FLECK_NEEDS_ORDER, lingering);
}

void fleck_age_lingering(const fleck_world *world, const fleck_instance_state *instance,
                         fleck_emitter_state *state)
{
    fleck_uniforms room;
    const fleck_uniforms *uniforms = emitter_uniforms(&instance->uniforms, state->emitter, &room);
    fleck_store *lingering = &state->lingering;
    float *born = store_at(lingering, FLECK_BORN);
    const float *lifetime = store_at(lingering, FLECK_LIFETIME);
    const double earliest_shown = uniforms->linger > 0 ? instance->tick.start : instance->tick.end;
    const float shown = (float)((earliest_shown - instance->saved.epoch) * state->emitter->speed),
                trail = (float)state->emitter->plan.trail_lifetime;

    for (int i = 0; i < lingering->count && uniforms->epoch_shift != 0; i++)
        born[i] -= uniforms->epoch_shift;
    int gone = 0;
    for (int first = 0, count = lingering->count; first < count; first += 64) {
        uint64_t over = 0;
        for (int i = FLECK_MIN(first + 64, count) - 1; i >= first; i--)
            over = 2 * over + !(shown - born[i] - lifetime[i] < trail);
        lingering->marks[first / 64] = over;
        gone += bit_count(over);
    }

    if (gone && gone < lingering->count) {
        if (state->emitter->plan.needs & FLECK_NEEDS_ORDER)
            fleck_store_compact(lingering, 0, 0, lingering->width);
        else
            fleck_store_fill_holes(lingering, 0, 0, lingering->count, 0, lingering->width);
    }
    lingering->count -= gone;
    if (lingering->count && state->substep.measured_points == state->emitter->plan.ring_size)
        world->kernels->enclose(&instance->uniforms, state);
}
