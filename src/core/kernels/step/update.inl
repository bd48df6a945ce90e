// One step of a run of particles: the modules' phases around the one integrator.

// For the vectors between two indices. `even` says that all have one step and drag, and `steady`,
// a constant, that they have one acceleration too, and no friction.
static FLECK_INLINE void integrate_loop(const fleck_particle_block *block, int first, int end,
                                        bool even, bool steady)
{
    const fleck_motion *motion = block->motion;
    float *const positions[3] = THREE_OF(block->position), *const velocities[3] =
                                                               THREE_OF(block->velocity);
    const float *steps = block->step;
    const bool has_friction = !steady && !lanes_are(&motion->friction, 0),
               dragless = WIDE_SPECIALIZES && lanes_are(&motion->drag, 0);
    integrator by =
        integrator_for(lanes_at(&motion->drag, first), wide_load(steps + first), dragless);
    wide3 acceleration = lanes3_at(motion->acceleration, 0);
    for (int i = first; i < end; i += WIDE_LANES) {
        if (!steady && !even && i > first)
            by = integrator_for(lanes_at(&motion->drag, i), wide_load(steps + i), dragless);
        if (!steady)
            acceleration = lanes3_at(motion->acceleration, i);
        wide3 velocity = wide3_load(velocities, i);
        wide3 move = integrate_move(&by, velocity, acceleration);
        velocity = integrate_velocity(&by, velocity, acceleration);
        if (has_friction)
            apply_friction(&velocity, &move, lanes_at(&motion->friction, i), wide_load(steps + i));
        wide3_store(positions, i, wide3_add(wide3_load(positions, i), move));
        wide3_store(velocities, i, velocity);
    }
}

// `whole_steps` says that all but the newborn live through the whole substep.
static void integrate(const fleck_particle_block *block, bool whole_steps)
{
    const fleck_motion *motion = block->motion;
    const int count = block->count, older = count_older(block),
              even = !whole_steps || motion->drag.mask ? 0
                     : older < count                   ? older & -WIDE_LANES
                                                       : count;
    if (!WIDE_SPECIALIZES) {
        integrate_loop(block, 0, count, even == count, false);
        return;
    }
    if (even && !lanes3_vary(motion->acceleration) && lanes_are(&motion->friction, 0))
        integrate_loop(block, 0, even, true, true);
    else if (even)
        integrate_loop(block, 0, even, true, false);
    if (even < count)
        integrate_loop(block, even, count, false, false);
}

static void add_unstored_motion(const fleck_particle_block *block)
{
    const fleck_motion *motion = block->motion;
    float *const positions[3] = THREE_OF(block->position);
    const float *steps = block->step;
    const bool scaled = !lanes_are(&motion->speed_scale, 1);
    if (!WIDE_RECORDS && !scaled && lanes3_are_zero(motion->drift))
        return;
    FOR_LANES(i, block->count) {
        wide3 position = wide3_along(wide3_load(positions, i), lanes3_at(motion->drift, i),
                                     wide_load(steps + i));
        if (scaled)
            position = unless_lanes_are(&motion->speed_scale, 1, position,
                                        wide3_mix(wide3_load(motion->start, i), position,
                                                  lanes_at(&motion->speed_scale, i)));
        wide3_store(positions, i, position);
    }
}

static void open_motion(fleck_particle_block *block, fleck_vec3 steady)
{
    fleck_motion *motion = block->motion;
    const float *const positions[3] = THREE_OF(block->position), *const velocities[3] =
                                                                     THREE_OF(block->velocity);
    const float *steps = block->step;
    const unsigned needs = block->emitter->plan.needs;
    const float even[3] = {steady.x, steady.y, steady.z};
    for (int axis = 0; axis < 3; axis++) {
        lanes_fill(&motion->acceleration[axis], even[axis]);
        lanes_fill(&motion->drift[axis], 0);
    }
    lanes_fill(&motion->drag, block->emitter->plan.steady_drag);
    lanes_fill(&motion->friction, 0);
    lanes_fill(&motion->speed_scale, 1);

    if (needs & FLECK_NEEDS_START)
        FOR_LANES(i, block->count)
            wide3_store(motion->start, i, wide3_load(positions, i));
    if (emitter_has_phase(block->emitter, FLECK_PHASE_COLLIDE))
        FOR_LANES(i, block->count)
            wide3_store(motion->start_velocity, i, wide3_load(velocities, i));
    for (int axis = 0; axis < 3 && (needs & FLECK_NEEDS_PATHS); axis++) {
        const int column = block->emitter->plan.path_column + axis;
        copy_values(block_scratch(block, column), block->position[axis], block->count);
        copy_values(block_scratch(block, column + 3), block->velocity[axis], block->count);
    }
    // Forces that are taken here make the step a leapfrog, whose orbits do not spiral outward.
    if (needs & FLECK_NEEDS_MIDDLE)
        FOR_LANES(i, block->count)
            wide3_store(motion->middle, i,
                        wide3_along(wide3_load(positions, i), wide3_load(velocities, i),
                                    wide_scale(wide_load(steps + i), 0.5F)));
    if (needs & FLECK_NEEDS_CONTACTS)
        fill_values(block_scratch(block, block->emitter->plan.contact_column + FLECK_CONTACT_LEFT),
                    -1, block->count);
}

