// A disc, a ring or an arc: on the ground in 3D, and in the picture's plane in 2D.
typedef struct {
    fleck_spacing spacing;
    fleck_scalar radius, inner_radius, arc;
    int from, distribution;
} circle_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(circle) = {
    FLECK_FIELD(SCALAR, circle_shape, radius, FLECK_REACH(LENGTH), .initial = {1},
                FLECK_AT_LEAST(0), .unit = "units", .help = "Of the rim, which is its surface."),
    FLECK_FIELD(SCALAR, circle_shape, inner_radius, FLECK_AT_LEAST(0), .unit = "units",
                .when = "from=volume", .help = "Leaves the middle empty."),
    FLECK_FIELD(SCALAR, circle_shape, arc, .initial = {360}, .unit = "°",
                .help = "From +X toward −Z; in 2D toward +Y."),
    FLECK_FROM_FIELD(circle_shape),
    FLECK_FIELD(CHOICE, circle_shape, distribution, FLECK_CHOICES("area", "radius"),
                .when = "from=volume",
                .help = "What positions are uniform in; by `radius` they crowd the middle."),
    FLECK_SPACING_FIELDS,
};

FLECK_SHAPE(circle, "A disc in XZ, or in 2D in XY; particles set out outward.", .spaced = true);
#else
FLECK_SHAPE_KERNEL(circle)(const circle_shape *circle, fleck_particle_block *block)
{
    fleck_lanes outer, inner, arc;
    evaluate(&outer, &circle->radius, block);
    evaluate(&inner, &circle->inner_radius, block);
    evaluate(&arc, &circle->arc, block);
    FOR_LANES(i, block->count) {
        wide3 direction = round_direction(wide_mul(wide_load(block->shape_output->order + i),
                                                   wide_div(lanes_at(&arc, i), wide_splat(360))),
                                          block->flat);
        wide radius = lanes_at(&outer, i);
        if (circle->from == FROM_VOLUME)
            radius = uniform_radius(lanes_at(&inner, i), radius, shape_random(block, i, 0),
                                    circle->distribution ? 1 : 2);
        put_birth(block, i, wide3_scale(direction, radius), direction);
    }
}
#endif
