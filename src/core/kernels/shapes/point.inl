// One position, and any direction.
typedef struct {
    int from;
} point_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(point) = {
    FLECK_IDLE_FROM_FIELD(point_shape),
};

FLECK_SHAPE(point, "One position; particles set out in any direction.", .spaced = false);
#else
FLECK_SHAPE_KERNEL(point)(const point_shape *point, fleck_particle_block *block)
{
    (void)point;
    FOR_LANES(i, block->count)
        put_birth(block, i, wide3_of(0, 0, 0), any_direction(block, i, 0));
}
#endif
