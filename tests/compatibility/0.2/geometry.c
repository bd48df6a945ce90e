// The game's mesh, its particles and its height fields.
#include "../0.1/expect.h"

static fleck_particle last_particle(const fleck_world *world, fleck_instance instance)
{
    fleck_particle particles[16];
    const size_t count =
        fleck_emitter_read(world, instance, 0, 0, 16, particles, sizeof *particles);
    EXPECT(count > 0);
    return particles[count - 1];
}

int main(void)
{
    fleck_effect *effect =
        effect_of("{\"emitters\": [{\"emission\": {\"rate\": 4}, \"inherit_velocity\": 1,"
                  " \"shape\": {\"type\": \"mesh\", \"file\": \"builtin:cube\"},"
                  " \"start\": {\"lifetime\": 9},"
                  " \"modules\": [{\"type\": \"collide\", \"shape\": \"scene\", \"bounce\": 0}]}]}",
                  NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    const fleck_instance instance = fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_error error;

    const uint16_t indices[] = {0, 1, 2};
    const fleck_vec3 normals[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
    fleck_mesh_pose pose = fleck_mesh_pose_defaults();
    pose.normals = normals;
    pose.stride = sizeof *normals;
    pose.indices = indices;
    pose.short_indices = true;
    pose.vertex_count = pose.index_count = 3;
    for (int frame = 0; frame < 2; frame++) {
        const float y = 10 + (float)frame;
        const fleck_vec3 corners[] = {{0, y, 0}, {0, y, 1}, {1, y, 0}};
        pose.positions = corners;
        pose.teleport = frame == 0;
        EXPECT(fleck_instance_set_mesh(world, instance, &pose, &error));
        fleck_world_step(world, 0.5);
    }
    NEAR(last_particle(world, instance).position.y, 11);
    NEAR(last_particle(world, instance).velocity.y, 2);
    EXPECT(fleck_instance_set_mesh(world, instance, NULL, NULL));
    fleck_instance_stop(world, instance);

    const float heights[] = {1, 1, 1, 1};
    fleck_height_field field = fleck_height_field_defaults();
    field.heights = heights;
    field.columns = field.rows = 2;
    field.position = fleck_xyz(-5, 0, -5);
    field.column_step = fleck_xyz(10, 0, 0);
    field.row_step = fleck_xyz(0, 0, 10);
    field.up = fleck_xyz(0, 2, 0);
    field.one_sided = true;
    field.surface = 7;
    EXPECT(fleck_world_set_height_field(world, FLECK_MAX_HEIGHT_FIELDS - 1, &field, &error));

    const fleck_vec3 position = {3, 4, 3}, velocity = {0, -8, 0};
    const fleck_color color = {0, 1, 0, 1};
    const float lifetime = 5, width = 6;
    fleck_birth_arrays births = fleck_birth_arrays_defaults();
    births.positions = &position;
    births.velocities = &velocity;
    births.lifetimes = &lifetime;
    births.widths = &width;
    births.colors = &color;
    births.stride = 0;
    EXPECT(fleck_instance_emit_many(world, instance, 0, 1, &births) == 1);
    fleck_world_step(world, 0.5);
    const fleck_particle landed = last_particle(world, instance);
    NEAR(landed.position.y, 2);
    NEAR(landed.lifetime, 5);
    NEAR(landed.size.x, 6);
    NEAR(landed.color.r, 0);

    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
