// The spaces that a module's positions and vectors are in: the world's, the instance's and the
// simulation's.

// From the game's coordinates to the space of the simulation, and back.
static fleck_affine from_world(const fleck_particle_block *block)
{
    return block->emitter->local ? fleck_affine_inverse(&block->uniforms->matrix) : FLECK_IDENTITY;
}

static fleck_affine to_world(const fleck_particle_block *block)
{
    return block->emitter->local ? block->uniforms->matrix : FLECK_IDENTITY;
}

// What depends on which axis is which is worked out in an effect's, between these two, so that it
// looks the same in any world.
static FLECK_INLINE wide3 to_effect_axes(const fleck_particle_block *block, wide3 vector)
{
    if (!block->game_axes)
        return vector;
    const fleck_environment *environment = block->uniforms->environment;
    return (wide3){vector.x, environment->z_up ? vector.z : vector.y,
                   wide_scale(environment->z_up ? vector.y : vector.z, environment->z_sign)};
}

static FLECK_INLINE wide3 from_effect_axes(const fleck_particle_block *block, wide3 vector)
{
    if (!block->game_axes)
        return vector;
    const fleck_environment *environment = block->uniforms->environment;
    const wide depth = wide_scale(vector.z, environment->z_sign);
    if (environment->z_up)
        return (wide3){vector.x, depth, vector.y};
    return (wide3){vector.x, vector.y, depth};
}

// What shifts of the origin add to a position of a module's `space`. A part that is a parameter
// has been shifted itself, so that it keeps its precision. `position` may be NULL.
static fleck_vec3 origin_offset(const fleck_particle_block *block, const fleck_vector *position,
                                int space)
{
    float parts[3] = {0, 0, 0};
    for (int axis = 0; axis < 3 - block->flat && space == FLECK_WORLD_SPACE; axis++)
        if (!position || !scalar_is_parameter(&position->part[axis]))
            parts[axis] = (float)block->uniforms->environment->first_origin[axis];
    return vec3_of(parts);
}

// Has a matrix of that space take such a position.
static void add_origin_offset(fleck_affine *matrix, const fleck_particle_block *block,
                              const fleck_vector *position, int space)
{
    const fleck_vec3 offset = origin_offset(block, position, space);
    if (!vec3_equal(offset, fleck_xyz(0, 0, 0)))
        matrix->origin = affine_point(matrix, offset);
}

static fleck_vec3 uniform_position(const fleck_particle_block *block, const fleck_vector *position,
                                   int space, const float *parameters)
{
    const fleck_vec3 value = vector_uniform(position, parameters),
                     offset = origin_offset(block, position, space);
    return vec3_equal(offset, fleck_xyz(0, 0, 0)) ? value : vec3_add(value, offset);
}

// From a module's `space` to that of the simulation, when the instance's matrix is `instance`. A
// scaled effect keeps its look, so a vector grows with the instance in either space; a position in
// the world stays where it is.
static fleck_affine space_matrix_at(const fleck_particle_block *block, const fleck_affine *instance,
                                    int space, bool of_positions)
{
    if (space == FLECK_INSTANCE_SPACE)
        return block->emitter->local ? FLECK_IDENTITY : *instance;

    const float scale = of_positions ? 1 : block->uniforms->scale;
    const fleck_affine *axes = &block->uniforms->environment->axes;
    const fleck_affine upright = {vec3_scale(axes->x, scale),
                                  vec3_scale(axes->y, scale),
                                  vec3_scale(axes->z, scale),
                                  {0, 0, 0}};
    if (!block->emitter->local)
        return upright;
    const fleck_affine inverse = fleck_affine_inverse(instance);
    return fleck_affine_multiply(&inverse, &upright);
}

static BLOCK_INLINE fleck_affine space_matrix(const fleck_particle_block *block, int space,
                                              bool of_positions)
{
    return space_matrix_at(block, &block->uniforms->matrix, space, of_positions);
}

// For positions, at the start of the substep.
static fleck_affine space_matrix_before(const fleck_particle_block *block, int space)
{
    const fleck_affine instance = fleck_matrix_before(block->uniforms, block->uniforms->step);
    return space_matrix_at(block, &instance, space, true);
}

static void evaluate_transformed(fleck_lanes out[3], const fleck_vector *vector,
                                 const fleck_affine *matrix, const fleck_particle_block *block)
{
    evaluate_vector(out, vector, block);
    const bool varies = lanes3_vary(out);
    const int count = varies ? block->count : 1;
    for (int axis = 0; axis < 3 && varies && (vector->depends & FLECK_BY_PARTICLE); axis++)
        lanes_spread(&out[axis], count);
    const fleck_affine own = *matrix;
    FOR_LANES(i, count) {
        wide3 value = wide3_point(&own, lanes3_at(out, i));
        wide3_store_at(out[0].value + i, out[1].value + i, out[2].value + i, value);
    }
}

static void evaluate_position(fleck_lanes out[3], const fleck_vector *vector, int space,
                              const fleck_particle_block *block)
{
    fleck_affine matrix = space_matrix(block, space, true);
    add_origin_offset(&matrix, block, vector, space);
    evaluate_transformed(out, vector, &matrix, block);
    if (block->flat)
        lanes_fill(&out[depth_axis(block->uniforms, block->emitter)], 0);
}

static void evaluate_direction(fleck_lanes out[3], const fleck_vector *vector, int space,
                               const fleck_particle_block *block)
{
    fleck_affine matrix = space_matrix(block, space, false);
    matrix.origin = fleck_xyz(0, 0, 0);
    evaluate_transformed(out, vector, &matrix, block);
}

// Of unit length. In a mirror an axis turns the other way.
static void evaluate_axis(fleck_lanes out[3], const fleck_vector *vector, int space,
                          const fleck_particle_block *block)
{
    evaluate_direction(out, vector, space, block);
    fleck_affine matrix = space_matrix(block, space, true);
    wide hand = wide_splat(affine_determinant(&matrix) < 0 ? -1.F : 1.F);
    FOR_LANES(i, out[0].mask ? block->count : 1)
        wide3_store_at(out[0].value + i, out[1].value + i, out[2].value + i,
                       wide3_scale(wide3_direction(lanes3_at(out, i)), hand));
}

// A length, speed or acceleration, which grows with the instance.
static void evaluate_length(fleck_lanes *out, const fleck_scalar *scalar,
                            const fleck_particle_block *block)
{
    evaluate(out, scalar, block);
    lanes_scale(out, block->unit, block->count);
}
