// Lets the world's wind, blasts and vortices push an emitter's particles.
typedef struct {
    fleck_scalar scale;
} world_forces_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(world_forces) = {
    FLECK_FIELD(SCALAR, world_forces_module, scale, .initial = {1},
                .help = "Multiplies the forces: high for light particles."),
};

FLECK_MODULE(world_forces, "Lets the forces that the game sets on the world push the particles.",
             .phase = FLECK_PHASE_FORCES, .needs = FLECK_PUSHES_BY_POSITION,
             .ties = FLECK_TIED_TO_FORCES);
#else
// The push of a force of unit strength.
static FLECK_INLINE wide3 world_push(const fleck_force *force, fleck_force_kind kind,
                                     wide3 position)
{
    const wide3 offset = wide3_sub(position, wide3_splat(force->position)),
                direction = wide3_splat(force->direction);
    const wide radius = wide_splat(force->radius);
    if (kind == FLECK_FORCE_BLAST)
        return push_away(offset, radius);
    if (kind == FLECK_FORCE_VORTEX)
        return push_around(offset, direction, radius);
    return wide3_scale(direction, fade_with_distance(wide3_length(offset), radius));
}

#if WIDE_RECORDS
static wide3 sum_world_forces(const fleck_environment *environment, wide3 position);
#else
static FLECK_INLINE wide3 sum_world_forces(const fleck_environment *environment, wide3 position)
{
    wide3 sum = wide3_of(0, 0, 0);
    for (uint32_t slots = environment->force_slots; slots; slots &= slots - 1) {
        const fleck_force *force = &environment->forces[fleck_lowest_bit(slots)];
        sum =
            wide3_along(sum, world_push(force, force->kind, position), wide_splat(force->strength));
    }
    return sum;
}
#endif

FLECK_KERNEL(world_forces)(const world_forces_module *module, fleck_particle_block *block)
{
    if (!block->uniforms->environment->force_slots && !WIDE_RECORDS)
        return;
    const fleck_affine outward = to_world(block), inward = from_world(block);
    fleck_lanes scale;
    evaluate(&scale, &module->scale, block);
    open_sums(block->motion->acceleration, block);
    FOR_LANES(i, block->count) {
        const wide3 position = wide3_point(&outward, wide3_load(block->motion->middle, i)),
                    sum = sum_world_forces(block->uniforms->environment, position);
        add_to_sums(block->motion->acceleration, i,
                    wide3_scale(wide3_vector(&inward, sum), lanes_at(&scale, i)));
    }
}
#endif
