// Meshes through assimp: all of a file's triangles as one mesh, in the file's own origin and units.
#include "formats.h"

#include "core/base/maths.h"
#include "file/path.h"
#include "polygon.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <string.h>

// Only these readers are offered a file: assimp has some forty, of uneven strength.
typedef enum mesh_format { MESH_UNKNOWN, MESH_GLTF, MESH_FBX, MESH_OBJ } mesh_format;

typedef struct mesh_builder {
    const struct aiScene *scene;
    bool follows_skins;
    bool linear_colors; // as glTF has them; OBJ and FBX have sRGB
    // Some vertex is not white, not black, and not clear. Otherwise its colours are an exporter's
    // placeholders.
    bool tinted, bright, covers;
    fleck_text vertices, indices, colors;
} mesh_builder;

static bool starts_with(const fleck_mesh_source *source, const char *signature)
{
    return source->size > strlen(signature) && !memcmp(source->bytes, signature, strlen(signature));
}

static mesh_format format_of(const fleck_mesh_source *source, const char *name)
{
    if (starts_with(source, "glTF"))
        return MESH_GLTF;
    if (starts_with(source, "Kaydara FBX") || fleck_path_ends_with(name, ".fbx"))
        return MESH_FBX;
    if (fleck_path_ends_with(name, ".gltf .glb"))
        return MESH_GLTF;
    return fleck_path_ends_with(name, ".obj") ? MESH_OBJ : MESH_UNKNOWN;
}

// The first node that has this name, or with NULL any name.
static const struct aiNode *find_node(const struct aiNode *node, const char *name, bool with_meshes)
{
    if ((node->mNumMeshes || !with_meshes) && (!name || !strcmp(node->mName.data, name)))
        return node;

    const struct aiNode *found = NULL;
    for (unsigned i = 0; !found && i < node->mNumChildren; i++)
        found = find_node(node->mChildren[i], name, with_meshes);
    return found;
}

static fleck_affine affine_of(const struct aiMatrix4x4 *matrix)
{
    return (fleck_affine){{matrix->a1, matrix->b1, matrix->c1},
                          {matrix->a2, matrix->b2, matrix->c2},
                          {matrix->a3, matrix->b3, matrix->c3},
                          {matrix->a4, matrix->b4, matrix->c4}};
}

static struct aiMatrix4x4 world_matrix(const struct aiNode *node)
{
    struct aiMatrix4x4 matrix = node->mTransformation;
    for (const struct aiNode *above = node->mParent; above; above = above->mParent) {
        struct aiMatrix4x4 product = above->mTransformation;
        aiMultiplyMatrix4(&product, &matrix);
        matrix = product;
    }
    return matrix;
}

// In glTF a skinned mesh stands where its joints put it, whatever its own node says. In the bind
// pose they all agree, so the first decides.
static fleck_affine mesh_transform(const mesh_builder *builder, const struct aiNode *node,
                                   const struct aiMesh *mesh)
{
    const struct aiNode *joint = NULL;
    if (builder->follows_skins && mesh->mNumBones)
        joint = find_node(builder->scene->mRootNode, mesh->mBones[0]->mName.data, false);

    struct aiMatrix4x4 matrix = world_matrix(joint ? joint : node);
    if (joint)
        aiMultiplyMatrix4(&matrix, &mesh->mBones[0]->mOffsetMatrix);
    return affine_of(&matrix);
}

static bool nearly_equal(const fleck_affine *a, const fleck_affine *b)
{
    const float scale = vec3_length(a->x) + vec3_length(a->y) + vec3_length(a->z);
    const float distance = vec3_length(vec3_sub(a->x, b->x)) + vec3_length(vec3_sub(a->y, b->y)) +
                           vec3_length(vec3_sub(a->z, b->z)) +
                           vec3_length(vec3_sub(a->origin, b->origin));
    return distance <= 1e-4F * scale;
}

// assimp's own flattening turns a mirrored mesh inside out, and misplaces a skinned one.
static bool assimp_can_flatten(const mesh_builder *builder, const struct aiNode *node)
{
    const struct aiMatrix4x4 matrix = world_matrix(node);
    const fleck_affine of_node = affine_of(&matrix);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const fleck_affine transform =
            mesh_transform(builder, node, builder->scene->mMeshes[node->mMeshes[i]]);
        if (affine_determinant(&transform) < 0 || !nearly_equal(&transform, &of_node))
            return false;
    }

    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!assimp_can_flatten(builder, node->mChildren[i]))
            return false;
    return true;
}

static fleck_vec3 vector_at(const struct aiVector3D *vectors, unsigned index)
{
    if (!vectors)
        return fleck_xyz(0, 0, 0);
    return fleck_xyz(vectors[index].x, vectors[index].y, vectors[index].z);
}

