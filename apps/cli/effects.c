// Opens the effects of a command line, and reads the flags that say how they run.
#include "command.h"

#include "file/load.h"
#include "fleck/import.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const option simulating_options[] = {
    {"--fps", "N", "steps a second (60)", STORE(NUMBER, fps), .min = 1e-9, .max = 1e6},
    {"--seed", "N", "of the random numbers (1)", STORE(SEED, seed)},
    {"--set", "NAME=VALUE", "a parameter: a number, X,Y,Z or #rrggbb; may be repeated",
     STORE(LIST, settings)},
    {"--move", "VX,VY,VZ", "the instance leaves the origin at this velocity", STORE(VECTOR, move)},
    {"--threads", "N", "the result is the same for any number", STORE(INTEGER, threads), .min = 1,
     .max = FLECK_MAX_THREADS},
    // In the order of fleck_simd.
    {"--simd", "best|scalar|sse2|avx2|avx512|neon", "the result is the same for each",
     STORE(CHOICE, simd)},
    {0}};

void print_warning(void *path, const char *place, const char *message)
{
    bool placed = place && *place;
    fprintf(stderr, "%s: %s%swarning: %s\n", (const char *)path, placed ? place : "",
            placed ? ": " : "", message);
}

stage_plan plan_of(const arguments *given)
{
    stage_plan plan = stage_defaults();
    plan.fps = isnan(given->fps) ? plan.fps : given->fps;
    plan.seed = isnan(given->seed) ? plan.seed : (uint32_t)given->seed;
    plan.velocity = isnan(given->move.x) ? plan.velocity : given->move;
    plan.threads = given->threads ? given->threads : plan.threads;
    plan.simd = (fleck_simd)given->simd;
    plan.settings = given->settings.words;
    plan.setting_count = given->settings.count;
    return plan;
}

int check_simd(const arguments *given)
{
    fleck_simd simd = (fleck_simd)given->simd;
    return simd == FLECK_SIMD_BEST || fleck_simd_available(simd)
               ? EXIT_DONE
               : fail_usage("this machine lacks %s", fleck_simd_name(simd));
}

// Tells what an import could not carry over; the warnings of compiling are for `fleck check`.
static fleck_effect *open_effect(const char *path, fleck_error *error)
{
    fleck_effect_definition definition = fleck_file_definition(NULL);
    definition.warn = print_warning;
    definition.warn_user = (void *)path;
    fleck_description *description = fleck_description_import(path, &definition, error);
    definition.warn = NULL;
    return fleck_compile_and_destroy(description, &definition, error);
}

int cast_load(cast *loaded, const arguments *given)
{
    fleck_error error;
    *loaded = (cast){calloc((size_t)given->files.count, sizeof(fleck_effect *)), plan_of(given)};
    loaded->plan.effects = loaded->effects;
    loaded->plan.paths = given->files.words;
    if (check_simd(given) != EXIT_DONE)
        return EXIT_USAGE;
    if (!loaded->effects) {
        fleck_fail_memory(&error, "fleck");
        return fail_with(&error);
    }
    for (int i = 0; i < given->files.count; i++) {
        loaded->effects[i] = open_effect(given->files.words[i], &error);
        if (!loaded->effects[i])
            return fail_with(&error);
        loaded->plan.effect_count++;
    }
    return stage_check_settings(&loaded->plan, &error) ? EXIT_DONE : fail_with(&error);
}

void cast_release(cast *loaded)
{
    for (int i = 0; i < loaded->plan.effect_count; i++)
        fleck_effect_release(loaded->effects[i]);
    free(loaded->effects);
}

int check_steps(const stage_plan *plan, double time)
{
    return time * plan->fps <= STAGE_MAX_STEPS
               ? EXIT_DONE
               : fail_usage("%g seconds at %g fps is more than %g steps; lower --fps", time,
                            plan->fps, STAGE_MAX_STEPS);
}

int open_stage_until(stage *scene, const stage_plan *plan, double time)
{
    fleck_error error;
    if (check_steps(plan, time) != EXIT_DONE)
        return EXIT_USAGE;
    return stage_open(scene, plan, &error) ? EXIT_DONE : fail_with(&error);
}

void warn_of_shedding(fleck_world_stats stats)
{
    if (stats.shed)
        fprintf(stderr,
                "fleck: warning: memory ran out at %zu MiB, and %" PRIu64
                " particles were not born\n",
                stats.bytes >> 20, stats.shed);
}
