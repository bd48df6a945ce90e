// What concerns the emitters together: their order, how many particles to expect, and how long
// they last.
#include "scope.h"

#include <stdio.h>
#include <string.h>

typedef struct emitter_sort {
    int *order, unplaced;
    int path[FLECK_MAX_EMITTERS], depth;
    bool placed[FLECK_MAX_EMITTERS];
} emitter_sort;

static bool refuse_cycle(fleck_reader *reader, const emitter_sort *search, int from)
{
    char names[600] = "";
    for (int i = from; i <= search->depth; i++) {
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s\"%.60s\"", length ? " → " : "",
                 effect_emitter(reader->effect, search->path[i < search->depth ? i : from])->name);
    }
    fleck_enter_emitter(reader, search->path[search->depth - 1]);
    return fleck_refuse(reader, "sub-emitters form a cycle: %s", names);
}

// Fills the order from its end, each emitter after all its children.
static bool sort_emitter(fleck_reader *reader, emitter_sort *search, int index)
{
    if (search->placed[index])
        return true;
    for (int i = 0; i < search->depth; i++)
        if (search->path[i] == index)
            return refuse_cycle(reader, search, i);
    search->path[search->depth++] = index;
    const fleck_emitter *emitter = effect_emitter(reader->effect, index);
    for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next)
        if (!sort_emitter(reader, search, spawn->emitter))
            return false;
    search->depth--;
    search->placed[index] = true;
    search->order[--search->unplaced] = index;
    return true;
}

static double middle_of(const fleck_scalar *scalar, const fleck_unknowns *unknowns)
{
    fleck_span span = fleck_scalar_span(scalar, unknowns);
    // Only a plain range is sure to spread evenly.
    bool even = !(scalar->is.depends & ~(unsigned)(FLECK_BY_KEY | FLECK_BY_PARAMETER));
    return even ? (FLECK_MAX(span.low, 0) + span.high) / 2 : span.high;
}

// Births a second, on average while it runs, and in all (which for a loop has no end).
typedef struct birth_estimate {
    double rate, total, at_once;
} birth_estimate;

static birth_estimate own_births(const fleck_emitter *emitter, const fleck_unknowns *unknowns)
{
    const fleck_emission *emission = &emitter->emission;
    birth_estimate births = {.rate = fleck_scalar_span(&emission->rate, unknowns).high};
    births.total = births.rate * emitter->duration;
    double least = 0;
    for (int i = 0; i < emission->bursts.count; i++) {
        const fleck_burst *burst = (const fleck_burst *)emission->bursts.items + i;
        double cycles = burst->cycles == 1 ? 1 : floor(emitter->duration / burst->interval) + 1;
        double count = fleck_scalar_span(&burst->count, unknowns).high;
        cycles = burst->cycles ? FLECK_MIN(cycles, burst->cycles) : cycles;
        births.total += count * cycles * burst->probability;
        if (burst->top_up) {
            least = FLECK_MAX(least, count);
            continue;
        }

        births.at_once += count;
        if (cycles > 1 || (emitter->loop && burst->loops != FLECK_FIRST_LOOP))
            births.rate += count * cycles * burst->probability / emitter->duration;
    }

    // Topping up replaces its count once in each lifetime.
    if (least > 0) {
        double life = FLECK_MAX(middle_of(&emitter->start.lifetime, unknowns), 1e-3);
        births.rate = FLECK_MAX(births.rate, least / life);
    }

    if (emitter->loop && births.total > 0)
        births.total = 1e30;
    return births;
}

double fleck_expected_peak(const fleck_emitter *emitter, const float *parameters)
{
    fleck_span attributes[FLECK_MAX_ATTRIBUTES];
    const fleck_unknowns unknowns = fleck_usual_unknowns(emitter, parameters, attributes);
    birth_estimate own = own_births(emitter, &unknowns);
    double life = FLECK_MAX(middle_of(&emitter->start.lifetime, &unknowns), 0);
    double of_parents = emitter->plan.parent_rate * life + emitter->plan.parent_at_once;
    return FLECK_MIN(own.rate * life + own.at_once, FLECK_MAX(own.total, own.at_once)) +
           FLECK_MIN(of_parents, emitter->plan.parent_total);
}

