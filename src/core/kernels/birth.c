// Births: a place and a direction from the shape, taken to where the instance or the parent was
// at that instant, and the start values.

// The `index`th random number of the shape for each particle.
static FLECK_INLINE wide shape_random(const fleck_slice *slice, int i, uint32_t index)
{
    return slice_random(slice, i, slice->emitter->shape.salt + index * 0x9E3779B9U);
}

// Shapes draw the numbers below these.
enum { DRAW_ORDER = 16, DRAW_SPREAD, DRAW_SPREAD_TURN, DRAW_SCATTER, DRAW_SCATTER_TURN };

// A direction within `degrees` of +Y, uniform over the solid angle, or in 2D over the angle.
// `share` is how far out it is, and `turns` which way.
static inline wide3 cone_direction(wide degrees, wide share, wide turns, bool flat)
{
    wide sine, cosine;
    if (flat) {
        wide_sine_cosine(wide_mul(wide_scale(degrees, 1.F / 360), share), &sine, &cosine);
        return (wide3){wide_signed(sine, wide_sub(wide_splat(0.5F), turns)), cosine, wide_zero()};
    }
    wide_sine_cosine(wide_scale(degrees, 1.F / 720), &sine, &cosine);
    wide drop = wide_min(wide_mul(wide_scale(wide_mul(sine, sine), 2), share),
                         wide_splat(2)); // 1 − cos, without cancelling
    wide across = wide_sqrt(wide_mul(drop, wide_sub(wide_splat(2), drop)));
    wide_sine_cosine(turns, &sine, &cosine);
    return (wide3){wide_mul(across, cosine), wide_sub(wide_one(), drop),
                   wide_negate(wide_mul(across, sine))};
}

static inline wide3 any_direction(const fleck_slice *slice, int i, uint32_t first_draw)
{
    return cone_direction(wide_splat(180), shape_random(slice, i, first_draw),
                          shape_random(slice, i, first_draw + 1), slice->flat);
}

// From the shape's own space to the instance's.
static void place_shape(fleck_slice *slice)
{
    const fleck_shape *shape = &slice->emitter->shape;
    float(*directions)[FLECK_BLOCK] = slice->birthplace->direction;
    const wide3 scale = wide3_splat(vector_uniform(&shape->scale, slice->player->parameters)),
                up = wide3_of(0, 1, 0);
    fleck_lanes offset[3], aim[3], spread, randomize;
    evaluate_vector(offset, &shape->position, slice);
    evaluate_vector(aim, &shape->direction, slice);
    evaluate(&spread, &shape->spread, slice);
    evaluate(&randomize, &shape->randomize, slice);
    FOR_LANES(i, slice->count) {
        wide3 place = wide3_mul(wide3_load(slice->position, i), scale);
        wide3 direction = shape->direction.given ? lanes3_at(aim, i) : wide3_load(directions, i);
        // A negative scale mirrors the shape's own direction too.
        if (!shape->direction.given)
            direction =
                (wide3){wide_signed(direction.x, scale.x), wide_signed(direction.y, scale.y),
                        wide_signed(direction.z, scale.z)};
        if (shape->turned) {
            place = wide3_vector(&shape->turn, place);
            direction = wide3_vector(&shape->turn, direction);
        }
        if (slice->flat)
            direction.z = wide_zero();
        if (slice->flat || shape->direction.given)
            direction = wide3_unit(direction, up);
        if (!lanes_are(&spread, 0))
            direction = wide3_about(
                direction, slice->flat,
                cone_direction(lanes_at(&spread, i), shape_random(slice, i, DRAW_SPREAD),
                               shape_random(slice, i, DRAW_SPREAD_TURN), slice->flat));
        if (!lanes_are(&randomize, 0))
            direction = wide3_unit(wide3_mix(direction, any_direction(slice, i, DRAW_SCATTER),
                                             lanes_at(&randomize, i)),
                                   up);
        wide3_store(slice->position, i, wide3_add(place, lanes3_at(offset, i)));
        wide3_store(directions, i, direction);
    }
}

// The axes and origin that each particle is born in.
typedef struct {
    wide3 x, y, z, origin;
} cradle;

