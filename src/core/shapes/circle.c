// A disc, a ring or an arc: on the ground in 3D, and in the picture's plane in 2D.
typedef struct {
    fleck_spacing spacing;
    fleck_scalar radius, inner_radius, arc;
    int from, distribution;
} circle_shape;

FLECK_FIELDS(circle) = {
    FLECK_FIELD(SCALAR, circle_shape, radius, .initial = {1}, FLECK_AT_LEAST(0), .unit = "units",
                .help = "Of the rim, which is its surface."),
    FLECK_FIELD(SCALAR, circle_shape, inner_radius, FLECK_AT_LEAST(0), .unit = "units",
                .when = "from=volume", .help = "Leaves the middle empty."),
    FLECK_FIELD(SCALAR, circle_shape, arc, .initial = {360}, .unit = "°",
                .help = "From +X toward −Z; in 2D toward +Y."),
    FLECK_FROM_FIELD(circle_shape),
    FLECK_FIELD(CHOICE, circle_shape, distribution, FLECK_CHOICES("area", "radius"),
                .when = "from=volume",
                .help = "What places are uniform in; by `radius` they crowd the middle."),
    FLECK_SPACING_FIELDS,
};

FLECK_KERNEL(circle)(const circle_shape *circle, fleck_slice *slice)
{
    fleck_lanes outer, inner, arc;
    evaluate(&outer, &circle->radius, slice);
    evaluate(&inner, &circle->inner_radius, slice);
    evaluate(&arc, &circle->arc, slice);
    FOR_LANES(i, slice->count) {
        wide3 direction = round_direction(wide_mul(wide_load(slice->birthplace->order + i),
                                                   wide_div(lanes_at(&arc, i), wide_splat(360))),
                                          slice->flat);
        wide radius = lanes_at(&outer, i);
        if (circle->from == FROM_VOLUME)
            radius = uniform_radius(lanes_at(&inner, i), radius, shape_random(slice, i, 0),
                                    circle->distribution ? 1 : 2);
        put_birth(slice, i, wide3_scale(direction, radius), direction);
    }
}

FLECK_SHAPE(circle, "A disc in XZ, or in 2D in XY; particles set out outward.", .spaced = true);
