// The half of a sphere that lies toward +Y.
typedef sphere_shape hemisphere_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(hemisphere) = {SPHERE_FIELDS};

FLECK_SHAPE(hemisphere, "The upper half of a ball; particles set out outward.", .spaced = false);
#else
FLECK_SHAPE_KERNEL(hemisphere)(const hemisphere_shape *hemisphere, fleck_particle_block *block)
{
    fill_sphere(hemisphere, block, 90);
}
#endif
