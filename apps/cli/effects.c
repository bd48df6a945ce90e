#include "effects.h"

#include "fleck/import.h"
#include "messages.h"

#include <math.h>
#include <stdlib.h>

static const double min_fixed_step = 1e-5;

const option simulation_option_table[] = {
    {"--fps", "N", "steps a second (60)", STORE(NUMBER, simulation_options, fps), .min = 1e-9,
     .max = 1e6},
    {"--fixed-step", "S", "the world simulates in steps of this length, at any --fps",
     STORE(NUMBER, simulation_options, fixed_step), .max = 3600},
    {"--detail", "Q", "the world's quality, from 0 to 1: the fraction of births that happen (1)",
     STORE(NUMBER, simulation_options, detail), .max = 1},
    {"--seed", "N", "of the random numbers (1)", STORE(SEED, simulation_options, seed)},
    {"--set", "NAME=VALUE", "a parameter: a number, X,Y,Z or #rrggbb; may be repeated",
     STORE(LIST, simulation_options, settings)},
    {"--move", "VX,VY,VZ", "the instance leaves the origin at this velocity",
     STORE(VECTOR, simulation_options, move)},
    {"--threads", "N", "the result is the same for any number",
     STORE(INTEGER, simulation_options, threads), .min = 1, .max = FLECK_MAX_THREADS},
    // In the order of fleck_simd.
    {"--simd", "best|scalar|sse2|avx2|avx512|neon", "the result is the same for each",
     STORE(CHOICE, simulation_options, simd)},
    {"--gpu", NULL, "as if every emitter had \"simulation\": \"gpu\"",
     STORE(FLAG, simulation_options, gpu)},
    {0}};

simulation_plan plan_from_options(const simulation_options *options)
{
    simulation_plan plan = simulation_defaults();
    if (!isnan(options->fps))
        plan.fps = options->fps;
    if (!isnan(options->fixed_step))
        plan.fixed_step = options->fixed_step;
    if (!isnan(options->detail))
        plan.quality = (float)options->detail;
    if (!isnan(options->seed))
        plan.seed = (uint32_t)options->seed;
    if (!isnan(options->move.x))
        plan.velocity = options->move;
    if (options->threads)
        plan.threads = options->threads;

    plan.simd = (fleck_simd)options->simd;
    plan.all_on_gpu = options->gpu;
    plan.settings = options->settings.words;
    plan.setting_count = options->settings.count;
    return plan;
}

int check_simulation_options(const simulation_options *options)
{
    const fleck_simd simd = (fleck_simd)options->simd;
    if (simd != FLECK_SIMD_BEST && !fleck_simd_available(simd))
        return fail_usage("this machine lacks %s", fleck_simd_name(simd));
    if (options->fixed_step > 0 && options->fixed_step < min_fixed_step)
        return fail_usage("--fixed-step takes 0, or at least %g seconds", min_fixed_step);
    return EXIT_DONE;
}

// Tells what an import could not carry over; the warnings of compiling are for `fleck check`.
static fleck_effect *open_effect(const char *path, fleck_asset_cache *cache, fleck_error *error)
{
    fleck_effect_definition definition = fleck_file_definition(NULL);
    definition.cache = cache;
    definition.warn = print_warning;
    definition.warn_user = (void *)path;
    fleck_description *description = fleck_description_import(path, &definition, error);
    definition.warn = NULL;
    return fleck_compile_and_destroy(description, &definition, error);
}

int effect_set_load(effect_set *set, word_list files, const simulation_options *options)
{
    *set = (effect_set){.effects = calloc((size_t)files.count, sizeof(fleck_effect *)),
                        .plan = plan_from_options(options)};
    set->plan.effects = set->effects;
    set->plan.paths = files.words;
    if (check_simulation_options(options) != EXIT_DONE)
        return EXIT_USAGE;
    if (!set->effects)
        return fail_memory();

    fleck_error error;
    fleck_asset_cache *cache = fleck_asset_cache_create(NULL, NULL);
    fleck_inputs *previous = fleck_inputs_track(&set->inputs);
    for (int i = 0; i < files.count; i++) {
        set->effects[i] = open_effect(files.words[i], cache, &error);
        if (!set->effects[i])
            break;
        set->plan.effect_count++;
    }
    fleck_inputs_track(previous);
    fleck_asset_cache_destroy(cache);

    if (set->plan.effect_count < files.count)
        return fail_with(&error);
    return simulation_check_settings(&set->plan, &error) ? EXIT_DONE : fail_with(&error);
}

void effect_set_release(effect_set *set)
{
    for (int i = 0; i < set->plan.effect_count; i++)
        fleck_effect_release(set->effects[i]);
    free(set->effects);
    fleck_inputs_release(&set->inputs);
}

int check_steps(const simulation_plan *plan, double time)
{
    if (time * plan->fps <= SIMULATION_MAX_STEPS)
        return EXIT_DONE;
    return fail_usage("%g seconds at %g fps is more than %g steps; lower --fps", time, plan->fps,
                      SIMULATION_MAX_STEPS);
}

int open_simulation_until(simulation *sim, const simulation_plan *plan, double time)
{
    fleck_error error;
    if (check_steps(plan, time) != EXIT_DONE)
        return EXIT_USAGE;
    return simulation_open(sim, plan, &error) ? EXIT_DONE : fail_with(&error);
}
