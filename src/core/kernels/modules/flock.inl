// Boids. Before the pass the birds are copied into the order of a hashed grid whose cells are
// `radius` wide; each then looks at a bounded number from the nine rows of three cells around it.
typedef struct {
    fleck_scalar radius, separation, alignment, cohesion, max_speed, min_speed;
    int column; // the first of its scratch columns
} flock_module;

// The scratch columns hold the sorted birds, and then where each bucket starts. A bird is its
// position, its row of the grid, and its velocity.
enum { FLOCK_BIRD_FLOATS = 8, FLOCK_TABLE_COLUMNS = 4, FLOCK_SAMPLES_PER_ROW = 5 };
_Static_assert(FLOCK_BIRD_FLOATS == 8, "a bird is written as a row, and found by a shift of 3");

#ifdef FLECK_DEFINING
FLECK_FIELDS(flock) = {
    FLECK_FIELD(SCALAR, flock_module, radius, .initial = {1},
                FLECK_AT_LEAST_AND(1e-4, FLECK_FLAG_UNIFORM), .unit = "units",
                .help = "How far a bird sees."),
    FLECK_FIELD(SCALAR, flock_module, separation, .initial = {1}, .unit = "/s²",
                .help = "How hard it steers away from those that crowd it."),
    FLECK_FIELD(SCALAR, flock_module, alignment, .initial = {1}, FLECK_AT_LEAST(0), .unit = "/s",
                .help = "How fast it takes on its neighbours' velocity."),
    FLECK_FIELD(SCALAR, flock_module, cohesion, .initial = {1}, .unit = "/s²",
                .help = "How hard it steers toward their middle."),
    FLECK_FIELD(SCALAR, flock_module, max_speed, FLECK_REACH(SPEED), .initial = {10},
                FLECK_AT_LEAST(0), .unit = "units/s", .help = "The highest speed."),
    FLECK_FIELD(SCALAR, flock_module, min_speed, FLECK_AT_LEAST(0), .unit = "units/s",
                .help = "A slower bird speeds up."),
};

static bool flock_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    ((flock_module *)data)->column = emitter->plan.scratch_columns;
    emitter->plan.scratch_columns += FLOCK_BIRD_FLOATS + FLOCK_TABLE_COLUMNS;
    return true;
}

FLECK_MODULE(flock, "Birds or fish that keep apart, fly alike and stay together.",
             .phase = FLECK_PHASE_LIMIT,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START | FLECK_NEEDS_PREPARING,
             .plan = flock_plan);
#else
// A larger flock does not fit the cache.
enum { FLOCK_CACHED_BIRDS = 8192 };

typedef struct {
    float *birds;
    uint32_t *starts; // three more than there are buckets, going round again
    uint32_t buckets, count;
    float radius;
} flock_grid;

static flock_grid flock_grid_of(const flock_module *flock, const fleck_particle_block *block)
{
    flock_grid grid = {
        store_scratch(block->store, flock->column),
        (uint32_t *)store_scratch(block->store, flock->column + FLOCK_BIRD_FLOATS), 32,
        (uint32_t)block->store->count,
        FLECK_MAX(scalar_uniform(&flock->radius, block->uniforms->parameters) * block->unit,
                  1e-6F)};
    while (grid.buckets < grid.count)
        grid.buckets *= 2;
    return grid;
}

static FLECK_INLINE wide3 flock_cell(const flock_grid *grid, wide3 position)
{
    position = wide3_scale(position, wide_splat(1 / grid->radius));
    return (wide3){wide_round(position.x), wide_round(position.y), wide_round(position.z)};
}

static FLECK_INLINE wide_bits flock_row(wide3 cell)
{
    return bits_mix(
        bits_add(bits_mul(wide_to_bits(cell.y), bits_splat(0x9E3779B1U)), wide_to_bits(cell.z)));
}

// Cells that follow each other along X have buckets that follow each other.
static FLECK_INLINE wide_bits flock_bucket(const flock_grid *grid, wide_bits row, wide x)
{
    return bits_and(bits_add(row, wide_to_bits(x)), bits_splat(grid->buckets - 1));
}

// A row as a number that can be compared.
static FLECK_INLINE wide flock_row_mark(wide_bits row)
{
    return wide_from_bits(bits_right(row, 8));
}

// Moves each particle to its place in the grid's order, so that those that are stepped together
// look at the same birds. `room` is a column that is not in use.
static void flock_reorder(const fleck_store *store, uint32_t *places, uint32_t *room)
{
    for (int column = 0; column < store->width; column++) {
        uint32_t *values = (uint32_t *)store_at(store, column);
        for (int i = 0; i < store->count; i++)
            memcpy(room + places[i], values + i, sizeof *room);
        memcpy(values, room, (size_t)store->count * sizeof *room);
    }
    for (int i = 0; i < store->count; i++)
        places[i] = (uint32_t)i;
}

