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
FLECK_KERNEL(world_forces)(const world_forces_module *module, fleck_particle_block *block)
{
    if (!block->uniforms->environment->force_slots)
        return;
    const fleck_affine outward = to_world(block), inward = from_world(block);
    fleck_lanes scale;
    evaluate(&scale, &module->scale, block);
    open_sums(block->motion->acceleration, block);
    FOR_LANES(i, block->count) {
        wide3 position = wide3_point(&outward, wide3_load(block->motion->middle, i)),
              sum = wide3_of(0, 0, 0);
        for (uint32_t slots = block->uniforms->environment->force_slots; slots;
             slots &= slots - 1) {
            const fleck_force *force =
                &block->uniforms->environment->forces[fleck_lowest_bit(slots)];
            wide3 offset = wide3_sub(position, wide3_splat(force->position)),
                  direction = wide3_splat(force->direction);
            wide radius = wide_splat(force->radius);
            wide3 push =
                force->kind == FLECK_FORCE_BLAST ? push_away(offset, radius)
                : force->kind == FLECK_FORCE_VORTEX
                    ? push_around(offset, direction, radius)
                    : wide3_scale(direction, fade_with_distance(wide3_length(offset), radius));
            sum = wide3_along(sum, push, wide_splat(force->strength));
        }
        add_to_sums(block->motion->acceleration, i,
                    wide3_scale(wide3_vector(&inward, sum), lanes_at(&scale, i)));
    }
}
#endif
