// Unity's modules over a particle's life. `simulationSpeed` is worked into each value, by its
// power of time.
#include "import/unity/unity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool flag(const unity_system *file, const fleck_node *node, const char *key)
{
    return fleck_unity_number(file, node, key, 0) != 0;
}

// Adds a module with one field, unless that has its neutral value.
static fleck_node *put_module(const unity_system *file, const char *type, const char *field,
                              const fleck_min_max *range, double neutral)
{
    if (fleck_min_max_is(range, neutral))
        return NULL;
    return fleck_put_min_max(fleck_add_module(file->emitter, type), field, range);
}

// Curves along the system's own axes. Where those are not Fleck's, each is spread over all three.
static void convert_vector(const unity_system *file, const fleck_node *module, const char *type,
                           const char *field, double factor)
{
    static const char *const names[] = {"x", "y", "z"};
    bool in_world = flag(file, module, "inWorldSpace");
    fleck_scene_transform rotation = in_world
                                         ? fleck_scene_transform_scaling(1, 1, 1)
                                         : fleck_scene_transform_without_scale(&file->to_effect);
    fleck_node *vector = NULL;
    for (int axis = 0; module && axis < 3; axis++) {
        for (int to = 0; to < 3; to++) {
            double fraction = round(rotation.axes[axis][to] * 1e5) / 1e5 * (axis == 2 ? -1 : 1);
            fleck_min_max range =
                fleck_unity_min_max(file, module, names[axis], 0, factor * fraction);
            if (fleck_min_max_is(&range, 0))
                continue;
            if (!vector || fleck_node_number(fleck_node_child(vector, to), 1) != 0) {
                fleck_node *added = fleck_add_module(file->emitter, type);
                fleck_node_set_text(added, "space", in_world ? "world" : "instance");
                vector = fleck_node_set_numbers(added, field, (double[]){0, 0, 0}, 3);
            }
            fleck_put_min_max(fleck_node_child(vector, to), "", &range);
        }
    }
}

// Orbital speeds are radians a second, by the left-hand rule.
static void convert_velocity(const unity_system *file)
{
    static const char *const orbits[] = {"orbitalX", "orbitalY", "orbitalZ", "radial"};
    static const char *const offsets[] = {"orbitalOffsetX", "orbitalOffsetY", "orbitalOffsetZ"};
    const fleck_node *module = fleck_unity_module(file, "VelocityModule");
    convert_vector(file, module, "velocity", "velocity", file->scale * file->time_scale);
    fleck_min_max range = fleck_unity_min_max(file, module, "speedModifier", 1, 1);
    put_module(file, "velocity", "scale", &range, 1);
    fleck_scene_transform center = fleck_scene_transform_scaling(1, 1, 1);
    for (int i = 0; i < 3; i++) {
        range = fleck_unity_min_max(file, module, offsets[i], 0, i == 2 ? -1 : 1);
        center.origin[i] = fleck_min_max_mean(&range);
    }
    center = fleck_scene_transform_multiply(&file->to_effect, &center);
    fleck_scene_transform rotation = fleck_scene_transform_without_scale(&file->to_effect);
    const double factors[] = {-FLECK_DEGREES, -FLECK_DEGREES, FLECK_DEGREES, file->scale};
    for (int i = 0; i < 4; i++) {
        double factor = factors[i];
        range = fleck_unity_min_max(file, module, orbits[i], 0, factor * file->time_scale);
        if (fleck_min_max_is(&range, 0))
            continue;
        fleck_node *orbit = fleck_add_module(file->emitter, "orbit");
        fleck_put_min_max(orbit, i == 3 ? "radial" : "speed", &range);
        fleck_node_set_numbers(orbit, "position", center.origin, 3);
        if (i < 3)
            fleck_node_set_numbers(orbit, "axis", rotation.axes[i], 3);
    }
}

