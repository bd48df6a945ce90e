// Children are numbered in the order in which the CPU's store has their parents, and a pool has
// another. So each parent keeps its rank: the slot that it would have on the CPU. A newborn's rank
// is its own slot until the substep's end.
static wide_bits rank_address(const fleck_pool_layout *pool, wide_bits slot)
{
    return bits_plus(slot, pool->state + (pool->columns - 1 - pool->lingers) * pool->stride);
}

static wide_bits load_rank(const recorded_particle *particle)
{
    return buffer_load(particle->buffer, rank_address(particle->pool, particle->slot));
}

// These three need the running sum of `ended`.
static wide_bits deaths_before(int buffer, const fleck_pool_layout *pool, wide_bits rank)
{
    return bits_before(buffer, pool->ended, pool->ended_before, rank);
}

// The CPU closes up the births that never lived before it steps the others.
static wide_bits closed_up(int buffer, const fleck_pool_layout *pool, wide_bits rank)
{
    return bits_sub(bits_add(rank, deaths_before(buffer, pool, bits_splat(pool->stride))),
                    deaths_before(buffer, pool, bits_plus(rank, pool->stride)));
}

static wide_bits survivors_before(const fleck_pool_layout *pool, wide_bits rank)
{
    return bits_sub(closed_up(FLECK_POOL_BUFFER, pool, rank),
                    deaths_before(FLECK_POOL_BUFFER, pool, rank));
}

// Where fleck_store_fill_holes would take a survivor at `from`, in a run that ends at rank `end`.
// The nth hole from the top takes what is nth from the top, which may itself have filled a hole.
static wide_bits fill_hole(const fleck_pool_layout *pool, wide_bits from, wide_bits end,
                           wide_bits deaths)
{
    const wide_bits top = closed_up(FLECK_POOL_BUFFER, pool, end), kept = bits_sub(top, deaths),
                    holes = deaths_before(FLECK_POOL_BUFFER, pool, end);
    uint32_t cell;
    bits_store(&cell, from);
    wide_scope moves = {0};
    scope_carry(&moves, &cell);
    scope_loop(&moves);
    const wide_bits at = bits_load(&cell);
    scope_while(&moves, mask_not(bits_less(at, kept)));

    bisection search;
    wide_bits tried = begin_bisection(&search, end);
    const wide_bits hole =
        end_bisection(&search, bits_less(bits_sub(holes, bits_sub(top, at)),
                                         deaths_before(FLECK_POOL_BUFFER, pool, tried)));
    const wide_bits to = closed_up(FLECK_POOL_BUFFER, pool, hole), move = bits_sub(at, to),
                    survivors = survivors_before(pool, hole);

    // Through an unbroken run of holes every move is as long, so those are made at once.
    tried = begin_bisection(&search, hole);
    const wide_bits below =
        end_bisection(&search, mask_not(bits_less(survivors_before(pool, tried), survivors)));
    const wide_bits in_run =
        bits_sub(to, bits_min(bits_plus(closed_up(FLECK_POOL_BUFFER, pool, below), 1), to));
    const wide_bits reach = bits_min(in_run, bits_sub(at, kept));
    bits_store(&cell, bits_sub(to, bits_mul(bits_div(reach, move), move)));
    scope_end(&moves);
    return bits_load(&cell);
}

// The CPU removes the old dead, appends the newborn, and then removes the dead among those.
void fleck_record_ranking(fleck_tape *tape, const fleck_subject *subject)
{
    const fleck_pool_layout *pool = subject->pool;
    const wide_bits slot = begin_recording(tape, subject), count = status_load(pool, count);
    begin_if(bits_less(slot, count));
    recorded_particle particle;
    open_particle(&particle, subject, FLECK_POOL_BUFFER, slot);
    begin_if(
        mask_not(mask_or(has_bit(FLECK_POOL_BUFFER, pool->marks, slot), is_lingering(&particle))));

    const wide_bits rank = load_rank(&particle), ranked = status_load(pool, ranked),
                    settled = status_load(pool, settled);
    const wide_mask is_old = bits_less(slot, settled);
    const wide_bits first = wide_select(is_old, bits_splat(0), settled),
                    end = wide_select(is_old, ranked, count),
                    earlier = deaths_before(FLECK_POOL_BUFFER, pool, first);
    const wide_bits moved =
        pool->ordered ? bits_add(survivors_before(pool, rank), earlier)
                      : fill_hole(pool, closed_up(FLECK_POOL_BUFFER, pool, rank), end,
                                  bits_sub(deaths_before(FLECK_POOL_BUFFER, pool, end), earlier));
    const wide_bits start = wide_select(is_old, bits_splat(0), bits_sub(ranked, earlier));
    buffer_store(FLECK_POOL_BUFFER, rank_address(pool, slot),
                 bits_add(start, bits_sub(moved, first)));
    end_if();
    end_if();
}