// Otherwise assimp would cover the notch of a concave polygon (it gets quads right), or weld the
// corners of faces that have no normals yet. It gives none to faces that share vertices with lines.
static bool assimp_can_finish_face(const struct aiMesh *mesh, const struct aiFace *face)
{
    if (face->mNumIndices < 3)
        return mesh->mNormals ||
               !(mesh->mPrimitiveTypes & (aiPrimitiveType_TRIANGLE | aiPrimitiveType_POLYGON));
    if (mesh->mNormals && vec3_length(vector_at(mesh->mNormals, face->mIndices[0])) == 0 &&
        fleck_polygon_has_area(mesh, face))
        return false;
    return face->mNumIndices <= 4 || fleck_polygon_is_convex(mesh, face);
}

static bool assimp_can_finish_faces(const struct aiScene *scene)
{
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (unsigned k = 0; k < mesh->mNumFaces; k++)
            if (!assimp_can_finish_face(mesh, &mesh->mFaces[k]))
                return false;
    }
    return true;
}

// By the cofactors, which are the inverse transpose times the determinant.
static fleck_vec3 transform_normal(const fleck_affine *transform, fleck_vec3 normal)
{
    const fleck_affine cofactors = {.x = vec3_cross(transform->y, transform->z),
                                    .y = vec3_cross(transform->z, transform->x),
                                    .z = vec3_cross(transform->x, transform->y)};
    const float sign = affine_determinant(transform) < 0 ? -1 : 1;
    return vec3_unit(vec3_scale(affine_vector(&cofactors, normal), sign), fleck_xyz(0, 0, 0));
}

static void add_triangles(mesh_builder *builder, const struct aiMesh *mesh, bool mirrored)
{
    const size_t start = builder->indices.size / sizeof(uint32_t);
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices >= 3)
            fleck_polygon_triangulate(mesh, &mesh->mFaces[i], &builder->indices);
    if (builder->indices.failed)
        return;

    const uint32_t base = (uint32_t)(builder->vertices.size / sizeof(fleck_mesh_vertex));
    uint32_t *indices = builder->indices.storage.data;
    for (size_t i = start; i < builder->indices.size / sizeof *indices; i += 3) {
        const uint32_t second = indices[i + 1], third = indices[i + 2];
        indices[i] += base;
        indices[i + 1] = base + (mirrored ? third : second);
        indices[i + 2] = base + (mirrored ? second : third);
    }
}

static void add_color(mesh_builder *builder, const struct aiColor4D *colors, unsigned index)
{
    uint8_t bytes[4] = {255, 255, 255, 255};
    for (int i = 0; colors && i < 4; i++) {
        const struct aiColor4D *color = &colors[index];
        const float channels[4] = {color->r, color->g, color->b, color->a};
        double value = channels[i] < 1 ? FLECK_MAX(channels[i], 0) : 1;
        if (i < 3 && builder->linear_colors)
            value = fleck_linear_to_srgb(value);
        bytes[i] = (uint8_t)(value * 255 + 0.5);
        builder->tinted |= bytes[i] < 255;
    }
    builder->bright |= bytes[0] || bytes[1] || bytes[2] || (bytes[3] && bytes[3] < 255);
    builder->covers |= bytes[3] > 0;
    fleck_text_append(&builder->colors, bytes, sizeof bytes);
}

// `transform` may be NULL.
static void add_mesh(mesh_builder *builder, const struct aiMesh *mesh,
                     const fleck_affine *transform)
{
    add_triangles(builder, mesh, transform && affine_determinant(transform) < 0);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        fleck_vec3 position = vector_at(mesh->mVertices, i);
        fleck_vec3 normal = vector_at(mesh->mNormals, i);
        const fleck_vec3 uv = vector_at(mesh->mTextureCoords[0], i);
        if (isnan(normal.x + normal.y + normal.z)) // assimp's mark on points and lines
            normal = fleck_xyz(0, 0, 0);
        if (transform) {
            position = affine_point(transform, position);
            normal = transform_normal(transform, normal);
        }

        const fleck_mesh_vertex vertex = {
            {position.x, position.y, position.z}, {normal.x, normal.y, normal.z}, {uv.x, uv.y}};
        fleck_text_append(&builder->vertices, &vertex, sizeof vertex);
        add_color(builder, mesh->mColors[0], i);
    }
}

static void add_tree(mesh_builder *builder, const struct aiNode *node)
{
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = builder->scene->mMeshes[node->mMeshes[i]];
        const fleck_affine transform = mesh_transform(builder, node, mesh);
        add_mesh(builder, mesh, &transform);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_tree(builder, node->mChildren[i]);
}

static void add_part(mesh_builder *builder, const char *name)
{
    const struct aiNode *node = find_node(builder->scene->mRootNode, name, true);
    if (!node)
        node = find_node(builder->scene->mRootNode, NULL, true);
    for (unsigned i = 0; node && i < node->mNumMeshes; i++)
        add_mesh(builder, builder->scene->mMeshes[node->mMeshes[i]], NULL);
}