static void flock_prepare(const void *data, const fleck_uniforms *uniforms,
                          fleck_emitter_state *state)
{
    const fleck_store *store = &state->live;
    const fleck_particle_block block = open_block(uniforms, state, store);
    if (!store->count)
        return;
    const flock_grid grid = flock_grid_of(data, &block);
    const float *const positions[3] = {store_at(store, 0), store_at(store, 1), store_at(store, 2)};
    // The table takes up to two columns and a few entries; the last column holds each bird's
    // bucket, and then its place.
    uint32_t *buckets = grid.starts + (FLOCK_TABLE_COLUMNS - 1) * (size_t)store->stride;
    FOR_LANES(i, store->count) {
        const wide3 cell = flock_cell(&grid, wide3_load(positions, i));
        bits_store(buckets + i, flock_bucket(&grid, flock_row(cell), cell.x));
    }
    memset(grid.starts, 0, grid.buckets * sizeof *grid.starts);
    for (int i = 0; i < store->count; i++)
        grid.starts[buckets[i]]++;
    for (uint32_t i = 1; i < grid.buckets; i++)
        grid.starts[i] += grid.starts[i - 1];
    for (int i = store->count - 1; i >= 0; i--)
        buckets[i] = --grid.starts[buckets[i]];
    if (store->count > FLOCK_CACHED_BIRDS && !(state->emitter->plan.needs & FLECK_NEEDS_ORDER))
        flock_reorder(store, buckets, (uint32_t *)grid.birds);

    const float *const velocities[3] = {store_at(store, 3), store_at(store, 4), store_at(store, 5)};
    FOR_LANES(i, store->count) {
        const wide3 position = wide3_load(positions, i), velocity = wide3_load(velocities, i);
        const wide words[FLOCK_BIRD_FLOATS] = {
            position.x, position.y,
            position.z, flock_row_mark(flock_row(flock_cell(&grid, position))),
            velocity.x, velocity.y,
            velocity.z, wide_zero()};
        float birds[WIDE_LANES][FLOCK_BIRD_FLOATS];
        wide_store_rows(birds, words, false);
        for (int lane = 0; lane < FLECK_MIN(store->count - i, WIDE_LANES); lane++)
            wide_copy_row(grid.birds + FLOCK_BIRD_FLOATS * (size_t)buckets[i + lane], birds[lane]);
    }
    for (uint32_t i = 0; i < 3; i++)
        grid.starts[grid.buckets + i] = grid.count + grid.starts[i];
}

typedef struct {
    wide3 toward, away, velocity;
    wide count;
} flock_sums;

enum { FLOCK_MAX_LOOKS = 9 * FLOCK_SAMPLES_PER_ROW };

// The birds that a vector of birds will look at. They are all listed before any is read.
typedef struct {
    _Alignas(64) uint32_t birds[FLOCK_MAX_LOOKS][WIDE_LANES]; // as offsets in the grid's floats
    wide weights[FLOCK_MAX_LOOKS]; // in a crowded row, each stands for several; 0 for no bird
    wide rows[FLOCK_MAX_LOOKS];
    int count;
} flock_looks;

// Lists up to FLOCK_SAMPLES_PER_ROW birds of the three cells from `cell` on, spread evenly over
// them from the fraction `phase`.
static FLECK_INLINE void flock_list_row(flock_looks *looks, const flock_grid *grid, wide3 cell,
                                        wide phase)
{
    const wide_bits row = flock_row(cell);
    uint32_t buckets[WIDE_LANES];
    wide starts[4];
    bits_store(buckets, flock_bucket(grid, row, cell.x));
    wide_load_rows((const float *)grid->starts, buckets, starts);
    const wide_bits first = wide_as_bits(starts[0]);
    const wide birds = wide_from_bits(bits_sub(wide_as_bits(starts[3]), first)),
               mark = flock_row_mark(row);
    const wide stride = wide_max(wide_scale(birds, 1.F / FLOCK_SAMPLES_PER_ROW), wide_one());

    int count = looks->count;
    FLECK_UNROLL
    for (int look = 0; look < FLOCK_SAMPLES_PER_ROW; look++) {
        const wide which = wide_floor(
            wide_min(wide_mul(wide_add(phase, wide_splat((float)look)), stride), wide_splat(4e6F)));
        const wide_mask there = wide_less(which, birds);
        const wide_bits bird = bits_add(first, wide_to_bits(which)),
                        round_again = bits_sub(bird, bits_broadcast(&grid->count));
        const wide either = wide_select(wide_less(wide_from_bits(round_again), wide_zero()),
                                        bits_as_wide(bird), bits_as_wide(round_again));
        bits_store(looks->birds[count], bits_left(wide_as_bits(wide_where(there, either)), 3));
        looks->weights[count] = wide_where(there, stride);
        looks->rows[count] = mark;
        count += mask_any(there);
    }
    looks->count = count;
}

