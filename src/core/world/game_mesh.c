// The mesh that the game gives an instance to emit from.
#include "game_mesh.h"

#include "detail.h"
#include "validate.h"

#include <string.h>

static int room_to_search(uint32_t count)
{
    int room = 1;
    while ((uint32_t)room < count)
        room *= 2;
    return room;
}

fleck_game_mesh *fleck_create_game_mesh(fleck_world *world, uint32_t vertices, uint32_t indices)
{
    FLECK_ASSERT(mesh_counts_are_valid(vertices, indices));
    const int face_room = room_to_search(indices / 3), edge_room = room_to_search(indices);
    const size_t floats = (size_t)vertices * FLECK_POSE_FLOATS;
    const size_t bytes = sizeof(fleck_game_mesh) + 4 * (floats + face_room + edge_room + indices);
    fleck_game_mesh *mesh = fleck_world_allocate(world, bytes);
    if (!mesh)
        return NULL;

    float *data = (void *)(mesh + 1);
    *mesh = (fleck_game_mesh){.vertex_count = vertices,
                              .index_count = indices,
                              .vertices = data,
                              .face_starts = data + floats,
                              .edge_starts = data + floats + face_room,
                              .indices = (void *)(data + floats + face_room + edge_room),
                              .face_room = face_room,
                              .edge_room = edge_room,
                              .bytes = bytes};
    return mesh;
}

void fleck_drop_game_mesh(fleck_world *world, fleck_instance_state *instance)
{
    if (instance->uniforms.mesh)
        fleck_world_recycle(world, instance->uniforms.mesh, instance->uniforms.mesh->bytes);
    instance->uniforms.mesh = NULL;
}

static unsigned sampled_mesh_parts(const fleck_effect *effect)
{
    unsigned parts = 0;
    for (int i = 0; i < effect->emitters.count; i++)
        if (takes_game_mesh(effect_emitter(effect, i)))
            parts |= effect_emitter(effect, i)->plan.mesh_parts;
    return parts;
}

static fleck_vec3 posed_corner(const fleck_game_mesh *mesh, uint32_t index)
{
    FLECK_ASSERT(mesh->indices[index] < mesh->vertex_count);
    return vec3_of(mesh->vertices + (size_t)mesh->indices[index] * FLECK_POSE_FLOATS);
}

// Turns weights into the fraction that comes before each. A pose may collapse to nothing, or be too
// large to measure, and then all weigh the same.
static void accumulate_weights(float *starts, uint32_t count, int room)
{
    double total = 0, before = 0;
    for (uint32_t i = 0; i < count; i++)
        total += starts[i];
    const bool even = !(total > 0 && total < 1e300);
    if (even)
        total = count;

    for (uint32_t i = 0; i < count; i++) {
        const double weight = even ? 1 : starts[i];
        starts[i] = before < total ? (float)(before / total) : 2;
        before += weight;
    }
    for (int i = (int)count; i < room; i++)
        starts[i] = 2;
}

void fleck_weigh_game_mesh(fleck_instance_state *instance)
{
    fleck_game_mesh *mesh = instance->uniforms.mesh;
    if (!mesh)
        return;
    const unsigned parts = sampled_mesh_parts(instance->effect);

    float furthest = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const fleck_vec3 to = vec3_of(mesh->vertices + i * FLECK_POSE_FLOATS + FLECK_POSE_TO);
        furthest = FLECK_MAX(vec3_dot(to, to), furthest);
    }
    mesh->reach = sqrtf(furthest);

    if (parts & FLECK_MESH_FACES) {
        for (uint32_t i = 0; i < mesh->index_count; i += 3) {
            const fleck_vec3 first = posed_corner(mesh, i);
            mesh->face_starts[i / 3] =
                vec3_length(vec3_cross(vec3_sub(posed_corner(mesh, i + 1), first),
                                       vec3_sub(posed_corner(mesh, i + 2), first)));
        }
        accumulate_weights(mesh->face_starts, mesh->index_count / 3, mesh->face_room);
    }

    if (parts & FLECK_MESH_EDGES) {
        for (uint32_t i = 0; i < mesh->index_count; i++)
            mesh->edge_starts[i] = vec3_length(
                vec3_sub(posed_corner(mesh, i - i % 3 + (i + 1) % 3), posed_corner(mesh, i)));
        accumulate_weights(mesh->edge_starts, mesh->index_count, mesh->edge_room);
    }
}

float fleck_game_mesh_reach(const fleck_instance_state *instance)
{
    float largest = 0;
    for (int i = 0; i < instance->effect->emitters.count; i++) {
        const fleck_emitter *emitter = effect_emitter(instance->effect, i);
        if (!takes_game_mesh(emitter))
            continue;
        const fleck_vec3 scale =
            vec3_scale(vec3_abs(vector_uniform(&emitter->shape.scale, instance->parameters)),
                       emitter->placement ? emitter->placement->scale : 1);
        largest = FLECK_MAX(FLECK_MAX(scale.x, scale.y), FLECK_MAX(scale.z, largest));
    }
    return FLECK_MIN(instance->uniforms.mesh->reach * largest, FLECK_HUGE);
}

static fleck_vec3 pose_vector(const fleck_mesh_pose *pose, const fleck_vec3 *array, uint32_t index)
{
    fleck_vec3 vector;
    memcpy(&vector, (const char *)array + index * pose->stride, sizeof vector);
    return vector;
}

