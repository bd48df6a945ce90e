// Runs an effect beside a variant of it, frame by frame in turn, so that a change in the machine's
// speed falls on both.
#include "profiler.h"

#include "common/overdraw.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_FRAMES = 9, MAX_FRAMES = 600 };
static const double max_seconds = 0.25;

typedef struct contender {
    simulation sim;
    fleck_view *view;
    const fleck_draw_list *list;
} contender;

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double quantile_of(double *values, int count, double fraction)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return round(values[(int)round((count - 1) * fraction)]);
}

fleck_view *create_profile_view(const variant *subject, fleck_error *error)
{
    fleck_view_definition definition = fleck_view_defaults();
    definition.cull = false;
    definition.opaque_first = true;
    definition.transparency = subject->transparency;
    definition.color_space = simulation_summary(&subject->plan).color_space;
    return fleck_view_create(&definition, error);
}

static bool open_contender(const profiler *profile, const variant *subject, contender *side,
                           fleck_error *error)
{
    side->view = create_profile_view(subject, error);
    if (!side->view || !simulation_open(&side->sim, &subject->plan, error))
        return false;

    // One long step, which skips what no one would see.
    simulation_step(&side->sim, profile->warm_up);
    side->list = fleck_view_draw(side->view, side->sim.world, &profile->camera);
    return true;
}

static double time_frame(const profiler *profile, contender *side)
{
    const double start = clock_seconds();
    simulation_step(&side->sim, 1 / side->sim.plan.fps);
    side->list = fleck_view_draw(side->view, side->sim.world, &profile->camera);
    return (clock_seconds() - start) * 1e9;
}

static void add_particles(const profiler *profile, const simulation *sim, double *sums)
{
    for (int i = 0; i < profile->emitters; i++) {
        fleck_emitter_stats stats = {.size = sizeof stats};
        fleck_emitter_measure(sim->world, simulation_first(sim), i, &stats);
        sums[i] += (double)stats.particles;
    }
}

// Returns the number of the frame whose lists differed most.
static int race(const profiler *profile, contender sides[2], saving *saved)
{
    double wholes[MAX_FRAMES], differences[MAX_FRAMES];
    const int wanted = FLECK_MIN(profile->frames, MAX_FRAMES);
    const double deadline = clock_seconds() + max_seconds;
    int frames = 0, faster = 0, fullest = 0;
    do {
        double times[2];
        for (int turn = 0; turn < 2; turn++) {
            const int side = (turn + frames) % 2;
            times[side] = time_frame(profile, &sides[side]);
            add_particles(profile, &sides[side].sim, saved->particles[side]);
        }
        wholes[frames] = times[0];
        differences[frames] = times[0] - times[1];
        faster += times[1] < times[0];

        const fleck_draw_list *before = sides[0].list, *after = sides[1].list;
        const double records = (double)before->record_count - (double)after->record_count;
        if (records > saved->records) {
            saved->records = records;
            fullest = frames;
        }
        saved->batches = fmax(saved->batches, before->batch_count - after->batch_count);
        saved->lights = fmax(saved->lights, before->light_count - after->light_count);
        frames++;
    } while (frames < wanted && (frames < MIN_FRAMES || clock_seconds() < deadline));

    saved->nanoseconds = fmax(quantile_of(differences, frames, 0.5), 0);
    saved->share = fmin(saved->nanoseconds / fmax(quantile_of(wholes, frames, 0.5), 1), 1);
    saved->is_clear = frames >= MIN_FRAMES && faster >= 0.75 * frames;
    return fullest;
}

bool compare_variant(const profiler *profile, const variant *changed, saving *saved,
                     fleck_error *error)
{
    const variant original = {profile->plan, FLECK_TRANSPARENCY_SORT};
    contender sides[2] = {0};
    *saved = (saving){0};
    const bool opened = open_contender(profile, &original, &sides[0], error) &&
                        open_contender(profile, changed, &sides[1], error);
    if (opened)
        saved->fullest_frame = race(profile, sides, saved);

    for (int i = 0; i < 2; i++) {
        simulation_close(&sides[i].sim);
        fleck_view_destroy(sides[i].view);
    }
    return opened;
}

double overdraw_at(const profiler *profile, const variant *subject, int frame)
{
    variant one = *subject;
    one.plan.copies = 1;
    contender side = {0};
    double overdraw = NAN;
    if (open_contender(profile, &one, &side, NULL)) {
        simulation_step(&side.sim, (frame + 1) / one.plan.fps);
        overdraw = measure_overdraw(side.view,
                                    fleck_view_draw(side.view, side.sim.world, &profile->camera));
    }

    simulation_close(&side.sim);
    fleck_view_destroy(side.view);
    return overdraw;
}
