// One place, and any direction.
typedef struct {
    int from;
} point_shape;

FLECK_FIELDS(point) = {
    FLECK_IDLE_FROM_FIELD(point_shape),
};

FLECK_KERNEL(point)(const point_shape *point, fleck_slice *slice)
{
    (void)point;
    FOR_LANES(i, slice->count)
        put_birth(slice, i, wide3_of(0, 0, 0), any_direction(slice, i, 0));
}

FLECK_SHAPE(point, "One place; particles set out in any direction.", .spaced = false);