static uint32_t pose_index(const fleck_mesh_pose *pose, uint32_t at)
{
    if (!pose->indices)
        return at;
    return pose->short_indices ? ((const uint16_t *)pose->indices)[at]
                               : ((const uint32_t *)pose->indices)[at];
}

static bool check_pose(const fleck_mesh_pose *pose, const char *name, fleck_error *error)
{
    if (!pose->positions || !mesh_counts_are_valid(pose->vertex_count, pose->index_count))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                          "the game's mesh needs from 1 to %u `positions`, and from 1 to %u whole "
                          "triangles",
                          FLECK_MAX_POSE_VERTICES, FLECK_MAX_POSE_INDICES / 3);
    if (pose->stride < sizeof(fleck_vec3))
        return fleck_fail(
            error, FLECK_ERROR_ARGUMENT, name, NULL,
            "the `stride` of the game's mesh counts bytes, and must be 0 or 12 or more");

    for (uint32_t i = 0; i < pose->vertex_count; i++)
        if (!vector_is_valid(pose_vector(pose, pose->positions, i)) ||
            (pose->normals && !vector_is_valid(pose_vector(pose, pose->normals, i))))
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                              "vertex %u of the game's mesh is not finite", (unsigned)i);

    for (uint32_t i = 0; i < pose->index_count; i++)
        if (pose_index(pose, i) >= pose->vertex_count)
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                              "index %u of the game's mesh is %u, but it has %u vertices",
                              (unsigned)i, (unsigned)pose_index(pose, i),
                              (unsigned)pose->vertex_count);
    return true;
}

// From the game's axes to the effect's.
static fleck_affine pose_axes(const fleck_environment *environment)
{
    const fleck_transform origin = fleck_at(0, 0, 0);
    const fleck_affine upright = upright_matrix(environment, &origin);
    return fleck_affine_inverse(&upright);
}

static void copy_pose(fleck_game_mesh *mesh, const fleck_mesh_pose *pose, const fleck_affine *axes,
                      bool travels)
{
    for (uint32_t i = 0; i < pose->vertex_count; i++) {
        float *vertex = mesh->vertices + (size_t)i * FLECK_POSE_FLOATS;
        const fleck_vec3 to = affine_vector(axes, pose_vector(pose, pose->positions, i));
        fleck_vec3 from = to, normal = {0, 0, 0};
        if (travels && mesh->progress < 1)
            from = vec3_mix(vec3_of(vertex + FLECK_POSE_FROM), vec3_of(vertex + FLECK_POSE_TO),
                            mesh->progress);
        else if (travels)
            from = vec3_of(vertex + FLECK_POSE_TO);
        if (pose->normals)
            normal = affine_vector(axes, pose_vector(pose, pose->normals, i));
        memcpy(vertex + FLECK_POSE_TO, &to, sizeof to);
        memcpy(vertex + FLECK_POSE_FROM, &from, sizeof from);
        memcpy(vertex + FLECK_POSE_NORMAL, &normal, sizeof normal);
    }
    mesh->progress = travels ? 0 : 1;

    // In a mirror, two corners change places so that a face keeps its front.
    const uint32_t second = affine_determinant(axes) < 0 ? 2 : 1;
    for (uint32_t i = 0; i < pose->index_count; i += 3) {
        mesh->indices[i] = pose_index(pose, i);
        mesh->indices[i + 1] = pose_index(pose, i + second);
        mesh->indices[i + 2] = pose_index(pose, i + 3 - second);
    }
}

bool fleck_instance_set_mesh(fleck_world *world, fleck_instance id, const fleck_mesh_pose *pose,
                             fleck_error *error)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || instance->saved.ended)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "the instance has ended");
    if (!pose) {
        if (instance->uniforms.mesh)
            fleck_note_change(world, instance);
        fleck_drop_game_mesh(world, instance);
        return true;
    }

    const char *name = instance->effect->name;
    fleck_mesh_pose own = fleck_mesh_pose_defaults();
    fleck_adopt(&own, sizeof own, pose);
    if (!own.stride)
        own.stride = sizeof(fleck_vec3);
    if (!own.indices)
        own.index_count = own.vertex_count;
    if (!sampled_mesh_parts(instance->effect))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                          "no emitter has a shape of type `mesh` for the game's to replace");
    if (!check_pose(&own, name, error))
        return false;

    const bool same = mesh_has_counts(instance->uniforms.mesh, own.vertex_count, own.index_count);
    if (!same) {
        fleck_game_mesh *mesh = fleck_create_game_mesh(world, own.vertex_count, own.index_count);
        if (!mesh)
            return fleck_fail_memory(error, name);
        fleck_drop_game_mesh(world, instance);
        instance->uniforms.mesh = mesh;
    }

    // Where time stands still for it, it goes where it is put.
    const fleck_saved_instance *saved = &instance->saved;
    const bool runs = !saved->fresh && !saved->asleep && !saved->paused && saved->time_scale > 0;
    const fleck_affine axes = pose_axes(&world->environment);
    copy_pose(instance->uniforms.mesh, &own, &axes, same && runs && !own.teleport);
    fleck_weigh_game_mesh(instance);
    fleck_note_change(world, instance);
    return true;
}
