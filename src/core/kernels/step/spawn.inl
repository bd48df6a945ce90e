// Births: a position and a direction from the shape, taken to where the instance or the parent was
// at that instant, and the start values.

// The `index`th random number of the shape for each particle.
static FLECK_INLINE wide shape_random(const fleck_particle_block *block, int i, uint32_t index)
{
    return block_random(block, i, block->emitter->shape.salt + index * 0x9E3779B9U);
}

// Shapes use the samples below these.
enum { SAMPLE_ORDER = 16, SAMPLE_SPREAD, SAMPLE_SPREAD_TURN, SAMPLE_SCATTER, SAMPLE_SCATTER_TURN };

// A direction within `degrees` of +Y, uniform over the solid angle, or in 2D over the angle.
// `fraction` is how far out it is, and `turns` which way.
static inline wide3 cone_direction(wide degrees, wide fraction, wide turns, bool flat)
{
    wide sine, cosine;
    if (flat) {
        wide_sine_cosine(wide_mul(wide_scale(degrees, 1.F / 360), fraction), &sine, &cosine);
        return (wide3){wide_signed(sine, wide_sub(wide_splat(0.5F), turns)), cosine, wide_zero()};
    }
    wide_sine_cosine(wide_scale(degrees, 1.F / 720), &sine, &cosine);
    wide drop = wide_min(wide_mul(wide_scale(wide_mul(sine, sine), 2), fraction),
                         wide_splat(2)); // 1 − cos, without cancelling
    wide across = wide_sqrt(wide_mul(drop, wide_sub(wide_splat(2), drop)));
    wide_sine_cosine(turns, &sine, &cosine);
    return (wide3){wide_mul(across, cosine), wide_sub(wide_one(), drop),
                   wide_negate(wide_mul(across, sine))};
}

static inline wide3 any_direction(const fleck_particle_block *block, int i, uint32_t first_sample)
{
    return cone_direction(wide_splat(180), shape_random(block, i, first_sample),
                          shape_random(block, i, first_sample + 1), block->flat);
}

static void swirl_directions(fleck_particle_block *block)
{
    const fleck_shape *shape = &block->emitter->shape;
    float(*directions)[FLECK_BLOCK] = block->shape_output->direction;
    wide3 axis = wide3_splat(vector_uniform(&shape->swirl_axis, block->uniforms->parameters));
    if (shape->turned)
        axis = wide3_vector(&shape->turn, axis);
    axis = block->flat ? wide3_of(0, 0, 1) : wide3_unit(axis, wide3_of(0, 1, 0));

    fleck_lanes degrees;
    evaluate(&degrees, &shape->swirl, block);
    FOR_LANES(i, block->count)
        wide3_store(directions, i,
                    wide3_turn(wide3_load(directions, i), axis,
                               wide_scale(lanes_at(&degrees, i), 1.F / 360)));
}

