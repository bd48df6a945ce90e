// Plays packs through one script and prints their hashes, which must be the same on every machine.
// It needs only the core and ISO C, so that any compiler can build it.
//
//     replay save|resume FOLDER NAME...
//
// Each FOLDER/NAME.pack is played with every instruction set that the machine has. `save` writes a
// snapshot of each run's middle into the folder; `resume` also finishes each run from that file.
#include "fleck.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 60, MIDDLE = 30, PATH_BYTES = 4096 };

typedef struct trial {
    fleck_effect *effect;
    bool fixed_step;
    char snapshot_path[PATH_BYTES];
} trial;

// `output` covers what a game is handed from the middle on: events, records and lights.
typedef struct hashes {
    unsigned long long state, output;
} hashes;

static fleck_error error;

static void require(bool holds, const char *subject, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s: %s\n", subject, complaint);
        exit(1);
    }
}

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    require(file && !fseek(file, 0, SEEK_END), path, "cannot be opened");
    *size = (size_t)ftell(file);
    rewind(file);
    void *bytes = malloc(*size);
    require(bytes && fread(bytes, 1, *size, file) == *size, path, "cannot be read");
    fclose(file);
    return bytes;
}

// FNV-1a.
static void absorb(hashes *sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum->output = (sum->output ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
}

static void absorb_picture(hashes *sum, const fleck_world *world)
{
    fleck_view *view = fleck_view_create(NULL, &error);
    require(view, "view", error.message);
    fleck_camera camera = fleck_camera_defaults(640, 480);
    fleck_camera_look_at(&camera, fleck_xyz(2, 3, 9), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 50, 0.1F, 100);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    require(list->record_count > 500, "scene", "too little is drawn to prove anything");
    absorb(sum, list->records, list->record_count * list->record_stride);
    for (size_t i = 0; i < list->record_count; i++)
        if (fleck_list_material(list, fleck_list_record(list, i)->material)->has_values)
            absorb(sum, fleck_list_values(list, i), offsetof(fleck_values, end_uv_offset));
    absorb(sum, list->lights, (size_t)list->light_count * list->light_stride);
    const fleck_triangles *triangles = fleck_view_triangles(view);
    require(triangles, "view", "out of memory");
    absorb(sum, triangles->vertices, triangles->vertex_count * sizeof(fleck_vertex));
    fleck_view_destroy(view);
}

static fleck_world *create_world(const trial *scene, fleck_simd simd)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.simd = simd;
    definition.fixed_step = scene->fixed_step ? 1.0 / 50 : 0;
    definition.y_down = scene->fixed_step && fleck_effect_about(scene->effect)->dimensions == 2;
#ifndef __EMSCRIPTEN__
    definition.threads = simd == FLECK_SIMD_SCALAR ? 1 : 3;
#endif
    fleck_world *world = fleck_world_create(&definition, &error);
    require(world, "world", error.message);
    return world;
}

static void populate(fleck_world *world, fleck_effect *effect)
{
    const fleck_force wind = fleck_force_defaults(FLECK_FORCE_WIND);
    fleck_collider ball = fleck_collider_defaults(FLECK_COLLIDER_SPHERE);
    ball.position = fleck_xyz(0, 0, 2);
    fleck_world_set_force(world, 0, &wind);
    fleck_world_set_collider(world, 0, &ball);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_play_definition looped = fleck_play_defaults();
    looped.transform.scale = fleck_xyz(-1, 0.5F, 1);
    looped.age = 0.4;
    looped.period = 1.5;
    fleck_play_with(world, effect, &looped, NULL);
}

// What the game does in a frame. The steps are uneven, and some take several substeps.
static void play_frame(fleck_world *world, int frame)
{
    fleck_instance first = fleck_instance_next(world, (fleck_instance){0, 0});
    fleck_transform place = fleck_at((float)frame / 64, 0, 0);
    place.rotation = fleck_turn(fleck_xyz(0, 0, 1), (float)frame);
    fleck_instance_move(world, first, place);
    fleck_instance_set_number(world, first, "heat", (float)(frame % 3));
    if (frame % 20 == 5)
        fleck_instance_emit(world, first, 0, 37, NULL);
    fleck_world_step(world, frame % 25 == 24 ? 0.11 : (1 + frame % 4) / 140.0);
}

