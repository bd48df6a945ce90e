// Sweeps spheres along segments against planes, spheres, boxes and the game's geometry.

// A collider in the space of the simulation.
typedef struct {
    fleck_collider_kind kind;
    fleck_affine axes; // of unit length; a plane's normal is `y`
    fleck_vec3 half;   // a sphere's radius is `x`
    uint32_t surface;
    bool moves;          // in this substep, at whose end it stands as above
    fleck_affine motion; // the velocity of a point, from its offset from the collider's origin
    float swelling;      // of a sphere's radius, each second
} obstacle;

// The segments of a block, and the first thing that each meets.
typedef struct sweep_set {
    _Alignas(64) float from[3][FLECK_BLOCK];
    float left[FLECK_BLOCK];     // the seconds that the segment takes; none if it is done
    float fraction[FLECK_BLOCK]; // above 1 for no hit
    float normal[3][FLECK_BLOCK];
    float velocity[3][FLECK_BLOCK]; // of the surface that it hits
    float depth[FLECK_BLOCK];       // how far inside it began
    float owner[FLECK_BLOCK];       // which module's
    uint32_t surface[FLECK_BLOCK];
    int active[FLECK_BLOCK / WIDE_LANES + 1],
        active_count; // the vectors that may have segments left
    obstacle placed;  // the last module's, which the next round need not place again
    const void *placed_for;
} sweep_set;

