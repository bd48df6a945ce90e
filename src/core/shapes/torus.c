// A ring of tube about +Y; in 2D a band.
typedef struct {
    fleck_spacing spacing;
    fleck_scalar radius, tube, arc;
    int from;
} torus_shape;

FLECK_FIELDS(torus) = {
    FLECK_FIELD(SCALAR, torus_shape, radius, .initial = {1}, FLECK_AT_LEAST(0), .unit = "units",
                .help = "To the middle of the tube."),
    FLECK_FIELD(SCALAR, torus_shape, tube, .initial = {0.25}, FLECK_AT_LEAST(0), .unit = "units",
                .help = "The tube's own radius."),
    FLECK_FIELD(SCALAR, torus_shape, arc, .initial = {360}, .unit = "°",
                .help = "From +X toward −Z; in 2D toward +Y."),
    FLECK_FROM_FIELD(torus_shape),
    FLECK_SPACING_FIELDS,
};

FLECK_KERNEL(torus)(const torus_shape *torus, fleck_slice *slice)
{
    fleck_lanes radii, tubes, arc;
    evaluate(&radii, &torus->radius, slice);
    evaluate(&tubes, &torus->tube, slice);
    evaluate(&arc, &torus->arc, slice);
    FOR_LANES(i, slice->count) {
        wide radius = lanes_at(&radii, i), depth = lanes_at(&tubes, i), rise = wide_zero(),
             out = wide_one();
        if (torus->from == FROM_VOLUME)
            depth =
                uniform_radius(wide_zero(), depth, shape_random(slice, i, 0), slice->flat ? 1 : 2);
        if (!slice->flat)
            wide_sine_cosine(shape_random(slice, i, 1), &rise, &out);
        // The outer side of the tube is longer than the inner. Of a place and its mirror image,
        // each is taken in proportion to its distance from the axis.
        wide outer_share = wide_ratio(wide_mul_add(depth, out, radius), wide_scale(radius, 2));
        out = wide_select(wide_less(shape_random(slice, i, 2), outer_share), out, wide_negate(out));
        wide3 outward = round_direction(wide_mul(wide_load(slice->birthplace->order + i),
                                                 wide_div(lanes_at(&arc, i), wide_splat(360))),
                                        slice->flat);
        wide3 direction = wide3_along(wide3_scale(outward, out), wide3_of(0, 1, 0), rise);
        put_birth(slice, i, wide3_along(wide3_scale(outward, radius), direction, depth), direction);
    }
}

FLECK_SHAPE(torus, "A ring of tube about +Y; particles set out away from the tube's middle.",
            .spaced = true);
