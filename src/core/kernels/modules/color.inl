// Multiplies the colour.
typedef struct {
    fleck_color_value color;
} color_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(color) = {
    FLECK_FIELD(COLOR, color_module, color, .initial = {1, 1, 1, 1},
                .help = "Multiplies the start colour."),
};

FLECK_MODULE(color, "Changes the colour, usually by a gradient over the life.",
             .phase = FLECK_PHASE_COLOR);
#else
FLECK_KERNEL(color)(const color_module *module, fleck_particle_block *block)
{
    multiply_by_color(block->look->color, &module->color, block);
}
#endif
