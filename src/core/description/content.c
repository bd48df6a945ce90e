#include "content.h"

#include <float.h>
#include <string.h>

enum { OWNER_BYTES = 64 }; // so that the data after it is aligned as an allocation is
_Static_assert(sizeof(fleck_owner) <= OWNER_BYTES, "the owner fits before its data");

void *fleck_owner_create(const fleck_allocator *allocator, size_t bytes, fleck_owner **owner)
{
    *owner = fleck_allocate(allocator, OWNER_BYTES + bytes);
    if (!*owner)
        return NULL;

    **owner = (fleck_owner){.references = 1, .allocator = *allocator, .bytes = OWNER_BYTES + bytes};
    return (char *)*owner + OWNER_BYTES;
}

void fleck_owner_retain(fleck_owner *owner)
{
    if (owner)
        fleck_atomic_add(&owner->references, 1);
}

void fleck_owner_release(fleck_owner *owner)
{
    if (!owner || fleck_atomic_add(&owner->references, -1) > 1)
        return;

    if (owner->finish)
        owner->finish(owner);
    const fleck_allocator allocator = owner->allocator;
    fleck_release(&allocator, owner, owner->bytes);
}

bool fleck_check_image(const fleck_image *image, const char *name, fleck_error *error)
{
    if (FLECK_MIN(image->width, image->height) >= 1 &&
        FLECK_MAX(image->width, image->height) <= FLECK_MAX_IMAGE_SIDE)
        return true;
    return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                      "the image is %d by %d; a side must have 1 to %d pixels", image->width,
                      image->height, FLECK_MAX_IMAGE_SIDE);
}

static bool mesh_floats_are_finite(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!(values[i] >= -FLT_MAX && values[i] <= FLT_MAX))
            return false;
    return true;
}

// What is wrong with a mesh, or NULL.
static const char *mesh_fault(const fleck_mesh *mesh)
{
    if (!mesh || !mesh->vertices || !mesh->indices || !mesh->vertex_count || !mesh->index_count)
        return "has no triangles";
    if (mesh->index_count % 3)
        return "has a number of indices that is not a multiple of 3";
    if (mesh->vertex_count > 1U << 22 || mesh->index_count > 3U << 22)
        return "has more than 4,194,304 vertices or triangles";
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return "has an index past its last vertex";
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const fleck_mesh_vertex *vertex = &mesh->vertices[i];
        if (!mesh_floats_are_finite(vertex->position, 3) ||
            !mesh_floats_are_finite(vertex->normal, 3) || !mesh_floats_are_finite(vertex->uv, 2))
            return "has a number that is not finite";
    }
    return NULL;
}

bool fleck_check_mesh(const fleck_mesh *mesh, const char *name, fleck_error *error)
{
    const char *fault = mesh_fault(mesh);
    return !fault || fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the mesh %s", fault);
}

uint64_t fleck_content_bytes(fleck_asset_kind kind, const uint32_t counts[2])
{
    if (kind == FLECK_ASSET_MESH) {
        const uint64_t each = sizeof(fleck_mesh_vertex) + (counts[0] & FLECK_MESH_COLORED ? 4 : 0);
        return (counts[0] & ~FLECK_MESH_COLORED) * each + (uint64_t)counts[1] * 4;
    }

    FLECK_ASSERT(FLECK_MAX(counts[0], counts[1]) <= FLECK_MAX_IMAGE_SIDE);
    return (uint64_t)counts[0] * counts[1] * 4;
}

void fleck_content_counts(const fleck_content *content, uint32_t counts[2])
{
    const bool mesh = content->kind == FLECK_ASSET_MESH;
    counts[0] = mesh ? content->mesh.vertex_count : (uint32_t)content->image.width;
    counts[1] = mesh ? content->mesh.index_count : (uint32_t)content->image.height;
    if (mesh && content->mesh.colors)
        counts[0] |= FLECK_MESH_COLORED;
}

static void content_point_to(fleck_content *content, const void *data)
{
    content->data = data;
    if (content->kind != FLECK_ASSET_MESH) {
        content->image.pixels = data;
        return;
    }

    FLECK_ASSERT((uintptr_t)data % sizeof(float) == 0);
    content->mesh.vertices = data;
    content->mesh.indices = (const void *)(content->mesh.vertices + content->mesh.vertex_count);

    const uint8_t *rest = (const void *)(content->mesh.indices + content->mesh.index_count);
    content->mesh.colors = rest < (const uint8_t *)data + content->bytes ? rest : NULL;
}

fleck_content fleck_content_view(fleck_asset_kind kind, const uint32_t counts[2], const void *data)
{
    fleck_content content = {.kind = kind, .bytes = (size_t)fleck_content_bytes(kind, counts)};

    // Effects' fingerprints, and so their snapshots, rest on these ids.
    if (kind == FLECK_ASSET_MESH) {
        content.mesh.id = fleck_hash_bytes(counts[0], data, content.bytes);
        content.mesh.vertex_count = counts[0] & ~FLECK_MESH_COLORED;
        content.mesh.index_count = counts[1];
    } else {
        const uint64_t of_sides = fleck_hash_bytes(0, counts, 2 * sizeof *counts);
        content.image.id = fleck_hash_bytes(of_sides, data, content.bytes);
        content.image.width = (int)counts[0];
        content.image.height = (int)counts[1];
    }

    content_point_to(&content, data);
    return content;
}

bool fleck_content_copy(fleck_content *content, const fleck_allocator *allocator)
{
    fleck_owner *owner;
    void *data = fleck_owner_create(allocator, content->bytes, &owner);
    if (!data)
        return false;

    content_point_to(content, memcpy(data, content->data, content->bytes));
    content->owner = owner;
    return true;
}

bool fleck_content_outlasts(const fleck_content *content, const fleck_allocator *allocator)
{
    const fleck_allocator *own = &content->owner->allocator;
    return content->owner->shared ||
           (own->allocate == allocator->allocate && own->release == allocator->release &&
            own->user == allocator->user);
}
