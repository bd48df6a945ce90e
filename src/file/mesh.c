// Meshes through assimp: all of a file's triangles as one mesh, in the file's own place and units.
#include "assets.h"

#include "disk.h"

#ifdef FLECK_HAS_ASSIMP
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Only these readers are offered a file: assimp has some forty, of uneven strength.
static const char *mesh_format(const fleck_mesh_source *source, const char *name)
{
    static const char *const formats[] = {".glb", ".gltf", ".fbx", ".obj"};
    if (source->size > 4 && !memcmp(source->bytes, "glTF", 4))
        return "glb";
    if (source->size > 11 && !memcmp(source->bytes, "Kaydara FBX", 11))
        return "fbx";
    for (int i = 0; i < FLECK_COUNT_OF(formats); i++)
        if (fleck_same_word(fleck_path_extension(name), formats[i]))
            return formats[i] + 1;
    return NULL;
}

// The first node with meshes that has this name, or with NULL any.
static const struct aiNode *find_part(const struct aiNode *node, const char *name, int depth)
{
    if (node->mNumMeshes && (!name || !strcmp(node->mName.data, name)))
        return node;
    const struct aiNode *found = NULL;
    for (unsigned i = 0; !found && i < node->mNumChildren && depth < FLECK_MAX_NESTING; i++)
        found = find_part(node->mChildren[i], name, depth + 1);
    return found;
}

// With a `node`, only its meshes.
static bool add_scene(fleck_description *description, const char *name, const struct aiScene *scene,
                      const struct aiNode *node, fleck_error *error)
{
    size_t vertex_room = 1;
    size_t index_room = 1;
    const unsigned count = node ? node->mNumMeshes : scene->mNumMeshes;
    for (unsigned i = 0; i < count; i++) {
        const struct aiMesh *part = scene->mMeshes[node ? node->mMeshes[i] : i];
        vertex_room += part->mNumVertices;
        index_room += (size_t)part->mNumFaces * 3;
    }
    fleck_mesh_vertex *vertices = calloc(vertex_room, sizeof *vertices);
    uint32_t *indices = calloc(index_room, sizeof *indices);
    fleck_mesh mesh = {.vertices = vertices, .indices = indices};
    for (unsigned i = 0; vertices && indices && i < count; i++) {
        const struct aiMesh *part = scene->mMeshes[node ? node->mMeshes[i] : i];
        for (unsigned face = 0; face < part->mNumFaces; face++)
            for (int corner = 0; part->mFaces[face].mNumIndices == 3 && corner < 3; corner++)
                indices[mesh.index_count++] =
                    mesh.vertex_count + part->mFaces[face].mIndices[corner];
        for (unsigned k = 0; k < part->mNumVertices; k++) {
            const struct aiVector3D none = {0};
            struct aiVector3D place = part->mVertices[k];
            struct aiVector3D normal = part->mNormals ? part->mNormals[k] : none;
            struct aiVector3D uv = part->mTextureCoords[0] ? part->mTextureCoords[0][k] : none;
            if (isnan(normal.x + normal.y + normal.z)) // assimp's mark on points and lines
                normal = none;
            vertices[mesh.vertex_count++] = (fleck_mesh_vertex){
                {place.x, place.y, place.z}, {normal.x, normal.y, normal.z}, {uv.x, uv.y}};
        }
    }
    bool done = vertices && indices ? fleck_description_add_mesh(description, name, &mesh, error)
                                    : fleck_fail_memory(error, name);
    free(vertices);
    free(indices);
    return done;
}

bool fleck_decode_mesh(fleck_description *description, const char *name,
                       const fleck_mesh_source *source, fleck_error *error)
{
    const char *format = mesh_format(source, source->path ? source->path : name);
    if (!format || !source->size)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "not a glTF, FBX or OBJ mesh");
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                     (source->part ? 0 : aiProcess_PreTransformVertices) | aiProcess_GenNormals |
                     aiProcess_JoinIdenticalVertices | aiProcess_FlipUVs |
                     (source->in_metres ? aiProcess_GlobalScale : 0);
    const struct aiScene *scene =
        source->path && !strcmp(format, "gltf")
            ? aiImportFile(source->path, steps)
            : aiImportFileFromMemory(source->bytes, (unsigned)source->size, steps, format);
    if (!scene)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "cannot read the mesh: %.300s",
                          aiGetErrorString());
    const struct aiNode *node = source->part ? find_part(scene->mRootNode, source->part, 0) : NULL;
    if (source->part && !node)
        node = find_part(scene->mRootNode, NULL, 0);
    bool done = add_scene(description, name, scene, node, error);
    aiReleaseImport(scene);
    return done;
}
#else
bool fleck_decode_mesh(fleck_description *description, const char *name,
                       const fleck_mesh_source *source, fleck_error *error)
{
    (void)description;
    (void)source;
    return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, name, NULL,
                      "this Fleck was built without assimp, so it reads no mesh files");
}
#endif