static void convert_limit(const unity_system *file)
{
    const fleck_node *module = fleck_unity_module(file, "ClampVelocityModule");
    double dampen = fleck_unity_number(file, module, "dampen", 0);
    bool separate = flag(file, module, "separateAxis");
    if (dampen > 0) {
        fleck_min_max speed = fleck_unity_min_max(file, module, separate ? "x" : "magnitude", 1,
                                                  file->scale * file->time_scale);
        fleck_node *limit = fleck_add_module(file->emitter, "limit_speed");
        fleck_put_min_max(limit, "speed", &speed);
        fleck_node_set_number(limit, "dampen", fmin(dampen, 1));
        if (separate)
            fleck_import_warn(file->importer, "separateAxis",
                              "the limit along X is taken for the speed");
    }
    if (dampen <= 0 || !separate) // the limits that are not in use
        fleck_setting_skip(file->importer, module, "x y z inWorldSpace");
    fleck_setting_skip(file->importer, module, "magnitude");

    bool quadratic = flag(file, module, "multiplyDragByParticleVelocity");
    double factor = quadratic ? 1 / fmax(file->scale, 1e-9) : file->time_scale;
    if (flag(file, module, "multiplyDragByParticleSize")) { // by the area of its outline
        fleck_min_max size =
            fleck_unity_min_max(file, file->system, "InitialModule.startSize", 1, 0.5);
        factor *= FLECK_PI * pow(fleck_min_max_mean(&size), 2);
    }
    fleck_min_max drag = fleck_unity_min_max(file, module, "drag", 0, factor);
    if (put_module(file, "drag", quadratic ? "quadratic" : "coefficient", &drag, 0))
        fleck_import_warn(file->importer, "drag", "is approximated, for a particle of middle size");
}

static void convert_noise(const unity_system *file)
{
    const fleck_node *module = fleck_unity_module(file, "NoiseModule");
    fleck_min_max amount = fleck_unity_min_max(file, module, "positionAmount", 1, 1);
    if (!flag(file, module, "separateAxes"))
        fleck_setting_skip(file->importer, module, "strengthY strengthZ");
    fleck_warn_unless_default(file->importer, module, "remapEnabled", 0);
    fleck_setting_skip(file->importer, module, "remap remapY remapZ");

    double frequency = fmax(fleck_unity_number(file, module, "frequency", 0.5), 1e-4);
    double factor = fleck_min_max_mean(&amount) * (flag(file, module, "damping") ? 1 : frequency);
    fleck_min_max strength =
        fleck_unity_min_max(file, module, "strength", 0, factor * file->scale * file->time_scale);
    if (fleck_min_max_is(&strength, 0)) {
        fleck_setting_skip(file->importer, module, "scrollSpeed octave* quality");
        return;
    }

    fleck_min_max scroll = fleck_unity_min_max(file, module, "scrollSpeed", 0, file->time_scale);
    int octaves = fleck_setting_integer(file->importer, module, "octaves", 1);
    int quality = fleck_setting_integer(file->importer, module, "quality", 2);
    fleck_node *noise = fleck_add_module(file->emitter, "noise");
    fleck_put_min_max(noise, "strength", &strength);
    fleck_node_set_number(noise, "frequency", frequency / fmax(file->scale, 1e-6));
    fleck_node_set_number(noise, "octaves", FLECK_CLAMP(octaves, 1, 4));
    fleck_node_set_number(noise, "scroll", fleck_min_max_mean(&scroll));
    fleck_node_set_number(noise, "quality", FLECK_CLAMP(quality + 1, 1, 3));
    fleck_import_warn(file->importer, "NoiseModule",
                      "is approximated by Fleck's own noise, which moves only the position");
}

// Makes a curve or a gradient run over the module's range of speed.
static void put_by_speed(const unity_system *file, const fleck_node *module, fleck_node *value)
{
    if (fleck_node_find(value, "min") || fleck_node_kind_of(value) == FLECK_NODE_LIST) {
        for (int i = 0; i < fleck_node_count(value); i++)
            put_by_speed(file, module, fleck_node_child(value, i));
    } else if (fleck_node_find(value, "curve") || fleck_node_find(value, "colors") ||
               fleck_node_find(value, "alphas")) {
        double low =
            fleck_unity_number(file, module, "range.x", 0) * file->scale * file->time_scale;
        double high =
            fleck_unity_number(file, module, "range.y", 1) * file->scale * file->time_scale;
        fleck_node_set_text(value, "by", "speed");
        fleck_node_set_numbers(value, "range", (double[]){low, fmax(high, low * 1.001 + 1e-4)}, 2);
    }
}

