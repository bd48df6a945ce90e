// A thread's particle, as a store of one that the kernels can be pointed at.
enum { CELL_STRIDE = 8 };

typedef struct {
    fleck_emitter_state state; // first, so that a block's `state` leads here
    const fleck_pool_layout *pool;
    int buffer;
    wide_bits slot;
    uint64_t marks;
    float cells[FLECK_MAX_POOL_COLUMNS * CELL_STRIDE];
    wide stored[FLECK_MAX_POOL_COLUMNS]; // what the pool has
} recorded_particle;

// Returns the thread's index.
static wide_bits begin_recording(fleck_tape *tape, const fleck_subject *subject)
{
    fleck_tape_open(tape);
    recording = (recorder){.tape = tape, .subject = subject};
    return record_one(THREAD, NO_INPUT);
}

#define STATUS_WORD(pool, member) \
    bits_splat((pool)->status + FLECK_WORD_OF(fleck_pool_status, member))
#define status_load(pool, member) buffer_load(FLECK_STATUS_BUFFER, STATUS_WORD(pool, member))
#define status_store(pool, member, value) \
    buffer_store(FLECK_STATUS_BUFFER, STATUS_WORD(pool, member), value)
#define status_add(pool, member, value) \
    buffer_atomic(ADD, FLECK_STATUS_BUFFER, STATUS_WORD(pool, member), value)

static wide_mask is_first_thread(wide_bits thread)
{
    return bits_less(thread, bits_splat(1));
}

// Writes the three words of an indirect dispatch. No axis may have more than 65,535 workgroups.
static void store_groups(wide_bits address, wide_bits threads)
{
    const wide_bits groups =
        bits_div(bits_plus(threads, FLECK_GROUP_THREADS - 1), bits_splat(FLECK_GROUP_THREADS));
    const wide_bits rows = bits_plus(bits_right(groups, 15), 1);
    const wide_bits sizes[3] = {bits_div(bits_sub(bits_add(groups, rows), bits_splat(1)), rows),
                                rows, bits_splat(1)};
    for (uint32_t axis = 0; axis < 3; axis++)
        buffer_store(FLECK_STATUS_BUFFER, bits_plus(address, axis), sizes[axis]);
}

static wide_bits bit_of(wide_bits index)
{
    return record_two(BITS_LEFT, bits_splat(1), bits_and(index, bits_splat(31)));
}

static wide_bits word_holding(uint32_t bits, wide_bits index)
{
    return bits_plus(bits_right(index, 5), bits);
}

static void set_bit(int buffer, uint32_t bits, wide_bits index)
{
    buffer_atomic(OR, buffer, word_holding(bits, index), bit_of(index));
}

static wide_mask has_bit(int buffer, uint32_t bits, wide_bits index)
{
    return bits_any(bits_and(buffer_load(buffer, word_holding(bits, index)), bit_of(index)));
}

// `before` is the running sum of the bits in each word.
static wide_bits bits_before(int buffer, uint32_t bits, uint32_t before, wide_bits index)
{
    const wide_bits lower = bits_and(buffer_load(buffer, word_holding(bits, index)),
                                     bits_sub(bit_of(index), bits_splat(1)));
    return bits_add(buffer_load(buffer, word_holding(before, index)), bits_count(lower));
}

// A binary search for the last index below `count` that passes a test, which index 0 does.
typedef struct {
    wide_scope scope;
    uint32_t low, high;
    wide_bits middle;
} bisection;

// Returns the index to test.
static wide_bits begin_bisection(bisection *search, wide_bits count)
{
    *search = (bisection){.low = 0};
    bits_store(&search->high, count);
    scope_carry(&search->scope, &search->low);
    scope_carry(&search->scope, &search->high);
    scope_loop(&search->scope);

    const wide_bits low = bits_load(&search->low), high = bits_load(&search->high);
    scope_while(&search->scope, bits_less(bits_add(low, bits_splat(1)), high));
    return search->middle = bits_right(bits_add(low, high), 1);
}

