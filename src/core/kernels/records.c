// Turns particles into the records of quads and meshes, and reads them out for the game.

// A slice as it is drawn: between fixed steps it shows a moment before the last one's end.
typedef struct {
    fleck_lanes position[3], velocity[3];
    fleck_look look;
    _Alignas(64) float ages[FLECK_BLOCK];
    float xs[FLECK_BLOCK], progress[FLECK_BLOCK];
    fleck_affine frame; // from the instance to the world
    float now, lag;
} drawing;

static void open_drawing(drawing *drawn, fleck_slice *slice, bool as_drawn)
{
    const fleck_player *player = slice->player;
    drawn->lag = as_drawn ? world_lag(slice->world) * (float)player->last_step : 0;
    drawn->frame = drawn->lag > 0 ? fleck_drawn_frame(slice->world, player) : player->frame;
    drawn->now = player->now - drawn->lag;
    slice->look = &drawn->look;
}

static FLECK_INLINE void aim_drawing(drawing *drawn, fleck_slice *slice, int first, int end)
{
    aim_slice(slice, first, end);
    find_ages(slice, drawn->now, drawn->ages, drawn->xs);
    if (!(drawn->lag > 0))
        return;
    // The previous place is from the step's start or the birth, and the present one from its end or
    // the death.
    FOR_LANES(i, slice->count) {
        wide age = wide_load(drawn->ages + i), at_end = wide_add(age, wide_splat(drawn->lag));
        wide began =
            wide_max(wide_sub(at_end, wide_splat((float)slice->player->last_step)), wide_zero());
        wide ended = wide_min(at_end, wide_load(slice->lifetime + i));
        wide_store(drawn->progress + i,
                   wide_clamp(wide_ratio(wide_sub(age, began), wide_sub(ended, began)), 0, 1));
    }
    slice->progress = drawn->progress;
    for (int axis = 0; axis < 3; axis++) {
        load_column(&drawn->position[axis], slice, FLECK_POSITION + axis);
        load_column(&drawn->velocity[axis], slice, FLECK_VELOCITY + axis);
        slice->position[axis] = drawn->position[axis].value;
        slice->velocity[axis] = drawn->velocity[axis].value;
    }
}

// Points the slice's places at their world-space values.
static FLECK_INLINE void place_in_world(drawing *drawn, fleck_slice *slice)
{
    if (!slice->emitter->local)
        return;
    float *const places[3] = {drawn->position[0].value, drawn->position[1].value,
                              drawn->position[2].value};
    FOR_LANES(i, slice->count)
        wide3_store(places, i, wide3_point(&drawn->frame, wide3_load(slice->position, i)));
    for (int axis = 0; axis < 3; axis++)
        slice->position[axis] = places[axis];
}

static FLECK_INLINE wide_mask is_shown(const fleck_slice *slice, int i)
{
    wide age = wide_load(slice->age + i);
    return mask_and(wide_at_most(wide_zero(), age), wide_less(age, wide_load(slice->lifetime + i)));
}

static FLECK_INLINE wide depth_of(const fleck_lens *lens, wide3 place)
{
    return wide3_dot(wide3_sub(place, wide3_splat(lens->eye)), wide3_splat(lens->forward));
}

// Marks the particles that are alive at the drawn moment, and near enough to what the camera sees.
static int find_visible(fleck_made *made, const fleck_slice *slice, const fleck_source *source,
                        const fleck_lens *lens)
{
    const float pixels = source->render->material.min_pixels;
    survey found = open_survey();
    FOR_LANES(i, slice->count) {
        wide3 place = wide3_load(slice->position, i);
        wide reach = wide_splat(source->radius + pixels * lens->pixel[0]);
        if (pixels > 0)
            reach = wide_mul_add(wide_abs(depth_of(lens, place)),
                                 wide_splat(pixels * lens->pixel[1]), reach);
        wide_mask visible = is_shown(slice, i);
        for (int side = 0; side < 4; side++) {
            const float *plane = lens->planes[side];
            visible = mask_and(visible,
                               wide_at_most(wide_negate(reach),
                                            wide_add(wide3_dot(place, wide3_splat(vec3_of(plane))),
                                                     wide_splat(plane[3]))));
        }
        survey_marks(&found, made->visible, i, slice->count - i, visible);
    }
    return found.deaths;
}