// From the shape's own space to the instance's.
static void transform_shape_output(fleck_particle_block *block)
{
    const fleck_shape *shape = &block->emitter->shape;
    if (WIDE_SPECIALIZES && block->emitter->plan.shape_only_shifts && !block->flat) {
        const wide3 shift = wide3_splat(vector_uniform(&shape->position, NULL));
        FOR_LANES(i, block->count)
            wide3_store(block->position, i, wide3_add(wide3_load(block->position, i), shift));
        return;
    }

    float(*directions)[FLECK_BLOCK] = block->shape_output->direction;
    const wide3 scale = wide3_splat(vector_uniform(&shape->scale, block->uniforms->parameters)),
                up = wide3_of(0, 1, 0);
    fleck_lanes offset[3], aim[3], spread, randomize;
    evaluate_vector(offset, &shape->position, block);
    evaluate_vector(aim, &shape->direction, block);
    evaluate(&spread, &shape->spread, block);
    evaluate(&randomize, &shape->randomize, block);
    FOR_LANES(i, block->count) {
        wide3 position = wide3_mul(wide3_load(block->position, i), scale);
        wide3 direction = shape->direction.given ? lanes3_at(aim, i) : wide3_load(directions, i);
        // A negative scale mirrors the shape's own direction too.
        if (!shape->direction.given)
            direction =
                (wide3){wide_signed(direction.x, scale.x), wide_signed(direction.y, scale.y),
                        wide_signed(direction.z, scale.z)};
        if (shape->turned) {
            position = wide3_vector(&shape->turn, position);
            direction = wide3_vector(&shape->turn, direction);
        }
        if (block->flat)
            direction.z = wide_zero();
        if (block->flat || shape->direction.given)
            direction = wide3_unit(direction, up);
        if (!lanes_are(&spread, 0)) {
            const wide3 aside =
                cone_direction(lanes_at(&spread, i), shape_random(block, i, SAMPLE_SPREAD),
                               shape_random(block, i, SAMPLE_SPREAD_TURN), block->flat);
            direction =
                unless_lanes_are(&spread, 0, direction, wide3_about(direction, block->flat, aside));
        }
        if (!lanes_are(&randomize, 0)) {
            const wide3 mixed = wide3_mix(direction, any_direction(block, i, SAMPLE_SCATTER),
                                          lanes_at(&randomize, i));
            direction = unless_lanes_are(&randomize, 0, direction, wide3_unit(mixed, up));
        }
        wide3_store(block->position, i, wide3_add(position, lanes3_at(offset, i)));
        wide3_store(directions, i, direction);
    }

    if (!scalar_is(&shape->swirl, 0))
        swirl_directions(block);
}

// The axes and origin that each particle is born in.
typedef struct {
    wide3 x, y, z, origin;
} birth_basis;

static BLOCK_INLINE birth_basis basis_of(const fleck_affine *matrix)
{
    return (birth_basis){wide3_splat(matrix->x), wide3_splat(matrix->y), wide3_splat(matrix->z),
                         wide3_splat(matrix->origin)};
}

static birth_basis place_basis(const birth_basis *basis, const fleck_affine *matrix)
{
    const wide3 x = basis->x, y = basis->y, z = basis->z;
    return (birth_basis){
        wide3_combine(x, y, z, wide3_splat(matrix->x)),
        wide3_combine(x, y, z, wide3_splat(matrix->y)),
        wide3_combine(x, y, z, wide3_splat(matrix->z)),
        wide3_add(basis->origin, wide3_combine(x, y, z, wide3_splat(matrix->origin)))};
}

// Takes the instance's `basis` back along its travel, to `left` seconds before the step's end.
static FLECK_INLINE birth_basis travel_back(birth_basis basis, const fleck_uniforms *uniforms,
                                            const fleck_travel *travel, wide left)
{
    const fleck_transform *to = &travel->to, *from = &travel->from;
    wide back = wide_clamp(wide_ratio(left, wide_splat(uniforms->step)), 0, 1);
    basis.origin = wide3_mix(wide3_splat(to->position), wide3_splat(from->position), back);

    fleck_quat p = to->rotation, q = from->rotation;
    float sign = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -1.F : 1.F;
    wide3 axis =
        wide3_mix(wide3_of(p.x, p.y, p.z), wide3_of(sign * q.x, sign * q.y, sign * q.z), back);
    wide real = wide_mix(wide_splat(p.w), wide_splat(sign * q.w), back);
    wide3 doubled = wide3_scale(
        axis, wide_ratio(wide_splat(2), wide_mul_add(real, real, wide3_dot(axis, axis))));
    wide3 scale = wide3_mix(wide3_splat(to->scale), wide3_splat(from->scale), back);
    wide3 *const axes[3] = {&basis.x, &basis.y, &basis.z};
    const fleck_environment *environment = uniforms->environment;
    const bool z_up = environment->z_up;
    const wide lengths[3] = {scale.x, wide_scale(z_up ? scale.z : scale.y, environment->y_sign),
                             wide_scale(z_up ? scale.y : scale.z, environment->z_sign)};
    for (int i = 0; i < 3; i++) {
        wide3 unit = wide3_axis(z_up && i ? 3 - i : i), across = wide3_cross(doubled, unit);
        *axes[i] = wide3_scale(
            wide3_add(wide3_along(unit, across, real), wide3_cross(axis, across)), lengths[i]);
    }
    return uniforms->placement ? place_basis(&basis, &uniforms->placement->matrix) : basis;
}

