#include "simulation.h"

#include "core/base/support.h"

#include <SDL_cpuinfo.h>
#include <SDL_timer.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A time within this fraction of a step from a multiple of 1/fps counts as that multiple.
static const double step_slack = 1e-6;

double clock_seconds(void)
{
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static double simulation_clock(void *user)
{
    (void)user;
    return clock_seconds();
}

int parse_numbers(const char *text, double *numbers, int max_count)
{
    for (int count = 0; count < max_count; count++) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end == text || !(fabs(numbers[count]) <= FLT_MAX) || (*end && *end != ','))
            return 0;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
    return 0;
}

simulation_plan simulation_defaults(void)
{
    return (simulation_plan){.copies = 1,
                             .fps = 60,
                             .quality = 1,
                             .seed = 1,
                             .threads = FLECK_MIN(fleck_processor_count(), FLECK_MAX_THREADS)};
}

simulation_plan simulation_sketch(const simulation_plan *plan)
{
    const double most_particles = 1e5;
    const fleck_effect_info all = simulation_summary(plan);
    simulation_plan sketch = *plan;
    sketch.compute = NULL;
    if (all.asks_for_gpu && all.particles > most_particles)
        sketch.quality = fminf(sketch.quality, (float)(most_particles / all.particles));
    return sketch;
}

// The parameter that a setting names, or NULL. A name may hold "=", and a value cannot.
static const fleck_parameter_info *parameter_of(const fleck_effect *effect, const char *setting)
{
    const char *equals = strrchr(setting, '=');
    if (!equals)
        return NULL;

    for (int i = 0; fleck_effect_parameter(effect, i); i++) {
        const fleck_parameter_info *parameter = fleck_effect_parameter(effect, i);
        size_t length = (size_t)(equals - setting);
        if (strlen(parameter->name) == length && strncmp(parameter->name, setting, length) == 0)
            return parameter;
    }
    return NULL;
}

static bool value_of(const fleck_effect *effect, fleck_parameter_kind kind, const char *setting,
                     fleck_color *value)
{
    const char *text = strrchr(setting, '=') + 1;
    if (kind == FLECK_PARAMETER_COLOR && *text == '#')
        return fleck_color_parse(text, fleck_effect_about(effect)->color_space, value);

    double parts[4] = {0, 0, 0, 1};
    int count = parse_numbers(text, parts, 4);
    *value = (fleck_color){(float)parts[0], (float)parts[1], (float)parts[2], (float)parts[3]};
    if (kind == FLECK_PARAMETER_NUMBER)
        return count == 1;
    // Three numbers in a file make a vector, which may stand for a colour.
    return count == 3 || count == (kind == FLECK_PARAMETER_VECTOR ? 2 : 4);
}

static bool check_setting(const simulation_plan *plan, const char *setting, fleck_error *error)
{
    static const char *const forms[] = {"a number", "X,Y or X,Y,Z", "#rrggbb or R,G,B,A"};
    char known[400] = "";
    bool found = false;
    if (!strchr(setting, '='))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, "--set", NULL, "\"%s\" is not NAME=VALUE",
                          setting);
    for (int i = 0; i < plan->effect_count; i++) {
        const fleck_effect *effect = plan->effects[i];
        const fleck_parameter_info *parameter = parameter_of(effect, setting);
        fleck_color value;
        if (parameter && !value_of(effect, parameter->kind, setting, &value))
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, "--set", setting, "the value must be %s",
                              forms[parameter->kind]);
        found = found || parameter;
        for (int k = 0; fleck_effect_parameter(effect, k); k++) {
            size_t length = strlen(known);
            snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "",
                     fleck_effect_parameter(effect, k)->name);
        }
    }

    return found || fleck_fail(error, FLECK_ERROR_ARGUMENT, "--set", setting,
                               "no such parameter; the effect has %s", *known ? known : "none");
}

bool simulation_check_settings(const simulation_plan *plan, fleck_error *error)
{
    for (int i = 0; i < plan->setting_count; i++)
        if (!check_setting(plan, plan->settings[i], error))
            return false;
    return true;
}

static fleck_instance_stats instance_stats(const simulation *sim, fleck_instance instance)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    fleck_instance_measure(sim->world, instance, &stats);
    return stats;
}

static void apply_settings(simulation *sim, fleck_instance instance)
{
    const fleck_effect *effect = instance_stats(sim, instance).effect;
    if (!effect)
        return;

    for (int i = 0; i < sim->plan.setting_count; i++) {
        const char *setting = sim->plan.settings[i];
        const fleck_parameter_info *parameter = parameter_of(effect, setting);
        fleck_color value;
        if (!parameter || !value_of(effect, parameter->kind, setting, &value))
            continue;
        if (parameter->kind == FLECK_PARAMETER_NUMBER)
            fleck_instance_set_number(sim->world, instance, parameter->name, value.r);
        else if (parameter->kind == FLECK_PARAMETER_VECTOR)
            fleck_instance_set_vector(sim->world, instance, parameter->name,
                                      fleck_xyz(value.r, value.g, value.b));
        else
            fleck_instance_set_color(sim->world, instance, parameter->name, value);
    }
}

size_t simulation_memory_cap(void)
{
    double half = SDL_GetSystemRAM() * 0x1p20 / 2;
    return (size_t)FLECK_CLAMP(half, 0x1p28, sizeof(size_t) > 4 ? 0x1p33 : 0x1p30);
}

