// Births of a sub-emitter. Each thread finds its parent in the running sum of the children that
// the parents have counted, and works the event out again from the parent's columns.
typedef struct {
    recorded_event event;
    wide_bits key, number;  // of the event
    wide_bits index, count; // of the children of that event
    wide_mask unborn;
} child_origin;

// How many events along a life came after the one that has children and is followed by `fruitful`
// more that have. `last` is the number of the latest.
static wide_bits count_later_events(const fleck_spawn *spawn, const fleck_particle_block *parent,
                                    wide_bits last, wide_bits fruitful)
{
    if (scalar_is(&spawn->probability, 1))
        return fruitful;

    const wide chance = chance_of_children(spawn, parent);
    const wide_bits most = wide_to_bits(events_gained(spawn, parent));
    uint32_t later = 0, passed = 0;
    wide_scope back = {0};
    scope_carry(&back, &later);
    scope_carry(&back, &passed);
    scope_loop(&back);
    const wide_bits tried = bits_load(&later),
                    found = bits_count_if(
                        bits_load(&passed),
                        event_has_children(spawn, parent, bits_sub(last, tried), chance));
    scope_while(&back, mask_and(mask_not(bits_less(fruitful, found)), bits_less(tried, most)));
    bits_store(&later, bits_plus(tried, 1));
    bits_store(&passed, found);
    scope_end(&back);
    return bits_load(&later);
}

// `index` is among the `all` that the parent has in this step.
static child_origin find_origin(const fleck_spawn *spawn, const fleck_particle_block *parent,
                                wide_bits index, wide_bits all)
{
    child_origin origin = {
        .number = bits_splat(0), .index = index, .count = all, .unborn = bits_splat(0)};
    if (spawn->on >= FLECK_ON_COLLISION)
        origin.number =
            bits_sub(bits_load(block_extra(parent, spawn->counter_column)), bits_splat(1));
    if (spawn->on != FLECK_ON_LIFE) {
        origin.event = event_on(parent, spawn->on);
        origin.key = event_key(spawn, parent, origin.number);
        return origin;
    }

    origin.count = wide_to_bits(wide_max(children_of_event(spawn, parent), wide_one()));
    const wide_bits event = bits_div(index, origin.count),
                    later = count_later_events(
                        spawn, parent, origin.number,
                        bits_sub(bits_div(bits_sub(all, bits_splat(1)), origin.count), event));
    origin.index = bits_sub(index, bits_mul(event, origin.count));
    origin.number = bits_sub(origin.number, later);
    origin.key = event_key(spawn, parent, origin.number);

    const wide since =
        wide_add(wide_load(block_extra(parent, spawn->counter_column + 1)), wide_from_bits(later));
    const wide fraction =
        wide_clamp(wide_sub(wide_one(), wide_ratio(since, events_gained(spawn, parent))), 0, 1);
    origin.event = event_at(parent, &fraction);
    origin.unborn = mask_not(wide_less(wide3_length(origin.event.position), wide_splat(FLECK_FAR)));
    return origin;
}

static wide3 inverse_vector(const birth_basis *basis, wide3 vector)
{
    const wide3 x = wide3_cross(basis->y, basis->z), y = wide3_cross(basis->z, basis->x),
                z = wide3_cross(basis->x, basis->y);
    const wide determinant = wide3_dot(basis->x, x);
    const wide factor = wide_where(wide_greater(wide_abs(determinant), wide_splat(1e-30F)),
                                   wide_div(wide_one(), determinant));
    return wide3_scale((wide3){wide3_dot(x, vector), wide3_dot(y, vector), wide3_dot(z, vector)},
                       factor);
}

static recorded_event event_in_instance(recorded_event event, const fleck_uniforms *uniforms)
{
    const birth_basis basis = recorded_basis(uniforms, event.left);
    return (recorded_event){
        event.left, inverse_vector(&basis, wide3_sub(event.position, basis.origin)),
        inverse_vector(&basis, event.velocity), inverse_vector(&basis, event.normal)};
}

