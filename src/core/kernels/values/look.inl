// How particles look: their start values, stored or sampled again from their keys, through the
// appearance modules.

static BLOCK_INLINE void start_value(fleck_lanes *out, const fleck_particle_block *block, int kind,
                                     const fleck_scalar *scalar)
{
    if (store_has(block->store, kind))
        load_column(out, block, kind);
    else
        evaluate(out, scalar, block);
}

// Gives each axis its own size.
static void unsquare(fleck_block_look *look, int count)
{
    for (int axis = 1; axis < 3 && look->square; axis++) {
        copy_values(look->size[axis].value, look->size[0].value, look->size[0].mask ? count : 1);
        look->size[axis].mask = look->size[0].mask;
    }
    look->square = false;
}

// These four fill block->look. Sizes are in the effect's units, and colours are not yet tinted.
static void find_size(fleck_particle_block *block)
{
    const fleck_vector *size = &block->emitter->start.size;
    fleck_block_look *look = block->look;
    look->square = size->same && !store_has(block->store, FLECK_SIZE + 1);
    for (int axis = 0; axis < (look->square ? 1 : 3); axis++)
        start_value(&look->size[axis], block, FLECK_SIZE + axis, &size->part[axis]);
    run_phase(block, FLECK_PHASE_SIZE);
}

static void find_color(fleck_particle_block *block)
{
    if (store_has(block->store, FLECK_COLOR))
        for (int channel = 0; channel < 4; channel++)
            load_column(&block->look->color[channel], block, FLECK_COLOR + channel);
    else
        evaluate_color(block->look->color, &block->emitter->start.color, block);
    run_phase(block, FLECK_PHASE_COLOR);
}

static void find_spin(fleck_particle_block *block)
{
    start_value(&block->look->spin, block, FLECK_SPIN, &block->emitter->start.spin);
    run_phase(block, FLECK_PHASE_SPIN);
}

static void find_rotation(fleck_particle_block *block)
{
    fleck_block_look *look = block->look;
    start_value(&look->rotation, block, FLECK_ROTATION, &block->emitter->start.rotation);
    if (!(block->emitter->plan.needs & FLECK_NEEDS_SPIN)) {
        find_spin(block);
        if (!lanes_are(&look->spin, 0)) {
            // The start is read first: if it is one for all, it lies in the first vector.
            const wide even = lanes_at(&look->rotation, 0);
            const bool varies = look->rotation.mask;
            const float *ages = block->age;
            float *rotation = look->rotation.value;
            FOR_LANES(i, block->count)
                wide_store(rotation + i, wide_mul_add(lanes_at(&look->spin, i), wide_load(ages + i),
                                                      varies ? wide_load(rotation + i) : even));
            look->rotation.mask = -1;
        }
    }
    run_phase(block, FLECK_PHASE_ROTATION);
}

// A particle's birth number: the store keeps its low half.
static FLECK_INLINE uint64_t particle_id(const fleck_particle_block *block, int i)
{
    const uint32_t *ids = (const uint32_t *)block_column(block, FLECK_ID);
    uint32_t low = ids ? ids[i] : block->key[i] - block->state->key_offset;
    return block->state->births - (uint32_t)((uint32_t)block->state->births - low);
}

// The frame's number before it is wrapped, with a fraction.
static void find_frame(fleck_particle_block *block, const fleck_render *render)
{
    const fleck_flipbook *book = &render->flipbook;
    fleck_lanes *frame = &block->look->frame;
    const float frames = (float)book->played, in_life = frames * (float)book->cycles;
    if (store_has(block->store, FLECK_FRAME)) {
        load_column(frame, block, FLECK_FRAME);
        return;
    }
    lanes_fill(frame, 0);
    if (!book->given)
        return;
    float *values = lanes_spread(frame, block->count);
    if (book->mode == FLECK_BOOK_CURVE)
        evaluate(frame, &book->frame, block);
#if WIDE_RECORDS
    if (book->mode == FLECK_BOOK_INDEX)
        wide_store(values, wide_from_bits(bits_modulo(recorded_id(block), book->played)));
#else
    for (int i = 0; book->mode == FLECK_BOOK_INDEX && i < block->count; i++)
        values[i] = (float)(particle_id(block, i) % (uint64_t)book->played);
#endif
    // The last frame of a life holds: blending on would show the first one again.
    const wide last = wide_splat(FLECK_MAX(ceilf(in_life) - 1, 0));
    FOR_LANES(i, block->count) {
        if (book->mode == FLECK_BOOK_LIFE)
            wide_store(values + i, wide_min(wide_scale(wide_load(block->x + i), in_life), last));
        else if (book->mode == FLECK_BOOK_FPS)
            wide_store(values + i, wide_scale(wide_load(block->age + i), (float)book->fps));
        else if (book->mode == FLECK_BOOK_RANDOM)
            wide_store(values + i,
                       wide_floor(wide_scale(block_random(block, i, render->salt), frames)));
    }
    if (!scalar_is(&book->start, 0))
        increase_by(frame, &book->start, block);
}

static bool plays_once(const fleck_flipbook *book)
{
    return book->mode == FLECK_BOOK_LIFE && book->cycles <= 1 && book->cycles >= 0 &&
           scalar_is(&book->start, 0);
}

