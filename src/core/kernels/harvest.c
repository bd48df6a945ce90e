// After a pass: finds the moments at which particles were born, struck something or died, and
// hands them to the game as events and to `spawn` modules.

// In the space of the particle's simulation.
typedef struct {
    float left; // the seconds to the step's end
    fleck_vec3 position, velocity, normal;
} moment;

static fleck_vec3 scratch_vector(const fleck_slice *slice, int column, int i)
{
    return fleck_xyz(slice_scratch(slice, column)[i], slice_scratch(slice, column + 1)[i],
                     slice_scratch(slice, column + 2)[i]);
}

// The moment `share` of the way through the particle's step. All but 1 need FLECK_NEEDS_PATHS.
static moment moment_along(const fleck_slice *slice, int i, float share)
{
    float dead_for =
        slice->emitter->needs & FLECK_NEEDS_DEATH_PLACE || slice->world->definition.fixed_step > 0
            ? slice->age[i] - slice->lifetime[i]
            : 0;
    float left = FLECK_MAX(dead_for, 0) + (1 - share) * slice->step[i];
    moment found = {FLECK_MIN(left, slice->player->step),
                    {slice->position[0][i], slice->position[1][i], slice->position[2][i]},
                    {slice->velocity[0][i], slice->velocity[1][i], slice->velocity[2][i]},
                    {0, 0, 0}};
    if (share < 1) {
        int path = slice->emitter->path_column;
        fleck_vec3 start_velocity = scratch_vector(slice, path + 3, i);
        // The chord, bent as an even acceleration would bend it.
        fleck_vec3 bend = vec3_scale(vec3_sub(start_velocity, found.velocity),
                                     share * (1 - share) * slice->step[i] / 2);
        found.position =
            vec3_add(vec3_mix(scratch_vector(slice, path, i), found.position, share), bend);
        found.velocity = vec3_mix(start_velocity, found.velocity, share);
    }
    return found;
}

// False if the particle had no such moment in this step. `on` is not FLECK_ON_LIFE.
static bool find_moment(const fleck_slice *slice, int i, int on, moment *found)
{
    int contact = slice->emitter->contact_column;
    if (on == FLECK_ON_BIRTH && slice->newborn) {
        *found = moment_along(slice, i, 0);
    } else if (on == FLECK_ON_DEATH && (slice->harvest->dead[i >> 6] >> (i & 63) & 1)) {
        *found = moment_along(slice, i, 1);
    } else if (on == FLECK_ON_COLLISION &&
               slice_scratch(slice, contact + FLECK_CONTACT_LEFT)[i] >= 0) {
        *found = (moment){slice_scratch(slice, contact + FLECK_CONTACT_LEFT)[i],
                          scratch_vector(slice, contact + FLECK_CONTACT_POSITION, i),
                          scratch_vector(slice, contact + FLECK_CONTACT_REBOUND, i),
                          scratch_vector(slice, contact + FLECK_CONTACT_NORMAL, i)};
    } else {
        return false;
    }
    // One that died by flying out of all bounds has no place to give.
    return vec3_length(found->position) < FLECK_FAR && vec3_length(found->velocity) < FLECK_FAR;
}

// A bit for each particle of the slice that may have had such a moment.
static bool find_candidates(const fleck_slice *slice, int on, uint64_t bits[FLECK_BLOCK / 64])
{
    survey found = open_survey();
    memset(bits, 0, FLECK_BLOCK / 8);
    if (on == FLECK_ON_DEATH) {
        for (int word = 0; word * 64 < slice->count; word++)
            bits[word] = slice->harvest->dead[word];
    } else if (on == FLECK_ON_COLLISION) {
        const float *left =
            slice_scratch(slice, slice->emitter->contact_column + FLECK_CONTACT_LEFT);
        FOR_LANES(i, slice->count)
            survey_marks(&found, bits, i, slice->count - i,
                         wide_at_most(wide_zero(), wide_load(left + i)));
    } else if (slice->newborn) {
        FOR_LANES(i, slice->count)
            survey_marks(&found, bits, i, slice->count - i, mask_first(WIDE_LANES));
    }
    return bits[0] | bits[1] | bits[2] | bits[3];
}

// Takes the lowest bit out, and returns its index; -1 if there is none.
static int next_candidate(uint64_t bits[FLECK_BLOCK / 64])
{
    for (int word = 0; word < FLECK_BLOCK / 64; word++) {
        if (bits[word]) {
            int index = 64 * word + fleck_lowest_bit(bits[word]);
            bits[word] &= bits[word] - 1;
            return index;
        }
    }
    return -1;
}

static void raise_events(const fleck_slice *slice, int on, fleck_event_kind kind)
{
    fleck_world *world = slice->harvest->world;

    const int contact = slice->emitter->contact_column;
    uint64_t candidates[FLECK_BLOCK / 64];
    find_candidates(slice, on, candidates);
    for (int i = next_candidate(candidates); i >= 0; i = next_candidate(candidates)) {
        moment found;
        if (!find_moment(slice, i, on, &found))
            continue;
        if (world->event_count == world->definition.event_capacity) {
            world->dropped_events++;
            continue;
        }
        const fleck_affine frame = slice->emitter->local
                                       ? fleck_frame_before(world, slice->player, found.left)
                                       : FLECK_IDENTITY;
        fleck_event *event = &world->events[world->event_count++];
        *event = (fleck_event){.kind = kind,
                               .instance = slice->player->id,
                               .emitter = slice->emitter->index,
                               .user = slice->player->user,
                               .particle = particle_id(slice, i),
                               .position = affine_point(&frame, found.position)};
        if (on == FLECK_ON_COLLISION) {
            found.velocity = scratch_vector(slice, contact + FLECK_CONTACT_VELOCITY, i);
            event->normal = vec3_unit(affine_vector(&frame, found.normal), found.normal);
            memcpy(&event->surface, slice_scratch(slice, contact + FLECK_CONTACT_SURFACE) + i,
                   sizeof event->surface);
        }
        event->velocity = affine_vector(&frame, found.velocity);
    }
}

static void harvest_kernel(fleck_world *world, fleck_player *player, fleck_stream *stream,
                           int first, bool newborn)
{
    const struct fleck_raises *raises = &stream->emitter->events;
    const bool heard = !world->muted && !world->replaying;
    _Alignas(64) float ages[FLECK_BLOCK], steps[FLECK_BLOCK], xs[FLECK_BLOCK];
    fleck_harvest harvest = {world, player, stream->live.marks};
    fleck_slice slice = open_slice(world, player, stream, &stream->live);
    slice.newborn = newborn;
    slice.harvest = &harvest;
    for (; first < stream->live.count; first += FLECK_BLOCK, harvest.dead += FLECK_BLOCK / 64) {
        aim_slice(&slice, first, stream->live.count);
        find_ages(&slice, player->now, ages, xs);
        find_steps(&slice, steps);
        if (heard && raises->birth)
            raise_events(&slice, FLECK_ON_BIRTH, FLECK_EVENT_BIRTH);
        if (heard && raises->collision)
            raise_events(&slice, FLECK_ON_COLLISION, FLECK_EVENT_COLLISION);
        if (heard && raises->death)
            raise_events(&slice, FLECK_ON_DEATH, FLECK_EVENT_DEATH);
        run_phase(&slice, FLECK_HARVEST);
    }
}
