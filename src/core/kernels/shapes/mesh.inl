// The surface of a mesh by the area of its triangles, its edges by their length, or its vertices.
enum { MESH_EDGE = 2, MESH_VERTEX };

typedef struct {
    const fleck_mesh *file;
    int from;
    weighted_list parts; // triangles, their edges, or vertices
} mesh_shape;

// The index of a part's first, second or third vertex. An edge starts at one of a triangle's
// corners.
static inline uint32_t mesh_corner(const mesh_shape *shape, uint32_t part, uint32_t corner)
{
    if (shape->from == MESH_VERTEX)
        return part;
    if (shape->from == MESH_EDGE)
        return shape->file->indices[part - part % 3 + (part + corner) % 3];
    return shape->file->indices[3 * (size_t)part + corner];
}

#ifdef FLECK_DEFINING
FLECK_FIELDS(mesh) = {
    FLECK_FIELD(MESH, mesh_shape, file, .flags = FLECK_FLAG_REQUIRED,
                .help = "An FBX, glTF or OBJ file, or a built-in mesh."),
    FLECK_FIELD(
        CHOICE, mesh_shape, from, FLECK_CHOICES("volume", "surface", "edge", "vertex"),
        .help = "Whether positions cover its faces (the first two), its edges or its vertices."),
};

static float mesh_part_weight(const mesh_shape *shape, uint32_t part)
{
    if (shape->from == MESH_VERTEX)
        return 1;

    fleck_vec3 corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = vec3_of(shape->file->vertices[mesh_corner(shape, part, i)].position);
    fleck_vec3 edge = vec3_sub(corners[1], corners[0]);
    return vec3_length(
        shape->from == MESH_EDGE ? edge : vec3_cross(edge, vec3_sub(corners[2], corners[0])));
}

static bool mesh_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{

    mesh_shape *shape = data;
    const fleck_mesh *mesh = shape->file;
    emitter->shape.extent = fleck_mesh_reach(mesh);
    fleck_add_to_fingerprint(reader, &mesh->id, sizeof mesh->id);

    fleck_kept_asset *asset = fleck_find_kept_asset(reader, mesh);
    FLECK_ASSERT(shape->from < FLECK_COUNT_OF(asset->sampling));
    const mesh_shape *earlier = asset->sampling[shape->from];
    if (earlier) {
        shape->parts = earlier->parts;
        note_weighted_list(&shape->parts, reader);
        return true;
    }
    asset->sampling[shape->from] = shape;

    uint32_t count = shape->from == MESH_EDGE ? mesh->index_count : mesh->index_count / 3;
    if (shape->from == MESH_VERTEX)
        count = mesh->vertex_count;
    if (!open_weighted_list(&shape->parts, (int)count, reader))
        return false;

    for (uint32_t i = 0; i < count; i++)
        shape->parts.starts[i] = mesh_part_weight(shape, i);

    return close_weighted_list(&shape->parts, reader) ||
           fleck_refuse_field(reader, "file", "the mesh has no area");
}

FLECK_SHAPE(mesh, "The surface of a mesh; particles set out along its normals.", .plan = mesh_plan);
#else
FLECK_SHAPE_KERNEL(mesh)(const mesh_shape *shape, fleck_particle_block *block)
{
    const fleck_mesh *mesh = shape->file;
    const int vertex_floats = sizeof *mesh->vertices / sizeof(float);
    FOR_LANES(i, block->count) {
        uint32_t picks[WIDE_LANES], indices[WIDE_LANES];
        bits_store(picks, pick_weighted(&shape->parts, shape_random(block, i, 0)));
        wide3 corners[3], normals[3];
        for (int corner = 0; corner < 3; corner++) {
            for (int lane = 0; lane < WIDE_LANES; lane++)
                indices[lane] = mesh_corner(shape, picks[lane], (uint32_t)corner);
            corners[corner] =
                gather_three((const float *)mesh->vertices, bits_load(indices), vertex_floats);
            normals[corner] =
                gather_three((const float *)mesh->vertices + 3, bits_load(indices), vertex_floats);
        }
        // The square root makes up for the triangle's narrowing toward its first corner.
        wide out = wide_sqrt(shape_random(block, i, 1)), across = shape_random(block, i, 2);
        if (shape->from == MESH_EDGE) {
            out = shape_random(block, i, 1);
            across = wide_zero();
        }

        wide3 face = wide3_unit(wide3_cross(wide3_direction(wide3_sub(corners[1], corners[0])),
                                            wide3_direction(wide3_sub(corners[2], corners[0]))),
                                wide3_of(0, 1, 0));
        put_birth(block, i, wide3_mix(corners[0], wide3_mix(corners[1], corners[2], across), out),
                  wide3_unit(wide3_mix(normals[0], wide3_mix(normals[1], normals[2], across), out),
                             face));
    }
}
#endif
