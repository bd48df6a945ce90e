// Turns the colour about the grey diagonal of the RGB cube.
typedef struct {
    fleck_scalar shift;
    int model;
} hue_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(hue) = {
    FLECK_FIELD(SCALAR, hue_module, shift, .unit = "°",
                .help = "120 takes red to green, and green to blue."),
    FLECK_FIELD(
        CHOICE, hue_module, model, FLECK_CHOICES("rgb", "godot"),
        .help = "`rgb` keeps greys grey. `godot` turns as that engine does, which tints them."),
};

FLECK_MODULE(hue, "Shifts the hue of the colour so far.", .phase = FLECK_PHASE_COLOR);
#else
// Godot multiplies by the transpose of the usual hue rotation in YIQ.
static inline wide3 turn_hue_as_godot(wide3 color, wide turns)
{
    wide sine, cosine;
    wide_sine_cosine(turns, &sine, &cosine);
    wide3 kept = wide3_scale(wide3_of(0.299F, 0.587F, 0.114F),
                             wide_add(color.x, wide_add(color.y, color.z)));
    wide3 across =
        wide3_combine(wide3_of(0.168F, 0.330F, -0.497F), wide3_of(-0.328F, 0.035F, 0.292F),
                      wide3_of(1.250F, -1.050F, -0.203F), color);
    return wide3_along(wide3_along(kept, wide3_sub(color, kept), cosine), across, sine);
}

FLECK_KERNEL(hue)(const hue_module *hue, fleck_particle_block *block)
{
    fleck_lanes shift, *color = block->look->color;
    evaluate(&shift, &hue->shift, block);
    open_sums(color, block);
    if (!hue->model) {
        turn_about_grey(color, &shift, block->count);
        return;
    }
    FOR_LANES(i, block->count)
        store_turned_color(
            color, i,
            turn_hue_as_godot(lanes3_at(color, i), wide_scale(lanes_at(&shift, i), 1.F / 360)));
}
#endif