static wide partly(const fleck_lanes *value, double fraction)
{
    return wide_add(wide_one(),
                    wide_scale(wide_sub(lanes_at(value, 0), wide_one()), (float)fraction));
}

static void inherit_look(fleck_inherited *inherited, const fleck_spawn *spawn,
                         fleck_particle_block *parent)
{
    fleck_block_look look;
    parent->look = &look;
    for (int channel = 0; channel < 4; channel++)
        lanes_fill(&look.color[channel], 1);
    lanes_fill(&look.size[0], 1);
    if (spawn->inherit.color != 0)
        find_color(parent);
    if (spawn->inherit.size != 0)
        find_size(parent);
    parent->look = NULL;

    for (int channel = 0; channel < 4; channel++)
        wide_store(inherited->color[channel], partly(&look.color[channel], spawn->inherit.color));
    wide_store(inherited->size, partly(&look.size[0], spawn->inherit.size));
}

// Returns the child's seconds from the event to the step's end.
static wide inherit_motion(fleck_inherited *inherited, const fleck_spawn *spawn,
                           const fleck_particle_block *parent, const fleck_subject *child,
                           recorded_event event)
{
    const fleck_emitter *from = parent->emitter, *to = child->state->emitter;
    const double faster = to->speed / from->speed; // the child's seconds in one of the parent's
    wide3 seen = event.velocity;
    if (spawn->on != FLECK_ON_COLLISION && store_has(parent->store, FLECK_MOTION))
        seen = load_three(block_column(parent, FLECK_MOTION));
    event.velocity =
        wide3_along(wide3_scale(event.velocity, wide_splat(spawn->inherit.velocity / faster)), seen,
                    wide_splat(spawn->inherit.motion / faster));

    const bool one_space =
        from->local == to->local && (!to->local || from->placement == to->placement);
    if (from->local && !one_space)
        event = event_in_world(event, parent->uniforms);
    event.left = wide_scale(event.left, (float)faster);
    if (to->local && !one_space)
        event = event_in_instance(event, child->uniforms);
    wide3_store(inherited->position, 0, event.position);
    wide3_store(inherited->velocity, 0, event.velocity);
    wide3_store(inherited->normal, 0, wide3_unit(event.normal, wide3_of(0, 1, 0)));
    inherited->has_normal = spawn->on == FLECK_ON_COLLISION;
    inherited->link = 0;
    return wide_max(event.left, wide_zero());
}

static void time_child(fleck_births *births, const fleck_spawn *spawn, const fleck_subject *child,
                       const child_origin *origin, wide left)
{
    const fleck_emitter *emitter = child->state->emitter;
    const fleck_spacing *spacing = emitter->shape.spacing;

    wide_store(births->left, left);

    // One child of each event along a life is a steady flow, and any other number a burst.
    const wide_mask alone = bits_less(origin->count, bits_splat(2)),
                    flows = mask_and(alone, mask_splat(spawn->on == FLECK_ON_LIFE));
    wide_store(births->thinnable, wide_where(mask_or(alone, bits_any(origin->index)), wide_one()));
    const wide_bits slot = wide_select(flows, bits_plus(origin->number, 1), origin->index),
                    slots = spacing && spacing->slots
                                ? bits_splat(spacing->slots)
                                : wide_select(flows, bits_splat(16), origin->count);

    // Whole loops are taken off here, in doubles, but for one that `left` may go back through.
    const double clock =
                     child->uniforms->time - child->state->origin * emitter->speed - emitter->delay,
                 loops = clock / emitter->duration, sweep = spacing ? spacing->sweep : 0;
    const double passed =
        emitter->loop ? FLECK_MAX(floor((clock - child->uniforms->step) / emitter->duration), 0)
                      : 0;
    const wide own_loops = wide_sub(wide_splat(loops - passed),
                                    wide_scale(left, (float)(1 / emitter->duration))),
               sweeps = wide_sub(wide_splat(clock * sweep - 2 * floor(clock * sweep / 2)),
                                 wide_scale(left, (float)sweep));
    place_birth(births, emitter, wide_max(own_loops, wide_zero()), sweeps, slot, slots);
}