static wide_bits end_bisection(bisection *search, wide_mask fails)
{
    bits_store(&search->low, wide_select(fails, bits_load(&search->low), search->middle));
    bits_store(&search->high, wide_select(fails, search->middle, bits_load(&search->high)));
    scope_end(&search->scope);
    return bits_load(&search->low);
}

// Of a column of the store, or after those of its scratch.
static wide_bits column_address(const recorded_particle *particle, int column)
{
    const fleck_pool_layout *pool = particle->pool;
    const int width = particle->state.live.width;
    return bits_plus(particle->slot,
                     column < width ? pool->state + (uint32_t)column * pool->stride
                                    : pool->scratch + (uint32_t)(column - width) * pool->stride);
}

// Of the flag of the dead that linger.
static wide_bits flag_address(const recorded_particle *particle)
{
    const fleck_pool_layout *pool = particle->pool;
    FLECK_ASSERT(pool->lingers);
    return bits_plus(particle->slot, pool->state + (pool->columns - 1) * pool->stride);
}

static wide_mask is_lingering(const recorded_particle *particle)
{
    if (!particle->pool->lingers)
        return bits_splat(0);
    return bits_any(buffer_load(particle->buffer, flag_address(particle)));
}

// Every column is loaded. Those that the kernel does not read are dead code.
static fleck_particle_block open_particle(recorded_particle *particle, const fleck_subject *subject,
                                          int buffer, wide_bits slot)
{
    particle->state = *subject->state;
    particle->pool = subject->pool;
    particle->buffer = buffer;
    particle->slot = slot;

    fleck_store *store = &particle->state.live;
    store->data = particle->cells;
    store->marks = &particle->marks;
    store->count = store->capacity = 1;
    store->stride = CELL_STRIDE;
    const int columns = store->width + subject->state->emitter->plan.scratch_columns;
    FLECK_ASSERT(columns <= FLECK_MAX_POOL_COLUMNS);
    for (int column = 0; column < columns; column++) {
        particle->stored[column] = buffer_load(buffer, column_address(particle, column));
        wide_store(store_at(store, column), particle->stored[column]);
    }

    fleck_particle_block block = open_block(subject->uniforms, &particle->state, store);
    select_particles(&block, 0, 1);
    return block;
}

// Stores those of the first columns that have changed.
static void store_particle(recorded_particle *particle, int columns)
{
    for (int column = 0; column < columns; column++) {
        float *cell = store_at(&particle->state.live, column);
        const wide value = wide_load(cell);
        if (value.instruction != particle->stored[column].instruction)
            buffer_store(particle->buffer, column_address(particle, column), value);
        particle->stored[column] = value;
    }
}

static wide3 load_three(const float *first)
{
    return (wide3){wide_load(first), wide_load(first + CELL_STRIDE),
                   wide_load(first + 2 * CELL_STRIDE)};
}

// Of point `index` of the particle's trail.
static wide_bits ring_address(const recorded_particle *particle, wide_bits index)
{
    const fleck_emitter_plan *plan = &particle->state.emitter->plan;
    const int first = particle->state.live.width - plan->extra_columns + plan->ring_column;
    return bits_add(column_address(particle, first),
                    bits_mul(index, bits_splat(3 * particle->pool->stride)));
}

// Of how far along the trail that point is.
static wide_bits ring_distance_address(const recorded_particle *particle, wide_bits index)
{
    const fleck_emitter_plan *plan = &particle->state.emitter->plan;
    const int first = particle->state.live.width - plan->extra_columns + plan->ring_distance_column;
    return bits_add(column_address(particle, first),
                    bits_mul(index, bits_splat(particle->pool->stride)));
}

static wide3 load_ring_point(const recorded_particle *particle, wide_bits index)
{
    const wide_bits x = ring_address(particle, index), y = bits_plus(x, particle->pool->stride);
    return (wide3){buffer_load(particle->buffer, x), buffer_load(particle->buffer, y),
                   buffer_load(particle->buffer, bits_plus(y, particle->pool->stride))};
}
