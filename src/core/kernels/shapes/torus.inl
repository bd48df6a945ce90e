// A ring of tube about +Y; in 2D a band.
typedef struct {
    fleck_spacing spacing;
    fleck_scalar radius, tube, arc;
    int from;
} torus_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(torus) = {
    FLECK_FIELD(SCALAR, torus_shape, radius, FLECK_REACH(LENGTH), .initial = {1}, FLECK_AT_LEAST(0),
                .unit = "units", .help = "To the middle of the tube."),
    FLECK_FIELD(SCALAR, torus_shape, tube, FLECK_REACH(LENGTH), .initial = {0.25},
                FLECK_AT_LEAST(0), .unit = "units", .help = "The tube's own radius."),
    FLECK_FIELD(SCALAR, torus_shape, arc, .initial = {360}, .unit = "°",
                .help = "From +X toward −Z; in 2D toward +Y."),
    FLECK_FROM_FIELD(torus_shape),
    FLECK_SPACING_FIELDS,
};

FLECK_SHAPE(torus, "A ring of tube about +Y; particles set out away from the tube's middle.",
            .spaced = true);
#else
FLECK_SHAPE_KERNEL(torus)(const torus_shape *torus, fleck_particle_block *block)
{
    fleck_lanes radii, tubes, arc;
    evaluate(&radii, &torus->radius, block);
    evaluate(&tubes, &torus->tube, block);
    evaluate(&arc, &torus->arc, block);
    FOR_LANES(i, block->count) {
        wide radius = lanes_at(&radii, i), depth = lanes_at(&tubes, i), rise = wide_zero(),
             out = wide_one();
        if (torus->from == FROM_VOLUME)
            depth =
                uniform_radius(wide_zero(), depth, shape_random(block, i, 0), block->flat ? 1 : 2);
        if (!block->flat)
            wide_sine_cosine(shape_random(block, i, 1), &rise, &out);
        // The outer side of the tube is longer than the inner. Of a position and its mirror image,
        // each is taken in proportion to its distance from the axis.
        wide outer_fraction = wide_ratio(wide_mul_add(depth, out, radius), wide_scale(radius, 2));
        out = wide_select(wide_less(shape_random(block, i, 2), outer_fraction), out,
                          wide_negate(out));
        wide3 outward = round_direction(wide_mul(wide_load(block->shape_output->order + i),
                                                 wide_div(lanes_at(&arc, i), wide_splat(360))),
                                        block->flat);
        wide3 direction = wide3_along(wide3_scale(outward, out), wide3_of(0, 1, 0), rise);
        put_birth(block, i, wide3_along(wide3_scale(outward, radius), direction, depth), direction);
    }
}
#endif