double fleck_expected_deaths(const fleck_emitter *emitter, const float *parameters, double seconds)
{
    fleck_span attributes[FLECK_MAX_ATTRIBUTES];
    const fleck_unknowns unknowns = fleck_usual_unknowns(emitter, parameters, attributes);
    const birth_estimate own = own_births(emitter, &unknowns);
    const double births = (own.rate + emitter->plan.parent_rate) * seconds + own.at_once +
                          emitter->plan.parent_at_once;
    // Those that were alive may all die, and so may those that are born meanwhile.
    const double shortest = fleck_scalar_span(&emitter->start.lifetime, &unknowns).low;
    const double lives = shortest > 0 ? ceil(seconds / shortest) : FLECK_HUGE;
    return emitter->capacity + FLECK_MIN(births, emitter->capacity * lives);
}

// Hands each child its fraction of the parent's births, and the columns that it inherits into.
static void plan_children(const fleck_effect *effect, const fleck_emitter *parent)
{
    fleck_span attributes[FLECK_MAX_ATTRIBUTES];
    const fleck_unknowns unknowns =
        fleck_usual_unknowns(parent, effect->initial_parameters, attributes);
    birth_estimate births = own_births(parent, &unknowns);
    births.rate += parent->plan.parent_rate;
    births.total += parent->plan.parent_total;
    births.at_once += parent->plan.parent_at_once;
    double life = FLECK_MAX(middle_of(&parent->start.lifetime, &unknowns), 1e-3);
    if (parent->capacity) {
        births.rate = FLECK_MIN(births.rate, parent->capacity / life);
        births.at_once = FLECK_MIN(births.at_once, parent->capacity);
    }
    for (const fleck_spawn *spawn = parent->plan.spawns; spawn; spawn = spawn->next) {
        fleck_emitter *child = effect_emitter(effect, spawn->emitter);
        double each = parent->enabled ? middle_of(&spawn->count, &unknowns) *
                                            middle_of(&spawn->probability, &unknowns)
                                      : 0;
        double rate = middle_of(&spawn->rate, &unknowns);
        if (spawn->on == FLECK_ON_LIFE) {
            child->plan.parent_rate +=
                FLECK_MIN((births.rate * life + births.at_once), births.total) * rate * each;
            each *= rate * life;
        } else {
            child->plan.parent_rate += births.rate * each;
            child->plan.parent_at_once += births.at_once * each;
        }
        child->plan.parent_total = FLECK_MIN(child->plan.parent_total + births.total * each, 1e30);
        child->plan.is_child = true;
        child->plan.columns |=
            FLECK_COLUMNS(FLECK_ID, 1) |
            (spawn->inherit.color != 0 ? FLECK_COLUMNS(FLECK_COLOR, 4) : 0) |
            (spawn->inherit.size != 0 ? FLECK_COLUMNS(FLECK_SIZE, child->start.size.same ? 1 : 3)
                                      : 0);
    }
}

// Gives a child that follows the columns that tie it to its parent.
static void plan_follower(fleck_emitter *child)
{
    fleck_emitter_plan *plan = &child->plan;
    if (plan->needs & FLECK_NEEDS_PARENTS)
        return;
    plan->needs |= FLECK_NEEDS_PARENTS;
    plan->ballistic = false;
    plan->columns |= FLECK_COLUMNS(FLECK_CENTER, 3);
    plan->parent_column = plan->extra_columns;
    plan->extra_columns += 2;
}

