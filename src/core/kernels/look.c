// How particles look: their start values, stored or drawn again from their keys, through the
// appearance modules.

static FLECK_INLINE void start_value(fleck_lanes *out, const fleck_slice *slice, int kind,
                                     const fleck_scalar *scalar)
{
    if (store_has(slice->store, kind))
        load_column(out, slice, kind);
    else
        evaluate(out, scalar, slice);
}

// Gives each axis its own size.
static void unsquare(fleck_look *look, int count)
{
    for (int axis = 1; axis < 3 && look->square; axis++) {
        copy_values(look->size[axis].value, look->size[0].value, look->size[0].mask ? count : 1);
        look->size[axis].mask = look->size[0].mask;
    }
    look->square = false;
}

// These four fill slice->look. Sizes are in the effect's units, and colours are not yet tinted.
static void find_size(fleck_slice *slice)
{
    const fleck_vector *size = &slice->emitter->start.size;
    fleck_look *look = slice->look;
    look->square = size->same && !store_has(slice->store, FLECK_SIZE + 1);
    for (int axis = 0; axis < (look->square ? 1 : 3); axis++)
        start_value(&look->size[axis], slice, FLECK_SIZE + axis, &size->part[axis]);
    run_phase(slice, FLECK_LOOK_SIZE);
}

static void find_color(fleck_slice *slice)
{
    if (store_has(slice->store, FLECK_COLOR))
        for (int channel = 0; channel < 4; channel++)
            load_column(&slice->look->color[channel], slice, FLECK_COLOR + channel);
    else
        evaluate_paint(slice->look->color, &slice->emitter->start.color, slice);
    run_phase(slice, FLECK_LOOK_COLOR);
}

static void find_spin(fleck_slice *slice)
{
    start_value(&slice->look->spin, slice, FLECK_SPIN, &slice->emitter->start.spin);
    run_phase(slice, FLECK_LOOK_SPIN);
}

static void find_rotation(fleck_slice *slice)
{
    fleck_look *look = slice->look;
    start_value(&look->rotation, slice, FLECK_ROTATION, &slice->emitter->start.rotation);
    if (!(slice->emitter->needs & FLECK_NEEDS_SPIN)) {
        find_spin(slice);
        if (!lanes_are(&look->spin, 0)) {
            // The start is read first: if it is one for all, it lies in the first vector.
            const wide even = lanes_at(&look->rotation, 0);
            const bool varies = look->rotation.mask;
            const float *ages = slice->age;
            float *rotation = look->rotation.value;
            FOR_LANES(i, slice->count)
                wide_store(rotation + i, wide_mul_add(lanes_at(&look->spin, i), wide_load(ages + i),
                                                      varies ? wide_load(rotation + i) : even));
            look->rotation.mask = -1;
        }
    }
    run_phase(slice, FLECK_LOOK_TURN);
}

// A particle's birth number: the store keeps its low half.
static FLECK_INLINE uint64_t particle_id(const fleck_slice *slice, int i)
{
    const uint32_t *ids = (const uint32_t *)slice_column(slice, FLECK_ID);
    uint32_t low = ids ? ids[i] : slice->key[i] - slice->stream->key_offset;
    return slice->stream->births - (uint32_t)((uint32_t)slice->stream->births - low);
}

// The frame's number before it is wrapped, with a fraction.
static void find_frame(fleck_slice *slice, const fleck_render *render)
{
    const fleck_flipbook *book = &render->flipbook;
    fleck_lanes *frame = &slice->look->frame;
    const float frames = (float)book->played, in_life = frames * (float)book->cycles;
    if (store_has(slice->store, FLECK_FRAME)) {
        load_column(frame, slice, FLECK_FRAME);
        return;
    }
    lanes_fill(frame, 0);
    if (!book->given)
        return;
    float *values = lanes_spread(frame, slice->count);
    if (book->mode == FLECK_BOOK_CURVE)
        evaluate(frame, &book->frame, slice);
    for (int i = 0; book->mode == FLECK_BOOK_INDEX && i < slice->count; i++)
        values[i] = (float)(particle_id(slice, i) % (uint64_t)book->played);
    // The last frame of a life holds: blending on would show the first one again.
    const wide last = wide_splat(FLECK_MAX(-floorf(-in_life) - 1, 0));
    FOR_LANES(i, slice->count) {
        if (book->mode == FLECK_BOOK_LIFE)
            wide_store(values + i, wide_min(wide_scale(wide_load(slice->x + i), in_life), last));
        else if (book->mode == FLECK_BOOK_FPS)
            wide_store(values + i, wide_scale(wide_load(slice->age + i), (float)book->fps));
        else if (book->mode == FLECK_BOOK_RANDOM)
            wide_store(values + i,
                       wide_floor(wide_scale(slice_random(slice, i, render->salt), frames)));
    }
    if (!scalar_is(&book->start, 0))
        increase_by(frame, &book->start, slice);
}

