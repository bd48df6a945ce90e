// A ball or a shell; in 2D a disc or a ring.
typedef struct {
    fleck_scalar radius, inner_radius;
    int from;
} sphere_shape;

#ifdef FLECK_DEFINING
// clang-format off
#define SPHERE_FIELDS \
    FLECK_FIELD(SCALAR, sphere_shape, radius, FLECK_REACH(LENGTH), .initial = {1}, FLECK_AT_LEAST(0), .unit = "units", \
                .help = "The outer radius."), \
    FLECK_FIELD(SCALAR, sphere_shape, inner_radius, FLECK_AT_LEAST(0), .unit = "units", \
                .when = "from=volume", .help = "Leaves the middle empty."), \
    FLECK_FROM_FIELD(sphere_shape)
// clang-format on

FLECK_FIELDS(sphere) = {SPHERE_FIELDS};

FLECK_SHAPE(sphere, "A ball; particles set out outward.", .spaced = false);
#else
// The part of a sphere within `degrees` of +Y.
static void fill_sphere(const sphere_shape *sphere, fleck_particle_block *block, float degrees)
{
    fleck_lanes outer, inner;
    evaluate(&outer, &sphere->radius, block);
    evaluate(&inner, &sphere->inner_radius, block);
    FOR_LANES(i, block->count) {
        wide3 direction = cone_direction(wide_splat(degrees), shape_random(block, i, 0),
                                         shape_random(block, i, 1), block->flat);
        wide radius = lanes_at(&outer, i);
        if (sphere->from == FROM_VOLUME)
            radius = uniform_radius(lanes_at(&inner, i), radius, shape_random(block, i, 2),
                                    block->flat ? 2 : 3);
        put_birth(block, i, wide3_scale(direction, radius), direction);
    }
}

FLECK_SHAPE_KERNEL(sphere)(const sphere_shape *sphere, fleck_particle_block *block)
{
    fill_sphere(sphere, block, 180);
}
#endif
