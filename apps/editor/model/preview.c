#include "preview.h"

#include "common/framing.h"
#include "core/base/maths.h"
#include "fleck/detail.h"

#include <stdlib.h>
#include <string.h>

static const double circle_seconds = 2.5;

preview preview_defaults(void)
{
    return (preview){.seed = 1, .playing = true, .speed = 1, .quality = 1};
}

void preview_close(preview *play)
{
    simulation_close(&play->sim);
    fleck_effect_release(play->effect);
    play->effect = NULL;
}

void preview_release(preview *play)
{
    preview_close(play);
    string_list_release(&play->trials);
}

simulation_plan preview_plan(const preview *play)
{
    simulation_plan plan = simulation_defaults();
    plan.effects = &play->effect;
    plan.effect_count = 1;
    plan.seed = play->seed;
    plan.timed = true;
    plan.compute = play->compute;
    plan.quality = (float)play->quality;
    plan.floor = play->floor;
    plan.settings = (const char *const *)play->trials.items;
    plan.setting_count = play->trials.count;
    return plan;
}

bool preview_loops(const preview *play)
{
    return play->loop[1] > play->loop[0];
}

// The numbers of a setting, if it is of that parameter.
static const char *trial_of(const char *setting, const char *name)
{
    const char *equals = strrchr(setting, '=');
    const size_t length = (size_t)(equals - setting);
    return strlen(name) == length && !strncmp(setting, name, length) ? equals + 1 : NULL;
}

static int part_count(const fleck_parameter_info *parameter)
{
    static const int counts[] = {
        [FLECK_PARAMETER_NUMBER] = 1, [FLECK_PARAMETER_VECTOR] = 3, [FLECK_PARAMETER_COLOR] = 4};
    return counts[parameter->kind];
}

void preview_try(preview *play, const fleck_parameter_info *parameter, const float value[4])
{
    string_list trials = {0};
    for (int i = 0; i < play->trials.count; i++)
        if (!trial_of(play->trials.items[i], parameter->name))
            string_list_append(&trials, play->trials.items[i], NULL);

    fleck_text setting = {0};
    fleck_text_add(&setting, parameter->name);
    for (int i = 0; value && i < part_count(parameter); i++) {
        char number[32];
        fleck_number_write(value[i], number);
        fleck_text_add(&setting, i ? "," : "=");
        fleck_text_add(&setting, number);
    }
    if (value && !setting.failed)
        string_list_append(&trials, setting.data, NULL);
    fleck_text_free(&setting);

    string_list_release(&play->trials);
    play->trials = trials;
    preview_seek(play, play->sim.time);
}

bool preview_parameter(const preview *play, const fleck_parameter_info *parameter, float value[4])
{
    memcpy(value, parameter->initial, sizeof parameter->initial);
    for (int i = 0; i < play->trials.count; i++) {
        const char *text = trial_of(play->trials.items[i], parameter->name);
        double parts[4];
        if (!text || parse_numbers(text, parts, 4) != part_count(parameter))
            continue;
        for (int k = 0; k < part_count(parameter); k++)
            value[k] = (float)parts[k];
        return true;
    }
    return false;
}

orbit preview_viewer(const preview *play)
{
    return (orbit){.target = play->position,
                   .pitch_degrees = 10,
                   .distance = (float)play->distance,
                   .fov_degrees = 60};
}

fleck_instance_stats preview_instance(const preview *play)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    if (play->sim.world)
        fleck_instance_measure(play->sim.world, simulation_first(&play->sim), &stats);
    return stats;
}

fleck_vec3 preview_position(const preview *play)
{
    const double angle = FLECK_TAU * play->sim.time / circle_seconds;
    const float across = play->circle_radius * (float)cos(angle);
    const float along = play->circle_radius * (float)sin(angle);
    const bool flat = play->effect && fleck_effect_about(play->effect)->dimensions == 2;
    return vec3_add(play->position, fleck_xyz(across, flat ? along : 0, flat ? 0 : -along));
}

static fleck_transform transform_of(const preview *play)
{
    const fleck_vec3 position = preview_position(play);
    return fleck_at(position.x, position.y, position.z);
}

