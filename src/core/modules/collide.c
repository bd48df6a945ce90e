// Swept collisions. The first such module of an emitter does the work of all, because a bounce off
// one collider may send a particle into another within the same step.
typedef struct {
    int shape, space;
    fleck_vector position, normal, size;
    fleck_scalar radius, bounce, friction, life_loss, radius_scale, min_speed;
    float rotation[4];
    fleck_affine turn;
} collide_module;

enum { COLLIDE_SCENE = FLECK_COLLIDER_BOX + 1, COLLIDE_MOST_BOUNCES = 16 };

FLECK_FIELDS(collide) = {
    FLECK_FIELD(
        CHOICE, collide_module, shape, FLECK_CHOICES("plane", "sphere", "box", "scene"),
        .help = "What is solid. `scene` is the world's colliders and the game's own geometry."),
    FLECK_FIELD(VECTOR, collide_module, position, .flags = FLECK_FLAG_UNIFORM, .unit = "units",
                .when = "shape=plane|sphere|box", .help = "Its centre."),
    FLECK_FIELD(VECTOR, collide_module, normal, .initial = {0, 1, 0}, .flags = FLECK_FLAG_UNIFORM,
                .when = "shape=plane", .help = "Points to the open side."),
    FLECK_FIELD(SCALAR, collide_module, radius, .initial = {1},
                FLECK_AT_LEAST_AND(0, FLECK_FLAG_UNIFORM), .unit = "units", .when = "shape=sphere",
                .help = "Of the sphere."),
    FLECK_FIELD(SIZE, collide_module, size, .initial = {1, 1, 1},
                FLECK_AT_LEAST_AND(0, FLECK_FLAG_UNIFORM), .unit = "units", .when = "shape=box",
                .help = "The box's full size."),
    FLECK_FIELD(NUMBERS, collide_module, rotation, .count = 3, .unit = "°",
                .when = "shape=plane|box", .help = "Euler angles that turn it."),
    FLECK_FIELD(SCALAR, collide_module, bounce, .initial = {0.5}, FLECK_WITHIN(0, 10),
                .help = "The share of the speed into the surface that comes back."),
    FLECK_FIELD(
        SCALAR, collide_module, friction, FLECK_WITHIN(0, 1),
        .help =
            "The share of the speed along it that is lost in a bounce, or in 1/60 s of sliding."),
    FLECK_FIELD(SCALAR, collide_module, life_loss, FLECK_WITHIN(0, 1),
                .help = "Each bounce ages a particle by this share of its lifetime; 1 ends it."),
    FLECK_FIELD(SCALAR, collide_module, radius_scale, FLECK_AT_LEAST(0),
                .help = "A particle is a ball of this times half its width."),
    FLECK_FIELD(SCALAR, collide_module, min_speed, FLECK_AT_LEAST(0), .unit = "units/s",
                .help = "A slower contact raises no event and spawns nothing."),
    FLECK_SPACE_FIELD(collide_module, FLECK_INSTANCE_SPACE),
};

static void collide_trace(const collide_module *collide, int hitter, swept_ways *ways,
                          fleck_slice *slice)
{
    const float *parameters = slice->player->parameters;
    fleck_lanes radius;
    evaluate(&radius, &collide->radius_scale, slice);
    if (!lanes_are(&radius, 0)) {
        find_size(slice);
        lanes_multiply(&radius, &slice->look->size[0], slice->count);
        FOR_LANES(i, radius.mask ? slice->count : 1)
            wide_store(radius.value + i,
                       wide_scale(wide_abs(wide_load(radius.value + i)), slice->unit / 2));
    }
    if (collide->shape == COLLIDE_SCENE) {
        trace_scene(ways, slice, &radius, hitter);
        return;
    }
    const fleck_collider collider = {.kind = (fleck_collider_kind)collide->shape,
                                     .position = vector_uniform(&collide->position, parameters),
                                     .normal = vector_uniform(&collide->normal, parameters),
                                     .radius = scalar_uniform(&collide->radius, parameters),
                                     .full_size = vector_uniform(&collide->size, parameters)};
    const fleck_affine frame = space_frame(slice, collide->space, true);
    const obstacle solid = place_obstacle(&collider, &frame, &collide->turn, slice->flat);
    trace_obstacle(ways, slice, &solid, &radius, hitter);
}

// One vector of particles as they strike.
typedef struct {
    wide_mask noted;
    wide3 place, normal, velocity, rebound;
    wide left;
} collide_strike;

