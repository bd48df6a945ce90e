// Multiplies the size.
typedef struct {
    fleck_vector scale;
} size_module;

FLECK_FIELDS(size) = {
    FLECK_FIELD(SIZE, size_module, scale, .initial = {1, 1, 1},
                .help = "Multiplies the start size, or each of its axes."),
};

FLECK_KERNEL(size)(const size_module *size, fleck_slice *slice)
{
    fleck_look *look = slice->look;
    if (!size->scale.same)
        unsquare(look, slice->count);
    for (int axis = 0; axis < (look->square ? 1 : 3); axis++)
        multiply_by(&look->size[axis], &size->scale.part[axis], slice);
}

FLECK_MODULE(size, "Grows and shrinks particles.", .phase = FLECK_LOOK_SIZE);
