// One step of a run of particles: the modules' stages around the one integrator.

// With dv/dt = a − k·v over a time t: v′ = v·decay + a·first, and x′ = x + v·first + a·second.
typedef struct {
    wide decay, first, second;
} flight;

static FLECK_INLINE flight flight_of(wide drag, wide time)
{
    // (z − 1 + e^−z) / z², whose closed form cancels badly near 0.
    static const float series[] = {1.F / 2,   -1.F / 6,    1.F / 24,   -1.F / 120,
                                   1.F / 720, -1.F / 5040, 1.F / 40320};
    wide z = wide_snap(wide_mul(drag, time));
    wide second = wide_polynomial(z, series, 7);
    wide first = wide_sub(wide_one(), wide_mul(z, second));
    wide decay = wide_sub(wide_one(), wide_mul(z, first));
    wide_mask strong = wide_greater(wide_abs(z), wide_splat(0.5F));
    if (mask_any(strong)) {
        decay = wide_select(strong, wide_exp(wide_negate(z)), decay);
        first = wide_select(strong, wide_div(wide_sub(wide_one(), decay), z), first);
        second = wide_select(strong, wide_div(wide_sub(wide_one(), first), z), second);
    }
    return (flight){decay, wide_mul(first, time), wide_mul(second, wide_mul(time, time))};
}

static FLECK_INLINE wide3 flight_move(const flight *by, wide3 velocity, wide3 acceleration)
{
    return wide3_along(wide3_scale(velocity, by->first), acceleration, by->second);
}

static FLECK_INLINE wide3 flight_velocity(const flight *by, wide3 velocity, wide3 acceleration)
{
    return wide3_snap(wide3_along(wide3_scale(velocity, by->decay), acceleration, by->first));
}

// What a pass learns of the particles that it leaves behind.
typedef struct {
    wide3 low, high;
    uint64_t word; // of marks, while it fills
    int deaths;
} survey;

static FLECK_INLINE survey open_survey(void)
{
    return (survey){wide3_of(FLECK_FAR, FLECK_FAR, FLECK_FAR),
                    wide3_of(-FLECK_FAR, -FLECK_FAR, -FLECK_FAR), 0, 0};
}

// `left` is how many particles there are from this vector on.
static FLECK_INLINE void survey_places(survey *found, wide3 place, int left)
{
    wide3 low = place, high = place;
    if (left < WIDE_LANES) {
        low = wide3_select(mask_first(left), place, found->low);
        high = wide3_select(mask_first(left), place, found->high);
    }
    found->low = (wide3){wide_min(low.x, found->low.x), wide_min(low.y, found->low.y),
                         wide_min(low.z, found->low.z)};
    found->high = (wide3){wide_max(high.x, found->high.x), wide_max(high.y, found->high.y),
                          wide_max(high.z, found->high.z)};
}

// `marks` is the word of the particle at which `i` is 0.
static FLECK_INLINE void survey_marks(survey *found, uint64_t *marks, int i, int left,
                                      wide_mask marked)
{
    uint64_t bits = mask_bits(marked);
    if (left < WIDE_LANES)
        bits &= ((uint64_t)1 << left) - 1;
    found->word |= bits << (i & 63);
    if ((i & 63) == 64 - WIDE_LANES || left <= WIDE_LANES) {
        marks[i >> 6] = found->word;
        found->deaths += bit_count(found->word);
        found->word = 0;
    }
}

static FLECK_INLINE void close_survey(const survey *found, fleck_box *box)
{
    box_include(box, &(fleck_box){{wide_lowest(found->low.x), wide_lowest(found->low.y),
                                   wide_lowest(found->low.z)},
                                  {wide_highest(found->high.x), wide_highest(found->high.y),
                                   wide_highest(found->high.z)}});
}

static FLECK_INLINE wide_mask lives_on(wide age, wide lifetime, wide reach)
{
    return mask_and(wide_less(age, lifetime), wide_less(reach, wide_splat(FLECK_FAR)));
}