// Where the instance was, `left` seconds before the step's end.
static cradle instance_cradle(const fleck_slice *slice, wide left)
{
    const fleck_player *player = slice->player;
    const fleck_affine frame = space_frame(slice, FLECK_INSTANCE_SPACE, true);
    cradle made = {wide3_splat(frame.x), wide3_splat(frame.y), wide3_splat(frame.z),
                   wide3_splat(frame.origin)};
    if (!player->travels || slice->emitter->local)
        return made;
    const fleck_transform *to = &player->transform, *from = &player->from;
    wide back = wide_clamp(wide_ratio(left, wide_splat(player->step)), 0, 1);
    made.origin = wide3_mix(made.origin, wide3_splat(from->position), back);

    fleck_quat p = to->rotation, q = from->rotation;
    float sign = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -1.F : 1.F;
    wide3 axis =
        wide3_mix(wide3_of(p.x, p.y, p.z), wide3_of(sign * q.x, sign * q.y, sign * q.z), back);
    wide real = wide_mix(wide_splat(p.w), wide_splat(sign * q.w), back);
    wide3 doubled = wide3_scale(
        axis, wide_ratio(wide_splat(2), wide_mul_add(real, real, wide3_dot(axis, axis))));
    wide3 scale = wide3_mix(wide3_splat(to->scale), wide3_splat(from->scale), back);
    wide3 *const axes[3] = {&made.x, &made.y, &made.z};
    const wide lengths[3] = {
        scale.x, slice->world->definition.y_down ? wide_negate(scale.y) : scale.y, scale.z};
    for (int i = 0; i < 3; i++) {
        wide3 unit = wide3_axis(i), across = wide3_cross(doubled, unit);
        *axes[i] = wide3_scale(
            wide3_add(wide3_along(unit, across, real), wide3_cross(axis, across)), lengths[i]);
    }
    return made;
}

static cradle find_cradle(const fleck_slice *slice, const fleck_births *births, int at)
{
    cradle made = instance_cradle(slice, wide_load(births->left + at));
    const fleck_legacy *legacy = births->legacy;
    if (legacy)
        made.origin = wide3_load(legacy->position, at);
    if (legacy && legacy->has_normal) {
        wide3 normal = wide3_load(legacy->normal, at);
        made.x = wide3_about(normal, slice->flat, wide3_of(slice->unit, 0, 0));
        made.y = wide3_scale(normal, wide_splat(slice->unit));
        made.z = wide3_about(normal, slice->flat, wide3_of(0, 0, slice->unit));
    }
    if (births->by_hand && (births->by_hand->given & FLECK_BIRTH_POSITION))
        made.origin = wide3_splat(births->by_hand->position);
    return made;
}

static fleck_vec3 inherited_velocity(const fleck_slice *slice, const fleck_births *births)
{
    const fleck_player *player = slice->player;
    if (!player->travels || slice->emitter->local || births->legacy)
        return fleck_xyz(0, 0, 0);
    double per_second =
        slice->emitter->inherit_velocity / FLECK_MAX(player->tick_end - player->tick_start, 1e-9);
    return vec3_scale(vec3_sub(player->goal.position, player->before.position), (float)per_second);
}

// From the instance's space to that of the simulation.
static void launch(fleck_slice *slice, const fleck_births *births, int first)
{
    const fleck_start *start = &slice->emitter->start;
    const unsigned given = births->by_hand ? births->by_hand->given : 0;
    const wide3 inherited = wide3_splat(inherited_velocity(slice, births));
    float(*directions)[FLECK_BLOCK] = slice->birthplace->direction;
    float *centers = slice_column(slice, FLECK_CENTER);
    fleck_lanes speed, added[3];
    evaluate(&speed, &start->speed, slice);
    evaluate_vector(added, &start->velocity, slice);
    FOR_LANES(i, slice->count) {
        cradle in = find_cradle(slice, births, first + i);
        wide3 direction = wide3_load(directions, i);
        wide3 velocity = wide3_combine(
            in.x, in.y, in.z, wide3_along(lanes3_at(added, i), direction, lanes_at(&speed, i)));
        wide3 place =
            wide3_add(in.origin, wide3_combine(in.x, in.y, in.z, wide3_load(slice->position, i)));
        velocity = wide3_add(
            velocity, births->legacy ? wide3_load(births->legacy->velocity, first + i) : inherited);
        direction = wide3_combine(in.x, in.y, in.z, direction);
        if (given & FLECK_BIRTH_POSITION)
            place = in.origin;
        if (given & FLECK_BIRTH_VELOCITY)
            direction = velocity = wide3_splat(births->by_hand->velocity);
        if (slice->flat)
            place.z = velocity.z = direction.z = in.origin.z = wide_zero();
        wide3_store(slice->position, i, place);
        wide3_store(slice->velocity, i, velocity);
        wide3_store(directions, i, direction);
        if (centers) {
            float *const columns[3] = THREE_COLUMNS(slice, centers);
            wide3_store(columns, i, in.origin);
        }
    }
}

