// Multiplies the colour.
typedef struct {
    fleck_paint color;
} color_module;

FLECK_FIELDS(color) = {
    FLECK_FIELD(COLOR, color_module, color, .initial = {1, 1, 1, 1},
                .help = "Multiplies the start colour."),
};

FLECK_KERNEL(color)(const color_module *module, fleck_slice *slice)
{
    multiply_by_paint(slice->look->color, &module->color, slice);
}

FLECK_MODULE(color, "Changes the colour, usually by a gradient over the life.",
             .phase = FLECK_LOOK_COLOR);
