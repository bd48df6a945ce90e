// Boids. Before the pass the birds are copied into the order of a hashed grid whose cells are
// `radius` wide; each then looks at a bounded number from the nine rows of three cells around it.
typedef struct {
    fleck_scalar radius, separation, alignment, cohesion, max_speed, min_speed;
    int column; // the first of its scratch columns
} flock_module;

// The scratch columns hold the sorted birds, six floats each, and then where each bucket starts.
enum { FLOCK_BIRD_FLOATS = 6, FLOCK_TABLE_COLUMNS = 4, FLOCK_SAMPLES_PER_ROW = 5 };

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

// Cells that follow each other along X have buckets that follow each other.
static FLECK_INLINE wide_bits flock_bucket(const flock_grid *grid, wide3 cell)
{
    wide_bits row = bits_mix(
        bits_add(bits_mul(wide_to_bits(cell.y), bits_splat(0x9E3779B1U)), wide_to_bits(cell.z)));
    return bits_and(bits_add(row, wide_to_bits(cell.x)), bits_splat(grid->buckets - 1));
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
    // bucket.
    uint32_t *buckets = grid.starts + (FLOCK_TABLE_COLUMNS - 1) * (size_t)store->stride;
    FOR_LANES(i, store->count)
        bits_store(buckets + i, flock_bucket(&grid, flock_cell(&grid, wide3_load(positions, i))));
    memset(grid.starts, 0, grid.buckets * sizeof *grid.starts);
    for (int i = 0; i < store->count; i++)
        grid.starts[buckets[i]]++;
    for (uint32_t i = 1; i < grid.buckets; i++)
        grid.starts[i] += grid.starts[i - 1];
    for (int i = store->count - 1; i >= 0; i--) {
        float *bird = grid.birds + FLOCK_BIRD_FLOATS * (size_t)--grid.starts[buckets[i]];
        for (int part = 0; part < FLOCK_BIRD_FLOATS; part++)
            bird[part] = store_at(store, part)[i];
    }
    for (uint32_t i = 0; i < 3; i++)
        grid.starts[grid.buckets + i] = grid.count + grid.starts[i];
}

typedef struct {
    wide3 toward, away, velocity;
    wide count;
} flock_sums;

// Looks at up to FLOCK_SAMPLES_PER_ROW birds of the three cells from `cell` on, spread evenly over
// them from the fraction `phase`.
static FLECK_INLINE void flock_scan_row(flock_sums *view, const flock_grid *grid, wide3 position,
                                        wide3 cell, wide phase)
{
    const float *starts = (const float *)grid->starts;
    const wide_bits row = flock_bucket(grid, cell), first = wide_as_bits(wide_gather(starts, row));
    const wide birds = wide_from_bits(bits_sub(wide_as_bits(wide_gather(starts + 3, row)), first));
    const wide stride = wide_max(wide_scale(birds, 1.F / FLOCK_SAMPLES_PER_ROW), wide_one());
    for (int look = 0; look < FLOCK_SAMPLES_PER_ROW; look++) {
        wide which = wide_floor(
            wide_min(wide_mul(wide_add(phase, wide_splat((float)look)), stride), wide_splat(4e6F)));
        wide_mask there = wide_less(which, birds);
        if (!mask_any(there))
            return;
        wide_bits bird = bits_add(first, wide_to_bits(which)),
                  round_again = bits_sub(bird, bits_splat(grid->count));
        wide either = wide_select(wide_less(wide_from_bits(round_again), wide_zero()),
                                  bits_as_wide(bird), bits_as_wide(round_again));
        bird = wide_as_bits(wide_select(there, either, wide_zero()));
        uint32_t rows[WIDE_LANES];
        bits_store(rows, bits_mul(bird, bits_splat(FLOCK_BIRD_FLOATS)));
        wide front[4], back[4];
        wide_load_rows(grid->birds, rows, front);
        wide3 other = {front[0], front[1], front[2]}, offset = wide3_sub(other, position);
        // Another row may share the bucket, and its birds are looked at in their own turn.
        wide3 astray = wide3_sub(flock_cell(grid, other), cell);
        there = mask_and(
            there, wide_less(wide_add(wide_abs(astray.y), wide_abs(astray.z)), wide_splat(0.5F)));
        wide distance = wide3_length(offset);
        // At no distance it is the bird itself.
        wide_mask seen = mask_and(there, mask_and(wide_less(distance, wide_splat(grid->radius)),
                                                  wide_greater(distance, wide_splat(1e-9F))));
        if (!mask_any(seen))
            continue;
        // In a crowded row, each that is looked at stands for `stride` birds.
        wide crowding = wide_sub(wide_one(), wide_scale(distance, 1 / grid->radius));
        wide push =
            wide_div(wide_mul(wide_mul(crowding, crowding), wide_splat(-grid->radius)), distance);
        view->toward = wide3_select(seen, wide3_along(view->toward, offset, stride), view->toward);
        view->away = wide3_select(seen, wide3_along(view->away, offset, push), view->away);
        wide_load_rows(grid->birds + 2, rows, back);
        view->velocity = wide3_select(
            seen, wide3_along(view->velocity, (wide3){back[1], back[2], back[3]}, stride),
            view->velocity);
        view->count = wide_select(seen, wide_add(view->count, stride), view->count);
    }
}

FLECK_KERNEL_WITH(flock, .prepare = flock_prepare)
(const flock_module *flock, fleck_particle_block *block)
{
    const flock_grid grid = flock_grid_of(flock, block);
    const int depth = block->flat && depth_axis(block->uniforms, block->emitter) == 2 ? 0 : 1;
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
        for (int dz = -depth; dz <= depth && !block->newborn; dz++)
            for (int dy = -1; dy <= 1; dy++)
                flock_scan_row(
                    &view, &grid, position,
                    wide3_add(flock_cell(&grid, position), wide3_of(-1, (float)dy, (float)dz)),
                    phase);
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
