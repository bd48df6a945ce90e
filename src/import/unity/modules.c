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
                              const fleck_band *band, double neutral)
{
    if (fleck_band_is(band, neutral))
        return NULL;
    return fleck_put_band(fleck_add_module(file->emitter, type), field, band);
}

// Curves along the system's own axes. Where those are not Fleck's, each is spread over all three.
static void convert_vector(const unity_system *file, const fleck_node *module, const char *type,
                           const char *field, double factor)
{
    static const char *const names[] = {"x", "y", "z"};
    bool in_world = flag(file, module, "inWorldSpace");
    fleck_placement turn =
        in_world ? fleck_placement_scaling(1, 1, 1) : fleck_placement_turn_only(&file->placement);
    fleck_node *vector = NULL;
    for (int axis = 0; module && axis < 3; axis++) {
        for (int to = 0; to < 3; to++) {
            double share = round(turn.axes[axis][to] * 1e5) / 1e5 * (axis == 2 ? -1 : 1);
            fleck_band band = fleck_unity_band(file, module, names[axis], 0, factor * share);
            if (fleck_band_is(&band, 0))
                continue;
            if (!vector || fleck_node_number(fleck_node_child(vector, to), 1) != 0) {
                fleck_node *added = fleck_add_module(file->emitter, type);
                fleck_node_set_text(added, "space", in_world ? "world" : "instance");
                vector = fleck_node_set_numbers(added, field, (double[]){0, 0, 0}, 3);
            }
            fleck_put_band(fleck_node_child(vector, to), "", &band);
        }
    }
}

// Orbital speeds are radians a second, by the left-hand rule.
static void convert_velocity(const unity_system *file)
{
    static const char *const orbits[] = {"orbitalX", "orbitalY", "orbitalZ", "radial"};
    static const char *const offsets[] = {"orbitalOffsetX", "orbitalOffsetY", "orbitalOffsetZ"};
    const fleck_node *module = fleck_unity_module(file, "VelocityModule");
    convert_vector(file, module, "velocity", "velocity", file->scale * file->pace);
    fleck_band band = fleck_unity_band(file, module, "speedModifier", 1, 1);
    put_module(file, "velocity", "scale", &band, 1);
    fleck_placement centre = fleck_placement_scaling(1, 1, 1);
    for (int i = 0; i < 3; i++) {
        band = fleck_unity_band(file, module, offsets[i], 0, i == 2 ? -1 : 1);
        centre.origin[i] = fleck_band_mean(&band);
    }
    centre = fleck_placement_join(&file->placement, &centre);
    fleck_placement turn = fleck_placement_turn_only(&file->placement);
    for (int i = 0; i < 4; i++) {
        double factor = i == 3 ? file->scale : i == 2 ? FLECK_DEGREES : -FLECK_DEGREES;
        band = fleck_unity_band(file, module, orbits[i], 0, factor * file->pace);
        if (fleck_band_is(&band, 0))
            continue;
        fleck_node *orbit = fleck_add_module(file->emitter, "orbit");
        fleck_put_band(orbit, i == 3 ? "radial" : "speed", &band);
        fleck_node_set_numbers(orbit, "position", centre.origin, 3);
        if (i < 3)
            fleck_node_set_numbers(orbit, "axis", turn.axes[i], 3);
    }
}

static void convert_limit(const unity_system *file)
{
    const fleck_node *module = fleck_unity_module(file, "ClampVelocityModule");
    double dampen = fleck_unity_number(file, module, "dampen", 0);
    bool separate = flag(file, module, "separateAxis");
    if (dampen > 0) {
        fleck_band speed = fleck_unity_band(file, module, separate ? "x" : "magnitude", 1,
                                            file->scale * file->pace);
        fleck_node *limit = fleck_add_module(file->emitter, "limit_speed");
        fleck_put_band(limit, "speed", &speed);
        fleck_node_set_number(limit, "dampen", fmin(dampen, 1));
        if (separate)
            fleck_import_warn(file->importer, "separateAxis",
                              "the limit along X is taken for the speed");
    }
    bool quadratic = flag(file, module, "multiplyDragByParticleVelocity");
    double factor = quadratic ? 1 / fmax(file->scale, 1e-9) : file->pace;
    if (flag(file, module, "multiplyDragByParticleSize")) { // by the area of its outline
        fleck_band size = fleck_unity_band(file, file->system, "InitialModule.startSize", 1, 0.5);
        factor *= FLECK_PI * pow(fleck_band_mean(&size), 2);
    }
    fleck_band drag = fleck_unity_band(file, module, "drag", 0, factor);
    if (put_module(file, "drag", quadratic ? "quadratic" : "coefficient", &drag, 0))
        fleck_import_warn(file->importer, "drag", "is approximated, for a particle of middle size");
}