static void sum_spin(fleck_particle_block *block)
{
    float *rotation = block_column(block, FLECK_ROTATION);
    find_spin(block);
    if (!WIDE_RECORDS && lanes_are(&block->look->spin, 0))
        return;
    FOR_LANES(i, block->count) {
        wide turned = wide_mul_add(lanes_at(&block->look->spin, i), wide_load(block->step + i),
                                   wide_load(rotation + i));
        wide_store(rotation + i, wide_clamp(turned, -FLECK_HUGE, FLECK_HUGE));
    }
}

static void keep_seen_motion(const fleck_particle_block *block)
{
    float *const seen[3] = THREE_COLUMNS(block, block_column(block, FLECK_MOTION));
    FOR_LANES(i, block->count) {
        wide step = wide_load(block->step + i);
        wide3 move = wide3_sub(wide3_load(block->position, i), wide3_load(block->motion->start, i));
        // Over a very short time, rounding would swamp the move.
        wide3_store(seen, i,
                    wide3_select(wide_greater(step, wide_splat(1e-4F)),
                                 wide3_scale(move, wide_ratio(wide_one(), step)),
                                 wide3_load(seen, i)));
    }
}

// Keeps the direction that a particle will face once it is at rest.
static void keep_heading(const fleck_particle_block *block)
{
    const int kind = store_has(block->store, FLECK_MOTION) ? FLECK_MOTION : FLECK_VELOCITY;
    const float *const velocities[3] = THREE_COLUMNS(block, block_column(block, kind));
    float *const headings[3] = THREE_COLUMNS(block, block_column(block, FLECK_HEADING));
    FOR_LANES(i, block->count) {
        const wide3 velocity = wide3_load(velocities, i);
        wide3_store(headings, i,
                    wide3_select(is_moving(velocity), velocity, wide3_load(headings, i)));
    }
}

// Adds the length of a trail's newest segment to its distance so far.
static void measure_trails(const fleck_particle_block *block, int64_t sample)
{
    const fleck_emitter *emitter = block->emitter;
    const float *const points[3] =
        THREE_COLUMNS(block, block_extra(block, ring_column_of(emitter, sample)));
    const float *const before[3] =
        THREE_COLUMNS(block, block_extra(block, ring_column_of(emitter, sample - 1)));
    const float *so_far =
        block_extra(block, emitter->plan.ring_distance_column + ring_index(emitter, sample - 1));
    float *distance =
        block_extra(block, emitter->plan.ring_distance_column + ring_index(emitter, sample));
    FOR_LANES(i, block->count)
        wide_store(distance + i,
                   wide_add(wide_load(so_far + i),
                            wide3_length(wide3_sub(wide3_load(points, i), wide3_load(before, i)))));
}

// Where a particle was so many seconds before the step's end.
static FLECK_INLINE wide3 trail_sample(const fleck_particle_block *block, int i, wide ago)
{
    wide dead_for =
        wide_max(wide_sub(wide_load(block->age + i), wide_load(block->lifetime + i)), wide_zero());
    wide back = wide_clamp(wide_ratio(wide_sub(ago, dead_for), wide_load(block->step + i)), 0, 1);
    return wide3_mix(wide3_load(block->position, i), wide3_load(block->motion->start, i), back);
}

#if WIDE_RECORDS
static void sample_trails(const fleck_particle_block *block);
#else
// All trails take their points at the same instants, so a point goes to one column of the ring.
static void sample_trails(const fleck_particle_block *block)
{
    const fleck_emitter *emitter = block->emitter;
    const fleck_uniforms *uniforms = block->uniforms;
    int64_t newest = ring_sample(emitter, uniforms->time);
    int64_t oldest = FLECK_MAX(ring_sample(emitter, uniforms->from_time) + 1,
                               newest - emitter->plan.ring_size + 1);
    for (int64_t sample = oldest; sample <= newest; sample++) {
        float *const ring[3] =
            THREE_COLUMNS(block, block_extra(block, ring_column_of(emitter, sample)));
        wide ago =
            wide_splat((float)(uniforms->time - (double)sample * emitter->plan.ring_interval));
        FOR_LANES(i, block->count)
            wide3_store(ring, i, trail_sample(block, i, ago));
        if (emitter->plan.ring_distance_column >= 0)
            measure_trails(block, sample);
    }
}
#endif

