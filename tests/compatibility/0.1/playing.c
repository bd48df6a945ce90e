// Worlds, instances, and a module of the game's own.
#include "expect.h"

static const char text[] =
    "{\"parameters\": {\"heat\": 1, \"aim\": [0, 0, 0], \"hue\": \"#fff\"}, \"emitters\": [{"
    "\"emission\": {\"bursts\": [{\"count\": 1}]}, \"duration\": 50, \"attributes\": {\"mass\": 3},"
    "\"start\": {\"lifetime\": 9, \"size\": {\"parameter\": \"heat\"},"
    "  \"velocity\": {\"parameter\": \"aim\"}, \"color\": {\"parameter\": \"hue\"}},"
    "\"events\": {\"collision\": true}, \"modules\": [{\"type\": \"world_forces\"},"
    "  {\"type\": \"collide\", \"shape\": \"scene\", \"bounce\": 1}, {\"type\": \"tilt\"}]}]}";

static void tilt(const fleck_block *block, void *user)
{
    float angles[FLECK_BLOCK];
    fleck_block_field(block, 0, 0, angles);
    EXPECT(block->position[2] && block->velocity[2] && block->lifetime && block->age &&
           block->step && block->key);
    EXPECT(block->size[0] && block->color[3] && block->frame && block->instance_user == 77);
    for (int i = 0; i < block->count; i++)
        block->rotation[i] = angles[i] * fleck_block_attribute(block, "mass")[i] + *(float *)user;
}

static void *enqueue(void *user, fleck_task_function *task, int count, void *data)
{
    for (int i = 0; i < count; i++)
        task(i, data);
    return user;
}

static void finish(void *user, void *handle)
{
    EXPECT(user == handle);
}

// A wall at x = *user, open toward smaller x.
static void trace(void *user, const fleck_segments *segments)
{
    for (int i = 0; i < segments->count; i++) {
        const float wall = *(float *)user - segments->radius[i], from = segments->from[0][i],
                    to = segments->to[0][i];
        if (from >= wall || to < wall)
            continue;
        segments->fraction[i] = (wall - from) / (to - from);
        for (int axis = 0; axis < 3; axis++)
            segments->normal[axis][i] = axis ? 0 : -1;
        segments->surface[i] = 6;
    }
}

static double stopped_clock(void *user)
{
    return *(const double *)user;
}

static fleck_particle particle_at(const fleck_world *world, fleck_instance instance, size_t slot)
{
    fleck_particle particle;
    EXPECT(fleck_emitter_read(world, instance, 0, slot, 1, &particle, sizeof particle) == 1);
    return particle;
}

static fleck_instance_stats measure(const fleck_world *world, fleck_instance instance)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    EXPECT(fleck_instance_measure(world, instance, &stats));
    return stats;
}

// It flies at 2 a second from x = 1, and meets the wall at x = 4.
static void check_flight(fleck_world *world, fleck_instance instance)
{
    EXPECT(fleck_instance_set_number(world, instance, "heat", 2));
    EXPECT(fleck_instance_set_vector(world, instance, "aim", fleck_xyz(2, 0, 0)));
    EXPECT(fleck_instance_set_color(world, instance, "hue",
                                    (fleck_color){.r = 1, .g = 0.5F, .b = 0, .a = 1}));
    EXPECT(fleck_world_step(world, 1));
    const fleck_particle particle = particle_at(world, instance, 0);
    EXPECT(particle.id == 0 && particle.lifetime == 9 && particle.frame == 0);
    NEAR(particle.age, 1);
    NEAR(particle.position.x, 3);
    NEAR(particle.velocity.x, 2);
    NEAR(particle.size.y, 2);
    NEAR(particle.color.g, 0.5);
    NEAR(particle.rotation, 10 * 3 + 4);
    NEAR(fleck_emitter_attribute(world, instance, 0, 0)[0], 3);
    fleck_box box;
    EXPECT(fleck_instance_bounds(world, instance, -1, &box) && box.min.x <= 2 && box.max.x >= 4);

    static char snapshot[1 << 16];
    const uint64_t hash = fleck_world_hash(world);
    const size_t size = fleck_world_save(world, FLECK_SNAPSHOT_MEMORY, snapshot, sizeof snapshot);
    fleck_world_mute_events(world, true);
    EXPECT(fleck_world_step(world, 1) && !fleck_world_event(world, 0));
    fleck_world_mute_events(world, false);
    EXPECT(fleck_world_restore(world, snapshot, size, NULL, 0, NULL) &&
           fleck_world_hash(world) == hash);
    EXPECT(fleck_world_step(world, 1));
    const fleck_event *event = fleck_world_event(world, 0);
    EXPECT(event && event->kind == FLECK_EVENT_COLLISION &&
           event->instance.index == instance.index);
    EXPECT(event->emitter == 0 && event->user == 77 && event->particle == 0 && event->surface == 6);
    NEAR(event->position.x, 4);
    NEAR(event->velocity.x, 2);
    NEAR(event->normal.x, -1);
}