// `in_range` says that none needs to wrap round.
static void wrap_frame(fleck_lanes *frame, const fleck_flipbook *book, int count, bool in_range)
{
    const float played = (float)book->played;
    const bool blends = book->blend;
    FOR_LANES(i, frame->mask ? count : 1) {
        wide exact = wide_clamp(wide_load(frame->value + i), -4e6F, 4e6F),
             whole = wide_floor(exact);
        wide wrapped = WIDE_SPECIALIZES && in_range ? whole : wide_modulo(whole, played);
        wide fraction = wide_min(wide_sub(exact, whole), wide_splat(0.99F));
        wide_store(frame->value + i, blends ? wide_add(wrapped, fraction) : wrapped);
    }
}

// Moves each particle's frame into its own row. The last frame of a row does not blend into the
// next.
static void pick_rows(fleck_particle_block *block, const fleck_render *render)
{
    const int played = render->flipbook.played, rows = render->flipbook.frames / played;
    float *frames = lanes_spread(&block->look->frame, block->count);
    FOR_LANES(i, block->count) {
        wide row = wide_floor(
            wide_scale(block_random(block, i, fleck_mix2(render->salt, 2)), (float)rows));
        wide_store(frames + i,
                   wide_mul_add(row, wide_splat((float)played),
                                wide_min(wide_load(frames + i), wide_splat((float)played - 1))));
    }
}

static FLECK_INLINE void store_turned_color(fleck_lanes color[3], int i, wide3 turned)
{
    wide3_store_at(color[0].value + i, color[1].value + i, color[2].value + i,
                   (wide3){wide_max(turned.x, wide_zero()), wide_max(turned.y, wide_zero()),
                           wide_max(turned.z, wide_zero())});
}

// The diagonal of the RGB cube, that a hue turns about.
#define GREY_AXIS wide3_of(0.57735027F, 0.57735027F, 0.57735027F)

// Each particle must have its own channels.
static void turn_about_grey(fleck_lanes color[3], const fleck_lanes *degrees, int count)
{
    block_turns turns;
    find_turns(&turns, degrees, NULL, count);
    FOR_LANES(i, count)
        store_turned_color(color, i, turned_at(&turns, i, lanes3_at(color, i), GREY_AXIS));
}

static FLECK_NOINLINE void grade_colors(fleck_lanes color[4], const fleck_particle_block *block)
{
    for (const fleck_grade *grade = block->emitter->grade; grade; grade = grade->outer) {
        multiply_by_color(color, &grade->tint, block);
        if (scalar_is(&grade->hue, 0))
            continue;

        const wide turns =
            wide_splat(scalar_uniform(&grade->hue, block->uniforms->parameters) / 360);
        for (int channel = 0; channel < 3; channel++)
            lanes_spread(&color[channel], block->count);
        FOR_LANES(i, block->count)
            store_turned_color(color, i, wide3_turn(lanes3_at(color, i), GREY_AXIS, turns));
    }
}

// The effect's tint and hue, and then the instance's tint.
static BLOCK_INLINE void tint_color(fleck_lanes color[4], const fleck_particle_block *block)
{
    const fleck_color tint = block->uniforms->tint;
    const float channels[4] = {tint.r, tint.g, tint.b, tint.a};
    if (block->emitter->grade)
        grade_colors(color, block);
    FLECK_UNROLL
    for (int channel = 0; channel < 4; channel++)
        lanes_scale(&color[channel], channels[channel], block->count);
}

// The look as one render draws it in the world, but for the tints. `render` may be NULL.
static void find_untinted_look(fleck_particle_block *block, const fleck_render *render)
{
    fleck_block_look *look = block->look;
    const fleck_uniforms *uniforms = block->uniforms;
    find_size(block);
    find_color(block);
    find_rotation(block);
    if (render)
        find_frame(block, render);
    else
        lanes_fill(&look->frame, 0);
    if (emitter_has_phase(block->emitter, FLECK_PHASE_GAME_LOOK)) {
        unsquare(look, block->count);
        run_phase(block, FLECK_PHASE_GAME_LOOK);
    }
    if (render && !lanes_are(&look->frame, 0))
        wrap_frame(&look->frame, &render->flipbook, block->count,
                   plays_once(&render->flipbook) && !block->emitter->plan.has_game_module);
    if (render && render->flipbook.random_row)
        pick_rows(block, render);

    for (int axis = 0; axis < (look->square ? 1 : 3); axis++)
        lanes_scale(&look->size[axis], size_scale(uniforms, block->emitter), block->count);
}

static BLOCK_INLINE void find_look(fleck_particle_block *block, const fleck_render *render)
{
    find_untinted_look(block, render);
    tint_color(block->look->color, block);
}

// Works out, for a store that has just gained them, the columns that used to be sampled from keys.
static void backfill_kernel(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                            const fleck_store *store, uint64_t gained)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    fleck_particle_block block = open_block(uniforms, state, store);
    const fleck_start *start = &state->emitter->start;
    fleck_lanes values[4];
    for (int first = 0; first < store->count; first += FLECK_BLOCK) {
        select_particles(&block, first, store->count);
        if (gained >> FLECK_COLOR & 1) {
            evaluate_color(values, &start->color, &block);
            for (int channel = 0; channel < 4; channel++)
                lanes_store(block_column(&block, FLECK_COLOR + channel), &values[channel],
                            block.count);
        }
        for (int axis = 0; axis < 3; axis++) {
            if (gained >> (FLECK_SIZE + axis) & 1) {
                evaluate(values, &start->size.part[axis], &block);
                lanes_store(block_column(&block, FLECK_SIZE + axis), values, block.count);
            }
        }
    }
}
