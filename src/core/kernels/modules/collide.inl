// Swept collisions. The first such module of an emitter does the work of all, because a bounce off
// one collider may send a particle into another within the same step.
typedef struct collide_module {
    int shape, space;
    fleck_vector position, normal, size;
    fleck_scalar radius, bounce, friction, life_loss, radius_scale, min_speed;
    float rotation[4];
    fleck_affine turn;
    bool follows_parameters;
    const struct collide_module *next; // of the same emitter
} collide_module;

enum { COLLIDE_SCENE = FLECK_COLLIDER_BOX + 1, COLLIDE_MAX_BOUNCES = 16 };

#ifdef FLECK_DEFINING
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
                .help = "The fraction of the speed into the surface that comes back."),
    FLECK_FIELD(SCALAR, collide_module, friction, FLECK_WITHIN(0, 1),
                .help = "The fraction of the speed along it that is lost in a bounce, or in 1/60 s "
                        "of sliding."),
    FLECK_FIELD(SCALAR, collide_module, life_loss, FLECK_WITHIN(0, 1),
                .help = "Each bounce ages a particle by this fraction of its lifetime; 1 ends it."),
    FLECK_FIELD(SCALAR, collide_module, radius_scale, FLECK_AT_LEAST(0),
                .help = "A particle is a ball of this times half its width."),
    FLECK_FIELD(SCALAR, collide_module, min_speed, FLECK_AT_LEAST(0), .unit = "units/s",
                .help = "A slower contact raises no event and spawns nothing."),
    FLECK_SPACE_FIELD(collide_module, FLECK_INSTANCE_SPACE),
};

static bool collide_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    collide_module *collide = data, *previous = reader->previous;
    if (previous)
        previous->next = collide;
    reader->folded = previous != NULL;
    collide->turn = fleck_affine_euler(vec3_of(collide->rotation));
    collide->follows_parameters = collide->position.depends || collide->normal.depends ||
                                  collide->size.depends || collide->radius.is.depends;
    if (collide->shape == COLLIDE_SCENE || collide->space == FLECK_WORLD_SPACE)
        emitter->plan.ties |= FLECK_TIED_TO_POSITION;
    if (collide->shape != COLLIDE_SCENE)
        plan_position(reader, &collide->position, collide->space);
    if (collide->follows_parameters)
        emitter->plan.needs |= FLECK_NEEDS_PARAMETERS_BEFORE;
    if (!scalar_is(&collide->life_loss, 1))
        emitter->plan.needs |= FLECK_MAY_STOP;
    // Ageing would make a rotation that is worked out from the age jump.
    emitter->plan.needs |= scalar_is(&collide->life_loss, 0) ? 0 : FLECK_NEEDS_SPIN;
    if (collide->shape == FLECK_COLLIDER_PLANE && !collide->normal.depends &&
        vec3_length(vector_uniform(&collide->normal, NULL)) == 0)
        return fleck_refuse_field(reader, "normal", "it has no length");
    // A radius follows the size, which may follow anything.
    if (!scalar_is(&collide->radius_scale, 0))
        emitter->plan.move_depends |= FLECK_BY_TIME;
    return true;
}

FLECK_MODULE(collide, "Bounces particles off something solid. Nothing tunnels through.",
             .phase = FLECK_PHASE_COLLIDE, .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START,
             .plan = collide_plan);
#else
static fleck_collider collide_collider(const collide_module *collide,
                                       const fleck_particle_block *block, const float *parameters)
{
    return (fleck_collider){
        .kind = (fleck_collider_kind)collide->shape,
        .position = uniform_position(block, &collide->position, collide->space, parameters),
        .normal = vector_uniform(&collide->normal, parameters),
        .radius = scalar_uniform(&collide->radius, parameters),
        .full_size = vector_uniform(&collide->size, parameters)};
}

static FLECK_INLINE bool collide_is_steered(const collide_module *collide,
                                            const fleck_particle_block *block)
{
    return collide->follows_parameters && block->uniforms->parameters_before;
}

