// A quicker way to the same bits for `collide`, where there is one still plane and no unstored
// motion. Each vector then makes all its bounces by itself, and needs no sweep_set.

typedef struct {
    obstacle plane; // only its origin and its normal are set
    fleck_lanes radius;
    collide_response response;
} collide_floor;

// The first meeting of a vector's segments with it.
static FLECK_INLINE contact meet_floor(const obstacle *plane, wide3 from, wide3 to, wide radius,
                                       wide seconds)
{
    contact met = meet_plane(plane, wide3_sub(from, wide3_splat(plane->axes.origin)),
                             wide3_sub(to, from), radius);
    met.hits = mask_and(met.hits, wide_greater(seconds, wide_zero()));
    return met;
}

// `whole_slide` is what collide_slide gives for a whole step, if all have one friction.
static FLECK_NOINLINE void bounce_on_floor(const collide_floor *ground, fleck_particle_block *block,
                                           int i, const wide *whole_slide)
{
    const collide_response *response = &ground->response;
    const wide whole = wide_splat(block->uniforms->step);
    const bool slides = !lanes_are(&response->friction, 0);
    collide_strike strike = {
        .from = wide3_load(block->motion->start, i),
        .surface_velocity = wide3_of(0, 0, 0),
        .left = wide_where(mask_first(block->count - i), wide_load(block->step + i)),
        .surface = wide_zero()};
    for (int round = 1; round <= COLLIDE_MAX_BOUNCES; round++) {
        strike.met = meet_floor(&ground->plane, strike.from, wide3_load(block->position, i),
                                lanes_at(&ground->radius, i), strike.left);
        if (!mask_any(strike.met.hits))
            break;
        const wide_mask hit = strike.met.hits =
            mask_and(strike.met.hits, wide_at_most(strike.met.fraction, wide_one()));
        const wide_mask other =
            mask_or(wide_less(strike.left, whole), wide_greater(strike.left, whole));
        strike.sliding = slides && (response->friction.mask || mask_any(mask_and(hit, other)))
                             ? collide_slide(response, i, strike.left)
                             : *whole_slide;
        collide_bounce(&strike, response, block, i, wide_splat((float)round), true);
        strike.left = wide_where(hit, strike.left);
    }
}

// Particles that lie far apart in a block, packed into a block of their own.
typedef struct {
    uint32_t indices[FLECK_BLOCK + FLECK_MAX_LANES];
    fleck_particle_block block;
    fleck_store store;
    fleck_motion motion;
    _Alignas(64) float columns[FLECK_KEY + 1 + FLECK_CONTACT_COLUMNS][FLECK_BLOCK / 2];
    float ages[FLECK_BLOCK / 2], steps[FLECK_BLOCK / 2];
} struck_particles;

// `to` may be `from`, since the indices rise.
static FLECK_INLINE void pack_values(float *to, const float *from, const uint32_t *indices,
                                     int count)
{
    FOR_LANES(i, count)
        wide_store(to + i, wide_pick(from, indices + i));
}

static void pack_struck_lanes(fleck_lanes *to, const fleck_lanes *from, const uint32_t *indices,
                              int count)
{
    to->mask = from->mask;
    if (from->mask)
        pack_values(to->value, from->value, indices, count);
    else
        wide_store(to->value, wide_load(from->value));
}

