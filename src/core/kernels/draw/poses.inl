// How quads and meshes face: their flips, and the axes that go in the extras.

// The degrees by which an instance is turned about Z, counter-clockwise on the screen.
static wide instance_angle(const fleck_uniforms *uniforms, const fleck_affine *matrix)
{
    const fleck_vec3 top = effect_vector(uniforms->environment,
                                         vec3_scale(matrix->y, uniforms->upside_down ? -1.F : 1.F));
    return wide_scale(wide_angle(wide_splat(-top.x), wide_splat(top.y)), 360);
}

// Random flips, and what a sprite takes from its instance: its mirror, and if asked its turn.
static void flip_quads(fleck_particle_block *block, const drawing *drawn,
                       const fleck_render *render)
{
    fleck_block_look *look = block->look;
    // A pose that is made of the instance's axes has the mirror in it already.
    const bool mirrored = block->uniforms->mirrored && render->facing != FLECK_FACE_NONE;
    const bool upside_down =
        block->uniforms->upside_down &&
        (render->facing == FLECK_FACE_CAMERA || render->facing == FLECK_FACE_VERTICAL);
    if (mirrored || upside_down || WIDE_RECORDS) {
        unsquare(look, block->count);
        lanes_scale(&look->size[0], mirrored != upside_down ? -1.F : 1.F, block->count);
        lanes_scale(&look->size[1], upside_down ? -1.F : 1.F, block->count);
        lanes_scale(&look->rotation, mirrored ? -1.F : 1.F, block->count);
    }

    if (render->turn_with_instance && block->emitter->local &&
        render->facing == FLECK_FACE_CAMERA) {
        fleck_lanes angle;
        angle.mask = 0;
        wide_store(angle.value, instance_angle(block->uniforms, &drawn->matrix));
        lanes_add(&look->rotation, &angle, block->count);
    }

    for (int axis = 0; axis < 2; axis++) {
        if (render->flip[axis] == 0)
            continue;
        unsquare(look, block->count);
        float *sizes = lanes_spread(&look->size[axis], block->count);
        const uint32_t salt = fleck_mix2(render->salt, (uint32_t)axis);
        FOR_LANES(i, block->count)
            wide_store(sizes + i,
                       wide_signed(wide_load(sizes + i), wide_sub(block_random(block, i, salt),
                                                                  wide_splat(render->flip[axis]))));
    }
}

// What the tops of a block's quads point along.
typedef struct {
    const float *along[3];
    const float *at_rest;       // the first column of the last velocities, or NULL
    const fleck_affine *matrix; // to the world, or NULL
    const float *height;        // that is stretched, or NULL
    float *stretched;           // where that goes
    size_t stride;
    float stretch;
    fleck_vec3 up;
} heading_source;

// `room` holds columns as they are drawn.
static FLECK_INLINE heading_source open_headings(fleck_lanes room[3], fleck_particle_block *block,
                                                 const drawing *drawn, const fleck_render *render)
{
    const bool by_velocity = render->facing == FLECK_FACE_VELOCITY;
    heading_source from = {THREE_OF(block->velocity),
                           by_velocity ? block_column(block, FLECK_HEADING) : NULL,
                           block->emitter->local ? &drawn->matrix : NULL,
                           NULL,
                           NULL,
                           (size_t)block->store->stride,
                           (float)render->stretch,
                           block->uniforms->environment->axes.y};
    if (!by_velocity || store_has(block->store, FLECK_MOTION)) {
        FLECK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            load_column(&room[axis], block, (by_velocity ? FLECK_MOTION : FLECK_DIRECTION) + axis);
            from.along[axis] = room[axis].value;
        }
    }
    if (by_velocity && render->stretch != 0) {
        fleck_lanes *size = block->look->size;
        from.height = lanes_spread(&size[block->look->square ? 0 : 1], block->count);
        from.stretched = size[1].value;
        size[1].mask = -1;
    }
    return from;
}

