// The whole step in one loop, for particles under constant forces and drag alone.

static FLECK_INLINE wide_mask lives_on(wide age, wide lifetime, wide reach)
{
    return mask_and(wide_less(age, lifetime), wide_less(reach, wide_splat(FLECK_FAR)));
}

// What is the same for all the particles of a pass, and what it has found.
typedef struct {
    float *first;
    size_t stride;
    wide3 acceleration;
    wide drag, now, step;
    bool dragless;
    integrator by; // a whole step
    bounds_accumulator bounds;
    wide fastest; // squared
} ballistic_pass;

// Moves the vector at `i`, of which `left` are particles and the first `older` not newborn, and
// returns a bit for each that is dead.
// With `speeds` it also finds the highest speed, and with `starts` its bounds hold the whole move.
static FLECK_INLINE unsigned move_ballistic(ballistic_pass *all, int i, int left, int older,
                                            bool speeds, bool starts)
{
    const size_t stride = all->stride;
    float *const first = all->first + i;
    float *const positions[3] = {first, first + stride, first + 2 * stride};
    float *const velocities[3] = {first + 3 * stride, first + 4 * stride, first + 5 * stride};
    const wide age = wide_sub(all->now, wide_load(first + FLECK_BORN * stride));
    const integrator by = older >= WIDE_LANES
                              ? all->by
                              : integrator_for(all->drag,
                                               FLECK_SHORTCUTS && older > 0
                                                   ? wide_select(mask_first(older), all->step, age)
                                                   : age,
                                               all->dragless);

    const wide3 start = wide3_load(positions, 0), moving = wide3_load(velocities, 0);
    const wide3 position = wide3_add(start, integrate_move(&by, moving, all->acceleration)),
                velocity = integrate_velocity(&by, moving, all->acceleration);
    wide3_store(positions, 0, position);
    wide3_store(velocities, 0, velocity);

    include_positions(&all->bounds, position, left);
    if (starts)
        include_positions(&all->bounds, start, left);
    if (speeds)
        include_speeds(&all->fastest, velocity, left);
    const wide_mask alive =
        lives_on(age, wide_load(first + FLECK_LIFETIME * stride), wide3_reach(position));
    return ~mask_bits(alive) & ((1U << FLECK_MIN(left, WIDE_LANES)) - 1);
}

static BLOCK_INLINE ballistic_pass open_ballistic(const fleck_pass *pass, bool newborn)
{
    const fleck_uniforms *uniforms = pass->uniforms;
    const fleck_store *store = &pass->state->live;
    const wide drag = wide_splat(pass->state->emitter->plan.steady_drag),
               step = newborn ? wide_zero() : wide_splat(uniforms->step);
    const bool dragless = WIDE_SPECIALIZES && pass->state->emitter->plan.steady_drag == 0;
    return (ballistic_pass){store->data + pass->first,
                            (size_t)store->stride,
                            wide3_splat(steady_acceleration(uniforms, pass->state->emitter)),
                            drag,
                            wide_splat(uniforms->now),
                            step,
                            dragless,
                            integrator_for(drag, step, dragless),
                            open_bounds(),
                            wide_zero()};
}

// The flags are constants where that matters.
static FLECK_INLINE void ballistic_loop(fleck_pass *pass, bool speeds, bool starts)
{
    const fleck_store *store = &pass->state->live, *upcoming = pass->upcoming;
    uint64_t *marks = store->marks + (pass->first - pass->mark_base) / 64;
    ballistic_pass all = open_ballistic(pass, pass->newborn);
    const int count = pass->count, older = pass->newborn ? 0 : pass->newborn_from - pass->first,
              upcoming_count = upcoming ? FLECK_MIN(upcoming->count, FLECK_SMALL_STORE) : 0;

    int deaths = 0;
    for (int first = 0; first < count; first += 64) {
        uint64_t dead = 0;
        const int size = FLECK_MIN(count - first, 64),
                  whole = FLECK_CLAMP(older - first, 0, size) & -WIDE_LANES;
        for (int i = first; i < FLECK_MIN(first + size, upcoming_count); i += 16)
            store_prefetch(upcoming, i, true);
        FOR_LANES(i, whole)
            dead |=
                (uint64_t)move_ballistic(&all, first + i, WIDE_LANES, WIDE_LANES, speeds, starts)
                << i;
        for (int i = whole; i < size; i += WIDE_LANES)
            dead |= (uint64_t)move_ballistic(&all, first + i, size - i, older - first - i, speeds,
                                             starts)
                    << i;
        marks[first / 64] = dead;
        deaths += bit_count(dead);
    }

    pass->deaths = deaths;
    pass->bounds = close_bounds(&all.bounds);
    if (speeds)
        pass->fastest = sqrtf(wide_highest(all.fastest));
}

static void step_ballistic(fleck_pass *pass)
{
    // Between fixed steps a particle is drawn back along its path.
    const bool speeds = pass->state->emitter->plan.needs & FLECK_NEEDS_SPEED,
               starts = pass->uniforms->environment->fixed_step > 0;
    if (WIDE_SMALL_CODE && (speeds || starts))
        ballistic_loop(pass, speeds, starts);
    else if (speeds && starts)
        ballistic_loop(pass, true, true);
    else if (speeds)
        ballistic_loop(pass, true, false);
    else if (starts)
        ballistic_loop(pass, false, true);
    else
        ballistic_loop(pass, false, false);
}