// The places other than the present one that particles are drawn at: a step ago, and in trails.
static void survey_history(survey *found, const fleck_store *store, const fleck_emitter *emitter,
                           int first, int count)
{
    for (int point = store_has(store, FLECK_PREVIOUS) ? -1 : 0; point < emitter->ring_size;
         point++) {
        const float *x =
            first + (point < 0 ? store_column(store, FLECK_PREVIOUS)
                               : store_extra(store, emitter, emitter->ring_column + 3 * point));
        const float *const columns[3] = {x, x + store->stride, x + 2 * (size_t)store->stride};
        FOR_LANES(i, count)
            survey_places(found, wide3_load(columns, i), count - i);
    }
}

static void enclose_kernel(const fleck_store *store, const fleck_emitter *emitter, fleck_box *box)
{
    survey found = open_survey();
    const float *const places[3] = {store_at(store, 0), store_at(store, 1), store_at(store, 2)};
    FOR_LANES(i, store->count)
        survey_places(&found, wide3_load(places, i), store->count - i);
    survey_history(&found, store, emitter, 0, store->count);
    close_survey(&found, box);
}

static FLECK_INLINE fleck_vec3 steady_acceleration(const fleck_pass *pass)
{
    const fleck_emitter *emitter = pass->stream->emitter;
    const fleck_player *player = pass->player;
    fleck_vec3 own = emitter->steady_forces[FLECK_INSTANCE_SPACE],
               outer = vec3_scale(emitter->steady_forces[FLECK_WORLD_SPACE], player->scale);
    outer.y = pass->world->definition.y_down ? -outer.y : outer.y;
    if (emitter->local) {
        const fleck_affine inward = fleck_affine_inverse(&player->frame);
        outer = affine_vector(&inward, outer);
    } else if (own.x != 0 || own.y != 0 || own.z != 0) {
        own = affine_vector(&player->frame, own);
    }
    return fleck_xyz(own.x + outer.x, own.y + outer.y,
                     player->effect->dimensions == 2 ? 0 : own.z + outer.z);
}

// What is the same for all the particles that fly in a pass.
typedef struct {
    float *first;
    size_t stride;
    wide3 acceleration;
    wide drag, now;
    flight by; // a whole step
} flying;

// Moves the vector at `i`, of which `left` are particles, and returns a bit for each that is dead.
static FLECK_INLINE unsigned fly_vector(const flying *all, survey *found, int i, int left,
                                        bool newborn)
{
    const size_t stride = all->stride;
    float *const first = all->first + i;
    float *const position[3] = {first, first + stride, first + 2 * stride};
    float *const velocity[3] = {first + 3 * stride, first + 4 * stride, first + 5 * stride};
    const wide age = wide_sub(all->now, wide_load(first + FLECK_BORN * stride));
    const flight by = newborn ? flight_of(all->drag, age) : all->by;
    const wide3 moving = wide3_load(velocity, 0);
    const wide3 place =
        wide3_add(wide3_load(position, 0), flight_move(&by, moving, all->acceleration));
    const wide_mask alive =
        lives_on(age, wide_load(first + FLECK_LIFETIME * stride), wide3_reach(place));
    wide3_store(position, 0, place);
    wide3_store(velocity, 0, flight_velocity(&by, moving, all->acceleration));
    survey_places(found, place, left);
    return ~mask_bits(alive) & ((1U << FLECK_MIN(left, WIDE_LANES)) - 1);
}

// All of a step in one loop, for particles that only fly under steady forces and drag. `newborn`
// is a constant.
static FLECK_INLINE void fly(fleck_pass *pass, bool newborn)
{
    const fleck_store *store = &pass->stream->live, *coming = pass->coming;
    uint64_t *marks = store->marks + (pass->first - pass->mark_base) / 64;
    const wide drag = wide_splat(pass->stream->emitter->steady_drag);
    const flying all = {store->data + pass->first,
                        (size_t)store->stride,
                        wide3_splat(steady_acceleration(pass)),
                        drag,
                        wide_splat(pass->player->now),
                        flight_of(drag, newborn ? wide_zero() : wide_splat(pass->player->step))};
    const int count = pass->count,
              coming_count = coming ? FLECK_MIN(coming->count, FLECK_SMALL_STORE) : 0;
    survey found = open_survey();
    for (int first = 0; first < count; first += 64) {
        uint64_t dead = 0;
        if (!newborn && first + 64 <= count && first >= coming_count) {
            for (int i = 0; i < 64; i += WIDE_LANES)
                dead |= (uint64_t)fly_vector(&all, &found, first + i, WIDE_LANES, false) << i;
        } else {
            FOR_LANES(i, FLECK_MIN(count - first, 64)) {
                if (first + i < coming_count && i % 16 == 0)
                    store_prefetch(coming, first + i, true);
                dead |= (uint64_t)fly_vector(&all, &found, first + i, count - first - i, newborn)
                        << i;
            }
        }
        marks[first / 64] = dead;
        found.deaths += bit_count(dead);
    }
    pass->deaths = found.deaths;
    close_survey(&found, &pass->bounds);
}

