// Births. The host sends rows that each stand for any number of them, one thread finds them room,
// and then a thread for each runs the spawn kernel.
void fleck_record_admission(fleck_tape *tape, const fleck_subject *subject,
                            const fleck_admission *asked)
{
    const fleck_pool_layout *pool = subject->pool;
    const int capacity = subject->state->emitter->capacity;
    begin_if(is_first_thread(begin_recording(tape, subject)));
    wide_bits wanted = bits_splat(asked->count);
    if (asked->parent) {
        const wide_bits ranks = wanted;
        wanted = bits_splat(0);
        FOR_SPAWNS_INTO(spawn, counts, asked->parent, subject->state->emitter)
            wanted =
                bits_min(bits_add(wanted, buffer_load(FLECK_WORK_BUFFER, bits_plus(ranks, counts))),
                         bits_splat(1U << 30));
    }

    const wide_bits count = status_load(pool, count), alive = status_load(pool, alive),
                    number = bits_plus(status_load(pool, births), asked->skipped);
    const wide_bits allowed = bits_min(
                        wanted,
                        bits_sub(bits_splat(capacity ? capacity : FLECK_MAX_PARTICLES), alive)),
                    taken = bits_min(allowed, bits_sub(bits_splat(pool->slots), count));
    status_add(pool, dropped, bits_sub(wanted, taken));
    status_add(pool, shed, bits_sub(allowed, taken));

    // A period's keys start again whatever was dropped before it, which the host does not know.
    begin_if(mask_splat(asked->turned));
    status_store(pool, key_shift, bits_sub(bits_splat(asked->number), number));
    end_if();

    status_store(pool, batch_first, count);
    status_store(pool, batch_count, taken);
    status_store(pool, batch_number, number);
    status_store(pool, count, bits_add(count, taken));
    status_store(pool, alive, bits_add(alive, taken));
    status_store(pool, births, bits_add(number, taken));
    store_groups(STATUS_WORD(pool, batch_groups), taken);
    store_groups(STATUS_WORD(pool, newborn_groups),
                 bits_sub(bits_add(count, taken), status_load(pool, settled)));
    end_if();
}

// Sets the birth's `x` and `order` as fleck_births_add does, from the durations and the sweeps that
// have passed, and from its place in an even spacing.
static void place_birth(fleck_births *births, const fleck_emitter *emitter, wide loops, wide sweeps,
                        wide_bits slot, wide_bits slots)
{
    const fleck_spacing *spacing = emitter->shape.spacing;
    wide x = wide_zero(), order = wide_zero();
    if (emitter->plan.births_go_by_clock) {
        x = emitter->loop ? wide_sub(loops, wide_floor(wide_add(loops, wide_splat(1e-6F)))) : loops;
        x = wide_clamp(x, 0, 1);
    }

    if (spacing && spacing->mode == FLECK_SPACING_EVEN) {
        const wide gaps = wide_sub(wide_from_bits(slots), wide_splat(spacing->both_ends));
        const wide_bits index = bits_sub(slot, bits_mul(bits_div(slot, slots), slots));
        order = wide_select(wide_greater(gaps, wide_zero()), wide_div(wide_from_bits(index), gaps),
                            wide_splat(0.5F));
    } else if (spacing && spacing->mode == FLECK_SPACING_SWEEP) {
        order = wide_sub(sweeps, wide_floor(sweeps));
    } else if (spacing && spacing->mode == FLECK_SPACING_PING_PONG) {
        order = wide_abs(wide_sub(sweeps, wide_scale(wide_round(wide_scale(sweeps, 0.5F)), 2)));
    }
    wide_store(births->x, x);
    wide_store(births->order, order);
}

// Runs the spawn kernel for the batch's birth `index`, unless it is `unborn`.
static void write_birth(const fleck_subject *subject, fleck_births *births, wide_bits index,
                        wide_mask unborn)
{
    const fleck_pool_layout *pool = subject->pool;
    recorded_particle particle;
    const fleck_particle_block block = open_particle(
        &particle, subject, FLECK_POOL_BUFFER, bits_add(status_load(pool, batch_first), index));
    uint32_t number;
    bits_store(&number, bits_add(status_load(pool, batch_number), index));
    particle.state.births = number;
    bits_store(&particle.state.key_offset,
               bits_plus(status_load(pool, key_shift), subject->state->key_offset));
    particle.state.live.count = 0;
    births->uniforms = subject->whole;
    births->state = &particle.state;
    spawn_kernel(births, 0, 1);

    store_particle(&particle, block.store->width);
    if (pool->lingers)
        buffer_store(FLECK_POOL_BUFFER, flag_address(&particle), bits_splat(0));
    if (pool->is_parent)
        buffer_store(FLECK_POOL_BUFFER, rank_address(pool, particle.slot), particle.slot);

    const wide_mask thinned = mask_and(is_thinned_out(&block, births, 0, 0), mask_not(unborn));
    begin_if(mask_or(mask_or(thinned, unborn), is_expired(&block, 0)));
    set_bit(FLECK_POOL_BUFFER, pool->marks, particle.slot);
    if (pool->is_parent)
        set_bit(FLECK_POOL_BUFFER, pool->ended, bits_plus(particle.slot, pool->stride));
    status_add(pool, alive, bits_splat(0xFFFFFFFFU));
    status_add(pool, thinned, thinned);
    end_if();
}