static void convert_colors(fleck_lanes color[3], fleck_color_space target, int count)
{
    for (int channel = 0; channel < 3; channel++) {
        FOR_LANES(i, color[channel].mask ? count : 1) {
            wide value = wide_load(color[channel].value + i);
            if (target == FLECK_LINEAR)
                value = wide_select(
                    wide_at_most(value, wide_splat(0.04045F)), wide_scale(value, 1 / 12.92F),
                    wide_power(wide_scale(wide_add(value, wide_splat(0.055F)), 1 / 1.055F),
                               wide_splat(2.4F)));
            else
                value = wide_select(wide_at_most(value, wide_splat(0.0031308F)),
                                    wide_scale(value, 12.92F),
                                    wide_mul_add(wide_power(value, wide_splat(1 / 2.4F)),
                                                 wide_splat(1.055F), wide_splat(-0.055F)));
            wide_store(color[channel].value + i, value);
        }
    }
}

static FLECK_INLINE wide as_half(wide value)
{
    return wide_clamp(value, -WIDE_LARGEST_HALF, WIDE_LARGEST_HALF);
}

// The two words of a record's colour.
static FLECK_INLINE void pack_color(const fleck_lanes color[4], int i, bool varied, wide words[2])
{
    FLECK_UNROLL
    for (int word = 0; word < 2; word++) {
        const wide low = wide_max(lanes_read(&color[2 * word], i, varied), wide_zero()),
                   high = wide_max(lanes_read(&color[2 * word + 1], i, varied), wide_zero());
#ifdef wide_cap_halves
        words[word] = wide_cap_halves(wide_pack_halves(low, high), word ? 0x3C007BFF : 0x7BFF7BFF);
#else
        words[word] = wide_pack_halves(wide_min(low, wide_splat(WIDE_LARGEST_HALF)),
                                       wide_min(high, wide_splat(word ? 1 : WIDE_LARGEST_HALF)));
#endif
    }
}

// Writes up to a vector's worth of 32-byte rows, and nothing past the `left` that there are.
static FLECK_INLINE void store_rows_exactly(void *to, const wide words[8], int left, bool streaming)
{
    if (left >= WIDE_LANES) {
        wide_store_rows(to, words, streaming);
        return;
    }
    char rows[WIDE_LANES][32];
    wide_store_rows(rows, words, false);
    for (int row = 0; row < left; row++)
        copy_row((char *)to + 32 * row, rows[row], streaming);
}

// `square` and `varied` are constants: one size stands for both, and it, the rotation and all four
// channels differ among the particles.
static FLECK_INLINE void records_loop(fleck_record *records, const fleck_slice *slice,
                                      uint32_t material, bool streaming, bool square, bool varied)
{
    const fleck_look *look = slice->look;
    const float *const position[3] = {slice->position[0], slice->position[1], slice->position[2]};
    const int count = slice->count;
    const void *const *errands = take_errands(slice);
    FOR_LANES(i, count) {
        run_errands(errands, i);
        wide turns = wide_scale(lanes_read(&look->rotation, i, varied), 1.F / 360);
        wide angle = wide_mul_add(wide_sub(turns, wide_round(turns)), wide_splat(65536),
                                  wide_splat(WIDE_ROUNDER));
        wide width = as_half(lanes_read(&look->size[0], i, varied));
        wide words[8] = {
            wide_load(position[0] + i), wide_load(position[1] + i), wide_load(position[2] + i),
            wide_pack_halves(width, square ? width : as_half(lanes_at(&look->size[1], i)))};
        pack_color(look->color, i, varied, words + 4);
        words[6] = bits_as_wide(
            bits_or(bits_and(wide_as_bits(angle), bits_splat(0xFFFF)), bits_splat(material << 16)));
        words[7] = lanes_at(&look->frame, i);
        store_rows_exactly(records + i, words, count - i, streaming);
    }
}

static FLECK_APART void write_records(fleck_record *records, const fleck_slice *slice,
                                      uint32_t material, bool streaming)
{
    const fleck_look *look = slice->look;
    if (!look->square)
        records_loop(records, slice, material, streaming, false, false);
    else if (look->size[0].mask & look->rotation.mask & look->color[0].mask & look->color[1].mask &
             look->color[2].mask & look->color[3].mask)
        records_loop(records, slice, material, streaming, true, true);
    else
        records_loop(records, slice, material, streaming, true, false);
}

