// Slices, the spaces that a module's places and vectors are in, and running modules.

static const fleck_module_type *built_in_module(int type);
static const fleck_shape_type *built_in_shape(int type);

static FLECK_INLINE fleck_slice open_slice(const fleck_world *world, const fleck_player *player,
                                           const fleck_stream *stream, const fleck_store *store)
{
    fleck_slice slice;
    slice.world = world;
    slice.player = player;
    slice.stream = stream;
    slice.emitter = stream->emitter;
    slice.store = store;
    slice.flat = player->effect->dimensions == 2;
    slice.newborn = false;
    slice.unit = stream->emitter->local ? 1 : player->scale;
    slice.age = slice.x = slice.step = slice.progress = NULL;
    slice.errands = NULL;
    slice.motion = NULL;
    slice.birthplace = NULL;
    slice.harvest = NULL;
    slice.look = NULL;
    return slice;
}

// Points the slice at up to a block of the particles from `first` to `end`.
static FLECK_INLINE void aim_slice(fleck_slice *slice, int first, int end)
{
    slice->first = first;
    slice->count = FLECK_MIN(end - first, FLECK_BLOCK);
    FLECK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        slice->position[axis] = store_at(slice->store, FLECK_POSITION + axis) + first;
        slice->velocity[axis] = store_at(slice->store, FLECK_VELOCITY + axis) + first;
    }
    slice->born = store_at(slice->store, FLECK_BORN) + first;
    slice->lifetime = store_at(slice->store, FLECK_LIFETIME) + first;
    slice->key = (uint32_t *)store_at(slice->store, FLECK_KEY) + first;
}

// NULL if the store has no such column.
static FLECK_INLINE float *slice_column(const fleck_slice *slice, int kind)
{
    return store_has(slice->store, kind) ? store_column(slice->store, kind) + slice->first : NULL;
}

static FLECK_INLINE float *slice_extra(const fleck_slice *slice, int index)
{
    return store_extra(slice->store, slice->emitter, index) + slice->first;
}

static FLECK_INLINE float *slice_scratch(const fleck_slice *slice, int index)
{
    return store_scratch(slice->store, index) + slice->first;
}

// Three columns in a row, from the first of them.
#define THREE_COLUMNS(slice, first)                                                             \
    {                                                                                           \
        (first), (first) + (slice)->store->stride, (first) + 2 * (size_t)(slice)->store->stride \
    }

// A column as it is drawn: between fixed steps, part of the way from its previous value.
static void load_column(fleck_lanes *out, const fleck_slice *slice, int kind)
{
    const float *current = store_column(slice->store, kind) + slice->first;
    if (slice->progress && kind < FLECK_SPIN && store_has(slice->store, FLECK_PREVIOUS + kind)) {
        const float *previous = slice_column(slice, FLECK_PREVIOUS + kind);
        FOR_LANES(i, slice->count)
            wide_store(out->value + i, wide_mix(wide_load(previous + i), wide_load(current + i),
                                                wide_load(slice->progress + i)));
        out->mask = -1;
    } else {
        lanes_load(out, current, slice->count);
    }
}

// Keeps the columns that are drawn between fixed steps.
static void keep_previous(const fleck_slice *slice)
{
    for (uint64_t kinds = slice->store->columns >> FLECK_PREVIOUS; kinds; kinds &= kinds - 1) {
        int kind = fleck_lowest_bit(kinds);
        copy_values(slice_column(slice, FLECK_PREVIOUS + kind), slice_column(slice, kind),
                    slice->count);
    }
}

// The ages at `now`, and as shares of the lifetime.
static FLECK_INLINE void find_ages(fleck_slice *slice, float now, float *ages, float *xs)
{
    const float *born = slice->born, *lifetime = slice->lifetime;
    const void *const *errands = take_errands(slice);
    FOR_LANES(i, slice->count) {
        run_errands(errands, i);
        wide age = wide_sub(wide_splat(now), wide_load(born + i));
        wide_store(ages + i, age);
        wide_store(xs + i, wide_clamp(wide_div(age, wide_load(lifetime + i)), 0, 1));
    }
    slice->age = ages;
    slice->x = xs;
}

