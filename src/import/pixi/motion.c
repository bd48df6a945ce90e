// Where PixiJS's particles are born, and how they move and turn.
#include "import/pixi/pixi.h"

#include <math.h>

static void put_point(const pixi_emitter *file, fleck_node *node, const char *path,
                      const fleck_node *point)
{
    fleck_node_set_numbers(
        node, path,
        (double[]){fleck_pixi_number(file, point, "x"), -fleck_pixi_number(file, point, "y")}, 2);
}

// Adds a point at each `spacing` along the chains, and returns their length. With a spacing of 0 it
// only measures.
static double put_chain_points(const pixi_emitter *file, fleck_node *shape,
                               const fleck_node *chains, double spacing)
{
    double travelled = 0;
    double next = spacing / 2;
    for (int i = 0; i < fleck_node_count(chains); i++) {
        const fleck_node *chain = fleck_node_child(chains, i);
        double last[2] = {0};
        for (int k = 0; k < fleck_node_count(chain); k++) {
            double point[] = {fleck_pixi_number(file, fleck_node_child(chain, k), "x"),
                              -fleck_pixi_number(file, fleck_node_child(chain, k), "y")};
            double length = k ? hypot(point[0] - last[0], point[1] - last[1]) : 0;
            while (spacing > 0 && next < travelled + length) {
                double t = (next - travelled) / length;
                fleck_node_set_numbers(shape, "points[+]",
                                       (double[]){last[0] + (point[0] - last[0]) * t,
                                                  last[1] + (point[1] - last[1]) * t},
                                       2);
                next += spacing;
            }
            travelled += length;
            last[0] = point[0];
            last[1] = point[1];
        }
    }
    return travelled;
}

// One chain is a path. Several become points that lie evenly along them.
static void convert_chain(const pixi_emitter *file, fleck_node *shape, const fleck_node *data)
{
    enum { POINTS = 256 };
    bool nested = fleck_node_kind_of(fleck_node_child(data, 0)) == FLECK_NODE_LIST;
    bool several = nested && fleck_node_count(data) > 1;
    if (several) {
        put_chain_points(file, shape, data, put_chain_points(file, shape, data, 0) / POINTS);
    } else {
        const fleck_node *chain = nested ? fleck_node_child(data, 0) : data;
        for (int k = 0; k < fleck_node_count(chain); k++)
            put_point(file, shape, "points[+]", fleck_node_child(chain, k));
    }

    if (fleck_node_find(shape, "points")) {
        fleck_node_set_text(shape, "type", "points");
        fleck_node_set_bool(shape, "connect", !several);
    }
}

static void convert_burst(const pixi_emitter *file, fleck_node *shape, const fleck_node *config)
{
    double spacing = -fleck_pixi_number(file, config, "spacing");
    double start = -fleck_pixi_number(file, config, "start");
    fleck_node_set_text(shape, "type", "circle");
    fleck_node_set_text(shape, "from", "surface");
    fleck_node_set_number(shape, "radius", fabs(fleck_pixi_number(file, config, "distance")));
    if (spacing == 0)
        return;

    fleck_node_set_text(shape, "spacing", "even");
    fleck_node_set_number(shape, "slots", FLECK_MIN(file->per_wave, 1000000));
    fleck_node_set_number(shape, "arc", spacing * file->per_wave);
    fleck_node_set_numbers(shape, "rotation", (double[]){0, 0, start}, 3);
}