#if WIDE_RECORDS
static birth_basis recorded_basis(const fleck_uniforms *uniforms, wide left);
#endif

static FLECK_NOINLINE birth_basis travelling_basis(const fleck_affine *matrix,
                                                   const fleck_uniforms *uniforms, wide left)
{
    return travel_back(basis_of(matrix), uniforms, uniforms->travel, left);
}

// Where the instance was, `left` seconds before the step's end.
static BLOCK_INLINE birth_basis instance_basis(const fleck_particle_block *block, wide left)
{
    const fleck_uniforms *uniforms = block->uniforms;
    const fleck_affine matrix = space_matrix(block, FLECK_INSTANCE_SPACE, true);
#if WIDE_RECORDS
    if (!block->emitter->local)
        return recorded_basis(uniforms, left);
#endif
    if (!uniforms->travel || block->emitter->local)
        return basis_of(&matrix);
    return travelling_basis(&matrix, uniforms, left);
}

static BLOCK_INLINE birth_basis find_birth_basis(const fleck_particle_block *block,
                                                 const fleck_births *births, int at)
{
    birth_basis basis = instance_basis(block, wide_load(births->left + at));
    const fleck_inherited *inherited = births->inherited;
    if (inherited)
        basis.origin = wide3_load(inherited->position, at);
    if (inherited && inherited->has_normal) {
        wide3 normal = wide3_load(inherited->normal, at);
        const wide3 up = to_effect_axes(block, normal);
        basis.x =
            from_effect_axes(block, wide3_about(up, block->flat, wide3_of(block->unit, 0, 0)));
        basis.y = wide3_scale(normal, wide_splat(block->unit));
        basis.z =
            from_effect_axes(block, wide3_about(up, block->flat, wide3_of(0, 0, block->unit)));
    }
    if (births->by_hand && (births->by_hand->flags & FLECK_BIRTH_POSITION))
        basis.origin = wide3_load(births->by_hand->position, at);
    return basis;
}

static fleck_vec3 inherited_velocity(const fleck_particle_block *block, const fleck_births *births)
{
    const fleck_uniforms *uniforms = block->uniforms;
    if (!uniforms->travel || block->emitter->local || births->inherited)
        return fleck_xyz(0, 0, 0);
    double per_second = block->emitter->inherit_velocity /
                        FLECK_MAX(uniforms->travel->seconds * block->emitter->speed, 1e-9);
    return vec3_scale(uniforms->travel->move, (float)per_second);
}

// From the instance's space to that of the simulation.
static void launch(fleck_particle_block *block, const fleck_births *births, int first)
{
    const fleck_start *start = &block->emitter->start;
    const unsigned given = births->by_hand ? births->by_hand->flags : 0;
    const wide3 carried = wide3_splat(inherited_velocity(block, births));
    float(*directions)[FLECK_BLOCK] = block->shape_output->direction;
    float *centers = block_column(block, FLECK_CENTER);
    fleck_lanes speed, added[3];
    evaluate(&speed, &start->speed, block);
    evaluate_vector(added, &start->velocity, block);
    FOR_LANES(i, block->count) {
        birth_basis basis = find_birth_basis(block, births, first + i);
        wide3 direction = wide3_load(directions, i);
        wide3 velocity =
            wide3_combine(basis.x, basis.y, basis.z,
                          wide3_along(lanes3_at(added, i), direction, lanes_at(&speed, i)));
        wide3 position = wide3_add(
            basis.origin, wide3_combine(basis.x, basis.y, basis.z, wide3_load(block->position, i)));
        velocity = wide3_add(velocity, births->inherited
                                           ? wide3_load(births->inherited->velocity, first + i)
                                           : carried);
        direction = wide3_combine(basis.x, basis.y, basis.z, direction);
        if (given & FLECK_BIRTH_POSITION)
            position = basis.origin;
        if (given & FLECK_BIRTH_VELOCITY)
            direction = velocity = wide3_load(births->by_hand->velocity, first + i);
        if (block->flat && depth_axis(block->uniforms, block->emitter) == 1)
            position.y = velocity.y = direction.y = basis.origin.y = wide_zero();
        else if (block->flat)
            position.z = velocity.z = direction.z = basis.origin.z = wide_zero();
        wide3_store(block->position, i, position);
        wide3_store(block->velocity, i, velocity);
        wide3_store(directions, i, direction);
        if (centers) {
            float *const columns[3] = THREE_COLUMNS(block, centers);
            wide3_store(columns, i, basis.origin);
        }
    }

    if (block->shape_output->carries && !(given & (FLECK_BIRTH_POSITION | FLECK_BIRTH_VELOCITY)))
        FOR_LANES(i, block->count)
            wide3_store(block->velocity, i,
                        wide3_add(wide3_load(block->velocity, i),
                                  wide3_load(block->shape_output->carried, i)));
}