// NOLINTBEGIN(bugprone-macro-parentheses): `i` is the name that it declares
#define FOR_ACTIVE(i, sweeps)                                                      \
    for (int i##_at = 0, i = (sweeps)->active[0]; i##_at < (sweeps)->active_count; \
         (i) = (sweeps)->active[++i##_at])
// NOLINTEND(bugprone-macro-parentheses)

static FLECK_INLINE wide3 obstacle_velocity(const obstacle *solid, wide3 position)
{
    const wide3 offset = wide3_sub(position, wide3_splat(solid->axes.origin));
    return wide3_along(wide3_point(&solid->motion, offset), wide3_direction(offset),
                       wide_splat(solid->swelling));
}

// Each particle goes from `from` to its position in so many `seconds`. The vectors are opened in
// order.
static FLECK_INLINE void open_sweep(sweep_set *sweeps, int i, wide3 from, wide seconds)
{
    wide3_store(sweeps->from, i, from);
    wide_store(sweeps->left + i, seconds);
    wide_store(sweeps->fraction + i, wide_splat(2));
    wide3_store(sweeps->normal, i, wide3_of(0, 0, 0));
    wide3_store(sweeps->velocity, i, wide3_of(0, 0, 0));
    wide_store(sweeps->depth + i, wide_zero());
    wide_store(sweeps->owner + i, wide_zero());
    bits_store(sweeps->surface + i, bits_splat(0));
    sweeps->active[i / WIDE_LANES] = sweeps->active[i / WIDE_LANES + 1] = i;
    sweeps->active_count = i / WIDE_LANES + 1;
    sweeps->placed_for = NULL;
}

// Ends the segments that met nothing. False if that is all of them.
static bool keep_struck(sweep_set *sweeps)
{
    int kept = 0;
    FOR_ACTIVE(i, sweeps) {
        const wide_mask hit = wide_at_most(wide_load(sweeps->fraction + i), wide_one());
        wide_store(sweeps->left + i, wide_where(hit, wide_load(sweeps->left + i)));
        sweeps->active[kept] = i;
        kept += mask_any(hit);
    }
    sweeps->active_count = kept;
    return kept > 0;
}

// When a segment that starts at `start` and goes `move` is between two sides, as fractions of the
// move.
static FLECK_INLINE void slab_crossing(wide start, wide move, wide low, wide high, wide *enter,
                                       wide *leave)
{
    wide_mask still = wide_less(wide_abs(move), wide_splat(1e-18F));
    wide_mask between = mask_and(wide_at_most(low, start), wide_at_most(start, high));
    wide a = wide_div(wide_sub(low, start), move), b = wide_div(wide_sub(high, start), move);
    *enter = wide_select(still, wide_select(between, wide_splat(-FLECK_FAR), wide_splat(FLECK_FAR)),
                         wide_min(a, b));
    *leave = wide_select(still, wide_splat(FLECK_FAR), wide_max(a, b));
}

typedef struct {
    wide_mask hits;
    wide fraction, depth;
    wide3 normal;
} contact;

static FLECK_INLINE contact meet_plane(const obstacle *plane, wide3 from, wide3 move, wide radius)
{
    wide3 normal = wide3_splat(plane->axes.y);
    wide before = wide_sub(wide3_dot(from, normal), radius),
         approach = wide_negate(wide3_dot(move, normal));
    wide above = wide_max(before, wide_zero());
    return (contact){mask_or(wide_less(before, wide_zero()), wide_less(before, approach)),
                     wide_ratio(above, approach), wide_sub(above, before), normal};
}

static FLECK_INLINE contact meet_sphere(const obstacle *sphere, wide3 from, wide3 move, wide radius)
{
    wide reach = wide_add(wide_splat(sphere->half.x), radius),
         depth = wide_sub(reach, wide3_length(from));
    wide speed_scale = wide3_dot(move, move),
         nearest = wide_ratio(wide_negate(wide3_dot(from, move)), speed_scale);
    wide3 aside = wide3_along(from, move, nearest);
    wide chord = wide_sub(wide_mul(reach, reach), wide3_dot(aside, aside));
    wide_mask inside = wide_greater(depth, wide_zero());
    wide fraction = wide_max(
        wide_sub(nearest, wide_sqrt(wide_ratio(wide_max(chord, wide_zero()), speed_scale))),
        wide_zero());
    fraction = wide_select(inside, wide_zero(), fraction);
    return (contact){mask_or(inside, mask_and(wide_greater(nearest, wide_zero()),
                                              wide_greater(chord, wide_zero()))),
                     fraction, wide_max(depth, wide_zero()),
                     wide3_unit(wide3_along(from, move, fraction), wide3_of(0, 1, 0))};
}

static inline contact meet_box(const obstacle *box, wide3 from, wide3 move, wide radius, bool flat)
{
    const fleck_vec3 axes[3] = {box->axes.x, box->axes.y, box->axes.z};
    const float halves[3] = {box->half.x, box->half.y, box->half.z};
    wide enter = wide_splat(-2 * FLECK_FAR), leave = wide_splat(FLECK_FAR),
         depth = wide_splat(FLECK_FAR);
    wide3 face = wide3_of(0, 1, 0), exit_normal = face;
    for (int i = 0; i < (flat ? 2 : 3); i++) {
        wide3 axis = wide3_splat(axes[i]);
        wide half = wide_add(wide_splat(halves[i]), radius), start = wide3_dot(from, axis),
             near_side, far_side;
        wide3 outward = wide3_scale(axis, wide_signed(wide_one(), start));
        slab_crossing(start, wide3_dot(move, axis), wide_negate(half), half, &near_side, &far_side);
        face = wide3_select(wide_greater(near_side, enter), outward, face);
        enter = wide_max(near_side, enter);
        leave = wide_min(far_side, leave);
        wide within = wide_sub(half, wide_abs(start));
        exit_normal = wide3_select(wide_less(within, depth), outward, exit_normal);
        depth = wide_min(within, depth);
    }
    wide_mask inside = wide_greater(depth, wide_zero());
    return (contact){
        mask_or(inside, mask_and(wide_at_most(enter, leave), wide_greater(leave, wide_zero()))),
        wide_max(enter, wide_zero()), wide_max(depth, wide_zero()),
        wide3_select(inside, exit_normal, face)};
}

static FLECK_INLINE contact meet_obstacle(const obstacle *solid, wide3 from, wide3 move,
                                          wide radius, bool flat)
{
    from = wide3_sub(from, wide3_splat(solid->axes.origin));
    if (solid->kind == FLECK_COLLIDER_PLANE)
        return meet_plane(solid, from, move, radius);
    if (solid->kind == FLECK_COLLIDER_SPHERE)
        return meet_sphere(solid, from, move, radius);
    return meet_box(solid, from, move, radius, flat);
}

// `still_plane` is a constant that says so of the obstacle.
static FLECK_INLINE void trace_loop(sweep_set *sweeps, const fleck_particle_block *block,
                                    const obstacle *given, const fleck_lanes *radius, int owner,
                                    bool still_plane)
{
    obstacle copy = *given;
    const obstacle *solid = &copy;
    if (still_plane) {
        copy.kind = FLECK_COLLIDER_PLANE;
        copy.moves = false;
    }
    const float *const ends[3] = {block->position[0], block->position[1], block->position[2]};
    FOR_ACTIVE(i, sweeps) {
        const wide left = wide_load(sweeps->left + i);
        const wide_mask moving = wide_greater(left, wide_zero());

        // In a moving collider's frame, the segment starts where the collider would carry its
        // start.
        const wide3 start = wide3_load(sweeps->from, i), end = wide3_load(ends, i);
        const wide3 from =
            solid->moves ? wide3_along(start, obstacle_velocity(solid, start), left) : start;
        const contact met =
            meet_obstacle(solid, from, wide3_sub(end, from), lanes_at(radius, i), block->flat);
        if (!mask_any(mask_and(met.hits, moving)))
            continue;

        const wide_mask first =
            mask_and(mask_and(met.hits, moving),
                     mask_and(wide_at_most(met.fraction, wide_one()),
                              wide_less(met.fraction, wide_load(sweeps->fraction + i))));

        const wide3 velocity = solid->moves
                                   ? obstacle_velocity(solid, wide3_mix(start, end, met.fraction))
                                   : wide3_of(0, 0, 0);
        wide_store(sweeps->fraction + i,
                   wide_select(first, met.fraction, wide_load(sweeps->fraction + i)));
        wide_store(sweeps->depth + i, wide_select(first, met.depth, wide_load(sweeps->depth + i)));
        wide_store(sweeps->owner + i,
                   wide_select(first, wide_splat((float)owner), wide_load(sweeps->owner + i)));
        wide3_store(sweeps->normal, i,
                    wide3_select(first, met.normal, wide3_load(sweeps->normal, i)));
        wide3_store(sweeps->velocity, i,
                    wide3_select(first, velocity, wide3_load(sweeps->velocity, i)));
        bits_store(sweeps->surface + i,
                   wide_as_bits(wide_select(first, bits_as_wide(bits_broadcast(&solid->surface)),
                                            bits_as_wide(bits_load(sweeps->surface + i)))));
    }
}

static void trace_obstacle(sweep_set *sweeps, const fleck_particle_block *block,
                           const obstacle *solid, const fleck_lanes *radius, int owner)
{
    if (solid->kind == FLECK_COLLIDER_PLANE && !solid->moves)
        trace_loop(sweeps, block, solid, radius, owner, true);
    else
        trace_loop(sweeps, block, solid, radius, owner, false);
}

// Takes a collider that is given in the space of `matrix` to that of the simulation.
// It goes through the inverse's transpose, which matters under an uneven scale.
static FLECK_INLINE fleck_vec3 place_normal(fleck_vec3 own, const fleck_affine *axes,
                                            const fleck_particle_block *block)
{
    const fleck_affine inverse = fleck_affine_inverse(axes);
    const fleck_vec3 normal = {vec3_dot(inverse.x, own), vec3_dot(inverse.y, own),
                               vec3_dot(inverse.z, own)};
    return vec3_unit(flattened(block->uniforms, block->emitter, normal), fleck_xyz(0, 1, 0));
}

static obstacle place_obstacle(const fleck_collider *collider, const fleck_affine *matrix,
                               const fleck_affine *turn, const fleck_particle_block *block)
{
    const bool flat = block->flat;
    const fleck_affine axes = fleck_affine_multiply(matrix, turn);
    const fleck_vec3 lengths = {vec3_length(axes.x), vec3_length(axes.y), vec3_length(axes.z)};
    obstacle solid = {.kind = collider->kind,
                      .axes = {vec3_unit(axes.x, turn->x), vec3_unit(axes.y, turn->y),
                               vec3_unit(axes.z, turn->z),
                               affine_point(matrix, collider->position)},
                      .half = {fabsf(collider->full_size.x) * lengths.x / 2,
                               fabsf(collider->full_size.y) * lengths.y / 2,
                               fabsf(collider->full_size.z) * lengths.z / 2},
                      .surface = collider->surface};
    if (collider->kind == FLECK_COLLIDER_SPHERE) {
        solid.half.x = collider->radius * (flat ? (lengths.x + lengths.y) / 2
                                                : (lengths.x + lengths.y + lengths.z) / 3);
    } else if (collider->kind == FLECK_COLLIDER_PLANE) {
        solid.axes.y = place_normal(collider->normal, &axes, block);
    }
    solid.axes.origin = flattened(block->uniforms, block->emitter, solid.axes.origin);
    return solid;
}

// How far the turn from one collider to another takes a vector. A plane turns the shortest way.
static fleck_vec3 obstacle_turn(const obstacle *before, const obstacle *after, fleck_vec3 vector)
{
    if (after->kind == FLECK_COLLIDER_PLANE) {
        const fleck_vec3 axis = vec3_cross(before->axes.y, after->axes.y),
                         across = vec3_cross(axis, vector);
        const float cosine = vec3_dot(before->axes.y, after->axes.y);
        return vec3_add(across,
                        vec3_scale(vec3_cross(axis, across), 1 / FLECK_MAX(1 + cosine, 1e-3F)));
    }
    const fleck_affine inward = fleck_affine_inverse(&before->axes);
    const fleck_affine change = {vec3_sub(after->axes.x, before->axes.x),
                                 vec3_sub(after->axes.y, before->axes.y),
                                 vec3_sub(after->axes.z, before->axes.z),
                                 {0, 0, 0}};
    return affine_vector(&change, affine_vector(&inward, vector));
}

// Gives a collider the motion that takes it from `before` to where it is, in the block's substep.
static void find_obstacle_motion(obstacle *solid, const obstacle *before,
                                 const fleck_particle_block *block)
{
    if (!(block->uniforms->step > 1e-9F))
        return;
    const float rate = 1 / block->uniforms->step;
    const fleck_vec3 move = vec3_sub(solid->axes.origin, before->axes.origin);
    solid->moves = true;
    solid->motion =
        (fleck_affine){obstacle_turn(before, solid, fleck_xyz(rate, 0, 0)),
                       obstacle_turn(before, solid, fleck_xyz(0, rate, 0)),
                       obstacle_turn(before, solid, fleck_xyz(0, 0, rate)),
                       vec3_scale(vec3_add(move, obstacle_turn(before, solid, move)), rate)};
    if (solid->kind == FLECK_COLLIDER_SPHERE)
        solid->swelling = (solid->half.x - before->half.x) * rate;
}

// One of the world's colliders, a fraction of the way to where the game has put it.
static obstacle world_obstacle(const fleck_particle_block *block, int slot, float arrival,
                               const fleck_affine *inward)
{
    const fleck_environment *environment = block->uniforms->environment;
    fleck_collider collider =
        fleck_collider_mix(&environment->colliders_before[slot], &environment->colliders[slot],
                           environment->moving_colliders >> slot & 1 ? arrival : 1);
    fleck_transform turned = fleck_at(0, 0, 0);
    if (collider.kind == FLECK_COLLIDER_BOX)
        turned.rotation = collider.rotation;
    fleck_affine turn = fleck_affine_of(&turned);

    // A flat effect leaves out a solid's third axis, which must be the depth.
    if (environment->z_up && collider.kind != FLECK_COLLIDER_PLANE) {
        turn = upright_axes(environment, turn);
        collider.full_size = upright_sizes(environment, collider.full_size);
    }
    return place_obstacle(&collider, inward, &turn, block);
}

// Hands the game the segments that are still moving, in world space and without gaps.
static void trace_game(sweep_set *sweeps, const fleck_particle_block *block,
                       const fleck_lanes *radius, int owner)
{
    const fleck_affine outward = to_world(block), inward = from_world(block);
    const float scale = block->emitter->local ? block->uniforms->scale : 1;
    float from[3][FLECK_BLOCK], to[3][FLECK_BLOCK], normal[3][FLECK_BLOCK], radii[FLECK_BLOCK],
        fraction[FLECK_BLOCK];
    uint32_t surface[FLECK_BLOCK];
    int slots[FLECK_BLOCK], count = 0;
    for (int i = 0; i < block->count; i++) {
        if (!(sweeps->left[i] > 0))
            continue;
        fleck_vec3 a = affine_point(
            &outward, fleck_xyz(sweeps->from[0][i], sweeps->from[1][i], sweeps->from[2][i]));
        fleck_vec3 b =
            affine_point(&outward, fleck_xyz(block->position[0][i], block->position[1][i],
                                             block->position[2][i]));
        const float ends[2][3] = {{a.x, a.y, a.z}, {b.x, b.y, b.z}};
        for (int axis = 0; axis < 3; axis++) {
            from[axis][count] = ends[0][axis];
            to[axis][count] = ends[1][axis];
            normal[axis][count] = 0;
        }
        radii[count] = lane_at(radius, i) * scale;
        fraction[count] = sweeps->fraction[i];
        surface[count] = 0;
        slots[count++] = i;
    }
    const fleck_segments segments = {count,
                                     {from[0], from[1], from[2]},
                                     {to[0], to[1], to[2]},
                                     radii,
                                     fraction,
                                     {normal[0], normal[1], normal[2]},
                                     surface};
    if (count)
        block->uniforms->environment->trace(block->uniforms->environment->trace_user, &segments);
    for (int n = 0; n < count; n++) {
        int i = slots[n];
        if (!(fraction[n] >= 0 && fraction[n] <= 1 && fraction[n] < sweeps->fraction[i]))
            continue;
        fleck_vec3 facing =
            vec3_unit(affine_vector(&inward, fleck_xyz(normal[0][n], normal[1][n], normal[2][n])),
                      fleck_xyz(0, 1, 0));
        sweeps->normal[0][i] = facing.x;
        sweeps->normal[1][i] = facing.y;
        sweeps->normal[2][i] = facing.z;
        sweeps->fraction[i] = fraction[n];
        sweeps->depth[i] = sweeps->velocity[0][i] = sweeps->velocity[1][i] =
            sweeps->velocity[2][i] = 0;
        sweeps->owner[i] = (float)owner;
        sweeps->surface[i] = surface[n];
    }
}

static void trace_height_fields(sweep_set *sweeps, const fleck_particle_block *block,
                                const fleck_lanes *radius, int owner);

#if WIDE_RECORDS
static void record_obstacles(sweep_set *sweeps, const fleck_particle_block *block,
                             const obstacle *solids, int count, const fleck_lanes *radius,
                             int owner);
#endif

// The world's colliders, and then the game's geometry. With `still`, they stand where they end up.
static void trace_scene(sweep_set *sweeps, const fleck_particle_block *block,
                        const fleck_lanes *radius, int owner, bool still)
{
#if WIDE_RECORDS
    obstacle solids[FLECK_MAX_COLLIDERS];
    int count = 0;
#endif
    const fleck_uniforms *uniforms = block->uniforms;
    const fleck_environment *environment = uniforms->environment;
    const bool carried = block->emitter->local && uniforms->travel;
    const fleck_affine inward = from_world(block);
    fleck_affine inward_before = inward;
    if (carried) {
        const fleck_affine outward = fleck_matrix_before(uniforms, uniforms->step);
        inward_before = fleck_affine_inverse(&outward);
    }

    for (uint64_t slots = environment->collider_slots; slots; slots &= slots - 1) {
        const int slot = fleck_lowest_bit(slots);
        obstacle solid = world_obstacle(block, slot, uniforms->arrival[1], &inward);
        if (!still && (carried || (environment->moving_colliders >> slot & 1))) {
            const obstacle before =
                world_obstacle(block, slot, uniforms->arrival[0], &inward_before);
            find_obstacle_motion(&solid, &before, block);
        }

#if WIDE_RECORDS
        solids[count++] = solid;
#else
        trace_obstacle(sweeps, block, &solid, radius, owner);
#endif
    }
#if WIDE_RECORDS
    record_obstacles(sweeps, block, solids, count, radius, owner);
#else
    if (environment->height_field_slots)
        trace_height_fields(sweeps, block, radius, owner);
    if (environment->trace)
        trace_game(sweeps, block, radius, owner);
#endif
}

// Finds the first thing that each segment meets, of all that the emitter collides with.
static void trace_colliders(sweep_set *sweeps, fleck_particle_block *block)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    for (int i = 0; i < plan->phase_start[FLECK_PHASES]; i++) {
        const fleck_module_entry *entry = &plan->running[i];
        if (!entry->game && module_hooks(entry->type)->trace)
            module_hooks(entry->type)->trace(entry->data, block, sweeps);
    }
}