// The direction that the top of each quad points, in the world. Stretches those that face their
// velocity.
static FLECK_INLINE wide3 find_heading(const heading_source *from, int i)
{
    wide3 direction = wide3_load(from->along, i);
    if (from->at_rest && mask_any(mask_not(is_moving(direction)))) {
        const float *const last[3] = {from->at_rest, from->at_rest + from->stride,
                                      from->at_rest + 2 * from->stride};
        const wide3 kept = wide3_scale(wide3_direction(wide3_load(last, i)), wide_splat(1e-6F));
        direction = wide3_select(is_moving(direction), direction, kept);
    }
    if (from->matrix)
        direction = wide3_vector(from->matrix, direction);
    const wide length = wide3_length(direction);
    if (from->height) {
        const wide height = wide_load(from->height + i);
        wide_store(from->stretched + i,
                   wide_add(height, wide_signed(wide_scale(length, from->stretch), height)));
    }
    return wide3_select(wide_greater(length, wide_splat(1e-9F)),
                        wide3_scale(direction, wide_div(wide_one(), length)),
                        wide3_splat(from->up));
}

// The axes of a pose before the particle's own turns, for the facings that all particles share.
static fleck_affine shared_pose(const fleck_particle_block *block, const drawing *drawn,
                                const fleck_render *render, const fleck_frustum *frustum)
{
    const fleck_environment *environment = block->uniforms->environment;
    const fleck_vec3 up = environment->axes.y;
    fleck_affine pose = {frustum->right, frustum->up, vec3_scale(frustum->forward, -1), {0, 0, 0}};
    if (render->facing == FLECK_FACE_HORIZONTAL)
        pose = (fleck_affine){
            {1, 0, 0}, vec3_sub(fleck_xyz(0, 0, 0), environment->axes.z), up, {0, 0, 0}};
    else if (render->facing == FLECK_FACE_NONE)
        pose = (fleck_affine){vec3_unit(drawn->matrix.x, pose.x),
                              vec3_unit(drawn->matrix.y, pose.y),
                              vec3_unit(drawn->matrix.z, pose.z),
                              {0, 0, 0}};
    else if (render->facing == FLECK_FACE_VERTICAL)
        pose.y = up;
    return pose;
}

// A block's own +X and +Y axes.
typedef struct {
    _Alignas(64) float axes[2][3][FLECK_BLOCK];
    ptrdiff_t mask; // as that of lanes
} own_axes;

static void spin_own_axes(own_axes *own, const fleck_lanes *degrees, const fleck_lanes *axis,
                          int count)
{
    block_turns turns;
    find_turns(&turns, degrees, NULL, count);
    for (int which = 0; which < 2; which++)
        FOR_LANES(i, count)
            wide3_store(own->axes[which], i,
                        turned_at(&turns, i, wide3_load(own->axes[which], i), lanes3_at(axis, i)));
}

// The same about X, Y or Z, which leaves that part alone.
static void turn_own_axes(own_axes *own, const fleck_lanes *degrees, int about, int count)
{
    block_turns turns;
    find_turns(&turns, degrees, NULL, count);
    FOR_LANES(i, count) {
        const wide sine = lanes_at(&turns.sine, i), cosine = lanes_at(&turns.cosine, i),
                   doubled = wide_add(sine, sine);
        FLECK_UNROLL
        for (int which = 0; which < 2; which++) {
            float *first = own->axes[which][(about + 1) % 3] + i,
                  *second = own->axes[which][(about + 2) % 3] + i;
            const wide u = wide_load(first), v = wide_load(second), along = wide_mul(u, doubled),
                       back = wide_mul(v, doubled);
            wide_store(first, wide_sub(u, wide_mul_add(along, sine, wide_mul(back, cosine))));
            wide_store(second,
                       wide_add(v, wide_sub(wide_mul(along, cosine), wide_mul(back, sine))));
        }
    }
}

