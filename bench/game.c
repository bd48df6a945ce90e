// A game's scenes, on this build and on release 0.1 in turn, and their table.
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define RELEASE_DIR FLECK_BINARY_DIR "/release"

enum { NOW, RELEASE, SIDES };
enum { MOST_FRAMES = 512, NO_HISTORY = 3 };

// Every round plays the same frames, so each time is the least that any round took.
typedef struct result {
    double frames[MOST_FRAMES], start, bytes, batches, in_sight;
    int frame_count;
} result;

typedef struct game_row {
    const char *name, *kind;
    const char *path; // from the gallery if it is a level or a crowd, and else from bench/scenes
} game_row;

#define CROWD(effect)                                  \
    {                                                  \
        "50 of " effect, "crowd", effect ".fleck.json" \
    }

enum { LEVEL, FOUNTAIN, FIXED };
static const game_row rows[] = {
    [LEVEL] = {"level", "level", "."},
    [FOUNTAIN] = {"fountain of 100,000", "fountain", "fountain.fleck.json"},
    [FIXED] = {"fountain of 100,000, fixed step", "fixed", "fountain.fleck.json"},
    {"flock of 50,000", "flock", "flock.fleck.json"},
    CROWD("campfire"),
    CROWD("explosion"),
    CROWD("fireworks"),
    CROWD("portal"),
    CROWD("rain"),
    CROWD("smoke_column"),
    CROWD("sparks"),
    CROWD("torch"),
    CROWD("tornado"),
    CROWD("waterfall"),
};

static result results[FLECK_COUNT_OF(rows)][SIDES];

// Returns the number of sides, or 0 if the release is there and does not build.
static int build_release(void)
{
    setenv("FLECK_PROGRAM", FLECK_SOURCE_DIR "/bench/peers/release/build", 1);
    setenv("FLECK_PATH", RELEASE_DIR, 1);
    FILE *build = popen("\"$FLECK_PROGRAM\" \"$FLECK_PATH\"", "r");
    const int status = build ? pclose(build) : -1;
    if (status == 0)
        return SIDES;
    return WIFEXITED(status) && WEXITSTATUS(status) == NO_HISTORY ? 1 : 0;
}

static bool read_result(FILE *scene, result *best)
{
    const bool first = best->frame_count == 0;
    char line[256] = "";
    int count = 0;
    for (; fgets(line, sizeof line, scene) && *line != 'e' && count < MOST_FRAMES; count++)
        best->frames[count] = fmin(strtod(line, NULL), first ? INFINITY : best->frames[count]);
    if (strncmp(line, "end ", 4) != 0)
        return false;

    char *next = line + 4;
    best->frame_count = count;
    best->start = fmin(strtod(next, &next), first ? INFINITY : best->start);
    best->bytes = strtod(next, &next);
    best->batches = strtod(next, &next);
    best->in_sight = strtod(next, &next);
    return count > 0;
}

static bool play_scene(const game_row *row, const char *gallery, const char *simd, int side,
                       result *best)
{
    const bool of_gallery = !strcmp(row->kind, "level") || !strcmp(row->kind, "crowd");
    char path[4096], command[128];
    snprintf(path, sizeof path, "%s/%s", of_gallery ? gallery : FLECK_SOURCE_DIR "/bench/scenes",
             row->path);
    setenv("FLECK_PATH", path, 1);
    setenv("FLECK_PROGRAM", side == NOW ? FLECK_GAME_SCENES : RELEASE_DIR "/build/game_scenes", 1);
    snprintf(command, sizeof command, "\"$FLECK_PROGRAM\" %s %s \"$FLECK_PATH\"", simd, row->kind);

    FILE *scene = popen(command, "r");
    if (!scene)
        return false;
    const bool complete = read_result(scene, best);
    return pclose(scene) == 0 && complete;
}

static double median_frame(const result *of)
{
    return median_of(of->frames, of->frame_count);
}

static double worst_frame(const result *of)
{
    double worst = 0;
    for (int i = 0; i < of->frame_count; i++)
        worst = fmax(worst, of->frames[i]);
    return worst;
}

static void print_value(double value, const char *unit)
{
    printf(value < 999 ? " %.3g%s |" : " %.0f%s |", value, unit);
}

