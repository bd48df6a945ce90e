// Multiplies the alpha.
typedef struct {
    fleck_scalar alpha;
} opacity_module;

FLECK_FIELDS(opacity) = {
    FLECK_FIELD(SCALAR, opacity_module, alpha, .initial = {1},
                .help = "Multiplies the start colour's alpha."),
};

FLECK_KERNEL(opacity)(const opacity_module *opacity, fleck_slice *slice)
{
    multiply_by(&slice->look->color[3], &opacity->alpha, slice);
}

FLECK_MODULE(opacity, "Fades particles in and out.", .phase = FLECK_LOOK_COLOR);
