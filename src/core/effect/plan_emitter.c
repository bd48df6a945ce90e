// Works out what an emitter must store and do, from what was read.
#include "reader.h"

#include <stdlib.h>
#include <string.h>

static const double MIN_BURST_PERIOD = 1e-4;

static bool check_bursts(fleck_reader *reader, const fleck_emitter *emitter)
{
    const fleck_list *bursts = &emitter->emission.bursts;
    if (bursts->count && emitter->loop && emitter->duration < MIN_BURST_PERIOD)
        return fleck_refuse_field(reader, "duration",
                                  "a loop with bursts must last at least 0.0001 s");
    fleck_mark all = fleck_enter(reader, "emission.bursts");
    for (int i = 0; i < bursts->count; i++) {
        const fleck_burst *burst = (const fleck_burst *)bursts->items + i;
        fleck_mark mark = fleck_enter_item(reader, i);
        if (burst->cycles != 1 && burst->interval < MIN_BURST_PERIOD)
            return fleck_refuse_field(reader, "interval", "cycles must be at least 0.0001 s apart");
        if (burst->time >= emitter->duration)
            fleck_warn(reader,
                       "it never fires: its time is not before the emitter's duration of %g s",
                       emitter->duration);
        fleck_leave(reader, mark);
    }
    fleck_leave(reader, all);
    return true;
}

// Adds the knots of a scalar's curves, and returns the new count. With no array it only counts.
static int gather_knots(const fleck_scalar *scalar, float *knots, int count)
{
    const fleck_curve *curve = scalar->is.curve;
    int parts = curve && curve->degree > 1 ? 16 : 1;
    for (int i = 0; curve && i < curve->segments; i++) {
        float start = curve->knots[i], end = i + 1 < curve->segments ? curve->knots[i + 1] : 1;
        for (int part = 0; part < parts; part++, count++)
            if (knots)
                knots[count] = start + (end - start) * (float)part / (float)parts;
    }
    for (int i = 0; scalar->ends && i < (scalar->is.form == FLECK_NESTED ? 1 : 2); i++)
        count = gather_knots(&scalar->ends[i], knots, count);
    return count;
}

static int compare_knots(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static bool plan_emission(fleck_reader *reader, fleck_emitter *emitter)
{
    fleck_emission *emission = &emitter->emission;
    emitter->plan.emits = emitter->enabled && (!scalar_is(&emission->rate, 0) ||
                                               !scalar_is(&emission->per_distance, 0));
    // A burst that tops up counts who is alive at the end of its substep.
    for (int i = 0; i < emission->bursts.count; i++)
        if (((const fleck_burst *)emission->bursts.items)[i].top_up)
            emitter->plan.needs |= FLECK_NEEDS_SUBSTEPS;

    const unsigned depends = emission->rate.is.depends | emission->per_distance.is.depends;
    if (!(depends & (FLECK_BY_X | FLECK_BY_CLOCK)))
        return true;

    // An expression has no knots of its own, so it gets even ones.
    const int pieces =
        depends & FLECK_BY_CLOCK ? (int)FLECK_MIN(ceil(emitter->duration * 32), 256) : 1;
    int count = gather_knots(&emission->per_distance, NULL,
                             gather_knots(&emission->rate, NULL, pieces + 1));
    float *knots = fleck_arena_allocate(reader, (size_t)count * sizeof *knots);
    if (!knots)
        return false;
    for (int i = 1; i <= pieces; i++)
        knots[i] = (float)i / (float)pieces;
    gather_knots(&emission->per_distance, knots, gather_knots(&emission->rate, knots, pieces + 1));
    qsort(knots, (size_t)count, sizeof *knots, compare_knots);
    for (int i = 0; i < count; i++)
        if (!i || knots[i] > knots[emission->knot_count - 1])
            knots[emission->knot_count++] = knots[i];
    emission->knots = knots;
    return true;
}

static void plan_game_module(fleck_emitter *emitter, const fleck_module *game)
{
    emitter->plan.has_game_module = true;
    if (game->stage == FLECK_STAGE_APPEARANCE) {
        emitter->plan.size_unknown |= (game->writes & FLECK_WRITES_SIZE) != 0;
        return;
    }
    emitter->plan.ties |= FLECK_TIED_TO_POSITION | FLECK_UNBOUNDED;
    if (game->stage == FLECK_STAGE_MOVE)
        emitter->plan.needs |= FLECK_NEEDS_SUBSTEPS;
    emitter->plan.columns |=
        (game->writes & FLECK_WRITES_SIZE ? FLECK_COLUMNS(FLECK_SIZE, 3) : 0) |
        (game->writes & FLECK_WRITES_COLOR ? FLECK_COLUMNS(FLECK_COLOR, 4) : 0) |
        (game->writes & FLECK_WRITES_ROTATION ? FLECK_COLUMNS(FLECK_ROTATION, 1) : 0) |
        (game->writes & FLECK_WRITES_FRAME ? FLECK_COLUMNS(FLECK_FRAME, 1) : 0);
}

static bool plan_modules(fleck_reader *reader, fleck_emitter *emitter)
{
    const fleck_module_entry *entries = emitter->modules.items;
    fleck_module_entry *running =
        fleck_arena_allocate(reader, (size_t)emitter->modules.count * sizeof *running);
    if (!running)
        return false;
    int count = 0;
    for (fleck_phase phase = 0; phase < FLECK_PHASES; phase++) {
        for (int i = 0; i < emitter->modules.count; i++) {
            if (!entries[i].enabled || entries[i].folded || entries[i].phase != phase)
                continue;
            running[count++] = entries[i];
            if (entries[i].game)
                plan_game_module(emitter, entries[i].game);
        }
        emitter->plan.phase_start[phase + 1] = count;
    }
    emitter->plan.running = running;
    return true;
}

// The velocity as seen has columns of its own if it differs from the stored one.
static void plan_seen_motion(fleck_emitter *emitter)
{
    if (emitter->plan.needs & FLECK_MOVES_UNSTORED) {
        emitter->plan.needs |= FLECK_NEEDS_START;
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_MOTION, 3);
    }
}

