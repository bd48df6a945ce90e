// The surface of a mesh by the area of its triangles, its edges by their length, or its vertices.
enum { MESH_EDGE = 2, MESH_VERTEX };

typedef struct {
    const fleck_mesh *file;
    int from;
    weighted_list parts; // triangles, their edges, or vertices
} mesh_shape;

// The index of a part's first, second or third vertex. An edge starts at one of a triangle's
// corners.
static inline uint32_t mesh_corner(const mesh_shape *shape, const uint32_t *indices, uint32_t part,
                                   uint32_t corner)
{
    if (shape->from == MESH_VERTEX)
        return part;
    if (shape->from == MESH_EDGE)
        return indices[part - part % 3 + (part + corner) % 3];
    return indices[3 * (size_t)part + corner];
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
        corners[i] = vec3_of(
            shape->file->vertices[mesh_corner(shape, shape->file->indices, part, i)].position);
    fleck_vec3 edge = vec3_sub(corners[1], corners[0]);
    return vec3_length(
        shape->from == MESH_EDGE ? edge : vec3_cross(edge, vec3_sub(corners[2], corners[0])));
}

static bool mesh_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    static const unsigned parts[] = {FLECK_MESH_FACES, FLECK_MESH_FACES, FLECK_MESH_EDGES,
                                     FLECK_MESH_VERTICES};
    mesh_shape *shape = data;
    const fleck_mesh *mesh = shape->file;
    emitter->shape.extent = fleck_mesh_reach(mesh);
    emitter->plan.mesh_parts = parts[shape->from];
    // The vertices' colours do not bear on the particles. The indices follow the vertices.
    const uint64_t geometry = fleck_hash_bytes(mesh->vertex_count, mesh->vertices,
                                               mesh->vertex_count * sizeof *mesh->vertices +
                                                   mesh->index_count * sizeof *mesh->indices);
    fleck_add_to_fingerprint(reader, &geometry, sizeof geometry);

    fleck_kept_asset *asset = fleck_find_kept_asset(reader, mesh);
    FLECK_ASSERT(shape->from < FLECK_COUNT_OF(asset->sampling));
    reader->effect->plan.samples_mesh_file |= !asset->builtin;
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
// The values at `offset` in the three corners of a vector of parts.
static FLECK_INLINE void mesh_gather(const float *vertices, int vertex_floats, int offset,
                                     uint32_t indices[3][WIDE_LANES], wide3 corners[3])
{
    for (int corner = 0; corner < 3; corner++)
        corners[corner] =
            gather_three(vertices + offset, bits_load(indices[corner]), vertex_floats);
}

static FLECK_INLINE void mesh_find_corners(const mesh_shape *shape, const uint32_t *all,
                                           wide_bits parts, uint32_t indices[3][WIDE_LANES])
{

#if WIDE_RECORDS
    for (uint32_t corner = 0; corner < 3; corner++) {
        const wide_bits further = bits_splat(corner);
        wide_bits at = bits_add(bits_mul(parts, bits_splat(3)), further);
        if (shape->from == MESH_EDGE)
            at = bits_add(bits_sub(parts, bits_modulo(parts, 3)),
                          bits_modulo(bits_add(parts, further), 3));
        bits_store(indices[corner],
                   shape->from == MESH_VERTEX ? parts : wide_gather((const float *)all, at));
    }
#else
    uint32_t picks[WIDE_LANES];
    bits_store(picks, parts);
    for (uint32_t corner = 0; corner < 3; corner++)
        for (int lane = 0; lane < WIDE_LANES; lane++)
            indices[corner][lane] = mesh_corner(shape, all, picks[lane], corner);
#endif
}

// A point of a part: how far out it is from the first corner, and how far across toward the third.
typedef struct {
    wide out, across;
} mesh_point;

static FLECK_INLINE mesh_point mesh_sample(const mesh_shape *shape,
                                           const fleck_particle_block *block, int i)
{
    if (shape->from == MESH_EDGE)
        return (mesh_point){shape_random(block, i, 1), wide_zero()};
    // The square root makes up for the triangle's narrowing toward its first corner.
    return (mesh_point){wide_sqrt(shape_random(block, i, 1)), shape_random(block, i, 2)};
}

static FLECK_INLINE wide3 mesh_blend(const wide3 corners[3], const mesh_point *point)
{
    return wide3_mix(corners[0], wide3_mix(corners[1], corners[2], point->across), point->out);
}

static FLECK_INLINE wide3 mesh_normal(const wide3 corners[3], const wide3 normals[3],
                                      const mesh_point *point)
{
    const wide3 face = wide3_unit(wide3_cross(wide3_direction(wide3_sub(corners[1], corners[0])),
                                              wide3_direction(wide3_sub(corners[2], corners[0]))),
                                  wide3_of(0, 1, 0));
    return wide3_unit(mesh_blend(normals, point), face);
}

static FLECK_INLINE wide_bits mesh_pick_posed(const mesh_shape *shape, const fleck_game_mesh *mesh,
                                              wide fraction)
{
    if (shape->from == MESH_VERTEX) {
        const float count = (float)mesh->vertex_count;
        return wide_to_bits(wide_clamp(wide_floor(wide_scale(fraction, count)), 0, count - 1));
    }
    const weighted_list edges = {mesh->edge_starts, (int)mesh->index_count, mesh->edge_room},
                        faces = {mesh->face_starts, (int)mesh->index_count / 3, mesh->face_room};
    return pick_weighted(shape->from == MESH_EDGE ? &edges : &faces, fraction);
}