// It flies back from x = 3, to a box whose face is at x = 2; then a wind blows.
static void check_surroundings(fleck_world *world, fleck_instance instance)
{
    const fleck_collider box = {.size = fleck_collider_defaults(FLECK_COLLIDER_PLANE).size,
                                .kind = FLECK_COLLIDER_BOX,
                                .position = {0, 0, 0},
                                .normal = {0, 1, 0},
                                .radius = 1,
                                .full_size = {9, 4, 9},
                                .rotation = fleck_turn(fleck_xyz(0, 0, 1), 90),
                                .surface = 8};
    EXPECT(fleck_world_set_collider(world, 0, &box) && fleck_world_step(world, 1));
    EXPECT(fleck_world_event(world, 0)->surface == 8);
    NEAR(particle_at(world, instance, 0).position.x, 3);
    const fleck_force wind = {.size = fleck_force_defaults(FLECK_FORCE_BLAST).size,
                              .kind = FLECK_FORCE_WIND,
                              .position = {0, 0, 0},
                              .direction = {0, 0, 1},
                              .strength = 4,
                              .radius = 0};
    EXPECT(fleck_world_set_force(world, 0, &wind) && fleck_world_step(world, 0.25));
    NEAR(particle_at(world, instance, 0).velocity.z, 1);
}

static void check_controls(fleck_world *world, fleck_instance instance)
{
    const fleck_birth birth = {.size = fleck_birth_defaults().size,
                               .given = FLECK_BIRTH_POSITION | FLECK_BIRTH_VELOCITY |
                                        FLECK_BIRTH_LIFETIME | FLECK_BIRTH_WIDTH |
                                        FLECK_BIRTH_COLOR,
                               .position = {0, 20, 0},
                               .velocity = {0, 1, 0},
                               .lifetime = 5,
                               .width = 6,
                               .color = {0, 0, 1, 1}};
    EXPECT(fleck_instance_emit(world, instance, 0, 3, &birth) == 2); // the budget is 3
    const fleck_particle born = particle_at(world, instance, 1);
    NEAR(born.position.y + born.velocity.y + born.lifetime + born.size.x + born.color.r, 32);
    fleck_emitter_stats emitter = {.size = sizeof emitter};
    EXPECT(fleck_emitter_measure(world, instance, 0, &emitter));
    EXPECT(emitter.particles == 3 && emitter.slots >= 3 && emitter.bytes && emitter.births >= 3 &&
           emitter.dropped == 1);
    NEAR(emitter.update_seconds + emitter.birth_seconds + emitter.removal_seconds, 0);
    fleck_world_stats all = {.size = sizeof all};
    fleck_world_measure(world, &all);
    EXPECT(all.instances == 1 && all.particles == 3 && all.slots >= 3 && all.bytes &&
           all.dropped == 1);
    EXPECT(!all.shed && !all.dropped_events && all.simd == FLECK_SIMD_SCALAR && all.threads == 2);

    fleck_instance_restart(world, instance);
    NEAR(measure(world, instance).time, 0);
    fleck_instance_seek(world, instance, 0.5);
    fleck_instance_set_time_scale(world, instance, 2);
    fleck_instance_move(world, instance, fleck_at(0, 30, 0));
    fleck_world_step(world, 0.25);
    NEAR(measure(world, instance).transform.position.y, 30);
    fleck_instance_pause(world, instance, true);
    fleck_instance_teleport(world, instance, fleck_at(0, 40, 0));
    fleck_world_step(world, 0.25);
    const fleck_instance_stats stats = measure(world, instance);
    EXPECT(stats.paused && stats.seed == 9 && stats.user == 77 && stats.transform.position.y == 40);
    NEAR(stats.time, 1);
    fleck_instance_pause(world, instance, false);
    fleck_instance_retrigger(world, instance);
    fleck_world_step(world, 0.25);
    fleck_instance_stop(world, instance);
    EXPECT(measure(world, instance).stopped && measure(world, instance).particles == 2);
}