static void keep_start_value(const fleck_particle_block *block, int kind,
                             const fleck_scalar *scalar)
{
    if (!store_has(block->store, kind))
        return;
    fleck_lanes values;
    evaluate(&values, scalar, block);
    lanes_store(block_column(block, kind), &values, block->count);
}

static void multiply_values(float *values, const float *factors, int count)
{
    FOR_LANES(i, count)
        wide_store(values + i, wide_clamp(wide_mul(wide_load(values + i), wide_load(factors + i)),
                                          -FLECK_HUGE, FLECK_HUGE));
}

static void keep_start_color(const fleck_particle_block *block, const fleck_births *births,
                             int first)
{
    const fleck_given *by_hand = births->by_hand;
    fleck_lanes color[4];
    evaluate_color(color, &block->emitter->start.color, block);
    for (int channel = 0; channel < 4; channel++) {
        float *column = block_column(block, FLECK_COLOR + channel);
        lanes_store(column, &color[channel], block->count);
        if (block->shape_output->tinted && channel < 3)
            multiply_values(column, block->shape_output->tint[channel], block->count);
        if (births->inherited)
            multiply_values(column, births->inherited->color[channel] + first, block->count);
        if (by_hand && (by_hand->flags & FLECK_BIRTH_COLOR))
            copy_values(column, by_hand->color[channel] + first, block->count);
    }
}

// Turns the rotation so that the texture's top points along the direction.
static void align_rotation(const fleck_particle_block *block)
{
    float *rotation = block_column(block, FLECK_ROTATION);
    // A rotation is as the camera sees it, and is mirrored with the instance when it is drawn.
    bool in_world = !block->emitter->local;
    float up = in_world ? block->uniforms->environment->y_sign : 1.F,
          left = in_world && block->uniforms->mirrored ? 1.F : -1.F;
    if (in_world && block->uniforms->upside_down) {
        up = -up;
        left = -left;
    }
    FOR_LANES(i, block->count) {
        wide3 direction = to_effect_axes(block, wide3_load(block->shape_output->direction, i));
        wide turns = wide_angle(wide_scale(direction.x, left), wide_scale(direction.y, up));
        wide_store(rotation + i, wide_mul_add(turns, wide_splat(360), wide_load(rotation + i)));
    }
}