// For the faces that have none from the file or from assimp.
static void fill_missing_normals(fleck_mesh_vertex *vertices, const uint32_t *indices, size_t count)
{
    for (const uint32_t *triangle = indices; triangle < indices + count; triangle += 3) {
        const fleck_vec3 corner = vec3_of(vertices[triangle[0]].position);
        const fleck_vec3 first = vec3_sub(vec3_of(vertices[triangle[1]].position), corner);
        const fleck_vec3 second = vec3_sub(vec3_of(vertices[triangle[2]].position), corner);
        const fleck_vec3 of_face = vec3_unit(vec3_cross(first, second), fleck_xyz(0, 0, 0));
        for (int i = 0; i < 3 && vec3_length(of_face) > 0; i++) {
            float *normal = vertices[triangle[i]].normal;
            if (vec3_length(vec3_of(normal)) == 0)
                memcpy(normal, &of_face, sizeof of_face);
        }
    }
}

static bool finish_mesh(mesh_builder *builder, fleck_description *description, const char *name,
                        fleck_error *error)
{
    if (builder->vertices.failed || builder->indices.failed || builder->colors.failed)
        return fleck_fail_memory(error, name);
    if (!builder->indices.size)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the mesh has no triangles");

    const bool colored = builder->tinted && builder->bright && builder->covers;

    // The default heap aligns its blocks for any type.
    fleck_mesh_vertex *vertices = builder->vertices.storage.data;
    const fleck_mesh mesh = {.vertex_count = (uint32_t)(builder->vertices.size / sizeof *vertices),
                             .index_count = (uint32_t)(builder->indices.size / sizeof(uint32_t)),
                             .vertices = vertices,
                             .indices = builder->indices.storage.data,
                             .colors = colored ? builder->colors.storage.data : NULL};
    fill_missing_normals(vertices, mesh.indices, mesh.index_count);
    return fleck_description_add_colored_mesh(description, name, &mesh, error);
}

static bool fail_with_assimp(const char *name, fleck_error *error)
{
    return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "cannot read the mesh: %.300s",
                      aiGetErrorString());
}

static const struct aiScene *import_scene(const fleck_mesh_source *source, mesh_format format,
                                          const char *name, fleck_error *error)
{
    fleck_text plain = {0};
    bool ready = true;
    if (format == MESH_OBJ)
        ready = fleck_normalize_obj(source, name, &plain, error);
    else if (format == MESH_GLTF)
        ready = fleck_normalize_gltf(source, name, &plain, error);
    if (ready && plain.failed)
        ready = fleck_fail_memory(error, name);

    const struct aiScene *scene = NULL;
    const unsigned steps = aiProcess_ValidateDataStructure;
    const char *hint = format == MESH_OBJ ? "obj" : "glb";
    if (format == MESH_FBX)
        hint = "fbx";
    if (ready && plain.size)
        scene = aiImportFileFromMemory(plain.data, (unsigned)plain.size, steps, hint);
    else if (ready && format == MESH_GLTF && source->path)
        scene = aiImportFile(source->path, steps);
    else if (ready)
        scene = aiImportFileFromMemory(source->bytes, (unsigned)source->size, steps, hint);
    fleck_text_free(&plain);

    if (ready && !scene)
        fail_with_assimp(name, error);
    return scene;
}

bool fleck_decode_mesh(fleck_description *description, const char *name,
                       const fleck_mesh_source *source, fleck_error *error)
{
    const mesh_format format = format_of(source, source->path ? source->path : name);
    if (format == MESH_UNKNOWN || !source->size)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "not a glTF, FBX or OBJ mesh");
    mesh_builder builder = {.scene = import_scene(source, format, name, error),
                            .follows_skins = format == MESH_GLTF,
                            .linear_colors = format == MESH_GLTF};
    if (!builder.scene)
        return false;

    const bool flattened = !source->part && assimp_can_flatten(&builder, builder.scene->mRootNode);
    unsigned steps = aiProcess_FlipUVs;
    if (assimp_can_finish_faces(builder.scene))
        steps |= aiProcess_Triangulate | aiProcess_GenNormals | aiProcess_JoinIdenticalVertices;
    if (flattened)
        steps |= aiProcess_PreTransformVertices;
    if (source->in_metres)
        steps |= aiProcess_GlobalScale;
    builder.scene = aiApplyPostProcessing(builder.scene, steps); // it frees a scene that fails
    if (!builder.scene)
        return fail_with_assimp(name, error);

    if (source->part) {
        add_part(&builder, source->part);
    } else if (flattened) {
        for (unsigned i = 0; i < builder.scene->mNumMeshes; i++)
            add_mesh(&builder, builder.scene->mMeshes[i], NULL);
    } else {
        add_tree(&builder, builder.scene->mRootNode);
    }
    const bool done = finish_mesh(&builder, description, name, error);

    fleck_text_free(&builder.vertices);
    fleck_text_free(&builder.indices);
    fleck_text_free(&builder.colors);
    aiReleaseImport(builder.scene);
    return done;
}