// Random flips, and the mirror of a mirrored instance.
static void flip_quads(fleck_slice *slice, const fleck_render *render)
{
    fleck_look *look = slice->look;
    // A pose that is made of the instance's axes has the mirror in it already.
    bool mirrored = slice->player->mirrored && render->facing != FLECK_FACE_NONE;
    if (!mirrored && render->flip[0] == 0 && render->flip[1] == 0)
        return;
    unsquare(look, slice->count);
    if (mirrored) {
        lanes_scale(&look->size[0], -1, slice->count);
        lanes_scale(&look->rotation, -1, slice->count);
    }
    for (int axis = 0; axis < 2; axis++) {
        float *sizes = lanes_spread(&look->size[axis], slice->count);
        FOR_LANES(i, slice->count) {
            wide chance = slice_random(slice, i, fleck_mix2(render->salt, (uint32_t)axis));
            wide_store(sizes + i, wide_signed(wide_load(sizes + i),
                                              wide_sub(chance, wide_splat(render->flip[axis]))));
        }
    }
}

// The way that the top of each quad points, in the world. Stretches those that face their velocity.
static void find_headings(fleck_lanes heading[3], fleck_slice *slice, const drawing *drawn,
                          const fleck_render *render)
{
    const bool by_velocity = render->facing == FLECK_FACE_VELOCITY;
    const wide3 up = wide3_of(0, slice->world->definition.y_down ? -1.F : 1.F, 0);
    int first = !by_velocity                            ? FLECK_DIRECTION
                : store_has(slice->store, FLECK_MOTION) ? FLECK_MOTION
                                                        : FLECK_VELOCITY;
    for (int axis = 0; axis < 3; axis++)
        load_column(&heading[axis], slice, first + axis);
    float *height = NULL;
    if (by_velocity && render->stretch != 0) {
        unsquare(slice->look, slice->count);
        height = lanes_spread(&slice->look->size[1], slice->count);
    }
    FOR_LANES(i, slice->count) {
        wide3 way = slice->emitter->local ? wide3_vector(&drawn->frame, lanes3_at(heading, i))
                                          : lanes3_at(heading, i);
        wide3_store_at(heading[0].value + i, heading[1].value + i, heading[2].value + i,
                       wide3_unit(way, up));
        if (height)
            wide_store(height + i,
                       wide_add(wide_load(height + i),
                                wide_signed(wide_scale(wide3_length(way), (float)render->stretch),
                                            wide_load(height + i))));
    }
}

// The axes of a pose before the particle's own turns, for the facings that all particles share.
static fleck_affine shared_pose(const fleck_slice *slice, const drawing *drawn,
                                const fleck_render *render, const fleck_lens *lens)
{
    const float up = slice->world->definition.y_down ? -1.F : 1.F;
    fleck_affine pose = {lens->right, lens->up, vec3_scale(lens->forward, -1), {0, 0, 0}};
    if (render->facing == FLECK_FACE_HORIZONTAL)
        pose = (fleck_affine){{1, 0, 0}, {0, 0, -1}, {0, up, 0}, {0, 0, 0}};
    else if (render->facing == FLECK_FACE_NONE)
        pose = (fleck_affine){vec3_unit(drawn->frame.x, pose.x),
                              vec3_unit(drawn->frame.y, pose.y),
                              vec3_unit(drawn->frame.z, pose.z),
                              {0, 0, 0}};
    else if (render->facing == FLECK_FACE_VERTICAL)
        pose.y = fleck_xyz(0, up, 0);
    return pose;
}

// The particle's own +X and +Y: spun about its axis, and then turned by its orientation.
static void own_axes(wide3 axes[2], const fleck_slice *slice, int i, const fleck_lanes euler[3],
                     const fleck_lanes spin_axis[3], bool tumbles)
{
    axes[0] = wide3_of(1, 0, 0);
    axes[1] = wide3_of(0, 1, 0);
    if (tumbles) {
        wide3 axis = wide3_unit(lanes3_at(spin_axis, i), wide3_of(0, 0, 1));
        if (slice->emitter->start.random_axis)
            axis = cone_direction(wide_splat(180), slice_random(slice, i, 0x7FEB352DU),
                                  slice_random(slice, i, 0x846CA68BU), false);
        for (int which = 0; which < 2; which++)
            axes[which] = wide3_turn(axes[which], axis,
                                     wide_scale(lanes_at(&slice->look->rotation, i), 1.F / 360));
    }
    for (int about = 0; about < 3; about++)
        for (int which = 0; which < 2 && !lanes_are(&euler[about], 0); which++)
            axes[which] = wide3_turn(axes[which], wide3_axis(about),
                                     wide_scale(lanes_at(&euler[about], i), 1.F / 360));
}

