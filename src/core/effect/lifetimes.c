// How long particles can live, once an instance's parameters are known.
#include "effect.h"

fleck_unknowns fleck_emitter_unknowns(const fleck_emitter *emitter, const float *parameters,
                                      fleck_span attributes[FLECK_MAX_ATTRIBUTES])
{
    const fleck_unknowns unknowns = {.parameters = parameters, .attributes = attributes};
    // An attribute can read only those before it.
    for (int i = 0; i < emitter->attribute_count; i++)
        attributes[i] = fleck_scalar_span(&emitter->attributes[i], &unknowns);
    return unknowns;
}

fleck_unknowns fleck_usual_unknowns(const fleck_emitter *emitter, const float *parameters,
                                    fleck_span attributes[FLECK_MAX_ATTRIBUTES])
{
    const fleck_unknowns unknowns = {.parameters = parameters,
                                     .attributes = attributes,
                                     .usual_time = emitter->delay + emitter->duration};
    for (int i = 0; i < emitter->attribute_count; i++)
        attributes[i] = fleck_scalar_span(&emitter->attributes[i], &unknowns);
    return unknowns;
}

fleck_span fleck_emitter_span(const fleck_emitter *emitter, const fleck_scalar *scalar,
                              const float *parameters)
{
    fleck_span attributes[FLECK_MAX_ATTRIBUTES];
    const fleck_unknowns unknowns = fleck_emitter_unknowns(emitter, parameters, attributes);
    return fleck_scalar_span(scalar, &unknowns);
}

double fleck_max_life(const fleck_emitter *emitter, const float *parameters)
{
    if (!emitter->plan.life_varies)
        return emitter->plan.max_life;
    const double life = fleck_emitter_span(emitter, &emitter->start.lifetime, parameters).high;
    return FLECK_MAX(life, 0);
}

double fleck_max_chain(const fleck_effect *effect, const float *parameters)
{
    if (!effect->plan.chain_varies)
        return effect->plan.max_chain;

    // Children first, so that their chains are known before their parents'.
    double chains[FLECK_MAX_EMITTERS], longest = 0;
    for (int i = effect->emitters.count - 1; i >= 0; i--) {
        const fleck_emitter *emitter = effect_emitter(effect, effect->plan.order[i]);
        double after = emitter->plan.trail_lifetime / emitter->speed;
        for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next)
            after = FLECK_MAX(after, chains[spawn->emitter]);
        chains[emitter->index] =
            emitter->enabled ? fleck_max_life(emitter, parameters) / emitter->speed + after : 0;
        longest = FLECK_MAX(longest, chains[emitter->index]);
    }
    return longest;
}
