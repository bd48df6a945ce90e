// When Godot's particles are born, by themselves or from another node's particles.
#include "import/godot/godot.h"

#include <math.h>

// A CPU node restarts a particle as soon as it dies, unless the node is explosive. So short
// lifetimes do not thin it out: the count rises through the first cycle, and then stays full.
static void keep_count_full(const godot_emitter *file, double amount, bool once)
{
    for (int later = 0; later < (once ? 1 : 2); later++) {
        fleck_node *burst = fleck_add_burst(file->emitter, 0, amount, later ? "later" : "first");
        fleck_node_set_bool(burst, "top_up", true);
        fleck_node_set_number(burst, "cycles", 0);
        fleck_node_set_number(burst, "interval", FLECK_FRAME_SECONDS);
        if (!later)
            fleck_put_curve(
                burst, "count",
                &(fleck_import_curve){.count = 2, .keys = {{.y = 0.5}, {.x = 1, amount}}});
    }
    fleck_import_warn(file->importer, "lifetime_randomness",
                      "replaces a dead particle at once, as in Godot, but cuts no life short");
}

static void put_even_bursts(const godot_emitter *file, double amount, double span)
{
    // At most a thousand bursts, and at least a millisecond between them.
    double bursts = fmax(fmin(floor(span * 1000), 1000), 1);
    double count = ceil(amount / bursts);
    fleck_node *burst = fleck_add_burst(file->emitter, 0, count, "all");
    if (amount > count) {
        fleck_node_set_number(burst, "cycles", round(amount / count));
        fleck_node_set_number(burst, "interval", span * count / amount);
    }
}

static double read_amount(const godot_emitter *file)
{
    double amount = fleck_setting_integer(file->importer, file->node, "amount", 8);
    double ratio = fleck_setting_number(file->importer, file->node, "amount_ratio", 1);
    if (ratio <= 0) {
        fleck_import_warn(file->importer, "amount_ratio", "is 0, for a script to set; 1 stands in");
        ratio = 1;
    }
    return fmax(round(amount * ratio), 1);
}

static void warn_of_low_frame_rate(const godot_emitter *file)
{
    enum { SMOOTH_FPS = 24 };
    double fps = fleck_setting_number(file->importer, file->node, "fixed_fps", 0);
    bool smooth =
        fleck_setting_flag(file->importer, file->node, "interpolate", file->gpu && file->godot4);
    if (fps > 0 && fps < SMOOTH_FPS && !smooth)
        fleck_import_warn(file->importer, "fixed_fps", "is left out: the particles move smoothly");
}

// In each cycle particle i of `amount` starts at i / amount · lifetime · (1 - explosiveness).
void fleck_godot_convert_emission(const godot_emitter *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *emitter = file->emitter;
    double life = file->life / file->time_scale;
    double shortening = fleck_setting_number(importer, file->process, "lifetime_randomness", 0);
    fleck_put_range(emitter, "start.lifetime", life * (1 - FLECK_CLAMP(shortening, 0, 1)), life);
    warn_of_low_frame_rate(file);

    double amount = read_amount(file);
    double explosiveness = fleck_setting_number(importer, file->node, "explosiveness", 0);
    double randomness = fleck_setting_number(importer, file->node, "randomness", 0);
    double prewarm = fleck_setting_number(importer, file->node, "preprocess", 0);
    bool once = fleck_setting_flag(importer, file->node, "one_shot", false);
    if (file->spawned) {
        fleck_node_set_number(emitter, "capacity", amount);
        fleck_node_set_bool(emitter, "loop", false);
        return;
    }
    fleck_node_set_number(emitter, "duration", life);
    fleck_node_set_bool(emitter, "loop", !once);

    // Godot 3 warms up at its `speed_scale`, and Godot 4 now does so at full speed.
    fleck_node_set_number(emitter, "prewarm",
                          fmax(prewarm, 0) / (file->godot4 ? file->time_scale : 1));

    double span = life * (1 - FLECK_CLAMP(explosiveness, 0, 1));
    if (!file->gpu && span == life && shortening > 0) {
        keep_count_full(file, amount, once);
    } else if (span == life && !once && (life / amount <= 0.05 || randomness > 0)) {
        // A rate starts one interval later than Godot does, less what its jitter takes off.
        fleck_node_set_number(emitter, "emission.rate", amount / life);
        fleck_node_set_number(emitter, "emission.jitter", FLECK_CLAMP(randomness, 0, 1));
        if (randomness <= 0.5 && life / amount > 0.05)
            fleck_add_burst(emitter, 0, 1, "first");
    } else {
        put_even_bursts(file, amount, span);
        if (span / amount * randomness > FLECK_FRAME_SECONDS) // less than a frame cannot be seen
            fleck_import_warn(importer, "randomness",
                              "is left out: the births of a burst are evenly spaced");
    }
}

void fleck_godot_convert_sub_emitter(const godot_emitter *file, const char *child)
{
    static const char *const moments[] = {"life", "death", "collision", "birth"};
    static const char *const amounts[] = {"sub_emitter_frequency", "sub_emitter_amount_at_end",
                                          "sub_emitter_amount_at_collision",
                                          "sub_emitter_amount_at_start"};
    int mode = fleck_setting_integer(file->importer, file->process, "sub_emitter_mode", 0);
    bool keeps_velocity =
        fleck_setting_flag(file->importer, file->process, "sub_emitter_keep_velocity", false);
    fleck_setting_skip(file->importer, file->process,
                       "sub_emitter_frequency sub_emitter_amount_at_*");
    if (!child) {
        if (mode && fleck_node_find(file->node, "sub_emitter"))
            fleck_import_warn(file->importer, "sub_emitter",
                              "is not in the scene, so it is left out");
        return;
    }

    mode = FLECK_CLAMP(mode, 1, 4) - 1;
    double amount =
        fleck_setting_number(file->importer, file->process, amounts[mode], mode ? 1 : 4);
    fleck_node *spawn = fleck_add_module(file->emitter, "spawn");
    fleck_node_set_text(spawn, "emitter", child);
    fleck_node_set_text(spawn, "on", moments[mode]);
    fleck_node_set_number(spawn, mode ? "count" : "rate",
                          mode ? amount : amount * file->time_scale);
    fleck_node_set_number(spawn, "inherit.velocity", keeps_velocity);
}
