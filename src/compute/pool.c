// A pool's memory on the GPU.
#include "world.h"

static const char PAST_THE_LIMIT[] = "limit", OUT_OF_MEMORY[] = "memory";

static uint32_t take_words(uint64_t *used, uint64_t words)
{
    *used += words;
    return (uint32_t)(*used - words);
}

// `words` is 0 if it is too large for any device.
static fleck_pool_layout lay_out(const fleck_gpu_world *side, const fleck_emitter *emitter,
                                 int width, uint32_t slots)
{
    fleck_pool_layout layout = {.slots = slots,
                                .stride = whole_groups(slots + 1),
                                .ordered = emitter->plan.needs & FLECK_NEEDS_ORDER};
    layout.lingers = emitter->plan.ring_size || side->world->definition.fixed_step > 0;
    layout.is_parent = emitter->plan.spawns != NULL;
    layout.columns = (uint32_t)width + layout.is_parent + layout.lingers;

    uint64_t used = 0, spawns = 0;
    const uint64_t stride = layout.stride;
    bool flocks = false;
    for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next)
        spawns++;
    for (int i = 0; i < emitter->plan.phase_start[FLECK_PHASES]; i++)
        flocks |= fleck_flock_column(&emitter->plan.running[i]) >= 0;

    layout.state = take_words(&used, layout.columns * stride);
    layout.spare = take_words(&used, layout.ordered ? layout.columns * stride : 0);
    layout.scratch =
        take_words(&used, spawns || flocks ? emitter->plan.scratch_columns * stride : 0);
    layout.parents = take_words(&used, spawns ? stride : 0);
    layout.flock = take_words(&used, flocks ? 5 * stride + sort_room(layout.stride) : 0);
    layout.marks_before = take_words(&used, stride / 32 + 1);
    layout.ended_before = take_words(&used, spawns ? 2 * stride / 32 + 1 : 0);
    layout.sums = take_words(&used, sum_room(2 * layout.stride));
    // These come last: they are 0 between substeps.
    layout.children = take_words(&used, spawns * stride);
    layout.marks = take_words(&used, stride / 32);
    layout.ended = take_words(&used, spawns ? 2 * stride / 32 : 0);
    layout.words = used <= INT32_MAX ? (uint32_t)used : 0;
    return layout;
}

// Returns the most records that one render has of a particle.
static size_t count_records(const fleck_emitter *emitter, size_t *bytes)
{
    size_t most = 0;
    *bytes = 0;
    for (int i = 0; i < emitter->renders.count; i++) {
        const fleck_render *render = emitter_render(emitter, i);
        const fleck_material *material = &render->plan.material;
        const size_t each = render->type == FLECK_TRAIL ? (size_t)emitter->plan.ring_size
                                                        : render->type != FLECK_UNSEEN;
        *bytes += each * (sizeof(uint32_t) +
                          sizeof(fleck_record) *
                              (1U + (material->form != FLECK_FORM_CAMERA) + material->has_values));
        most = FLECK_MAX(each, most);
    }
    return most;
}