// Whether its space is not that of the simulation.
static FLECK_INLINE bool collide_is_apart(const collide_module *collide,
                                          const fleck_particle_block *block)
{
    return block->emitter->local == (collide->space == FLECK_WORLD_SPACE);
}

// It moves if a parameter moves it, or if its space moves against that of the simulation.
static obstacle collide_obstacle(const collide_module *collide, const fleck_particle_block *block,
                                 bool still)
{
    const fleck_uniforms *uniforms = block->uniforms;
    const bool steered = collide_is_steered(collide, block);
    const bool apart = collide_is_apart(collide, block), carried = uniforms->travel && apart;
    fleck_collider last = collide_collider(collide, block, uniforms->parameters), first = last;
    if (steered) {
        const fleck_collider before = collide_collider(collide, block, uniforms->parameters_before);
        first = fleck_collider_mix(&before, &last, uniforms->arrival[0]);
        last = fleck_collider_mix(&before, &last, uniforms->arrival[1]);
    }

    const fleck_affine matrix = space_matrix(block, collide->space, true);
    obstacle solid = place_obstacle(&last, &matrix, &collide->turn, block);
    if (!still && (steered || carried)) {
        const fleck_affine matrix_before = space_matrix_before(block, collide->space);
        const obstacle before = place_obstacle(&first, &matrix_before, &collide->turn, block);
        find_obstacle_motion(&solid, &before, block);
    }
    if (WIDE_RECORDS)
        solid.moves = !still && (collide->follows_parameters || apart);
    return solid;
}

static void collide_radius(fleck_lanes *radius, const collide_module *collide,
                           fleck_particle_block *block)
{
    evaluate(radius, &collide->radius_scale, block);
    if (lanes_are(radius, 0))
        return;
    find_size(block);
    lanes_multiply(radius, &block->look->size[0], block->count);
    FOR_LANES(i, radius->mask ? block->count : 1)
        wide_store(radius->value + i,
                   wide_scale(wide_abs(wide_load(radius->value + i)), block->unit / 2));
}

static void collide_trace(const collide_module *collide, int owner, sweep_set *sweeps,
                          fleck_particle_block *block, bool still)
{
    fleck_lanes radius;
    collide_radius(&radius, collide, block);
    if (collide->shape == COLLIDE_SCENE) {
        trace_scene(sweeps, block, &radius, owner, still);
        return;
    }
    if (sweeps->placed_for != collide) {
        sweeps->placed = collide_obstacle(collide, block, still);
        sweeps->placed_for = collide;
    }
    trace_obstacle(sweeps, block, &sweeps->placed, &radius, owner);
}

// One vector of particles as they strike.
typedef struct {
    wide_mask noted;
    wide3 position, normal, velocity, rebound;
    wide left, surface;
} collide_contact;

// Keeps each particle's first contact of the step, for the events phase.
static FLECK_INLINE void collide_record(const fleck_particle_block *block, int i,
                                        const collide_contact *hit_at)
{
    float *columns = block_scratch(block, block->emitter->plan.contact_column) + i;
    const size_t stride = (size_t)block->store->stride;
    wide_mask first = mask_and(hit_at->noted, wide_less(wide_load(columns), wide_zero()));
    wide dead_for = wide_sub(step_span(block, i), wide_load(block->step + i));
    const wide values[FLECK_CONTACT_COLUMNS] = {
        wide_max(wide_add(hit_at->left, dead_for), wide_zero()),
        hit_at->position.x,
        hit_at->position.y,
        hit_at->position.z,
        hit_at->normal.x,
        hit_at->normal.y,
        hit_at->normal.z,
        hit_at->velocity.x,
        hit_at->velocity.y,
        hit_at->velocity.z,
        hit_at->rebound.x,
        hit_at->rebound.y,
        hit_at->rebound.z,
        hit_at->surface};
    FLECK_UNROLL
    for (int column = 0; column < FLECK_CONTACT_COLUMNS; column++)
        wide_store(columns + column * stride,
                   wide_select(first, values[column], wide_load(columns + column * stride)));
}