static void write_poses(fleck_extra *extras, fleck_slice *slice, const drawing *drawn,
                        const fleck_render *render, const fleck_lens *lens)
{
    const fleck_start *start = &slice->emitter->start;
    const fleck_affine shared = shared_pose(slice, drawn, render, lens);
    const bool headed =
        render->facing == FLECK_FACE_VELOCITY || render->facing == FLECK_FACE_DIRECTION;
    const bool upright = headed || render->facing == FLECK_FACE_VERTICAL;
    // Whether the pose's own right × up points against its depth axis.
    const float hand = (upright ? vec3_dot(vec3_cross(lens->right, lens->up), shared.z)
                                : affine_determinant(&shared)) < 0
                           ? -1.F
                           : 1.F;
    fleck_lanes heading[3], euler[3], spin_axis[3];
    if (headed)
        find_headings(heading, slice, drawn, render);
    evaluate_vector(spin_axis, &start->spin_axis, slice);
    for (int axis = 0; axis < 3; axis++)
        start_value(&euler[axis], slice, FLECK_ORIENTATION + axis, &start->orientation.part[axis]);
    FOR_LANES(i, slice->count) {
        wide3 right = wide3_splat(shared.x),
              up = headed ? lanes3_at(heading, i) : wide3_splat(shared.y),
              out = wide3_splat(shared.z);
        if (render->material.form == FLECK_FORM_POSE) {
            if (upright) {
                right = wide3_unit(wide3_scale(wide3_cross(up, out), wide_splat(hand)), right);
                out = wide3_scale(wide3_cross(right, up), wide_splat(hand));
            }
            wide3 own[2];
            own_axes(own, slice, i, euler, spin_axis, render->tumbles);
            wide3 turned_right = wide3_combine(right, up, out, own[0]);
            up = wide3_combine(right, up, out, own[1]);
            right = turned_right;
        }
        wide depth = wide_scale(lanes_at(&slice->look->size[slice->look->square ? 0 : 2], i), hand);
        const wide words[8] = {right.x, right.y, right.z,        up.x,
                               up.y,    up.z,    as_half(depth), wide_zero()};
        store_rows_exactly(extras + i, words, slice->count - i, false);
    }
    if (render->tumbles)
        lanes_fill(&slice->look->rotation, 0);
}

// What orders a source's particles at one depth: their birth numbers, counted back from the newest.
static void find_birth_ranks(uint32_t *ranks, const fleck_slice *slice)
{
    const uint32_t *ids = (const uint32_t *)slice_column(slice, FLECK_ID),
                   *numbers = ids ? ids : slice->key;
    const wide_bits next =
        bits_splat((uint32_t)slice->stream->births + (ids ? 0 : slice->stream->key_offset));
    FOR_LANES(i, slice->count)
        bits_store(ranks + i, bits_sub(bits_load(numbers + i), next));
}

static FLECK_INLINE void put_depth(fleck_made *made, int i, wide depth, const fleck_bins *bins)
{
    depth = wide_add(wide_clamp(depth, -FLECK_FAR, FLECK_FAR), wide_zero()); // which leaves no -0
    wide turned = bits_as_wide(bits_xor(wide_as_bits(depth), bits_splat(0x7FFFFFFF)));
    bits_store(made->key + i,
               wide_as_bits(wide_select(wide_less(depth, wide_zero()), depth, turned)));
    bits_store(made->bin + i,
               wide_to_bits(wide_clamp(
                   wide_scale(wide_sub(wide_splat(bins->farthest), depth), bins->per_unit), 0,
                   FLECK_SORT_BINS - 1)));
}

static void rank_quads(fleck_made *made, const fleck_slice *slice, const fleck_source *source,
                       const fleck_lens *lens, const fleck_bins *bins)
{
    // Ghosts are older than the living.
    const uint32_t first =
        (uint32_t)slice->first + (source->store == &source->stream->live ? FLECK_MAX_PARTICLES : 0);
    FOR_LANES(i, slice->count)
        put_depth(made, i,
                  source->by_depth ? depth_of(lens, wide3_load(slice->position, i))
                                   : wide_splat(source->depth),
                  bins);
    if (source->by_depth)
        find_birth_ranks(made->tie, slice);
    else
        FOR_LANES(i, slice->count)
            bits_store(made->tie + i, bits_xor(bits_add(wide_to_bits(wide_steps()),
                                                        bits_splat(first + (uint32_t)i)),
                                               bits_splat(source->reversed ? ~0U : 0)));
}

// Copies the records that waited in `made` to the output, without those that do not show.
static void pass_on_records(fleck_output *output, const fleck_made *made, bool backward,
                            bool extras)
{
    for (int n = 0; n < made->count; n++) {
        int i = backward ? made->count - 1 - n : n;
        if (!made_shows(made, i))
            continue;
        if (extras)
            output->extras[output->count] = made->extras[i];
        copy_row(output->records + output->count++, made->records + i, output->streaming);
    }
}

