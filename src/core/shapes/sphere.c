// A ball or a shell; in 2D a disc or a ring.
typedef struct {
    fleck_scalar radius, inner_radius;
    int from;
} sphere_shape;

// clang-format off
#define SPHERE_FIELDS \
    FLECK_FIELD(SCALAR, sphere_shape, radius, .initial = {1}, FLECK_AT_LEAST(0), .unit = "units", \
                .help = "The outer radius."), \
    FLECK_FIELD(SCALAR, sphere_shape, inner_radius, FLECK_AT_LEAST(0), .unit = "units", \
                .when = "from=volume", .help = "Leaves the middle empty."), \
    FLECK_FROM_FIELD(sphere_shape)
// clang-format on

FLECK_FIELDS(sphere) = {SPHERE_FIELDS};

// The part of a sphere within `degrees` of +Y.
static void fill_sphere(const sphere_shape *sphere, fleck_slice *slice, float degrees)
{
    fleck_lanes outer, inner;
    evaluate(&outer, &sphere->radius, slice);
    evaluate(&inner, &sphere->inner_radius, slice);
    FOR_LANES(i, slice->count) {
        wide3 direction = cone_direction(wide_splat(degrees), shape_random(slice, i, 0),
                                         shape_random(slice, i, 1), slice->flat);
        wide radius = lanes_at(&outer, i);
        if (sphere->from == FROM_VOLUME)
            radius = uniform_radius(lanes_at(&inner, i), radius, shape_random(slice, i, 2),
                                    slice->flat ? 2 : 3);
        put_birth(slice, i, wide3_scale(direction, radius), direction);
    }
}

FLECK_KERNEL(sphere)(const sphere_shape *sphere, fleck_slice *slice)
{
    fill_sphere(sphere, slice, 180);
}

FLECK_SHAPE(sphere, "A ball; particles set out outward.", .spaced = false);
