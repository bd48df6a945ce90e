// A cone about +Y: its base, or the frustum above it.
typedef struct {
    fleck_spacing spacing;
    fleck_scalar angle, radius, length, arc;
    int from;
} cone_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(cone) = {
    FLECK_FIELD(SCALAR, cone_shape, angle, .initial = {25}, FLECK_WITHIN(0, 180), .unit = "°",
                .help = "The half-angle."),
    FLECK_FIELD(SCALAR, cone_shape, radius, FLECK_REACH(LENGTH), FLECK_AT_LEAST(0), .unit = "units",
                .help = "Of the base."),
    FLECK_FIELD(
        SCALAR, cone_shape, length, FLECK_REACH(LENGTH), FLECK_AT_LEAST(0), .unit = "units",
        .help = "With 0, positions fill the base; otherwise the frustum up to this height."),
    FLECK_FIELD(SCALAR, cone_shape, arc, .initial = {360}, .unit = "°",
                .help = "The part of the way round that it covers, from +X toward −Z; in 3D only."),
    FLECK_FROM_FIELD(cone_shape),
    FLECK_SPACING_FIELDS,
};

FLECK_SHAPE(cone, "A jet along +Y; directions are uniform over its solid angle.", .spaced = true);
#else
// A fraction of the frustum's height, by how much of it lies at each: in proportion to the radius
// there, or with `dimensions` 3 to its square. The forms hold for equal radii too.
static inline wide cone_height(wide base, wide top, wide fraction, int dimensions)
{
    wide there = uniform_radius(base, top, fraction, dimensions);
    wide whole = wide_add(base, top), part = wide_add(base, there);
    if (dimensions == 3) {
        whole = wide_mul_add(whole, top, wide_mul(base, base));
        part = wide_mul_add(part, there, wide_mul(base, base));
    }
    return wide_select(wide_greater(part, wide_splat(1e-18F)),
                       wide_min(wide_div(wide_mul(fraction, whole), part), wide_one()), fraction);
}

FLECK_SHAPE_KERNEL(cone)(const cone_shape *cone, fleck_particle_block *block)
{
    const bool filled = cone->from == FROM_VOLUME, flat = block->flat;
    fleck_lanes angle, base, length, arc;
    evaluate(&arc, &cone->arc, block);
    evaluate(&angle, &cone->angle, block);
    evaluate(&base, &cone->radius, block);
    evaluate(&length, &cone->length, block);
    FOR_LANES(i, block->count) {
        // A particle leaves from the side that it heads for, so the jet fans out.
        wide turns = wide_load(block->shape_output->order + i),
             fraction = shape_random(block, i, 0);
        if (!flat)
            turns = wide_mul(turns, wide_div(lanes_at(&arc, i), wide_splat(360)));
        if (flat && cone->spacing.mode != FLECK_SPACING_RANDOM)
            fraction = wide_abs(wide_mul_add(turns, wide_splat(2), wide_splat(-1)));
        wide3 direction = cone_direction(lanes_at(&angle, i), fraction, turns, flat),
              position = wide3_of(0, 0, 0);
        wide radius = lanes_at(&base, i);
        if (!lanes_are(&length, 0)) {
            wide sine, cosine;
            wide_sine_cosine(wide_scale(wide_min(lanes_at(&angle, i), wide_splat(89)), 1.F / 360),
                             &sine, &cosine);
            wide top = wide_mul_add(lanes_at(&length, i), wide_div(sine, cosine), radius),
                 height = shape_random(block, i, 1);
            if (filled || !flat)
                height = cone_height(radius, top, height, filled && !flat ? 3 : 2);
            radius = wide_mix(radius, top, height);
            position.y = wide_mul(height, lanes_at(&length, i));
        }
        if (!lanes_are(&base, 0) || !lanes_are(&length, 0)) {
            if (filled)
                radius =
                    uniform_radius(wide_zero(), radius, shape_random(block, i, 2), flat ? 1 : 2);
            wide3 outward =
                flat ? (wide3){wide_signed(wide_one(), direction.x), wide_zero(), wide_zero()}
                     : round_direction(turns, false);
            position = wide3_along(position, outward, radius);
        }
        put_birth(block, i, position, direction);
    }
}
#endif
