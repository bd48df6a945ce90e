// Births on their way to the GPU, and how many of them may still be alive there.
#include "world.h"

// Children that the host cannot count have at least this much room for those of one substep.
#define CHILD_ALLOWANCE 65536
// The rows that wait are sent when they come to so many bytes.
#define MAX_ROW_BYTES ((size_t)1 << 20)

// Notes that up to so many slots are taken until one of the instance's times.
static void add_cohort(fleck_gpu_pool *pool, int64_t count, double life)
{
    life = (life + pool->emitter->plan.trail_lifetime) / pool->emitter->speed;
    const double gone = pool->whole->time + life + 1e-3;
    fleck_cohort *last = &pool->cohorts[FLECK_MAX(pool->cohort_count - 1, 0)];
    if (!pool->cohort_count ||
        (pool->cohort_count < FLECK_COHORTS && gone - last->opened > life / (FLECK_COHORTS - 8))) {
        last = &pool->cohorts[pool->cohort_count++];
        *last = (fleck_cohort){gone, gone, 0};
    }
    last->gone = FLECK_MAX(gone, last->gone);
    last->count += count;

    pool->sent += count;
    pool->newborn = (int)FLECK_MIN(pool->newborn + count, pool->layout.slots);
    pool->known.bound = (int)FLECK_MIN(pool->known.bound + count, pool->layout.slots);
    pool->known.alive_until = FLECK_MAX(gone, pool->known.alive_until);
}

void fleck_age_cohorts(fleck_gpu_pool *pool, double time)
{
    int64_t count = 0;
    int kept = 0;
    for (int i = 0; i < pool->cohort_count; i++) {
        if (pool->cohorts[i].gone < time)
            continue;
        count += pool->cohorts[i].count;
        pool->cohorts[kept++] = pool->cohorts[i];
    }
    pool->cohort_count = kept;

    if (pool->emitter->capacity && !pool->layout.lingers)
        count = FLECK_MIN(count, pool->emitter->capacity);
    pool->known.bound = (int)FLECK_MIN(count, pool->known.bound);
}

// The slots that a pool needs for so many more. Its dead are not removed before its births.
static double slots_for(const fleck_gpu_pool *pool, double births)
{
    const int capacity = pool->emitter->capacity;
    return pool->known.bound + (capacity ? FLECK_MIN(births, capacity) : births);
}

static void admit(fleck_gpu_world *side, fleck_gpu_pool *pool, fleck_admission asked,
                  uint64_t number, const fleck_bindings *bindings)
{
    asked.skipped = (uint32_t)(number - pool->numbered);
    asked.turned = pool->state->key_offset != pool->key_offset && pool->uniforms->period > 0;
    asked.number = (uint32_t)number;
    pool->key_offset = pool->state->key_offset;
    pool->numbered = number + (asked.parent ? 0 : asked.count);

    const fleck_subject subject = subject_of(pool);
    fleck_record_admission(&side->compute->tape, &subject, &asked);
    fleck_run_on_pool(side, pool, bindings, (fleck_threads){.count = 1});
}

void fleck_send_births(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    if (!pool->rows.used)
        return;
    fleck_reserve_slots(side, pool, slots_for(pool, pool->queued));
    admit(side, pool, (fleck_admission){.count = pool->queued}, pool->first_number, NULL);

    const uint32_t count = FLECK_MIN(pool->queued, pool->layout.slots);
    if (pool->layout.slots) {
        const fleck_subject subject = subject_of(pool);
        fleck_record_births(&side->compute->tape, &subject, &pool->kind, pool->rows.data,
                            (uint32_t)(pool->rows.used / sizeof(fleck_birth_row)));
        fleck_run_on_pool(side, pool, NULL, (fleck_threads){.count = count});
    }
    add_cohort(
        pool, pool->emitter->capacity ? FLECK_MIN(count, (uint32_t)pool->emitter->capacity) : count,
        pool->longest_life);
    pool->rows.used = pool->queued = 0;
}

