// After a pass: finds when particles were born, struck something or died, and
// hands them to the game as events and to `spawn` modules.

// In the space of the particle's simulation.
typedef struct {
    float left; // the seconds to the step's end
    fleck_vec3 position, velocity, normal;
} particle_event;

static fleck_vec3 scratch_vector(const fleck_particle_block *block, int column, int i)
{
    return fleck_xyz(block_scratch(block, column)[i], block_scratch(block, column + 1)[i],
                     block_scratch(block, column + 2)[i]);
}

// The event `fraction` of the way through the particle's step. All but 1 need FLECK_NEEDS_PATHS.
static particle_event event_along(const fleck_particle_block *block, int i, float fraction)
{
    float dead_for = block->emitter->plan.needs & FLECK_NEEDS_DEATH_POSITION ||
                             block->uniforms->environment->fixed_step > 0
                         ? block->age[i] - block->lifetime[i]
                         : 0;
    float left = FLECK_MAX(dead_for, 0) + (1 - fraction) * block->step[i];
    particle_event found = {FLECK_MIN(left, block->uniforms->step),
                            {block->position[0][i], block->position[1][i], block->position[2][i]},
                            {block->velocity[0][i], block->velocity[1][i], block->velocity[2][i]},
                            {0, 0, 0}};
    if (fraction < 1) {
        FLECK_ASSERT(block->emitter->plan.needs & FLECK_NEEDS_PATHS);
        int path = block->emitter->plan.path_column;
        fleck_vec3 start_velocity = scratch_vector(block, path + 3, i);
        // The chord, bent as an even acceleration would bend it.
        fleck_vec3 bend = vec3_scale(vec3_sub(start_velocity, found.velocity),
                                     fraction * (1 - fraction) * block->step[i] / 2);
        found.position =
            vec3_add(vec3_mix(scratch_vector(block, path, i), found.position, fraction), bend);
        found.velocity = vec3_mix(start_velocity, found.velocity, fraction);
    }
    return found;
}

// False if the particle had no such moment in this step. `on` is not FLECK_ON_LIFE.
static bool find_event(const fleck_particle_block *block, int i, int on, particle_event *found)
{
    int contact = block->emitter->plan.contact_column;
    if (on == FLECK_ON_BIRTH && block->newborn) {
        *found = event_along(block, i, 0);
    } else if (on == FLECK_ON_DEATH && (block->events->dead[i >> 6] >> (i & 63) & 1)) {
        *found = event_along(block, i, 1);
    } else if (on == FLECK_ON_COLLISION &&
               block_scratch(block, contact + FLECK_CONTACT_LEFT)[i] >= 0) {
        *found = (particle_event){block_scratch(block, contact + FLECK_CONTACT_LEFT)[i],
                                  scratch_vector(block, contact + FLECK_CONTACT_POSITION, i),
                                  scratch_vector(block, contact + FLECK_CONTACT_REBOUND, i),
                                  scratch_vector(block, contact + FLECK_CONTACT_NORMAL, i)};
    } else {
        return false;
    }
    // One that died by flying out of all bounds has no position to give.
    return vec3_length(found->position) < FLECK_FAR && vec3_length(found->velocity) < FLECK_FAR;
}

// A bit for each particle of the block that may have had such an event.
static bool find_candidates(const fleck_particle_block *block, int on,
                            uint64_t bits[FLECK_BLOCK / 64])
{
    memset(bits, 0, FLECK_BLOCK / 8);
    const float *left =
        on == FLECK_ON_COLLISION
            ? block_scratch(block, block->emitter->plan.contact_column + FLECK_CONTACT_LEFT)
            : NULL;
    for (int first = 0; first < block->count; first += 64) {
        const int size = FLECK_MIN(block->count - first, 64);
        uint64_t word = 0;
        if (on == FLECK_ON_DEATH)
            word = block->events->dead[first / 64];
        else if (left)
            FOR_LANES(i, size)
                word |= (uint64_t)mask_bits(wide_at_most(wide_zero(), wide_load(left + first + i)))
                        << i;
        else if (block->newborn)
            word = UINT64_MAX;
        bits[first / 64] = word & UINT64_MAX >> (64 - size);
    }
    return bits[0] | bits[1] | bits[2] | bits[3];
}

static void raise_events(const fleck_particle_block *block, int on, fleck_event_kind kind)
{
    fleck_event_queue *queue = block->events->queue;
    const int contact = block->emitter->plan.contact_column;
    uint64_t candidates[FLECK_BLOCK / 64];
    find_candidates(block, on, candidates);
    for (int i = next_candidate(candidates); i >= 0; i = next_candidate(candidates)) {
        particle_event found;
        if (!find_event(block, i, on, &found))
            continue;
        if (queue->count == queue->capacity) {
            queue->dropped++;
            continue;
        }
        const fleck_affine matrix = block->emitter->local
                                        ? fleck_matrix_before(block->uniforms, found.left)
                                        : FLECK_IDENTITY;
        fleck_event *event = &queue->items[queue->count++];
        *event = (fleck_event){.kind = kind,
                               .instance = block->events->instance,
                               .emitter = block->emitter->index,
                               .user = block->uniforms->user,
                               .particle = particle_id(block, i),
                               .position = affine_point(&matrix, found.position)};
        if (on == FLECK_ON_COLLISION) {
            found.velocity = scratch_vector(block, contact + FLECK_CONTACT_VELOCITY, i);
            event->normal = vec3_unit(affine_vector(&matrix, found.normal), found.normal);
            memcpy(&event->surface, block_scratch(block, contact + FLECK_CONTACT_SURFACE) + i,
                   sizeof event->surface);
        }
        event->velocity = affine_vector(&matrix, found.velocity);
    }
}

static void events_kernel(fleck_event_context context, const fleck_uniforms *uniforms,
                          const fleck_emitter_state *state, int first, bool newborn)
{
    context.uniforms = uniforms;
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    const struct fleck_event_flags *wanted = &state->emitter->events;
    const bool heard = context.queue != NULL;
    _Alignas(64) float ages[FLECK_BLOCK], steps[FLECK_BLOCK], xs[FLECK_BLOCK];
    context.dead = state->live.marks;
    fleck_particle_block block = open_block(uniforms, state, &state->live);
    block.newborn = newborn;
    block.events = &context;
    for (; first < state->live.count; first += FLECK_BLOCK, context.dead += FLECK_BLOCK / 64) {
        select_particles(&block, first, state->live.count);
        find_ages(&block, uniforms->now, ages, xs);
        find_steps(&block, steps);
        if (heard && wanted->birth)
            raise_events(&block, FLECK_ON_BIRTH, FLECK_EVENT_BIRTH);
        if (heard && wanted->collision)
            raise_events(&block, FLECK_ON_COLLISION, FLECK_EVENT_COLLISION);
        if (heard && wanted->death)
            raise_events(&block, FLECK_ON_DEATH, FLECK_EVENT_DEATH);
        run_phase(&block, FLECK_PHASE_EVENTS);
    }
}