// Includes a vector, from which on there are `left` particles, in what a pass has found. Returns a
// bit for each that is dead.
static FLECK_INLINE unsigned measure_vector(bounds_accumulator *found, wide *fastest,
                                            const float *first, size_t stride, wide now, int left)
{
    const wide3 position = {wide_load(first), wide_load(first + stride),
                            wide_load(first + 2 * stride)},
                velocity = {wide_load(first + 3 * stride), wide_load(first + 4 * stride),
                            wide_load(first + 5 * stride)};
    include_positions(found, position, left);
    if (fastest)
        include_speeds(fastest, velocity, left);
    return ~mask_bits(lives_on(wide_sub(now, wide_load(first + FLECK_BORN * stride)),
                               wide_load(first + FLECK_LIFETIME * stride),
                               wide_add(wide3_reach(position), wide3_reach(velocity)))) &
           ((1U << FLECK_MIN(left, WIDE_LANES)) - 1);
}

// `speeds` is a constant.
static FLECK_INLINE void measure_loop(fleck_pass *pass, const fleck_particle_block *block,
                                      bounds_accumulator *found, wide *fastest, bool speeds)
{
    uint64_t *marks = block->store->marks + (unsigned)(block->first - pass->mark_base) / 64;
    const float *columns = block->position[0];
    const size_t stride = (size_t)block->store->stride;
    const wide now = wide_splat(pass->uniforms->now);
    bounds_accumulator bounds = *found;
    wide most = *fastest;
    for (int left = block->count; left > 0; left -= 64, columns += 64) {
        const int count = FLECK_MIN(left, 64), whole = count & -WIDE_LANES;
        uint64_t dead = 0;
        FOR_LANES(i, whole)
            dead |= (uint64_t)measure_vector(&bounds, speeds ? &most : NULL, columns + i, stride,
                                             now, WIDE_LANES)
                    << i;
        if (whole < count)
            dead |= (uint64_t)measure_vector(&bounds, speeds ? &most : NULL, columns + whole,
                                             stride, now, count & (WIDE_LANES - 1))
                    << whole;
        *marks++ = dead;
        pass->deaths += bit_count(dead);
    }
    *found = bounds;
    *fastest = most;
}

static void measure_block(fleck_pass *pass, const fleck_particle_block *block,
                          bounds_accumulator *found)
{
    const int count = block->count;
    const bool speeds = block->emitter->plan.needs & FLECK_NEEDS_SPEED,
               as_seen = store_has(block->store, FLECK_MOTION);
    wide fastest = wide_zero();
    if (WIDE_SMALL_CODE)
        measure_loop(pass, block, found, &fastest, !as_seen);
    else if (speeds && !as_seen)
        measure_loop(pass, block, found, &fastest, true);
    else
        measure_loop(pass, block, found, &fastest, false);
    if (speeds && as_seen) {
        const float *const seen[3] = THREE_COLUMNS(block, block_column(block, FLECK_MOTION));
        FOR_LANES(i, count)
            include_speeds(&fastest, wide3_load(seen, i), count - i);
    }
    if (speeds) {
        const float highest = sqrtf(wide_highest(fastest));
        pass->fastest = FLECK_MAX(highest, pass->fastest);
    }

    if (block->emitter->plan.ring_size || store_has(block->store, FLECK_PREVIOUS)) {
        const float bend = include_history(found, block);
        pass->bend = FLECK_MAX(bend, pass->bend);
    }
    if (!block->emitter->plan.has_game_module)
        return;
    for (int axis = 0; axis < 3 && store_has(block->store, FLECK_SIZE + axis); axis++)
        pass->largest[axis] =
            highest_size(block_column(block, FLECK_SIZE + axis), count, pass->largest[axis]);
}