// Ages the particles that struck, and returns how much of `left` each still has to live.
static inline wide collide_age(const fleck_particle_block *block, int i, wide_mask struck,
                               wide loss, wide left)
{
    wide lifetime = wide_load(block->lifetime + i), born = wide_load(block->born + i);
    wide dead_for = wide_sub(step_span(block, i), wide_load(block->step + i));
    wide instant = wide_sub(wide_splat(block->uniforms->now), wide_add(left, dead_for));
    wide remaining =
        wide_max(wide_sub(wide_mul(lifetime, wide_sub(wide_one(), loss)), wide_sub(instant, born)),
                 wide_zero());
    struck = mask_and(struck, wide_greater(loss, wide_zero()));
    wide_store(block->born + i,
               wide_select(struck, wide_sub(wide_add(instant, remaining), lifetime), born));
    return wide_select(struck, wide_min(remaining, left), left);
}

static FLECK_INLINE wide3 without_inward(wide3 vector, wide3 normal)
{
    return wide3_along(vector, normal,
                       wide_max(wide_negate(wide3_dot(vector, normal)), wide_zero()));
}

// How a block's particles take a bounce.
typedef struct {
    fleck_lanes bounce, friction, loss, least;
    wide slide_rate; // of the first vector
} collide_response;

static FLECK_INLINE wide collide_slide_rate(const fleck_lanes *friction, int i)
{
    return wide_log(wide_sub(wide_one(), lanes_at(friction, i)));
}

static void collide_open_response(collide_response *response, const collide_module *collide,
                                  const fleck_particle_block *block)
{
    evaluate(&response->bounce, &collide->bounce, block);
    evaluate(&response->friction, &collide->friction, block);
    evaluate(&response->loss, &collide->life_loss, block);
    evaluate_length(&response->least, &collide->min_speed, block);
    response->slide_rate = lanes_are(&response->friction, 0)
                               ? wide_zero()
                               : collide_slide_rate(&response->friction, 0);
}

// The fraction of its speed that a sliding particle keeps: friction counts 60 times a second.
static FLECK_INLINE wide collide_slide(const collide_response *response, int i, wide seconds)
{
    const wide rate =
        response->friction.mask ? collide_slide_rate(&response->friction, i) : response->slide_rate;
    return wide_exp(wide_mul(rate, wide_scale(seconds, 60)));
}

// A vector of segments that may have met something: where each starts, and the seconds it takes.
typedef struct {
    contact met;
    wide3 from, surface_velocity;
    wide left, surface;
    wide sliding; // what collide_slide gives for `left`
} collide_strike;