uint32_t fleck_max_slots(const fleck_gpu_world *side, const fleck_emitter *emitter, int width)
{
    size_t record_bytes;
    const size_t each = FLECK_MAX(count_records(emitter, &record_bytes), 1);
    uint32_t low = 0, high = (uint32_t)FLECK_MIN(side->gpu.max_records / each, FLECK_MAX_PARTICLES);
    while (low < high) {
        const uint32_t middle = (low + high + 1) / 2,
                       words = lay_out(side, emitter, width, middle).words;
        if (words && words <= side->compute->device->max_buffer_bytes / sizeof(uint32_t))
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

fleck_gpu_pool *fleck_create_pool(fleck_gpu_world *side, const fleck_effect *effect,
                                  const fleck_emitter *emitter)
{
    fleck_gpu_pool *pool = fleck_allocate(allocator_of(side), sizeof *pool);
    if (!pool)
        return NULL;
    memset(pool, 0, sizeof *pool);
    pool->effect = effect;
    pool->emitter = emitter;
    pool->bounds = FLECK_EMPTY_BOX;
    pool->known.alive_until = -FLECK_NEVER;
    const bool raises_events =
        emitter->events.birth || emitter->events.death || emitter->events.collision;
    if ((raises_events && !fleck_open_events(side)) ||
        !fleck_take_status(side, &pool->layout.status)) {
        fleck_release(allocator_of(side), pool, sizeof *pool);
        return NULL;
    }

    pool->next = side->pools;
    if (side->pools)
        side->pools->previous = pool;
    return side->pools = pool;
}

void fleck_release_pool(fleck_gpu *gpu, fleck_emitter_state *state)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = pool_of(state);
    if (pool->previous)
        pool->previous->next = pool->next;
    else
        side->pools = pool->next;
    if (pool->next)
        pool->next->previous = pool->previous;

    side->compute->promised -= pool->promised;
    fleck_drop_fetched(side, pool);
    fleck_return_status(side, pool->layout.status);
    fleck_destroy_buffer(side->compute, &pool->buffer);
    fleck_destroy_buffer(side->compute, &pool->table_buffer);
    fleck_buffer_release(&pool->rows, allocator_of(side));
    fleck_release(allocator_of(side), pool, sizeof *pool);
    state->gpu = NULL;
    fleck_leave_gpu(side);
}

void fleck_clear_pool(fleck_gpu *gpu, fleck_emitter_state *state, bool rewind)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = pool_of(state);
    const uint32_t words = rewind ? FLECK_WORD_OF(fleck_pool_status, dropped)
                                  : FLECK_WORD_OF(fleck_pool_status, births);
    if (pool->sent && !fleck_clear_words(side->compute, &side->status, pool->layout.status, words))
        fleck_fail_pool(side, pool);

    fleck_drop_fetched(side, pool);
    memset(pool->questions, 0, sizeof pool->questions);
    pool->known.bound = pool->known.particles = pool->cohort_count = 0;
    pool->known.alive_until = -FLECK_NEVER;
    pool->bounds = FLECK_EMPTY_BOX;
    if (rewind) {
        pool->numbered = 0;
        pool->known.more_births = 0;
    }
    fleck_leave_gpu(side);
}

// The columns of `columns` that the store has too are copied, and its extra ones.
static void copy_particles(fleck_compute *compute, const fleck_gpu_pool *pool,
                           const fleck_device_buffer *to, const fleck_pool_layout *layout,
                           uint64_t columns)
{
    const fleck_pool_layout *old = &pool->layout;
    const uint32_t count = (uint32_t)pool->known.bound;
    uint64_t kinds = pool->state->live.columns;
    for (uint32_t column = 0; column < old->columns && count; column++, kinds &= kinds - 1) {
        const uint32_t target =
            kinds ? (uint32_t)bit_count(columns & FLECK_COLUMNS(0, fleck_lowest_bit(kinds)))
                  : column + layout->columns - old->columns;
        fleck_copy_words(compute, &pool->buffer, old->state + column * old->stride, to,
                         layout->state + target * layout->stride, count);
    }

    // A pool may grow in the midst of a substep, after its old particles have left marks and
    // children.
    for (uint32_t at = 0; at < old->flock - old->scratch && count; at += old->stride)
        fleck_copy_words(compute, &pool->buffer, old->scratch + at, to,
                         layout->scratch + at / old->stride * layout->stride, count);
    for (uint32_t at = 0; at < old->marks - old->children && count; at += old->stride)
        fleck_copy_words(compute, &pool->buffer, old->children + at, to,
                         layout->children + at / old->stride * layout->stride, count);
    for (uint32_t at = 0; at < old->words - old->marks && count; at += old->stride / 32)
        fleck_copy_words(compute, &pool->buffer, old->marks + at, to,
                         layout->marks + at * 32 / old->stride * (layout->stride / 32),
                         (count + 31) / 32);
}

static bool reshape_pool(fleck_gpu_world *side, fleck_gpu_pool *pool, uint64_t columns,
                         uint32_t slots)
{
    fleck_compute *compute = side->compute;
    fleck_pool_layout layout =
        lay_out(side, pool->emitter, bit_count(columns) + pool->emitter->plan.extra_columns, slots);
    layout.status = pool->layout.status;
    size_t record_bytes;
    count_records(pool->emitter, &record_bytes);
    const size_t promised = layout.words * sizeof(uint32_t) + slots * record_bytes,
                 others = compute->promised - pool->promised;

    fleck_device_buffer buffer;
    if (!layout.words ||
        (promised >
             compute->definition.memory_cap - FLECK_MIN(others, compute->definition.memory_cap) &&
         !side->rehearsing) ||
        !fleck_create_buffer(compute, &buffer, layout.words, false))
        return false;
    if (!fleck_clear_words(compute, &buffer, layout.children, layout.words - layout.children))
        fleck_fail_pool(side, pool);
    copy_particles(compute, pool, &buffer, &layout, columns);

    fleck_destroy_buffer(compute, &pool->buffer);
    pool->buffer = buffer;
    pool->layout = layout;
    pool->known.slots = (int)slots;
    pool->known.bytes = buffer.bytes;
    compute->promised = others + promised;
    pool->promised = promised;
    return true;
}

