// When libGDX's particles are born, and how long they live. Its timers count whole milliseconds and
// are looked at once a frame, so each wait lasts whole frames.
#include "import/gdx/gdx.h"

#include <math.h>

#define FRAME FLECK_FRAME_SECONDS

enum { MAX_REPLAYED_FRAMES = 3600, MAX_CATCH_UP_BURSTS = 4 };

// One of Fleck's loops, in seconds. libGDX's delay comes again in every cycle, so it is also the
// silent end of a loop.
typedef struct cycle {
    bool loops;
    double delay, emitting, period;
    double first_extra; // how much longer the first cycle emits
} cycle;

// The mean time that a timer takes to pass a value of this range.
static double whole_frames(const double seconds[2], double head_start)
{
    enum { SAMPLES = 64 };
    double frames = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double limit = seconds[0] + (seconds[1] - seconds[0]) * (i + 0.5) / SAMPLES;
        double milliseconds = ceil(1000 * (limit - head_start) - 1e-6);
        frames += ceil(fmax(milliseconds / 1000, 0) / FRAME - 1e-6);
    }
    return frames / SAMPLES * FRAME;
}

static gdx_value read_timer(const gdx_emitter *file, const char *name)
{
    gdx_value value = fleck_gdx_read(file, name, 0.001);
    if (value.low[0] != value.low[1])
        fleck_import_warn(file->importer, name, "is a range; every cycle takes its middle");
    return value;
}

static cycle convert_cycle(gdx_emitter *file)
{
    gdx_value durations = read_timer(file, "Duration");
    gdx_value delays = read_timer(file, "Delay");
    double duration = fmax((durations.low[0] + durations.low[1]) / 2, 0.001);
    double first = fmax(whole_frames(durations.low, -0.001), FRAME); // the timer starts at -1 ms

    cycle timing = {fleck_gdx_option(file, "continuous"), whole_frames(delays.low, 0), .period = 0};
    if (timing.loops) {
        // The timer's excess carries over, and the frame that restarts it emits too.
        timing.emitting = duration + FRAME;
        timing.period = timing.emitting + timing.delay;
        timing.first_extra = timing.delay > 0 ? first - duration : 0;
    } else {
        timing.emitting = fleck_duration_including(floor(first * 1000 + 1e-6) / 1000);
        timing.period = timing.emitting;
    }

    file->duration = duration;
    file->period = timing.period;
    file->loops = timing.loops;

    fleck_node_set_number(file->emitter, "duration", timing.period);
    fleck_node_set_number(file->emitter, "delay", timing.delay);
    fleck_node_set_bool(file->emitter, "loop", timing.loops);
    return timing;
}

// Ends a rate at the fraction `end` of the loop.
static void cut_off(fleck_import_curve *rate, double end)
{
    double last = fleck_import_curve_at(rate, end);
    while (rate->count > 1 && rate->keys[rate->count - 1].x >= end)
        rate->count--;

    fleck_import_curve_add(rate, (fleck_keyframe){.x = end, last});
    if (end < 1)
        fleck_import_curve_add(rate, (fleck_keyframe){.x = end, 0});
}

static fleck_min_max convert_rate(const gdx_emitter *file, const cycle *timing)
{
    gdx_value rate = fleck_gdx_read_timed(file, "Emission", 1);
    for (int i = 0; i < 2; i++) {
        rate.low[i] = trunc(rate.low[i]);
        rate.high[i] = trunc(rate.high[i]);
    }
    if (timing->loops && fleck_gdx_is_random(&rate))
        fleck_import_warn(file->importer, "Emission",
                          "is sampled once for each instance, not for each cycle");

    fleck_min_max rates = fleck_gdx_min_max(&rate);
    rates.low = fleck_import_curve_positive(&rates.low);
    rates.high = fleck_import_curve_positive(&rates.high);
    cut_off(&rates.low, timing->emitting / timing->period);
    cut_off(&rates.high, timing->emitting / timing->period);
    fleck_put_min_max(file->emitter, "emission.rate", &rates);
    return rates;
}

static double mean_rate_at(const fleck_min_max *rates, const cycle *timing, double seconds)
{
    double x = seconds / timing->period;
    return (fleck_import_curve_at(&rates->low, x) + fleck_import_curve_at(&rates->high, x)) / 2;
}