static void plan_followers(const fleck_effect *effect)
{
    int links = 0;
    for (int i = 0; i < effect->emitters.count; i++) {
        for (fleck_spawn *spawn = effect_emitter(effect, i)->plan.spawns; spawn;
             spawn = spawn->next) {
            if (!spawn->follow)
                continue;
            spawn->link = ++links;
            plan_follower(effect_emitter(effect, spawn->emitter));
        }
    }
}

static bool draws_something(const fleck_emitter *emitter)
{
    for (int i = 0; i < emitter->renders.count; i++)
        if (emitter_render(emitter, i)->type != FLECK_UNSEEN)
            return true;
    return false;
}

static bool has_own_width(const fleck_emitter *emitter)
{
    for (int i = 0; i < emitter->renders.count; i++)
        if (!emitter_render(emitter, i)->trail.inherit_width)
            return true;
    return false;
}

static void warn_of_surprises(fleck_reader *reader, const fleck_emitter *emitter, double peak)
{
    const fleck_color_value *color = &emitter->start.color;
    if (!emitter->plan.emits && !emitter->emission.bursts.count && !emitter->plan.is_child)
        fleck_warn(reader,
                   "\"%.80s\" shows nothing unless the game emits by hand: it has no rate, no "
                   "bursts and no parent",
                   emitter->name);
    else if (!draws_something(emitter) && !(emitter->plan.needs & FLECK_NEEDS_EVENTS) &&
             !emitter->light.count)
        fleck_warn(reader, "\"%.80s\" shows nothing: it has no render, children, events or lights",
                   emitter->name);
    else if (draws_something(emitter) && !emitter->plan.has_game_module &&
             !has_own_width(emitter) &&
             emitter->plan.size_reach[0] * emitter->plan.size_factor[0] == 0)
        fleck_warn(reader, "\"%.80s\" shows nothing: its size is 0", emitter->name);
    else if (draws_something(emitter) && !emitter->plan.has_game_module &&
             color->is.form == FLECK_CONSTANT && color->value[3] <= 0)
        fleck_warn(reader, "\"%.80s\" shows nothing: its start colour is transparent",
                   emitter->name);
    if (emitter->capacity && peak > emitter->capacity * 1.05) {
        fleck_mark mark = fleck_enter(reader, "capacity");
        fleck_warn(reader,
                   "a capacity of %d is too small for the %.0f or so particles that would be "
                   "alive, so some are dropped",
                   emitter->capacity, peak);
        fleck_leave(reader, mark);
    }
}

// In plain particles. A trail's points are gone over in each substep, also after its particle's
// death.
static double work_of_a_particle(const fleck_effect *effect, const fleck_emitter *emitter)
{
    fleck_span attributes[FLECK_MAX_ATTRIBUTES];
    const fleck_unknowns unknowns =
        fleck_usual_unknowns(emitter, effect->initial_parameters, attributes);
    const double life = FLECK_MAX(middle_of(&emitter->start.lifetime, &unknowns), 1e-3);
    return (1 + emitter->plan.trail_lifetime / life) * (1 + emitter->plan.ring_size / 8.0);
}

static bool plan_numbers(fleck_reader *reader)
{
    fleck_effect *effect = reader->effect;
    double all = 1;
    for (int i = 0; i < effect->emitters.count; i++) {
        fleck_emitter *emitter = effect_emitter(effect, effect->plan.order[i]);
        double peak =
            emitter->enabled ? fleck_expected_peak(emitter, effect->initial_parameters) : 0;
        fleck_enter_emitter(reader, emitter->index);
        if (!emitter->capacity && peak > FLECK_MAX_PARTICLES)
            return fleck_refuse(reader,
                                "about %.3g particles would be alive at once; the limit is "
                                "16777216. Lower the emission or the lifetime, or set a `capacity`",
                                peak);
        if (emitter->enabled)
            warn_of_surprises(reader, emitter, peak);
        const double alive = emitter->capacity ? FLECK_MIN(peak, emitter->capacity) : peak;
        effect->info.particles += alive;
        all += alive * work_of_a_particle(effect, emitter);
        plan_children(effect, emitter);
    }
    // A long step of a crowded effect takes longer substeps rather than stall the game.
    effect->plan.max_substeps = (int)FLECK_CLAMP(2e8 / all, 8, 4096);
    return true;
}