static void load_birth_row(fleck_birth_row *row, wide_bits birth, uint32_t row_count)
{
    const wide_bits words = bits_splat(FLECK_WORDS(*row));
    bisection search;
    const wide_bits tried = begin_bisection(&search, bits_splat(row_count));
    const wide_bits found = end_bisection(
        &search, bits_less(birth, buffer_load(FLECK_ROW_BUFFER, bits_mul(tried, words))));
    for (uint32_t i = 0; i < FLECK_WORDS(*row); i++)
        wide_store(
            (uint32_t *)row + i,
            buffer_load(FLECK_ROW_BUFFER, bits_add(bits_mul(found, words), record_word(i, true))));
}

// Takes `term` from `*sum`, and returns what rounding has lost.
static wide subtract_exactly(wide *sum, wide term)
{
    const wide before = *sum, after = wide_sub(before, term), taken = wide_sub(before, after);
    *sum = after;
    return wide_add(wide_sub(before, wide_add(after, taken)), wide_sub(taken, term));
}

// The seconds from the row's kth birth to the step's end. The CPU works in doubles, and a rounding
// of this decides on which side of a step a life ends. So the interval's first part has 12 bits,
// and k is cut in two such parts: their products are exact.
static wide seconds_left(const fleck_birth_row *row, wide_bits k)
{
    const wide interval = wide_load(&row->interval[0]), rest = wide_load(&row->interval[1]),
               whole = wide_from_bits(k);
    wide left = wide_load(&row->left[0]),
         error = wide_sub(wide_load(&row->left[1]), wide_mul(whole, rest));
    error = wide_add(
        error, subtract_exactly(
                   &left, wide_mul(wide_from_bits(bits_and(k, bits_splat(~0xFFFU))), interval)));
    error = wide_add(
        error, subtract_exactly(
                   &left, wide_mul(wide_from_bits(bits_and(k, bits_splat(0xFFFU))), interval)));

    const wide_bits sample_key =
        bits_xor(bits_add(bits_load(&row->index), k), bits_load(&row->salt));
    const wide early = wide_mul(wide_load(&row->jitter), wide_random(sample_key, 0)),
               lacking = wide_sub(whole, early);
    // 2 / (1 + r) − 1 is −b / (1 + r)², where r is √(1 + b). That form is 0 at a steady rate.
    const wide bend = wide_max(wide_mul(wide_load(&row->curvature), lacking), wide_splat(-1)),
               root = wide_add(wide_one(), wide_sqrt(wide_add(wide_one(), bend)));
    const wide sooner = wide_add(early, wide_div(wide_mul(lacking, bend), wide_mul(root, root)));
    return wide_max(wide_add(left, wide_mul_add(sooner, wide_add(interval, rest), error)),
                    wide_zero());
}

static wide_bits child_key(wide_bits event, wide_bits child)
{
    return bits_mix(bits_add(event, bits_mul(bits_plus(child, 1), bits_splat(0x9E3779B9U))));
}

static void take_start_values(fleck_inherited *inherited, fleck_given *given,
                              const fleck_birth_row *row, wide_bits k)
{
    const wide_bits key = bits_load(&row->key);
    bits_store(inherited->key, wide_select(bits_any(bits_load(&row->single)), key,
                                           child_key(key, bits_add(bits_load(&row->index), k))));
    for (int axis = 0; axis < 3; axis++) {
        inherited->position[axis][0] = given->position[axis][0] = row->position[axis];
        inherited->velocity[axis][0] = given->velocity[axis][0] = row->velocity[axis];
        inherited->normal[axis][0] = row->normal[axis];
    }
    for (int channel = 0; channel < 4; channel++)
        inherited->color[channel][0] = given->color[channel][0] = row->color[channel];
    inherited->size[0] = given->width[0] = row->size;
    given->lifetime[0] = row->lifetime;
}

void fleck_record_births(fleck_tape *tape, const fleck_subject *subject,
                         const fleck_birth_kind *kind, const fleck_birth_row *rows,
                         uint32_t row_count)
{
    const fleck_emitter *emitter = subject->state->emitter;
    const wide_bits birth = begin_recording(tape, subject);
    fleck_tape_add_rows(tape, rows, (size_t)row_count * FLECK_WORDS(*rows));
    begin_if(bits_less(birth, status_load(subject->pool, batch_count)));
    fleck_birth_row row;
    load_birth_row(&row, birth, row_count);
    const wide_bits k = bits_sub(birth, bits_load(&row.start));

    fleck_inherited inherited;
    fleck_given given;
    inherited.has_normal = kind->has_normal;
    inherited.link = 0;
    given.flags = kind->given;
    take_start_values(&inherited, &given, &row, k);

    fleck_births births;
    births.inherited = kind->inherited ? &inherited : NULL;
    births.by_hand = kind->given ? &given : NULL;
    births.kept = kind->kept;
    births.thinnable[0] = row.thinnable;
    const wide left = seconds_left(&row, k), later = wide_sub(wide_load(&row.left[0]), left);
    wide_store(births.left, left);

    const wide x = wide_load(&row.x), order = wide_load(&row.order);
    const double sweep = emitter->shape.spacing ? emitter->shape.spacing->sweep : 0;
    place_birth(&births, emitter, wide_add(x, wide_scale(later, (float)(1 / emitter->duration))),
                wide_add(order, wide_scale(later, (float)sweep)), bits_add(bits_load(&row.slot), k),
                bits_load(&row.slots));
    const wide_mask single = bits_any(bits_load(&row.single));
    wide_store(births.x, wide_select(single, x, wide_load(births.x)));
    wide_store(births.order, wide_select(single, order, wide_load(births.order)));

    write_birth(subject, &births, birth, bits_splat(0));
    end_if();
}
