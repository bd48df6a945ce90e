// Whether an effect sleeps and thins, found by trying. Its description gives the reasons.
#include "profiler.h"

enum { WAKINGS = 5 };
static const double seconds_unseen = 60;

static fleck_instance_stats measure_first(const simulation *sim)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    fleck_instance_measure(sim->world, simulation_first(sim), &stats);
    return stats;
}

static void look_away(simulation *sim)
{
    fleck_camera camera = fleck_camera_defaults(1280, 720);
    fleck_camera_look_at(&camera, fleck_xyz(1e6F, 1e6F, 0), fleck_xyz(2e6F, 1e6F, 0),
                         fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 60, 1, 1000);
    fleck_world_set_viewer(sim->world, 0, &camera);

    for (int i = 0; i < 3; i++)
        simulation_step(sim, 1 / 60.0);
}

// The step in which a sleeper comes into sight. Its `max_distance` may keep it from waking.
static void time_waking(const profiler *profile, simulation *sim)
{
    double times[WAKINGS];
    for (int i = 0; i < WAKINGS; i++) {
        simulation_restart(sim);
        simulation_step(sim, seconds_unseen);
        fleck_world_set_viewer(sim->world, 0, &profile->camera);

        const double start = clock_seconds();
        simulation_step(sim, 1 / 60.0);
        times[i] = (clock_seconds() - start) * 1e9;
        if (measure_first(sim).asleep)
            return;
        look_away(sim);
    }
    fleck_node_set_number(profile->report, "wake_ns", quantile_of(times, WAKINGS, 0.5));
}

static const char *why_awake(const fleck_node *effect, bool essential)
{
    const char *unseen = text_at(effect, "detail.unseen");
    if (essential)
        return "it raises `events`, which makes it essential";
    if (fleck_same_word(unseen, "run"))
        return "its `detail.unseen` is `run`";
    if (fleck_same_word(unseen, "kill"))
        return "its `detail.unseen` is `kill`, so it ends instead";
    return "its fields do not say how far it reaches; set `detail.radius`";
}

static const char *why_whole(fleck_node *emitter, bool essential, double particles)
{
    if (essential)
        return "the effect raises `events`";
    if (particles == 0)
        return "it had no particles";
    if (!emitter)
        return "its own file says why, when that is profiled";
    if (fleck_node_number(fleck_node_find(emitter, "thin"), 1) == 0)
        return "its `thin` is false";
    for (int i = 0; i < count_renders(emitter); i++)
        if (fleck_same_word(text_at(render_at(emitter, i), "type"), "ribbon"))
            return "a ribbon needs all of its particles";
    return "the first particle of a burst always stays";
}

static bool find_thinning(const profiler *profile, const fleck_node *effect, bool essential,
                          fleck_error *error)
{
    profiler full = *profile;
    full.plan.copies = 1;
    full.plan.quality = 1;
    variant lowest = {full.plan, FLECK_TRANSPARENCY_SORT};
    lowest.plan.quality = 0;
    saving saved;
    if (!compare_variant(&full, &lowest, &saved, error))
        return false;

    for (int i = 0; i < profile->emitters; i++) {
        fleck_node *node = emitter_at(profile->report, i);
        const bool thins = saved.particles[1][i] < saved.particles[0][i];
        fleck_node_set_bool(node, "thins", thins);
        if (!thins)
            fleck_node_set_text(node, "why_whole",
                                why_whole(emitter_at(effect, i), essential, saved.particles[0][i]));
    }
    return true;
}

bool find_detail(const profiler *profile, const fleck_description *description, fleck_error *error)
{
    simulation_plan plan = profile->plan;
    plan.copies = 1;
    plan.fixed_step = 0;
    plan.velocity = fleck_xyz(0, 0, 0);
    simulation sim;
    if (!simulation_open(&sim, &plan, error))
        return false;

    const fleck_node *effect = fleck_description_root(description);
    look_away(&sim);
    const fleck_instance_stats unseen = measure_first(&sim);
    fleck_node_set_bool(profile->report, "sleeps", unseen.asleep);
    if (!unseen.asleep)
        fleck_node_set_text(profile->report, "why_awake", why_awake(effect, unseen.essential));
    else if (simulation_summary(&plan).endless)
        time_waking(profile, &sim);
    simulation_close(&sim);

    return find_thinning(profile, effect, unseen.essential, error);
}
