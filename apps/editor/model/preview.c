#include "preview.h"

#include "common/framing.h"
#include "core/base/maths.h"

static const double circle_seconds = 2.5;

preview preview_defaults(void)
{
    return (preview){.seed = 1, .playing = true, .speed = 1};
}

void preview_close(preview *play)
{
    simulation_close(&play->sim);
    fleck_effect_release(play->effect);
    play->effect = NULL;
}

static simulation_plan plan_of(const preview *play)
{
    simulation_plan plan = simulation_defaults();
    plan.effects = &play->effect;
    plan.effect_count = 1;
    plan.seed = play->seed;
    plan.timed = true;
    return plan;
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
    fleck_world_step(play->sim.world, seconds);
}

void preview_seek(preview *play, double seconds)
{
    const simulation_plan plan = plan_of(play);
    play->revision++;
    seconds = fmax(seconds, 0);
    simulation_close(&play->sim);
    if (!play->effect || !simulation_open(&play->sim, &plan, NULL)) {
        play->sim.time = seconds;
        return;
    }
    // A seek stands still, so the part of the circle that can still be seen is walked again.
    const double walk = play->circle_radius > 0
                            ? fmin(seconds, fmin(fleck_effect_about(play->effect)->lifetime, 10))
                            : 0;
    const fleck_instance instance = simulation_first(&play->sim);
    play->sim.time = seconds - walk;
    fleck_instance_teleport(play->sim.world, instance, transform_of(play));
    fleck_instance_seek(play->sim.world, instance, play->sim.time);
    while (seconds - play->sim.time > 1e-9)
        step(play, fmin(PREVIEW_STEP, seconds - play->sim.time));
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
    if (!fleck_effect_about(play->effect)->endless &&
        play->sim.time + seconds > preview_length(play))
        preview_seek(play, 0);
    else
        step(play, seconds);
}

fleck_emitter_stats preview_measure(const preview *play, const char *emitter)
{
    fleck_emitter_stats stats = {.size = sizeof stats};
    const int index = play->sim.world ? fleck_effect_find_emitter(play->effect, emitter) : -1;
    if (index >= 0)
        fleck_emitter_measure(play->sim.world, simulation_first(&play->sim), index, &stats);
    return stats;
}

void preview_frame(const preview *play, int width, int height, orbit *camera)
{
    if (!play->effect)
        return;
    const simulation_plan plan = plan_of(play);
    framing_fit_plan(&plan, width, height, camera);
    camera->target = vec3_add(camera->target, play->position);
    orbit_zoom(camera, play->circle_radius > 0 ? -3 : 0.6F);
}
