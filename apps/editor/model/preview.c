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
    stage_close(&play->scene);
    fleck_effect_release(play->effect);
    play->effect = NULL;
}

static stage_plan plan_of(const preview *play)
{
    stage_plan plan = stage_defaults();
    plan.effects = &play->effect;
    plan.effect_count = 1;
    plan.seed = play->seed;
    plan.timed = true;
    return plan;
}

fleck_vec3 preview_position(const preview *play)
{
    const double angle = FLECK_TAU * play->scene.time / circle_seconds;
    const float across = play->circle_radius * (float)cos(angle);
    const float along = play->circle_radius * (float)sin(angle);
    const bool flat = play->effect && fleck_effect_about(play->effect)->dimensions == 2;
    return vec3_add(play->place, fleck_xyz(across, flat ? along : 0, flat ? 0 : -along));
}

static fleck_transform transform_of(const preview *play)
{
    const fleck_vec3 place = preview_position(play);
    return fleck_at(place.x, place.y, place.z);
}

static void step(preview *play, double seconds)
{
    play->moments++;
    play->scene.time += seconds;
    fleck_instance_move(play->scene.world, stage_first(&play->scene), transform_of(play));
    fleck_world_step(play->scene.world, seconds);
}

void preview_seek(preview *play, double seconds)
{
    const stage_plan plan = plan_of(play);
    play->moments++;
    seconds = fmax(seconds, 0);
    stage_close(&play->scene);
    if (!play->effect || !stage_open(&play->scene, &plan, NULL)) {
        play->scene.time = seconds;
        return;
    }
    // A seek stands still, so the part of the circle that can still be seen is walked again.
    const double walk = play->circle_radius > 0
                            ? fmin(seconds, fmin(fleck_effect_about(play->effect)->lifetime, 10))
                            : 0;
    const fleck_instance instance = stage_first(&play->scene);
    play->scene.time = seconds - walk;
    fleck_instance_teleport(play->scene.world, instance, transform_of(play));
    fleck_instance_seek(play->scene.world, instance, play->scene.time);
    while (seconds - play->scene.time > 1e-9)
        step(play, fmin(PREVIEW_STEP, seconds - play->scene.time));
}

void preview_follow(preview *play, const document *doc)
{
    if (play->generation == doc->generation && play->effect == doc->shown)
        return;
    const double time = play->scene.time;
    preview_close(play);
    play->effect = fleck_effect_retain(doc->shown);
    play->generation = doc->generation;
    preview_seek(play, time);
}

void preview_carry(preview *play, fleck_vec3 shift)
{
    play->place = vec3_add(play->place, shift);
    if (!play->playing && vec3_length(shift) > 0)
        preview_seek(play, play->scene.time);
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
    if (!play->scene.world)
        return;
    if (!fleck_effect_about(play->effect)->endless &&
        play->scene.time + seconds > preview_length(play))
        preview_seek(play, 0);
    else
        step(play, seconds);
}

fleck_emitter_stats preview_measure(const preview *play, const char *emitter)
{
    fleck_emitter_stats stats = {.size = sizeof stats};
    const int index = play->scene.world ? fleck_effect_find_emitter(play->effect, emitter) : -1;
    if (index >= 0)
        fleck_emitter_measure(play->scene.world, stage_first(&play->scene), index, &stats);
    return stats;
}

void preview_frame(const preview *play, int width, int height, orbit *camera)
{
    if (!play->effect)
        return;
    const stage_plan plan = plan_of(play);
    framing_fit_plan(&plan, width, height, camera);
    camera->target = vec3_add(camera->target, play->place);
    orbit_zoom(camera, play->circle_radius > 0 ? -3 : 0.6F);
}