// Walks children first, so that each emitter's chain of lifetimes is known before its parents'.
static void plan_times(fleck_effect *effect)
{
    double longest[FLECK_MAX_EMITTERS], usual[FLECK_MAX_EMITTERS];
    fleck_effect_info *info = &effect->info;
    for (int i = effect->emitters.count - 1; i >= 0; i--) {
        int index = effect->plan.order[i];
        const fleck_emitter *emitter = effect_emitter(effect, index);
        longest[index] = usual[index] = 0;
        if (!emitter->enabled)
            continue;
        longest[index] = usual[index] = emitter->plan.trail_lifetime / emitter->speed;
        for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next) {
            int child = spawn->emitter;
            longest[index] = FLECK_MAX(longest[index], longest[child]);
            usual[index] = FLECK_MAX(usual[index], usual[child]);
        }
        fleck_span attributes[FLECK_MAX_ATTRIBUTES];
        const fleck_unknowns unknowns =
            fleck_usual_unknowns(emitter, effect->initial_parameters, attributes);
        longest[index] += emitter->plan.max_life / emitter->speed;
        usual[index] += FLECK_MAX(fleck_scalar_span(&emitter->start.lifetime, &unknowns).high, 0) /
                        emitter->speed;
        if (emitter->plan.needs & FLECK_NEEDS_SUBSTEPS)
            effect->plan.substep_speed = FLECK_MAX(effect->plan.substep_speed, emitter->speed);
        effect->plan.needs |= emitter->plan.needs;
        effect->plan.chain_varies |= emitter->plan.life_varies;
        effect->plan.max_chain = FLECK_MAX(effect->plan.max_chain, longest[index]);
        info->lifetime = FLECK_MAX(info->lifetime, usual[index]);
        info->asks_for_gpu |= emitter->on_gpu != 0;

        const fleck_list *bursts = &emitter->emission.bursts;
        if (!emitter->plan.emits && !bursts->count)
            continue;
        double last_birth = emitter->plan.emits && !emitter->loop ? emitter->duration : 0;
        for (int j = 0; j < bursts->count; j++) {
            const fleck_burst *burst = (const fleck_burst *)bursts->items + j;
            double last = burst->cycles ? burst->time + (burst->cycles - 1) * burst->interval
                                        : emitter->duration;
            last_birth = FLECK_MAX(last_birth, FLECK_MIN(last, emitter->duration));
        }
        effect->plan.prewarm = FLECK_MAX(effect->plan.prewarm, emitter->prewarm / emitter->speed);
        info->endless |= emitter->loop;
        info->duration =
            FLECK_MAX(info->duration, (emitter->delay + last_birth) / emitter->speed +
                                          usual[index] - emitter->prewarm / emitter->speed);
    }
}

bool fleck_plan_effect(fleck_reader *reader)
{
    fleck_effect *effect = reader->effect;
    emitter_sort search = {.unplaced = effect->emitters.count};
    effect->plan.order = search.order =
        fleck_arena_allocate(reader, (size_t)effect->emitters.count * sizeof(int));
    if (!search.order)
        return false;
    for (int i = effect->emitters.count - 1; i >= 0; i--)
        if (!sort_emitter(reader, &search, i))
            return false;
    effect->info = (fleck_effect_info){.name = effect->name,
                                       .dimensions = effect->dimensions,
                                       .color_space = (fleck_color_space)effect->color_space,
                                       .emitter_count = effect->emitters.count,
                                       .parameter_count = effect->parameter_count};
    plan_followers(effect);
    plan_times(effect);
    if (!plan_numbers(reader))
        return false;
    fleck_plan_detail(effect);
    return true;
}