// The last rank that closes up to no more than `position`.
static wide_bits rank_at(const fleck_pool_layout *pool, wide_bits position)
{
    bisection search;
    const wide_bits tried = begin_bisection(&search, bits_plus(status_load(pool, count), 1));
    return end_bisection(&search, bits_less(position, closed_up(FLECK_WORK_BUFFER, pool, tried)));
}

// The births that the parent's other modules put into the same emitter before those of `rank`. The
// CPU takes a block of parents at a time, and runs each module over it.
static wide_bits siblings_before(const fleck_subject *parent, const fleck_emitter *child,
                                 const fleck_spawn *spawn, wide_bits rank)
{
    const fleck_pool_layout *pool = parent->pool;
    const wide_bits settled = status_load(pool, settled),
                    first = wide_select(bits_less(rank, settled), bits_splat(0), settled),
                    within = bits_sub(closed_up(FLECK_WORK_BUFFER, pool, rank), first),
                    block = bits_add(first, bits_sub(within, bits_modulo(within, FLECK_BLOCK)));
    wide_bits edge = rank_at(pool, bits_plus(block, FLECK_BLOCK)), before = bits_splat(0);
    FOR_SPAWNS_INTO(other, counts, parent, child) {
        if (other == spawn)
            edge = rank_at(pool, block);
        else
            before = bits_add(before, buffer_load(FLECK_WORK_BUFFER, bits_plus(edge, counts)));
    }
    return before;
}

void fleck_record_children(fleck_tape *tape, const fleck_subject *subject,
                           const fleck_subject *parent, const fleck_spawn *spawn, uint32_t counts)
{
    const fleck_emitter *emitter = subject->state->emitter;
    const wide_bits birth = begin_recording(tape, subject);
    const wide_bits parents = status_load(parent->pool, count);
    begin_if(bits_less(birth, buffer_load(FLECK_WORK_BUFFER, bits_plus(parents, counts))));

    bisection search;
    const wide_bits tried = begin_bisection(&search, parents);
    const wide_bits rank = end_bisection(
        &search, bits_less(birth, buffer_load(FLECK_WORK_BUFFER, bits_plus(tried, counts))));
    const wide_bits first = buffer_load(FLECK_WORK_BUFFER, bits_plus(rank, counts)),
                    end = buffer_load(FLECK_WORK_BUFFER, bits_plus(rank, counts + 1)),
                    slot = buffer_load(FLECK_WORK_BUFFER, bits_plus(rank, parent->pool->parents));
    const wide_bits index = has_siblings(parent, emitter)
                                ? bits_add(birth, siblings_before(parent, emitter, spawn, rank))
                                : birth;
    begin_if(bits_less(index, status_load(subject->pool, batch_count)));

    recorded_particle particle;
    fleck_particle_block block = open_particle(&particle, parent, FLECK_WORK_BUFFER, slot);
    float age, x, step, newborn_step;
    find_ages(&block, parent->uniforms->now, &age, &x);
    block.newborn = true;
    find_steps(&block, &newborn_step);
    block.newborn = false;
    find_steps(&block, &step);
    wide_store(&step, wide_select(bits_less(slot, status_load(parent->pool, settled)),
                                  wide_load(&step), wide_load(&newborn_step)));

    const child_origin origin =
        find_origin(spawn, &block, bits_sub(birth, first), bits_sub(end, first));
    fleck_inherited inherited;
    bits_store(inherited.key, child_key(origin.key, origin.index));
    const wide left = inherit_motion(&inherited, spawn, &block, subject, origin.event);
    inherit_look(&inherited, spawn, &block);

    fleck_births births;
    births.inherited = &inherited;
    births.by_hand = NULL;
    births.kept = emitter->plan.thins_inherited ? kept_fraction(subject->uniforms, emitter) : 1;
    time_child(&births, spawn, subject, &origin, left);
    write_birth(subject, &births, index, origin.unborn);
    end_if();
    end_if();
}