void fleck_reserve_slots(fleck_gpu_world *side, fleck_gpu_pool *pool, double wanted)
{
    const fleck_emitter *emitter = pool->emitter;
    const fleck_store *store = &pool->state->live;
    const uint32_t slots = pool->layout.slots;
    if (wanted <= slots || pool->failed || !can_compute(side->compute))
        return;

    const uint32_t most = fleck_max_slots(side, emitter, store->width);
    char *fault = side->compute->fault;
    if (fleck_is_too_many(emitter, pool->uniforms->parameters, most, fault,
                          sizeof side->compute->fault)) {
        fleck_fail_pool(side, pool);
        return;
    }
    if (wanted > most)
        fleck_give_notice(side->compute, pool->effect, emitter, PAST_THE_LIMIT,
                          "may need more than the %u particles that one of the device's buffers "
                          "holds; births past that are shed",
                          (unsigned)most);
    wanted = FLECK_MIN(wanted, most);

    // As on the CPU, it grows to what the emission is expected to need, in leaps of sixteen times.
    // The count is heard some steps late, so there is room for those steps' births too.
    double peak = fleck_expected_peak(emitter, pool->uniforms->parameters) * pool->kind.kept;
    if (emitter->capacity)
        peak = FLECK_MIN(peak, emitter->capacity);
    double best = 1.06 * peak + 4 * sqrt(peak);
    if (wanted > best)
        best = wanted < 65536 ? 2 * wanted : 1.15 * wanted;
    if (side->rehearsing)
        best = wanted;
    while (best > 65536 && best / 16 >= wanted)
        best /= 16;

    // Short of memory, it takes what there is: all that it wants, or half of what it lacks, and so
    // on.
    for (double tried = FLECK_MIN(best, most); tried >= slots + 1.0;) {
        if (reshape_pool(side, pool, store->columns, (uint32_t)tried))
            break;
        tried = tried > wanted ? wanted : (tried + slots) / 2;
        if (tried < 1.1 * slots + 16)
            break;
    }
    if (pool->layout.slots < floor(wanted))
        fleck_give_notice(side->compute, pool->effect, emitter, OUT_OF_MEMORY,
                          "has the GPU's memory for only %u particles; births past that are shed",
                          (unsigned)pool->layout.slots);
}

bool fleck_gain_columns(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state,
                        uint64_t gained)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = visit_pool(state, &instance->uniforms);
    const uint64_t columns = state->live.columns | gained;
    const bool reshaped =
        !pool->layout.slots || reshape_pool(side, pool, columns, pool->layout.slots);
    if (reshaped)
        state->live = state->lingering = fleck_store_layout(state->emitter, columns, 0);

    if (reshaped && pool->known.bound) {
        const fleck_subject subject = subject_of(pool);
        fleck_record_backfill(&side->compute->tape, &subject, gained);
        fleck_run_on_pool(side, pool, NULL, (fleck_threads){.count = (uint32_t)pool->known.bound});
    }
    fleck_leave_gpu(side);
    return reshaped;
}

// Sends the tables that the last recording has added.
static void send_tables(fleck_compute *compute, fleck_gpu_pool *pool)
{
    const fleck_tables *tables = &pool->tables;
    if (tables->words * sizeof(uint32_t) > pool->table_buffer.bytes) {
        pool->tables_sent = 0;
        if (!fleck_reserve_words(compute, &pool->table_buffer, tables->words, false)) {
            fleck_tape_refuse(&compute->tape,
                              "the GPU has no memory for its mesh, image or curves");
            return;
        }
    }

    for (; pool->tables_sent < tables->count && can_compute(compute); pool->tables_sent++) {
        const struct fleck_table_span *span = &tables->spans[pool->tables_sent];
        compute->device->calls->write(compute->device, &pool->table_buffer,
                                      span->offset * sizeof(uint32_t), span->first,
                                      span->words * sizeof(uint32_t));
    }
}

void fleck_run_on_pool(fleck_gpu_world *side, fleck_gpu_pool *pool, const fleck_bindings *bindings,
                       fleck_threads threads)
{
    if (pool->failed)
        return;
    fleck_bindings all = bindings ? *bindings : (fleck_bindings){0};
    all.buffers[FLECK_STATUS_BUFFER] = &side->status;
    all.buffers[FLECK_POOL_BUFFER] = &pool->buffer;
    all.buffers[FLECK_TABLE_BUFFER] = &pool->table_buffer;

    send_tables(side->compute, pool);
    if (!fleck_run_tape(side->compute, &all, threads))
        fleck_fail_pool(side, pool);
}