// The host cannot know how many children there will be. It leaves room for twice what it expects or
// has last heard of, and for as many as the parents could have in a substep, up to a limit.
static double room_for_children(const fleck_gpu_pool *pool, const fleck_gpu_pool *parent,
                                const fleck_spawn *spawn)
{
    const float *parameters = parent->uniforms->parameters;
    double each = fleck_emitter_span(parent->emitter, &spawn->count, parameters).high + 0.5;
    if (spawn->on == FLECK_ON_LIFE)
        each *= fleck_emitter_span(parent->emitter, &spawn->rate, parameters).high *
                    parent->uniforms->step +
                1;

    const double usual_parents =
                     fleck_expected_peak(parent->emitter, pool->effect->initial_parameters),
                 more_parents =
                     fleck_expected_peak(parent->emitter, parameters) / FLECK_MAX(usual_parents, 1);
    double expected = fleck_expected_peak(pool->emitter, parameters) * FLECK_MAX(more_parents, 1);
    if (pool->emitter->capacity)
        expected = FLECK_MIN(expected, pool->emitter->capacity);
    return 2 * FLECK_MAX(expected, pool->heard.count) +
           FLECK_MIN(each * parent->known.bound, CHILD_ALLOWANCE);
}

void fleck_send_children(fleck_gpu_world *side, fleck_gpu_pool *pool, fleck_gpu_pool *parent)
{
    fleck_compute *compute = side->compute;
    const fleck_subject origin = subject_of(parent);
    const uint32_t parents = (uint32_t)parent->known.bound;
    bool is_known = compute->definition.waits;
    double count = 0, room = 0;
    FOR_SPAWNS_INTO(spawn, counts, &origin, pool->emitter) {
        if (!fleck_sum(compute, &(fleck_running_sum){&parent->buffer, counts, counts, parents,
                                                     false, parent->layout.sums}))
            fleck_fail_pool(side, parent);
        uint32_t total = 0;
        is_known =
            is_known && fleck_fetch_words(side, &parent->buffer, counts + parents, &total, 1);
        count += total;
        room = FLECK_MAX(room_for_children(pool, parent, spawn), room);
    }
    if (is_known && count == 0 && !side->rehearsing)
        return;
    if (has_siblings(&origin, pool->emitter))
        fleck_sum_ended(side, parent);

    fleck_send_births(side, pool);
    pool->kind.kept = 1;
    if (!side->rehearsing)
        fleck_reserve_slots(side, pool,
                            is_known ? slots_for(pool, count)
                                     : FLECK_MIN(room, fleck_max_slots(side, pool->emitter,
                                                                       pool->state->live.width)));

    const fleck_bindings bindings = {.buffers[FLECK_WORK_BUFFER] = &parent->buffer};
    admit(side, pool, (fleck_admission){.count = parents, .parent = &origin}, pool->state->births,
          &bindings);
    FOR_SPAWNS_INTO(spawn, counts, &origin, pool->emitter) {
        if (!pool->layout.slots)
            break;
        const fleck_subject subject = subject_of(pool);
        fleck_record_children(&compute->tape, &subject, &origin, spawn, counts);
        fleck_run_on_pool(
            side, pool, &bindings,
            side->rehearsing
                ? (fleck_threads){.count = 1}
                : threads_at(side, pool, FLECK_WORD_OF(fleck_pool_status, batch_groups)));
    }

    // Whatever the pool grows to later may be filled by then.
    add_cohort(pool, is_known ? (int64_t)count : FLECK_MAX_PARTICLES,
               fleck_max_life(pool->emitter, pool->uniforms->parameters));
}

static void split_double(double value, float parts[2], uint32_t kept_bits)
{
    parts[0] = float_of(word_of((float)value) & kept_bits);
    parts[1] = (float)(value - parts[0]);
}

// What entry `at` of the queue has from its parent or from the game.
static void copy_start_values(fleck_birth_row *row, const fleck_births *births, int at)
{
    const fleck_inherited *inherited = births->inherited;
    const fleck_given *given = births->by_hand;
    const unsigned flags = given ? given->flags : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (inherited || (flags & FLECK_BIRTH_POSITION))
            row->position[axis] =
                inherited ? inherited->position[axis][at] : given->position[axis][at];
        if (inherited || (flags & FLECK_BIRTH_VELOCITY))
            row->velocity[axis] =
                inherited ? inherited->velocity[axis][at] : given->velocity[axis][at];
        row->normal[axis] = inherited ? inherited->normal[axis][at] : 0;
    }
    for (int channel = 0; channel < 4 && (inherited || (flags & FLECK_BIRTH_COLOR)); channel++)
        row->color[channel] = inherited ? inherited->color[channel][at] : given->color[channel][at];
    if (inherited || (flags & FLECK_BIRTH_WIDTH))
        row->size = inherited ? inherited->size[at] : given->width[at];
    row->lifetime = flags & FLECK_BIRTH_LIFETIME ? given->lifetime[at] : 0;
    row->key = inherited ? inherited->key[at] : 0;
}

