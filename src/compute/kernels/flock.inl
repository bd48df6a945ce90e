// A flock's grid. Birds are sorted by their buckets and copied to the scratch columns, as on the
// CPU, and each then goes through the rows around it in a loop.
int fleck_flock_column(const fleck_module_entry *entry)
{
    if (entry->game || module_hooks(entry->type) != &WIDE_NAME(flock_hooks))
        return -1;
    return ((const flock_module *)entry->data)->column;
}

static uint32_t flock_birds(const fleck_pool_layout *pool, int column)
{
    return pool->scratch + (uint32_t)column * pool->stride;
}

uint32_t fleck_flock_starts(const fleck_pool_layout *pool, const fleck_module_entry *entry)
{
    return flock_birds(pool, fleck_flock_column(entry) + FLOCK_BIRD_FLOATS);
}

static flock_sums flock_survey(flock_sums view, const flock_grid *given, wide3 position, wide phase,
                               const fleck_particle_block *block)
{
    const int depth = flock_depth(block);
    const fleck_pool_layout *pool = recording.subject->pool;
    const int column = (int)(given->birds - store_scratch(block->store, 0)) / CELL_STRIDE;
    const uint32_t starts = flock_birds(pool, column + FLOCK_BIRD_FLOATS);
    const int spans_before = recording.span_count;
    map_span(given->birds, CELL_STRIDE, FLECK_POOL_BUFFER, flock_birds(pool, column));
    map_span(given->starts, CELL_STRIDE, FLECK_POOL_BUFFER, starts);
    flock_grid grid = *given;
    grid.buckets = recording.step->flock_buckets;
    bits_store(&grid.count, buffer_load(FLECK_POOL_BUFFER, bits_splat(starts + grid.buckets)));

    float sums[10][1];
    wide3_store(sums, 0, view.toward);
    wide3_store(sums + 3, 0, view.away);
    wide3_store(sums + 6, 0, view.velocity);
    wide_store(sums[9], view.count);
    wide_scope rows = {0};
    for (int i = 0; i < FLECK_COUNT_OF(sums); i++)
        scope_carry(&rows, sums[i]);

    const wide3 cell = flock_cell(&grid, position);
    uint32_t counter;
    const wide_bits row =
        scope_count(&rows, &counter, bits_splat(0), bits_splat(3 + 6 * depth), bits_splat(1));
    const wide3 aside = {wide_splat(-1), wide_sub(wide_from_bits(bits_modulo(row, 3)), wide_one()),
                         wide_sub(wide_from_bits(bits_div(row, bits_splat(3))), wide_splat(depth))};
    flock_looks looks;
    looks.count = 0;
    flock_list_row(&looks, &grid, wide3_add(cell, aside), phase);
    view = flock_look((flock_sums){wide3_load(sums, 0), wide3_load(sums + 3, 0),
                                   wide3_load(sums + 6, 0), wide_load(sums[9])},
                      &looks, &grid, position);
    wide3_store(sums, 0, view.toward);
    wide3_store(sums + 3, 0, view.away);
    wide3_store(sums + 6, 0, view.velocity);
    wide_store(sums[9], view.count);
    scope_end(&rows);

    recording.span_count = spans_before;
    return (flock_sums){wide3_load(sums, 0), wide3_load(sums + 3, 0), wide3_load(sums + 6, 0),
                        wide_load(sums[9])};
}

void fleck_record_flock_keys(fleck_tape *tape, const fleck_subject *subject,
                             const fleck_module_entry *entry, uint32_t buckets, uint32_t slots)
{
    const fleck_pool_layout *pool = subject->pool;
    const wide_bits slot = begin_recording(tape, subject), key = bits_plus(slot, pool->flock);
    begin_if(bits_less(slot, bits_splat(slots)));
    buffer_store(FLECK_POOL_BUFFER, key, bits_splat(FLECK_NO_KEY));
    end_if();

    begin_if(bits_less(slot, status_load(pool, count)));
    recorded_particle bird;
    const fleck_particle_block block = open_particle(&bird, subject, FLECK_POOL_BUFFER, slot);
    flock_grid grid = flock_grid_of(entry->data, &block);
    grid.buckets = buckets;

    begin_if(mask_not(is_lingering(&bird)));
    const wide3 cell = flock_cell(&grid, wide3_load(block.position, 0));
    const wide_bits bucket = flock_bucket(&grid, flock_row(cell), cell.x);
    buffer_store(FLECK_POOL_BUFFER, key, bucket);
    buffer_atomic(ADD, FLECK_POOL_BUFFER, bits_plus(bucket, fleck_flock_starts(pool, entry)),
                  bits_splat(1));
    end_if();
    end_if();
}

void fleck_record_flock_birds(fleck_tape *tape, const fleck_subject *subject,
                              const fleck_module_entry *entry, uint32_t buckets)
{
    const fleck_pool_layout *pool = subject->pool;
    const uint32_t starts = fleck_flock_starts(pool, entry);
    const wide_bits slot = begin_recording(tape, subject);

    // The table goes round again. Its sum has left the number of birds after the last bucket.
    begin_if(bits_less(slot, bits_splat(2)));
    buffer_store(FLECK_POOL_BUFFER, bits_plus(slot, starts + buckets + 1),
                 bits_add(buffer_load(FLECK_POOL_BUFFER, bits_splat(starts + buckets)),
                          buffer_load(FLECK_POOL_BUFFER, bits_plus(slot, starts + 1))));
    end_if();

    begin_if(bits_less(slot, status_load(pool, count)));
    recorded_particle bird;
    const fleck_particle_block block = open_particle(&bird, subject, FLECK_POOL_BUFFER, slot);
    const flock_grid grid = flock_grid_of(entry->data, &block);
    begin_if(mask_not(is_lingering(&bird)));
    const wide3 position = wide3_load(block.position, 0), velocity = wide3_load(block.velocity, 0);
    const wide words[FLOCK_BIRD_FLOATS] = {
        position.x, position.y, position.z, flock_row_mark(flock_row(flock_cell(&grid, position))),
        velocity.x, velocity.y, velocity.z, wide_zero()};
    const wide_bits row =
        bits_left(buffer_load(FLECK_POOL_BUFFER, bits_plus(slot, pool->flock)), 3);
    for (uint32_t i = 0; i < FLOCK_BIRD_FLOATS; i++)
        buffer_store(FLECK_POOL_BUFFER,
                     bits_plus(row, flock_birds(pool, fleck_flock_column(entry)) + i), words[i]);
    end_if();
    end_if();
}
