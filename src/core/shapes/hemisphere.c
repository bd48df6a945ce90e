// The half of a sphere that lies toward +Y.
typedef sphere_shape hemisphere_shape;

FLECK_FIELDS(hemisphere) = {SPHERE_FIELDS};

FLECK_KERNEL(hemisphere)(const hemisphere_shape *hemisphere, fleck_slice *slice)
{
    fill_sphere(hemisphere, slice, 90);
}

FLECK_SHAPE(hemisphere, "The upper half of a ball; particles set out outward.", .spaced = false);
