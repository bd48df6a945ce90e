// Turns the colour about the grey diagonal of the RGB cube.
typedef struct {
    fleck_scalar shift;
} hue_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(hue) = {
    FLECK_FIELD(SCALAR, hue_module, shift, .unit = "°",
                .help = "120 takes red to green, and green to blue."),
};

FLECK_MODULE(hue, "Shifts the hue of the colour so far.", .phase = FLECK_PHASE_COLOR);
#else
FLECK_KERNEL(hue)(const hue_module *hue, fleck_particle_block *block)
{
    const wide3 grey = wide3_of(0.57735027F, 0.57735027F, 0.57735027F);
    fleck_lanes shift, *color = block->look->color;
    evaluate(&shift, &hue->shift, block);
    open_sums(color, block);
    FOR_LANES(i, block->count) {
        wide3 turned =
            wide3_turn(lanes3_at(color, i), grey, wide_scale(lanes_at(&shift, i), 1.F / 360));
        wide3_store_at(color[0].value + i, color[1].value + i, color[2].value + i,
                       (wide3){wide_max(turned.x, wide_zero()), wide_max(turned.y, wide_zero()),
                               wide_max(turned.z, wide_zero())});
    }
}
#endif