// Spins them about the particle's axis, and then turns them by its orientation.
static void find_own_axes(own_axes *own, const fleck_particle_block *block, bool tumbles)
{
    const fleck_start *start = &block->emitter->start;
    fleck_lanes euler[3], axis[3];
    for (int about = 0; about < 3; about++)
        start_value(&euler[about], block, FLECK_ORIENTATION + about,
                    &start->orientation.part[about]);
    own->mask = tumbles || lanes3_vary(euler) ? -1 : 0;
    const int count = own->mask ? block->count : 1;
    FOR_LANES(i, count) {
        wide3_store(own->axes[0], i, wide3_of(1, 0, 0));
        wide3_store(own->axes[1], i, wide3_of(0, 1, 0));
    }

    if (tumbles) {
        evaluate_vector(axis, &start->spin_axis, block);
        float *const units[3] = {lanes_spread(&axis[0], count), lanes_spread(&axis[1], count),
                                 lanes_spread(&axis[2], count)};
        FOR_LANES(i, count)
            wide3_store(units, i,
                        start->random_axis
                            ? cone_direction(wide_splat(180), block_random(block, i, 0x7FEB352DU),
                                             block_random(block, i, 0x846CA68BU), false)
                            : wide3_unit(wide3_load(units, i), wide3_of(0, 0, 1)));
        spin_own_axes(own, &block->look->rotation, axis, count);
    }
    for (int about = 0; about < 3; about++)
        if (!lanes_are(&euler[about], 0))
            turn_own_axes(own, &euler[about], about, count);
}

static FLECK_INLINE void write_pose(row_target extras, int i, int count, wide3 right, wide3 up,
                                    wide depth)
{
    const wide words[8] = {right.x, right.y, right.z,        up.x,
                           up.y,    up.z,    as_half(depth), wide_zero()};
    write_rows(extras, i, count, words);
}

static FLECK_INLINE void write_headed_poses(row_target extras, int count,
                                            const heading_source *headings, fleck_vec3 right,
                                            const fleck_lanes *depths, float hand)
{
    const ptrdiff_t mask = depths->mask;
    FOR_LANES(i, count)
        write_pose(extras, i, count, wide3_splat(right), find_heading(headings, i),
                   wide_scale(wide_load(depths->value + (i & mask)), hand));
}

static void write_poses(row_target extras, fleck_particle_block *block, const drawing *drawn,
                        const fleck_render *render, const fleck_frustum *frustum)
{
    const fleck_affine shared = shared_pose(block, drawn, render, frustum);
    const bool headed =
        render->facing == FLECK_FACE_VELOCITY || render->facing == FLECK_FACE_DIRECTION;
    const bool upright = headed || render->facing == FLECK_FACE_VERTICAL,
               has_own_axes = render->plan.material.form == FLECK_FORM_POSE;
    // Whether the pose's own right × up points against its depth axis.
    const float hand = (upright ? vec3_dot(vec3_cross(frustum->right, frustum->up), shared.z)
                                : affine_determinant(&shared)) < 0
                           ? -1.F
                           : 1.F;
    fleck_lanes room[3];
    const heading_source headings =
        headed ? open_headings(room, block, drawn, render) : (heading_source){0};
    const fleck_lanes *depths = &block->look->size[block->look->square ? 0 : 2];
    const int count = block->count;
    // What follows reads only the width and the height.
    block->look->square &= !headings.height;
    if (WIDE_SPECIALIZES && headed && !has_own_axes) {
        heading_source plain = headings;
        plain.matrix = NULL;
        if (headings.height && !headings.matrix)
            write_headed_poses(extras, count, &plain, shared.x, depths, hand);
        else
            write_headed_poses(extras, count, &headings, shared.x, depths, hand);
        return;
    }

    own_axes own;
    own.mask = 0;
    if (has_own_axes)
        find_own_axes(&own, block, render->plan.tumbles);
    wide3 right = wide3_splat(shared.x), up = wide3_splat(shared.y);
    FOR_LANES(i, count) {
        const bool anew = headed || own.mask || !i;
        if (anew) {
            right = wide3_splat(shared.x);
            up = headed ? find_heading(&headings, i) : wide3_splat(shared.y);
        }
        if (anew && has_own_axes) {
            wide3 out = wide3_splat(shared.z);
            if (upright) {
                right = wide3_unit(wide3_scale(wide3_cross(up, out), wide_splat(hand)), right);
                out = wide3_scale(wide3_cross(right, up), wide_splat(hand));
            }
            const wide3 turned_right =
                wide3_combine(right, up, out, wide3_load(own.axes[0], i & own.mask));
            up = wide3_combine(right, up, out, wide3_load(own.axes[1], i & own.mask));
            right = turned_right;
        }
        write_pose(extras, i, count, right, up, wide_scale(lanes_at(depths, i), hand));
    }
    if (render->plan.tumbles)
        lanes_fill(&block->look->rotation, 0);
}