static void keep_start_value(const fleck_slice *slice, int kind, const fleck_scalar *scalar)
{
    if (!store_has(slice->store, kind))
        return;
    fleck_lanes values;
    evaluate(&values, scalar, slice);
    lanes_store(slice_column(slice, kind), &values, slice->count);
}

static void multiply_values(float *values, const float *factors, int count)
{
    FOR_LANES(i, count)
        wide_store(values + i, wide_clamp(wide_mul(wide_load(values + i), wide_load(factors + i)),
                                          -FLECK_HUGE, FLECK_HUGE));
}

static void keep_start_color(const fleck_slice *slice, const fleck_births *births, int first)
{
    const fleck_birth *by_hand = births->by_hand;
    fleck_lanes color[4];
    evaluate_paint(color, &slice->emitter->start.color, slice);
    for (int channel = 0; channel < 4; channel++) {
        float *column = slice_column(slice, FLECK_COLOR + channel);
        lanes_store(column, &color[channel], slice->count);
        if (slice->birthplace->tinted && channel < 3)
            multiply_values(column, slice->birthplace->tint[channel], slice->count);
        if (births->legacy)
            multiply_values(column, births->legacy->color[channel] + first, slice->count);
        if (by_hand && (by_hand->given & FLECK_BIRTH_COLOR)) {
            const float parts[4] = {by_hand->color.r, by_hand->color.g, by_hand->color.b,
                                    by_hand->color.a};
            fill_values(column, parts[channel], slice->count);
        }
    }
}

// Turns the rotation so that the texture's top points along the direction.
static void align_rotation(const fleck_slice *slice)
{
    float *rotation = slice_column(slice, FLECK_ROTATION);
    // A rotation is as the camera sees it, and is mirrored with the instance when it is drawn.
    bool in_world = !slice->emitter->local;
    float up = in_world && slice->world->definition.y_down ? -1.F : 1.F,
          left = in_world && slice->player->mirrored ? 1.F : -1.F;
    FOR_LANES(i, slice->count) {
        wide3 direction = wide3_load(slice->birthplace->direction, i);
        wide turns = wide_angle(wide_scale(direction.x, left), wide_scale(direction.y, up));
        wide_store(rotation + i, wide_mul_add(turns, wide_splat(360), wide_load(rotation + i)));
    }
}

static void keep_start_values(const fleck_slice *slice, const fleck_births *births, int first)
{
    const fleck_start *start = &slice->emitter->start;
    const fleck_birth *by_hand = births->by_hand;
    for (int axis = 0; axis < 3; axis++) {
        float *size = slice_column(slice, FLECK_SIZE + axis);
        keep_start_value(slice, FLECK_SIZE + axis, &start->size.part[axis]);
        if (size && births->legacy)
            multiply_values(size, births->legacy->size + first, slice->count);
        if (size && by_hand && (by_hand->given & FLECK_BIRTH_WIDTH))
            fill_values(size, by_hand->width, slice->count);
        keep_start_value(slice, FLECK_ORIENTATION + axis, &start->orientation.part[axis]);
        if (store_has(slice->store, FLECK_DIRECTION))
            copy_values(slice_column(slice, FLECK_DIRECTION + axis),
                        slice->birthplace->direction[axis], slice->count);
        if (store_has(slice->store, FLECK_MOTION))
            copy_values(slice_column(slice, FLECK_MOTION + axis), slice->velocity[axis],
                        slice->count);
    }
    if (store_has(slice->store, FLECK_COLOR))
        keep_start_color(slice, births, first);
    keep_start_value(slice, FLECK_ROTATION, &start->rotation);
    keep_start_value(slice, FLECK_SPIN, &start->spin);
    if (start->align)
        align_rotation(slice);
    if (store_has(slice->store, FLECK_FRAME))
        fill_values(slice_column(slice, FLECK_FRAME), 0, slice->count);
    if (store_has(slice->store, FLECK_GROUP))
        memcpy(slice_column(slice, FLECK_GROUP), births->group + first,
               (size_t)slice->count * sizeof(uint32_t));
}

