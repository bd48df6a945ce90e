// One step of one particle.
typedef struct {
    uint32_t index, index_before; // in the ring
    float ago;
} sample_row;

// Which points of the ring are due changes from step to step, so they are written to the pool at
// once, after all else that has changed.
static void sample_trails(const fleck_particle_block *block)
{
    recorded_particle *particle = (recorded_particle *)block->state;
    const fleck_emitter *emitter = block->emitter;
    const fleck_uniforms *uniforms = block->uniforms;
    store_particle(particle, block->store->width);

    sample_row rows[FLECK_MAX_TRAIL_SEGMENTS + 2], row;
    const int64_t newest = ring_sample(emitter, uniforms->time),
                  oldest = FLECK_MAX(ring_sample(emitter, uniforms->from_time) + 1,
                                     newest - emitter->plan.ring_size + 1);
    int count = 0;
    for (int64_t sample = oldest; sample <= newest; sample++)
        rows[count++] = (sample_row){
            (uint32_t)ring_index(emitter, sample), (uint32_t)ring_index(emitter, sample - 1),
            (float)(uniforms->time - (double)sample * emitter->plan.ring_interval)};

    uint32_t counter;
    wide_scope samples = {0};
    scope_rows(&samples, &counter, rows, count, &row, FLECK_WORDS(row));
    const wide_bits index = bits_load(&row.index), before = bits_load(&row.index_before);
    const wide3 point = trail_sample(block, 0, wide_load(&row.ago));
    const wide parts[3] = {point.x, point.y, point.z};
    for (uint32_t axis = 0; axis < 3; axis++)
        buffer_store(FLECK_POOL_BUFFER,
                     bits_plus(ring_address(particle, index), axis * particle->pool->stride),
                     parts[axis]);
    if (emitter->plan.ring_distance_column >= 0)
        buffer_store(
            FLECK_POOL_BUFFER, ring_distance_address(particle, index),
            wide_add(buffer_load(FLECK_POOL_BUFFER, ring_distance_address(particle, before)),
                     wide3_length(wide3_sub(point, load_ring_point(particle, before)))));
    scope_end(&samples);
}

static void keep_previous_if(const fleck_particle_block *block, wide_mask keeps)
{
    for (uint64_t kinds = (block->store->columns & FLECK_PREVIOUS_COLUMNS) >> FLECK_PREVIOUS; kinds;
         kinds &= kinds - 1) {
        const int kind = fleck_lowest_bit(kinds);
        float *previous = block_column(block, FLECK_PREVIOUS + kind);
        wide_store(previous,
                   wide_select(keeps, wide_load(block_column(block, kind)), wide_load(previous)));
    }
}

// Returns how far out it is, which decides whether it is within bounds.
static wide move_particle(fleck_particle_block *block)
{
    if (block->emitter->plan.ballistic) {
        const fleck_pass pass = {.uniforms = block->uniforms, .state = block->state};
        ballistic_pass all = open_ballistic(&pass, block->newborn);
        move_ballistic(&all, 0, 1, block->newborn ? 0 : WIDE_LANES, false, false);
        return wide3_reach(wide3_load(block->position, 0));
    }

    // The newborn have only `start.age` before this step, so their previous values are kept too.
    const fleck_uniforms *uniforms = block->uniforms;
    fleck_uniforms later = *uniforms;
    later.first_substep = false;
    keep_previous_if(block, mask_splat(block->newborn || uniforms->first_substep));

    fleck_motion motion;
    fleck_block_look look;
    block->uniforms = &later;
    block->motion = &motion;
    block->look = &look;
    step_block(block, steady_acceleration(uniforms, block->emitter));
    block->uniforms = uniforms;
    block->motion = NULL;
    block->look = NULL;
    return wide_add(wide3_reach(wide3_load(block->position, 0)),
                    wide3_reach(wide3_load(block->velocity, 0)));
}

static void step_living(recorded_particle *particle, fleck_particle_block *block,
                        const fleck_step_inputs *inputs)
{
    const fleck_pool_layout *pool = particle->pool;
    const fleck_emitter_plan *plan = &block->emitter->plan;
    const wide reach = move_particle(block);
    const wide age = wide_sub(wide_splat(block->uniforms->now), wide_load(block->born));
    const wide_mask counts = mask_splat(!inputs->ageing),
                    dead = mask_and(counts,
                                    mask_not(lives_on(age, wide_load(block->lifetime), reach)));
    if (plan->needs & FLECK_NEEDS_EVENTS)
        record_events(particle, block, dead, counts);
    // Children read their parent's path and contact.
    store_particle(particle, block->store->width + (plan->spawns ? plan->scratch_columns : 0));

    begin_if(dead);
    status_add(pool, alive, bits_splat(0xFFFFFFFFU));
    if (pool->is_parent)
        set_bit(FLECK_POOL_BUFFER, pool->ended, load_rank(particle));
    wide_mask gone = bits_splat(1);
    if (pool->lingers) {
        buffer_store(FLECK_POOL_BUFFER, flag_address(particle), bits_splat(1));
        gone = mask_or(mask_splat(!plan->ring_size && !(block->uniforms->linger > 0)),
                       mask_not(wide_less(reach, wide_splat(FLECK_FAR))));
    }
    begin_if(gone);
    set_bit(FLECK_POOL_BUFFER, pool->marks, particle->slot);
    end_if();
    end_if();
}

static void shift_birth(recorded_particle *particle, const fleck_particle_block *block)
{
    const float shift = block->uniforms->epoch_shift;
    const wide born = wide_sub(wide_load(block->born), wide_splat(shift));
    begin_if(mask_splat(shift != 0));
    buffer_store(FLECK_POOL_BUFFER, column_address(particle, FLECK_BORN), born);
    end_if();
    wide_store(block->born, born);
    particle->stored[FLECK_BORN] = born;
}

void fleck_record_step(fleck_tape *tape, const fleck_subject *subject,
                       const fleck_step_inputs *inputs)
{
    const fleck_pool_layout *pool = subject->pool;
    wide_bits slot = begin_recording(tape, subject);
    recording.step = inputs;
    if (inputs->newborn)
        slot = bits_add(slot, status_load(pool, settled));
    begin_if(bits_less(slot, status_load(pool, count)));

    recorded_particle particle;
    fleck_particle_block block = open_particle(&particle, subject, FLECK_POOL_BUFFER, slot);
    block.newborn = inputs->newborn;
    if (inputs->ageing)
        block.max_step = inputs->max_step;

    // Of the newborn, those that were thinned out or born dead are marked already.
    const wide_mask idle =
        inputs->newborn ? has_bit(FLECK_POOL_BUFFER, pool->marks, slot) : is_lingering(&particle);
    if (!inputs->newborn)
        shift_birth(&particle, &block);
    if (!inputs->newborn && pool->lingers) {
        const wide dead_for = wide_sub(wide_sub(wide_splat(inputs->shown), wide_load(block.born)),
                                       wide_load(block.lifetime));
        begin_if(mask_and(
            idle, mask_not(wide_less(dead_for, wide_splat(block.emitter->plan.trail_lifetime)))));
        set_bit(FLECK_POOL_BUFFER, pool->marks, slot);
        end_if();
    }

    begin_if(mask_not(idle));
    step_living(&particle, &block, inputs);
    end_if();
    end_if();
}