static bool may_stop(const fleck_emitter *emitter)
{
    const fleck_emitter_plan *plan = &emitter->plan;
    const bool pushed =
        vec3_length(plan->steady_forces[0]) + vec3_length(plan->steady_forces[1]) > 0;
    return (plan->needs & FLECK_MAY_STOP) || plan->has_game_module ||
           (plan->steady_drag > 0 && !pushed);
}

static unsigned find_traits(const fleck_render *render)
{
    const fleck_material *material = &render->plan.material;
    const bool splits = material->mesh || material->texture || material->mask_texture ||
                        material->distortion != 0 || material->shader ||
                        render->blend > FLECK_BLEND_PREMULTIPLIED;
    return (material->form != FLECK_FORM_CAMERA ? FLECK_HAS_EXTRAS : 0) |
           (material->has_values ? FLECK_HAS_VALUES : 0) |
           (material->layers ? FLECK_HAS_LAYERS : 0) |
           (render->sort == FLECK_BY_Y ? FLECK_SORTS_BY_Y | FLECK_SORTS_EACH : 0) |
           (render->sort == FLECK_BY_DEPTH ? FLECK_SORTS_EACH : 0) |
           (render->blend != FLECK_BLEND_ADDITIVE ? FLECK_BLENDS_IN_ORDER : 0) |
           (splits ? FLECK_SPLITS_BATCHES : 0);
}

static void plan_render(fleck_emitter *emitter, fleck_render *render)
{
    const fleck_start *start = &emitter->start;
    render->plan.tumbles = start->random_axis || !scalar_is(&start->spin_axis.part[0], 0) ||
                           !scalar_is(&start->spin_axis.part[1], 0) ||
                           !scalar_is(&start->spin_axis.part[2], 1);
    fleck_plan_material(render);
    render->plan.traits = find_traits(render);
    render->plan.own_material |= render->edge.given && fleck_grade_depends(emitter->grade);
    const fleck_flipbook *book = &render->flipbook;
    const unsigned depends = emitter->plan.look_depends | render->plan.depends |
                             book->start.is.depends | book->frame.is.depends;
    render->plan.reads_velocity = render->facing == FLECK_FACE_VELOCITY ||
                                  emitter->plan.has_game_module || (depends & FLECK_BY_SPEED);
    render->plan.reads_parameters =
        render->plan.material.form == FLECK_FORM_POSE || (depends & FLECK_BY_PARAMETER);
    render->plan.joins = render->plan.material.form != FLECK_FORM_SEGMENT &&
                         !emitter->plan.has_game_module && book->mode != FLECK_BOOK_INDEX;
    if (emitter->plan.expressions & (FLECK_BY_CLOCK | FLECK_BY_POSITION | FLECK_BY_SPEED))
        render->plan.joins = false; // they are in the instance's own time and space
    render->plan.turns = render->facing == FLECK_FACE_NONE ||
                         (emitter->local && (render->plan.reads_velocity ||
                                             render->plan.material.form != FLECK_FORM_CAMERA ||
                                             render->turn_with_instance));
    if (render->type == FLECK_UNSEEN)
        return;
    // Added light is the same in any order.
    if ((render->sort == FLECK_OLDEST_FIRST || render->sort == FLECK_NEWEST_FIRST) &&
        render->blend != FLECK_BLEND_ADDITIVE)
        emitter->plan.needs |= FLECK_NEEDS_ORDER;
    if (render->type == FLECK_RIBBON) {
        emitter->plan.needs |= FLECK_NEEDS_ORDER;
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_GROUP, 1);
    } else if (render->type == FLECK_TRAIL) {
        double interval = render->trail.lifetime / render->trail.segments;
        emitter->plan.needs |=
            FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START | FLECK_NEEDS_DEATH_POSITION;
        emitter->plan.trail_lifetime =
            FLECK_MAX(emitter->plan.trail_lifetime, render->trail.lifetime);
        if (emitter->plan.ring_interval == 0 || interval < emitter->plan.ring_interval)
            emitter->plan.ring_interval = interval;
    } else if (render->facing == FLECK_FACE_DIRECTION) {
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_DIRECTION, 3);
    } else if (render->facing == FLECK_FACE_VELOCITY) {
        emitter->plan.needs |= render->stretch != 0 ? FLECK_NEEDS_SPEED : 0;
        plan_seen_motion(emitter);
        if (may_stop(emitter))
            emitter->plan.columns |= FLECK_COLUMNS(FLECK_HEADING, 3);
    }
    if (render->plan.material.mesh)
        render->plan.mesh_reach = fleck_mesh_reach(render->mesh);
}

