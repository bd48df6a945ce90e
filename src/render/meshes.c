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

// `colors` may be NULL.
static void write_vertices(const fleck_mesh *mesh, const uint8_t *colors, fleck_color_space space,
                           plan_vertex *vertices)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = (plan_vertex){mesh->vertices[i], {1, 1, 1, 1}};
        for (int channel = 0; colors && channel < 4; channel++) {
            double value = colors[i * 4 + channel] / 255.0;
            bool decodes = space == FLECK_LINEAR && channel < 3;
            vertices[i].color[channel] = (float)(decodes ? fleck_srgb_to_linear(value) : value);
        }
    }
}

static bool upload_mesh(fleck_planner *planner, const fleck_mesh *mesh, int slot)
{
    const fleck_mesh_upload upload = {slot, planner->data.used,
                                      mesh->vertex_count * sizeof(plan_vertex),
                                      mesh->index_count * sizeof *mesh->indices};
    char *data =
        fleck_planner_extend(planner, &planner->data, upload.vertex_bytes + upload.index_bytes);
    if (!data)
        return false;

    const uint8_t *colors = planner->old_list ? NULL : (const uint8_t *)mesh->colors;
    write_vertices(mesh, colors, planner->list.color_space, (plan_vertex *)(void *)data);
    memcpy(data + upload.vertex_bytes, mesh->indices, upload.index_bytes);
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
    slots[vacant] = (mesh_slot){mesh->id, draw, planner->list.color_space, true, is_closed(mesh)};
    return upload_mesh(planner, mesh, vacant) ? vacant : -1;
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