int main(void)
{
    float offset = 4, wall = 4;
    const fleck_field angle = {.name = "angle",
                               .kind = FLECK_FIELD_SCALAR,
                               .flags =
                                   FLECK_FLAG_HAS_MIN | FLECK_FLAG_HAS_MAX | FLECK_FLAG_DEFAULT_2D,
                               .unit = "°",
                               .help = "For each unit of mass.",
                               .initial = {10},
                               .initial_2d = {20},
                               .initial_text = NULL,
                               .min = 0,
                               .max = 90,
                               .count = 0,
                               .choices = NULL,
                               .table = NULL,
                               .when = NULL};
    const fleck_module module = {
        .size = sizeof module,
        .table = {.name = "tilt", .help = "Tilts.", .fields = &angle, .field_count = 1},
        .stage = FLECK_STAGE_BIRTH,
        .writes =
            FLECK_WRITES_SIZE | FLECK_WRITES_COLOR | FLECK_WRITES_ROTATION | FLECK_WRITES_FRAME,
        .run = tilt,
        .user = &offset};
    fleck_effect_definition reading = fleck_effect_defaults();
    reading.modules = (const fleck_module *[]){&module};
    reading.module_count = 1;
    fleck_effect *effect = effect_of(text, &reading), *newer = effect_of(text, &reading);
    EXPECT(fleck_effect_emitter(effect, 0)->attribute_count == 1);
    SAME(fleck_effect_emitter(effect, 0)->attribute_names[0], "mass");

    EXPECT(fleck_simd_available(FLECK_SIMD_SCALAR) && fleck_processor_count() > 0);
    SAME(fleck_simd_name(FLECK_SIMD_AVX2), "avx2");
    int blocks = 0;
    double noon = 43200;
    const fleck_world_definition definition = {
        .size = fleck_world_defaults().size,
        .allocator = counting(&blocks),
        .memory_cap = 1 << 26,
        .particle_budget = 3,
        .event_capacity = 4,
        .threads = 2,
        .tasks = {.enqueue = enqueue, .finish = finish, .user = &wall},
        .simd = FLECK_SIMD_SCALAR,
        .seed = 3,
        .y_down = false,
        .fixed_step = 0,
        .trace = trace,
        .trace_user = &wall,
        .clock = stopped_clock,
        .clock_user = &noon};
    fleck_world *world = fleck_world_create(&definition, NULL);
    const fleck_play_definition play = {.size = fleck_play_defaults().size,
                                        .transform = {.position = {.x = 1, .y = 0, .z = 0},
                                                      .rotation = {.x = 0, .y = 0, .z = 0, .w = 1},
                                                      .scale = {1, 1, 1}},
                                        .seeded = true,
                                        .seed = 9,
                                        .age = 0,
                                        .period = 0,
                                        .keep = true,
                                        .user = 77};
    const fleck_instance instance = fleck_play_with(world, effect, &play, NULL);
    EXPECT(fleck_instance_next(world, (fleck_instance){0}).generation == instance.generation);
    check_flight(world, instance);
    check_surroundings(world, instance);
    check_controls(world, instance);
    fleck_instance_restart(world, instance);
    EXPECT(fleck_world_replace_effect(world, effect, newer, NULL) &&
           measure(world, instance).effect == newer);
    fleck_instance_kill(world, instance);
    EXPECT(!fleck_instance_alive(world, instance));
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    fleck_effect_release(newer);
    EXPECT(blocks == 0);
    return 0;
}