// Renders that share an emitter share one ring of points, as fine as the finest asks for.
static void plan_ring(fleck_emitter *emitter)
{
    double segments = floor(emitter->plan.trail_lifetime / emitter->plan.ring_interval + 0.5);
    segments = FLECK_MIN(segments, FLECK_MAX_TRAIL_SEGMENTS);
    emitter->plan.ring_interval = emitter->plan.trail_lifetime / segments;
    emitter->plan.ring_size = (int)segments + 2;
    emitter->plan.ring_column = emitter->plan.extra_columns;
    emitter->plan.extra_columns += 3 * emitter->plan.ring_size;
}

static void plan_anchored_textures(fleck_emitter *emitter)
{
    fleck_emitter_plan *plan = &emitter->plan;
    plan->ring_distance_column = plan->ribbon_distance_column = -1;
    for (int i = 0; i < emitter->renders.count; i++) {
        const fleck_render *render = emitter_render(emitter, i);
        if (render->trail.uv != FLECK_UV_ANCHORED)
            continue;
        if (render->type == FLECK_TRAIL && plan->ring_distance_column < 0) {
            plan->ring_distance_column = plan->extra_columns;
            plan->extra_columns += plan->ring_size;
        } else if (render->type == FLECK_RIBBON && plan->ribbon_distance_column < 0) {
            plan->ribbon_distance_column = plan->extra_columns++;
        }
    }
}

// A start value that depends on the key alone is sampled again whenever it is needed.
static uint64_t columns_if_varying(unsigned depends, fleck_column first, int count)
{
    return depends & ~(unsigned)FLECK_BY_KEY ? FLECK_COLUMNS(first, count) : 0;
}

static void plan_columns(fleck_emitter *emitter)
{
    const fleck_start *start = &emitter->start;
    emitter->plan.columns |=
        FLECK_COLUMNS(0, FLECK_KEY + 1) |
        columns_if_varying(start->size.depends, FLECK_SIZE, start->size.same ? 1 : 3) |
        columns_if_varying(start->color.is.depends, FLECK_COLOR, 4) |
        columns_if_varying(start->rotation.is.depends, FLECK_ROTATION, 1) |
        columns_if_varying(start->spin.is.depends, FLECK_SPIN, 1) |
        columns_if_varying(start->orientation.depends, FLECK_ORIENTATION, 3);
    if (emitter->shape.spacing && emitter->shape.spacing->branches)
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_SIZE, start->size.same ? 1 : 3);
    if (start->align || (emitter->plan.needs & FLECK_NEEDS_SPIN))
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_ROTATION, 1);
    if (emitter->plan.expressions & FLECK_BY_ID)
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_ID, 1);
    if (emitter->events.birth)
        emitter->plan.needs |= FLECK_NEEDS_EVENTS | FLECK_NEEDS_PATHS;
    if (emitter->events.death)
        emitter->plan.needs |= FLECK_NEEDS_EVENTS | FLECK_NEEDS_DEATH_POSITION;
    if (emitter->events.collision)
        emitter->plan.needs |= FLECK_NEEDS_EVENTS | FLECK_NEEDS_CONTACTS;
    if (emitter->plan.needs & FLECK_NEEDS_PATHS) {
        emitter->plan.needs |= FLECK_NEEDS_START;
        emitter->plan.path_column = emitter->plan.scratch_columns;
        emitter->plan.scratch_columns += 6;
    }
    if (emitter->plan.needs & FLECK_NEEDS_CONTACTS) {
        emitter->plan.contact_column = emitter->plan.scratch_columns;
        emitter->plan.scratch_columns += FLECK_CONTACT_COLUMNS;
    }
}

