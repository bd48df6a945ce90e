// The built-in meshes. Each is centred and about one unit across, as a quad is.
#include "builtin.h"

enum {
    SOLID_SIDES = 20, // around a sphere
    SOLID_RINGS = 12,
    SOLID_VERTICES = (SOLID_SIDES + 1) * (SOLID_RINGS + 1),
    SOLID_INDICES = SOLID_SIDES * SOLID_RINGS * 6,
};

// With room for the largest, which is the sphere.
typedef struct solid_builder {
    fleck_mesh_vertex vertices[SOLID_VERTICES];
    uint32_t indices[SOLID_INDICES];
    uint32_t vertex_count, index_count;
} solid_builder;

static void solid_vertex(solid_builder *solid, fleck_vec3 at, fleck_vec3 normal, float u, float v)
{
    solid->vertices[solid->vertex_count++] =
        (fleck_mesh_vertex){{at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, {u, v}};
}

static void solid_triangle(solid_builder *solid, uint32_t a, uint32_t b, uint32_t c)
{
    solid->indices[solid->index_count++] = a;
    solid->indices[solid->index_count++] = b;
    solid->indices[solid->index_count++] = c;
}

// Two triangles over a cell of a grid whose rows run from the top and are `pitch` vertices long.
static void solid_cell(solid_builder *solid, uint32_t top_left, uint32_t pitch)
{
    solid_triangle(solid, top_left, top_left + pitch, top_left + 1);
    solid_triangle(solid, top_left + 1, top_left + pitch, top_left + pitch + 1);
}

static void solid_face(solid_builder *solid, fleck_vec3 right, fleck_vec3 up, float offset)
{
    fleck_affine frame = {right, up, vec3_cross(right, up), {0, 0, 0}};
    solid_cell(solid, solid->vertex_count, 2);
    for (int i = 0; i < 4; i++) {
        float u = (float)(i & 1), v = (float)(i >> 1);
        solid_vertex(solid, affine_vector(&frame, fleck_xyz(u - 0.5F, 0.5F - v, offset)), frame.z,
                     u, v);
    }
}

static void solid_quad(solid_builder *solid)
{
    solid_face(solid, fleck_xyz(1, 0, 0), fleck_xyz(0, 1, 0), 0);
}

static void solid_cube(solid_builder *solid)
{
    for (int side = -1; side <= 1; side += 2) {
        solid_face(solid, fleck_xyz((float)side, 0, 0), fleck_xyz(0, 1, 0), 0.5F);
        solid_face(solid, fleck_xyz(0, 0, (float)side), fleck_xyz(0, 1, 0), 0.5F);
        solid_face(solid, fleck_xyz(1, 0, 0), fleck_xyz(0, 0, (float)side), 0.5F);
    }
}

// On the unit sphere, with u around +Y and v down from its pole, both from 0 to 1.
static fleck_vec3 solid_direction(double u, double v)
{
    double radius = fleck_sine(v / 2);
    return fleck_xyz((float)(-radius * fleck_sine(u)), (float)fleck_cosine(v / 2),
                     (float)(-radius * fleck_cosine(u)));
}

static void solid_sphere(solid_builder *solid)
{
    for (int ring = 0; ring <= SOLID_RINGS; ring++) {
        for (int side = 0; side <= SOLID_SIDES; side++) {
            if (ring < SOLID_RINGS && side < SOLID_SIDES)
                solid_cell(solid, solid->vertex_count, SOLID_SIDES + 1);
            double u = (double)side / SOLID_SIDES, v = (double)ring / SOLID_RINGS;
            fleck_vec3 normal = solid_direction(u, v);
            solid_vertex(solid, vec3_scale(normal, 0.5F), normal, (float)u, (float)v);
        }
    }
}

typedef struct solid_chunk {
    int sides, rings;
    fleck_vec3 radii;
    float roughness;
} solid_chunk;

// A corner of a coarse sphere, pushed about at random. Each pole is one point.
static fleck_vec3 solid_corner(const solid_chunk *chunk, int side, int ring)
{
    side = ring % chunk->rings ? side % chunk->sides : 0;
    uint32_t key = fleck_mix2((uint32_t)side, (uint32_t)ring);
    fleck_vec3 push = {fleck_sample(key, fleck_mix(1)) - 0.5F,
                       fleck_sample(key, fleck_mix(2)) - 0.5F,
                       fleck_sample(key, fleck_mix(3)) - 0.5F};
    fleck_vec3 at =
        solid_direction((side - ring * 0.5) / chunk->sides, (double)ring / chunk->rings);
    at = vec3_add(at, vec3_scale(push, chunk->roughness));
    return fleck_xyz(at.x * chunk->radii.x, at.y * chunk->radii.y, at.z * chunk->radii.z);
}

static void solid_facet(solid_builder *solid, fleck_vec3 a, fleck_vec3 b, fleck_vec3 c)
{
    fleck_vec3 normal = vec3_unit(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), fleck_xyz(0, 1, 0));
    solid_triangle(solid, solid->vertex_count, solid->vertex_count + 1, solid->vertex_count + 2);
    const fleck_vec3 corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++)
        solid_vertex(solid, corners[i], normal, 0.5F + corners[i].x, 0.5F - corners[i].y);
}

