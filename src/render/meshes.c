// Gives each mesh a slot, and its vertices the layout that the shader reads.
#include "planner.h"

#include "core/base/maths.h"

#include <string.h>

static fleck_vec3 corner_position(const fleck_mesh *mesh, uint32_t corner)
{
    FLECK_ASSERT(mesh->indices[corner] < mesh->vertex_count);
    return vec3_of(mesh->vertices[mesh->indices[corner]].position);
}

// The area vectors of a closed mesh's faces sum to zero. Its volume is positive if they point out.
static bool is_closed(const fleck_mesh *mesh)
{
    fleck_vec3 sum = {0, 0, 0};
    float area = 0, volume = 0;

    for (uint32_t i = 0; i + 2 < mesh->index_count; i += 3) {
        fleck_vec3 a = corner_position(mesh, i);
        fleck_vec3 b = corner_position(mesh, i + 1);
        fleck_vec3 c = corner_position(mesh, i + 2);
        fleck_vec3 face = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
        sum = vec3_add(sum, face);
        area += vec3_length(face);
        volume += vec3_dot(a, face);
    }

    return volume > 0 && vec3_length(sum) < area * 1e-3F;
}

// By the sign of the volume that its faces span with the mean of their corners.
static int bulge_of(const fleck_mesh *mesh)
{
    fleck_vec3 middle = {0, 0, 0};
    for (uint32_t i = 0; i < mesh->index_count; i++)
        middle =
            vec3_add(middle, vec3_scale(corner_position(mesh, i), 1 / (float)mesh->index_count));

    float volume = 0, bound = 0;
    for (uint32_t i = 0; i + 2 < mesh->index_count; i += 3) {
        fleck_vec3 a = corner_position(mesh, i), outward = vec3_sub(a, middle);
        fleck_vec3 face = vec3_cross(vec3_sub(corner_position(mesh, i + 1), a),
                                     vec3_sub(corner_position(mesh, i + 2), a));
        volume += vec3_dot(outward, face);
        bound += vec3_length(outward) * vec3_length(face);
    }

    // The second copy's indices must fit too.
    if (!(fabsf(volume) > bound * 1e-3F) ||
        FLECK_MAX(mesh->vertex_count, mesh->index_count) > INT32_MAX / 2)
        return 0;
    return volume > 0 ? 1 : -1;
}

// Blending writes no depth, so a lit solid would show its far side through its near one.
bool fleck_is_solid(const fleck_material *material, const mesh_slot *mesh)
{
    return mesh->closed && material->lit && material->blend == FLECK_BLEND_ALPHA;
}

// The order does not show in the other blends.
static bool order_shows(const fleck_material *material, const mesh_slot *mesh)
{
    const bool covers =
        material->blend == FLECK_BLEND_ALPHA || material->blend == FLECK_BLEND_PREMULTIPLIED;
    const bool culls = fleck_is_solid(material, mesh) ||
                       (material->layers && material->layers->cull != FLECK_CULL_NONE);
    return mesh->bulge && covers && !culls && material->distortion == 0;
}

void fleck_order_faces(fleck_planner *planner)
{
    const fleck_draw_list *list = &planner->list;
    material_use *uses = planner->uses.data;
    mesh_slot *slots = planner->meshes.data;
    for (int i = 0; i < list->material_count; i++)
        if (uses[i].mesh >= 0 && list->transparency == FLECK_TRANSPARENCY_SORT)
            uses[i].far_side_first =
                order_shows(fleck_list_material(list, i), &slots[uses[i].mesh]);

    for (int i = 0; i < COUNT_IN(planner->meshes, mesh_slot); i++)
        slots[i].draws_twice = false;
    for (int i = 0; i < list->material_count; i++)
        if (uses[i].far_side_first)
            slots[uses[i].mesh].draws_twice = true;
}

// `colors` may be NULL.
static void write_vertices(const fleck_mesh *mesh, const uint8_t *colors, fleck_color_space space,
                           plan_vertex *vertices)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = (plan_vertex){mesh->vertices[i], 0, {1, 1, 1, 1}};
        for (int channel = 0; colors && channel < 4; channel++) {
            double value = colors[i * 4 + channel] / 255.0;
            bool decodes = space == FLECK_LINEAR && channel < 3;
            vertices[i].color[channel] = (float)(decodes ? fleck_srgb_to_linear(value) : value);
        }
    }
}

static void write_second_copy(const fleck_mesh *mesh, plan_vertex *vertices, uint32_t *indices)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[mesh->vertex_count + i] = vertices[i];
        vertices[mesh->vertex_count + i].copy = 1;
    }
    for (size_t i = 0; i < mesh->index_count; i++)
        indices[mesh->index_count + i] = mesh->vertex_count + indices[i];
}

static bool upload_mesh(fleck_planner *planner, const fleck_mesh *mesh, int slot, size_t copies)
{
    const fleck_mesh_upload upload = {slot, planner->data.used,
                                      copies * mesh->vertex_count * sizeof(plan_vertex),
                                      copies * mesh->index_count * sizeof *mesh->indices};
    char *data =
        fleck_planner_extend(planner, &planner->data, upload.vertex_bytes + upload.index_bytes);
    if (!data)
        return false;

    const uint8_t *colors = planner->old_list ? NULL : (const uint8_t *)mesh->colors;
    plan_vertex *vertices = (plan_vertex *)(void *)data;
    uint32_t *indices = (uint32_t *)(void *)(data + upload.vertex_bytes);
    write_vertices(mesh, colors, planner->list.color_space, vertices);
    memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
    if (copies == 2)
        write_second_copy(mesh, vertices, indices);
    return fleck_buffer_append(&planner->mesh_uploads, &planner->allocator, &upload, sizeof upload);
}

int fleck_use_mesh(fleck_planner *planner, const fleck_mesh *mesh, uint64_t draw)
{
    mesh_slot *slots = planner->meshes.data;
    int count = COUNT_IN(planner->meshes, mesh_slot), vacant = count;
    for (int i = 0; i < count; i++) {
        if (!slots[i].used) {
            vacant = i;
        } else if (slots[i].id == mesh->id && slots[i].space == planner->list.color_space) {
            slots[i].last_draw = draw;
            return i;
        }
    }

    if (vacant == count && !fleck_planner_extend(planner, &planner->meshes, sizeof(mesh_slot)))
        return -1;
    slots = planner->meshes.data;
    slots[vacant] = (mesh_slot){
        mesh->id, draw, planner->list.color_space, true, is_closed(mesh), bulge_of(mesh), false};
    return upload_mesh(planner, mesh, vacant, slots[vacant].bulge ? 2 : 1) ? vacant : -1;
}

bool fleck_evict_meshes(fleck_planner *planner)
{
    mesh_slot *slots = planner->meshes.data;
    for (int i = 0; i < COUNT_IN(planner->meshes, mesh_slot); i++) {
        if (!slots[i].used || slots[i].last_draw + STALE_AFTER_DRAWS >= planner->draws)
            continue;

        const fleck_mesh_upload release = {.slot = i};
        if (!fleck_buffer_append(&planner->mesh_uploads, &planner->allocator, &release,
                                 sizeof release))
            return false;
        slots[i].used = false;
    }
    return true;
}
