// Multiplies the alpha.
typedef struct {
    fleck_scalar alpha;
} opacity_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(opacity) = {
    FLECK_FIELD(SCALAR, opacity_module, alpha, .initial = {1},
                .help = "Multiplies the start colour's alpha."),
};

FLECK_MODULE(opacity, "Fades particles in and out.", .phase = FLECK_PHASE_COLOR);
#else
FLECK_KERNEL(opacity)(const opacity_module *opacity, fleck_particle_block *block)
{
    multiply_by(&block->look->color[3], &opacity->alpha, block);
}
#endif