static void solid_faceted(solid_builder *solid, const solid_chunk *chunk)
{
    for (int ring = 0; ring < chunk->rings; ring++) {
        for (int side = 0; side < chunk->sides; side++) {
            fleck_vec3 top_left = solid_corner(chunk, side, ring);
            fleck_vec3 bottom_right = solid_corner(chunk, side + 1, ring + 1);
            if (ring > 0)
                solid_facet(solid, top_left, bottom_right, solid_corner(chunk, side + 1, ring));
            if (ring < chunk->rings - 1)
                solid_facet(solid, top_left, solid_corner(chunk, side, ring + 1), bottom_right);
        }
    }
}

static void solid_rock(solid_builder *solid)
{
    solid_faceted(solid, &(solid_chunk){6, 4, {0.5F, 0.38F, 0.44F}, 0.42F});
}

static void solid_shard(solid_builder *solid)
{
    solid_faceted(solid, &(solid_chunk){4, 2, {0.22F, 0.46F, 0.1F}, 0.5F});
}

// A spike of five uneven sides, which stands on the origin and is one unit high.
static void solid_crystal(solid_builder *solid)
{
    enum { SIDES = 5 };
    fleck_vec3 feet[SIDES], shoulders[SIDES];
    for (int i = 0; i < SIDES; i++) {
        const fleck_vec3 outward =
            solid_direction((i + 0.4 * fleck_sample(3, fleck_mix((uint32_t)i))) / SIDES, 0.5);
        const float height = 0.3F + 0.3F * fleck_sample(4, fleck_mix((uint32_t)i));
        feet[i] = vec3_scale(outward, 0.42F);
        shoulders[i] =
            vec3_add(vec3_scale(outward, 0.68F - 0.55F * height), fleck_xyz(0, height, 0));
    }

    for (int i = 0; i < SIDES; i++) {
        const int next = (i + 1) % SIDES;
        solid_facet(solid, shoulders[i], feet[i], feet[next]);
        solid_facet(solid, shoulders[i], feet[next], shoulders[next]);
        solid_facet(solid, fleck_xyz(0.04F, 1, 0), shoulders[i], shoulders[next]);
        solid_facet(solid, fleck_xyz(0, 0, 0), feet[next], feet[i]);
    }
}

static const struct solid {
    const char *name;
    void (*build)(solid_builder *solid);
} solid_table[] = {{"quad", solid_quad}, {"cube", solid_cube},   {"sphere", solid_sphere},
                   {"rock", solid_rock}, {"shard", solid_shard}, {"crystal", solid_crystal}};

const char *fleck_solid_name(int index)
{
    return index < FLECK_COUNT_OF(solid_table) ? solid_table[index].name : NULL;
}

bool fleck_solid_add(fleck_description *description, int index, const char *name,
                     fleck_error *error)
{
    solid_builder solid = {.vertex_count = 0};
    solid_table[index].build(&solid);
    fleck_mesh mesh = {0,   solid.vertex_count, solid.index_count, solid.vertices, solid.indices,
                       NULL};
    return fleck_description_add_mesh(description, name, &mesh, error);
}