// The velocity that a particle inherits is `of_move` times its point's move from pose to pose, and
// `of_position` times its position: the instance turns and grows. The launch adds the instance's
// own travel.
static void mesh_find_inheritance(const fleck_particle_block *block, float posed,
                                  fleck_affine *of_move, fleck_affine *of_position)
{
    const fleck_shape *shape = &block->emitter->shape;
    const float rate = (float)block->emitter->inherit_velocity / block->uniforms->step;
    const fleck_vec3 scale =
        vec3_scale(vector_uniform(&shape->scale, block->uniforms->parameters), rate);
    fleck_affine own = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, {0, 0, 0}};
    if (shape->turned)
        own = fleck_affine_multiply(&shape->turn, &own);

    const fleck_affine now = space_matrix(block, FLECK_INSTANCE_SPACE, true),
                       before = space_matrix_before(block, FLECK_INSTANCE_SPACE);
    const fleck_affine part = {
        vec3_scale(now.x, posed), vec3_scale(now.y, posed), vec3_scale(now.z, posed), {0, 0, 0}};
    const fleck_affine change = {
        vec3_sub(now.x, before.x), vec3_sub(now.y, before.y), vec3_sub(now.z, before.z), {0, 0, 0}};
    *of_move = fleck_affine_multiply(&part, &own);
    *of_position = fleck_affine_multiply(&change, &own);
}

// Births on the game's mesh, as it stood at the instant of each.
static FLECK_NOINLINE void mesh_sample_posed(const mesh_shape *shape, fleck_particle_block *block)
{
    const fleck_uniforms *uniforms = block->uniforms;
    const fleck_game_mesh *mesh = uniforms->mesh;
    fleck_shape_output *output = block->shape_output;
    wide_table(mesh, mesh->bytes / sizeof(float), false);

    // How far between its poses the mesh is at the substep's end, and how much of that is new.
    const bool lasts = uniforms->step > 1e-9F;
    const float to_go = lasts ? 1 - mesh->progress : 0;
    const float reached = mesh->progress + to_go * uniforms->arrival[1],
                posed = to_go * (uniforms->arrival[1] - uniforms->arrival[0]);
    fleck_affine of_move = FLECK_IDENTITY, of_position = FLECK_IDENTITY;
    output->carries = lasts && block->emitter->inherit_velocity != 0;
    if (output->carries)
        mesh_find_inheritance(block, posed, &of_move, &of_position);

    FOR_LANES(i, block->count) {
        uint32_t indices[3][WIDE_LANES];
        wide3 to[3], from[3], normals[3];
        mesh_find_corners(shape, mesh->indices,
                          mesh_pick_posed(shape, mesh, shape_random(block, i, 0)), indices);
        mesh_gather(mesh->vertices, FLECK_POSE_FLOATS, FLECK_POSE_TO, indices, to);
        mesh_gather(mesh->vertices, FLECK_POSE_FLOATS, FLECK_POSE_FROM, indices, from);
        mesh_gather(mesh->vertices, FLECK_POSE_FLOATS, FLECK_POSE_NORMAL, indices, normals);

        const mesh_point point = mesh_sample(shape, block, i);
        const wide3 start = mesh_blend(from, &point),
                    move = wide3_sub(mesh_blend(to, &point), start);
        const wide back =
            wide_clamp(wide_ratio(wide_load(output->left + i), wide_splat(uniforms->step)), 0, 1);
        const wide3 position =
            wide3_along(start, move, wide_sub(wide_splat(reached), wide_scale(back, posed)));
        put_birth(block, i, position, mesh_normal(to, normals, &point));

        wide3 carried =
            wide3_add(wide3_vector(&of_move, move), wide3_vector(&of_position, position));
        if (block->flat && depth_axis(uniforms, block->emitter) == 1)
            carried.y = wide_zero();
        else if (block->flat)
            carried.z = wide_zero();
        wide3_store(output->carried, i, carried);
    }
}

FLECK_SHAPE_KERNEL(mesh)(const mesh_shape *shape, fleck_particle_block *block)
{
    if (block->uniforms->mesh && takes_game_mesh(block->emitter)) {
        mesh_sample_posed(shape, block);
        return;
    }

    const fleck_mesh *mesh = shape->file;
    const int vertex_floats = sizeof *mesh->vertices / sizeof(float);
    wide_table(mesh->vertices, (size_t)mesh->vertex_count * vertex_floats, true);
    wide_table(mesh->indices, mesh->index_count, true);
    FOR_LANES(i, block->count) {
        uint32_t indices[3][WIDE_LANES];
        wide3 corners[3], normals[3];
        mesh_find_corners(shape, mesh->indices,
                          pick_weighted(&shape->parts, shape_random(block, i, 0)), indices);
        mesh_gather((const float *)mesh->vertices, vertex_floats, 0, indices, corners);
        mesh_gather((const float *)mesh->vertices, vertex_floats, 3, indices, normals);

        const mesh_point point = mesh_sample(shape, block, i);
        put_birth(block, i, mesh_blend(corners, &point), mesh_normal(corners, normals, &point));
    }
}
#endif