// Friction takes a fixed speed off each second until rest, and the distance that goes with it.
static FLECK_INLINE void rub(wide3 *velocity, wide3 *move, wide friction, wide step)
{
    wide speed = wide3_length(*velocity), sliding = wide_min(step, wide_ratio(speed, friction));
    wide lost = wide_mul_add(wide_scale(wide_mul(sliding, sliding), 0.5F), friction,
                             wide_mul(speed, wide_sub(step, sliding)));
    *move = wide3_scale(
        *move, wide_max(wide_sub(wide_one(), wide_ratio(lost, wide3_length(*move))), wide_zero()));
    *velocity = wide3_snap(wide3_scale(
        *velocity,
        wide_max(wide_sub(wide_one(), wide_ratio(wide_mul(friction, step), speed)), wide_zero())));
}

static void integrate(const fleck_slice *slice, bool even_steps)
{
    const fleck_motion *motion = slice->motion;
    const bool even = even_steps && !motion->drag.mask, rubs = !lanes_are(&motion->friction, 0);
    flight by = flight_of(lanes_at(&motion->drag, 0), wide_load(slice->step));
    FOR_LANES(i, slice->count) {
        if (!even && i)
            by = flight_of(lanes_at(&motion->drag, i), wide_load(slice->step + i));
        wide3 acceleration = lanes3_at(motion->acceleration, i),
              velocity = wide3_load(slice->velocity, i);
        wide3 move = flight_move(&by, velocity, acceleration);
        velocity = flight_velocity(&by, velocity, acceleration);
        if (rubs)
            rub(&velocity, &move, lanes_at(&motion->friction, i), wide_load(slice->step + i));
        wide3_store(slice->position, i, wide3_add(wide3_load(slice->position, i), move));
        wide3_store(slice->velocity, i, velocity);
    }
}

static void add_unstored_motion(const fleck_slice *slice)
{
    const fleck_motion *motion = slice->motion;
    const bool paced = !lanes_are(&motion->pace, 1);
    FOR_LANES(i, slice->count) {
        wide3 place = wide3_along(wide3_load(slice->position, i), lanes3_at(motion->drift, i),
                                  wide_load(slice->step + i));
        if (paced)
            place = wide3_mix(wide3_load(motion->start, i), place, lanes_at(&motion->pace, i));
        wide3_store(slice->position, i, place);
    }
}

static void open_motion(fleck_slice *slice, fleck_vec3 steady)
{
    fleck_motion *motion = slice->motion;
    const unsigned needs = slice->emitter->needs;
    const float even[3] = {steady.x, steady.y, steady.z};
    for (int axis = 0; axis < 3; axis++) {
        lanes_fill(&motion->acceleration[axis], even[axis]);
        lanes_fill(&motion->drift[axis], 0);
        if (needs & FLECK_NEEDS_START) {
            copy_values(motion->start[axis], slice->position[axis], slice->count);
            copy_values(motion->start_velocity[axis], slice->velocity[axis], slice->count);
        }
        if (needs & FLECK_NEEDS_PATHS) {
            copy_values(slice_scratch(slice, slice->emitter->path_column + axis),
                        slice->position[axis], slice->count);
            copy_values(slice_scratch(slice, slice->emitter->path_column + 3 + axis),
                        slice->velocity[axis], slice->count);
        }
    }
    lanes_fill(&motion->drag, slice->emitter->steady_drag);
    lanes_fill(&motion->friction, 0);
    lanes_fill(&motion->pace, 1);
    // Forces that are taken here make the step a leapfrog, whose orbits do not spiral outward.
    if (needs & FLECK_NEEDS_MIDDLE)
        FOR_LANES(i, slice->count)
            wide3_store(motion->middle, i,
                        wide3_along(wide3_load(slice->position, i), wide3_load(slice->velocity, i),
                                    wide_scale(wide_load(slice->step + i), 0.5F)));
    if (needs & FLECK_NEEDS_CONTACTS)
        fill_values(slice_scratch(slice, slice->emitter->contact_column + FLECK_CONTACT_LEFT), -1,
                    slice->count);
}