// Returns whether the shape sends particles outward.
static bool convert_shape(const pixi_emitter *file)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    const fleck_node *burst = fleck_pixi_behavior(file, "spawnBurst");
    const fleck_node *config = burst ? NULL : fleck_pixi_behavior(file, "spawnShape");
    const fleck_node *data = fleck_node_find(config, "data");
    const fleck_node *origin = fleck_setting(file->importer, file->config, "pos");
    const char *type = fleck_setting_text(file->importer, config, "type", "");
    double x = fleck_pixi_number(file, origin, "x") + fleck_pixi_number(file, data, "x");
    double y = fleck_pixi_number(file, origin, "y") + fleck_pixi_number(file, data, "y");
    fleck_pixi_behavior(file, "spawnPoint");
    if (burst) {
        convert_burst(file, shape, burst);
    } else if (fleck_same_word(type, "rect")) {
        double size[] = {fleck_pixi_number(file, data, "w"), fleck_pixi_number(file, data, "h")};
        x += size[0] / 2;
        y += size[1] / 2;
        fleck_node_set_text(shape, "type", "box");
        fleck_node_set_numbers(shape, "size", (double[]){fabs(size[0]), fabs(size[1])}, 2);
    } else if (fleck_same_word(type, "torus") || fleck_same_word(type, "circle")) {
        double radii[] = {fabs(fleck_pixi_number(file, data, "radius")),
                          fabs(fleck_pixi_number(file, data, "innerRadius"))};
        fleck_node_set_text(shape, "type", "circle");
        fleck_node_set_number(shape, "radius", fmax(radii[0], radii[1]));
        fleck_node_set_number(shape, "inner_radius", fmin(radii[0], radii[1]));
        fleck_node_set_text(shape, "distribution", "radius");
    } else if (fleck_same_word(type, "polygonalChain")) {
        convert_chain(file, shape, data);
    } else if (config) {
        fleck_setting_skip(file->importer, config, "data");
        fleck_import_warn(file->importer, "spawnShape", "\"%.60s\" is unknown; a point stands in",
                          type);
    }
    fleck_node_set_numbers(shape, "position", (double[]){x, -y}, 2);
    return burst || fleck_pixi_number(file, data, "affectRotation") != 0;
}

// The path gives the sideways offset at each distance travelled; its slope gives the heading.
static void convert_path(const pixi_emitter *file, const fleck_node *config)
{
    const char *path = fleck_setting_text(file->importer, config, "path", "0");
    fleck_import_curve speed = fleck_pixi_curve(file, config, "speed");
    double least = fleck_setting_number(file->importer, config, "minMult", 1);
    double speeds[FLECK_FIT_SAMPLES];
    double angles[FLECK_FIT_SAMPLES];
    double distance = 0;
    bool understood = true;
    for (int i = 0; i < FLECK_FIT_SAMPLES; i++) {
        double forward = fleck_import_curve_at(&speed, (double)i / (FLECK_FIT_SAMPLES - 1));
        double slope = fleck_pixi_path_at(path, distance + 1) - fleck_pixi_path_at(path, distance);
        understood &= !isnan(slope);
        slope = isnan(slope) ? 0 : slope;
        speeds[i] = forward * hypot(1, slope);
        angles[i] = -atan(slope) * FLECK_DEGREES;
        distance += forward * (1 + least) / 2 * (file->life[0] + file->life[1]) / 2 /
                    (FLECK_FIT_SAMPLES - 1);
    }
    fleck_import_warn(file->importer, "movePath", "%s",
                      understood ? "becomes curves that fit a particle of middle speed and lifetime"
                                 : "is not understood; particles go straight");
    fleck_node *heading = fleck_add_heading(file->emitter);
    speed = fleck_import_curve_fit(speeds);
    fleck_min_max range = fleck_min_max_scaled(&speed, least, 1);
    fleck_put_min_max(heading, "speed", &range);
    fleck_import_curve angle = fleck_import_curve_fit(angles);
    fleck_put_curve(heading, "angle", &angle);
}

// Returns whether the sprite turns to its velocity.
static bool convert_acceleration(const pixi_emitter *file, const fleck_node *config)
{
    fleck_put_range(file->emitter, "start.speed", fleck_pixi_number(file, config, "minStart"),
                    fleck_pixi_number(file, config, "maxStart"));
    put_point(file, fleck_add_module(file->emitter, "force"), "acceleration",
              fleck_node_find(config, "accel"));
    if (fleck_pixi_number(file, config, "maxSpeed") > 0)
        fleck_node_set_number(fleck_add_module(file->emitter, "limit_speed"), "speed",
                              fleck_pixi_number(file, config, "maxSpeed"));
    return fleck_pixi_number(file, config, "rotate") != 0;
}