// Packs what a bounce reads of the `count` that are listed. The floor's own values follow them.
static void pack_struck(struck_particles *struck, int count, collide_floor *ground,
                        const fleck_particle_block *block)
{
    const fleck_motion *motion = block->motion;
    const uint32_t *indices = struck->indices;
    const bool notes = block->emitter->plan.needs & FLECK_NEEDS_CONTACTS,
               ages = !lanes_are(&ground->response.loss, 0);
    // Of the scratch columns, it has the contacts alone.
    struck->store = (fleck_store){.data = struck->columns[0],
                                  .stride = FLECK_BLOCK / 2,
                                  .width = FLECK_KEY + 1 - block->emitter->plan.contact_column};
    fleck_particle_block *own = &struck->block;
    *own = *block;
    own->store = &struck->store;
    own->motion = &struck->motion;
    own->age = struck->ages;
    own->step = struck->steps;
    select_particles(own, 0, count);
    own->newborn_from = count;
    while (own->newborn_from && (int)indices[own->newborn_from - 1] >= count_older(block))
        own->newborn_from--;

    FOR_LANES(i, count) {
        FLECK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            wide_store(struck->columns[FLECK_POSITION + axis] + i,
                       wide_pick(block->position[axis], indices + i));
            wide_store(struck->columns[FLECK_VELOCITY + axis] + i,
                       wide_pick(block->velocity[axis], indices + i));
            wide_store(struck->motion.start[axis] + i, wide_pick(motion->start[axis], indices + i));
            wide_store(struck->motion.start_velocity[axis] + i,
                       wide_pick(motion->start_velocity[axis], indices + i));
        }
        wide_store(struck->steps + i, wide_pick(block->step, indices + i));
    }
    if (notes || ages)
        pack_values(struck->ages, block->age, indices, count);
    if (ages) {
        pack_values(own->born, block->born, indices, count);
        pack_values(own->lifetime, block->lifetime, indices, count);
    }
    if (notes)
        fill_values(struck->columns[FLECK_KEY + 1 + FLECK_CONTACT_LEFT], -1, count);

    pack_struck_lanes(&struck->motion.drag, &motion->drag, indices, count);
    for (int axis = 0; axis < 3; axis++)
        pack_struck_lanes(&struck->motion.acceleration[axis], &motion->acceleration[axis], indices,
                          count);
    fleck_lanes *const values[] = {&ground->radius, &ground->response.bounce,
                                   &ground->response.friction, &ground->response.loss,
                                   &ground->response.least};
    for (int i = 0; i < FLECK_COUNT_OF(values); i++)
        if (values[i]->mask)
            pack_struck_lanes(values[i], values[i], indices, count);
}

static void unpack_struck(const struck_particles *struck, const collide_floor *ground,
                          const fleck_particle_block *block)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    const size_t stride = (size_t)block->store->stride;
    const bool ages = !lanes_are(&ground->response.loss, 0);
    float *contacts =
        plan->needs & FLECK_NEEDS_CONTACTS ? block_scratch(block, plan->contact_column) : NULL;
    for (int i = 0; i < struck->block.count; i++) {
        const size_t at = struck->indices[i];
        FLECK_UNROLL
        for (int column = 0; column < FLECK_BORN; column++)
            block->position[0][column * stride + at] = struck->columns[column][i];
        if (ages)
            block->born[at] = struck->columns[FLECK_BORN][i];
        if (!contacts || struck->columns[FLECK_KEY + 1 + FLECK_CONTACT_LEFT][i] < 0)
            continue;
        FLECK_UNROLL
        for (int column = 0; column < FLECK_CONTACT_COLUMNS; column++)
            contacts[column * stride + at] = struck->columns[FLECK_KEY + 1 + column][i];
    }
}

static FLECK_NOINLINE void bounce_packed(collide_floor *ground, const fleck_particle_block *block,
                                         uint64_t *hits, const wide *whole_slide)
{
    struck_particles struck;
    int count = 0;
    for (int word = 0; word * 64 < block->count; word++)
        for (uint64_t bits = hits[word]; bits; bits &= bits - 1)
            struck.indices[count++] = (uint32_t)(64 * word + fleck_lowest_bit(bits));
    FLECK_ASSERT(count > 0 && count <= FLECK_BLOCK / 2);
    bits_store(struck.indices + count, bits_splat(struck.indices[count - 1]));

    // Contacts are seldom written, so they are not in the cache.
    for (int i = 0; i < count && (block->emitter->plan.needs & FLECK_NEEDS_CONTACTS); i++) {
        const float *first =
            block_scratch(block, block->emitter->plan.contact_column) + struck.indices[i];
        FLECK_UNROLL
        for (int column = 1; column < FLECK_CONTACT_COLUMNS; column++)
            FLECK_PREFETCH(first + column * (size_t)block->store->stride);
    }
    pack_struck(&struck, count, ground, block);
    FOR_LANES(i, count)
        bounce_on_floor(ground, &struck.block, i, whole_slide);
    unpack_struck(&struck, ground, block);
}

