#include "surface.h"

#include <string.h>

enum { MAX_SURFACE_SEGMENTS = 1024, MAX_GRID_LINES = MAX_SURFACE_SEGMENTS + 3 };

static const fleck_field surface_fields[] = {
    FLECK_FIELD(CHOICE, fleck_surface, shape, .flags = FLECK_FLAG_REQUIRED,
                FLECK_CHOICES("ring", "cylinder", "cone", "sphere", "dome", "spiral"),
                .help = "A ring lies in XY. The others go round +Y, and are open at their ends."),
    FLECK_FIELD(NUMBER, fleck_surface, radius, .initial = {1}, FLECK_AT_LEAST(0), .unit = "units",
                .help = "Of a ring's rim, or at the bottom."),
    FLECK_FIELD(NUMBER, fleck_surface, inner_radius, FLECK_AT_LEAST(0), .unit = "units",
                .when = "shape=ring", .help = "Of the hole."),
    FLECK_FIELD(NUMBER, fleck_surface, top_radius, FLECK_AT_LEAST_AND(0, FLECK_FLAG_OPTIONAL),
                .unit = "units", .when = "shape=cylinder|cone|spiral",
                .help = "The default is `radius`, or 0 for a cone."),
    FLECK_FIELD(NUMBER, fleck_surface, height, .initial = {1}, .unit = "units",
                .when = "shape=cylinder|cone|spiral", .help = "From the origin along +Y."),
    FLECK_FIELD(NUMBER, fleck_surface, arc, .initial = {360}, FLECK_WITHIN(0, 360), .unit = "°",
                .when = "shape=ring|cylinder|cone|sphere|dome",
                .help = "How far round it goes, counter-clockwise from +X."),
    FLECK_FIELD(NUMBER, fleck_surface, turns, .initial = {2}, FLECK_WITHIN(-64, 64),
                .when = "shape=spiral", .help = "Counter-clockwise as it rises, seen from above."),
    FLECK_FIELD(NUMBER, fleck_surface, width, .initial = {0.25}, FLECK_AT_LEAST(0), .unit = "units",
                .when = "shape=spiral", .help = "Of the band."),
    FLECK_FIELD(NUMBER, fleck_surface, tilt, FLECK_WITHIN(-90, 90), .unit = "°",
                .when = "shape=spiral", .help = "Leans the band outward; at 90 it lies flat."),
    FLECK_FIELD(NUMBERS, fleck_surface, fade_ends, .count = 2, FLECK_WITHIN(0, 1),
                .help = "The fractions of u over which it fades in at its start, and out at its "
                        "end."),
    FLECK_FIELD(NUMBERS, fleck_surface, fade_edges, .count = 2, FLECK_WITHIN(0, 1),
                .help = "The same for v: at the rim or the top, and at the hole or the bottom."),
    FLECK_FIELD(INTEGER, fleck_surface, segments, FLECK_WITHIN(0, MAX_SURFACE_SEGMENTS),
                .help = "The straight pieces along u; 0 for 48 in each turn."),
};
static const fleck_table surface_table =
    FLECK_TABLE("mesh", "A mesh that is made from numbers. u runs round it, and v across.",
                fleck_surface, surface_fields);

const fleck_table *fleck_mesh_table(void)
{
    return &surface_table;
}

static double surface_turns(const fleck_surface *surface)
{
    return surface->shape == FLECK_SURFACE_SPIRAL ? surface->turns : surface->arc / 360;
}

static bool surface_is_round(const fleck_surface *surface)
{
    return surface->shape == FLECK_SURFACE_SPHERE || surface->shape == FLECK_SURFACE_DOME;
}

// A point of the outline that is swept round the axis, and its normal.
typedef struct surface_profile {
    double radius, height, outward, upward;
} surface_profile;