static void wrap_frame(fleck_lanes *frame, const fleck_flipbook *book, int count)
{
    FOR_LANES(i, frame->mask ? count : 1) {
        wide exact = wide_clamp(wide_load(frame->value + i), -4e6F, 4e6F),
             whole = wide_floor(exact);
        wide wrapped = wide_modulo(whole, (float)book->played);
        wide fraction = wide_min(wide_sub(exact, whole), wide_splat(0.99F));
        wide_store(frame->value + i, book->blend ? wide_add(wrapped, fraction) : wrapped);
    }
}

// Moves each particle's frame into its own row. The last frame of a row does not blend into the
// next.
static void pick_rows(fleck_slice *slice, const fleck_render *render)
{
    const int played = render->flipbook.played, rows = render->flipbook.frames / played;
    float *frames = lanes_spread(&slice->look->frame, slice->count);
    FOR_LANES(i, slice->count) {
        wide row = wide_floor(
            wide_scale(slice_random(slice, i, fleck_mix2(render->salt, 2)), (float)rows));
        wide_store(frames + i,
                   wide_mul_add(row, wide_splat((float)played),
                                wide_min(wide_load(frames + i), wide_splat((float)played - 1))));
    }
}

// All of the look, as one render draws it in the world. `render` may be NULL.
static void find_look(fleck_slice *slice, const fleck_render *render)
{
    fleck_look *look = slice->look;
    const fleck_player *player = slice->player;
    find_size(slice);
    find_color(slice);
    find_rotation(slice);
    if (render)
        find_frame(slice, render);
    else
        lanes_fill(&look->frame, 0);
    if (emitter_has_phase(slice->emitter, FLECK_LOOK_LAST)) {
        unsquare(look, slice->count);
        run_phase(slice, FLECK_LOOK_LAST);
    }
    if (render && !lanes_are(&look->frame, 0))
        wrap_frame(&look->frame, &render->flipbook, slice->count);
    if (render && render->flipbook.random_row)
        pick_rows(slice, render);

    const float tint[4] = {player->tint.r, player->tint.g, player->tint.b, player->tint.a};
    for (int channel = 0; channel < 4; channel++)
        lanes_scale(&look->color[channel], tint[channel], slice->count);
    for (int axis = 0; axis < (look->square ? 1 : 3); axis++)
        lanes_scale(&look->size[axis], player->scale, slice->count);
}

// Works out, for a store that has just gained them, the columns that used to be drawn from keys.
static void backfill_kernel(const fleck_world *world, const fleck_player *player,
                            const fleck_stream *stream, const fleck_store *store, uint64_t gained)
{
    fleck_slice slice = open_slice(world, player, stream, store);
    const fleck_start *start = &stream->emitter->start;
    fleck_lanes values[4];
    for (int first = 0; first < store->count; first += FLECK_BLOCK) {
        aim_slice(&slice, first, store->count);
        if (gained >> FLECK_COLOR & 1) {
            evaluate_paint(values, &start->color, &slice);
            for (int channel = 0; channel < 4; channel++)
                lanes_store(slice_column(&slice, FLECK_COLOR + channel), &values[channel],
                            slice.count);
        }
        for (int axis = 0; axis < 3; axis++) {
            if (gained >> (FLECK_SIZE + axis) & 1) {
                evaluate(values, &start->size.part[axis], &slice);
                lanes_store(slice_column(&slice, FLECK_SIZE + axis), values, slice.count);
            }
        }
    }
}
