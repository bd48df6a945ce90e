// What the kernels of modules are written with.

// Where the emitter stands, or stood at each particle's birth if the store keeps that.
static void find_centers(fleck_lanes out[3], const fleck_particle_block *block, bool at_birth)
{
    const fleck_vec3 origin = flattened(block->uniforms, block->emitter,
                                        space_matrix(block, FLECK_INSTANCE_SPACE, true).origin);
    const float parts[3] = {origin.x, origin.y, origin.z};
    for (int axis = 0; axis < 3; axis++) {
        if (at_birth)
            load_column(&out[axis], block, FLECK_CENTER + axis);
        else
            lanes_fill(&out[axis], parts[axis]);
    }
}

static void shift_centers(fleck_lanes centers[3], const fleck_vector *offset, int space,
                          const fleck_particle_block *block)
{
    fleck_lanes shift[3];
    evaluate_direction(shift, offset, space, block);
    for (int axis = 0; axis < 3; axis++)
        if (!block->flat || axis != depth_axis(block->uniforms, block->emitter))
            lanes_add(&centers[axis], &shift[axis], block->count);
}

// Three of the motion's sums, ready for add_to_sums.
static void open_sums(fleck_lanes sums[3], const fleck_particle_block *block)
{
    if (WIDE_SPECIALIZES && !lanes3_vary(sums)) {
        const wide3 even = lanes3_at(sums, 0);
        FOR_LANES(i, block->count)
            wide3_store_at(sums[0].value + i, sums[1].value + i, sums[2].value + i, even);
        sums[0].mask = sums[1].mask = sums[2].mask = -1;
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        lanes_spread(&sums[axis], block->count);
}

static FLECK_INLINE void add_to_sums(fleck_lanes sums[3], int i, wide3 term)
{
    float *const values[3] = {sums[0].value, sums[1].value, sums[2].value};
    wide3_store(values, i, wide3_add(wide3_load(values, i), term));
}

// 1 at the centre, falling evenly to 0 at the radius; a radius of 0 has no end.
static FLECK_INLINE wide fade_with_distance(wide distance, wide radius)
{
    wide faded = wide_max(wide_sub(wide_one(), wide_ratio(distance, radius)), wide_zero());
    return wide_select(wide_greater(radius, wide_zero()), faded, wide_one());
}

// Shortens a vector to `cap`, but for the fraction `kept` of what it has over that.
static FLECK_INLINE wide3 shorten_to(wide3 vector, wide cap, wide kept)
{
    wide length = wide3_length(vector);
    // Select, not min: a particle at rest would divide zero by zero.
    return wide3_select(wide_greater(length, cap),
                        wide3_scale(vector, wide_div(wide_mix(cap, length, kept), length)), vector);
}

// Caps the velocity, and the move that it has made in this step. Needs FLECK_NEEDS_START.
static inline void limit_motion(const fleck_particle_block *block, int i, wide cap, wide kept)
{
    wide3 start = wide3_load(block->motion->start, i),
          move = wide3_sub(wide3_load(block->position, i), start);
    wide3_store(block->velocity, i,
                wide3_snap(shorten_to(wide3_load(block->velocity, i), cap, kept)));
    wide3_store(
        block->position, i,
        wide3_add(start, shorten_to(move, wide_mul(cap, wide_load(block->step + i)), kept)));
}

// A push of unit strength away from a centre that the particle is `offset` from.
static FLECK_INLINE wide3 push_away(wide3 offset, wide radius)
{
    return wide3_scale(wide3_direction(offset), fade_with_distance(wide3_length(offset), radius));
}

// The same around an axis through that centre, fading with the distance from the axis.
static FLECK_INLINE wide3 push_around(wide3 offset, wide3 axis, wide radius)
{
    return push_away(wide3_cross(axis, offset), radius);
}

// Has the masked particles die at the end of this step.
static FLECK_INLINE void end_lives(const fleck_particle_block *block, int i, wide_mask ending)
{
    wide lifetime = wide_load(block->lifetime + i),
         age = wide_sub(wide_splat(block->uniforms->now), wide_load(block->born + i));
    wide_store(block->lifetime + i, wide_select(ending, wide_min(age, lifetime), lifetime));
}