static void convert_noise(const unity_system *file)
{
    const fleck_node *module = fleck_unity_module(file, "NoiseModule");
    fleck_band amount = fleck_unity_band(file, module, "positionAmount", 1, 1);
    double frequency = fmax(fleck_unity_number(file, module, "frequency", 0.5), 1e-4);
    double factor = fleck_band_mean(&amount) * (flag(file, module, "damping") ? 1 : frequency);
    fleck_band strength =
        fleck_unity_band(file, module, "strength", 0, factor * file->scale * file->pace);
    if (fleck_band_is(&strength, 0))
        return;
    fleck_band scroll = fleck_unity_band(file, module, "scrollSpeed", 0, file->pace);
    int octaves = fleck_take_integer(file->importer, module, "octaves", 1);
    int quality = fleck_take_integer(file->importer, module, "quality", 2);
    fleck_node *noise = fleck_add_module(file->emitter, "noise");
    fleck_put_band(noise, "strength", &strength);
    fleck_node_set_number(noise, "frequency", frequency / fmax(file->scale, 1e-6));
    fleck_node_set_number(noise, "octaves", FLECK_CLAMP(octaves, 1, 4));
    fleck_node_set_number(noise, "scroll", fleck_band_mean(&scroll));
    fleck_node_set_number(noise, "quality", FLECK_CLAMP(quality + 1, 1, 3));
    fleck_import_warn(file->importer, "NoiseModule",
                      "is approximated by Fleck's own noise, which moves only the place");
}

// Makes a curve or a gradient run over the module's range of speed.
static void put_by_speed(const unity_system *file, const fleck_node *module, fleck_node *value)
{
    if (fleck_node_find(value, "min") || fleck_node_kind_of(value) == FLECK_NODE_LIST) {
        for (int i = 0; i < fleck_node_count(value); i++)
            put_by_speed(file, module, fleck_node_child(value, i));
    } else if (fleck_node_find(value, "curve") || fleck_node_find(value, "colors") ||
               fleck_node_find(value, "alphas")) {
        double low = fleck_unity_number(file, module, "range.x", 0) * file->scale * file->pace;
        double high = fleck_unity_number(file, module, "range.y", 1) * file->scale * file->pace;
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
        fleck_band band = fleck_unity_band(file, size, axes[i], 1, 1);
        fleck_put_band(values[0], separate ? "[+]" : "", &band);
    }
    const fleck_node *spin =
        fleck_unity_module(file, by_speed ? "RotationBySpeedModule" : "RotationModule");
    if (fleck_unity_number(file, file->renderer, "m_RenderMode", 0) == 1 &&
        !flag(file, file->renderer, "m_FreeformStretching"))
        spin = NULL; // a stretched billboard does not turn
    fleck_band band = fleck_unity_band(file, spin, "curve", 0, -FLECK_DEGREES * file->pace);
    values[1] = put_module(file, "spin", "speed", &band, 0);
    fleck_band x = fleck_unity_band(file, spin, "x", 0, FLECK_DEGREES * file->pace);
    fleck_band y = fleck_unity_band(file, spin, "y", 0, FLECK_DEGREES * file->pace);
    if (flag(file, spin, "separateAxes") && !(fleck_band_is(&x, 0) && fleck_band_is(&y, 0))) {
        bool about_x = fleck_band_is(&y, 0);
        if (values[1] || !(about_x || fleck_band_is(&x, 0))) {
            fleck_node_set_bool(file->emitter, "start.random_axis", true);
            fleck_import_warn(file->importer, fleck_node_key(spin),
                              "turns about several axes; each particle gets one at random");
        } else {
            fleck_node_set_numbers(file->emitter, "start.spin_axis",
                                   (double[]){-about_x, about_x - 1, 0}, 3);
        }
        values[1] = values[1] ? values[1] : put_module(file, "spin", "speed", about_x ? &x : &y, 0);
    }
    const fleck_node *color =
        fleck_unity_module(file, by_speed ? "ColorBySpeedModule" : "ColorModule");
    if (color)
        values[2] = fleck_unity_put_color(file, fleck_add_module(file->emitter, "color"), "color",
                                          fleck_node_find(color, "gradient"), NULL);
    const fleck_node *modules[] = {size, spin, color};
    for (int i = 0; by_speed && i < 3; i++)
        put_by_speed(file, modules[i], values[i]);
}

