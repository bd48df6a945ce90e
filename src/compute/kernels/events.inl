// The moments of a particle's step. core/kernels/step/events.inl finds the same one by one, as few
// particles have any; here each thread looks at its own.
typedef struct {
    wide left;
    wide3 position, velocity, normal;
} recorded_event;

// `fraction` may be NULL, for the step's end.
static recorded_event event_at(const fleck_particle_block *block, const wide *fraction)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    const bool stops =
        (plan->needs & FLECK_NEEDS_DEATH_POSITION) || block->uniforms->environment->fixed_step > 0;
    const wide step = wide_load(block->step);
    recorded_event found = {wide_zero(), wide3_load(block->position, 0),
                            wide3_load(block->velocity, 0), wide3_of(0, 0, 0)};
    if (stops)
        found.left =
            wide_max(wide_sub(wide_load(block->age), wide_load(block->lifetime)), wide_zero());

    if (fraction) {
        const wide rest = wide_sub(wide_one(), *fraction);
        const wide3 start = load_three(block_scratch(block, plan->path_column)),
                    start_velocity = load_three(block_scratch(block, plan->path_column + 3));
        found.left = wide_mul_add(rest, step, found.left);
        found.position = wide3_along(wide3_mix(start, found.position, *fraction),
                                     wide3_sub(start_velocity, found.velocity),
                                     wide_scale(wide_mul(wide_mul(*fraction, rest), step), 0.5F));
        found.velocity = wide3_mix(start_velocity, found.velocity, *fraction);
    }
    found.left = wide_min(found.left, wide_splat(block->uniforms->step));
    return found;
}

static const float *contact_cell(const fleck_particle_block *block, int column)
{
    return block_scratch(block, block->emitter->plan.contact_column + column);
}

// `on` is not FLECK_ON_LIFE.
static recorded_event event_on(const fleck_particle_block *block, int on)
{
    const wide start = wide_zero();
    if (on != FLECK_ON_COLLISION)
        return event_at(block, on == FLECK_ON_BIRTH ? &start : NULL);
    return (recorded_event){wide_load(contact_cell(block, FLECK_CONTACT_LEFT)),
                            load_three(contact_cell(block, FLECK_CONTACT_POSITION)),
                            load_three(contact_cell(block, FLECK_CONTACT_REBOUND)),
                            load_three(contact_cell(block, FLECK_CONTACT_NORMAL))};
}

static wide_mask event_happens(const fleck_particle_block *block, int on,
                               const recorded_event *event, wide_mask dead)
{
    wide_mask happens = dead;
    if (on == FLECK_ON_BIRTH)
        happens = mask_splat(block->newborn);
    else if (on == FLECK_ON_COLLISION)
        happens = wide_at_most(wide_zero(), event->left);

    const wide far_off = wide_splat(FLECK_FAR);
    return mask_and(happens, mask_and(wide_less(wide3_length(event->position), far_off),
                                      wide_less(wide3_length(event->velocity), far_off)));
}

static wide3 basis_vector(const birth_basis *basis, wide3 vector)
{
    return wide3_combine(basis->x, basis->y, basis->z, vector);
}

static recorded_event event_in_world(recorded_event event, const fleck_uniforms *uniforms)
{
    const birth_basis basis = recorded_basis(uniforms, event.left);
    return (recorded_event){
        event.left, wide3_add(basis_vector(&basis, event.position), basis.origin),
        basis_vector(&basis, event.velocity), basis_vector(&basis, event.normal)};
}

static void record_event(const fleck_particle_block *block, int on, fleck_event_kind kind,
                         wide_mask dead)
{
    const fleck_step_inputs *inputs = recording.step;
    recorded_event event = event_on(block, on);
    begin_if(mask_and(event_happens(block, on, &event, dead), mask_splat(inputs->event_room)));
    const wide_bits index = buffer_atomic(ADD, FLECK_EVENT_BUFFER, bits_splat(0), bits_splat(1));
    begin_if(bits_less(index, bits_splat(inputs->event_room)));

    wide_bits surface = bits_splat(0);
    if (on == FLECK_ON_COLLISION) {
        event.velocity = load_three(contact_cell(block, FLECK_CONTACT_VELOCITY));
        surface = bits_load(contact_cell(block, FLECK_CONTACT_SURFACE));
    }
    if (block->emitter->local)
        event = event_in_world(event, block->uniforms);
    const wide3 normal = wide3_direction(event.normal);

    const uint64_t user = block->uniforms->user;
    const wide words[FLECK_WORDS(fleck_event_row)] = {bits_splat(inputs->substep),
                                                      bits_splat(kind),
                                                      bits_splat(inputs->instance.index),
                                                      bits_splat(inputs->instance.generation),
                                                      bits_splat(block->emitter->index),
                                                      bits_splat(user),
                                                      bits_splat(user >> 32),
                                                      recorded_id(block),
                                                      surface,
                                                      event.position.x,
                                                      event.position.y,
                                                      event.position.z,
                                                      event.velocity.x,
                                                      event.velocity.y,
                                                      event.velocity.z,
                                                      normal.x,
                                                      normal.y,
                                                      normal.z};
    const wide_bits row = bits_mul(index, bits_splat(FLECK_WORDS(fleck_event_row)));
    for (uint32_t i = 0; i < FLECK_WORDS(fleck_event_row); i++)
        buffer_store(FLECK_EVENT_BUFFER, bits_plus(row, 1 + i), words[i]);
    end_if();
    end_if();
}