// Bounces the particles that met something, and sends them on for the rest of the step: their
// segments are then that rest. `plain` is a constant that says they have no unstored motion.
static FLECK_INLINE void collide_bounce(collide_strike *strike, const collide_response *response,
                                        fleck_particle_block *block, int i, wide round, bool plain)
{
    fleck_motion *motion = block->motion;
    const wide_mask hit = strike->met.hits;
    const wide fraction = strike->met.fraction, left = strike->left,
               drag = lanes_at(&motion->drag, i),
               speed_scale = plain ? wide_one() : lanes_at(&motion->speed_scale, i);

    // The bounce is worked out in the surface's frame, where drag is a wind against it.
    const wide3 from = strike->from, normal = strike->met.normal,
                surface = strike->surface_velocity,
                drift = plain ? wide3_of(0, 0, 0) : lanes3_at(motion->drift, i);
    const wide3 arriving = wide3_mix(wide3_load(motion->start_velocity, i),
                                     wide3_load(block->velocity, i), fraction),
                velocity = wide3_sub(arriving, surface);
    wide3 position = wide3_mix(from, wide3_load(block->position, i), fraction),
          acceleration = lanes3_at(motion->acceleration, i), approach = wide3_sub(from, position);
    if (!plain) {
        acceleration = wide3_sub(acceleration, wide3_scale(surface, drag));
        approach = wide3_along(approach, surface, wide_mul(left, fraction));
    }

    // Just off the surface, wider than the rounding of the position.
    const wide skin =
        wide_mul_add(wide3_reach(position), wide_splat(1e-6F), wide_splat(2e-5F * block->unit));
    const wide_mask touching = wide_at_most(wide3_dot(approach, normal), wide_scale(skin, 2));
    position = wide3_along(position, normal, wide_add(strike->met.depth, skin));

    // One that arrives no faster than a step's fall would make it is at rest: it slides.
    const wide outward = wide3_dot(velocity, normal),
               pressing = wide_max(wide_negate(wide3_dot(acceleration, normal)), wide_zero());
    const wide settling =
        wide_mul_add(pressing, wide_scale(wide_load(block->step + i), 1.01F), wide_splat(1e-6F));
    const wide_mask resting = wide_at_most(wide_negate(outward), settling),
                    fresh = mask_and(hit, mask_not(mask_and(resting, touching)));
    wide kept = wide_sub(wide_one(), lanes_at(&response->friction, i));
    if (!lanes_are(&response->friction, 0))
        kept = wide_select(fresh, kept, strike->sliding);
    const wide leaving =
        wide_select(resting, wide_where(wide_greater(outward, settling), outward),
                    wide_negate(wide_mul(outward, lanes_at(&response->bounce, i))));
    const wide3 rebound = wide3_snap(wide3_along(
        wide3_scale(wide3_along(velocity, normal, wide_negate(outward)), kept), normal, leaving));

    const wide3 leaves = plain ? rebound : wide3_add(rebound, surface);
    wide rest = wide_mul(left, wide_sub(wide_one(), fraction));
    if (block->emitter->plan.needs & FLECK_NEEDS_CONTACTS) {
        const wide3 seen = wide3_scale(wide3_add(arriving, drift), speed_scale);
        const wide_mask noted =
            mask_and(fresh, wide_at_most(lanes_at(&response->least, i),
                                         wide_abs(wide3_dot(wide3_sub(seen, surface), normal))));
        collide_record(
            block, i,
            &(collide_contact){noted, position, normal, seen, leaves, rest, strike->surface});
    }
    if (!lanes_are(&response->loss, 0))
        rest = collide_age(block, i, fresh, lanes_at(&response->loss, i), rest);
    const wide3 carried = wide3_along(position, surface, plain ? wide_zero() : rest);
    // One that is still bouncing in the last round stops where it struck.
    rest = wide_where(wide_less(round, wide_splat(COLLIDE_MAX_BOUNCES)), rest);

    acceleration = wide3_select(resting, wide3_along(acceleration, normal, pressing), acceleration);
    const integrator by = integrator_for(drag, rest, plain && lanes_are(&motion->drag, 0));
    wide3 move = integrate_move(&by, rebound, acceleration),
          after = integrate_velocity(&by, rebound, acceleration);
    if (!plain) {
        move = wide3_along(move, without_inward(drift, normal), rest);
        after = wide3_add(after, surface);
    }
    wide3_store(
        block->position, i,
        wide3_select(hit, wide3_along(carried, move, speed_scale), wide3_load(block->position, i)));
    wide3_store(block->velocity, i, wide3_select(hit, after, wide3_load(block->velocity, i)));
    wide3_store(motion->start_velocity, i,
                wide3_select(hit, leaves, wide3_load(motion->start_velocity, i)));
    strike->from = wide3_select(hit, position, from);
    strike->left = wide_select(hit, rest, left);
}

