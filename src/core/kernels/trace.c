// Sweeps spheres along segments against planes, spheres, boxes and the game's geometry.

// The segments of a slice, and the first thing that each meets.
typedef struct {
    _Alignas(64) float from[3][FLECK_BLOCK];
    float left[FLECK_BLOCK];     // the seconds that the segment takes; none if it is done
    float fraction[FLECK_BLOCK]; // above 1 for no hit
    float normal[3][FLECK_BLOCK];
    float depth[FLECK_BLOCK];  // how far inside it began
    float hitter[FLECK_BLOCK]; // which module's
    uint32_t surface[FLECK_BLOCK];
} swept_ways;

// A collider in the space of the simulation.
typedef struct {
    fleck_collider_kind kind;
    fleck_affine axes; // of unit length; a plane's normal is `y`
    fleck_vec3 half;   // a sphere's radius is `x`
    uint32_t surface;
} obstacle;

// When a way that starts at `start` and goes `move` is between two sides, as shares of the move.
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
    wide pace = wide3_dot(move, move),
         nearest = wide_ratio(wide_negate(wide3_dot(from, move)), pace);
    wide3 aside = wide3_along(from, move, nearest);
    wide chord = wide_sub(wide_mul(reach, reach), wide3_dot(aside, aside));
    wide_mask inside = wide_greater(depth, wide_zero());
    wide fraction = wide_max(
        wide_sub(nearest, wide_sqrt(wide_ratio(wide_max(chord, wide_zero()), pace))), wide_zero());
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
    wide3 face = wide3_of(0, 1, 0), way_out = face;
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
        way_out = wide3_select(wide_less(within, depth), outward, way_out);
        depth = wide_min(within, depth);
    }
    wide_mask inside = wide_greater(depth, wide_zero());
    return (contact){
        mask_or(inside, mask_and(wide_at_most(enter, leave), wide_greater(leave, wide_zero()))),
        wide_max(enter, wide_zero()), wide_max(depth, wide_zero()),
        wide3_select(inside, way_out, face)};
}

static void trace_obstacle(swept_ways *ways, const fleck_slice *slice, const obstacle *solid,
                           const fleck_lanes *radius, int hitter)
{
    FOR_LANES(i, slice->count) {
        wide_mask moving = wide_greater(wide_load(ways->left + i), wide_zero());
        if (!mask_any(moving))
            continue;
        wide3 from = wide3_load(ways->from, i),
              move = wide3_sub(wide3_load(slice->position, i), from);
        from = wide3_sub(from, wide3_splat(solid->axes.origin));
        contact met = solid->kind == FLECK_COLLIDER_PLANE
                          ? meet_plane(solid, from, move, lanes_at(radius, i))
                      : solid->kind == FLECK_COLLIDER_SPHERE
                          ? meet_sphere(solid, from, move, lanes_at(radius, i))
                          : meet_box(solid, from, move, lanes_at(radius, i), slice->flat);
        wide_mask first =
            mask_and(mask_and(met.hits, moving),
                     mask_and(wide_at_most(met.fraction, wide_one()),
                              wide_less(met.fraction, wide_load(ways->fraction + i))));
        if (!mask_any(first))
            continue;
        wide_store(ways->fraction + i,
                   wide_select(first, met.fraction, wide_load(ways->fraction + i)));
        wide_store(ways->depth + i, wide_select(first, met.depth, wide_load(ways->depth + i)));
        wide_store(ways->hitter + i,
                   wide_select(first, wide_splat((float)hitter), wide_load(ways->hitter + i)));
        wide3_store(ways->normal, i, wide3_select(first, met.normal, wide3_load(ways->normal, i)));
        bits_store(ways->surface + i,
                   wide_as_bits(wide_select(first, bits_as_wide(bits_splat(solid->surface)),
                                            bits_as_wide(bits_load(ways->surface + i)))));
    }
}