static void name_particles(const fleck_slice *slice, const fleck_births *births, int first)
{
    const fleck_emitter *emitter = slice->emitter;
    uint32_t *ids = (uint32_t *)slice_column(slice, FLECK_ID);
    FOR_LANES(i, slice->count) {
        wide_bits id = bits_add(wide_to_bits(wide_steps()),
                                bits_splat((uint32_t)slice->stream->births + (uint32_t)i));
        bits_store(slice->key + i, births->legacy
                                       ? bits_load(births->legacy->key + first + i)
                                       : bits_add(id, bits_splat(slice->stream->key_offset)));
        if (ids)
            bits_store(ids + i, id);
        wide3_store(slice->velocity, i, wide3_of(0, 0, 0)); // for values that go by speed
    }
    fleck_lanes values;
    for (int index = 0; index < emitter->extra_columns - 3 * emitter->ring_size; index++) {
        if (index < emitter->attribute_count)
            evaluate(&values, &emitter->attributes[index], slice);
        else
            lanes_fill(&values, 0);
        lanes_store(slice_extra(slice, index), &values, slice->count);
    }
}

static void set_lifetimes(const fleck_slice *slice, const fleck_births *births, int first)
{
    fleck_lanes lifetime, age;
    evaluate(&lifetime, &slice->emitter->start.lifetime, slice);
    evaluate(&age, &slice->emitter->start.age, slice);
    if (births->by_hand && (births->by_hand->given & FLECK_BIRTH_LIFETIME))
        lanes_fill(&lifetime, births->by_hand->lifetime);
    FOR_LANES(i, slice->count) {
        wide_store(slice->lifetime + i, lanes_at(&lifetime, i));
        wide_store(slice->born + i,
                   wide_sub(wide_splat(slice->player->now),
                            wide_add(wide_load(births->left + first + i), lanes_at(&age, i))));
    }
}

static int mark_stillborn(const fleck_slice *slice)
{
    // One that is born and dies within the step still has its children, events and trail.
    bool matters = (slice->emitter->needs & FLECK_NEEDS_HARVEST) || slice->emitter->ring_size ||
                   store_has(slice->store, FLECK_PREVIOUS);
    survey found = open_survey();
    FOR_LANES(i, slice->count) {
        wide age = matters ? wide_zero()
                           : wide_sub(wide_splat(slice->player->now), wide_load(slice->born + i));
        survey_marks(&found, slice->store->marks, i, slice->count - i,
                     mask_not(wide_less(age, wide_load(slice->lifetime + i))));
    }
    return found.deaths;
}

static int bear_kernel(const fleck_births *births, int first, int count)
{
    static const float no_ages[FLECK_BLOCK] = {0};
    fleck_stream *stream = births->stream;
    const fleck_emitter *emitter = stream->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;
    fleck_birthplace birthplace;
    fleck_slice slice = open_slice(births->world, births->player, stream, &stream->live);
    aim_slice(&slice, stream->live.count, stream->live.count + count);
    slice.x = births->x + first;
    slice.age = no_ages;
    slice.birthplace = &birthplace;
    birthplace.tinted = false;
    birthplace.first_id = stream->births;

    name_particles(&slice, births, first);
    if (spacing && spacing->mode != FLECK_SPACING_RANDOM)
        copy_values(birthplace.order, births->order + first, count);
    else if (spacing)
        FOR_LANES(i, count)
            wide_store(birthplace.order + i, shape_random(&slice, i, DRAW_ORDER));
    built_in_shape(emitter->shape.type)->kernel(emitter->shape.data, &slice);
    place_shape(&slice);
    launch(&slice, births, first);
    set_lifetimes(&slice, births, first);
    if (stream->live.columns >> FLECK_SIZE || emitter->start.align)
        keep_start_values(&slice, births, first);
    slice.x = no_ages;
    run_phase(&slice, FLECK_AT_BIRTH);

    keep_previous(&slice);
    for (int column = 0; column < 3 * emitter->ring_size; column++)
        copy_values(slice_extra(&slice, emitter->ring_column + column), slice.position[column % 3],
                    count);
    for (int axis = 0; axis < 3 && store_has(slice.store, FLECK_SIZE + axis); axis++)
        stream->largest[axis] =
            highest_size(slice_column(&slice, FLECK_SIZE + axis), count, stream->largest[axis]);
    return mark_stillborn(&slice);
}