// Keeps each particle's first contact of the step, for the harvest.
static inline void collide_note(const fleck_slice *slice, int i, const collide_strike *strike,
                                const swept_ways *ways)
{
    float *columns = slice_scratch(slice, slice->emitter->contact_column) + i;
    const size_t stride = (size_t)slice->store->stride;
    wide_mask first = mask_and(strike->noted, wide_less(wide_load(columns), wide_zero()));
    wide dead_for =
        wide_sub(slice->newborn ? wide_load(slice->age + i) : wide_splat(slice->player->step),
                 wide_load(slice->step + i));
    const wide values[FLECK_CONTACT_COLUMNS] = {
        wide_max(wide_add(strike->left, dead_for), wide_zero()),
        strike->place.x,
        strike->place.y,
        strike->place.z,
        strike->normal.x,
        strike->normal.y,
        strike->normal.z,
        strike->velocity.x,
        strike->velocity.y,
        strike->velocity.z,
        strike->rebound.x,
        strike->rebound.y,
        strike->rebound.z,
        bits_as_wide(bits_load(ways->surface + i))};
    for (int column = 0; column < FLECK_CONTACT_COLUMNS; column++)
        wide_store(columns + column * stride,
                   wide_select(first, values[column], wide_load(columns + column * stride)));
}

// Ages the particles that struck, and returns how much of `left` each still has to live.
static inline wide collide_age(const fleck_slice *slice, int i, wide_mask struck, wide loss,
                               wide left)
{
    wide lifetime = wide_load(slice->lifetime + i), born = wide_load(slice->born + i);
    wide dead_for =
        wide_sub(slice->newborn ? wide_load(slice->age + i) : wide_splat(slice->player->step),
                 wide_load(slice->step + i));
    wide instant = wide_sub(wide_splat(slice->player->now), wide_add(left, dead_for));
    wide remaining =
        wide_max(wide_sub(wide_mul(lifetime, wide_sub(wide_one(), loss)), wide_sub(instant, born)),
                 wide_zero());
    struck = mask_and(struck, wide_greater(loss, wide_zero()));
    wide_store(slice->born + i,
               wide_select(struck, wide_sub(wide_add(instant, remaining), lifetime), born));
    return wide_select(struck, wide_min(remaining, left), left);
}

static FLECK_INLINE wide3 without_inward(wide3 vector, wide3 normal)
{
    return wide3_along(vector, normal,
                       wide_max(wide_negate(wide3_dot(vector, normal)), wide_zero()));
}

// Bounces the particles that met this module's collider, and sends them on for the rest of the
// step.
static void collide_respond(const collide_module *collide, int hitter, swept_ways *ways,
                            fleck_slice *slice, bool last)
{
    fleck_motion *motion = slice->motion;
    fleck_lanes bounce, friction, loss, least;
    evaluate(&bounce, &collide->bounce, slice);
    evaluate(&friction, &collide->friction, slice);
    evaluate(&loss, &collide->life_loss, slice);
    evaluate_length(&least, &collide->min_speed, slice);
    FOR_LANES(i, slice->count) {
        wide fraction = wide_load(ways->fraction + i), left = wide_load(ways->left + i),
             pace = lanes_at(&motion->pace, i);
        wide_mask hit = mask_and(
            wide_at_most(fraction, wide_one()),
            wide_less(wide_abs(wide_sub(wide_load(ways->hitter + i), wide_splat((float)hitter))),
                      wide_splat(0.5F)));
        if (!mask_any(hit))
            continue;
        wide3 from = wide3_load(ways->from, i), normal = wide3_load(ways->normal, i),
              drift = lanes3_at(motion->drift, i);
        wide3 place = wide3_mix(from, wide3_load(slice->position, i), fraction),
              acceleration = lanes3_at(motion->acceleration, i);
        wide3 velocity = wide3_mix(wide3_load(motion->start_velocity, i),
                                   wide3_load(slice->velocity, i), fraction);
        // A hair's breadth off the surface, wider than the rounding of the place.
        wide skin =
            wide_mul_add(wide3_reach(place), wide_splat(1e-6F), wide_splat(2e-5F * slice->unit));
        wide_mask touching =
            wide_at_most(wide3_dot(wide3_sub(from, place), normal), wide_scale(skin, 2));
        place = wide3_along(place, normal, wide_add(wide_load(ways->depth + i), skin));

        // One that arrives no faster than a step's fall would make it is at rest: it slides.
        wide outward = wide3_dot(velocity, normal);
        wide settling =
            wide_mul_add(wide_max(wide_negate(wide3_dot(acceleration, normal)), wide_zero()),
                         wide_scale(wide_load(slice->step + i), 1.01F), wide_splat(1e-6F));
        wide_mask resting = wide_at_most(wide_negate(outward), settling),
                  fresh = mask_and(hit, mask_not(mask_and(resting, touching)));
        wide kept = wide_sub(wide_one(), lanes_at(&friction, i));
        if (!lanes_are(&friction, 0))
            kept = wide_select(fresh, kept, wide_power(kept, wide_scale(left, 60)));
        wide leaving =
            wide_select(resting, wide_select(wide_greater(outward, settling), outward, wide_zero()),
                        wide_negate(wide_mul(outward, lanes_at(&bounce, i))));
        wide3 rebound = wide3_snap(
            wide3_along(wide3_scale(wide3_along(velocity, normal, wide_negate(outward)), kept),
                        normal, leaving));

        wide rest = wide_mul(left, wide_sub(wide_one(), fraction));
        if (slice->emitter->needs & FLECK_NEEDS_CONTACTS) {
            wide3 seen = wide3_scale(wide3_add(velocity, drift), pace);
            wide_mask noted = mask_and(
                fresh, wide_at_most(lanes_at(&least, i), wide_abs(wide3_dot(seen, normal))));
            collide_note(slice, i, &(collide_strike){noted, place, normal, seen, rebound, rest},
                         ways);
        }
        if (!lanes_are(&loss, 0))
            rest = collide_age(slice, i, fresh, lanes_at(&loss, i), rest);
        rest = last ? wide_zero() : rest;
        acceleration = wide3_select(resting, without_inward(acceleration, normal), acceleration);
        flight by = flight_of(lanes_at(&motion->drag, i), rest);
        wide3 move = wide3_along(flight_move(&by, rebound, acceleration),
                                 without_inward(drift, normal), rest);
        wide3_store(
            slice->position, i,
            wide3_select(hit, wide3_along(place, move, pace), wide3_load(slice->position, i)));
        wide3_store(slice->velocity, i,
                    wide3_select(hit, flight_velocity(&by, rebound, acceleration),
                                 wide3_load(slice->velocity, i)));
        wide3_store(motion->start_velocity, i,
                    wide3_select(hit, rebound, wide3_load(motion->start_velocity, i)));
        wide3_store(ways->from, i, wide3_select(hit, place, from));
        wide_store(ways->left + i, wide_select(hit, rest, left));
    }
}