static surface_profile profile_at(const fleck_surface *surface, double u, double v)
{
    const double radius = surface->radius, widening = surface->top_radius - radius;
    if (surface->shape == FLECK_SURFACE_RING)
        return (surface_profile){radius + (surface->inner_radius - radius) * v, 0, 0, 1};

    if (surface_is_round(surface)) {
        const double turns = v / (surface->shape == FLECK_SURFACE_DOME ? 4 : 2);
        const double sine = fleck_sine(turns), cosine = fleck_cosine(turns);
        return (surface_profile){radius * sine, radius * cosine, sine, cosine};
    }

    if (surface->shape == FLECK_SURFACE_SPIRAL) {
        const double sine = fleck_sine(surface->tilt / 360);
        const double cosine = fleck_cosine(surface->tilt / 360);
        const double across = (0.5 - v) * surface->width;
        return (surface_profile){radius + widening * u + across * sine,
                                 surface->height * u + across * cosine, cosine, -sine};
    }
    return (surface_profile){radius + widening * (1 - v), surface->height * (1 - v),
                             surface->height, -widening};
}

static fleck_mesh_vertex surface_vertex(const fleck_surface *surface, double u, double v)
{
    const surface_profile at = profile_at(surface, u, v);
    const double turns = u * surface_turns(surface);
    const double sine = fleck_sine(turns), cosine = fleck_cosine(turns);
    if (surface->shape == FLECK_SURFACE_RING)
        return (fleck_mesh_vertex){{(float)(at.radius * cosine), (float)(at.radius * sine), 0},
                                   {0, 0, 1},
                                   {(float)u, (float)v}};

    const fleck_vec3 normal = vec3_unit(
        fleck_xyz((float)(at.outward * cosine), (float)at.upward, (float)(-at.outward * sine)),
        fleck_xyz(0, 1, 0));
    return (fleck_mesh_vertex){
        {(float)(at.radius * cosine), (float)at.height, (float)(-at.radius * sine)},
        {normal.x, normal.y, normal.z},
        {(float)u, (float)v}};
}

// The values of u or of v at which the grid has vertices, rising from 0 to 1.
typedef struct grid_lines {
    double at[MAX_GRID_LINES];
    uint32_t count;
} grid_lines;

static void add_grid_line(grid_lines *lines, double at)
{
    uint32_t index = 0;
    while (lines->at[index] < at - 1e-5)
        index++;
    if (lines->at[index] < at + 1e-5)
        return;

    FLECK_ASSERT(lines->count < MAX_GRID_LINES);
    memmove(lines->at + index + 1, lines->at + index, (lines->count++ - index) * sizeof at);
    lines->at[index] = at;
}

// Even pieces, cut again where a fade ends.
static void find_grid_lines(grid_lines *lines, int pieces, const float fade[2])
{
    lines->count = (uint32_t)pieces + 1;
    for (int i = 0; i <= pieces; i++)
        lines->at[i] = (double)i / pieces;
    add_grid_line(lines, fade[0]);
    add_grid_line(lines, 1 - (double)fade[1]);
}

static double faded_at(double at, const float fade[2])
{
    const double in = at < fade[0] ? at / fade[0] : 1;
    const double out = 1 - at < fade[1] ? (1 - at) / fade[1] : 1;
    return FLECK_MIN(in, out);
}

static int surface_segments(const fleck_surface *surface)
{
    if (surface->segments)
        return surface->segments;
    return (int)FLECK_CLAMP(ceil(fabs(surface_turns(surface)) * 48), 12, MAX_SURFACE_SEGMENTS);
}

// A straight outline needs rows too: on a long trapezium, two triangles would zigzag a texture.
static int surface_rows(const fleck_surface *surface)
{
    if (surface_is_round(surface))
        return surface->shape == FLECK_SURFACE_DOME ? 12 : 24;
    return 4;
}

static void fill_surface(const fleck_surface *surface, const grid_lines *us, const grid_lines *vs,
                         fleck_mesh_vertex *vertices, bool fades)
{
    uint32_t *indices = (uint32_t *)(vertices + us->count * vs->count);
    uint8_t *colors = (uint8_t *)(indices + 6 * (us->count - 1) * (vs->count - 1));

    // Counter-clockwise from outside. A ring's rim is its top, so its u runs the other way.
    const bool reversed = surface->shape == FLECK_SURFACE_RING || surface_turns(surface) < 0;
    const uint32_t second = reversed ? 1 : us->count, third = reversed ? us->count : 1;
    for (uint32_t row = 0; row < vs->count; row++) {
        for (uint32_t column = 0; column < us->count; column++) {
            const uint32_t at = row * us->count + column;
            const double u = us->at[column], v = vs->at[row];
            vertices[at] = surface_vertex(surface, u, v);

            const double alpha = faded_at(u, surface->fade_ends) * faded_at(v, surface->fade_edges);
            const uint8_t color[4] = {255, 255, 255, (uint8_t)(alpha * 255 + 0.5)};
            if (fades)
                memcpy(colors + 4 * at, color, sizeof color);
            if (row + 1 == vs->count || column + 1 == us->count)
                continue;

            const uint32_t cell[6] = {at,         at + second, at + third,
                                      at + third, at + second, at + us->count + 1};
            memcpy(indices, cell, sizeof cell);
            indices += 6;
        }
    }
}