// Ends the world.
static hashes play_second_half(fleck_world *world)
{
    hashes sum = {0, 0xCBF29CE484222325U};
    for (int frame = MIDDLE; frame < FRAMES; frame++) {
        play_frame(world, frame);
        const fleck_event *event;
        for (int i = 0; (event = fleck_world_event(world, i)); i++) {
            absorb(&sum, &event->particle, sizeof event->particle);
            absorb(&sum, &event->position, sizeof event->position);
        }
    }
    absorb_picture(&sum, world);
    sum.state = fleck_world_hash(world);
    fleck_world_destroy(world);
    return sum;
}

static void save_snapshot(const fleck_world *world, const char *path)
{
    size_t size = fleck_world_save(world, FLECK_SNAPSHOT_FILE, NULL, 0);
    void *bytes = malloc(size);
    FILE *file = fopen(path, "wb");
    require(bytes && file && fleck_world_save(world, FLECK_SNAPSHOT_FILE, bytes, size) == size &&
                fwrite(bytes, 1, size, file) == size && !fclose(file),
            path, "cannot be written");
    free(bytes);
}

static hashes play_whole(const trial *scene, fleck_simd simd, bool saving)
{
    fleck_world *world = create_world(scene, simd);
    populate(world, scene->effect);
    for (int frame = 0; frame < MIDDLE; frame++)
        play_frame(world, frame);
    if (saving)
        save_snapshot(world, scene->snapshot_path);
    return play_second_half(world);
}

static hashes play_from_snapshot(const trial *scene)
{
    fleck_world *world = create_world(scene, FLECK_SIMD_BEST);
    size_t size;
    void *bytes = read_file(scene->snapshot_path, &size);
    require(fleck_world_restore(world, bytes, size, &scene->effect, 1, &error),
            scene->snapshot_path, error.message);
    free(bytes);
    return play_second_half(world);
}

static void require_same(hashes a, hashes b, const char *name, const char *how)
{
    if (a.state != b.state || a.output != b.output) {
        fprintf(stderr, "%s: the %s differs between scalar and %s\n", name,
                a.state != b.state ? "state" : "output", how);
        exit(1);
    }
}

static void replay(const char *folder, const char *name, bool saving)
{
    char path[PATH_BYTES];
    size_t size;
    snprintf(path, sizeof path, "%s/%s.pack", folder, name);
    void *pack = read_file(path, &size);
    trial scene = {fleck_effect_unpack(pack, size, NULL, &error), false, ""};
    require(scene.effect, path, error.message);
    free(pack);
    for (int fixed = 0; fixed < 2; fixed++) {
        const char *stepping = fixed ? "fixed" : "uneven";
        scene.fixed_step = fixed;
        snprintf(scene.snapshot_path, PATH_BYTES, "%s/%s-%s.snapshot", folder, name, stepping);
        const hashes scalar = play_whole(&scene, FLECK_SIMD_SCALAR, saving);
        for (fleck_simd simd = FLECK_SIMD_SSE2; fleck_simd_name(simd); simd++)
            if (!saving && fleck_simd_available(simd))
                require_same(scalar, play_whole(&scene, simd, false), name, fleck_simd_name(simd));
        if (!saving)
            require_same(scalar, play_from_snapshot(&scene), name, "the snapshot's sequel");
        printf("%-8s %-7s %016llx %016llx\n", name, stepping, scalar.state, scalar.output);
    }
    fleck_effect_release(scene.effect);
}

int main(int count, char **words)
{
    require(count > 3, "usage", "replay save|resume FOLDER NAME...");
    for (int i = 3; i < count; i++)
        replay(words[2], words[i], !strcmp(words[1], "save"));
    printf("sets:");
    for (fleck_simd simd = FLECK_SIMD_SCALAR; fleck_simd_name(simd); simd++)
        if (fleck_simd_available(simd))
            printf(" %s", fleck_simd_name(simd));
    printf("\n");
    return 0;
}