// The seconds that each particle lives through in this step.
static void find_steps(fleck_slice *slice, float *steps)
{
    bool stops = (slice->emitter->needs & FLECK_NEEDS_DEATH_PLACE) ||
                 slice->world->definition.fixed_step > 0;
    FOR_LANES(i, slice->count) {
        wide age = wide_load(slice->age + i),
             step = slice->newborn ? age : wide_splat(slice->player->step);
        if (stops)
            step = wide_sub(step,
                            wide_max(wide_sub(age, wide_load(slice->lifetime + i)), wide_zero()));
        wide_store(steps + i, wide_max(step, wide_zero()));
    }
    slice->step = steps;
}

static void find_middle_xs(const fleck_slice *slice, float *xs)
{
    FOR_LANES(i, slice->count) {
        wide lifetime = wide_load(slice->lifetime + i),
             end = wide_min(wide_load(slice->age + i), lifetime);
        wide_store(xs + i, wide_clamp(wide_div(wide_mul_add(wide_load(slice->step + i),
                                                            wide_splat(-0.5F), end),
                                               lifetime),
                                      0, 1));
    }
}

// From the game's coordinates to the space of the simulation, and back.
static fleck_affine from_world(const fleck_slice *slice)
{
    return slice->emitter->local ? fleck_affine_inverse(&slice->player->frame) : FLECK_IDENTITY;
}

static fleck_affine to_world(const fleck_slice *slice)
{
    return slice->emitter->local ? slice->player->frame : FLECK_IDENTITY;
}

// From a module's `space` to that of the simulation. A scaled effect keeps its look, so a vector
// grows with the instance in either space; a place in the world stays where it is.
static fleck_affine space_frame(const fleck_slice *slice, int space, bool of_places)
{
    if (space == FLECK_INSTANCE_SPACE)
        return slice->emitter->local ? FLECK_IDENTITY : slice->player->frame;
    float scale = of_places ? 1 : slice->player->scale;
    fleck_affine upright = {{scale, 0, 0},
                            {0, slice->world->definition.y_down ? -scale : scale, 0},
                            {0, 0, scale},
                            {0, 0, 0}};
    if (!slice->emitter->local)
        return upright;
    fleck_affine inverse = from_world(slice);
    return fleck_affine_multiply(&inverse, &upright);
}

static void evaluate_in_frame(fleck_lanes out[3], const fleck_vector *vector,
                              const fleck_affine *frame, const fleck_slice *slice)
{
    evaluate_vector(out, vector, slice);
    int count = out[0].mask | out[1].mask | out[2].mask ? slice->count : 1;
    for (int axis = 0; axis < 3 && (vector->depends & FLECK_BY_PARTICLE); axis++)
        lanes_spread(&out[axis], count);
    FOR_LANES(i, count) {
        wide3 value = wide3_point(frame, lanes3_at(out, i));
        wide3_store_at(out[0].value + i, out[1].value + i, out[2].value + i, value);
    }
}

static void evaluate_place(fleck_lanes out[3], const fleck_vector *vector, int space,
                           const fleck_slice *slice)
{
    fleck_affine frame = space_frame(slice, space, true);
    evaluate_in_frame(out, vector, &frame, slice);
    if (slice->flat)
        lanes_fill(&out[2], 0);
}

static void evaluate_arrow(fleck_lanes out[3], const fleck_vector *vector, int space,
                           const fleck_slice *slice)
{
    fleck_affine frame = space_frame(slice, space, false);
    frame.origin = fleck_xyz(0, 0, 0);
    evaluate_in_frame(out, vector, &frame, slice);
}

// Of unit length. In a mirror an axis turns the other way.
static void evaluate_axis(fleck_lanes out[3], const fleck_vector *vector, int space,
                          const fleck_slice *slice)
{
    evaluate_arrow(out, vector, space, slice);
    fleck_affine frame = space_frame(slice, space, true);
    wide hand = wide_splat(affine_determinant(&frame) < 0 ? -1.F : 1.F);
    FOR_LANES(i, out[0].mask ? slice->count : 1)
        wide3_store_at(out[0].value + i, out[1].value + i, out[2].value + i,
                       wide3_scale(wide3_direction(lanes3_at(out, i)), hand));
}

// A length, speed or acceleration, which grows with the instance.
static void evaluate_length(fleck_lanes *out, const fleck_scalar *scalar, const fleck_slice *slice)
{
    evaluate(out, scalar, slice);
    lanes_scale(out, slice->unit, slice->count);
}