// Takes a collider that is given in the space of `frame` to that of the simulation.
static obstacle place_obstacle(const fleck_collider *collider, const fleck_affine *frame,
                               const fleck_affine *turn, bool flat)
{
    const fleck_affine axes = fleck_affine_multiply(frame, turn);
    const fleck_vec3 lengths = {vec3_length(axes.x), vec3_length(axes.y), vec3_length(axes.z)};
    obstacle solid = {collider->kind,
                      {vec3_unit(axes.x, turn->x), vec3_unit(axes.y, turn->y),
                       vec3_unit(axes.z, turn->z), affine_point(frame, collider->position)},
                      {fabsf(collider->full_size.x) * lengths.x / 2,
                       fabsf(collider->full_size.y) * lengths.y / 2,
                       fabsf(collider->full_size.z) * lengths.z / 2},
                      collider->surface};
    if (collider->kind == FLECK_COLLIDER_SPHERE) {
        solid.half.x = collider->radius * (flat ? (lengths.x + lengths.y) / 2
                                                : (lengths.x + lengths.y + lengths.z) / 3);
    } else if (collider->kind == FLECK_COLLIDER_PLANE) {
        // A normal goes through the inverse's transpose, which matters under an uneven scale.
        const fleck_affine inverse = fleck_affine_inverse(&axes);
        fleck_vec3 normal = collider->normal;
        solid.axes.y = vec3_unit(fleck_xyz(vec3_dot(inverse.x, normal), vec3_dot(inverse.y, normal),
                                           flat ? 0 : vec3_dot(inverse.z, normal)),
                                 fleck_xyz(0, 1, 0));
    }
    solid.axes.origin.z = flat ? 0 : solid.axes.origin.z;
    return solid;
}

// Hands the game the segments that are still moving, in world space and without gaps.
static void trace_game(swept_ways *ways, const fleck_slice *slice, const fleck_lanes *radius,
                       int hitter)
{
    const fleck_affine outward = to_world(slice), inward = from_world(slice);
    const float scale = slice->emitter->local ? slice->player->scale : 1;
    float from[3][FLECK_BLOCK], to[3][FLECK_BLOCK], normal[3][FLECK_BLOCK], radii[FLECK_BLOCK],
        fraction[FLECK_BLOCK];
    uint32_t surface[FLECK_BLOCK];
    int slots[FLECK_BLOCK], count = 0;
    for (int i = 0; i < slice->count; i++) {
        if (!(ways->left[i] > 0))
            continue;
        fleck_vec3 a =
            affine_point(&outward, fleck_xyz(ways->from[0][i], ways->from[1][i], ways->from[2][i]));
        fleck_vec3 b =
            affine_point(&outward, fleck_xyz(slice->position[0][i], slice->position[1][i],
                                             slice->position[2][i]));
        const float ends[2][3] = {{a.x, a.y, a.z}, {b.x, b.y, b.z}};
        for (int axis = 0; axis < 3; axis++) {
            from[axis][count] = ends[0][axis];
            to[axis][count] = ends[1][axis];
            normal[axis][count] = 0;
        }
        radii[count] = lane_at(radius, i) * scale;
        fraction[count] = ways->fraction[i];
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
        slice->world->definition.trace(slice->world->definition.trace_user, &segments);
    for (int n = 0; n < count; n++) {
        int i = slots[n];
        if (!(fraction[n] >= 0 && fraction[n] <= 1 && fraction[n] < ways->fraction[i]))
            continue;
        fleck_vec3 facing =
            vec3_unit(affine_vector(&inward, fleck_xyz(normal[0][n], normal[1][n], normal[2][n])),
                      fleck_xyz(0, 1, 0));
        ways->normal[0][i] = facing.x;
        ways->normal[1][i] = facing.y;
        ways->normal[2][i] = facing.z;
        ways->fraction[i] = fraction[n];
        ways->depth[i] = 0;
        ways->hitter[i] = (float)hitter;
        ways->surface[i] = surface[n];
    }
}

// The world's colliders, and then the game's geometry.
static void trace_scene(swept_ways *ways, const fleck_slice *slice, const fleck_lanes *radius,
                        int hitter)
{
    const fleck_affine inward = from_world(slice);
    for (uint64_t slots = slice->world->collider_slots; slots; slots &= slots - 1) {
        const fleck_collider *collider = &slice->world->colliders[fleck_lowest_bit(slots)];
        fleck_transform turned = fleck_at(0, 0, 0);
        if (collider->kind == FLECK_COLLIDER_BOX)
            turned.rotation = collider->rotation;
        const fleck_affine turn = fleck_affine_of(&turned);
        const obstacle solid = place_obstacle(collider, &inward, &turn, slice->flat);
        trace_obstacle(ways, slice, &solid, radius, hitter);
    }
    if (slice->world->definition.trace)
        trace_game(ways, slice, radius, hitter);
}
