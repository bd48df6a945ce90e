// The height fields that the game gives a world.
#include "validate.h"

#include <string.h>

#define MAX_GRID_SAMPLES (1 << 28)

static size_t height_bytes(const fleck_height_grid *grid)
{
    return (size_t)grid->columns * (size_t)grid->rows * sizeof(float);
}

static fleck_vec3 step_or_axis(const fleck_world *world, fleck_vec3 step, fleck_vec3 axis)
{
    return vec3_equal(step, fleck_xyz(0, 0, 0)) ? upright_vector(&world->environment, axis) : step;
}

// False if the three steps do not span space.
static bool orient_grid(const fleck_world *world, const fleck_height_field *field,
                        fleck_height_grid *grid)
{
    fleck_affine steps = {step_or_axis(world, field->column_step, fleck_xyz(1, 0, 0)),
                          step_or_axis(world, field->up, fleck_xyz(0, 1, 0)),
                          step_or_axis(world, field->row_step, fleck_xyz(0, 0, 1)),
                          {0, 0, 0}};
    if (field->rows == 1)
        steps.z = vec3_unit(vec3_cross(steps.x, steps.y), fleck_xyz(0, 0, 0));

    const fleck_affine inverse = fleck_affine_inverse(&steps);
    grid->to_column = fleck_xyz(inverse.x.x, inverse.y.x, inverse.z.x);
    grid->to_height = fleck_xyz(inverse.x.y, inverse.y.y, inverse.z.y);
    if (field->rows > 1)
        grid->to_row = fleck_xyz(inverse.x.z, inverse.y.z, inverse.z.z);
    grid->heights_per_unit = vec3_length(grid->to_height);
    return grid->heights_per_unit > 0 && vector_is_valid(grid->to_column) &&
           vector_is_valid(grid->to_row) && vector_is_valid(grid->to_height);
}

// Fills in all of a grid but its heights.
static bool plan_grid(const fleck_world *world, const fleck_height_field *field,
                      fleck_height_grid *grid, fleck_error *error)
{
    const char *const name = "the height field";
    if (!field->heights || field->columns < 2 || field->rows < 1 ||
        field->rows > MAX_GRID_SAMPLES / field->columns)
        return fleck_fail(
            error, FLECK_ERROR_ARGUMENT, name, NULL,
            "it needs `heights`, at least 2 columns and a row, and at most %d samples",
            MAX_GRID_SAMPLES);
    if (!vector_is_valid(field->position) || !vector_is_valid(field->column_step) ||
        !vector_is_valid(field->row_step) || !vector_is_valid(field->up))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                          "its position or a step is not finite");

    *grid = (fleck_height_grid){.columns = field->columns,
                                .rows = field->rows,
                                .origin = field->position,
                                .highest = -FLECK_HUGE,
                                .one_sided = field->one_sided,
                                .surface = field->surface};
    if (!orient_grid(world, field, grid))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                          "`column_step`, `row_step` and `up` lie in one plane");

    for (int i = 0; i < field->columns * field->rows; i++) {
        if (!number_is_valid(field->heights[i]))
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                              "the height in column %d of row %d is not finite", i % field->columns,
                              i / field->columns);
        grid->highest = FLECK_MAX(field->heights[i], grid->highest);
    }
    return true;
}

bool fleck_world_set_height_field(fleck_world *world, int slot, const fleck_height_field *field,
                                  fleck_error *error)
{
    if (slot < 0 || slot >= FLECK_MAX_HEIGHT_FIELDS)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, "the height field", NULL,
                          "its slot must be from 0 to %d", FLECK_MAX_HEIGHT_FIELDS - 1);
    fleck_environment *environment = &world->environment;
    fleck_height_grid *old = &environment->height_fields[slot], grid = {0};

    if (field) {
        fleck_height_field own = fleck_height_field_defaults();
        fleck_adopt(&own, sizeof own, field);
        if (!plan_grid(world, &own, &grid, error))
            return false;
        grid.heights = height_bytes(&grid) == height_bytes(old)
                           ? old->heights
                           : fleck_world_allocate(world, height_bytes(&grid));
        if (!grid.heights)
            return fleck_fail_memory(error, "the height field");
        memcpy(grid.heights, own.heights, height_bytes(&grid));
    }

    if (old->heights != grid.heights)
        fleck_world_free(world, old->heights, height_bytes(old));
    *old = grid;
    environment->height_field_slots &= ~(1U << slot);
    environment->height_field_slots |= field ? 1U << slot : 0;
    return true;
}