// libGDX saves up time and not particles, so after a pause it emits for all of that time at the new
// rate. This replays two cycles, and makes a burst of each such frame.
static void add_catch_up_bursts(const gdx_emitter *file, const cycle *timing,
                                const fleck_min_max *rates)
{
    int frames = (int)fmin(round(timing->emitting / FRAME), MAX_REPLAYED_FRAMES);
    double saved = 0;
    for (int loop = 0; loop < (timing->loops ? 2 : 1); loop++) {
        for (int frame = 0, bursts = 0; frame < frames && bursts < MAX_CATCH_UP_BURSTS; frame++) {
            double rate = mean_rate_at(rates, timing, (frame + 0.5) * FRAME);
            saved += FRAME;
            double count = floor(saved * rate);
            if (count < 1)
                continue;

            saved -= count / rate;
            double extra = floor(count - rate * FRAME);
            if (extra < 1)
                continue;

            // The frame that restarts the timer comes before the delay.
            if (loop && !frame && timing->delay > 0)
                fleck_add_burst(file->emitter, timing->emitting - FRAME, extra, "all");
            else
                fleck_add_burst(file->emitter, frame * FRAME, extra, loop ? "later" : "first");
            bursts++;
        }
    }
}

// libGDX starts with one particle. In each frame that emits, it then tops the count up to `min`.
// `seen` is the fraction of the pool that is not waiting to be filled again.
static void convert_count(const gdx_emitter *file, const cycle *timing, double first_rate,
                          double shortest_life, double seen)
{
    int most = FLECK_MAX(fleck_setting_integer(file->importer, file->source, "Count.max", 4), 1);
    int least = fleck_setting_integer(file->importer, file->source, "Count.min", 0);
    least = FLECK_CLAMP(least, 0, most);
    fleck_node_set_number(file->emitter, "capacity", fmax(ceil(most * seen), least));

    double at_start = fmax(1 + first_rate * timing->first_extra, least - first_rate * FRAME);
    fleck_add_burst(file->emitter, 0, fmin(round(at_start), most), "first");
    if (least == 0 || (!timing->loops && shortest_life > timing->emitting))
        return;

    // Late in each frame, so that it counts what the rate has made.
    fleck_node *burst = fleck_add_burst(file->emitter, 0.95 * FRAME, least, "all");
    bool pauses = timing->emitting < timing->period;
    fleck_node_set_bool(burst, "top_up", true);
    fleck_node_set_number(burst, "cycles", pauses ? fmin(round(timing->emitting / FRAME), 1e9) : 0);
    fleck_node_set_number(burst, "interval", FRAME);
}

static double lowest_of(const gdx_value *value)
{
    double lowest = INFINITY;
    for (int ends = 0; ends < 4; ends++) {
        fleck_import_curve curve = fleck_gdx_curve(value, ends % 2, ends / 2);
        for (int i = 0; i < curve.count; i++)
            lowest = fmin(lowest, curve.keys[i].y);
    }
    return lowest;
}

static gdx_value convert_life(const gdx_emitter *file)
{
    gdx_value life = fleck_gdx_read_timed(file, "Life", 0.001);
    if (fleck_gdx_mean(&life) <= 0) {
        fleck_import_warn(file->importer, "Life", "is 0; it becomes one frame");
        life.low[0] = life.low[1] = life.high[0] = life.high[1] = FRAME;
    }
    fleck_gdx_put(file->emitter, "start.lifetime", &life, NULL);
    fleck_gdx_warn_if_shared(file, &life);

    return life;
}

// Returns whether there is one.
static bool convert_life_offset(const gdx_emitter *file)
{
    gdx_value offset = fleck_gdx_read_timed(file, "Life Offset", 0.001);
    if (fleck_gdx_mean(&offset) <= 0)
        return false;

    fleck_gdx_put(file->emitter, "start.age", &offset, NULL);
    fleck_gdx_warn_if_shared(file, &offset);
    return true;
}

void fleck_gdx_convert_emission(gdx_emitter *file)
{
    cycle timing = convert_cycle(file);
    fleck_min_max rates = convert_rate(file, &timing);
    gdx_value life = convert_life(file);
    bool aged = convert_life_offset(file);

    // Slots are filled again only if it emits for longer than its particles live.
    fleck_min_max lives = fleck_gdx_min_max(&life);
    double seen = 1;
    if ((timing.loops && timing.delay == 0) || timing.emitting > 2 * fleck_gdx_mean(&life))
        seen = fleck_put_frame_lag(file->emitter, fleck_import_curve_mean(&lives.low),
                                   fleck_import_curve_mean(&lives.high));

    convert_count(file, &timing, mean_rate_at(&rates, &timing, FRAME / 2),
                  aged ? 0 : lowest_of(&life), seen);
    add_catch_up_bursts(file, &timing, &rates);

    // Attached particles move with the emitter, which cannot turn.
    if (fleck_gdx_option(file, "attached"))
        fleck_node_set_text(file->emitter, "space", "local");
}
