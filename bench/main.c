#include "bench.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

static const char USAGE[] =
    "usage: fleck_bench [--game] [--renderers] [--widest] [--compare] [--rounds N] [--only WORD] "
    "[--chart "
    "OUT.svg]\n"
    "  --game      only a game's scenes, beside release 0.1: the level, crowds, fixed step, flock\n"
    "  --renderers only what the renderers cost\n"
    "  --widest    run those on the widest instruction set, and not on AVX2\n"
    "  --compare   also run LÖVE and Godot\n"
    "  --rounds N  how often each trial runs, in turn with the others (5)\n"
    "  --only WORD only the trials that have this in their name\n";

#define SCENE(file) .effects = {"bench/scenes/" file}
// The machine's best instruction set, and then AVX2 if that is another.
#define ON_BOTH(title, ...)                                         \
    {.name = (title), __VA_ARGS__},                                 \
    {                                                               \
        .name = title " avx2", .simd = FLECK_SIMD_AVX2, __VA_ARGS__ \
    }

static trial trials[] = {
    {.name = "love 10k", .peer = "love", .scale = 1e4},
    ON_BOTH("fountain 10k", SCENE("fountain"), .scale = 0.1),
    {.name = "godot 100k", .peer = "godot", .scale = 1e5},
    ON_BOTH("fountain 100k", SCENE("fountain"), .scale = 1),
    ON_BOTH("variation 100k", SCENE("variation"), .scale = 1),
    ON_BOTH("long curves 100k", SCENE("curves"), .scale = 1),
    ON_BOTH("turbulence 100k", SCENE("turbulence"), .scale = 1),
    ON_BOTH("sorted 100k", SCENE("sorted"), .scale = 1),
    ON_BOTH("swarm", SCENE("fountain"), .scale = 0.0004, .instances = 5000),
    ON_BOTH("game",
            .effects = {"effects/campfire", "effects/rain", "effects/sparks", "effects/explosion",
                        "effects/fireworks"},
            .instances = 20),
    {.name = "floor 1M", .peer = "floor", .scale = 1e6},
    ON_BOTH("fountain 1M", SCENE("fountain"), .scale = 10),
    {.name = "fountain 1M scalar", SCENE("fountain"), .scale = 10, .simd = FLECK_SIMD_SCALAR},
    ON_BOTH("fountain 10M", SCENE("fountain"), .scale = 100),
    ON_BOTH("sorted 1M", SCENE("sorted"), .scale = 10),
    {.name = "sorted 1M threads", SCENE("sorted"), .scale = 10, .cores = ALL_THREADS},
    {.name = "sorted 1M processes", SCENE("sorted"), .scale = 10, .cores = ALL_PROCESSES},
    ON_BOTH("sorted 10M", SCENE("sorted"), .scale = 100),
    {.name = "turbulence 1M", SCENE("turbulence"), .scale = 10},
    {.name = "turbulence 1M threads", SCENE("turbulence"), .scale = 10, .cores = ALL_THREADS},
    {.name = "turbulence 1M processes", SCENE("turbulence"), .scale = 10, .cores = ALL_PROCESSES},
    {.name = "flock 5k", SCENE("flock"), .scale = 1, .evolves = true},
    {.name = "flock 50k", SCENE("flock"), .scale = 10, .evolves = true},
};

// False if one could not be run; it says why itself.
static bool run_renderer_rows(void)
{
    static const char *const programs[] = {
#include "renderers.inc"
        NULL};
    puts("| renderer | list | records | batches | CPU | ÷ (3 ns a record + 2 µs a batch) | GPU "
         "|\n|---|---|---|---|---|---|---|");
    fflush(stdout);

    for (const char *const *program = programs; *program; program++) {
        pid_t child;
        int status;
        if (posix_spawn(&child, *program, NULL, NULL, (char *[]){(char *)*program, NULL},
                        environ) ||
            waitpid(child, &status, 0) < 0 || status)
            return false;
    }
    puts("");
    return true;
}

int main(int count, char **words)
{
    const char *only = "", *chart = NULL;
    bool compare = false, game_only = false, widest = false, renderers_only = false;
    long rounds = 5;
    for (int i = 1; i < count; i++) {
        if (!strcmp(words[i], "--compare"))
            compare = true;
        else if (!strcmp(words[i], "--game"))
            game_only = true;
        else if (!strcmp(words[i], "--renderers"))
            renderers_only = true;
        else if (!strcmp(words[i], "--widest"))
            widest = true;
        else if (i + 1 < count && !strcmp(words[i], "--only"))
            only = words[++i];
        else if (i + 1 < count && !strcmp(words[i], "--chart"))
            chart = words[++i];
        else
            rounds =
                i + 1 < count && !strcmp(words[i], "--rounds") ? strtol(words[++i], NULL, 10) : 0;
        if (rounds < 1 || rounds > MOST_ROUNDS) {
            fputs(USAGE, stderr);
            return 2;
        }
    }

    if (renderers_only)
        return !run_renderer_rows();
    if (!run_game_rows(only, rounds, widest))
        return 1;
    if (game_only)
        return 0;

    for (long round = 1; round <= rounds; round++) {
        fprintf(stderr, "round %ld of %ld\n", round, rounds);
        for (trial *each = trials; each < trials + FLECK_COUNT_OF(trials); each++) {
            bool installed = compare || !each->peer || !strcmp(each->peer, "floor");
            if (strstr(each->name, only) && installed && fleck_simd_available(each->simd) &&
                each->simd != best_simd() && !measure_trial(each))
                return 1;
        }
    }
    print_report(trials, FLECK_COUNT_OF(trials));
    if (!*only && !run_renderer_rows())
        return 1;
    return chart && !write_chart(trials, FLECK_COUNT_OF(trials), chart);
}