static void sum_spin(fleck_slice *slice)
{
    float *rotation = slice_column(slice, FLECK_ROTATION);
    find_spin(slice);
    FOR_LANES(i, slice->count) {
        wide turned = wide_mul_add(lanes_at(&slice->look->spin, i), wide_load(slice->step + i),
                                   wide_load(rotation + i));
        wide_store(rotation + i, wide_clamp(turned, -FLECK_HUGE, FLECK_HUGE));
    }
}

static void keep_seen_motion(const fleck_slice *slice)
{
    float *const seen[3] = THREE_COLUMNS(slice, slice_column(slice, FLECK_MOTION));
    FOR_LANES(i, slice->count) {
        wide step = wide_load(slice->step + i);
        wide3 move = wide3_sub(wide3_load(slice->position, i), wide3_load(slice->motion->start, i));
        // Over a very short time, rounding would swamp the move.
        wide3_store(seen, i,
                    wide3_select(wide_greater(step, wide_splat(1e-4F)),
                                 wide3_scale(move, wide_ratio(wide_one(), step)),
                                 wide3_load(seen, i)));
    }
}

// All trails take their points at the same instants, so a point goes to one column of the ring.
static void sample_trails(const fleck_slice *slice)
{
    const fleck_emitter *emitter = slice->emitter;
    const fleck_player *player = slice->player;
    int64_t newest = ring_sample(emitter, player->time);
    int64_t oldest =
        FLECK_MAX(ring_sample(emitter, player->from_time) + 1, newest - emitter->ring_size + 1);
    for (int64_t sample = oldest; sample <= newest; sample++) {
        float *const ring[3] =
            THREE_COLUMNS(slice, slice_extra(slice, ring_column_of(emitter, sample)));
        wide ago = wide_splat((float)(player->time - (double)sample * emitter->ring_interval));
        FOR_LANES(i, slice->count) {
            wide dead_for = wide_max(
                wide_sub(wide_load(slice->age + i), wide_load(slice->lifetime + i)), wide_zero());
            wide back =
                wide_clamp(wide_ratio(wide_sub(ago, dead_for), wide_load(slice->step + i)), 0, 1);
            wide3_store(ring, i,
                        wide3_mix(wide3_load(slice->position, i),
                                  wide3_load(slice->motion->start, i), back));
        }
    }
}

// The highest of `count` values, and at least `least`.
static float highest_size(const float *values, int count, float least)
{
    wide highest = wide_splat(least);
    FOR_LANES(i, count)
        highest = wide_max(
            wide_select(mask_first(count - i), wide_abs(wide_load(values + i)), highest), highest);
    return wide_highest(highest);
}

static void survey_slice(fleck_pass *pass, const fleck_slice *slice, survey *found)
{
    uint64_t *marks = slice->store->marks + (slice->first - pass->mark_base) / 64;
    const wide now = wide_splat(pass->player->now);
    const int count = slice->count;
    FOR_LANES(i, count) {
        wide3 place = wide3_load(slice->position, i);
        wide reach = wide_add(wide3_reach(place), wide3_reach(wide3_load(slice->velocity, i)));
        survey_places(found, place, count - i);
        survey_marks(found, marks, i, count - i,
                     mask_not(lives_on(wide_sub(now, wide_load(slice->born + i)),
                                       wide_load(slice->lifetime + i), reach)));
    }
    survey_history(found, slice->store, slice->emitter, slice->first, count);
    if (slice->emitter->needs & FLECK_NEEDS_SPEED) {
        const float *first = slice_column(
            slice, store_has(slice->store, FLECK_MOTION) ? FLECK_MOTION : FLECK_VELOCITY);
        const float *const velocity[3] = THREE_COLUMNS(slice, first);
        float squares[FLECK_BLOCK];
        FOR_LANES(i, count)
            wide_store(squares + i, wide3_dot(wide3_load(velocity, i), wide3_load(velocity, i)));
        float fastest = sqrtf(highest_size(squares, count, 0));
        pass->fastest = FLECK_MAX(fastest, pass->fastest);
    }
    for (int axis = 0;
         axis < 3 && slice->emitter->has_game_module && store_has(slice->store, FLECK_SIZE + axis);
         axis++)
        pass->largest[axis] =
            highest_size(slice_column(slice, FLECK_SIZE + axis), count, pass->largest[axis]);
}