// Adds the listed birds to those in `view`.
static FLECK_INLINE flock_sums flock_look(flock_sums view, const flock_looks *looks,
                                          const flock_grid *grid, wide3 position)
{
    for (int look = 0; look < looks->count; look++) {
        wide front[4], back[4];
        wide_load_rows(grid->birds, looks->birds[look], front);
        wide_load_rows(grid->birds + 4, looks->birds[look], back);
        const wide3 offset = wide3_sub((wide3){front[0], front[1], front[2]}, position);
        const wide distance = wide3_length(offset);
        // Another row may share the bucket, and its birds are looked at in their own turn. At no
        // distance it is the bird itself.
        const wide_mask in_row = wide_less(wide_abs(wide_sub(front[3], looks->rows[look])),
                                           wide_min(looks->weights[look], wide_splat(0.5F)));
        const wide_mask seen =
            mask_and(in_row, mask_and(wide_less(distance, wide_splat(grid->radius)),
                                      wide_greater(distance, wide_splat(1e-9F))));

        const wide weight = wide_where(seen, looks->weights[look]),
                   crowding = wide_sub(wide_one(), wide_scale(distance, 1 / grid->radius));
        const wide push =
            wide_div(wide_mul(wide_mul(crowding, crowding), wide_splat(-grid->radius)), distance);
        view.toward = wide3_along(view.toward, offset, weight);
        view.away = wide3_along(view.away, offset, wide_where(seen, push));
        view.velocity = wide3_along(view.velocity, (wide3){back[0], back[1], back[2]}, weight);
        view.count = wide_add(view.count, weight);
    }
    return view;
}

// How many rows there are to either side along Z.
static FLECK_INLINE int flock_depth(const fleck_particle_block *block)
{
    return block->flat && depth_axis(block->uniforms, block->emitter) == 2 ? 0 : 1;
}

#if WIDE_RECORDS
static flock_sums flock_survey(flock_sums view, const flock_grid *grid, wide3 position, wide phase,
                               const fleck_particle_block *block);
#else
// Looks at the rows around a position.
static FLECK_INLINE flock_sums flock_survey(flock_sums view, const flock_grid *grid, wide3 position,
                                            wide phase, const fleck_particle_block *block)
{
    const int depth = flock_depth(block);
    flock_looks looks;
    looks.count = 0;
    const wide3 cell = flock_cell(grid, position);
    for (int dz = -depth; dz <= depth; dz++)
        for (int dy = -1; dy <= 1; dy++)
            flock_list_row(&looks, grid, wide3_add(cell, wide3_of(-1, (float)dy, (float)dz)),
                           phase);
    return flock_look(view, &looks, grid, position);
}
#endif

FLECK_KERNEL_WITH(flock, .prepare = flock_prepare)
(const flock_module *flock, fleck_particle_block *block)
{
    const flock_grid grid = flock_grid_of(flock, block);

    fleck_lanes separation, alignment, cohesion, fastest, slowest;
    evaluate(&separation, &flock->separation, block);
    evaluate(&alignment, &flock->alignment, block);
    evaluate(&cohesion, &flock->cohesion, block);
    evaluate_length(&fastest, &flock->max_speed, block);
    evaluate_length(&slowest, &flock->min_speed, block);
    FOR_LANES(i, block->count) {
        wide3 position = wide3_load(block->motion->start, i),
              velocity = wide3_load(block->velocity, i);
        wide step = wide_load(block->step + i),
             phase = wide_scale(block_random(block, i, 0x51ED270BU), 0.999F);
        flock_sums view = {wide3_of(0, 0, 0), wide3_of(0, 0, 0), wide3_of(0, 0, 0), wide_zero()};
        // The newborn are not in the grid, and the store may have moved since it was built.
        if (!block->newborn)
            view = flock_survey(view, &grid, position, phase, block);

        wide fraction = wide_div(wide_one(), wide_max(view.count, wide_one()));
        wide3 push = wide3_along(wide3_scale(view.away, lanes_at(&separation, i)), view.toward,
                                 wide_mul(fraction, lanes_at(&cohesion, i)));
        wide agreeing =
            wide_select(wide_greater(view.count, wide_zero()),
                        wide_min(wide_mul(lanes_at(&alignment, i), step), wide_one()), wide_zero());
        wide3 steered = wide3_along(
            wide3_mix(velocity, wide3_scale(view.velocity, fraction), agreeing), push, step);
        wide lacking =
            wide_max(wide_sub(lanes_at(&slowest, i), wide3_length(steered)), wide_zero());
        steered = wide3_along(steered, wide3_direction(steered),
                              wide_mul(lacking, wide_min(wide_scale(step, 8), wide_one())));
        wide3_store(block->position, i,
                    wide3_along(wide3_load(block->position, i), wide3_sub(steered, velocity),
                                wide_scale(step, 0.5F)));
        wide3_store(block->velocity, i, steered);
        limit_motion(block, i, lanes_at(&fastest, i), wide_zero());
    }
}
#endif