static FLECK_INLINE void add_errands(fleck_errands *errands, const void *first, int lines)
{
    const void **to = errands->lines + errands->count;
    lines = FLECK_MIN(lines, FLECK_COUNT_OF(errands->lines) - errands->count);
    for (int i = 0; i < lines; i++)
        to[i] = (const char *)first + 64 * i;
    errands->count += lines;
}

// With no `errands`, it fetches the memory that each block's records will go to.
static void draw_quads(const fleck_source *source, const fleck_lens *lens, int first, int count,
                       fleck_output *output, fleck_errands *errands)
{
    const fleck_render *render = source->render;
    const bool posed = render->material.form != FLECK_FORM_CAMERA;
    const int blocks = (count + FLECK_BLOCK - 1) / FLECK_BLOCK;
    drawing drawn;
    fleck_made made;
    fleck_slice slice = open_slice(lens->world, source->player, source->stream, source->store);
    open_drawing(&drawn, &slice, true);
    drawn.now = source->now - drawn.lag;
    fleck_errands own;
    slice.errands = errands ? errands : &own;
    for (int block = 0; block < blocks; block++) {
        own.count = own.done = 0;
        if (!errands && !lens->world->foresees_stores && !output->streaming && !source->partial &&
            (block + 1) * FLECK_BLOCK <= count)
            add_errands(&own, output->records + output->count, FLECK_BLOCK / 2);
        aim_drawing(&drawn, &slice,
                    first + FLECK_BLOCK * (source->reversed ? blocks - 1 - block : block),
                    first + count);
        place_in_world(&drawn, &slice);
        const int visible =
            source->partial ? find_visible(&made, &slice, source, lens) : slice.count;
        if (output->counting || !visible) {
            output->count += (size_t)visible;
            continue;
        }
        made.count = slice.count;
        made.all_visible = visible == slice.count;
        const bool direct = output->sorter || (made.all_visible && !source->reversed);
        find_look(&slice, render);
        if (source->player->effect->color_space != (int)lens->color_space)
            convert_colors(drawn.look.color, lens->color_space, slice.count);
        flip_quads(&slice, render);
        if (posed)
            write_poses(direct ? output->extras + output->count : made.extras, &slice, &drawn,
                        render, lens);
        write_records(direct ? output->records + output->count : made.records, &slice,
                      source->material, direct && output->streaming);
        if (output->sorter) {
            rank_quads(&made, &slice, source, lens, &output->bins);
            fleck_sorter_add(output, &made);
        }
        if (direct)
            output->count += (size_t)slice.count;
        else
            pass_on_records(output, &made, source->reversed, posed);
    }
}

static float finite_lane(const fleck_lanes *lanes, int i)
{
    return FLECK_CLAMP(lane_at(lanes, i), -FLECK_HUGE, FLECK_HUGE);
}

// At most a block.
static void read_kernel(const fleck_world *world, const fleck_player *player,
                        const fleck_stream *stream, int first, int count, bool as_drawn,
                        fleck_particle *particles)
{
    const fleck_render *render = NULL;
    for (int i = stream->emitter->renders.count - 1; i >= 0; i--)
        if (emitter_render(stream->emitter, i)->flipbook.given || (!render && i == 0))
            render = emitter_render(stream->emitter, i);
    drawing drawn;
    const fleck_look *look = &drawn.look;
    fleck_slice slice = open_slice(world, player, stream, &stream->live);
    open_drawing(&drawn, &slice, as_drawn);
    aim_drawing(&drawn, &slice, first, first + count);
    place_in_world(&drawn, &slice);
    find_look(&slice, render);
    unsquare(&drawn.look, count);
    for (int i = 0; i < count; i++) {
        fleck_vec3 velocity = {slice.velocity[0][i], slice.velocity[1][i], slice.velocity[2][i]};
        particles[i] = (fleck_particle){
            .id = particle_id(&slice, i),
            .age = slice.age[i],
            .lifetime = slice.lifetime[i],
            .position = {slice.position[0][i], slice.position[1][i], slice.position[2][i]},
            .velocity = stream->emitter->local ? affine_vector(&drawn.frame, velocity) : velocity,
            .size = {finite_lane(&look->size[0], i), finite_lane(&look->size[1], i),
                     finite_lane(&look->size[2], i)},
            .rotation = finite_lane(&look->rotation, i),
            .color = {finite_lane(&look->color[0], i), finite_lane(&look->color[1], i),
                      finite_lane(&look->color[2], i), finite_lane(&look->color[3], i)},
            .frame = floorf(lane_at(&look->frame, i))};
    }
}
