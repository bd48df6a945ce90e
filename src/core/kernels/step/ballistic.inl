// The whole step in one loop, for particles under constant forces and drag alone.

static FLECK_INLINE wide_mask lives_on(wide age, wide lifetime, wide reach)
{
    return mask_and(wide_less(age, lifetime), wide_less(reach, wide_splat(FLECK_FAR)));
}

static FLECK_INLINE fleck_vec3 steady_acceleration(const fleck_pass *pass)
{
    const fleck_emitter *emitter = pass->state->emitter;
    const fleck_uniforms *uniforms = pass->uniforms;
    fleck_vec3 own = emitter->plan.steady_forces[FLECK_INSTANCE_SPACE],
               outer = vec3_scale(emitter->plan.steady_forces[FLECK_WORLD_SPACE], uniforms->scale);
    outer = upright_vector(uniforms->environment, outer);
    if (emitter->local) {
        const fleck_affine inward = fleck_affine_inverse(&uniforms->matrix);
        outer = affine_vector(&inward, outer);
    } else if (own.x != 0 || own.y != 0 || own.z != 0) {
        own = affine_vector(&uniforms->matrix, own);
    }
    return fleck_xyz(own.x + outer.x, own.y + outer.y, uniforms->flat ? 0 : own.z + outer.z);
}

// What is the same for all the particles of a pass.
typedef struct {
    float *first;
    size_t stride;
    wide3 acceleration;
    wide drag, now;
    integrator by; // a whole step
} ballistic_pass;

// Moves the vector at `i`, of which `left` are particles, and returns a bit for each that is dead.
static FLECK_INLINE unsigned move_ballistic(const ballistic_pass *all, bounds_accumulator *found,
                                            int i, int left, bool newborn)
{
    const size_t stride = all->stride;
    float *const first = all->first + i;
    float *const positions[3] = {first, first + stride, first + 2 * stride};
    float *const velocity[3] = {first + 3 * stride, first + 4 * stride, first + 5 * stride};
    const wide age = wide_sub(all->now, wide_load(first + FLECK_BORN * stride));
    const integrator by = newborn ? integrator_of(all->drag, age) : all->by;
    const wide3 moving = wide3_load(velocity, 0);
    const wide3 position =
        wide3_add(wide3_load(positions, 0), integrate_move(&by, moving, all->acceleration));
    const wide_mask alive =
        lives_on(age, wide_load(first + FLECK_LIFETIME * stride), wide3_reach(position));
    wide3_store(positions, 0, position);
    wide3_store(velocity, 0, integrate_velocity(&by, moving, all->acceleration));
    include_positions(found, position, left);
    return ~mask_bits(alive) & ((1U << FLECK_MIN(left, WIDE_LANES)) - 1);
}

// All of a step in one loop, for particles under constant forces and drag alone. `newborn`
// is a constant.
static FLECK_INLINE void step_ballistic(fleck_pass *pass, bool newborn)
{
    const fleck_store *store = &pass->state->live, *upcoming = pass->upcoming;
    uint64_t *marks = store->marks + (pass->first - pass->mark_base) / 64;
    const wide drag = wide_splat(pass->state->emitter->plan.steady_drag);
    const ballistic_pass all = {
        store->data + pass->first,
        (size_t)store->stride,
        wide3_splat(steady_acceleration(pass)),
        drag,
        wide_splat(pass->uniforms->now),
        integrator_of(drag, newborn ? wide_zero() : wide_splat(pass->uniforms->step))};
    const int count = pass->count,
              upcoming_count = upcoming ? FLECK_MIN(upcoming->count, FLECK_SMALL_STORE) : 0;
    bounds_accumulator found = open_bounds();
    int deaths = 0;
    for (int first = 0; first < count; first += 64) {
        uint64_t dead = 0;
        if (!newborn && first + 64 <= count && first >= upcoming_count) {
            for (int i = 0; i < 64; i += WIDE_LANES)
                dead |= (uint64_t)move_ballistic(&all, &found, first + i, WIDE_LANES, false) << i;
        } else {
            FOR_LANES(i, FLECK_MIN(count - first, 64)) {
                if (first + i < upcoming_count && i % 16 == 0)
                    store_prefetch(upcoming, first + i, true);
                dead |=
                    (uint64_t)move_ballistic(&all, &found, first + i, count - first - i, newborn)
                    << i;
            }
        }
        marks[first / 64] = dead;
        deaths += bit_count(dead);
    }
    pass->deaths = deaths;
    close_bounds(&found, &pass->bounds);
}