// A whole number of children up to this is exact in every step of the sums below.
#define MAX_CHILDREN 4e6F

static wide children_of_event(const fleck_spawn *spawn, const fleck_particle_block *block)
{
    fleck_lanes count;
    evaluate(&count, &spawn->count, block);
    return wide_floor(wide_clamp(wide_add(lanes_at(&count, 0), wide_splat(0.5F)), 0, MAX_CHILDREN));
}

// The key of the particle's event with this number, as fleck_mix2 gives it.
static wide_bits event_key(const fleck_spawn *spawn, const fleck_particle_block *block,
                           wide_bits number)
{
    const wide_bits own = bits_xor(bits_load(block->key), bits_splat(spawn->salt));
    return bits_mix(bits_xor(bits_mix(bits_plus(own, 0x9E3779B9U)), number));
}

static wide chance_of_children(const fleck_spawn *spawn, const fleck_particle_block *block)
{
    fleck_lanes probability;
    evaluate(&probability, &spawn->probability, block);
    return lanes_at(&probability, 0);
}

static wide_mask event_has_children(const fleck_spawn *spawn, const fleck_particle_block *block,
                                    wide_bits number, wide chance)
{
    return wide_less(wide_random(event_key(spawn, block, number), spawn->salt), chance);
}

// Of so many `events` from number `first` on.
static wide events_with_children(const fleck_spawn *spawn, const fleck_particle_block *block,
                                 wide_bits first, wide events)
{
    if (scalar_is(&spawn->probability, 1))
        return events;

    const wide chance = chance_of_children(spawn, block);
    uint32_t counter, found = 0;
    wide_scope each = {0};
    scope_carry(&each, &found);
    const wide_bits event =
        scope_count(&each, &counter, bits_splat(0), wide_to_bits(events), bits_splat(1));
    bits_store(&found,
               bits_count_if(bits_load(&found),
                             event_has_children(spawn, block, bits_add(first, event), chance)));
    scope_end(&each);
    return wide_from_bits(bits_load(&found));
}

// The events that a life has come to in this step, with their fraction.
static wide events_gained(const fleck_spawn *spawn, const fleck_particle_block *block)
{
    float middle_x;
    fleck_lanes rate;
    find_middle_xs(block, &middle_x);
    evaluate_over(&rate, &spawn->rate, block, &middle_x);
    return wide_min(wide_mul(lanes_at(&rate, 0), wide_load(block->step)), wide_splat(1e6F));
}

// Moves the module's counters on, and returns how many children the particle has in this step.
static wide count_children(const fleck_spawn *spawn, const fleck_particle_block *block,
                           wide_mask dead, wide_mask wanted)
{
    float *counter =
        spawn->on >= FLECK_ON_COLLISION ? block_extra(block, spawn->counter_column) : NULL;
    const wide_bits number = counter ? bits_load(counter) : bits_splat(0);
    if (spawn->on == FLECK_ON_LIFE) {
        float *carry = block_extra(block, spawn->counter_column + 1);
        const wide total = wide_clamp(
            wide_add(wide_load(carry), wide_where(wanted, events_gained(spawn, block))), 0, 2e6F);
        const wide events = wide_floor(total);
        wide_store(carry, wide_sub(total, events));
        bits_store(counter, bits_add(number, wide_to_bits(events)));
        return wide_min(wide_mul(events_with_children(spawn, block, number, events),
                                 children_of_event(spawn, block)),
                        wide_splat(MAX_CHILDREN));
    }

    const recorded_event event = event_on(block, spawn->on);
    const wide_mask happens = mask_and(event_happens(block, spawn->on, &event, dead), wanted);
    if (counter)
        bits_store(counter, bits_count_if(number, happens));
    return wide_where(mask_and(happens, event_has_children(spawn, block, number,
                                                           chance_of_children(spawn, block))),
                      children_of_event(spawn, block));
}

// `counts` says whether this is a step in which things happen.
static void record_events(const recorded_particle *particle, fleck_particle_block *block,
                          wide_mask dead, wide_mask counts)
{
    const fleck_emitter *emitter = block->emitter;
    float age, x, step;
    find_ages(block, block->uniforms->now, &age, &x);
    find_steps(block, &step);
    if (emitter->events.birth && block->newborn)
        record_event(block, FLECK_ON_BIRTH, FLECK_EVENT_BIRTH, dead);
    if (emitter->events.collision)
        record_event(block, FLECK_ON_COLLISION, FLECK_EVENT_COLLISION, dead);
    if (emitter->events.death)
        record_event(block, FLECK_ON_DEATH, FLECK_EVENT_DEATH, dead);

    uint32_t column = particle->pool->children;
    for (const fleck_spawn *spawn = emitter->plan.spawns; spawn; spawn = spawn->next) {
        const fleck_emitter *child = effect_emitter(recording.subject->effect, spawn->emitter);
        const bool wanted = child->enabled && block->uniforms->quality >= (float)child->min_quality;
        const wide count = count_children(spawn, block, dead, mask_and(counts, mask_splat(wanted)));
        begin_if(wide_greater(count, wide_zero()));
        const wide_bits rank = load_rank(particle);
        buffer_store(FLECK_POOL_BUFFER, bits_plus(rank, column), wide_to_bits(count));
        buffer_store(FLECK_POOL_BUFFER, bits_plus(rank, particle->pool->parents), particle->slot);
        end_if();
        column += particle->pool->stride;
    }
    block->age = block->x = block->step = NULL;
}