static void keep_start_values(const fleck_particle_block *block, const fleck_births *births,
                              int first)
{
    const fleck_start *start = &block->emitter->start;
    const fleck_given *by_hand = births->by_hand;
    for (int axis = 0; axis < 3; axis++) {
        float *size = block_column(block, FLECK_SIZE + axis);
        keep_start_value(block, FLECK_SIZE + axis, &start->size.part[axis]);
        if (size && block->shape_output->sized)
            multiply_values(size, block->shape_output->size, block->count);
        if (size && births->inherited)
            multiply_values(size, births->inherited->size + first, block->count);
        if (size && by_hand && (by_hand->flags & FLECK_BIRTH_WIDTH))
            copy_values(size, by_hand->width + first, block->count);
        keep_start_value(block, FLECK_ORIENTATION + axis, &start->orientation.part[axis]);
        if (store_has(block->store, FLECK_DIRECTION))
            copy_values(block_column(block, FLECK_DIRECTION + axis),
                        block->shape_output->direction[axis], block->count);
        if (store_has(block->store, FLECK_HEADING))
            copy_values(block_column(block, FLECK_HEADING + axis), block->velocity[axis],
                        block->count);
        if (store_has(block->store, FLECK_MOTION))
            copy_values(block_column(block, FLECK_MOTION + axis), block->velocity[axis],
                        block->count);
    }
    if (store_has(block->store, FLECK_COLOR))
        keep_start_color(block, births, first);
    keep_start_value(block, FLECK_ROTATION, &start->rotation);
    keep_start_value(block, FLECK_SPIN, &start->spin);
    if (start->align)
        align_rotation(block);
    if (store_has(block->store, FLECK_FRAME))
        fill_values(block_column(block, FLECK_FRAME), 0, block->count);
    if (store_has(block->store, FLECK_GROUP))
        memcpy(block_column(block, FLECK_GROUP), births->group + first,
               (size_t)block->count * sizeof(uint32_t));
}

static void assign_keys(const fleck_particle_block *block, const fleck_births *births, int first)
{
    const fleck_emitter *emitter = block->emitter;
    uint32_t *ids = (uint32_t *)block_column(block, FLECK_ID);
    FOR_LANES(i, block->count) {
        const uint32_t lowest = (uint32_t)block->state->births + (uint32_t)i;
        wide_bits id = bits_add(wide_to_bits(wide_steps()), bits_broadcast(&lowest));
        bits_store(block->key + i, births->inherited
                                       ? bits_load(births->inherited->key + first + i)
                                       : bits_add(id, bits_broadcast(&block->state->key_offset)));
        if (ids)
            bits_store(ids + i, id);
        wide3_store(block->velocity, i, wide3_of(0, 0, 0)); // for values that go by speed
    }
    fleck_lanes values;
    for (int index = 0; index < emitter->plan.extra_columns; index++) {
        // The ring is filled once the position is known.
        if (index >= emitter->plan.ring_column &&
            index < emitter->plan.ring_column + 3 * emitter->plan.ring_size)
            continue;
        if (index < emitter->attribute_count)
            evaluate(&values, &emitter->attributes[index], block);
        else
            lanes_fill(&values, 0);
        lanes_store(block_extra(block, index), &values, block->count);
    }

    if (births->inherited && births->inherited->link) {
        uint32_t *parents = (uint32_t *)block_extra(block, emitter->plan.parent_column + 1);
        fill_values(block_extra(block, emitter->plan.parent_column), (float)births->inherited->link,
                    block->count);
        FOR_LANES(i, block->count)
            bits_store(parents + i, bits_load(births->inherited->parent + first + i));
    }
}

static void set_lifetimes(const fleck_particle_block *block, const fleck_births *births, int first)
{
    fleck_lanes lifetime, age;
    evaluate(&lifetime, &block->emitter->start.lifetime, block);
    evaluate(&age, &block->emitter->start.age, block);
    if (births->by_hand && (births->by_hand->flags & FLECK_BIRTH_LIFETIME))
        lanes_load(&lifetime, births->by_hand->lifetime + first, block->count);
    FOR_LANES(i, block->count) {
        wide_store(block->lifetime + i, lanes_at(&lifetime, i));
        wide_store(block->born + i,
                   wide_sub(wide_splat(block->uniforms->now),
                            wide_add(wide_load(births->left + first + i), lanes_at(&age, i))));
    }
}

// Those that are dead already, and have left no child, event, trail or picture.
static FLECK_INLINE wide_mask is_expired(const fleck_particle_block *block, int i)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    const float grace = plan->needs & FLECK_NEEDS_EVENTS
                            ? FLECK_FAR
                            : (float)plan->trail_lifetime + block->uniforms->linger;
    const wide age = wide_sub(wide_splat(block->uniforms->now), wide_load(block->born + i));
    const wide counted = wide_max(wide_sub(age, wide_splat(grace)), wide_zero());
    return mask_not(wide_less(counted, wide_load(block->lifetime + i)));
}

