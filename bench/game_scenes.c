// Plays one scene of a game on one thread, and prints what it cost. It uses only the public API, so
// that it also builds against release 0.1, which has no viewers.
//
//     fleck_bench_game best|avx2 level GALLERY
//     fleck_bench_game best|avx2 crowd|fountain|fixed|flock EFFECT
//
// It prints a line of nanoseconds for each frame, then "end START_NS BYTES BATCHES IN_SIGHT".
#include <fleck/file.h>
#include <fleck/fleck.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SCENERY = 2000, SCENERY_KINDS = 4, LEVEL_FRAMES = 480, TURN_FRAMES = 80, BLAST_FRAMES = 10 };
enum { CROWD_COLUMNS = 10, CROWD = 50, CROWD_FRAMES = 150 };
static const float map_side = 380, sight = 60, frame_seconds = 1 / 60.0F;

typedef struct scene {
    fleck_world *world;
    fleck_view *view;
    fleck_camera camera;
    bool has_viewer;
    double start, in_sight;
    size_t bytes, peak_bytes;
    int batches;
} scene;

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *allocate_counted(void *user, size_t bytes, size_t alignment)
{
    scene *game = user;
    game->bytes += bytes;
    if (game->bytes > game->peak_bytes)
        game->peak_bytes = game->bytes;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void free_counted(void *user, void *memory, size_t bytes)
{
    ((scene *)user)->bytes -= bytes;
    free(memory);
}

static void *checked(void *made, const fleck_error *error)
{
    if (!made) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
    return made;
}

// `name` is that of an effect in the folder `path`, or NULL.
static fleck_effect *load(const char *path, const char *name)
{
    char whole[4096];
    fleck_error error;
    if (name)
        snprintf(whole, sizeof whole, "%s/%s.fleck.json", path, name);
    return checked(fleck_effect_load(name ? whole : path, NULL, &error), &error);
}

static void look(scene *game, fleck_vec3 eye, fleck_vec3 target, float far_depth)
{
    fleck_camera_look_at(&game->camera, eye, target, fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&game->camera, 60, 0.1F, far_depth);
#ifdef FLECK_MAX_VIEWERS
    if (game->has_viewer)
        fleck_world_set_viewer(game->world, 0, &game->camera);
#endif
}

static void transform(const float matrix[16], const float from[4], float to[4])
{
    for (int row = 0; row < 4; row++)
        to[row] = matrix[row] * from[0] + matrix[4 + row] * from[1] + matrix[8 + row] * from[2] +
                  matrix[12 + row] * from[3];
}

// Quads and meshes whose middle is in the picture: speed must not come from showing less.
static int count_in_sight(const fleck_draw_list *list)
{
    int count = 0;
    for (size_t i = 0; i < list->record_count; i++) {
        const fleck_record *record = fleck_list_record(list, i);
        const float *at = record->position;
        float seen[4], clip[4];
        transform(list->view, (float[4]){at[0], at[1], at[2], 1}, seen);
        transform(list->projection, seen, clip);
        count += fleck_list_material(list, record->material)->form != FLECK_FORM_SEGMENT &&
                 fabsf(clip[0]) < clip[3] && fabsf(clip[1]) < clip[3] && fabsf(clip[2]) < clip[3];
    }
    return count;
}

// The frame began, with the game's own calls, at `began`.
static void finish_frame(scene *game, int frame, double began)
{
    fleck_world_step(game->world, frame_seconds);
    const fleck_draw_list *list = fleck_view_draw(game->view, game->world, &game->camera);
    printf("%.0f\n", nanoseconds() - began);

    if (list->batch_count > game->batches)
        game->batches = list->batch_count;
    if (frame % 20 == 0)
        game->in_sight += count_in_sight(list);
}

static void start(scene *game, double began)
{
    fleck_world_step(game->world, frame_seconds);
    fleck_view_draw(game->view, game->world, &game->camera);
    game->start = nanoseconds() - began;
}

static void look_along(scene *game, fleck_vec3 eye, float heading)
{
    look(game, eye, fleck_xyz(eye.x + sinf(heading), eye.y, eye.z + cosf(heading)), sight);
}

// A run among fires, with sudden turns, and explosions on every side.
static void play_level(scene *game, const char *gallery)
{
    fleck_effect *scenery[SCENERY_KINDS] = {load(gallery, "campfire"), load(gallery, "torch"),
                                            load(gallery, "smoke_column"), load(gallery, "sparks")};
    static const int kinds[10] = {0, 0, 0, 0, 0, 1, 1, 1, 2, 3};
    fleck_effect *explosion = load(gallery, "explosion");
    fleck_vec3 eye = {0, 1.8F, 0};
    float heading = 0;

    const double began = nanoseconds();
    look_along(game, eye, heading);
    for (uint32_t i = 0; i < SCENERY; i++)
        fleck_play(game->world, scenery[kinds[i % 10]],
                   fleck_at(map_side * (fleck_random(i, 1) - 0.5F), 0,
                            map_side * (fleck_random(i, 2) - 0.5F)));
    start(game, began);

    for (int frame = 0; frame < LEVEL_FRAMES; frame++) {
        heading += frame && frame % TURN_FRAMES == 0 ? 2.4F : 0.004F;
        eye.x += 6 * frame_seconds * sinf(heading);
        eye.z += 6 * frame_seconds * cosf(heading);

        const double frame_began = nanoseconds();
        look_along(game, eye, heading);
        if (frame % BLAST_FRAMES == 0)
            fleck_play(game->world, explosion,
                       fleck_at(eye.x + 100 * (fleck_random((uint32_t)frame, 3) - 0.5F), 1,
                                eye.z + 100 * (fleck_random((uint32_t)frame, 4) - 0.5F)));
        finish_frame(game, frame, frame_began);
    }

    for (int i = 0; i < SCENERY_KINDS; i++)
        fleck_effect_release(scenery[i]);
    fleck_effect_release(explosion);
}

// All in sight, and of different ages. A one-shot that ends is played again.
static void play_crowd(scene *game, fleck_effect *effect)
{
    fleck_instance crowd[CROWD] = {{0, 0}};
    look(game, fleck_xyz(0, 8, 28), fleck_xyz(0, 5, 0), 200);
    for (int frame = -CROWD * 4; frame < CROWD_FRAMES; frame++) {
        const double began = nanoseconds();
        for (int i = 0; i < CROWD && 3 * i <= frame + CROWD * 4; i++) {
            const int column = i % CROWD_COLUMNS, row = i / CROWD_COLUMNS;
            if (!fleck_instance_alive(game->world, crowd[i]))
                crowd[i] = fleck_play(game->world, effect,
                                      fleck_at(3 * (float)column - 13.5F, 0, -3 * (float)row));
        }

        if (frame < -1)
            fleck_world_step(game->world, frame_seconds);
        else if (frame == -1)
            start(game, began);
        else
            finish_frame(game, frame, began);
    }
}

// One large instance of a scene in bench/scenes.
static void play_one(scene *game, fleck_effect *effect, float scale, int warm_steps, int frames)
{
    const fleck_instance instance = fleck_play(game->world, effect, fleck_at(0, 0, 0));
    fleck_instance_set_number(game->world, instance, "scale", scale);
    fleck_instance_set_number(game->world, instance, "side", cbrtf(scale));
    look(game, fleck_xyz(0, 0, 45), fleck_xyz(0, 0, 0), 200);
    for (int i = 0; i < warm_steps; i++)
        fleck_world_step(game->world, 1 / 30.0);

    start(game, nanoseconds());
    for (int frame = 0; frame < frames; frame++)
        finish_frame(game, frame, nanoseconds());
}

int main(int count, char **words)
{
    if (count != 4) {
        fputs("usage: fleck_bench_game best|avx2 level|crowd|fountain|fixed|flock PATH\n", stderr);
        return 2;
    }
    const char *kind = words[2];
    const bool level = !strcmp(kind, "level"), crowd = !strcmp(kind, "crowd");
    scene game = {.camera = fleck_camera_defaults(1920, 1080), .has_viewer = level || crowd};

    fleck_error error;
    fleck_world_definition world = fleck_world_defaults();
    fleck_view_definition view = fleck_view_defaults();
    world.allocator = view.allocator = (fleck_allocator){allocate_counted, free_counted, &game};
    world.simd = strcmp(words[1], "avx2") ? FLECK_SIMD_BEST : FLECK_SIMD_AVX2;
    world.fixed_step = strcmp(kind, "fixed") ? 0 : frame_seconds;
    game.world = checked(fleck_world_create(&world, &error), &error);
    game.view = checked(fleck_view_create(&view, &error), &error);

    fleck_effect *effect = level ? NULL : load(words[3], NULL);
    if (level)
        play_level(&game, words[3]);
    else if (crowd)
        play_crowd(&game, effect);
    else if (!strcmp(kind, "flock"))
        play_one(&game, effect, 10, 30, 41);
    else
        play_one(&game, effect, 1, 90, 241);
    printf("end %.0f %zu %d %.0f\n", game.start, game.peak_bytes, game.batches, game.in_sight);

    fleck_view_destroy(game.view);
    fleck_world_destroy(game.world);
    fleck_effect_release(effect);
    return 0;
}
