// A PixiJS particle-emitter configuration to a Fleck emitter. In PixiJS +Y is down and angles are
// clockwise, so every y and every angle changes its sign.
#include "import/pixi/pixi.h"

#include "file/json.h"

#include <math.h>
#include <string.h>

static void convert_lifetime(pixi_emitter *file)
{
    double first = fleck_pixi_number(file, file->config, "lifetime.min");
    double second = fleck_pixi_number(file, file->config, "lifetime.max");
    file->life[0] = fmin(first, second);
    file->life[1] = fmax(first, second);
    if (file->life[1] <= 0)
        fleck_import_fail(file->importer, NULL, 0, "lifetime needs a positive min and max");
    fleck_put_range(file->emitter, "start.lifetime", first, second);
}

void fleck_pixi_put_times_lifetime(const pixi_emitter *file, fleck_node *node, const char *path,
                                   double factor)
{
    fleck_put_seed(fleck_node_find(file->emitter, "start.lifetime"), "lifetime");
    fleck_put_seeded_range(node, path, factor * file->life[0], factor * file->life[1], "lifetime");
}

// The interval is taken off `emitterLifetime` before each wave, and the wave that would use it up
// is not emitted. Where they divide evenly, the rounding of those subtractions decides.
static double count_waves(double span, double interval)
{
    enum { MAX_COUNTED = 100000 };
    if (span / interval > MAX_COUNTED)
        return fmin(ceil(span / interval) - 1, 1e9);

    int waves = 0;
    double left = span - interval;
    while (left > 0) {
        left -= interval;
        waves++;
    }
    return waves;
}

// Each particle of a wave has its own chance. This has the same chance of an empty wave, and for
// the others a range of the same mean and nearly the same variance.
static void put_wave_size(fleck_node *burst, int size, double chance)
{
    double any = 1 - pow(1 - chance, size);
    double mean = any > 0 ? size * chance / any : 1;
    double variance = mean * (1 - chance + size * chance) - mean * mean;

    // A whole width keeps the mean when the count is rounded.
    double widest = floor(2 * fmin(mean - 0.5, size + 0.5 - mean));
    double width = fmin(fmax(round(sqrt(fmax(12 * variance - 1, 0))), 1), widest);
    if (size == 1 || chance == 1)
        width = 0;

    fleck_put_range(burst, "count", mean - width / 2, mean + width / 2);
    fleck_node_set_number(burst, "probability", any);
}

// Waves come at 0, frequency, 2 · frequency and so on.
static void convert_emission(pixi_emitter *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *emitter = file->emitter;
    int capacity = fleck_setting_integer(importer, file->config, "maxParticles", 0);
    fleck_node_set_number(emitter, "capacity", capacity > 0 ? capacity : 1000);
    file->per_wave =
        FLECK_MAX(fleck_setting_integer(importer, file->config, "particlesPerWave", 1), 1);

    double interval = fleck_pixi_number(file, file->config, "frequency");
    double chance = fleck_pixi_number(file, file->config, "spawnChance");
    double span = fleck_pixi_number(file, file->config, "emitterLifetime");
    interval = interval > 0 ? interval : 1;
    chance = chance > 0 ? fmin(chance, 1) : 1;
    if (span <= 0 && file->per_wave == 1 && interval <= FLECK_FRAME_SECONDS) {
        fleck_node_set_number(emitter, "emission.rate", chance / interval);
        fleck_node_set_number(emitter, "emission.jitter", 1 - chance);
        return;
    }

    double waves = span > 0 ? count_waves(span, interval) : 1;
    fleck_node_set_number(emitter, "duration", span > 0 ? span + interval / 2 : interval);
    fleck_node_set_bool(emitter, "loop", span <= 0);
    if (waves < 1) {
        fleck_import_warn(importer, "emitterLifetime",
                          "is not longer than `frequency`, so as in PixiJS nothing is emitted");
        return;
    }

    fleck_node *burst = fleck_node_at(emitter, "emission.bursts[+]");
    put_wave_size(burst, file->per_wave, chance);
    if (waves > 1) {
        fleck_node_set_number(burst, "cycles", waves);
        fleck_node_set_number(burst, "interval", interval);
    }
}

static void warn_of_unread(const pixi_emitter *file)
{
    // `emit` and `autoUpdate` tell the game how to run the emitter.
    static const fleck_key_rules config_keys = {.ignored = "behaviors ease emit autoUpdate"};
    static const fleck_key_rules behavior_keys = {.ignored = ""};

    const fleck_node *list = fleck_node_find(file->config, "behaviors");
    for (int i = 0; i < fleck_node_count(list); i++) {
        const fleck_node *item = fleck_node_child(list, i);
        const char *type = fleck_setting_text(file->importer, item, "type", "behaviors");
        if (!fleck_node_find(item, "@used")) {
            fleck_import_warn(file->importer, type,
                              "is left out: it is unknown, or another does its job");
            continue;
        }

        fleck_warn_of_unread(file->importer, fleck_node_find(item, "config"), type, &behavior_keys);
        fleck_setting_skip(file->importer, item, "config");
        fleck_warn_of_unread(file->importer, item, type, &behavior_keys);
    }
    fleck_warn_of_unread(file->importer, file->config, "", &config_keys);
}

// `name` is NULL for a configuration that is the whole file.
static void convert_config(fleck_importer *importer, fleck_node *config, const char *name)
{
    pixi_emitter file = {importer, config, fleck_add_emitter(importer, name ? name : "particles"),
                         .per_wave = 1};
    if (!name)
        importer->scope = NULL;
    if (!fleck_node_find(config, "behaviors"))
        fleck_pixi_upgrade(importer, config);

    convert_lifetime(&file);
    convert_emission(&file);
    fleck_pixi_convert_motion(&file);
    fleck_pixi_convert_render(&file);
    fleck_pixi_convert_color(&file);
    warn_of_unread(&file);
}

// Games keep configurations by name in one file, or inside settings of their own. Returns how many.
static int convert_inner_configs(fleck_importer *importer, const fleck_node *node)
{
    int found = 0;
    for (int i = 0; i < fleck_node_count(node) && !fleck_import_failed(importer); i++) {
        fleck_node *child = fleck_node_child(node, i);
        if (fleck_node_find(child, "lifetime.max")) {
            convert_config(importer, child,
                           fleck_node_key(child) ? fleck_node_key(child) : "particles");
            found++;
        } else {
            found += convert_inner_configs(importer, child);
        }
    }
    return found;
}

static void read_pixi(fleck_importer *importer, const fleck_text *text)
{
    fleck_node *root = fleck_source_add(importer, NULL, NULL);
    if (!fleck_json_read(root, text, true, importer->path, &importer->error))
        return;
    fleck_node_set_number(fleck_description_root(importer->result), "dimensions", 2);
    if (fleck_node_find(root, "lifetime") || !convert_inner_configs(importer, root))
        convert_config(importer, root, NULL);
}

// Every configuration has `lifetime`, and `frequency` or `behaviors`, at its top, and no
// `emitters`.
static bool recognises_pixi(const char *text)
{
    return strchr("{/", *text) && !fleck_find_word(text, "\"emitters\"") &&
           fleck_find_word(text, "\"lifetime\"") &&
           (fleck_find_word(text, "\"frequency\"") || fleck_find_word(text, "\"behaviors\"") ||
            fleck_find_word(text, "\"maxParticles\""));
}

const fleck_format fleck_pixi_format = {"pixi", recognises_pixi, read_pixi};
