// Removal of the marked, by the running sum of their bits. No order depends on which thread is
// first.
static wide_bits marked_before(const fleck_pool_layout *pool, wide_bits slot)
{
    return bits_before(FLECK_POOL_BUFFER, pool->marks, pool->marks_before, slot);
}

void fleck_record_settling(fleck_tape *tape, const fleck_pool_layout *pool)
{
    begin_if(is_first_thread(begin_recording(tape, NULL)));
    const wide_bits count = status_load(pool, count),
                    left = bits_sub(count, marked_before(pool, count));
    status_store(pool, count_before, count);
    status_store(pool, count, left);
    status_store(pool, settled, left);
    status_store(pool, ranked, status_load(pool, alive));
    store_groups(STATUS_WORD(pool, removal_groups),
                 wide_select(mask_splat(pool->ordered), count, marked_before(pool, left)));
    end_if();
}

// The slot that has `rank` others before it which are `marked`, or which are not.
static wide_bits find_ranked(const fleck_pool_layout *pool, wide_bits rank, bool marked)
{
    bisection search;
    const wide_bits tried = begin_bisection(&search, status_load(pool, count_before));
    const wide_bits before = marked_before(pool, tried);
    return end_bisection(&search, bits_less(rank, marked ? before : bits_sub(tried, before)));
}

static void move_columns(const fleck_pool_layout *pool, wide_bits from, wide_bits to)
{
    uint32_t counter;
    wide_scope columns = {0};
    const wide_bits column =
        scope_count(&columns, &counter, bits_splat(0), bits_splat(pool->columns * pool->stride),
                    bits_splat(pool->stride));
    buffer_store(FLECK_POOL_BUFFER, bits_add(to, column),
                 buffer_load(FLECK_POOL_BUFFER, bits_add(from, column)));
    scope_end(&columns);
}

void fleck_record_removal(fleck_tape *tape, const fleck_pool_layout *pool)
{
    const wide_bits thread = begin_recording(tape, NULL);
    if (pool->ordered) {
        begin_if(bits_less(thread, status_load(pool, count_before)));
        begin_if(mask_not(has_bit(FLECK_POOL_BUFFER, pool->marks, thread)));
        move_columns(pool, bits_plus(thread, pool->state),
                     bits_plus(bits_sub(thread, marked_before(pool, thread)), pool->spare));
        end_if();
        end_if();
        return;
    }

    // There are as many holes below the new count as particles past it. The nth fills the nth.
    const wide_bits count = status_load(pool, count), holes = marked_before(pool, count);
    begin_if(bits_less(thread, holes));
    const wide_bits from = find_ranked(pool, bits_add(bits_sub(count, holes), thread), false);
    move_columns(pool, bits_plus(from, pool->state),
                 bits_plus(find_ranked(pool, thread, true), pool->state));
    end_if();
}