// `before` is 0 if there is no release.
static void print_figure(const char *title, const char *unit, double now, double before)
{
    printf("| %s |", title);
    print_value(now, unit);
    if (before > 0) {
        print_value(before, unit);
        print_value(before / now, "");
    }
    puts(before > 0 ? "" : " | |");
}

static void print_level(const result *now, const result *before)
{
    print_figure("level: median frame", " ms", median_frame(now) / 1e6,
                 before->frame_count ? median_frame(before) / 1e6 : 0);
    print_figure("level: worst frame", " ms", worst_frame(now) / 1e6, worst_frame(before) / 1e6);
    print_figure("level: starting it", " ms", now->start / 1e6, before->start / 1e6);
    print_figure("level: memory", " MB", now->bytes / 1e6, before->bytes / 1e6);
    print_figure("level: most batches in a frame", "", now->batches, before->batches);
}

static void print_rows(const char *simd)
{
    double logs[SIDES] = {0, 0}, least_shown = INFINITY;
    const char *least_row = NULL;
    int crowds = 0;
    printf("| one thread, %s | now | release 0.1 | 0.1 ÷ now |\n|---|---|---|---|\n", simd);
    for (int i = 0; i < FLECK_COUNT_OF(rows); i++) {
        const result *now = &results[i][NOW], *before = &results[i][RELEASE];
        if (!now->frame_count)
            continue;
        const double times[SIDES] = {median_frame(now) / 1e6,
                                     before->frame_count ? median_frame(before) / 1e6 : 0};
        if (i == LEVEL)
            print_level(now, before);
        else
            print_figure(rows[i].name, " ms", times[NOW], times[RELEASE]);

        if (!strcmp(rows[i].kind, "crowd")) {
            crowds++;
            logs[NOW] += log(times[NOW]);
            logs[RELEASE] += log(times[RELEASE]);
        }
        if (before->in_sight > 0 && now->in_sight / before->in_sight < least_shown) {
            least_shown = now->in_sight / before->in_sight;
            least_row = rows[i].name;
        }
    }
    if (crowds > 1)
        print_figure("50 of an effect: geometric mean", " ms", exp(logs[NOW] / crowds),
                     exp(logs[RELEASE] / crowds));

    if (results[FOUNTAIN][NOW].frame_count && results[FIXED][NOW].frame_count)
        printf("\nA fixed step makes the fountain's frame %.2f times as long.\n",
               median_frame(&results[FIXED][NOW]) / median_frame(&results[FOUNTAIN][NOW]));
    if (least_row)
        printf("\nEach scene has at least %.0f%% as many quads and meshes in sight as in 0.1; the "
               "least is \"%s\".\n",
               floor(100 * least_shown), least_row);
    putchar('\n');
}

bool run_game_rows(const char *only, long rounds, bool widest)
{
    bool any = false;
    for (int i = 0; i < FLECK_COUNT_OF(rows); i++)
        any |= strstr(rows[i].name, only) != NULL;
    if (!any)
        return true;

    const int sides = build_release();
    if (!sides)
        return false;
    // The release cannot read every newer effect, so both sides play its gallery.
    const char *gallery =
        sides == SIDES ? RELEASE_DIR "/source/effects" : FLECK_SOURCE_DIR "/effects";
    const bool avx2 = !widest && fleck_simd_available(FLECK_SIMD_AVX2);

    for (long round = 1; round <= rounds; round++) {
        fprintf(stderr, "a game's scenes: round %ld of %ld\n", round, rounds);
        for (int i = 0; i < FLECK_COUNT_OF(rows); i++) {
            for (int side = 0; side < sides && strstr(rows[i].name, only); side++) {
                if (play_scene(&rows[i], gallery, avx2 ? "avx2" : "best", side, &results[i][side]))
                    continue;
                fprintf(stderr, "the scene \"%s\" could not be run\n", rows[i].name);
                return false;
            }
        }
    }

    print_rows(fleck_simd_name(avx2 ? FLECK_SIMD_AVX2 : best_simd()));
    if (sides < SIDES)
        puts("Release 0.1 is not in this checkout's git history, so there are no ratios.\n");
    return true;
}