// Marks those that may meet the floor, and returns how many. It also counts the `vectors` that have
// any. `level` is a constant, which says that the normal is +Y.
static FLECK_INLINE int mark_struck(uint64_t *hits, int *vectors, const collide_floor *ground,
                                    const fleck_particle_block *block, bool level)
{
    const obstacle plane = {
        .axes = {.y = ground->plane.axes.y, .origin = ground->plane.axes.origin}};
    const float *const ends[3] = THREE_OF(block->position), *const starts[3] =
                                                                THREE_OF(block->motion->start);
    const float *steps = block->step;
    int struck = 0;
    for (int first = 0; first < block->count; first += 64) {
        const int size = FLECK_MIN(block->count - first, 64);
        uint64_t word = 0;
        for (int i = first; i < first + size; i += WIDE_LANES) {
            const wide3 from = wide3_load(starts, i), to = wide3_load(ends, i);
            const wide radius = lanes_at(&ground->radius, i),
                       height = wide_sub(wide_sub(from.y, wide_splat(plane.axes.origin.y)), radius);
            const unsigned bits =
                mask_bits(level ? wide_less(height, wide_max(wide_sub(from.y, to.y), wide_zero()))
                                : meet_floor(&plane, from, to, radius, wide_load(steps + i)).hits);
            word |= (uint64_t)bits << i % 64U;
            *vectors += bits != 0;
        }
        struck += bit_count(hits[first / 64] = word & UINT64_MAX >> (64 - size));
    }
    return struck;
}

// False if that is not what the module has.
static bool collide_with_floor(const collide_module *collide, fleck_particle_block *block)
{
    const fleck_motion *motion = block->motion;
    const unsigned depends = collide->bounce.is.depends | collide->friction.is.depends |
                             collide->life_loss.is.depends | collide->min_speed.is.depends |
                             collide->radius_scale.is.depends | block->emitter->plan.look_depends;
    if (collide->next || collide->shape != FLECK_COLLIDER_PLANE ||
        (depends & (FLECK_BY_SPEED | FLECK_BY_POSITION)) || !lanes3_are_zero(motion->drift) ||
        !lanes_are(&motion->speed_scale, 1))
        return false;
    const fleck_uniforms *uniforms = block->uniforms;
    if (collide_is_steered(collide, block) ||
        (uniforms->travel && collide_is_apart(collide, block)))
        return false;

    collide_floor ground;
    const fleck_affine matrix = space_matrix(block, collide->space, true),
                       axes = fleck_affine_multiply(&matrix, &collide->turn);
    const fleck_vec3 position = uniform_position(block, &collide->position, collide->space,
                                                 uniforms->parameters),
                     normal = place_normal(vector_uniform(&collide->normal, uniforms->parameters),
                                           &axes, block);
    ground.plane.axes.origin = flattened(uniforms, block->emitter, affine_point(&matrix, position));
    ground.plane.axes.y = normal;
    collide_radius(&ground.radius, collide, block);
    uint64_t hits[FLECK_BLOCK / 64];
    int vectors = 0;
    const int struck = vec3_equal(normal, fleck_xyz(0, 1, 0))
                           ? mark_struck(hits, &vectors, &ground, block, true)
                           : mark_struck(hits, &vectors, &ground, block, false);
    if (!struck)
        return true;

    collide_open_response(&ground.response, collide, block);
    const wide whole_slide =
        lanes_are(&ground.response.friction, 0)
            ? wide_one()
            : collide_slide(&ground.response, 0, wide_splat(block->uniforms->step));
    // Packing a vector takes about as long as its bounce.
    if (2 * (struck + WIDE_LANES - 1) / WIDE_LANES < vectors - 1 && struck <= FLECK_BLOCK / 2) {
        bounce_packed(&ground, block, hits, &whole_slide);
        return true;
    }
    FOR_LANES(i, block->count)
        if (hits[i / 64] >> i % 64 & ((1U << WIDE_LANES) - 1))
            bounce_on_floor(&ground, block, i, &whole_slide);
    return true;
}