static void step_block(fleck_particle_block *block, fleck_vec3 steady)
{
    const fleck_emitter *emitter = block->emitter;
    const kernel_hooks *shape = shape_hooks(emitter->shape.type);
    _Alignas(64) float ages[FLECK_BLOCK], steps[FLECK_BLOCK], xs[FLECK_BLOCK];
    if (block->uniforms->first_substep && !block->newborn)
        keep_previous(block);
    if (!WIDE_SPECIALIZES || emitter->plan.steps_by_x)
        find_ages(block, block->uniforms->now, ages, xs);
    else
        find_ages_alone(block, block->uniforms->now, ages);
    const float *end_xs = block->x;
    find_steps(block, steps);
    open_motion(block, steady);

    // What is summed over the step is taken at its middle.
    if (emitter->plan.needs & FLECK_NEEDS_MIDDLE_AGE) {
        find_middle_xs(block, block->motion->middle_x);
        block->x = block->motion->middle_x;
    }
    run_phase(block, FLECK_PHASE_FORCES);
    const int depth = depth_axis(block->uniforms, emitter);
    if (block->flat) {
        lanes_fill(&block->motion->acceleration[depth], 0);
        lanes_fill(&block->motion->drift[depth], 0);
    }
    if (emitter->plan.needs & FLECK_NEEDS_SPIN)
        sum_spin(block);
    integrate(block, !(emitter->plan.needs & FLECK_NEEDS_DEATH_POSITION) &&
                         block->uniforms->environment->fixed_step == 0);

    block->x = end_xs;
    run_phase(block, FLECK_PHASE_LIMIT);
    if (emitter->plan.needs & FLECK_MOVES_UNSTORED)
        add_unstored_motion(block);
    if (shape->carry && store_has(block->store, FLECK_ALONG) && !block->newborn)
        shape->carry(emitter->shape.data, block);
    run_phase(block, FLECK_PHASE_MOVE);
    if (store_has(block->store, FLECK_MOTION))
        keep_seen_motion(block);
    run_phase(block, FLECK_PHASE_COLLIDE);
    run_phase(block, FLECK_PHASE_CONSTRAIN);
    if (block->flat) {
        fill_values(block->position[depth], 0, block->count);
        fill_values(block->velocity[depth], 0, block->count);
    }
    if (store_has(block->store, FLECK_HEADING))
        keep_heading(block);
    if (emitter->plan.ring_size)
        sample_trails(block);
    block->age = block->x = block->step = NULL;
}

// Takes the newborn through their `start.age`, up to the start of the substep.
static FLECK_NOINLINE void live_start_age(fleck_particle_block *block, fleck_vec3 steady)
{
    const fleck_uniforms *present = block->uniforms;
    double step;
    const int steps = fleck_age_steps(present, block->emitter, &step);

    fleck_uniforms past;
    block->uniforms = &past;
    for (int back = steps - 1; back >= 0; back--) {
        past = fleck_past_uniforms(present, step, back);
        block->max_step = back == steps - 1 ? FLECK_HUGE : past.step;
        step_block(block, steady);
    }
    block->uniforms = present;
    block->max_step = present->step;
    keep_previous(block);
}

static FLECK_NOINLINE void step_in_phases(fleck_pass *pass)
{
    const fleck_vec3 steady = steady_acceleration(pass->uniforms, pass->state->emitter);
    const int end = pass->first + pass->count;
    fleck_motion motion;
    fleck_block_look look;
    fleck_particle_block block = open_block(pass->uniforms, pass->state, &pass->state->live);
    block.newborn = pass->newborn;
    block.newborn_from = pass->newborn_from;
    block.motion = &motion;
    block.look = &look;
    if (pass->upcoming)
        prefetch_particles(pass->upcoming, 0, pass->upcoming->count, true);
    bounds_accumulator found = open_bounds();
    pass->deaths = 0;
    for (int first = pass->first; first < end; first += FLECK_BLOCK) {
        select_particles(&block, first, end);
        prefetch_particles(block.store, first + FLECK_BLOCK, end, true);
        if (pass->newborn && block.emitter->plan.lives_start_age)
            live_start_age(&block, steady);
        step_block(&block, steady);
        measure_block(pass, &block, &found);
    }

    pass->bounds = close_bounds(&found);
}

static void update_kernel(fleck_pass *pass)
{
    const fleck_store *store = &pass->state->live;
    FLECK_ASSERT((pass->first - pass->mark_base) % FLECK_BLOCK == 0);
    FLECK_ASSERT(pass->first + pass->count <= store->count);
    const fleck_uniforms *whole = pass->uniforms;
    fleck_uniforms room;
    pass->uniforms = emitter_uniforms(whole, pass->state->emitter, &room);

    if (pass->uniforms->epoch_shift != 0 && !pass->newborn) {
        float *born = store_at(store, FLECK_BORN) + pass->first;
        FOR_LANES(i, pass->count)
            wide_store(born + i,
                       wide_sub(wide_load(born + i), wide_splat(pass->uniforms->epoch_shift)));
    }
    if (pass->state->emitter->plan.ballistic)
        step_ballistic(pass);
    else
        step_in_phases(pass);
    pass->uniforms = whole;
}