static void step(preview *play, double seconds)
{
    play->revision++;
    play->sim.time += seconds;
    fleck_instance_move(play->sim.world, simulation_first(&play->sim), transform_of(play));

    const double start = clock_seconds();
    fleck_world_step(play->sim.world, seconds);
    const double spent = clock_seconds() - start;
    play->step_seconds += (spent - play->step_seconds) * (play->step_seconds > 0 ? 0.1 : 1);
}

void preview_seek(preview *play, double seconds)
{
    const simulation_plan plan = preview_plan(play);
    play->revision++;
    if (!play->playing)
        play->step_seconds = 0;
    seconds = fmax(seconds, 0);
    simulation_close(&play->sim);
    if (!play->effect || !simulation_open(&play->sim, &plan, NULL)) {
        play->sim.time = seconds;
        return;
    }

    // A seek stands still and knows no viewer, so what can still be seen of a circle, or from afar,
    // is walked. So is any last step, which gives a time to show.
    const bool walks = play->circle_radius > 0 || play->distance > 0;
    const double lifetime =
        FLECK_CLAMP(fleck_effect_about(play->effect)->lifetime, PREVIEW_STEP, 10);
    const double walk = fmin(seconds, walks ? lifetime : PREVIEW_STEP);
    const fleck_instance instance = simulation_first(&play->sim);
    play->sim.time = seconds - walk;
    fleck_instance_teleport(play->sim.world, instance, transform_of(play));
    fleck_instance_seek(play->sim.world, instance, play->sim.time);
    if (play->distance > 0) {
        const orbit viewer = preview_viewer(play);
        const fleck_camera camera = orbit_camera(&viewer, 1920, 1080);
        fleck_world_set_viewer(play->sim.world, 0, &camera);
    }
    while (seconds - play->sim.time > 1e-9)
        step(play, fmin(PREVIEW_STEP, seconds - play->sim.time));
    play->sim.time = seconds;
    fleck_compute_wait(play->sim.world); // for the counts
}

void preview_follow(preview *play, const document *doc)
{
    if (play->generation == doc->generation && play->effect == doc->shown)
        return;
    const double time = play->sim.time;
    preview_close(play);
    play->effect = fleck_effect_retain(doc->shown);
    play->generation = doc->generation;
    preview_seek(play, time);
}

void preview_move(preview *play, fleck_vec3 shift)
{
    play->position = vec3_add(play->position, shift);
    if (!play->playing && vec3_length(shift) > 0)
        preview_seek(play, play->sim.time);
}

double preview_length(const preview *play)
{
    const fleck_effect_info *about = play->effect ? fleck_effect_about(play->effect) : NULL;
    if (!about)
        return 4;
    if (about->endless)
        return FLECK_CLAMP(ceil(about->duration), 4, 600);
    return FLECK_CLAMP(ceil(about->duration * 4 + 0.5) / 4, 0.5, 3600);
}

void preview_advance(preview *play, double seconds)
{
    if (!play->sim.world)
        return;

    const double next = play->sim.time + seconds;
    if (preview_loops(play) && (next > play->loop[1] || play->sim.time < play->loop[0]))
        preview_seek(play, play->loop[0]);
    else if (!preview_loops(play) && !fleck_effect_about(play->effect)->endless &&
             next > preview_length(play))
        preview_seek(play, 0);
    else
        step(play, seconds);
}

fleck_emitter_stats preview_measure(const preview *play, const char *name)
{
    fleck_emitter_stats sum = {.size = sizeof sum};
    for (int i = 0; play->sim.world && fleck_effect_emitter(play->effect, i); i++) {
        fleck_emitter_stats one = {.size = sizeof one};
        if (!name_covers(name, fleck_effect_emitter(play->effect, i)->name) ||
            !fleck_emitter_measure(play->sim.world, simulation_first(&play->sim), i, &one))
            continue;
        sum.particles += one.particles;
        sum.bytes += one.bytes;
        sum.update_seconds += one.update_seconds;
        sum.birth_seconds += one.birth_seconds;
        sum.removal_seconds += one.removal_seconds;
    }
    return sum;
}

void preview_frame(const preview *play, int width, int height, orbit *camera)
{
    if (!play->effect)
        return;
    const simulation_plan plan = preview_plan(play);
    framing_fit_plan(&plan, width, height, camera);
    camera->target = vec3_add(camera->target, play->position);
    orbit_zoom(camera, play->circle_radius > 0 ? -3 : -0.8F);
}
