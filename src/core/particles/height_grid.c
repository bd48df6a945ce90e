// Between two edges of the grid's triangles, a segment's height above the surface is linear. So the
// trace goes from edge to edge, and misses no ridge however long the segment is.
#include "height_grid.h"

#include "core/base/support.h"
#include "core/effect/value.h"

// A coordinate along a segment, and the next whole number that it passes.
typedef struct grid_line {
    double start, move;
    double next, next_fraction;
} grid_line;

// The part of a segment that is over the grid, and the outward normal of the side that it comes in
// by.
typedef struct grid_span {
    double enter, leave;
    fleck_vec3 side;
} grid_span;

// The plane of one triangle: its height is base + per_column × column + per_row × row.
typedef struct grid_facet {
    double base, per_column, per_row;
} grid_facet;

static double grid_coordinate(const fleck_height_grid *grid, fleck_vec3 axis, fleck_vec3 position)
{
    return ((double)position.x - grid->origin.x) * axis.x +
           ((double)position.y - grid->origin.y) * axis.y +
           ((double)position.z - grid->origin.z) * axis.z;
}

static grid_line grid_line_of(const fleck_height_grid *grid, fleck_vec3 axis, fleck_vec3 from,
                              fleck_vec3 to)
{
    const double start = grid_coordinate(grid, axis, from);
    return (grid_line){.start = start, .move = grid_coordinate(grid, axis, to) - start};
}

static double grid_line_at(const grid_line *line, double fraction)
{
    return line->start + line->move * fraction;
}

static void aim_grid_line(grid_line *line, double next)
{
    line->next = next;
    line->next_fraction = line->move != 0 ? (next - line->start) / line->move : 2;
}

// Narrows a span to where a coordinate is from 0 to `last`. False if nothing is left.
static bool clip_grid_span(grid_span *span, const grid_line *line, int last, fleck_vec3 axis)
{
    const double end = line->start + line->move;
    if (line->start >= 0 && line->start <= last && end >= 0 && end <= last)
        return true;
    if (!(fabs(line->move) > 0))
        return false;

    const double at_first = -line->start / line->move, at_last = (last - line->start) / line->move;
    if (FLECK_MIN(at_first, at_last) > span->enter) {
        span->enter = FLECK_MIN(at_first, at_last);
        span->side = line->move > 0 ? vec3_scale(axis, -1) : axis;
    }
    span->leave = FLECK_MIN(span->leave, FLECK_MAX(at_first, at_last));
    return span->enter < span->leave;
}

static int grid_cell(double coordinate, int samples)
{
    return coordinate > 0 ? (int)FLECK_MIN(coordinate, FLECK_MAX(samples - 2, 0)) : 0;
}

static grid_facet grid_facet_at(const fleck_height_grid *grid, double column, double row)
{
    const int c = grid_cell(column, grid->columns), r = grid_cell(row, grid->rows);
    FLECK_ASSERT(c + 1 < grid->columns && r < grid->rows);
    const float *first = grid->heights + (size_t)r * grid->columns + c;
    const float *second = grid->rows > 1 ? first + grid->columns : first;

    const bool by_first_row = column - c >= row - r;
    const double per_column =
        by_first_row ? (double)first[1] - first[0] : (double)second[1] - second[0];
    const double per_row =
        by_first_row ? (double)second[1] - first[1] : (double)second[0] - first[0];
    return (grid_facet){first[0] - per_column * c - per_row * r, per_column, per_row};
}

static double height_over_facet(const grid_facet *facet, const grid_line *column,
                                const grid_line *row, const grid_line *height, double fraction)
{
    return grid_line_at(height, fraction) -
           (facet->base + facet->per_column * grid_line_at(column, fraction) +
            facet->per_row * grid_line_at(row, fraction));
}

// `below` is how far under the facet the ball is, in heights.
static fleck_grid_hit grid_facet_hit(const fleck_height_grid *grid, const grid_facet *facet,
                                     double fraction, double below)
{
    const fleck_vec3 u = grid->to_column, v = grid->to_row, up = grid->to_height;
    const double x = up.x - facet->per_column * u.x - facet->per_row * v.x,
                 y = up.y - facet->per_column * u.y - facet->per_row * v.y,
                 z = up.z - facet->per_column * u.z - facet->per_row * v.z;
    const double length = FLECK_MAX(sqrt(x * x + y * y + z * z), 1e-300);
    return (fleck_grid_hit){
        (float)fraction, (float)FLECK_MIN(below / length, FLECK_HUGE),
        fleck_xyz((float)(x / length), (float)(y / length), (float)(z / length))};
}

bool fleck_height_grid_trace(const fleck_height_grid *grid, fleck_vec3 from, fleck_vec3 to,
                             float radius, float slack, fleck_grid_hit *hit)
{
    grid_line height = grid_line_of(grid, grid->to_height, from, to);
    height.start -= (double)radius * grid->heights_per_unit;
    if (!(FLECK_MIN(height.start, height.start + height.move) < grid->highest))
        return false;

    grid_line column = grid_line_of(grid, grid->to_column, from, to),
              row = grid_line_of(grid, grid->to_row, from, to);
    grid_span span = {.enter = 0, .leave = 1};
    if (!clip_grid_span(&span, &column, grid->columns - 1, grid->to_column) ||
        !clip_grid_span(&span, &row, grid->rows - 1, grid->to_row))
        return false;

    grid_line diagonal = {.start = column.start - row.start, .move = column.move - row.move};
    grid_line *const lines[3] = {&column, &row, &diagonal};
    for (int i = 0; i < 3; i++) {
        const double at = grid_line_at(lines[i], span.enter);
        aim_grid_line(lines[i], lines[i]->move > 0 ? floor(at) + 1 : ceil(at) - 1);
    }

    // Far from the grid a whole number may be lost in rounding, so the pieces are counted too.
    const int most_pieces = 2 * (grid->columns + grid->rows) + 2;
    double start = span.enter, above = 0;
    for (int piece = 0; piece < most_pieces && start < span.leave; piece++) {
        double end = span.leave;
        for (int i = 0; i < 3; i++)
            end = FLECK_MIN(end, lines[i]->next_fraction);
        end = FLECK_MAX(end, start);
        const double middle = (start + end) / 2;
        const grid_facet facet =
            grid_facet_at(grid, grid_line_at(&column, middle), grid_line_at(&row, middle));

        if (piece == 0)
            above = height_over_facet(&facet, &column, &row, &height, start);
        if (piece == 0 && above < 0) {
            if (start > 0)
                *hit = (fleck_grid_hit){(float)start, 0, vec3_unit(span.side, fleck_xyz(0, 1, 0))};
            else
                *hit = grid_facet_hit(grid, &facet, 0, -above);
            if (!grid->one_sided || (start == 0 && hit->depth <= radius + slack))
                return true;
        }

        const double after = height_over_facet(&facet, &column, &row, &height, end);
        if (above >= 0 && after < 0) {
            *hit = grid_facet_hit(grid, &facet, start + (end - start) * above / (above - after), 0);
            return true;
        }

        for (int i = 0; i < 3; i++)
            if (lines[i]->next_fraction <= end)
                aim_grid_line(lines[i], lines[i]->next + (lines[i]->move > 0 ? 1 : -1));
        start = end;
        above = after;
    }
    return false;
}
