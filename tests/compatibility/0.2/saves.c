// Stored snapshots open, strictly and after a patch.
#include "../0.1/expect.h"

typedef struct stored {
    unsigned char bytes[1 << 18];
    size_t size;
} stored;

static const char *folder;
static int changed, ended;

static const char *path_of(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static const stored *read_stored(const char *name)
{
    static stored file;
    FILE *stream = fopen(path_of(name), "rb");
    EXPECT(stream != NULL);
    file.size = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
    return &file;
}

static fleck_effect *accept_proposal(void *user, const fleck_changed_instance *proposed)
{
    SAME(proposed->name, user);
    return proposed->effect;
}

static void count_change(void *user, const fleck_changed_instance *change)
{
    SAME(change->name, user);
    EXPECT(change->instance.generation != 0 && change->user == 0);
    changed += change->effect != NULL;
    ended += change->effect == NULL;
}

// `saved_name` is what the snapshot calls the effect.
static fleck_world *restored(const char *name, fleck_effect *effect, bool tolerant,
                             const char *saved_name)
{
    const stored *file = read_stored(name);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_restore_definition definition = fleck_restore_defaults();
    definition.effects = &effect;
    definition.effect_count = 1;
    definition.tolerant = tolerant;
    definition.choose = accept_proposal;
    definition.report = count_change;
    definition.user = (void *)saved_name;
    changed = ended = 0;

    fleck_error error;
    const bool opened =
        fleck_world_restore_with(world, file->bytes, file->size, &definition, &error);
    expect(opened, error.message, __FILE__, __LINE__);
    return world;
}

static int read_first_emitter(const fleck_world *world, fleck_instance instance,
                              fleck_particle particles[64])
{
    return (int)fleck_emitter_read(world, instance, 0, 0, 64, particles, sizeof *particles);
}

// At 1.55 s it has three instances. The first is essential, has a `heat` of 2, and emits from a
// mesh of the game's at a height of 5. The others sleep, and the last was never seen.
static void open_version_2(fleck_effect *effect, bool patched)
{
    fleck_world *world = restored("saved.snapshot", effect, patched, "Saved");
    EXPECT(changed == (patched ? 3 : 0) && ended == 0);
    fleck_world_step(world, 0.1);

    fleck_instance instance = {0, 0};
    for (int i = 0; i < 3; i++) {
        fleck_instance_stats stats = {.size = sizeof stats};
        fleck_particle particles[64];
        instance = fleck_instance_next(world, instance);
        EXPECT(fleck_instance_measure(world, instance, &stats));
        NEAR(stats.time, 1.65);
        EXPECT(stats.essential == (i == 0));
        EXPECT(abs(read_first_emitter(world, instance, particles) - (patched ? 30 : 10)) <= 1);
        NEAR(particles[0].size.x, i ? 1 : 2);
        EXPECT((fabsf(particles[0].position.y - 5) < 0.01F) == (i == 0));
    }
    fleck_world_destroy(world);
    fleck_effect_release(effect);
}

static void open_version_1(const char *name, fleck_effect *effect, bool tolerant, int expected)
{
    fleck_particle particles[64];
    fleck_world *world = restored(name, effect, tolerant, "");
    EXPECT(changed == (tolerant && effect) && ended == !effect);
    EXPECT(read_first_emitter(world, fleck_instance_next(world, (fleck_instance){0, 0}),
                              particles) == expected);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
}

int main(int count, char **arguments)
{
    EXPECT(count == 2);
    folder = arguments[1];

    open_version_2(fleck_effect_load(path_of("saved.fleck.json"), NULL, NULL), false);
    const stored *pack = read_stored("saved.pack");
    open_version_2(fleck_effect_unpack(pack->bytes, pack->size, NULL, NULL), false);
    open_version_2(effect_of("{\"name\": \"Saved\", \"parameters\": {\"new\": 0, \"heat\": 1},"
                             " \"emitters\": [{\"emission\": {\"rate\": 30},"
                             " \"start\": {\"size\": {\"parameter\": \"heat\"}},"
                             " \"shape\": {\"type\": \"mesh\", \"file\": \"builtin:cube\"}}]}",
                             NULL),
                   true);

    open_version_1("../0.1/flat.snapshot", NULL, true, 0);
    open_version_1("../0.1/flat.snapshot",
                   effect_of("{\"emitters\": [{\"name\": \"ring\", \"start\": {\"lifetime\": 9},"
                             " \"loop\": false, \"emission\": {\"bursts\": [{\"count\": 5}]}},"
                             " {\"name\": \"thrown\"}]}",
                             NULL),
                   true, 5);
    open_version_1("mesh_0.1.snapshot", NULL, true, 0);

    // A build may lack the mesh readers.
    fleck_error error;
    fleck_effect *on_mesh = fleck_effect_load(path_of("mesh_0.1.fleck.json"), NULL, &error);
    EXPECT(on_mesh || error.status == FLECK_ERROR_UNSUPPORTED);
    if (on_mesh)
        open_version_1("mesh_0.1.snapshot", on_mesh, false, 10);
    return 0;
}