fleck_birth_row fleck_single_row(const fleck_births *births, int at)
{
    const fleck_spacing *spacing = births->state->emitter->shape.spacing;
    fleck_birth_row row = {
        .single = true, .left = {births->left[at]}, .x = births->x[at], .slots = 1};
    row.order = spacing && spacing->mode != FLECK_SPACING_RANDOM ? births->order[at] : 0;
    row.thinnable = births->kept < 1 ? births->thinnable[at] : 0;
    copy_start_values(&row, births, at);
    return row;
}

static fleck_birth_row row_of_run(const fleck_births *births, const fleck_birth_run *run)
{
    const fleck_emitter *emitter = births->state->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;
    const double interval = run->rate > 0 ? 1 / run->rate : 0;
    fleck_birth_row row = {.curvature = (float)(2 * run->slope * interval * interval),
                           .jitter = (float)run->jitter,
                           .salt = run->salt,
                           .index = (uint32_t)run->index,
                           .thinnable = 1};
    split_double(FLECK_MAX(run->left, 0), row.left, ~0U);
    split_double(interval, row.interval, ~0xFFFU);

    // Jitter may take a birth back past a whole loop, which the GPU takes off again.
    const double clock = fleck_birth_clock(births, run->left),
                 loops = FLECK_MAX(clock, 0) / emitter->duration,
                 sweeps = spacing ? clock * spacing->sweep : 0;
    row.x = (float)(emitter->loop ? loops - floor(loops) : loops);
    row.order = (float)(sweeps - 2 * floor(sweeps / 2));
    row.slots = (uint32_t)(spacing && spacing->slots ? spacing->slots
                           : run->together           ? run->together
                                                     : 16);
    row.slot = (uint32_t)(run->index % row.slots);

    if (births->inherited)
        copy_start_values(&row, births, run->like);
    row.key = run->key;
    return row;
}

static void queue_row(fleck_gpu_world *side, fleck_gpu_pool *pool, fleck_births *births,
                      fleck_birth_row row, int count)
{
    const fleck_birth_kind kind = {births->inherited != NULL,
                                   births->inherited && births->inherited->has_normal,
                                   births->by_hand ? births->by_hand->flags : 0, births->kept};
    fleck_emitter_state *state = births->state;
    if (kind.inherited != pool->kind.inherited || kind.has_normal != pool->kind.has_normal ||
        kind.given != pool->kind.given || kind.kept != pool->kind.kept ||
        state->births != pool->first_number + pool->queued || pool->rows.used >= MAX_ROW_BYTES ||
        pool->queued > FLECK_MAX_PARTICLES)
        fleck_send_births(side, pool);

    if (!pool->rows.used) {
        pool->kind = kind;
        pool->first_number = state->births;
        pool->longest_life = fleck_max_life(pool->emitter, births->uniforms->parameters);
    }
    row.start = pool->queued;
    if (!fleck_buffer_append(&pool->rows, allocator_of(side), &row, sizeof row)) {
        births->out_of_memory = true;
        fleck_births_drop(births, (uint64_t)count);
        return;
    }

    pool->longest_life = FLECK_MAX((double)row.lifetime, pool->longest_life);
    pool->queued += (uint32_t)count;
    state->births += (uint64_t)count;
    births->delivered = (int)FLECK_MIN((int64_t)births->delivered + count, INT32_MAX);
}

void fleck_deliver_to_gpu(fleck_gpu *gpu, fleck_births *births, const fleck_birth_run *run)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = visit_pool(births->state, births->uniforms);

    for (int i = 0; i < births->count; i++)
        queue_row(side, pool, births, fleck_single_row(births, i), 1);
    births->count = 0;
    if (run)
        queue_row(side, pool, births, row_of_run(births, run), run->count);
}