static double mean_share(const unity_system *file, const fleck_node *module, const char *key,
                         const char *old_key, double otherwise)
{
    fleck_band band = fleck_unity_band(file, module, key,
                                       fleck_unity_number(file, module, old_key, otherwise), 1);
    return FLECK_CLAMP(fleck_band_mean(&band), 0, 1);
}

static fleck_node *add_collider(const unity_system *file, const fleck_node *module,
                                const char *shape)
{
    double kept = 1 - mean_share(file, module, "m_Dampen", "dampen", 0);
    fleck_node *collide = fleck_add_module(file->emitter, "collide");
    fleck_node_set_text(collide, "shape", shape);
    fleck_node_set_number(collide, "bounce",
                          kept * mean_share(file, module, "m_Bounce", "bounce", 1));
    fleck_node_set_number(collide, "friction", 1 - kept);
    fleck_node_set_number(
        collide, "life_loss",
        mean_share(file, module, "m_EnergyLossOnCollision", "energyLossOnCollision", 0));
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
        fleck_placement place = fleck_unity_placement(file->importer, transform);
        fleck_node *collide = add_collider(file, module, "plane");
        fleck_node_set_numbers(collide, "position", place.origin, 3);
        fleck_node_set_numbers(collide, "normal", fleck_placement_turn_only(&place).axes[1], 3);
        planes = true;
    }
    if (module && !planes) {
        add_collider(file, module, "scene");
        fleck_import_warn(file->importer, "CollisionModule",
                          "collides with the scene that the game gives to Fleck");
    }
    fleck_leave_out(file->importer, module, "minKillSpeed", 0);
    fleck_leave_out(file->importer, module, "maxKillSpeed", 10000);
}

static double mean_square(const unity_system *file, const fleck_node *node, const char *path,
                          double factor)
{
    fleck_band band = fleck_unity_band(file, node, path, 0, factor);
    double low = fleck_track_mean(&band.low);
    double high = fleck_track_mean(&band.high);
    return (low * low + low * high + high * high) / 3;
}

double fleck_unity_usual_speed(const unity_system *file)
{
    static const char *const axes[] = {"x", "y", "z"};
    double seconds = file->life * file->pace / 2;
    double sum = mean_square(file, file->system, "InitialModule.startSpeed", 1) +
                 mean_square(file, file->system, "InitialModule.gravityModifier", 9.81 * seconds);
    for (int i = 0; i < 3; i++)
        sum += mean_square(file, fleck_unity_module(file, "VelocityModule"), axes[i], 1) +
               mean_square(file, fleck_unity_module(file, "ForceModule"), axes[i], seconds);
    return sqrt(sum) * file->scale * file->pace;
}

void fleck_unity_convert_modules(const unity_system *file)
{
    double force = file->scale * file->pace * file->pace;
    fleck_band gravity =
        fleck_unity_band(file, file->system, "InitialModule.gravityModifier", 0, -9.81 * force);
    if (!fleck_band_is(&gravity, 0)) {
        fleck_node *fall = fleck_node_set_numbers(fleck_add_module(file->emitter, "force"),
                                                  "acceleration", (double[]){0, 0, 0}, 3);
        fleck_put_band(fall, "[1]", &gravity);
    }
    const fleck_node *module = fleck_unity_module(file, "ForceModule");
    convert_vector(file, module, "force", "acceleration", force);
    fleck_leave_out(file->importer, module, "randomizePerFrame", 0);
    if (fleck_unity_module(file, "ExternalForcesModule"))
        fleck_add_module(file->emitter, "world_forces");
    module = fleck_unity_module(file, "InheritVelocityModule");
    fleck_band inherited = fleck_unity_band( // Unity 4 has it among the main settings
        file, module, "m_Curve",
        fleck_unity_number(file, file->system, "InitialModule.inheritVelocity", 0), 1);
    fleck_node_set_number(file->emitter, "inherit_velocity", fleck_band_mean(&inherited));
    if (flag(file, module, "m_Mode"))
        fleck_import_warn(file->importer, "InheritVelocityModule", "is taken at birth only");
    convert_velocity(file);
    convert_limit(file);
    convert_noise(file);
    convert_collision(file);
    convert_appearance(file, false);
    convert_appearance(file, true);
}