static void convert_appearance(const unity_system *file, bool by_speed)
{
    static const char *const axes[] = {"curve", "y", "z"};
    fleck_node *values[3] = {NULL, NULL, NULL};
    const fleck_node *size =
        fleck_unity_module(file, by_speed ? "SizeBySpeedModule" : "SizeModule");
    bool separate = flag(file, size, "separateAxes");
    if (size)
        values[0] = fleck_node_at(fleck_add_module(file->emitter, "size"), "scale");
    for (int i = 0; i < (separate ? 3 : 1); i++) {
        fleck_min_max range = fleck_unity_min_max(file, size, axes[i], 1, 1);
        fleck_put_min_max(values[0], separate ? "[+]" : "", &range);
    }
    fleck_setting_skip(file->importer, size, "y z");

    const fleck_node *spin =
        fleck_unity_module(file, by_speed ? "RotationBySpeedModule" : "RotationModule");
    if (fleck_unity_number(file, file->renderer, "m_RenderMode", 0) == 1 &&
        !flag(file, file->renderer,
              "m_FreeformStretching")) { // a stretched billboard does not turn
        fleck_setting_skip(file->importer, spin, "*");
        spin = NULL;
    }
    fleck_min_max range =
        fleck_unity_min_max(file, spin, "curve", 0, -FLECK_DEGREES * file->time_scale);
    values[1] = put_module(file, "spin", "speed", &range, 0);
    fleck_min_max x = fleck_unity_min_max(file, spin, "x", 0, FLECK_DEGREES * file->time_scale);
    fleck_min_max y = fleck_unity_min_max(file, spin, "y", 0, FLECK_DEGREES * file->time_scale);
    if (flag(file, spin, "separateAxes") && !(fleck_min_max_is(&x, 0) && fleck_min_max_is(&y, 0))) {
        bool about_x = fleck_min_max_is(&y, 0);
        if (values[1] || !(about_x || fleck_min_max_is(&x, 0))) {
            fleck_node_set_bool(file->emitter, "start.random_axis", true);
            fleck_import_warn(file->importer, fleck_node_key(spin),
                              "turns about several axes; each particle gets one at random");
        } else {
            fleck_node_set_numbers(file->emitter, "start.spin_axis",
                                   about_x ? (double[]){-1, 0, 0} : (double[]){0, -1, 0}, 3);
        }
        if (!values[1])
            values[1] = put_module(file, "spin", "speed", about_x ? &x : &y, 0);
    }
    const fleck_node *color =
        fleck_unity_module(file, by_speed ? "ColorBySpeedModule" : "ColorModule");
    if (color)
        values[2] = fleck_unity_put_color(file, fleck_add_module(file->emitter, "color"), "color",
                                          fleck_node_find(color, "gradient"), NULL);
    const fleck_node *modules[] = {size, spin, color};
    for (int i = 0; by_speed && i < 3; i++) {
        put_by_speed(file, modules[i], values[i]);
        fleck_setting_skip(file->importer, modules[i], "range"); // a constant has no use for it
    }
}

static double mean_fraction(const unity_system *file, const fleck_node *module, const char *key,
                            const char *old_key, double otherwise)
{
    fleck_min_max range = fleck_unity_min_max(
        file, module, key, fleck_unity_number(file, module, old_key, otherwise), 1);
    return FLECK_CLAMP(fleck_min_max_mean(&range), 0, 1);
}

static fleck_node *add_collider(const unity_system *file, const fleck_node *module,
                                const char *shape)
{
    double kept = 1 - mean_fraction(file, module, "m_Dampen", "dampen", 0);
    fleck_node *collide = fleck_add_module(file->emitter, "collide");
    fleck_node_set_text(collide, "shape", shape);
    fleck_node_set_number(collide, "bounce",
                          kept * mean_fraction(file, module, "m_Bounce", "bounce", 1));
    fleck_node_set_number(collide, "friction", 1 - kept);
    fleck_node_set_number(
        collide, "life_loss",
        mean_fraction(file, module, "m_EnergyLossOnCollision", "energyLossOnCollision", 0));
    fleck_node_set_number(collide, "radius_scale",
                          fabs(fleck_unity_number(file, module, "radiusScale", 0)));
    return collide;
}