double fleck_size_factor(const fleck_emitter *emitter, int axis, const fleck_unknowns *unknowns)
{
    double factor = 1;
    for (const fleck_size_term *term = emitter->plan.size_terms; term; term = term->next) {
        factor *= fleck_vector_reach(term->factor, axis, unknowns);
        factor = FLECK_MIN(factor, FLECK_HUGE);
    }
    return factor;
}

static void plan_size(fleck_emitter *emitter)
{
    const fleck_unknowns unknowns = {.attributes = emitter->plan.attribute_spans};
    for (int axis = 0; axis < 3; axis++) {
        emitter->plan.size_reach[axis] =
            (float)fleck_vector_reach(&emitter->start.size, axis, &unknowns);
        emitter->plan.size_factor[axis] = (float)fleck_size_factor(emitter, axis, &unknowns);
    }

    for (const fleck_size_term *term = emitter->plan.size_terms; term; term = term->next)
        emitter->plan.size_varies |=
            (term->factor->depends & (FLECK_BY_PARAMETER | FLECK_BY_AGE)) != 0;
}

static bool only_shifts(const fleck_shape *shape)
{
    bool unscaled = true;
    for (int axis = 0; axis < 3; axis++)
        unscaled &= scalar_is(&shape->scale.part[axis], 1);
    return unscaled && !shape->position.depends && !shape->turned && !shape->direction.given &&
           scalar_is(&shape->spread, 0) && scalar_is(&shape->randomize, 0) &&
           scalar_is(&shape->swirl, 0);
}

static bool steps_by_x(const fleck_emitter *emitter)
{
    const fleck_emitter_plan *plan = &emitter->plan;
    // Forces and spin are summed, and may be taken at the middle of the step.
    const unsigned summed =
        plan->force_depends | (plan->needs & FLECK_NEEDS_SPIN ? plan->look_depends : 0);
    const unsigned depends =
        plan->move_depends | (plan->needs & FLECK_NEEDS_MIDDLE_AGE ? 0 : summed);
    return (depends & FLECK_BY_TIME) || plan->expressions || plan->has_game_module ||
           (plan->columns >> FLECK_ALONG & 1);
}

bool fleck_plan_emitter(fleck_reader *reader, fleck_emitter *emitter)
{
    if (!check_bursts(reader, emitter) || !plan_emission(reader, emitter) ||
        !plan_modules(reader, emitter))
        return false;
    emitter->plan.max_life =
        fleck_scalar_span(&emitter->start.lifetime,
                          &(fleck_unknowns){.attributes = emitter->plan.attribute_spans})
            .high;
    if (emitter->plan.max_life <= 0)
        return fleck_refuse_field(reader, "start.lifetime", "it must be able to be positive");
    if (emitter->plan.has_game_module)
        emitter->plan.max_life = FLECK_HUGE;
    for (int i = 0; i < emitter->renders.count; i++)
        plan_render(emitter, emitter_render(emitter, i));
    if (emitter->plan.trail_lifetime > 0)
        plan_ring(emitter);
    plan_anchored_textures(emitter);
    for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next)
        if (spawn->inherit.motion != 0)
            plan_seen_motion(emitter);
    plan_columns(emitter);
    plan_size(emitter);
    emitter->plan.shape_only_shifts = FLECK_SHORTCUTS && only_shifts(&emitter->shape);
    emitter->plan.steps_by_x = !FLECK_SHORTCUTS || steps_by_x(emitter);
    emitter->plan.lives_start_age =
        !scalar_is(&emitter->start.age, 0) && (emitter->plan.needs & FLECK_NEEDS_SUBSTEPS);
    emitter->plan.life_varies =
        !emitter->plan.has_game_module &&
        (emitter->start.lifetime.is.depends &
         (FLECK_BY_PARAMETER | FLECK_BY_ATTRIBUTE | FLECK_BY_CLOCK | FLECK_BY_ID));
    emitter->plan.ballistic =
        !(emitter->plan.needs & ~(unsigned)(FLECK_NEEDS_ORDER | FLECK_NEEDS_SPEED)) &&
        !emitter_has_phase(emitter, FLECK_PHASE_FORCES);
    emitter->info =
        (fleck_emitter_info){emitter->name, emitter->attribute_count, emitter->attribute_names};
    return true;
}