// Against its extent, so that what rounding leaves of a flattened mesh does not count.
static bool surface_has_area(const fleck_mesh *mesh)
{
    double area = 0;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + mesh->index_count; at += 3) {
        const fleck_vec3 corner = vec3_of(mesh->vertices[at[0]].position);
        const fleck_vec3 cross =
            vec3_abs(vec3_cross(vec3_sub(vec3_of(mesh->vertices[at[1]].position), corner),
                                vec3_sub(vec3_of(mesh->vertices[at[2]].position), corner)));
        area += (double)cross.x + cross.y + cross.z;
    }
    const double reach = fleck_mesh_reach(mesh);
    return area > 1e-9 * reach * reach;
}

// Why its numbers leave it with no area; NULL if they do not.
static const char *surface_fault(const fleck_surface *surface)
{
    const bool spiral = surface->shape == FLECK_SURFACE_SPIRAL;
    const bool tube = !spiral && !surface_is_round(surface) && surface->shape != FLECK_SURFACE_RING;
    if (surface_turns(surface) == 0)
        return spiral ? "`turns` is 0" : "`arc` is 0";
    if (surface->radius == 0 && (!(tube || spiral) || surface->top_radius == 0))
        return "`radius` is 0";
    if (surface->shape == FLECK_SURFACE_RING && surface->inner_radius >= surface->radius)
        return "`inner_radius` is not less than `radius`";
    if (tube && surface->height == 0 && surface->top_radius == surface->radius)
        return "`height` is 0";
    if (spiral && surface->width == 0)
        return "`width` is 0";
    if (surface_segments(surface) <= 2 * fabs(surface_turns(surface)))
        return "it needs more than two `segments` in each turn";
    return NULL;
}

bool fleck_read_surface(fleck_reader *reader, const fleck_node *node, const fleck_mesh **mesh)
{
    fleck_surface surface;
    if (!fleck_read_table(reader, node, &surface_table, &surface))
        return false;
    if (!fleck_member(node, "top_radius") && surface.shape != FLECK_SURFACE_CONE)
        surface.top_radius = surface.radius;
    if (surface_fault(&surface))
        return fleck_refuse(reader, "the mesh has no area: %s", surface_fault(&surface));

    grid_lines us = {0}, vs = {0};
    find_grid_lines(&us, surface_segments(&surface), surface.fade_ends);
    find_grid_lines(&vs, surface_rows(&surface), surface.fade_edges);
    const bool fades = surface.fade_ends[0] + surface.fade_ends[1] > 0 ||
                       surface.fade_edges[0] + surface.fade_edges[1] > 0;
    const uint32_t counts[2] = {us.count * vs.count | (fades ? FLECK_MESH_COLORED : 0),
                                6 * (us.count - 1) * (vs.count - 1)};
    void *data =
        fleck_arena_allocate(reader, (size_t)fleck_content_bytes(FLECK_ASSET_MESH, counts));
    fleck_mesh *made = data ? fleck_arena_allocate(reader, sizeof *made) : NULL;
    fleck_kept_asset *kept = made ? fleck_arena_allocate(reader, sizeof *kept) : NULL;
    if (!kept)
        return false;

    fill_surface(&surface, &us, &vs, data, fades);
    *made = fleck_content_view(FLECK_ASSET_MESH, counts, data).mesh;
    *kept = (fleck_kept_asset){
        .next = reader->assets, .kind = FLECK_ASSET_MESH, .id = made->id, .copy = made};
    reader->assets = kept;
    *mesh = made;
    return surface_has_area(made) || fleck_refuse(reader, "the mesh has no area: it is too thin");
}
