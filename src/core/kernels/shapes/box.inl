// A box: its volume, its faces or its edges.
typedef struct {
    fleck_vector size;
    int from;
} box_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(box) = {
    FLECK_FIELD(VECTOR, box_shape, size, FLECK_REACH(HALF_LENGTH), .initial = {1, 1, 1},
                .unit = "units", .help = "The full size."),
    FLECK_FIELD(CHOICE, box_shape, from, FLECK_CHOICES("volume", "surface", "edge"),
                .help = "Whether positions fill it, cover its faces or line its edges."),
};

FLECK_SHAPE(box, "A box; particles set out along +Y.", .spaced = false);
#else
FLECK_SHAPE_KERNEL(box)(const box_shape *box, fleck_particle_block *block)
{
    const wide3 half = wide3_of(0.5F, 0.5F, 0.5F);
    fleck_lanes sizes[3];
    evaluate_vector(sizes, &box->size, block);
    FOR_LANES(i, block->count) {
        wide3 size = {wide_abs(lanes_at(&sizes[0], i)), wide_abs(lanes_at(&sizes[1], i)),
                      block->flat ? wide_zero() : wide_abs(lanes_at(&sizes[2], i))};
        wide3 position = wide3_sub((wide3){shape_random(block, i, 0), shape_random(block, i, 1),
                                           shape_random(block, i, 2)},
                                   half);
        if (box->from != FROM_VOLUME) {
            // Picks an axis: by the length of the edges along it, or the area of the faces across
            // it.
            bool edges = box->from == FROM_EDGE || block->flat;
            wide3 weight = edges ? size
                                 : (wide3){wide_mul(size.y, size.z), wide_mul(size.z, size.x),
                                           wide_mul(size.x, size.y)};
            wide pick = wide_mul(shape_random(block, i, 3), wide3_reach(weight));
            wide_mask x = wide_less(pick, weight.x),
                      z = wide_at_most(wide_add(weight.x, weight.y), pick),
                      y = mask_not(mask_or(x, z));
            wide3 side = {wide_signed(half.x, position.x), wide_signed(half.x, position.y),
                          wide_signed(half.x, position.z)};
            wide3 picked = edges ? position : side, other = edges ? side : position;
            position = (wide3){wide_select(x, picked.x, other.x), wide_select(y, picked.y, other.y),
                               wide_select(z, picked.z, other.z)};
        }
        put_birth(block, i, wide3_mul(position, size), wide3_of(0, 1, 0));
    }
}
#endif