FLECK_KERNEL(collide)(const collide_module *collide, fleck_slice *slice)
{
    const fleck_emitter *emitter = slice->emitter;
    const collide_module *all[FLECK_MAX_ITEMS];
    int count = 0;
    for (int i = emitter->phase_start[FLECK_COLLIDE]; i < emitter->phase_start[FLECK_COLLIDE + 1];
         i++)
        all[count++] = emitter->running[i].data;
    if (!count || collide != all[0])
        return;
    swept_ways ways;
    FOR_LANES(i, slice->count) {
        wide3_store(ways.from, i, wide3_load(slice->motion->start, i));
        wide_store(ways.left + i, wide_select(mask_first(slice->count - i),
                                              wide_load(slice->step + i), wide_zero()));
        wide3_store(ways.normal, i, wide3_of(0, 0, 0));
        wide_store(ways.depth + i, wide_zero());
        wide_store(ways.hitter + i, wide_zero());
        bits_store(ways.surface + i, bits_splat(0));
    }
    // One that is still bouncing after the last round stops where it struck.
    for (int round = 1; round <= COLLIDE_MOST_BOUNCES; round++) {
        fill_values(ways.fraction, 2, slice->count);
        for (int hitter = 0; hitter < count; hitter++)
            collide_trace(all[hitter], hitter, &ways, slice);
        bool any = false;
        FOR_LANES(i, slice->count) {
            wide_mask hit = wide_at_most(wide_load(ways.fraction + i), wide_one());
            wide_store(ways.left + i, wide_select(hit, wide_load(ways.left + i), wide_zero()));
            any |= mask_any(hit);
        }
        if (!any)
            return;
        for (int hitter = 0; hitter < count; hitter++)
            collide_respond(all[hitter], hitter, &ways, slice, round == COLLIDE_MOST_BOUNCES);
    }
}

static bool collide_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    collide_module *collide = data;
    collide->turn = fleck_affine_euler(vec3_of(collide->rotation));
    // Ageing would make a rotation that is worked out from the age jump.
    emitter->needs |= scalar_is(&collide->life_loss, 0) ? 0 : FLECK_NEEDS_SPIN;
    if (collide->shape == FLECK_COLLIDER_PLANE && !collide->normal.depends &&
        vec3_length(vector_uniform(&collide->normal, NULL)) == 0)
        return fleck_refuse_field(reader, "normal", "it has no length");
    return true;
}

FLECK_MODULE(collide, "Bounces particles off something solid. Nothing tunnels through.",
             .phase = FLECK_COLLIDE, .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START,
             .plan = collide_plan);
