// The surface of a mesh, by the area of its triangles.
typedef struct {
    const fleck_mesh *file;
    int from;
    weighted_list triangles;
} mesh_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(mesh) = {
    FLECK_FIELD(MESH, mesh_shape, file, .flags = FLECK_FLAG_REQUIRED,
                .help = "An FBX, glTF or OBJ file, or a built-in mesh."),
    FLECK_IDLE_FROM_FIELD(mesh_shape),
};

static bool mesh_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)emitter;
    mesh_shape *shape = data;
    const fleck_mesh *mesh = shape->file;
    if (!open_weighted_list(&shape->triangles, (int)(mesh->index_count / 3), reader))
        return false;
    for (int i = 0; i < shape->triangles.count; i++) {
        const uint32_t *corners = mesh->indices + 3 * (size_t)i;
        fleck_vec3 first = vec3_of(mesh->vertices[corners[0]].position);
        shape->triangles.starts[i] =
            vec3_length(vec3_cross(vec3_sub(vec3_of(mesh->vertices[corners[1]].position), first),
                                   vec3_sub(vec3_of(mesh->vertices[corners[2]].position), first)));
    }
    fleck_add_to_fingerprint(reader, &mesh->id, sizeof mesh->id);
    return close_weighted_list(&shape->triangles, reader) ||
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
        bits_store(picks, pick_weighted(&shape->triangles, shape_random(block, i, 0)));
        wide3 corners[3], normals[3];
        for (int corner = 0; corner < 3; corner++) {
            for (int lane = 0; lane < WIDE_LANES; lane++)
                indices[lane] = mesh->indices[3 * picks[lane] + (uint32_t)corner];
            corners[corner] =
                gather_three((const float *)mesh->vertices, bits_load(indices), vertex_floats);
            normals[corner] =
                gather_three((const float *)mesh->vertices + 3, bits_load(indices), vertex_floats);
        }
        // The square root makes up for the triangle's narrowing toward its first corner.
        wide out = wide_sqrt(shape_random(block, i, 1)), across = shape_random(block, i, 2);
        wide3 face = wide3_unit(wide3_cross(wide3_direction(wide3_sub(corners[1], corners[0])),
                                            wide3_direction(wide3_sub(corners[2], corners[0]))),
                                wide3_of(0, 1, 0));
        put_birth(block, i, wide3_mix(corners[0], wide3_mix(corners[1], corners[2], across), out),
                  wide3_unit(wide3_mix(normals[0], wide3_mix(normals[1], normals[2], across), out),
                             face));
    }
}
#endif
