// The centres of a grid's cells, one after another: the pieces of something that shatters.
typedef struct {
    int columns, rows, from;
    fleck_vector size;
} grid_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(grid) = {
    FLECK_FIELD(INTEGER, grid_shape, columns, .initial = {4}, FLECK_WITHIN(1, 2000),
                .help = "Cells across."),
    FLECK_FIELD(INTEGER, grid_shape, rows, .initial = {4}, FLECK_WITHIN(1, 2000),
                .help = "Cells down. Particle k takes cell k, by rows from the top left."),
    FLECK_FIELD(VECTOR, grid_shape, size, FLECK_REACH(HALF_LENGTH), .initial = {1, 1, 0},
                .unit = "units", .help = "The full width and height."),
    FLECK_IDLE_FROM_FIELD(grid_shape),
};

FLECK_SHAPE(grid, "The cells of a grid in XY; particles set out away from its centre.",
            .spaced = false);
#else
FLECK_SHAPE_KERNEL(grid)(const grid_shape *grid, fleck_particle_block *block)
{
    const int cells = grid->columns * grid->rows;
#if WIDE_RECORDS
    const wide first = wide_from_bits(bits_modulo(recorded_id(block), cells));
#else
    const wide first = wide_splat((float)(block->shape_output->first_id % (uint64_t)cells));
#endif
    const wide columns = wide_splat((float)grid->columns), rows = wide_splat((float)grid->rows),
               half = wide_splat(0.5F);
    fleck_lanes size[3];
    evaluate_vector(size, &grid->size, block);
    FOR_LANES(i, block->count) {
        wide cell = wide_modulo(wide_add(wide_add(wide_steps(), first), wide_splat((float)i)),
                                (float)cells);
        wide column = wide_modulo(cell, (float)grid->columns),
             row = wide_div(wide_sub(cell, column), columns);
        wide across = wide_sub(wide_add(column, half), wide_mul(columns, half)),
             up = wide_sub(wide_mul(rows, half), wide_add(row, half));
        wide3 position = {wide_div(wide_mul(across, lanes_at(&size[0], i)), columns),
                          wide_div(wide_mul(up, lanes_at(&size[1], i)), rows), wide_zero()};
        put_birth(block, i, position, wide3_unit(position, wide3_of(0, 1, 0)));
    }
}
#endif