bool simulation_open(simulation *sim, const simulation_plan *plan, fleck_error *error)
{
    fleck_world_definition world = fleck_world_defaults();
    world.memory_cap = simulation_memory_cap();
    world.threads = plan->threads;
    world.simd = plan->simd;
    world.seed = plan->seed;
    world.fixed_step = plan->fixed_step;
    world.clock = plan->timed ? simulation_clock : NULL;
    *sim = (simulation){*plan, fleck_world_create(&world, error), 0};
    if (!sim->world)
        return false;
    fleck_world_set_quality(sim->world, plan->quality);
    const fleck_collider ground = fleck_collider_defaults(FLECK_COLLIDER_PLANE);
    if (plan->floor)
        fleck_world_set_collider(sim->world, 0, &ground);
    if (!fleck_world_attach_compute(sim->world, plan->compute, error)) {
        simulation_close(sim);
        return false;
    }

    for (int i = 0; i < plan->effect_count * plan->copies; i++) {
        fleck_play_definition play = fleck_play_defaults();
        play.seeded = true;
        play.keep = true;
        play.seed = plan->seed + (uint32_t)(i % plan->copies);
        play.period = plan->period;
        fleck_instance instance =
            fleck_play_with(sim->world, plan->effects[i / plan->copies], &play, error);
        if (fleck_instance_alive(sim->world, instance)) {
            apply_settings(sim, instance);
            continue;
        }
        if (error && error->status == FLECK_ERROR_MEMORY && plan->paths)
            fleck_fail(error, FLECK_ERROR_MEMORY, plan->paths[i / plan->copies], NULL,
                       "out of memory; an instance takes all of each `capacity` when it starts");
        simulation_close(sim);
        return false;
    }
    return true;
}

void simulation_close(simulation *sim)
{
    fleck_world_destroy(sim->world);
    sim->world = NULL;
}

fleck_instance simulation_first(const simulation *sim)
{
    return fleck_instance_next(sim->world, (fleck_instance){0, 0});
}

bool simulation_next(const simulation *sim, fleck_instance *instance)
{
    *instance = fleck_instance_next(sim->world, *instance);
    return fleck_instance_alive(sim->world, *instance);
}

bool simulation_restore(simulation *sim, const void *bytes, size_t size, fleck_error *error)
{
    if (!fleck_world_restore(sim->world, bytes, size, sim->plan.effects, sim->plan.effect_count,
                             error))
        return false;

    // Under a fixed step, instances lag by the time that has not yet made a whole step.
    sim->time = instance_stats(sim, simulation_first(sim)).time +
                simulation_measure(sim).unsimulated_seconds;
    for (fleck_instance instance = {0, 0}; simulation_next(sim, &instance);)
        apply_settings(sim, instance);
    return true;
}

void simulation_restart(simulation *sim)
{
    for (fleck_instance instance = {0, 0}; simulation_next(sim, &instance);) {
        fleck_instance_teleport(sim->world, instance, fleck_at(0, 0, 0));
        fleck_instance_seek(sim->world, instance, 0);
    }
    sim->time = 0;
}

static void step_to(simulation *sim, double seconds, double end)
{
    fleck_vec3 velocity = sim->plan.velocity;
    if (velocity.x != 0 || velocity.y != 0 || velocity.z != 0) {
        fleck_transform transform = fleck_at((float)(velocity.x * end), (float)(velocity.y * end),
                                             (float)(velocity.z * end));
        for (fleck_instance instance = {0, 0}; simulation_next(sim, &instance);)
            fleck_instance_move(sim->world, instance, transform);
    }
    fleck_world_step(sim->world, seconds);
    sim->time = end;
}

void simulation_step(simulation *sim, double seconds)
{
    step_to(sim, seconds, sim->time + seconds);
}

void simulation_advance(simulation *sim, double time)
{
    // No step will run, and bursts at time 0 are there to be seen.
    if (time == 0 && sim->time == 0)
        simulation_restart(sim);

    // Whole steps are all exactly 1/fps, so a run that is cut in two takes the same ones.
    double fps = sim->plan.fps, done = floor(sim->time * fps + step_slack);
    bool on_grid = sim->time == 0 || (done > 0 && sim->time * fps - done < step_slack);
    while (done + 1 <= time * fps + step_slack) {
        done++;
        step_to(sim, on_grid ? 1 / fps : done / fps - sim->time, done / fps);
        on_grid = true;
    }

    if (time - sim->time > step_slack * FLECK_MIN(time, 1 / fps))
        step_to(sim, time - sim->time, time);
}

fleck_world_stats simulation_measure(const simulation *sim)
{
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(sim->world, &stats);
    return stats;
}

fleck_effect_info simulation_summary(const simulation_plan *plan)
{
    fleck_effect_info all = *fleck_effect_about(plan->effects[0]);
    for (int i = 1; i < plan->effect_count; i++) {
        const fleck_effect_info *one = fleck_effect_about(plan->effects[i]);
        all.dimensions = FLECK_MAX(all.dimensions, one->dimensions);
        all.endless = all.endless || one->endless;
        all.asks_for_gpu = all.asks_for_gpu || one->asks_for_gpu;
        all.particles += one->particles;
        all.duration = fmax(all.duration, one->duration);
        all.lifetime = fmax(all.lifetime, one->lifetime);
    }
    return all;
}

double simulation_preview_time(const simulation_plan *plan)
{
    fleck_effect_info all = simulation_summary(plan);
    // A little later, so as not to land on the instant when a loop starts again.
    return fmin(all.endless ? all.duration + 0.3 * fmin(all.lifetime, 1) : all.duration / 4, 20);
}
