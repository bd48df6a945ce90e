// Adds an angle to the rotation.
typedef struct {
    fleck_scalar angle;
} rotation_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(rotation) = {
    FLECK_FIELD(SCALAR, rotation_module, angle, .unit = "°", .help = "Adds to the rotation."),
};

FLECK_MODULE(rotation, "Turns particles to an angle, usually by a curve over the life.",
             .phase = FLECK_PHASE_ROTATION);
#else
FLECK_KERNEL(rotation)(const rotation_module *rotation, fleck_particle_block *block)
{
    increase_by(&block->look->rotation, &rotation->angle, block);
}
#endif
