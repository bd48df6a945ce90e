// What is done to a pool now and then: finding its bounds, shifting it, and giving it more columns.
enum { MEASURES = FLECK_WORDS(fleck_pool_status) - FLECK_WORD_OF(fleck_pool_status, low) };

static wide_bits as_sortable(wide value)
{
    const wide_bits sign = bits_sub(bits_splat(0), bits_right(value, 31));
    return bits_xor(value, bits_or(sign, bits_splat(0x80000000U)));
}

static void raise_to(float *cell, wide value)
{
    wide_store(cell, wide_max(value, wide_load(cell)));
}

static void measure_point(float *highest, wide3 point)
{
    const wide parts[3] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++) {
        raise_to(&highest[axis], wide_negate(parts[axis]));
        raise_to(&highest[3 + axis], parts[axis]);
    }
}

void fleck_record_measuring(fleck_tape *tape, const fleck_subject *subject, uint32_t threads)
{
    const fleck_pool_layout *pool = subject->pool;
    const wide_bits thread = begin_recording(tape, subject), count = status_load(pool, count);
    begin_if(bits_less(thread, count));
    float highest[MEASURES]; // in the order of the status
    wide_scope slots = {0};
    for (int i = 0; i < MEASURES; i++) {
        highest[i] = i < 6 ? -FLECK_FAR : 0;
        scope_carry(&slots, &highest[i]);
    }

    uint32_t counter;
    recorded_particle particle;
    const fleck_particle_block block =
        open_particle(&particle, subject, FLECK_POOL_BUFFER,
                      scope_count(&slots, &counter, thread, count, bits_splat(threads)));
    const fleck_emitter_plan *plan = &block.emitter->plan;
    measure_point(highest, wide3_load(block.position, 0));
    for (int point = 0; point < plan->ring_size; point++)
        measure_point(highest, load_three(block_extra(&block, plan->ring_column + 3 * point)));
    if (plan->needs & FLECK_NEEDS_SPEED)
        raise_to(&highest[6], wide3_length(load_three(block_column(
                                  &block, store_has(block.store, FLECK_MOTION) ? FLECK_MOTION
                                                                               : FLECK_VELOCITY))));
    for (int axis = 0; axis < 3 && store_has(block.store, FLECK_SIZE + axis); axis++)
        raise_to(&highest[7 + axis], wide_abs(wide_load(block_column(&block, FLECK_SIZE + axis))));
    scope_end(&slots);

    for (uint32_t i = 0; i < MEASURES; i++)
        buffer_atomic(MAX, FLECK_STATUS_BUFFER, bits_plus(STATUS_WORD(pool, low), i),
                      as_sortable(wide_load(&highest[i])));
    end_if();
}

static void shift_three(float *first, fleck_vec3 offset)
{
    if (first)
        wide3_store_at(first, first + CELL_STRIDE, first + 2 * CELL_STRIDE,
                       wide3_add(load_three(first), wide3_splat(offset)));
}

void fleck_record_shift(fleck_tape *tape, const fleck_subject *subject, fleck_vec3 offset)
{
    const wide_bits slot = begin_recording(tape, subject);
    begin_if(bits_less(slot, status_load(subject->pool, count)));
    recorded_particle particle;
    const fleck_particle_block block = open_particle(&particle, subject, FLECK_POOL_BUFFER, slot);
    const fleck_emitter_plan *plan = &block.emitter->plan;

    shift_three(block_column(&block, FLECK_POSITION), offset);
    shift_three(block_column(&block, FLECK_PREVIOUS + FLECK_POSITION), offset);
    shift_three(block_column(&block, FLECK_CENTER), offset);
    for (int point = 0; point < plan->ring_size; point++)
        shift_three(block_extra(&block, plan->ring_column + 3 * point), offset);
    store_particle(&particle, block.store->width);
    end_if();
}

void fleck_record_backfill(fleck_tape *tape, const fleck_subject *subject, uint64_t gained)
{
    const wide_bits slot = begin_recording(tape, subject);
    begin_if(bits_less(slot, status_load(subject->pool, count)));
    recorded_particle particle;
    const fleck_particle_block block = open_particle(&particle, subject, FLECK_POOL_BUFFER, slot);
    backfill_kernel(subject->whole, block.state, block.store, gained);
    store_particle(&particle, block.store->width);
    end_if();
}

void fleck_record_clearing(fleck_tape *tape, uint32_t first, uint32_t count)
{
    const wide_bits thread = begin_recording(tape, NULL);
    begin_if(bits_less(thread, bits_splat(count)));
    buffer_store(FLECK_POOL_BUFFER, bits_plus(thread, first), bits_splat(0));
    end_if();
}