static FLECK_INLINE wide_mask is_thinned_out(const fleck_particle_block *block,
                                             const fleck_births *births, int first, int i)
{
    return mask_and(
        wide_greater(wide_load(births->thinnable + first + i), wide_zero()),
        wide_at_most(wide_splat(births->kept), block_random(block, i, FLECK_THINNING_SALT)));
}

// Marks both, and returns how many they are.
static int mark_expired(const fleck_particle_block *block, const fleck_births *births, int first)
{
    mark_writer marked = {0};
    FOR_LANES(i, block->count) {
        wide_mask gone = is_expired(block, i);
        if (births->kept < 1 && !WIDE_RECORDS) {
            const wide_mask thinned = is_thinned_out(block, births, first, i);
            births->state->thinned +=
                (uint64_t)bit_count(mask_bits(mask_and(thinned, mask_first(block->count - i))));
            gone = mask_or(gone, thinned);
        }
        add_marks(&marked, block->store->marks, i, block->count - i, gone);
    }
    return marked.count;
}

// Gives each particle its distance along its ribbon: that of the one before it, and the gap.
static void measure_ribbons(const fleck_particle_block *block)
{
    const fleck_store *store = block->store;
    const uint32_t *groups = (const uint32_t *)store_column(store, FLECK_GROUP);
    const float *x = store_at(store, 0), *y = store_at(store, 1), *z = store_at(store, 2);
    float *distance =
        store_extra(store, block->emitter, block->emitter->plan.ribbon_distance_column);
    FLECK_ASSERT(block->emitter->plan.needs & FLECK_NEEDS_ORDER);

    for (int i = block->first; i < block->first + block->count; i++) {
        int before = i - 1;
        while (before >= 0 && groups[before] != groups[i])
            before--;
        if (before >= 0)
            distance[i] =
                distance[before] +
                vec3_length(fleck_xyz(x[i] - x[before], y[i] - y[before], z[i] - z[before]));
    }
}

static int spawn_kernel(const fleck_births *births, int first, int count)
{
    static const float no_ages[FLECK_BLOCK] = {0};
    fleck_emitter_state *state = births->state;
    const fleck_emitter *emitter = state->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;
    FLECK_ASSERT(count <= FLECK_BLOCK && state->live.count + count <= state->live.capacity);
    fleck_shape_output shape_output;
    fleck_uniforms room;
    fleck_particle_block block =
        open_block(emitter_uniforms(births->uniforms, emitter, &room), state, &state->live);
    select_particles(&block, state->live.count, state->live.count + count);
    block.x = births->x + first;
    block.age = no_ages;
    block.shape_output = &shape_output;
    shape_output.tinted = shape_output.carries = shape_output.sized = false;
    shape_output.strands = &births->strands;
    shape_output.first_birth = first;
    shape_output.left = births->left + first;
    shape_output.first_id = state->births;

    assign_keys(&block, births, first);
    if (spacing && spacing->mode != FLECK_SPACING_RANDOM)
        copy_values(shape_output.order, births->order + first, count);
    else if (spacing)
        FOR_LANES(i, count)
            wide_store(shape_output.order + i, shape_random(&block, i, SAMPLE_ORDER));
    shape_hooks(emitter->shape.type)->run(emitter->shape.data, &block);
    transform_shape_output(&block);
    launch(&block, births, first);
    set_lifetimes(&block, births, first);
    if (state->live.columns >> FLECK_SIZE || emitter->start.align)
        keep_start_values(&block, births, first);
    block.x = no_ages;
    run_phase(&block, FLECK_PHASE_BIRTH);

    if (emitter->plan.ribbon_distance_column >= 0)
        measure_ribbons(&block);
    keep_previous(&block);
    for (int column = 0; column < 3 * emitter->plan.ring_size; column++)
        copy_values(block_extra(&block, emitter->plan.ring_column + column),
                    block.position[column % 3], count);
    for (int axis = 0; axis < 3 && store_has(block.store, FLECK_SIZE + axis); axis++)
        state->largest[axis] =
            highest_size(block_column(&block, FLECK_SIZE + axis), count, state->largest[axis]);
    return mark_expired(&block, births, first);
}
