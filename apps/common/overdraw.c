#include "overdraw.h"

#include <math.h>

enum { MAX_VERTICES = 4 << 20 };

static double count_vertices(const fleck_draw_list *list)
{
    double count = 0;
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        const fleck_mesh *mesh = fleck_list_material(list, batch->material)->mesh;
        count += (double)batch->count * (mesh ? (double)mesh->vertex_count : 4);
    }
    return count;
}

static void transform(const float matrix[16], const double from[4], double to[4])
{
    for (int row = 0; row < 4; row++)
        to[row] = matrix[row] * from[0] + matrix[4 + row] * from[1] + matrix[8 + row] * from[2] +
                  matrix[12 + row] * from[3];
}

// As a fraction of the picture. Corners outside it are moved to its edge.
static double triangle_area(const fleck_draw_list *list, const fleck_triangles *all, size_t first)
{
    double x[3], y[3];
    for (size_t i = 0; i < 3; i++) {
        const float *position = all->vertices[all->indices[first + i]].position;
        double seen[4], clip[4];
        transform(list->view, (double[4]){position[0], position[1], position[2], 1}, seen);
        transform(list->projection, seen, clip);
        if (!(clip[3] > 0))
            return 0;
        x[i] = fmin(fmax(clip[0] / clip[3], -1), 1);
        y[i] = fmin(fmax(clip[1] / clip[3], -1), 1);
    }
    return fabs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 8;
}

double measure_overdraw(fleck_view *view, const fleck_draw_list *list)
{
    const fleck_triangles *all =
        count_vertices(list) <= MAX_VERTICES ? fleck_view_triangles(view) : NULL;
    if (!all)
        return NAN;

    double area = 0;
    for (size_t i = 0; i < all->index_count; i += 3)
        area += triangle_area(list, all, i);
    return area;
}