// Where the emitter stands, or stood at each particle's birth if the store keeps that.
static void find_centers(fleck_lanes out[3], const fleck_slice *slice, bool at_birth)
{
    fleck_vec3 origin = space_frame(slice, FLECK_INSTANCE_SPACE, true).origin;
    const float parts[3] = {origin.x, origin.y, slice->flat ? 0 : origin.z};
    for (int axis = 0; axis < 3; axis++) {
        if (at_birth)
            load_column(&out[axis], slice, FLECK_CENTER + axis);
        else
            lanes_fill(&out[axis], parts[axis]);
    }
}

static void shift_centers(fleck_lanes centers[3], const fleck_vector *offset, int space,
                          const fleck_slice *slice)
{
    fleck_lanes shift[3];
    evaluate_arrow(shift, offset, space, slice);
    for (int axis = 0; axis < 3 - slice->flat; axis++)
        lanes_add(&centers[axis], &shift[axis], slice->count);
}

// Three of the motion's sums, ready for add_to_sums.
static void open_sums(fleck_lanes sums[3], const fleck_slice *slice)
{
    for (int axis = 0; axis < 3; axis++)
        lanes_spread(&sums[axis], slice->count);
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

static void game_field(const fleck_game_block *block, int index, int part, float *values)
{
    const fleck_game_value *value = (const fleck_game_value *)block->slot->data + index;
    fleck_field_kind kind = block->slot->game->table.fields[index].kind;
    fleck_lanes lanes[4];
    if (kind == FLECK_FIELD_COLOR)
        evaluate_paint(lanes, &value->paint, block->slice);
    else if (kind == FLECK_FIELD_VECTOR || kind == FLECK_FIELD_SIZE)
        evaluate(&lanes[part], &value->vector.part[FLECK_MIN(part, 2)], block->slice);
    else if (kind == FLECK_FIELD_SCALAR)
        evaluate(&lanes[part], &value->scalar, block->slice);
    else if (kind == FLECK_FIELD_NUMBER || kind == FLECK_FIELD_NUMBERS)
        lanes_fill(&lanes[part],
                   kind == FLECK_FIELD_NUMBER ? (float)value->number : value->numbers[part]);
    else
        lanes_fill(&lanes[part], (float)(kind == FLECK_FIELD_BOOL ? value->flag : value->integer));
    lanes_store(values, &lanes[part], block->slice->count);
}

// Where a game's module finds a column that it writes: in the store, or when drawing in the look.
static float *game_column(const fleck_slice *slice, fleck_lanes *drawn, int kind, bool writes)
{
    if (!writes)
        return NULL;
    return drawn ? lanes_spread(drawn, slice->count) : slice_column(slice, kind);
}

static void run_game_module(const fleck_slot *slot, fleck_slice *slice)
{
    static const float no_steps[FLECK_BLOCK] = {0};
    const unsigned writes = slot->game->writes;
    fleck_look *look = slot->phase == FLECK_LOOK_LAST ? slice->look : NULL;
    fleck_game_block whole = {.slice = slice, .slot = slot, .field = game_field};
    fleck_block *block = &whole.block;
    *block = (fleck_block){.count = slice->count,
                           .lifetime = slice->lifetime,
                           .age = slice->age,
                           .step = slice->step && !look ? slice->step : no_steps,
                           .key = slice->key,
                           .instance_user = slice->player->user};
    for (int axis = 0; axis < 3; axis++) {
        block->position[axis] = slice->position[axis];
        block->velocity[axis] = slice->velocity[axis];
        block->size[axis] = game_column(slice, look ? &look->size[axis] : NULL, FLECK_SIZE + axis,
                                        writes & FLECK_WRITES_SIZE);
    }
    for (int channel = 0; channel < 4; channel++)
        block->color[channel] = game_column(slice, look ? &look->color[channel] : NULL,
                                            FLECK_COLOR + channel, writes & FLECK_WRITES_COLOR);
    block->rotation = game_column(slice, look ? &look->rotation : NULL, FLECK_ROTATION,
                                  writes & FLECK_WRITES_ROTATION);
    block->frame =
        game_column(slice, look ? &look->frame : NULL, FLECK_FRAME, writes & FLECK_WRITES_FRAME);
    slot->game->run(block, slot->game->user);
}

static FLECK_INLINE void run_phase(fleck_slice *slice, fleck_phase phase)
{
    const fleck_emitter *emitter = slice->emitter;
    for (int i = emitter->phase_start[phase]; i < emitter->phase_start[phase + 1]; i++) {
        const fleck_slot *slot = &emitter->running[i];
        if (slot->game)
            run_game_module(slot, slice);
        else
            built_in_module(slot->type)->kernel(slot->data, slice);
    }
}