static void collide_respond(const collide_module *collide, int owner, sweep_set *sweeps,
                            fleck_particle_block *block, wide round)
{
    collide_response response;
    collide_open_response(&response, collide, block);
    FOR_ACTIVE(i, sweeps) {
        const wide fraction = wide_load(sweeps->fraction + i), left = wide_load(sweeps->left + i);
        const wide_mask hit = mask_and(
            wide_at_most(fraction, wide_one()),
            wide_less(wide_abs(wide_sub(wide_load(sweeps->owner + i), wide_splat((float)owner))),
                      wide_splat(0.5F)));
        if (!mask_any(hit))
            continue;

        collide_strike strike = {
            {hit, fraction, wide_load(sweeps->depth + i), wide3_load(sweeps->normal, i)},
            wide3_load(sweeps->from, i),
            wide3_load(sweeps->velocity, i),
            left,
            bits_as_wide(bits_load(sweeps->surface + i)),
            lanes_are(&response.friction, 0) ? wide_one() : collide_slide(&response, i, left)};
        collide_bounce(&strike, &response, block, i, round, false);
        wide3_store(sweeps->from, i, strike.from);
        wide_store(sweeps->left + i, strike.left);
    }
}

#if WIDE_SPECIALIZES
#include "core/kernels/modules/collide_floor.inl"
#endif

static void collide_trace_still(const void *data, fleck_particle_block *block, sweep_set *sweeps)
{
    for (const collide_module *each = data; each; each = each->next)
        collide_trace(each, 0, sweeps, block, true);
}

static FLECK_INLINE void collide_trace_all(const collide_module *collide, sweep_set *sweeps,
                                           fleck_particle_block *block)
{
    for (int owner = 0; collide; collide = collide->next)
        collide_trace(collide, owner++, sweeps, block, false);
}

static FLECK_INLINE void collide_respond_all(const collide_module *collide, sweep_set *sweeps,
                                             fleck_particle_block *block, wide round)
{
    for (int owner = 0; collide; collide = collide->next)
        collide_respond(collide, owner++, sweeps, block, round);
    FOR_ACTIVE(i, sweeps)
        wide_store(sweeps->fraction + i, wide_splat(2));
}

FLECK_KERNEL_WITH(collide, .trace = collide_trace_still)
(const collide_module *collide, fleck_particle_block *block)
{
#if WIDE_SPECIALIZES
    if (collide_with_floor(collide, block))
        return;
#endif

    sweep_set sweeps;
    FOR_LANES(i, block->count)
        open_sweep(&sweeps, i, wide3_load(block->motion->start, i),
                   wide_where(mask_first(block->count - i), wide_load(block->step + i)));

#if WIDE_RECORDS
    float round = 1;
    wide_scope rounds = {0};
    scope_carry(&rounds, &round);
    scope_carry(&rounds, sweeps.left);
    scope_carry(&rounds, block->born);
    for (int axis = 0; axis < 3; axis++) {
        scope_carry(&rounds, sweeps.from[axis]);
        scope_carry(&rounds, block->position[axis]);
        scope_carry(&rounds, block->velocity[axis]);
        scope_carry(&rounds, block->motion->start_velocity[axis]);
    }
    const fleck_emitter_plan *plan = &block->emitter->plan;
    for (int i = 0; i < FLECK_CONTACT_COLUMNS && (plan->needs & FLECK_NEEDS_CONTACTS); i++)
        scope_carry(&rounds, block_scratch(block, plan->contact_column + i));

    scope_loop(&rounds);
    collide_trace_all(collide, &sweeps, block);
    scope_while(&rounds, wide_at_most(wide_load(sweeps.fraction), wide_one()));
    collide_respond_all(collide, &sweeps, block, wide_load(&round));
    wide_store(&round, wide_add(wide_load(&round), wide_one()));
    scope_end(&rounds);
#else
    for (int round = 1; round <= COLLIDE_MAX_BOUNCES; round++) {
        collide_trace_all(collide, &sweeps, block);
        if (!keep_struck(&sweeps))
            return;
        collide_respond_all(collide, &sweeps, block, wide_splat((float)round));
    }
#endif
}
#endif