static void convert_collision(const unity_system *file)
{
    const fleck_node *module = fleck_unity_module(file, "CollisionModule");
    bool planes = false;
    for (int i = 0; module && !flag(file, module, "type") && i < 6; i++) {
        char key[32];
        snprintf(key, sizeof key, fleck_node_find(module, "m_Planes") ? "m_Planes[%d]" : "plane%d",
                 i);
        const fleck_node *transform = fleck_unity_object(file->importer, module, key);
        if (!transform)
            continue;
        fleck_scene_transform plane = fleck_unity_transform(file->importer, transform);
        fleck_node *collide = add_collider(file, module, "plane");
        fleck_node_set_numbers(collide, "position", plane.origin, 3);
        fleck_node_set_numbers(collide, "normal",
                               fleck_scene_transform_without_scale(&plane).axes[1], 3);
        planes = true;
    }
    if (module && !planes) {
        add_collider(file, module, "scene");
        fleck_import_warn(file->importer, "CollisionModule",
                          "collides with the scene that the game gives to Fleck");
    }

    // The planes of a world collision, the world of a plane collision, and how closely it is
    // traced.
    fleck_setting_skip(
        file->importer, module,
        "plane* m_Planes quality collisionMode interiorCollisions multiplyColliderForce*");
    if (planes)
        fleck_setting_skip(file->importer, module, "collidesWith* colliderForce");
    if (fleck_node_count(fleck_node_find(module, "m_Planes")) > 6)
        fleck_import_warn(file->importer, "m_Planes", "only the first six are kept");
    fleck_warn_unless_default(file->importer, module, "minKillSpeed", 0);
    fleck_warn_unless_default(file->importer, module, "maxKillSpeed", 10000);
}

static double mean_square(const unity_system *file, const fleck_node *node, const char *path,
                          double factor)
{
    fleck_min_max range = fleck_unity_min_max(file, node, path, 0, factor);
    double low = fleck_import_curve_mean(&range.low);
    double high = fleck_import_curve_mean(&range.high);
    return (low * low + low * high + high * high) / 3;
}

double fleck_unity_typical_speed(const unity_system *file)
{
    static const char *const axes[] = {"x", "y", "z"};
    double seconds = file->life * file->time_scale / 2;
    double sum = mean_square(file, file->system, "InitialModule.startSpeed", 1) +
                 mean_square(file, file->system, "InitialModule.gravityModifier", 9.81 * seconds);
    for (int i = 0; i < 3; i++)
        sum += mean_square(file, fleck_unity_module(file, "VelocityModule"), axes[i], 1) +
               mean_square(file, fleck_unity_module(file, "ForceModule"), axes[i], seconds);
    return sqrt(sum) * file->scale * file->time_scale;
}

void fleck_unity_convert_modules(const unity_system *file)
{
    double force = file->scale * file->time_scale * file->time_scale;
    fleck_min_max gravity =
        fleck_unity_min_max(file, file->system, "InitialModule.gravityModifier", 0, -9.81 * force);
    if (!fleck_min_max_is(&gravity, 0)) {
        fleck_node *fall = fleck_node_set_numbers(fleck_add_module(file->emitter, "force"),
                                                  "acceleration", (double[]){0, 0, 0}, 3);
        fleck_put_min_max(fall, "[1]", &gravity);
    }
    const fleck_node *module = fleck_unity_module(file, "ForceModule");
    convert_vector(file, module, "force", "acceleration", force);
    fleck_warn_unless_default(file->importer, module, "randomizePerFrame", 0);

    module = fleck_unity_module(file, "ExternalForcesModule");
    if (module) {
        fleck_min_max multiplier = fleck_unity_min_max(
            file, module, "multiplierCurve", fleck_unity_number(file, module, "multiplier", 1), 1);
        fleck_put_min_max(fleck_add_module(file->emitter, "world_forces"), "scale", &multiplier);
    }

    module = fleck_unity_module(file, "InheritVelocityModule");
    fleck_min_max inherited = fleck_unity_min_max( // Unity 4 has it among the main settings
        file, module, "m_Curve",
        fleck_unity_number(file, file->system, "InitialModule.inheritVelocity", 0), 1);
    fleck_node_set_number(file->emitter, "inherit_velocity", fleck_min_max_mean(&inherited));
    if (!fleck_min_max_is(&inherited, fleck_min_max_mean(&inherited)))
        fleck_import_warn(file->importer, "m_Curve", "of InheritVelocityModule takes its mean");
    if (flag(file, module, "m_Mode"))
        fleck_import_warn(file->importer, "InheritVelocityModule", "is taken at birth only");
    convert_velocity(file);
    convert_limit(file);
    convert_noise(file);
    convert_collision(file);
    convert_appearance(file, false);
    convert_appearance(file, true);
}