static void step_slice(fleck_slice *slice, fleck_vec3 steady)
{
    const fleck_emitter *emitter = slice->emitter;
    const fleck_shape_type *shape = built_in_shape(emitter->shape.type);
    _Alignas(64) float ages[FLECK_BLOCK], steps[FLECK_BLOCK], xs[FLECK_BLOCK];
    if (slice->player->opens_tick && !slice->newborn)
        keep_previous(slice);
    find_ages(slice, slice->player->now, ages, xs);
    find_steps(slice, steps);
    open_motion(slice, steady);

    // What is summed over the step is taken at its middle.
    if (emitter->needs & FLECK_NEEDS_MIDDLE_AGE) {
        find_middle_xs(slice, slice->motion->middle_x);
        slice->x = slice->motion->middle_x;
    }
    run_phase(slice, FLECK_ACCUMULATE);
    if (slice->flat) {
        lanes_fill(&slice->motion->acceleration[2], 0);
        lanes_fill(&slice->motion->drift[2], 0);
    }
    if (emitter->needs & FLECK_NEEDS_SPIN)
        sum_spin(slice);
    integrate(slice, !slice->newborn && !(emitter->needs & FLECK_NEEDS_DEATH_PLACE) &&
                         slice->world->definition.fixed_step == 0);

    slice->x = xs;
    run_phase(slice, FLECK_LIMIT);
    if (emitter->needs & FLECK_MOVES_UNSTORED)
        add_unstored_motion(slice);
    if (shape->carry && store_has(slice->store, FLECK_ALONG) && !slice->newborn)
        shape->carry(emitter->shape.data, slice);
    run_phase(slice, FLECK_MOVE);
    if (store_has(slice->store, FLECK_MOTION))
        keep_seen_motion(slice);
    run_phase(slice, FLECK_COLLIDE);
    run_phase(slice, FLECK_CONSTRAIN);
    if (slice->flat) {
        fill_values(slice->position[2], 0, slice->count);
        fill_values(slice->velocity[2], 0, slice->count);
    }
    if (emitter->ring_size)
        sample_trails(slice);
    slice->age = slice->x = slice->step = NULL;
}

static FLECK_APART void step_in_stages(fleck_pass *pass)
{
    const fleck_vec3 steady = steady_acceleration(pass);
    const int end = pass->first + pass->count;
    fleck_motion motion;
    fleck_look look;
    fleck_slice slice = open_slice(pass->world, pass->player, pass->stream, &pass->stream->live);
    slice.newborn = pass->newborn;
    slice.motion = &motion;
    slice.look = &look;
    for (int at = 0; pass->coming && at < FLECK_MIN(pass->coming->count, FLECK_SMALL_STORE);
         at += 16)
        store_prefetch(pass->coming, at, true);
    survey found = open_survey();
    for (int first = pass->first; first < end; first += FLECK_BLOCK) {
        aim_slice(&slice, first, end);
        step_slice(&slice, steady);
        survey_slice(pass, &slice, &found);
    }
    pass->deaths = found.deaths;
    close_survey(&found, &pass->bounds);
}

static void update_kernel(fleck_pass *pass)
{
    const fleck_store *store = &pass->stream->live;
    if (pass->player->shift != 0 && !pass->newborn) {
        float *born = store_at(store, FLECK_BORN) + pass->first;
        FOR_LANES(i, pass->count)
            wide_store(born + i, wide_sub(wide_load(born + i), wide_splat(pass->player->shift)));
    }
    if (!pass->stream->emitter->only_flies || store_has(store, FLECK_PREVIOUS))
        step_in_stages(pass);
    else if (pass->newborn)
        fly(pass, true);
    else
        fly(pass, false);
}