// PixiJS rescales the velocity in each frame, so a speed of 0 loses the direction for good, and a
// negative one only shakes the particle.
static void stop_where_direction_is_lost(const pixi_emitter *file, const fleck_node *config,
                                         fleck_import_curve *speed)
{
    if (fleck_import_curve_is_flat(speed) && speed->keys[0].y >= 0)
        return;

    double first = fleck_pixi_number(file, config, "speed.start") +
                   fleck_pixi_number(file, config, "speed.list[0].value");
    if (first == 0) {
        fleck_import_warn(file->importer, "speed", "starts at 0, so as in PixiJS nothing moves");
        *speed = fleck_import_curve_constant(0);
    }

    for (int i = 0; i + 1 < speed->count; i++)
        if (speed->keys[i].y == 0 && (speed->kind == FLECK_KEYS_STEP || speed->keys[i + 1].y == 0))
            speed->count = i + 1;
    for (int i = 0; i + 1 < speed->count; i++)
        if (speed->keys[i].y < 0 && speed->keys[i + 1].y > 0)
            fleck_import_warn(
                file->importer, "speed",
                "rises from below 0; particles go on forward, where in PixiJS some turn back");
    *speed = fleck_import_curve_positive(speed);
}

static void convert_speed(const pixi_emitter *file)
{
    fleck_min_max speed = fleck_pixi_min_max(file, "moveSpeed", "speed", 0);
    const fleck_node *config = fleck_pixi_behavior(file, "moveSpeed");
    if (config) {
        stop_where_direction_is_lost(file, config, &speed.low);
        stop_where_direction_is_lost(file, config, &speed.high);
    }

    if (fleck_min_max_is_flat(&speed))
        fleck_put_min_max(file->emitter, "start.speed", &speed);
    else
        fleck_put_min_max(fleck_add_heading(file->emitter), "speed", &speed);
}

// A particle's first rotation is both its direction and its sprite's angle.
static void convert_direction(const pixi_emitter *file, const fleck_node *rotation, bool outward)
{
    const fleck_node *fixed = rotation ? NULL : fleck_pixi_behavior(file, "rotationStatic");
    double low = -fleck_pixi_number(file, fixed ? fixed : rotation, fixed ? "min" : "minStart");
    double high = -fleck_pixi_number(file, fixed ? fixed : rotation, fixed ? "max" : "maxStart");
    if (outward)
        fleck_put_range(file->emitter, "shape.swirl", low, high);
    else
        fleck_put_direction_range(file->emitter, low, high);
}

// The texture's right leads, where Fleck leads with its top.
static void convert_rotation(const pixi_emitter *file, const fleck_node *rotation,
                             bool follows_velocity)
{
    fleck_node *emitter = file->emitter;
    const fleck_node *upright = fleck_pixi_behavior(file, "noRotation");
    double angle = -fleck_pixi_number(file, upright, "rotation");
    double slowest = -fleck_pixi_number(file, rotation, "minSpeed");
    double fastest = -fleck_pixi_number(file, rotation, "maxSpeed");
    double acceleration = -fleck_pixi_number(file, rotation, "accel");
    if (follows_velocity) {
        fleck_node_set_text(emitter, "render.facing", "velocity");
        fleck_node_set_number(emitter, "start.rotation", 90);
        return;
    }

    fleck_node_set_bool(emitter, "start.align", !upright);
    fleck_node_set_number(emitter, "start.rotation", upright ? angle : 90);
    fleck_put_range(emitter, "start.spin", slowest, fastest);
    if (acceleration != 0) {
        fleck_node *spin = fleck_add_module(emitter, "spin");
        fleck_node_set_number(spin, "speed.from", 0);
        fleck_pixi_put_times_lifetime(file, spin, "speed.to", acceleration);
    }
}

void fleck_pixi_convert_motion(const pixi_emitter *file)
{
    const fleck_node *rotation = fleck_pixi_behavior(file, "rotation");
    convert_direction(file, rotation, convert_shape(file));

    const fleck_node *accelerated = fleck_pixi_behavior(file, "moveAcceleration");
    const fleck_node *path = accelerated ? NULL : fleck_pixi_behavior(file, "movePath");
    bool follows_velocity = false;
    if (accelerated)
        follows_velocity = convert_acceleration(file, accelerated);
    else if (path)
        convert_path(file, path);
    else
        convert_speed(file);

    convert_rotation(file, rotation, follows_velocity);
}
